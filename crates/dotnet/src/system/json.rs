//! `JavaScriptSerializer`. Lowering makes a script's classes of what this reads, and tells it
//! which of their members to write.

use bscript_source::limits;
use serde_json::Value as Json;

use crate::collections::dictionary::Dictionary;
use crate::prelude::*;
use crate::values::enumeration::Constant;
use crate::values::moment::Guid;
use crate::values::order::Comparer;
use crate::values::record::{Shape, call_method};
use crate::values::types::table_of;
use crate::values::{is_db_null, sequence, show, string, type_name};

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new("System.Web.Script.Serialization", "class JavaScriptSerializer", &[
        row("void new();", |_| Ok(Record::library("JavaScriptSerializer", &["MaxJsonLength"], [2_097_152.into()]))),
        stored("int MaxJsonLength;"),
        row("dynamic DeserializeObject(string input); T Deserialize<T>(string input);", |a| {
            let json = serde_json::from_str(&a.text(a.count() - 1)?);
            read(a.call, json.map_err(|cause| exception::argument(format!("Invalid JSON: {cause}.")))?)
        }),
        row("string Serialize(object obj);", |a| {
            let mut json = show::Builder::default();
            write(a.call, &mut json, a.values.first().unwrap_or(NULL), 0)?;
            json.finish()
        }),
    ])
    .help("It reads only standard JSON, whatever `MaxJsonLength` is, and does not write \
           dates."),
];

/// The parser has bounded how deep `json` is.
fn read(call: &mut Call, json: Json) -> Result {
    call.tick()?;
    match json {
        Json::Null => ok(()),
        Json::Bool(truth) => ok(truth),
        Json::String(text) => ok(text),
        Json::Number(number) => {
            let exact = || number.to_string().parse::<rust_decimal::Decimal>().ok();
            let whole = number.as_i64().map(Value::from);
            let fraction = || exact().map(IntoValue::into_value);
            ok(whole.or_else(fraction).or(number.as_f64().map(Value::from)))
        }
        Json::Array(items) => {
            let items = items.into_iter().map(|item| read(call, item));
            Ok(array(items.collect::<Result<Vec<_>>>()?))
        }
        Json::Object(entries) => {
            let dictionary = Dictionary::new("Dictionary", Comparer::default());
            for (key, value) in entries {
                let value = read(call, value)?;
                dictionary.put(call, &key.into(), value)?;
            }
            Ok(handle(dictionary))
        }
    }
}

fn quoted(text: &str) -> String {
    let json = Json::from(text).to_string();
    let escape = |json: String, mark: char| json.replace(mark, &format!("\\u{:04x}", mark as u32));
    "<>&'\u{85}\u{2028}\u{2029}".chars().fold(json, escape)
}

fn write(call: &mut Call, out: &mut show::Builder, value: &Value, depth: usize) -> Result<()> {
    call.tick()?;
    if depth > limits::VALUE_NESTING {
        return Err(limits::exceeded("values within one another", limits::VALUE_NESTING).into());
    }
    if let Some(scalar) = scalar(call, value)? {
        return out.push_str(&scalar);
    }
    let (marks, members) = match entries(call, value)? {
        Some(entries) => (["{", "}"], entries),
        None if sequence::is_collection(value) => {
            let items = sequence::items(call, value)?.into_iter();
            (["[", "]"], items.map(|item| (None, item)).collect())
        }
        None => return Err(unsupported(format!("a `{}` as JSON", type_name(value)))),
    };
    out.push_str(marks[0])?;
    for (position, (key, member)) in members.iter().enumerate() {
        out.push_str(if position > 0 { "," } else { "" })?;
        if let Some(key) = key {
            out.push_str(&(quoted(key) + ":"))?;
        }
        write(call, out, member, depth + 1)?;
    }
    out.push_str(marks[1])
}

fn scalar(call: &mut Call, value: &Value) -> Result<Option<String>> {
    let is_text = string(value).is_some() || value.is_char() || value.downcast::<Guid>().is_some();
    Ok(Some(match value.as_bool() {
        Ok(truth) => truth.to_string(),
        _ if value.is_unit() || is_db_null(value) => "null".into(),
        _ if is_text => quoted(&show::text(call, value)?),
        _ if value.is_float() => show::formatted(call, value, "R")?.into(),
        _ if Number::of(value).is_some() => show::text(call, value)?.into(),
        _ => return Ok(Constant::of(value).map(|constant| constant.value.to_string())),
    }))
}

type Entries = Vec<(Option<Text>, Value)>;

/// The keys and values of what is written as an object.
fn entries(call: &mut Call, value: &Value) -> Result<Option<Entries>> {
    if table_of(value).is_a("IDictionary") {
        let pairs = sequence::items(call, value)?.into_iter();
        let entry =
            |pair: Rc<Record>| Ok((Some(pair.value("Key").expect_text()?), pair.value("Value")));
        return pairs
            .filter_map(|pair| pair.downcast())
            .map(entry)
            .collect::<Result<_>>()
            .map(Some);
    }
    let public = call_method(call, value, "<public>", &[])?;
    let record = public.as_ref().unwrap_or(value).downcast::<Record>();
    Ok(record.and_then(|record| {
        let Shape::Anonymous(names) = &record.shape else {
            return None;
        };
        let entry = |name: &Text| (Some(name.clone()), record.value(name));
        Some(names.iter().map(entry).collect())
    }))
}
