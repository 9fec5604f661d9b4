//! C#'s numeric types, their conversions and their arithmetic.

use std::cmp::Ordering;

use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use rust_decimal::{Decimal, RoundingStrategy};

use crate::notation::number_format::{self, Numeral};
use crate::notation::number_parse::{self, style};

/// A numeric type, in the order in which operands are promoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    SByte,
    Byte,
    Int16,
    UInt16,
    Char,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Single,
    Double,
    Decimal,
}

impl Kind {
    const ALL: [(Kind, &str); 12] = [
        (Self::SByte, "SByte"),
        (Self::Byte, "Byte"),
        (Self::Int16, "Int16"),
        (Self::UInt16, "UInt16"),
        (Self::Char, "Char"),
        (Self::Int32, "Int32"),
        (Self::UInt32, "UInt32"),
        (Self::Int64, "Int64"),
        (Self::UInt64, "UInt64"),
        (Self::Single, "Single"),
        (Self::Double, "Double"),
        (Self::Decimal, "Decimal"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .find(|(_, known)| *known == name)
            .map(|&(kind, _)| kind)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn is_integer(self) -> bool {
        self < Self::Single
    }

    pub fn is_signed(self) -> bool {
        !matches!(
            self,
            Self::Byte | Self::UInt16 | Self::Char | Self::UInt32 | Self::UInt64
        )
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::SByte | Self::Byte => 8,
            Self::Int16 | Self::UInt16 | Self::Char => 16,
            Self::Int32 | Self::UInt32 | Self::Single => 32,
            _ => 64,
        }
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        let least = if self.is_signed() {
            -(1 << (self.bits() - 1))
        } else {
            0
        };
        (least, least + (1 << self.bits()) - 1)
    }

    /// An integer of this type, if it fits or else `overflow` lets it wrap.
    pub fn fit(self, value: i128, overflow: Overflow) -> Result<Number, Failure> {
        let least = self.range().0;
        let wrapped = (value.wrapping_sub(least) & ((1 << self.bits()) - 1)) + least;
        match wrapped == value || overflow == Overflow::Wraps {
            true => Ok(Number::Integer(self, wrapped)),
            false => Err(Failure::Overflow),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overflow {
    Wraps,
    Throws,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Failure {
    Overflow,
    DivideByZero,
    Malformed,
    /// The operator is not defined for these types.
    Undefined,
}

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(Kind, i128),
    Single(f32),
    Double(f64),
    Decimal(Decimal),
}

impl Number {
    pub fn kind(self) -> Kind {
        match self {
            Self::Integer(kind, _) => kind,
            Self::Single(_) => Kind::Single,
            Self::Double(_) => Kind::Double,
            Self::Decimal(_) => Kind::Decimal,
        }
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(_, value) => value as f64,
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
            Self::Decimal(value) => value.mantissa() as f64 / 10_f64.powi(value.scale() as i32),
        }
    }

    /// `None` if the format does not suit the type.
    pub fn write(self, out: &mut String, format: &str) -> Option<()> {
        let numeral = match self {
            Self::Integer(kind, value) => Numeral::Integer {
                value,
                bits: kind.bits(),
            },
            Self::Single(value) => Numeral::Single(value),
            Self::Double(value) => Numeral::Double(value),
            Self::Decimal(value) => Numeral::Decimal(value),
        };
        number_format::write(out, numeral, format)
    }

    /// Reads a number as `Parse` does, with the type's own styles unless others are given.
    pub fn parse(text: &str, kind: Kind, styles: Option<i64>) -> Result<Self, Failure> {
        let styles = styles.unwrap_or(match kind {
            Kind::Decimal => style::NUMBER,
            Kind::Single | Kind::Double => style::FLOAT | style::THOUSANDS,
            _ => style::INTEGER,
        });
        if styles & style::HEX != 0 {
            return Self::parse_bits(number_parse::trim(text, styles), kind, 16);
        }
        let Some(scanned) = number_parse::scan(text, styles) else {
            return match (kind, text.trim()) {
                (Kind::Single | Kind::Double, special @ ("NaN" | "Infinity" | "-Infinity")) => {
                    Self::Double(special.parse().unwrap_or(f64::NAN)).cast(kind, Overflow::Wraps)
                }
                _ => Err(Failure::Malformed),
            };
        };
        let number = match kind {
            Kind::Decimal => scanned
                .positional()
                .and_then(|digits| digits.parse().ok())
                .map(Self::Decimal),
            Kind::Single => Some(Self::Single(scanned.float() as f32)),
            Kind::Double => Some(Self::Double(scanned.float())),
            _ => scanned
                .integer()
                .and_then(|value| kind.fit(value, Overflow::Throws).ok()),
        };
        number
            .filter(|number| number.to_f64().is_finite())
            .ok_or(Failure::Overflow)
    }

    /// Reads the bits of an integer, so `FF` is -1 as an `sbyte`.
    pub fn parse_bits(text: &str, kind: Kind, radix: u32) -> Result<Self, Failure> {
        if text.is_empty() || !kind.is_integer() || !text.chars().all(|digit| digit.is_digit(radix))
        {
            return Err(Failure::Malformed);
        }
        let bits = i128::from_str_radix(text, radix)
            .ok()
            .filter(|bits| bits >> kind.bits() == 0);
        kind.fit(bits.ok_or(Failure::Overflow)?, Overflow::Wraps)
    }

    /// The result of a cast, which drops a fraction.
    pub fn cast(self, kind: Kind, overflow: Overflow) -> Result<Self, Failure> {
        match (self, kind) {
            _ if self.kind() == kind => Ok(self),
            (_, Kind::Double) => Ok(Self::Double(self.to_f64())),
            (Self::Integer(_, value), Kind::Single) => Ok(Self::Single(value as f32)),
            (_, Kind::Single) => Ok(Self::Single(self.to_f64() as f32)),
            (Self::Integer(_, value), Kind::Decimal) => Decimal::from_i128(value)
                .map(Self::Decimal)
                .ok_or(Failure::Overflow),
            (_, Kind::Decimal) => {
                // Only the digits that the number prints carry over.
                let mut text = String::new();
                self.write(&mut text, "");
                Self::parse(&text, kind, Some(style::FLOAT)).or(Err(Failure::Overflow))
            }
            (Self::Integer(_, value), _) => kind.fit(value, overflow),
            (Self::Decimal(value), _) => {
                kind.fit(value.to_i128().unwrap_or(i128::MAX), Overflow::Throws)
            }
            _ => {
                // What x64 gives for a value out of range: the least signed integer.
                let via = if kind <= Kind::Int32 {
                    Kind::Int32
                } else {
                    Kind::Int64
                };
                let whole = if self.to_f64().is_nan() {
                    i128::MIN
                } else {
                    self.to_f64() as i128
                };
                let fits = via.fit(whole, Overflow::Throws).is_ok()
                    || kind.fit(whole, Overflow::Throws).is_ok();
                kind.fit(
                    if fits || overflow == Overflow::Throws {
                        whole
                    } else {
                        via.range().0
                    },
                    overflow,
                )
            }
        }
    }

    /// The result of `Convert.ToInt32` and its kin, which round a half to even.
    pub fn convert(self, kind: Kind) -> Result<Self, Failure> {
        let rounded = match self {
            _ if !kind.is_integer() => self,
            Self::Integer(..) => self,
            Self::Decimal(value) => Self::Decimal(
                value.round_dp_with_strategy(0, RoundingStrategy::MidpointNearestEven),
            ),
            _ => Self::Double(self.to_f64().round_ties_even()),
        };
        rounded.cast(kind, Overflow::Throws)
    }

    /// Both operands in the type that an operator works in.
    pub fn promote(self, other: Self) -> Result<(Self, Self), Failure> {
        let kind = match self.kind().max(other.kind()).max(Kind::Int32) {
            Kind::UInt32 if self.kind().min(other.kind()).is_signed() => Kind::Int64,
            kind => kind,
        };
        Ok((
            self.cast(kind, Overflow::Wraps)?,
            other.cast(kind, Overflow::Wraps)?,
        ))
    }

    /// `None` if either is not a number.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        if let (Self::Integer(_, left), Self::Integer(_, right)) = (self, other) {
            return Some(left.cmp(&right));
        }
        match self.promote(other).unwrap_or((self, other)) {
            (Self::Decimal(left), Self::Decimal(right)) => Some(left.cmp(&right)),
            (left, right) => left.to_f64().partial_cmp(&right.to_f64()),
        }
    }

    pub fn apply(
        self,
        operator: Operator,
        other: Self,
        overflow: Overflow,
    ) -> Result<Self, Failure> {
        if let (
            Operator::ShiftLeft | Operator::ShiftRight,
            Self::Integer(kind, value),
            Self::Integer(_, count),
        ) = (operator, self, other)
        {
            let kind = kind.max(Kind::Int32);
            let count = count as u32 % kind.bits();
            let shifted = if operator == Operator::ShiftLeft {
                value << count
            } else {
                value >> count
            };
            return kind.fit(shifted, Overflow::Wraps);
        }
        match self.promote(other)? {
            (Self::Integer(kind, left), Self::Integer(_, right)) => {
                integers(kind, left, operator, right, overflow)
            }
            (Self::Decimal(left), Self::Decimal(right)) => {
                decimals(left, operator, right).map(Self::Decimal)
            }
            (left, right) => {
                let result = floats(left.to_f64(), operator, right.to_f64())?;
                Self::Double(result).cast(left.kind(), overflow)
            }
        }
    }

    pub fn negate(self, overflow: Overflow) -> Result<Self, Failure> {
        match self {
            Self::Integer(Kind::UInt32 | Kind::UInt64, value) => Kind::Int64.fit(-value, overflow),
            Self::Integer(kind, value) => kind.max(Kind::Int32).fit(-value, overflow),
            Self::Single(value) => Ok(Self::Single(-value)),
            Self::Double(value) => Ok(Self::Double(-value)),
            Self::Decimal(value) => Ok(Self::Decimal(-value)),
        }
    }
}

fn integers(
    kind: Kind,
    left: i128,
    operator: Operator,
    right: i128,
    overflow: Overflow,
) -> Result<Number, Failure> {
    let result = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide | Operator::Remainder => {
            let quotient = kind.fit(
                left.checked_div(right).ok_or(Failure::DivideByZero)?,
                Overflow::Throws,
            )?;
            return Ok(if operator == Operator::Divide {
                quotient
            } else {
                Number::Integer(kind, left % right)
            });
        }
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft | Operator::ShiftRight => return Err(Failure::Undefined),
    };
    kind.fit(result, overflow)
}

fn floats(left: f64, operator: Operator, right: f64) -> Result<f64, Failure> {
    Ok(match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder => left % right,
        _ => return Err(Failure::Undefined),
    })
}

/// A decimal shows its scale, and `rust_decimal` does not always choose the one that .NET does.
fn decimals(left: Decimal, operator: Operator, right: Decimal) -> Result<Decimal, Failure> {
    let is_wide = |factor: Decimal| factor.mantissa().unsigned_abs() > u32::MAX.into();
    let larger = left.scale().max(right.scale());
    let (result, scale) = match operator {
        Operator::Divide | Operator::Remainder if right.is_zero() => {
            return Err(Failure::DivideByZero);
        }
        Operator::Add => (left.checked_add(right), larger),
        Operator::Subtract => (left.checked_sub(right), larger),
        Operator::Multiply
            if is_wide(left) && right.is_zero() || is_wide(right) && left.is_zero() =>
        {
            (Some(Decimal::ZERO), 0)
        }
        Operator::Multiply => (left.checked_mul(right), left.scale() + right.scale()),
        Operator::Divide => (
            left.checked_div(right).map(|quotient| quotient.normalize()),
            left.scale().saturating_sub(right.scale()),
        ),
        Operator::Remainder if left.abs() < right.abs() => return Ok(left),
        Operator::Remainder => (left.checked_rem(right), larger),
        _ => return Err(Failure::Undefined),
    };
    let mut result = result.ok_or(Failure::Overflow)?;
    result.rescale(result.scale().max(scale.min(Decimal::MAX_SCALE)));
    Ok(result)
}
