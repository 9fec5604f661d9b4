//! Settles what C# leaves to context, so that the grammar needs one token of look-ahead: types,
//! casts, lambdas, type arguments and the words that are keywords only in some places.

use bscript_source::{Code, Fault, Span};

use super::token::{Modifier, Spanned, Token};
use super::type_reader::TypeReader;
use super::{Parsed, brackets};
use crate::tree::{Binary, TypeName};

#[rustfmt::skip]
const QUERY_WORDS: &[&str] = &[
    "from", "where", "select", "group", "by", "into", "orderby", "join", "let", "on", "equals",
    "ascending", "descending",
];

pub fn resolve(input: &[Spanned]) -> Parsed<Vec<Spanned>> {
    let mut pass = Pass {
        input,
        partners: brackets::pair(input)?,
        at: 0,
        output: Vec::with_capacity(input.len()),
        open: Vec::new(),
        queries: Vec::new(),
        in_heading: false,
    };
    while let Some((token, span)) = input.get(pass.at) {
        pass.step(token, *span)?;
    }
    brackets::bound_chains(&pass.output)?;
    Ok(pass.output)
}

pub(super) struct Pass<'a> {
    pub input: &'a [Spanned],
    pub partners: Vec<usize>,
    pub at: usize,
    output: Vec<Spanned>,
    /// Where each open bracket is in the input.
    pub open: Vec<usize>,
    queries: Vec<Query>,
    /// Between `class` or `enum` and its `{`.
    pub in_heading: bool,
}

/// A query expression that has begun.
struct Query {
    brackets: usize,
    last_word: &'static str,
    /// Each `?` that still waits for its `:`.
    questions: usize,
}

impl<'a> Pass<'a> {
    pub fn token(&self, index: usize) -> Option<&'a Token> {
        self.input.get(index).map(|(token, _)| token)
    }

    /// The token `back` places before the end of the output. The start counts as a `;`.
    pub fn behind(&self, back: usize) -> &Token {
        let found = self.output.iter().rev().nth(back);
        found.map_or(&Token::Semicolon, |(token, _)| token)
    }

    /// Whether the token is a name, and not a word of the query around it.
    pub fn is_name(&self, index: usize) -> bool {
        matches!(self.token(index), Some(Token::Name(name))
            if self.queries.is_empty() || !QUERY_WORDS.contains(&&**name))
    }

    /// The type at `index`, and the index after it.
    pub fn type_at(&self, index: usize) -> Option<(TypeName, usize)> {
        let mut reader = TypeReader::new(self.input, index);
        reader.ty().map(|ty| (ty, reader.at))
    }

    /// The token after the bracket that closes the one at `index`.
    pub fn after_bracket(&self, index: usize) -> Option<&'a Token> {
        self.token(self.partners.get(index)? + 1)
    }

    /// Outputs `token` in place of the input up to `end`.
    pub fn replace(&mut self, token: Token, end: usize) {
        let first = self.input[self.at.min(self.input.len() - 1)].1;
        let last = self.input.get(end.max(self.at + 1) - 1);
        let span = last.map_or(first, |(_, last)| first.to(*last));
        if token.opens() {
            self.open.push(end - 1);
        } else if token.closes() {
            self.open.pop();
        }
        self.output.push((token, span));
        self.at = end;
    }

    fn step(&mut self, token: &Token, span: Span) -> Parsed<()> {
        self.close_queries(token);
        if let Some(construct) = self.unsupported(token) {
            let message = format!("C#'s `{construct}` is not supported");
            return Err(Fault::new(Code::Unsupported, message).at(span).into());
        }
        if self.contextual_word(token).is_none() && self.types().is_none() {
            self.punctuation(token, span);
        }
        Ok(())
    }

    fn unsupported<'t>(&self, token: &'t Token) -> Option<&'t str> {
        match token {
            Token::Keyword(word @ ("extern" | "fixed" | "sizeof" | "stackalloc" | "unsafe")) => {
                Some(word)
            }
            Token::Name(word) if matches!(&**word, "async" | "await") => {
                let next = self.token(self.at + 1);
                matches!(next, Some(Token::Name(_) | Token::Builtin(_))).then_some(word)
            }
            _ => None,
        }
    }

    fn query_word(&self, token: &Token) -> Option<&'static str> {
        let word = QUERY_WORDS.iter().find(|word| token.is_word(word))?;
        (!matches!(self.behind(0), Token::Dot | Token::QuestionDot)).then_some(word)
    }

    fn close_queries(&mut self, token: &Token) {
        while !self.queries.is_empty() {
            let word = self.query_word(token);
            let brackets = self.open.len();
            let Some(query) = self.queries.last_mut().filter(|q| q.brackets == brackets) else {
                return;
            };
            let complete = matches!(query.last_word, "select" | "by");
            let ends = match token {
                Token::Colon if query.questions > 0 => {
                    query.questions -= 1;
                    false
                }
                Token::Semicolon => true,
                Token::Comma | Token::Colon => complete,
                Token::Name(_) => {
                    complete && word.is_some_and(|w| w != "into") && self.behind(0).ends_operand()
                }
                _ => token.closes(),
            };
            if !ends {
                return;
            }
            self.queries.pop();
            self.replace(Token::CloseQuery, self.at);
        }
    }

    fn contextual_word(&mut self, token: &Token) -> Option<()> {
        let Token::Name(word) = token else {
            return None;
        };
        let after_operand = self.behind(0).ends_operand();
        let after_value = after_operand && !matches!(self.behind(0), Token::Type(_));
        let next = self.token(self.at + 1)?;
        let starts_operand = next.opens()
            || matches!(next, Token::Name(_) | Token::Literal(_) | Token::Builtin(_))
            || matches!(next, Token::Bang | Token::Order(_) | Token::Sum(_));
        let keyword = match &**word {
            "from" if self.starts_query_source() => {
                let continues = after_operand || matches!(self.behind(0), Token::CloseBrace);
                if self.queries.is_empty() || !continues {
                    self.replace(Token::OpenQuery, self.at);
                    self.queries.push(Query {
                        brackets: self.open.len(),
                        last_word: "from",
                        questions: 0,
                    });
                }
                "from"
            }
            _ if !self.queries.is_empty() && self.query_word(token).is_some() => {
                let word = self.query_word(token)?;
                self.queries.last_mut()?.last_word = word;
                word
            }
            "where" if self.starts_constraint(after_operand) => return self.skip_constraints(),
            "yield" if matches!(next, Token::Keyword("return" | "break")) => "yield",
            "when" if after_value && starts_operand => "when",
            "when" if matches!(self.behind(0), Token::Keyword("catch")) => "when",
            "not" if self.starts_pattern() && starts_operand => "not",
            "and" if after_operand && starts_operand => "and",
            "or" if after_operand && starts_operand => "or",
            "partial" if matches!(next, Token::Class(_)) => {
                self.replace(Token::Modifier(Modifier::Other), self.at + 1);
                return Some(());
            }
            "var" if matches!(next, Token::Open) && self.deconstructs(self.at + 1) => {
                self.replace(Token::OpenVariables, self.at + 2);
                return Some(());
            }
            _ => return None,
        };
        self.replace(Token::Keyword(keyword), self.at + 1);
        Some(())
    }

    pub fn starts_pattern(&self) -> bool {
        let last = self.behind(0);
        matches!(last, Token::Keyword("is" | "case" | "not" | "and" | "or"))
    }

    fn deconstructs(&self, open: usize) -> bool {
        let next = self.after_bracket(open);
        matches!(next, Some(Token::Assign | Token::Keyword("in")))
    }

    fn starts_query_source(&self) -> bool {
        let variable = |index: usize| {
            matches!(self.token(index), Some(Token::Name(_)))
                && matches!(self.token(index + 1), Some(Token::Keyword("in")))
        };
        variable(self.at + 1)
            || self
                .type_at(self.at + 1)
                .is_some_and(|(_, end)| variable(end))
    }

    fn starts_constraint(&self, after_operand: bool) -> bool {
        after_operand
            && self.is_name(self.at + 1)
            && matches!(self.token(self.at + 2), Some(Token::Colon))
    }

    /// Constraints only ever make a compiler refuse a program.
    fn skip_constraints(&mut self) -> Option<()> {
        let ends =
            |token: &Token| matches!(token, Token::OpenBrace | Token::Arrow | Token::Semicolon);
        let rest = self.input.get(self.at..)?;
        self.at += rest.iter().take_while(|(token, _)| !ends(token)).count();
        Some(())
    }

    fn punctuation(&mut self, token: &Token, span: Span) {
        let next = self.input.get(self.at + 1);
        let touching = next.filter(|(_, at)| at.start == span.end);
        let (token, length) = match (token, touching.map(|(token, _)| token)) {
            (Token::Order(Binary::Greater), Some(Token::Order(Binary::Greater))) => {
                (Token::Shift(Binary::ShiftRight), 2)
            }
            (Token::Order(Binary::Greater), Some(Token::Order(Binary::GreaterOrEqual))) => {
                (Token::Compound(Binary::ShiftRight), 2)
            }
            (Token::Question, Some(Token::OpenBracket)) => (Token::QuestionBracket, 2),
            (Token::Question, _) => {
                let brackets = self.open.len();
                if let Some(query) = self.queries.last_mut() {
                    query.questions += usize::from(query.brackets == brackets);
                }
                (Token::Question, 1)
            }
            (Token::Open, _) if self.starts_lambda() => (Token::OpenLambda, 1),
            (Token::OpenBracket, _) if self.is_attribute() => return self.skip_attribute(),
            (Token::OpenBracket, _) => {
                let rank = TypeReader::new(self.input, self.at).rank();
                rank.map_or((Token::OpenBracket, 1), |rank| {
                    (Token::Rank(rank), rank + 1)
                })
            }
            (Token::Keyword("event"), _) => (Token::Modifier(Modifier::Other), 1),
            // .NET does not promise ever to run a finaliser.
            (Token::Tilde, _) if self.is_finaliser() => {
                return self.at = self.partners[self.at + 4] + 1;
            }
            (Token::BlankText(_), _) if self.cannot_print() => return self.at += 1,
            (Token::Keyword("new"), _) if self.hides_member() => {
                (Token::Modifier(Modifier::Other), 1)
            }
            (Token::Keyword("default"), _) => match self.token(self.at + 1) {
                Some(Token::Open) => (Token::OpenDefault, 2),
                Some(Token::Colon) if !matches!(self.behind(0), Token::Question) => {
                    (Token::DefaultLabel, 2)
                }
                _ => (token.clone(), 1),
            },
            (token, _) => (token.clone(), 1),
        };
        match token {
            Token::Class(_) | Token::Keyword("enum") => self.in_heading = true,
            Token::OpenBrace => self.in_heading = false,
            _ => {}
        }
        self.replace(token, self.at + length);
    }

    fn starts_lambda(&self) -> bool {
        let named =
            self.behind(0).ends_operand() || matches!(self.behind(0), Token::Keyword("when"));
        !named && matches!(self.after_bracket(self.at), Some(Token::Arrow))
    }

    /// Whether this is the indentation of a nugget that continues the statement before it.
    fn cannot_print(&self) -> bool {
        match self.token(self.at + 1) {
            Some(Token::Keyword("else" | "catch" | "finally")) => true,
            Some(Token::Keyword("case" | "default")) => matches!(self.behind(0), Token::OpenBrace),
            Some(Token::OpenBrace) => matches!(self.behind(0), Token::Keyword("try" | "finally")),
            _ => false,
        }
    }

    fn is_finaliser(&self) -> bool {
        use Token::*;
        let ahead = [1, 2, 3, 4].map(|ahead| self.token(self.at + ahead));
        matches!(
            ahead,
            [Some(Name(_)), Some(Open), Some(Close), Some(OpenBrace)]
        )
    }

    fn hides_member(&self) -> bool {
        matches!(self.token(self.at + 1), Some(Token::Modifier(_)))
            || matches!(self.behind(0), Token::Modifier(_))
    }

    fn is_attribute(&self) -> bool {
        use Token::*;
        let starts = matches!(
            self.behind(0),
            Semicolon | OpenBrace | CloseBrace | Open | Comma | Modifier(_)
        );
        let declares = |token: &Token| {
            matches!(
                token,
                Name(_) | Builtin(_) | Modifier(_) | Class(_) | OpenBracket
            ) || matches!(token, Keyword("enum" | "this" | "namespace"))
        };
        starts && self.is_name(self.at + 1) && self.after_bracket(self.at).is_none_or(declares)
    }

    /// Attributes are read only by reflection, which bscript lacks, and by an enum's `ToString`.
    fn skip_attribute(&mut self) {
        let end = self.partners[self.at] + 1;
        let inside = self.input.get(self.at..end).unwrap_or_default();
        let flags =
            |(token, _): &Spanned| token.is_word("Flags") || token.is_word("FlagsAttribute");
        if inside.iter().any(flags) {
            self.replace(Token::Modifier(Modifier::Flags), end);
        } else {
            self.at = end;
        }
    }

    /// Outputs a name that the input spells otherwise.
    pub fn rename(&mut self, name: &str, end: usize) {
        self.replace(Token::Name(name.into()), end);
    }
}
