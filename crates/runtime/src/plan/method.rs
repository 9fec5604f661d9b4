//! Calls whose meaning depends on their first argument: `a.f(b)`, and `f(a, b)` for Rhai's own `f`.
//!
//! The first that fits is called: the script's function, the object's method, the library's
//! function, Rhai's function, and Rhai's function on the plain values of any handles.

use bscript_source::{Code, Fault, Span};
use smallvec::SmallVec;

use super::change::Change;
use super::closure::call_routine;
use super::frame::{Frame, Values};
use super::native::{Native, Outcome, no_such_function};
use super::size::{check_nested, check_result};
use super::variables::THIS;
use super::{Closure, Path, Plan};
use crate::function::Callee;
use crate::{Call, Function, Name, Object, Result, Value, ValueExt};

/// Rhai's forms of these change their receiver and give `()`, so that `<#= name.trim() #>` would
/// print nothing. Here they give the result where one is wanted, and else change the receiver.
const RESHAPING: &[&str] = &[
    "crop",
    "dedup",
    "pad",
    "replace",
    "reverse",
    "sort",
    "sort_by",
    "sort_by_desc",
    "sort_desc",
    "trim",
    "truncate",
];

pub struct Method {
    pub receiver: Path,
    pub arguments: Box<[Plan]>,
    pub is_optional: bool,
    pub span: Span,
    /// The script's function of this name that takes the receiver as `this`, and as an argument.
    pub routines: (Option<usize>, Option<usize>),
    pub library: Option<Callee>,
    name: Name,
    is_len: bool,
    native: Native,
    reshaping: Option<Reshaping>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reshaping {
    Copy,
    InPlace,
}

impl Method {
    pub fn new(
        receiver: Path,
        name: &str,
        arguments: Box<[Plan]>,
        is_used: bool,
        span: Span,
    ) -> Method {
        let is_this = matches!(&receiver.base, Plan::Variable(variable) if variable.slot == THIS);
        let reshaping = Method::reshapes(name).then_some(if is_used && !is_this {
            Reshaping::Copy
        } else {
            Reshaping::InPlace
        });
        let (name, native) = (Name::new(name), Native::new(name));
        Method {
            is_len: name.as_str() == "len" && arguments.is_empty(),
            receiver,
            arguments,
            is_optional: false,
            span,
            routines: (None, None),
            library: None,
            name,
            native,
            reshaping,
        }
    }

    /// Whether it is Rhai's `len()`.
    #[inline]
    pub fn is_len(&self) -> bool {
        self.is_len && self.routines == (None, None)
    }

    pub fn reshapes(name: &str) -> bool {
        RESHAPING.contains(&name)
    }

    /// `arguments[0]` is a free slot, for the functions that want the receiver beside the rest.
    fn dispatch(
        &self,
        call: &mut Call,
        receiver: &mut Value,
        arguments: &mut [Value],
    ) -> Result<Outcome> {
        if self.is_optional && receiver.is_unit() {
            return Ok((Value::UNIT, false));
        }
        match self.routines {
            (Some(index), _) if call.unit.routines[index].this.is_some() => {
                let result =
                    call_routine(call, call.unit, index, Some(receiver), [], &arguments[1..])?;
                return Ok((result, !receiver.is_variant()));
            }
            (_, Some(index)) => {
                arguments[0] = receiver.clone();
                return Ok((
                    call_routine(
                        call,
                        call.unit,
                        index,
                        None,
                        arguments.iter_mut().map(Value::take),
                        &[],
                    )?,
                    false,
                ));
            }
            _ => {}
        }
        if receiver.is_string()
            && arguments.len() == 1
            && self.library.is_none()
            && self.reshaping.is_none()
            && let Some(outcome) = self.native.call(call, &mut [&mut *receiver])?
        {
            return Ok(outcome);
        }
        let object = receiver.object();
        let own = object
            .as_ref()
            .and_then(|object| method_of(&**object, &self.name))
            .map(Callee::BuiltIn);
        if let Some(callee) = own.as_ref().or(self
            .library
            .as_ref()
            .filter(|callee| callee.takes(arguments.len())))
        {
            std::mem::swap(receiver, &mut arguments[0]);
            let result = callee.call(call, arguments);
            std::mem::swap(receiver, &mut arguments[0]);
            let result = result?;
            check_result(call, &result)?;
            if self.reshaping == Some(Reshaping::InPlace) && own.is_none() {
                *receiver = result.clone();
                return Ok((result, true));
            }
            return Ok((result, false));
        }
        if let Some(object) = &object
            && let Some(result) = self.on_list(call, &**object, &arguments[1..])?
        {
            return Ok((result, false));
        }
        let held = receiver
            .as_map_ref()
            .ok()
            .and_then(|map| map.get(self.name.as_str())?.downcast::<Closure>());
        if let Some(closure) = held {
            return Ok((
                closure.call_on(call, Some(receiver), &arguments[1..])?,
                true,
            ));
        }
        self.call_rhai(call, receiver, &mut arguments[1..])
    }

    /// What a list object answers without being copied into an array.
    fn on_list(
        &self,
        call: &mut Call,
        object: &dyn Object,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        Ok(match (self.name.as_str(), arguments) {
            ("len", []) => object.count().map(|count| Value::from_int(count as i64)),
            ("is_empty", []) => object.count().map(|count| Value::from(count == 0)),
            ("contains", [key]) => object.contains(call, key)?.map(Value::from),
            _ => None,
        })
    }

    fn call_rhai(
        &self,
        call: &mut Call,
        receiver: &mut Value,
        rest: &mut [Value],
    ) -> Result<Outcome> {
        if receiver.is_array() || receiver.is_map() {
            rest.iter().try_for_each(check_nested)?;
        }
        let is_copy = receiver.object().is_some() || self.reshaping == Some(Reshaping::Copy);
        let mut copy = if is_copy {
            receiver.to_plain()
        } else {
            Value::UNIT
        };
        let target = if is_copy { &mut copy } else { &mut *receiver };
        let mut attempt = |rest: &mut [Value]| {
            let mut all: SmallVec<[&mut Value; 4]> =
                std::iter::once(&mut *target).chain(rest).collect();
            self.native.call(call, &mut all)
        };
        let mut outcome = attempt(rest)?;
        if outcome.is_none() && rest.iter().any(Value::is_variant) {
            outcome = attempt(&mut rest.iter().map(ValueExt::to_plain).collect::<Values>())?;
        }
        match outcome {
            None => Err(self.unknown(call, receiver, rest)),
            Some((result, _)) if self.reshaping == Some(Reshaping::Copy) => {
                Ok((if result.is_unit() { copy } else { result }, false))
            }
            Some((result, true))
                if is_copy && receiver.object().is_some_and(|object| object.is_frozen()) =>
            {
                *receiver = copy;
                Ok((result, true))
            }
            Some((_, true)) if is_copy => {
                let message = format!(
                    "`{}` would change a value of type `{}`, which is read-only",
                    self.name,
                    receiver.kind()
                );
                Err(Fault::new(Code::WrongType, message)
                    .hint("make a copy to change, with `to_array()` or `to_string()`")
                    .into())
            }
            Some(outcome) => Ok(outcome),
        }
    }

    #[cold]
    fn unknown(&self, call: &Call, receiver: &Value, rest: &[Value]) -> crate::Error {
        if let Some(Callee::BuiltIn(function)) = &self.library {
            return function.wrong_count(rest.len() + 1).into();
        }
        let kinds: Vec<_> = std::iter::once(receiver)
            .chain(rest)
            .map(ValueExt::kind)
            .collect();
        let methods = receiver.object().map_or(&[][..], |object| object.methods());
        let routines = call
            .unit
            .routines
            .iter()
            .map(|routine| routine.name.as_str());
        let names = methods
            .iter()
            .map(|method| method.names[0])
            .chain(routines)
            .chain(call.library().names());
        no_such_function(self.name.as_str(), &kinds, names).into()
    }
}

impl Frame<'_> {
    #[inline(never)]
    pub fn method(&mut self, method: &Method) -> Result {
        let Path { base, steps, .. } = &method.receiver;
        let mut arguments = Values::new();
        arguments.push(Value::UNIT);
        self.push_values(&mut arguments, &method.arguments)?;
        let (mut call, at) = (self.call(method.span), self.at(method.span));
        if let Some(mut receiver) = self.read_field(&method.receiver)? {
            let (result, is_changed) = method
                .dispatch(&mut call, &mut receiver, &mut arguments)
                .map_err(&at)?;
            if is_changed {
                self.put(&method.receiver, receiver, method.span)
                    .map_err(at)?;
            }
            return Ok(result);
        }
        let action = &mut |call: &mut Call, receiver: &mut Value| {
            method.dispatch(call, receiver, &mut arguments)
        };
        let change = Change {
            is_in_place: method.library.is_none() && method.reshaping != Some(Reshaping::Copy),
            action,
        };
        self.change(base, steps, &mut call, change).map_err(at)
    }
}

/// The object's own method of this name.
#[inline]
pub fn method_of(object: &dyn Object, name: &Name) -> Option<&'static Function> {
    let methods = Some(object.methods()).filter(|methods| !methods.is_empty())?;
    methods.get(name.slot(methods.as_ptr().addr(), |name| {
        Function::position(methods, name)
    })?)
}
