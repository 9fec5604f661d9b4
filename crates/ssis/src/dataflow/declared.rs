//! Types, flags and choices as Biml elements declare them.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::data_type::{DEFAULT_CODE_PAGE, Facet};
use super::{DataType, Kind, refuse};
use crate::element::Element;
use crate::expression::ANY_LENGTH;

/// The locale of a flat file whose format names none.
const FILE_LOCALE: u32 = 1033;

/// The attributes that declare a type.
struct Attributes {
    biml_type: Word,
    ssis_type: Word,
    /// In the order of [`Facet`].
    sizes: [Word; 4],
}

const COLUMN: Attributes = Attributes {
    biml_type: Word::DataType,
    ssis_type: Word::SsisDataTypeOverride,
    sizes: [Word::Length, Word::Precision, Word::Scale, Word::CodePage],
};

const PIVOT_KEY: Attributes = Attributes {
    biml_type: Word::PivotKeyValueColumnDataType,
    ssis_type: Word::PivotKeyValueColumnSsisDataTypeOverride,
    sizes: [
        Word::PivotKeyValueColumnLength,
        Word::PivotKeyValueColumnPrecision,
        Word::PivotKeyValueColumnScale,
        Word::PivotKeyValueColumnCodePage,
    ],
};

impl Attributes {
    fn all(&self) -> impl Iterator<Item = Word> {
        [self.biml_type, self.ssis_type]
            .into_iter()
            .chain(self.sizes)
    }

    fn kind(&self, column: Element) -> Option<Kind> {
        let (biml, ssis) = (column.text(self.biml_type), column.text(self.ssis_type));
        let (kind, attribute) = match ssis {
            "" | "DT_EMPTY" => (Kind::of_biml(biml), self.biml_type),
            _ => (Kind::from_constant(ssis), self.ssis_type),
        };
        kind.or_else(|| {
            let message = format!("a data flow has no type for `{}`", column.text(attribute));
            refuse(column, attribute, Fault::new(Code::ColumnType, message))
        })
    }

    /// `size` turns each size as given into the one that counts.
    fn sized(
        &self,
        column: Element,
        kind: Kind,
        size: impl Fn(Facet, i64) -> i64,
    ) -> Option<DataType> {
        // Scripts give every size to every type, so those that the kind lacks are read and left.
        let given = self.sizes.map(|attribute| column.number(attribute));
        let data_type = DataType::new(kind, |facet| size(facet, given[facet as usize]));
        let Some(problem) = data_type.problem() else {
            return Some(data_type);
        };
        let name = column
            .node()
            .get(Word::TargetColumn)
            .or(column.node().get(Word::SourceColumn))
            .unwrap_or(column.name());
        let message = format!("`{name}` is {}, so it {problem}", kind.constant());
        refuse(
            column,
            self.biml_type,
            Fault::new(Code::ColumnType, message),
        )
    }
}

impl DataType {
    /// The type that `DataType`, its sizes and `SsisDataTypeOverride` declare.
    pub fn of_column(column: Element) -> Option<Self> {
        Self::of_column_holding(column, None)
    }

    /// The same, where the length defaults to that of the value that the column is made from.
    pub(super) fn of_column_holding(column: Element, value: Option<Self>) -> Option<Self> {
        let length = value
            .map(|value| value.length)
            .filter(|&length| length != ANY_LENGTH);
        COLUMN.sized(column, COLUMN.kind(column)?, |facet, given| {
            match (facet, given) {
                (Facet::Length, 0) => length.unwrap_or_default().into(),
                _ => given,
            }
        })
    }

    /// The type of a column of a flat file format.
    pub fn of_file_column(column: Element, format: Element) -> Option<Self> {
        let (width, input_length) = (
            column.number(Word::MaximumWidth),
            column.number(Word::InputLength),
        );
        COLUMN.sized(column, COLUMN.kind(column)?, |facet, given| {
            match (facet, given) {
                (Facet::Length, _) if width > 0 => width,
                (Facet::Length, 0) => input_length,
                (Facet::CodePage, 0) => code_page(format, Word::CodePage).into(),
                _ => given,
            }
        })
    }

    pub(super) fn of_pivot_key(unpivot: Element) -> Option<Self> {
        PIVOT_KEY.sized(unpivot, PIVOT_KEY.kind(unpivot)?, |_, given| given)
    }

    /// This type with what a column under `DataflowOverrides` changes in it.
    pub(super) fn overridden(self, column: Element) -> Option<Self> {
        let names_kind =
            column.has(COLUMN.biml_type) || column.text(COLUMN.ssis_type) != "DT_EMPTY";
        let kind = if names_kind {
            COLUMN.kind(column)?
        } else {
            self.kind
        };
        COLUMN.sized(column, kind, |facet, given| {
            if given < 0 {
                self.facet(facet).into()
            } else {
                given
            }
        })
    }
}

/// Whether a column's element says anything of its type.
pub fn has_type(column: Element) -> bool {
    COLUMN.all().any(|attribute| column.has(attribute))
}

/// Passes over the type of a column that already has one.
pub fn ignore_type(column: Element) {
    COLUMN.all().for_each(|attribute| column.ignore(attribute));
}

pub fn code_page(element: Element, attribute: Word) -> u32 {
    let given = u32::try_from(element.number(attribute)).ok();
    given
        .filter(|&code_page| code_page != 0)
        .unwrap_or(DEFAULT_CODE_PAGE)
}

pub fn file_locale(format: Element) -> u32 {
    format.locale(Word::Locale).unwrap_or(FILE_LOCALE)
}

/// The number of an enumeration's value: its position in `names`.
pub fn numbered(element: Element, attribute: Word, names: &[&str]) -> i64 {
    let value = element.text(attribute);
    names
        .iter()
        .position(|&name| name == value)
        .unwrap_or_default() as i64
}

/// The sum of the flags that the items of a list spell.
pub fn flags(element: Element, list: Word, known: &[(&str, i64)]) -> Option<i64> {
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
    flags(column, Word::ComparisonFlags, KNOWN)
}
