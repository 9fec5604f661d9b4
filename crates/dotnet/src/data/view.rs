//! `DataView`.

use rustc_hash::FxHashSet;

use super::cells::or_db_null;
use super::row::{Entry, Row, row_position};
use super::table::Table;
use super::{NAMESPACE, select};
use crate::prelude::*;
use crate::values::equality::Keys;
use crate::values::sequence;

type Entries = Rc<[Rc<Entry>]>;

/// Which rows a view shows.
#[derive(Default)]
pub struct Criteria {
    filter: RefCell<Text>,
    sort: RefCell<Text>,
    /// The rows that were found, and in which version of the table.
    found: RefCell<Option<(u64, Entries)>>,
}

pub struct View {
    pub table: Rc<Table>,
    pub criteria: Rc<Criteria>,
}

impl View {
    fn entries(&self, call: &mut Call) -> Result<Entries> {
        let (
            Criteria {
                filter,
                sort,
                found,
            },
            version,
        ) = (&*self.criteria, self.table.version.get());
        let entries = match found.take().filter(|(then, _)| *then == version) {
            Some((_, entries)) => entries,
            None => {
                select::select(call, &self.table, &filter.borrow(), &sort.borrow(), false)?.into()
            }
        };
        found.replace(Some((version, entries.clone())));
        Ok(entries)
    }

    fn row(&self, entry: &Rc<Entry>) -> Value {
        handle(RowView(Row {
            table: self.table.clone(),
            entry: entry.clone(),
        }))
    }

    /// Sets the filter or the sort order, and refuses one that is wrong.
    fn choose(&self, call: &mut Call, criterion: &RefCell<Text>, text: Text) -> Result {
        let old = criterion.replace(text);
        self.criteria.found.take();
        self.entries(call)
            .inspect_err(|_| drop(criterion.replace(old)))?;
        ok(())
    }
}

impl Object for View {
    fn type_name(&self) -> &str {
        "DataView"
    }

    fn cursor(self: Rc<Self>, call: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        Ok(Some(sequence::walk(
            self.entries(call)?
                .iter()
                .map(|entry| self.row(entry))
                .collect(),
        )))
    }
}

struct RowView(Row);

impl Object for RowView {
    fn type_name(&self) -> &str {
        "DataRowView"
    }
}

fn this(a: &Args) -> Result<Rc<View>> {
    a.this()
}

fn to_table(a: &mut Args) -> Result {
    let view = this(a)?;
    let name = a.at(0).string();
    let flag = usize::from(name.is_some());
    let (is_distinct, names) = (a.flag(flag)?, a.spread(flag + 1)?);
    let columns = if names.is_empty() {
        view.table.columns()
    } else {
        names
            .iter()
            .map(|name| view.table.column(name))
            .collect::<Result<_>>()?
    };
    let table = view.table.with_columns(a.call, &columns)?;
    if let Some(name) = name {
        table.name.replace(name);
    }
    let (keys, mut seen) = (Keys::default(), FxHashSet::default());
    for entry in view.entries(a.call)?.iter() {
        if !is_distinct
            || seen.insert(
                columns
                    .iter()
                    .map(|column| keys.key(a.call, &entry.cell(column)))
                    .collect::<Result<Vec<_>>>()?,
            )
        {
            table.import(a.call, &view.table, entry)?;
        }
    }
    Ok(Value::from_object(table))
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "class DataView : IEnumerable<DataRowView>, IDisposable", &[
        row("void new(DataTable table, string rowFilter = null, string sort = null, DataViewRowState rowState = DataViewRowState.CurrentRows);", |a| {
            select::check_row_states(a)?;
            let criteria = Criteria { filter: a.text_or_empty(1)?.into(), sort: a.text_or_empty(2)?.into(), found: None.into() };
            Ok(handle(View { table: a.object(0)?, criteria: criteria.into() }))
        }),
        row("string RowFilter;", |a| ok(this(a)?.criteria.filter.borrow().clone()))
            .set(|a| this(a).and_then(|view| view.choose(a.call, &view.criteria.filter, a.text_or_empty(0)?))),
        row("string Sort;", |a| ok(this(a)?.criteria.sort.borrow().clone()))
            .set(|a| this(a).and_then(|view| view.choose(a.call, &view.criteria.sort, a.text_or_empty(0)?))),
        row("int Count;", |a| ok(this(a)?.entries(a.call)?.len())),
        row("DataTable Table;", |a| Ok(Value::from_object(this(a)?.table.clone()))),
        row("DataRowView Item(int recordIndex);", |a| {
            let entries = this(a)?.entries(a.call)?;
            Ok(this(a)?.row(&entries[row_position(a, entries.len())?]))
        }),
        row(
            "DataTable ToTable(string tableName = null); DataTable ToTable(bool distinct, params string[] columnNames); DataTable ToTable(string tableName, bool distinct, params string[] columnNames);",
            to_table,
        ),
    ]),
    Type::new(NAMESPACE, "class DataRowView", &[
        row("object Item(dynamic column);", |a| a.this::<RowView>()?.0.cell(a.at(0)).map(or_db_null))
            .set(|a| ok(a.this::<RowView>()?.0.assign(a.call, a.at(0), a.last())?)),
        row("DataRow Row;", |a| a.this::<RowView>().map(|view| view.0.table.row(view.0.entry.clone()))),
        row("void Delete();", |a| {
            a.this::<RowView>()?.0.delete();
            ok(())
        }),
    ]),
    Type::enumeration(
        NAMESPACE,
        "[Flags] enum DataViewRowState",
        "None Unchanged=2 Added=4 Deleted=8 ModifiedCurrent=16 CurrentRows=22 ModifiedOriginal=32 OriginalRows=42",
    )
    .help("Only `CurrentRows` can be asked for."),
];
