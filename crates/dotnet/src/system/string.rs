//! `String`.

use unicode_normalization::UnicodeNormalization;

use super::culture;
use super::string_search::{self as search, rule};
use crate::notation::collation::{to_lower, to_upper};
use crate::notation::utf16;
use crate::prelude::*;
use crate::values::list::check_count;
use crate::values::order::{Comparer, StringRule};
use crate::values::ruler::Ruler;
use crate::values::sequence::characters;
use crate::values::{show, string};

pub const TYPES: &[Type] = &[
    Type::new(
        "System",
        "class String : IEnumerable<char>, IComparable",
        &[
            row(
                "void new(char c, int count); \
                 void new(char[] value); \
                 void new(char[] value, int startIndex, int length);",
                |a| match Number::of(a.at(0)) {
                    Some(_) => ok(show::repeat(a.char(0)?, a.size(1, usize::MAX)?)?),
                    None => {
                        let items = a.items(0)?;
                        ok(of_characters(&items[a.range(1, items.len())?])?)
                    }
                },
            ),
            row("static string Empty;", |_| ok("")),
            row("static bool IsNullOrEmpty(string value);", |a| {
                ok(a.text_or_empty(0)?.is_empty())
            }),
            row("static bool IsNullOrWhiteSpace(string value);", |a| {
                ok(a.text_or_empty(0)?.trim().is_empty())
            }),
            row(
                "static string Format(string format, params object[] args); \
                 static string Format(IFormatProvider provider, string format, \
                     params object[] args);",
                show::composite,
            ),
            row("static string Concat(params object[] values);", |a| {
                let values = a.spread(0)?;
                show::join(a.call, "", &values)
            }),
            row(
                "static string Join(string separator, params object[] values); \
                 static string Join(string separator, string[] value, int startIndex, int count);",
                join,
            ),
            row(
                "static string Copy(string str); static string Intern(string str);",
                |a| ok(a.required(0)?),
            ),
            row(
                "static bool Equals(string a, string b, StringComparison comparisonType);",
                |a| {
                    ok(Comparer::Strings(rule(a, StringRule::ORDINAL)).equates(
                        a.call,
                        a.at(0),
                        a.at(1),
                    )?)
                },
            ),
            row(
                "static int Compare(string strA, string strB, bool ignoreCase = false, \
                     CultureInfo culture = null); \
                 static int Compare(string strA, string strB, StringComparison comparisonType); \
                 static int Compare(string strA, int indexA, string strB, int indexB, int length, \
                     dynamic comparison = null);",
                |a| compare(a, StringRule::CULTURE),
            ),
            row(
                "static int CompareOrdinal(string strA, string strB); \
                 static int CompareOrdinal(string strA, int indexA, string strB, int indexB, \
                     int length);",
                |a| compare(a, StringRule::ORDINAL),
            ),
            row("int Length;", |a| {
                ok(Ruler::of(a.call, &a.this_text()?).length())
            }),
            row("char Item(int index);", |a| {
                Ruler::of(a.call, &a.this_text()?).character(a.int(0)?)
            }),
            row(
                "string ToString(IFormatProvider provider); object Clone();",
                |a| a.chain(),
            ),
            row(
                "bool Equals(string value, StringComparison comparisonType);",
                |a| {
                    ok(Comparer::Strings(rule(a, StringRule::ORDINAL)).equates(
                        a.call,
                        a.this,
                        a.at(0),
                    )?)
                },
            ),
            row(
                "string ToUpper(CultureInfo culture = null); string ToUpperInvariant();",
                |a| {
                    culture::check_letters(a)?;
                    ok(to_upper(&a.this_text()?))
                },
            ),
            row(
                "string ToLower(CultureInfo culture = null); string ToLowerInvariant();",
                |a| {
                    culture::check_letters(a)?;
                    ok(to_lower(&a.this_text()?))
                },
            ),
            row("string Trim(params char[] trimChars);", |a| {
                ok(a.this_text()?.trim_matches(search::any_of(a)?))
            }),
            row("string TrimStart(params char[] trimChars);", |a| {
                ok(a.this_text()?.trim_start_matches(search::any_of(a)?))
            }),
            row("string TrimEnd(params char[] trimChars);", |a| {
                ok(a.this_text()?.trim_end_matches(search::any_of(a)?))
            }),
            row(
                "string PadLeft(int totalWidth, char paddingChar = ' ');",
                |a| ok(padding(a)? + a.this_text()?.as_str()),
            ),
            row(
                "string PadRight(int totalWidth, char paddingChar = ' ');",
                |a| ok(format!("{}{}", a.this_text()?, padding(a)?)),
            ),
            row(
                "string Substring(int startIndex); string Substring(int startIndex, int length);",
                |a| {
                    let text = a.this_text()?;
                    a.int(0)?;
                    ok(Ruler::of(a.call, &text).slice(a, 0)?)
                },
            ),
            row(
                "string Remove(int startIndex); string Remove(int startIndex, int count);",
                |a| {
                    let text = a.this_text()?;
                    let range = Ruler::of(a.call, &text).range(a, 0)?;
                    if a.count() == 1 && range.is_empty() {
                        return Err(exception::out_of_range());
                    }
                    ok([&text[..range.start], &text[range.end..]].concat())
                },
            ),
            row("string Insert(int startIndex, string value);", |a| {
                let text = a.this_text()?;
                let (before, after) =
                    text.split_at(Ruler::of(a.call, &text).offset(a.size(0, usize::MAX)?)?);
                show::join(
                    a.call,
                    "",
                    &[before.into(), a.text(1)?.into(), after.into()],
                )
            }),
            row(
                "string Replace(string oldValue, string newValue); \
                 string Replace(char oldChar, char newChar);",
                |a| {
                    let (text, old) = (a.this_text()?, a.text(0)?);
                    if old.is_empty() || text.contains(old.as_str()) {
                        ok(replace(&text, &old, &a.text_or_empty(1)?)?)
                    } else {
                        a.chain()
                    }
                },
            ),
            row(
                "bool Contains(string value); \
                 bool Contains(char value); \
                 bool Contains(string value, StringComparison comparisonType);",
                |a| search::with_case(a, |text, part| text.contains(part)),
            ),
            row(
                "bool StartsWith(string value); \
                 bool StartsWith(string value, StringComparison comparisonType); \
                 bool StartsWith(string value, bool ignoreCase, CultureInfo culture);",
                |a| search::with_case(a, |text, part| text.starts_with(part)),
            ),
            row(
                "bool EndsWith(string value); \
                 bool EndsWith(string value, StringComparison comparisonType); \
                 bool EndsWith(string value, bool ignoreCase, CultureInfo culture);",
                |a| search::with_case(a, |text, part| text.ends_with(part)),
            ),
            row(
                "int IndexOf(dynamic value, int startIndex = 0, int count = 0); \
                 int IndexOf(string value, StringComparison comparisonType); \
                 int IndexOf(string value, int startIndex, StringComparison comparisonType); \
                 int IndexOf(string value, int startIndex, int count, \
                     StringComparison comparisonType); \
                 int IndexOfAny(char[] anyOf, int startIndex = 0, int count = 0);",
                search::first,
            ),
            row(
                "int LastIndexOf(dynamic value, int startIndex = 0, int count = 0); \
                 int LastIndexOf(string value, StringComparison comparisonType); \
                 int LastIndexOf(string value, int startIndex, StringComparison comparisonType); \
                 int LastIndexOf(string value, int startIndex, int count, \
                     StringComparison comparisonType); \
                 int LastIndexOfAny(char[] anyOf, int startIndex = 0, int count = 0);",
                search::last,
            ),
            row(
                "string[] Split(params char[] separator); \
                 string[] Split(char[] separator, int count); \
                 string[] Split(dynamic separator, StringSplitOptions options); \
                 string[] Split(dynamic separator, int count, StringSplitOptions options);",
                search::split,
            ),
            row(
                "char[] ToCharArray(); char[] ToCharArray(int startIndex, int length);",
                |a| {
                    let text = a.this_text()?;
                    let part = Ruler::of(a.call, &text).slice(a, 0)?;
                    check_count(utf16::length(part))?;
                    Ok(handle(
                        List::new("Array", characters(part)).of_element(Some("Char".into())),
                    ))
                },
            ),
            row(
                "string Normalize(); string Normalize(NormalizationForm normalizationForm);",
                |a| {
                    let text = a.this_text()?;
                    ok(match a.option("NormalizationForm") {
                        Some(2) => text.nfd().collect::<String>(),
                        Some(5) => text.nfkc().collect(),
                        Some(6) => text.nfkd().collect(),
                        _ => text.nfc().collect(),
                    })
                },
            ),
            row("string MakeSsisSafe();", |a| {
                ok(bscript_model::ssis_safe(&a.this_text()?).to_string())
            }),
            row("string XmlEscape();", |a| {
                ok(quick_xml::escape::escape(a.this_text()?.as_str()).as_ref())
            }),
            row("string XmlUnescape();", |a| {
                ok(super::escaping::unescape_markup(&a.this_text()?))
            }),
        ],
    ),
    Type::enumeration(
        "System",
        "enum StringComparison",
        "CurrentCulture CurrentCultureIgnoreCase InvariantCulture InvariantCultureIgnoreCase \
         Ordinal OrdinalIgnoreCase",
    ),
    Type::enumeration(
        "System",
        "[Flags] enum StringSplitOptions",
        "None RemoveEmptyEntries TrimEntries",
    ),
    Type::enumeration(
        "System.Text",
        "enum NormalizationForm",
        "FormC=1 FormD FormKC=5 FormKD",
    ),
];

pub fn of_characters(characters: &[Value]) -> Result<String> {
    let unit = |value: &Value| {
        Number::of(value)
            .map(|code| code.to_f64() as u16)
            .ok_or_else(|| value.mismatch("a `char`"))
    };
    String::from_utf16(&characters.iter().map(unit).collect::<Result<Vec<_>>>()?)
        .map_err(|_| exception::half_a_pair())
}

pub fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    if old.is_empty() {
        return Err(exception::argument("String cannot be of zero length."));
    }
    if new.len() > old.len() {
        show::check_length(
            text.len().saturating_add(
                text.matches(old)
                    .count()
                    .saturating_mul(new.len() - old.len()),
            ),
        )?;
    }
    Ok(text.replace(old, new))
}

fn padding(a: &Args) -> Result<String> {
    let missing = a
        .size(0, usize::MAX)?
        .saturating_sub(utf16::length(&a.this_text()?));
    show::repeat(if a.count() > 1 { a.char(1)? } else { ' ' }, missing)
}

fn join(a: &mut Args) -> Result {
    let separator = a.text_or_empty(0)?;
    let values = match a.from(1) {
        [items, start, count]
            if items.downcast::<List>().is_some() && start.is_int() && count.is_int() =>
        {
            let items = a.items(1)?;
            items[a.range(2, items.len())?].to_vec()
        }
        _ => a.spread(1)?,
    };
    show::join(a.call, &separator, &values)
}

fn compare(a: &mut Args, usual: StringRule) -> Result {
    let by_parts = a.count() >= 5;
    let part = |position: usize| -> Result<Option<Text>> {
        let Some(text) = string(a.at(position)) else {
            return Ok(None);
        };
        if !by_parts {
            return Ok(Some(text));
        }
        let ruler = Ruler::of(a.call, &text);
        let start = a.size(position + 1, ruler.length())?;
        let end = ruler.length().min(start + a.size(4, usize::MAX)?);
        Ok(Some(text[ruler.offset(start)?..ruler.offset(end)?].into()))
    };
    culture::check_letters(a)?;
    match (part(0)?, part(1 + usize::from(by_parts))?) {
        (Some(left), Some(right)) => ok(rule(a, usual).difference(&left, &right)),
        (left, right) => ok(left.is_some().cmp(&right.is_some())),
    }
}
