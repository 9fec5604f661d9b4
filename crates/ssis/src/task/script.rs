//! The Script task.

use bscript_model::Word;

use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::script::{Kind, Project};
use crate::xml::Xml;

pub const TASK: Task = Task::new(Word::Script, "Microsoft.ScriptTask", Body::Data(write));

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    let Some(project) = Project::read(cx, task, Kind::Task) else {
        return;
    };
    let entry_point = project.element.text(Word::EntryPoint);
    xml.open("ScriptProject")
        .attr("Name", &project.name)
        .attr("VSTAMajorVersion", project.editor_version)
        .attr("VSTAMinorVersion", 0)
        .attr("Language", project.language.name)
        .attr_if(entry_point != "Main", "EntryPoint", entry_point)
        .attr_if(
            !project.read_only.is_empty(),
            "ReadOnlyVariables",
            &project.read_only,
        )
        .attr_if(
            !project.read_write.is_empty(),
            "ReadWriteVariables",
            &project.read_write,
        );
    for item in project.items(Vec::new()) {
        xml.open("ProjectItem")
            .attr("Name", &item.name)
            .attr("Encoding", item.encoding)
            .cdata(&item.text)
            .close();
    }
    xml.close();
}
