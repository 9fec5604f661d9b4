//! Metadata for scripts: files, the environment and queries.

mod branch;
mod cells;
mod databases;
mod files;
mod json;
mod options;
mod rows;
mod tree;

pub use cells::{cell_value, value_cell};
pub use databases::schema_filter;
pub use rows::{RowObject, RowsObject};
pub use tree::{Tree, TreeBuilder};

use crate::Function;

pub(crate) const FUNCTIONS: &[Function] = &[
    Function::new(
        &["read_csv"],
        "path, options?",
        "The rows of a CSV or TSV file, as text. Options: `delimiter`, `quote`, `encoding`, `header_row`, `totals`.",
        files::read_csv,
    ),
    Function::new(
        &["csv_header"],
        "path, options?",
        "The column names of a CSV or TSV file of any size.",
        files::csv_header,
    ),
    Function::new(
        &["read_excel"],
        "path, sheet?, options?",
        "The rows of a sheet, or else of the first. Options: `sheet`, `header_row`, `totals`.",
        files::read_excel,
    ),
    Function::new(
        &["sheet_names"],
        "path",
        "The names of a workbook's visible sheets.",
        files::sheet_names,
    ),
    Function::new(
        &["read_json"],
        "path, options?",
        "The value in a JSON file. Option: `encoding`.",
        files::read_json,
    ),
    Function::new(
        &["read_text"],
        "path, options?",
        "A file's text. Option: `encoding`.",
        files::read_text,
    ),
    Function::new(
        &["files"],
        "folder, pattern?",
        "The sorted paths of the files that match a pattern, such as `*.csv` or `**/*.sql`.",
        files::files,
    ),
    Function::new(
        &["file_exists"],
        "path",
        "Whether there is such a file or folder.",
        files::exists,
    ),
    Function::new(
        &["write_text"],
        "path, text",
        "Writes a file, under a folder that `--allow-write` names.",
        files::write_text,
    ),
    Function::new(
        &["env"],
        "name",
        "An environment variable, or `()` if it is not set.",
        |call, given| {
            use crate::ValueExt;
            Ok(call
                .host()
                .env(&given[0].expect_text()?)?
                .map(Into::into)
                .unwrap_or_default())
        },
    ),
    Function::new(
        &["query"],
        "connection, sql, parameters?, options?",
        "The rows of a query. Parameters are a list, or a map by name. Option: `timeout`, in seconds.",
        databases::query,
    ),
    Function::new(
        &["query_all"],
        "connection, sql, parameters?, options?",
        "Every result set of a batch or procedure, as a list of rows.",
        databases::query_all,
    ),
    Function::new(
        &["query_columns"],
        "connection, sql",
        "The columns of a query, without running it: rows of `name`, `data_type`, `native_type`, `length`, `precision`, `scale` and `is_nullable`.",
        databases::query_columns,
    ),
];
