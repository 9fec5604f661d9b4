//! The operators that file items under keys. Each hashes once, so all are linear.

use rustc_hash::FxHashSet;

use super::streams::{flatten, keep, map};
use crate::collections::dictionary::{Dictionary, Part, add_new};
use crate::prelude::*;
use crate::values::equality::{Key, Keys};
use crate::values::list::check_count;
use crate::values::order::Comparer;
use crate::values::sequence::{self, Walk};

pub struct Group {
    pub key: Value,
    items: List,
}

impl Object for Group {
    fn type_name(&self) -> &str {
        "IGrouping"
    }

    fn count(&self) -> Option<usize> {
        self.items.count()
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.items.item(position)
    }
}

/// The delegate after the key selector that takes this many arguments.
fn delegate<'a>(call: &Call, given: &'a [Value], arity: usize) -> Option<&'a Value> {
    given[1..]
        .iter()
        .find(|value| call.arity(value) == Some(arity))
}

/// Calls `file` with each item's key and element. `given` is the selectors for those.
fn for_each_keyed(
    call: &mut Call,
    mut items: Walk,
    given: &[Value],
    mut file: impl FnMut(&mut Call, Value, Value) -> Result<()>,
) -> Result<()> {
    let (element, mut count) = (delegate(call, given, 1), 0);
    while let Some(item) = items.next(call)? {
        count += 1;
        check_count(count)?;
        let key = call.invoke(&given[0], std::slice::from_ref(&item))?;
        let element = if let Some(element) = element {
            call.invoke(element, &[item])?
        } else {
            item
        };
        file(call, key, element)?;
    }
    Ok(())
}

pub fn to_dictionary(a: &mut Args) -> Result {
    let (dictionary, items) = (
        Dictionary::new("Dictionary", Comparer::among(a.values)),
        sequence::iterate(a.call, a.this)?,
    );
    for_each_keyed(a.call, items, a.values, |call, key, element| {
        add_new(call, &dictionary, &key, element)
    })?;
    Ok(handle(dictionary))
}

/// The groups by their keys, in the order in which those first come.
pub fn lookup(call: &mut Call, items: Walk, given: &[Value]) -> Result<Dictionary> {
    let groups = Dictionary::new("ILookup", Comparer::among(given));
    for_each_keyed(call, items, given, |call, key, element| {
        match groups
            .find(call, &key)?
            .and_then(|group| group.downcast::<Group>())
        {
            Some(group) => group.items.change(|items| items.push_back(element)),
            None => groups.put(
                call,
                &key,
                handle(Group {
                    key: key.clone(),
                    items: List::new("List", [element]),
                }),
            ),
        }
    })?;
    Ok(groups)
}

pub fn members(call: &mut Call, lookup: &Dictionary, key: &Value) -> Result {
    Ok(lookup
        .find(call, key)?
        .unwrap_or_else(|| array::<Value>([])))
}

pub fn group_by(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let groups = sequence::walk(lookup(call, items, given)?.parts(Part::Values).collect());
    let Some(summarise) = delegate(call, given, 2).cloned() else {
        return Ok(groups);
    };
    Ok(map(groups, move |call, group| {
        let key = group.downcast::<Group>().map(|group| group.key.clone());
        call.invoke(&summarise, &[key.unwrap_or_default(), group])
    }))
}

/// For the arguments of a join, what finds the inner items for an outer one. A null key finds none.
fn partners(
    call: &mut Call,
    given: &[Value],
) -> Result<impl FnMut(&mut Call, &Value) -> Result + use<>> {
    let (inner, outer_key) = (sequence::iterate(call, &given[0])?, given[1].clone());
    let groups = lookup(
        call,
        inner,
        &[given[2].clone(), given.get(4).cloned().unwrap_or_default()],
    )?;
    Ok(move |call: &mut Call, item: &Value| {
        match call.invoke(&outer_key, std::slice::from_ref(item))? {
            key if key.is_unit() => Ok(array::<Value>([])),
            key => members(call, &groups, &key),
        }
    })
}

pub fn join(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    Ok(flatten(
        items,
        partners(call, given)?,
        Some(given[3].clone()),
    ))
}

pub fn group_join(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let (mut partners, combine) = (partners(call, given)?, given[3].clone());
    Ok(map(items, move |call, item| {
        let found = partners(call, &item)?;
        call.invoke(&combine, &[item, found])
    }))
}

/// The keys of the items that have been met.
struct Seen(Keys, FxHashSet<Key>);

impl Seen {
    fn new(given: &[Value]) -> Self {
        Self(Keys::new(Comparer::among(given)), FxHashSet::default())
    }

    fn of_second(call: &mut Call, given: &[Value]) -> Result<Self> {
        let mut seen = Self::new(given);
        sequence::for_each(call, &given[0], |call, item| {
            seen.add(call, &item).map(drop)
        })?;
        Ok(seen)
    }

    fn add(&mut self, call: &mut Call, item: &Value) -> Result<bool> {
        check_count(self.1.len())?;
        Ok(self.1.insert(self.0.key(call, item)?))
    }
}

pub fn distinct(items: Walk, given: &[Value]) -> Walk {
    let mut seen = Seen::new(given);
    keep(items, move |call, item| seen.add(call, item))
}

pub fn except(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let mut seen = Seen::of_second(call, given)?;
    Ok(keep(items, move |call, item| seen.add(call, item)))
}

pub fn intersect(call: &mut Call, items: Walk, given: &[Value]) -> Result<Walk> {
    let Seen(keys, mut waiting) = Seen::of_second(call, given)?;
    Ok(keep(items, move |call, item| {
        Ok(waiting.remove(&keys.key(call, item)?))
    }))
}
