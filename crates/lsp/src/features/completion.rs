//! Completion: every name that could stand at the cursor. The editor filters them.

use gen_lsp_types::{
    CompletionItem, CompletionItemTextEdit, Documentation, InsertTextFormat, TextEdit,
};

use super::names::{self, Name};
use super::{Context, markdown};

pub fn items(context: &Context, offset: usize) -> Vec<CompletionItem> {
    let Some(cursor) = context.document.cursor(offset) else {
        return Vec::new();
    };
    let range = context.document.lines.range(&cursor.name);
    let item = |(rank, name): (usize, Name)| {
        let (new_text, format) = match name.around {
            Some((before, after)) if context.takes_snippets => {
                (format!("{before}$0{after}"), InsertTextFormat::Snippet)
            }
            Some((before, "")) => (before, InsertTextFormat::PlainText),
            _ => (name.label.clone(), InsertTextFormat::PlainText),
        };
        CompletionItem {
            label: name.label,
            kind: Some(name.kind),
            detail: Some(name.detail).filter(|detail| !detail.is_empty()),
            documentation: (!name.help.is_empty())
                .then(|| Documentation::MarkupContent(markdown(name.help))),
            sort_text: Some(format!("{rank:06}")),
            insert_text_format: Some(format),
            text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit {
                range,
                new_text,
            })),
            ..CompletionItem::default()
        }
    };
    // An edit may not span lines.
    let names = names::at(context, &cursor)
        .into_iter()
        .filter(|_| range.start.line == range.end.line);
    names.enumerate().map(item).collect()
}
