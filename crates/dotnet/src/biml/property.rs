//! A template's properties, whose values may come from C#, from Rhai or from the command line.

use bscript_source::{Code, Fault};

use crate::prelude::*;
use crate::system::change_type;
use crate::values::cast::cast;
use crate::values::moment::Guid;
use crate::values::number::Overflow;
use crate::values::types::TypeOf;
use crate::values::{string, type_name};

/// The value as the property's declared type.
pub fn adopt(call: &mut Call, value: &Value, target: &TypeOf) -> Result {
    if value.is_unit() || value.is_string() && target.name == "String" {
        return Ok(value.clone());
    }
    let converted = match string(value).filter(|_| target.is_value_type()) {
        Some(text) => parse(call, &text, target),
        None => cast(call, value, target, Overflow::Throws).ok(),
    };
    converted.ok_or_else(|| {
        let (given, declared) = (type_name(value), &target.name);
        let message = format!("this property is of type `{declared}`, and was given a `{given}`");
        let hint = "arguments go to the properties in the order declared, the required ones first";
        Fault::new(Code::BadProperty, message).hint(hint).into()
    })
}

fn parse(call: &mut Call, text: &Text, target: &TypeOf) -> Option<Value> {
    match (target.enumeration(), target.name.as_str()) {
        (Some(of), _) => of.parse(text, true).map(|value| of.constant(value)),
        (_, "Guid") => Guid::parse(text).map(handle),
        (_, name) => change_type(call, &text.clone().into(), name).ok(),
    }
}
