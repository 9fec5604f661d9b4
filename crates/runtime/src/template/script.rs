//! What a language's front end is given, and what it must give back.

use std::sync::Arc;

use bscript_source::{Diagnostic, FileId, Generated, SourceFile, Span, Trace};
use bscript_syntax::{Directive, Language, Property, SegmentKind, Spanned};
use rustc_hash::FxHashMap;

use crate::Library;

/// A template with its includes and global files pasted in.
#[derive(Default)]
pub struct Script {
    /// Its text, nuggets and directives, in order.
    pub parts: Vec<Part>,
    /// Its properties, in the order declared.
    pub properties: Vec<Property>,
    /// The files of its `code` directives, each once.
    pub code_files: Vec<Arc<SourceFile>>,
    /// The language that it declares.
    pub language: Option<Spanned<Language>>,
    /// The tier that it declares.
    pub tier: Option<i64>,
    /// Whether an `output` directive makes it a text template.
    pub is_text: bool,
    /// The faults in its template syntax and directives.
    pub diagnostics: Vec<Diagnostic>,
    /// Each file pasted in, with the way by which it first came.
    pub(crate) pasted: FxHashMap<FileId, Trace>,
}

/// A stretch of text, a nugget or a directive.
pub struct Part {
    /// Which of those.
    pub kind: SegmentKind,
    /// Its content, without delimiters.
    pub span: Span,
    pub(crate) file: Arc<SourceFile>,
    pub(crate) includes: Trace,
}

impl Part {
    /// The text of its content.
    pub fn text(&self) -> &str {
        self.file.slice(self.span)
    }
}

impl Script {
    /// Its directives, in order.
    pub fn directives(&self) -> impl Iterator<Item = &Directive> {
        self.parts.iter().filter_map(|part| match &part.kind {
            SegmentKind::Directive(directive) => Some(&**directive),
            _ => None,
        })
    }

    /// Every file that it includes.
    pub fn included_files(&self) -> impl Iterator<Item = FileId> {
        self.pasted.keys().copied()
    }

    pub(crate) fn includes(&self, span: Span) -> Trace {
        self.pasted.get(&span.file).cloned().unwrap_or_default()
    }

    /// Adds the chain of includes to faults that a front end found.
    pub(crate) fn with_includes(&self, mut faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
        for fault in &mut faults {
            fault.trace.extend(
                fault
                    .span
                    .map(|span| self.includes(span))
                    .unwrap_or_default()
                    .steps(),
            );
        }
        faults
    }

    /// The text of every nugget and code file.
    pub fn code(&self) -> impl Iterator<Item = &str> {
        let is_code = |part: &&Part| {
            matches!(
                part.kind,
                SegmentKind::Statement | SegmentKind::Expression | SegmentKind::Members
            )
        };
        self.parts
            .iter()
            .filter(is_code)
            .map(Part::text)
            .chain(self.code_files.iter().map(|file| file.text()))
    }
}

/// Writes a script's code as Rhai. Beside the library, that code may call:
///
/// | Call | Does |
/// |---|---|
/// | `__text(N);` | Prints the text of part N. |
/// | `__print(N, value);` | Prints a value for the nugget that is part N. |
/// | `__argument(N)` | Gives property N: as passed, else its default, else `()`. Text from `--set` or a default is first converted to a declared number or boolean type. |
///
/// If the printed value is a call of a library function `__show`, strings and markup bypass it.
/// A call `__get(a, "Name")` is made only if `a` is no object or map that has that member itself.
pub trait FrontEnd: Send + Sync {
    /// Lowers the script. `library` tells which functions exist.
    fn lower(&self, script: &Script, library: &Library) -> Result<Generated, Rejection>;
}

/// Why a front end could not lower a script.
pub struct Rejection {
    /// Whether the code is in this language's syntax, so that its faults lie elsewhere.
    pub parses: bool,
    /// The faults, the earliest first. The runtime adds the chain of includes.
    pub diagnostics: Vec<Diagnostic>,
}
