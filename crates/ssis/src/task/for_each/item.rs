//! A loop over rows that are listed in the package.

use bscript_model::Word;

use super::{Enumerator, Task, task};
use crate::context::Context;
use crate::element::Element;
use crate::value::ValueType;
use crate::xml::Xml;

pub const TASK: Task = task(
    Word::ForEachItemLoop,
    &Enumerator {
        creation_name: "Microsoft.ForEachItemEnumerator",
        properties: &[],
        data,
    },
);

fn data<'a>(_: &Context<'a>, element: Element<'a>, xml: &mut Xml) {
    xml.open("FEIEItems");
    for row in element.items(Word::Rows) {
        xml.open("FEIEItem");
        for column in row.items(Word::Columns) {
            let data_type = ValueType::named(column.text(Word::DataType))
                .filter(|known| known.name != "Empty")
                .unwrap_or(ValueType::STRING);
            match data_type.parse(column.text(Word::Value)) {
                Ok(value) => drop(
                    xml.open("FEIEItemValue")
                        .attr("Type", data_type.in_package)
                        .attr("Value", value.in_variable())
                        .close(),
                ),
                Err(fault) => column.report_at(Word::Value, fault),
            }
        }
        xml.close();
    }
    xml.close();
}
