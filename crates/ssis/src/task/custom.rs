//! A task that Biml does not model, whose settings pass through as they are.

use bscript_model::Word;

use super::{Body, Task};
use crate::context::Context;
use crate::element::Element;
use crate::secret;
use crate::setting::{self, text};
use crate::xml::Xml;

pub const TASK: Task = Task {
    element: Word::CustomTask,
    creation_name: None,
    attributes: |cx, task, xml| {
        setting::write(cx, task, &[text(Word::TaskContact, "DTS:TaskContact")], xml)
    },
    body: Body::Data(write),
};

fn write<'a>(cx: &Context<'a>, task: Element<'a>, xml: &mut Xml) {
    if let Some(markup) = task.child(Word::ObjectData).and_then(Element::markup) {
        xml.raw(&secret::markup(cx, task, markup));
    }
}
