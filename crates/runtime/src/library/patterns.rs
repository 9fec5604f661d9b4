//! Regular expressions, in the syntax of the regex crate, which matches in linear time.

use std::cell::RefCell;
use std::rc::Rc;

use bscript_source::Code;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::text::check_length;
use crate::plan::array_of;
use crate::{Array, Call, Error, Function, Result, Text, Value, ValueExt};

/// Patterns built from data would otherwise fill the cache without end.
const KEPT_PATTERNS: usize = 256;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        &["regex_match"],
        "text, pattern",
        "Whether the pattern occurs in the text. `(?i)` ignores letter case.",
        |call, given| with_pattern(call, given, |regex, text| Ok(regex.is_match(text).into())),
    ),
    Function::new(
        &["regex_find_all"],
        "text, pattern",
        "Every match.",
        |call, given| {
            with_pattern(call, given, |regex, text| {
                array_of(regex.find_iter(text).map(|found| Ok(found.as_str().into())))
            })
        },
    ),
    Function::new(
        &["regex_captures"],
        "text, pattern",
        "The first match and then its groups, or `()` if there is none.",
        |call, given| {
            let group = |group: Option<regex::Match>| {
                group.map_or(Value::UNIT, |found| found.as_str().into())
            };
            with_pattern(call, given, |regex, text| {
                Ok(regex.captures(text).map_or(Value::UNIT, |groups| {
                    groups.iter().map(group).collect::<Array>().into()
                }))
            })
        },
    ),
    Function::new(
        &["regex_replace"],
        "text, pattern, replacement",
        "The text with every match replaced. `${1}` and `${name}` stand for groups.",
        replace,
    ),
    Function::new(
        &["regex_split"],
        "text, pattern",
        "The pieces between the matches.",
        |call, given| {
            with_pattern(call, given, |regex, text| {
                array_of(regex.split(text).map(|piece| Ok(piece.into())))
            })
        },
    ),
    Function::new(
        &["regex_escape"],
        "text",
        "A pattern that matches just this text.",
        |_, given| Ok(regex::escape(&given[0].expect_text()?).into()),
    ),
];

#[derive(Default)]
struct Compiled(RefCell<FxHashMap<Text, Rc<Regex>>>);

fn with_pattern(
    call: &mut Call,
    given: &[Value],
    work: impl FnOnce(&Regex, &str) -> Result,
) -> Result {
    let (text, pattern) = (given[0].expect_text()?, given[1].expect_text()?);
    let cache = call.session().shared::<Compiled>();
    let mut compiled = cache.0.borrow_mut();
    if !compiled.contains_key(&pattern) {
        let regex = Regex::new(&pattern).map_err(|error| {
            let reason = error
                .to_string()
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ")
                .to_owned();
            Error::new(
                Code::BadArgument,
                format!("`{pattern}` is not a regular expression: {reason}"),
            )
        })?;
        if compiled.len() == KEPT_PATTERNS {
            compiled.clear();
        }
        compiled.insert(pattern.clone(), regex.into());
    }
    work(&compiled[&pattern], &text)
}

fn replace(call: &mut Call, given: &[Value]) -> Result {
    let replacement = given[2].to_text()?;
    with_pattern(call, given, |regex, text| {
        check_groups(regex, &replacement)?;
        let (mut replaced, mut copied) = (String::new(), 0);
        for groups in regex.captures_iter(text) {
            replaced.push_str(&text[copied..groups.get_match().start()]);
            groups.expand(&replacement, &mut replaced);
            copied = groups.get_match().end();
            check_length(replaced.len())?;
        }
        Ok((replaced + &text[copied..]).into())
    })
}

/// The regex crate puts nothing for a group that does not exist, and reads `$1_x` as the group `1_x`.
fn check_groups(regex: &Regex, replacement: &str) -> Result<()> {
    for reference in replacement
        .split("$$")
        .flat_map(|part| part.split('$').skip(1))
    {
        let name = reference
            .trim_start_matches('{')
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()
            .unwrap_or_default();
        let is_numbered = name
            .parse::<usize>()
            .is_ok_and(|number| number < regex.captures_len());
        if !name.is_empty()
            && !is_numbered
            && !regex.capture_names().any(|known| known == Some(name))
        {
            let fault = bscript_source::Fault::new(
                Code::BadArgument,
                format!("the pattern has no group `{name}`"),
            );
            return Err(fault
                .hint("write `${1}` before a letter or `_`, and `$$` for a dollar sign")
                .into());
        }
    }
    Ok(())
}
