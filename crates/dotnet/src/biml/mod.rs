//! Biml's own API: the template's members, the model's nodes and the importers.

pub mod classes;
mod database;
mod nodes;
mod property;
mod template;

pub use self::nodes::last_miss;
pub use self::property::adopt;
use crate::table::Type;

pub const TYPES: &[&[Type]] = &[template::TYPES, nodes::TYPES, database::TYPES];
