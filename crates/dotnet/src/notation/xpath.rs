//! The syntax of XPath 1.0, without variables.

use bscript_source::limits::SCRIPT_NESTING;

use super::cursor::Cursor;

pub enum Term {
    Number(f64),
    Text(String),
    Function(String, Vec<Term>),
    /// The first operand, then each operator of one precedence with its right operand.
    Chain(Box<Term>, Vec<(&'static str, Term)>),
    Path(Start, Vec<Step>),
}

pub enum Start {
    Root,
    Here,
    /// A bracketed expression and its predicates.
    Filter(Box<Term>, Vec<Term>),
}

pub struct Step {
    pub axis: String,
    /// A name with any prefix, `*`, or a kind of node such as `text()`.
    pub test: String,
    pub predicates: Vec<Term>,
}

const LEVELS: [&[&str]; 7] = [
    &["or"],
    &["and"],
    &["=", "!="],
    &["<=", ">=", "<", ">"],
    &["+", "-"],
    &["*", "div", "mod"],
    &["|"],
];
const KINDS: [&str; 4] = ["text", "node", "comment", "processing-instruction"];

/// `None` if the text is not XPath.
pub fn parse(text: &str) -> Option<Term> {
    let mut parser = Parser {
        text: Cursor(text),
        depth: 0,
    };
    parser.nested(0).filter(|_| parser.text.0.trim().is_empty())
}

struct Parser<'a> {
    text: Cursor<'a>,
    depth: usize,
}

fn step(axis: &str) -> Step {
    Step {
        axis: axis.into(),
        test: "node()".into(),
        predicates: Vec::new(),
    }
}

impl<'a> Parser<'a> {
    fn nested(&mut self, level: usize) -> Option<Term> {
        self.depth += 1;
        let term = (self.depth < SCRIPT_NESTING / 4).then(|| self.level(level))?;
        self.depth -= 1;
        term
    }

    fn closed(&mut self, bracket: &str) -> Option<Term> {
        self.nested(0).filter(|_| self.text.symbol(bracket))
    }

    fn level(&mut self, level: usize) -> Option<Term> {
        let Some(operators) = LEVELS.get(level) else {
            return self.operand();
        };
        let (first, mut rest) = (self.level(level + 1)?, Vec::new());
        while let Some(operator) = operators.iter().find(|operator| self.text.symbol(operator)) {
            rest.push((*operator, self.level(level + 1)?));
        }
        Some(if rest.is_empty() {
            first
        } else {
            Term::Chain(Box::new(first), rest)
        })
    }

    fn name(&mut self) -> &'a str {
        self.text
            .skip_space()
            .take_while(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':'))
    }

    fn operand(&mut self) -> Option<Term> {
        if self.text.symbol("-") {
            let operand = self.nested(LEVELS.len())?;
            return Some(Term::Chain(
                Box::new(Term::Number(0.0)),
                vec![("-", operand)],
            ));
        }
        if let Some(quote) = self
            .text
            .0
            .chars()
            .next()
            .filter(|first| matches!(first, '"' | '\''))
        {
            self.text.until(quote);
            return self.text.until(quote).map(|text| Term::Text(text.into()));
        }
        if self
            .text
            .0
            .trim_start_matches('.')
            .starts_with(|first: char| first.is_ascii_digit())
        {
            return self
                .text
                .take_while(|c| c.is_ascii_digit() || c == '.')
                .parse()
                .ok()
                .map(Term::Number);
        }
        if self.text.symbol("(") {
            let start = Start::Filter(Box::new(self.closed(")")?), self.predicates()?);
            return self.path(start, Vec::new());
        }
        if self.text.0.starts_with('/') {
            return self.path(Start::Root, Vec::new());
        }
        let before = self.text.0;
        let name = self.name();
        if !KINDS.contains(&name) && !name.contains("::") && self.text.symbol("(") {
            let mut arguments = Vec::new();
            while !self.text.symbol(")") {
                (arguments.is_empty() || self.text.symbol(",")).then_some(())?;
                arguments.push(self.nested(0)?);
            }
            return Some(Term::Function(name.into(), arguments));
        }
        self.text.0 = before;
        let first = self.step()?;
        self.path(Start::Here, vec![first])
    }

    fn path(&mut self, start: Start, mut steps: Vec<Step>) -> Option<Term> {
        while self.text.symbol("/") {
            if self.text.take("/") {
                steps.push(step("descendant-or-self"));
            } else if steps.is_empty() && self.text.skip_space().0.is_empty() {
                break;
            }
            steps.push(self.step()?);
        }
        Some(Term::Path(start, steps))
    }

    fn step(&mut self) -> Option<Step> {
        if self.text.symbol("..") {
            return Some(step("parent"));
        }
        if self.text.symbol(".") {
            return Some(step("self"));
        }
        let usual = if self.text.symbol("@") {
            "attribute"
        } else {
            "child"
        };
        let name = self.name();
        let (axis, name) = name.split_once("::").unwrap_or((usual, name));
        let test = if name.is_empty() || name.ends_with(':') {
            self.text.take("*").then(|| format!("{name}*"))?
        } else if KINDS.contains(&name) && self.text.symbol("(") {
            self.text.symbol(")").then(|| format!("{name}()"))?
        } else {
            name.to_owned()
        };
        Some(Step {
            axis: axis.into(),
            test,
            predicates: self.predicates()?,
        })
    }

    fn predicates(&mut self) -> Option<Vec<Term>> {
        let mut predicates = Vec::new();
        while self.text.symbol("[") {
            predicates.push(self.closed("]")?);
        }
        Some(predicates)
    }
}
