//! `DateTime` and `DateTimeOffset`.

use super::culture;
use crate::notation::calendar::{self, DAY, LAST_TICK, MILLISECOND, MINUTE, SECOND};
use crate::notation::date_format::Zone;
use crate::notation::date_parse;
use crate::prelude::*;
use crate::table::registry::known;
use crate::values::enumeration::named;
use crate::values::moment::{Duration, Moment};
use crate::values::number::{Operator, Overflow};
use crate::values::{long, operators, show, string};

const UNIX_EPOCH: i64 = 719_162 * DAY;
/// Day 0 of OLE Automation dates, which Excel's are.
pub const OLE_EPOCH: i64 = 693_593 * DAY;

/// What both types have.
const COMMON: &[Member] = &[
    row(
        "static Self Now; static Self UtcNow; static Self MinValue; static Self MaxValue;",
        landmark,
    ),
    row(
        "static Self Parse(string s, IFormatProvider provider = null, DateTimeStyles styles = 0); \
         static Self ParseExact(string s, dynamic format, IFormatProvider provider, \
             DateTimeStyles styles = 0);",
        |a| {
            let text = a.text(0)?;
            read(a, &text)?.map(handle).ok_or_else(|| unreadable(&text))
        },
    ),
    row(
        "static bool TryParse(string s, out Self result); \
         static bool TryParse(string s, IFormatProvider provider, DateTimeStyles styles, \
             out Self result); \
         static bool TryParseExact(string s, dynamic format, IFormatProvider provider, \
             DateTimeStyles styles, out Self result);",
        |a| {
            let text = a.text_or_empty(0)?;
            let found = read(a, &text)?;
            a.try_out(found.map(handle), handle(of_owner(a, Moment::unzoned(0))))
        },
    ),
    row("static int Compare(Self t1, Self t2);", |a| {
        ok(a.object::<Moment>(0)?
            .instant()
            .cmp(&a.object::<Moment>(1)?.instant()))
    }),
    row(
        "int Year; int Month; int Day; int Hour; int Minute; int Second; int Millisecond; \
         int DayOfYear; DayOfWeek DayOfWeek;",
        part,
    ),
    row("long Ticks;", |a| ok(long(this(a)?.ticks))),
    row("TimeSpan TimeOfDay;", |a| {
        Ok(handle(Duration(this(a)?.ticks % DAY)))
    }),
    row("DateTime Date;", |a| Ok(handle(date(this(a)?)))),
    row(
        "Self AddDays(double value); \
         Self AddHours(double value); \
         Self AddMinutes(double value); \
         Self AddSeconds(double value); \
         Self AddMilliseconds(double value);",
        |a| {
            this(a)?
                .plus(
                    super::span::ticks_in(a.float(0)?, a.name.trim_start_matches("Add"))
                        .unwrap_or(i64::MAX),
                )
                .map(handle)
        },
    ),
    row("Self AddTicks(long value);", |a| {
        this(a)?.plus(a.int(0)?).map(handle)
    }),
    row("Self AddMonths(int months);", |a| {
        add_months(this(a)?, a.int(0)?)
    }),
    row("Self AddYears(int value);", |a| {
        add_months(this(a)?, a.int(0)?.saturating_mul(12))
    }),
    row(
        "Self Add(TimeSpan value); Self Subtract(TimeSpan value); TimeSpan Subtract(Self value);",
        add_or_subtract,
    ),
    row("Self ToUniversalTime();", |a| {
        Ok(handle(this(a)?.to_universal(a.call)))
    }),
    row("Self ToLocalTime();", |a| {
        Ok(handle(this(a)?.to_local(a.call)))
    }),
];

pub const TYPES: &[Type] = &[
    Type::new(
        "System",
        "struct DateTime : IFormattable",
        &[
            row(
                "void new(long ticks, DateTimeKind kind = 0); \
                 void new(int year, int month, int day); \
                 void new(int year, int month, int day, int hour, int minute, int second, \
                     dynamic millisecond = 0, DateTimeKind kind = 0);",
                |a| {
                    Ok(handle(with_kind(
                        a,
                        Moment::unzoned(0).at(given_ticks(a)?)?,
                    )))
                },
            ),
            row("static DateTime Today;", |a| {
                Ok(handle(date(Moment::now(a.call))))
            }),
            row(
                "static DateTime SpecifyKind(DateTime value, DateTimeKind kind);",
                |a| Ok(handle(with_kind(a, *a.object(0)?))),
            ),
            row("static bool IsLeapYear(int year);", |a| {
                ok(first_day(a.int(0)?, 1)?.in_leap_year())
            }),
            row("static int DaysInMonth(int year, int month);", |a| {
                ok(i64::from(first_day(a.int(0)?, a.int(1)?)?.days_in_month()))
            }),
            row("static DateTime FromOADate(double d);", |a| {
                // The time of day counts forwards even where the day counts backwards.
                let days = a.float(0)?.trunc() + a.float(0)?.fract().abs();
                Moment::unzoned(OLE_EPOCH)
                    .plus(super::span::ticks_in(days, "Days").unwrap_or(i64::MAX))
                    .map(handle)
            }),
            row("double ToOADate();", |a| {
                let ticks = this(a)?.ticks;
                let (days, time) = (
                    (ticks / DAY - OLE_EPOCH / DAY) as f64,
                    (ticks % DAY / MILLISECOND) as f64 / 864e5,
                );
                ok(if ticks < DAY {
                    time
                } else if days < 0.0 {
                    days - time
                } else {
                    days + time
                })
            }),
            row("DateTimeKind Kind;", |a| {
                Ok(named(
                    "DateTimeKind",
                    match this(a)?.zone {
                        Zone::Unspecified => "Unspecified",
                        Zone::Utc => "Utc",
                        Zone::Offset(_) => "Local",
                    },
                ))
            }),
            row("string ToShortDateString();", |a| {
                ok(show::formatted(a.call, a.this, "d")?)
            }),
            row("string ToLongDateString();", |a| {
                ok(show::formatted(a.call, a.this, "D")?)
            }),
            row("string ToShortTimeString();", |a| {
                ok(show::formatted(a.call, a.this, "t")?)
            }),
            row("string ToLongTimeString();", |a| {
                ok(show::formatted(a.call, a.this, "T")?)
            }),
        ],
    )
    .sharing(COMMON),
    Type::new(
        "System",
        "struct DateTimeOffset : IFormattable",
        &[
            row(
                "void new(dynamic dateTime, TimeSpan offset = null); \
                 void new(int year, int month, int day, int hour, int minute, int second, \
                     TimeSpan offset); \
                 void new(int year, int month, int day, int hour, int minute, int second, \
                     int millisecond, TimeSpan offset);",
                |a| {
                    let moment = a.any::<Moment>().map_or_else(
                        || Moment::unzoned(0).at(given_ticks(a)?),
                        |moment| Ok(*moment),
                    )?;
                    let zoned = if moment.zone == Zone::Unspecified {
                        moment.in_local_zone(a.call)
                    } else {
                        moment
                    };
                    let offset = a
                        .any::<Duration>()
                        .map_or(zoned.offset(), |offset| offset.0);
                    Ok(handle(Moment::with_offset(
                        moment.ticks,
                        offset_minutes(offset)?,
                    )))
                },
            ),
            row(
                "static DateTimeOffset FromUnixTimeSeconds(long seconds);",
                |a| {
                    Moment::with_offset(UNIX_EPOCH, 0)
                        .plus(a.int(0)?.saturating_mul(SECOND))
                        .map(handle)
                },
            ),
            row("TimeSpan Offset;", |a| {
                Ok(handle(Duration(this(a)?.offset())))
            }),
            row("DateTime DateTime;", |a| {
                Ok(handle(Moment::unzoned(this(a)?.ticks)))
            }),
            row("DateTime UtcDateTime;", |a| {
                Ok(handle(Moment {
                    shows_offset: false,
                    ..this(a)?.moved_to(Zone::Utc)
                }))
            }),
            row("DateTime LocalDateTime;", |a| {
                Ok(handle(Moment {
                    shows_offset: false,
                    ..this(a)?.to_local(a.call)
                }))
            }),
            row("DateTimeOffset ToOffset(TimeSpan offset);", |a| {
                Ok(handle(this(a)?.moved_to(Zone::Offset(offset_minutes(
                    a.object::<Duration>(0)?.0,
                )?))))
            }),
            row("long ToUnixTimeSeconds();", |a| {
                ok(long((this(a)?.instant() - UNIX_EPOCH).div_euclid(SECOND)))
            }),
            row("long ToUnixTimeMilliseconds();", |a| {
                ok(long(
                    (this(a)?.instant() - UNIX_EPOCH).div_euclid(MILLISECOND),
                ))
            }),
        ],
    )
    .sharing(COMMON),
    Type::enumeration("System", "enum DateTimeKind", "Unspecified Utc Local"),
    Type::enumeration(
        "System",
        "enum DayOfWeek",
        "Sunday Monday Tuesday Wednesday Thursday Friday Saturday",
    ),
    Type::enumeration(
        "System.Globalization",
        "[Flags] enum DateTimeStyles",
        "None AllowLeadingWhite AllowTrailingWhite AllowWhiteSpaces=7 AdjustToUniversal=16 \
         AssumeLocal=32 AssumeUniversal=64 RoundtripKind=128",
    ),
];

fn this(a: &Args) -> Result<Moment> {
    a.this().map(|moment| *moment)
}

/// The moment as the type whose static member is being used.
fn of_owner(a: &Args, moment: Moment) -> Moment {
    if a.owner == "DateTime" {
        moment
    } else {
        Moment::with_offset(moment.ticks, (moment.offset() / MINUTE) as i32)
    }
}

fn landmark(a: &mut Args) -> Result {
    let moment = match a.name {
        "Now" => Moment::now(a.call),
        "UtcNow" => Moment::now(a.call).moved_to(Zone::Utc),
        "MinValue" => Moment::unzoned(0),
        _ => Moment::unzoned(LAST_TICK),
    };
    Ok(handle(of_owner(a, moment)))
}

fn date(moment: Moment) -> Moment {
    let ticks = moment.ticks - moment.ticks % DAY;
    if moment.shows_offset {
        Moment::unzoned(ticks)
    } else {
        Moment { ticks, ..moment }
    }
}

fn part(a: &mut Args) -> Result {
    let at = calendar::civil(this(a)?.ticks);
    ok(i64::from(match a.name {
        "Year" => at.year(),
        "Month" => at.month().into(),
        "Day" => at.day().into(),
        "Hour" => at.hour().into(),
        "Minute" => at.minute().into(),
        "Second" => at.second().into(),
        "Millisecond" => at.millisecond(),
        "DayOfYear" => at.day_of_year(),
        _ => {
            return ok(known("DayOfWeek")
                .enumeration()
                .map(|days| days.constant(at.weekday().to_sunday_zero_offset().into())));
        }
    }))
}

fn no_such_date() -> Error {
    throw(
        "ArgumentOutOfRangeException",
        "Year, Month, and Day parameters describe an un-representable DateTime.",
    )
}

fn first_day(year: i64, month: i64) -> Result<jiff::civil::DateTime> {
    calendar::ticks_of_parts([year, month, 1, 0, 0, 0])
        .map(calendar::civil)
        .ok_or_else(no_such_date)
}

/// The ticks that a constructor's numbers describe.
fn given_ticks(a: &Args) -> Result<i64> {
    if a.count() < 3 {
        return a.int(0);
    }
    let parts = std::array::from_fn(|position| a.int(position).unwrap_or(0));
    let milliseconds = if a.at(6).is_int() {
        a.size(6, 999)? as i64
    } else {
        0
    };
    Ok(calendar::ticks_of_parts(parts).ok_or_else(no_such_date)? + milliseconds * MILLISECOND)
}

fn with_kind(a: &Args, moment: Moment) -> Moment {
    match a.option("DateTimeKind") {
        Some(1) => Moment {
            zone: Zone::Utc,
            ..moment
        },
        Some(2) => moment.in_local_zone(a.call),
        _ => Moment::unzoned(moment.ticks),
    }
}

fn offset_minutes(ticks: i64) -> Result<i32> {
    Some(ticks / MINUTE)
        .filter(|minutes| minutes.abs() <= 14 * 60)
        .map(|minutes| minutes as i32)
        .ok_or_else(exception::out_of_range)
}

fn add_months(moment: Moment, months: i64) -> Result {
    let later = jiff::Span::new()
        .try_months(months)
        .and_then(|span| calendar::civil(moment.ticks).checked_add(span));
    moment.at(later.map_or(-1, calendar::ticks)).map(handle)
}

pub fn add_or_subtract(a: &mut Args) -> Result {
    let operator = if a.name == "Add" {
        Operator::Add
    } else {
        Operator::Subtract
    };
    operators::binary(
        a.call,
        &[a.this.clone(), a.at(0).clone()],
        operator,
        Overflow::Throws,
    )
}

fn unreadable(text: &str) -> Error {
    exception::malformed("String was not recognized as a valid DateTime.", text)
}

/// `DateTime.Parse(text)`.
pub fn parse_date(call: &Call, text: &str) -> Result<Moment> {
    let moment = date_parse::lenient(text)
        .and_then(|parts| Moment::from_parts(call, &parts))
        .ok_or_else(|| unreadable(text))?;
    Ok(if moment.zone == Zone::Unspecified {
        moment
    } else {
        moment.to_local(call)
    })
}

/// Reads a date as any of the four parsing methods does.
fn read(a: &mut Args, text: &str) -> Result<Option<Moment>> {
    culture::check_numbers(a)?;
    let styles = a.option("DateTimeStyles").unwrap_or(0);
    let parts = if a.name.ends_with("Exact") {
        let formats = if string(a.at(1)).is_some() {
            vec![a.at(1).clone()]
        } else {
            a.items(1)?
        };
        let text = crate::notation::number_parse::trim(text, styles);
        formats
            .iter()
            .filter_map(string)
            .filter_map(|format| date_parse::exact(text, &format))
            .collect()
    } else {
        Vec::from_iter(date_parse::lenient(text))
    };
    let Some(read) = parts
        .iter()
        .find_map(|parts| Moment::from_parts(a.call, parts))
    else {
        return Ok(None);
    };
    let zoned = match read.zone {
        Zone::Unspecified if styles & 64 != 0 => Moment {
            zone: Zone::Utc,
            ..read
        },
        Zone::Unspecified if styles & 32 != 0 || a.owner != "DateTime" => {
            read.in_local_zone(a.call)
        }
        Zone::Unspecified => return Ok(Some(read)),
        _ => read,
    };
    Ok(Some(of_owner(
        a,
        match zoned.zone {
            _ if styles & 16 != 0 => zoned.moved_to(Zone::Utc),
            _ if a.owner != "DateTime" => zoned,
            Zone::Utc if styles & 128 != 0 => zoned,
            _ => zoned.to_local(a.call),
        },
    )))
}
