//! `Convert`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::{culture, numbers};
use crate::prelude::*;
use crate::values::cast::default_of;
use crate::values::enumeration::Constant;
use crate::values::list::{bytes, checked_byte_array};
use crate::values::types::TypeOf;
use crate::values::{DbNull, is_db_null, show, string, type_name};

pub const TYPES: &[Type] = &[Type::new(
    "System",
    "class Convert",
    &[
        row(
            "static byte ToByte(object value, dynamic fromBase = null); \
             static sbyte ToSByte(object value, dynamic fromBase = null); \
             static short ToInt16(object value, dynamic fromBase = null); \
             static ushort ToUInt16(object value, dynamic fromBase = null); \
             static int ToInt32(object value, dynamic fromBase = null); \
             static uint ToUInt32(object value, dynamic fromBase = null); \
             static long ToInt64(object value, dynamic fromBase = null); \
             static ulong ToUInt64(object value, dynamic fromBase = null); \
             static float ToSingle(object value, IFormatProvider provider = null); \
             static double ToDouble(object value, IFormatProvider provider = null); \
             static decimal ToDecimal(object value, IFormatProvider provider = null); \
             static char ToChar(object value); \
             static bool ToBoolean(object value, IFormatProvider provider = null); \
             static DateTime ToDateTime(object value, IFormatProvider provider = null);",
            |a| {
                let target = a.name.trim_start_matches("To");
                culture::check_numbers(a)?;
                match Kind::named(target).filter(|_| a.at(1).is_int() && !a.at(0).is_unit()) {
                    Some(kind) => from_base(&a.text(0)?, kind, radix(a)?),
                    None => change_type(a.call, a.at(0), target),
                }
            },
        ),
        row(
            "static string ToString(object value, IFormatProvider provider = null); \
             static string ToString(dynamic value, int toBase);",
            |a| {
                let (Some(Number::Integer(kind, value)), true) =
                    (Number::of(a.at(0)), a.at(1).is_int())
                else {
                    culture::check_specifier(a, a.at(0), "")?;
                    return crate::dispatch::show(a.call, a.at(0));
                };
                let bits = value & ((1 << kind.bits()) - 1);
                ok(match radix(a)? {
                    2 => format!("{bits:b}"),
                    8 => format!("{bits:o}"),
                    16 => format!("{bits:x}"),
                    _ => value.to_string(),
                })
            },
        ),
        row(
            "static object ChangeType(object value, dynamic conversionType, \
                 IFormatProvider provider = null);",
            |a| {
                culture::check_numbers(a)?;
                let target = a
                    .at(1)
                    .downcast::<TypeOf>()
                    .map_or_else(|| a.text(1), |target| Ok(target.name.clone()))?;
                if a.at(0).is_unit() && target == "String" {
                    ok(())
                } else {
                    change_type(a.call, a.at(0), &target)
                }
            },
        ),
        row("static bool IsDBNull(object value);", |a| {
            ok(is_db_null(a.at(0)))
        }),
        row("static object DBNull;", |_| Ok(handle(DbNull))),
        row("static string ToBase64String(byte[] inArray);", |a| {
            ok(BASE64.encode(bytes(a.call, a.required(0)?)?))
        }),
        row("static byte[] FromBase64String(string s);", |a| {
            let text = a.text(0)?;
            let decoded = BASE64.decode(text.split_ascii_whitespace().collect::<String>());
            checked_byte_array(&decoded.map_err(|_| {
                throw(
                    "FormatException",
                    "The input is not a valid Base-64 string.",
                )
            })?)
        }),
    ],
)
.help("`ToString` of a null string gives the empty string, as it does for a null object.")];

pub fn truth(text: &str) -> Option<bool> {
    text.trim().to_ascii_lowercase().parse().ok()
}

fn radix(a: &Args) -> Result<u32> {
    Some(a.int(1)? as u32)
        .filter(|radix| matches!(radix, 2 | 8 | 10 | 16))
        .ok_or_else(|| exception::argument("Invalid Base."))
}

fn from_base(text: &str, kind: Kind, radix: u32) -> Result {
    let digits = text
        .strip_prefix("0x")
        .or(text.strip_prefix("0X"))
        .filter(|_| radix == 16)
        .unwrap_or(text);
    if radix == 10 {
        numbers::parse(text, kind, None)
    } else {
        ok(Number::parse_bits(digits, kind, radix)?)
    }
}

/// What `Convert` makes of a value for the type of this name.
pub fn change_type(call: &mut Call, value: &Value, target: &str) -> Result {
    let kind = Kind::named(target);
    let invalid = || match is_db_null(value) {
        true => throw(
            "InvalidCastException",
            "Object cannot be cast from DBNull to other types.",
        ),
        false => throw(
            "InvalidCastException",
            format!("Invalid cast from '{}' to '{target}'.", type_name(value)),
        ),
    };
    if target == "String" {
        return ok(show::text(call, value)?);
    }
    if value.is_unit() {
        return Ok(default_of(&TypeOf::named(target)));
    }
    if let Some(text) = string(value) {
        let malformed = |message: &str| exception::malformed(message, &text);
        return match (kind, target) {
            (Some(Kind::Char), _) => text
                .parse::<char>()
                .map(Value::from)
                .map_err(|_| malformed("String must be exactly one character long.")),
            (Some(kind), _) => numbers::parse(&text, kind, None),
            (_, "Boolean") => truth(&text)
                .map(Value::from)
                .ok_or_else(|| malformed("String was not recognized as a valid Boolean.")),
            (_, "DateTime") => super::parse_date(call, &text).map(handle),
            (_, "Object") => Ok(value.clone()),
            _ => Err(invalid()),
        };
    }
    let truth = || {
        value
            .as_bool()
            .ok()
            .map(|truth| Number::Integer(Kind::Int32, truth.into()))
    };
    let number = Number::of(value)
        .or_else(truth)
        .or_else(|| Some(Constant::of(value)?.number()));
    match (number, kind) {
        (Some(number), Some(kind)) => {
            let parts_a_character = [number.kind(), kind].contains(&Kind::Char)
                && !(number.kind().is_integer() && kind.is_integer());
            if parts_a_character {
                Err(invalid())
            } else {
                number
                    .convert(kind)
                    .map(Number::into_value)
                    .map_err(|_| numbers::too_large(kind))
            }
        }
        (Some(number), None) if target == "Boolean" && number.kind() != Kind::Char => {
            ok(number.to_f64() != 0.0)
        }
        _ if TypeOf::named(target).includes(value) => Ok(value.clone()),
        _ => Err(invalid()),
    }
}
