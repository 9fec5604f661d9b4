//! Checks the expressions of the control flow.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use crate::context::Context;
use crate::element::Element;
use crate::expression::{parse, parse_assignment, require_boolean};

/// What an expression is there for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Value,
    Condition,
    /// It may start with `@[User::X] =`.
    Assignment,
}

/// Checks the expression in an attribute of `element`, or else in its text, as `from` evaluates it.
pub fn check<'a>(
    cx: &Context<'a>,
    element: Element<'a>,
    attribute: Option<Word>,
    from: Element<'a>,
    purpose: Purpose,
) {
    let text = attribute.map_or_else(|| element.content(), |attribute| element.text(attribute));
    let parse = if purpose == Purpose::Assignment {
        parse_assignment
    } else {
        parse
    };
    let checked = parse(text).and_then(|expression| {
        let variables = expression
            .variables()
            .map(|read| cx.required_variable(element, attribute, from, read.namespace, read.name));
        let operands: Vec<_> = variables.map(|variable| variable?.operand()).collect();
        if let Some(column) = expression.columns().next() {
            let message =
                format!("`{column}` is read as a column, and only a data flow has columns");
            let hint = format!(
                "write `@[User::{0}]` for a variable, or `\"{0}\"` for text",
                column.name
            );
            return Err(Fault::new(Code::InvalidPackage, message).hint(hint));
        }
        let result = expression.result_type([], operands)?;
        if purpose == Purpose::Condition {
            require_boolean(result)
        } else {
            Ok(())
        }
    });
    if let Err(fault) = checked {
        element.report_in(attribute, fault);
    }
}
