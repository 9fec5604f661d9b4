//! Cuts a BimlScript template into text, nuggets and directives.
//!
//! A *nugget* is anything between `<#` and `#>`. This crate knows neither XML nor the languages
//! inside nuggets. It always returns segments, however broken the text, so the compiler and the
//! editor share it.

#![deny(missing_docs)]

mod attributes;
mod directive;
mod lexer;
mod reader;
mod segment;
#[cfg(test)]
mod tests;
mod tree;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    template
);

use bscript_source::{Code, Diagnostic, Fault, FileId, Span};
use lalrpop_util::ParseError;

pub use directive::{
    DIRECTIVES, Directive, DirectiveHelp, Global, GlobalLocation, GlobalScope, Language, Property,
    Spanned, Template,
};
pub use segment::{Segment, SegmentKind};

use lexer::Token;
use tree::{Item, Range};

/// Parses a template into its segments, in order, and every fault found on the way.
pub fn parse(file: FileId, text: &str) -> (Vec<Segment>, Vec<Diagnostic>) {
    let mut input = Input {
        file,
        text,
        diagnostics: Vec::new(),
    };
    let tokens = lexer::tokenize(&mut input);
    let mut recovered = Vec::new();
    let parsed = template::TemplateParser::new().parse(&mut recovered, tokens);
    for recovery in recovered {
        input.report_unexpected(recovery.error);
    }
    let items = parsed.unwrap_or_else(|error| {
        input.report_unexpected(error);
        Vec::new()
    });
    let segments = items
        .into_iter()
        .filter_map(|item| input.segment(item))
        .collect();
    input
        .diagnostics
        .sort_by_key(|found| found.span.map(|span| span.start));
    (segments, input.diagnostics)
}

/// The file being parsed, and the faults found in it so far.
struct Input<'a> {
    file: FileId,
    text: &'a str,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Input<'a> {
    fn span(&self, range: &Range) -> Span {
        Span::new(self.file, range.clone())
    }

    fn slice(&self, range: &Range) -> &'a str {
        &self.text[range.clone()]
    }

    fn error(
        &mut self,
        code: Code,
        at: &Range,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) {
        let fault = Fault::new(code, message).hint(hint);
        self.diagnostics.push(fault.at(self.span(at)));
    }

    /// Reports a word in a directive that is none of the `known` ones.
    fn unknown(&mut self, at: &Range, message: String, known: impl Iterator<Item = &'static str>) {
        let known: Vec<_> = known.collect();
        let mut fault = Fault::new(Code::BadDirective, message).suggest(self.slice(at), &known);
        if fault.suggestion.is_none() {
            fault = fault.hint(format!("expected one of `{}`", known.join("`, `")));
        }
        self.diagnostics.push(fault.at(self.span(at)));
    }

    fn segment(&mut self, item: Item) -> Option<Segment> {
        let (kind, content) = match item {
            Item::Plain(kind, content) => (kind, content),
            Item::Directive {
                content,
                name,
                attributes,
            } => {
                let directive = reader::read(self, &name, attributes)?;
                (SegmentKind::Directive(Box::new(directive)), content)
            }
            Item::Broken => return None,
        };
        Some(Segment {
            kind,
            span: self.span(&content),
        })
    }

    fn report_unexpected(&mut self, error: ParseError<usize, Token, std::convert::Infallible>) {
        let (at, expected) = match error {
            ParseError::UnrecognizedToken {
                token: (start, _, end),
                expected,
            } => (start..end, expected),
            ParseError::ExtraToken {
                token: (start, _, end),
            } => (start..end, Vec::new()),
            ParseError::InvalidToken { location }
            | ParseError::UnrecognizedEof { location, .. } => (location..location, Vec::new()),
        };
        let wanted = |token: &str| expected.iter().any(|name| name.trim_matches('"') == token);
        let message = if wanted("value") {
            "expected a value in quotes"
        } else if wanted("=") {
            "expected `=` after the attribute's name"
        } else if wanted("#>") {
            "expected an attribute or `#>`"
        } else {
            "expected the name of a directive"
        };
        let hint = "a directive looks like `<#@ include file=\"part.biml\" #>`";
        self.error(Code::TemplateSyntax, &at, message, hint);
    }
}
