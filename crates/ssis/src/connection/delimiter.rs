//! The delimiters and qualifiers of flat files.

use std::fmt::Write;

use crate::setting::Codes;

const NAMED: Codes = &[
    ("CRLF", "\r\n"),
    ("CR", "\r"),
    ("LF", "\n"),
    ("Semicolon", ";"),
    ("Comma", ","),
    ("Tab", "\t"),
    ("VerticalBar", "|"),
    ("UnitSeparator", "\u{1f}"),
];

/// The characters that Biml means by a name, by `_xHHHH_` codes, or by themselves.
pub fn decode(spelt: &str) -> String {
    if let Some((_, text)) = NAMED
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(spelt))
    {
        return (*text).to_owned();
    }
    let mut units = Vec::new();
    let mut rest = spelt;
    while let Some(first) = rest.chars().next() {
        if let Some(unit) = leading_code(rest) {
            units.push(unit);
            rest = &rest["_x0000_".len()..];
        } else {
            units.extend_from_slice(first.encode_utf16(&mut [0; 2]));
            rest = &rest[first.len_utf8()..];
        }
    }
    String::from_utf16_lossy(&units)
}

fn leading_code(text: &str) -> Option<u16> {
    let digits = text
        .get(.."_x0000_".len())?
        .strip_prefix("_x")?
        .strip_suffix('_')?;
    u16::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}

/// As a package holds them: like an XML name, with a code for each character that a name cannot have.
pub fn encode(text: &str) -> String {
    let mut encoded = String::new();
    for (index, unit) in text.encode_utf16().enumerate() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphabetic() || (index > 0 && byte.is_ascii_digit()) => {
                encoded.push(byte.into())
            }
            _ => drop(write!(encoded, "_x{unit:04X}_")),
        }
    }
    encoded
}
