//! Directives, their attributes and their values.

use bscript::syntax::{DIRECTIVES, DirectiveHelp};
use gen_lsp_types::CompletionItemKind;

use super::Name;
use super::vocabulary::Written;
use crate::document::Document;
use crate::document::markup::Tag;
use crate::lines::Range;

fn described(document: &Document, directive: &Tag) -> Option<&'static DirectiveHelp> {
    DIRECTIVES.iter().find(|known| {
        known
            .name
            .eq_ignore_ascii_case(document.slice(&directive.name))
    })
}

pub fn names() -> Vec<Name<'static>> {
    let name =
        |known: &DirectiveHelp| Name::new(known.name, CompletionItemKind::Keyword).help(known.help);
    DIRECTIVES.iter().map(name).collect()
}

pub fn attributes(document: &Document, directive: &Tag, at: &Range) -> Vec<Name<'static>> {
    let written = Written::in_tag(document, directive, at);
    let known = described(document, directive).into_iter();
    let attributes =
        known.flat_map(|known| known.attributes.iter().map(|(name, _)| (name, known.help)));
    attributes
        .filter_map(|(name, help)| Some(written.offer(name)?.help(help)))
        .collect()
}

pub fn values(document: &Document, directive: &Tag, attribute: &str) -> Vec<Name<'static>> {
    let attributes = described(document, directive)
        .into_iter()
        .flat_map(|known| known.attributes);
    let values = attributes
        .filter(|(name, _)| name.eq_ignore_ascii_case(attribute))
        .flat_map(|(_, values)| *values);
    values
        .map(|value| Name::new(*value, CompletionItemKind::EnumMember))
        .collect()
}
