//! The expressions of `DataTable.Select`, `DataTable.Compute` and `DataView.RowFilter`.

use bscript_source::limits::SCRIPT_NESTING;

use super::cursor::Cursor;

/// An expression whose columns are `C`s.
pub enum Term<C> {
    Null,
    Truth(bool),
    Number(String),
    Text(String),
    Date(String),
    Column(C),
    /// The first operand, then each operator of one precedence with its right operand.
    Chain(Box<Term<C>>, Vec<(&'static str, Term<C>)>),
    /// A function by its name in capitals. `NOT`, `IN` and `IS NULL` are functions too.
    Function(String, Vec<Term<C>>),
}

pub enum Refusal {
    /// The text from where it stopped making sense.
    Syntax(String),
    UnknownColumn(String),
}

type Parsed<T> = Result<T, Refusal>;

const LEVELS: [&[&str]; 5] = [
    &["OR"],
    &["AND"],
    &["<=", ">=", "<>", "=", "<", ">", "LIKE", "NOT LIKE"],
    &["+", "-"],
    &["*", "/", "%"],
];
const COMPARISON: usize = 2;

struct Parser<'a, C> {
    text: Cursor<'a>,
    column: &'a dyn Fn(&str) -> Option<C>,
    depth: usize,
}

pub fn parse<C>(text: &str, column: &dyn Fn(&str) -> Option<C>) -> Parsed<Term<C>> {
    let mut parser = Parser {
        text: Cursor(text),
        column,
        depth: 0,
    };
    let term = parser.level(0)?;
    parser.require(parser.text.0.trim().is_empty())?;
    Ok(term)
}

/// The columns of a sort order such as `Schema, [Row Count] DESC`, and whether each descends.
pub fn parse_order<C>(text: &str, column: &dyn Fn(&str) -> Option<C>) -> Parsed<Vec<(C, bool)>> {
    let parts = text
        .split(',')
        .map(str::trim)
        .filter(|_| !text.trim().is_empty());
    let key = |part: &str| {
        let (name, descends) = match part.rsplit_once(' ') {
            Some((name, word)) if word.eq_ignore_ascii_case("DESC") => (name.trim(), true),
            Some((name, word)) if word.eq_ignore_ascii_case("ASC") => (name.trim(), false),
            _ => (part, false),
        };
        let name = name
            .strip_prefix('[')
            .and_then(|name| name.strip_suffix(']'))
            .unwrap_or(name);
        Ok((
            column(name).ok_or_else(|| Refusal::UnknownColumn(name.into()))?,
            descends,
        ))
    };
    parts.map(key).collect()
}

impl<C> Parser<'_, C> {
    fn stuck(&self) -> Refusal {
        Refusal::Syntax(self.text.0.trim().to_owned())
    }

    fn require(&self, holds: bool) -> Parsed<()> {
        holds.then_some(()).ok_or_else(|| self.stuck())
    }

    /// Takes these words, or none of them.
    fn words(&mut self, words: &str) -> bool {
        let mut ahead = Cursor(self.text.0);
        let found = words.split(' ').all(|word| ahead.symbol(word));
        if found {
            self.text = ahead;
        }
        found
    }

    fn nested(&mut self, level: usize) -> Parsed<Term<C>> {
        self.depth += 1;
        self.require(self.depth < SCRIPT_NESTING / 2)?;
        let term = self.level(level);
        self.depth -= 1;
        term
    }

    fn level(&mut self, level: usize) -> Parsed<Term<C>> {
        let not = |term| Term::Function("NOT".into(), vec![term]);
        let Some(operators) = LEVELS.get(level) else {
            return self.operand();
        };
        if level == COMPARISON && self.words("NOT") {
            return self.nested(level).map(not);
        }
        let first = self.level(level + 1)?;
        if level == COMPARISON {
            let tests = ["IS NULL", "IS NOT NULL", "IN", "NOT IN"];
            if let Some(test) = tests.into_iter().find(|test| self.words(test)) {
                let mut operands = vec![first];
                if test.ends_with("IN") {
                    operands.extend(self.arguments()?);
                }
                let term = Term::Function(test.replace("NOT ", ""), operands);
                return Ok(if test.contains("NOT") {
                    not(term)
                } else {
                    term
                });
            }
        }
        let mut rest = Vec::new();
        while let Some(operator) = operators.iter().find(|operator| self.words(operator)) {
            rest.push((*operator, self.level(level + 1)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Term::Chain(Box::new(first), rest)
        })
    }

    fn arguments(&mut self) -> Parsed<Vec<Term<C>>> {
        let mut arguments = Vec::new();
        while self.words(if arguments.is_empty() { "(" } else { "," }) {
            arguments.push(self.nested(0)?);
        }
        let closed = !arguments.is_empty() && self.words(")");
        self.require(closed).map(|()| arguments)
    }

    fn until(&mut self, end: char) -> Parsed<String> {
        self.text
            .until(end)
            .map(str::to_owned)
            .ok_or_else(|| self.stuck())
    }

    fn operand(&mut self) -> Parsed<Term<C>> {
        self.text.skip_space();
        let name = if let Some(sign) = ["-", "+"].into_iter().find(|sign| self.words(sign)) {
            let operand = self.nested(LEVELS.len())?;
            return Ok(Term::Chain(
                Box::new(Term::Number("0".into())),
                vec![(sign, operand)],
            ));
        } else if self.words("(") {
            let term = self.nested(0)?;
            let closed = self.words(")");
            return self.require(closed).map(|()| term);
        } else if self.words("'") {
            let mut text = self.until('\'')?;
            while self.text.take("'") {
                text = text + "'" + self.until('\'')?.as_str();
            }
            return Ok(Term::Text(text));
        } else if self.words("#") {
            return self.until('#').map(Term::Date);
        } else if self.words("[") {
            let mut name = self.until(']')?;
            while name.ends_with('\\') && !name.ends_with(r"\\") {
                name.pop();
                name = name + "]" + self.until(']')?.as_str();
            }
            name.replace(r"\\", r"\")
        } else if self.words("`") {
            self.until('`')?
        } else if self
            .text
            .0
            .starts_with(|first: char| first.is_ascii_digit() || first == '.')
        {
            return Ok(Term::Number(
                self.text
                    .take_while(|c| c.is_ascii_alphanumeric() || c == '.')
                    .into(),
            ));
        } else {
            let word = self
                .text
                .take_while(|character| character.is_alphanumeric() || character == '_');
            self.require(!word.is_empty())?;
            match word.to_ascii_uppercase().as_str() {
                "NULL" => return Ok(Term::Null),
                truth @ ("TRUE" | "FALSE") => return Ok(Term::Truth(truth == "TRUE")),
                function if self.text.skip_space().0.starts_with('(') => {
                    return Ok(Term::Function(function.into(), self.arguments()?));
                }
                _ => word.to_owned(),
            }
        };
        (self.column)(&name)
            .map(Term::Column)
            .ok_or(Refusal::UnknownColumn(name))
    }
}
