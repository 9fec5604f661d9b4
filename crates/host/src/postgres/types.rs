//! PostgreSQL's types in Biml's terms, and its values as text.

use bscript_metadata::{Column, DataType, Decimal, Value};

/// The widest decimal that SSIS has.
const MOST_DIGITS: i32 = 38;
/// The digits after the point that are kept of a `numeric` declared without a size.
const USUAL_SCALE: i32 = 10;

/// What has no Biml type of its own, such as `jsonb` or an array, is text.
pub(super) fn data_type(name: &str) -> DataType {
    match name {
        "bool" => DataType::Boolean,
        "int2" => DataType::Int16,
        "int4" => DataType::Int32,
        "int8" | "oid" => DataType::Int64,
        "float4" => DataType::Single,
        "float8" => DataType::Double,
        "numeric" => DataType::Decimal,
        "money" => DataType::Currency,
        "bpchar" => DataType::StringFixedLength,
        "bytea" => DataType::Binary,
        "date" => DataType::Date,
        "time" => DataType::Time,
        "timestamp" => DataType::DateTime2,
        "timestamptz" => DataType::DateTimeOffset,
        "uuid" => DataType::Guid,
        "xml" => DataType::Xml,
        _ => DataType::String,
    }
}

/// Takes the type modifier in `length`, and works out the sizes from it.
pub(super) fn complete(column: &mut Column) {
    let modifier = column.length.take().filter(|modifier| *modifier >= 0);
    // The modifiers of text and `numeric` count a header of four bytes.
    let size = modifier.map(|modifier| modifier - 4);
    column.data_type = data_type(&column.native_type);
    match (column.data_type, column.native_type.as_str()) {
        (_, "varchar" | "bpchar") if size.is_some() => column.length = size,
        (_, "name") => column.length = Some(63),
        (DataType::String | DataType::StringFixedLength, _) => {
            (column.data_type, column.length) = (DataType::String, Some(-1))
        }
        (DataType::Binary, _) => column.length = Some(-1),
        (DataType::Time | DataType::DateTime2 | DataType::DateTimeOffset, _) => {
            column.scale = modifier.or(Some(6))
        }
        (DataType::Decimal, _) => {
            // The scale is a signed number of 11 bits, and may exceed the precision.
            let declared = size.map(|size| (size >> 16, ((size & 0x7FF) ^ 1024) - 1024));
            let (digits, scale) = declared.unwrap_or((MOST_DIGITS, USUAL_SCALE));
            let (digits, scale) = ((digits - scale.min(0)).max(scale), scale.max(0));
            if digits <= MOST_DIGITS {
                (column.precision, column.scale) = (Some(digits), Some(scale));
            } else {
                (column.data_type, column.length) = (DataType::String, Some(digits + 3));
            }
        }
        _ => {}
    }
}

/// The value that the server wrote as `text`. `None` for one such as `infinity`, which has no other form.
pub(super) fn value(text: &str, data_type: DataType) -> Option<Value> {
    Some(match data_type {
        DataType::Boolean => Value::Bool(text == "t"),
        DataType::Int16 | DataType::Int32 | DataType::Int64 => Value::Int(text.parse().ok()?),
        DataType::Single | DataType::Double => Value::Float(text.parse().ok()?),
        DataType::Decimal => Value::Decimal(Decimal::parse(text)?),
        DataType::Currency if text.contains('$') => {
            Value::Decimal(Decimal::parse(&text.replace(['$', ','], ""))?)
        }
        DataType::Binary => Value::from_hex(text.strip_prefix("\\x")?)?,
        DataType::Date => Value::Date(text.parse().ok()?),
        DataType::Time => Value::Time(text.parse().ok()?),
        DataType::DateTime2 => Value::DateTime(text.parse().ok()?),
        DataType::DateTimeOffset => Value::from_offset_text(text)?,
        DataType::Guid => Value::Guid(text.parse().ok()?),
        DataType::Currency => return None,
        _ => text.into(),
    })
}

/// The value as a constant. Text has no type, so that it can stand for any, as a bound value can.
pub(super) fn literal(value: &Value) -> String {
    let type_name = match value {
        Value::Null => return " NULL ".to_owned(),
        Value::Text(text) => {
            return format!("({})", postgres_protocol::escape::escape_literal(text));
        }
        Value::Bool(_) | Value::Int(_) | Value::Decimal(_) => return format!("({value})"),
        Value::Bytes(_) => return format!("(decode('{}', 'hex'))", &value.to_string()[2..]),
        Value::Float(_) => "float8",
        Value::Date(_) => "date",
        Value::Time(_) => "time",
        Value::DateTime(_) => "timestamp",
        Value::DateTimeOffset(..) => "timestamptz",
        Value::Guid(_) => "uuid",
    };
    format!("('{value}'::{type_name})")
}
