//! Cells as JSON. What JSON has no exact form for is its text under the name of its type.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{Decimal, Value};

/// A cell that is converted as it is read, since it takes a third of the room of its JSON.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Json", try_from = "Json")]
pub(super) struct Cell(pub Value);

impl From<Cell> for Json {
    fn from(cell: Cell) -> Self {
        to_json(&cell.0)
    }
}

impl TryFrom<Json> for Cell {
    type Error = &'static str;

    fn try_from(json: Json) -> Result<Self, Self::Error> {
        from_json(json).map(Self).ok_or("a cell is malformed")
    }
}

pub(super) fn to_json(value: &Value) -> Json {
    let tag = match value {
        Value::Null => return Json::Null,
        Value::Bool(value) => return json!(value),
        Value::Int(number) => return json!(number),
        Value::Text(text) => return json!(text),
        Value::Float(_) => "float",
        Value::Decimal(_) => "decimal",
        Value::Bytes(_) => "bytes",
        Value::Date(_) => "date",
        Value::Time(_) => "time",
        Value::DateTime(_) => "datetime",
        Value::DateTimeOffset(..) => "datetimeoffset",
        Value::Guid(_) => "guid",
    };
    json!({ tag: value.to_string() })
}

fn from_json(json: Json) -> Option<Value> {
    let (tag, text) = match json {
        Json::Null => return Some(Value::Null),
        Json::Bool(value) => return Some(Value::Bool(value)),
        Json::Number(number) => return number.as_i64().map(Value::Int),
        Json::String(text) => return Some(text.into()),
        Json::Object(tagged) if tagged.len() == 1 => tagged.into_iter().next()?,
        _ => return None,
    };
    let text = text.as_str()?;
    Some(match tag.as_str() {
        "float" => Value::Float(text.parse().ok()?),
        "decimal" => Value::Decimal(Decimal::parse(text)?),
        "bytes" => Value::from_hex(text.strip_prefix("0x")?)?,
        "date" => Value::Date(text.parse().ok()?),
        "time" => Value::Time(text.parse().ok()?),
        "datetime" => Value::DateTime(text.parse().ok()?),
        "datetimeoffset" => Value::from_offset_text(text)?,
        "guid" => Value::Guid(text.parse().ok()?),
        _ => return None,
    })
}
