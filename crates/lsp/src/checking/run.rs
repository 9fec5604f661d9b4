//! One check of a project, with no database reached and no file written.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bscript::metadata::Snapshot;
use bscript::syntax;
use bscript::{
    Code, Config, Diagnostic, Fault, Host, Language, MemoryFiles, Outcome, Severity, Sources, Span,
};

use super::Settings;
use super::publish::{Converter, Published};
use crate::document::{Document, Role};
use crate::workspace::{Project, Workspace};

/// The faults that a template's literal text shows, whatever its script would add.
const LITERAL_FAULTS: [Code; 4] = [
    Code::UnknownElement,
    Code::MisplacedElement,
    Code::UnknownAttribute,
    Code::BadValue,
];

const HOW_TO_RECORD: &str = "Editing never contacts a database. To check the rest, run the editor's command \
                             \"Record a Snapshot\" (`bscript.recordSnapshot`), or:";

pub struct Run {
    pub outcome: Outcome,
    pub published: Published,
    /// That of a file whose code would parse as either.
    pub language: Option<Language>,
}

impl Run {
    /// `open` holds the project's open files, of which there is at least one.
    pub fn new(
        workspace: &Workspace,
        project: &Project,
        open: &[Arc<Document>],
        cancel: &Arc<AtomicBool>,
    ) -> Self {
        let mut settings = Settings::read(workspace, project);
        // In a folder a text template runs only if it is named, which opening it is taken to do.
        let texts = open.iter().filter(|document| {
            document.text_extension().is_some()
                && !document.properties().any(|property| property.required)
        });
        settings
            .config
            .inputs
            .extend(texts.map(|document| document.path.clone()));
        let host = quiet_host(workspace, &mut settings);
        let mut outcome = bscript::Project::new(&settings.config, host)
            .cancel(cancel.clone())
            .keep_going()
            .check();
        let was_held_back = soften(&mut outcome.diagnostics, &settings);

        let settings_file = project.settings().and_then(|path| workspace.uri(&path));
        let elsewhere = settings_file.as_ref().unwrap_or(&open[0].uri);
        let mut published = Published::new();
        let mut add = |sources: &Sources, diagnostics: &[Diagnostic]| {
            let mut converter = Converter::new(workspace, sources);
            diagnostics
                .iter()
                .for_each(|diagnostic| converter.add(&mut published, diagnostic, elsewhere));
        };
        add(&settings.sources, &settings.faults);
        add(&outcome.sources, &outcome.diagnostics);
        let read = outcome.sources.all();
        for document in open
            .iter()
            .filter(|document| document.role() == Role::Template)
        {
            let has_run = |input: &bscript::Expansion| input.has_run && input.path == document.path;
            if read.iter().all(|file| file.path() != document.path) {
                let sources = Sources::default();
                add(
                    &sources,
                    &unreached(document, &sources, !was_held_back && !outcome.has_errors()),
                );
            } else if was_held_back && !outcome.expansions.iter().any(has_run) {
                let sources = Sources::default();
                let mut faults = literal_faults(document, &sources);
                faults.retain(|fault| !is_reported(&outcome, fault, document));
                add(&sources, &faults);
            }
        }
        Self {
            outcome,
            published,
            language: settings.config.language,
        }
    }

    pub fn inputs_run(&self) -> usize {
        self.outcome
            .expansions
            .iter()
            .filter(|input| input.has_run)
            .count()
    }

    pub fn is_whole(&self) -> bool {
        self.inputs_run() == self.outcome.expansions.len() && !self.outcome.has_errors()
    }

    /// What a file expands to, and the extension that suits that text. For a part of other files,
    /// that is the whole project.
    pub fn expansion(&self, document: &Document) -> (Option<String>, String) {
        let extension = document.text_extension();
        let inputs = &self.outcome.expansions;
        let text = match inputs.iter().find(|input| input.path == document.path) {
            Some(input) if input.is_standalone => input.text.clone(),
            Some(input) => input
                .text
                .as_deref()
                .filter(|_| input.has_run)
                .and_then(indented),
            None if extension.is_some() => None,
            None => inputs
                .iter()
                .all(|input| input.has_run)
                .then(|| self.outcome.model.document()),
        };
        (text, extension.unwrap_or("xml").into())
    }
}

/// Reads the unsaved text, answers from the snapshot or not at all, and writes nothing.
fn quiet_host(workspace: &Workspace, settings: &mut Settings) -> Host {
    let mut config = settings.config.clone();
    (config.record, config.allow_sql_write) = (None, false);
    config.allow_write.clear();
    config.snapshot = Some(settings.snapshot());
    let files = workspace.over(Arc::new(config.disk()));
    config.host(files.clone()).unwrap_or_else(|fault| {
        settings
            .faults
            .extend(Some(*fault).filter(|fault| fault.code != Code::MissingFile));
        bscript::host::standard(files).with_snapshot(Snapshot::default())
    })
}

/// Makes notes of the errors that come from running in an editor, and says whether there were any.
fn soften(diagnostics: &mut Vec<Diagnostic>, settings: &Settings) -> bool {
    let (mut has_miss, mut has_write) = (false, false);
    diagnostics.retain_mut(|diagnostic| {
        match diagnostic.code {
            Code::SnapshotMiss if std::mem::replace(&mut has_miss, true) => return false,
            Code::SnapshotMiss => {
                let command = format!(
                    "bscript check --record \"{}\"",
                    settings.snapshot().display()
                );
                diagnostic.hints = vec![HOW_TO_RECORD.into(), command];
            }
            Code::WriteRefused if !settings.config.allow_write.is_empty() => {
                has_write = true;
                diagnostic.hints = vec![
                    "Editing never writes a file, so the script was checked only this far.".into(),
                ];
            }
            _ => return true,
        }
        diagnostic.severity = Severity::Note;
        true
    });
    has_miss || has_write
}

/// What can be said of a file that the run never read. After a failed run, it may yet be called.
fn unreached(document: &Document, sources: &Sources, is_surely_unused: bool) -> Vec<Diagnostic> {
    let file = sources.add(&document.path, document.text());
    let note = Fault::new(
        Code::UnusedFile,
        "the project neither runs nor uses this file, so its code is not checked",
    )
    .hint("see `inputs` and `exclude` in `bscript.toml`")
    .at(Span::new(file.id(), 0..0))
    .severity(Severity::Note);
    let (_, faults) = syntax::parse(file.id(), file.text());
    Some(note)
        .filter(|_| is_surely_unused)
        .into_iter()
        .chain(faults)
        .collect()
}

/// Checks a template with its nuggets blanked out, for when its script cannot run.
fn literal_faults(document: &Document, sources: &Sources) -> Vec<Diagnostic> {
    let file = sources.add(&document.path, document.text()).id();
    let checked = plain(&document.structure().masked).check();
    let in_the_document = |fault: Diagnostic| {
        let span = fault
            .span
            .filter(|span| document.is_literal(&span.range()))?;
        let span = Some(Span { file, ..span });
        LITERAL_FAULTS.contains(&fault.code).then(|| Diagnostic {
            span,
            labels: Vec::new(),
            trace: Vec::new(),
            ..fault
        })
    };
    checked
        .diagnostics
        .into_iter()
        .filter_map(in_the_document)
        .collect()
}

fn is_reported(outcome: &Outcome, fault: &Diagnostic, document: &Document) -> bool {
    let mut spans = outcome.diagnostics.iter().filter_map(|known| known.span);
    spans.any(|span| {
        Some(span.start) == fault.span.map(|own| own.start)
            && outcome.sources.get(span.file).path() == document.path
    })
}

/// One input's output, laid out as `bscript expand` would.
fn indented(rendered: &str) -> Option<String> {
    let mut model = bscript::model::Model::default();
    model.read(rendered.into(), Default::default(), 0).ok()?;
    Some(model.document())
}

/// A project of one file that has no code.
fn plain(text: &str) -> bscript::Project {
    let name = Path::new("literal.biml");
    let mut config = Config::default();
    config.inputs.push(name.into());
    bscript::Project::new(
        &config,
        Host::new().with_files(MemoryFiles::new().with(name, text)),
    )
}
