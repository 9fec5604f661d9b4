//! The Bulk Insert task.

use super::resource::Resource;
use super::{Body, Task};
use crate::connection::delimiter;
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Codes, Setting, coded, connection, flag, number, text};
use crate::xml::Xml;

pub const TASK: Task = Task::new("BulkInsert", "Microsoft.BulkInsertTask", Body::Data(write));

const SETTINGS: &[Setting] = &[
    connection("ConnectionName", "BulkInsertTask:DestinationConnectionName"),
    number("BatchSize", "BulkInsertTask:BatchSize"),
    number("FirstRow", "BulkInsertTask:FirstRow").unless("1"),
    number("LastRow", "BulkInsertTask:LastRow"),
    number("MaxErrors", "BulkInsertTask:MaximumErrors"),
    flag("CheckConstraints", "BulkInsertTask:CheckConstraints").unless("True"),
    flag("FireTriggers", "BulkInsertTask:FireTriggers"),
    flag("KeepIdentity", "BulkInsertTask:KeepIdentity"),
    flag("KeepNulls", "BulkInsertTask:KeepNulls"),
    flag("TableLock", "BulkInsertTask:TableLock"),
    text("CodePage", "BulkInsertTask:CodePage"),
    text("SortedData", "BulkInsertTask:SortedData"),
    coded(
        "DataFileType",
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
        ("FieldTerminator", "BulkInsertTask:FieldTerminator", "\t"),
        ("RowTerminator", "BulkInsertTask:RowTerminator", "\r\n"),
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
        task.choice("Destination").and_then(Element::table_name),
    );
    xml.attr_opt(
        "BulkInsertTask:SourceConnectionName",
        Resource::of(cx, task, "Source").map(|source| source.by_id()),
    );
    if let Some(path) = task.choice("Format").and_then(Element::file_path) {
        xml.attr("BulkInsertTask:UseFormatFile", "True")
            .attr("BulkInsertTask:FormatFile", path);
    }
    xml.close();
}
