//! Composite format strings: `{index,alignment:format}` between literal text.

use std::borrow::Cow;

pub enum Piece<'a> {
    Text(&'a str),
    Hole {
        index: usize,
        alignment: i32,
        format: Cow<'a, str>,
    },
}

/// .NET refuses an index or a width from here on.
const LIMIT: usize = 1_000_000;

/// Takes the next piece off a format string that is not empty. `None` if it is malformed.
pub fn next_piece<'a>(rest: &mut &'a str) -> Option<Piece<'a>> {
    let length = rest
        .bytes()
        .position(|byte| matches!(byte, b'{' | b'}'))
        .unwrap_or(rest.len());
    if length > 0 {
        let (text, after) = rest.split_at(length);
        *rest = after;
        return Some(Piece::Text(text));
    }
    for (doubled, brace) in [("{{", "{"), ("}}", "}")] {
        if take(rest, doubled) {
            return Some(Piece::Text(brace));
        }
    }
    *rest = rest.strip_prefix('{')?;
    let index = number(rest)?;
    let mut alignment = 0;
    if take(rest, ",") {
        *rest = rest.trim_start_matches(' ');
        alignment = if take(rest, "-") { -1 } else { 1 } * number(rest)? as i32;
    }
    let format = if take(rest, ":") {
        item_format(rest)?
    } else {
        Cow::Borrowed("")
    };
    take(rest, "}").then_some(Piece::Hole {
        index,
        alignment,
        format,
    })
}

fn take(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix)
        .map(|after| *rest = after)
        .is_some()
}

fn number(rest: &mut &str) -> Option<usize> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after.trim_start_matches(' ');
    digits.parse().ok().filter(|&number| number < LIMIT)
}

fn item_format<'a>(rest: &mut &'a str) -> Option<Cow<'a, str>> {
    let mut format = Cow::Borrowed("");
    loop {
        let (text, after) = rest.split_at(rest.find(['{', '}'])?);
        *rest = after;
        format += text;
        if take(rest, "{{") {
            format += "{";
        } else if take(rest, "}}") {
            format += "}";
        } else {
            return Some(format);
        }
    }
}
