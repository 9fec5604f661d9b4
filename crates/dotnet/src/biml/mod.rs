//! Biml's own API: the template's members, the model's nodes and the importers.

pub mod classes;

use crate::table::Type;

pub const TYPES: &[&[Type]] = &[];
