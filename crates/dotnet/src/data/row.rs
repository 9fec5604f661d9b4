//! `DataRow`, and the rows of a table.

use std::rc::Weak;

use bscript_runtime::Name;

use super::cells::or_db_null;
use super::column::Column;
use super::table::Table;
use super::{NAMESPACE, select};
use crate::dispatch::is_rhai;
use crate::prelude::*;
use crate::values::cast::cast;
use crate::values::number::Overflow;
use crate::values::types::TypeOf;
use crate::values::{DbNull, enumeration, position, sequence};

/// A `DataRowState`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Detached,
    Unchanged,
    Added,
    Deleted,
    Modified,
}

/// The cells of a row, by their columns' slots.
pub struct Entry {
    table: Weak<Table>,
    cells: RefCell<Vec<Value>>,
    pub state: Cell<State>,
}

impl Entry {
    pub fn new(table: Weak<Table>) -> Rc<Self> {
        Rc::new(Self {
            table,
            cells: RefCell::default(),
            state: Cell::new(State::Detached),
        })
    }

    /// `()` for NULL.
    #[inline]
    pub fn cell(&self, column: &Column) -> Value {
        self.cells
            .borrow()
            .get(column.slot.get())
            .cloned()
            .unwrap_or_default()
    }

    pub fn put(&self, column: &Column, cell: Value) {
        let (mut cells, slot) = (self.cells.borrow_mut(), column.slot.get());
        if cells.len() <= slot {
            cells.resize(slot + 1, Value::UNIT);
        }
        cells[slot] = cell;
    }
}

pub struct Row {
    pub table: Rc<Table>,
    pub entry: Rc<Entry>,
}

/// The same for every handle of one row.
pub fn identity(value: &Value) -> Option<i128> {
    value
        .downcast::<Row>()
        .map(|row| Rc::as_ptr(&row.entry).addr() as i128)
}

impl Row {
    #[inline]
    fn check_present(&self) -> Result<()> {
        match self.entry.state.get() {
            State::Deleted => Err(throw(
                "DeletedRowInaccessibleException",
                "Deleted row information cannot be accessed through the row.",
            )),
            _ => Ok(()),
        }
    }

    /// The cell in the column that `key` stands for: `()` for NULL.
    #[inline]
    pub fn cell(&self, key: &Value) -> Result {
        self.check_present()?;
        Ok(self.entry.cell(&*self.table.column(key)?))
    }

    pub fn assign(&self, call: &mut Call, key: &Value, value: &Value) -> Result<()> {
        self.check_present()?;
        let column = self.table.column(key)?;
        let (old, new) = (self.entry.cell(&column), column.admit(call, value)?);
        self.entry.put(&column, new);
        if self.entry.state.get() == State::Detached {
            return Ok(());
        }
        self.table.changed(&column);
        self.table
            .check(call, &self.entry, std::slice::from_ref(&column))
            .inspect_err(|_| {
                self.entry.put(&column, old);
                self.table.changed(&column);
            })?;
        self.entry.state.update(|state| {
            if state == State::Unchanged {
                State::Modified
            } else {
                state
            }
        });
        Ok(())
    }

    /// Sets cells by position. A null leaves its cell as it is.
    fn assign_all(&self, call: &mut Call, values: &[Value]) -> Result<()> {
        if values.len() > self.table.header.borrow().list.len() {
            return Err(exception::argument(
                "Input array is longer than the number of columns in this table.",
            ));
        }
        let mut given = values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_unit());
        given.try_for_each(|(position, value)| self.assign(call, &position.into_value(), value))
    }

    pub fn delete(&self) {
        match self.entry.state.get() {
            State::Added => self.table.remove(|entry| Rc::ptr_eq(entry, &self.entry)),
            State::Unchanged | State::Modified => {
                self.entry.state.set(State::Deleted);
                self.table.version.update(|count| count + 1);
            }
            State::Detached | State::Deleted => {}
        }
    }
}

/// To a Rhai template its columns are members, and NULL is `()`.
impl Object for Row {
    fn type_name(&self) -> &str {
        "DataRow"
    }

    fn get(&self, call: &mut Call, name: &Name) -> Result<Option<Value>> {
        is_rhai(call)
            .then(|| self.cell(&name.as_str().into()))
            .transpose()
    }

    fn index(&self, _: &mut Call, key: &Value) -> Result<Option<Value>> {
        self.cell(key).map(Some)
    }

    fn contains(&self, _: &mut Call, key: &Value) -> Result<Option<bool>> {
        Ok(Some(
            self.table
                .header
                .borrow()
                .named(&key.expect_text()?)
                .is_some(),
        ))
    }
}

/// `DataTable.Rows`.
pub struct TableRows(pub Rc<Table>);

impl Object for TableRows {
    fn type_name(&self) -> &str {
        "DataRowCollection"
    }

    fn count(&self) -> Option<usize> {
        self.0.count()
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.0.item(position)
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        let (membership, mut next) = (self.0.membership.get(), 0);
        Ok(Some(sequence::from_fn(move |_| {
            next += 1;
            if self.0.membership.get() == membership {
                Ok(self.item(next - 1))
            } else {
                Err(exception::modified())
            }
        })))
    }
}

fn this(a: &Args) -> Result<Rc<Row>> {
    a.this()
}

fn table(a: &Args) -> Result<Rc<Table>> {
    Ok(a.this::<TableRows>()?.0.clone())
}

/// The position that the first argument gives, which must be below `count`.
pub fn row_position(a: &Args, count: usize) -> Result<usize> {
    let position = a.int(0)?;
    let known = usize::try_from(position)
        .ok()
        .filter(|&position| position < count);
    known.ok_or_else(|| {
        throw(
            "IndexOutOfRangeException",
            format!("There is no row at position {position}."),
        )
    })
}

/// `Field<T>` and `GetFieldValue<T>`.
pub fn typed(call: &mut Call, cell: &Value, target: &Value) -> Result {
    let target = TypeOf::argument(target)?;
    if cell.is_unit() && !target.is_nullable && target.is_value_type() {
        return Err(throw(
            "InvalidCastException",
            format!(
                "Cannot cast DBNull.Value to type '{}'. Please use a nullable type.",
                target.full_name()
            ),
        ));
    }
    cast(call, cell, &target, Overflow::Throws)
}

fn insert(a: &mut Args, row: &Row, position: usize) -> Result<()> {
    let table = table(a)?;
    if !Weak::ptr_eq(&row.entry.table, &Rc::downgrade(&table)) {
        return Err(exception::argument(
            "This row already belongs to another table.",
        ));
    } else if row.entry.state.get() != State::Detached {
        return Err(exception::argument(
            "This row already belongs to this table.",
        ));
    }
    table.insert(a.call, position, &row.entry, State::Added)
}

fn add(a: &mut Args) -> Result {
    if let Some(row) = a.at(0).downcast::<Row>().filter(|_| a.count() == 1) {
        return insert(a, &row, usize::MAX).map(|()| a.at(0).clone());
    }
    let table = table(a)?;
    let row = Row {
        entry: table.new_entry(a.call)?,
        table,
    };
    let values = match a.values {
        [only]
            if let Some(list) = only
                .downcast::<List>()
                .filter(|list| list.is_object_array()) =>
        {
            list.to_vec()
        }
        values => values.to_vec(),
    };
    row.assign_all(a.call, &values)?;
    insert(a, &row, usize::MAX).map(|()| handle(row))
}

fn find(a: &mut Args) -> Result<Option<Value>> {
    let (table, given) = (table(a)?, a.spread(0)?);
    let key = table.key();
    if key.is_empty() {
        return Err(throw(
            "MissingPrimaryKeyException",
            "Table doesn't have a primary key.",
        ));
    } else if key.len() != given.len() {
        return Err(exception::argument(format!(
            "Expecting {} value(s) for the key being indexed, but received {} value(s).",
            key.len(),
            given.len()
        )));
    }
    let cells: Vec<_> = key
        .iter()
        .zip(&given)
        .map(|(column, value)| column.admit(a.call, &or_db_null(value.clone())))
        .collect::<Result<_>>()?;
    Ok(select::find(a.call, &table, &key, &cells)?
        .pop()
        .map(|entry| table.row(entry)))
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "class DataRow", &[
        row("object Item(dynamic column);", |a| this(a)?.cell(a.at(0)).map(or_db_null)).set(|a| ok(this(a)?.assign(a.call, a.at(0), a.last())?)),
        row("T Field<T>(dynamic column);", |a| typed(a.call, &this(a)?.cell(a.at(1))?, a.at(0))),
        row("void SetField<T>(dynamic column, T value);", |a| {
            let value = if a.last().is_unit() { handle(DbNull) } else { a.last().clone() };
            ok(this(a)?.assign(a.call, a.at(0), &value)?)
        }),
        row("bool IsNull(dynamic column);", |a| ok(this(a)?.cell(a.at(0))?.is_unit())),
        row("object[] ItemArray;", |a| {
            let row = this(a)?;
            row.check_present()?;
            let cells = row.table.columns().into_iter().map(|column| or_db_null(row.entry.cell(&column)));
            Ok(handle(List::new("Array", cells).of_element(Some("Object".into()))))
        })
        .set(|a| a.items(0).and_then(|values| ok(this(a)?.assign_all(a.call, &values)?))),
        row("DataTable Table;", |a| Ok(Value::from_object(this(a)?.table.clone()))),
        row("DataRowState RowState;", |a| Ok(enumeration::named("DataRowState", &format!("{:?}", this(a)?.entry.state.get())))),
        row("void Delete();", |a| {
            this(a)?.delete();
            ok(())
        }),
        row("void BeginEdit(); void EndEdit();", |_| ok(())),
    ]),
    Type::new(NAMESPACE, "class DataRowCollection : IReadOnlyCollection<DataRow>", &[
        row("DataRow Item(int index);", |a| table(a).and_then(|table| ok(table.item(row_position(a, table.len())?)))),
        row("DataRow Add(DataRow row); DataRow Add(params object[] values);", add),
        row("void InsertAt(DataRow row, int pos);", |a| {
            let (row, position) = (a.object::<Row>(0)?, a.size(1, usize::MAX)?);
            ok(insert(a, &row, position)?)
        }),
        row("DataRow Find(params object[] keys);", |a| ok(find(a)?)),
        row("bool Contains(params object[] keys);", |a| ok(find(a)?.is_some())),
        row("int IndexOf(DataRow row);", |a| position(table(a)?.position(&a.object::<Row>(0)?.entry))),
        row("void Remove(DataRow row); void RemoveAt(int index);", |a| {
            let table = table(a)?;
            let position = match a.at(0).downcast::<Row>() {
                Some(row) => table.position(&row.entry),
                None => Some(row_position(a, table.len())?),
            };
            let absent = || throw("IndexOutOfRangeException", "The given DataRow is not in the current DataRowCollection.");
            let gone = position.and_then(|position| table.entry(position)).ok_or_else(absent)?;
            table.remove(|entry| Rc::ptr_eq(entry, &gone));
            ok(())
        }),
        row("void Clear();", |a| {
            table(a)?.remove(|_| true);
            ok(())
        }),
        row("void CopyTo(DataRow[] array, int index);", |a| {
            let (table, target) = (table(a)?, a.object::<List>(0)?);
            let start = a.size(1, target.len())?;
            target.splice(start..start + table.len(), (0..table.len()).filter_map(|position| table.item(position)).collect())
        }),
    ]),
    Type::enumeration(NAMESPACE, "[Flags] enum DataRowState", "Detached=1 Unchanged=2 Added=4 Deleted=8 Modified=16"),
    Type::new(NAMESPACE, "class DeletedRowInaccessibleException : DataException", &[]),
];
