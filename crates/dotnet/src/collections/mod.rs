//! Collections and LINQ.

mod arrays;
mod chunked;
mod dictionaries;
pub mod dictionary;
mod interfaces;
mod linq;
mod lists;
mod searching;
mod sets;

use crate::table::Type;

const GENERIC: &str = "System.Collections.Generic";

pub const TYPES: &[&[Type]] = &[
    linq::TYPES,
    interfaces::TYPES,
    arrays::TYPES,
    lists::TYPES,
    dictionaries::TYPES,
    sets::TYPES,
];
