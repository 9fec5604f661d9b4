//! Dates in an expression that is evaluated at build time. They are held as ISO text.

use jiff::Span;
use jiff::civil::DateTime;

use crate::dataflow::Kind;

/// What the clock reads during a build. SSIS evaluates an expression again whenever it needs the
/// value, so this gives a query its shape and never reaches a running package.
pub const NOW: &str = "2000-01-01 00:00:00";

#[derive(Clone, Copy)]
enum Part {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

impl Part {
    fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "year" | "yyyy" | "yy" => Self::Year,
            "month" | "mm" | "m" => Self::Month,
            "day" | "dd" | "d" => Self::Day,
            "hour" | "hh" => Self::Hour,
            "minute" | "mi" | "n" => Self::Minute,
            "second" | "ss" | "s" => Self::Second,
            _ => return None,
        })
    }
}

pub fn cast(date: &str, to: Kind) -> Option<String> {
    let date: DateTime = date.parse().ok()?;
    let format = match to {
        Kind::DbDate => "%F",
        Kind::DbTime | Kind::DbTime2 => "%T",
        _ => "%F %T",
    };
    Some(date.strftime(format).to_string())
}

pub fn part(name: &str, date: &str) -> Option<i64> {
    let date: DateTime = date.parse().ok()?;
    Some(match Part::named(name)? {
        Part::Year => date.year().into(),
        Part::Month => date.month().into(),
        Part::Day => date.day().into(),
        Part::Hour => date.hour().into(),
        Part::Minute => date.minute().into(),
        Part::Second => date.second().into(),
    })
}

pub fn add(name: &str, count: i64, date: &str) -> Option<String> {
    let span = match Part::named(name)? {
        Part::Year => Span::new().try_years(count),
        Part::Month => Span::new().try_months(count),
        Part::Day => Span::new().try_days(count),
        Part::Hour => Span::new().try_hours(count),
        Part::Minute => Span::new().try_minutes(count),
        Part::Second => Span::new().try_seconds(count),
    };
    let later = date
        .parse::<DateTime>()
        .ok()?
        .checked_add(span.ok()?)
        .ok()?;
    Some(later.strftime("%F %T").to_string())
}
