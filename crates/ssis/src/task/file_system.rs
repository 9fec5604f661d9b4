//! The File System task.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::resource::Resource;
use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, flag, text};
use crate::xml::Xml;

pub const TASK: Task = Task::new(
    Word::FileSystem,
    "Microsoft.FileSystemTask",
    Body::Data(write),
);

const SETTINGS: &[Setting] = &[
    text(Word::Operation, "TaskOperationType").unless("CopyFile"),
    flag(Word::OverwriteDestination, "TaskOverwriteDestFile"),
];

const FILE_ATTRIBUTES: [(Word, &str); 4] = [
    (Word::HiddenAttribute, "Hidden"),
    (Word::ReadOnlyAttribute, "ReadOnly"),
    (Word::ArchiveAttribute, "Archive"),
    (Word::SystemAttribute, "System"),
];

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    setting::write(cx, task, SETTINGS, xml.open("FileSystemData"));
    let set: Vec<_> = FILE_ATTRIBUTES
        .iter()
        .filter(|&&(biml, _)| task.flag(biml))
        .map(|(_, ssis)| *ssis)
        .collect();
    xml.attr_if(!set.is_empty(), "TaskFileAttributes", set.join(", "));
    if let Some(source) = Resource::of(cx, task, Word::Source) {
        xml.attr("TaskSourcePath", source.by_id()).attr_if(
            source.is_variable(),
            "TaskIsSourceVariable",
            "True",
        );
    }
    let operation = task.text(Word::Operation);
    if task.choice(Word::Destination).is_none()
        && ["Copy", "Move", "Rename"]
            .iter()
            .any(|verb| operation.starts_with(verb))
    {
        task.report(Fault::new(
            Code::InvalidPackage,
            format!("`{operation}` needs a `FileOutput`, `ExternalFileOutput` or `VariableOutput`"),
        ));
    }
    if let Some(destination) = Resource::of(cx, task, Word::Destination) {
        xml.attr("TaskDestinationPath", destination.by_id())
            .attr_if(
                destination.is_variable(),
                "TaskIsDestinationVariable",
                "True",
            );
    }
    xml.close();
}
