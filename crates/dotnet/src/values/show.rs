//! Values as text: `ToString`, format strings and concatenation.

use std::ops::Range;

use bscript_runtime::Markup;
pub use bscript_runtime::check_length;
use bscript_source::limits;

use super::enumeration::Constant;
use super::moment::{Duration, Guid, Moment};
use super::record::{Shape, call_method};
use super::ruler::Ruler;
use super::types::TypeOf;
use crate::notation::composite::{Piece, next_piece};
use crate::notation::date_format::{self, Zone};
use crate::notation::duration;
use crate::notation::utf16::{self, Mark};
use crate::prelude::*;

pub fn repeat(character: char, count: usize) -> Result<String> {
    check_length(count.saturating_mul(character.len_utf8()))?;
    Ok(character.to_string().repeat(count))
}

/// What `ToString()` gives, and the empty string for null.
#[inline]
pub fn text(call: &mut Call, value: &Value) -> Result<Text> {
    value
        .string()
        .map_or_else(|| formatted(call, value, ""), Ok)
}

pub fn formatted(call: &mut Call, value: &Value, format: &str) -> Result<Text> {
    let mut text = String::new();
    write(call, &mut text, value, format, 0)?;
    Ok(text.into())
}

fn write(
    call: &mut Call,
    out: &mut String,
    value: &Value,
    format: &str,
    depth: usize,
) -> Result<()> {
    let malformed = || exception::malformed("Format specifier was invalid.", format);
    if let Ok(text) = value.as_immutable_string_ref() {
        out.push_str(&text);
    } else if format.is_empty()
        && let Ok(integer) = value.as_int()
    {
        out.push_str(itoa::Buffer::new().format(integer));
    } else if let Ok(truth) = value.as_bool() {
        out.push_str(if truth { "True" } else { "False" });
    } else if let Ok(character) = value.as_char() {
        out.push(character);
    } else if let Some(number) = Number::of(value) {
        if number.kind() == Kind::Char {
            return Err(exception::half_a_pair());
        }
        number.write(out, format).ok_or_else(malformed)?;
    } else if let Some(moment) = value.downcast::<Moment>() {
        write_moment(call, out, *moment, format).ok_or_else(malformed)?;
    } else if let Some(span) = value.downcast::<Duration>() {
        duration::write(out, span.0, format).ok_or_else(malformed)?;
    } else if let Some(guid) = value.downcast::<Guid>() {
        out.push_str(&guid.format(format).ok_or_else(malformed)?);
    } else if let Some(record) = value.downcast::<Record>() {
        write_record(call, out, value, &record, depth)?;
    } else if let Some(constant) = Constant::of(value) {
        match format {
            "" | "G" | "g" | "F" | "f" => out.push_str(&constant.name(matches!(format, "F" | "f"))),
            "D" | "d" => out.push_str(&constant.value.to_string()),
            "X" | "x" => out.push_str(&format!("{:08X}", constant.value as i32)),
            _ => return Err(malformed()),
        }
    } else {
        out.push_str(
            &value
                .to_text()
                .unwrap_or_else(|_| TypeOf::of_value(value).full_name().into()),
        );
    }
    Ok(())
}

fn write_moment(call: &Call, out: &mut String, moment: Moment, format: &str) -> Option<()> {
    let (moment, format) = match (format, moment.shows_offset) {
        ("", true) => (moment, "MM/dd/yyyy HH:mm:ss zzz"),
        ("u" | "r" | "R", true) | ("U", false) => (moment.to_universal(call), format),
        _ if moment.zone == Zone::Unspecified && format.contains('z') => {
            (moment.in_local_zone(call), format)
        }
        _ => (moment, format),
    };
    date_format::write(out, moment.ticks, moment.zone, format)
}

fn write_record(
    call: &mut Call,
    out: &mut String,
    value: &Value,
    record: &Record,
    depth: usize,
) -> Result<()> {
    if depth > limits::VALUE_NESTING {
        return Err(limits::exceeded("values within one another", limits::VALUE_NESTING).into());
    }
    call.tick()?;
    if let Some(own) = call_method(call, value, "ToString", &[])? {
        return write(call, out, &own, "", depth + 1);
    }
    let (open, close) = match record.shape {
        Shape::Anonymous(_) => ("{ ", " }"),
        Shape::Library("Tuple" | "ValueTuple", _) => ("(", ")"),
        Shape::Library("KeyValuePair", _) => ("[", "]"),
        Shape::Library(_, [first @ ("Value" | "OriginalPath" | "Name"), ..]) => {
            return write(call, out, &record.value(first), "", depth + 1);
        }
        _ => {
            out.push_str(&TypeOf::of_value(value).full_name());
            for (field, mark) in [("Message", ": "), ("InnerException", " ---> ")] {
                if record.find("InnerException").is_some() && !record.value(field).is_unit() {
                    out.push_str(mark);
                    write(call, out, &record.value(field), "", depth + 1)?;
                }
            }
            return Ok(());
        }
    };
    let fields = record.fields.borrow().clone();
    out.push_str(if fields.is_empty() {
        open.trim_end()
    } else {
        open
    });
    for (position, field) in fields.iter().enumerate() {
        out.push_str(if position > 0 { ", " } else { "" });
        if let Shape::Anonymous(names) = &record.shape {
            out.extend(
                names
                    .get(position)
                    .into_iter()
                    .flat_map(|name| [name, " = "]),
            );
        }
        write(call, out, field, "", depth + 1)?;
        check_length(out.len())?;
    }
    out.push_str(close);
    Ok(())
}

/// Joins values into a string. If any is markup so is the result, which keeps its output map.
#[derive(Clone, Default)]
pub struct Builder {
    /// Everything up to the end of the last markup.
    markup: Option<Value>,
    tail: String,
    /// The length of the markup, in UTF-16 units, once that has been asked for.
    markup_units: Option<usize>,
    /// How far the tail has been counted.
    counted: Mark,
}

impl Builder {
    pub fn push_str(&mut self, text: &str) -> Result<()> {
        check_length(self.tail.len() + text.len())?;
        self.tail.push_str(text);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, call: &mut Call, value: &Value) -> Result<()> {
        self.push_aligned(call, value, 0, "")
    }

    /// Adds a value in a format, padded to `width`: on the left, or if negative on the right.
    pub fn push_aligned(
        &mut self,
        call: &mut Call,
        value: &Value,
        width: i32,
        format: &str,
    ) -> Result<()> {
        if width == 0 && value.downcast::<Markup>().is_some() {
            return self.push_markup(value);
        }
        let start = self.tail.len();
        write(call, &mut self.tail, value, format, 0)?;
        call.spend(self.tail.len() - start)?;
        if width != 0 {
            let padding =
                (width.unsigned_abs() as usize).saturating_sub(utf16::length(&self.tail[start..]));
            self.tail.insert_str(
                if width > 0 { start } else { self.tail.len() },
                &repeat(' ', padding)?,
            );
        }
        check_length(self.tail.len())
    }

    fn push_markup(&mut self, markup: &Value) -> Result<()> {
        self.markup_units = self.markup_units.map(|_| self.length() + units(markup));
        self.counted = Mark::default();
        let tail = (!self.tail.is_empty()).then(|| std::mem::take(&mut self.tail).into());
        self.markup = Some(handle(Markup::join(
            self.markup.iter().chain(&tail).chain([markup]),
        )?));
        Ok(())
    }

    /// Adds what `string.Format` makes of a format and its arguments.
    pub fn push_composite(
        &mut self,
        call: &mut Call,
        format: &str,
        arguments: &[Value],
    ) -> Result<()> {
        let mut rest = format;
        while !rest.is_empty() {
            match next_piece(&mut rest).ok_or_else(|| {
                exception::malformed("Input string was not in a correct format.", format)
            })? {
                Piece::Text(text) => self.push_str(text)?,
                Piece::Hole {
                    index,
                    alignment,
                    format: item,
                } => {
                    let message = "Index (zero based) must be greater than or equal to zero and less than \
                         the size of the argument list.";
                    let value = arguments
                        .get(index)
                        .ok_or_else(|| exception::malformed(message, format))?;
                    self.push_aligned(call, value, alignment, &item)?;
                }
            }
        }
        Ok(())
    }

    /// Measures all the text, which is markup no longer.
    pub fn ruler(&mut self) -> Ruler<'_> {
        if let Some(markup) = self.markup.take().and_then(|markup| super::string(&markup)) {
            self.tail.insert_str(0, &markup);
            (self.markup_units, self.counted) = Default::default();
        }
        self.length();
        Ruler::with_end(&self.tail, self.counted)
    }

    /// Replaces bytes that the [`ruler`](Self::ruler) gave.
    pub fn replace_range(&mut self, range: Range<usize>, new: &str) -> Result<()> {
        check_length(self.tail.len() - range.len() + new.len())?;
        let (added, removed) = (
            self.counted.after(new),
            Mark::default().after(&self.tail[range.clone()]),
        );
        self.counted = Mark {
            bytes: added.bytes - removed.bytes,
            units: added.units - removed.units,
        };
        self.tail.replace_range(range, new);
        Ok(())
    }

    /// In UTF-16 units. Asking after each addition stays linear.
    pub fn length(&mut self) -> usize {
        self.counted = self.counted.after(&self.tail[self.counted.bytes..]);
        self.counted.units
            + *self
                .markup_units
                .get_or_insert_with(|| self.markup.as_ref().map_or(0, units))
    }

    /// Cuts the text, or pads it with NUL.
    pub fn set_length(&mut self, length: usize) -> Result<()> {
        if let Some(lacking) = length.checked_sub(self.length()) {
            return self.push_str(&repeat('\0', lacking)?);
        }
        let start = match length.checked_sub(self.markup_units.unwrap_or(0)) {
            Some(kept) => Ruler::with_end(&self.tail, self.counted).offset(kept)?,
            None => self.ruler().offset(length)?,
        };
        self.replace_range(start..self.tail.len(), "")
    }

    pub fn finish(self) -> Result {
        match &self.markup {
            Some(markup) if self.tail.is_empty() => Ok(markup.clone()),
            Some(markup) => Markup::join([markup, &self.tail.into()]).map(handle),
            None => Ok(self.tail.into()),
        }
    }
}

pub fn join(call: &mut Call, separator: &str, values: &[Value]) -> Result {
    let mut joined = Builder::default();
    for (position, value) in values.iter().enumerate() {
        joined.push_str(if position > 0 { separator } else { "" })?;
        joined.push(call, value)?;
    }
    joined.finish()
}

/// The result of a method whose arguments are a format and its values, after a culture or not.
pub fn composite(a: &mut Args) -> Result {
    let first = usize::from(super::string(a.at(0)).is_none() && a.count() > 1);
    let (format, mut result) = (a.text(first)?, Builder::default());
    if first > 0 {
        crate::system::culture::check_format(a, &format)?;
    }
    match a.from(first + 1) {
        [only]
            if let Some(list) = only
                .downcast::<List>()
                .filter(|list| list.is_object_array()) =>
        {
            result.push_composite(a.call, &format, &list.to_vec())?;
        }
        values => result.push_composite(a.call, &format, values)?,
    }
    result.finish()
}

fn units(markup: &Value) -> usize {
    super::string(markup).map_or(0, |text| utf16::length(&text))
}
