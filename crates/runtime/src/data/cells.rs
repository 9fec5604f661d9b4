//! Cells as scripts' values, and back.

use bscript_metadata::{Decimal, Value as Cell};

use crate::{Object, Result, Value, ValueExt, handle};

/// What a script sees of a cell. Dates, GUIDs and bytes are their text, and NULL is `()`.
#[inline]
pub fn cell_value(cell: &Cell) -> Value {
    match cell {
        Cell::Text(text) => (&**text).into(),
        Cell::Null => Value::UNIT,
        Cell::Bool(value) => (*value).into(),
        Cell::Int(number) => (*number).into(),
        Cell::Float(number) => (*number).into(),
        Cell::Decimal(number) => number
            .as_str()
            .parse()
            .map_or_else(|_| handle(Exact(number.clone())), Value::from_int),
        other => other.to_string().into(),
    }
}

/// A script's value as a query's parameter.
pub fn value_cell(value: &Value) -> Result<Cell> {
    if let Some(exact) = value.downcast::<Exact>() {
        return Ok(Cell::Decimal(exact.0.clone()));
    }
    let plain = value.to_plain();
    let simple = plain.as_unit().map(|()| Cell::Null);
    let simple = simple.or_else(|_| plain.as_bool().map(Cell::Bool));
    let simple = simple.or_else(|_| plain.as_int().map(Cell::Int));
    let simple = simple.or_else(|_| plain.as_float().map(Cell::Float));
    simple.or_else(|_| {
        let text = plain
            .expect_text()
            .map_err(|_| value.mismatch("a string, number, boolean or `()` as a parameter"))?;
        Ok(text.as_str().into())
    })
}

/// A decimal. It prints with every digit, and counts as a float in arithmetic.
struct Exact(Decimal);

impl Exact {
    fn without_padding(&self) -> &str {
        let digits = self.0.as_str();
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        }
    }
}

impl Object for Exact {
    fn type_name(&self) -> &str {
        "decimal"
    }

    fn plain(&self) -> Option<Value> {
        Some(self.0.to_f64().into())
    }

    fn text(&self) -> Option<String> {
        Some(self.0.to_string())
    }

    fn equals(&self, other: &dyn Object) -> Option<bool> {
        Some(self.without_padding() == other.downcast_ref::<Self>()?.without_padding())
    }
}
