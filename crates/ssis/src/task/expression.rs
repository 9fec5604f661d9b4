//! The Expression task.

use super::{Body, Task};
use crate::context::Context;
use crate::control::formula::{self, Purpose};
use crate::element::Element;

use crate::xml::Xml;

pub const TASK: Task = Task::new("Expression", "Microsoft.ExpressionTask", Body::Data(write));

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    let text = task.text("Expression");
    formula::check(cx, task, Some("Expression"), task, Purpose::Assignment);
    xml.open("ExpressionTask").attr("Expression", text).close();
}
