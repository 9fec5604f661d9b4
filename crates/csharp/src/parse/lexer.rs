//! C# text to tokens. Logos finds each token's start; quoted text is read by hand, because an
//! interpolated string holds more code.

use std::ops::Range;

use bscript_source::{Diagnostic, Span, limits};
use logos::Logos;

use super::preprocessor::Preprocessor;
use super::token::{Spanned, Token};
use super::{Parsed, syntax_error};
use crate::tree::Literal;

/// Appends the tokens of `text`, which stands at `span`.
pub fn lex(text: &str, span: Span, tokens: &mut Vec<Spanned>) -> Parsed<()> {
    let mut lexer = Lexer {
        text,
        span,
        at: 0,
        tokens,
        preprocessor: Preprocessor::default(),
    };
    lexer.code(0)?;
    if lexer.preprocessor.is_inside_if() {
        let message = "an `#if` needs its `#endif` in the same nugget or file";
        return Err(lexer.error(message, text.len()..text.len()));
    }
    Ok(())
}

struct Lexer<'a> {
    text: &'a str,
    span: Span,
    at: usize,
    tokens: &'a mut Vec<Spanned>,
    preprocessor: Preprocessor,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn take(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest().starts_with(wanted) && self.take().is_some()
    }

    fn push(&mut self, token: Token, start: usize) {
        self.tokens.push((token, self.span.slice(start..self.at)));
    }

    fn error(&self, message: impl Into<String>, place: Range<usize>) -> Box<Diagnostic> {
        syntax_error(message, self.span.slice(place))
    }

    /// Reads to the end of the text or, inside `holes` interpolations, to the end of the hole.
    fn code(&mut self, holes: usize) -> Parsed<()> {
        let mut brackets = 0usize;
        loop {
            let mut logos = Token::lexer(self.rest());
            let Some(token) = logos.next() else {
                self.at = self.text.len();
                return Ok(());
            };
            let (start, spelling) = (self.at + logos.span().start, logos.slice());
            self.at += logos.span().end;
            let token = match token {
                Err(()) => {
                    return Err(self.error(format!("`{spelling}` is not C#"), start..self.at));
                }
                Ok(Token::Word) if spelling == "global" && self.rest().starts_with("::") => {
                    self.at += 2;
                    continue;
                }
                Ok(Token::Word) => Token::word(spelling),
                Ok(Token::Number) => number(spelling).map(Token::Literal).ok_or_else(|| {
                    self.error(format!("`{spelling}` is not a number"), start..self.at)
                })?,
                Ok(Token::Quote) if spelling == "'" => self.character(start)?,
                Ok(Token::Quote) => {
                    self.string(spelling, start, holes)?;
                    continue;
                }
                Ok(Token::Comment) => {
                    let end = self.rest().find("*/");
                    let unclosed = || self.error("this comment is not closed", start..self.at);
                    self.at += end.ok_or_else(unclosed)? + 2;
                    continue;
                }
                Ok(Token::Preprocessor) => {
                    let used = self
                        .preprocessor
                        .obey(spelling[1..].trim_start(), self.rest());
                    self.at += used.map_err(|message| self.error(message, start..self.at))?;
                    continue;
                }
                Ok(Token::CloseBrace | Token::Colon) if holes > 0 && brackets == 0 => {
                    self.at = start;
                    return Ok(());
                }
                Ok(token) => token,
            };
            brackets =
                (brackets + usize::from(token.opens())).saturating_sub(token.closes().into());
            self.push(token, start);
        }
    }

    fn character(&mut self, start: usize) -> Parsed<Token> {
        let value = match self.take() {
            Some('\\') => Some(self.escape()?),
            other => other.filter(|c| !matches!(c, '\'' | '\n')),
        };
        match value {
            Some(value) if self.eat('\'') => Ok(Token::Literal(Literal::Character(value))),
            _ => Err(self
                .error("single quotes hold exactly one character", start..self.at)
                .hint("put a string in double quotes")
                .into()),
        }
    }

    fn string(&mut self, opening: &str, start: usize, holes: usize) -> Parsed<()> {
        let (verbatim, interpolated) = (opening.contains('@'), opening.contains('$'));
        let opening = start..self.at;
        if interpolated {
            self.push(Token::OpenString, start);
        }
        let mut text = String::new();
        loop {
            match self.take() {
                Some('"') if verbatim && self.eat('"') => text.push('"'),
                Some('"') => break,
                Some('\\') if !verbatim => text.push(self.escape()?),
                Some(brace @ ('{' | '}')) if interpolated && self.eat(brace) => text.push(brace),
                Some('{') if interpolated => {
                    let before = Literal::Text(std::mem::take(&mut text).into());
                    self.push(Token::Literal(before), start);
                    self.hole(holes + 1, verbatim)?;
                }
                Some('}') if interpolated => {
                    let message = "write `}}` for a brace in an interpolated string";
                    return Err(self.error(message, self.at - 1..self.at));
                }
                Some(other) if verbatim || other != '\n' => text.push(other),
                _ => return Err(self.error("this string is not closed", opening)),
            }
        }
        self.push(Token::Literal(Literal::Text(text.into())), start);
        if interpolated {
            self.push(Token::CloseString, self.at - 1);
        }
        Ok(())
    }

    fn hole(&mut self, holes: usize, verbatim: bool) -> Parsed<()> {
        let opening = self.at - 1..self.at;
        if holes > limits::SCRIPT_NESTING {
            let fault = limits::exceeded("nested strings", limits::SCRIPT_NESTING);
            return Err(fault.at(self.span.slice(opening)).into());
        }
        self.push(Token::OpenHole, opening.start);
        self.code(holes)?;
        let mut format = self.eat(':').then(String::new);
        loop {
            match (self.take(), &mut format) {
                (Some('}'), _) => break,
                (Some('\\'), Some(format)) if !verbatim => format.push(self.escape()?),
                (Some(other), Some(format)) if other != '"' => format.push(other),
                _ => return Err(self.error("this `{` is not closed", opening)),
            }
        }
        self.push(Token::CloseHole(format.map(Into::into)), self.at - 1);
        Ok(())
    }

    /// The character that follows a backslash.
    fn escape(&mut self) -> Parsed<char> {
        let start = self.at - 1;
        let value = match self.take() {
            Some(same @ ('\\' | '\'' | '"')) => Some(same),
            Some('0') => Some('\0'),
            Some('a') => Some('\x07'),
            Some('b') => Some('\x08'),
            Some('f') => Some('\x0c'),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('v') => Some('\x0b'),
            Some('x') => self.hex(1, 4).and_then(char::from_u32),
            Some('U') => self.hex(8, 8).and_then(char::from_u32),
            Some('u') => self.hex(4, 4).and_then(|unit| self.utf16(unit)),
            _ => None,
        };
        value.ok_or_else(|| {
            let spelling = self.text.get(start..self.at).unwrap_or_default();
            self.error(format!("`{spelling}` is not an escape"), start..self.at)
                .hint("double the backslash, or put `@` before the string")
                .into()
        })
    }

    fn hex(&mut self, least: usize, most: usize) -> Option<u32> {
        let rest = self.rest();
        let digits = rest.bytes().take(most).take_while(u8::is_ascii_hexdigit);
        let count = Some(digits.count()).filter(|count| *count >= least)?;
        self.at += count;
        u32::from_str_radix(rest.get(..count)?, 16).ok()
    }

    /// The character that starts with this UTF-16 unit, reading its second half if it has one.
    fn utf16(&mut self, unit: u32) -> Option<char> {
        char::from_u32(unit).or_else(|| {
            let low = (self.eat('\\') && self.eat('u')).then(|| self.hex(4, 4))??;
            char::decode_utf16([unit as u16, low as u16]).next()?.ok()
        })
    }
}

fn number(spelling: &str) -> Option<Literal> {
    let text = spelling.replace('_', "").to_ascii_lowercase();
    let (radix, text) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, text.as_str()),
    };
    let digits = text.trim_end_matches(|c: char| !c.is_digit(radix));
    let whole = digits.chars().all(|c| c.is_digit(radix));
    let (int, uint) = (("Int32", i32::MAX as u64), ("UInt32", u32::MAX.into()));
    let (long, ulong) = (("Int64", i64::MAX as u64), ("UInt64", u64::MAX));
    let types: &[_] = match (text.get(digits.len()..)?, whole) {
        ("", true) => &[int, uint, long, ulong],
        ("u", true) => &[uint, ulong],
        ("l", true) => &[long, ulong],
        ("ul" | "lu", true) => &[ulong],
        (suffix, _) => {
            let ty = match (suffix, radix) {
                ("" | "d", 10) => "Double",
                ("f", 10) => "Single",
                ("m", 10) => "Decimal",
                _ => return None,
            };
            digits.parse().ok().filter(|real: &f64| real.is_finite())?;
            let zero = if digits.starts_with('.') { "0" } else { "" };
            return Some(Literal::Number(format!("{zero}{digits}").into(), ty));
        }
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    let (ty, _) = types.iter().find(|(_, most)| value <= *most)?;
    Some(Literal::Number(value.to_string().into(), ty))
}
