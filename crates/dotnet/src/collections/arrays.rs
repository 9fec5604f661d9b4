//! Arrays.

use super::searching;
use crate::prelude::*;
use crate::values::Variable;
use crate::values::list::check_count;

pub const TYPES: &[Type] = &[Type::new(
    "System",
    "class Array<T> : IList<T>, ICloneable",
    &[
        row("int Length;", |a| ok(a.this::<List>()?.len())),
        row("int Rank;", |a| ok(lengths(a)?.len())),
        row("int GetLength(int dimension);", |a| ok(length(a)?)),
        row("int GetLowerBound(int dimension);", |a| {
            length(a).and(ok(0_i64))
        }),
        row("int GetUpperBound(int dimension);", |a| {
            ok(length(a)? as i64 - 1)
        }),
        row(
            "T Item(int index, params int[] more); T GetValue(params int[] indices);",
            |a| ok(a.this::<List>()?.item(offset(a, a.values)?)),
        )
        .set(|a| put(a, &a.values[..a.count() - 1], a.last())),
        row("void SetValue(T value, params int[] indices);", |a| {
            put(a, a.from(1), a.at(0))
        }),
        row("object Clone();", |a| Ok(handle(a.this::<List>()?.copy()))),
        row("static U[] Empty<U>();", |_| Ok(array::<Value>([]))),
        row(
            "static int IndexOf<U>(U[] array, U value, int startIndex = 0, int count = 0); \
             static int LastIndexOf<U>(U[] array, U value, int startIndex = 0, int count = 0);",
            searching::index_of,
        ),
        row(
            "static U Find<U>(U[] array, Predicate<U> match); \
             static U FindLast<U>(U[] array, Predicate<U> match);",
            searching::find,
        ),
        row(
            "static int FindIndex<U>(U[] array, Predicate<U> match); \
             static int FindIndex<U>(U[] array, int startIndex, Predicate<U> match); \
             static int FindLastIndex<U>(U[] array, Predicate<U> match);",
            searching::find_index,
        ),
        row(
            "static U[] FindAll<U>(U[] array, Predicate<U> match);",
            searching::find_all,
        ),
        row(
            "static bool Exists<U>(U[] array, Predicate<U> match);",
            searching::exists,
        ),
        row(
            "static bool TrueForAll<U>(U[] array, Predicate<U> match);",
            searching::true_for_all,
        ),
        row(
            "static R[] ConvertAll<U, R>(U[] array, Func<U, R> converter);",
            searching::convert_all,
        ),
        row(
            "static void ForEach<U>(U[] array, Action<U> action);",
            searching::for_each,
        ),
        row(
            "static void Reverse(Array array, int index = 0, int length = 0);",
            searching::reverse,
        ),
        row(
            "static void Sort<U>(U[] array, IComparer<U> comparer = null); \
             static void Sort<U>(U[] array, Comparison<U> comparison); \
             static void Sort<U>(U[] array, int index, int length, IComparer<U> comparer = null); \
             static void Sort<U>(U[] keys, Array items, IComparer<U> comparer = null);",
            searching::sort,
        ),
        row(
            "static int BinarySearch<U>(U[] array, U value, IComparer<U> comparer = null);",
            searching::binary_search,
        ),
        row(
            "static ReadOnlyCollection<U> AsReadOnly<U>(U[] array);",
            |a| Ok(super::lists::read_only(a.object(0)?)),
        ),
        row(
            "static void Copy(Array source, Array destination, int length);",
            |a| {
                a.object::<List>(1)?
                    .overwrite(0, a.object::<List>(0)?.slice(0..a.size(2, usize::MAX)?)?)
            },
        ),
        row(
            "static void Copy(Array source, int sourceIndex, Array destination, \
                 int destinationIndex, int length);",
            |a| {
                let start = a.size(1, usize::MAX)?;
                let items = a
                    .object::<List>(0)?
                    .slice(start..start + a.size(4, usize::MAX)?)?;
                a.object::<List>(2)?
                    .overwrite(a.size(3, usize::MAX)?, items)
            },
        ),
        row(
            "static void Clear(Array array, int index, int length);",
            |a| {
                let list = a.object::<List>(0)?;
                let range = a.range(1, list.len())?;
                list.overwrite(range.start, vec![list.blank(); range.len()])
            },
        ),
        row("static void Resize<U>(ref U[] array, int newSize);", |a| {
            let (variable, length) = (a.object::<Variable>(0)?, a.size(1, usize::MAX)?);
            check_count(length)?;
            let resized = variable
                .0
                .take()
                .downcast::<List>()
                .map_or_else(|| List::new::<Value>("Array", []), |old| old.copy());
            let blank = resized.blank();
            resized.change(|items| items.resize(length, blank))?;
            *variable.0.borrow_mut() = handle(resized);
            ok(())
        }),
    ],
)];

fn lengths(a: &Args) -> Result<Vec<usize>> {
    let array = a.this::<List>()?;
    Ok(if array.dimensions.is_empty() {
        vec![array.len()]
    } else {
        array.dimensions.clone()
    })
}

fn length(a: &Args) -> Result<usize> {
    lengths(a)?
        .get(a.int(0)? as usize)
        .copied()
        .ok_or_else(exception::outside_array)
}

/// Where an item is among all of them, row after row.
fn offset(a: &Args, indices: &[Value]) -> Result<usize> {
    let lengths = lengths(a)?;
    if indices.len() != lengths.len() {
        return Err(a.no_overload());
    }
    indices
        .iter()
        .zip(lengths)
        .try_fold(0, |offset, (index, length)| match Number::of(index) {
            Some(Number::Integer(_, index)) if (0..length as i128).contains(&index) => {
                Ok(offset * length + index as usize)
            }
            Some(Number::Integer(..)) => Err(exception::outside_array()),
            _ => Err(a.no_overload()),
        })
}

fn put(a: &Args, indices: &[Value], value: &Value) -> Result {
    a.this::<List>()?
        .put(offset(a, indices)?, value)
        .and(ok(()))
}
