//! The Execute Package task.

use bscript_model::{Node, Word};
use bscript_source::{Code, Fault};

use super::resource::Resource;
use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::xml::Xml;

pub const TASK: Task = Task::new(
    Word::ExecutePackage,
    "Microsoft.ExecutePackageTask",
    Body::Data(write),
);

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    xml.open("ExecutePackageTask");
    if task.flag(Word::ExecuteOutOfProcess) {
        xml.leaf("ExecuteOutOfProcess", "True");
    }
    if !task.text(Word::PackagePassword).is_empty() {
        let fault = Fault::new(
            Code::SecretLeftOut,
            "the password of the child package was left out",
        );
        task.warn_at(Word::PackagePassword, fault.hint("give the task an expression for `PackagePassword` that reads a sensitive parameter"));
    }
    if let Some(source) = task.choice(Word::Source) {
        write_source(cx, task, source, xml);
    }
    xml.close();
}

fn write_source<'a>(cx: &Context<'a>, task: Element<'a>, source: Element<'a>, xml: &mut Xml) {
    let child = source.reference(Word::PackageName);
    let in_project = match (source.kind(), child) {
        (Word::ExternalProjectPackage, _) => Some(source.text(Word::Package).to_owned()),
        (_, Some(child)) if cx.home.runs_by_name(child.id()) => {
            Some(format!("{}.dtsx", child.name()))
        }
        _ => None,
    };
    if let Some(file) = &in_project {
        let extension = if file.to_ascii_lowercase().ends_with(".dtsx") {
            ""
        } else {
            ".dtsx"
        };
        xml.leaf("UseProjectReference", "True")
            .leaf("PackageName", (file, extension));
    } else if let Some(child) = child {
        xml.leaf(
            "Connection",
            cx.file_connection(source, cx.job.deployed_path(child.id(), cx.home))
                .id,
        );
    } else if let Some(connection) = Resource::read(cx, source) {
        if source.kind() == Word::SqlServer {
            xml.leaf("PackageName", source.text(Word::PackagePath));
        }
        xml.leaf("Connection", connection.by_id());
    }

    for binding in task.items(Word::ParameterBindings) {
        if in_project.is_none() {
            let fault = Fault::new(
                Code::InvalidPackage,
                "SSIS passes parameters only to a package in the same project",
            );
            binding.report(
                fault.hint(
                    "list both packages in a `PackageProject`, or use `ExternalProjectPackage`",
                ),
            );
        }
        if let Some(child) = child {
            check_binding(binding, child);
        }
        let variable = cx
            .variable(binding, Word::VariableName)
            .map(|variable| variable.qualified);
        xml.open("ParameterAssignment")
            .leaf("ParameterName", binding.name());
        xml.leaf(
            "BindedVariableOrParameterName",
            variable.unwrap_or_default(),
        )
        .close();
    }
}

fn check_binding(binding: Element, child: Element) {
    let names = || child.node().items(Word::Parameters).map(Node::name);
    if names().all(|name| name != binding.name()) {
        let fault = Fault::new(
            Code::InvalidPackage,
            format!(
                "the package `{}` has no parameter `{}`",
                child.name(),
                binding.name()
            ),
        );
        binding.report_at(Word::Name, fault.suggest(binding.name(), names()));
    }
}
