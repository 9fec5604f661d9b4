//! JSON as scripts' values.

use std::cell::RefCell;
use std::fmt;

use bscript_metadata::{Decimal, Value as Cell};
use indexmap::IndexMap;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::cell_value;
use crate::{Array, Call, Function, Map, Name, Object, Result, Text, Value, ValueExt, handle};

pub(super) fn parse(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str(text).map(|Parsed(value)| value)
}

/// A JSON object. Unlike Rhai's map it keeps the order of its keys, which may be that of columns.
struct JsonObject(RefCell<IndexMap<Text, Value>>);

fn collect(object: &Value, part: fn((&Text, &Value)) -> Value) -> Result {
    let object = object
        .downcast::<JsonObject>()
        .ok_or_else(|| object.mismatch("a JSON object"))?;
    Ok(object.0.borrow().iter().map(part).collect::<Array>().into())
}

const METHODS: &[Function] = &[
    Function::new(
        &["keys"],
        "object",
        "The keys, in the file's order.",
        |_, given| collect(&given[0], |(key, _)| key.clone().into()),
    ),
    Function::new(
        &["values"],
        "object",
        "The values, in the file's order.",
        |_, given| collect(&given[0], |(_, value)| value.clone()),
    ),
];

impl Object for JsonObject {
    fn type_name(&self) -> &str {
        "map"
    }

    fn get(&self, _: &mut Call, name: &Name) -> Result<Option<Value>> {
        Ok(self.0.borrow().get(name.as_str()).cloned())
    }

    fn set(&self, _: &mut Call, name: &Name, value: Value) -> Result<bool> {
        self.0.borrow_mut().insert(name.as_str().into(), value);
        Ok(true)
    }

    fn member_names(&self) -> Vec<String> {
        self.0.borrow().keys().map(ToString::to_string).collect()
    }

    fn methods(&self) -> &'static [Function] {
        METHODS
    }

    fn contains(&self, _: &mut Call, key: &Value) -> Result<Option<bool>> {
        Ok(Some(self.0.borrow().contains_key(&key.expect_text()?)))
    }

    fn plain(&self) -> Option<Value> {
        Some(
            self.0
                .borrow()
                .iter()
                .map(|(key, value)| (key.as_str().into(), value.clone()))
                .collect::<Map>()
                .into(),
        )
    }
}

struct Parsed(Value);

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Self)
    }
}

struct AnyValue;

type Visited<E> = std::result::Result<Value, E>;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Visited<E> {
        Ok(Value::UNIT)
    }

    fn visit_bool<E>(self, value: bool) -> Visited<E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, number: i64) -> Visited<E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Visited<E> {
        Ok(cell_value(&Cell::Decimal(Decimal::from_scaled(
            number.into(),
            0,
        ))))
    }

    fn visit_f64<E>(self, number: f64) -> Visited<E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Visited<E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Visited<A::Error> {
        let mut array = Array::new();
        while let Some(Parsed(item)) = items.next_element()? {
            array.push(item);
        }
        Ok(array.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Visited<A::Error> {
        let mut object = IndexMap::<Text, Value>::new();
        while let Some((key, Parsed(value))) = entries.next_entry::<String, _>()? {
            if object.insert(key.as_str().into(), value).is_some() {
                return Err(A::Error::custom(format!(
                    "an object has the key `{key}` twice"
                )));
            }
        }
        Ok(handle(JsonObject(object.into())))
    }
}
