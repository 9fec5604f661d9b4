//! The formats that give each diagnostic one line.

use std::fmt::Write;

use crate::{Diagnostic, Location, Severity, Sources};

pub fn short(sources: &Sources, diagnostic: &Diagnostic) -> String {
    let place = diagnostic
        .span
        .map_or_else(|| "bscript".to_owned(), |span| sources.place(span));
    let severity = diagnostic.severity.name();
    format!(
        "{place}: {severity}[{}]: {}\n",
        diagnostic.code,
        one_line(sources, diagnostic)
    )
}

pub fn msbuild(sources: &Sources, diagnostic: &Diagnostic) -> String {
    let place = diagnostic.span.map_or_else(
        || "bscript ".to_owned(),
        |span| {
            let file = sources.get(span.file);
            let Location { line, column } = file.location(span.start as usize);
            format!("{}({line},{column})", file.path().display())
        },
    );
    let category = match diagnostic.severity {
        Severity::Note => "info",
        other => other.name(),
    };
    format!(
        "{place}: {category} {}: {}\n",
        diagnostic.code,
        one_line(sources, diagnostic)
    )
}

fn one_line(sources: &Sources, diagnostic: &Diagnostic) -> String {
    let mut text = diagnostic.message.clone();
    for hint in &diagnostic.hints {
        let _ = write!(text, "; {hint}");
    }
    for label in diagnostic.related() {
        let _ = write!(text, " [{}: {}]", sources.place(label.span), label.message);
    }
    text.replace(char::is_control, " ")
}
