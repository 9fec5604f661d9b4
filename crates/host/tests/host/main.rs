//! The disk, the readers and the drivers, through a `Host`. The tests that need a server are
//! ignored here, and run by `.ci/databases`.
#![cfg(all(
    feature = "csv",
    feature = "excel",
    feature = "sqlite",
    feature = "sql-server",
    feature = "postgres"
))]

mod csv;
mod disk;
mod excel;
mod failures;
mod postgres;
mod sql_server;
mod sqlite;
mod tds_types;

use bscript_host::Disk;
use bscript_metadata::{Column, Connection, Host, Parameter, Query, Result, Rows, Value};

/// A host like the command line's.
fn host() -> Host {
    bscript_host::standard(Disk::everywhere())
}

fn connection(string: &str) -> Connection {
    Connection::new(string, "".as_ref())
}

/// A setting that `.ci/databases` exports.
fn setting(name: &str) -> String {
    std::env::var(format!("BSCRIPT_TEST_{name}"))
        .unwrap_or_else(|_| panic!("BSCRIPT_TEST_{name} is not set"))
}

/// The rows as `a|b/1|2`, with the header first.
fn shown(rows: &Rows) -> String {
    let header = rows.columns().names().collect::<Vec<_>>().join("|");
    std::iter::once(header)
        .chain(rows.iter().map(cells))
        .collect::<Vec<_>>()
        .join("/")
}

fn cells(row: &[Value]) -> String {
    let text = |cell: &Value| {
        if cell.is_null() {
            "NULL".to_owned()
        } else {
            cell.to_string()
        }
    };
    row.iter().map(text).collect::<Vec<_>>().join("|")
}

fn with_values(sql: &str, values: impl IntoIterator<Item = Value>) -> Query {
    Query {
        parameters: values
            .into_iter()
            .map(|value| Parameter { name: None, value })
            .collect(),
        ..Query::new(sql)
    }
}

/// The cells of every result set, without headers.
fn run(host: &Host, string: &str, query: &Query) -> Result<String> {
    let sets = host.query(&connection(string), query)?.sets;
    Ok(sets
        .iter()
        .flat_map(|rows| rows.iter().map(cells))
        .collect::<Vec<_>>()
        .join("/"))
}

fn ask(host: &Host, string: &str, sql: &str) -> Result<String> {
    run(host, string, &Query::new(sql))
}

/// Each column as `name Type(sizes)`, then `?` if nullable and `#` if an identity.
fn outline(columns: &[Column]) -> String {
    let outline = |column: &Column| {
        let sizes: Vec<_> = [column.length, column.precision, column.scale]
            .iter()
            .flatten()
            .map(i32::to_string)
            .collect();
        let sizes = if sizes.is_empty() {
            String::new()
        } else {
            format!("({})", sizes.join(","))
        };
        let marks =
            "?".repeat(column.is_nullable.into()) + &"#".repeat(column.identity.is_some().into());
        format!("{} {}{sizes}{marks}", column.name, column.data_type.name())
    };
    columns.iter().map(outline).collect::<Vec<_>>().join(", ")
}
