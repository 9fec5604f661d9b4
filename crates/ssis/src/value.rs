//! The values of variables and parameters. Each place in SSIS numbers and spells them its own way.

use bscript_source::{Code, Fault};
use jiff::civil::{Date, DateTime, Time};

use crate::xml::Xml;

/// A type that a variable can have.
pub struct ValueType {
    /// As .NET's `TypeCode`, which is what Biml uses.
    pub name: &'static str,
    /// In packages: an OLE Automation `VARENUM`.
    pub in_package: u8,
    /// In `Project.params` and manifests: the `TypeCode`'s number. `None` if no parameter can have the type.
    pub in_project: Option<u8>,
    form: Form,
}

enum Form {
    Nothing,
    Boolean,
    Integer(i128, i128),
    Real,
    Moment,
    Character,
    Text,
}

const fn value_type(
    name: &'static str,
    in_package: u8,
    in_project: Option<u8>,
    form: Form,
) -> ValueType {
    ValueType {
        name,
        in_package,
        in_project,
        form,
    }
}

macro_rules! range_of {
    ($integer:ty) => {
        Form::Integer(<$integer>::MIN as i128, <$integer>::MAX as i128)
    };
}

const TYPES: &[ValueType] = &[
    value_type("String", 8, Some(18), Form::Text),
    value_type("Boolean", 11, Some(3), Form::Boolean),
    value_type("Empty", 0, None, Form::Nothing),
    value_type("DBNull", 1, None, Form::Nothing),
    value_type("Object", 13, None, Form::Nothing),
    value_type("Char", 18, None, Form::Character),
    value_type("SByte", 16, Some(5), range_of!(i8)),
    value_type("Byte", 17, Some(6), range_of!(u8)),
    value_type("Int16", 2, Some(7), range_of!(i16)),
    value_type("UInt16", 18, Some(8), range_of!(u16)),
    value_type("Int32", 3, Some(9), range_of!(i32)),
    value_type("UInt32", 19, Some(10), range_of!(u32)),
    value_type("Int64", 20, Some(11), range_of!(i64)),
    value_type("UInt64", 21, Some(12), range_of!(u64)),
    value_type("Single", 4, Some(13), Form::Real),
    value_type("Double", 5, Some(14), Form::Real),
    value_type("Decimal", 14, Some(15), Form::Real),
    value_type("DateTime", 7, Some(16), Form::Moment),
];

/// A value that has been checked against its type.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Boolean(bool),
    Moment(DateTime),
    Text(String),
}

impl ValueType {
    pub const STRING: &Self = &TYPES[0];
    pub const BOOLEAN: &Self = &TYPES[1];

    pub fn named(name: &str) -> Option<&'static Self> {
        TYPES
            .iter()
            .find(|known| known.name.eq_ignore_ascii_case(name))
    }

    pub fn of_project_code(code: u8) -> Option<&'static Self> {
        TYPES.iter().find(|known| known.in_project == Some(code))
    }

    /// What a variable holds when it is given nothing.
    pub fn zero(&self) -> Value {
        match self.form {
            Form::Boolean => Value::Boolean(false),
            // Day zero of an OLE Automation date.
            Form::Moment => Value::Moment(DateTime::constant(1899, 12, 30, 0, 0, 0, 0)),
            Form::Nothing | Form::Text => Value::Text(String::new()),
            Form::Integer(..) | Form::Real | Form::Character => Value::Text("0".to_owned()),
        }
    }

    pub fn parse(&self, text: &str) -> Result<Value, Fault> {
        let trimmed = text.trim();
        let number = |is_valid: bool| is_valid.then(|| Value::Text(trimmed.to_owned()));
        let value = match self.form {
            Form::Text => Some(Value::Text(text.to_owned())),
            _ if trimmed.is_empty() => Some(self.zero()),
            // Packages that were converted to Biml hold the name of the type.
            Form::Nothing => matches!(trimmed, "System.Object" | "0").then(|| self.zero()),
            Form::Boolean => match trimmed.to_ascii_lowercase().as_str() {
                "true" | "1" | "-1" => Some(Value::Boolean(true)),
                "false" | "0" => Some(Value::Boolean(false)),
                _ => None,
            },
            Form::Integer(least, most) => {
                number(trimmed.parse().is_ok_and(|n| (least..=most).contains(&n)))
            }
            Form::Real => number(trimmed.parse().is_ok_and(f64::is_finite)),
            Form::Moment => moment(trimmed).map(Value::Moment),
            Form::Character => match trimmed.encode_utf16().collect::<Vec<_>>()[..] {
                [unit] => Some(Value::Text(unit.to_string())),
                _ => None,
            },
        };
        value.ok_or_else(|| {
            let fault = Fault::new(
                Code::InvalidPackage,
                format!("`{trimmed}` is no value of type {}", self.name),
            );
            match self.form {
                Form::Moment => fault.hint("write it as `2024-01-31` or `2024-01-31 23:59:00`"),
                _ => fault,
            }
        })
    }
}

/// Reads ISO dates, and the month-first ones that .NET and SSIS write.
fn moment(text: &str) -> Option<DateTime> {
    let (date, time) = text.split_once([' ', 'T']).unwrap_or((text, "00:00"));
    let is_year_first = date.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let dates: &[_] = if is_year_first {
        &["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d"]
    } else {
        &["%m/%d/%Y"]
    };
    let date = dates
        .iter()
        .find_map(|format| Date::strptime(format, date).ok())
        .filter(|date| date.year() >= 100)?;
    let times = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
    Some(
        date.to_datetime(
            times.iter().find_map(|format| {
                Time::strptime(format, time.trim().trim_end_matches('Z')).ok()
            })?,
        ),
    )
}

impl Value {
    /// Writes it as the content of the open element, in one of the spellings below.
    pub fn write_as(&self, spelling: fn(&Self) -> String, xml: &mut Xml) {
        let text = spelling(self);
        if !text.is_empty() {
            // SSIS drops text that is all white space unless told otherwise.
            xml.attr_if(text.trim().is_empty(), "xml:space", "preserve")
                .text(text);
        }
    }

    pub fn in_variable(&self) -> String {
        self.spelt(["0", "-1"], "%m/%d/%Y %H:%M:%S")
    }

    pub fn in_package_parameter(&self) -> String {
        self.spelt(["0", "-1"], "%-m/%-d/%Y %-I:%M:%S %p")
    }

    pub fn in_project(&self) -> String {
        self.spelt(["false", "true"], "%Y-%m-%dT%H:%M:%S")
    }

    pub fn in_expression(&self) -> String {
        self.spelt(["False", "True"], "%Y-%m-%d %H:%M:%S")
    }

    fn spelt(&self, [no, yes]: [&str; 2], moments: &str) -> String {
        match self {
            Value::Boolean(value) => if *value { yes } else { no }.to_owned(),
            Value::Moment(moment) => moment.strftime(moments).to_string(),
            Value::Text(text) => text.clone(),
        }
    }
}
