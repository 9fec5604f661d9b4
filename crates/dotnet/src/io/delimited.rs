//! `TextFieldParser`, with which scripts read CSV files.

use super::readers::Reader;
use crate::prelude::*;
use crate::values::enumeration::named;
use crate::values::sequence;
use crate::values::show::check_length;

const FILE_IO: &str = "Microsoft.VisualBasic.FileIO";
const FIELDS: &[&str] = &[
    "reader",
    "TextFieldType",
    "HasFieldsEnclosedInQuotes",
    "TrimWhiteSpace",
    "Delimiters",
    "CommentTokens",
];

pub const TYPES: &[Type] = &[
    Type::new(
        FILE_IO,
        "class TextFieldParser : IDisposable",
        &[
            row(
                "void new(dynamic pathStreamOrReader, Encoding defaultEncoding = null, \
                     bool detectEncoding = true);",
                |a| {
                    let reader = match a.any::<Reader>() {
                        Some(_) => a.at(0).clone(),
                        None => handle(Reader::of_argument(a, a.any().as_deref().copied())?),
                    };
                    Ok(Record::library(
                        "TextFieldParser",
                        FIELDS,
                        [
                            reader,
                            named("FieldType", "Delimited"),
                            true.into(),
                            true.into(),
                        ],
                    ))
                },
            ),
            stored(
                "FieldType TextFieldType; \
                 bool HasFieldsEnclosedInQuotes; \
                 bool TrimWhiteSpace; \
                 string[] Delimiters; \
                 string[] CommentTokens;",
            ),
            row("void SetDelimiters(params string[] delimiters);", |a| {
                let delimiters = array(a.spread(0)?);
                a.set_field("Delimiters", delimiters)
            }),
            row("bool EndOfData;", |a| {
                let reader = reader(a)?;
                ok(reader.looking_ahead(|| data_line(a, &reader))?.is_none())
            }),
            row("string ReadLine();", |a| ok(reader(a)?.read_line(a.call)?)),
            row("string[] ReadFields();", read_fields),
            row("void Close();", |_| ok(())),
        ],
    ),
    Type::enumeration(FILE_IO, "enum FieldType", "Delimited"),
];

fn reader(a: &Args) -> Result<Rc<Reader>> {
    a.field("reader")?.downcast().ok_or_else(|| a.no_overload())
}

fn texts(a: &mut Args, field: &str) -> Result<Vec<Text>> {
    let texts = a.field(field)?;
    let texts = if texts.is_unit() {
        Vec::new()
    } else {
        sequence::items(a.call, &texts)?
    };
    Ok(texts
        .iter()
        .filter_map(Value::string)
        .filter(|text| !text.is_empty())
        .collect())
}

/// The next line that is neither blank nor a comment.
fn data_line(a: &mut Args, reader: &Reader) -> Result<Option<Text>> {
    let comments = texts(a, "CommentTokens")?;
    while let Some(line) = reader.read_line(a.call)? {
        if !line.trim().is_empty()
            && !comments
                .iter()
                .any(|comment| line.trim().starts_with(comment.as_str()))
        {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

fn read_fields(a: &mut Args) -> Result {
    let (reader, delimiters) = (reader(a)?, texts(a, "Delimiters")?);
    let (has_quotes, trims) = (
        a.field("HasFieldsEnclosedInQuotes")?.expect_bool()?,
        a.field("TrimWhiteSpace")?.expect_bool()?,
    );
    if delimiters.is_empty() {
        return Err(exception::argument(
            "Unable to read delimited fields because Delimiters is Nothing or empty.",
        ));
    }
    let delimiter_at = |text: &str| {
        delimiters
            .iter()
            .find(|delimiter| text.starts_with(delimiter.as_str()))
            .map(|delimiter| delimiter.len())
    };
    let is_padding = |character: char| {
        character.is_whitespace() && delimiter_at(character.encode_utf8(&mut [0; 4])).is_none()
    };
    let malformed = || {
        throw(
            "MalformedLineException",
            "A line cannot be parsed using the current Delimiters.",
        )
    };
    let Some(mut line) = data_line(a, &reader)? else {
        return ok(());
    };
    let (mut fields, mut at) = (Vec::<Value>::new(), 0);
    loop {
        a.call.tick()?;
        let mut field = String::new();
        let opened = line[at..]
            .trim_start_matches(is_padding)
            .strip_prefix('"')
            .filter(|_| has_quotes);
        if let Some(inside) = opened {
            at = line.len() - inside.len();
            let used = loop {
                if let Some(used) = quoted(&line[at..], &mut field) {
                    break used;
                }
                field.push_str(reader.last_line_break());
                check_length(field.len())?;
                (line, at) = (data_line(a, &reader)?.ok_or_else(malformed)?, 0);
            };
            at += used;
            at = line.len() - line[at..].trim_start_matches(is_padding).len();
        } else {
            let rest = &line[at..];
            field.push_str(
                &rest[..rest
                    .char_indices()
                    .map(|(end, _)| end)
                    .find(|&end| delimiter_at(&rest[end..]).is_some())
                    .unwrap_or(rest.len())],
            );
            at += field.len();
        }
        fields.push(if trims { field.trim() } else { &field }.into());
        if at == line.len() {
            return Ok(array(fields));
        }
        at += delimiter_at(&line[at..]).ok_or_else(malformed)?;
    }
}

/// Adds text up to a closing quote to `field`, and gives the bytes used if there is one.
fn quoted(text: &str, field: &mut String) -> Option<usize> {
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('"') {
        field.push_str(before);
        let Some(after) = after.strip_prefix('"') else {
            return Some(text.len() - after.len());
        };
        field.push('"');
        rest = after;
    }
    field.push_str(rest);
    None
}
