//! Lists, queues and stacks.

use super::interfaces::resizable;
use super::{GENERIC, searching};
use crate::prelude::*;
use crate::values::sequence::Walk;

const NEW: Member = row(
    "void new(); void new(int capacity); void new(IEnumerable<T> collection);",
    |a| Ok(List::of(a.owner, initial(a)?)),
);
const ADD_RANGE: Member = row("void AddRange(IEnumerable<T> collection);", |a| {
    let added = a.items(0)?;
    resizable(a)?
        .change(|items| items.extend(added))
        .and_then(ok)
});
const REVERSE: Member = row(
    "void Reverse(); void Reverse(int index, int count);",
    searching::reverse,
);
const SORT: Member = row(
    "void Sort(IComparer<T> comparer = null); \
     void Sort(Comparison<T> comparison); \
     void Sort(int index, int count, IComparer<T> comparer);",
    searching::sort,
);
const PEEK: Member = row("T Peek();", |a| {
    a.this::<List>()?.item(0).ok_or_else(|| empty(a))
});
const TRIM: Member = row("void TrimExcess();", |_| ok(()));

pub const TYPES: &[Type] = &[
    Type::new(
        GENERIC,
        "class List<T> : IList<T>",
        &[
            NEW,
            ADD_RANGE,
            row(
                "void InsertRange(int index, IEnumerable<T> collection);",
                |a| {
                    let (position, added) = (a.size(0, usize::MAX)?, a.items(1)?);
                    resizable(a)?.splice(position..position, added)
                },
            ),
            row("void RemoveRange(int index, int count);", |a| {
                let list = resizable(a)?;
                list.splice(a.range(0, list.len())?, Vec::new())
            }),
            row("int RemoveAll(Predicate<T> match);", |a| {
                let (list, mut kept) = (resizable(a)?, Vec::new());
                let items = list.to_vec();
                for item in &items {
                    kept.extend((!a.test(0, item)?).then(|| item.clone()));
                }
                let removed = items.len() - kept.len();
                if removed > 0 {
                    _ = list.splice(0..items.len(), kept)?;
                }
                ok(removed)
            }),
            row("List<T> GetRange(int index, int count);", |a| {
                let list = a.this::<List>()?;
                Ok(List::of("List", list.slice(a.range(0, list.len())?)?))
            }),
            row(
                "int IndexOf(T item, int index = 0, int count = 0); \
                 int LastIndexOf(T item, int index = 0, int count = 0);",
                searching::index_of,
            ),
            row(
                "T Find(Predicate<T> match); T FindLast(Predicate<T> match);",
                searching::find,
            ),
            row(
                "int FindIndex(Predicate<T> match); \
                 int FindIndex(int startIndex, Predicate<T> match); \
                 int FindIndex(int startIndex, int count, Predicate<T> match); \
                 int FindLastIndex(Predicate<T> match); \
                 int FindLastIndex(int startIndex, Predicate<T> match);",
                searching::find_index,
            ),
            row("List<T> FindAll(Predicate<T> match);", searching::find_all),
            row("bool Exists(Predicate<T> match);", searching::exists),
            row(
                "bool TrueForAll(Predicate<T> match);",
                searching::true_for_all,
            ),
            row(
                "List<R> ConvertAll<R>(Func<T, R> converter);",
                searching::convert_all,
            ),
            row("void ForEach(Action<T> action);", searching::for_each),
            REVERSE,
            SORT,
            row(
                "int BinarySearch(T item, IComparer<T> comparer = null);",
                searching::binary_search,
            ),
            row("ReadOnlyCollection<T> AsReadOnly();", |a| {
                Ok(read_only(a.this()?))
            }),
            TRIM,
        ],
    ),
    Type::new(
        "System.Collections.ObjectModel",
        "class Collection<T> : IList<T>",
        &[row("void new();", |a| Ok(List::of::<Value>(a.owner, [])))],
    ),
    Type::new(
        "System.Collections.ObjectModel",
        "class ReadOnlyCollection<T> : IList<T>",
        &[row("void new(IList<T> list);", |a| {
            Ok(read_only(a.object(0)?))
        })],
    )
    .help("An array or a list of rows from a Rhai template is one of these."),
    Type::new(
        "System.Collections",
        "class ArrayList<T> : IList<T>",
        &[
            NEW,
            row("int Add(object value);", |a| {
                let list = resizable(a)?;
                list.change(|items| items.push_back(a.at(0).clone()))?;
                ok(list.len() - 1)
            }),
            ADD_RANGE,
            REVERSE,
            SORT,
            row("Array ToArray(Type type);", |a| {
                Ok(array(a.this::<List>()?.to_vec()))
            }),
        ],
    ),
    Type::new(
        GENERIC,
        "class Queue<T> : ICollection<T>",
        &[
            NEW,
            row("void Enqueue(T item);", |a| {
                a.this::<List>()?
                    .change(|items| items.push_back(a.at(0).clone()))
                    .and_then(ok)
            }),
            row("T Dequeue();", take_first),
            PEEK,
            TRIM,
        ],
    ),
    // The top is the first item, since a stack is walked from there.
    Type::new(
        GENERIC,
        "class Stack<T> : ICollection<T>",
        &[
            row(
                "void new(); void new(int capacity); void new(IEnumerable<T> collection);",
                |a| Ok(List::of("Stack", initial(a)?.into_iter().rev())),
            ),
            row("void Push(T item);", |a| {
                a.this::<List>()?
                    .change(|items| items.push_front(a.at(0).clone()))
                    .and_then(ok)
            }),
            row("T Pop();", take_first),
            PEEK,
            TRIM,
        ],
    ),
];

/// The items that a constructor is given.
fn initial(a: &mut Args) -> Result<Vec<Value>> {
    match a.values {
        [] => Ok(Vec::new()),
        [capacity] if Number::of(capacity).is_some() => a.size(0, usize::MAX).map(|_| Vec::new()),
        _ => a.items(0),
    }
}

fn take_first(a: &mut Args) -> Result {
    a.this::<List>()?
        .change(|items| items.pop_front())?
        .ok_or_else(|| empty(a))
}

fn empty(a: &Args) -> Error {
    exception::invalid_operation(format!("{} empty.", a.owner))
}

/// A view of a list, through which it cannot be changed.
pub fn read_only(list: Rc<List>) -> Value {
    handle(ReadOnly(list))
}

struct ReadOnly(Rc<List>);

impl Object for ReadOnly {
    fn type_name(&self) -> &str {
        "ReadOnlyCollection"
    }

    fn count(&self) -> Option<usize> {
        self.0.count()
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.0.item(position)
    }

    fn cursor(self: Rc<Self>, call: &mut Call) -> Result<Option<Walk>> {
        self.0.clone().cursor(call)
    }
}
