//! Lists and maps written out, as Rhai spells them or as JSON.
//!
//! Rhai's own functions for this know nothing of handles, or of a limit on the result.

use std::fmt::Write;

use bscript_source::limits;

use super::text::check_length;
use crate::{Call, Function, Result, Text, Value, ValueExt};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        &["to_string"],
        "value",
        "The text that the value prints as. A list or map is shown in brackets.",
        |call, given| shown(call, &given[0]).map(Value::from),
    ),
    Function::new(
        &["to_debug"],
        "value",
        "The value as Rhai would spell it.",
        |call, given| written(call, &given[0], Notation::Rhai).map(Value::from),
    ),
    Function::new(
        &["to_json"],
        "value",
        "The value as JSON, on one line.",
        |call, given| written(call, &given[0], Notation::Json).map(Value::from),
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Rhai,
    Json,
}

/// The value's text if it has one, and else its spelling.
pub fn shown(call: &mut Call, value: &Value) -> Result<Text> {
    value
        .to_text()
        .or_else(|_| written(call, value, Notation::Rhai))
}

fn written(call: &mut Call, value: &Value, notation: Notation) -> Result<Text> {
    let mut writer = Writer {
        call,
        notation,
        text: String::new(),
    };
    writer.value(value, 0)?;
    Ok(writer.text.into())
}

struct Writer<'a, 'c> {
    call: &'a mut Call<'c>,
    notation: Notation,
    text: String,
}

impl Writer<'_, '_> {
    fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.call.tick()?;
        check_length(self.text.len())?;
        if depth > limits::VALUE_NESTING {
            return Err(limits::value_too_deep().into());
        }
        let (plain, is_json) = (value.to_plain(), self.notation == Notation::Json);
        let comma = |position| match position {
            0 => "",
            _ if is_json => ",",
            _ => ", ",
        };
        if let Ok(items) = plain.as_array_ref() {
            self.text.push('[');
            for (position, item) in items.iter().enumerate() {
                self.text.push_str(comma(position));
                self.value(item, depth + 1)?;
            }
            self.text.push(']');
        } else if let Ok(entries) = plain.as_map_ref() {
            self.text.push_str(if is_json { "{" } else { "#{" });
            for (position, (key, item)) in entries.iter().enumerate() {
                self.text.push_str(comma(position));
                self.scalar(&key.as_str().into())?;
                self.text.push_str(if is_json { ":" } else { ": " });
                self.value(item, depth + 1)?;
            }
            self.text.push('}');
        } else {
            self.scalar(&plain)?;
        }
        Ok(())
    }

    fn scalar(&mut self, plain: &Value) -> Result<()> {
        let _ = match self.notation {
            Notation::Rhai if plain.object().is_some() => {
                write!(
                    self.text,
                    "{}",
                    plain.to_text().unwrap_or_else(|_| plain.kind().into())
                )
            }
            Notation::Rhai => write!(self.text, "{plain:?}"),
            Notation::Json => write!(self.text, "{}", json(plain)?),
        };
        Ok(())
    }
}

fn json(plain: &Value) -> Result<serde_json::Value> {
    let simple = plain.as_unit().map(Into::into);
    let simple = simple.or_else(|_| plain.as_bool().map(Into::into));
    let simple = simple.or_else(|_| plain.as_int().map(Into::into));
    let simple = simple.or_else(|_| plain.as_float().map(Into::into));
    simple.or_else(|_| Ok(plain.to_text()?.as_str().into()))
}
