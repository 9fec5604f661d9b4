//! LINQ. An operator that gives a sequence does nothing until that is walked, as in .NET.

mod groups;
mod ordering;
mod streams;
mod totals;

use super::GENERIC;
use super::dictionary::Dictionary;
use super::interfaces::Enumerator;
use super::sets::set_of;
use crate::prelude::*;
use crate::values::list::element_type;
use crate::values::order::Comparer;
use crate::values::sequence::{self, Walk};

pub const TYPES: &[Type] = &[
    Type::new(
        GENERIC,
        "interface IEnumerable<T>",
        &[
            row("IEnumerator<T> GetEnumerator();", |a| {
                sequence::iterate(a.call, a.this).map(Enumerator::over)
            }),
            row(
                "IEnumerable<T> AsEnumerable(); IEnumerable<T> AsQueryable();",
                |a| lazy(a, |_, items, _| Ok(items)),
            ),
            row(
                "IEnumerable<T> Where(Func<T, bool> predicate); \
                 IEnumerable<T> Where(Func<T, int, bool> predicate);",
                |a| lazy(a, streams::filter),
            ),
            row(
                "IEnumerable<R> Select<R>(Func<T, R> selector); \
                 IEnumerable<R> Select<R>(Func<T, int, R> selector);",
                |a| lazy(a, streams::select),
            ),
            row(
                "IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> selector); \
                 IEnumerable<R> SelectMany<R>(Func<T, int, IEnumerable<R>> selector); \
                 IEnumerable<R> SelectMany<C, R>(Func<T, IEnumerable<C>> collectionSelector, \
                     Func<T, C, R> resultSelector); \
                 IEnumerable<R> SelectMany<C, R>(Func<T, int, IEnumerable<C>> collectionSelector, \
                     Func<T, C, R> resultSelector);",
                |a| lazy(a, streams::select_many),
            ),
            row("IEnumerable<R> OfType<R>();", |a| lazy(a, streams::of_type)),
            row("IEnumerable<R> Cast<R>();", |a| lazy(a, streams::cast_each)),
            row("IEnumerable<T> Take(int count);", |a| {
                lazy(a, streams::take)
            }),
            row("IEnumerable<T> Skip(int count);", streams::skip),
            row(
                "IEnumerable<T> TakeWhile(Func<T, bool> predicate); \
                 IEnumerable<T> TakeWhile(Func<T, int, bool> predicate);",
                |a| lazy(a, streams::take_while),
            ),
            row(
                "IEnumerable<T> SkipWhile(Func<T, bool> predicate); \
                 IEnumerable<T> SkipWhile(Func<T, int, bool> predicate);",
                |a| lazy(a, streams::skip_while),
            ),
            row("IEnumerable<T> TakeLast(int count);", |a| {
                lazy(a, |call, items, given| {
                    Ok(sequence::walk(
                        streams::split_end(call, items, &given[0])?.1,
                    ))
                })
            }),
            row("IEnumerable<T> SkipLast(int count);", |a| {
                lazy(a, |call, items, given| {
                    Ok(sequence::walk(
                        streams::split_end(call, items, &given[0])?.0,
                    ))
                })
            }),
            row("IEnumerable<T> Concat(IEnumerable<T> second);", |a| {
                lazy(a, |_, items, given| {
                    Ok(streams::chain(items, given[0].clone()))
                })
            }),
            row("IEnumerable<T> Append(T element);", |a| {
                lazy(a, |_, items, given| Ok(streams::chain(items, array(given))))
            }),
            row("IEnumerable<T> Prepend(T element);", |a| {
                lazy(a, |_, items, given| {
                    Ok(streams::put_back(given.first().cloned(), items))
                })
            }),
            row(
                "IEnumerable<T> DefaultIfEmpty(T defaultValue = default);",
                |a| {
                    lazy(a, |call, mut items, given| {
                        Ok(streams::put_back(
                            Some(
                                items
                                    .next(call)?
                                    .or(given.first().cloned())
                                    .unwrap_or_default(),
                            ),
                            items,
                        ))
                    })
                },
            ),
            row(
                "IEnumerable<R> Zip<S, R>(IEnumerable<S> second, Func<T, S, R> resultSelector);",
                |a| lazy(a, streams::zip),
            ),
            row("IEnumerable<T> Reverse();", |a| {
                lazy(a, |call, items, _| {
                    Ok(Box::new(sequence::drain(call, items)?.into_iter().rev()))
                })
            }),
            row(
                "IOrderedEnumerable<T> OrderBy<K>(Func<T, K> keySelector, \
                     IComparer<K> comparer = null); \
                 IOrderedEnumerable<T> OrderByDescending<K>(Func<T, K> keySelector, \
                     IComparer<K> comparer = null);",
                ordering::order_by,
            ),
            row(
                "IEnumerable<T> Distinct(IEqualityComparer<T> comparer = null);",
                |a| lazy(a, |_, items, given| Ok(groups::distinct(items, given))),
            ),
            row(
                "IEnumerable<T> Union(IEnumerable<T> second, \
                     IEqualityComparer<T> comparer = null);",
                |a| {
                    lazy(a, |_, items, given| {
                        Ok(groups::distinct(
                            streams::chain(items, given[0].clone()),
                            given,
                        ))
                    })
                },
            ),
            row(
                "IEnumerable<T> Intersect(IEnumerable<T> second, \
                     IEqualityComparer<T> comparer = null);",
                |a| lazy(a, groups::intersect),
            ),
            row(
                "IEnumerable<T> Except(IEnumerable<T> second, \
                     IEqualityComparer<T> comparer = null);",
                |a| lazy(a, groups::except),
            ),
            row(
                "IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> keySelector, \
                     IEqualityComparer<K> comparer = null); \
                 IEnumerable<IGrouping<K, E>> GroupBy<K, E>(Func<T, K> keySelector, \
                     Func<T, E> elementSelector, IEqualityComparer<K> comparer = null); \
                 IEnumerable<R> GroupBy<K, R>(Func<T, K> keySelector, Func<K, \
                     IEnumerable<T>, R> resultSelector, IEqualityComparer<K> comparer = null); \
                 IEnumerable<R> GroupBy<K, E, R>(Func<T, K> keySelector, \
                     Func<T, E> elementSelector, Func<K, IEnumerable<E>, R> resultSelector, \
                     IEqualityComparer<K> comparer = null);",
                |a| lazy(a, groups::group_by),
            ),
            row(
                "IEnumerable<R> Join<I, K, R>(IEnumerable<I> inner, Func<T, K> outerKeySelector, \
                     Func<I, K> innerKeySelector, Func<T, I, R> resultSelector, \
                     IEqualityComparer<K> comparer = null);",
                |a| lazy(a, groups::join),
            ),
            row(
                "IEnumerable<R> GroupJoin<I, K, R>(IEnumerable<I> inner, \
                     Func<T, K> outerKeySelector, Func<I, K> innerKeySelector, Func<T, \
                     IEnumerable<I>, R> resultSelector, IEqualityComparer<K> comparer = null);",
                |a| lazy(a, groups::group_join),
            ),
            row("DataTable CopyToDataTable();", crate::data::copy_to_table),
            row("List<T> ToList();", |a| {
                Ok(List::of("List", sequence::items(a.call, a.this)?))
            }),
            row("T[] ToArray();", |a| {
                Ok(handle(
                    List::new("Array", sequence::items(a.call, a.this)?)
                        .of_element(element_type(a.this)),
                ))
            }),
            row(
                "HashSet<T> ToHashSet(IEqualityComparer<T> comparer = null);",
                |a| set_of(a.call, "HashSet", a.this, Comparer::among(a.values)).map(handle),
            ),
            row(
                "Dictionary<K, T> ToDictionary<K>(Func<T, K> keySelector, \
                     IEqualityComparer<K> comparer = null); \
                 Dictionary<K, E> ToDictionary<K, E>(Func<T, K> keySelector, \
                     Func<T, E> elementSelector, IEqualityComparer<K> comparer = null);",
                groups::to_dictionary,
            ),
            row(
                "ILookup<K, T> ToLookup<K>(Func<T, K> keySelector, \
                     IEqualityComparer<K> comparer = null); \
                 ILookup<K, E> ToLookup<K, E>(Func<T, K> keySelector, Func<T, E> elementSelector, \
                     IEqualityComparer<K> comparer = null);",
                |a| {
                    let items = sequence::iterate(a.call, a.this)?;
                    groups::lookup(a.call, items, a.values).map(handle)
                },
            ),
            row(
                "T First(Func<T, bool> predicate = null); \
                 T FirstOrDefault(Func<T, bool> predicate = null);",
                totals::first,
            ),
            row(
                "T Last(Func<T, bool> predicate = null); \
                 T LastOrDefault(Func<T, bool> predicate = null);",
                totals::last,
            ),
            row(
                "T Single(Func<T, bool> predicate = null); \
                 T SingleOrDefault(Func<T, bool> predicate = null);",
                totals::single,
            ),
            row(
                "T ElementAt(int index); T ElementAtOrDefault(int index);",
                totals::element_at,
            ),
            row("bool Any(Func<T, bool> predicate = null);", |a| {
                ok(totals::matching(a)?.next(a.call)?.is_some())
            }),
            row("bool All(Func<T, bool> predicate);", totals::all),
            row(
                "bool Contains(T value, IEqualityComparer<T> comparer = null);",
                totals::contains,
            ),
            row(
                "bool SequenceEqual(IEnumerable<T> second, IEqualityComparer<T> comparer = null);",
                totals::sequence_equal,
            ),
            row("int Count(Func<T, bool> predicate = null);", |a| {
                ok(totals::count(a)?)
            }),
            row("long LongCount(Func<T, bool> predicate = null);", |a| {
                ok(crate::values::long(totals::count(a)? as i64))
            }),
            row("T Sum(); R Sum<R>(Func<T, R> selector);", totals::sum),
            row(
                "dynamic Average(); dynamic Average<R>(Func<T, R> selector);",
                totals::average,
            ),
            row(
                "T Min(); R Min<R>(Func<T, R> selector); T Max(); R Max<R>(Func<T, R> selector);",
                totals::extreme,
            ),
            row(
                "T Aggregate(Func<T, T, T> func); \
                 A Aggregate<A>(A seed, Func<A, T, A> func); \
                 R Aggregate<A, R>(A seed, Func<A, T, A> func, Func<A, R> resultSelector);",
                totals::aggregate,
            ),
            crate::xml::SEQUENCE_AXES,
            crate::xml::SEQUENCE_REMOVE,
        ],
    ),
    Type::new(
        "System.Linq",
        "interface IOrderedEnumerable<T> : IEnumerable<T>",
        &[row(
            "IOrderedEnumerable<T> ThenBy<K>(Func<T, K> keySelector, \
                 IComparer<K> comparer = null); \
             IOrderedEnumerable<T> ThenByDescending<K>(Func<T, K> keySelector, \
                 IComparer<K> comparer = null);",
            ordering::order_by,
        )],
    ),
    Type::new(
        "System.Linq",
        "interface IGrouping<K, T> : IEnumerable<T>",
        &[row("K Key;", |a| ok(&a.this::<groups::Group>()?.key))],
    ),
    Type::new(
        "System.Linq",
        "interface ILookup<K, T> : IReadOnlyCollection<IGrouping<K, T>>",
        &[
            row("IEnumerable<T> Item(K key);", |a| {
                let lookup = a.this()?;
                groups::members(a.call, &lookup, a.at(0))
            }),
            row("bool Contains(K key);", |a| {
                ok(a.this::<Dictionary>()?.contains(a.call, a.at(0))?)
            }),
        ],
    ),
    Type::new(
        "System.Linq",
        "class Enumerable",
        &[
            row(
                "static IEnumerable<int> Range(int start, int count);",
                |a| {
                    let start = a.int(0)?;
                    let count = a.size(
                        1,
                        (i64::from(i32::MAX) - start + 1).clamp(0, i32::MAX.into()) as usize,
                    )?;
                    counted(count, move |step| Value::from_int(start + step as i64))
                },
            ),
            row(
                "static IEnumerable<T> Repeat<T>(T element, int count);",
                |a| {
                    let element = a.at(0).clone();
                    counted(a.size(1, usize::MAX)?, move |_| element.clone())
                },
            ),
            row("static IEnumerable<T> Empty<T>();", |_| {
                Ok(array::<Value>([]))
            }),
        ],
    ),
];

/// A sequence that is made, for each walk, from a walk of the receiver and the arguments.
fn lazy(a: &Args, start: fn(&mut Call, Walk, &[Value]) -> Result<Walk>) -> Result {
    let (source, given) = (a.this.clone(), a.values.to_vec());
    sequence::deferred(move |call| {
        let items = sequence::iterate(call, &source)?;
        start(call, items, &given)
    })
}

fn counted(count: usize, item: impl Fn(usize) -> Value + Clone + 'static) -> Result {
    sequence::deferred(move |_| Ok(Box::new((0..count).map(item.clone()))))
}

/// A delegate that is called with each item in turn, and with its position if it takes that.
struct Selector {
    delegate: Value,
    position: Option<i64>,
}

impl Selector {
    fn new(call: &Call, delegate: &Value) -> Result<Self> {
        if delegate.is_unit() {
            return Err(exception::null_argument());
        }
        Ok(Self {
            delegate: delegate.clone(),
            position: (call.arity(delegate) == Some(2)).then_some(-1),
        })
    }

    fn apply(&mut self, call: &mut Call, item: &Value) -> Result {
        let Some(position) = &mut self.position else {
            return call.invoke(&self.delegate, std::slice::from_ref(item));
        };
        *position += 1;
        call.invoke(&self.delegate, &[item.clone(), Value::from_int(*position)])
    }

    fn test(&mut self, call: &mut Call, item: &Value) -> Result<bool> {
        match self.position {
            None => call.test(&self.delegate, item),
            Some(_) => self.apply(call, item)?.expect_bool(),
        }
    }
}
