//! Turns the rows of a database's catalog into tables.
//!
//! Each driver has one script, which returns these result sets however many tables there are. The
//! rows of one column list are adjacent and in order.
//!
//! | Set | Columns |
//! |---|---|
//! | tables | id, schema, name, is view |
//! | columns | table id, name, type, length, precision, scale, is nullable, identity seed, increment, default, computed, code page |
//! | indexes | table id, name, kind (`p`, `u` or `i`), is unique, is clustered, filter, column, is descending, is included |
//! | foreign keys | table id, name, column, foreign schema, foreign table, foreign column |
//! | checks | table id, name, condition |

mod filter;

use std::collections::HashMap;
use std::sync::Arc;

use bscript_metadata::{
    Check, Column, ForeignKey, Identity, Index, IndexColumn, IndexKind, Result, Rows, Table, Value,
};
use bscript_source::{Code, Fault};
pub(crate) use filter::script;

/// The tables that the result sets describe. `complete` gives a column its Biml type and sizes,
/// from the native ones.
pub(crate) fn tables(sets: &[Arc<Rows>], complete: fn(&mut Column)) -> Result<Vec<Table>> {
    let [table_rows, columns, indexes, foreign_keys, checks] = sets else {
        let message = format!(
            "the catalog gave {} result sets where 5 were expected",
            sets.len()
        );
        return Err(Fault::new(Code::QueryFailed, message));
    };
    let new_table = |row: Row| {
        let table = Table {
            schema: row.text(1),
            name: row.text(2),
            is_view: row.flag(3),
            ..Table::default()
        };
        (row.number(0), table)
    };
    let mut by_id: HashMap<Option<i64>, Table> =
        table_rows.iter().map(Row).map(new_table).collect();
    let mut add_each = |rows: &Rows, add: &dyn Fn(&mut Table, Row)| {
        for row in rows.iter().map(Row) {
            // A table created between two of the queries is not there.
            if let Some(table) = by_id.get_mut(&row.number(0)) {
                add(table, row);
            }
        }
    };
    add_each(columns, &|table, row| {
        table.columns.push(column(row, complete))
    });
    add_each(indexes, &add_index_column);
    add_each(foreign_keys, &add_foreign_key_column);
    add_each(checks, &|table, row| {
        table.checks.push(Check {
            name: row.text(1),
            condition: row.text(2),
        })
    });

    // Sorted here, so that the server's collation does not show in the output.
    let mut tables: Vec<Table> = by_id.into_values().collect();
    tables.sort_by_cached_key(|t| {
        (
            t.schema.to_lowercase(),
            t.schema.clone(),
            t.name.to_lowercase(),
            t.name.clone(),
        )
    });
    for table in &mut tables {
        // Biml cannot describe an index on an expression, and a part of one would be wrong.
        table.indexes.retain(|index| {
            !index.columns.is_empty() && index.columns.iter().all(|column| !column.name.is_empty())
        });
        table
            .indexes
            .sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        table.foreign_keys.sort_by(|a, b| a.name.cmp(&b.name));
        table.checks.sort_by(|a, b| a.name.cmp(&b.name));
    }
    Ok(tables)
}

/// A row of the set of columns.
pub(crate) fn column(row: Row, complete: fn(&mut Column)) -> Column {
    let size = |at| row.number(at).and_then(|number| number.try_into().ok());
    let mut column = Column {
        name: row.text(1),
        native_type: row.text(2),
        length: size(3),
        precision: size(4),
        scale: size(5),
        is_nullable: row.flag(6),
        identity: row
            .number(7)
            .zip(row.number(8))
            .map(|(seed, increment)| Identity { seed, increment }),
        default: row.optional_text(9),
        computed: row.optional_text(10),
        code_page: size(11),
        ..Column::default()
    };
    complete(&mut column);
    column
}

fn add_index_column(table: &mut Table, row: Row) {
    let name = row.text(1);
    if table.indexes.last().is_none_or(|index| index.name != name) {
        let kind = match row.text(2).as_str() {
            "p" => IndexKind::PrimaryKey,
            "u" => IndexKind::UniqueKey,
            _ => IndexKind::Index,
        };
        let (is_unique, is_clustered, filter) = (row.flag(3), row.flag(4), row.optional_text(5));
        table.indexes.push(Index {
            name,
            kind,
            is_unique,
            is_clustered,
            filter,
            ..Index::default()
        });
    }
    match table.indexes.last_mut() {
        Some(index) if row.flag(8) => index.included.push(row.text(6)),
        Some(index) => index.columns.push(IndexColumn {
            name: row.text(6),
            is_descending: row.flag(7),
        }),
        None => {}
    }
}

fn add_foreign_key_column(table: &mut Table, row: Row) {
    let name = row.text(1);
    if table.foreign_keys.last().is_none_or(|key| key.name != name) {
        let (foreign_schema, foreign_table) = (row.text(3), row.text(4));
        table.foreign_keys.push(ForeignKey {
            name,
            foreign_schema,
            foreign_table,
            ..ForeignKey::default()
        });
    }
    if let Some(key) = table.foreign_keys.last_mut() {
        key.columns.push(row.text(2));
        key.foreign_columns.push(row.text(5));
    }
}

/// A row of a catalog, read without regard to the width of its integers.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a>(pub &'a [Value]);

impl Row<'_> {
    pub fn optional_text(self, at: usize) -> Option<String> {
        self.0
            .get(at)
            .filter(|value| !value.is_null())
            .map(|value| value.to_text().into_owned())
    }

    pub fn text(self, at: usize) -> String {
        self.optional_text(at).unwrap_or_default()
    }

    pub fn number(self, at: usize) -> Option<i64> {
        match self.0.get(at)? {
            Value::Int(number) => Some(*number),
            Value::Bool(value) => Some((*value).into()),
            other => other.to_text().parse().ok(),
        }
    }

    pub fn flag(self, at: usize) -> bool {
        self.number(at).is_some_and(|number| number != 0)
    }
}
