//! Reads and changes fields and items, and walks collections.
//!
//! Rhai copies arrays and maps, so a path is followed by reference: only the value at its end is
//! copied, and a change is made where the value lies.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use bscript_source::{Code, Fault, limits};
use bscript_syntax::Language;
use rhai::{BinaryExpr, Expr, Position};

use super::frame::{Frame, Values};
use super::native::{Native, Outcome, check_nested, check_size};
use super::{Assign, Key, Path, Plan, Step};
use crate::value::Handle;
use crate::{Array, Call, Cursor, Error, Map, Name, Object, Result, Value, ValueExt};

/// What is done to the value at the end of a path.
pub struct Change<'a> {
    /// Whether a captured variable must be changed in place. If not, it is copied out first, and
    /// closures can still read it meanwhile.
    pub is_in_place: bool,
    pub action: &'a mut dyn FnMut(&mut Call, &mut Value) -> Result<Outcome>,
}

impl Frame<'_, '_, '_> {
    pub fn read_path(&mut self, path: &Path) -> Result {
        self.with_path(path, &path.steps, |_, value| Ok(value.flatten_clone()), Ok)
    }

    /// Hands a string to `take` with no copy where it can, and else gives the plan's value.
    #[inline]
    pub fn lend_text(&mut self, plan: &Plan, take: &mut dyn FnMut(&str)) -> Result<Option<Value>> {
        let lend = |value: &Value, take: &mut dyn FnMut(&str)| {
            value
                .as_immutable_string_ref()
                .map(|text| take(&text))
                .is_ok()
        };
        match plan {
            Plan::Constant(value) if lend(value, take) => Ok(None),
            Plan::Variable(variable) if lend(self.slot(variable)?, take) => Ok(None),
            Plan::Path(path) if self.unit.has_fast_paths => match path.steps.split_last() {
                Some((
                    last @ Step {
                        key: Key::Field(name),
                        ..
                    },
                    before,
                )) => {
                    let at = self.at(last.span);
                    let mut last_step = |call: &mut Call, holder: &Value| {
                        if holder
                            .read_lock::<Handle>()
                            .is_some_and(|handle| handle.0.lend_text(name, take))
                        {
                            return Ok(None);
                        }
                        call.span = last.span;
                        step(call, holder, last, None, path.is_lenient)
                            .map(Some)
                            .map_err(&at)
                    };
                    match (&path.base, before) {
                        (Plan::Variable(variable), []) if !self.slot(variable)?.is_shared() => {
                            last_step(&mut self.call(last.span), self.slot(variable)?)
                        }
                        _ => {
                            let mut call = self.call(last.span);
                            let last_step = std::cell::RefCell::new(last_step);
                            self.with_path(
                                path,
                                before,
                                |call, holder| last_step.borrow_mut()(call, holder),
                                |holder| last_step.borrow_mut()(&mut call, &holder),
                            )
                        }
                    }
                }
                _ => self.read_path(path).map(Some),
            },
            _ => self.value(plan).map(Some),
        }
    }

    /// Follows `steps`, and gives the end to `borrowed` if it lies in an array or map, else to `owned`.
    #[inline]
    fn with_path<T>(
        &mut self,
        path: &Path,
        steps: &[Step],
        borrowed: impl FnOnce(&mut Call, &Value) -> Result<T>,
        owned: impl FnOnce(Value) -> Result<T>,
    ) -> Result<T> {
        let keys = self.keys(steps)?;
        let temporary;
        let base = match &path.base {
            Plan::Variable(variable) => self.slot(variable)?,
            Plan::Output => {
                temporary = self.rendering.custom_output();
                &temporary
            }
            other => {
                temporary = self.value(other)?;
                &temporary
            }
        };
        let mut call = self.call(path.steps[0].span);
        let result = follow(
            &mut call,
            base,
            steps,
            &keys,
            path.is_lenient,
            borrowed,
            owned,
        );
        result.map_err(self.at(call.span))
    }

    /// The keys of the index steps. They are evaluated first, since that needs the scope.
    #[inline]
    fn keys(&mut self, steps: &[Step]) -> Result<Values> {
        let mut keys = Values::new();
        for step in steps {
            if let Key::Index(plan) = &step.key {
                keys.push(self.value(plan)?);
            }
        }
        Ok(keys)
    }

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
            Plan::Variable(variable) => self.slot_mut(variable)?,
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
            span,
            ..
        } = assignment;
        let mut value = self.value(&assignment.value)?;
        let mut call = self.call(*span);
        let result = match (operators, target.steps.split_last(), &target.base) {
            (None, None, Plan::Variable(variable)) => overwrite(self.slot_mut(variable)?, value),
            (None, None, _) => value
                .expect_map()
                .and_then(|map| overwrite(&mut self.rendering.custom_output(), map.into())),
            (None, Some((last, before)), base) => {
                let key = self.keys(std::slice::from_ref(last))?.pop();
                let action = &mut |call: &mut Call, holder: &mut Value| {
                    let is_changed = store(call, holder, last, key.as_ref(), value.take())
                        .map_err(|error| error.placed(|| call.unit.origin(last.span)))?;
                    Ok((Value::UNIT, is_changed))
                };
                self.change(
                    base,
                    before,
                    &mut call,
                    Change {
                        is_in_place: true,
                        action,
                    },
                )
                .map(drop)
            }
            (Some((in_place, plain)), _, base) => {
                let action = &mut |call: &mut Call, slot: &mut Value| {
                    in_place
                        .assign(plain, call, slot, value.take())
                        .map(|()| (Value::UNIT, true))
                };
                self.change(
                    base,
                    &target.steps,
                    &mut call,
                    Change {
                        is_in_place: true,
                        action,
                    },
                )
                .map(drop)
            }
        };
        result.map_err(self.at(*span))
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

/// Splits off the key that belongs to `step`.
fn key_of<'k>(step: &Step, keys: &'k [Value]) -> (Option<&'k Value>, &'k [Value]) {
    match (&step.key, keys) {
        (Key::Index(_), [key, rest @ ..]) => (Some(key), rest),
        _ => (None, keys),
    }
}

fn follow<T>(
    call: &mut Call,
    holder: &Value,
    steps: &[Step],
    keys: &[Value],
    is_lenient: bool,
    borrowed: impl FnOnce(&mut Call, &Value) -> Result<T>,
    owned: impl FnOnce(Value) -> Result<T>,
) -> Result<T> {
    if holder.is_shared() {
        let inner = holder.read_lock::<Value>().ok_or_else(in_use)?;
        if inner.is_array() || inner.is_map() {
            return follow(call, &inner, steps, keys, is_lenient, borrowed, owned);
        }
        // An object's getter may run code that sets the variable.
        let copy = inner.clone();
        drop(inner);
        return follow(call, &copy, steps, keys, is_lenient, borrowed, owned);
    }
    let Some((first, rest)) = steps.split_first() else {
        return borrowed(call, holder);
    };
    let (key, keys) = key_of(first, keys);
    call.span = first.span;
    if let Ok(map) = holder.as_map_ref() {
        if let Some(entry) = map.get(map_key(first, key)?.as_str()) {
            return follow(call, entry, rest, keys, is_lenient, borrowed, owned);
        }
    } else if let (Ok(array), Some(Ok(position))) = (holder.as_array_ref(), key.map(Value::as_int))
    {
        return follow(
            call,
            &array[within(position, array.len())?],
            rest,
            keys,
            is_lenient,
            borrowed,
            owned,
        );
    }
    let next = step(call, holder, first, key, is_lenient)?;
    if rest.is_empty() {
        owned(next)
    } else {
        follow(call, &next, rest, keys, is_lenient, borrowed, owned)
    }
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

fn map_key(step: &Step, key: Option<&Value>) -> Result<crate::Text> {
    match (&step.key, key) {
        (Key::Field(name), _) => Ok(name.text().clone()),
        (Key::Index(_), key) => key.unwrap_or(&Value::UNIT).expect_text(),
    }
}

#[inline]
fn step(
    call: &mut Call,
    holder: &Value,
    step: &Step,
    key: Option<&Value>,
    is_lenient: bool,
) -> Result {
    if holder.is_unit() && step.is_optional {
        return Ok(Value::UNIT);
    }
    let read = match &step.key {
        Key::Field(name) => get(call, holder, name),
        Key::Index(_) => index(call, holder, key.unwrap_or(&Value::UNIT)),
    };
    read.or_else(|error| {
        if is_lenient && holder.is_map() {
            Ok(Value::UNIT)
        } else {
            Err(error)
        }
    })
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

/// `holder.name`.
#[inline]
pub fn get(call: &mut Call, holder: &Value, name: &Name) -> Result {
    if let Some(object) = holder.object()
        && let Some(value) = object.get(call, name)?
    {
        return Ok(value);
    }
    get_built_in(call, holder, name)
}

fn get_built_in(call: &mut Call, holder: &Value, name: &Name) -> Result {
    // Another language has members of its own, and its own words for a missing one.
    if call.language() != Language::Rhai
        && let Some(get) = call.library().function("__get")
    {
        let arguments = [holder.clone(), name.text().clone().into()];
        let literal = Some(name);
        return get.call(&mut Call { literal, ..*call }, &arguments);
    }
    if let Ok(map) = holder.as_map_ref() {
        return entry(&map, name.as_str());
    }
    let object = holder.object();
    let count = object
        .as_ref()
        .and_then(|object| object.count())
        .or_else(|| holder.as_array_ref().ok().map(|array| array.len()));
    match (name.as_str(), count) {
        ("len", Some(count)) => return Ok(Value::from_int(count as i64)),
        ("is_empty", Some(count)) => return Ok((count == 0).into()),
        _ => {}
    }
    if let Some((value, _)) =
        Native::new(format!("get${name}")).call(call, &mut [&mut holder.to_plain()])?
    {
        return Ok(value);
    }
    let fault = match holder.is_unit() {
        true => Fault::new(Code::UnknownMember, format!("cannot read `{name}` of `()`"))
            .hint("write `?.` where there may be no value"),
        false => Fault::new(
            Code::UnknownMember,
            format!("`{}` has no property `{name}`", holder.kind()),
        ),
    };
    let is_method = object
        .as_ref()
        .is_some_and(|object| super::method_of(&**object, &Name::new(name.as_str())).is_some());
    Err(Error::from(match is_method {
        true => fault.hint(format!("it is a function: write `{name}()`")),
        false => fault.suggest(
            name.as_str(),
            object
                .map(|object| object.member_names())
                .unwrap_or_default(),
        ),
    }))
}

fn entry(map: &Map, key: &str) -> Result {
    let missing = || {
        Fault::new(Code::UnknownMember, format!("the map has no key `{key}`"))
            .suggest(key, map.keys())
    };
    map.get(key).cloned().ok_or_else(|| missing().into())
}

/// `holder[key]`.
pub fn index(call: &mut Call, holder: &Value, key: &Value) -> Result {
    if let Some(object) = holder.object() {
        if let Some(value) = object.index(call, key)? {
            return Ok(value);
        }
        if let (Ok(position), Some(count)) = (key.as_int(), object.count()) {
            return Ok(object.item(within(position, count)?).unwrap_or_default());
        }
        if let Ok(name) = key.expect_text() {
            return get(call, holder, &Name::new(name));
        }
    }
    if let Ok(map) = holder.as_map_ref() {
        return entry(&map, &key.expect_text()?);
    }
    if let Ok(array) = holder.as_array_ref() {
        return Ok(array[within(key.expect_int()?, array.len())?].clone());
    }
    let plain = holder.to_plain();
    if !(plain.is_string() || plain.is_int() || plain.is_blob()) {
        return Err(Error::new(
            Code::WrongType,
            format!("`{}` cannot be indexed by `{}`", holder.kind(), key.kind()),
        ));
    }
    // Characters, substrings and bits.
    let [lhs, rhs] =
        [plain, key.clone()].map(|value| Expr::DynamicConstant(value.into(), Position::NONE));
    let code = Expr::Index(
        BinaryExpr { lhs, rhs }.into(),
        rhai::ASTFlags::BREAK,
        Position::NONE,
    );
    Frame {
        rendering: call.rendering,
        unit: call.unit,
        scope: &mut rhai::Scope::new(),
    }
    .hand_to_rhai(&code, call.span)
}

/// A negative position counts from the end, as in Rhai.
fn within(position: i64, count: usize) -> Result<usize> {
    let from_start = if position < 0 {
        position.saturating_add(count as i64)
    } else {
        position
    };
    let outside = || {
        Error::new(
            Code::OutOfRange,
            format!("there is no position {position} in a list of {count}"),
        )
    };
    usize::try_from(from_start)
        .ok()
        .filter(|&position| position < count)
        .ok_or_else(outside)
}

/// The walk that `for` makes.
pub fn iterate(call: &mut Call, value: Value) -> Result<Box<dyn Cursor>> {
    if let Some(object) = value.object() {
        if let Some(cursor) = object.clone().cursor(call)? {
            return Ok(cursor);
        }
        if object.count().is_some() {
            return Ok(Box::new(Items {
                object,
                position: 0,
            }));
        }
    }
    let value = match value.try_cast_result::<Array>() {
        Ok(array) => return Ok(Box::new(array.into_iter())),
        Err(value) => value,
    };
    if let Some(range) = value.read_lock::<Range<i64>>() {
        return Ok(Box::new(range.clone().map(Value::from_int)));
    }
    if let Some(range) = value.read_lock::<RangeInclusive<i64>>() {
        return Ok(Box::new(range.clone().map(Value::from_int)));
    }
    if value.is_map() {
        return Err(Fault::new(Code::WrongType, "a map is not a list")
            .hint("walk its `keys()` or `values()`")
            .into());
    }
    Ok(Box::new(call.unit.interpreter.collect(value)?.into_iter()))
}

/// Everything that `for` would walk.
pub fn items(call: &mut Call, value: &Value) -> Result<Array> {
    let mut cursor = iterate(call, value.clone())?;
    let mut items = Array::new();
    while let Some(item) = cursor.next(call)? {
        if items.len() == limits::COLLECTION_ITEMS {
            return Err(limits::exceeded("items in one list", limits::COLLECTION_ITEMS).into());
        }
        items.push(item);
    }
    Ok(items)
}

struct Items {
    object: Rc<dyn Object>,
    position: usize,
}

impl Iterator for Items {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.position += 1;
        (self.position <= self.object.count()?).then(|| self.object.item(self.position - 1))?
    }
}
