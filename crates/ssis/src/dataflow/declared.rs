//! Types and columns as Biml elements declare them.

use bscript_source::{Code, Fault};

use super::data_type::{DEFAULT_CODE_PAGE, Facet};
use super::{DataType, Kind, refuse};
use crate::element::Element;

const FACETS: [(Facet, &str); 4] = [
    (Facet::Length, "Length"),
    (Facet::Precision, "Precision"),
    (Facet::Scale, "Scale"),
    (Facet::CodePage, "CodePage"),
];

/// The locale of a flat file whose format names none.
const FILE_LOCALE: u32 = 1033;

impl DataType {
    /// The type that `DataType`, its sizes and `SsisDataTypeOverride` declare.
    pub fn of_column(column: Element) -> Option<Self> {
        Self::declared(column, kind_of(column)?, |_| None)
    }

    /// The same, where the length defaults to that of the value that the column is made from.
    pub(super) fn of_column_holding(column: Element, value: Option<Self>) -> Option<Self> {
        let length = value
            .filter(|value| value.kind.facets().contains(&Facet::Length))
            .map(|value| value.length);
        let length = length.filter(|&length| length != crate::expression::ANY_LENGTH);
        Self::declared(column, kind_of(column)?, |facet| {
            length.filter(|_| facet == Facet::Length)
        })
    }

    /// The type of a column of a flat file format.
    pub fn of_file_column(column: Element, format: Element) -> Option<Self> {
        let sizes = |facet| match facet {
            Facet::Length => positive(column, "InputLength"),
            Facet::CodePage => Some(file_code_page(format)),
            _ => None,
        };
        let kind = kind_of(column)?;
        match positive(column, "MaximumWidth") {
            Some(width) => Self::sized_by(column, kind, |facet, given| match facet {
                Facet::Length => width.into(),
                _ => or_else(given, sizes(facet)),
            }),
            None => Self::declared(column, kind, sizes),
        }
    }

    fn declared(
        column: Element,
        kind: Kind,
        default: impl Fn(Facet) -> Option<u32>,
    ) -> Option<Self> {
        Self::sized_by(column, kind, |facet, given| or_else(given, default(facet)))
    }

    /// Scripts give every size to every type, so those that the kind lacks are no fault.
    fn sized_by(column: Element, kind: Kind, size: impl Fn(Facet, i64) -> i64) -> Option<Self> {
        let given = FACETS.map(|(_, attribute)| column.number(attribute));
        Self::new(kind, |facet| size(facet, given[facet as usize])).checked(column)
    }

    /// This type with what a `DataflowOverrides` column changes in it.
    pub(super) fn overridden(self, column: Element) -> Option<Self> {
        let names_kind = column.given("DataType").is_some() || overriding_kind(column).is_some();
        let kind = if names_kind {
            kind_of(column)?
        } else {
            self.kind
        };
        Self::sized_by(column, kind, |facet, given| {
            if given < 0 {
                self.facet(facet).into()
            } else {
                given
            }
        })
    }

    fn checked(self, column: Element) -> Option<Self> {
        let Some(problem) = self.problem() else {
            return Some(self);
        };
        let message = format!("a column of type {} {problem}", self.kind.constant());
        refuse(column, "DataType", Fault::new(Code::ColumnType, message))
    }
}

fn or_else(given: i64, default: Option<u32>) -> i64 {
    default.filter(|_| given == 0).map_or(given, i64::from)
}

fn positive(element: Element, attribute: &str) -> Option<u32> {
    u32::try_from(element.number(attribute))
        .ok()
        .filter(|&number| number > 0)
}

fn overriding_kind(column: Element) -> Option<Kind> {
    Kind::from_constant(column.text("SsisDataTypeOverride"))
}

fn kind_of(column: Element) -> Option<Kind> {
    let name = column.text("DataType");
    let (kind, attribute) = match column
        .value("SsisDataTypeOverride")
        .filter(|&kind| kind != "DT_EMPTY")
    {
        Some(_) => (overriding_kind(column), "SsisDataTypeOverride"),
        None => (Kind::of_biml(name), "DataType"),
    };
    kind.or_else(|| {
        let message = format!("a data flow has no type for `{}`", column.text(attribute));
        refuse(column, attribute, Fault::new(Code::ColumnType, message))
    })
}

pub fn file_code_page(format: Element) -> u32 {
    positive(format, "CodePage").unwrap_or(DEFAULT_CODE_PAGE)
}

pub fn file_locale(format: Element) -> u32 {
    format.locale("Locale").unwrap_or(FILE_LOCALE)
}

/// The number of an enumeration's value: its position in `names`.
pub fn numbered(element: Element, attribute: &str, names: &[&str]) -> i64 {
    let value = element.text(attribute);
    names
        .iter()
        .position(|&name| name == value)
        .unwrap_or_default() as i64
}

/// The sum of the flags that the items of a list spell.
pub fn flags(element: Element, list: &str, known: &[(&str, i64)]) -> Option<i64> {
    element.items(list).try_fold(0, |flags, item| {
        let name = item.content().trim();
        match known
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
        {
            Some((_, flag)) => Some(flags | flag),
            None => {
                let fault = Fault::new(
                    Code::BadMapping,
                    format!("`{name}` is not one of the `{list}`"),
                );
                super::refuse_element(
                    item,
                    fault.suggest(name, known.iter().map(|(name, _)| name)),
                )
            }
        }
    })
}

/// Windows' flags for comparing strings.
pub fn comparison_flags(column: Element) -> Option<i64> {
    const KNOWN: &[(&str, i64)] = &[
        ("None", 0),
        ("IgnoreCase", 0x1),
        ("IgnoreNonspacingCharacters", 0x2),
        ("IgnoreSymbols", 0x4),
        ("SortPunctuationAsSymbols", 0x1000),
        ("IgnoreKanaType", 0x1_0000),
        ("IgnoreCharacterWidth", 0x2_0000),
    ];
    flags(column, "ComparisonFlags", KNOWN)
}
