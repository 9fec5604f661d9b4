//! The operators that give one value.

use std::cmp::Ordering;

use super::streams;
use crate::prelude::*;
use crate::values::long;
use crate::values::number::{Operator, Overflow};
use crate::values::order::Comparer;
use crate::values::sequence::{self, Walk};

/// The receiver's items that pass the predicate, if one is given.
pub fn matching(a: &mut Args) -> Result<Walk> {
    let items = sequence::iterate(a.call, a.this)?;
    if a.count() == 0 {
        Ok(items)
    } else {
        streams::filter(a.call, items, a.values)
    }
}

/// The receiver's items or what the selector makes of them, without nulls.
fn selected(a: &mut Args) -> Result<Walk> {
    let items = sequence::iterate(a.call, a.this)?;
    let items = if a.count() == 0 {
        items
    } else {
        streams::select(a.call, items, a.values)?
    };
    Ok(streams::keep(items, |call, item| {
        call.tick().map(|()| !item.is_unit())
    }))
}

fn found_or_default(a: &Args, found: Option<Value>) -> Result {
    match found {
        None if !a.name.ends_with("OrDefault") => Err(no_element(a.count() > 0)),
        found => ok(found),
    }
}

fn no_element(has_predicate: bool) -> Error {
    exception::invalid_operation(if has_predicate {
        "Sequence contains no matching element"
    } else {
        "Sequence contains no elements"
    })
}

pub fn first(a: &mut Args) -> Result {
    let found = matching(a)?.next(a.call)?;
    found_or_default(a, found)
}

pub fn last(a: &mut Args) -> Result {
    if let Some(count) = sequence::length(a.this).filter(|_| a.count() == 0) {
        return found_or_default(
            a,
            count
                .checked_sub(1)
                .and_then(|last| sequence::item(a.this, last)),
        );
    }
    let (mut items, mut found) = (matching(a)?, None);
    while let Some(item) = items.next(a.call)? {
        found = Some(item);
    }
    found_or_default(a, found)
}

pub fn single(a: &mut Args) -> Result {
    let mut items = matching(a)?;
    let found = items.next(a.call)?;
    if found.is_some() && items.next(a.call)?.is_some() {
        let kind = if a.count() > 0 {
            "matching element"
        } else {
            "element"
        };
        return Err(exception::invalid_operation(format!(
            "Sequence contains more than one {kind}"
        )));
    }
    found_or_default(a, found)
}

pub fn element_at(a: &mut Args) -> Result {
    let found = match usize::try_from(a.int(0)?) {
        Ok(position) if sequence::length(a.this).is_some() => sequence::item(a.this, position),
        Ok(position) => {
            let mut steps = 0..position;
            streams::keep(sequence::iterate(a.call, a.this)?, move |_, _| {
                Ok(Iterator::next(&mut steps).is_none())
            })
            .next(a.call)?
        }
        Err(_) => None,
    };
    if a.name.ends_with("OrDefault") {
        ok(found)
    } else {
        found.ok_or_else(exception::out_of_range)
    }
}

pub fn all(a: &mut Args) -> Result {
    let predicate = a.required(0)?;
    ok(sequence::position(a.call, a.this, |call, item| {
        Ok(!call
            .invoke(predicate, std::slice::from_ref(item))?
            .expect_bool()?)
    })?
    .is_none())
}

pub fn contains(a: &mut Args) -> Result {
    if let ("KeyCollection", 1, Some(keys)) = (a.owner, a.count(), a.this.object()) {
        return ok(keys.contains(a.call, a.at(0))?);
    }
    let (wanted, comparer) = (a.at(0), Comparer::among(a.from(1)));
    ok(sequence::position(a.call, a.this, |call, item| {
        comparer.equates(call, item, wanted)
    })?
    .is_some())
}

pub fn sequence_equal(a: &mut Args) -> Result {
    let (mut others, comparer) = (
        sequence::iterate(a.call, a.required(0)?)?,
        Comparer::among(a.from(1)),
    );
    let differs = |call: &mut Call, item: &Value| {
        others
            .next(call)?
            .map_or(Ok(true), |other| Ok(!comparer.equates(call, item, &other)?))
    };
    ok(sequence::position(a.call, a.this, differs)?.is_none() && others.next(a.call)?.is_none())
}

pub fn count(a: &mut Args) -> Result<usize> {
    if a.count() == 0 {
        return sequence::count(a.call, a.this);
    }
    let items = matching(a)?;
    sequence::exhaust(a.call, items)
}

/// The sum, which starts from `zero`, and how many numbers went into it.
fn total(a: &mut Args, zero: Number) -> Result<(Number, i64)> {
    let (mut items, mut sum, mut count, mut is_single) = (selected(a)?, zero, 0, false);
    while let Some(item) = items.next(a.call)? {
        let number = Number::of(&item).ok_or_else(|| item.mismatch("a number"))?;
        // .NET adds `float`s up as `double`s.
        is_single = number.kind() == Kind::Single;
        let number = if is_single {
            Number::Double(number.to_f64())
        } else {
            number
        };
        (sum, count) = (
            sum.apply(Operator::Add, number, Overflow::Throws)?,
            count + 1,
        );
    }
    Ok((
        if is_single {
            sum.cast(Kind::Single, Overflow::Wraps)?
        } else {
            sum
        },
        count,
    ))
}

pub fn sum(a: &mut Args) -> Result {
    ok(total(a, Number::zero(Kind::Int32))?.0)
}

pub fn average(a: &mut Args) -> Result {
    match total(a, long(0))? {
        (_, 0) if sequence::count(a.call, a.this)? == 0 => Err(no_element(false)),
        (_, 0) => ok(()),
        (sum, count) if sum.kind().is_integer() => ok(sum.to_f64() / count as f64),
        (sum, count) => ok(sum.apply(Operator::Divide, long(count), Overflow::Throws)?),
    }
}

/// `Min` or `Max`; null for no items. Lowered code throws in its place, where the type has no null.
pub fn extreme(a: &mut Args) -> Result {
    let wanted = if a.name == "Min" {
        Ordering::Less
    } else {
        Ordering::Greater
    };
    let mut items = selected(a)?;
    let mut best = items.next(a.call)?;
    while let (Some(current), Some(item)) = (
        &best,
        if best.is_some() {
            items.next(a.call)?
        } else {
            None
        },
    ) {
        if Comparer::Natural.compare(a.call, &item, current)? == wanted {
            best = Some(item);
        }
    }
    ok(best)
}

pub fn aggregate(a: &mut Args) -> Result {
    let mut items = sequence::iterate(a.call, a.this)?;
    let (mut result, fold) = match a.values {
        [_] => (items.next(a.call)?.ok_or_else(|| no_element(false))?, 0),
        _ => (a.at(0).clone(), 1),
    };
    while let Some(item) = items.next(a.call)? {
        result = a.invoke(fold, &[result, item])?;
    }
    if a.count() == 3 {
        a.invoke(2, &[result])
    } else {
        Ok(result)
    }
}
