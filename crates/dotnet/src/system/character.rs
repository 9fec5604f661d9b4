//! `Char`.

use unicode_properties::{
    GeneralCategory as Category, GeneralCategoryGroup as Group, UnicodeGeneralCategory,
};

use crate::notation::collation::{lower, upper};
use crate::prelude::*;
use crate::values::enumeration::named;
use crate::values::ruler::Ruler;
use crate::values::string;

pub const TYPES: &[Type] = &[
    Type::new(
        "System",
        "struct Char : IFormattable",
        &[
            row("static char MinValue;", |_| ok('\0')),
            row("static char MaxValue;", |_| ok('\u{ffff}')),
            row("static bool IsLetter(dynamic c, int index = 0);", |a| {
                in_group(a, Group::Letter)
            }),
            row("static bool IsNumber(dynamic c, int index = 0);", |a| {
                in_group(a, Group::Number)
            }),
            row(
                "static bool IsPunctuation(dynamic c, int index = 0);",
                |a| in_group(a, Group::Punctuation),
            ),
            row("static bool IsSymbol(dynamic c, int index = 0);", |a| {
                in_group(a, Group::Symbol)
            }),
            row("static bool IsSeparator(dynamic c, int index = 0);", |a| {
                in_group(a, Group::Separator)
            }),
            row("static bool IsDigit(dynamic c, int index = 0);", |a| {
                ok(category(a)? == Category::DecimalNumber)
            }),
            row("static bool IsUpper(dynamic c, int index = 0);", |a| {
                ok(category(a)? == Category::UppercaseLetter)
            }),
            row("static bool IsLower(dynamic c, int index = 0);", |a| {
                ok(category(a)? == Category::LowercaseLetter)
            }),
            row("static bool IsControl(dynamic c, int index = 0);", |a| {
                ok(category(a)? == Category::Control)
            }),
            row("static bool IsSurrogate(dynamic c, int index = 0);", |a| {
                ok(subject(a)?.is_none())
            }),
            row("static bool IsWhiteSpace(dynamic c, int index = 0);", |a| {
                ok(subject(a)?.is_some_and(char::is_whitespace))
            }),
            row(
                "static bool IsLetterOrDigit(dynamic c, int index = 0);",
                |a| {
                    if category(a)? == Category::DecimalNumber {
                        ok(true)
                    } else {
                        in_group(a, Group::Letter)
                    }
                },
            ),
            row(
                "static UnicodeCategory GetUnicodeCategory(dynamic c, int index = 0);",
                unicode_category,
            ),
            row(
                "static double GetNumericValue(dynamic c, int index = 0);",
                |a| match subject(a)? {
                    Some(other) if other.is_numeric() && !other.is_ascii() => {
                        Err(unsupported(format!("the numeric value of `{other}`")))
                    }
                    character => ok(character
                        .and_then(|digit| digit.to_digit(10))
                        .map_or(-1.0, f64::from)),
                },
            ),
            row(
                "static char ToUpper(char c, CultureInfo culture = null); \
                 static char ToUpperInvariant(char c);",
                |a| changed(a, upper),
            ),
            row(
                "static char ToLower(char c, CultureInfo culture = null); \
                 static char ToLowerInvariant(char c);",
                |a| changed(a, lower),
            ),
            row("static string ToString(char c);", |a| ok(a.shown(0)?)),
            row("static string ConvertFromUtf32(int utf32);", |a| {
                ok(char::from_u32(a.size(0, char::MAX as usize)? as u32)
                    .ok_or_else(exception::out_of_range)?
                    .to_string())
            }),
            row("static char Parse(string s);", |a| {
                super::change_type(a.call, a.required(0)?, "Char")
            }),
            row("static bool TryParse(string s, out char result);", |a| {
                a.try_out(
                    a.text_or_empty(0)?.parse::<char>().ok().map(Value::from),
                    '\0'.into(),
                )
            }),
        ],
    ),
    Type::new(
        "System.Globalization",
        "class CharUnicodeInfo",
        &[row(
            "static UnicodeCategory GetUnicodeCategory(dynamic c, int index = 0);",
            unicode_category,
        )],
    ),
    Type::enumeration(
        "System.Globalization",
        "enum UnicodeCategory",
        "UppercaseLetter LowercaseLetter TitlecaseLetter ModifierLetter OtherLetter \
         NonSpacingMark SpacingCombiningMark EnclosingMark DecimalDigitNumber LetterNumber \
         OtherNumber SpaceSeparator LineSeparator ParagraphSeparator Control Format Surrogate \
         PrivateUse ConnectorPunctuation DashPunctuation OpenPunctuation ClosePunctuation \
         InitialQuotePunctuation FinalQuotePunctuation OtherPunctuation MathSymbol CurrencySymbol \
         ModifierSymbol OtherSymbol OtherNotAssigned",
    ),
];

/// The character that is asked about, given itself or by string and index. `None` for a surrogate.
fn subject(a: &Args) -> Result<Option<char>> {
    let character = match string(a.at(0)) {
        Some(text) => Ruler::of(a.call, &text).character(a.int(1)?)?,
        None => a.number(0)?.into_value(),
    };
    Ok(character.as_char().ok())
}

fn category(a: &Args) -> Result<Category> {
    Ok(subject(a)?.map_or(Category::Surrogate, char::general_category))
}

fn in_group(a: &Args, group: Group) -> Result {
    ok(subject(a)?.is_some_and(|character| character.general_category_group() == group))
}

fn changed(a: &Args, change: fn(char) -> char) -> Result {
    super::culture::check_letters(a)?;
    Ok(subject(a)?.map_or_else(|| a.at(0).clone(), |character| change(character).into()))
}

fn unicode_category(a: &mut Args) -> Result {
    let name = match category(a)? {
        Category::NonspacingMark => "NonSpacingMark".into(),
        Category::SpacingMark => "SpacingCombiningMark".into(),
        Category::DecimalNumber => "DecimalDigitNumber".into(),
        Category::InitialPunctuation => "InitialQuotePunctuation".into(),
        Category::FinalPunctuation => "FinalQuotePunctuation".into(),
        Category::Unassigned => "OtherNotAssigned".into(),
        same => format!("{same:?}"),
    };
    Ok(named("UnicodeCategory", &name))
}
