//! `Equals`, and the keys that hashed collections file values under.

use std::hash::BuildHasher;

use bscript_source::limits;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::enumeration::Constant;
use super::moment::magnitude;
use super::order::Comparer;
use super::record::{call_method, method};
use super::string;
use crate::notation::collation::{self, SortKey};
use crate::prelude::*;

/// Two values are equal exactly if one [`Keys`] gives them equal keys.
#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    Null,
    Truth(bool),
    Integer(Kind, i128),
    Float(Kind, u64),
    Decimal(rust_decimal::Decimal),
    Text(Text),
    Collated(Box<SortKey>),
    /// A value of the named type that its parts describe.
    Compound(Text, Vec<Key>),
    Address(Address),
    /// A hash code, and which of the different values seen with that code.
    Interned(i64, usize),
}

/// An object by identity. It is held, so that no other takes its address.
pub struct Address(Rc<dyn Object>);

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Address {}

impl std::hash::Hash for Address {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).cast::<()>().hash(state);
    }
}

/// Makes keys. Where only script code can tell whether values are equal, it remembers one value of
/// each kind that it has met, and the key says which.
#[derive(Default)]
pub struct Keys {
    pub comparer: Comparer,
    seen: RefCell<FxHashMap<i64, Vec<Value>>>,
}

impl Keys {
    pub fn new(comparer: Comparer) -> Self {
        Self {
            comparer,
            seen: RefCell::default(),
        }
    }

    #[inline]
    pub fn key(&self, call: &mut Call, value: &Value) -> Result<Key> {
        match &self.comparer {
            Comparer::Strings(rule) if let Some(text) = string(value) => {
                Ok(match (rule.is_ordinal(), rule.ignores_case()) {
                    (true, false) => Key::Text(text),
                    (true, true) => Key::Text(collation::to_upper(&text).into()),
                    (false, ignore_case) => {
                        Key::Collated(Box::new(SortKey::new(&text, ignore_case)))
                    }
                })
            }
            Comparer::Script(comparer) => {
                let code = call_method(call, comparer, "GetHashCode", std::slice::from_ref(value))?;
                self.intern(call, value, code.map_or(Ok(0), |code| code.expect_int())?)
            }
            _ => self.natural(call, value, 0),
        }
    }

    fn intern(&self, call: &mut Call, value: &Value, code: i64) -> Result<Key> {
        let known = self.seen.borrow().get(&code).cloned().unwrap_or_default();
        for (position, other) in known.iter().enumerate() {
            call.tick()?;
            if self.comparer.equates(call, other, value)? {
                return Ok(Key::Interned(code, position));
            }
        }
        self.seen
            .borrow_mut()
            .entry(code)
            .or_default()
            .push(value.clone());
        Ok(Key::Interned(code, known.len()))
    }

    fn natural(&self, call: &mut Call, value: &Value, depth: usize) -> Result<Key> {
        if let Some(text) = string(value) {
            return Ok(Key::Text(text));
        }
        if let Some(number) = Number::of(value) {
            return Ok(match number {
                Number::Integer(kind, value) => Key::Integer(kind, value),
                Number::Decimal(value) => Key::Decimal(value),
                float if float.to_f64().is_nan() => Key::Float(float.kind(), u64::MAX),
                float => Key::Float(float.kind(), (float.to_f64() + 0.0).to_bits()),
            });
        }
        let Some(object) = value.object() else {
            return match value.as_bool() {
                Ok(truth) => Ok(Key::Truth(truth)),
                Err(_) if value.is_unit() => Ok(Key::Null),
                Err(_) => self.intern(call, value, 0),
            };
        };
        let compound = |parts| Ok(Key::Compound(object.type_name().into(), parts));
        if let Some(record) = object.downcast_ref::<Record>() {
            if let Some(code) = call_method(call, value, "GetHashCode", &[])? {
                return self.intern(call, value, code.expect_int()?);
            }
            if !record.has_value_equality() {
                return Ok(Key::Address(Address(object)));
            }
            if depth > limits::VALUE_NESTING {
                return Err(
                    limits::exceeded("values within one another", limits::VALUE_NESTING).into(),
                );
            }
            call.tick()?;
            let fields = record.fields.borrow().clone();
            return compound(
                fields
                    .iter()
                    .map(|field| self.natural(call, field, depth + 1))
                    .collect::<Result<_>>()?,
            );
        }
        if crate::xml::names::is_name(value) {
            return compound(vec![Key::Text(value.to_text()?)]);
        }
        if let Some(constant) = Constant::of(value) {
            return compound(vec![Key::Text(constant.name(false).into())]);
        }
        if let Some(number) = magnitude(value).or_else(|| identity(value)) {
            return compound(vec![Key::Integer(Kind::Int64, number)]);
        }
        match object.equals(&*object) {
            Some(_) => self.intern(
                call,
                value,
                FxBuildHasher.hash_one(object.type_name()) as i64,
            ),
            None => Ok(Key::Address(Address(object))),
        }
    }
}

/// What tells one thing from another, where each use of it makes a new handle.
fn identity(value: &Value) -> Option<i128> {
    let row = || crate::data::identity(value);
    let xml = || {
        value
            .downcast::<crate::xml::Handle>()
            .map(|handle| handle.identity())
    };
    row()
        .or_else(xml)
        .or_else(|| crate::biml::classes::identity(value))
}

/// `object.Equals(left, right)`.
pub fn equals(call: &mut Call, left: &Value, right: &Value) -> Result<bool> {
    if let (Ok(left), Ok(right)) = (
        left.as_immutable_string_ref(),
        right.as_immutable_string_ref(),
    ) {
        return Ok(*left == *right);
    }
    if let (Ok(left), Ok(right)) = (left.as_int(), right.as_int()) {
        return Ok(left == right);
    }
    if let Some(own) = method(left, "Equals", 1).filter(|_| !right.is_unit()) {
        return call
            .invoke(&own, &[left.clone(), right.clone()])?
            .expect_bool();
    }
    if let Some((left, right)) = left.object().zip(right.object())
        && let Some(verdict) = left.equals(&*right)
    {
        return Ok(verdict);
    }
    let is_native = |value: &Value| value.is_array() || value.is_map();
    if is_native(left) || is_native(right) {
        return Ok(left.equals(right));
    }
    if method(left, "GetHashCode", 0).is_some() || method(right, "GetHashCode", 0).is_some() {
        return Ok(left
            .object()
            .zip(right.object())
            .is_some_and(|(left, right)| Rc::ptr_eq(&left, &right)));
    }
    let keys = Keys::default();
    Ok(keys.key(call, left)? == keys.key(call, right)?)
}

/// A hash code that is the same in every run. It is .NET's for `int`, `char` and `bool` alone.
pub fn hash_code(call: &mut Call, keys: &Keys, value: &Value) -> Result<i64> {
    fn code(key: &Key) -> i32 {
        match key {
            Key::Null | Key::Address(_) => 0,
            Key::Truth(truth) => (*truth).into(),
            Key::Integer(Kind::Char, value) => (value | value << 16) as i32,
            Key::Integer(kind, value) if kind.bits() < 64 => *value as i32,
            Key::Integer(_, value) => (value ^ value >> 32) as i32,
            Key::Interned(code, _) => *code as i32,
            Key::Compound(_, parts) => parts.iter().fold(17, |all: i32, part| {
                all.wrapping_mul(31).wrapping_add(code(part))
            }),
            other => FxBuildHasher.hash_one(other) as i32,
        }
    }
    Ok(code(&keys.key(call, value)?).into())
}
