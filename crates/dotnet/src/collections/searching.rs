//! The searches and sorts that `List` has as methods, and `Array` as static methods.

use std::cmp::Ordering;
use std::ops::Range;

use crate::prelude::*;
use crate::values::order::Comparer;
use crate::values::{position, sequence, sort};

pub fn first_equal(call: &mut Call, source: &Value, wanted: &Value) -> Result<Option<usize>> {
    sequence::position(call, source, |call, item| {
        Comparer::Natural.equates(call, item, wanted)
    })
}

/// The list, and the position of the first argument after it.
fn subject(a: &Args) -> Result<(Rc<List>, usize)> {
    if a.this.is_unit() {
        Ok((a.object(0)?, 1))
    } else {
        Ok((a.this()?, 0))
    }
}

/// The first or last position that passes the test, as the member's name says. A start and a count
/// may be given from the argument `at` on; a search from the back counts backwards.
fn search(
    a: &mut Args,
    at: usize,
    mut test: impl FnMut(&mut Args, &Value) -> Result<bool>,
) -> Result<Option<usize>> {
    let (list, is_backwards) = (subject(a)?.0, a.name.contains("Last"));
    let range = if is_backwards && a.at(at).is_int() && list.len() > 0 {
        let end = a.size(at, list.len() - 1)? + 1;
        end - if a.at(at + 1).is_int() {
            a.size(at + 1, end)?
        } else {
            end
        }..end
    } else {
        a.range(at, list.len())?
    };
    for step in 0..range.len() {
        a.call.tick()?;
        let position = if is_backwards {
            range.end - 1 - step
        } else {
            range.start + step
        };
        if test(a, &list.item(position).ok_or_else(exception::modified)?)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn matching(a: &mut Args) -> Result<Option<usize>> {
    let (first, test) = (subject(a)?.1, a.count() - 1);
    search(a, first, |a, item| a.test(test, item))
}

pub fn index_of(a: &mut Args) -> Result {
    let wanted = subject(a)?.1;
    position(search(a, wanted + 1, |a, item| {
        Comparer::Natural.equates(a.call, item, a.at(wanted))
    })?)
}

pub fn find_index(a: &mut Args) -> Result {
    position(matching(a)?)
}

pub fn find(a: &mut Args) -> Result {
    let list = subject(a)?.0;
    ok(matching(a)?.and_then(|position| list.item(position)))
}

pub fn exists(a: &mut Args) -> Result {
    ok(matching(a)?.is_some())
}

pub fn true_for_all(a: &mut Args) -> Result {
    let test = subject(a)?.1;
    ok(search(a, test, |a, item| Ok(!a.test(test, item)?))?.is_none())
}

/// Calls the delegate with each item, and makes a list of the same type of what `keep` gives.
fn gather(a: &mut Args, keep: fn(Value, Value) -> Result<Option<Value>>) -> Result {
    let (list, delegate) = subject(a)?;
    let mut kept = Vec::new();
    for item in list.to_vec() {
        let result = a.invoke(delegate, std::slice::from_ref(&item))?;
        kept.extend(keep(item, result)?);
    }
    Ok(List::of(a.owner, kept))
}

pub fn find_all(a: &mut Args) -> Result {
    gather(a, |item, verdict| {
        Ok(verdict.expect_bool()?.then_some(item))
    })
}

pub fn convert_all(a: &mut Args) -> Result {
    gather(a, |_, converted| Ok(Some(converted)))
}

pub fn for_each(a: &mut Args) -> Result {
    let (list, action) = subject(a)?;
    let action = a.required(action)?;
    sequence::for_each(a.call, &Value::from_object(list), |call, item| {
        call.invoke(action, &[item]).map(drop)
    })
    .and_then(ok)
}

pub fn reverse(a: &mut Args) -> Result {
    let (list, first) = subject(a)?;
    let range = a.range(first, list.len())?;
    list.change(|items| items.make_contiguous()[range].reverse())
        .and_then(ok)
}

pub fn sort(a: &mut Args) -> Result {
    let (list, first) = subject(a)?;
    let companion = a.at(first).downcast::<List>();
    let range = a.range(first + usize::from(companion.is_some()), list.len())?;
    let comparer = match a.call.arity(a.last()) {
        Some(_) => Comparer::Script(a.last().clone()),
        None => Comparer::among(a.values),
    };
    let order = sort::order_of(a.call, &list.slice(range.clone())?, &comparer)?;
    for list in std::iter::once(list).chain(companion) {
        let items = list.slice(range.clone())?;
        _ = list.overwrite(
            range.start,
            order.iter().map(|&from| items[from].clone()).collect(),
        )?;
    }
    ok(())
}

pub fn binary_search(a: &mut Args) -> Result {
    let (list, wanted) = subject(a)?;
    let comparer = Comparer::among(a.from(wanted + 1));
    let found = bisect(0..list.len(), |middle| {
        comparer.compare(a.call, &list.item(middle).unwrap_or_default(), a.at(wanted))
    })?;
    ok(found.map_or_else(|gap| !(gap as i64), |position| position as i64))
}

/// The position that compares equal, or else the gap. It probes where .NET does.
pub fn bisect(
    mut range: Range<usize>,
    mut compare: impl FnMut(usize) -> Result<Ordering>,
) -> Result<std::result::Result<usize, usize>> {
    while !range.is_empty() {
        let middle = range.start + (range.len() - 1) / 2;
        match compare(middle)? {
            Ordering::Equal => return Ok(Ok(middle)),
            Ordering::Less => range.start = middle + 1,
            Ordering::Greater => range.end = middle,
        }
    }
    Ok(Err(range.start))
}
