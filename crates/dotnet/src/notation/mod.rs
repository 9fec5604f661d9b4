//! .NET's notations, as the invariant culture of .NET Framework reads and writes them.
//!
//! Nothing here knows a script's values: these are functions from text to text and numbers.

pub mod calendar;
pub mod collation;
pub mod composite;
mod cursor;
pub mod date_format;
pub mod date_parse;
pub mod digits;
pub mod duration;
pub mod number_format;
pub mod number_parse;
pub mod number_picture;
pub mod path;
pub mod pattern;
pub mod row_filter;
pub mod utf16;
pub mod xpath;
