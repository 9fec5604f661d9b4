//! Calls Rhai's own operators and functions.
//!
//! Rhai finds a function by hashing its name and argument types at every call. A call site here
//! lets Rhai do that once, takes the function from Rhai's cache, and calls it directly while the
//! types stay the same.

use std::any::TypeId;
use std::cell::RefCell;

use bscript_source::{Code, Fault};
use rhai::{Caches, EvalAltResult, EvalContext, Position, RhaiFunc, Scope};
use smallvec::SmallVec;

use super::bridge::{self, Interpreter};
use super::{Closure, Unit, size};
use crate::{Call, Result, Text, Value, ValueExt};

/// The bits in the filter that keeps a function out of Rhai's cache until its second use.
const FILTER_BITS: u64 = 64 * 8;

/// Rhai's functions that keep an argument. A closure is not lent to these, but stays as it is.
const STORING: &[&str] = &["push", "insert", "set", "pad", "+="];

pub struct Native {
    pub name: Text,
    multiplies: bool,
    found: RefCell<Option<(SmallVec<[TypeId; 3]>, RhaiFunc)>>,
}

/// A function's result, and whether it may have changed its first argument.
pub type Outcome = (Value, bool);

impl Native {
    pub fn new(name: impl Into<Text>) -> Native {
        let name = name.into();
        Native {
            multiplies: size::MULTIPLYING.contains(&name.as_str()),
            name,
            found: RefCell::new(None),
        }
    }

    /// `None` if Rhai has no such function. All arguments but the first may be consumed.
    #[inline]
    pub fn call(&self, call: &mut Call, arguments: &mut [&mut Value]) -> Result<Option<Outcome>> {
        if self.multiplies {
            size::check_before(&self.name, arguments)?;
        }
        let outcome = match self.call_known(call, arguments)? {
            Some(outcome) => outcome,
            None => match self.ask_rhai(call, arguments)? {
                Some(outcome) => outcome,
                None => return Ok(None),
            },
        };
        match arguments.first() {
            Some(first) if outcome.1 => size::check_size(call, first)?,
            _ => size::check_result(call, &outcome.0)?,
        }
        Ok(Some(outcome))
    }

    /// Calls the operator found last time if the types are the same, and reads its result in place.
    #[inline(always)]
    pub fn call_builtin<T>(
        &self,
        unit: &Unit,
        arguments: &mut [&mut Value],
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        let found = self.found.borrow();
        let (_, function) = found.as_ref().filter(|(types, _)| fit(arguments, types))?;
        let result = self.run(unit, function, arguments);
        read(result.as_ref().ok()?)
    }

    /// Calls the function found last time, if the types are the same.
    #[inline(always)]
    fn call_known(&self, call: &Call, arguments: &mut [&mut Value]) -> Result<Option<Outcome>> {
        match &*self.found.borrow() {
            Some((types, function)) if fit(arguments, types) => {
                self.call_directly(call, function, arguments).map(Some)
            }
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn call_directly(
        &self,
        call: &Call,
        function: &RhaiFunc,
        arguments: &mut [&mut Value],
    ) -> Result<Outcome> {
        // A function that is not a method consumes its first argument too.
        let kept = arguments
            .first()
            .filter(|_| !function.is_method())
            .map(|first| Value::clone(first));
        let result = self.run(call.unit, function, arguments);
        if let Some(kept) = kept {
            *arguments[0] = kept;
        }
        Ok((
            result.map_err(|error| bridge::from_rhai(*error))?,
            changes_receiver(function),
        ))
    }

    #[inline(always)]
    fn run(
        &self,
        unit: &Unit,
        function: &RhaiFunc,
        arguments: &mut [&mut Value],
    ) -> std::result::Result<Value, Box<EvalAltResult>> {
        let Interpreter { engine, idle_state } = &*unit.interpreter;
        let context = Some((engine, self.name.as_str(), None, idle_state, Position::NONE).into());
        match function {
            RhaiFunc::Pure { func, .. } | RhaiFunc::Method { func, .. } => func(context, arguments),
            RhaiFunc::Plugin { func } => func.call(context, arguments),
            RhaiFunc::StaticPlugin { func } => func.call(context, arguments),
            _ => Ok(Value::UNIT),
        }
    }

    #[cold]
    fn ask_rhai(&self, call: &mut Call, arguments: &mut [&mut Value]) -> Result<Option<Outcome>> {
        let mut state = bridge::state_for(call);
        let takes_closures = !STORING.contains(&self.name.as_str());
        for argument in arguments.iter_mut().skip(1) {
            if takes_closures && let Some(closure) = argument.downcast::<Closure>() {
                **argument = closure.lend_to_rhai(&mut state);
            }
        }
        let can_be_remembered = state.lib.is_empty() && call.unit.has_fast_paths;
        let types = arguments
            .iter()
            .map(|argument| Value::type_id(argument))
            .collect();
        let (mut caches, mut scope) = (Caches::new(), Scope::new());
        let filter = &mut caches.fn_resolution_cache_mut().bloom_filter;
        (0..FILTER_BITS).for_each(|bit| _ = filter.mark(bit));

        let mut context = EvalContext::new(
            &call.unit.interpreter.engine,
            &mut state,
            &mut caches,
            &mut scope,
            None,
        );
        let result = context.call_native_fn_raw(&self.name, true, arguments);
        let function = caches
            .fn_resolution_cache_mut()
            .dict
            .drain()
            .find_map(|(_, entry)| entry)
            .map(|entry| entry.func);
        let value = match result.map_err(|error| *error) {
            Ok(value) => value,
            Err(EvalAltResult::ErrorFunctionNotFound(..) | EvalAltResult::ErrorDotExpr(..))
                if function.is_none() =>
            {
                return Ok(None);
            }
            Err(error) => return Err(bridge::from_rhai(error)),
        };
        let is_changed = function.as_ref().is_some_and(changes_receiver);
        // A handle may be a closure next time, which has to be lent.
        let has_handle = arguments
            .iter()
            .skip(1)
            .any(|argument| argument.is_variant() && takes_closures);
        if let (Some(function), Ok(mut found)) = (
            function.filter(|_| can_be_remembered && !has_handle),
            self.found.try_borrow_mut(),
        ) {
            *found = Some((types, function));
        }
        Ok(Some((value, is_changed)))
    }
}

#[inline(always)]
fn fit(arguments: &[&mut Value], types: &[TypeId]) -> bool {
    arguments
        .iter()
        .zip(types)
        .all(|(given, known)| *known == Value::type_id(given))
}

fn changes_receiver(function: &RhaiFunc) -> bool {
    function.is_method() && !function.is_pure()
}

/// The error for a call that nothing takes.
#[cold]
pub fn no_such_function<'a>(
    name: &str,
    kinds: &[String],
    candidates: impl Iterator<Item = &'a str> + Clone,
) -> Fault {
    let message = format!("there is no function `{name}({})`", kinds.join(", "));
    let known = candidates.chain(COMMON.split(' '));
    let fault = Fault::new(Code::UnknownFunction, message);
    match known.clone().any(|candidate| candidate == name) {
        true => fault.hint(format!(
            "`{name}` exists, but not for arguments of these types"
        )),
        false => fault.suggest(name, known),
    }
}

/// Rhai lists its functions only under a feature that slows its start, so these stand in for them
/// in suggestions.
const COMMON: &str = "abs append ceiling chars clear contains crop dedup drain ends_with extract floor get index_of insert is_empty \
    keys len max min pad parse_float parse_int pop push range reduce remove retain reverse round shift sort split starts_with \
    sub_string to_chars to_float to_int to_lower to_string to_upper trim truncate values zip";
