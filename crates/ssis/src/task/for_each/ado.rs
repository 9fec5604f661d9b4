//! A loop over the rows of a recordset.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::{Enumerator, Task, task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, text, variable};
use crate::xml::Xml;

pub const TASK: Task = task(
    Word::ForEachAdoLoop,
    &Enumerator {
        creation_name: "Microsoft.ForEachADOEnumerator",
        properties: &[("SourceVariableName", "DataObjectVariable")],
        data,
    },
);

const SETTINGS: &[Setting] = &[
    text(Word::EnumerationMode, "EnumType"),
    variable(Word::SourceVariableName, "VarName"),
];

fn data<'a>(cx: &Context<'a>, element: Element<'a>, xml: &mut Xml) {
    if let Some(source) = cx
        .variable(element, Word::SourceVariableName)
        .filter(|source| source.data_type != "Object")
    {
        let message = format!(
            "`{}` cannot hold rows, since its type is not Object",
            source.qualified
        );
        element.report_at(
            Word::SourceVariableName,
            Fault::new(Code::InvalidPackage, message),
        );
    }
    setting::write(cx, element, SETTINGS, xml.open("FEEADO"));
    xml.close();
}
