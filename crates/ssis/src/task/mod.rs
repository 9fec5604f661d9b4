//! The kinds of task and container, one to a file.

mod bulk_insert;
mod custom;
mod execute_package;
mod execute_process;
mod execute_sql;
mod expression;
mod file_system;
pub mod for_each;
mod for_loop;
mod ftp;
mod resource;
mod script;
mod send_mail;

use bscript_model::Word;

use crate::context::Context;
use crate::element::Element;
use crate::xml::Xml;

pub type Writer = for<'a> fn(&Context<'a>, Element<'a>, &mut Xml);

/// How one Biml element becomes a `DTS:Executable`.
pub struct Task {
    pub element: Word,
    /// `None` if the element gives it.
    pub creation_name: Option<&'static str>,
    /// Writes the executable's own attributes.
    pub attributes: Writer,
    pub body: Body,
}

/// What an executable holds.
pub enum Body {
    /// Settings, inside `DTS:ObjectData`.
    Data(Writer),
    Pipeline,
    Tasks,
    ForEach(&'static for_each::Enumerator),
}

impl Task {
    const fn new(element: Word, creation_name: &'static str, body: Body) -> Self {
        Self {
            element,
            creation_name: Some(creation_name),
            attributes: |_, _, _| {},
            body,
        }
    }
}

const TASKS: &[Task] = &[
    Task::new(Word::Dataflow, "Microsoft.Pipeline", Body::Pipeline),
    Task::new(Word::Container, "STOCK:SEQUENCE", Body::Tasks),
    execute_sql::TASK,
    execute_package::TASK,
    expression::TASK,
    bulk_insert::TASK,
    custom::TASK,
    execute_process::TASK,
    file_system::TASK,
    ftp::TASK,
    script::TASK,
    send_mail::TASK,
    for_loop::TASK,
    for_each::ado::TASK,
    for_each::file::TASK,
    for_each::item::TASK,
    for_each::node_list::TASK,
    for_each::variable::TASK,
];

pub fn named(element: Word) -> Option<&'static Task> {
    TASKS.iter().find(|task| task.element == element)
}
