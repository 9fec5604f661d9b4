//! The names that can stand at a cursor. Completion lists them; hover and go-to-definition pick the
//! one that is written there.

mod code;
mod directives;
mod paths;
mod references;
mod types;
mod vocabulary;

use std::collections::HashSet;
use std::path::PathBuf;

use bscript::model::Node;
use bscript::{Sources, model::Word};
use gen_lsp_types::{CompletionItemKind, Location};

use super::Context;
use crate::document::cursor::{Cursor, Place};
use crate::lines::{Lines, Range};

pub struct Name<'a> {
    pub label: String,
    pub kind: CompletionItemKind,
    /// Its type or signature.
    pub detail: String,
    /// In Markdown.
    pub help: String,
    /// What to type before and after the cursor, if that is more than the label.
    pub around: Option<(String, &'static str)>,
    pub home: Option<Home<'a>>,
}

/// Where a name is declared.
pub enum Home<'a> {
    /// In a file as it is now.
    File(PathBuf, Range),
    /// In the files as a run read them.
    Node(Node<'a>, &'a Sources),
}

pub fn at<'a>(context: &'a Context, cursor: &Cursor) -> Vec<Name<'a>> {
    let document = context.document;
    let mut names = match &cursor.place {
        Place::Element {
            parent,
            has_bracket,
        } => vocabulary::elements(document, *parent, *has_bracket),
        Place::EndTag { open } => vocabulary::end_tag(document, *open, &cursor.name),
        Place::Attribute { element } => vocabulary::attributes(document, *element, &cursor.name),
        Place::Value { element, attribute } => vocabulary::values(context, *element, attribute),
        Place::Directive => directives::names(),
        Place::DirectiveAttribute { directive } => {
            directives::attributes(document, directive, &cursor.name)
        }
        Place::DirectiveValue {
            directive,
            attribute,
        } => directives::values(document, directive, attribute),
        Place::Path => paths::entries(context, document.slice(&cursor.name)),
        Place::Property { template } => paths::properties(context, document.slice(template)),
        Place::Item { collection } => references::items(context, collection),
        Place::Variable => code::variables(context, cursor.name.start),
        Place::Member { owner } => code::members(context, *owner),
    };
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.label.clone()));
    names
}

/// The name that is written at the cursor.
pub fn written<'a>(context: &'a Context, cursor: &Cursor) -> Option<Name<'a>> {
    let text = context.document.slice(&cursor.name);
    if let Place::Path = cursor.place {
        return paths::file(context, text);
    }
    let mut names = at(context, cursor);
    let is_end_of = |short: &str, long: &str| {
        long.strip_suffix(short)
            .is_some_and(|start| start.ends_with('.'))
    };
    let is_value = matches!(cursor.place, Place::Value { .. });
    let exact = names.iter().position(|name| name.label == text);
    // A reference may have more of its target's scopes than the label, or fewer.
    let index = exact.or_else(|| {
        names.iter().position(|Name { label, .. }| {
            is_value
                && (label.eq_ignore_ascii_case(text)
                    || is_end_of(text, label)
                    || is_end_of(label, text))
        })
    })?;
    Some(names.swap_remove(index))
}

impl<'a> Name<'a> {
    fn new(label: impl Into<String>, kind: CompletionItemKind) -> Self {
        Self {
            label: label.into(),
            kind,
            detail: String::new(),
            help: String::new(),
            around: None,
            home: None,
        }
    }

    fn detail(self, detail: impl Into<String>) -> Self {
        Self {
            detail: detail.into(),
            ..self
        }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: help.into(),
            ..self
        }
    }

    fn home(self, home: Home<'a>) -> Self {
        Self {
            home: Some(home),
            ..self
        }
    }

    /// An attribute, which is typed with its `=""` unless it has a value already.
    fn attribute(label: &str, has_value: bool) -> Self {
        let around = (!has_value).then(|| (format!("{label}=\""), "\""));
        Self {
            around,
            ..Self::new(label, CompletionItemKind::Property)
        }
    }
}

impl Home<'_> {
    pub fn location(&self, context: &Context) -> Option<Location> {
        let workspace = context.workspace;
        match self {
            Self::File(path, range) => {
                let read = || Some(workspace.read(path)?.lines.range(range));
                let range = if range.end == 0 {
                    Default::default()
                } else {
                    read()?
                };
                Some(Location {
                    uri: workspace.uri(path)?,
                    range,
                })
            }
            Self::Node(node, sources) => {
                let span = node.origin_of(Word::Name)?.span;
                let file = sources.get(span.file);
                let range = Lines::new(file.text().to_owned()).range(&span.range());
                Some(Location {
                    uri: workspace.uri(file.path())?,
                    range,
                })
            }
        }
    }
}
