//! Cultures. bscript has the invariant one, and takes another only where the result is the same.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::notation::calendar::{self, MONTHS, WEEKDAYS};
use crate::notation::collation::{lower, to_upper, upper};
use crate::notation::composite::{Piece, next_piece};
use crate::prelude::*;
use crate::values::moment::Moment;

pub const TYPES: &[Type] = &[
    Type::new("System", "interface IFormatProvider", &[]),
    Type::new(
        "System.Threading",
        "class Thread",
        &[
            row("static Thread CurrentThread;", |_| {
                Ok(Record::library("Thread", &[], []))
            }),
            row(
                "CultureInfo CurrentCulture; CultureInfo CurrentUICulture;",
                |_| Ok(culture("".into())),
            )
            .set(|a| refuse_unless(a.values, |_| false).and_then(ok)),
        ],
    ),
    Type::new(
        "System.Globalization",
        "class CultureInfo : IFormatProvider",
        &[
            row(
                "static CultureInfo InvariantCulture; \
                 static CultureInfo CurrentCulture; \
                 static CultureInfo CurrentUICulture;",
                |_| Ok(culture("".into())),
            ),
            row(
                "void new(string name, bool useUserOverride = true); \
                 static CultureInfo GetCultureInfo(string name); \
                 static CultureInfo CreateSpecificCulture(string name);",
                |a| Ok(culture(a.text(0)?.into())),
            ),
            row("string Name;", |a| a.field("Name")),
            row("Calendar Calendar;", |_| {
                Ok(Record::library("GregorianCalendar", &[], []))
            }),
            row("TextInfo TextInfo;", |_| {
                Ok(Record::library("TextInfo", &[], []))
            }),
            row(
                "DateTimeFormatInfo DateTimeFormat; NumberFormatInfo NumberFormat;",
                |a| {
                    let name = if a.name == "NumberFormat" {
                        "NumberFormatInfo"
                    } else {
                        "DateTimeFormatInfo"
                    };
                    Ok(Record::library(name, &["Name"], [a.field("Name")?]))
                },
            ),
        ],
    )
    .help(
        "The current culture is the invariant one. Using another is an error wherever it \
         could change the result; `en-US` works with numbers and custom date formats.",
    ),
    Type::new(
        "System.Globalization",
        "class NumberFormatInfo : IFormatProvider",
        &[row("static NumberFormatInfo InvariantInfo;", |_| {
            Ok(culture("".into()))
        })],
    ),
    Type::new(
        "System.Globalization",
        "class DateTimeFormatInfo : IFormatProvider",
        &[
            row("static DateTimeFormatInfo InvariantInfo;", |_| {
                Ok(culture("".into()))
            }),
            row(
                "string GetDayName(DayOfWeek dayofweek); \
                 string GetAbbreviatedDayName(DayOfWeek dayofweek);",
                |a| {
                    refuse_unless(std::slice::from_ref(a.this), |name| name.starts_with("en"))?;
                    let name = a
                        .option("DayOfWeek")
                        .and_then(|day| WEEKDAYS.get(day as usize))
                        .ok_or_else(exception::out_of_range)?;
                    ok(if a.name == "GetDayName" {
                        name
                    } else {
                        &name[..3]
                    })
                },
            ),
            row(
                "string GetMonthName(int month); string GetAbbreviatedMonthName(int month);",
                |a| {
                    refuse_unless(std::slice::from_ref(a.this), |name| name.starts_with("en"))?;
                    let name = MONTHS
                        .get(a.size(0, 12)?.wrapping_sub(1))
                        .ok_or_else(exception::out_of_range)?;
                    ok(if a.name == "GetMonthName" {
                        name
                    } else {
                        &name[..3]
                    })
                },
            ),
        ],
    ),
    Type::new(
        "System.Globalization",
        "class Calendar",
        &[row(
            "int GetWeekOfYear(DateTime time, CalendarWeekRule rule, DayOfWeek firstDayOfWeek);",
            |a| {
                let (rule, first_day) = a
                    .option("CalendarWeekRule")
                    .zip(a.option("DayOfWeek"))
                    .ok_or_else(|| a.no_overload())?;
                let days_needed = [1, 7, 4]
                    .get(rule as usize)
                    .ok_or_else(exception::out_of_range)?;
                ok(calendar::week_of_year(
                    a.object::<Moment>(0)?.ticks,
                    first_day % 7,
                    *days_needed,
                ))
            },
        )],
    ),
    Type::new(
        "System.Globalization",
        "class GregorianCalendar : Calendar",
        &[row("void new();", |a| {
            Ok(Record::library(a.owner, &[], []))
        })],
    ),
    Type::enumeration(
        "System.Globalization",
        "enum CalendarWeekRule",
        "FirstDay FirstFullWeek FirstFourDayWeek",
    ),
    Type::new(
        "System.Globalization",
        "class TextInfo",
        &[
            row("string ToTitleCase(string str);", |a| {
                ok(title_case(&a.text(0)?))
            }),
            row("string ToUpper(string str);", |a| ok(to_upper(&a.text(0)?))),
            row("string ToLower(string str);", |a| {
                ok(crate::notation::collation::to_lower(&a.text(0)?))
            }),
        ],
    ),
    Type::enumeration(
        "System.Globalization",
        "[Flags] enum CompareOptions",
        "None IgnoreCase",
    ),
];

fn culture(name: Value) -> Value {
    Record::library("CultureInfo", &["Name"], [name])
}

/// Fails if one of the values is a culture other than the invariant one that is not `alike` here.
fn refuse_unless(values: &[Value], alike: impl Fn(&str) -> bool) -> Result<()> {
    let cultures = values.iter().filter_map(Value::downcast::<Record>);
    let is_culture = |record: &Rc<Record>| {
        record.class().is_none()
            && matches!(
                record.type_name(),
                "CultureInfo" | "NumberFormatInfo" | "DateTimeFormatInfo"
            )
    };
    let mut names = cultures
        .filter(is_culture)
        .filter_map(|culture| culture.value("Name").string());
    match names.find(|name| !name.is_empty() && !alike(&name.to_ascii_lowercase())) {
        Some(name) => Err(unsupported(format!(
            "the culture `{name}` here: use `CultureInfo.InvariantCulture` and a custom format"
        ))),
        None => Ok(()),
    }
}

/// For changing case and comparing.
pub fn check_letters(a: &Args) -> Result<()> {
    refuse_unless(a.values, |name| name.starts_with("en"))
}

/// For reading numbers and dates.
pub fn check_numbers(a: &Args) -> Result<()> {
    refuse_unless(a.values, |name| name == "en-us")
}

/// For writing a value in a format.
pub fn check_specifier(a: &Args, value: &Value, format: &str) -> Result<()> {
    let is_alike = match value.downcast::<Moment>() {
        Some(_) => format.len() > 1 || matches!(format, "o" | "O" | "r" | "R" | "s" | "u"),
        None => !format.starts_with(['C', 'c']),
    };
    refuse_unless(a.values, |name| name == "en-us" && is_alike)
}

/// For `Format(provider, format, values)`.
pub fn check_format(a: &Args, mut format: &str) -> Result<()> {
    while !format.is_empty()
        && let Some(piece) = next_piece(&mut format)
    {
        if let Piece::Hole { index, format, .. } = piece {
            check_specifier(a, a.at(index + 2), &format)?;
        }
    }
    Ok(())
}

/// Capitalises each word, and leaves alone one that is all capitals.
fn title_case(text: &str) -> String {
    let ends_word = |character: char| {
        let in_word = matches!(
            character.general_category_group(),
            GeneralCategoryGroup::Letter
                | GeneralCategoryGroup::Mark
                | GeneralCategoryGroup::Number
        );
        !in_word && character != '\''
    };
    let mut titled = String::new();
    for word in text.split_inclusive(ends_word) {
        let (lead, letters) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
        let is_acronym = !letters.contains(char::is_lowercase);
        titled.push_str(lead);
        titled.extend(letters.chars().enumerate().map(|(at, letter)| {
            if at == 0 || is_acronym {
                upper(letter)
            } else {
                lower(letter)
            }
        }));
    }
    titled
}
