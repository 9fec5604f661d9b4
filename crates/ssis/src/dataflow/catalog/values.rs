//! The types that SQL Server gives to computed values, where its documentation fixes them.

use bscript_source::Fault;
use sqlparser::ast::{
    Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments, UnaryOperator, Value,
};

use super::conversion;
use super::field::Result;
use super::select::{Scope, column_name};
use crate::dataflow::{DataType, Kind};

/// The length of a `varchar` that a cast leaves unstated.
const CAST_LENGTH: i64 = 30;

/// Functions whose type is the same for all arguments.
const FIXED: &[(&str, &[&str])] = &[
    ("datetime", &["GETDATE", "GETUTCDATE", "CURRENT_TIMESTAMP"]),
    ("datetime2", &["SYSDATETIME", "SYSUTCDATETIME"]),
    ("datetimeoffset", &["SYSDATETIMEOFFSET"]),
    ("date", &["EOMONTH", "DATEFROMPARTS"]),
    (
        "int",
        &[
            "COUNT",
            "YEAR",
            "MONTH",
            "DAY",
            "DATEPART",
            "DATEDIFF",
            "CHECKSUM",
            "BINARY_CHECKSUM",
        ],
    ),
    (
        "bigint",
        &["COUNT_BIG", "ROW_NUMBER", "RANK", "DENSE_RANK", "NTILE"],
    ),
    ("uniqueidentifier", &["NEWID"]),
    ("varbinary(8000)", &["HASHBYTES"]),
    ("nvarchar(128)", &["SUSER_SNAME", "DB_NAME", "HOST_NAME"]),
];

/// Functions that have the type of their first argument.
const AS_FIRST: &[&str] = &[
    "MIN",
    "MAX",
    "ISNULL",
    "NULLIF",
    "LAG",
    "LEAD",
    "FIRST_VALUE",
    "LAST_VALUE",
];

/// Functions that have the type of their argument, if that is text.
const AS_TEXT: &[&str] = &["UPPER", "LOWER", "LTRIM", "RTRIM"];

/// `None` where only the database can tell.
pub fn type_of(value: &Expr, scope: &Scope) -> Result<Option<DataType>> {
    if let Some(name) = column_name(value) {
        return scope.column(name);
    }
    Ok(match value {
        Expr::Nested(inner) => type_of(inner, scope)?,
        Expr::Cast { data_type, .. }
        | Expr::Convert {
            data_type: Some(data_type),
            ..
        } => DataType::of_sql(&data_type.to_string(), CAST_LENGTH),
        Expr::Value(value) => literal(&value.value),
        Expr::UnaryOp {
            op: UnaryOperator::Minus,
            expr,
        } if matches!(**expr, Expr::Value(_)) => type_of(expr, scope)?,
        Expr::Case {
            conditions,
            else_result,
            ..
        } => common(
            conditions
                .iter()
                .map(|arm| &arm.result)
                .chain(else_result.as_deref()),
            scope,
        )?,
        Expr::BinaryOp { left, op, right } => {
            // A chain of operators is a tree as deep as it is long.
            let left = stacker::maybe_grow(64 << 10, 1 << 20, || type_of(left, scope))?;
            let operands = left.zip(type_of(right, scope)?);
            operands.and_then(|(left, right)| conversion::arithmetic(left, op, right))
        }
        // A collation can change the code page of other text.
        Expr::Collate { expr, .. } => type_of(expr, scope)?.filter(|text| text.kind.is_unicode()),
        Expr::Trim { expr, .. } => type_of(expr, scope)?.filter(|text| text.kind.is_text()),
        Expr::Substring {
            expr,
            substring_for: Some(count),
            ..
        } => part(type_of(expr, scope)?, count),
        Expr::Function(function) => call(function, scope)?,
        _ => None,
    })
}

fn literal(value: &Value) -> Option<DataType> {
    let text = |kind, text: &str| DataType::sized(kind, text.encode_utf16().count().max(1) as i64);
    match value {
        Value::Number(digits, _) if digits.parse::<i32>().is_ok() => Some(Kind::I4.into()),
        Value::Number(digits, _) if digits.contains(['e', 'E']) => Some(Kind::R8.into()),
        Value::Number(digits, _) => {
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            let precision = (whole.trim_start_matches('0').len() + fraction.len()).max(1);
            conversion::decimal(precision as u32, fraction.len() as u32)
        }
        Value::SingleQuotedString(value) => Some(text(Kind::Str, value)),
        Value::NationalStringLiteral(value) => Some(text(Kind::WStr, value)),
        Value::Null => Some(Kind::I4.into()),
        _ => None,
    }
}

fn call(function: &Function, scope: &Scope) -> Result<Option<DataType>> {
    let name = function.name.to_string().to_ascii_uppercase();
    let name = name.as_str();
    if let Some((sql, _)) = FIXED.iter().find(|(_, names)| names.contains(&name)) {
        return Ok(DataType::of_sql(sql, CAST_LENGTH));
    }
    let FunctionArguments::List(list) = &function.args else {
        return Ok(None);
    };
    let arguments = list.args.iter().filter_map(|argument| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => Some(value),
        _ => None,
    });
    let arguments: Vec<_> = arguments.collect();
    let text = |value| Ok::<_, Fault>(type_of(value, scope)?.filter(|text| text.kind.is_text()));
    let joined = || combined(arguments.iter().copied(), scope, conversion::joined);
    Ok(match (name, &arguments[..]) {
        ("COALESCE", values) | ("IIF", [_, values @ ..]) => common(values.iter().copied(), scope)?,
        (_, [first, ..]) if is_null(first) => None,
        (_, [first, ..]) if AS_FIRST.contains(&name) => type_of(first, scope)?,
        (_, [first]) if AS_TEXT.contains(&name) => text(first)?,
        ("LEFT" | "RIGHT", [whole, count]) => part(text(whole)?, count),
        ("LEN", [whole]) => text(whole)?.map(|text| {
            if text.kind.is_long() {
                Kind::I8
            } else {
                Kind::I4
            }
            .into()
        }),
        ("CONCAT", [_, _, ..]) => joined()?,
        ("REPLACE", [_, _, _]) => joined()?.map(conversion::longest),
        ("DATEADD", [_, _, date]) => type_of(date, scope)?.filter(|date| date.kind.is_temporal()),
        ("SUM" | "AVG", [first]) => type_of(first, scope)?.and_then(|addend| match addend.kind {
            Kind::Ui1 | Kind::I2 | Kind::I4 => Some(Kind::I4.into()),
            Kind::I8 | Kind::Cy => Some(addend),
            Kind::R4 | Kind::R8 => Some(Kind::R8.into()),
            Kind::Numeric => {
                conversion::decimal(38, addend.scale.max(if name == "AVG" { 6 } else { 0 }))
            }
            _ => None,
        }),
        _ => None,
    })
}

/// So many characters of a text with a bound, if `count` is a literal.
fn part(whole: Option<DataType>, count: &Expr) -> Option<DataType> {
    let whole = whole.filter(|text| matches!(text.kind, Kind::Str | Kind::WStr))?;
    let count: u32 = count.to_string().parse().ok().filter(|&count| count > 0)?;
    Some(DataType {
        length: whole.length.min(count),
        ..whole
    })
}

pub fn is_null(value: &Expr) -> bool {
    matches!(value, Expr::Value(value) if value.value == Value::Null)
}

fn common<'q>(values: impl Iterator<Item = &'q Expr>, scope: &Scope) -> Result<Option<DataType>> {
    combined(
        values.filter(|value| !is_null(value)),
        scope,
        conversion::common,
    )
}

fn combined<'q>(
    values: impl Iterator<Item = &'q Expr>,
    scope: &Scope,
    rule: fn(DataType, DataType) -> Option<DataType>,
) -> Result<Option<DataType>> {
    let types = values
        .map(|value| type_of(value, scope))
        .collect::<Result<Vec<_>>>()?;
    Ok(types
        .into_iter()
        .reduce(|left, right| rule(left?, right?))
        .flatten())
}
