//! Biml's elements, attributes and values.

use bscript::model::vocabulary::{AttributeDef, ValueType, kinds_at};
use bscript::model::{Kind, Word};
use gen_lsp_types::CompletionItemKind;

use super::{Name, references};
use crate::document::Document;
use crate::document::markup::Tag;
use crate::features::Context;
use crate::lines::Range;

/// What an element can be. In a fragment that lacks its parents, that may be several things.
pub fn kinds_of(document: &Document, element: Option<usize>) -> Vec<Kind> {
    kinds_at(document.path_to(element))
}

pub fn elements(
    document: &Document,
    parent: Option<usize>,
    has_bracket: bool,
) -> Vec<Name<'static>> {
    let name = |word: Word, help: &str| Name {
        around: (!has_bracket).then(|| (format!("<{word}"), "")),
        ..Name::new(word.as_str(), CompletionItemKind::Class).help(help)
    };
    let parents = match parent {
        Some(_) => kinds_of(document, parent),
        // A sub-template or an included file can start with anything.
        None if has_bracket => Kind::all().collect(),
        None => Vec::new(),
    };
    let children = parents
        .iter()
        .flat_map(|kind| kind.children())
        .filter(|child| !child.kind.is_later());
    let root = (parent.is_none() && has_bracket).then(|| name(Word::Biml, Kind::Root.help()));
    root.into_iter()
        .chain(children.map(|child| name(child.name, child.help)))
        .collect()
}

pub fn end_tag(document: &Document, open: Option<usize>, at: &Range) -> Vec<Name<'static>> {
    let help = kinds_of(document, open)
        .first()
        .map_or("", |kind| kind.help());
    let is_closed = document.text()[at.end..].starts_with('>');
    let name = document.path_to(open).pop().map(|name| Name {
        around: (!is_closed).then(|| (format!("{name}>"), "")),
        ..Name::new(name, CompletionItemKind::Class).help(help)
    });
    Vec::from_iter(name)
}

/// The attributes that a tag has, seen from one place in it.
pub struct Written<'a> {
    others: Vec<&'a str>,
    has_value: bool,
}

impl<'a> Written<'a> {
    pub fn in_tag(document: &'a Document, tag: &Tag, at: &Range) -> Self {
        let (here, others): (Vec<_>, Vec<_>) = tag
            .attributes
            .iter()
            .partition(|attribute| attribute.name == *at);
        Self {
            others: others
                .iter()
                .map(|attribute| document.slice(&attribute.name))
                .collect(),
            has_value: here.iter().any(|attribute| attribute.value.is_some()),
        }
    }

    /// The attribute as a name for that place, unless the tag has it elsewhere.
    pub fn offer(&self, name: &str) -> Option<Name<'static>> {
        let is_free = !self
            .others
            .iter()
            .any(|other| other.eq_ignore_ascii_case(name));
        is_free.then(|| Name::attribute(name, self.has_value))
    }
}

pub fn attributes(document: &Document, element: usize, at: &Range) -> Vec<Name<'static>> {
    let written = Written::in_tag(
        document,
        &document.structure().markup.elements[element].tag,
        at,
    );
    let mut all: Vec<_> = kinds_of(document, Some(element))
        .into_iter()
        .flat_map(Kind::attributes)
        .collect();
    all.sort_by_key(|def| !def.required);
    let name = |def: &AttributeDef| {
        Some(
            written
                .offer(def.name.as_str())?
                .detail(describe(def))
                .help(def.help),
        )
    };
    all.into_iter().filter_map(name).collect()
}

fn describe(def: &AttributeDef) -> String {
    match def.default {
        _ if def.required => format!("{}; required", def.value.describe()),
        "" => def.value.describe(),
        default => format!("{}; `{default}` by default", def.value.describe()),
    }
}

pub fn values<'a>(context: &'a Context, element: usize, attribute: &str) -> Vec<Name<'a>> {
    let kinds = kinds_of(context.document, Some(element));
    let defs = kinds
        .iter()
        .filter_map(|kind| kind.attribute(Word::find(attribute)?));
    let values = defs.flat_map(|def| {
        let listed = |values: &[&str]| {
            let name =
                |value: &&str| Name::new(*value, CompletionItemKind::EnumMember).help(def.help);
            values.iter().map(name).collect()
        };
        match def.value {
            ValueType::Boolean => listed(&["true", "false"]),
            ValueType::Enumeration(enumeration) => listed(enumeration.values),
            ValueType::Reference(kind) => references::of_kind(context, element, kind),
            ValueType::Output(kind) => references::outputs(context, element, kind),
            _ => Vec::new(),
        }
    });
    values.collect()
}
