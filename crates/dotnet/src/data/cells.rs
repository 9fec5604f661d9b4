//! The cells of query results as C#'s values, and back. Here NULL is `()`; scripts see `DBNull`.

use bscript_metadata::{DataType, Decimal, Rows, Value as Datum};
use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use crate::notation::calendar::{self, MINUTE};
use crate::notation::number_parse::style;
use crate::prelude::*;
use crate::values::enumeration::Constant;
use crate::values::list::{byte_array, bytes};
use crate::values::moment::{Duration, Guid, Moment};
use crate::values::{DbNull, is_db_null, show};

/// The name of the .NET type in which a column's values arrive.
pub fn column_type(data_type: DataType) -> &'static str {
    use DataType::*;
    match data_type {
        AnsiString | AnsiStringFixedLength | String | StringFixedLength | Xml => "String",
        Binary => "Byte[]",
        Currency => "Decimal",
        Date | DateTime2 => "DateTime",
        Time => "TimeSpan",
        same => same.name(),
    }
}

/// The type of each column: as declared, or else the one that all its cells have.
pub fn column_types(rows: &Rows) -> Vec<&'static str> {
    let found = |column: usize| {
        let types = rows.iter().filter_map(|row| own_type(&row[column]));
        let widest = types.reduce(|one, other| match (one, other) {
            _ if one == other => one,
            ("Int32" | "Int64", "Int32" | "Int64") => "Int64",
            ("Int32" | "Int64" | "Double", "Int32" | "Int64" | "Double") => "Double",
            _ => "Object",
        });
        widest.unwrap_or("Object")
    };
    let fields = rows.columns().fields().iter().enumerate();
    fields
        .map(|(column, field)| field.data_type.map_or_else(|| found(column), column_type))
        .collect()
}

fn own_type(datum: &Datum) -> Option<&'static str> {
    Some(match datum {
        Datum::Null => return None,
        Datum::Bool(_) => "Boolean",
        Datum::Int(number) if i32::try_from(*number).is_ok() => "Int32",
        Datum::Int(_) => "Int64",
        Datum::Float(_) => "Double",
        Datum::Decimal(_) => "Decimal",
        Datum::Text(_) => "String",
        Datum::Bytes(_) => "Byte[]",
        Datum::Date(_) | Datum::DateTime(_) => "DateTime",
        Datum::Time(_) => "TimeSpan",
        Datum::DateTimeOffset(..) => "DateTimeOffset",
        Datum::Guid(_) => "Guid",
    })
}

/// A cell of a column of the named type.
pub fn value_of(datum: &Datum, type_name: &str) -> Result {
    let number = |number: Number| match Kind::named(type_name)
        .filter(|kind| !kind.is_integer() || number.kind().is_integer())
    {
        // SQLite lets a column hold what its type cannot.
        Some(kind) => number.convert(kind).unwrap_or(number).into_value(),
        None => number.into_value(),
    };
    Ok(match datum {
        Datum::Null => Value::UNIT,
        Datum::Text(text) => (&**text).into(),
        Datum::Bool(truth) => (*truth).into(),
        Datum::Int(value) => Number::of(&Value::from_int(*value))
            .map(number)
            .unwrap_or_default(),
        Datum::Float(value) => number(Number::Double(*value)),
        Datum::Decimal(digits) => number(Number::parse(
            digits.as_str(),
            Kind::Decimal,
            Some(style::FLOAT),
        )?),
        Datum::Bytes(bytes) => byte_array(bytes),
        Datum::Date(date) => handle(Moment::unzoned(0).at(calendar::ticks((*date).into()))?),
        Datum::DateTime(at) => handle(Moment::unzoned(0).at(calendar::ticks(*at))?),
        Datum::Time(time) => handle(Duration(calendar::ticks(
            Date::constant(1, 1, 1).to_datetime(*time),
        ))),
        Datum::DateTimeOffset(at, offset) => {
            handle(Moment::with_offset(0, offset.seconds() / 60).at(calendar::ticks(*at))?)
        }
        Datum::Guid(id) => handle(Guid(*id)),
    })
}

/// What a script sees of a cell.
#[inline]
pub fn or_db_null(cell: Value) -> Value {
    if cell.is_unit() { handle(DbNull) } else { cell }
}

/// A value as a query's parameter.
pub fn datum_of(call: &mut Call, value: &Value) -> Result<Datum> {
    let number = Number::of(value).or_else(|| Some(Constant::of(value)?.number()));
    Ok(match number.filter(|number| number.kind() != Kind::Char) {
        Some(Number::Integer(_, whole)) => i64::try_from(whole).map_or_else(
            |_| Datum::Decimal(Decimal::from_scaled(whole, 0)),
            Datum::Int,
        ),
        Some(Number::Single(float)) => Datum::from_single(float),
        Some(Number::Double(float)) => Datum::Float(float),
        Some(Number::Decimal(exact)) => {
            Datum::Decimal(Decimal::from_scaled(exact.mantissa(), exact.scale() as u8))
        }
        None if value.is_unit() || is_db_null(value) => Datum::Null,
        None if let Ok(truth) = value.as_bool() => Datum::Bool(truth),
        None if let Some(guid) = value.downcast::<Guid>() => Datum::Guid(guid.0),
        None if let Some(moment) = value.downcast::<Moment>() => {
            let offset = Offset::from_seconds((moment.offset() / MINUTE * 60) as i32)
                .ok()
                .filter(|_| moment.shows_offset);
            let at = calendar::civil(moment.ticks);
            offset.map_or(Datum::DateTime(at), |offset| {
                Datum::DateTimeOffset(at, offset)
            })
        }
        None if let Some(span) = value.downcast::<Duration>() => Datum::Time(time_of_day(span.0)?),
        None if value.downcast::<List>().is_some() => Datum::Bytes(bytes(call, value)?.into()),
        None if crate::values::string(value).is_some() || value.is_char() => {
            show::text(call, value)?.as_str().into()
        }
        None => {
            return Err(unsupported(format!(
                "a `{}` as a query's parameter",
                crate::values::type_name(value)
            )));
        }
    })
}

fn time_of_day(ticks: i64) -> Result<Time> {
    match (0..calendar::DAY).contains(&ticks) {
        true => Ok(calendar::civil(ticks).time()),
        false => Err(throw(
            "OverflowException",
            "A time must be between 00:00:00.0000000 and 23:59:59.9999999.",
        )),
    }
}
