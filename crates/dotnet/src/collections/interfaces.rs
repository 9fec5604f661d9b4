//! What collections have in common, their enumerators and their comparers.

use super::GENERIC;
use super::searching;
use crate::prelude::*;
use crate::values::equality::{Keys, hash_code};
use crate::values::order::{Comparer, StringRule};
use crate::values::sequence::{self, Walk};
use crate::values::string;

pub const TYPES: &[Type] = &[
    Type::new(
        GENERIC,
        "interface IEnumerator<T> : IDisposable",
        &[
            row("bool MoveNext();", |a| {
                let enumerator = a.this::<Enumerator>()?;
                ok(enumerator.advance(a.call)?.is_some())
            }),
            row("T Current;", |a| {
                ok(&*a.this::<Enumerator>()?.current.borrow())
            }),
        ],
    ),
    Type::new(
        GENERIC,
        "interface IReadOnlyCollection<T> : IEnumerable<T>",
        &[row("int Count;", |a| ok(sequence::count(a.call, a.this)?))],
    ),
    Type::new(
        GENERIC,
        "interface ICollection<T> : IReadOnlyCollection<T>",
        &[
            row("void Add(T item);", |a| {
                resizable(a)?
                    .change(|items| items.push_back(a.at(0).clone()))
                    .and_then(ok)
            }),
            row("bool Remove(T item);", |a| {
                let (list, found) = (
                    resizable(a)?,
                    searching::first_equal(a.call, a.this, a.at(0))?,
                );
                ok(list.change(|items| items.remove(found?))?.is_some())
            }),
            row("void Clear();", |a| {
                resizable(a)?.change(std::mem::take).and(ok(()))
            }),
            row("void CopyTo(T[] array, int index = 0);", |a| {
                let items = sequence::items(a.call, a.this)?;
                let start = if a.count() > 1 {
                    a.size(1, usize::MAX)?
                } else {
                    0
                };
                a.object::<List>(0)?.overwrite(start, items)
            }),
        ],
    ),
    Type::new(
        GENERIC,
        "interface IReadOnlyList<T> : IReadOnlyCollection<T>",
        &[row("T Item(int index);", item)],
    ),
    Type::new(
        GENERIC,
        "interface IList<T> : ICollection<T>, IReadOnlyList<T>",
        &[
            row("T Item(int index);", item).set(|a| {
                match a.this::<List>()?.put(a.int(0)? as usize, a.last())? {
                    true => ok(()),
                    false => Err(no_such_item(a)),
                }
            }),
            row("int IndexOf(T item);", |a| {
                crate::values::position(searching::first_equal(a.call, a.this, a.at(0))?)
            }),
            row("void Insert(int index, T item);", |a| {
                let list = resizable(a)?;
                let position = a.size(0, list.len())?;
                list.change(|items| items.insert(position, a.at(1).clone()))
                    .and_then(ok)
            }),
            row("void RemoveAt(int index);", |a| {
                let position = a.size(0, usize::MAX)?;
                resizable(a)?
                    .change(|items| items.remove(position))?
                    .ok_or_else(exception::out_of_range)
                    .and(ok(()))
            }),
        ],
    ),
    Type::new(
        GENERIC,
        "interface IComparer<T>",
        &[row("int Compare(T x, T y);", |a| {
            match (
                &*a.this::<Comparer>()?,
                string(a.at(0)).zip(string(a.at(1))),
            ) {
                (Comparer::Strings(rule), Some((left, right))) => {
                    ok(rule.difference(&left, &right))
                }
                (comparer, _) => ok(comparer.compare(a.call, a.at(0), a.at(1))?),
            }
        })],
    ),
    Type::new(
        GENERIC,
        "interface IEqualityComparer<T>",
        &[
            row("bool Equals(T x, T y);", |a| {
                ok(a.this::<Comparer>()?.equates(a.call, a.at(0), a.at(1))?)
            }),
            row("int GetHashCode(T obj);", |a| {
                let keys = Keys::new(Comparer::clone(&*a.this()?));
                ok(hash_code(a.call, &keys, a.at(0))?)
            }),
        ],
    ),
    Type::new(
        GENERIC,
        "class Comparer<T> : IComparer<T>, IEqualityComparer<T>",
        &[
            row("static Comparer<T> Default;", |_| {
                Ok(handle(Comparer::Natural))
            }),
            row(
                "static Comparer<T> Create(Comparison<T> comparison);",
                |a| Ok(handle(Comparer::Script(a.required(0)?.clone()))),
            ),
        ],
    ),
    Type::new(
        GENERIC,
        "class EqualityComparer<T> : IEqualityComparer<T>",
        &[row("static IEqualityComparer<T> Default;", |_| {
            Ok(handle(Comparer::Natural))
        })],
    ),
    Type::new(
        "System",
        "class StringComparer : IComparer<string>, IEqualityComparer<string>",
        &[row(
            "static StringComparer Ordinal; \
             static StringComparer OrdinalIgnoreCase; \
             static StringComparer InvariantCulture; \
             static StringComparer InvariantCultureIgnoreCase; \
             static StringComparer CurrentCulture; \
             static StringComparer CurrentCultureIgnoreCase;",
            |a| {
                let rule = if a.name.starts_with("Ordinal") {
                    StringRule::ORDINAL
                } else {
                    StringRule::CULTURE
                };
                Ok(handle(Comparer::Strings(StringRule(
                    rule.0 + i64::from(a.name.ends_with("IgnoreCase")),
                ))))
            },
        )],
    ),
];

/// The receiver, if it is a list that can grow and shrink.
pub fn resizable(a: &Args) -> Result<Rc<List>> {
    match a.this::<List>()? {
        list if list.type_name() == "Array" => Err(throw(
            "NotSupportedException",
            "Collection was of a fixed size.",
        )),
        list => Ok(list),
    }
}

fn item(a: &mut Args) -> Result {
    let Some(Number::Integer(_, position)) = Number::of(a.at(0)) else {
        return a.call.index(a.this, a.at(0));
    };
    let found = usize::try_from(position)
        .ok()
        .and_then(|position| sequence::item(a.this, position));
    found.ok_or_else(|| no_such_item(a))
}

fn no_such_item(a: &Args) -> Error {
    match a.owner {
        "Array" => exception::outside_array(),
        _ => throw(
            "ArgumentOutOfRangeException",
            "Index was out of range. Must be non-negative and less than the size of the \
             collection.\r\nParameter name: index",
        ),
    }
}

/// A walk that the script steps through itself.
pub struct Enumerator {
    /// Absent while a step is under way.
    walk: Cell<Option<Walk>>,
    current: RefCell<Value>,
}

impl Enumerator {
    pub fn over(walk: Walk) -> Value {
        handle(Self {
            walk: Cell::new(Some(sequence::guarded(walk))),
            current: RefCell::default(),
        })
    }

    fn advance(&self, call: &mut Call) -> Result<Option<Value>> {
        let Some(mut walk) = self.walk.take() else {
            return Ok(None);
        };
        let item = walk.next(call)?;
        self.walk.set(item.is_some().then_some(walk));
        *self.current.borrow_mut() = item.clone().unwrap_or_default();
        Ok(item)
    }
}

impl Object for Enumerator {
    fn type_name(&self) -> &str {
        "IEnumerator"
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Walk>> {
        Ok(Some(sequence::from_fn(move |call| self.advance(call))))
    }
}
