//! Flat file connections, which carry their file's format.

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
    elements: &["FlatFileConnection"],
    creation_name: |element| {
        if element.flag("HasMultipleFiles") {
            "MULTIFLATFILE"
        } else {
            "FLATFILE"
        }
        .into()
    },
    write,
};

const SETTINGS: &[Setting] = &[
    setting::text("FlatFileType", "DTS:Format"),
    flag("IsUnicode", "DTS:Unicode"),
    flag("ColumnNamesInFirstDataRow", "DTS:ColumnNamesInFirstDataRow"),
    number("HeaderRowsToSkip", "DTS:HeaderRowsToSkip"),
    number("DataRowsToSkip", "DTS:DataRowsToSkip"),
];

fn write<'a>(cx: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let path = connection.element.text("FilePath");
    let Some(format) = connection.element.reference("FileFormat") else {
        return Vec::new();
    };
    format.require_all_read();
    let qualifier = decode(format.text("TextQualifier"));
    let code_page = format.number("CodePage");
    setting::write(cx, format, SETTINGS, xml.open("DTS:ConnectionManager"));
    xml.attr(
        "DTS:LocaleID",
        format.locale("Locale").map_or(DEFAULT_LOCALE, i64::from),
    )
    .attr(
        "DTS:HeaderRowDelimiter",
        encode(&decode(format.text("HeaderRowDelimiter"))),
    )
    .attr(
        "DTS:RowDelimiter",
        encode(&decode(format.text("RowDelimiter"))),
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
    let mut columns = format.items("Columns").peekable();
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
    column.ignore("FastParse");
    column.ignore("UseBinaryFormat");
    let Some(data_type) = DataType::of_file_column(column, format) else {
        return;
    };
    let is_delimited = match (column.given("ColumnType"), format.text("FlatFileType")) {
        (Some(_), _) => column.text("ColumnType") == "Delimited",
        (None, "FixedWidth") => false,
        (None, "RaggedRight") => is_last,
        (None, _) => true,
    };
    let input_length = column.number("InputLength");
    let width = if is_delimited || input_length > 0 {
        input_length
    } else {
        column.number("Length")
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
        .attr_if(column.flag("TextQualified"), "DTS:TextQualified", "True")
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
        column.given("Delimiter").map(decode),
        decode(format.text("RowDelimiter")),
    );
    let name = column.name();
    let doubt = |message, hint| {
        column.warn_at(
            "Delimiter",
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
            decode(column.text("Delimiter"))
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
