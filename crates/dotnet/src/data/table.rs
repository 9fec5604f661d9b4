//! `DataTable`.

use std::rc::Weak;

use bscript_metadata::Rows;
use bscript_runtime::Name;
use bscript_runtime::data::{RowObject, RowsObject};

use super::cells::{column_types, value_of};
use super::column::{Column, Columns, Header};
use super::reader::Reader;
use super::row::{Entry, Row, State, TableRows};
use super::set::Set;
use super::view::{Criteria, View};
use super::{NAMESPACE, select};
use crate::dispatch::is_rhai;
use crate::prelude::*;
use crate::values::list::check_count;
use crate::values::types::TypeOf;

#[derive(Default)]
pub struct Table {
    me: Weak<Table>,
    pub name: RefCell<Text>,
    pub header: RefCell<Header>,
    entries: RefCell<Vec<Rc<Entry>>>,
    key: RefCell<Vec<Rc<Column>>>,
    pub minds_case: Cell<bool>,
    /// Counts every change to the rows, and those that add or remove one.
    pub version: Cell<u64>,
    pub membership: Cell<u64>,
    pub set: RefCell<Weak<Set>>,
    default_view: Rc<Criteria>,
}

impl Table {
    pub fn new(name: Text) -> Rc<Self> {
        Rc::new_cyclic(|me| Self {
            me: me.clone(),
            name: name.into(),
            ..Self::default()
        })
    }

    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    pub fn entry(&self, position: usize) -> Option<Rc<Entry>> {
        self.entries.borrow().get(position).cloned()
    }

    /// The rows that are not marked as deleted.
    pub fn entries(&self) -> Vec<Rc<Entry>> {
        self.entries
            .borrow()
            .iter()
            .filter(|entry| entry.state.get() != State::Deleted)
            .cloned()
            .collect()
    }

    pub fn position(&self, entry: &Rc<Entry>) -> Option<usize> {
        self.entries
            .borrow()
            .iter()
            .position(|own| Rc::ptr_eq(own, entry))
    }

    pub fn row(&self, entry: Rc<Entry>) -> Value {
        self.me
            .upgrade()
            .map(|table| handle(Row { table, entry }))
            .unwrap_or_default()
    }

    pub fn columns(&self) -> Vec<Rc<Column>> {
        self.header.borrow().list.clone()
    }

    pub fn key(&self) -> Vec<Rc<Column>> {
        self.key.borrow().clone()
    }

    /// The column that a name, a position or a `DataColumn` stands for.
    #[inline]
    pub fn column(&self, key: &Value) -> Result<Rc<Column>> {
        let header = self.header.borrow();
        let absent = |name: &str| {
            header.unknown(
                name,
                "ArgumentException",
                &format!(
                    "Column '{name}' does not belong to table {}.",
                    self.name.borrow()
                ),
            )
        };
        if let Ok(name) = key.as_immutable_string_ref() {
            return header.named(&name).cloned().ok_or_else(|| absent(&name));
        } else if let Some(column) = key.downcast::<Column>() {
            return if header.position(&column).is_some() {
                Ok(column)
            } else {
                Err(absent(&column.name()))
            };
        } else if key.is_unit() {
            return Err(exception::null_argument());
        }
        let position = key.expect_int()?;
        let column = usize::try_from(position)
            .ok()
            .and_then(|position| header.list.get(position));
        column.cloned().ok_or_else(|| {
            throw(
                "IndexOutOfRangeException",
                format!("Cannot find column {position}."),
            )
        })
    }

    pub fn add_column(&self, call: &mut Call, column: &Rc<Column>) -> Result<()> {
        if column.table.borrow().upgrade().is_some() {
            return Err(exception::argument(format!(
                "Column '{}' already belongs to a DataTable.",
                column.name()
            )));
        }
        self.header.borrow_mut().push(column)?;
        column.table.replace(self.me.clone());
        column.index.take();
        self.entries().iter().try_for_each(|entry| {
            entry.put(column, column.initial(call)?);
            Ok(())
        })
    }

    /// A row of default values, which is not in the table yet.
    pub fn new_entry(&self, call: &mut Call) -> Result<Rc<Entry>> {
        let entry = Entry::new(self.me.clone());
        self.columns().iter().try_for_each(|column| {
            entry.put(column, column.initial(call)?);
            Ok::<_, Error>(())
        })?;
        Ok(entry)
    }

    pub fn insert(
        &self,
        call: &mut Call,
        position: usize,
        entry: &Rc<Entry>,
        state: State,
    ) -> Result<()> {
        call.tick()?;
        check_count(self.len())?;
        self.check(call, entry, &self.columns())?;
        entry.state.set(state);
        if position < self.len() {
            self.rearrange(|entries| entries.insert(position, entry.clone()));
        } else {
            // The indexes catch up with rows at the end.
            self.entries.borrow_mut().push(entry.clone());
            self.version.update(|count| count + 1);
            self.membership.update(|count| count + 1);
        }
        Ok(())
    }

    fn rearrange(&self, change: impl FnOnce(&mut Vec<Rc<Entry>>)) {
        change(&mut self.entries.borrow_mut());
        self.membership.update(|count| count + 1);
        self.columns()
            .iter()
            .for_each(|column| self.changed(column));
    }

    /// Takes rows out for good.
    pub fn remove(&self, goes: impl Fn(&Rc<Entry>) -> bool) {
        let is_kept = |entry: &Rc<Entry>| {
            let goes = goes(entry);
            entry
                .state
                .update(|state| if goes { State::Detached } else { state });
            !goes
        };
        self.rearrange(|entries| entries.retain(is_kept));
    }

    pub fn changed(&self, column: &Column) {
        self.version.update(|count| count + 1);
        column.index.take();
    }

    /// Refuses a row whose cells in these columns break a rule, or repeat another row's key.
    pub fn check(&self, call: &mut Call, entry: &Rc<Entry>, columns: &[Rc<Column>]) -> Result<()> {
        columns
            .iter()
            .try_for_each(|column| column.check(&entry.cell(column)))?;
        let unique = columns
            .iter()
            .filter(|column| column.is_unique.get())
            .map(|column| vec![column.clone()]);
        for key in unique.chain([self.key()]).filter(|key| !key.is_empty()) {
            let cells: Vec<_> = key.iter().map(|column| entry.cell(column)).collect();
            if select::find(call, self, &key, &cells)?
                .iter()
                .any(|other| !Rc::ptr_eq(other, entry))
            {
                let names: Vec<_> = key.iter().map(|column| column.name().to_string()).collect();
                let shown = crate::values::show::join(call, ", ", &cells)?.to_text()?;
                let message = format!(
                    "Column '{}' is constrained to be unique.  Value '{shown}' is already present.",
                    names.join(", ")
                );
                return Err(throw("ConstraintException", message));
            }
        }
        Ok(())
    }

    pub fn check_all(&self, call: &mut Call) -> Result<()> {
        self.entries()
            .iter()
            .try_for_each(|entry| self.check(call, entry, &self.columns()))
    }

    /// Adds a row, or overwrites the one that has its primary key.
    fn merge(&self, call: &mut Call, columns: &[Rc<Column>], cells: Vec<Value>) -> Result<()> {
        let (entry, key) = (self.new_entry(call)?, self.key());
        columns
            .iter()
            .zip(cells)
            .for_each(|(column, cell)| entry.put(column, cell));
        let key_cells: Vec<_> = key.iter().map(|column| entry.cell(column)).collect();
        let Some(old) = select::find(call, self, &key, &key_cells)?.pop() else {
            return self.insert(call, usize::MAX, &entry, State::Unchanged);
        };
        for column in columns
            .iter()
            .filter(|column| !key.iter().any(|part| Rc::ptr_eq(part, column)))
        {
            old.put(column, entry.cell(column));
            self.changed(column);
        }
        Ok(())
    }

    /// The column of this name, which is added if the table lacks it.
    fn column_for(&self, call: &mut Call, wanted: Rc<Column>) -> Result<Rc<Column>> {
        let known = self.header.borrow().named(&wanted.name()).cloned();
        known.map_or_else(|| self.add_column(call, &wanted).map(|()| wanted), Ok)
    }

    /// Adds the rows of a result from `first` on, as `Fill` and `Load` do.
    pub fn load(&self, call: &mut Call, rows: &Rows, first: usize) -> Result<()> {
        // An unnamed column becomes `Column1`, and a second `Name` becomes `Name1`.
        let (mut taken, types) = (Header::default(), column_types(rows));
        let is_first = |position: usize, name: &str| {
            !name.is_empty()
                && rows
                    .columns()
                    .position(&name.to_lowercase())
                    .is_some_and(|first| first >= position)
        };
        let wanted: Vec<_> = rows
            .columns()
            .names()
            .zip(&types)
            .map(|(name, &type_name)| Column::new(name.into(), TypeOf::named(type_name)))
            .collect();
        let (firsts, others): (Vec<_>, Vec<_>) = wanted
            .iter()
            .enumerate()
            .partition(|(position, column)| is_first(*position, &column.name()));
        for (_, column) in firsts.into_iter().chain(others) {
            if taken.named(&column.name()).is_some() {
                column.name.replace(taken.numbered(&column.name()));
            }
            taken.push(column)?;
        }
        let columns: Vec<_> = wanted
            .iter()
            .map(|column| self.column_for(call, column.clone()))
            .collect::<Result<_>>()?;
        for row in rows.iter().skip(first) {
            let mut cells = Vec::with_capacity(row.len());
            for (position, datum) in row.iter().enumerate() {
                let value = value_of(datum, types[position])?;
                let fits = value.is_unit() || Rc::ptr_eq(&columns[position], &wanted[position]);
                cells.push(if fits {
                    value
                } else {
                    columns[position].admit(call, &value)?
                });
            }
            self.merge(call, &columns, cells)?;
        }
        Ok(())
    }

    /// A table with these of its columns, and no rows or key.
    pub fn with_columns(&self, call: &mut Call, columns: &[Rc<Column>]) -> Result<Rc<Self>> {
        let copy = Self::new(self.name.borrow().clone());
        copy.minds_case.set(self.minds_case.get());
        columns
            .iter()
            .try_for_each(|column| copy.add_column(call, &column.copy()))?;
        Ok(copy)
    }

    /// Adds the cells of another table's row, to the columns that have their names.
    pub fn import(&self, call: &mut Call, from: &Table, source: &Entry) -> Result<()> {
        let entry = self.new_entry(call)?;
        for column in self.columns() {
            let cell = from
                .header
                .borrow()
                .named(&column.name())
                .map(|theirs| source.cell(theirs));
            if let Some(cell) = cell {
                entry.put(
                    &column,
                    if cell.is_unit() {
                        cell
                    } else {
                        column.admit(call, &cell)?
                    },
                );
            }
        }
        self.insert(
            call,
            usize::MAX,
            &entry,
            if source.state.get() == State::Detached {
                State::Added
            } else {
                source.state.get()
            },
        )
    }

    fn copy(&self, call: &mut Call, entries: &[Rc<Entry>]) -> Result<Rc<Self>> {
        let copy = self.with_columns(call, &self.columns())?;
        copy.key.replace(
            self.key()
                .iter()
                .map(|column| copy.column(&column.name().into()))
                .collect::<Result<_>>()?,
        );
        entries
            .iter()
            .try_for_each(|entry| copy.import(call, self, entry))?;
        Ok(copy)
    }

    pub fn accept_changes(&self) {
        self.remove(|entry| entry.state.get() == State::Deleted);
        self.entries()
            .iter()
            .for_each(|entry| entry.state.set(State::Unchanged));
    }
}

/// To a Rhai template it is rows, as `query` gives them.
impl Object for Table {
    fn type_name(&self) -> &str {
        "DataTable"
    }

    fn get(&self, call: &mut Call, name: &Name) -> Result<Option<Value>> {
        let names = || {
            self.columns()
                .iter()
                .map(|column| column.name().into())
                .collect::<Vec<Value>>()
                .into()
        };
        Ok((name.as_str() == "columns" && is_rhai(call)).then(names))
    }

    fn count(&self) -> Option<usize> {
        Some(self.len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.entry(position).map(|entry| self.row(entry))
    }

    fn text(&self) -> Option<String> {
        Some(self.name.borrow().to_string())
    }
}

pub fn filled(call: &mut Call, name: &str, rows: &Rows) -> Result<Rc<Table>> {
    let table = Table::new(name.into());
    table.load(call, rows, 0).map(|()| table)
}

/// A `DataTable` of a query's rows.
pub fn table_of_rows(call: &mut Call, rows: &Rows) -> Result {
    Ok(Value::from_object(filled(call, "", rows)?))
}

/// The `DataTable` or `DataRow` for the rows or the row that a Rhai template passed.
pub fn conversion(call: &mut Call, value: &Value, name: &str) -> Result<Option<Value>> {
    match name {
        "DataTable" => value
            .downcast::<RowsObject>()
            .map(|rows| table_of_rows(call, rows.rows()))
            .transpose(),
        "DataRow" if let Some(row) = value.downcast::<RowObject>() => {
            let mut rows = Rows::new(row.columns().fields().to_vec());
            rows.push(row.cells().iter().cloned());
            Ok(filled(call, "", &rows)?.item(0))
        }
        _ => Ok(None),
    }
}

/// `CopyToDataTable`, on a sequence of rows.
pub fn copy_to_table(a: &mut Args) -> Result {
    let items = crate::values::sequence::items(a.call, a.this)?;
    let rows: Vec<Rc<Row>> = items
        .iter()
        .map(|item| {
            item.downcast()
                .ok_or_else(|| exception::invalid_cast(item, "DataRow"))
        })
        .collect::<Result<_>>()?;
    let first = rows
        .first()
        .ok_or_else(|| exception::invalid_operation("The source contains no DataRows."))?;
    let table = Table::new(Text::new());
    first.table.columns().iter().try_for_each(|column| {
        table.add_column(a.call, &Column::new(column.name(), column.type_of()))
    })?;
    rows.iter()
        .try_for_each(|row| table.import(a.call, &row.table, &row.entry))?;
    Ok(Value::from_object(table))
}

fn this(a: &Args) -> Result<Rc<Table>> {
    a.this()
}

fn set_key(a: &mut Args) -> Result {
    let (table, given) = (
        this(a)?,
        if a.last().is_unit() {
            Vec::new()
        } else {
            a.items(0)?
        },
    );
    let key: Vec<_> = given
        .iter()
        .map(|column| table.column(column))
        .collect::<Result<_>>()?;
    key.iter().for_each(|column| column.allows_null.set(false));
    table.key.replace(key);
    ok(table.check_all(a.call)?)
}

fn merge(a: &mut Args) -> Result {
    let (table, other) = (this(a)?, a.object::<Table>(0)?);
    let theirs = other.columns();
    let columns: Vec<_> = theirs
        .iter()
        .map(|column| table.column_for(a.call, column.copy()))
        .collect::<Result<_>>()?;
    if let Some((column, _)) = columns
        .iter()
        .zip(&theirs)
        .find(|(own, their)| own.type_of().name != their.type_of().name)
    {
        let name = column.name();
        return Err(throw(
            "DataException",
            format!(
                "<target>.{name} and <source>.{name} have conflicting properties: DataType property mismatch."
            ),
        ));
    }
    let cells = |entry: &Entry| theirs.iter().map(|column| entry.cell(column)).collect();
    ok(other
        .entries()
        .iter()
        .try_for_each(|entry| table.merge(a.call, &columns, cells(entry)))?)
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[Type::new(NAMESPACE, "class DataTable : IDisposable", &[
    row("void new(string tableName = null);", |a| Ok(Value::from_object(Table::new(a.text_or_empty(0)?)))),
    row("string TableName;", |a| ok(this(a)?.name.borrow().clone())).set(|a| {
        this(a)?.name.replace(a.text_or_empty(0)?);
        ok(())
    }),
    row("DataColumnCollection Columns;", |a| Ok(handle(Columns(this(a)?)))),
    row("DataRowCollection Rows; IEnumerable<DataRow> AsEnumerable();", |a| Ok(handle(TableRows(this(a)?)))),
    row("DataView DefaultView;", |a| this(a).map(|table| handle(View { criteria: table.default_view.clone(), table }))),
    row("DataView AsDataView();", |a| Ok(handle(View { table: this(a)?, criteria: Rc::default() }))),
    row("DataSet DataSet;", |a| ok(this(a)?.set.borrow().upgrade().map(|set| Value::from_object(set)))),
    row("DataColumn[] PrimaryKey;", |a| Ok(array(this(a)?.key().into_iter().map(|column| Value::from_object(column))))).set(set_key),
    row("bool CaseSensitive;", |a| ok(this(a)?.minds_case.get())).set(|a| {
        this(a)?.minds_case.set(a.flag(0)?);
        this(a)?.rearrange(|_| ());
        ok(())
    }),
    row("DataRow NewRow();", |a| this(a).and_then(|table| Ok(table.row(table.new_entry(a.call)?)))),
    row("void ImportRow(DataRow row);", |a| a.object::<Row>(0).and_then(|row| ok(this(a)?.import(a.call, &row.table, &row.entry)?))),
    row("DataRow[] Select(string filterExpression = null, string sort = null, DataViewRowState recordStates = DataViewRowState.CurrentRows);", |a| {
        select::check_row_states(a)?;
        let (table, filter, sort) = (this(a)?, a.text_or_empty(0)?, a.text_or_empty(1)?);
        let rows = select::select(a.call, &table, &filter, &sort, true)?.into_iter().map(|entry| table.row(entry));
        Ok(handle(List::new("Array", rows).of_element(Some("DataRow".into()))))
    }),
    row("object Compute(string expression, string filter);", |a| {
        let (table, expression, filter) = (this(a)?, a.text(0)?, a.text_or_empty(1)?);
        select::compute(a.call, &table, &expression, &filter).map(super::cells::or_db_null)
    }),
    row("DataTable Clone();", |a| Ok(Value::from_object(this(a)?.copy(a.call, &[])?))),
    row("DataTable Copy();", |a| this(a).and_then(|table| Ok(Value::from_object(table.copy(a.call, &table.entries())?)))),
    row("void Merge(DataTable table);", merge),
    row("void Load(IDataReader reader);", |a| {
        let (rows, first) = a.object::<Reader>(0)?.take_rest()?;
        ok(this(a)?.load(a.call, &rows, first)?)
    }),
    row("void Clear();", |a| {
        this(a)?.remove(|_| true);
        ok(())
    }),
    row("void AcceptChanges();", |a| {
        this(a)?.accept_changes();
        ok(())
    }),
    row("void BeginLoadData(); void EndLoadData();", |_| ok(())),
])
.help("Rows keep only their current values, and rules are enforced between `BeginLoadData` and `EndLoadData` too.")];
