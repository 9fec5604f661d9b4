//! Runs templates. This is the only crate that imports Rhai.
//!
//! [`Templates`] turns files into [`Template`]s: includes are pasted in, and a [`FrontEnd`] writes
//! the code as Rhai. A [`Session`] renders them on one thread. Scripts handle [`Value`]s, among
//! them shared [`Object`]s, and call the [`Function`]s of a [`Library`].

mod budget;
mod call;
pub mod data;
mod error;
mod function;
mod library;
mod markup;
pub mod nodes;
mod object;
mod output;
mod plan;
mod release;
mod rendering;
mod session;
mod template;
mod value;

pub use call::Call;
pub use error::{Caught, Error, Result};
pub use function::{Function, HostFunction, Library};
pub use library::{check_length, sort_with};
pub use markup::{Markup, Rendered};
pub use object::{Cursor, Handles, Name, Object, fresh_key};
pub use release::release;
pub use rendering::Arguments;
pub use session::{Session, Settings};
pub use template::{FrontEnd, Parsed, Part, Rejection, Script, Template, Templates};
pub use value::{Array, Map, Scalar, Text, Value, ValueExt, handle};
