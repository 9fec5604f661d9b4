//! Strings, beyond what Rhai has.

use bscript_source::{Code, limits};

use crate::plan::array_of;
use crate::{Call, Error, Function, Result, Text, Value, ValueExt};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        &["replace"],
        "text, old, new",
        "The text with every `old` replaced.",
        replace,
    ),
    Function::new(
        &["repeat"],
        "text, count",
        "The text so many times over.",
        |_, given| Ok(repeat(&given[0].expect_text()?, size(&given[1])?)?.into()),
    ),
    Function::new(
        &["pad_start"],
        "value, width, fill?",
        "The value's text, filled on the left to a width: `pad_start(7, 3, \"0\")` is `007`.",
        |_, given| padding(given).map(|(text, fill)| format!("{fill}{text}").into()),
    ),
    Function::new(
        &["pad_end"],
        "value, width, fill?",
        "The value's text, filled on the right to a width.",
        |_, given| padding(given).map(|(text, fill)| format!("{text}{fill}").into()),
    ),
    Function::new(
        &["trim_start"],
        "text",
        "The text without leading white space.",
        |_, given| Ok(given[0].expect_text()?.trim_start().into()),
    ),
    Function::new(
        &["trim_end"],
        "text",
        "The text without trailing white space.",
        |_, given| Ok(given[0].expect_text()?.trim_end().into()),
    ),
    Function::new(
        &["strip_prefix"],
        "text, prefix",
        "The text without this start, if it has it.",
        |_, given| {
            let text = given[0].expect_text()?;
            Ok(text
                .strip_prefix(given[1].expect_text()?.as_str())
                .unwrap_or(&text)
                .into())
        },
    ),
    Function::new(
        &["strip_suffix"],
        "text, suffix",
        "The text without this end, if it has it.",
        |_, given| {
            let text = given[0].expect_text()?;
            Ok(text
                .strip_suffix(given[1].expect_text()?.as_str())
                .unwrap_or(&text)
                .into())
        },
    ),
    Function::new(
        &["lines"],
        "text",
        "Its lines, without LF or CRLF.",
        |_, given| array_of(given[0].expect_text()?.lines().map(|line| Ok(line.into()))),
    ),
    Function::new(
        &["indent"],
        "text, spaces",
        "The text with each line but the first indented.",
        |_, given| {
            let line_start = format!("\n{}", repeat(" ", size(&given[1])?)?);
            replaced(&given[0].expect_text()?, "\n", &line_start)
        },
    ),
    Function::new(
        &["is_blank"],
        "value",
        "Whether it is `()`, or text that is empty or all white space.",
        |_, given| Ok(given[0].to_text()?.trim().is_empty().into()),
    ),
    Function::new(
        &["file_name"],
        "path",
        "The last part of a path, with either kind of slash.",
        |_, given| Ok(file_name(&given[0].expect_text()?).into()),
    ),
    Function::new(
        &["file_stem"],
        "path",
        "The file's name without its extension.",
        |_, given| {
            let path = given[0].expect_text()?;
            Ok(file_name(&path)
                .rsplit_once('.')
                .map_or(file_name(&path), |(stem, _)| stem)
                .into())
        },
    ),
    Function::new(
        &["file_extension"],
        "path",
        "The file's extension, without the dot.",
        |_, given| {
            Ok(file_name(&given[0].expect_text()?)
                .rsplit_once('.')
                .map_or("", |(_, extension)| extension)
                .into())
        },
    ),
];

fn file_name(path: &str) -> &str {
    bscript_metadata::path::parts(path)
        .last()
        .unwrap_or_default()
}

fn replace(_: &mut Call, given: &[Value]) -> Result {
    replaced(
        &given[0].expect_text()?,
        &given[1].expect_text()?,
        &given[2].to_text()?,
    )
}

fn replaced(text: &str, old: &str, new: &str) -> Result {
    if text.len().saturating_mul(new.len()) > limits::STRING_BYTES {
        check_length(text.matches(old).count().saturating_mul(new.len()))?;
    }
    Ok(text.replace(old, new).into())
}

fn repeat(text: &str, count: usize) -> Result<String> {
    check_length(text.len().saturating_mul(count))?;
    Ok(text.repeat(count))
}

/// The value's text, and the fill that it lacks.
fn padding(given: &[Value]) -> Result<(Text, String)> {
    let text = given[0].to_text()?;
    let fill = given.get(2).map_or(Ok(" ".into()), ValueExt::expect_text)?;
    if fill.chars().count() != 1 {
        return Err(Error::new(
            Code::BadArgument,
            format!("the fill must be one character, not \"{fill}\""),
        ));
    }
    let lacking = size(&given[1])?.saturating_sub(text.chars().count());
    Ok((text, repeat(&fill, lacking)?))
}

/// Refuses to make a string this long.
#[inline]
pub fn check_length(bytes: usize) -> Result<()> {
    if bytes > limits::STRING_BYTES {
        return Err(limits::exceeded("bytes in one string", limits::STRING_BYTES).into());
    }
    Ok(())
}

/// A count or a width.
pub fn size(value: &Value) -> Result<usize> {
    let number = value.expect_int()?;
    number.try_into().map_err(|_| {
        Error::new(
            Code::BadArgument,
            format!("expected a number from 0 up, found {number}"),
        )
    })
}
