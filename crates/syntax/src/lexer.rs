//! Text to tokens. The rules for escapes and dropped line breaks are T4's.

use bscript_source::{Code, Fault, Severity};
use logos::Logos;
use memchr::memmem;

use crate::{Input, tree::Range};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Text,
    Statement,
    Expression,
    Members,
    Comment,
    DirectiveStart,
    DirectiveEnd,
    Name,
    Equals,
    Value,
    Stray,
}

/// What is found outside nuggets.
#[derive(Logos)]
enum Outer {
    #[regex(r"[^<\\]+")]
    #[token("<")]
    Text,
    #[regex(r"\\+")]
    Backslashes,
    #[token("<#", |_| Token::Statement)]
    #[token("<#=", |_| Token::Expression)]
    #[token("<#+", |_| Token::Members)]
    #[token("<#*", |_| Token::Comment)]
    #[token("<#@", |_| Token::DirectiveStart)]
    Open(Token),
}

/// What is found inside a directive. A backslash in a value is a plain character.
#[derive(Logos)]
#[logos(skip r"[ \t\r\n\u{a0}]+")]
enum Inner {
    #[regex("[A-Za-z_][A-Za-z0-9_]*", |_| Token::Name)]
    #[token("=", |_| Token::Equals)]
    #[regex(r#""[^"]*""#, |_| Token::Value)]
    #[regex("'[^']*'", |_| Token::Value)]
    Known(Token),
}

pub fn tokenize(input: &mut Input) -> Vec<(usize, Token, usize)> {
    let mut scanner = Scanner {
        outer: Outer::lexer(input.text),
        last_close: input.text.rfind("#>"),
        last_comment_close: input.text.rfind("*#>"),
        close: None,
        input,
        tokens: Vec::new(),
    };
    while let Some(found) = scanner.outer.next() {
        match found {
            Ok(Outer::Text) | Err(()) => scanner.text(scanner.outer.span()),
            Ok(Outer::Backslashes) => scanner.backslashes(),
            Ok(Outer::Open(token)) => scanner.nugget(token),
        }
    }
    scanner.tokens
}

struct Scanner<'i, 'a> {
    input: &'i mut Input<'a>,
    outer: logos::Lexer<'a, Outer>,
    tokens: Vec<(usize, Token, usize)>,
    // These keep a file of many unclosed nuggets from being searched to its end for each one.
    last_close: Option<usize>,
    last_comment_close: Option<usize>,
    close: Option<usize>,
}

impl Scanner<'_, '_> {
    fn push(&mut self, token: Token, range: Range) {
        self.tokens.push((range.start, token, range.end));
    }

    fn text(&mut self, range: Range) {
        match self.tokens.last_mut() {
            _ if range.is_empty() => {}
            Some((_, Token::Text, end)) if *end == range.start => *end = range.end,
            _ => self.push(Token::Text, range),
        }
    }

    /// Before a delimiter each pair of backslashes prints one, and an odd one escapes it.
    fn backslashes(&mut self) {
        let run = self.outer.span();
        let rest = self.outer.remainder();
        if !rest.starts_with("<#") && !rest.starts_with("#>") {
            return self.text(run);
        }
        self.text(run.start..run.start + run.len() / 2);
        if run.len() % 2 == 1 {
            self.outer.bump(2);
            self.text(run.end..run.end + 2);
            if let Some(code) = rest.strip_prefix("<#=") {
                self.warn_if_a_path(run.end, code);
            }
        }
    }

    /// `D:\Drop\<#= name #>` is a path that forgot to double its backslash: someone who wants the
    /// nugget as text escapes its end too.
    fn warn_if_a_path(&mut self, opener: usize, code: &str) {
        let before = self.input.text[..opener].trim_end_matches('\\');
        let follows_a_name = before.ends_with("#>")
            || before.ends_with(|last: char| last.is_alphanumeric() || ":._$".contains(last));
        let end = code.find(['#', '\n']).unwrap_or(code.len());
        let (code, rest) = code.split_at(end);
        if follows_a_name && rest.starts_with("#>") && !code.ends_with('\\') {
            let span = self.input.span(&(opener - 1..opener + 3));
            let message = "the backslash makes this `<#=` plain text, so the nugget does not run";
            self.input.diagnostics.push(
                Fault::new(Code::TemplateSyntax, message)
                    .hint("write `\\\\<#=` for a backslash and then a value")
                    .hint("to keep the nugget as text, end it with `\\#>`")
                    .at(span)
                    .severity(Severity::Warning),
            );
        }
    }

    fn nugget(&mut self, token: Token) {
        let opener = self.outer.span();
        let closer = if token == Token::Comment { "*#>" } else { "#>" };
        let end = match self.find_end(token, opener.end) {
            Ok(end) => {
                self.outer.bump(end - opener.end + closer.len());
                if token != Token::Expression {
                    self.drop_line_break();
                } else if self.input.slice(&(opener.end..end)).trim().is_empty() {
                    let at = opener.start..end + closer.len();
                    let hint = "put an expression in it, or remove it";
                    let message = "this `<#= #>` has nothing to print";
                    self.input.error(Code::TemplateSyntax, &at, message, hint);
                }
                end..end + closer.len()
            }
            Err(resume) => {
                self.outer.bump(resume - opener.end);
                let message = format!("this `{}` is never closed", self.input.slice(&opener));
                let hint = format!("end it with `{closer}`, or write `\\<#` for a literal `<#`");
                self.input
                    .error(Code::TemplateSyntax, &opener, message, hint);
                if token == Token::DirectiveStart {
                    return;
                }
                resume..resume
            }
        };
        if token == Token::DirectiveStart {
            self.directive(opener, end);
        } else {
            self.push(token, opener.end..end.start);
        }
    }

    /// Where the closing delimiter starts or, if it is missing, where to go on reading.
    fn find_end(&mut self, token: Token, start: usize) -> Result<usize, usize> {
        let text = self.input.text;
        let find = |needle: &str| {
            memmem::find(&text.as_bytes()[start..], needle.as_bytes()).map(|at| start + at)
        };
        let next_opener = || find("<#").unwrap_or(text.len());
        if token == Token::Comment {
            let close = self.last_comment_close.filter(|last| *last >= start);
            return close.and_then(|_| find("*#>")).ok_or_else(next_opener);
        }
        if self.close.is_none_or(|close| close < start) {
            let close = self.last_close.filter(|last| *last >= start);
            self.close = close.and_then(|_| find("#>"));
        }
        let close = self.close.ok_or_else(next_opener)?;
        let code = &text[start..close];
        match code.rfind("<#") {
            Some(inner) if !is_quoted(code, inner) => Err(next_opener()),
            _ => Ok(close),
        }
    }

    fn drop_line_break(&mut self) {
        let rest = self.outer.remainder();
        if let Some(line_break) = ["\r\n", "\n"].iter().find(|end| rest.starts_with(**end)) {
            self.outer.bump(line_break.len());
        }
    }

    fn directive(&mut self, opener: Range, closer: Range) {
        let content = opener.end..closer.start;
        self.push(Token::DirectiveStart, opener);
        for (found, at) in Inner::lexer(self.input.slice(&content)).spanned() {
            let token = found.map_or(Token::Stray, |Inner::Known(token)| token);
            self.push(token, content.start + at.start..content.start + at.end);
            // The parser would drop the rest anyway.
            if token == Token::Stray {
                break;
            }
        }
        self.push(Token::DirectiveEnd, closer);
    }
}

/// Whether the `<#` at `opener` stands in a string or a comment of the code. If not, it starts the
/// next nugget, and this one lacks its end.
fn is_quoted(code: &str, opener: usize) -> bool {
    let (before, after) = code.split_at(opener);
    let line = before.rsplit('\n').next().unwrap_or(before);
    let quotes = after.matches('"').count();
    let escaped_quotes = after.matches("\\\"").count() + after.matches("'\"'").count();
    quotes % 2 == 1
        || escaped_quotes > 0
        || after.matches('`').count() % 2 == 1
        || after.contains("*/")
        || line.replace("://", "").contains("//")
}
