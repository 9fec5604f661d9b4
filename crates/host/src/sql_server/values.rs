//! Values as TDS carries them.

use bscript_metadata::{DataType, Decimal, Value};
use jiff::civil::{Date, DateTime, Time, date};
use jiff::tz::Offset;
use jiff::{SignedDuration, Span};
use tiberius::numeric::Numeric;
use tiberius::{ColumnData, ColumnType, time};

const YEAR_1: Date = date(1, 1, 1);
const YEAR_1900: Date = date(1900, 1, 1);
/// The driver gives `money` as a float, which holds four decimals only below this.
const EXACT_MONEY: f64 = (1_u64 << 39) as f64;

pub(super) fn data_type(column: ColumnType) -> Option<DataType> {
    use ColumnType::*;
    Some(match column {
        Bit | Bitn => DataType::Boolean,
        Int1 => DataType::Byte,
        Int2 => DataType::Int16,
        Int4 => DataType::Int32,
        Int8 | Intn => DataType::Int64,
        Float4 => DataType::Single,
        Float8 | Floatn => DataType::Double,
        Money | Money4 => DataType::Currency,
        Decimaln | Numericn => DataType::Decimal,
        Datetime | Datetime4 | Datetimen => DataType::DateTime,
        Daten => DataType::Date,
        Timen => DataType::Time,
        Datetime2 => DataType::DateTime2,
        DatetimeOffsetn => DataType::DateTimeOffset,
        Guid => DataType::Guid,
        BigVarBin | BigBinary | Image | Udt => DataType::Binary,
        BigVarChar | Text => DataType::AnsiString,
        BigChar => DataType::AnsiStringFixedLength,
        NVarchar | NText => DataType::String,
        NChar => DataType::StringFixedLength,
        Xml => DataType::Xml,
        Null | SSVariant => return None,
    })
}

/// The value, or what is wrong with it.
pub(super) fn value(data: ColumnData, data_type: Option<DataType>) -> Result<Value, &'static str> {
    let moment = |value: Option<Value>| value.ok_or("a date or time that is out of range");
    Ok(match data {
        ColumnData::Bit(value) => value.into(),
        ColumnData::U8(number) => number.map(i64::from).into(),
        ColumnData::I16(number) => number.map(i64::from).into(),
        ColumnData::I32(number) => number.map(i64::from).into(),
        ColumnData::I64(number) => number.into(),
        ColumnData::F32(number) => number.map(Value::from_single).into(),
        ColumnData::F64(Some(amount)) if data_type == Some(DataType::Currency) => {
            let exact =
                Decimal::parse(&format!("{amount:.4}")).filter(|_| amount.abs() < EXACT_MONEY);
            Value::Decimal(exact.ok_or(
                "an amount too large for the driver to read exactly: cast it to `decimal(19, 4)`",
            )?)
        }
        ColumnData::F64(number) => number.into(),
        ColumnData::Numeric(number) => number
            .map(|n| Value::Decimal(Decimal::from_scaled(n.value(), n.scale())))
            .into(),
        ColumnData::String(text) => text.map(|text| text.into_owned()).into(),
        ColumnData::Xml(xml) => xml.map(|xml| xml.into_owned().into_string()).into(),
        ColumnData::Guid(id) => id.map(Value::Guid).into(),
        ColumnData::Binary(bytes) => bytes.map(|bytes| Value::Bytes(bytes.into())).into(),
        ColumnData::DateTime(Some(old)) => {
            // Ticks of 1/300 s, which SQL Server and .NET show to the nearest millisecond.
            let milliseconds = (i64::from(old.seconds_fragments()) * 10 + 1) / 3;
            moment(
                after(
                    YEAR_1900,
                    old.days().into(),
                    SignedDuration::from_millis(milliseconds),
                )
                .map(Value::DateTime),
            )?
        }
        ColumnData::SmallDateTime(Some(small)) => {
            let minutes = SignedDuration::from_mins(small.seconds_fragments().into());
            moment(after(YEAR_1900, small.days().into(), minutes).map(Value::DateTime))?
        }
        ColumnData::Date(Some(day)) => moment(
            after(YEAR_1, day.days().into(), SignedDuration::ZERO)
                .map(|day| Value::Date(day.date())),
        )?,
        ColumnData::Time(Some(time)) => moment(
            since_midnight(time)
                .and_then(|since| Time::midnight().checked_add(since).ok())
                .map(Value::Time),
        )?,
        ColumnData::DateTime2(Some(both)) => moment(date_time(both).map(Value::DateTime))?,
        ColumnData::DateTimeOffset(Some(zoned)) => moment(with_offset(zoned))?,
        ColumnData::DateTime(None)
        | ColumnData::SmallDateTime(None)
        | ColumnData::Date(None)
        | ColumnData::Time(None)
        | ColumnData::DateTime2(None)
        | ColumnData::DateTimeOffset(None) => Value::Null,
    })
}

fn after(start: Date, days: i64, time: SignedDuration) -> Option<DateTime> {
    DateTime::from(start.checked_add(Span::new().try_days(days).ok()?).ok()?)
        .checked_add(time)
        .ok()
}

fn since_midnight(time: time::Time) -> Option<SignedDuration> {
    let unit = 10_i64.pow(9_u32.checked_sub(time.scale().into())?);
    Some(SignedDuration::from_nanos(
        i64::try_from(time.increments()).ok()?.checked_mul(unit)?,
    ))
}

fn date_time(both: time::DateTime2) -> Option<DateTime> {
    after(
        YEAR_1,
        both.date().days().into(),
        since_midnight(both.time())?,
    )
}

/// TDS carries the time in UTC.
fn with_offset(zoned: time::DateTimeOffset) -> Option<Value> {
    let offset = Offset::from_seconds(i32::from(zoned.offset()) * 60).ok()?;
    let local = date_time(zoned.datetime2())?
        .checked_add(offset.duration_since(Offset::UTC))
        .ok()?;
    Some(Value::DateTimeOffset(local, offset))
}

/// A parameter's value and the name of its type, unless SQL Server has no type that holds it.
pub(super) fn parameter(value: &Value) -> Option<(ColumnData<'_>, String)> {
    let day = |day: Date| {
        Some(time::Date::new(
            day.since(YEAR_1).ok()?.get_days().try_into().ok()?,
        ))
    };
    let time = |time: Time| {
        time::Time::new(
            (time.duration_since(Time::midnight()).as_nanos() / 100) as u64,
            7,
        )
    };
    let both = |moment: DateTime| {
        Some(time::DateTime2::new(
            day(moment.date())?,
            time(moment.time()),
        ))
    };
    let (data, name) = match value {
        Value::Null => (ColumnData::String(None), "nvarchar(1)"),
        Value::Bool(value) => (ColumnData::Bit(Some(*value)), "bit"),
        Value::Int(number) => match i32::try_from(*number) {
            Ok(small) => (ColumnData::I32(Some(small)), "int"),
            Err(_) => (ColumnData::I64(Some(*number)), "bigint"),
        },
        Value::Float(number) => (ColumnData::F64(Some(*number)), "float"),
        Value::Decimal(number) => {
            let (units, scale) = number
                .to_scaled()
                .filter(|(units, scale)| units.unsigned_abs() < 10_u128.pow(38) && *scale < 38)?;
            return Some((
                ColumnData::Numeric(Some(Numeric::new_with_scale(units, scale))),
                format!("decimal(38, {scale})"),
            ));
        }
        Value::Text(text) => (
            ColumnData::String(Some(text.as_ref().into())),
            "nvarchar(max)",
        ),
        Value::Bytes(bytes) => (
            ColumnData::Binary(Some(bytes.as_ref().into())),
            "varbinary(max)",
        ),
        Value::Date(date) => (ColumnData::Date(Some(day(*date)?)), "date"),
        Value::Time(value) => (ColumnData::Time(Some(time(*value))), "time"),
        Value::DateTime(moment) => (ColumnData::DateTime2(Some(both(*moment)?)), "datetime2"),
        Value::DateTimeOffset(local, offset) => {
            let utc = both(local.checked_sub(offset.duration_since(Offset::UTC)).ok()?)?;
            (
                ColumnData::DateTimeOffset(Some(time::DateTimeOffset::new(
                    utc,
                    (offset.seconds() / 60) as i16,
                ))),
                "datetimeoffset",
            )
        }
        Value::Guid(id) => (ColumnData::Guid(Some(*id)), "uniqueidentifier"),
    };
    Some((data, name.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_values_that_need_arithmetic() {
        let last_day = time::Date::new(3_652_058);
        let noon = time::Time::new(43_200, 0);
        let nines = Numeric::new_with_scale(1 - 10_i128.pow(38), 10);
        for (data, text) in [
            (
                ColumnData::Numeric(Some(nines)),
                "-9999999999999999999999999999.9999999999",
            ),
            (
                ColumnData::Numeric(Some(Numeric::new_with_scale(-5, 3))),
                "-0.005",
            ),
            (ColumnData::F32(Some(0.1)), "0.1"),
            (
                ColumnData::DateTime(Some(time::DateTime::new(-53_690, 2))),
                "1753-01-01T00:00:00.007",
            ),
            (
                ColumnData::DateTime(Some(time::DateTime::new(0, 25_919_999))),
                "1900-01-01T23:59:59.997",
            ),
            (
                ColumnData::SmallDateTime(Some(time::SmallDateTime::new(65_535, 1439))),
                "2079-06-06T23:59:00",
            ),
            (ColumnData::Date(Some(last_day)), "9999-12-31"),
            (
                ColumnData::Time(Some(time::Time::new(863_999_999_999, 7))),
                "23:59:59.9999999",
            ),
            (
                ColumnData::DateTimeOffset(Some(time::DateTimeOffset::new(
                    time::DateTime2::new(last_day, noon),
                    -210,
                ))),
                "9999-12-31T08:30:00-03:30",
            ),
        ] {
            let read = value(data, None).unwrap();
            assert_eq!(read.to_string(), text);
            assert_eq!(value(parameter(&read).unwrap().0, None).unwrap(), read);
        }
    }

    #[test]
    fn money_is_exact_or_refused() {
        let read = |units: i64| {
            value(
                ColumnData::F64(Some(units as f64 / 1e4)),
                Some(DataType::Currency),
            )
        };
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let units = random.i64(-5_497_000_000_000_000..5_497_000_000_000_000);
            assert_eq!(
                read(units),
                Ok(Value::Decimal(Decimal::from_scaled(units.into(), 4)))
            );
        }
        assert!(read(i64::MAX).is_err());
    }
}
