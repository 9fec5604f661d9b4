//! C#'s values on top of the runtime's: how they convert, compare and print.
//!
//! `null`, `bool`, `char`, `string`, `int` and `double` are the runtime's own values. Everything
//! else is an [`Object`] whose `type_name` is its .NET name.

pub mod cast;
pub mod enumeration;
pub mod equality;
pub mod exception;
pub mod list;
pub mod moment;
pub mod number;
pub mod operators;
pub mod order;
pub mod record;
pub mod ruler;
pub mod sequence;
pub mod show;
pub mod sort;
pub mod types;

use std::cell::RefCell;

use bscript_runtime::{Markup, Object, Result, Text, Value, ValueExt, handle};

use self::number::{Kind, Number, Overflow};
pub use self::types::type_name;

pub const NULL: &Value = &Value::UNIT;

/// What a member can return.
pub trait IntoValue {
    fn into_value(self) -> Value;
}

pub fn ok(value: impl IntoValue) -> Result {
    Ok(value.into_value())
}

macro_rules! into_value {
    ($($type:ty => |$value:ident| $body:expr,)*) => {
        $(impl IntoValue for $type {
            #[inline]
            fn into_value(self) -> Value {
                let $value = self;
                $body
            }
        })*
    };
}

into_value! {
    Value => |value| value,
    &Value => |value| value.clone(),
    () => |nothing| nothing.into(),
    bool => |truth| truth.into(),
    char => |character| character.into(),
    i64 => |number| number.into(),
    usize => |size| Value::from_int(size as i64),
    f64 => |number| number.into(),
    &str => |text| text.into(),
    String => |text| text.into(),
    Text => |text| text.into(),
    std::cmp::Ordering => |order| Value::from_int(order as i64),
    rust_decimal::Decimal => |number| handle(Number::Decimal(number)),
    Number => |number| match number {
        Number::Integer(Kind::Int32, value) => Value::from_int(value as i64),
        Number::Integer(Kind::Char, code) => {
            char::from_u32(code as u32).map_or_else(|| handle(number), Value::from)
        }
        Number::Double(value) => value.into(),
        _ => handle(number),
    },
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Value {
        self.map_or(Value::UNIT, T::into_value)
    }
}

/// The result of a search: a position, or -1.
pub fn position(found: Option<usize>) -> Result {
    ok(found.map_or(-1, |position| position as i64))
}

pub fn long(value: i64) -> Number {
    Number::Integer(Kind::Int64, value.into())
}

/// The text of a string, or of markup, which C# takes for a string.
#[inline]
pub fn string(value: &Value) -> Option<Text> {
    value
        .string()
        .or_else(|| Some(value.downcast::<Markup>()?.as_text().clone()))
}

impl Number {
    #[inline]
    pub fn of(value: &Value) -> Option<Self> {
        if let Ok(integer) = value.as_int() {
            let kind = if i32::try_from(integer).is_ok() {
                Kind::Int32
            } else {
                Kind::Int64
            };
            return Some(Self::Integer(kind, integer.into()));
        }
        let float = || value.as_float().ok().map(Self::Double);
        let character = || {
            value
                .as_char()
                .ok()
                .map(|character| Self::Integer(Kind::Char, u32::from(character).into()))
        };
        float()
            .or_else(character)
            .or_else(|| value.downcast().map(|number| *number))
    }

    pub fn zero(kind: Kind) -> Self {
        let zero = Self::Integer(Kind::Int32, 0);
        zero.cast(kind, Overflow::Wraps).unwrap_or(zero)
    }
}

impl Object for Number {
    fn type_name(&self) -> &str {
        self.kind().name()
    }

    fn plain(&self) -> Option<Value> {
        let integer = if let Self::Integer(_, value) = *self {
            i64::try_from(value).ok()
        } else {
            None
        };
        Some(integer.map_or_else(|| self.to_f64().into(), Value::from))
    }

    fn text(&self) -> Option<String> {
        let mut text = String::new();
        self.write(&mut text, "").map(|()| text)
    }
}

/// The variable behind an `out` or `ref` argument.
pub struct Variable(pub RefCell<Value>);

impl Object for Variable {
    fn type_name(&self) -> &str {
        "out"
    }
}

/// `DBNull.Value`.
pub struct DbNull;

impl Object for DbNull {
    fn type_name(&self) -> &str {
        "DBNull"
    }

    fn plain(&self) -> Option<Value> {
        Some(Value::UNIT)
    }

    fn equals(&self, other: &dyn Object) -> Option<bool> {
        Some(other.downcast_ref::<Self>().is_some())
    }
}

pub fn is_db_null(value: &Value) -> bool {
    value.downcast::<DbNull>().is_some()
}
