//! Builds from plain Biml, for what the case files cannot show: bytes, times and the vocabulary.

mod dataflow;
mod existing;
mod folder;
mod repeatable;
mod vocabulary;

use std::collections::BTreeMap;

use bscript_model::Model;
use bscript_source::{Diagnostic, OutputMap, Sources, Span};
use bscript_ssis::{Build, ExistingProject, Memory, Options, Output};

const CONTROL_FLOW: &str = include_str!("fixtures/control-flow.biml");

type Files = BTreeMap<String, Vec<u8>>;

/// Checks the text and, if it has no error, builds it.
fn build_to(
    text: &str,
    existing: Option<&ExistingProject>,
    output: &dyn Output,
) -> Vec<Diagnostic> {
    let sources = Sources::default();
    let file = sources.add("main.biml", text);
    let mut model = Model::default();
    model
        .read(
            text.to_owned(),
            OutputMap::of_copy(Span::new(file.id(), 0..text.len())),
            0,
        )
        .unwrap();
    let mut diagnostics = bscript_model::check(&model, None);
    if !diagnostics.iter().any(Diagnostic::is_error) {
        let options = Options {
            script_source: true,
            ..Options::default()
        };
        let host = bscript_metadata::Host::new();
        diagnostics.extend(
            Build {
                model: &model,
                sources: &sources,
                host: &host,
                options: &options,
                existing,
            }
            .write_to(output),
        );
    }
    diagnostics
}

fn try_build(text: &str) -> (Files, Vec<Diagnostic>) {
    let output = Memory::default();
    let diagnostics = build_to(text, None, &output);
    (output.into_files(), diagnostics)
}

fn build(text: &str) -> Files {
    let (files, diagnostics) = try_build(text);
    assert!(
        !diagnostics.iter().any(Diagnostic::is_error),
        "{diagnostics:#?}"
    );
    files
}

fn biml(content: &str) -> String {
    format!(r#"<Biml xmlns="http://schemas.varigence.com/biml.xsd">{content}</Biml>"#)
}
