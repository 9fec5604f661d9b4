//! A quick fix for each "did you mean".

use std::collections::HashMap;

use gen_lsp_types::{CodeAction, CodeActionKind, Diagnostic, TextEdit, WorkspaceEdit};

use super::Context;
use crate::document::Document;
use crate::lines::Range;

pub fn actions(context: &Context, asked: gen_lsp_types::Range) -> Vec<CodeAction> {
    let Some(run) = &context.runs.latest else {
        return Vec::new();
    };
    let here = run
        .published
        .get(&context.document.uri)
        .into_iter()
        .flatten();
    here.filter(|found| {
        found.range.start.line <= asked.end.line && asked.start.line <= found.range.end.line
    })
    .filter_map(|found| action(context.document, found))
    .collect()
}

fn action(document: &Document, diagnostic: &Diagnostic) -> Option<CodeAction> {
    let (wrong, right): (String, String) = serde_json::from_value(diagnostic.data.clone()?).ok()?;
    let at = find(document, diagnostic, &wrong)?;
    let edit = |range: Range| TextEdit {
        range: document.lines.range(&range),
        new_text: right.clone(),
    };
    let edits = [Some(at.clone()), end_tag(document, &at)]
        .into_iter()
        .flatten()
        .map(edit)
        .collect();
    Some(CodeAction {
        title: format!("Change `{wrong}` to `{right}`"),
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(vec![diagnostic.clone()]),
        is_preferred: Some(true),
        edit: Some(WorkspaceEdit {
            changes: Some(HashMap::from([(document.uri.clone(), edits)])),
            ..WorkspaceEdit::default()
        }),
        ..CodeAction::default()
    })
}

/// The wrong name as a whole word, from the diagnostic to the end of its line. A name that a script
/// computed is not there, and has no fix.
fn find(document: &Document, diagnostic: &Diagnostic, wrong: &str) -> Option<Range> {
    let start = document.lines.offset(diagnostic.range.start);
    let text =
        document.slice(&(start..document.lines.line(diagnostic.range.end.line as usize).end));
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let (at, _) = text.match_indices(wrong).find(|(at, _)| {
        !text[..*at].ends_with(is_in_word) && !text[at + wrong.len()..].starts_with(is_in_word)
    })?;
    Some(start + at..start + at + wrong.len())
}

/// The name in the end tag of the element whose start tag has this one.
fn end_tag(document: &Document, name: &Range) -> Option<Range> {
    let mut elements = document.structure().markup.elements.iter();
    let element = elements.find(|element| element.tag.name == *name)?;
    let start = element.content.as_ref()?.end + "</".len();
    Some(start..start + name.len()).filter(|end| end.end <= element.end)
}
