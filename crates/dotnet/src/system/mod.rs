//! The types of `System` and `System.Text`.

mod bytes;
mod character;
mod convert;
pub mod culture;
mod date;
pub mod encoding;
pub mod environment;
pub mod escaping;
mod exceptions;
mod json;
mod management;
mod math;
mod numbers;
mod object;
mod regex;
mod regex_match;
mod span;
pub mod string;
pub mod string_builder;
mod string_search;
mod version;

pub use self::convert::change_type;
pub use self::date::parse_date;
pub use self::version::Version;
use crate::table::Type;

pub const TYPES: &[&[Type]] = &[
    object::TYPES,
    string::TYPES,
    string_builder::TYPES,
    character::TYPES,
    numbers::TYPES,
    convert::TYPES,
    math::TYPES,
    date::TYPES,
    span::TYPES,
    regex::TYPES,
    regex_match::TYPES,
    encoding::TYPES,
    bytes::TYPES,
    escaping::TYPES,
    version::TYPES,
    culture::TYPES,
    environment::TYPES,
    json::TYPES,
    management::TYPES,
    exceptions::TYPES,
];
