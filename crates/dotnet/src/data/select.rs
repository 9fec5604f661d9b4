//! Finding and ordering the rows of a table.
//!
//! Scripts call `Select("Table = '...'")` once for each table, so a test for equality goes through
//! an index, which is built on first use.

use rustc_hash::FxHashMap;

use bscript_runtime::sort_with;

use super::column::{Column, convert};
use super::filter::{self, Scope, Term, significant, truth};
use super::row::{Entry, State};
use super::table::Table;
use crate::notation::collation::SortKey;
use crate::notation::row_filter;
use crate::prelude::*;
use crate::values::equality::{Key, Keys};
use crate::values::order::{Comparer, StringRule};

/// The rows of a table by their cell in one column.
#[derive(Default)]
pub struct Index {
    rows: FxHashMap<Key, Vec<Rc<Entry>>>,
    /// How many rows it has seen.
    covered: usize,
}

fn key(call: &mut Call, table: &Table, cell: &Value) -> Result<Key> {
    match (cell.string(), Number::of(cell)) {
        (Some(text), _) => Ok(Key::Collated(Box::new(SortKey::new(
            significant(&text),
            !table.minds_case.get(),
        )))),
        (_, Some(number)) => Ok(Key::Float(Kind::Double, (number.to_f64() + 0.0).to_bits())),
        _ => Keys::default().key(call, cell),
    }
}

/// A list with every row that has all these cells, and perhaps others. `None` if no cell is given.
fn candidates(
    call: &mut Call,
    table: &Table,
    wanted: &[(Rc<Column>, Value)],
) -> Result<Option<Vec<Rc<Entry>>>> {
    let mut keys = Vec::new();
    for (column, cell) in wanted {
        let mut index = column.index.take();
        while let Some(entry) = table.entry(index.covered) {
            index
                .rows
                .entry(key(call, table, &entry.cell(column))?)
                .or_default()
                .push(entry);
            index.covered += 1;
        }
        column.index.replace(index);
        keys.push((column, key(call, table, cell)?));
    }
    let fewest = keys
        .iter()
        .min_by_key(|(column, key)| column.index.borrow().rows.get(key).map_or(0, Vec::len));
    Ok(fewest.map(|(column, key)| {
        let index = column.index.borrow();
        index
            .rows
            .get(key)
            .into_iter()
            .flatten()
            .filter(|entry| entry.state.get() != State::Deleted)
            .cloned()
            .collect()
    }))
}

/// The rows that have these cells in these columns.
pub fn find(
    call: &mut Call,
    table: &Table,
    columns: &[Rc<Column>],
    cells: &[Value],
) -> Result<Vec<Rc<Entry>>> {
    let wanted: Vec<_> = columns.iter().cloned().zip(cells.iter().cloned()).collect();
    let mut found = Vec::new();
    'rows: for entry in candidates(call, table, &wanted)?.unwrap_or_default() {
        for (column, cell) in &wanted {
            if filter::order(call, table, &entry.cell(column), cell)?.is_ne() {
                continue 'rows;
            }
        }
        found.push(entry);
    }
    Ok(found)
}

/// The tests of a column against a constant that a row must all pass.
fn equalities<'a>(filter: &'a Term, found: &mut Vec<(&'a Rc<Column>, &'a Term)>) {
    let Term::Chain(first, rest) = filter else {
        return;
    };
    match (&**first, &rest[..]) {
        (_, [("AND", _), ..]) => {
            equalities(first, found);
            rest.iter().for_each(|(_, term)| equalities(term, found));
        }
        (Term::Column(column), [("=", constant)]) | (constant, [("=", Term::Column(column))])
            if matches!(
                constant,
                Term::Number(_) | Term::Text(_) | Term::Date(_) | Term::Truth(_)
            ) =>
        {
            found.push((column, constant));
        }
        _ => {}
    }
}

fn columns_in(term: &Term, found: &mut Vec<Rc<Column>>) {
    match term {
        Term::Column(column) => found.push(column.clone()),
        Term::Chain(first, rest) => {
            columns_in(first, found);
            rest.iter().for_each(|(_, term)| columns_in(term, found));
        }
        Term::Function(_, arguments) => arguments.iter().for_each(|term| columns_in(term, found)),
        _ => {}
    }
}

/// The rows that pass a filter, in a sort order. With `in_index_order`, ties fall as in .NET's
/// `Select`, which walks an index of the filter's columns, or else the primary key.
pub fn select(
    call: &mut Call,
    table: &Table,
    filter: &str,
    sort: &str,
    in_index_order: bool,
) -> Result<Vec<Rc<Entry>>> {
    let filter = if filter.trim().is_empty() {
        Term::Truth(true)
    } else {
        filter::parse(table, filter, row_filter::parse)?
    };
    let mut order = filter::parse(table, sort, row_filter::parse_order)?;
    let (mut tests, mut wanted) = (Vec::new(), Vec::new());
    equalities(&filter, &mut tests);
    for &(column, constant) in &tests {
        let (constant, data_type) = (
            Scope {
                table,
                row: None,
                group: None,
            }
            .value(call, constant)?,
            column.type_of(),
        );
        // Against a number, the text in a column is read as a number.
        let is_comparable =
            data_type.name != "Object" && (data_type.name != "String" || constant.is_string());
        if let Some(cell) = convert(call, &constant, &data_type)
            .ok()
            .filter(|_| is_comparable)
        {
            wanted.push((column.clone(), cell));
        }
    }
    let mut passed = Vec::new();
    for entry in candidates(call, table, &wanted)?.unwrap_or_else(|| table.entries()) {
        call.tick()?;
        if truth(
            &Scope {
                table,
                row: Some(&entry),
                group: None,
            }
            .value(call, &filter)?,
        )? == Some(true)
        {
            passed.push(entry);
        }
    }

    if in_index_order {
        let mut indexed = Vec::new();
        columns_in(&filter, &mut indexed);
        if indexed.is_empty() && order.is_empty() {
            indexed = table.key();
        } else {
            indexed.retain(|column| !tests.iter().any(|(fixed, _)| Rc::ptr_eq(fixed, column)));
            indexed.sort_by_key(|column| table.header.borrow().position(column));
        }
        order.extend(indexed.into_iter().map(|column| (column, false)));
    }
    sorted(call, table, passed, &order)
}

fn sorted(
    call: &mut Call,
    table: &Table,
    entries: Vec<Rc<Entry>>,
    order: &[(Rc<Column>, bool)],
) -> Result<Vec<Rc<Entry>>> {
    if order.is_empty() {
        return Ok(entries);
    }
    let comparer = Comparer::Strings(StringRule(
        StringRule::CULTURE.0 + i64::from(!table.minds_case.get()),
    ));
    let rank =
        |cell: Value| comparer.rank(cell.string().map_or(cell, |text| significant(&text).into()));
    let ranks: Vec<Vec<_>> = entries
        .iter()
        .map(|entry| {
            order
                .iter()
                .map(|(column, _)| rank(entry.cell(column)))
                .collect()
        })
        .collect();
    let positions = sort_with(
        (0..entries.len()).collect(),
        &mut |&left: &usize, &right| {
            for ((left, right), (_, descends)) in ranks[left].iter().zip(&ranks[right]).zip(order) {
                let found = comparer.compare_ranks(call, left, right)?;
                if found.is_ne() {
                    return Ok(if *descends { found.reverse() } else { found });
                }
            }
            Ok(std::cmp::Ordering::Equal)
        },
    )?;
    Ok(positions
        .into_iter()
        .map(|position| entries[position].clone())
        .collect())
}

/// `DataTable.Compute`.
pub fn compute(call: &mut Call, table: &Table, expression: &str, filter: &str) -> Result {
    let (expression, group) = (
        filter::parse(table, expression, row_filter::parse)?,
        select(call, table, filter, "", false)?,
    );
    Scope {
        table,
        row: None,
        group: Some(&group),
    }
    .value(call, &expression)
}

/// Refuses a `DataViewRowState` that asks for anything but the rows as they are now.
pub fn check_row_states(a: &Args) -> Result<()> {
    const CURRENT_ROWS: i64 = 22;
    match a.option("DataViewRowState") {
        None | Some(CURRENT_ROWS) => Ok(()),
        Some(_) => Err(unsupported("a `DataViewRowState` other than `CurrentRows`")),
    }
}
