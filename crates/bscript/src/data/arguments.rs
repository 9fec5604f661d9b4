//! A script's arguments, as the types that a host function declares.

use bscript_runtime::{Call, Error, Result, Value, ValueExt};
use bscript_source::{Code, limits};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

pub fn arguments<A: DeserializeOwned>(
    call: &mut Call,
    function: &str,
    given: &[Value],
) -> Result<A> {
    let given = given
        .iter()
        .map(|value| to_json(call, value, 0))
        .collect::<Result<Vec<_>>>()?;
    // serde reads `()` from null, but a `Vec` from an empty list.
    let nothing = given
        .is_empty()
        .then(|| A::deserialize(Json::Null).ok())
        .flatten();
    let wrong = |error| {
        Error::new(
            Code::WrongType,
            format!("`{function}` cannot take these arguments: {error}"),
        )
    };
    nothing.map_or_else(|| A::deserialize(Json::Array(given)).map_err(wrong), Ok)
}

fn to_json(call: &mut Call, value: &Value, depth: usize) -> Result<Json> {
    if depth > limits::VALUE_NESTING {
        return Err(limits::value_too_deep().into());
    }
    call.tick()?;
    let plain = value.to_plain();
    if let Ok(map) = plain.as_map_ref() {
        return map
            .iter()
            .map(|(key, item)| Ok((key.to_string(), to_json(call, item, depth + 1)?)))
            .collect();
    }
    let scalar = plain
        .as_unit()
        .map(Json::from)
        .or(plain.as_bool().map(Json::from))
        .or(plain.as_int().map(Json::from));
    if let Ok(scalar) = scalar.or(plain.as_float().map(Json::from)) {
        return Ok(scalar);
    }
    match plain.to_text() {
        Ok(text) => Ok(text.as_str().into()),
        Err(_) => call
            .items(&plain)?
            .iter()
            .map(|item| to_json(call, item, depth + 1))
            .collect(),
    }
}
