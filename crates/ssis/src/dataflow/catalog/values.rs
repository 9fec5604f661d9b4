//! The types that SQL Server gives to computed values, where its documentation fixes them.

use sqlparser::ast::{
    Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments, UnaryOperator, Value,
};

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
        Expr::Function(function) => call(function, scope)?,
        _ => None,
    })
}

fn literal(value: &Value) -> Option<DataType> {
    let text = |kind, text: &str| DataType::sized(kind, text.encode_utf16().count().max(1) as i64);
    match value {
        Value::Number(digits, _) => digits.parse::<i32>().ok().map(|_| Kind::I4.into()),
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
    let mut arguments = list.args.iter().filter_map(|argument| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => Some(value),
        _ => None,
    });
    if name == "COALESCE" {
        return common(arguments, scope);
    }
    let Some(first) = arguments.next().filter(|first| !is_null(first)) else {
        return Ok(None);
    };
    Ok(match name {
        _ if AS_FIRST.contains(&name) => type_of(first, scope)?,
        _ if AS_TEXT.contains(&name) => {
            type_of(first, scope)?.filter(|text| text.kind.is_ansi() || text.kind.is_unicode())
        }
        "SUM" => type_of(first, scope)?.and_then(|addend| match addend.kind {
            Kind::Ui1 | Kind::I2 | Kind::I4 => Some(Kind::I4.into()),
            Kind::I8 | Kind::Cy => Some(addend),
            Kind::R4 | Kind::R8 => Some(Kind::R8.into()),
            Kind::Numeric => Some(DataType {
                precision: 38,
                ..addend
            }),
            _ => None,
        }),
        _ => None,
    })
}

fn is_null(value: &Expr) -> bool {
    matches!(value, Expr::Value(value) if value.value == Value::Null)
}

fn common<'q>(values: impl Iterator<Item = &'q Expr>, scope: &Scope) -> Result<Option<DataType>> {
    let types = values
        .filter(|value| !is_null(value))
        .map(|value| type_of(value, scope));
    let types = types.collect::<Result<Vec<_>>>()?;
    Ok(types
        .into_iter()
        .reduce(|left, right| common_type(left?, right?))
        .flatten())
}

/// The type of a value that may come from either of two.
pub fn common_type(left: DataType, right: DataType) -> Option<DataType> {
    let is_alike = left.kind == right.kind && left.code_page == right.code_page;
    // Decimals that outgrow 38 digits lose scale by rules of their own.
    let is_plain = left == right || left.kind != Kind::Numeric;
    (is_alike && is_plain).then(|| left.widened(right))
}
