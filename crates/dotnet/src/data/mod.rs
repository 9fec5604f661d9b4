//! `System.Data`: tables in memory, and connections to databases.

use crate::prelude::*;

pub const TYPES: &[&[Type]] = &[];

/// What tells one row from another.
pub fn identity(_value: &Value) -> Option<i128> {
    None
}

/// The value as the type called `name`, where it comes from a Rhai template.
pub fn conversion(_call: &mut Call, _value: &Value, _name: &str) -> Result<Option<Value>> {
    Ok(None)
}
