//! Result types, and the operand types that SSIS refuses.
//!
//! Only what is certain to fail is a fault, so types are compared by class.

use std::fmt;

use bscript_source::{Code, Fault};

use super::functions::Returns;
use super::lexer::Operator;
use super::{Action, Expression, fault};
use crate::dataflow::{DataType, Kind};

/// The length of a string result that nothing bounds.
pub const ANY_LENGTH: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Any,
    Boolean,
    Number,
    Text,
    Date,
}

/// `None` where the type is unknown, which fits everywhere.
type Operand = Option<DataType>;

impl Class {
    fn of(operand: Operand) -> Self {
        match operand.map(|data_type| data_type.kind) {
            Some(Kind::Bool) => Self::Boolean,
            Some(Kind::Str | Kind::WStr) => Self::Text,
            Some(kind) if kind.is_number() => Self::Number,
            Some(kind) if kind.is_temporal() => Self::Date,
            _ => Self::Any,
        }
    }

    fn accepts(self, other: Self) -> bool {
        // A string can spell a date.
        self == other
            || self == Self::Any
            || other == Self::Any
            || (self, other) == (Self::Date, Self::Text)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Any => "a value",
            Self::Boolean => "a Boolean",
            Self::Number => "a number",
            Self::Text => "a string",
            Self::Date => "a date",
        })
    }
}

impl Expression<'_> {
    /// Checks operands, given the types of [`Self::columns`] and [`Self::variables`] as far as they
    /// are known. The result has the right class; its kind within the class is approximate.
    pub fn result_type(
        &self,
        columns: impl IntoIterator<Item = Operand>,
        variables: impl IntoIterator<Item = Operand>,
    ) -> Result<Operand, Fault> {
        let (mut columns, mut variables) = (columns.into_iter(), variables.into_iter());
        let mut stack: Vec<Operand> = Vec::new();
        for step in &self.steps {
            let base = stack.len() - step.action.arity();
            let operands = &stack[base..];
            let result = match step.action {
                Action::Literal(data_type) | Action::Cast(data_type) => Ok(Some(data_type)),
                Action::Variable => Ok(variables.next().flatten()),
                Action::Column => Ok(columns.next().flatten()),
                Action::Unary(Operator::Not) => all(operands, Class::Boolean).map(|()| operands[0]),
                Action::Unary(_) => all(operands, Class::Number).map(|()| operands[0]),
                Action::Binary(operator) => binary(operator, operands[0], operands[1]),
                Action::Conditional => conditional(operands[0], operands[1], operands[2]),
                Action::Call(function) => (function.parameters.iter().zip(operands))
                    .try_for_each(|(&class, &operand)| all(&[operand], class))
                    .map(|()| match function.result {
                        Returns::Fixed(kind) => Some(DataType {
                            length: ANY_LENGTH,
                            ..kind.into()
                        }),
                        Returns::EitherArgument => either(operands[0], operands[1]),
                        Returns::FirstArgument => operands[0],
                    }),
            };
            let result = result.map_err(|message| {
                fault(Code::ExpressionType, self.text, step.at, message)
                    .hint("SSIS converts only with a cast, such as `(DT_WSTR, 20)` or `(DT_I4)`")
            })?;
            stack.truncate(base);
            stack.push(result);
        }
        Ok(stack.pop().flatten())
    }
}

/// Refuses the result of a condition that is known to be something else.
pub fn require_boolean(result: Operand) -> Result<(), Fault> {
    match Class::of(result) {
        Class::Boolean | Class::Any => Ok(()),
        found => Err(Fault::new(
            Code::ExpressionType,
            format!("a condition must be true or false, but this gives {found}"),
        )),
    }
}

fn all(operands: &[Operand], wanted: Class) -> Result<(), String> {
    let mut classes = operands.iter().map(|&operand| Class::of(operand));
    match classes.find(|&class| !wanted.accepts(class)) {
        Some(found) => Err(format!("expected {wanted} but found {found}")),
        None => Ok(()),
    }
}

fn alike(left: Operand, right: Operand) -> Result<(), String> {
    let (left, right) = (Class::of(left), Class::of(right));
    if left.accepts(right) || right.accepts(left) {
        return Ok(());
    }
    Err(format!("{left} cannot be combined with {right}"))
}

/// One of two operands of a class, with its length worked out from both.
fn joined(left: Operand, right: Operand, length: fn(u32, u32) -> u32) -> Operand {
    let (left, right) = left.zip(right)?;
    Some(DataType {
        length: length(left.length, right.length),
        ..left
    })
}

fn binary(operator: Operator, left: Operand, right: Operand) -> Result<Operand, String> {
    let boolean = Some(Kind::Bool.into());
    match operator {
        Operator::And | Operator::Or => all(&[left, right], Class::Boolean).map(|()| boolean),
        Operator::Order | Operator::Equality => alike(left, right).map(|()| boolean),
        Operator::Plus => alike(left, right).map(|()| joined(left, right, u32::saturating_add)),
        _ => all(&[left, right], Class::Number).map(|()| left),
    }
}

fn conditional(condition: Operand, then: Operand, otherwise: Operand) -> Result<Operand, String> {
    all(&[condition], Class::Boolean)?;
    alike(then, otherwise)?;
    Ok(either(then, otherwise))
}

fn either(left: Operand, right: Operand) -> Operand {
    joined(left, right, u32::max).filter(|_| Class::of(left) == Class::of(right))
}
