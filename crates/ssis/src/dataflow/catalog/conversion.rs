//! The types that SQL Server gives to two values together, by its rules of precedence and of
//! precision, scale and length. `None` where those rules leave room, or are not followed here.

use sqlparser::ast::BinaryOperator;

use crate::dataflow::{DataType, Kind};

/// The numbers other than decimals, from the lowest precedence to the highest.
const PRECEDENCE: [Kind; 8] = [
    Kind::Bool,
    Kind::Ui1,
    Kind::I2,
    Kind::I4,
    Kind::I8,
    Kind::Cy,
    Kind::R4,
    Kind::R8,
];

/// Past this, SQL Server gives up digits by further rules.
const MOST_DIGITS: u32 = 38;

/// The type of a value that may come from either of two.
pub fn common(left: DataType, right: DataType) -> Option<DataType> {
    let rank = |number: DataType| PRECEDENCE.iter().position(|&kind| kind == number.kind);
    match (left.kind, right.kind) {
        _ if left == right => Some(left),
        (Kind::Numeric, Kind::Numeric) => {
            let scale = left.scale.max(right.scale);
            decimal(left.whole_digits().max(right.whole_digits()) + scale, scale)
        }
        // A literal may count with fewer digits than a column, so only a decimal that holds both is sure.
        (Kind::Numeric, Kind::I4) => (left.whole_digits() >= 10).then_some(left),
        (Kind::I4, Kind::Numeric) => common(right, left),
        _ if left.kind.is_text() => text(left, right, u32::max),
        (one, other) if one == other => Some(left.widened(right)),
        _ => Some(PRECEDENCE[rank(left)?.max(rank(right)?)].into()),
    }
}

pub fn arithmetic(left: DataType, operator: &BinaryOperator, right: DataType) -> Option<DataType> {
    use BinaryOperator::{Divide, Minus, Modulo, Multiply, Plus};
    match (left.kind, operator, right.kind) {
        (Kind::Numeric, Plus | Minus, Kind::Numeric) => {
            let either = common(left, right)?;
            decimal(either.precision + 1, either.scale)
        }
        (Kind::Numeric, Multiply, Kind::Numeric) => decimal(
            left.precision + right.precision + 1,
            left.scale + right.scale,
        ),
        (Kind::Numeric, ..) | (.., Kind::Numeric) => None,
        (kind, Plus, _) if kind.is_text() => joined(left, right),
        (_, Plus | Minus | Multiply | Divide | Modulo, _) => {
            common(left, right).filter(|result| result.kind.is_number())
        }
        _ => None,
    }
}

/// Two texts, one after the other.
pub fn joined(left: DataType, right: DataType) -> Option<DataType> {
    text(left, right, u32::saturating_add)
}

/// The longest text of this one's kind, unless it has no bound.
pub fn longest(text: DataType) -> DataType {
    DataType {
        length: text.kind.bound().map_or(0, |(longest, _)| longest),
        ..text
    }
}

fn text(left: DataType, right: DataType, length: fn(u32, u32) -> u32) -> Option<DataType> {
    let (left, right) = match (left.kind, right.kind) {
        (one, other) if !one.is_text() || !other.is_text() => return None,
        (one, other) if one.is_unicode() || other.is_unicode() => {
            (left.as_unicode(), right.as_unicode())
        }
        _ if left.code_page != right.code_page => return None,
        _ => (left, right),
    };
    let unbounded = [left, right].into_iter().find(|text| text.kind.is_long());
    Some(unbounded.unwrap_or(DataType {
        length: length(left.length, right.length).min(longest(left).length),
        ..left
    }))
}

pub fn decimal(precision: u32, scale: u32) -> Option<DataType> {
    (precision <= MOST_DIGITS).then_some(DataType {
        precision,
        scale,
        ..Kind::Numeric.into()
    })
}
