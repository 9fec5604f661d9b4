//! Searching and splitting strings.

use std::ops::Range;

use crate::notation::collation;
use crate::prelude::*;
use crate::values::order::StringRule;
use crate::values::position;
use crate::values::ruler::Ruler;
use crate::values::sequence::is_collection;

/// The comparison that the arguments ask for.
pub fn rule(a: &Args, usual: StringRule) -> StringRule {
    let ignores_case = a.values.iter().any(|value| value.as_bool() == Ok(true))
        || a.option("CompareOptions")
            .is_some_and(|options| options & 1 != 0);
    a.option("StringComparison")
        .map_or(StringRule(usual.0 + i64::from(ignores_case)), StringRule)
}

/// The text in the form in which it is searched. Positions in it stay what they were.
fn folded(a: &Args, text: Text) -> Text {
    if a.count() > 1 && rule(a, StringRule::ORDINAL).ignores_case() {
        collation::to_upper(&text).into()
    } else {
        text
    }
}

pub fn with_case(a: &Args, test: fn(&str, &str) -> bool) -> Result {
    ok(test(&folded(a, a.this_text()?), &folded(a, a.text(0)?)))
}

/// A test for the characters that are the arguments, or for white space if there are none.
pub fn any_of(a: &mut Args) -> Result<impl Fn(char) -> bool + use<>> {
    let given = a.spread(0)?.into_iter().filter(|value| !value.is_unit());
    let characters: Vec<_> = given
        .map(|value| value.as_char().map_err(|_| a.no_overload()))
        .collect::<Result<_>>()?;
    Ok(move |character: char| {
        if characters.is_empty() {
            character.is_whitespace()
        } else {
            characters.contains(&character)
        }
    })
}

/// Searches the part of `text` in `range`, from the back or not.
fn find(a: &mut Args, ruler: &Ruler, range: Range<usize>, backwards: bool) -> Result {
    let (start, part) = (range.start, &ruler.text[range]);
    let found = if is_collection(a.at(0)) {
        let characters: Vec<_> = a
            .items(0)?
            .iter()
            .filter_map(|value| value.as_char().ok())
            .collect();
        if backwards {
            part.rfind(&*characters)
        } else {
            part.find(&*characters)
        }
    } else {
        match (folded(a, a.text(0)?).as_str(), backwards) {
            ("", true) => Some(part.char_indices().next_back().map_or(0, |(last, _)| last)),
            (wanted, true) => part.rfind(wanted),
            (wanted, false) => part.find(wanted),
        }
    };
    position(found.map(|found| ruler.position(start + found)))
}

pub fn first(a: &mut Args) -> Result {
    let text = folded(a, a.this_text()?);
    let ruler = Ruler::of(a.call, &text);
    let range = ruler.range(a, 1)?;
    find(a, &ruler, range, false)
}

/// The start that `LastIndexOf` is given is the last position to look at, and it counts backwards.
pub fn last(a: &mut Args) -> Result {
    let text = folded(a, a.this_text()?);
    let (ruler, mut range) = (Ruler::of(a.call, &text), 0..text.len());
    if a.at(1).is_int() && !text.is_empty() {
        let length = ruler.length();
        let start = a.size(1, length - usize::from(a.at(0).is_char()))? + 1;
        let count = if a.at(2).is_int() {
            a.size(2, start)?
        } else {
            start
        };
        range = ruler.offset((start - count).min(length))?..ruler.offset(start.min(length))?;
    }
    find(a, &ruler, range, true)
}

pub fn split(a: &mut Args) -> Result {
    let (text, options) = (a.this_text()?, a.option("StringSplitOptions").unwrap_or(0));
    let most = if a.at(1).is_int() {
        a.size(1, usize::MAX)?
    } else {
        usize::MAX
    };
    let given = match a.at(0) {
        separators if is_collection(separators) => a.items(0)?,
        _ => a
            .values
            .iter()
            .take_while(|value| value.is_char() || value.is_string())
            .cloned()
            .collect(),
    };
    let is_white_space = given.is_empty();
    let separators: Vec<_> = given
        .iter()
        .filter_map(|value| value.expect_text().ok())
        .filter(|text| !text.is_empty())
        .collect();
    let separator_at = |rest: &str| match is_white_space {
        true => rest
            .chars()
            .next()
            .filter(|first| first.is_whitespace())
            .map(char::len_utf8),
        false => separators
            .iter()
            .find(|separator| rest.starts_with(separator.as_str()))
            .map(|separator| separator.len()),
    };
    let (drops_empty, trims) = (options & 1 != 0, options & 2 != 0);
    let (mut parts, mut rest) = (
        Vec::<Value>::new(),
        Some(text.as_str()).filter(|_| most > 0),
    );
    while let Some(remaining) = rest {
        let next = remaining
            .char_indices()
            .find_map(|(at, _)| Some((at, separator_at(&remaining[at..])?)));
        // The last part takes all that is left, but for the empty parts before it.
        let next =
            next.filter(|&(at, _)| parts.len() + 1 < most || drops_empty && at == 0 && most > 1);
        let part = next.map_or(remaining, |(at, _)| &remaining[..at]);
        let part = if trims { part.trim() } else { part };
        parts.extend((!drops_empty || !part.is_empty()).then(|| part.into()));
        crate::values::list::check_count(parts.len())?;
        rest = next.map(|(at, length)| &remaining[at + length..]);
    }
    Ok(array(parts))
}
