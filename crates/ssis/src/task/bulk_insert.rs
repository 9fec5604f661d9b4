//! The Bulk Insert task.

use bscript_model::Word;

use super::resource::Resource;
use super::{Body, Task};
use crate::connection::delimiter;
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Codes, Setting, coded, connection, flag, number, text};
use crate::xml::Xml;

pub const TASK: Task = Task::new(
    Word::BulkInsert,
    "Microsoft.BulkInsertTask",
    Body::Data(write),
);

const SETTINGS: &[Setting] = &[
    connection(
        Word::ConnectionName,
        "BulkInsertTask:DestinationConnectionName",
    ),
    number(Word::BatchSize, "BulkInsertTask:BatchSize"),
    number(Word::FirstRow, "BulkInsertTask:FirstRow").unless("1"),
    number(Word::LastRow, "BulkInsertTask:LastRow"),
    number(Word::MaxErrors, "BulkInsertTask:MaximumErrors"),
    flag(Word::CheckConstraints, "BulkInsertTask:CheckConstraints").unless("True"),
    flag(Word::FireTriggers, "BulkInsertTask:FireTriggers"),
    flag(Word::KeepIdentity, "BulkInsertTask:KeepIdentity"),
    flag(Word::KeepNulls, "BulkInsertTask:KeepNulls"),
    flag(Word::TableLock, "BulkInsertTask:TableLock"),
    text(Word::CodePage, "BulkInsertTask:CodePage"),
    text(Word::SortedData, "BulkInsertTask:SortedData"),
    coded(
        Word::DataFileType,
        "BulkInsertTask:DataFileType",
        &[
            ("Char", "DTSBulkInsert_DataFileType_Char"),
            ("Native", "DTSBulkInsert_DataFileType_Native"),
            ("WideChar", "DTSBulkInsert_DataFileType_WideChar"),
            ("WideNative", "DTSBulkInsert_DataFileType_WideNative"),
        ],
    ),
];

/// The task keeps a terminator as its editor shows it.
const TERMINATORS: Codes = &[
    ("\r\n", "{CR}{LF}"),
    ("\r", "{CR}"),
    ("\n", "{LF}"),
    ("\t", "Tab"),
    (";", "Semicolon {;}"),
    (":", "Colon {:}"),
    (",", "Comma {,}"),
    ("|", "Vertical Bar {|}"),
];

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    xml.open("BulkInsertTask:BulkInsertTaskData").attr(
        "xmlns:BulkInsertTask",
        "www.microsoft.com/sqlserver/dts/tasks/bulkinserttask",
    );
    setting::write(cx, task, SETTINGS, xml);
    for (biml, ssis, assumed) in [
        (
            Word::FieldTerminator,
            "BulkInsertTask:FieldTerminator",
            "\t",
        ),
        (Word::RowTerminator, "BulkInsertTask:RowTerminator", "\r\n"),
    ] {
        let text = delimiter::decode(task.text(biml));
        let shown = TERMINATORS
            .iter()
            .find(|known| known.0 == text)
            .map_or(text.as_str(), |known| known.1);
        xml.attr_if(text != assumed, ssis, shown);
    }
    xml.attr_opt(
        "BulkInsertTask:DestinationTableName",
        task.choice(Word::Destination).and_then(Element::table_name),
    );
    xml.attr_opt(
        "BulkInsertTask:SourceConnectionName",
        Resource::of(cx, task, Word::Source).map(|source| source.by_id()),
    );
    if let Some(path) = task.choice(Word::Format).and_then(Element::file_path) {
        xml.attr("BulkInsertTask:UseFormatFile", "True")
            .attr("BulkInsertTask:FormatFile", path);
    }
    xml.close();
}
