//! One cell of a file or a query result.

use std::borrow::Cow;
use std::fmt;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use uuid::Uuid;

/// One cell. Its `Display` is ISO text, and nothing for `Null`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// SQL's NULL, or an empty spreadsheet cell.
    #[default]
    Null,
    /// A `bit` or `boolean`.
    Bool(bool),
    /// An integer of any width. The column's type tells which.
    Int(i64),
    /// A binary floating-point number.
    Float(f64),
    /// An exact number.
    Decimal(Decimal),
    /// Text.
    Text(Box<str>),
    /// Binary data.
    Bytes(Box<[u8]>),
    /// A day.
    Date(Date),
    /// A time of day.
    Time(Time),
    /// A day and a time, in no zone.
    DateTime(DateTime),
    /// A local day and time, and how far they are ahead of UTC.
    DateTimeOffset(DateTime, Offset),
    /// A `uniqueidentifier` or `uuid`.
    Guid(Uuid),
}

impl Value {
    /// Whether this is NULL.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The text, if this is text.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The cell as it prints, without copying what is already text.
    #[inline]
    pub fn to_text(&self) -> Cow<'_, str> {
        match self {
            Self::Null => Cow::Borrowed(""),
            Self::Text(text) => Cow::Borrowed(text),
            Self::Decimal(number) => Cow::Borrowed(number.as_str()),
            other => Cow::Owned(other.to_string()),
        }
    }

    /// A single-precision number, widened so that `0.1` stays `0.1`.
    pub fn from_single(number: f32) -> Self {
        Self::Float(number.to_string().parse().unwrap_or(number.into()))
    }

    /// The bytes that pairs of hexadecimal digits stand for.
    pub fn from_hex(digits: &str) -> Option<Self> {
        let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
        (0..digits.len())
            .step_by(2)
            .map(byte)
            .collect::<Option<_>>()
            .map(Self::Bytes)
    }

    /// An ISO day and time with its offset: `2024-02-29 13:00:00+05:30`.
    pub fn from_offset_text(text: &str) -> Option<Self> {
        let pieces = jiff::fmt::temporal::Pieces::parse(text).ok()?;
        Some(Self::DateTimeOffset(
            pieces.date().to_datetime(pieces.time()?),
            pieces.to_numeric_offset()?,
        ))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Bool(value) => value.fmt(out),
            Self::Int(number) => number.fmt(out),
            Self::Float(number) => number.fmt(out),
            Self::Decimal(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::Bytes(bytes) => {
                out.write_str("0x")?;
                bytes.iter().try_for_each(|byte| write!(out, "{byte:02X}"))
            }
            Self::Date(date) => date.fmt(out),
            Self::Time(time) => time.fmt(out),
            Self::DateTime(moment) => moment.fmt(out),
            Self::DateTimeOffset(moment, offset) => {
                let sign = if offset.is_negative() { '-' } else { '+' };
                let minutes = offset.seconds().abs() / 60;
                write!(out, "{moment}{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
            Self::Guid(id) => id.fmt(out),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// An exact number of any size, held as its digits (`-12.50`), since SQL Server's 38 digits fit
/// no machine type and most cells are only printed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decimal(Box<str>);

impl Decimal {
    /// Reads digits with an optional minus sign and fraction.
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        unsigned
            .splitn(2, '.')
            .all(is_digits)
            .then(|| Self(text.into()))
    }

    /// `units` divided by ten to the power of `scale`.
    pub fn from_scaled(units: i128, scale: u8) -> Self {
        let scale = usize::from(scale);
        let mut digits = format!("{:01$}", units.unsigned_abs(), scale + 1);
        if scale > 0 {
            digits.insert(digits.len() - scale, '.');
        }
        if units < 0 {
            digits.insert(0, '-');
        }
        Self(digits.into())
    }

    /// The inverse of [`Decimal::from_scaled`], if the digits fit.
    pub fn to_scaled(&self) -> Option<(i128, u8)> {
        let (whole, fraction) = self.0.split_once('.').unwrap_or((&self.0, ""));
        let units = format!("{whole}{fraction}").parse().ok()?;
        Some((units, fraction.len().try_into().ok()?))
    }

    /// The digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The nearest floating-point number.
    pub fn to_f64(&self) -> f64 {
        self.0.parse().unwrap_or(f64::NAN)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
