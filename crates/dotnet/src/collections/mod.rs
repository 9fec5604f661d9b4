//! Collections and LINQ.

pub mod dictionary;

use crate::prelude::*;

pub const TYPES: &[&[Type]] = &[&[
    Type::new(
        "System.Collections.Generic",
        "interface IEnumerable<T>",
        &[],
    ),
    Type::new(
        "System.Collections.Generic",
        "interface ICollection<T> : IEnumerable<T>",
        &[],
    ),
    Type::new(
        "System.Collections.Generic",
        "interface IList<T> : ICollection<T>",
        &[],
    ),
    Type::new(
        "System.Collections.Generic",
        "interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>>",
        &[],
    ),
    Type::new(
        "System.Collections.Generic",
        "class Dictionary<K, V> : IDictionary<K, V>",
        &[],
    ),
    Type::new(
        "System.Collections.Generic",
        "class List<T> : IList<T>",
        &[],
    ),
    Type::new(
        "System.Collections.ObjectModel",
        "class ReadOnlyCollection<T> : IList<T>",
        &[],
    ),
    Type::new("System", "class Array<T> : IList<T>", &[]),
]];
