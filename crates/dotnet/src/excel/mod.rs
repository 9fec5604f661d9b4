//! EPPlus, for reading workbooks.

use crate::table::Type;

pub const TYPES: &[Type] = &[];
