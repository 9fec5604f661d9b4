//! The types of attribute values, and the spellings that each accepts.

use bscript_source::{Code, Fault};

use super::{AttributeDef, ENUMERATIONS, Kind, Word};
use crate::ColumnType;
use crate::sql::sql_type;

/// What the values of an attribute look like.
#[derive(Clone, Copy, Debug)]
pub enum ValueType {
    /// Anything.
    Text,
    /// `true` or `false` in any letter case, `1` or `0`.
    Boolean,
    /// A whole number.
    Integer,
    /// A number that may have a fraction.
    Number,
    /// A GUID, with or without braces.
    Guid,
    /// `None`, `Inherited`, or a Windows locale such as `Lcid1033`.
    Locale,
    /// One of some names, in any letter case.
    Enumeration(&'static Enumeration),
    /// The name of a node of this kind.
    Reference(Kind),
    /// The name of a node of this kind, a dot, and one of its outputs.
    Output(Kind),
}

/// The names that an attribute can take.
#[derive(Debug, PartialEq, Eq)]
pub struct Enumeration {
    /// The name of the type in C#.
    pub name: &'static str,
    /// The names.
    pub values: &'static [&'static str],
    /// Whether other text is allowed too, as for a delimiter.
    pub open: bool,
    /// Whether a position from 0 may stand for a name.
    pub numbered: bool,
}

impl Enumeration {
    /// Every enumeration.
    pub fn all() -> &'static [Self] {
        &ENUMERATIONS
    }

    /// The usual spelling of a value.
    pub fn value(&self, text: &str) -> Option<&'static str> {
        let text = text.trim_ascii();
        let named = self
            .values
            .iter()
            .find(|value| value.eq_ignore_ascii_case(text));
        named
            .or_else(|| {
                self.values
                    .get(text.parse::<usize>().ok().filter(|_| self.numbered)?)
            })
            .copied()
    }
}

impl ValueType {
    /// Whether the text is a value of this type. Any text may be a reference.
    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::Text | Self::Reference(_) | Self::Output(_) => true,
            Self::Boolean => parse_boolean(text).is_some(),
            Self::Integer => parse_integer(text).is_some(),
            Self::Number => text.trim_ascii().parse().is_ok_and(f64::is_finite),
            Self::Guid => is_guid(text.trim_ascii()),
            Self::Locale => {
                parse_locale(text).is_some()
                    || ["None", "Inherited"]
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(text))
            }
            Self::Enumeration(names) => names.open || names.value(text).is_some(),
        }
    }

    /// Whether two spellings are the same value.
    pub fn same(self, left: &str, right: &str) -> bool {
        fn agree<T: PartialEq>(left: Option<T>, right: Option<T>) -> bool {
            left.is_some() && left == right
        }
        left == right
            || match self {
                Self::Boolean => agree(parse_boolean(left), parse_boolean(right)),
                Self::Integer => agree(parse_integer(left), parse_integer(right)),
                Self::Enumeration(names) => agree(names.value(left), names.value(right)),
                _ => false,
            }
    }

    /// A phrase for messages, such as "a whole number".
    pub fn describe(self) -> String {
        match self {
            Self::Text => "text".into(),
            Self::Boolean => "`true` or `false`".into(),
            Self::Integer => "a whole number".into(),
            Self::Number => "a number".into(),
            Self::Guid => "a GUID".into(),
            Self::Locale => "a locale such as `Lcid1033`".into(),
            Self::Enumeration(names) => {
                let other = if names.open { ", or other text" } else { "" };
                format!("one of `{}`{other}", names.values.join("`, `"))
            }
            Self::Reference(kind) => format!("the name of a {}", kind.noun()),
            Self::Output(kind) => format!("an output of a {}", kind.noun()),
        }
    }
}

impl Kind {
    /// What messages call a node of this kind: "connection", "flat file format".
    pub fn noun(self) -> String {
        match self {
            Self::ConnectionBase => "connection",
            Self::DbConnection => "database connection",
            Self::OleDbConnection => "connection through OLE DB",
            Self::AdoNetConnection => "connection through ADO.NET",
            Self::OdbcConnection => "connection through ODBC",
            Self::OracleConnection => "connection to Oracle",
            Self::VariableBase => "variable or parameter",
            Self::TableColumnBase => "column",
            Self::TableKeyBase => "key",
            Self::Transformation => "component",
            _ => return split_words(self.name()),
        }
        .into()
    }
}

fn split_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}

/// Reads `true` or `false` in any letter case, `1` or `0`.
pub fn parse_boolean(text: &str) -> Option<bool> {
    match text.trim_ascii() {
        text if text == "1" || text.eq_ignore_ascii_case("true") => Some(true),
        text if text == "0" || text.eq_ignore_ascii_case("false") => Some(false),
        _ => None,
    }
}

/// Reads a whole number.
pub fn parse_integer(text: &str) -> Option<i64> {
    text.trim_ascii().parse().ok()
}

/// Reads the number in a locale such as `Lcid1033`.
pub fn parse_locale(text: &str) -> Option<u32> {
    let text = text.trim_ascii();
    match text.split_at_checked(4) {
        Some((prefix, number)) if prefix.eq_ignore_ascii_case("Lcid") => number.parse().ok(),
        _ => text.parse().ok(),
    }
}

fn is_guid(text: &str) -> bool {
    let bare = text
        .strip_prefix('{')
        .and_then(|text| text.strip_suffix('}'))
        .unwrap_or(text);
    let groups = || bare.split('-').map(str::len);
    bare.bytes()
        .all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
        && (groups().eq([8, 4, 4, 4, 12]) || groups().eq([32]))
}

impl AttributeDef {
    /// Refuses a value that is not of the attribute's type.
    pub fn validate(&self, value: &str) -> Result<(), Fault> {
        if self.value.accepts(value) {
            return Ok(());
        }
        let message = match value {
            "" => format!("`{}` cannot be empty", self.name),
            _ => format!("`{value}` is not a valid `{}`", self.name),
        };
        let names = match self.value {
            ValueType::Enumeration(names) => names.values,
            ValueType::Boolean => &["true", "false"],
            _ => &[],
        };
        let fault = Fault::new(Code::BadValue, message);
        if let Some(name) = names
            .iter()
            .find(|name| self.name == Word::DataType && is_sql_name_of(name, value))
        {
            return Err(fault.hint(format!("Biml calls that SQL type `{name}`")));
        }
        let fault = fault.suggest(value, names);
        Err(fault.hint(format!("it must be {}", self.value.describe())))
    }
}

fn is_sql_name_of(data_type: &str, written: &str) -> bool {
    let sql = sql_type(ColumnType {
        data_type,
        length: 1,
        precision: 1,
        scale: 0,
        code_page: 0,
        custom: "",
    });
    let unsized_name = |text: &str| text.split('(').next().map(str::to_ascii_lowercase);
    unsized_name(&sql) == unsized_name(written)
}
