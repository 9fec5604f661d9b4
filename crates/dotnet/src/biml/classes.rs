//! The `Ast...Node` classes, which come from the vocabulary and not from tables.

use std::sync::Arc;

use crate::prelude::*;
use crate::table::api::Members;
use crate::values::enumeration::Enumeration;

/// Every class and enumeration.
pub fn names() -> impl Iterator<Item = &'static str> {
    std::iter::empty()
}

/// The header of a class or enumeration, in C#.
pub fn header(_name: &str) -> Option<&'static str> {
    None
}

/// The declarations of a class's own members.
pub fn members(_name: &str) -> Members {
    Members::new()
}

/// Whether any class has a member of this name.
pub fn has_member(_name: &str) -> bool {
    false
}

pub fn enumeration(_name: &str) -> Option<Arc<Enumeration>> {
    None
}

/// The name with its namespace, for a type that is in no table.
pub fn full_name(name: &str) -> String {
    name.to_owned()
}

/// The class of a node.
pub fn class_of(_value: &Value) -> Option<&'static str> {
    None
}

/// The table that has the members of a node.
pub fn table_name(_value: &Value) -> Option<&'static str> {
    None
}

/// Whether a value is a node of this class or of one derived from it.
pub fn is_a(_value: &Value, _name: &str) -> bool {
    false
}

/// What tells one node from another.
pub fn identity(_value: &Value) -> Option<i128> {
    None
}

/// A constructor (`new`) or a static member of a class.
pub fn use_static(
    _call: &mut Call,
    _class: &str,
    _name: &str,
    _values: &[Value],
) -> Result<Option<Value>> {
    Ok(None)
}
