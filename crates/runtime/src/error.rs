//! Why a script stopped.

use bscript_source::{Code, Diagnostic, Fault, Origin, Step, StepKind};

use crate::{Call, Name, Object, Value};

/// A result of running script or library code.
pub type Result<T = Value> = std::result::Result<T, Error>;

/// A fault on its way out of a script. Make one from a [`Fault`]: the call site adds the place.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Box<Stop>);

#[derive(Clone, Debug)]
pub(crate) enum Stop {
    Failed {
        fault: Fault,
        origin: Option<Origin>,
        thrown: Option<Value>,
    },
    /// A template that was called does not compile.
    Rejected(Vec<Diagnostic>),
    Break(Value),
    Continue,
    Return(Value),
    /// A bare `throw`, which the enclosing `catch` turns back into what it caught.
    Rethrow,
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        Error(Box::new(stop))
    }
}

impl From<Fault> for Error {
    #[cold]
    fn from(fault: Fault) -> Error {
        Stop::Failed {
            fault,
            origin: None,
            thrown: None,
        }
        .into()
    }
}

impl Error {
    /// A fault with no hint.
    pub fn new(code: Code, message: impl Into<String>) -> Error {
        Fault::new(code, message).into()
    }

    /// An exception: `catch` receives `value`, and `fault` is reported if nothing catches it.
    pub fn thrown(value: Value, fault: Fault) -> Error {
        Stop::Failed {
            fault,
            origin: None,
            thrown: Some(value),
        }
        .into()
    }

    /// The fault, unless a called template failed to compile.
    pub fn fault(&self) -> Option<&Fault> {
        match &*self.0 {
            Stop::Failed { fault, .. } => Some(fault),
            _ => None,
        }
    }

    /// Gives the error a place, unless it has one.
    #[cold]
    pub(crate) fn placed(mut self, place: impl FnOnce() -> Origin) -> Error {
        if let Stop::Failed {
            origin: origin @ None,
            ..
        } = &mut *self.0
        {
            *origin = Some(place());
        }
        self
    }

    /// Records that the error came out of the call at `call`.
    #[cold]
    pub(crate) fn through(mut self, call: Origin) -> Error {
        let step = Step {
            kind: StepKind::Call,
            span: call.span,
        };
        let steps = || std::iter::once(step).chain(call.trace.iter().copied());
        match &mut *self.0 {
            Stop::Failed {
                origin: Some(origin),
                ..
            } => origin.trace.extend(steps()),
            Stop::Rejected(diagnostics) => diagnostics
                .iter_mut()
                .for_each(|each| each.trace.extend(steps())),
            _ => {}
        }
        self.placed(|| call)
    }

    /// What a `catch` receives, or `None` if it must let this pass.
    pub(crate) fn caught(&self) -> Option<Value> {
        match &*self.0 {
            Stop::Failed {
                thrown: Some(value),
                ..
            } => Some(value.clone()),
            Stop::Failed { fault, .. } if fault.code.is_catchable() => {
                Some(crate::handle(Caught(self.clone())))
            }
            _ => None,
        }
    }

    pub(crate) fn into_diagnostics(self) -> Vec<Diagnostic> {
        match *self.0 {
            Stop::Failed {
                fault,
                origin: Some(origin),
                ..
            } => vec![fault.at(origin)],
            Stop::Failed { fault, .. } => vec![fault.into()],
            Stop::Rejected(diagnostics) => diagnostics,
            Stop::Break(_) | Stop::Continue | Stop::Return(_) | Stop::Rethrow => {
                vec![
                    Fault::new(
                        Code::ScriptException,
                        "the script stopped outside any loop or `catch`",
                    )
                    .into(),
                ]
            }
        }
    }
}

/// What `catch` receives for a fault that no script threw. It prints as the message.
pub struct Caught(Error);

impl Caught {
    /// The error, with its place, to throw again.
    pub fn error(&self) -> Error {
        self.0.clone()
    }

    /// The fault.
    pub fn fault(&self) -> Fault {
        self.0
            .fault()
            .cloned()
            .unwrap_or_else(|| Fault::new(Code::ScriptException, ""))
    }
}

impl Object for Caught {
    fn type_name(&self) -> &str {
        "error"
    }

    fn get(&self, _: &mut Call, name: &Name) -> Result<Option<Value>> {
        Ok(match name.as_str() {
            "message" => Some(self.fault().to_string().into()),
            "code" => Some(self.fault().code.name().into()),
            _ => None,
        })
    }

    fn member_names(&self) -> Vec<String> {
        vec!["message".into(), "code".into()]
    }

    fn plain(&self) -> Option<Value> {
        Some(self.fault().to_string().into())
    }
}
