//! The tables in which ADO.NET describes a database or a result.

use bscript_metadata::{
    self as metadata, DataType, IndexKind, NameFilter, Rows, SchemaFilter, Value as Datum,
};

use super::cells::column_type;
use super::column::Column;
use super::connection::{Provider, database};
use super::row::State;
use super::table::{Table, filled};
use crate::notation::collation::same_ignoring_case;
use crate::prelude::*;
use crate::values::moment::Guid;
use crate::values::types::TypeOf;

/// The rowsets of `OleDbSchemaGuid`.
const ROWSETS: [(&str, u128); 4] = [
    ("Tables", 0xc8b52229_5cf3_11ce_ade5_00aa0044773d),
    ("Columns", 0xc8b52214_5cf3_11ce_ade5_00aa0044773d),
    ("Views", 0xc8b5222d_5cf3_11ce_ade5_00aa0044773d),
    ("Primary_Keys", 0xc8b522c5_5cf3_11ce_ade5_00aa0044773d),
];

/// A type's `DBTYPE`, which is also its `OleDbType`.
fn ole_db_type(data_type: DataType, is_workbook: bool) -> i64 {
    use DataType::*;
    match data_type {
        Int16 => 2,
        Int32 => 3,
        Single => 4,
        Double => 5,
        Currency => 6,
        DateTime if is_workbook => 7,
        Boolean => 11,
        Object => 12,
        Byte => 17,
        Int64 => 20,
        Guid => 72,
        Binary => 128,
        AnsiString | AnsiStringFixedLength => 129,
        String | StringFixedLength => 130,
        Decimal => 131,
        Date => 133,
        DateTime | DateTime2 => 135,
        Xml => 141,
        Time => 145,
        DateTimeOffset => 146,
    }
}

/// One database's catalog, in one provider's words.
struct Catalog {
    name: Datum,
    is_ole_db: bool,
    is_workbook: bool,
}

impl Catalog {
    /// The columns that follow the table's catalog, schema and name.
    fn header(&self, collection: &str) -> &'static str {
        match collection {
            "Tables" => "TABLE_TYPE",
            "Views" => "",
            "Primary_Keys" => "COLUMN_NAME ORDINAL PK_NAME",
            _ => {
                "COLUMN_NAME ORDINAL_POSITION COLUMN_DEFAULT IS_NULLABLE DATA_TYPE CHARACTER_MAXIMUM_LENGTH NUMERIC_PRECISION NUMERIC_SCALE"
            }
        }
    }

    fn rows(&self, collection: &str, table: &metadata::Table) -> Vec<Vec<Datum>> {
        match collection {
            "Tables" => vec![vec![
                if table.is_view {
                    "VIEW"
                } else if self.is_ole_db {
                    "TABLE"
                } else {
                    "BASE TABLE"
                }
                .into(),
            ]],
            "Views" => vec![Vec::new(); table.is_view.into()],
            "Primary_Keys" => {
                let keys = table
                    .indexes
                    .iter()
                    .filter(|index| index.kind == IndexKind::PrimaryKey);
                keys.flat_map(|key| {
                    key.columns.iter().zip(1..).map(|(column, n)| {
                        vec![
                            column.name.as_str().into(),
                            Datum::Int(n),
                            key.name.as_str().into(),
                        ]
                    })
                })
                .collect()
            }
            _ => table
                .columns
                .iter()
                .zip(1..)
                .map(|(column, number)| self.column(column, number))
                .collect(),
        }
    }

    fn column(&self, column: &metadata::Column, number: i64) -> Vec<Datum> {
        let (is_nullable, data_type, length) = match self.is_ole_db {
            true => (
                column.is_nullable.into(),
                ole_db_type(column.data_type, self.is_workbook).into(),
                column.length.map(|length| length.max(0)),
            ),
            false => (
                if column.is_nullable { "YES" } else { "NO" }.into(),
                column.native_type.as_str().into(),
                column.length,
            ),
        };
        let digits = match column.data_type {
            DataType::Byte => Some(3),
            DataType::Int16 => Some(5),
            DataType::Int32 => Some(10),
            DataType::Int64 | DataType::Currency => Some(19),
            DataType::Double => Some(if self.is_ole_db { 15 } else { 53 }),
            DataType::Single => Some(if self.is_ole_db { 7 } else { 24 }),
            _ => column.precision,
        };
        let scale = match column.data_type {
            DataType::Decimal => column.scale,
            DataType::Currency if !self.is_ole_db => Some(4),
            DataType::Byte | DataType::Int16 | DataType::Int32 | DataType::Int64
                if !self.is_ole_db =>
            {
                Some(0)
            }
            _ => None,
        };
        let sizes = [length, digits, scale].map(|size| size.map(i64::from).into());
        [
            column.name.as_str().into(),
            number.into(),
            column.default.as_deref().into(),
            is_nullable,
            data_type,
        ]
        .into_iter()
        .chain(sizes)
        .collect()
    }

    /// The ACE provider quotes the name of a sheet that is more than one word.
    fn table_name(&self, name: &str) -> String {
        let is_word = name
            .chars()
            .all(|character| character.is_alphanumeric() || "_$".contains(character))
            && !name.starts_with(|first: char| first.is_ascii_digit());
        if self.is_workbook && !is_word {
            format!("'{}'", name.replace('\'', "''"))
        } else {
            name.to_owned()
        }
    }
}

/// A collection's rows. The second argument restricts its first four columns.
fn collection(a: &mut Args, name: &str) -> Result {
    let (provider, connection) = (Provider::of(a), database(a.call, a.this, Some(a.name))?);
    let given = if a.at(1).is_unit() {
        Vec::new()
    } else {
        a.items(1)?
    };
    let restriction = |position: usize| given.get(position).and_then(crate::values::string);
    let target = connection.target()?;
    let is_workbook = target.provider == metadata::Provider::Excel;
    let catalog = Catalog {
        name: target.database().filter(|_| !is_workbook).into(),
        is_ole_db: a.owner.starts_with("OleDb"),
        is_workbook,
    };

    let unquoted = |name: Text| {
        name.strip_prefix('\'')
            .and_then(|name| name.strip_suffix('\''))
            .filter(|_| is_workbook)
            .map_or(name.to_string(), |name| name.replace("''", "'"))
    };
    let only = |position| {
        restriction(position).map_or(NameFilter::All, |name| {
            NameFilter::Names(vec![unquoted(name)])
        })
    };
    let filter = SchemaFilter {
        schemas: only(1),
        tables: only(2),
    };
    let tables = provider.ask(a.call, || a.call.host().schema(&connection, &filter))?;

    let mut rows = Rows::new(
        ["TABLE_CATALOG", "TABLE_SCHEMA", "TABLE_NAME"]
            .into_iter()
            .chain(catalog.header(name).split_whitespace()),
    );
    let fits = |position, datum: Option<&Datum>| {
        restriction(position)
            .zip(datum)
            .is_none_or(|(wanted, datum)| same_ignoring_case(&wanted, &datum.to_text()))
    };
    for table in tables.iter().filter(|_| fits(0, Some(&catalog.name))) {
        let start = [
            catalog.name.clone(),
            Some(table.schema.as_str()).filter(|_| !is_workbook).into(),
            catalog.table_name(&table.name).into(),
        ];
        for rest in catalog
            .rows(name, table)
            .into_iter()
            .filter(|rest| fits(3, rest.first()))
        {
            rows.try_push(start.iter().cloned().chain(rest))?;
        }
    }
    Ok(Value::from_object(filled(a.call, name, &rows)?))
}

/// `GetSchema`.
pub fn schema(a: &mut Args) -> Result {
    let wanted = a.text(0)?;
    let known = ["Tables", "Columns", "Views"]
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(&wanted));
    match known.filter(|_| !a.owner.starts_with("Odbc")) {
        Some(name) => collection(a, name),
        None => Err(unsupported(format!(
            "the schema collection `{wanted}` of `{}`",
            a.owner
        ))),
    }
}

/// `GetOleDbSchemaTable`.
pub fn ole_db_schema(a: &mut Args) -> Result {
    let wanted = a.object::<Guid>(0)?.0;
    let known = ROWSETS.iter().find(|(_, id)| *id == wanted.as_u128());
    collection(
        a,
        known
            .ok_or_else(|| unsupported(format!("the schema rowset `{wanted}`")))?
            .0,
    )
}

/// `GetSchemaTable`.
pub fn describe(call: &mut Call, columns: &[metadata::Column]) -> Result {
    /// What SqlClient gives for the precision or scale of a type that has none.
    const NOT_APPLICABLE: i32 = 255;
    let table = Table::new("SchemaTable".into());
    let header = "ColumnName:String ColumnOrdinal:Int32 ColumnSize:Int32 NumericPrecision:Int32 NumericScale:Int32 DataType:Type AllowDBNull:Boolean DataTypeName:String";
    for (name, data_type) in header
        .split(' ')
        .filter_map(|column| column.split_once(':'))
    {
        table.add_column(call, &Column::new(name.into(), TypeOf::named(data_type)))?;
    }
    for (ordinal, column) in columns.iter().enumerate() {
        let size = column
            .length
            .map(|length| if length < 0 { i32::MAX } else { length })
            .or(fixed_size(column.data_type));
        let [precision, scale] =
            [column.precision, column.scale].map(|digits| Some(digits.unwrap_or(NOT_APPLICABLE)));
        let [size, precision, scale] =
            [size, precision, scale].map(|number| number.map(i64::from).into_value());
        let (name, data_type) = (
            column.name.as_str().into(),
            handle(TypeOf::named(column_type(column.data_type))),
        );
        let cells = [
            name,
            ordinal.into_value(),
            size,
            precision,
            scale,
            data_type,
            column.is_nullable.into(),
            column.native_type.as_str().into(),
        ];
        let entry = table.new_entry(call)?;
        table
            .columns()
            .iter()
            .zip(cells)
            .for_each(|(column, cell)| entry.put(column, cell));
        table.insert(call, ordinal, &entry, State::Unchanged)?;
    }
    Ok(Value::from_object(table))
}

/// In bytes, on SQL Server.
fn fixed_size(data_type: DataType) -> Option<i32> {
    use DataType::*;
    Some(match data_type {
        Boolean | Byte => 1,
        Int16 => 2,
        Date => 3,
        Int32 | Single => 4,
        Time => 5,
        Int64 | Double | Currency | DateTime | DateTime2 => 8,
        DateTimeOffset => 10,
        Guid => 16,
        Decimal => 17,
        Xml => i32::MAX,
        _ => return None,
    })
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[Type::new("System.Data.OleDb", "class OleDbSchemaGuid", &[row(
    "static Guid Tables; static Guid Columns; static Guid Views; static Guid Primary_Keys;",
    |a| ok(ROWSETS.iter().find(|(name, _)| *name == a.name).map(|&(_, id)| handle(Guid(uuid::Uuid::from_u128(id))))),
)])
.help("These rowsets, and the collections `Tables`, `Columns` and `Views` of `GetSchema`, have their most used columns. A table's columns come in their own order.")];
