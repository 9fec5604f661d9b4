//! The value of an expression at build time, as far as building a query or a table's name needs.

use std::cmp::Ordering;
use std::fmt;

use logos::Logos;

use super::lexer::{Token, string_value};
use super::{Action, Expression, VariableName, clock};
use crate::dataflow::{DataType, Kind};

/// A longer string is left for SSIS to work out: a few variables can double one without end.
const LONGEST_TEXT: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Text(String),
    Integer(i64),
    Boolean(bool),
}

use Constant::{Boolean, Integer, Text};

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Text(text) => f.write_str(text),
            Integer(integer) => write!(f, "{integer}"),
            Boolean(boolean) => f.write_str(if *boolean { "True" } else { "False" }),
        }
    }
}

impl<'a> Expression<'a> {
    /// The value, unless it depends on a column, an unknown variable or an operation on anything
    /// but strings, integers, Booleans and dates.
    pub fn evaluate(
        &self,
        mut variable: impl FnMut(VariableName<'a>) -> Option<Constant>,
    ) -> Option<Constant> {
        let mut variables = self.variables();
        let mut stack: Vec<Constant> = Vec::new();
        for step in &self.steps {
            let base = stack.len() - step.action.arity();
            let mut lexer = Token::lexer(&self.text[step.at..]);
            let token = lexer.next()?.ok()?;
            let value = match (&step.action, &stack[base..]) {
                (Action::Literal(_), _) => literal(token, lexer.slice())?,
                (Action::Variable, _) => variable(variables.next()?)?,
                (Action::Cast(data_type), [value]) => cast(*data_type, value)?,
                (Action::Unary(_), [Boolean(value)]) if lexer.slice() == "!" => Boolean(!value),
                (Action::Unary(_), [value]) => binary(lexer.slice(), &Integer(0), value)?,
                (Action::Binary(_), [left, right]) => binary(lexer.slice(), left, right)?,
                (Action::Conditional, [Boolean(true), value, _] | [Boolean(false), _, value]) => {
                    value.clone()
                }
                (Action::Call(function), arguments) => call(function.name, arguments)?,
                _ => return None,
            };
            if matches!(&value, Text(text) if text.len() > LONGEST_TEXT) {
                return None;
            }
            stack.truncate(base);
            stack.push(value);
        }
        stack.pop()
    }
}

fn literal(token: Token, spelling: &str) -> Option<Constant> {
    match token {
        Token::String => string_value(spelling).ok().map(Text),
        Token::Integer => spelling.parse().ok().map(Integer),
        _ => spelling.to_ascii_lowercase().parse().ok().map(Boolean),
    }
}

fn cast(to: DataType, value: &Constant) -> Option<Constant> {
    let text = value.to_string();
    match to.kind {
        Kind::Str | Kind::WStr => {
            (text.chars().count() <= to.length as usize).then_some(Text(text))
        }
        Kind::I2 | Kind::I4 | Kind::I8 => text.trim().parse().ok().map(Integer),
        kind if kind.is_temporal() => clock::cast(&text, kind).map(Text),
        _ => None,
    }
}

fn binary(operator: &str, left: &Constant, right: &Constant) -> Option<Constant> {
    Some(match (operator, left, right) {
        ("+", Text(left), Text(right)) => Text(format!("{left}{right}")),
        ("&&", Boolean(left), Boolean(right)) => Boolean(*left && *right),
        ("||", Boolean(left), Boolean(right)) => Boolean(*left || *right),
        ("==", ..) => Boolean(left == right),
        ("!=", ..) => Boolean(left != right),
        (_, &Integer(left), &Integer(right)) => match (operator, left.cmp(&right)) {
            ("+", _) => Integer(left.checked_add(right)?),
            ("-", _) => Integer(left.checked_sub(right)?),
            ("*", _) => Integer(left.checked_mul(right)?),
            ("/", _) => Integer(left.checked_div(right)?),
            ("%", _) => Integer(left.checked_rem(right)?),
            ("<" | ">=", order) => Boolean((order == Ordering::Less) == (operator == "<")),
            (">" | "<=", order) => Boolean((order == Ordering::Greater) == (operator == ">")),
            _ => return None,
        },
        _ => return None,
    })
}

fn call(name: &str, arguments: &[Constant]) -> Option<Constant> {
    match (name, arguments) {
        ("GETDATE" | "GETUTCDATE", []) => Some(Text(clock::NOW.to_owned())),
        ("YEAR" | "MONTH" | "DAY", [Text(date)]) => clock::part(name, date).map(Integer),
        ("DATEPART", [Text(part), Text(date)]) => clock::part(part, date).map(Integer),
        ("DATEADD", [Text(part), Integer(count), Text(date)]) => {
            clock::add(part, *count, date).map(Text)
        }
        _ => text_function(name, arguments),
    }
}

fn text_function(name: &str, arguments: &[Constant]) -> Option<Constant> {
    let size = |number: &i64| usize::try_from(*number).ok();
    let [Text(text), rest @ ..] = arguments else {
        return None;
    };
    let characters = text.chars();
    Some(Text(match (name, rest) {
        ("LEN", []) => return Some(Integer(characters.count() as i64)),
        ("UPPER", []) => text.to_uppercase(),
        ("LOWER", []) => text.to_lowercase(),
        ("TRIM", []) => text.trim_matches(' ').to_owned(),
        ("LTRIM", []) => text.trim_start_matches(' ').to_owned(),
        ("RTRIM", []) => text.trim_end_matches(' ').to_owned(),
        ("LEFT", [Integer(count)]) => characters.take(size(count)?).collect(),
        ("RIGHT", [Integer(count)]) => characters
            .skip(text.chars().count().saturating_sub(size(count)?))
            .collect(),
        ("SUBSTRING", [Integer(start), Integer(count)]) => characters
            .skip(size(start)?.checked_sub(1)?)
            .take(size(count)?)
            .collect(),
        ("REPLACE", [Text(old), Text(new)]) => {
            let fits = text.matches(old).count().saturating_mul(new.len()) <= LONGEST_TEXT;
            (fits && !old.is_empty()).then(|| text.replace(old, new))?
        }
        _ => return None,
    }))
}
