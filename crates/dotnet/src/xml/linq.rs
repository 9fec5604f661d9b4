//! `XDocument` and its kin.

use crate::prelude::*;
use crate::values::types::TypeOf;

pub fn conversion(_: &mut Call, _: &Value, _: &TypeOf) -> Result<Option<Value>> {
    Ok(None)
}

pub fn name_in(_: &Value, _: &Value) -> Option<Value> {
    None
}

pub fn is_name(_: &Value) -> bool {
    false
}
