//! The Execute Process task.

use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, flag, number, text, variable};
use crate::xml::Xml;

pub const TASK: Task = Task::new(
    "ExecuteProcess",
    "Microsoft.ExecuteProcess",
    Body::Data(write),
);

const SETTINGS: &[Setting] = &[
    text("Executable", "Executable").always(),
    text("Arguments", "Arguments"),
    text("WorkingDirectory", "WorkingDirectory"),
    text("WindowStyle", "WindowStyle").unless("Normal"),
    flag("RequireFullFileName", "RequireFullFileName").unless("True"),
    flag(
        "FailTaskIfReturnCodeIsNotSuccessValue",
        "FailTaskIfReturnCodeIsNotSuccessValue",
    )
    .unless("True"),
    flag("TerminateProcessAfterTimeout", "TerminateAfterTimeout").unless("True"),
    number("SuccessValue", "SuccessValue"),
    number("Timeout", "TimeOut"),
    variable("StandardInputVariableName", "StandardInputVariable"),
    variable("StandardOutputVariableName", "StandardOutputVariable"),
    variable("StandardErrorVariableName", "StandardErrorVariable"),
];

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    setting::write(cx, task, SETTINGS, xml.open("ExecuteProcessData"));
    xml.close();
}
