//! Reads fields and items.
//!
//! Rhai copies arrays and maps, so a path is followed by reference: only the value at its end is
//! copied.

use bscript_source::{Code, Fault};
use bscript_syntax::Language;
use rhai::{BinaryExpr, Expr, Position};

use super::change::in_use;
use super::frame::{Frame, Values};
use super::native::Native;
use super::{Key, Path, Plan, Step};
use crate::value::{Handle, frozen_map};
use crate::{Call, Error, Map, Name, Result, Value, ValueExt};

impl Frame<'_> {
    #[inline]
    pub fn read_path(&mut self, path: &Path) -> Result {
        if let Some(value) = self.read_field(path)? {
            return Ok(value);
        }
        self.with_path(path, &path.steps, |_, value| Ok(value.flatten_clone()), Ok)
    }

    /// The short cut for `variable.field` of an object.
    #[inline(always)]
    pub fn read_field(&self, path: &Path) -> Result<Option<Value>> {
        let (
            Plan::Variable(variable),
            [
                step @ Step {
                    key: Key::Field(name),
                    ..
                },
            ],
        ) = (&path.base, &path.steps[..])
        else {
            return Ok(None);
        };
        // A getter may run code that sets a shared variable.
        let holder = self.variables.get(variable.slot);
        match holder.read_lock::<Handle>() {
            Some(handle) if !holder.is_shared() => handle
                .0
                .get(&mut self.call(step.span), name)
                .map_err(self.at(step.span)),
            _ => Ok(None),
        }
    }

    /// Hands the string at the end of a path to `take`, or else gives the value there.
    pub fn lend_field(&mut self, path: &Path, take: &mut dyn FnMut(&str)) -> Result<Option<Value>> {
        let Some((
            last @ Step {
                key: Key::Field(name),
                ..
            },
            before,
        )) = path.steps.split_last()
        else {
            return self.read_path(path).map(Some);
        };
        let (at, mut call) = (self.at(last.span), self.call(last.span));
        let last_step = std::cell::RefCell::new(|holder: &Value| {
            if holder
                .read_lock::<Handle>()
                .is_some_and(|handle| handle.0.lend_text(name, take))
            {
                return Ok(None);
            }
            step(&mut call, holder, last, None, path.is_lenient)
                .map(Some)
                .map_err(&at)
        });
        self.with_path(
            path,
            before,
            |_, holder| last_step.borrow_mut()(holder),
            |holder| last_step.borrow_mut()(&holder),
        )
    }

    /// Follows `steps`, and gives the end to `borrowed` if it lies in an array or map, else to `owned`.
    #[inline(never)]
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
            Plan::Variable(variable) => self.variables.get(variable.slot),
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
    pub fn keys(&mut self, steps: &[Step]) -> Result<Values> {
        let mut keys = Values::new();
        for step in steps {
            if let Key::Index(plan) = &step.key {
                keys.push(self.value(plan)?);
            }
        }
        Ok(keys)
    }
}

/// Splits off the key that belongs to `step`.
pub fn key_of<'k>(step: &Step, keys: &'k [Value]) -> (Option<&'k Value>, &'k [Value]) {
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

pub fn map_key(step: &Step, key: Option<&Value>) -> Result<crate::Text> {
    match (&step.key, key) {
        (Key::Field(name), _) => Ok(name.text().clone()),
        (Key::Index(_), key) => key.unwrap_or(&Value::UNIT).expect_text(),
    }
}

#[inline]
pub fn step(
    call: &mut Call,
    holder: &Value,
    step: &Step,
    key: Option<&Value>,
    is_lenient: bool,
) -> Result {
    if holder.is_unit() && step.is_optional {
        return Ok(Value::UNIT);
    }
    if is_lenient && lacks(call, holder, step, key)? {
        return Ok(Value::UNIT);
    }
    match &step.key {
        Key::Field(name) => get(call, holder, name),
        Key::Index(_) => index(call, holder, key.unwrap_or(&Value::UNIT)),
    }
}

/// Whether `holder` is a map without the step's key.
fn lacks(call: &mut Call, holder: &Value, step: &Step, key: Option<&Value>) -> Result<bool> {
    Ok(match (holder.as_map_ref(), frozen_map(holder)) {
        (Ok(map), _) => !map.contains_key(map_key(step, key)?.as_str()),
        (_, Some(object)) => object.get(call, &Name::new(map_key(step, key)?))?.is_none(),
        _ => false,
    })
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
    if let Some(map) = frozen_map(holder).and_then(|map| map.plain()) {
        return get_built_in(call, &map, name);
    }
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
    Frame::new(call.rendering, call.unit).hand_to_rhai(&code, call.span)
}

/// A negative position counts from the end, as in Rhai.
pub fn within(position: i64, count: usize) -> Result<usize> {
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
