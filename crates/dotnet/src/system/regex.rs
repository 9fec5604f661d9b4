//! `Regex`.

use bscript_source::Code;
use rustc_hash::FxHashMap;

use super::regex_match::Match;
use crate::notation::pattern::{self, Group, Refusal};
use crate::prelude::*;
use crate::values::ruler::Ruler;
use crate::values::show::check_length;
use crate::values::{list, position, string};

pub struct Regex {
    source: Text,
    compiled: fancy_regex::Regex,
    pub groups: Vec<Group>,
}

impl Object for Regex {
    fn type_name(&self) -> &str {
        "Regex"
    }

    fn text(&self) -> Option<String> {
        Some(self.source.to_string())
    }
}

/// The patterns that this run has compiled, with their options.
#[derive(Default)]
struct Compiled(RefCell<FxHashMap<(Text, i64), Rc<Regex>>>);

const SPECIAL: &str = r"\*+?|{[()^$.# ";
const MOST_REMEMBERED: usize = 1000;
/// A search cannot be interrupted, and may step back once for each character that it passes.
const MOST_STEPS_BACK: usize = 30_000_000;

impl Regex {
    fn new(call: &Call, source: Text, options: i64) -> Result<Rc<Self>> {
        let (cache, key) = (
            call.session().shared::<Compiled>(),
            (source.clone(), options),
        );
        if let Some(regex) = cache.0.borrow().get(&key) {
            return Ok(regex.clone());
        }
        let translation =
            pattern::translate(&source, options).map_err(|refusal| refused(&source, refusal))?;
        let compiled = fancy_regex::RegexBuilder::new(&translation.pattern)
            .backtrack_limit(MOST_STEPS_BACK)
            .build()
            .map_err(|error| match error {
                fancy_regex::Error::ParseError(_, reason) => {
                    exception::argument(format!("parsing \"{source}\" - {reason}"))
                }
                other => unsupported(format!("the regular expression `{source}`: {other}")),
            })?;
        let (regex, mut cache) = (
            Rc::new(Self {
                source,
                compiled,
                groups: translation.groups,
            }),
            cache.0.borrow_mut(),
        );
        if cache.len() >= MOST_REMEMBERED {
            cache.clear();
        }
        cache.insert(key, regex.clone());
        Ok(regex)
    }

    /// The first match from a byte offset on, which may be one that failed.
    pub fn find(self: &Rc<Self>, call: &Call, input: &Text, start: usize) -> Result<Match> {
        call.spend(MOST_STEPS_BACK)?;
        let found = if start <= input.len() {
            self.compiled.captures_from_pos(input.as_str(), start)
        } else {
            Ok(None)
        };
        let found = found.map_err(|error| {
            Error::new(
                Code::Limit,
                format!("the regular expression `{}` gave up: {error}", self.source),
            )
        })?;
        let span = |group: &Group| {
            let captures = found.iter().flat_map(|found| {
                group
                    .captures
                    .iter()
                    .filter_map(|&capture| found.get(capture))
            });
            captures
                .map(|capture| capture.range())
                .max_by_key(|range| range.end)
        };
        Ok(Match {
            regex: self.clone(),
            input: input.clone(),
            spans: self.groups.iter().map(span).collect(),
            group: 0,
        })
    }

    fn matches(
        self: &Rc<Self>,
        call: &Call,
        input: &Text,
        start: usize,
        most: usize,
    ) -> Result<Vec<Match>> {
        let (mut all, mut found) = (Vec::new(), self.find(call, input, start)?);
        while found.span(0).is_some() && all.len() < most {
            list::check_count(all.len())?;
            let next = found.next_match(call)?;
            all.push(std::mem::replace(&mut found, next));
        }
        Ok(all)
    }
}

fn refused(source: &str, refusal: Refusal) -> Error {
    match refusal {
        Refusal::Malformed(reason) => {
            exception::argument(format!("parsing \"{source}\" - {reason}"))
        }
        Refusal::Unsupported(what) => {
            unsupported(format!("{what}, in the regular expression `{source}`"))
        }
    }
}

pub const TYPES: &[Type] = &[
    Type::new(
        "System.Text.RegularExpressions",
        "class Regex",
        &[
            row(
                "void new(string pattern, RegexOptions options = 0, TimeSpan timeout = null);",
                |a| {
                    Ok(Value::from_object(Regex::new(
                        a.call,
                        a.text(0)?,
                        a.option("RegexOptions").unwrap_or(0),
                    )?))
                },
            ),
            row(
                "bool IsMatch(string input, int startat = 0); \
                 static bool IsMatch(string input, string pattern, RegexOptions options = 0);",
                |a| ok(first(a)?.span(0).is_some()),
            ),
            row(
                "Match Match(string input, int startat = 0); \
                 static Match Match(string input, string pattern, RegexOptions options = 0);",
                |a| first(a).map(handle),
            ),
            row(
                "MatchCollection Matches(string input, int startat = 0); \
                 static MatchCollection Matches(string input, string pattern, \
                     RegexOptions options = 0);",
                |a| {
                    let input = a.text(0)?;
                    let matches =
                        regex(a)?.matches(a.call, &input, start(a, 1, &input)?, usize::MAX)?;
                    Ok(List::of("MatchCollection", matches.into_iter().map(handle)))
                },
            ),
            row(
                "string Replace(string input, string replacement, int count = -1, \
                     int startat = 0); \
                 string Replace(string input, Func<Match, string> evaluator, int count = -1, \
                     int startat = 0); \
                 static string Replace(string input, string pattern, string replacement, \
                     RegexOptions options = 0); \
                 static string Replace(string input, string pattern, \
                     Func<Match, string> evaluator, RegexOptions options = 0);",
                replace,
            ),
            row(
                "string[] Split(string input, int count = 0); \
                 static string[] Split(string input, string pattern, RegexOptions options = 0);",
                split,
            ),
            row("string[] GetGroupNames();", |a| {
                Ok(array(
                    regex(a)?.groups.iter().map(|group| group.name.as_str()),
                ))
            }),
            row("int[] GetGroupNumbers();", |a| {
                Ok(array(0..regex(a)?.groups.len()))
            }),
            row("string GroupNameFromNumber(int i);", |a| {
                ok(regex(a)?
                    .groups
                    .get(a.int(0)? as usize)
                    .map_or("", |group| &group.name))
            }),
            row("int GroupNumberFromName(string name);", |a| {
                position(pattern::find_group(&regex(a)?.groups, &a.text(0)?))
            }),
            row("static string Escape(string str);", |a| {
                let escaped = |character: char| match character {
                    '\n' | '\r' | '\t' => character.escape_default().to_string(),
                    '\u{c}' => r"\f".into(),
                    _ if SPECIAL.contains(character) => format!(r"\{character}"),
                    _ => character.into(),
                };
                ok(a.text(0)?.chars().map(escaped).collect::<String>())
            }),
            row("static string Unescape(string str);", |a| {
                let text = a.text(0)?;
                let mut rest = text.chars();
                let next = || match rest.next()? {
                    '\\' => Some(pattern::escaped_character(&mut rest)),
                    character => Some(Ok(character)),
                };
                std::iter::from_fn(next)
                    .collect::<std::result::Result<String, _>>()
                    .map(Value::from)
                    .map_err(|refusal| refused(&text, refusal))
            }),
        ],
    )
    .help(
        "Conditional and balancing groups and named Unicode blocks are errors. So is a \
         match that backtracks 30 million times.",
    ),
    Type::enumeration(
        "System.Text.RegularExpressions",
        "[Flags] enum RegexOptions",
        "None IgnoreCase Multiline ExplicitCapture=4 Compiled=8 Singleline=16 \
         IgnorePatternWhitespace=32 CultureInvariant=512",
    ),
];

/// The receiver, or for a static method the pattern.
fn regex(a: &Args) -> Result<Rc<Regex>> {
    if a.this.is_unit() {
        Regex::new(a.call, a.text(1)?, a.option("RegexOptions").unwrap_or(0))
    } else {
        a.this()
    }
}

fn start(a: &Args, position: usize, input: &Text) -> Result<usize> {
    if a.at(position).is_int() {
        Ruler::of(a.call, input).offset(a.size(position, usize::MAX)?)
    } else {
        Ok(0)
    }
}

fn first(a: &Args) -> Result<Match> {
    let input = a.text(0)?;
    regex(a)?.find(a.call, &input, start(a, 1, &input)?)
}

fn replace(a: &mut Args) -> Result {
    let (input, with) = (a.text(0)?, 1 + usize::from(a.this.is_unit()));
    let most = a.at(2).as_int().map_or(usize::MAX, |count| count as usize);
    let (mut result, mut done) = (String::new(), 0);
    for found in regex(a)?.matches(a.call, &input, start(a, 3, &input)?, most)? {
        let span = found.span(0).unwrap_or(done..done);
        result.push_str(input.get(done..span.start).unwrap_or_default());
        match string(a.at(with)) {
            Some(replacement) => found.expand(&replacement, &mut result)?,
            None => result.push_str(&a.invoke(with, &[handle(found)])?.to_text()?),
        }
        check_length(result.len())?;
        done = span.end;
    }
    ok(result + &input[done..])
}

fn split(a: &mut Args) -> Result {
    let input = a.text(0)?;
    let most = a
        .at(1)
        .as_int()
        .map_or(usize::MAX, |count| (count as usize).wrapping_sub(1));
    let (mut parts, mut done) = (Vec::new(), 0);
    for found in regex(a)?.matches(a.call, &input, 0, most)? {
        let span = found.span(0).unwrap_or(done..done);
        parts.push(input.get(done..span.start).unwrap_or_default());
        parts.extend(
            found
                .spans
                .iter()
                .skip(1)
                .flatten()
                .map(|span| &input[span.clone()]),
        );
        list::check_count(parts.len())?;
        done = span.end;
    }
    parts.push(&input[done..]);
    Ok(array(parts))
}
