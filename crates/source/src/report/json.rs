//! JSON lines and SARIF.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Diagnostic, Label, Sources, Span};

pub fn line(sources: &Sources, diagnostic: &Diagnostic) -> String {
    let with_place = |mut object: Value, span: Option<Span>| {
        let file = span.map(|span| (sources.get(span.file), span));
        let start = file
            .as_ref()
            .map(|(file, span)| file.location(span.start as usize));
        let end = file
            .as_ref()
            .map(|(file, span)| file.location(span.end as usize));
        object["file"] = json!(file.map(|(file, _)| file.path().display().to_string()));
        object["line"] = json!(start.map(|at| at.line));
        object["column"] = json!(start.map(|at| at.column));
        object["end_line"] = json!(end.map(|at| at.line));
        object["end_column"] = json!(end.map(|at| at.column));
        object
    };
    let head = json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
    });
    let mut object = with_place(head, diagnostic.span);
    let related = |label: Label| with_place(json!({ "message": label.message }), Some(label.span));
    object["hints"] = json!(diagnostic.hints);
    object["related"] = diagnostic.related().into_iter().map(related).collect();
    format!("{object}\n")
}

pub fn sarif(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let codes: BTreeSet<_> = diagnostics
        .iter()
        .map(|diagnostic| diagnostic.code)
        .collect();
    let rules = codes.iter().map(
        |code| json!({ "id": code.name(), "fullDescription": { "text": code.explanation() } }),
    );
    let results = diagnostics
        .iter()
        .map(|diagnostic| sarif_result(sources, diagnostic));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "bscript",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules),
            } },
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(results),
        }],
    });
    format!("{log:#}\n")
}

fn sarif_result(sources: &Sources, diagnostic: &Diagnostic) -> Value {
    let location = |span: Span| {
        let file = sources.get(span.file);
        let (start, end) = (
            file.location(span.start as usize),
            file.location(span.end as usize),
        );
        json!({ "physicalLocation": {
            "artifactLocation": { "uri": uri(file.path()) },
            "region": {
                "startLine": start.line, "startColumn": start.column,
                "endLine": end.line, "endColumn": end.column,
            },
        } })
    };
    let related = diagnostic
        .related()
        .into_iter()
        .enumerate()
        .map(|(id, label)| {
            let mut related = location(label.span);
            related["id"] = json!(id);
            related["message"] = json!({ "text": label.message });
            related
        });
    let text = [std::slice::from_ref(&diagnostic.message), &diagnostic.hints]
        .concat()
        .join("\n");
    json!({
        "ruleId": diagnostic.code.name(),
        "level": diagnostic.severity.name(),
        "message": { "text": text },
        "locations": Value::from_iter(diagnostic.span.map(location)),
        "relatedLocations": Value::from_iter(related),
    })
}

/// A relative path stays relative, which is what code-scanning services match against.
fn uri(path: &Path) -> String {
    let text = path.to_string_lossy().replace('\\', "/");
    let mut uri = String::from(match (path.is_absolute(), text.starts_with('/')) {
        (true, true) => "file://",
        (true, false) => "file:///",
        (false, _) => "",
    });
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric()
            || b"/-._~".contains(&byte)
            || byte == b':' && path.is_absolute()
        {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}
