//! An open file, read just far enough to say what stands at each place in it.
//!
//! Nothing here finds faults: a file that is being typed is nearly always broken, and is read as
//! well as it can be.

pub mod code;
pub mod cursor;
pub mod markup;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bscript::Sources;
use bscript::syntax::{self, Directive, Language, Segment, SegmentKind};
use gen_lsp_types::Uri;

use crate::lines::{Lines, Range};
use code::Token;
use markup::{Markup, Tag};

/// Stands in [`Structure::masked`] for each byte of a `<#= #>`. It can be part of an XML name.
pub const PRINTED: &str = "_";

pub struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    /// `None` for a file read from the disk.
    pub version: Option<i32>,
    pub lines: Lines,
    structure: OnceLock<Structure>,
}

/// What a file is, going by its extension.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Template,
    Code(Language),
    Settings,
}

#[derive(Default)]
pub struct Structure {
    pub segments: Vec<Segment>,
    /// The text with all but its literal parts blanked out, so every offset is the same.
    pub masked: String,
    pub markup: Markup,
    /// Half-typed ones too, which are in no segment.
    pub directives: Vec<Tag>,
    /// The tokens of all the code, in order.
    pub tokens: Vec<Token>,
}

impl Role {
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("rhai") => Self::Code(Language::Rhai),
            Some("cs") => Self::Code(Language::CSharp),
            Some("toml") => Self::Settings,
            _ => Self::Template,
        }
    }
}

impl Document {
    pub fn new(uri: Uri, path: PathBuf, version: Option<i32>, text: String) -> Self {
        let (lines, structure) = (Lines::new(text), OnceLock::new());
        Self {
            uri,
            path,
            version,
            lines,
            structure,
        }
    }

    pub fn role(&self) -> Role {
        Role::of(&self.path)
    }

    pub fn text(&self) -> &str {
        self.lines.text()
    }

    pub fn slice(&self, range: &Range) -> &str {
        self.text().get(range.clone()).unwrap_or_default()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn structure(&self) -> &Structure {
        self.structure.get_or_init(|| match self.role() {
            Role::Template => Structure::of_template(self.text()),
            Role::Code(Language::Rhai) => Structure {
                tokens: code::tokens(self.text(), 0..self.text().len()),
                ..Structure::default()
            },
            // Other servers know these better.
            Role::Code(_) | Role::Settings => Structure::default(),
        })
    }

    pub fn directives(&self) -> impl Iterator<Item = &Directive> {
        self.structure()
            .segments
            .iter()
            .filter_map(Segment::directive)
    }

    pub fn properties(&self) -> impl Iterator<Item = &syntax::Property> {
        self.directives().filter_map(|directive| match directive {
            Directive::Property(property) => Some(property),
            _ => None,
        })
    }

    /// The extension of a text template's output.
    pub fn text_extension(&self) -> Option<&str> {
        let declared = self.directives().find_map(|directive| match directive {
            Directive::Output { extension } => Some(extension.as_ref()?.value.as_str()),
            _ => None,
        });
        declared.filter(|extension| !matches!(*extension, "biml" | "xml"))
    }

    /// The value of a tag's attribute, as written.
    pub fn attribute(&self, tag: &Tag, name: &str) -> Option<Range> {
        let mut attributes = tag.attributes.iter();
        attributes
            .find(|attribute| self.slice(&attribute.name) == name)?
            .value
            .clone()
    }

    /// Whether no nugget stands in this text.
    pub fn is_literal(&self, range: &Range) -> bool {
        self.structure().masked.get(range.clone()) == Some(self.slice(range))
    }

    /// The names of an element and those around it, outermost first.
    pub fn path_to(&self, element: Option<usize>) -> Vec<&str> {
        let around = self.structure().markup.ancestors(element);
        let mut path: Vec<_> = around
            .map(|element| self.slice(&element.tag.name))
            .collect();
        path.reverse();
        path
    }

    /// A segment with its delimiters, as far as they have been typed.
    pub fn whole(&self, segment: &Segment) -> Range {
        whole(self.text(), segment)
    }
}

fn whole(text: &str, segment: &Segment) -> Range {
    let (open, close) = segment.kind.delimiters();
    let content = segment.span.range();
    let is_closed = text[content.end..].starts_with(close);
    content.start - open.len()..content.end + if is_closed { close.len() } else { 0 }
}

impl Structure {
    fn of_template(text: &str) -> Self {
        let file = Sources::default().add("", "");
        let (segments, _) = syntax::parse(file.id(), text);
        let mut structure = Self::default();
        for segment in &segments {
            let whole = whole(text, segment);
            if segment.directive().is_none() {
                structure.skip_to(text, whole.start);
            }
            match segment.kind {
                SegmentKind::Text => structure.masked.push_str(&text[whole]),
                SegmentKind::Expression => structure.masked.push_str(&PRINTED.repeat(whole.len())),
                SegmentKind::Directive(_) => {}
                _ => structure.masked.push_str(&" ".repeat(whole.len())),
            }
            if segment.is_code() {
                structure
                    .tokens
                    .extend(code::tokens(text, segment.span.range()));
            }
        }
        structure.skip_to(text, text.len());
        structure.markup = Markup::read(&structure.masked);
        Self {
            segments,
            ..structure
        }
    }

    /// Between other segments lie directives, escapes and dropped line breaks.
    fn skip_to(&mut self, text: &str, end: usize) {
        let start = self.masked.len();
        for (at, opener) in text[start..end].match_indices("<#@") {
            self.directives
                .push(Tag::directive(&text[..end], start + at + opener.len()));
        }
        self.masked.push_str(&" ".repeat(end - start));
    }
}
