//! `DataSet`.

use super::NAMESPACE;
use super::table::Table;
use crate::notation::collation::same_ignoring_case;
use crate::prelude::*;

pub struct Set {
    name: RefCell<Text>,
    tables: RefCell<Vec<Rc<Table>>>,
}

impl Set {
    /// The table of this name: as spelt, or else in any letter case.
    pub fn table(&self, name: &str) -> Option<Rc<Table>> {
        let tables = self.tables.borrow();
        let spelt = tables.iter().find(|table| *table.name.borrow() == name);
        spelt
            .or_else(|| {
                tables
                    .iter()
                    .find(|table| same_ignoring_case(&table.name.borrow(), name))
            })
            .cloned()
    }

    pub fn add(self: &Rc<Self>, table: Rc<Table>) -> Result<Rc<Table>> {
        let name = table.name.borrow().clone();
        if table.set.borrow().upgrade().is_some() {
            return Err(exception::argument(
                "DataTable already belongs to a DataSet.",
            ));
        } else if name.is_empty() {
            let free = (1..)
                .map(|number| format!("Table{number}"))
                .find(|name| self.table(name).is_none());
            table.name.replace(free.unwrap_or_default().into());
        } else if self
            .table(&name)
            .is_some_and(|other| *other.name.borrow() == name)
        {
            return Err(throw(
                "DuplicateNameException",
                format!("A DataTable named '{name}' already belongs to this DataSet."),
            ));
        }
        table.set.replace(Rc::downgrade(self));
        self.tables.borrow_mut().push(table.clone());
        Ok(table)
    }

    fn remove(&self, goes: impl Fn(&Rc<Table>) -> bool) {
        self.tables
            .borrow_mut()
            .extract_if(.., |table| goes(table))
            .for_each(|table| drop(table.set.take()));
    }
}

impl Object for Set {
    fn type_name(&self) -> &str {
        "DataSet"
    }
}

/// `DataSet.Tables`.
struct Tables(Rc<Set>);

impl Object for Tables {
    fn type_name(&self) -> &str {
        "DataTableCollection"
    }

    fn count(&self) -> Option<usize> {
        Some(self.0.tables.borrow().len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.0
            .tables
            .borrow()
            .get(position)
            .map(|table| Value::from_object(table.clone()))
    }
}

fn set(a: &Args) -> Result<Rc<Set>> {
    Ok(a.this::<Tables>()?.0.clone())
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "class DataSet : IDisposable", &[
        row("void new(string dataSetName = \"NewDataSet\");", |a| {
            Ok(handle(Set { name: a.at(0).string().unwrap_or_else(|| "NewDataSet".into()).into(), tables: RefCell::default() }))
        }),
        row("string DataSetName;", |a| ok(a.this::<Set>()?.name.borrow().clone())).set(|a| {
            a.this::<Set>()?.name.replace(a.text(0)?);
            ok(())
        }),
        row("DataTableCollection Tables;", |a| Ok(handle(Tables(a.this()?)))),
        row("void Clear();", |a| {
            a.this::<Set>()?.tables.borrow().iter().for_each(|table| table.remove(|_| true));
            ok(())
        }),
        row("void Reset();", |a| {
            a.this::<Set>()?.remove(|_| true);
            ok(())
        }),
        row("void AcceptChanges();", |a| {
            a.this::<Set>()?.tables.borrow().iter().for_each(|table| table.accept_changes());
            ok(())
        }),
    ])
    .help("It has no relations."),
    Type::new(NAMESPACE, "class DataTableCollection : IReadOnlyCollection<DataTable>", &[
        row("DataTable Item(dynamic nameOrIndex);", |a| {
            if let Some(name) = a.at(0).string() {
                return ok(set(a)?.table(&name).map(|table| Value::from_object(table)));
            }
            let position = a.int(0)?;
            a.this::<Tables>()?.item(position as usize).ok_or_else(|| throw("IndexOutOfRangeException", format!("Cannot find table {position}.")))
        }),
        row("DataTable Add(DataTable table); DataTable Add(string name = null);", |a| {
            let table = a.at(0).downcast().map_or_else(|| a.text_or_empty(0).map(Table::new), Ok)?;
            Ok(Value::from_object(set(a)?.add(table)?))
        }),
        row("bool Contains(string name);", |a| ok(set(a)?.table(&a.text_or_empty(0)?).is_some())),
        row("void Remove(dynamic nameOrTable);", |a| {
            let set = set(a)?;
            let gone = a.at(0).downcast().or_else(|| set.table(&a.at(0).string()?));
            let gone = gone.ok_or_else(|| exception::argument("The table does not belong to this DataSet."))?;
            set.remove(|table| Rc::ptr_eq(table, &gone));
            ok(())
        }),
        row("void Clear();", |a| {
            set(a)?.remove(|_| true);
            ok(())
        }),
    ]),
];
