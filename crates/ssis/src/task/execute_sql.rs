//! The Execute SQL task.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::resource::Resource;
use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, coded, flag, number, text, variable};
use crate::xml::Xml;

pub const TASK: Task = Task::new(
    Word::ExecuteSQL,
    "Microsoft.ExecuteSQLTask",
    Body::Data(write),
);

const SETTINGS: &[Setting] = &[
    flag(Word::BypassPrepare, "SQLTask:BypassPrepare").unless("True"),
    flag(Word::IsStoredProcedure, "SQLTask:IsStoredProc"),
    number(Word::CodePage, "SQLTask:CodePage").unless("1252"),
    number(Word::Timeout, "SQLTask:TimeOut"),
    coded(
        Word::ResultSet,
        "SQLTask:ResultType",
        &[
            ("None", "ResultSetType_None"),
            ("SingleRow", "ResultSetType_SingleRow"),
            ("Full", "ResultSetType_Rowset"),
            ("Xml", "ResultSetType_XML"),
        ],
    ),
];

const PARAMETER: &[Setting] = &[
    text(Word::Name, "SQLTask:ParameterName").always(),
    variable(Word::VariableName, "SQLTask:DtsVariableName"),
    text(Word::Direction, "SQLTask:ParameterDirection"),
];

const RESULT: &[Setting] = &[
    text(Word::Name, "SQLTask:ResultName").always(),
    variable(Word::VariableName, "SQLTask:DtsVariableName"),
];

/// Each `DbType`, and its number for OLE DB (`DBTYPE`), for ADO.NET (`DbType`) and for ODBC (`SQL_*`).
const TYPES: &[(&str, [i64; 3])] = &[
    ("AnsiString", [129, 0, 12]),
    ("AnsiStringFixedLength", [129, 22, 1]),
    ("Binary", [128, 1, -3]),
    ("Boolean", [11, 3, -7]),
    ("Byte", [17, 2, -6]),
    ("Currency", [6, 4, 3]),
    ("Date", [7, 5, 91]),
    // Biml binds it as OLE DB's `DATE`, which is what a variable holds.
    ("DateTime", [7, 6, 93]),
    ("DateTime2", [135, 26, 93]),
    ("DateTimeOffset", [146, 27, -155]),
    ("Decimal", [131, 7, 2]),
    ("Double", [5, 8, 8]),
    ("Guid", [72, 9, -11]),
    ("Int16", [2, 10, 5]),
    ("Int32", [3, 11, 4]),
    ("Int64", [20, 12, -5]),
    ("Object", [12, 13, -150]),
    ("SByte", [16, 14, -6]),
    ("Single", [4, 15, 7]),
    ("String", [130, 16, -9]),
    ("StringFixedLength", [130, 23, -8]),
    ("Time", [145, 17, 92]),
    ("UInt16", [18, 18, 5]),
    ("UInt32", [19, 19, 4]),
    ("UInt64", [21, 20, -5]),
    ("VarNumeric", [139, 21, 2]),
    ("Xml", [130, 25, -10]),
];

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    let connection = cx.connection(task, Word::ConnectionName);
    xml.open("SQLTask:SqlTaskData")
        .attr(
            "xmlns:SQLTask",
            "www.microsoft.com/sqlserver/dts/tasks/sqltask",
        )
        .attr_opt(
            "SQLTask:Connection",
            connection.as_ref().map(|connection| &connection.name),
        );
    setting::write(cx, task, SETTINGS, xml);
    if let Some(source) = Resource::of(cx, task, Word::Query) {
        xml.attr_if(
            !source.is_direct(),
            "SQLTask:SqlStmtSourceType",
            source.source_type(),
        )
        .attr("SQLTask:SqlStatementSource", source.by_name());
    }

    let provider = match connection.map(|connection| connection.element.kind()) {
        Some(Word::AdoNetConnection) => 1,
        Some(Word::OdbcConnection) => 2,
        _ => 0,
    };
    for parameter in task.items(Word::Parameters) {
        let data_type = parameter.text(Word::DataType);
        let usual = TYPES
            .iter()
            .find(|known| known.0 == data_type)
            .map(|known| known.1[provider]);
        let code = Some(parameter.number(Word::DataTypeCodeOverride))
            .filter(|&code| code != -1)
            .or(usual);
        let length = parameter.number(Word::Length);
        setting::write(
            cx,
            parameter,
            PARAMETER,
            xml.open("SQLTask:ParameterBinding"),
        );
        xml.attr_opt("SQLTask:DataType", code)
            .attr(
                "SQLTask:ParameterSize",
                if length == 0 { -1 } else { length },
            )
            .close();
    }
    for result in task.items(Word::Results) {
        check_result(cx, task, result);
        setting::write(cx, result, RESULT, xml.open("SQLTask:ResultBinding"));
        xml.close();
    }
    xml.close();
}

/// SSIS finds these faults only when it runs the task.
fn check_result<'a>(cx: &Context<'a>, task: Element<'a>, result: Element<'a>) {
    let data_type = cx
        .variable(result, Word::VariableName)
        .map(|variable| variable.data_type);
    let message = match task.text(Word::ResultSet) {
        "None" => "a task with `Results` needs a `ResultSet` other than `None`",
        "Full" | "Xml" if result.name() != "0" => {
            "the result of a `Full` or `Xml` result set must be named `0`"
        }
        "Full" if data_type.is_some_and(|name| name != "Object") => {
            "a `Full` result set needs a variable of type Object"
        }
        _ => return,
    };
    result.report(Fault::new(Code::InvalidPackage, message));
}
