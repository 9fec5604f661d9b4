//! From a file to a template that is ready to run, on any thread.

mod assemble;
mod language;
mod properties;
mod rhai;
mod script;
mod store;

use std::path::Path;
use std::sync::Arc;

use bscript_source::{Diagnostic, Generated, Site, SourceFile, Span, Trace};
use bscript_syntax::{Language, Segment, SegmentKind};

pub use script::{FrontEnd, Part, Rejection, Script};
pub use store::Templates;

/// A file cut into segments.
pub struct Parsed {
    /// The file.
    pub file: Arc<SourceFile>,
    /// Its segments, as far as they could be made out.
    pub segments: Vec<Segment>,
    /// Its faults of template syntax.
    pub diagnostics: Vec<Diagnostic>,
}

/// A script, and its code as Rhai.
pub struct Template {
    file: Arc<SourceFile>,
    script: Script,
    language: Language,
    pub(crate) code: Generated,
    /// One for each part of the script.
    pub(crate) sites: Arc<[Site]>,
}

impl Template {
    fn new(file: Arc<SourceFile>, script: Script, language: Language, code: Generated) -> Template {
        let site = |part: &Part| Site {
            span: part.span,
            copied: part.kind == SegmentKind::Text,
            includes: part.includes.clone(),
        };
        Template {
            sites: script.parts.iter().map(site).collect(),
            file,
            script,
            language,
            code,
        }
    }

    /// The path of its own file.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// What it was made from.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The language that its code was read in.
    pub fn language(&self) -> Language {
        self.language
    }

    /// Whether it writes plain text rather than XML.
    pub fn is_text(&self) -> bool {
        self.script.is_text
    }

    /// What compiling it found that does not stop it from running.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.script.diagnostics
    }

    /// The start of its own file.
    pub fn start(&self) -> Span {
        Span::new(self.file.id(), 0..0)
    }

    /// The includes that brought the file of `span` in.
    pub(crate) fn includes(&self, span: Span) -> Trace {
        self.script.includes(span)
    }
}
