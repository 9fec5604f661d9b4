//! The Expression task.

use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::expression::parse_assignment;
use crate::xml::Xml;

pub const TASK: Task = Task::new("Expression", "Microsoft.ExpressionTask", Body::Data(write));

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    let text = task.text("Expression");
    cx.check_expression(task, Some("Expression"), task, parse_assignment(text));
    xml.open("ExpressionTask").attr("Expression", text).close();
}
