//! The Foreach Loop container, with a file for each thing that it can enumerate.

pub mod ado;
pub mod file;
pub mod item;
pub mod node_list;
pub mod variable;

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::{Body, Task, Writer};
use crate::context::Context;
use crate::control::Executable;
use crate::control::property::{self, Property};
use crate::xml::Xml;

pub struct Enumerator {
    creation_name: &'static str,
    /// The properties that an expression on the loop sets on the enumerator: Biml's name and SSIS's.
    properties: &'static [(&'static str, &'static str)],
    data: Writer,
}

const fn task(element: Word, enumerator: &'static Enumerator) -> Task {
    Task::new(element, "STOCK:FOREACHLOOP", Body::ForEach(enumerator))
}

impl Enumerator {
    /// Writes the enumerator, which takes its own expressions out of the loop's.
    pub fn write<'a>(
        &self,
        cx: &Context<'a>,
        container: Executable<'a, '_>,
        expressions: &mut Vec<Property>,
        xml: &mut Xml,
    ) {
        let id = container
            .element
            .guid(Word::EnumeratorId)
            .unwrap_or_else(|| cx.id.derive("enumerator", container.ref_id));
        xml.open("DTS:ForEachEnumerator")
            .attr("DTS:CreationName", self.creation_name)
            .attr("DTS:DTSID", id)
            .attr("DTS:ObjectName", id);
        expressions.retain(|(name, text)| {
            let own = self
                .properties
                .iter()
                .find(|(biml, ssis)| name == biml || name == ssis);
            own.inspect(|(_, ssis)| property::write(&[((*ssis).to_owned(), text.clone())], xml))
                .is_none()
        });
        (self.data)(cx, container.element, xml.open("DTS:ObjectData"));
        xml.close().close();
    }
}

/// A mapping's name is the index of the value that it takes; a lone one takes the first whatever its name.
pub fn write_mappings<'a>(cx: &Context<'a>, container: Executable<'a, '_>, xml: &mut Xml) {
    let mappings: Vec<_> = container.element.items(Word::VariableMappings).collect();
    xml.open("DTS:ForEachVariableMappings");
    for &mapping in &mappings {
        let index = mapping
            .name()
            .trim()
            .parse::<i32>()
            .ok()
            .or((mappings.len() == 1).then_some(0));
        if index.is_none() {
            let message = format!(
                "the name of a mapping is the index of its value, from 0, not `{}`",
                mapping.name()
            );
            mapping.report_at(Word::Name, Fault::new(Code::InvalidPackage, message));
        }
        let variable = cx
            .variable(mapping, Word::VariableName)
            .map(|variable| variable.qualified)
            .unwrap_or_default();
        let id = cx.id_of(
            mapping,
            "mapping",
            &format!("{}.{}.{variable}", container.ref_id, mapping.name()),
        );
        xml.open("DTS:ForEachVariableMapping")
            .attr("DTS:CreationName", "")
            .attr("DTS:DTSID", id)
            .attr("DTS:ObjectName", id)
            .attr_opt("DTS:ValueIndex", index)
            .attr("DTS:VariableName", variable)
            .close();
    }
    xml.close_or_omit();
}
