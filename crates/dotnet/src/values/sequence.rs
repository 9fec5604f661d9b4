//! `IEnumerable`: walking any sequence, and sequences that compute their items as they are walked.

use bscript_source::{Code, limits};

use super::list::check_count;
use super::record::call_method;
use super::types::table_of;
use super::{string, type_name};
use crate::collections::dictionary::Dictionary;
use crate::prelude::*;

pub type Walk = Box<dyn Cursor>;

struct FromFn<F>(F);

impl<F: FnMut(&mut Call) -> Result<Option<Value>>> Cursor for FromFn<F> {
    fn next(&mut self, call: &mut Call) -> Result<Option<Value>> {
        (self.0)(call)
    }
}

pub fn from_fn(next: impl FnMut(&mut Call) -> Result<Option<Value>> + 'static) -> Walk {
    Box::new(FromFn(next))
}

pub fn walk(items: Vec<Value>) -> Walk {
    Box::new(items.into_iter())
}

/// A sequence that starts afresh each time that it is walked.
struct Deferred(Box<Start>);

type Start = dyn Fn(&mut Call) -> Result<Walk>;

pub fn deferred(start: impl Fn(&mut Call) -> Result<Walk> + 'static) -> Result {
    Ok(handle(Deferred(Box::new(start))))
}

impl Object for Deferred {
    fn type_name(&self) -> &str {
        "IEnumerable"
    }

    fn cursor(self: Rc<Self>, call: &mut Call) -> Result<Option<Walk>> {
        nested(call, &self.0).map(guarded).map(Some)
    }
}

/// Does a step of a sequence that draws on others. Scripts can stack those to any depth.
#[inline]
pub fn nested<T>(call: &mut Call, step: impl FnOnce(&mut Call) -> Result<T>) -> Result<T> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    call.tick()?;
    let depth = DEPTH.get();
    if depth >= limits::QUERY_DEPTH {
        let fault = limits::exceeded("sequences drawing on one another", limits::QUERY_DEPTH);
        return Err(fault
            .hint("call `ToList()` in the loop that stacks them")
            .into());
    }
    DEPTH.set(depth + 1);
    let result = if depth % 8 == 7 {
        stacker::maybe_grow(256 << 10, 2 << 20, || step(call))
    } else {
        step(call)
    };
    DEPTH.set(depth);
    result
}

/// A walk whose steps are [`nested`], and which stays ended once it has ended.
pub fn guarded(walk: Walk) -> Walk {
    Box::new(Guarded(Some(walk)))
}

struct Guarded(Option<Walk>);

impl Cursor for Guarded {
    fn next(&mut self, call: &mut Call) -> Result<Option<Value>> {
        let Some(walk) = &mut self.0 else {
            return Ok(None);
        };
        let item = nested(call, |call| walk.next(call))?;
        if item.is_none() {
            self.0 = None;
        }
        Ok(item)
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        release(self.0.take());
    }
}

/// Whether it is a sequence other than a string.
pub fn is_collection(value: &Value) -> bool {
    let table = table_of(value);
    table.name != "String" && table.is_a("IEnumerable")
}

/// The characters of a string, as .NET counts them.
pub fn characters(text: &str) -> impl Iterator<Item = Value> {
    text.encode_utf16()
        .map(|unit| Number::Integer(Kind::Char, unit.into()).into_value())
}

/// What `foreach` walks in place of a value, which for most is the value itself.
pub fn walkable(call: &mut Call, value: &Value) -> Result {
    if let Some(text) = string(value) {
        return deferred(move |_| {
            let (text, mut offset, mut waiting) = (text.clone(), 0, None);
            Ok(from_fn(move |_| {
                Ok(waiting.take().or_else(|| {
                    let start = offset;
                    offset = text.ceil_char_boundary(start + 1);
                    let mut halves = characters(&text[start..offset]);
                    let first = Iterator::next(&mut halves);
                    waiting = Iterator::next(&mut halves);
                    first
                }))
            }))
        });
    }
    match call_method(call, value, "GetEnumerator", &[])? {
        Some(own) => Ok(own),
        None if value.is_variant() || value.is_array() => Ok(value.clone()),
        None if value.is_map() => Dictionary::from_map(call, "Dictionary", value),
        None if value.is_unit() => Err(exception::null_reference("the sequence")),
        None => Err(Error::new(
            Code::WrongType,
            format!("`{}` is not a sequence", type_name(value)),
        )),
    }
}

pub fn iterate(call: &mut Call, value: &Value) -> Result<Walk> {
    let sequence = walkable(call, value)?;
    call.iterate(&sequence)
}

pub fn items(call: &mut Call, value: &Value) -> Result<Vec<Value>> {
    match value.downcast::<List>() {
        Some(list) => Ok(list.to_vec()),
        None => iterate(call, value).and_then(|walk| drain(call, walk)),
    }
}

pub fn drain(call: &mut Call, mut walk: Walk) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    while let Some(item) = walk.next(call)? {
        items.push(item);
        check_count(items.len())?;
    }
    Ok(items)
}

/// Walks to the end, and counts the items.
pub fn exhaust(call: &mut Call, mut walk: Walk) -> Result<usize> {
    let mut count = 0;
    while walk.next(call)?.is_some() {
        count += 1;
    }
    Ok(count)
}

pub fn for_each(
    call: &mut Call,
    value: &Value,
    mut visit: impl FnMut(&mut Call, Value) -> Result<()>,
) -> Result<()> {
    let mut walk = iterate(call, value)?;
    while let Some(item) = walk.next(call)? {
        call.tick()?;
        visit(call, item)?;
    }
    Ok(())
}

/// Where the first item that passes the test is.
pub fn position(
    call: &mut Call,
    value: &Value,
    mut test: impl FnMut(&mut Call, &Value) -> Result<bool>,
) -> Result<Option<usize>> {
    let (mut walk, mut position) = (iterate(call, value)?, 0);
    while let Some(item) = walk.next(call)? {
        call.tick()?;
        if test(call, &item)? {
            return Ok(Some(position));
        }
        position += 1;
    }
    Ok(None)
}

/// The number of items in a list, whose items [`item`] gives.
pub fn length(value: &Value) -> Option<usize> {
    match value.object() {
        Some(object) => object.count(),
        None => value.as_array_ref().ok().map(|items| items.len()),
    }
}

pub fn item(list: &Value, position: usize) -> Option<Value> {
    match list.object() {
        Some(object) => object.item(position),
        None => list.as_array_ref().ok()?.get(position).cloned(),
    }
}

/// The number of items, found without a walk where that can be.
pub fn count(call: &mut Call, value: &Value) -> Result<usize> {
    let entries = || {
        value
            .downcast::<Dictionary>()
            .map(|dictionary| dictionary.len())
    };
    match length(value)
        .or_else(entries)
        .or_else(|| value.as_map_ref().ok().map(|map| map.len()))
    {
        Some(count) => Ok(count),
        None => iterate(call, value).and_then(|walk| exhaust(call, walk)),
    }
}
