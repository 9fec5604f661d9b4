//! Other files: their paths, and the properties of a template.

use std::path::PathBuf;

use bscript::Disk;
use bscript::metadata::Files;
use bscript::syntax::Property;
use gen_lsp_types::CompletionItemKind;

use super::{Home, Name};
use crate::document::{Document, Role};
use crate::features::Context;

pub fn resolve(from: &Document, written: &str) -> PathBuf {
    Disk::everywhere().resolve(from.folder(), written)
}

/// What is in the folder that has been typed so far.
pub fn entries(context: &Context, written: &str) -> Vec<Name<'static>> {
    let folder = written.trim_end_matches(|last| last != '/' && last != '\\');
    let entries = Disk::everywhere()
        .list(&resolve(context.document, folder))
        .unwrap_or_default();
    let visible = entries
        .into_iter()
        .filter(|entry| !entry.name.starts_with('.'));
    let name = |entry: bscript::metadata::Entry| match entry.is_folder {
        true => Name::new(
            format!("{folder}{}/", entry.name),
            CompletionItemKind::Folder,
        ),
        false => Name::new(format!("{folder}{}", entry.name), CompletionItemKind::File),
    };
    visible.map(name).collect()
}

pub fn file(context: &Context, written: &str) -> Option<Name<'static>> {
    let path = resolve(context.document, written);
    (path.is_file() || context.workspace.documents.contains_key(&path)).then_some(())?;
    let listed = properties(context, written).into_iter();
    let help: String = listed
        .map(|property| format!("- `{}`: {}\n", property.label, property.detail))
        .collect();
    Some(
        Name::new(written, CompletionItemKind::File)
            .help(help)
            .home(Home::File(path, 0..0)),
    )
}

/// The properties of the template at this path.
pub fn properties(context: &Context, written: &str) -> Vec<Name<'static>> {
    let path = resolve(context.document, written);
    let is_template = Role::of(&path) == Role::Template
        && path
            .extension()
            .is_some_and(|own| own.eq_ignore_ascii_case("biml"));
    let template = is_template.then(|| context.workspace.read(&path)).flatten();
    let names = template
        .iter()
        .flat_map(|template| template.properties().map(|found| property(template, found)));
    names.collect()
}

pub fn property(template: &Document, property: &Property) -> Name<'static> {
    let type_name = property
        .type_name
        .as_ref()
        .map_or("property", |written| &written.value);
    let detail = match &property.default {
        Some(default) => format!("{type_name}; `{}` by default", default.value),
        None if property.required => format!("{type_name}; required"),
        None => format!("{type_name}; optional"),
    };
    let home = Home::File(template.path.clone(), property.name.span.range());
    Name::new(&property.name.value, CompletionItemKind::Property)
        .detail(detail)
        .home(home)
}
