//! Rows under a header.

use bscript_source::{Code, Fault, limits};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{DataType, Result, Value};

/// A column of a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// The name as the source spells it. It may be empty, and need not be unique.
    pub name: String,
    /// The type of every cell, where the source declares one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data_type: Option<DataType>,
}

impl From<&str> for Field {
    fn from(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            data_type: None,
        }
    }
}

/// The header of some [`Rows`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    fields: Vec<Field>,
    as_spelt: FxHashMap<Box<str>, usize>,
    in_lower_case: FxHashMap<Box<str>, usize>,
}

impl Columns {
    /// Where the column of this name stands, in any letter case. An exact match wins, and then
    /// the first.
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        self.as_spelt
            .get(name)
            .or_else(|| self.in_lower_case.get(name))
            .or_else(|| self.in_lower_case.get(name.to_lowercase().as_str()))
            .copied()
    }

    /// Like [`Columns::position`], with an error that suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| self.unknown(name))
    }

    /// The error for a name that is not among these columns.
    pub fn unknown(&self, name: &str) -> Fault {
        let fault = Fault::new(Code::UnknownColumn, format!("there is no column `{name}`"));
        suggest_or_list(fault, name, "columns", self.names().collect())
    }

    /// The columns, in order.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The columns' names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.fields.iter().map(|field| field.name.as_str())
    }

    /// How many columns there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// Whether there are no columns.
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }
}

impl<F: Into<Field>> FromIterator<F> for Columns {
    fn from_iter<I: IntoIterator<Item = F>>(fields: I) -> Self {
        let fields: Vec<Field> = fields.into_iter().map(Into::into).collect();
        let mut columns = Self::default();
        for (position, field) in fields.iter().enumerate().rev() {
            columns
                .as_spelt
                .insert(field.name.as_str().into(), position);
            columns
                .in_lower_case
                .insert(field.name.to_lowercase().into(), position);
        }
        Self { fields, ..columns }
    }
}

/// A table of cells, stored row after row. It is shared as `Arc<Rows>`; a row is that and an index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    columns: Columns,
    cells: Vec<Value>,
    len: usize,
}

impl Rows {
    /// No rows yet, under these names or [`Field`]s.
    pub fn new<F: Into<Field>>(columns: impl IntoIterator<Item = F>) -> Self {
        Self {
            columns: columns.into_iter().collect(),
            cells: Vec::new(),
            len: 0,
        }
    }

    /// Adds a row. It takes one cell for each column, and NULL where `cells` runs out.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Value>) {
        let padded = cells.into_iter().chain(std::iter::repeat(Value::Null));
        self.cells.extend(padded.take(self.columns.len()));
        self.len += 1;
    }

    /// [`Rows::push`], unless that passes the limit on cells.
    pub fn try_push(&mut self, cells: impl IntoIterator<Item = Value>) -> Result<()> {
        if self.cells.len() + self.columns.len() > limits::DATA_CELLS {
            return Err(limits::exceeded(
                "cells in one table of rows",
                limits::DATA_CELLS,
            ));
        }
        self.push(cells);
        Ok(())
    }

    /// Takes off the last row, if there is one.
    pub fn pop(&mut self) {
        self.len = self.len.saturating_sub(1);
        self.cells.truncate(self.len * self.columns.len());
    }

    /// Changes the declared type of a column, if there is one at this position.
    pub fn set_data_type(&mut self, column: usize, data_type: Option<DataType>) {
        if let Some(field) = self.columns.fields.get_mut(column) {
            field.data_type = data_type;
        }
    }

    /// The header.
    #[inline]
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// How many rows there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The cells of one row.
    #[inline]
    pub fn row(&self, index: usize) -> Option<&[Value]> {
        let width = self.columns.len();
        (index < self.len).then(|| &self.cells[index * width..][..width])
    }

    /// One cell.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> Option<&Value> {
        self.row(row)?.get(column)
    }

    /// Every row, in order.
    pub fn iter(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.len).filter_map(|index| self.row(index))
    }
}

/// Adds the name nearest to `wrong`, or else all the names of these `things`.
pub(crate) fn suggest_or_list(fault: Fault, wrong: &str, things: &str, names: Vec<&str>) -> Fault {
    let fault = fault.suggest(wrong, &names);
    if fault.suggestion.is_some() || names.is_empty() {
        return fault;
    }
    fault.hint(format!("the {things} are `{}`", names.join("`, `")))
}
