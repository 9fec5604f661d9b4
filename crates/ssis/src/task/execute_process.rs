//! The Execute Process task.

use bscript_model::Word;

use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, flag, number, text, variable};
use crate::xml::Xml;

pub const TASK: Task = Task::new(
    Word::ExecuteProcess,
    "Microsoft.ExecuteProcess",
    Body::Data(write),
);

const SETTINGS: &[Setting] = &[
    text(Word::Executable, "Executable").always(),
    text(Word::Arguments, "Arguments"),
    text(Word::WorkingDirectory, "WorkingDirectory"),
    text(Word::WindowStyle, "WindowStyle").unless("Normal"),
    flag(Word::RequireFullFileName, "RequireFullFileName").unless("True"),
    flag(
        Word::FailTaskIfReturnCodeIsNotSuccessValue,
        "FailTaskIfReturnCodeIsNotSuccessValue",
    )
    .unless("True"),
    flag(Word::TerminateProcessAfterTimeout, "TerminateAfterTimeout").unless("True"),
    number(Word::SuccessValue, "SuccessValue"),
    number(Word::Timeout, "TimeOut"),
    variable(Word::StandardInputVariableName, "StandardInputVariable"),
    variable(Word::StandardOutputVariableName, "StandardOutputVariable"),
    variable(Word::StandardErrorVariableName, "StandardErrorVariable"),
];

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    setting::write(cx, task, SETTINGS, xml.open("ExecuteProcessData"));
    xml.close();
}
