//! `IEnumerable`: walking any sequence, and sequences that compute their items as they are walked.

use bscript_source::{Code, limits};

use super::list::check_count;
use super::record::call_method;
use super::types::table_of;
use super::{string, type_name};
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
pub struct Deferred {
    start: Box<dyn Fn(&mut Call) -> Result<Walk>>,
    /// How many deferred sequences it is stacked on.
    depth: usize,
}

/// Deep enough that the stack is worth watching.
const TALL: usize = 32;

/// A sequence over `sources`, which are only looked at for how deeply they are stacked.
pub fn deferred(sources: &[&Value], start: impl Fn(&mut Call) -> Result<Walk> + 'static) -> Result {
    let depths = sources
        .iter()
        .filter_map(|source| source.downcast::<Deferred>())
        .map(|source| source.depth + 1);
    let depth = depths.max().unwrap_or(0);
    if depth > limits::QUERY_DEPTH {
        let fault = limits::exceeded("LINQ operators on top of one another", limits::QUERY_DEPTH);
        return Err(fault
            .hint("call `ToList()` in the loop that adds them")
            .into());
    }
    Ok(handle(Deferred {
        start: Box::new(start),
        depth,
    }))
}

impl Object for Deferred {
    fn type_name(&self) -> &str {
        "IEnumerable"
    }

    fn cursor(self: Rc<Self>, call: &mut Call) -> Result<Option<Walk>> {
        fn with_room<T>(work: impl FnOnce() -> T) -> T {
            stacker::maybe_grow(256 << 10, 2 << 20, work)
        }
        if self.depth < TALL {
            return (self.start)(call).map(Some);
        }
        let mut items = with_room(|| (self.start)(call))?;
        Ok(Some(from_fn(move |call| with_room(|| items.next(call)))))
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
        return Ok(array(characters(&text)));
    }
    if let Some(own) = call_method(call, value, "GetEnumerator", &[])? {
        return Ok(own);
    }
    match table_of(value) {
        _ if value.is_unit() => Err(exception::null_reference("the sequence")),
        table if table.is_a("IDictionary") => {
            crate::collections::dictionary::Dictionary::of(call, value)
                .map(|pairs| Value::from_object(pairs))
        }
        _ if value.is_variant() || value.is_array() => Ok(value.clone()),
        _ => Err(Error::new(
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
    if let Some(list) = value.downcast::<List>() {
        return Ok(list.to_vec());
    }
    let (mut walk, mut items) = (iterate(call, value)?, Vec::new());
    while let Some(item) = walk.next(call)? {
        call.tick()?;
        check_count(items.len())?;
        items.push(item);
    }
    Ok(items)
}
