//! The faults that lowering finds. Shared code files hold many helpers, and one that uses what
//! bscript lacks should not stop the templates that never call it: there it is only a warning.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bscript_source::{Code, Diagnostic, Fault, Severity, Span};

use super::{Lowerer, Value};
use crate::tree::Name;

/// The most errors worth reporting, and worth the cost of suggestions.
const MOST: usize = 100;

/// The Rhai function for a method, or `None` for code that runs without being called by name.
type Method = Option<Rc<str>>;

#[derive(Default)]
pub struct Faults {
    /// The method being lowered.
    method: Method,
    /// Each fault, with its method if the fault is something that the library lacks.
    found: Vec<(Diagnostic, Method)>,
    /// The messages for unknown names. Each is reported once in a method.
    unknown: HashSet<(String, Method)>,
    callees: HashMap<Method, Vec<Rc<str>>>,
}

impl Faults {
    pub fn note_call(&mut self, callee: &Rc<str>) {
        let callees = self.callees.entry(self.method.clone()).or_default();
        callees.push(callee.clone());
    }

    /// The errors and the warnings, each in the order of the text.
    pub fn finish(mut self) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let (mut reached, mut next) = (HashSet::from([None]), vec![None]);
        while let Some(method) = next.pop() {
            let callees = self.callees.remove(&method).into_iter().flatten().map(Some);
            next.extend(callees.filter(|callee| reached.insert(callee.clone())));
        }
        self.found.sort_by_key(|(fault, _)| fault.span);
        self.found.dedup_by(|(a, _), (b, _)| a == b);
        let (mut errors, mut warnings, mut warned) = (Vec::new(), Vec::new(), HashSet::new());
        for (fault, method) in self.found {
            if reached.contains(&method) {
                errors.push(fault);
            } else if warned.insert(method) {
                let hint = "this template never calls the method that holds this, so it still runs";
                warnings.push(fault.severity(Severity::Warning).hint(hint));
            }
        }
        errors.truncate(MOST);
        (errors, warnings)
    }
}

/// Whose doing an unknown name is.
#[derive(Clone, Copy, PartialEq)]
pub enum Blame {
    Script,
    /// It may well exist in .NET or Biml.
    Library,
}

impl Lowerer<'_> {
    /// Does `work` as part of a method, for the faults and calls in it.
    pub fn in_method<T>(&mut self, method: Method, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.faults.method, method);
        let result = work(self);
        self.faults.method = outer;
        result
    }

    fn report(&mut self, fault: Fault, span: Span, blame: Blame) {
        let faults = &mut self.faults;
        let method = faults.method.clone().filter(|_| blame == Blame::Library);
        faults.found.push((fault.at(span), method));
    }

    pub fn fail(&mut self, fault: Fault, span: Span) -> Value {
        self.report(fault, span, Blame::Script);
        Value::failed()
    }

    pub fn unsupported(&mut self, what: &str, span: Span) -> Value {
        let fault = Fault::new(Code::Unsupported, format!("{what} is not supported"));
        self.report(fault, span, Blame::Library);
        Value::failed()
    }

    /// Reports a name that means nothing, with the nearest of those that do.
    pub fn report_unknown(
        &mut self,
        mut fault: Fault,
        (name, span): (&Name, Span),
        mut blame: Blame,
        known: impl FnOnce(&mut Self) -> Vec<String>,
    ) {
        let key = (fault.message.clone(), self.faults.method.clone());
        if !self.faults.unknown.insert(key) {
            return;
        }
        if self.faults.found.len() < MOST {
            let known = known(self);
            if known
                .iter()
                .any(|known| known.eq_ignore_ascii_case(&name.text))
            {
                blame = Blame::Script;
            }
            fault = fault.suggest(&name.text, known);
        }
        self.report(fault, span, blame);
    }
}
