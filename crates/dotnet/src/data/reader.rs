//! Data readers.

use std::sync::Arc;

use bscript_metadata::{Answer, Rows};

use super::cells::{column_types, or_db_null, value_of};
use super::command::Request;
use super::{COMMON, NAMESPACE, catalog, connection, row};
use crate::prelude::*;
use crate::values::sequence;
use crate::values::types::TypeOf;

pub struct Reader {
    request: Request,
    affected: Option<u64>,
    later: RefCell<std::vec::IntoIter<Arc<Rows>>>,
    current: RefCell<Fields>,
    is_closed: Cell<bool>,
    /// The connection that closes with it.
    connection: Option<Rc<Record>>,
}

/// A place in a result set.
#[derive(Clone, Default)]
struct Fields {
    rows: Arc<Rows>,
    types: Rc<[&'static str]>,
    /// How many times it has moved on: 0 is before the first row.
    moves: usize,
}

impl Object for Fields {
    fn type_name(&self) -> &str {
        "DbDataRecord"
    }
}

impl Reader {
    pub fn new(request: Request, answer: Answer, connection: Option<Rc<Record>>) -> Self {
        let (later, current) = (answer.sets.into_iter().into(), RefCell::default());
        let reader = Self {
            request,
            affected: answer.affected,
            later,
            current,
            is_closed: Cell::new(false),
            connection,
        };
        reader.next_result();
        reader
    }

    fn next_result(&self) -> bool {
        let next = self.later.borrow_mut().next().map(|rows| Fields {
            types: column_types(&rows).into(),
            rows,
            moves: 0,
        });
        let has_more = next.is_some();
        self.current.replace(next.unwrap_or_default());
        has_more
    }

    fn fields(&self) -> Result<Fields> {
        match self.is_closed.get() {
            true => Err(exception::invalid_operation(
                "Invalid attempt to read when reader is closed.",
            )),
            false => Ok(self.current.borrow().clone()),
        }
    }

    fn read(&self) -> Result<bool> {
        let Fields { rows, moves, .. } = self.fields()?;
        self.current.borrow_mut().moves += 1;
        Ok(moves < rows.len())
    }

    fn close(&self) {
        self.is_closed.set(true);
        self.connection
            .as_deref()
            .into_iter()
            .for_each(connection::close);
    }

    /// The current result set and its first unread row. The reader moves on to the next set, or closes.
    pub fn take_rest(&self) -> Result<(Arc<Rows>, usize)> {
        let Fields { rows, moves, .. } = self.fields()?;
        if !self.next_result() {
            self.close();
        }
        Ok((rows, moves))
    }
}

impl Object for Reader {
    fn type_name(&self) -> &str {
        self.request.provider.reader
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        Ok(Some(sequence::from_fn(move |_| {
            self.read()?.then(|| self.fields().map(handle)).transpose()
        })))
    }
}

impl Fields {
    fn of(a: &Args) -> Result<Self> {
        a.this
            .downcast::<Self>()
            .map_or_else(|| this(a)?.fields(), |fields| Ok(Self::clone(&fields)))
    }

    /// The position of the column that a name or a number stands for.
    fn column(&self, key: &Value) -> Result<usize> {
        let columns = self.rows.columns();
        match key.string() {
            Some(name) => columns
                .find(&name)
                .map_err(|fault| exception::thrown_as("IndexOutOfRangeException", fault, &name)),
            None => usize::try_from(key.expect_int()?)
                .ok()
                .filter(|&column| column < columns.len())
                .ok_or_else(exception::outside_array),
        }
    }

    /// `()` for NULL.
    fn cell(&self, key: &Value) -> Result {
        let column = self.column(key)?;
        let datum = self
            .moves
            .checked_sub(1)
            .and_then(|row| self.rows.cell(row, column));
        value_of(
            datum.ok_or_else(|| {
                exception::invalid_operation("Invalid attempt to read when no data is present.")
            })?,
            self.types[column],
        )
    }
}

fn this(a: &Args) -> Result<Rc<Reader>> {
    a.this()
}

fn get_typed(a: &mut Args) -> Result {
    let cell = Fields::of(a)?.cell(a.at(0))?;
    let target = a.name.trim_start_matches("Get").replace("Float", "Single");
    match cell.is_unit() {
        true if a.owner.starts_with("Sql") => Err(throw(
            "SqlNullValueException",
            "Data is Null. This method or property cannot be called on Null values.",
        )),
        true => Err(exception::invalid_cast(&or_db_null(cell), &target)),
        false => row::typed(a.call, &cell, &target.into()),
    }
}

fn get_values(a: &mut Args) -> Result {
    let (fields, target) = (Fields::of(a)?, a.object::<List>(0)?);
    let count = target.len().min(fields.types.len());
    for column in 0..count {
        target.put(column, &or_db_null(fields.cell(&column.into_value())?))?;
    }
    ok(count)
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "interface IDataRecord", &[
        row("object Item(dynamic nameOrIndex); object GetValue(int i);", |a| Fields::of(a)?.cell(a.at(0)).map(or_db_null)),
        row(
            "string GetString(int i); bool GetBoolean(int i); byte GetByte(int i); short GetInt16(int i); int GetInt32(int i); long GetInt64(int i); \
             float GetFloat(int i); double GetDouble(int i); decimal GetDecimal(int i); DateTime GetDateTime(int i); Guid GetGuid(int i); \
             TimeSpan GetTimeSpan(int i); DateTimeOffset GetDateTimeOffset(int i);",
            get_typed,
        ),
        row("T GetFieldValue<T>(int i);", |a| row::typed(a.call, &Fields::of(a)?.cell(a.at(1))?, a.at(0))),
        row("int GetValues(object[] values);", get_values),
        row("bool IsDBNull(int i);", |a| ok(Fields::of(a)?.cell(a.at(0))?.is_unit())),
        row("int FieldCount;", |a| ok(Fields::of(a)?.types.len())),
        row("int GetOrdinal(string name);", |a| ok(Fields::of(a)?.column(a.required(0)?)?)),
        row("string GetName(int i);", |a| Fields::of(a).and_then(|fields| ok(fields.rows.columns().names().nth(fields.column(a.at(0))?)))),
        row("Type GetFieldType(int i);", |a| Fields::of(a).and_then(|fields| Ok(handle(TypeOf::named(fields.types[fields.column(a.at(0))?]))))),
    ]),
    Type::new(NAMESPACE, "interface IDataReader : IDataRecord, IDisposable", &[
        row("bool Read();", |a| ok(this(a)?.read()?)),
        row("bool NextResult();", |a| this(a).and_then(|reader| reader.fields().and_then(|_| ok(reader.next_result())))),
        row("bool IsClosed;", |a| ok(this(a)?.is_closed.get())),
        row("int RecordsAffected;", |a| ok(this(a)?.affected.map_or(-1, |count| count as i64))),
        row("string GetDataTypeName(int i);", |a| {
            let (column, columns) = (Fields::of(a)?.column(a.at(0))?, this(a)?.request.columns(a.call)?);
            ok(columns.get(column).ok_or_else(exception::outside_array)?.native_type.as_str())
        }),
        row("DataTable GetSchemaTable();", |a| this(a)?.request.columns(a.call).and_then(|columns| catalog::describe(a.call, &columns))),
        row("void Close(); void Dispose();", |a| {
            this(a)?.close();
            ok(())
        }),
    ])
    .help("`GetSchemaTable` and `GetDataTypeName` describe the first result set, and give the database's own names for types."),
    Type::new(COMMON, "class DbDataReader : IDataReader, IEnumerable<DbDataRecord>", &[row("bool HasRows;", |a| ok(!this(a)?.fields()?.rows.is_empty()))]),
    Type::new(COMMON, "class DbDataRecord : IDataRecord", &[]),
    Type::new("System.Data.SqlTypes", "class SqlNullValueException : SystemException", &[]),
];
