//! The language server, driven over its protocol.

mod diagnostics;
mod editor;
mod names;
mod structure;

use serde_json::{Value, json};

use editor::Editor;

fn start(files: &[(&str, &str)]) -> Editor {
    Editor::new(env!("CARGO_BIN_EXE_bscript").as_ref(), files)
}

fn biml(body: &str) -> String {
    format!("<Biml xmlns=\"http://schemas.varigence.com/biml.xsd\">\n{body}\n</Biml>\n")
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

/// One field of each item, as text.
fn each<'a>(items: impl IntoIterator<Item = &'a Value>, field: &str) -> Vec<String> {
    items
        .into_iter()
        .map(|item| item[field].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn survives_bad_requests_and_shuts_down() {
    let mut editor = start(&[]);
    assert_eq!(
        editor.request("textDocument/unknown", json!({}))["error"],
        -32601
    );
    assert_eq!(
        editor.request("textDocument/hover", json!({}))["error"],
        -32602
    );
    editor.notify("textDocument/didOpen", json!({}));
    assert_eq!(
        editor.ask("foldingRange", "closed.biml", json!({})),
        Value::Null
    );
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn answers_at_any_place_in_any_text() {
    let pieces = [
        "<#",
        "<#=",
        "<#+",
        "<#@",
        "<#*",
        "#>",
        "\\",
        "<",
        "</",
        ">",
        "/>",
        "<!--",
        "\"",
        "'",
        "`",
        "${",
        "{",
        "}",
        "(",
        "=",
        ".",
        " ",
        "\r",
        "\n",
        "é",
        "𝄞",
        "<Package",
        " Name=\"",
        "render(",
        "#{",
        ",",
        "property",
        "root",
        "let",
        " ConnectionName=\"",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut editor = start(&[]);
    for _ in 0..400 {
        let mut words: Vec<_> = (0..random.usize(..16))
            .map(|_| random.choice(pieces).unwrap())
            .collect();
        words.insert(random.usize(..=words.len()), "‸");
        let text = words.concat();
        let at = editor.type_in("main.biml", &text);
        for feature in [
            "completion",
            "hover",
            "definition",
            "documentSymbol",
            "foldingRange",
            "semanticTokens/full",
        ] {
            assert!(
                editor
                    .ask(feature, "main.biml", at.clone())
                    .get("error")
                    .is_none(),
                "{text:?}"
            );
        }
    }
}
