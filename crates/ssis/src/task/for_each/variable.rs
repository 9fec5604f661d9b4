//! A loop over the collection in a variable.

use bscript_model::Word;

use super::{Enumerator, Task, task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, variable};
use crate::xml::Xml;

pub const TASK: Task = task(
    Word::ForEachFromVariableLoop,
    &Enumerator {
        creation_name: "Microsoft.ForEachFromVarEnumerator",
        properties: &[("VariableName", "VariableName")],
        data,
    },
);

const SETTINGS: &[Setting] = &[variable(Word::VariableName, "VariableName")];

fn data<'a>(cx: &Context<'a>, element: Element<'a>, xml: &mut Xml) {
    setting::write(cx, element, SETTINGS, xml.open("FEEFVE"));
    xml.close();
}
