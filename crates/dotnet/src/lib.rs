//! Everything that lowered C# calls: its values and operators, the .NET library, and Biml's API.
//!
//! Lowered code reaches all of it through the [`INTRINSICS`]. Each type is a table whose rows pair
//! a C# declaration with a function; dispatch, name checking ([`api`]) and the manual's
//! [`reference`] all read those rows.

mod biml;
mod collections;
mod data;
mod dispatch;
mod excel;
mod intrinsics;
mod io;
mod notation;
mod system;
mod table;
mod values;
mod xml;

pub use intrinsics::INTRINSICS;
pub use table::api;
pub use table::reference::reference;

/// `Environment.NewLine`. Biml runs on Windows, and output must not depend on the system.
const NEW_LINE: &str = "\r\n";

/// What the tables of members are written with.
mod prelude {
    pub use std::cell::{Cell, RefCell};
    pub use std::rc::Rc;

    pub use bscript_runtime::{
        Call, Cursor, Error, Object, Result, Text, Value, ValueExt, handle, release,
    };

    pub use crate::table::args::Args;
    pub use crate::table::{Member, Type, row, stored};
    pub use crate::values::exception::{self, throw, unsupported};
    pub use crate::values::list::{List, array};
    pub use crate::values::number::{Kind, Number};
    pub use crate::values::record::Record;
    pub use crate::values::{IntoValue, NULL, ok};
}
