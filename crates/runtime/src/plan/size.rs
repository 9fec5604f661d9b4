//! Keeps strings and collections within their limits.

use bscript_source::limits;

use super::check_count;
use crate::{Call, Result, Value, ValueExt, library};

/// Rhai's functions that can make far more than they are given.
pub const MULTIPLYING: &[&str] = &["pad", "blob", "split", "split_rev", "to_chars"];

/// Refuses a call of one of those whose result would be too large.
pub fn check_before(function: &str, arguments: &[&mut Value]) -> Result<()> {
    let size = |value: &Value| value.as_int().map_or(0, |size| size.max(0) as usize);
    match (function, arguments) {
        ("blob", [length, ..]) => check_count(size(length)),
        ("pad", [_, length, item]) => check_count(size(length).saturating_mul(weight(item)?)),
        (_, [text, rest @ ..])
            if let Some(text) = text
                .string()
                .filter(|text| text.len() > limits::COLLECTION_ITEMS) =>
        {
            check_count(match rest.first().map(|separator| separator.to_text()) {
                Some(separator) => text.matches(separator?.as_str()).count(),
                None if function == "to_chars" => text.chars().count(),
                None => text.split_whitespace().count(),
            })
        }
        _ => Ok(()),
    }
}

/// Checks what a function has made.
#[inline]
pub fn check_result(call: &Call, value: &Value) -> Result<()> {
    check_size(call, value).and_then(|()| check_nested(value))
}

/// Refuses a string or list that has outgrown its limit. Work on a large one is slow, so that is
/// also a moment to look at the clock.
#[inline]
pub fn check_size(call: &Call, value: &Value) -> Result<()> {
    if value.is_int() || value.is_bool() {
        return Ok(());
    }
    if let Ok(text) = value.as_immutable_string_ref() {
        check_length(call, text.len())
    } else if let Ok(items) = value.as_array_ref() {
        check_count(items.len()).and_then(|()| call.spend(items.len()))
    } else if let Ok(entries) = value.as_map_ref() {
        check(
            call,
            entries.len(),
            "entries in one map",
            limits::COLLECTION_ITEMS,
        )
    } else {
        let bytes = value.as_blob_ref().map_or(0, |bytes| bytes.len());
        check(call, bytes, "bytes in one blob", limits::STRING_BYTES)
    }
}

/// The same, for a string of this many bytes.
#[inline]
pub fn check_length(call: &Call, bytes: usize) -> Result<()> {
    library::check_length(bytes).and_then(|()| call.spend(bytes))
}

#[inline]
fn check(call: &Call, size: usize, what: &str, limit: usize) -> Result<()> {
    if size > limit {
        return Err(limits::exceeded(what, limit).into());
    }
    call.spend(size)
}

/// Refuses to put into a list or map a value that is itself too large or too deep. This takes no
/// longer than the copy that made the value.
#[inline]
pub fn check_nested(value: &Value) -> Result<()> {
    weight(value).map(drop)
}

/// How many values a copy of this one makes.
#[inline]
fn weight(value: &Value) -> Result<usize> {
    fn weigh(value: &Value, depth: usize, items: &mut usize) -> Result<()> {
        *items += 1;
        if *items > limits::COLLECTION_ITEMS {
            return Err(limits::exceeded(
                "items in a list or map and those inside it",
                limits::COLLECTION_ITEMS,
            )
            .into());
        }
        if depth > limits::VALUE_NESTING {
            return Err(limits::value_too_deep().into());
        }
        match (value.as_array_ref(), value.as_map_ref()) {
            (Ok(array), _) => array
                .iter()
                .try_for_each(|item| weigh(item, depth + 1, items)),
            (_, Ok(map)) => map
                .values()
                .try_for_each(|item| weigh(item, depth + 1, items)),
            _ => Ok(()),
        }
    }
    if value.is_array() || value.is_map() {
        let mut items = 0;
        weigh(value, 1, &mut items).map(|()| items)
    } else {
        Ok(1)
    }
}
