//! What a regular expression found: matches and their groups.

use std::ops::Range;

use super::regex::Regex;
use crate::notation::pattern::find_group;
use crate::notation::utf16;
use crate::prelude::*;
use crate::values::ruler::Ruler;

/// A match, or one of its groups.
#[derive(Clone)]
pub struct Match {
    pub regex: Rc<Regex>,
    pub input: Text,
    /// The bytes that each group captured last.
    pub spans: Rc<[Option<Range<usize>>]>,
    /// Which group this is. Group 0 is the match, and one past the last stands for none.
    pub group: usize,
}

impl Match {
    pub fn span(&self, group: usize) -> Option<Range<usize>> {
        self.spans.get(group)?.clone()
    }

    fn value(&self, group: usize) -> &str {
        &self.input[self.span(group).unwrap_or_default()]
    }

    fn group(&self, group: usize) -> Value {
        handle(Self {
            group,
            ..self.clone()
        })
    }

    pub fn next_match(&self, call: &Call) -> Result<Self> {
        let Some(span) = self.span(0) else {
            return Ok(self.clone());
        };
        let step = if span.is_empty() {
            self.input[span.end..]
                .chars()
                .next()
                .map_or(1, char::len_utf8)
        } else {
            0
        };
        self.regex.find(call, &self.input, span.end + step)
    }

    /// Writes a replacement, with `$1`, `${name}` and their kin filled in.
    pub fn expand(&self, mut replacement: &str, out: &mut String) -> Result<()> {
        let whole = self.span(0).unwrap_or_default();
        let group =
            |name: &str| find_group(&self.regex.groups, name).map(|group| self.value(group));
        while let Some((before, rest)) = replacement.split_once('$') {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let found = match rest.chars().next() {
                Some('$') => Some(("$", 1)),
                Some('&') => Some((self.value(0), 1)),
                Some('`') => Some((&self.input[..whole.start], 1)),
                Some('\'') => Some((&self.input[whole.end..], 1)),
                Some('+') => Some((self.value(self.spans.len() - 1), 1)),
                Some('_') => Some((self.input.as_str(), 1)),
                Some('{') => rest[1..]
                    .split_once('}')
                    .and_then(|(name, _)| Some((group(name)?, name.len() + 2))),
                _ => group(&rest[..digits]).map(|value| (value, digits)),
            };
            let (value, length) = found.unwrap_or(("$", 0));
            out.extend([before, value]);
            crate::values::show::check_length(out.len())?;
            replacement = &rest[length..];
        }
        out.push_str(replacement);
        Ok(())
    }
}

impl Object for Match {
    fn type_name(&self) -> &str {
        if self.group == 0 { "Match" } else { "Group" }
    }

    fn plain(&self) -> Option<Value> {
        Some(self.value(self.group).into())
    }
}

struct Groups(Rc<Match>);

impl Object for Groups {
    fn type_name(&self) -> &str {
        "GroupCollection"
    }

    fn count(&self) -> Option<usize> {
        Some(if self.0.span(0).is_some() {
            self.0.spans.len()
        } else {
            1
        })
    }

    fn item(&self, position: usize) -> Option<Value> {
        (position < self.count()?).then(|| self.0.group(position))
    }
}

const NAMESPACE: &str = "System.Text.RegularExpressions";

pub const TYPES: &[Type] = &[
    Type::new(
        NAMESPACE,
        "class Capture",
        &[
            row("string Value;", |a| ok(a.this_text()?)),
            row("int Length;", |a| ok(utf16::length(&a.this_text()?))),
            row("int Index;", |a| {
                let this = a.this::<Match>()?;
                ok(Ruler::of(a.call, &this.input)
                    .position(this.span(this.group).unwrap_or_default().start))
            }),
        ],
    ),
    Type::new(
        NAMESPACE,
        "class Group : Capture",
        &[
            row("bool Success;", |a| {
                a.this::<Match>()
                    .and_then(|this| ok(this.span(this.group).is_some()))
            }),
            row("string Name;", |a| {
                a.this::<Match>().and_then(|this| {
                    ok(this
                        .regex
                        .groups
                        .get(this.group)
                        .map_or("", |group| &group.name))
                })
            }),
            row("CaptureCollection Captures;", |a| {
                let this = a.this::<Match>()?;
                if this
                    .regex
                    .groups
                    .get(this.group)
                    .is_some_and(|group| group.repeats)
                {
                    return Err(unsupported(
                        "the `Captures` of a group that repeats: only its last one is kept",
                    ));
                }
                Ok(List::of(
                    "CaptureCollection",
                    this.span(this.group).map(|_| a.this),
                ))
            }),
        ],
    ),
    Type::new(
        NAMESPACE,
        "class Match : Group",
        &[
            row("GroupCollection Groups;", |a| Ok(handle(Groups(a.this()?)))),
            row("Match NextMatch();", |a| {
                a.this::<Match>()?.next_match(a.call).map(handle)
            }),
            row("string Result(string replacement);", |a| {
                let mut result = String::new();
                a.this::<Match>()?.expand(&a.text(0)?, &mut result)?;
                ok(result)
            }),
        ],
    ),
    Type::new(
        NAMESPACE,
        "class GroupCollection : IReadOnlyCollection<Group>",
        &[row("Group Item(dynamic numberOrName);", |a| {
            let found = a.this::<Groups>()?.0.clone();
            Ok(found
                .group(find_group(&found.regex.groups, &a.shown(0)?).unwrap_or(found.spans.len())))
        })],
    ),
    Type::new(
        NAMESPACE,
        "class MatchCollection : IReadOnlyList<Match>",
        &[],
    ),
    Type::new(
        NAMESPACE,
        "class CaptureCollection : IReadOnlyList<Capture>",
        &[],
    ),
];
