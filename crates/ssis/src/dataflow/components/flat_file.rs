//! `FlatFileSource` and `FlatFileDestination`.

use super::destination::{self, Rules};
use super::prelude::*;
use super::source;
use crate::Target;
use crate::dataflow::mapping::Externals;

pub static SOURCE: Class = Class {
    id: "Microsoft.FlatFileSource",
    title: "Flat File Source",
    version: 1,
    inputs: Inputs::None,
    build: read,
};
pub static DESTINATION: Class = Class {
    id: "Microsoft.FlatFileDestination",
    title: "Flat File Destination",
    version: 0,
    inputs: Inputs::One,
    build: load,
};

/// Windows' longest path, which SSIS allows for the name of the file that a row came from.
const PATH_LENGTH: i64 = 260;

fn open<'a>(builder: &mut Builder<'_, 'a>) -> Option<(Element<'a>, Externals<'a>)> {
    let format = builder
        .connect("FlatFileConnection", Word::ConnectionName)?
        .reference(Word::FileFormat)?;
    builder.locale.get_or_insert(declared::file_locale(format));
    Some((format, Externals::of_file(format)?))
}

/// The type of a whole row of the file.
fn row_type(format: Element) -> DataType {
    let text = DataType::from(Kind::Text).in_code_page(declared::code_page(format, Word::CodePage));
    if format.flag(Word::IsUnicode) {
        text.as_unicode()
    } else {
        text
    }
}

fn read(builder: &mut Builder) -> Option<()> {
    let (format, externals) = open(builder)?;
    let file_name = builder.element.text(Word::FileNameColumnName);
    builder.set([
        property("RetainNulls", builder.element.flag(Word::RetainNulls)),
        property("FileNameColumnName", file_name),
    ]);
    let mut output = source::output(builder, externals, Handling::both("Conversion"))?;
    let declared: Vec<_> = format.items(Word::Columns).collect();
    for column in &mut output.columns {
        let (_, position) = column.external?;
        column.properties = [Word::FastParse, Word::UseBinaryFormat]
            .map(|name| property(name.as_str(), declared[position].flag(name)))
            .into();
    }
    if !file_name.is_empty() {
        let column = OutputColumn::new(file_name, DataType::sized(Kind::WStr, PATH_LENGTH));
        output
            .columns
            .push(column.with([property("FileNameColumn", true)]));
    }
    builder.outputs.push(output);
    let columns = vec![OutputColumn::new(
        "Flat File Source Error Output Column",
        row_type(format),
    )];
    builder.add_error_columns(Output {
        columns,
        ..Output::asynchronous("Error")
    });
    Some(())
}

fn load(builder: &mut Builder) -> Option<()> {
    let (element, (format, externals)) = (builder.element, open(builder)?);
    let header = element
        .child(Word::Header)
        .map_or(Value::Null, |header| header.content().into());
    builder.set([
        property("Overwrite", element.flag(Word::Overwrite)),
        property("Header", header).notifying(),
    ]);
    // An older server lacks the property, so asking for it there is reported as left unwritten.
    if builder.cx.target >= Target::Sql2019 {
        builder.set([property(
            "EscapeQualifier",
            element.flag(Word::EscapeQualifier),
        )]);
        builder.version = 1;
    }
    destination::map(builder, externals, Rules::default())?;
    let long = row_type(format).kind;
    for column in builder.inputs[0]
        .columns
        .iter()
        .map(|column| &builder.pipeline[column.source])
    {
        let kind = column.data_type.kind;
        if kind.is_long() && kind != long {
            let message = format!(
                "`{}` is {}, but this file takes long values only as {}",
                column.name,
                kind.constant(),
                long.constant()
            );
            element
                .report(Fault::new(Code::ColumnType, message).hint(
                    "convert it with a `DataConversion`, or change the format's `IsUnicode`",
                ));
        }
    }
    Some(())
}
