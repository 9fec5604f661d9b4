//! A loop over the rows of a recordset.

use bscript_source::{Code, Fault};

use super::{Enumerator, Task, task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, text, variable};
use crate::xml::Xml;

pub const TASK: Task = task(
    "ForEachAdoLoop",
    &Enumerator {
        creation_name: "Microsoft.ForEachADOEnumerator",
        properties: &[("SourceVariableName", "DataObjectVariable")],
        data,
    },
);

const SETTINGS: &[Setting] = &[
    text("EnumerationMode", "EnumType"),
    variable("SourceVariableName", "VarName"),
];

fn data<'a>(cx: &Context<'a>, element: Element<'a>, xml: &mut Xml) {
    if let Some(source) = cx
        .variable(element, "SourceVariableName")
        .filter(|source| source.data_type != "Object")
    {
        let message = format!(
            "`{}` cannot hold rows, since its type is not Object",
            source.qualified
        );
        element.report_at(
            "SourceVariableName",
            Fault::new(Code::InvalidPackage, message),
        );
    }
    setting::write(cx, element, SETTINGS, xml.open("FEEADO"));
    xml.close();
}
