//! The operators that hand on one item at a time.

use super::{Selector, lazy};
use crate::prelude::*;
use crate::values::cast::cast;
use crate::values::number::Overflow;
use crate::values::sequence::{self, Walk, from_fn};
use crate::values::types::TypeOf;

pub fn keep(
    mut items: Walk,
    mut test: impl FnMut(&mut Call, &Value) -> Result<bool> + 'static,
) -> Walk {
    from_fn(move |call| {
        let mut item = Value::UNIT;
        while items.next_into(call, &mut item)? {
            if test(call, &item)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    })
}

pub fn map(mut items: Walk, mut change: impl FnMut(&mut Call, Value) -> Result + 'static) -> Walk {
    from_fn(move |call| items.next(call)?.map(|item| change(call, item)).transpose())
}

/// Walks the sequence that each item has. `combine` is called with the item and each of those.
pub fn flatten(
    mut items: Walk,
    mut sequence_of: impl FnMut(&mut Call, &Value) -> Result + 'static,
    combine: Option<Value>,
) -> Walk {
    let (mut outer, mut inner) = (Value::UNIT, sequence::walk(Vec::new()));
    from_fn(move |call| {
        loop {
            match (inner.next(call)?, &combine) {
                (Some(item), Some(combine)) => {
                    return call.invoke(combine, &[outer.clone(), item]).map(Some);
                }
                (Some(item), None) => return Ok(Some(item)),
                (None, _) => {
                    let Some(next) = items.next(call)? else {
                        return Ok(None);
                    };
                    let sequence = sequence_of(call, &next)?;
                    (outer, inner) = (next, sequence::iterate(call, &sequence)?);
                }
            }
        }
    })
}

pub fn filter(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let mut predicate = Selector::new(call, &given[0])?;
    Ok(keep(items, move |call, item| predicate.test(call, item)))
}

pub fn select(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let mut selector = Selector::new(call, &given[0])?;
    Ok(map(items, move |call, item| selector.apply(call, &item)))
}

pub fn select_many(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let mut selector = Selector::new(call, &given[0])?;
    Ok(flatten(
        items,
        move |call, item| selector.apply(call, item),
        given.get(1).cloned(),
    ))
}

pub fn of_type(_: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let wanted = TypeOf::argument(&given[0])?;
    Ok(keep(items, move |_, item| {
        Ok(!item.is_unit() && wanted.includes(item))
    }))
}

pub fn cast_each(_: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let wanted = TypeOf::argument(&given[0])?;
    Ok(map(items, move |call, item| {
        cast(call, &item, &wanted, Overflow::Wraps)
    }))
}

/// A count, where less than none is none.
fn amount(count: &Value) -> Result<usize> {
    Ok(count.expect_int()?.try_into().unwrap_or(0))
}

pub fn take(_: &mut Call, mut items: Walk, given: &[Value]) -> Result<Walk> {
    let mut steps = 0..amount(&given[0])?;
    Ok(from_fn(move |call| {
        if Iterator::next(&mut steps).is_some() {
            items.next(call)
        } else {
            Ok(None)
        }
    }))
}

pub fn skip(a: &mut Args) -> Result {
    // Jumping in keeps `Skip(i).Take(n)` in a loop linear.
    if let Some(list) = a.this.downcast::<List>() {
        let start = amount(a.at(0))?;
        return sequence::deferred(move |_| Ok(list.clone().walk_from(start)));
    }
    lazy(a, |_, items, given| {
        let mut steps = 0..amount(&given[0])?;
        Ok(keep(items, move |_, _| {
            Ok(Iterator::next(&mut steps).is_none())
        }))
    })
}

pub fn take_while(call: &mut Call, mut items: Walk, given: &[Value]) -> Result<Walk> {
    let mut predicate = Selector::new(call, &given[0])?;
    Ok(from_fn(move |call| match items.next(call)? {
        Some(item) if predicate.test(call, &item)? => Ok(Some(item)),
        _ => Ok(None),
    }))
}

pub fn skip_while(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let (mut predicate, mut has_begun) = (Selector::new(call, &given[0])?, false);
    Ok(keep(items, move |call, item| {
        has_begun = has_begun || !predicate.test(call, item)?;
        Ok(has_begun)
    }))
}

/// All but the last `count` items, and those.
pub fn split_end(call: &mut Call, items: Walk, count: &Value) -> Result<(Vec<Value>, Vec<Value>)> {
    let mut items = sequence::drain(call, items)?;
    let end = items.split_off(items.len().saturating_sub(amount(count)?));
    Ok((items, end))
}

pub fn chain(mut items: Walk, second: Value) -> Walk {
    let mut second = Some(second);
    from_fn(move |call| match items.next(call)? {
        None if let Some(second) = second.take() => {
            items = sequence::iterate(call, &second)?;
            items.next(call)
        }
        item => Ok(item),
    })
}

pub fn put_back(mut first: Option<Value>, mut rest: Walk) -> Walk {
    from_fn(move |call| {
        first
            .take()
            .map_or_else(|| rest.next(call), |first| Ok(Some(first)))
    })
}

pub fn zip(call: &mut Call, mut items: Walk, given: &[Value]) -> Result<Walk> {
    let (mut others, combine) = (sequence::iterate(call, &given[0])?, given[1].clone());
    Ok(from_fn(move |call| match items.next(call)? {
        Some(item) if let Some(other) = others.next(call)? => {
            call.invoke(&combine, &[item, other]).map(Some)
        }
        _ => Ok(None),
    }))
}
