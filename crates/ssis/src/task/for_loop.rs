//! The For Loop container.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::{Body, Task};
use crate::context::Context;
use crate::control::formula::{self, Purpose};
use crate::element::Element;
use crate::xml::Xml;

pub const TASK: Task = Task {
    attributes,
    ..Task::new(Word::ForLoop, "STOCK:FORLOOP", Body::Tasks)
};

const TEST: Word = Word::LoopTestExpression;

const EXPRESSIONS: [(Word, &str); 3] = [
    (Word::InitializerExpression, "DTS:InitExpression"),
    (TEST, "DTS:EvalExpression"),
    (Word::CountingExpression, "DTS:AssignExpression"),
];

fn attributes<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    xml.attr("DTS:MaxConcurrent", 1);
    for (biml, ssis) in EXPRESSIONS {
        if let Some(child) = task
            .child(biml)
            .filter(|child| !child.content().trim().is_empty())
        {
            let text = child.content().trim();
            let purpose = if biml == TEST {
                Purpose::Condition
            } else {
                Purpose::Assignment
            };
            formula::check(cx, child, None, task, purpose);
            xml.attr(ssis, text);
        } else if biml == TEST {
            task.report(Fault::new(
                Code::InvalidPackage,
                format!("`{}` needs a `{TEST}`", task.name()),
            ));
        }
    }
}
