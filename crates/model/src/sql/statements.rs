//! Whole statements on one table. A `?` stands for a parameter, as OLE DB and ODBC write it.

use bscript_source::{Code, Fault};
use rustc_hash::FxHashSet;

use super::{Quotes, assignment_list, bracket, column_list, comparison_list, join};
use crate::{Node, Word};

/// Where the rows of an `INSERT` or `MERGE` come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A table, of whose columns those are used that the target has too.
    Table(Node<'a>),
    /// SQL that names a table or is a query in parentheses, with all the target's columns.
    Sql(&'a str),
}

impl Source<'_> {
    fn sql(self) -> String {
        match self {
            Self::Table(table) => table.schema_qualified_name(),
            Self::Sql(sql) => sql.to_owned(),
        }
    }

    fn shared<'c>(self, columns: &[Node<'c>]) -> Vec<Node<'c>> {
        let Self::Table(table) = self else {
            return columns.to_vec();
        };
        let names: FxHashSet<_> = table
            .columns()
            .iter()
            .map(|column| column.name().to_lowercase())
            .collect();
        columns
            .iter()
            .copied()
            .filter(|column| names.contains(&column.name().to_lowercase()))
            .collect()
    }
}

fn names(columns: &[Node]) -> String {
    column_list(columns, "", Quotes::BRACKETS)
}

fn parameters(columns: &[Node], separator: &str) -> String {
    join(columns, separator, |column| {
        format!("{} = ?", bracket(column.name()))
    })
}

fn some<'a>(
    table: Node,
    verb: &str,
    columns: impl IntoIterator<Item = Node<'a>>,
) -> Result<Vec<Node<'a>>, Fault> {
    let columns: Vec<_> = columns.into_iter().collect();
    match columns.is_empty() {
        true => Err(Fault::new(
            Code::BadArgument,
            format!("`{}` has no columns to {verb}", table.name()),
        )),
        false => Ok(columns),
    }
}

fn assignable<'a>(table: Node<'a>, columns: &[Node<'a>]) -> impl Iterator<Item = Node<'a>> {
    columns
        .iter()
        .copied()
        .filter(move |column| column.is_assignable_in(table))
}

/// The columns of the first key, the primary one first, that lies within `known`.
fn key<'a>(table: Node<'a>, known: &[Node]) -> Result<Vec<Node<'a>>, Fault> {
    let keys = table
        .primary_key()
        .into_iter()
        .chain(table.items_with_cloned(Word::Keys));
    let mut keys = keys.map(|key| key.key_columns().collect::<Vec<_>>());
    keys.find(|key| !key.is_empty() && key.iter().all(|column| known.contains(column)))
        .ok_or_else(|| {
            Fault::new(
                Code::BadArgument,
                format!("`{}` has no key by which to match rows", table.name()),
            )
            .hint("give it a `PrimaryKey` or `UniqueKey` whose columns the statement has")
        })
}

/// `SELECT [A], [B] FROM [s].[t]`.
pub fn select(table: Node, columns: &[Node]) -> Result<String, Fault> {
    let columns = some(table, "select", columns.iter().copied())?;
    Ok(format!(
        "SELECT {} FROM {}",
        names(&columns),
        table.schema_qualified_name()
    ))
}

/// `INSERT INTO [s].[t] ([A], [B]) VALUES (?, ?)`, for the columns that can be assigned.
pub fn insert(table: Node, columns: &[Node]) -> Result<String, Fault> {
    let columns = some(table, "insert", assignable(table, columns))?;
    let values = vec!["?"; columns.len()].join(", ");
    Ok(format!(
        "INSERT INTO {} ({}) VALUES ({values})",
        table.schema_qualified_name(),
        names(&columns)
    ))
}

/// `INSERT INTO [s].[t] ([A], [B]) SELECT [A], [B] FROM source`.
pub fn insert_from(table: Node, columns: &[Node], source: Source) -> Result<String, Fault> {
    let names = names(&some(
        table,
        "insert",
        assignable(table, &source.shared(columns)),
    )?);
    let (target, source) = (table.schema_qualified_name(), source.sql());
    Ok(format!(
        "INSERT INTO {target} ({names}) SELECT {names} FROM {source} AS [source]"
    ))
}

/// `UPDATE [s].[t] SET [A] = ? WHERE [Key] = ?`.
pub fn update(table: Node, columns: &[Node]) -> Result<String, Fault> {
    let key = key(table, &table.columns())?;
    let changed = some(
        table,
        "update",
        assignable(table, columns).filter(|column| !key.contains(column)),
    )?;
    let (changed, key) = (parameters(&changed, ", "), parameters(&key, " AND "));
    Ok(format!(
        "UPDATE {} SET {changed} WHERE {key}",
        table.schema_qualified_name()
    ))
}

/// `DELETE FROM [s].[t] WHERE [Key] = ?`.
pub fn delete(table: Node) -> Result<String, Fault> {
    let key = parameters(&key(table, &table.columns())?, " AND ");
    Ok(format!(
        "DELETE FROM {} WHERE {key}",
        table.schema_qualified_name()
    ))
}

/// A `MERGE` that updates the rows whose key matches and inserts the others.
pub fn merge(table: Node, columns: &[Node], source: Source) -> Result<String, Fault> {
    let shared = source.shared(columns);
    let inserted = some(table, "merge", assignable(table, &shared))?;
    // A key that is not inserted would never match on the next run, and every row would come again.
    let key = key(table, &inserted)
        .map_err(|fault| fault.hint("an identity or computed column cannot be that key"))?;
    let changed: Vec<_> = inserted
        .iter()
        .copied()
        .filter(|column| !key.contains(column))
        .collect();
    let (aliases, quotes) = (("target", "source"), Quotes::BRACKETS);
    let mut sql = format!(
        "MERGE {} AS [target]\nUSING {} AS [source]\nON {}\n",
        table.schema_qualified_name(),
        source.sql(),
        comparison_list(&key, ("=", "AND"), aliases, quotes, |column| table
            .allows_null(column)),
    );
    if !changed.is_empty() {
        sql += &format!(
            "WHEN MATCHED THEN\n  UPDATE SET {}\n",
            assignment_list(&changed, aliases, quotes)
        );
    }
    let values = column_list(&inserted, "source", quotes);
    Ok(sql
        + &format!(
            "WHEN NOT MATCHED BY TARGET THEN\n  INSERT ({}) VALUES ({values});",
            names(&inserted)
        ))
}
