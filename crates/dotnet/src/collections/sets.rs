//! Sets.

use super::GENERIC;
use super::dictionaries::{CLEAR, comparer};
use super::dictionary::{Dictionary, Part};
use crate::prelude::*;
use crate::values::order::Comparer;
use crate::values::{sequence, string};

pub const TYPES: &[Type] = &[
    Type::new(
        GENERIC,
        "interface ISet<T> : ICollection<T>",
        &[
            row("bool Add(T item);", |a| {
                ok(a.this::<Dictionary>()?.add(a.call, a.at(0), Value::UNIT)?)
            }),
            row("bool Remove(T item);", |a| {
                ok(a.this::<Dictionary>()?.remove(a.call, a.at(0))?)
            }),
            row("bool Contains(T item);", |a| {
                ok(a.this::<Dictionary>()?.contains(a.call, a.at(0))?)
            }),
            CLEAR,
            row("int RemoveWhere(Predicate<T> match);", |a| {
                ok(remove_where(a, |a, item| a.test(0, item))?)
            }),
            row("void UnionWith(IEnumerable<T> other);", |a| {
                let set = a.this::<Dictionary>()?;
                a.items(0)?
                    .iter()
                    .try_for_each(|item| set.add(a.call, item, Value::UNIT).map(drop))
                    .and_then(ok)
            }),
            row("void ExceptWith(IEnumerable<T> other);", |a| {
                let set = a.this::<Dictionary>()?;
                a.items(0)?
                    .iter()
                    .try_for_each(|item| set.remove(a.call, item).map(drop))
                    .and_then(ok)
            }),
            row("void IntersectWith(IEnumerable<T> other);", |a| {
                let other = other(a)?;
                remove_where(a, |a, item| Ok(other.find(a.call, item)?.is_none())).and(ok(()))
            }),
            row("void SymmetricExceptWith(IEnumerable<T> other);", |a| {
                let set = a.this::<Dictionary>()?;
                for item in other(a)?.parts(Part::Keys) {
                    _ = set.remove(a.call, &item)? || set.add(a.call, &item, Value::UNIT)?;
                }
                ok(())
            }),
            row("bool Overlaps(IEnumerable<T> other);", |a| {
                relate(a, |_, shared, _| shared > 0)
            }),
            row("bool SetEquals(IEnumerable<T> other);", |a| {
                relate(a, |own, shared, other| own == shared && other == shared)
            }),
            row("bool IsSubsetOf(IEnumerable<T> other);", |a| {
                relate(a, |own, shared, _| own == shared)
            }),
            row("bool IsSupersetOf(IEnumerable<T> other);", |a| {
                relate(a, |_, shared, other| other == shared)
            }),
            row("bool IsProperSubsetOf(IEnumerable<T> other);", |a| {
                relate(a, |own, shared, other| own == shared && other > shared)
            }),
            row("bool IsProperSupersetOf(IEnumerable<T> other);", |a| {
                relate(a, |own, shared, other| other == shared && own > shared)
            }),
        ],
    ),
    Type::new(
        GENERIC,
        "class HashSet<T> : ISet<T>",
        &[
            row(
                "void new(IEqualityComparer<T> comparer = null); \
                 void new(IEnumerable<T> collection, IEqualityComparer<T> comparer = null);",
                construct,
            ),
            row("IEqualityComparer<T> Comparer;", comparer),
        ],
    ),
    Type::new(
        GENERIC,
        "class SortedSet<T> : ISet<T>",
        &[
            row(
                "void new(IComparer<T> comparer = null); \
                 void new(IEnumerable<T> collection, IComparer<T> comparer = null);",
                construct,
            ),
            row("T Min;", |a| ok(a.this::<Dictionary>()?.item(0))),
            row("T Max;", |a| {
                let set = a.this::<Dictionary>()?;
                ok(set.item(set.len().saturating_sub(1)))
            }),
        ],
    ),
];

pub fn set_of(
    call: &mut Call,
    name: &'static str,
    items: &Value,
    comparer: Comparer,
) -> Result<Dictionary> {
    let set = Dictionary::new(name, comparer);
    sequence::for_each(call, items, |call, item| {
        set.add(call, &item, Value::UNIT).map(drop)
    })?;
    Ok(set)
}

fn construct(a: &mut Args) -> Result {
    let comparer = Comparer::among(a.values);
    match sequence::is_collection(a.at(0)) || string(a.at(0)).is_some() {
        true => set_of(a.call, a.owner, a.at(0), comparer).map(handle),
        false => Ok(handle(Dictionary::new(a.owner, comparer))),
    }
}

/// The argument, as a set like the receiver.
fn other(a: &mut Args) -> Result<Dictionary> {
    let comparer = a.this::<Dictionary>()?.comparer().clone();
    set_of(a.call, a.owner, a.required(0)?, comparer)
}

/// Tests the sizes of the receiver, of what it shares with the argument, and of the argument.
fn relate(a: &mut Args, holds: fn(usize, usize, usize) -> bool) -> Result {
    let (set, other, mut shared) = (a.this::<Dictionary>()?, other(a)?, 0);
    for item in other.parts(Part::Keys) {
        shared += usize::from(set.find(a.call, &item)?.is_some());
    }
    ok(holds(set.len(), shared, other.len()))
}

fn remove_where(a: &mut Args, test: impl Fn(&mut Args, &Value) -> Result<bool>) -> Result<usize> {
    let (set, mut removed) = (a.this::<Dictionary>()?, 0);
    for item in set.parts(Part::Keys).collect::<Vec<_>>() {
        removed += usize::from(test(a, &item)? && set.remove(a.call, &item)?);
    }
    Ok(removed)
}
