//! `Math` and `Random`.

use std::cmp::Ordering;

use rust_decimal::{Decimal, RoundingStrategy};

use crate::prelude::*;
use crate::values::number::Overflow;
use crate::values::{Variable, long};

pub const TYPES: &[Type] = &[
    Type::new(
        "System",
        "class Math",
        &[
            row("static double PI;", |_| ok(std::f64::consts::PI)),
            row("static double E;", |_| ok(std::f64::consts::E)),
            row(
                "static int Abs(int value); \
                 static long Abs(long value); \
                 static double Abs(double value); \
                 static decimal Abs(decimal value); \
                 static float Abs(float value);",
                |a| {
                    let number = a.number(0)?;
                    ok(if number.to_f64() < 0.0 {
                        number
                            .negate(Overflow::Throws)?
                            .cast(number.kind(), Overflow::Throws)?
                    } else {
                        number
                    })
                },
            ),
            row("static int Sign(dynamic value);", |a| {
                ok(a.float(0)?.partial_cmp(&0.0).ok_or_else(|| {
                    throw(
                        "ArithmeticException",
                        "Function does not accept floating point Not-a-Number values.",
                    )
                })?)
            }),
            row(
                "static int Min(int a, int b); \
                 static long Min(long a, long b); \
                 static double Min(double a, double b); \
                 static decimal Min(decimal a, decimal b); \
                 static float Min(float a, float b);",
                |a| extreme(a, Ordering::Less),
            ),
            row(
                "static int Max(int a, int b); \
                 static long Max(long a, long b); \
                 static double Max(double a, double b); \
                 static decimal Max(decimal a, decimal b); \
                 static float Max(float a, float b);",
                |a| extreme(a, Ordering::Greater),
            ),
            row(
                "static double Round(double value, int digits = 0); \
                 static decimal Round(decimal value, int decimals = 0); \
                 static double Round(double value, MidpointRounding mode); \
                 static decimal Round(decimal value, MidpointRounding mode); \
                 static double Round(double value, int digits, MidpointRounding mode); \
                 static decimal Round(decimal value, int decimals, MidpointRounding mode);",
                round,
            ),
            row(
                "static double Floor(double d); \
                 static decimal Floor(decimal d); \
                 static double Ceiling(double d); \
                 static decimal Ceiling(decimal d); \
                 static double Truncate(double d); \
                 static decimal Truncate(decimal d);",
                whole,
            ),
            row("static double Pow(double x, double y);", |a| {
                ok(a.float(0)?.powf(a.float(1)?))
            }),
            row("static double Sqrt(double d);", |a| ok(a.float(0)?.sqrt())),
            row("static double Exp(double d);", |a| ok(a.float(0)?.exp())),
            row("static double Log(double d);", |a| ok(a.float(0)?.ln())),
            row("static double Log(double a, double newBase);", |a| {
                ok(a.float(0)?.ln() / a.float(1)?.ln())
            }),
            row("static double Log10(double d);", |a| {
                ok(a.float(0)?.log10())
            }),
            row("static double Sin(double a);", |a| ok(a.float(0)?.sin())),
            row("static double Cos(double d);", |a| ok(a.float(0)?.cos())),
            row("static double Tan(double a);", |a| ok(a.float(0)?.tan())),
            row("static double Asin(double d);", |a| ok(a.float(0)?.asin())),
            row("static double Acos(double d);", |a| ok(a.float(0)?.acos())),
            row("static double Atan(double d);", |a| ok(a.float(0)?.atan())),
            row("static double Atan2(double y, double x);", |a| {
                ok(a.float(0)?.atan2(a.float(1)?))
            }),
            row("static long BigMul(int a, int b);", |a| {
                ok(long(a.int(0)?.wrapping_mul(a.int(1)?)))
            }),
            row("static int DivRem(int a, int b, out int result);", |a| {
                use crate::values::number::Operator::{Divide, Remainder};
                let [quotient, remainder] = [Divide, Remainder].map(|operator| {
                    Result::Ok(
                        a.number(0)?
                            .apply(operator, a.number(1)?, Overflow::Throws)?,
                    )
                });
                *a.object::<Variable>(2)?.0.borrow_mut() = remainder?.into_value();
                ok(quotient?)
            }),
        ],
    ),
    Type::enumeration("System", "enum MidpointRounding", "ToEven AwayFromZero"),
    Type::new(
        "System",
        "class Random",
        &[
            row("void new(); void new(int seed);", |a| {
                let seed = if a.count() == 0 {
                    a.call.session().new_guid().as_u128() as i64
                } else {
                    a.int(0)?
                };
                Ok(handle(Random::new(seed as i32)))
            }),
            row("double NextDouble();", |a| ok(a.this::<Random>()?.sample())),
            row("int Next();", |a| ok(i64::from(a.this::<Random>()?.next()))),
            row(
                "int Next(int maxValue); int Next(int minValue, int maxValue);",
                |a| {
                    let (least, end) = if a.count() == 1 {
                        (0, a.int(0)?)
                    } else {
                        (a.int(0)?, a.int(1)?)
                    };
                    match end.saturating_sub(least) {
                        ..0 => Err(exception::out_of_range()),
                        range @ ..=0x7fff_ffff => {
                            ok((a.this::<Random>()?.sample() * range as f64) as i64 + least)
                        }
                        _ => Err(unsupported(
                            "`Random.Next` over a range wider than `int.MaxValue`",
                        )),
                    }
                },
            ),
        ],
    )
    .help(
        "A seed gives .NET's own series. With none, the seed comes from a new GUID, which \
         `SOURCE_DATE_EPOCH` pins.",
    ),
];

fn extreme(a: &Args, wanted: Ordering) -> Result {
    let (left, right) = (a.number(0)?, a.number(1)?);
    let (left, right) = if left.kind() == right.kind() {
        (left, right)
    } else {
        left.promote(right)?
    };
    ok(
        if left.to_f64().is_nan() || left.compare(right) == Some(wanted) {
            left
        } else {
            right
        },
    )
}

/// The argument as a decimal, where C# would choose the overload for one.
fn decimal(a: &Args) -> Result<Option<Decimal>> {
    let number = if a.owner == "Decimal" {
        a.number(0)?.convert(Kind::Decimal)?
    } else {
        a.number(0)?
    };
    Ok(if let Number::Decimal(value) = number {
        Some(value)
    } else {
        None
    })
}

pub fn round(a: &mut Args) -> Result {
    let is_away = a.option("MidpointRounding") == Some(1);
    let digits = |most| {
        if a.at(1).is_int() {
            a.size(1, most)
        } else {
            Ok(0)
        }
    };
    if let Some(value) = decimal(a)? {
        let strategy = if is_away {
            RoundingStrategy::MidpointAwayFromZero
        } else {
            RoundingStrategy::MidpointNearestEven
        };
        return ok(value.round_dp_with_strategy(digits(28)? as u32, strategy));
    }
    let (value, power) = (a.float(0)?, 10_f64.powi(digits(15)? as i32));
    let rounded = if is_away {
        (value * power).round()
    } else {
        (value * power).round_ties_even()
    };
    ok(if value.abs() < 1e16 {
        rounded / power
    } else {
        value
    })
}

pub fn whole(a: &mut Args) -> Result {
    match (decimal(a)?, a.name) {
        (Some(value), "Floor") => ok(value.floor()),
        (Some(value), "Ceiling") => ok(value.ceil()),
        (Some(value), _) => ok(value.trunc()),
        (None, "Floor") => ok(a.float(0)?.floor()),
        (None, "Ceiling") => ok(a.float(0)?.ceil()),
        (None, _) => ok(a.float(0)?.trunc()),
    }
}

/// Knuth's subtractive generator, seeded as .NET seeds it.
struct Random {
    table: RefCell<[i32; 55]>,
    position: Cell<usize>,
}

fn difference(left: i32, right: i32) -> i32 {
    let difference = left.wrapping_sub(right);
    if difference < 0 {
        difference + i32::MAX
    } else {
        difference
    }
}

impl Random {
    fn new(seed: i32) -> Self {
        let mut table = [0; 55];
        let (mut earlier, mut later) = (161_803_398 - seed.saturating_abs(), 1);
        table[54] = earlier;
        for step in 1..55 {
            table[21 * step % 55 - 1] = later;
            (earlier, later) = (later, difference(earlier, later));
        }
        for position in (0..4).flat_map(|_| 0..55) {
            table[position] = difference(table[position], table[(position + 31) % 55]);
        }
        Self {
            table: table.into(),
            position: Cell::new(0),
        }
    }

    fn next(&self) -> i32 {
        let (mut table, position) = (
            self.table.borrow_mut(),
            self.position.replace((self.position.get() + 1) % 55),
        );
        table[position] =
            difference(table[position], table[(position + 21) % 55]).min(i32::MAX - 1);
        table[position]
    }

    fn sample(&self) -> f64 {
        f64::from(self.next()) * (1.0 / f64::from(i32::MAX))
    }
}

impl Object for Random {
    fn type_name(&self) -> &str {
        "Random"
    }
}
