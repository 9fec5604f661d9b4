//! Precedence climbing, straight into postfix steps.

use std::fmt::Display;
use std::ops::Range;

use bscript_source::{Code, Fault, limits};
use logos::Logos;

use super::functions::{self, FUNCTIONS};
use super::lexer::{Operator, Token, string_value};
use super::{Action, ColumnName, Expression, Name, Step, VariableName, fault};
use crate::dataflow::{DataType, Kind};

type Result<T = ()> = std::result::Result<T, Fault>;

pub fn parse(text: &str, may_assign: bool) -> Result<Expression<'_>> {
    let mut parser = Parser {
        tokens: tokens(text)?,
        next: 0,
        depth: 0,
        expression: Expression {
            text,
            steps: Vec::new(),
            names: Vec::new(),
        },
    };
    if may_assign
        && parser.peek(0) == Some(Token::Variable)
        && parser.peek(1) == Some(Token::Assign)
    {
        parser.primary()?;
        parser.next += 1;
    }
    parser.conditional()?;
    match parser.peek(0) {
        None => Ok(parser.expression),
        Some(_) => Err(parser.expected("an operator")),
    }
}

fn tokens(text: &str) -> Result<Vec<(Token, Range<usize>)>> {
    let spanned = Token::lexer(text).spanned();
    spanned
        .map(|(token, range)| match token {
            Ok(token) => Ok((token, range)),
            Err(()) => Err(stray(text, range.start)),
        })
        .collect()
}

fn stray(text: &str, at: usize) -> Fault {
    let fault = |message| fault(Code::ExpressionSyntax, text, at, message);
    match text[at..].chars().next() {
        Some('"') => fault("this string is not closed").hint(r"write a backslash as `\\`"),
        Some('\'') => fault("SSIS strings take double quotes"),
        Some('[') => fault("this `[` is not closed"),
        Some('@') => fault("expected a variable such as `@[User::Name]`"),
        Some('#') => fault("a column cannot be given by its lineage id").hint("write its name"),
        _ => fault("this character has no meaning in an SSIS expression"),
    }
}

struct Parser<'a> {
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    depth: usize,
    expression: Expression<'a>,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Option<Token> {
        self.tokens.get(self.next + ahead).map(|(token, _)| *token)
    }

    fn range(&self, ahead: usize) -> Range<usize> {
        let end = self.expression.text.len();
        self.tokens
            .get(self.next + ahead)
            .map_or(end..end, |(_, range)| range.clone())
    }

    fn spelling(&self, ahead: usize) -> &'a str {
        &self.expression.text[self.range(ahead)]
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.peek(0) == Some(token);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, token: Token, what: &str) -> Result {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(what))
        }
    }

    fn fault(&self, at: usize, message: impl Display) -> Fault {
        fault(Code::ExpressionSyntax, self.expression.text, at, message)
    }

    fn expected(&self, what: &str) -> Fault {
        let at = self.range(0).start;
        let fault = self.fault(at, format_args!("expected {what}"));
        let after_less = self.expression.text[..at].ends_with('<');
        match self.spelling(0).to_ascii_uppercase().as_str() {
            "=" => fault.hint("compare with `==`"),
            ">" if after_less => fault.hint("write `<>` as `!=`"),
            "AND" => fault.hint("write `&&`, which in XML is `&amp;&amp;`"),
            "OR" => fault.hint("write `||`"),
            _ => fault,
        }
    }

    fn push(&mut self, at: usize, action: Action) {
        self.expression.steps.push(Step { at, action });
    }

    /// A chain of `a ? b : c ? d : e` is read in a loop, as generated ones are long.
    fn conditional(&mut self) -> Result {
        if self.depth == limits::SSIS_EXPRESSION_DEPTH {
            return Err(limits::exceeded(
                "nested parts in an SSIS expression",
                self.depth,
            ));
        }
        self.depth += 1;
        let mut conditions = Vec::new();
        loop {
            let at = self.range(0).start;
            self.binary(1)?;
            if !self.eat(Token::Question) {
                break;
            }
            conditions.push(at);
            self.conditional()?;
            self.expect(Token::Colon, "`:`")?;
        }
        for at in conditions.into_iter().rev() {
            self.push(at, Action::Conditional);
        }
        self.depth -= 1;
        Ok(())
    }

    fn binary(&mut self, weakest: u8) -> Result {
        self.unary()?;
        while let Some(Token::Operator(operator)) = self.peek(0)
            && let Some(precedence) = operator.precedence().filter(|&binds| binds >= weakest)
        {
            let at = self.range(0).start;
            self.next += 1;
            self.binary(precedence + 1)?;
            self.push(at, Action::Binary(operator));
        }
        Ok(())
    }

    fn unary(&mut self) -> Result {
        use Operator::{Complement, Minus, Not, Plus};
        let mut prefixes = Vec::new();
        loop {
            let at = self.range(0).start;
            let action = match self.peek(0) {
                Some(Token::Operator(operator @ (Not | Complement | Minus | Plus))) => {
                    self.next += 1;
                    Action::Unary(operator)
                }
                Some(Token::Open) if self.at_cast() => Action::Cast(self.type_in_parentheses()?),
                _ => break,
            };
            prefixes.push(Step { at, action });
        }
        self.primary()?;
        self.expression.steps.extend(prefixes.into_iter().rev());
        Ok(())
    }

    /// `(DT_LOAD)` can be a column in parentheses, but not with an operand or a comma after it.
    fn at_cast(&self) -> bool {
        let word = self.spelling(1);
        let prefixed = word
            .get(..3)
            .is_some_and(|start| start.eq_ignore_ascii_case("DT_"));
        let operand_follows = self.peek(2) == Some(Token::Close)
            && matches!(
                self.peek(3),
                Some(Token::Word | Token::Bracketed | Token::Variable | Token::Open)
            );
        prefixed
            && (Kind::from_constant(word).is_some()
                || operand_follows
                || self.peek(2) == Some(Token::Comma))
    }

    fn type_in_parentheses(&mut self) -> Result<DataType> {
        self.expect(Token::Open, "`(` and a type, as in `NULL(DT_I4)`")?;
        let (at, word) = (self.range(0).start, self.spelling(0));
        let Some(kind) = Kind::from_constant(word) else {
            let fault = self.fault(at, "expected an SSIS type such as `DT_WSTR`");
            return Err(fault.suggest(word, Kind::constants()));
        };
        self.next += 1;
        let mut data_type = DataType::from(kind);
        let facets = kind.facets();
        let wrong_arguments = |parser: &Self| {
            let names: String = facets.iter().map(|facet| format!(", {facet}")).collect();
            parser.fault(
                at,
                format_args!("this type is written `({}{names})`", kind.constant()),
            )
        };
        for &facet in facets {
            let value = self
                .eat(Token::Comma)
                .then(|| self.spelling(0).parse().ok());
            *data_type.facet_mut(facet) = value.flatten().ok_or_else(|| wrong_arguments(self))?;
            self.next += 1;
        }
        if !self.eat(Token::Close) {
            return Err(wrong_arguments(self));
        }
        Ok(data_type)
    }

    fn primary(&mut self) -> Result {
        let (range, spelling) = (self.range(0), self.spelling(0));
        let at = range.start;
        let is = |keyword: &str| spelling.eq_ignore_ascii_case(keyword);
        let literal = match self.peek(0) {
            Some(Token::Integer) => Kind::I4.into(),
            Some(Token::Real) => Kind::R8.into(),
            Some(Token::Word) if is("TRUE") || is("FALSE") => Kind::Bool.into(),
            Some(Token::String) => {
                let value = string_value(spelling).map_err(|offset| {
                    self.fault(at + offset, "unknown escape in a string")
                        .hint(r"write a backslash as `\\`")
                })?;
                DataType {
                    length: value.encode_utf16().count() as u32,
                    ..Kind::WStr.into()
                }
            }
            Some(Token::Word) if is("NULL") => {
                self.next += 1;
                let data_type = self.type_in_parentheses()?;
                // Its length is 0, as NULL cannot be truncated.
                self.push(at, Action::Literal(data_type.kind.into()));
                return Ok(());
            }
            Some(Token::Word | Token::Bracketed) if self.peek(1) == Some(Token::Open) => {
                return self.call();
            }
            Some(Token::Word | Token::Bracketed) => return self.column(),
            Some(Token::Variable) => {
                self.variable();
                return Ok(());
            }
            Some(Token::Open) => {
                self.next += 1;
                self.conditional()?;
                return self.expect(Token::Close, "an operator or `)`");
            }
            _ => return Err(self.expected("a value")),
        };
        self.next += 1;
        self.push(at, Action::Literal(literal));
        Ok(())
    }

    fn variable(&mut self) {
        let range = self.range(0);
        let full = unbracket(&self.spelling(0)[1..]);
        let variable = match full.split_once("::") {
            Some((namespace, name)) => VariableName {
                namespace: Some(namespace),
                name,
            },
            None => VariableName {
                namespace: None,
                name: full,
            },
        };
        self.next += 1;
        self.push(range.start, Action::Variable);
        self.expression
            .names
            .push((range, Name::Variable(variable)));
    }

    fn column(&mut self) -> Result {
        let mut range = self.range(0);
        let mut column = ColumnName {
            component: None,
            name: unbracket(self.spelling(0)),
        };
        self.next += 1;
        if self.eat(Token::Dot) {
            column = ColumnName {
                component: Some(column.name),
                name: unbracket(self.spelling(0)),
            };
            range.end = self.range(0).end;
            if !self.eat(Token::Word) {
                self.expect(Token::Bracketed, "a column")?;
            }
        }
        self.push(range.start, Action::Column);
        self.expression.names.push((range, Name::Column(column)));
        Ok(())
    }

    fn call(&mut self) -> Result {
        let (range, name) = (self.range(0), unbracket(self.spelling(0)));
        let at = range.start;
        let Some(function) = functions::find(name) else {
            let fault = self.fault(at, format_args!("SSIS has no function `{name}`"));
            return Err(fault.suggest(name, FUNCTIONS.iter().map(|function| function.name)));
        };
        self.expression
            .names
            .push((range, Name::Function(function)));
        self.next += 2;
        let mut given = 0;
        while !self.eat(Token::Close) {
            if given > 0 {
                self.expect(Token::Comma, "`,` or `)`")?;
            }
            self.conditional()?;
            given += 1;
        }
        let wanted = function.parameters.len();
        if given != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format_args!(
                "`{}` takes {wanted} argument{plural}, not {given}",
                function.name
            );
            return Err(self.fault(at, message));
        }
        self.push(at, Action::Call(function));
        Ok(())
    }
}

fn unbracket(name: &str) -> &str {
    let inner = name
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    inner.unwrap_or(name)
}
