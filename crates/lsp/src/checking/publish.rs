//! bscript's diagnostics as the protocol's.

use std::collections::{BTreeMap, HashMap};

use bscript::{Diagnostic, FileId, Severity, Sources, Span};
use gen_lsp_types::{self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Uri};

use crate::lines::Lines;
use crate::workspace::Workspace;

pub type Published = BTreeMap<Uri, Vec<lsp::Diagnostic>>;

pub struct Converter<'a> {
    workspace: &'a Workspace,
    sources: &'a Sources,
    lines: HashMap<FileId, Lines>,
}

impl<'a> Converter<'a> {
    pub fn new(workspace: &'a Workspace, sources: &'a Sources) -> Self {
        Self {
            workspace,
            sources,
            lines: HashMap::new(),
        }
    }

    /// Shows a diagnostic at its own place and at each call on the way there. One that has no place
    /// goes to the top of the file `elsewhere`.
    pub fn add(&mut self, published: &mut Published, diagnostic: &Diagnostic, elsewhere: &Uri) {
        let own = diagnostic.span.and_then(|span| self.location(span));
        let own = own.unwrap_or_else(|| Location {
            uri: elsewhere.clone(),
            range: lsp::Range::default(),
        });
        let related = diagnostic.related().into_iter().filter_map(|label| {
            Some(DiagnosticRelatedInformation {
                location: self.location(label.span)?,
                message: label.message,
            })
        });
        let lines = std::iter::once(&diagnostic.message).chain(&diagnostic.hints);
        let message = lines.map(String::as_str).collect::<Vec<_>>().join("\n");
        let shown = lsp::Diagnostic {
            range: own.range,
            severity: Some(match diagnostic.severity {
                Severity::Error => DiagnosticSeverity::Error,
                Severity::Warning => DiagnosticSeverity::Warning,
                Severity::Note => DiagnosticSeverity::Information,
            }),
            code: Some(lsp::Code::String(diagnostic.code.name().into())),
            code_description: None,
            source: Some("bscript".into()),
            message: message.into(),
            tags: None,
            related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
            data: diagnostic
                .suggestion
                .as_ref()
                .map(|names| serde_json::json!(names)),
        };
        let mut calls: Vec<_> = diagnostic.trace.iter().map(|step| step.span).collect();
        calls.retain(|call| Some(*call) != diagnostic.span && diagnostic.severity > Severity::Note);
        calls.sort();
        calls.dedup();
        for call in calls.into_iter().filter_map(|call| self.location(call)) {
            published
                .entry(call.uri)
                .or_default()
                .push(at_call(&shown, diagnostic, &own, call.range));
        }
        published.entry(own.uri).or_default().push(shown);
    }

    fn location(&mut self, span: Span) -> Option<Location> {
        let file = self.sources.get(span.file);
        let lines = self
            .lines
            .entry(span.file)
            .or_insert_with(|| Lines::new(file.text().to_owned()));
        Some(Location {
            uri: self.workspace.uri(file.path())?,
            range: lines.range(&span.range()),
        })
    }
}

fn at_call(
    shown: &lsp::Diagnostic,
    diagnostic: &Diagnostic,
    own: &Location,
    range: lsp::Range,
) -> lsp::Diagnostic {
    let path = own.uri.to_file_path().unwrap_or_default();
    let file = path.file_name().unwrap_or_default().display();
    let cause = DiagnosticRelatedInformation {
        location: own.clone(),
        message: "the fault is here".into(),
    };
    lsp::Diagnostic {
        range,
        message: format!(
            "in {file}:{}: {}",
            own.range.start.line + 1,
            diagnostic.message
        )
        .into(),
        related_information: Some(vec![cause]),
        data: None,
        ..shown.clone()
    }
}
