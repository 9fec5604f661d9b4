//! The values of the expressions in `Select`, `Compute` and `RowFilter`. NULL is `()`.

use std::cmp::Ordering;

use super::column::{Column, convert};
use super::row::Entry;
use super::table::Table;
use crate::notation::collation;
use crate::notation::number_parse::style;
use crate::notation::row_filter::{self, Refusal};
use crate::prelude::*;
use crate::values::number::{Operator, Overflow};
use crate::values::order::Comparer;
use crate::values::types::TypeOf;
use crate::values::{operators, show};

pub type Term = row_filter::Term<Rc<Column>>;

/// Reads an expression or a sort order over a table's columns.
pub fn parse<T>(
    table: &Table,
    text: &str,
    parser: impl Fn(&str, &dyn Fn(&str) -> Option<Rc<Column>>) -> std::result::Result<T, Refusal>,
) -> Result<T> {
    let header = table.header.borrow();
    parser(text, &|name| header.named(name).cloned()).map_err(|refusal| match refusal {
        Refusal::Syntax(rest) if rest.is_empty() => throw(
            "SyntaxErrorException",
            format!("The expression `{text}` ends too soon."),
        ),
        Refusal::Syntax(rest) => throw(
            "SyntaxErrorException",
            format!("Cannot interpret `{rest}` in the expression `{text}`."),
        ),
        Refusal::UnknownColumn(name) => header.unknown(
            &name,
            "EvaluateException",
            &format!("Cannot find column [{name}]."),
        ),
    })
}

/// A table ignores spaces at the end of text, and by default letter case.
pub fn significant(text: &str) -> &str {
    text.trim_end_matches([' ', '\u{3000}'])
}

/// The order of two cells of one type. NULL comes first.
pub fn order(call: &mut Call, table: &Table, left: &Value, right: &Value) -> Result<Ordering> {
    match (left.string(), right.string()) {
        (Some(left), Some(right)) if left == right => Ok(Ordering::Equal),
        (Some(left), Some(right)) => Ok(collation::compare(
            significant(&left),
            significant(&right),
            !table.minds_case.get(),
        )),
        _ => Comparer::Natural.compare(call, left, right),
    }
}

/// The rows that an expression is about.
pub struct Scope<'a> {
    pub table: &'a Table,
    /// Where columns are read. `Compute` has none.
    pub row: Option<&'a Entry>,
    /// What aggregates run over. `None` is the whole table.
    pub group: Option<&'a [Rc<Entry>]>,
}

fn refused(message: impl Into<String>) -> Error {
    throw("EvaluateException", message)
}

fn mismatched(operator: &str, left: &Value, right: &Value) -> Error {
    let [left, right] = [left, right].map(|value| TypeOf::of_value(value).full_name());
    refused(format!(
        "Cannot perform '{operator}' operation on {left} and {right}."
    ))
}

/// `None` for NULL.
pub fn truth(value: &Value) -> Result<Option<bool>> {
    let spelt = || {
        value
            .string()
            .and_then(|text| text.trim().to_ascii_lowercase().parse().ok())
    };
    match value.as_bool().ok().or_else(spelt) {
        None if !value.is_unit() => Err(refused(
            "Filter expression does not evaluate to a Boolean term.",
        )),
        truth => Ok(truth),
    }
}

fn literal(digits: &str) -> Result {
    let kinds: &[Kind] = match digits {
        _ if digits.contains(['e', 'E']) => &[Kind::Double],
        _ if digits.contains('.') => &[Kind::Decimal, Kind::Double],
        _ => &[Kind::Int32, Kind::Int64, Kind::Decimal, Kind::Double],
    };
    let number = kinds
        .iter()
        .find_map(|&kind| Number::parse(digits, kind, Some(style::FLOAT)).ok());
    number.map(Number::into_value).ok_or_else(|| {
        throw(
            "SyntaxErrorException",
            format!("Cannot interpret `{digits}` as a number."),
        )
    })
}

impl Scope<'_> {
    pub fn value(&self, call: &mut Call, term: &Term) -> Result {
        match term {
            Term::Null => ok(()),
            Term::Truth(truth) => ok(*truth),
            Term::Number(digits) => literal(digits),
            Term::Text(text) => ok(text.as_str()),
            Term::Date(text) => crate::system::parse_date(call, text).map(handle),
            Term::Column(column) => self
                .row
                .map(|row| row.cell(column))
                .ok_or_else(|| refused("Cannot evaluate an expression that is not an aggregate.")),
            Term::Chain(first, rest) => {
                rest.iter()
                    .try_fold(
                        self.value(call, first)?,
                        |left, (operator, right)| match *operator {
                            "AND" | "OR" => self.connect(call, &left, *operator == "OR", right),
                            _ => self
                                .value(call, right)
                                .and_then(|right| self.apply(call, &left, operator, &right)),
                        },
                    )
            }
            Term::Function(name, arguments) => self.function(call, name, arguments),
        }
    }

    /// `AND` and `OR`, each of which one operand can decide. As in .NET, NULL on the left of `AND`
    /// makes NULL whatever follows, and NULL beside `OR` gives the other operand.
    fn connect(&self, call: &mut Call, left: &Value, is_or: bool, right: &Term) -> Result {
        match truth(left)? {
            Some(truth) if truth == is_or => ok(truth),
            None if !is_or => ok(()),
            left => ok(truth(&self.value(call, right)?)?.or(left.filter(|_| is_or))),
        }
    }

    fn apply(&self, call: &mut Call, left: &Value, operator: &str, right: &Value) -> Result {
        if left.is_unit() || right.is_unit() {
            return ok(());
        }
        let arithmetic = match operator {
            "+" => Operator::Add,
            "-" => Operator::Subtract,
            "*" => Operator::Multiply,
            "/" => Operator::Divide,
            "%" => Operator::Remainder,
            "LIKE" | "NOT LIKE" => {
                let (text, pattern) = left
                    .string()
                    .zip(right.string())
                    .ok_or_else(|| mismatched("Like", left, right))?;
                return ok(
                    is_like(significant(&text), &pattern, self.table.minds_case.get())?
                        == (operator == "LIKE"),
                );
            }
            _ => {
                let order = self.compare(call, left, operator, right)?;
                return ok(operator.contains(if order.is_lt() {
                    '<'
                } else if order.is_gt() {
                    '>'
                } else {
                    '='
                }));
            }
        };
        let operands = match (Number::of(left), Number::of(right)) {
            (Some(one), Some(other))
                if arithmetic == Operator::Divide
                    && one.kind().is_integer()
                    && other.kind().is_integer() =>
            {
                [one.to_f64().into(), other.to_f64().into()]
            }
            (None, _) | (_, None)
                if arithmetic != Operator::Add && (left.is_string() || right.is_string()) =>
            {
                let number = |call: &mut Call, value| {
                    convert(call, value, &TypeOf::named("Double"))
                        .map_err(|_| mismatched(operator, left, right))
                };
                [number(call, left)?, number(call, right)?]
            }
            _ => [left.clone(), right.clone()],
        };
        operators::binary(call, &operands, arithmetic, Overflow::Throws)
    }

    /// Text is read as the other operand's type, and a number as a boolean.
    pub fn compare(
        &self,
        call: &mut Call,
        left: &Value,
        operator: &str,
        right: &Value,
    ) -> Result<Ordering> {
        let gives_way = |one: &Value, other: &Value| {
            one.is_string() && !other.is_string() || other.is_bool() && Number::of(one).is_some()
        };
        let mut adapted = |one: &Value, other| {
            if gives_way(one, other) {
                convert(call, one, &TypeOf::of_value(other))
            } else {
                Ok(one.clone())
            }
        };
        let pair = adapted(left, right).and_then(|one| Ok((one, adapted(right, left)?)));
        let (one, other) = pair.map_err(|_| mismatched(operator, left, right))?;
        order(call, self.table, &one, &other)
    }

    fn function(&self, call: &mut Call, name: &str, arguments: &[Term]) -> Result {
        match (name, arguments) {
            ("IIF", [test, yes, no]) => {
                let holds = truth(&self.value(call, test)?)? == Some(true);
                return self.value(call, if holds { yes } else { no });
            }
            ("COUNT" | "SUM" | "AVG" | "MIN" | "MAX", [Term::Column(column)]) => {
                return self.aggregate(call, name, column);
            }
            _ => {}
        }
        let values: Vec<_> = arguments
            .iter()
            .map(|argument| self.value(call, argument))
            .collect::<Result<_>>()?;
        match (name, &values[..]) {
            ("IS NULL", [value]) => ok(value.is_unit()),
            ("ISNULL", [value, otherwise]) => ok(if value.is_unit() { otherwise } else { value }),
            ("NOT" | "IN" | "LEN" | "TRIM" | "SUBSTRING" | "CONVERT" | "ABS", [value, ..])
                if value.is_unit() =>
            {
                ok(())
            }
            ("NOT", [value]) => ok(truth(value)?.map(|truth| !truth)),
            ("IN", [value, choices @ ..]) => {
                for choice in choices.iter().filter(|choice| !choice.is_unit()) {
                    if self.compare(call, value, "=", choice)?.is_eq() {
                        return ok(true);
                    }
                }
                ok(false)
            }
            ("LEN", [text]) => ok(crate::notation::utf16::length(&show::text(call, text)?)),
            ("TRIM", [text]) => ok(show::text(call, text)?.trim()),
            ("SUBSTRING", [text, start, length]) => {
                let size =
                    |value: i64| usize::try_from(value).map_err(|_| exception::out_of_range());
                let (start, length) = (size(start.expect_int()? - 1)?, size(length.expect_int()?)?);
                let units: Vec<_> = show::text(call, text)?.encode_utf16().collect();
                let part = units
                    .get(start..)
                    .map(|rest| String::from_utf16(&rest[..length.min(rest.len())]));
                ok(part.transpose().map_err(|_| exception::half_a_pair())?)
            }
            ("CONVERT", [value, target]) => convert(
                call,
                value,
                &TypeOf::named(target.expect_text()?.trim_start_matches("System.")),
            ),
            ("ABS", [number]) if Number::of(number).is_some_and(|number| number.to_f64() < 0.0) => {
                operators::negate(number)
            }
            ("ABS", [number]) => ok(number),
            _ => Err(unsupported(format!(
                "`{name}` with {} arguments in a table's expression",
                values.len()
            ))),
        }
    }

    fn aggregate(&self, call: &mut Call, name: &str, column: &Column) -> Result {
        let entries = self
            .group
            .map_or_else(|| self.table.entries(), <[_]>::to_vec);
        let cells: Vec<_> = entries
            .iter()
            .map(|entry| entry.cell(column))
            .filter(|cell| !cell.is_unit())
            .collect();
        let Some((first, rest)) = cells.split_first().filter(|_| name != "COUNT") else {
            return ok((name == "COUNT").then_some(cells.len()));
        };
        if matches!(name, "MIN" | "MAX") {
            let better = if name == "MIN" {
                Ordering::Less
            } else {
                Ordering::Greater
            };
            return rest
                .iter()
                .try_fold(first, |best, cell| {
                    Ok(if order(call, self.table, cell, best)? == better {
                        cell
                    } else {
                        best
                    })
                })
                .cloned();
        }
        let number = |cell: &Value| {
            let wrong = || {
                throw(
                    "DataException",
                    format!(
                        "Invalid usage of aggregate function {name}() and Type: {}.",
                        column.type_of().name
                    ),
                )
            };
            Number::of(cell).ok_or_else(wrong)
        };
        let sum = cells
            .iter()
            .try_fold(Number::zero(Kind::Int64), |sum, cell| {
                Ok::<_, Error>(sum.apply(Operator::Add, number(cell)?, Overflow::Throws)?)
            })?;
        match name {
            "SUM" => ok(sum),
            _ => ok(sum
                .apply(
                    Operator::Divide,
                    crate::values::long(cells.len() as i64),
                    Overflow::Throws,
                )?
                .convert(number(first)?.kind())?),
        }
    }
}

/// `*` and `%` may stand at either end of a pattern, and a character in brackets is itself.
fn is_like(text: &str, pattern: &str, minds_case: bool) -> Result<bool> {
    let invalid = || {
        refused(format!(
            "Error in Like operator: the string pattern '{pattern}' is invalid."
        ))
    };
    let wildcards = ['*', '%'];
    let body = pattern.trim_start_matches(wildcards);
    let (mut wanted, mut characters) = (String::new(), body.trim_end_matches(wildcards).chars());
    while let Some(character) = characters.next() {
        wanted.push(match character {
            '[' => characters
                .next()
                .filter(|_| characters.next() == Some(']'))
                .ok_or_else(invalid)?,
            '*' | '%' => return Err(invalid()),
            plain => plain,
        });
    }
    let fold = |text: &str| {
        if minds_case {
            text.to_owned()
        } else {
            collation::to_upper(text)
        }
    };
    let (text, wanted) = (fold(text), fold(&wanted));
    Ok(
        match (body.len() < pattern.len(), body.ends_with(wildcards)) {
            (true, true) => text.contains(&wanted),
            (true, false) => text.ends_with(&wanted),
            (false, true) => text.starts_with(&wanted),
            (false, false) => text == significant(&wanted),
        },
    )
}
