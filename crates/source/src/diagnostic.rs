//! Faults and diagnostics as data. Low-level code returns a [`Fault`]; whoever knows the place
//! makes it a [`Diagnostic`].

use std::fmt;
use std::sync::Arc;

use crate::{Code, Span, nearest, redact};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Probably a mistake; the run goes on.
    Warning,
    /// The run fails.
    Error,
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// An error that has no place yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its kind.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hints: Vec<String>,
    /// A name that was not found and the one probably meant.
    pub suggestion: Option<Box<(String, String)>>,
}

impl Fault {
    /// A fault with no hint.
    pub fn new(code: Code, message: impl Into<String>) -> Fault {
        Fault {
            code,
            message: message.into(),
            hints: Vec::new(),
            suggestion: None,
        }
    }

    /// Adds a remedy.
    pub fn hint(mut self, hint: impl Into<String>) -> Fault {
        self.hints.push(hint.into());
        self
    }

    /// Suggests the candidate nearest to `wrong`, if any is near.
    pub fn suggest<S: AsRef<str>>(
        mut self,
        wrong: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Fault {
        if let Some(right) = nearest(wrong, candidates) {
            self.hints
                .push(format!("did you mean `{}`?", right.as_ref()));
            self.suggestion = Some(Box::new((wrong.to_owned(), right.as_ref().to_owned())));
        }
        self
    }

    /// An error at this span or origin.
    pub fn at(self, place: impl Into<Origin>) -> Diagnostic {
        let Origin { span, trace } = place.into();
        Diagnostic {
            span: Some(span),
            trace,
            ..self.into()
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&redact(&self.message))
    }
}

impl std::error::Error for Fault {}

/// A message about a place. Its texts have passed through [`redact`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Its kind.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// Where; `None` for a fault in no file, such as a missing input.
    pub span: Option<Span>,
    /// Other places that bear on it.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub hints: Vec<String>,
    /// The includes and calls that led there, innermost first.
    pub trace: Vec<Step>,
    /// A wrong name at or after `span`, and the one probably meant: an editor's quick fix.
    pub suggestion: Option<Box<(String, String)>>,
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            code: fault.code,
            message: redact(&fault.message).into_owned(),
            span: None,
            labels: Vec::new(),
            hints: fault
                .hints
                .iter()
                .map(|hint| redact(hint).into_owned())
                .collect(),
            trace: Vec::new(),
            suggestion: fault.suggestion,
        }
    }
}

impl Diagnostic {
    /// The same at another severity.
    pub fn severity(self, severity: Severity) -> Diagnostic {
        Diagnostic { severity, ..self }
    }

    /// Adds a second place.
    pub fn label(mut self, span: Span, message: impl AsRef<str>) -> Diagnostic {
        self.labels.push(Label {
            span,
            message: redact(message.as_ref()).into_owned(),
        });
        self
    }

    /// Adds a remedy.
    pub fn hint(mut self, hint: impl AsRef<str>) -> Diagnostic {
        self.hints.push(redact(hint.as_ref()).into_owned());
        self
    }

    /// Whether it fails the run.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A second place of a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// Where.
    pub span: Span,
    /// What is there.
    pub message: String,
}

/// A place in a template, and the way that the run took to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The place.
    pub span: Span,
    /// The includes and calls that led there, innermost first.
    pub trace: Vec<Step>,
}

impl From<Span> for Origin {
    fn from(span: Span) -> Origin {
        Origin {
            span,
            trace: Vec::new(),
        }
    }
}

/// One include or call on the way to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// Which of the two.
    pub kind: StepKind,
    /// The directive or the call.
    pub span: Span,
}

/// How a step entered other code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepKind {
    /// An `include`, `code` or `global` directive.
    Include,
    /// A call of a template or function.
    Call,
}

impl StepKind {
    /// What a report says at such a step.
    pub fn caption(self) -> &'static str {
        match self {
            StepKind::Include => "included here",
            StepKind::Call => "called here",
        }
    }
}

/// A chain of steps that is cheap to extend and to share.
#[derive(Clone, Debug, Default)]
pub struct Trace(Option<Arc<(Step, Trace)>>);

impl Trace {
    /// This chain with one step more.
    pub fn then(&self, kind: StepKind, span: Span) -> Trace {
        Trace(Some(Arc::new((Step { kind, span }, self.clone()))))
    }

    /// The steps, innermost first.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        std::iter::successors(self.0.as_deref(), |(_, outer)| outer.0.as_deref()).map(|link| link.0)
    }
}
