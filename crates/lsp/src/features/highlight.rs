//! Semantic tokens. They cover the XML too, for editors that have no grammar for Biml.

use bscript::syntax::{Language, SegmentKind};
use gen_lsp_types::{SemanticToken, SemanticTokens};

use crate::document::Document;
use crate::document::code::{CSHARP_KEYWORDS, Kind, RHAI_KEYWORDS};
use crate::document::markup::Tag;
use crate::lines::{Lines, Range};

#[derive(Clone, Copy, PartialEq)]
enum Colour {
    Keyword,
    String,
    Number,
    Comment,
    Function,
    Variable,
    Property,
    Macro,
    Type,
}

/// The name of each [`Colour`], in the same order.
pub const LEGEND: [&str; 9] = [
    "keyword", "string", "number", "comment", "function", "variable", "property", "macro", "type",
];

/// A colour for each byte. Tokens may not overlap, so nuggets are painted over the XML around them.
struct Canvas(Vec<Option<Colour>>);

pub fn tokens(document: &Document, language: Language) -> SemanticTokens {
    let structure = document.structure();
    let mut canvas = Canvas(vec![None; document.text().len()]);
    for element in &structure.markup.elements {
        canvas.tag(&element.tag, Colour::Type);
    }
    for (name, _) in &structure.markup.end_tags {
        canvas.paint(name.clone(), Some(Colour::Type));
    }
    for comment in &structure.markup.comments {
        canvas.paint(comment.clone(), Some(Colour::Comment));
    }
    for segment in &structure.segments {
        match segment.kind {
            SegmentKind::Text => {}
            SegmentKind::Comment => canvas.paint(document.whole(segment), Some(Colour::Comment)),
            _ => {
                canvas.paint(document.whole(segment), Some(Colour::Macro));
                canvas.paint(segment.span.range(), None);
            }
        }
    }
    for directive in &structure.directives {
        canvas.tag(directive, Colour::Keyword);
    }
    canvas.code(document, language);
    SemanticTokens {
        result_id: None,
        data: canvas.encode(&document.lines),
    }
}

impl Canvas {
    fn paint(&mut self, range: Range, colour: Option<Colour>) {
        self.0[range].fill(colour);
    }

    fn tag(&mut self, tag: &Tag, colour: Colour) {
        self.paint(tag.name.clone(), Some(colour));
        for attribute in &tag.attributes {
            self.paint(attribute.name.clone(), Some(Colour::Property));
            self.paint(
                attribute.value.clone().unwrap_or_default(),
                Some(Colour::String),
            );
        }
    }

    fn code(&mut self, document: &Document, language: Language) {
        let keywords = if language == Language::Rhai {
            RHAI_KEYWORDS
        } else {
            CSHARP_KEYWORDS
        };
        for token in &document.structure().tokens {
            let (before, after) = (
                &document.text()[..token.range.start],
                &document.text()[token.range.end..],
            );
            let is_member = before.ends_with('.') && !before.ends_with("..");
            let colour = match token.kind {
                Kind::Word if !is_member && keywords.contains(&document.slice(&token.range)) => {
                    Colour::Keyword
                }
                Kind::Word if after.starts_with('(') => Colour::Function,
                Kind::Word if is_member => Colour::Property,
                Kind::Word => Colour::Variable,
                Kind::Number => Colour::Number,
                Kind::String => Colour::String,
                Kind::Comment => Colour::Comment,
                Kind::Sign => continue,
            };
            self.paint(token.range.clone(), Some(colour));
        }
    }

    fn encode(&self, lines: &Lines) -> Vec<SemanticToken> {
        let mut tokens = Vec::new();
        let (mut last_line, mut last_column) = (0, 0);
        for line in 0..=lines.line_of(self.0.len()) {
            let (mut at, mut column) = (lines.line(line).start, 0);
            for run in self.0[lines.line(line)].chunk_by(PartialEq::eq) {
                let length = lines.width(at..at + run.len());
                if let Some(colour) = run[0] {
                    tokens.push(SemanticToken {
                        delta_line: (line - last_line) as u32,
                        delta_start: if line == last_line {
                            column - last_column
                        } else {
                            column
                        },
                        length,
                        token_type: colour as u32,
                        token_modifiers_bitset: 0,
                    });
                    (last_line, last_column) = (line, column);
                }
                at += run.len();
                column += length;
            }
        }
        tokens
    }
}
