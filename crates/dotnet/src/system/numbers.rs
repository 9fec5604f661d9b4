//! The numeric types.

use rust_decimal::Decimal;

use super::{culture, math};
use crate::prelude::*;
use crate::values::number::{Failure, Operator, Overflow};
use crate::values::operators::binary;

/// What every numeric type has.
const COMMON: &[Member] = &[
    row("static Self MinValue; static Self MaxValue;", extreme),
    row(
        "static Self Parse(string s, IFormatProvider provider = null); \
         static Self Parse(string s, NumberStyles style, IFormatProvider provider = null);",
        |a| {
            culture::check_numbers(a)?;
            parse(&a.text(0)?, kind(a), a.option("NumberStyles"))
        },
    ),
    row(
        "static bool TryParse(string s, out Self result); \
         static bool TryParse(string s, NumberStyles style, IFormatProvider provider, \
             out Self result);",
        try_parse,
    ),
];

const FLOAT_TESTS: Member = row(
    "static bool IsNaN(double d); \
     static bool IsInfinity(double d); \
     static bool IsPositiveInfinity(double d); \
     static bool IsNegativeInfinity(double d);",
    |a| {
        let value = a.float(0)?;
        ok(match a.name {
            "IsNaN" => value.is_nan(),
            "IsInfinity" => value.is_infinite(),
            "IsPositiveInfinity" => value == f64::INFINITY,
            _ => value == f64::NEG_INFINITY,
        })
    },
);

pub const TYPES: &[Type] = &[
    Type::new("System", "struct Byte : IFormattable", &[]).sharing(COMMON),
    Type::new("System", "struct SByte : IFormattable", &[]).sharing(COMMON),
    Type::new("System", "struct Int16 : IFormattable", &[]).sharing(COMMON),
    Type::new("System", "struct UInt16 : IFormattable", &[]).sharing(COMMON),
    Type::new("System", "struct Int32 : IFormattable", &[]).sharing(COMMON),
    Type::new("System", "struct UInt32 : IFormattable", &[]).sharing(COMMON),
    Type::new("System", "struct Int64 : IFormattable", &[]).sharing(COMMON),
    Type::new("System", "struct UInt64 : IFormattable", &[]).sharing(COMMON),
    Type::new(
        "System",
        "struct Single : IFormattable",
        &[
            row(
                "static float NaN; \
                 static float PositiveInfinity; \
                 static float NegativeInfinity; \
                 static float Epsilon;",
                special,
            ),
            FLOAT_TESTS,
        ],
    )
    .sharing(COMMON),
    Type::new(
        "System",
        "struct Double : IFormattable",
        &[
            row(
                "static double NaN; \
                 static double PositiveInfinity; \
                 static double NegativeInfinity; \
                 static double Epsilon;",
                special,
            ),
            FLOAT_TESTS,
        ],
    )
    .sharing(COMMON),
    Type::new(
        "System",
        "struct Decimal : IFormattable",
        &[
            row("void new(dynamic value);", |a| {
                ok(a.number(0)?.convert(Kind::Decimal)?)
            }),
            row("static decimal Zero;", |_| ok(Decimal::ZERO)),
            row("static decimal One;", |_| ok(Decimal::ONE)),
            row("static decimal MinusOne;", |_| ok(Decimal::NEGATIVE_ONE)),
            row(
                "static decimal Round(decimal d, int decimals = 0); \
                 static decimal Round(decimal d, MidpointRounding mode); \
                 static decimal Round(decimal d, int decimals, MidpointRounding mode);",
                math::round,
            ),
            row(
                "static decimal Truncate(decimal d); \
                 static decimal Floor(decimal d); \
                 static decimal Ceiling(decimal d);",
                math::whole,
            ),
            row("static decimal Negate(decimal d);", |a| {
                ok(a.number(0)?
                    .convert(Kind::Decimal)?
                    .negate(Overflow::Throws)?)
            }),
            row(
                "static decimal Add(decimal d1, decimal d2); \
                 static decimal Subtract(decimal d1, decimal d2); \
                 static decimal Multiply(decimal d1, decimal d2); \
                 static decimal Divide(decimal d1, decimal d2); \
                 static decimal Remainder(decimal d1, decimal d2);",
                |a| {
                    let operator = match a.name {
                        "Add" => Operator::Add,
                        "Subtract" => Operator::Subtract,
                        "Multiply" => Operator::Multiply,
                        "Divide" => Operator::Divide,
                        _ => Operator::Remainder,
                    };
                    let operands = [
                        a.number(0)?.convert(Kind::Decimal)?.into_value(),
                        a.at(1).clone(),
                    ];
                    binary(a.call, &operands, operator, Overflow::Throws)
                },
            ),
            row("static int Compare(decimal d1, decimal d2);", |a| {
                ok(a.number(0)?.compare(a.number(1)?))
            }),
            row(
                "static int ToInt32(decimal d); \
                 static long ToInt64(decimal d); \
                 static short ToInt16(decimal d); \
                 static byte ToByte(decimal d); \
                 static double ToDouble(decimal d); \
                 static float ToSingle(decimal d);",
                |a| {
                    ok(a.number(0)?.cast(
                        Kind::named(a.name.trim_start_matches("To")).unwrap_or(Kind::Double),
                        Overflow::Throws,
                    )?)
                },
            ),
        ],
    )
    .sharing(COMMON),
    Type::enumeration(
        "System.Globalization",
        "[Flags] enum NumberStyles",
        "None AllowLeadingWhite AllowTrailingWhite AllowLeadingSign=4 AllowTrailingSign=8 \
         AllowParentheses=16 AllowDecimalPoint=32 AllowThousands=64 AllowExponent=128 \
         AllowCurrencySymbol=256 AllowHexSpecifier=512 Integer=7 Number=111 Float=167 \
         Currency=383 Any=511 HexNumber=515",
    ),
];

fn kind(a: &Args) -> Kind {
    Kind::named(a.owner).unwrap_or(Kind::Int32)
}

fn extreme(a: &mut Args) -> Result {
    let (kind, is_least) = (kind(a), a.name == "MinValue");
    let greatest = match kind {
        Kind::Single => Number::Single(f32::MAX),
        Kind::Double => Number::Double(f64::MAX),
        Kind::Decimal => Number::Decimal(Decimal::MAX),
        _ => {
            return ok(Number::Integer(
                kind,
                if is_least {
                    kind.range().0
                } else {
                    kind.range().1
                },
            ));
        }
    };
    ok(if is_least {
        greatest.negate(Overflow::Wraps)?
    } else {
        greatest
    })
}

fn special(a: &mut Args) -> Result {
    let value = match (a.name, kind(a)) {
        ("NaN", _) => f64::NAN,
        ("PositiveInfinity", _) => f64::INFINITY,
        ("NegativeInfinity", _) => f64::NEG_INFINITY,
        (_, Kind::Single) => f32::from_bits(1).into(),
        _ => f64::from_bits(1),
    };
    ok(Number::Double(value).cast(kind(a), Overflow::Wraps)?)
}

pub fn parse(text: &str, kind: Kind, styles: Option<i64>) -> Result {
    Number::parse(text, kind, styles)
        .map(Number::into_value)
        .map_err(|failure| match failure {
            Failure::Overflow => too_large(kind),
            _ => exception::malformed("Input string was not in a correct format.", text),
        })
}

pub fn too_large(kind: Kind) -> Error {
    let what = match kind {
        Kind::Byte => "an unsigned byte".to_owned(),
        Kind::Int16 | Kind::Int32 | Kind::Int64 => format!("an {}", kind.name()),
        _ => format!("a {}", kind.name()),
    };
    throw(
        "OverflowException",
        format!("Value was either too large or too small for {what}."),
    )
}

fn try_parse(a: &mut Args) -> Result {
    culture::check_numbers(a)?;
    let number = Number::parse(&a.text_or_empty(0)?, kind(a), a.option("NumberStyles"));
    a.try_out(
        number.ok().map(Number::into_value),
        Number::zero(kind(a)).into_value(),
    )
}
