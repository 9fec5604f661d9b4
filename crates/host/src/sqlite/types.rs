//! SQLite's declared types, which are free text, and its values.

use bscript_metadata::{Column, DataType, Value};
use rusqlite::types::{Value as Stored, ValueRef};

/// Reads a `native_type` such as `VARCHAR(50)`. All of SQLite's text is Unicode.
pub(super) fn complete(column: &mut Column) {
    let declared = column.native_type.to_lowercase();
    let (name, sizes) = declared.split_once('(').unwrap_or((&declared, ""));
    let mut sizes = sizes
        .split([',', ')'])
        .map(|size| size.trim().parse::<i32>().ok());
    let (first, second) = (sizes.next().flatten(), sizes.next().flatten());
    let name = name.trim();
    column.data_type = match name {
        "bit" | "bool" | "boolean" => DataType::Boolean,
        "tinyint" => DataType::Byte,
        "smallint" => DataType::Int16,
        "int" | "mediumint" => DataType::Int32,
        "money" | "smallmoney" => DataType::Currency,
        "decimal" | "numeric" if first.is_some() => DataType::Decimal,
        "decimal" | "numeric" => DataType::Double,
        "date" => DataType::Date,
        "time" => DataType::Time,
        "datetime" | "smalldatetime" | "timestamp" => DataType::DateTime,
        "datetime2" => DataType::DateTime2,
        "datetimeoffset" => DataType::DateTimeOffset,
        "uniqueidentifier" | "uuid" | "guid" => DataType::Guid,
        "xml" => DataType::Xml,
        "char" | "nchar" | "character" if first.is_some() => DataType::StringFixedLength,
        // The rest follows SQLite's rules for a column's affinity.
        _ if name.contains("int") => DataType::Int64,
        _ if ["blob", "binary", "image"]
            .iter()
            .any(|part| name.contains(part)) =>
        {
            DataType::Binary
        }
        _ if ["real", "floa", "doub"]
            .iter()
            .any(|part| name.contains(part)) =>
        {
            DataType::Double
        }
        _ => DataType::String,
    };
    match column.data_type {
        DataType::String | DataType::StringFixedLength | DataType::Binary => {
            column.length = first.or(Some(-1))
        }
        DataType::Decimal => (column.precision, column.scale) = (first, second.or(Some(0))),
        DataType::Time | DataType::DateTime2 | DataType::DateTimeOffset => {
            column.scale = first.or(Some(7))
        }
        _ => {}
    }
    column.native_type = name.to_owned();
}

/// The value as it is stored, but for 0 and 1 in a Boolean column. `None` for text that is not UTF-8.
pub(super) fn value(stored: ValueRef, declared: DataType) -> Option<Value> {
    Some(match stored {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(bit @ (0 | 1)) if declared == DataType::Boolean => Value::Bool(bit == 1),
        ValueRef::Integer(number) => Value::Int(number),
        ValueRef::Real(number) => Value::Float(number),
        ValueRef::Text(bytes) => str::from_utf8(bytes).ok()?.into(),
        ValueRef::Blob(bytes) => Value::Bytes(bytes.into()),
    })
}

/// Whether a column of this type could hold the value. In SQLite, any column holds anything.
pub(super) fn fits(value: &Value, declared: DataType) -> bool {
    match (value, declared) {
        (Value::Int(number), DataType::Byte) => u8::try_from(*number).is_ok(),
        (Value::Int(number), DataType::Int16) => i16::try_from(*number).is_ok(),
        (Value::Int(number), DataType::Int32) => i32::try_from(*number).is_ok(),
        (Value::Null | Value::Bool(_), _)
        | (Value::Int(_), DataType::Int64)
        | (Value::Float(_), DataType::Double)
        | (Value::Bytes(_), DataType::Binary)
        | (Value::Text(_), DataType::String | DataType::StringFixedLength) => true,
        _ => false,
    }
}

/// Dates take the form that SQLite's own functions write.
pub(super) fn stored(value: &Value) -> Stored {
    match value {
        Value::Null => Stored::Null,
        Value::Bool(value) => Stored::Integer((*value).into()),
        Value::Int(number) => Stored::Integer(*number),
        Value::Float(number) => Stored::Real(*number),
        Value::Bytes(bytes) => Stored::Blob(bytes.to_vec()),
        Value::DateTime(_) | Value::DateTimeOffset(..) => {
            Stored::Text(value.to_string().replace('T', " "))
        }
        _ => Stored::Text(value.to_string()),
    }
}
