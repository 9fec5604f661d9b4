//! Functions over arrays, rows, nodes and whatever else `for` can walk. Each gives an array.

use std::cmp::Ordering;
use std::rc::Rc;

use bscript_source::{Code, Fault};
use indexmap::IndexMap;

use super::text::{check_length, size};
use crate::plan::Closure;
use crate::value::frozen_map;
use crate::{
    Array, Call, Error, Function, Map, Markup, Name, Result, Text, Value, ValueExt, handle,
};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        &["to_array"],
        "list",
        "Its items, in an array that can be changed.",
        |call, given| call.items(&given[0]).map(Value::from),
    ),
    Function::new(
        &["map"],
        "list, key",
        "The key of each item.",
        |call, given| {
            Ok(keyed(call, given)?
                .into_iter()
                .map(|(key, _)| key)
                .collect::<Array>()
                .into())
        },
    ),
    Function::new(
        &["flat_map"],
        "list, key",
        "The items of each item's key, in one array.",
        |call, given| {
            let mut all = Array::new();
            for (list, _) in keyed(call, given)? {
                all.extend(call.items(&list)?);
                if all.len() > bscript_source::limits::COLLECTION_ITEMS {
                    break;
                }
            }
            Ok(all.into())
        },
    ),
    Function::new(
        &["filter"],
        "list, test",
        "The items that pass. For a map, the test takes a key and a value.",
        filter,
    ),
    Function::new(
        &["find"],
        "list, test",
        "The first item that passes, or `()`.",
        |call, given| Ok(search(call, given, true)?.unwrap_or_default()),
    ),
    Function::new(
        &["any", "some"],
        "list, test",
        "Whether any item passes.",
        |call, given| Ok(search(call, given, true)?.is_some().into()),
    ),
    Function::new(
        &["all"],
        "list, test",
        "Whether every item passes.",
        |call, given| Ok(search(call, given, false)?.is_none().into()),
    ),
    Function::new(
        &["first"],
        "list",
        "The first item, or `()`.",
        |call, given| end(call, &given[0], 0),
    ),
    Function::new(
        &["last"],
        "list",
        "The last item, or `()`.",
        |call, given| end(call, &given[0], -1),
    ),
    Function::new(
        &["take"],
        "list, count",
        "The first so many items.",
        |call, given| {
            Ok(call
                .items(&given[0])?
                .into_iter()
                .take(size(&given[1])?)
                .collect::<Array>()
                .into())
        },
    ),
    Function::new(
        &["skip"],
        "list, count",
        "The items after the first so many.",
        |call, given| {
            Ok(call
                .items(&given[0])?
                .into_iter()
                .skip(size(&given[1])?)
                .collect::<Array>()
                .into())
        },
    ),
    Function::new(
        &["chunks"],
        "list, size",
        "Arrays of so many items each; the last may have fewer.",
        |call, given| {
            let size = Some(size(&given[1])?)
                .filter(|size| *size > 0)
                .ok_or_else(|| Error::new(Code::BadArgument, "a chunk needs at least one item"))?;
            Ok(call
                .items(&given[0])?
                .chunks(size)
                .map(|chunk| chunk.to_vec().into())
                .collect::<Array>()
                .into())
        },
    ),
    Function::new(
        &["join"],
        "list, separator?",
        "The items' texts with the separator between them. Markup stays markup.",
        join,
    ),
    Function::new(
        &["sort_by"],
        "list, key",
        "The items in order of their keys. Ties keep their order; an array as the key sorts by several things.",
        |call, given| sort_by(call, given, |order| order),
    ),
    Function::new(
        &["sort_by_desc"],
        "list, key",
        "The same, from high to low.",
        |call, given| sort_by(call, given, Ordering::reverse),
    ),
    Function::new(
        &["group_by"],
        "list, key",
        "A map `#{ key, items }` for each distinct key, in order of first appearance.",
        |call, given| {
            let group = |(key, items): (Value, Array)| {
                Map::from([("key".into(), key), ("items".into(), items.into())]).into()
            };
            Ok(groups(call, given)?.map(group).collect::<Array>().into())
        },
    ),
    Function::new(
        &["unique"],
        "list, key?",
        "The first item for each distinct key, or each distinct item.",
        |call, given| {
            Ok(groups(call, given)?
                .filter_map(|(_, items)| items.into_iter().next())
                .collect::<Array>()
                .into())
        },
    ),
    Function::new(
        &["index_by"],
        "list, key",
        "A map from each key's text to its item, for quick lookup. A repeated key is an error.",
        index_by,
    ),
    Function::new(
        &["sum"],
        "list, key?",
        "The total of the items, or of their keys. `()` counts as nothing.",
        sum,
    ),
];

/// A key or a test: a closure over the item and perhaps its position, or the name of a property.
enum Selector {
    Item,
    Property(Name),
    Closure(Rc<Closure>),
}

impl Selector {
    fn new(selector: Option<&Value>) -> Result<Selector> {
        let Some(selector) = selector else {
            return Ok(Selector::Item);
        };
        match (selector.downcast(), selector.string()) {
            (Some(closure), _) => Ok(Selector::Closure(closure)),
            (None, Some(name)) => Ok(Selector::Property(Name::new(name))),
            (None, None) => Err(selector.mismatch("a closure or the name of a property")),
        }
    }

    fn apply(&self, call: &mut Call, item: &Value, position: usize) -> Result {
        match self {
            Selector::Item => Ok(item.clone()),
            Selector::Property(name) => call.get(item, name),
            Selector::Closure(closure) if closure.arity() < 2 => {
                closure.call(call, std::slice::from_ref(item))
            }
            Selector::Closure(closure) => {
                closure.call(call, &[item.clone(), Value::from_int(position as i64)])
            }
        }
    }

    #[inline]
    fn test(&self, call: &mut Call, item: &Value, position: usize) -> Result<bool> {
        call.tick()?;
        match self {
            Selector::Closure(closure) if let Some(verdict) = closure.peek_test(call, item) => {
                Ok(verdict)
            }
            _ => self.apply(call, item, position)?.expect_bool(),
        }
    }
}

/// Each item after its key.
fn keyed(call: &mut Call, given: &[Value]) -> Result<Vec<(Value, Value)>> {
    let (selector, items) = (Selector::new(given.get(1))?, call.items(&given[0])?);
    let mut pairs = Vec::with_capacity(items.len());
    for (position, item) in items.into_iter().enumerate() {
        call.tick()?;
        match &selector {
            Selector::Closure(closure) if let Some(key) = closure.peek_key(call, &item)? => {
                pairs.push((key, item))
            }
            _ => pairs.push((selector.apply(call, &item, position)?, item)),
        }
    }
    Ok(pairs)
}

fn filter(call: &mut Call, given: &[Value]) -> Result {
    let plain = frozen_map(&given[0]).and_then(|map| map.plain());
    if let Ok(map) = plain.as_ref().unwrap_or(&given[0]).as_map_ref() {
        let mut kept = Map::new();
        for (key, value) in map.iter() {
            if call
                .invoke(&given[1], &[key.as_str().into(), value.clone()])?
                .expect_bool()?
            {
                kept.insert(key.clone(), value.clone());
            }
        }
        return Ok(kept.into());
    }
    let (selector, mut cursor) = (Selector::new(given.get(1))?, call.iterate(&given[0])?);
    let (mut passing, mut item, mut position) = (
        Array::with_capacity(cursor.fewest_left().min(64)),
        Value::UNIT,
        0,
    );
    while cursor.next_into(call, &mut item)? {
        if selector.test(call, &item, position)? {
            crate::plan::check_count(passing.len() + 1)?;
            passing.push(item.take());
        }
        position += 1;
    }
    Ok(passing.into())
}

/// The first item whose test gives `wanted`.
fn search(call: &mut Call, given: &[Value], wanted: bool) -> Result<Option<Value>> {
    let (selector, mut cursor) = (Selector::new(given.get(1))?, call.iterate(&given[0])?);
    let (mut item, mut position) = (Value::UNIT, 0);
    while cursor.next_into(call, &mut item)? {
        if selector.test(call, &item, position)? == wanted {
            return Ok(Some(item));
        }
        position += 1;
    }
    Ok(None)
}

fn end(call: &mut Call, list: &Value, position: i64) -> Result {
    let count = list
        .as_array_ref()
        .ok()
        .map(|array| array.len())
        .or_else(|| list.object()?.count());
    match count {
        Some(0) => Ok(Value::UNIT),
        Some(_) => call.index(list, &position.into()),
        None => {
            let items = call.items(list)?.into();
            end(call, &items, position)
        }
    }
}

fn join(call: &mut Call, given: &[Value]) -> Result {
    let (items, separator) = (
        call.items(&given[0])?,
        given.get(1).cloned().unwrap_or_default(),
    );
    let pieces = || items.iter().flat_map(|item| [&separator, item]).skip(1);
    if pieces().any(|piece| piece.downcast::<Markup>().is_some()) {
        return Markup::join(pieces()).map(handle);
    }
    let mut joined = String::new();
    for piece in pieces() {
        joined.push_str(&piece.to_text()?);
        check_length(joined.len())?;
    }
    Ok(joined.into())
}

fn sort_by(
    call: &mut Call,
    given: &[Value],
    direction: impl Fn(Ordering) -> Ordering + Copy,
) -> Result {
    if call.arity(&given[1]) == Some(2) {
        let fault = Fault::new(Code::BadArgument, "`sort_by` takes a key, not a comparison");
        return Err(fault
            .hint("write `sort_by(|item| item.name)`, or `sort(|a, b| ...)`")
            .into());
    }
    let (keys, mut items): (Array, Array) = keyed(call, given)?.into_iter().unzip();
    let texts: Option<Vec<_>> = keys
        .iter()
        .map(|key| key.is_string().then(|| key.string())?)
        .collect();
    let mut positions = Vec::from_iter(0..keys.len());
    match texts {
        Some(texts) => {
            let texts = Vec::from_iter(texts.iter().map(Text::as_str));
            positions.sort_by(|&left, &right| direction(texts[left].cmp(texts[right])));
        }
        None => {
            positions = sort_with(positions, &mut |&left, &right| {
                keys[left].order(&keys[right]).map(direction)
            })?
        }
    }
    Ok(Array::from_iter(positions.into_iter().map(|position| items[position].take())).into())
}

/// A stable sort whose comparison may fail. The standard one may panic if a script's comparison
/// contradicts itself.
pub fn sort_with<T>(
    items: Vec<T>,
    compare: &mut dyn FnMut(&T, &T) -> Result<Ordering>,
) -> Result<Vec<T>> {
    let count = items.len();
    let (mut order, mut merged): (Vec<_>, _) = ((0..count).collect(), Vec::with_capacity(count));
    let mut width = 1;
    while width < count {
        for run in order.chunks(2 * width) {
            let (mut left, mut right) = run.split_at(width.min(run.len()));
            while let (Some(&first), Some(&second)) = (left.first(), right.first()) {
                let side = if compare(&items[first], &items[second])?.is_gt() {
                    &mut right
                } else {
                    &mut left
                };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut order, &mut merged);
        merged.clear();
        width *= 2;
    }
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    Ok(order
        .into_iter()
        .filter_map(|position| items[position].take())
        .collect())
}

fn groups(
    call: &mut Call,
    given: &[Value],
) -> Result<impl Iterator<Item = (Value, Array)> + use<>> {
    // Keys are hashed by their text, and told apart by `==` among those that share one.
    let mut positions: IndexMap<Text, Vec<usize>> = IndexMap::new();
    let mut groups: Vec<(Value, Array)> = Vec::new();
    for (key, item) in keyed(call, given)? {
        call.tick()?;
        let alike = positions
            .entry(super::notation::shown(call, &key)?)
            .or_default();
        match alike
            .iter()
            .find(|&&position| groups[position].0.equals(&key))
        {
            Some(&position) => groups[position].1.push(item),
            None => {
                alike.push(groups.len());
                groups.push((key, vec![item]));
            }
        }
    }
    Ok(groups.into_iter())
}

fn index_by(call: &mut Call, given: &[Value]) -> Result {
    let mut index = Map::new();
    for (key, item) in keyed(call, given)? {
        let key = key.to_text()?;
        if index.insert(key.as_str().into(), item).is_some() {
            return Err(
                Fault::new(Code::BadArgument, format!("two items have the key `{key}`"))
                    .hint("use `group_by`")
                    .into(),
            );
        }
    }
    Ok(index.into())
}

fn sum(call: &mut Call, given: &[Value]) -> Result {
    let (mut whole, mut fraction) = (0_i64, None);
    for (key, _) in keyed(call, given)? {
        let key = key.to_plain();
        match (key.as_int(), key.as_float()) {
            (Ok(number), _) => {
                whole = whole
                    .checked_add(number)
                    .ok_or_else(|| Error::new(Code::Arithmetic, "the sum is too large"))?
            }
            (_, Ok(number)) => *fraction.get_or_insert(0.0) += number,
            _ if key.is_unit() => {}
            _ => return Err(key.mismatch("a number")),
        }
    }
    Ok(fraction.map_or(whole.into(), |fraction: f64| {
        (fraction + whole as f64).into()
    }))
}
