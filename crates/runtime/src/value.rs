//! Values, and what every part of the runtime asks of them.

use std::any::Any;
use std::cmp::Ordering;
use std::rc::Rc;

use bscript_source::{Code, Fault, limits};

use crate::{Error, Object, Result};

/// A script's value: `()`, a boolean, integer, float, character, [`Text`], [`Array`], [`Map`] or
/// [`handle`]. Make one with `into()`.
pub type Value = rhai::Dynamic;
/// A string that is cheap to clone.
pub type Text = rhai::ImmutableString;
/// Rhai's array, which is copied on assignment.
pub type Array = rhai::Array;
/// Rhai's map, which is copied on assignment and sorts its keys.
pub type Map = rhai::Map;

/// A value that needs no memory of its own.
#[derive(Clone, Copy)]
pub enum Scalar {
    /// An integer.
    Int(i64),
    /// A boolean.
    Bool(bool),
}

impl Scalar {
    #[inline(always)]
    pub(crate) fn of(value: &Value) -> Option<Scalar> {
        // A failed `as_int` would look up the type's name.
        match (value.is_int(), value.is_bool()) {
            (true, _) => value.as_int().ok().map(Scalar::Int),
            (_, true) => value.as_bool().ok().map(Scalar::Bool),
            _ => None,
        }
    }
}

impl From<Scalar> for Value {
    #[inline(always)]
    fn from(scalar: Scalar) -> Value {
        match scalar {
            Scalar::Int(number) => Value::from_int(number),
            Scalar::Bool(value) => Value::from_bool(value),
        }
    }
}

/// The one type under which Rhai knows every [`Object`].
#[derive(Clone)]
pub(crate) struct Handle(pub Rc<dyn Object>);

impl Drop for Handle {
    /// A script can chain objects without end, and dropping one drops the next.
    #[inline]
    fn drop(&mut self) {
        struct Nothing;
        impl Object for Nothing {
            fn type_name(&self) -> &str {
                "nothing"
            }
        }
        thread_local!(static NOTHING: Rc<dyn Object> = Rc::new(Nothing));
        if Rc::strong_count(&self.0) == 1 {
            let nothing = NOTHING
                .try_with(Rc::clone)
                .unwrap_or_else(|_| Rc::new(Nothing));
            crate::release(std::mem::replace(&mut self.0, nothing));
        }
    }
}

/// A value that refers to `object`. Copies of the value share it.
#[inline]
pub fn handle(object: impl Object) -> Value {
    Value::from(Handle(Rc::new(object)))
}

/// Does `*slot = handle(object)`. A handle takes three allocations, so one that nothing else
/// refers to is reused.
#[inline]
pub(crate) fn rehandle<T: Object>(slot: &mut Value, object: T) {
    if let Some(mut old) = slot.write_lock::<Handle>()
        && let Some(old) =
            Rc::get_mut(&mut old.0).and_then(|old| (old as &mut dyn Any).downcast_mut())
    {
        *old = object;
        return;
    }
    *slot = handle(object);
}

/// The object behind a value that stands for a map.
pub(crate) fn frozen_map(value: &Value) -> Option<Rc<dyn Object>> {
    value
        .object()
        .filter(|object| object.is_frozen() && object.count().is_none())
}

/// Questions about a [`Value`]. The `expect_` ones fail with a message that names both types.
pub trait ValueExt {
    /// Another handle to an object.
    fn from_object(object: Rc<dyn Object>) -> Value {
        Value::from(Handle(object))
    }

    /// The object behind a handle.
    fn object(&self) -> Option<Rc<dyn Object>>;
    /// The object behind a handle, if it is a `T`.
    fn downcast<T: Object>(&self) -> Option<Rc<T>>;
    /// The string, if this is one.
    fn string(&self) -> Option<Text>;
    /// Its type, in a script author's words.
    fn kind(&self) -> String;
    /// What a handle counts as in Rhai's operators: its plain value or its items. Else itself.
    fn to_plain(&self) -> Value;
    /// What Rhai prints for it. Lists, maps and most objects have no such text.
    fn to_text(&self) -> Result<Text>;
    /// A string or character, or an object that counts as one.
    fn expect_text(&self) -> Result<Text>;
    /// An integer.
    fn expect_int(&self) -> Result<i64>;
    /// A boolean.
    fn expect_bool(&self) -> Result<bool>;
    /// A map.
    fn expect_map(&self) -> Result<Map>;
    /// The error for finding this where `wanted` ("a list") belongs.
    fn mismatch(&self, wanted: &str) -> Error;
    /// Rhai's `==`.
    fn equals(&self, other: &Value) -> bool;
    /// The order of two numbers, strings, booleans or lists of those. `()` comes first.
    fn order(&self, other: &Value) -> Result<Ordering>;
}

impl ValueExt for Value {
    #[inline]
    fn object(&self) -> Option<Rc<dyn Object>> {
        self.is_variant()
            .then(|| self.read_lock::<Handle>().map(|handle| handle.0.clone()))?
    }

    #[inline]
    fn downcast<T: Object>(&self) -> Option<Rc<T>> {
        (self.object()? as Rc<dyn Any>).downcast().ok()
    }

    #[inline]
    fn string(&self) -> Option<Text> {
        self.as_immutable_string_ref().ok().map(|text| text.clone())
    }

    fn kind(&self) -> String {
        match (self.object(), self.type_name()) {
            (Some(object), _) => object.type_name().to_owned(),
            (None, "i64") => "integer".to_owned(),
            (None, "f64") => "float".to_owned(),
            (None, name) if name.contains("Range") => "range".to_owned(),
            (None, name) => name.to_owned(),
        }
    }

    fn to_plain(&self) -> Value {
        let items = |object: &dyn Object| {
            Some(
                (0..object.count()?)
                    .map_while(|at| object.item(at))
                    .collect::<Array>()
                    .into(),
            )
        };
        let plain = self
            .object()
            .and_then(|object| object.plain().or_else(|| items(&*object)));
        plain.unwrap_or_else(|| self.clone())
    }

    fn to_text(&self) -> Result<Text> {
        if let Some(text) = self.string() {
            return Ok(text);
        }
        if let Ok(number) = self.as_int() {
            return Ok(itoa::Buffer::new().format(number).into());
        }
        if self.is_unit() {
            return Ok(Text::new());
        }
        if self.is_bool() || self.is_float() || self.is_char() {
            return Ok(self.to_string().into());
        }
        let object = self.object();
        let own = object.as_ref().and_then(|object| match object.text() {
            Some(text) => Some(text.into()),
            None => object
                .plain()
                .filter(|plain| !plain.is_variant())?
                .to_text()
                .ok(),
        });
        own.ok_or_else(|| {
            let is_list = self.is_array() || object.is_some_and(|object| object.count().is_some());
            let hint = if is_list {
                "print its items in a loop, or `join` them"
            } else {
                "print one of its properties"
            };
            Fault::new(
                Code::WrongType,
                format!("a value of type `{}` has no text to print", self.kind()),
            )
            .hint(hint)
            .into()
        })
    }

    fn expect_text(&self) -> Result<Text> {
        let other = || match self.as_char() {
            Ok(character) => Some(character.to_string().into()),
            Err(_) => self.object()?.plain()?.string(),
        };
        self.string()
            .or_else(other)
            .ok_or_else(|| self.mismatch("a string"))
    }

    fn expect_int(&self) -> Result<i64> {
        let other = |_| {
            self.object()
                .and_then(|object| object.plain()?.as_int().ok())
                .ok_or_else(|| self.mismatch("an integer"))
        };
        self.as_int().or_else(other)
    }

    #[inline]
    fn expect_bool(&self) -> Result<bool> {
        self.as_bool()
            .map_err(|_| self.mismatch("`true` or `false`"))
    }

    fn expect_map(&self) -> Result<Map> {
        self.to_plain()
            .try_cast()
            .ok_or_else(|| self.mismatch("a map"))
    }

    #[cold]
    fn mismatch(&self, wanted: &str) -> Error {
        Error::new(
            Code::WrongType,
            format!("expected {wanted}, found `{}`", self.kind()),
        )
    }

    fn equals(&self, other: &Value) -> bool {
        equal(self, other, 0)
    }

    fn order(&self, other: &Value) -> Result<Ordering> {
        order(self, other, 0).ok_or_else(|| {
            Error::new(
                Code::WrongType,
                format!("`{}` and `{}` have no order", self.kind(), other.kind()),
            )
        })
    }
}

fn equal(left: &Value, right: &Value, depth: usize) -> bool {
    if let (Some(left), Some(right)) = (left.object(), right.object()) {
        if let Some(verdict) = left.equals(&*right) {
            return verdict;
        }
        if Rc::ptr_eq(&left, &right) {
            return true;
        }
    }
    if let (Ok(left), Ok(right)) = (left.as_map_ref(), right.as_map_ref()) {
        let same = |((a, x), (b, y))| a == b && equal(x, y, depth + 1);
        return depth < limits::VALUE_NESTING
            && left.len() == right.len()
            && left.iter().zip(right.iter()).all(same);
    }
    if let (Ok(left), Ok(right)) = (left.as_array_ref(), right.as_array_ref()) {
        let same = |(x, y)| equal(x, y, depth + 1);
        return depth < limits::VALUE_NESTING
            && left.len() == right.len()
            && left.iter().zip(right.iter()).all(same);
    }
    if left.is_unit() || right.is_unit() {
        return left.is_unit() && right.is_unit();
    }
    match plain_pair(left, right) {
        Some((left, right)) => equal(&left, &right, depth),
        None => order(left, right, depth) == Some(Ordering::Equal),
    }
}

fn order(left: &Value, right: &Value, depth: usize) -> Option<Ordering> {
    if let (Ok(left), Ok(right)) = (
        left.as_immutable_string_ref(),
        right.as_immutable_string_ref(),
    ) {
        return Some(left.cmp(&right));
    }
    if let (Ok(left), Ok(right)) = (left.as_int(), right.as_int()) {
        return Some(left.cmp(&right));
    }
    if left.is_unit() || right.is_unit() {
        return Some(right.is_unit().cmp(&left.is_unit()));
    }
    let float = |value: &Value| {
        value
            .as_float()
            .or_else(|_| value.as_int().map(|number| number as f64))
            .ok()
    };
    if let (Some(left), Some(right)) = (float(left), float(right)) {
        return Some(
            left.partial_cmp(&right)
                .unwrap_or_else(|| left.total_cmp(&right)),
        );
    }
    if let (Ok(left), Ok(right)) = (left.as_bool(), right.as_bool()) {
        return Some(left.cmp(&right));
    }
    if let (Ok(left), Ok(right)) = (left.as_array_ref(), right.as_array_ref()) {
        let mut orders = left
            .iter()
            .zip(right.iter())
            .map(|(x, y)| (depth < limits::VALUE_NESTING).then(|| order(x, y, depth + 1))?);
        return orders
            .find(|order| *order != Some(Ordering::Equal))
            .unwrap_or(Some(left.len().cmp(&right.len())));
    }
    if left.is_char() || right.is_char() {
        return Some(left.expect_text().ok()?.cmp(&right.expect_text().ok()?));
    }
    let (left, right) = plain_pair(left, right)?;
    order(&left, &right, depth)
}

/// Both as plain values, if either is a handle and neither stays one.
fn plain_pair(left: &Value, right: &Value) -> Option<(Value, Value)> {
    let pair =
        (left.is_variant() || right.is_variant()).then(|| (left.to_plain(), right.to_plain()));
    pair.filter(|(left, right)| !left.is_variant() && !right.is_variant())
}
