//! Rows as scripts handle them.

use std::rc::Rc;
use std::sync::Arc;

use bscript_metadata::{Columns, Rows, Value as Cell};

use super::cell_value;
use crate::{
    Array, Call, Cursor, Function, Handles, Map, Name, Object, Result, Scalar, Value, ValueExt,
    fresh_key, handle,
};

struct Shared {
    rows: Arc<Rows>,
    /// The key under which a place in a script remembers a column's position.
    shape: usize,
}

impl Shared {
    fn column_names(&self) -> Value {
        self.rows
            .columns()
            .names()
            .map(Into::into)
            .collect::<Array>()
            .into()
    }
}

/// The rows of a file or a query.
pub struct RowsObject(Rc<Shared>);

impl RowsObject {
    /// A script's value for these rows.
    pub fn value(rows: impl Into<Arc<Rows>>) -> Value {
        handle(Self(Rc::new(Shared {
            rows: rows.into(),
            shape: fresh_key(),
        })))
    }

    /// The rows.
    pub fn rows(&self) -> &Arc<Rows> {
        &self.0.rows
    }
}

impl Object for RowsObject {
    fn type_name(&self) -> &str {
        "rows"
    }

    fn get(&self, _: &mut Call, name: &Name) -> Result<Option<Value>> {
        Ok(matches!(name.as_str(), "columns" | "Columns").then(|| self.0.column_names()))
    }

    fn member_names(&self) -> Vec<String> {
        vec!["columns".into()]
    }

    fn count(&self) -> Option<usize> {
        Some(self.0.rows.len())
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        let positions = 0..self.0.rows.len();
        let row = move |position| RowObject {
            shared: self.0.clone(),
            position,
        };
        Ok(Some(Box::new(Handles(positions.map(row)))))
    }

    fn item(&self, position: usize) -> Option<Value> {
        (position < self.0.rows.len()).then(|| {
            handle(RowObject {
                shared: self.0.clone(),
                position,
            })
        })
    }
}

/// One row. Its members are its columns, in any letter case, and its items are its cells.
pub struct RowObject {
    shared: Rc<Shared>,
    position: usize,
}

impl RowObject {
    /// The header that it stands under.
    pub fn columns(&self) -> &Columns {
        self.shared.rows.columns()
    }

    /// The cells.
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        self.shared.rows.row(self.position).unwrap_or_default()
    }

    #[inline]
    fn cell(&self, name: &Name) -> Option<&Cell> {
        let Shared { rows, shape } = &*self.shared;
        rows.cell(
            self.position,
            name.slot(*shape, |name| rows.columns().position(name))?,
        )
    }

    fn of(value: &Value) -> Result<Rc<Self>> {
        value.downcast().ok_or_else(|| value.mismatch("a row"))
    }
}

const ROW_METHODS: &[Function] = &[
    Function::new(
        &["keys"],
        "row",
        "The names of the columns, in order.",
        |_, given| Ok(RowObject::of(&given[0])?.shared.column_names()),
    ),
    Function::new(&["values"], "row", "The cells, in order.", |_, given| {
        Ok(RowObject::of(&given[0])?
            .cells()
            .iter()
            .map(cell_value)
            .collect::<Array>()
            .into())
    }),
    Function::new(
        &["get"],
        "row, column",
        "The cell, or `()` if there is no such column.",
        |_, given| {
            let row = RowObject::of(&given[0])?;
            Ok(row
                .cell(&Name::new(given[1].expect_text()?))
                .map(cell_value)
                .unwrap_or_default())
        },
    ),
];

impl Object for RowObject {
    fn type_name(&self) -> &str {
        "row"
    }

    fn get(&self, _: &mut Call, name: &Name) -> Result<Option<Value>> {
        match self.cell(name) {
            Some(cell) => Ok(Some(cell_value(cell))),
            None => Err(self.shared.rows.columns().unknown(name.as_str()).into()),
        }
    }

    fn lend_text(&self, name: &Name, take: &mut dyn FnMut(&str)) -> bool {
        self.cell(name).and_then(Cell::as_str).map(take).is_some()
    }

    fn scalar(&self, name: &Name) -> Option<Scalar> {
        match *self.cell(name)? {
            Cell::Int(number) => Some(Scalar::Int(number)),
            Cell::Bool(value) => Some(Scalar::Bool(value)),
            _ => None,
        }
    }

    fn methods(&self) -> &'static [Function] {
        ROW_METHODS
    }

    fn count(&self) -> Option<usize> {
        Some(self.shared.rows.columns().len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.cells().get(position).map(cell_value)
    }

    fn contains(&self, _: &mut Call, key: &Value) -> Result<Option<bool>> {
        Ok(Some(
            self.shared
                .rows
                .columns()
                .position(&key.expect_text()?)
                .is_some(),
        ))
    }

    fn plain(&self) -> Option<Value> {
        let names = self.shared.rows.columns().names();
        Some(
            names
                .zip(self.cells())
                .map(|(name, cell)| (name.into(), cell_value(cell)))
                .collect::<Map>()
                .into(),
        )
    }

    fn equals(&self, other: &dyn Object) -> Option<bool> {
        Some(self.cells() == other.downcast_ref::<Self>()?.cells())
    }
}
