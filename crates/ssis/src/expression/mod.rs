//! The SSIS expression language: derived columns, conditions and property expressions.
//!
//! SSIS stores a data-flow expression twice: *friendly*, as it was typed, and *bound*, with each
//! column replaced by its lineage id.

mod clock;
mod constant;
mod functions;
mod lexer;
mod parser;
mod typing;

use std::fmt;
use std::ops::Range;

use bscript_source::{Code, Fault};

use crate::dataflow::DataType;
pub use clock::NOW;
pub use constant::Constant;
use functions::Function;
use lexer::Operator;
pub use typing::{ANY_LENGTH, require_boolean};

/// A parsed expression.
pub struct Expression<'a> {
    text: &'a str,
    /// In postfix order, so that nothing after the parser recurses.
    steps: Vec<Step>,
    /// What binding rewrites, in the order of the text.
    names: Vec<(Range<usize>, Name<'a>)>,
}

/// A variable or parameter as an expression spells it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VariableName<'a> {
    pub namespace: Option<&'a str>,
    pub name: &'a str,
}

/// A column as an expression spells it. `Source.Id` tells apart two columns of one name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnName<'a> {
    pub component: Option<&'a str>,
    pub name: &'a str,
}

#[derive(Clone, Copy)]
enum Name<'a> {
    Variable(VariableName<'a>),
    Column(ColumnName<'a>),
    Function(&'static Function),
}

struct Step {
    /// The offset in the text that a message about this step points at.
    at: usize,
    action: Action,
}

enum Action {
    Literal(DataType),
    Variable,
    Column,
    Cast(DataType),
    Call(&'static Function),
    Unary(Operator),
    Binary(Operator),
    Conditional,
}

impl Action {
    /// How many results of earlier steps it takes.
    fn arity(&self) -> usize {
        match self {
            Self::Literal(_) | Self::Variable | Self::Column => 0,
            Self::Cast(_) | Self::Unary(_) => 1,
            Self::Binary(_) => 2,
            Self::Conditional => 3,
            Self::Call(function) => function.parameters.len(),
        }
    }
}

/// Parses an expression that gives a value.
pub fn parse(text: &str) -> Result<Expression<'_>, Fault> {
    parser::parse(text, false)
}

/// Parses an expression that may start with `@[User::X] =`, as in an Expression task or a loop.
pub fn parse_assignment(text: &str) -> Result<Expression<'_>, Fault> {
    parser::parse(text, true)
}

impl<'a> Expression<'a> {
    /// Every mention of a variable, in order.
    pub fn variables(&self) -> impl Iterator<Item = VariableName<'a>> {
        self.names.iter().filter_map(|(_, name)| match name {
            Name::Variable(variable) => Some(*variable),
            _ => None,
        })
    }

    /// Every mention of a column, in order.
    pub fn columns(&self) -> impl Iterator<Item = ColumnName<'a>> {
        self.names.iter().filter_map(|(_, name)| match name {
            Name::Column(column) => Some(*column),
            _ => None,
        })
    }

    /// The bound form, given a lineage id for each of [`Self::columns`].
    pub fn bind(&self, lineage_ids: impl IntoIterator<Item = impl fmt::Display>) -> String {
        let mut lineage_ids = lineage_ids.into_iter();
        let mut bound = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (range, name) in &self.names {
            let replacement = match name {
                Name::Column(_) => lineage_ids.next().map(|id| format!("#{{{id}}}")),
                Name::Function(function) => Some(format!("[{}]", function.name)),
                Name::Variable(_) => None,
            };
            if let Some(replacement) = replacement {
                bound.push_str(&self.text[copied..range.start]);
                bound.push_str(&replacement);
                copied = range.end;
            }
        }
        bound + &self.text[copied..]
    }
}

impl fmt::Display for VariableName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.namespace {
            Some(namespace) => write!(f, "{namespace}::{}", self.name),
            None => f.write_str(self.name),
        }
    }
}

impl fmt::Display for ColumnName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.component {
            Some(component) => write!(f, "{component}.{}", self.name),
            None => f.write_str(self.name),
        }
    }
}

/// A fault that quotes the expression from offset `at` on, as its place in the template is that of
/// the whole expression.
fn fault(code: Code, text: &str, at: usize, message: impl fmt::Display) -> Fault {
    const QUOTED: usize = 30;
    let rest = text[at..].trim_end();
    let line = rest.lines().next().unwrap_or_default();
    let quoted: String = line.chars().take(QUOTED).collect();
    let place = match quoted.len() {
        0 => "at the end of the expression".to_owned(),
        length if length < rest.len() => format!("at `{quoted}...`"),
        _ => format!("at `{quoted}`"),
    };
    Fault::new(code, format!("{message}, {place}"))
}

#[cfg(test)]
mod tests;
