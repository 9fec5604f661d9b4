//! Casts, and the default value of a type.

use super::enumeration::Constant;
use super::moment::{Duration, Guid, Moment};
use super::number::Overflow;
use super::types::TypeOf;
use crate::collections::dictionary::Dictionary;
use crate::notation::date_format::Zone;
use crate::prelude::*;
use crate::table::registry;

pub fn default_of(target: &TypeOf) -> Value {
    match target.name.as_str() {
        _ if target.is_nullable => Value::UNIT,
        "Boolean" => false.into(),
        "DateTime" => handle(Moment::unzoned(0)),
        "DateTimeOffset" => handle(Moment::with_offset(0, 0)),
        "TimeSpan" => handle(Duration(0)),
        "Guid" => handle(Guid::default()),
        "KeyValuePair" => Record::pair(Value::UNIT, Value::UNIT),
        name => match Kind::named(name) {
            Some(kind) => Number::zero(kind).into_value(),
            None => target
                .enumeration()
                .map(|enumeration| enumeration.constant(0))
                .unwrap_or_default(),
        },
    }
}

pub fn cast(call: &mut Call, value: &Value, target: &TypeOf, overflow: Overflow) -> Result {
    let name = target.name.as_str();
    if value.is_unit() {
        return match !target.is_nullable && target.is_value_type() {
            true => Err(exception::null_reference(&format!(
                "the value cast to `{name}`"
            ))),
            false => Ok(Value::UNIT),
        };
    }
    if name == "String" && value.is_string() {
        return Ok(value.clone());
    }
    let number = || Number::of(value).or_else(|| Some(Constant::of(value)?.number()));
    if let Some(kind) = Kind::named(name)
        && let Some(number) = number()
    {
        return ok(number.cast(kind, overflow)?);
    }
    if target.includes(value) && !value.is_map() && !value.is_array() {
        return Ok(value.clone());
    }
    if let Some(enumeration) = target.enumeration()
        && let Some(number) = number()
    {
        let Number::Integer(_, number) = number.cast(Kind::Int64, overflow)? else {
            return Ok(Value::UNIT);
        };
        return Ok(enumeration.constant(number as i64));
    }
    if let Some(converted) = conversion(call, value, target)? {
        return Ok(converted);
    }
    // Any other name is a type parameter, or an interface that only the script knows.
    let is_script_object = value
        .downcast::<Record>()
        .is_some_and(|record| record.class().is_some());
    let is_checked = registry::find(name).is_some_and(|known| !known.is_a("Delegate"))
        || target.enumeration().is_some();
    match is_checked || is_script_object || crate::biml::classes::header(name).is_some() {
        true => Err(exception::invalid_cast(value, name)),
        false => Ok(value.clone()),
    }
}

/// The conversions that library types define, and those from the values of Rhai templates.
fn conversion(call: &mut Call, value: &Value, target: &TypeOf) -> Result<Option<Value>> {
    let name = target.name.as_str();
    if let Some(moment) = value
        .downcast::<Moment>()
        .filter(|_| name == "DateTimeOffset")
    {
        let offset = if let Zone::Offset(minutes) = moment.in_local_zone(call).zone {
            minutes
        } else {
            0
        };
        return Ok(Some(handle(Moment::with_offset(
            moment.ticks,
            if moment.zone == Zone::Utc { 0 } else { offset },
        ))));
    }
    if let Some(converted) = crate::xml::conversion(call, value, target)? {
        return Ok(Some(converted));
    }
    if let Some(converted) = crate::data::conversion(call, value, name)? {
        return Ok(Some(converted));
    }
    let is_foreign = value
        .object()
        .is_none_or(|object| registry::find(object.type_name()).is_none());
    let plain = if is_foreign {
        value.to_plain()
    } else {
        Value::UNIT
    };
    Ok(match name {
        "Object" => Some(value.clone()),
        "Array" if plain.is_array() => Some(array(call.items(&plain)?)),
        _ if plain.is_array() && registry::known("List").is_a(name) => {
            Some(List::of("List", call.items(&plain)?))
        }
        _ if plain.is_map() && registry::known("Dictionary").is_a(name) => {
            Some(Dictionary::from_map(call, "Dictionary", &plain)?)
        }
        _ => None,
    })
}
