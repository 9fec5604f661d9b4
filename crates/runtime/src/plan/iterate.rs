//! Walks collections.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use bscript_source::{Code, Fault, limits};

use crate::{Array, Call, Cursor, Object, Result, Value, ValueExt};

/// The walk that `for` makes.
pub fn iterate(call: &mut Call, value: Value) -> Result<Box<dyn Cursor>> {
    if let Some(object) = value.object() {
        if let Some(cursor) = object.clone().cursor(call)? {
            return Ok(cursor);
        }
        if object.count().is_some() {
            return Ok(Box::new(Items {
                object,
                position: 0,
            }));
        }
    }
    let value = match value.try_cast_result::<Array>() {
        Ok(array) => return Ok(Box::new(array.into_iter())),
        Err(value) => value,
    };
    if let Some(range) = value.read_lock::<Range<i64>>() {
        return Ok(Box::new(range.clone().map(Value::from_int)));
    }
    if let Some(range) = value.read_lock::<RangeInclusive<i64>>() {
        return Ok(Box::new(range.clone().map(Value::from_int)));
    }
    if value.to_plain().is_map() {
        return Err(Fault::new(Code::WrongType, "a map is not a list")
            .hint("walk its `keys()` or `values()`")
            .into());
    }
    Ok(Box::new(call.unit.interpreter.collect(value)?.into_iter()))
}

/// Everything that `for` would walk.
pub fn items(call: &mut Call, value: &Value) -> Result<Array> {
    let mut cursor = iterate(call, value.clone())?;
    let mut items = Array::with_capacity(cursor.fewest_left().min(1 << 16));
    while let Some(item) = cursor.next(call)? {
        check_count(items.len() + 1)?;
        items.push(item);
    }
    Ok(items)
}

/// An array of these items, unless they are too many.
pub fn array_of(items: impl Iterator<Item = Result>) -> Result {
    let checked = items
        .enumerate()
        .map(|(position, item)| check_count(position + 1).and(item));
    checked.collect::<Result<Array>>().map(Value::from)
}

/// Refuses to make a list this long.
#[inline]
pub fn check_count(count: usize) -> Result<()> {
    if count > limits::COLLECTION_ITEMS {
        return Err(limits::exceeded("items in one list", limits::COLLECTION_ITEMS).into());
    }
    Ok(())
}

struct Items {
    object: Rc<dyn Object>,
    position: usize,
}

impl Iterator for Items {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.position += 1;
        (self.position <= self.object.count()?).then(|| self.object.item(self.position - 1))?
    }
}
