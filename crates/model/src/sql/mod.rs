//! T-SQL for tables: their DDL, lists of their columns, and the statements that fill them.

mod ddl;
mod lists;
mod statements;

pub use ddl::{create, sql_type};
pub use lists::{Quotes, assignment_list, column_list, comparison_list};
pub use statements::{Source, delete, insert, insert_from, merge, select, update};

/// A name in brackets, with any `]` in it doubled.
pub fn bracket(name: &str) -> String {
    Quotes::BRACKETS.around(name)
}

/// A Unicode string literal, with any `'` in it doubled.
pub fn literal(text: &str) -> String {
    format!("N'{}'", text.replace('\'', "''"))
}

fn join<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    text: impl FnMut(T) -> String,
) -> String {
    items
        .into_iter()
        .map(text)
        .collect::<Vec<_>>()
        .join(separator)
}
