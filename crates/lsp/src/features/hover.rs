//! What the name under the cursor is, and where it is declared.

use gen_lsp_types::{Contents, Hover, Location};

use super::names::{self, Name};
use super::{Context, markdown};
use crate::lines::Range;

fn name_at<'a>(context: &'a Context, offset: usize) -> Option<(Name<'a>, Range)> {
    let cursor = context
        .document
        .cursor(offset)
        .filter(|cursor| !cursor.name.is_empty())?;
    Some((names::written(context, &cursor)?, cursor.name))
}

pub fn help(context: &Context, offset: usize) -> Option<Hover> {
    let (name, range) = name_at(context, offset)?;
    let mut text = format!("`{}`", name.label);
    if !name.detail.is_empty() {
        text = if name.detail.starts_with(&name.label) {
            format!("`{}`", name.detail)
        } else {
            format!("{text}: {}", name.detail)
        };
    }
    if !name.help.is_empty() {
        text += &format!("\n\n{}", name.help);
    }
    let range = Some(context.document.lines.range(&range));
    Some(Hover {
        contents: Contents::MarkupContent(markdown(text)),
        range,
    })
}

pub fn definition(context: &Context, offset: usize) -> Option<Location> {
    let (name, _) = name_at(context, offset)?;
    name.home?.location(context)
}
