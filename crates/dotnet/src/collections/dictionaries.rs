//! Dictionaries.

use super::GENERIC;
use super::dictionary::{Dictionary, Part, add_new, key_error};
use super::searching::first_equal;
use crate::prelude::*;
use crate::values::order::Comparer;
use crate::values::{position, sequence};

const PAIR: &[Member] = &[
    row("void new(K key, V value);", |a| {
        Ok(Record::library(a.owner, &["Key", "Value"], a.values))
    }),
    row("K Key; V Value;", |a| a.field(a.name)),
];
const NEW_HASHED: Member = row(
    "void new(IEqualityComparer<K> comparer = null); \
     void new(int capacity, IEqualityComparer<K> comparer = null); \
     void new(IDictionary<K, V> dictionary, IEqualityComparer<K> comparer = null);",
    construct,
);
const NEW_SORTED: Member = row(
    "void new(IComparer<K> comparer = null); \
     void new(IDictionary<K, V> dictionary, IComparer<K> comparer = null);",
    construct,
);
const CONTAINS: Member = row("bool Contains(object key);", |a| ok(find(a)?.is_some()));
const ITEM_OR_NULL: Member = row("V Item(K key);", |a| ok(find(a)?)).set(put);

pub const TYPES: &[Type] = &[
    Type::new(GENERIC, "struct KeyValuePair<K, V>", PAIR),
    Type::new("System.Collections", "struct DictionaryEntry<K, V>", PAIR),
    Type::new(
        GENERIC,
        "interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>>",
        &[
            row("V Item(K key);", item),
            row("bool ContainsKey(K key);", |a| ok(find(a)?.is_some())),
            row("bool TryGetValue(K key, out V value);", |a| {
                let found = find(a)?;
                a.try_out(found, Value::UNIT)
            }),
            row(
                "V GetValueOrDefault(K key, V defaultValue = default);",
                |a| Ok(find(a)?.unwrap_or_else(|| a.at(1).clone())),
            ),
            row("KeyCollection<K> Keys;", |a| {
                Ok(Dictionary::of(a.call, a.this)?.view(Part::Keys))
            }),
            row("ReadOnlyCollection<V> Values;", |a| {
                Ok(Dictionary::of(a.call, a.this)?.view(Part::Values))
            }),
            row("bool ContainsValue(V value);", |a| {
                let values = Dictionary::of(a.call, a.this)?.view(Part::Values);
                ok(first_equal(a.call, &values, a.at(0))?.is_some())
            }),
        ],
    ),
    Type::new(
        GENERIC,
        "interface IDictionary<K, V> : IReadOnlyDictionary<K, V>, ICollection<KeyValuePair<K, V>>",
        &[
            row("V Item(K key);", item).set(put),
            row("void Add(K key, V value);", |a| {
                let this = a.this()?;
                add_new(a.call, &this, a.at(0), a.at(1).clone()).and_then(ok)
            }),
            row("void Add(KeyValuePair<K, V> item);", |a| {
                let this = a.this()?;
                add_pair(a.call, &this, a.at(0)).and_then(ok)
            }),
            row("bool TryAdd(K key, V value);", |a| {
                ok(a.this::<Dictionary>()?
                    .add(a.call, a.required(0)?, a.at(1).clone())?)
            }),
            row("bool Remove(K key);", |a| {
                ok(a.this::<Dictionary>()?.remove(a.call, a.required(0)?)?)
            }),
            CLEAR,
        ],
    )
    .help("A map from a Rhai template is one of these, and can only be read."),
    Type::new(GENERIC, "class KeyCollection<K> : IList<K>", &[]),
    Type::new(
        GENERIC,
        "class Dictionary<K, V> : IDictionary<K, V>",
        &[NEW_HASHED, row("IEqualityComparer<K> Comparer;", comparer)],
    ),
    Type::new(
        GENERIC,
        "class SortedDictionary<K, V> : IDictionary<K, V>",
        &[NEW_SORTED],
    ),
    Type::new(
        GENERIC,
        "class SortedList<K, V> : IDictionary<K, V>",
        &[
            NEW_SORTED,
            row("int IndexOfKey(K key);", |a| {
                position(a.this::<Dictionary>()?.position(a.call, a.required(0)?)?)
            }),
            row("void RemoveAt(int index);", remove_at),
        ],
    ),
    Type::new(
        "System.Collections",
        "class Hashtable<K, V> : IDictionary<K, V>, IEnumerable<DictionaryEntry>",
        &[NEW_HASHED, CONTAINS, ITEM_OR_NULL],
    )
    .help(
        "It is walked in the order that a `Dictionary` is, where .NET's order depends on \
         hash codes.",
    ),
    Type::new(
        "System.Collections.Specialized",
        "class OrderedDictionary<K, V> : IDictionary<K, V>, IEnumerable<DictionaryEntry>",
        &[
            NEW_HASHED,
            CONTAINS,
            row("V Item(dynamic keyOrIndex);", |a| {
                let key = key_or_position(a)?;
                ok(a.this::<Dictionary>()?.find(a.call, &key)?)
            })
            .set(|a| {
                let key = key_or_position(a)?;
                a.this::<Dictionary>()?
                    .put(a.call, &key, a.last().clone())
                    .and_then(ok)
            }),
            row("void RemoveAt(int index);", remove_at),
        ],
    ),
    Type::new(
        "System.Dynamic",
        "class ExpandoObject : IDictionary<string, object>",
        &[row("void new();", construct)],
    ),
];

pub const CLEAR: Member = row("void Clear();", |a| {
    a.this::<Dictionary>()?.clear();
    ok(())
});

pub fn comparer(a: &mut Args) -> Result {
    Ok(handle(a.this::<Dictionary>()?.comparer().clone()))
}

fn construct(a: &mut Args) -> Result {
    let dictionary = Dictionary::new(a.owner, Comparer::among(a.values));
    if sequence::is_collection(a.at(0)) {
        sequence::for_each(a.call, a.at(0), |call, pair| {
            add_pair(call, &dictionary, &pair)
        })?;
    }
    Ok(handle(dictionary))
}

fn add_pair(call: &mut Call, dictionary: &Dictionary, pair: &Value) -> Result<()> {
    let pair = pair
        .downcast::<Record>()
        .ok_or_else(|| pair.mismatch("a `KeyValuePair`"))?;
    add_new(call, dictionary, &pair.value("Key"), pair.value("Value"))
}

fn find(a: &mut Args) -> Result<Option<Value>> {
    let key = a.required(0)?;
    if let Ok(map) = a.this.as_map_ref() {
        return Ok(map.get(key.to_text()?.as_str()).cloned());
    }
    Dictionary::of(a.call, a.this)?.find(a.call, key)
}

fn item(a: &mut Args) -> Result {
    find(a)?.ok_or_else(|| {
        key_error(
            a.call,
            "KeyNotFoundException",
            "The given key was not present in the dictionary.",
            a.at(0),
        )
    })
}

fn put(a: &mut Args) -> Result {
    a.this::<Dictionary>()?
        .put(a.call, a.required(0)?, a.last().clone())
        .and_then(ok)
}

fn key_or_position(a: &Args) -> Result {
    match a.at(0).as_int() {
        Ok(position) => a
            .this::<Dictionary>()?
            .nth(position as usize, Part::Keys)
            .ok_or_else(exception::out_of_range),
        Err(_) => a.required(0).cloned(),
    }
}

fn remove_at(a: &mut Args) -> Result {
    let key = key_or_position(a)?;
    a.this::<Dictionary>()?.remove(a.call, &key).and(ok(()))
}
