//! XML's rules for single characters: which are allowed, and how they are written.

use std::borrow::Cow;

use bscript_source::{Code, Fault};

use super::scan::Flaw;

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

fn is_allowed(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..)
}

fn forbidden(character: char) -> Fault {
    Fault::new(
        Code::BadCharacter,
        format!(
            "XML cannot hold the character U+{:04X}",
            u32::from(character)
        ),
    )
}

/// The first character that XML cannot hold, and its offset.
pub fn first_forbidden(text: &str) -> Option<(usize, Fault)> {
    // Without a way out the loop is vectorised. U+FFFE and U+FFFF start with 0xEF.
    let suspect = |byte: u8| (byte < b' ' && !is_space(byte)) | (byte == 0xEF);
    if !text.bytes().fold(false, |seen, byte| seen | suspect(byte)) {
        return None;
    }
    let (at, character) = text
        .char_indices()
        .find(|&(_, character)| !is_allowed(character))?;
    Some((at, forbidden(character)))
}

fn starts_name(character: char) -> bool {
    matches!(character,
        'A'..='Z' | 'a'..='z' | '_' | ':' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}' | '\u{F8}'..='\u{2FF}'
        | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}' | '\u{200C}' | '\u{200D}' | '\u{2070}'..='\u{218F}'
        | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}'
        | '\u{10000}'..='\u{EFFFF}')
}

#[inline]
fn continues_name(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || matches!(character, '_' | ':' | '-' | '.');
    }
    starts_name(character)
        || matches!(
            character,
            '\u{B7}' | '\u{300}'..='\u{36F}' | '\u{203F}' | '\u{2040}'
        )
}

/// The name that the text starts with, which may be empty.
#[inline]
pub fn leading_name(text: &str) -> &str {
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    if letters == 0 && !text.starts_with(starts_name) {
        return "";
    }
    let rest = &text[letters..];
    &text[..letters
        + rest
            .find(|character| !continues_name(character))
            .unwrap_or(rest.len())]
}

/// Where text stands, which decides what must be escaped and what is normalised.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Attribute,
    Text,
    /// A CDATA section or comment.
    Verbatim,
}

/// The value of text that starts at offset `at`: references replaced and line ends normalised.
pub fn decode(text: &str, at: usize, place: Place) -> Result<Cow<'_, str>, Flaw> {
    let special = |text: &str| match place {
        Place::Attribute => text.bytes().position(|byte| byte < b' ' || byte == b'&'),
        Place::Text => memchr::memchr2(b'&', b'\r', text.as_bytes()),
        Place::Verbatim => memchr::memchr(b'\r', text.as_bytes()),
    };
    let mut value = String::new();
    let mut rest = text;
    while let Some(found) = special(rest) {
        value.push_str(&rest[..found]);
        rest = &rest[found..];
        let (character, length) = match rest.starts_with('&') {
            true => reference(rest, at + text.len() - rest.len())?,
            false => {
                let space = if place == Place::Attribute { ' ' } else { '\n' };
                (space, if rest.starts_with("\r\n") { 2 } else { 1 })
            }
        };
        value.push(character);
        rest = &rest[length..];
    }
    Ok(if value.is_empty() {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(value + rest)
    })
}

/// The character that a leading `&...;` stands for, and the length of that reference.
fn reference(text: &str, at: usize) -> Result<(char, usize), Flaw> {
    let body = &text[1..];
    let name = &body[..body
        .find(|character| character != '#' && !continues_name(character))
        .unwrap_or(body.len())];
    if name.is_empty() || !body[name.len()..].starts_with(';') {
        return Err(
            Flaw::new(at..at + 1, "`&` does not start a reference such as `&lt;`")
                .hint("write `&amp;` for the character itself"),
        );
    }
    let range = at..at + name.len() + 2;
    let number = |digits, radix| {
        u32::from_str_radix(digits, radix)
            .ok()
            .and_then(char::from_u32)
    };
    let character = match name {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => match name.strip_prefix("#x") {
            Some(digits) => number(digits, 16),
            None => name.strip_prefix('#').and_then(|digits| number(digits, 10)),
        },
    };
    match character {
        Some(character) if is_allowed(character) => Ok((character, range.len())),
        Some(character) => Err(Flaw::of(range, forbidden(character))),
        None => Err(
            Flaw::new(range, format!("XML has no entity `&{name};`")).hint(
                "it has `&lt;`, `&gt;`, `&amp;`, `&quot;`, `&apos;`, and numbers such as `&#160;`",
            ),
        ),
    }
}

/// Appends a value with only what must be escaped escaped.
pub fn escape(output: &mut String, value: &str, place: Place) {
    let in_attribute = place == Place::Attribute;
    let mut written = 0;
    for (at, byte) in value.bytes().enumerate() {
        let escaped = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'\r' => "&#13;",
            b'>' if !in_attribute && value[..at].ends_with("]]") => "&gt;",
            b'"' if in_attribute => "&quot;",
            b'\n' if in_attribute => "&#10;",
            b'\t' if in_attribute => "&#9;",
            _ => continue,
        };
        output.push_str(&value[written..at]);
        output.push_str(escaped);
        written = at + 1;
    }
    output.push_str(&value[written..]);
}
