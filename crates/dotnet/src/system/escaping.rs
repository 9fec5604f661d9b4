//! Escaping for XML, HTML and URLs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use quick_xml::escape::{escape, unescape};

use crate::prelude::*;
use crate::values::string;

const IN_DATA: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');
const IN_FORM: &AsciiSet = &IN_DATA
    .add(b'~')
    .remove(b'!')
    .remove(b'*')
    .remove(b'(')
    .remove(b')')
    .remove(b' ');

pub const TYPES: &[Type] = &[
    Type::new(
        "System.Security",
        "class SecurityElement",
        &[row("static string Escape(string str);", |a| {
            with(a, |text| escape(text).into())
        })],
    ),
    Type::new(
        "System.Net",
        "class WebUtility",
        &[
            HTML_ENCODE,
            HTML_DECODE,
            URL_DECODE,
            row("static string UrlEncode(string value);", |a| {
                with(a, |text| {
                    utf8_percent_encode(text, IN_FORM)
                        .to_string()
                        .replace(' ', "+")
                })
            }),
        ],
    ),
    Type::new(
        "System.Web",
        "class HttpUtility",
        &[HTML_ENCODE, HTML_DECODE, URL_DECODE],
    ),
    Type::new(
        "System",
        "class Uri",
        &[
            row(
                "static string EscapeDataString(string stringToEscape);",
                |a| with(a, |text| utf8_percent_encode(text, IN_DATA).to_string()),
            ),
            row(
                "static string UnescapeDataString(string stringToUnescape);",
                |a| {
                    with(a, |text| {
                        percent_decode_str(text).decode_utf8_lossy().into()
                    })
                },
            ),
        ],
    ),
];

const HTML_ENCODE: Member = row("static string HtmlEncode(string value);", |a| {
    let escaped = |character: char| match character {
        '\'' | '\u{a0}'..='\u{ff}' | '\u{10000}'.. => format!("&#{};", u32::from(character)),
        _ => escape(character.to_string()).into_owned(),
    };
    with(a, |text| text.chars().map(escaped).collect())
});
const HTML_DECODE: Member = row("static string HtmlDecode(string value);", |a| {
    let text = a.text_or_empty(0)?.replace("&nbsp;", "\u{a0}");
    let mut names = text
        .split('&')
        .skip(1)
        .filter_map(|part| Some(part.split_once(';')?.0));
    match names.find(|name| {
        name.len() > 1
            && name.chars().all(char::is_alphanumeric)
            && unescape(&format!("&{name};")).is_err()
    }) {
        Some(name) => Err(unsupported(format!("the HTML entity `&{name};`"))),
        None => with(a, |_| unescape_markup(&text)),
    }
});
const URL_DECODE: Member = row("static string UrlDecode(string encodedValue);", |a| {
    with(a, |text| {
        percent_decode_str(&text.replace('+', " "))
            .decode_utf8_lossy()
            .into()
    })
});

/// What a function makes of the text, or null for null.
fn with(a: &Args, function: impl FnOnce(&str) -> String) -> Result {
    let result = string(a.at(0)).map(|text| function(&text));
    crate::values::show::check_length(result.as_ref().map_or(0, String::len))?;
    if result.is_none() && !a.at(0).is_unit() {
        Err(a.no_overload())
    } else {
        ok(result)
    }
}

/// Replaces XML's entities, and leaves an ampersand that starts none.
pub fn unescape_markup(text: &str) -> String {
    let mut parts = text.split('&');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        let (entity, rest) = part.split_at(part.find(';').map_or(0, |end| end + 1));
        let entity = format!("&{entity}");
        all + &*unescape(&entity).unwrap_or((&entity).into()) + rest
    })
}
