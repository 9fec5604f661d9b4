//! The model as scripts see it: `root`, its nodes and their lists.
//!
//! Properties come from the vocabulary, each under a snake-case and a C# name. The spelling also
//! picks the conventions: under its C# name, unset text is null and an enumeration is a typed value.

mod derived;
mod functions;
mod import;
mod list;
mod list_methods;
mod node;
mod properties;
mod sql;
mod tags;
mod world;

pub use functions::{FUNCTIONS, new, root};
pub use import::{connection, import};
pub use list_methods::LIST_METHODS;
pub use node::{identity, is_list, kind, origin};
pub use properties::{Property, PropertyType, properties};
pub use world::{Read, World};
