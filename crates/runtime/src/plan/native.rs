//! Calls Rhai's own operators and functions.
//!
//! Rhai finds a function by hashing its name and argument types at every call. A call site here
//! lets Rhai do that once, takes the function from Rhai's cache, and calls it directly while the
//! types stay the same.

use std::any::TypeId;
use std::cell::RefCell;

use bscript_source::{Code, Fault, limits};
use rhai::{Caches, EvalAltResult, EvalContext, Position, RhaiFunc, Scope};
use smallvec::SmallVec;

use super::bridge::{self, Interpreter};
use super::{Closure, Unit};
use crate::{Call, Result, Text, Value, ValueExt};

/// The bits in the filter that keeps a function out of Rhai's cache until its second use.
const FILTER_BITS: u64 = 64 * 8;

/// Rhai's functions that allocate as much as an argument says.
const SIZED_BY_ARGUMENT: &[&str] = &["pad", "blob"];

/// Rhai's functions that keep an argument. A closure is not lent to these, but stays as it is.
const STORING: &[&str] = &["push", "insert", "set", "pad", "+="];

pub struct Native {
    pub name: Text,
    found: RefCell<Option<(SmallVec<[TypeId; 3]>, RhaiFunc)>>,
}

/// A function's result, and whether it may have changed its first argument.
pub type Outcome = (Value, bool);

impl Native {
    pub fn new(name: impl Into<Text>) -> Native {
        Native {
            name: name.into(),
            found: RefCell::new(None),
        }
    }

    /// `None` if Rhai has no such function. All arguments but the first may be consumed.
    #[inline]
    pub fn call(&self, call: &mut Call, arguments: &mut [&mut Value]) -> Result<Option<Outcome>> {
        let outcome = match self.call_known(call, arguments)? {
            Some(outcome) => outcome,
            None => match self.ask_rhai(call, arguments)? {
                Some(outcome) => outcome,
                None => return Ok(None),
            },
        };
        match arguments.first() {
            Some(first) if outcome.1 => check_size(call, first)?,
            _ => check_size(call, &outcome.0)?,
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
        let is_sized = SIZED_BY_ARGUMENT.contains(&self.name.as_str());
        if is_sized
            && arguments.iter().any(|size| {
                size.as_int()
                    .is_ok_and(|size| size > limits::COLLECTION_ITEMS as i64)
            })
        {
            return Err(limits::exceeded("items in one list", limits::COLLECTION_ITEMS).into());
        }
        let mut state = bridge::state_for(call);
        let takes_closures = !STORING.contains(&self.name.as_str());
        for argument in arguments.iter_mut().skip(1) {
            if takes_closures && let Some(closure) = argument.downcast::<Closure>() {
                **argument = closure.lend_to_rhai(&mut state);
            }
        }
        let can_be_remembered = state.lib.is_empty() && !is_sized && call.unit.has_fast_paths;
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

/// Refuses a string or list that has outgrown its limit. Work on a large one is slow, so that is
/// also a moment to look at the clock.
#[inline]
pub fn check_size(call: &Call, value: &Value) -> Result<()> {
    if value.is_int() || value.is_bool() {
        return Ok(());
    }
    let (size, what, limit) = if let Ok(text) = value.as_immutable_string_ref() {
        (text.len(), "bytes in one string", limits::STRING_BYTES)
    } else if let Ok(items) = value.as_array_ref() {
        (items.len(), "items in one list", limits::COLLECTION_ITEMS)
    } else if let Ok(entries) = value.as_map_ref() {
        (
            entries.len(),
            "entries in one map",
            limits::COLLECTION_ITEMS,
        )
    } else {
        (
            value.as_blob_ref().map_or(0, |bytes| bytes.len()),
            "bytes in one blob",
            limits::STRING_BYTES,
        )
    };
    check(call, size, what, limit)
}

/// The same, for a string that is being built.
pub fn check_length(call: &Call, bytes: usize) -> Result<()> {
    check(call, bytes, "bytes in one string", limits::STRING_BYTES)
}

#[inline]
fn check(call: &Call, size: usize, what: &str, limit: usize) -> Result<()> {
    if size > limit {
        return Err(limits::exceeded(what, limit).into());
    }
    call.spend(size)
}

/// Refuses to put into a list or map a value that is itself too large or too deep. This takes no
/// longer than the copy that made the value.
#[inline]
pub fn check_nested(value: &Value) -> Result<()> {
    fn weigh(value: &Value, depth: usize, items: &mut usize) -> Result<()> {
        *items += 1;
        if *items > limits::COLLECTION_ITEMS {
            return Err(limits::exceeded(
                "items in a list or map and those inside it",
                limits::COLLECTION_ITEMS,
            )
            .into());
        }
        if depth > limits::VALUE_NESTING {
            return Err(limits::exceeded(
                "lists and maps within one another",
                limits::VALUE_NESTING,
            )
            .into());
        }
        match (value.as_array_ref(), value.as_map_ref()) {
            (Ok(array), _) => array
                .iter()
                .try_for_each(|item| weigh(item, depth + 1, items)),
            (_, Ok(map)) => map
                .values()
                .try_for_each(|item| weigh(item, depth + 1, items)),
            _ => Ok(()),
        }
    }
    if value.is_array() || value.is_map() {
        weigh(value, 1, &mut 0)
    } else {
        Ok(())
    }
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
