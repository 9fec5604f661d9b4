//! Assignments, and other changes made where the value lies.

use bscript_source::{Code, Span};

use super::frame::Frame;
use super::native::Outcome;
use super::read::{get, key_of, map_key, step, within};
use super::size::{check_nested, check_size};
use super::{Assign, Key, Path, Plan, Step};
use crate::{Call, Error, Name, Result, Value, ValueExt};

/// What is done to the value at the end of a path.
pub struct Change<'a> {
    /// Whether a captured variable must be changed in place. If not, it is copied out first, and
    /// closures can still read it meanwhile.
    pub is_in_place: bool,
    pub action: &'a mut dyn FnMut(&mut Call, &mut Value) -> Result<Outcome>,
}

impl Frame<'_> {
    /// Makes a change at the end of `steps`. Errors of the action itself get no place here.
    pub fn change(
        &mut self,
        base: &Plan,
        steps: &[Step],
        call: &mut Call,
        mut change: Change,
    ) -> Result {
        let keys = self.keys(steps)?;
        let mut temporary;
        let base = match base {
            Plan::Variable(variable) => self.variables.get_mut(variable.slot),
            Plan::Output => {
                temporary = self.rendering.custom_output();
                &mut temporary
            }
            other => {
                temporary = self.value(other)?;
                &mut temporary
            }
        };
        descend(call, base, steps, &keys, &mut change).map(|(result, _)| result)
    }

    pub fn assign(&mut self, assignment: &Assign) -> Result<()> {
        let Assign {
            target,
            operators,
            value,
            span,
        } = assignment;
        let whole_variable = match (&target.base, &target.steps[..]) {
            (Plan::Variable(variable), []) => Some(variable.slot),
            _ => None,
        };
        if let (Some(slot), Some(scalar)) = (whole_variable, self.peek(value)) {
            let slot = self.variables.get_mut(slot);
            match operators {
                None => return overwrite(slot, scalar.into()).map_err(self.at(*span)),
                Some((in_place, _)) if in_place.assign_scalar(self.unit, slot, scalar) => {
                    return Ok(());
                }
                Some(_) => {}
            }
        }
        let Some((in_place, plain)) = operators else {
            if let (Some(slot), Plan::Join(join)) = (whole_variable, value)
                && matches!(&join.parts[0].plan, Plan::Variable(first) if first.slot == slot)
                && self.append(slot, join)?
            {
                return Ok(());
            }
            let value = self.value(value)?;
            return self.put(target, value, *span).map_err(self.at(*span));
        };
        let (mut value, mut call) = (self.value(value)?, self.call(*span));
        let result = match whole_variable.map(|slot| self.variables.get_mut(slot)) {
            Some(slot) if !slot.is_shared() => in_place.assign(plain, &mut call, slot, value),
            _ => {
                let action = &mut |call: &mut Call, slot: &mut Value| {
                    in_place
                        .assign(plain, call, slot, value.take())
                        .map(|()| (Value::UNIT, true))
                };
                let change = Change {
                    is_in_place: true,
                    action,
                };
                self.change(&target.base, &target.steps, &mut call, change)
                    .map(drop)
            }
        };
        result.map_err(self.at(*span))
    }

    /// `target = value`.
    #[inline]
    pub fn put(&mut self, target: &Path, mut value: Value, span: Span) -> Result<()> {
        let Some((last, before)) = target.steps.split_last() else {
            return match &target.base {
                Plan::Variable(variable) => overwrite(self.variables.get_mut(variable.slot), value),
                _ => overwrite(
                    &mut self.rendering.custom_output(),
                    value.expect_map()?.into(),
                ),
            };
        };
        let key = self.keys(std::slice::from_ref(last))?.pop();
        let action = &mut |call: &mut Call, holder: &mut Value| {
            let is_changed = store(call, holder, last, key.as_ref(), value.take())
                .map_err(|error| error.placed(|| call.unit.origin(last.span)))?;
            Ok((Value::UNIT, is_changed))
        };
        let change = Change {
            is_in_place: true,
            action,
        };
        self.change(&target.base, before, &mut self.call(span), change)
            .map(drop)
    }
}

/// Puts a plain array or map in place of a frozen one, which is about to be changed.
#[inline]
pub fn thaw(value: &mut Value) {
    if value.object().is_some_and(|object| object.is_frozen()) {
        *value = value.to_plain();
    }
}

/// Sets a variable, also for the closures that share it.
#[inline]
pub fn overwrite(slot: &mut Value, value: Value) -> Result<()> {
    match slot.is_shared() {
        true => *slot.write_lock::<Value>().ok_or_else(in_use)? = value,
        false => *slot = value,
    }
    Ok(())
}

#[cold]
pub fn in_use() -> Error {
    Error::new(
        Code::ScriptException,
        "a closure uses this variable while a call is changing it",
    )
}

fn descend(
    call: &mut Call,
    holder: &mut Value,
    steps: &[Step],
    keys: &[Value],
    change: &mut Change,
) -> Result<Outcome> {
    if holder.is_shared() {
        let mut inner = holder.write_lock::<Value>().ok_or_else(in_use)?;
        if change.is_in_place && !inner.is_variant() {
            return descend(call, &mut inner, steps, keys, change);
        }
        let mut copy = inner.clone();
        drop(inner);
        let (result, is_changed) = descend(call, &mut copy, steps, keys, change)?;
        if is_changed {
            overwrite(holder, copy)?;
        }
        return Ok((result, is_changed));
    }
    let Some((first, rest)) = steps.split_first() else {
        return (change.action)(call, holder);
    };
    let (key, keys) = key_of(first, keys);
    let unit = call.unit;
    let at = |error: Error| error.placed(|| unit.origin(first.span));
    if let Ok(mut map) = holder.as_map_mut()
        && let Some(entry) = map.get_mut(map_key(first, key).map_err(at)?.as_str())
    {
        return descend(call, entry, rest, keys, change);
    }
    if let (Ok(mut array), Some(Ok(position))) = (holder.as_array_mut(), key.map(Value::as_int)) {
        let position = within(position, array.len()).map_err(at)?;
        return descend(call, &mut array[position], rest, keys, change);
    }
    let mut next = step(call, holder, first, key, false).map_err(at)?;
    let (result, is_changed) = descend(call, &mut next, rest, keys, change)?;
    Ok((
        result,
        is_changed && store(call, holder, first, key, next).map_err(at)?,
    ))
}

/// Sets a field or item, and says whether `holder` itself, not an object behind it, has changed.
fn store(
    call: &mut Call,
    holder: &mut Value,
    step: &Step,
    key: Option<&Value>,
    value: Value,
) -> Result<bool> {
    check_nested(&value)?;
    thaw(holder);
    if holder.is_map() {
        let key = map_key(step, key)?;
        _ = holder
            .as_map_mut()
            .map(|mut map| map.insert(key.as_str().into(), value));
        return check_size(call, holder).map(|()| true);
    }
    if let (Ok(mut array), Some(key)) = (holder.as_array_mut(), key) {
        let position = within(key.expect_int()?, array.len())?;
        array[position] = value;
        return Ok(true);
    }
    let is_set = match (holder.object(), &step.key, key) {
        (Some(object), Key::Field(name), _) => object.set(call, name, value)?,
        (Some(object), _, Some(key)) => {
            object.set_index(call, key, &value)?
                || key
                    .string()
                    .map_or(Ok(false), |name| object.set(call, &Name::new(name), value))?
        }
        _ => step.is_optional && holder.is_unit(),
    };
    match (is_set, &step.key) {
        (true, _) => Ok(false),
        (false, Key::Field(name)) => {
            _ = get(call, holder, name)?;
            Err(Error::new(
                Code::WrongType,
                format!("`{name}` of `{}` cannot be changed", holder.kind()),
            ))
        }
        (false, Key::Index(_)) => Err(Error::new(
            Code::WrongType,
            format!("the items of `{}` cannot be changed", holder.kind()),
        )),
    }
}
