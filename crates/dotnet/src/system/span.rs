//! `TimeSpan` and `Stopwatch`.

use crate::notation::calendar::{DAY, HOUR, MILLISECOND, MINUTE, SECOND};
use crate::notation::duration;
use crate::prelude::*;
use crate::values::long;
use crate::values::moment::{Duration, Moment};

/// Each unit, its ticks, and how many of it make the next.
const UNITS: [(&str, i64, i64); 5] = [
    ("Days", DAY, i64::MAX),
    ("Hours", HOUR, 24),
    ("Minutes", MINUTE, 60),
    ("Seconds", SECOND, 60),
    ("Milliseconds", MILLISECOND, 1000),
];

pub const TYPES: &[Type] = &[
    Type::new(
        "System.Diagnostics",
        "class Stopwatch",
        &[
            row("void new(); static Stopwatch StartNew();", |a| {
                Ok(handle(Stopwatch {
                    earlier: Cell::new(0),
                    since: Cell::new((a.name != "new").then(|| now(a.call))),
                }))
            }),
            row(
                "void Start(); void Stop(); void Reset(); void Restart();",
                |a| {
                    let watch = a.this::<Stopwatch>()?;
                    watch.earlier.set(if a.name.starts_with("Re") {
                        0
                    } else {
                        watch.elapsed(a.call)
                    });
                    watch
                        .since
                        .set(matches!(a.name, "Start" | "Restart").then(|| now(a.call)));
                    ok(())
                },
            ),
            row("TimeSpan Elapsed;", |a| {
                Ok(handle(Duration(a.this::<Stopwatch>()?.elapsed(a.call))))
            }),
            row("long ElapsedMilliseconds;", |a| {
                ok(long(a.this::<Stopwatch>()?.elapsed(a.call) / MILLISECOND))
            }),
        ],
    )
    .help("It stands still under `SOURCE_DATE_EPOCH`."),
    Type::new(
        "System",
        "struct TimeSpan : IFormattable",
        &[
            row(
                "void new(long ticks); static TimeSpan FromTicks(long value);",
                |a| Ok(handle(Duration(a.int(0)?))),
            ),
            row(
                "void new(int hours, int minutes, int seconds); \
                 void new(int days, int hours, int minutes, int seconds, int milliseconds = 0);",
                |a| {
                    let units = UNITS
                        .iter()
                        .skip(usize::from(a.count() == 3))
                        .zip(0..a.count());
                    let ticks: Result<i128> = units
                        .map(|((_, ticks, _), position)| {
                            Ok(i128::from(a.int(position)?) * i128::from(*ticks))
                        })
                        .sum();
                    Duration::checked(ticks?.try_into().ok())
                },
            ),
            row("static TimeSpan Zero;", |_| Ok(handle(Duration(0)))),
            row("static TimeSpan MinValue;", |_| {
                Ok(handle(Duration(i64::MIN)))
            }),
            row("static TimeSpan MaxValue;", |_| {
                Ok(handle(Duration(i64::MAX)))
            }),
            row(
                "static long TicksPerDay; \
                 static long TicksPerHour; \
                 static long TicksPerMinute; \
                 static long TicksPerSecond; \
                 static long TicksPerMillisecond;",
                |a| ok(long(unit(a.name.trim_start_matches("TicksPer")).0)),
            ),
            row(
                "static TimeSpan FromDays(double value); \
                 static TimeSpan FromHours(double value); \
                 static TimeSpan FromMinutes(double value); \
                 static TimeSpan FromSeconds(double value); \
                 static TimeSpan FromMilliseconds(double value);",
                |a| Duration::checked(ticks_in(a.float(0)?, a.name.trim_start_matches("From"))),
            ),
            row(
                "static TimeSpan Parse(string s, IFormatProvider provider = null);",
                |a| {
                    let text = a.text(0)?;
                    let ticks = duration::parse(&text).ok_or_else(|| {
                        exception::malformed(
                            "String was not recognized as a valid TimeSpan.",
                            &text,
                        )
                    })?;
                    Ok(handle(Duration(ticks)))
                },
            ),
            row(
                "static bool TryParse(string s, out TimeSpan result);",
                |a| {
                    a.try_out(
                        duration::parse(&a.text_or_empty(0)?).map(|ticks| handle(Duration(ticks))),
                        handle(Duration(0)),
                    )
                },
            ),
            row("static int Compare(TimeSpan t1, TimeSpan t2);", |a| {
                ok(a.object::<Duration>(0)?.0.cmp(&a.object::<Duration>(1)?.0))
            }),
            row("long Ticks;", |a| ok(long(a.this::<Duration>()?.0))),
            row(
                "int Days; int Hours; int Minutes; int Seconds; int Milliseconds;",
                |a| {
                    let (ticks, count) = unit(a.name);
                    ok(a.this::<Duration>()?.0 / ticks % count)
                },
            ),
            row(
                "double TotalDays; double TotalHours; double TotalMinutes; double TotalSeconds; \
                 double TotalMilliseconds;",
                |a| {
                    ok(a.this::<Duration>()?.0 as f64
                        * (1.0 / unit(a.name.trim_start_matches("Total")).0 as f64))
                },
            ),
            row(
                "TimeSpan Add(TimeSpan ts); TimeSpan Subtract(TimeSpan ts);",
                super::date::add_or_subtract,
            ),
            row("TimeSpan Negate();", |a| {
                crate::values::operators::negate(a.this)
            }),
            row("TimeSpan Duration();", |a| {
                Duration::checked(a.this::<Duration>()?.0.checked_abs())
            }),
        ],
    ),
];

fn unit(name: &str) -> (i64, i64) {
    UNITS
        .iter()
        .find(|(unit, ..)| unit.starts_with(name))
        .map_or((1, 1), |&(_, ticks, count)| (ticks, count))
}

/// The ticks in an amount of a unit, to the nearest millisecond as .NET Framework rounds it.
pub fn ticks_in(amount: f64, unit_name: &str) -> Option<i64> {
    let milliseconds = (amount * (unit(unit_name).0 / MILLISECOND) as f64).round();
    (milliseconds as i64)
        .checked_mul(MILLISECOND)
        .filter(|_| !milliseconds.is_nan())
}

struct Stopwatch {
    /// Ticks that it ran for before it was last started.
    earlier: Cell<i64>,
    since: Cell<Option<i64>>,
}

fn now(call: &Call) -> i64 {
    let now = Moment::now(call);
    now.ticks - now.offset()
}

impl Stopwatch {
    fn elapsed(&self, call: &Call) -> i64 {
        self.earlier.get() + self.since.get().map_or(0, |since| now(call) - since)
    }
}

impl Object for Stopwatch {
    fn type_name(&self) -> &str {
        "Stopwatch"
    }
}
