//! Everything that a script can reach outside itself, and the shapes in which it comes back.
//!
//! A [`Host`] gathers the [`Files`], the environment, the file [`Readers`] and the database
//! [`Source`]s that a program grants. This crate does no input or output of its own.

mod connection;
pub mod files;
mod host;
mod memory_files;
pub mod path;
mod progress;
mod query;
mod readers;
mod recent;
mod request;
mod rows;
mod run;
mod schema;
mod secrets;
mod snapshot;
mod source;
pub mod sql;
mod value;

pub use connection::{Connection, Provider, SqlServerClient, Target, connection_pairs};
pub use files::{Entry, Files};
pub use host::Host;
pub use memory_files::MemoryFiles;
pub use progress::{Observer, Timing};
pub use query::{Answer, Parameter, Query};
pub use readers::{CsvOptions, Readers, Sheet, SheetOptions, Workbook};
pub use rows::{Columns, Field, Rows};
pub use schema::{
    Check, Column, DataType, ForeignKey, Identity, Index, IndexColumn, IndexKind, NameFilter,
    SchemaFilter, Table,
};
pub use snapshot::Snapshot;
pub use source::{Database, Source};
pub use value::{Decimal, Value};

/// A result whose error has no place yet: whoever knows the script's line attaches it.
pub type Result<T> = std::result::Result<T, bscript_source::Fault>;
