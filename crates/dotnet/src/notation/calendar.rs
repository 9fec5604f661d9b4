//! Dates as .NET counts them: in ticks of 100 nanoseconds since the year 1.

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};

pub const MILLISECOND: i64 = 10_000;
pub const SECOND: i64 = 1000 * MILLISECOND;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
/// The last tick of the year 9999.
pub const LAST_TICK: i64 = 3_652_059 * DAY - 1;

const FIRST_DAY: DateTime = civil::datetime(1, 1, 1, 0, 0, 0, 0);

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = [
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
];

/// The date and time of a tick count between 0 and [`LAST_TICK`].
pub fn civil(ticks: i64) -> DateTime {
    FIRST_DAY.saturating_add(SignedDuration::new(
        ticks / SECOND,
        (ticks % SECOND * 100) as i32,
    ))
}

pub fn ticks(at: DateTime) -> i64 {
    (at.duration_since(FIRST_DAY).as_nanos() / 100) as i64
}

/// The ticks of a year, month, day, hour, minute and second, if the calendar has them.
pub fn ticks_of_parts(parts: [i64; 6]) -> Option<i64> {
    let [year, rest @ ..] = parts;
    let [month, day, hour, minute, second] = rest.map(|part| i8::try_from(part).unwrap_or(-1));
    let year = i16::try_from(year).ok().filter(|&year| year >= 1)?;
    DateTime::new(year, month, day, hour, minute, second, 0)
        .ok()
        .map(ticks)
}

/// Week 1 is the first with `days_needed` days in the year. Earlier days are the last year's.
pub fn week_of_year(ticks: i64, first_weekday: i64, days_needed: i64) -> i64 {
    let date = civil(ticks).date();
    let day = i64::from(date.day_of_year()) - 1;
    let lacking =
        (i64::from(date.weekday().to_sunday_zero_offset()) - day - first_weekday).rem_euclid(7);
    match (day + lacking) / 7 + i64::from(7 - lacking >= days_needed) {
        0 if date.year() > 1 => week_of_year(ticks - (day + 1) * DAY, first_weekday, days_needed),
        week => week,
    }
}
