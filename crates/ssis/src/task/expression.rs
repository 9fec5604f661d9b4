//! The Expression task.

use bscript_model::Word;

use super::{Body, Task};
use crate::context::Context;
use crate::control::formula::{self, Purpose};
use crate::element::Element;

use crate::xml::Xml;

pub const TASK: Task = Task::new(
    Word::Expression,
    "Microsoft.ExpressionTask",
    Body::Data(write),
);

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    let text = task.text(Word::Expression);
    formula::check(cx, task, Some(Word::Expression), task, Purpose::Assignment);
    xml.open("ExpressionTask").attr("Expression", text).close();
}
