//! Flat file connections, which carry their file's format.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::delimiter::{decode, encode};
use super::{Connection, Manager, Properties, text};
use crate::context::Context;
use crate::dataflow::{DEFAULT_CODE_PAGE, DataType};
use crate::element::Element;
use crate::package::DEFAULT_LOCALE;
use crate::setting::{self, Setting, flag, number};
use crate::xml::Xml;

pub const MANAGER: Manager = Manager {
    elements: &[Word::FlatFileConnection],
    creation_name: |element| {
        if element.flag(Word::HasMultipleFiles) {
            "MULTIFLATFILE"
        } else {
            "FLATFILE"
        }
        .into()
    },
    write,
};

const SETTINGS: &[Setting] = &[
    setting::text(Word::FlatFileType, "DTS:Format"),
    flag(Word::IsUnicode, "DTS:Unicode"),
    flag(
        Word::ColumnNamesInFirstDataRow,
        "DTS:ColumnNamesInFirstDataRow",
    ),
    number(Word::HeaderRowsToSkip, "DTS:HeaderRowsToSkip"),
    number(Word::DataRowsToSkip, "DTS:DataRowsToSkip"),
];

fn write<'a>(cx: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let path = connection.element.text(Word::FilePath);
    let Some(format) = connection.element.reference(Word::FileFormat) else {
        return Vec::new();
    };
    format.require_all_read();
    let qualifier = decode(format.text(Word::TextQualifier));
    let code_page = format.number(Word::CodePage);
    setting::write(cx, format, SETTINGS, xml.open("DTS:ConnectionManager"));
    xml.attr(
        "DTS:LocaleID",
        format
            .locale(Word::Locale)
            .map_or(DEFAULT_LOCALE, i64::from),
    )
    .attr(
        "DTS:HeaderRowDelimiter",
        encode(&decode(format.text(Word::HeaderRowDelimiter))),
    )
    .attr(
        "DTS:RowDelimiter",
        encode(&decode(format.text(Word::RowDelimiter))),
    )
    .attr(
        "DTS:TextQualifier",
        encode(if qualifier.is_empty() {
            "<none>"
        } else {
            &qualifier
        }),
    )
    .attr(
        "DTS:CodePage",
        if code_page == 0 {
            DEFAULT_CODE_PAGE.into()
        } else {
            code_page
        },
    )
    .attr("DTS:ConnectionString", path);
    xml.open("DTS:FlatFileColumns");
    let mut columns = format.items(Word::Columns).peekable();
    while let Some(column) = columns.next() {
        write_column(connection, format, column, columns.peek().is_none(), xml);
    }
    xml.close_or_omit().close();
    vec![("ConnectionString", text(path))]
}

fn write_column(
    connection: &Connection,
    format: Element,
    column: Element,
    is_last: bool,
    xml: &mut Xml,
) {
    // These two are properties of the source that reads the file, which writes them.
    column.ignore(Word::FastParse);
    column.ignore(Word::UseBinaryFormat);
    let Some(data_type) = DataType::of_file_column(column, format) else {
        return;
    };
    let is_delimited = match (
        column.given(Word::ColumnType),
        format.text(Word::FlatFileType),
    ) {
        (Some(_), _) => column.text(Word::ColumnType) == "Delimited",
        (None, "FixedWidth") => false,
        (None, "RaggedRight") => is_last,
        (None, _) => true,
    };
    let input_length = column.number(Word::InputLength);
    let width = if is_delimited || input_length > 0 {
        input_length
    } else {
        column.number(Word::Length)
    };
    if !is_delimited && width <= 0 {
        let message = format!(
            "the fixed-width column `{}` needs an `InputLength`",
            column.name()
        );
        column.report(Fault::new(Code::InvalidPackage, message));
    }
    let delimiter = delimiter(format, column, is_delimited, is_last);
    xml.open("DTS:FlatFileColumn")
        .attr_if(is_delimited, "DTS:ColumnType", "Delimited")
        .attr("DTS:ColumnDelimiter", encode(&delimiter))
        .attr_if(width > 0, "DTS:ColumnWidth", width)
        .attr_if(data_type.length != 0, "DTS:MaximumWidth", data_type.length)
        .attr("DTS:DataType", data_type.kind.code())
        .attr_if(
            data_type.precision != 0,
            "DTS:DataPrecision",
            data_type.precision,
        )
        .attr_if(data_type.scale != 0, "DTS:DataScale", data_type.scale)
        .attr_if(
            column.flag(Word::TextQualified),
            "DTS:TextQualified",
            "True",
        )
        .attr("DTS:ObjectName", column.name())
        .attr(
            "DTS:DTSID",
            column.guid_within(connection.id, "column", column.name()),
        )
        .attr("DTS:CreationName", "")
        .close();
}

/// SSIS ends a row at the last column's delimiter, whatever the format's `RowDelimiter` says.
fn delimiter(format: Element, column: Element, is_delimited: bool, is_last: bool) -> String {
    let (own, row_end) = (
        column.given(Word::Delimiter).map(decode),
        decode(format.text(Word::RowDelimiter)),
    );
    let name = column.name();
    let doubt = |message, hint| {
        column.warn_at(
            Word::Delimiter,
            Fault::new(Code::DoubtfulDelimiter, message).hint(hint),
        )
    };
    match own {
        _ if !is_delimited => String::new(),
        None if is_last => row_end,
        None => {
            doubt(
                format!(
                    "the column `{name}` has no `Delimiter`, so it ends at the end of the line"
                ),
                "give it one, such as `Comma`",
            );
            decode(column.text(Word::Delimiter))
        }
        Some(own) => {
            if is_last && own != row_end && !own.contains(['\r', '\n']) {
                doubt(
                    format!(
                        "the `Delimiter` of the last column, `{name}`, is what ends a row in SSIS"
                    ),
                    "leave it out, to use the format's `RowDelimiter`",
                );
            }
            own
        }
    }
}
