//! Where a task finds a text or a path: in place, in a variable, or in a file.

use bscript_model::Word;

use crate::connection::Connection;
use crate::context::Context;
use crate::element::Element;

pub enum Resource<'a> {
    Direct(&'a str),
    /// By its qualified name.
    Variable(String),
    File(Connection<'a>),
}

impl<'a> Resource<'a> {
    /// Reads the child that a task has of a group of alternatives, such as `Query`.
    pub fn of(cx: &Context<'a>, task: Element<'a>, group: Word) -> Option<Self> {
        Self::read(cx, task.choice(group)?)
    }

    pub fn read(cx: &Context<'a>, child: Element<'a>) -> Option<Self> {
        if child.has(Word::VariableName) {
            cx.variable(child, Word::VariableName)
                .map(|variable| Self::Variable(variable.qualified))
        } else if child.has(Word::ConnectionName) {
            cx.connection(child, Word::ConnectionName).map(Self::File)
        } else if child.has(Word::ExternalFilePath) {
            Some(Self::File(cx.file_connection(
                child,
                child.text(Word::ExternalFilePath).to_owned(),
            )))
        } else if child.has(Word::Filename) {
            child.refuse();
            None
        } else {
            Some(Self::Direct(child.content()))
        }
    }

    /// How SSIS names the way.
    pub fn source_type(&self) -> &'static str {
        match self {
            Self::Direct(_) => "DirectInput",
            Self::Variable(_) => "Variable",
            Self::File(_) => "FileConnection",
        }
    }

    pub fn is_direct(&self) -> bool {
        matches!(self, Self::Direct(_))
    }

    pub fn is_variable(&self) -> bool {
        matches!(self, Self::Variable(_))
    }

    /// The text itself, or the name of what holds it.
    pub fn by_name(&self) -> &str {
        match self {
            Self::Direct(text) => text,
            Self::Variable(name) => name,
            Self::File(connection) => &connection.name,
        }
    }

    /// The same, for the tasks that refer to a connection by its id.
    pub fn by_id(&self) -> String {
        match self {
            Self::File(connection) => connection.id.to_string(),
            other => other.by_name().to_owned(),
        }
    }
}
