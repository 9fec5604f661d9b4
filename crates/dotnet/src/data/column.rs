//! `DataColumn`, and the columns of a table.

use std::rc::Weak;

use bscript_source::{Code, Fault};

use super::NAMESPACE;
use super::cells::or_db_null;
use super::select::Index;
use super::table::Table;
use crate::notation::collation;
use crate::prelude::*;
use crate::system::change_type;
use crate::values::moment::{Duration, Guid};
use crate::values::types::TypeOf;
use crate::values::{is_db_null, position, sequence, show, string};

pub struct Column {
    pub name: RefCell<Text>,
    pub data_type: RefCell<TypeOf>,
    pub table: RefCell<Weak<Table>>,
    /// Where each row keeps its cell. Moving or removing other columns does not change it.
    pub slot: Cell<usize>,
    pub index: RefCell<Index>,
    pub allows_null: Cell<bool>,
    pub is_unique: Cell<bool>,
    pub max_length: Cell<i64>,
    caption: RefCell<Option<Text>>,
    default: RefCell<Value>,
    counts: Cell<bool>,
    next_number: Cell<i64>,
    step: Cell<i64>,
}

impl Column {
    pub fn new(name: Text, data_type: TypeOf) -> Rc<Self> {
        Rc::new(Self {
            name: name.into(),
            data_type: data_type.into(),
            table: RefCell::default(),
            slot: Cell::new(0),
            index: RefCell::default(),
            allows_null: Cell::new(true),
            is_unique: Cell::new(false),
            max_length: Cell::new(-1),
            caption: RefCell::default(),
            default: RefCell::default(),
            counts: Cell::new(false),
            next_number: Cell::new(0),
            step: Cell::new(1),
        })
    }

    pub fn name(&self) -> Text {
        self.name.borrow().clone()
    }

    pub fn type_of(&self) -> TypeOf {
        self.data_type.borrow().clone()
    }

    fn table(&self) -> Option<Rc<Table>> {
        self.table.borrow().upgrade()
    }

    /// The same definition, in no table.
    pub fn copy(&self) -> Rc<Self> {
        Rc::new(Self {
            name: self.name.clone(),
            data_type: self.data_type.clone(),
            table: RefCell::default(),
            slot: Cell::new(0),
            index: RefCell::default(),
            allows_null: self.allows_null.clone(),
            is_unique: self.is_unique.clone(),
            max_length: self.max_length.clone(),
            caption: self.caption.clone(),
            default: self.default.clone(),
            counts: self.counts.clone(),
            next_number: self.next_number.clone(),
            step: self.step.clone(),
        })
    }

    /// The cell of a new row.
    pub fn initial(&self, call: &mut Call) -> Result {
        if !self.counts.get() {
            return Ok(self.default.borrow().clone());
        }
        let number = self.next_number.get();
        self.next_number.set(number.wrapping_add(self.step.get()));
        self.admit(call, &number.into())
    }

    /// The cell that holds a value: converted to the column's type, and `()` for `DBNull`.
    pub fn admit(&self, call: &mut Call, value: &Value) -> Result {
        let target = self.type_of();
        if value.is_unit() && target.is_value_type() {
            return Err(exception::argument(format!(
                "Cannot set Column '{}' to be null. Please use DBNull instead.",
                self.name()
            )));
        } else if value.is_unit() || is_db_null(value) {
            return Ok(Value::UNIT);
        }
        convert(call, value, &target).or_else(|error| {
            let (shown, name) = (show::text(call, value)?, self.name());
            let why = error
                .fault()
                .map(|fault| fault.message.clone())
                .unwrap_or_default();
            Err(exception::argument(format!(
                "Couldn't store <{shown}> in {name} Column.  Expected type is {}. {why}",
                target.short_name()
            )))
        })
    }

    /// Refuses a cell that the column's rules forbid, uniqueness aside.
    pub fn check(&self, cell: &Value) -> Result<()> {
        let is_too_long = |text: Text| {
            usize::try_from(self.max_length.get())
                .is_ok_and(|most| crate::notation::utf16::length(&text) > most)
        };
        if cell.is_unit() && !self.allows_null.get() {
            Err(throw(
                "NoNullAllowedException",
                format!("Column '{}' does not allow nulls.", self.name()),
            ))
        } else if cell.string().is_some_and(is_too_long) {
            Err(exception::argument(format!(
                "Cannot set column '{}'. The value violates the MaxLength limit of this column.",
                self.name()
            )))
        } else {
            Ok(())
        }
    }
}

/// A value as a column of this type holds it.
pub fn convert(call: &mut Call, value: &Value, target: &TypeOf) -> Result {
    let parsed = |text: Text| match target.name.as_str() {
        "Guid" => Guid::parse(&text).map(handle),
        "TimeSpan" => crate::notation::duration::parse(&text).map(|ticks| handle(Duration(ticks))),
        _ => None,
    };
    match target.name.as_str() {
        "String" if value.is_string() => Ok(value.clone()),
        "Object" => Ok(value.clone()),
        name => string(value)
            .and_then(parsed)
            .map_or_else(|| change_type(call, value, name), Ok),
    }
}

impl Object for Column {
    fn type_name(&self) -> &str {
        "DataColumn"
    }

    fn plain(&self) -> Option<Value> {
        Some(self.name().into())
    }
}

/// The columns of a table, in order and by name.
#[derive(Default)]
pub struct Header {
    pub list: Vec<Rc<Column>>,
    as_spelt: rustc_hash::FxHashMap<Text, Rc<Column>>,
    in_capitals: rustc_hash::FxHashMap<String, Rc<Column>>,
    slots: usize,
}

impl Header {
    /// The column of this name: as spelt, or else in any letter case.
    #[inline]
    pub fn named(&self, name: &str) -> Option<&Rc<Column>> {
        self.as_spelt
            .get(name)
            .or_else(|| self.in_capitals.get(&collation::to_upper(name)))
    }

    pub fn position(&self, column: &Rc<Column>) -> Option<usize> {
        // Until columns are moved, each stands at its slot.
        let is_at = |position: &usize| {
            self.list
                .get(*position)
                .is_some_and(|own| Rc::ptr_eq(own, column))
        };
        std::iter::once(column.slot.get())
            .chain(0..self.list.len())
            .find(is_at)
    }

    /// `stem` and the first number that makes it a new name.
    pub fn numbered(&self, stem: &str) -> Text {
        let mut names = (1..).map(|number| format!("{stem}{number}"));
        names
            .find(|name| self.named(name).is_none())
            .unwrap_or_default()
            .into()
    }

    pub fn push(&mut self, column: &Rc<Column>) -> Result<()> {
        if column.name().is_empty() {
            column.name.replace(self.numbered("Column"));
        }
        self.check_new(&column.name())?;
        column.slot.set(self.slots);
        self.slots += 1;
        self.list.push(column.clone());
        self.file(column);
        Ok(())
    }

    fn check_new(&self, name: &str) -> Result<()> {
        match self.as_spelt.contains_key(name) {
            true => Err(throw(
                "DuplicateNameException",
                format!("A column named '{name}' already belongs to this DataTable."),
            )),
            false => Ok(()),
        }
    }

    fn file(&mut self, column: &Rc<Column>) {
        self.as_spelt.insert(column.name(), column.clone());
        self.in_capitals
            .entry(collation::to_upper(&column.name()))
            .or_insert_with(|| column.clone());
    }

    /// Changes the list or the names in it.
    fn change(&mut self, change: impl FnOnce(&mut Vec<Rc<Column>>)) {
        change(&mut self.list);
        self.as_spelt.clear();
        self.in_capitals.clear();
        self.list
            .clone()
            .iter()
            .for_each(|column| self.file(column));
    }

    /// The exception for a name that is no column's. Uncaught, it suggests the nearest.
    #[cold]
    pub fn unknown(&self, name: &str, exception: &'static str, message: &str) -> Error {
        let fault = Fault::new(Code::UnknownColumn, format!("there is no column `{name}`"));
        let names: Vec<_> = self
            .list
            .iter()
            .map(|column| column.name().to_string())
            .collect();
        let fault = fault.suggest(name, &names);
        let is_helped = fault.suggestion.is_some() || names.is_empty();
        let fault = if is_helped {
            fault
        } else {
            fault.hint(format!("the columns are `{}`", names.join("`, `")))
        };
        exception::thrown_as(exception, fault, message)
    }
}

/// `DataTable.Columns`.
pub struct Columns(pub Rc<Table>);

impl Object for Columns {
    fn type_name(&self) -> &str {
        "DataColumnCollection"
    }

    fn count(&self) -> Option<usize> {
        Some(self.0.header.borrow().list.len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.0
            .header
            .borrow()
            .list
            .get(position)
            .map(|column| Value::from_object(column.clone()))
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        Ok(Some(sequence::walk(
            self.0
                .columns()
                .into_iter()
                .map(|column| Value::from_object(column))
                .collect(),
        )))
    }
}

fn this(a: &Args) -> Result<Rc<Column>> {
    a.this()
}

fn table(a: &Args) -> Result<Rc<Table>> {
    Ok(a.this::<Columns>()?.0.clone())
}

fn data_type(value: &Value) -> Result<TypeOf> {
    let data_type = TypeOf::argument(value)?;
    if data_type.is_nullable {
        Err(throw(
            "NotSupportedException",
            "DataSet does not support System.Nullable<>.",
        ))
    } else {
        Ok(data_type)
    }
}

fn construct(a: &Args) -> Result<Rc<Column>> {
    let data_type = if a.count() > 1 {
        data_type(a.required(1)?)?
    } else {
        TypeOf::named("String")
    };
    Ok(Column::new(a.text_or_empty(0)?, data_type))
}

/// The column that the first argument is or names, if the table has it.
fn find(a: &Args) -> Result<Option<Rc<Column>>> {
    let table = table(a)?;
    let header = table.header.borrow();
    Ok(match a.at(0).downcast::<Column>() {
        Some(column) => header.position(&column).map(|_| column),
        None => header.named(&a.text_or_empty(0)?).cloned(),
    })
}

fn remove(a: &mut Args) -> Result {
    let table = table(a)?;
    let column = table.column(a.at(0))?;
    if table.key().iter().any(|part| Rc::ptr_eq(part, &column)) {
        return Err(exception::argument(
            "Cannot remove this column, because it's part of the primary key.",
        ));
    }
    table
        .header
        .borrow_mut()
        .change(|list| list.retain(|other| !Rc::ptr_eq(other, &column)));
    column.table.take();
    ok(())
}

/// Sets a rule, which the rows that are there must keep too.
fn constrain(a: &mut Args, set: impl FnOnce(&Column, &Args) -> Result<()>) -> Result {
    let column = this(a)?;
    set(&column, a)?;
    ok(column
        .table()
        .map(|table| table.check_all(a.call))
        .transpose()?)
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "class DataColumn : IDisposable", &[
        row("void new(string columnName = null, Type dataType = null);", |a| Ok(Value::from_object(construct(a)?))),
        row("string ColumnName;", |a| ok(this(a)?.name())).set(|a| {
            let (column, name) = (this(a)?, a.text(0)?);
            let rename = || drop(column.name.replace(name.clone()));
            let Some(table) = column.table().filter(|_| column.name() != name) else {
                rename();
                return ok(());
            };
            table.header.borrow().check_new(&name)?;
            table.header.borrow_mut().change(|_| rename());
            ok(())
        }),
        row("string Caption;", |a| this(a).and_then(|this| ok(this.caption.borrow().clone().unwrap_or_else(|| this.name()))))
            .set(|a| {
                this(a)?.caption.replace(Some(a.text_or_empty(0)?));
                ok(())
            }),
        row("Type DataType;", |a| Ok(handle(this(a)?.type_of()))).set(|a| {
            if this(a)?.table().is_some_and(|table| table.len() > 0) {
                return Err(exception::argument("Cannot change DataType of a column once it has data."));
            }
            this(a)?.data_type.replace(data_type(a.required(0)?)?);
            ok(())
        }),
        row("object DefaultValue;", |a| Ok(or_db_null(this(a)?.default.borrow().clone()))).set(|a| {
            let cell = if a.last().is_unit() { Value::UNIT } else { this(a)?.admit(a.call, a.last())? };
            *this(a)?.default.borrow_mut() = cell;
            ok(())
        }),
        row("bool AllowDBNull;", |a| ok(this(a)?.allows_null.get())).set(|a| constrain(a, |this, a| {
            this.allows_null.set(a.flag(0)?);
            Ok(())
        })),
        row("bool Unique;", |a| ok(this(a)?.is_unique.get())).set(|a| constrain(a, |this, a| {
            this.is_unique.set(a.flag(0)?);
            Ok(())
        })),
        row("int MaxLength;", |a| ok(this(a)?.max_length.get())).set(|a| constrain(a, |this, a| {
            this.max_length.set(a.int(0)?);
            Ok(())
        })),
        row("bool AutoIncrement;", |a| ok(this(a)?.counts.get())).set(|a| {
            let column = this(a)?;
            column.counts.set(a.flag(0)?);
            if column.counts.get() && Kind::named(&column.type_of().name).is_none() {
                column.data_type.replace(TypeOf::named("Int32"));
            }
            ok(())
        }),
        row("long AutoIncrementSeed;", |_| Err(unsupported("reading `AutoIncrementSeed`"))).set(|a| {
            this(a)?.next_number.set(a.int(0)?);
            ok(())
        }),
        row("long AutoIncrementStep;", |a| ok(crate::values::long(this(a)?.step.get()))).set(|a| {
            this(a)?.step.set(a.int(0)?);
            ok(())
        }),
        row("DataTable Table;", |a| ok(this(a)?.table().map(|table| Value::from_object(table)))),
        row("int Ordinal;", |a| this(a).and_then(|this| position(this.table().and_then(|table| table.header.borrow().position(&this))))),
        row("void SetOrdinal(int ordinal);", |a| {
            let column = this(a)?;
            let table = column.table().ok_or_else(|| exception::argument("Column must belong to a table."))?;
            let ordinal = a.size(0, table.columns().len() - 1)?;
            table.header.borrow_mut().change(|list| {
                list.retain(|other| !Rc::ptr_eq(other, &column));
                list.insert(ordinal, column);
            });
            ok(())
        }),
    ])
    .help("A column cannot be computed from an expression."),
    Type::new(NAMESPACE, "class DataColumnCollection : IReadOnlyCollection<DataColumn>", &[
        row("DataColumn Item(dynamic nameOrIndex);", |a| {
            let column = if Number::of(a.at(0)).is_some() { Some(table(a)?.column(a.at(0))?) } else { find(a)? };
            ok(column.map(|column| Value::from_object(column)))
        }),
        row("DataColumn Add(DataColumn column); DataColumn Add(string columnName = null, Type type = null);", |a| {
            let column = a.at(0).downcast().map_or_else(|| construct(a), Ok)?;
            table(a)?.add_column(a.call, &column)?;
            Ok(Value::from_object(column))
        }),
        row("void AddRange(DataColumn[] columns);", |a| {
            for column in a.items(0)? {
                table(a)?.add_column(a.call, &column.downcast().ok_or_else(|| a.no_overload())?)?;
            }
            ok(())
        }),
        row("bool Contains(string name);", |a| ok(find(a)?.is_some())),
        row("int IndexOf(dynamic nameOrColumn);", |a| {
            let (table, column) = (table(a)?, find(a)?);
            position(column.and_then(|column| table.header.borrow().position(&column)))
        }),
        row("void Remove(dynamic nameOrColumn); void RemoveAt(int index);", remove),
    ]),
];
