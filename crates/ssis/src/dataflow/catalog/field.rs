//! A column as the project or a database describes it.

use std::borrow::Cow;

use bscript_metadata::Column;
use bscript_model::sql::sql_type;
use bscript_model::{ColumnType, Kind as NodeKind, Node, Word};
use bscript_source::{Code, Fault};

use crate::dataflow::names::Named;
use crate::dataflow::pipeline::{ExternalColumn, Filling};
use crate::dataflow::{DataType, Kind};

/// The fault says why columns are not known.
pub type Result<T> = std::result::Result<T, Fault>;

pub fn unknown(reason: impl Into<String>) -> Fault {
    Fault::new(Code::MissingColumns, reason)
}

/// A column whose type may be unknown, which is no fault until a component needs it.
#[derive(Clone)]
pub struct Field<'a> {
    pub name: Cow<'a, str>,
    pub data_type: Result<DataType>,
    pub filling: Filling,
    /// Whether it is a bare `NULL`, which in a union takes the other part's type.
    pub is_null: bool,
}

impl Named for Field<'_> {
    fn name(&self) -> &str {
        &self.name
    }
}

impl<'a> Field<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, data_type: Result<DataType>) -> Self {
        Self {
            name: name.into(),
            data_type,
            filling: Filling::Optional,
            is_null: false,
        }
    }

    pub fn into_column(self) -> Result<ExternalColumn<'a>> {
        Ok(ExternalColumn {
            filling: self.filling,
            ..ExternalColumn::new(self.name, self.data_type?)
        })
    }
}

/// The columns of a table or of an `OfflineSchema`'s item.
pub fn of_table(table: Node<'_>) -> Result<Vec<Field<'_>>> {
    let mut columns = table.columns();
    columns.retain(|column| !is_marked(*column, Word::DoNotEmitOutputColumn));
    if columns.is_empty() {
        return Err(unknown(format!(
            "`{}` is declared without columns",
            table.name()
        )));
    }
    if columns
        .iter()
        .all(|column| column.get(Word::Ordinal).is_some())
    {
        columns.sort_by_key(|column| column.integer(Word::Ordinal));
    }
    let field = |column| Field {
        filling: filling(table, column),
        ..Field::new(column.name(), declared_type(column))
    };
    Ok(columns.into_iter().map(field).collect())
}

/// Whether an offline item's column has this flag.
fn is_marked(column: Node, flag: Word) -> bool {
    column.kind() == NodeKind::OfflineSchemaColumn && column.flag(flag)
}

/// The type that the column has in the table that its DDL creates.
fn declared_type(column: Node) -> Result<DataType> {
    let mut declared = column.column_type();
    if is_marked(column, Word::IsLong) {
        declared.length = -1;
    }
    let is_stated = || column.type_source().get(Word::DataType).is_some();
    let is_untyped = declared.custom.is_empty() && column.is_computed() && !is_stated();
    let of_sql = |declared| DataType::of_sql(&sql_type(declared), 1);
    // A `CustomType` may be an alias, whose base type only `DataType` can tell.
    let of_alias = || {
        is_stated()
            .then(|| {
                of_sql(ColumnType {
                    custom: "",
                    ..declared
                })
            })
            .flatten()
    };
    let data_type = of_sql(declared).filter(|_| !is_untyped).or_else(of_alias);
    let data_type =
        data_type.ok_or_else(|| unknown(format!("`{}` needs a `DataType`", column.name())))?;
    let code_page = u32::try_from(declared.code_page)
        .ok()
        .filter(|&code_page| code_page > 0);
    Ok(code_page.map_or(data_type, |code_page| data_type.in_code_page(code_page)))
}

fn filling(table: Node, column: Node) -> Filling {
    if !column.is_assignable()
        || is_marked(column, Word::IsReadOnly)
        || is_marked(column, Word::IsRowVersion)
    {
        return if column.identity().is_some() {
            Filling::Identity
        } else {
            Filling::Computed
        };
    }
    // An offline item need not say which columns allow NULL.
    let is_required = table.is(NodeKind::Table)
        && column.get(Word::Default).is_none()
        && !table.allows_null(column);
    if is_required {
        Filling::Required
    } else {
        Filling::Optional
    }
}

/// A column that a database described.
pub fn of_result(column: &Column) -> Field<'static> {
    let data_type = match Kind::of_biml(column.data_type.name()) {
        // A decimal of any size has no counterpart, and a default would drop its fractions.
        Some(Kind::Numeric) if column.precision.is_none() => None,
        Some(kind) => Some(DataType::new(kind, |facet| {
            let size = [
                column.length,
                column.precision,
                column.scale,
                column.code_page,
            ][facet as usize];
            size.map_or(-1, i64::from)
        })),
        None => DataType::of_sql(&column.native_type, -1),
    };
    let is_row_version = ["rowversion", "timestamp"].contains(&&*column.native_type)
        && data_type.is_some_and(|found| found.kind == Kind::Bytes);
    let filling = match (column.computed.is_some() || is_row_version, column.identity) {
        (true, _) => Filling::Computed,
        (false, Some(_)) => Filling::Identity,
        (false, None) => Filling::Optional,
    };
    let untyped = || {
        unknown(format!(
            "the type `{}` of `{}` needs a `CAST` to one that a data flow has",
            column.native_type, column.name
        ))
    };
    Field {
        filling,
        ..Field::new(column.name.clone(), data_type.ok_or_else(untyped))
    }
}
