//! Failure as a value.

use std::fmt;

use bscript_source::{Diagnostic, Format, Sources, report};

/// Why a template did not compile or render. It displays as one line for each diagnostic.
///
/// ```
/// let error = bscript::Engine::new().compile_text("<# let total = 1; #>\n<#= totl #>").unwrap_err();
/// let diagnostic = &error.diagnostics()[0];
/// assert_eq!(diagnostic.code, bscript::Code::UnknownVariable);
/// assert_eq!(error.sources().place(diagnostic.span.unwrap()), "template:2:5");
/// assert!(error.to_string().contains("did you mean `total`?"));
/// ```
#[derive(Clone)]
pub struct Error {
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(sources: &Sources, diagnostics: Vec<Diagnostic>) -> Error {
        Error {
            sources: sources.clone(),
            diagnostics,
        }
    }

    /// What went wrong, and any warnings from before that.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that the diagnostics' spans point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The diagnostics as the command would write them.
    pub fn report(&self, format: Format) -> String {
        report(&self.sources, &self.diagnostics, format, false)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.report(Format::Short).trim_end())
    }
}

/// `unwrap` and `main` show this form, so it has the excerpts.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.report(Format::Human).trim_end())
    }
}

impl std::error::Error for Error {}
