//! ADO.NET: tables in memory, and the connections and commands that fill them.

mod catalog;
mod cells;
mod column;
mod command;
mod connection;
mod connection_string;
mod filter;
mod parameter;
mod reader;
mod row;
mod select;
mod set;
mod table;
mod view;

pub use self::cells::value_of;
pub use self::connection::query_table;
pub use self::row::identity;
pub use self::table::{conversion, copy_to_table};
use crate::table::Type;

const NAMESPACE: &str = "System.Data";
const COMMON: &str = "System.Data.Common";

pub const TYPES: &[&[Type]] = &[
    table::TYPES,
    column::TYPES,
    row::TYPES,
    view::TYPES,
    set::TYPES,
    connection::TYPES,
    command::TYPES,
    parameter::TYPES,
    reader::TYPES,
    connection::SQL_SERVER,
    connection::OLE_DB,
    connection::ODBC,
    catalog::TYPES,
    connection_string::TYPES,
];
