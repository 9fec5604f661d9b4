//! Makes a value stay text in each place where it can land. Only what must be escaped is.

use bscript_source::{Code, Fault};

use super::context::Mode;

const CDATA_START: &str = "<![CDATA[";
const CDATA_END: &str = "]]>";

/// How much of a value is taken to be XML already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// None of it: a parser gives back exactly the value.
    Nothing,
    /// Its well-formed entities, CDATA sections and line breaks, which C# scripts write by hand.
    Entities,
}

/// For each byte, the places where it can need care. 0xEF starts the non-characters U+FFFE and U+FFFF.
const CARE: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = match byte as u8 {
            0..0x20 | 0xEF => IN_ATTRIBUTE | IN_TEXT | ILLEGAL,
            b'<' | b'&' => IN_ATTRIBUTE | IN_TEXT,
            b'"' | b'\'' => IN_ATTRIBUTE,
            b'>' | b']' => IN_TEXT,
            _ => 0,
        };
        byte += 1;
    }
    table
};
const IN_ATTRIBUTE: u8 = 1;
const IN_TEXT: u8 = 2;
const ILLEGAL: u8 = 4;

/// Looks at overlapping stretches of fixed length: on names, a loop over bytes spends more on
/// guessing its end than on the bytes.
#[inline(always)]
fn care(text: &str) -> u8 {
    fn of<const N: usize>(bytes: &[u8; N]) -> u8 {
        bytes
            .iter()
            .fold(0, |care, &byte| care | CARE[byte as usize])
    }
    let bytes = text.as_bytes();
    if let Some(last) = bytes.last_chunk::<8>() {
        let (chunks, _) = bytes.as_chunks::<8>();
        return chunks.iter().fold(of(last), |care, chunk| care | of(chunk));
    }
    match (bytes.first_chunk::<4>(), bytes.last_chunk::<4>(), bytes) {
        (Some(first), Some(last), _) => of(first) | of(last),
        (.., []) => 0,
        _ => of(&[bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1]]),
    }
}

/// Whether the text can be written as it is, and leaves the mode as it was.
#[inline]
pub fn is_inert(text: &str, mode: Mode) -> bool {
    match mode {
        Mode::Attribute(_) => care(text) & IN_ATTRIBUTE == 0,
        Mode::Content | Mode::CData(0) => care(text) & IN_TEXT == 0,
        _ => mode == Mode::Plain,
    }
}

/// Refuses the characters that XML 1.0 cannot hold, even as references.
pub fn check_characters(text: &str) -> Result<(), Fault> {
    if care(text) & ILLEGAL == 0 {
        return Ok(());
    }
    let is_illegal = |c: &char| matches!(c, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    match text.chars().find(is_illegal) {
        Some(found) => {
            let message = format!(
                "the value holds the character U+{:04X}, which XML cannot hold",
                found as u32
            );
            Err(Fault::new(Code::BadCharacter, message)
                .hint("remove it from the metadata, or `replace` it"))
        }
        None => Ok(()),
    }
}

/// Inside a tag nothing can be escaped, so only a name may be printed there.
pub fn check_name(text: &str) -> Result<(), Fault> {
    match text
        .chars()
        .find(|&c| c.is_ascii() && !c.is_ascii_alphanumeric() && !"_-.: ".contains(c))
    {
        Some(found) => {
            let message = format!(
                "a value printed inside a tag must be a name, and this one holds {found:?}"
            );
            Err(Fault::new(Code::BadCharacter, message)
                .hint("put it between quotes, or write `raw(...)` if it is markup"))
        }
        None => Ok(()),
    }
}

/// Appends `text` for an attribute, content, CDATA, comment or processing instruction.
pub fn append(output: &mut String, text: &str, mode: Mode, trust: Trust) {
    let is_exact = trust == Trust::Nothing;
    let mut rest = text;
    loop {
        let is_special =
            |byte: u8| byte.is_ascii() && (CARE[byte as usize] != 0 || matches!(byte, b'-' | b'?'));
        let (plain, special) =
            rest.split_at(rest.bytes().position(is_special).unwrap_or(rest.len()));
        output.push_str(plain);
        rest = special;
        let Some(character) = rest.chars().next() else {
            return;
        };
        let kept = match (character, mode) {
            ('&', Mode::Content | Mode::Attribute(_)) if !is_exact => entity_length(rest),
            ('<', Mode::Content) if !is_exact && rest.starts_with(CDATA_START) => {
                rest.find(CDATA_END).map(|end| end + CDATA_END.len())
            }
            _ => None,
        };
        let (taken, after) = rest.split_at(kept.unwrap_or(character.len_utf8()));
        output.push_str(match (character, mode) {
            _ if kept.is_some() => taken,
            ('&', Mode::Content | Mode::Attribute(_)) => "&amp;",
            ('<', Mode::Content | Mode::Attribute(_)) => "&lt;",
            ('"', Mode::Attribute(b'"')) => "&quot;",
            ('\'', Mode::Attribute(b'\'')) => "&apos;",
            // A parser turns these into spaces in an attribute, and CR into LF anywhere.
            ('\t', Mode::Attribute(_)) if is_exact => "&#9;",
            ('\n', Mode::Attribute(_)) if is_exact => "&#10;",
            ('\r', Mode::Content | Mode::Attribute(_)) if is_exact => "&#13;",
            ('\r', Mode::CData(_)) if is_exact => "]]>&#13;<![CDATA[",
            ('>', Mode::Content) if output.ends_with("]]") => "&gt;",
            ('>', Mode::CData(_)) if output.ends_with("]]") => "]]><![CDATA[>",
            // The template's own text may go on with `>`.
            (']', Mode::Content) if after.is_empty() && output.ends_with(']') => "&#93;",
            (']', Mode::CData(_)) if after.is_empty() && output.ends_with(']') => "]]]><![CDATA[",
            ('-', Mode::Comment(_)) => match (output.ends_with('-'), after.is_empty()) {
                (true, true) => " - ",
                (true, false) => " -",
                (false, true) => "- ",
                (false, false) => "-",
            },
            ('>', Mode::Instruction(_)) if output.ends_with('?') => " >",
            ('?', Mode::Instruction(_)) if after.is_empty() => "? ",
            _ => taken,
        });
        rest = after;
    }
}

/// The length of the well-formed entity at the start of `text`.
fn entity_length(text: &str) -> Option<usize> {
    let end = text
        .bytes()
        .take("&#x0010FFFF;".len())
        .position(|byte| byte == b';')?;
    let is_number = |digits: &str, radix| {
        !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))
    };
    let name = &text[1..end];
    let is_entity = match (name.strip_prefix("#x"), name.strip_prefix('#')) {
        (Some(digits), _) => is_number(digits, 16),
        (None, Some(digits)) => is_number(digits, 10),
        (None, None) => matches!(name, "amp" | "lt" | "gt" | "quot" | "apos"),
    };
    is_entity.then_some(end + 1)
}
