//! Runs `tests/rhai/*.txt`. Each line there is `code ==> what it gives`, or for a fault
//! `code ==> code-name: part of the message`.

use std::fs;
use std::path::Path;

use serde_json::json;

const HEAD: &str =
    r#"<#@ template language="Rhai" #><#@ output extension=".txt" #><#@ property name="tables" #>"#;

#[test]
fn each_script_gives_its_result() {
    let tables = json!({ "tables": [
        { "name": "Order", "rows": 20, "columns": [{ "name": "Id", "is_key": true }, { "name": "Total", "is_key": false }] },
        { "name": "Bin", "rows": 3, "columns": [] },
    ] });
    let mut failures = Vec::new();
    for file in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/rhai")).unwrap()
    {
        let cases = fs::read_to_string(file.unwrap().path()).unwrap();
        for line in cases
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with("//"))
        {
            let (code, wanted) = line
                .rsplit_once(" ==>")
                .unwrap_or_else(|| panic!("no result in {line}"));
            let body = if code.contains("<#") {
                code.to_owned()
            } else {
                format!("<#= {code} #>")
            };
            let fault = wanted
                .trim()
                .split_once(": ")
                .and_then(|(name, part)| Some((bscript::Code::named(name)?, part)));
            match (super::render(&format!("{HEAD}{body}"), &tables), fault) {
                (Ok(text), None) if text == wanted.trim() => {}
                (Err(error), Some((code, part)))
                    if error.diagnostics()[0].code == code && error.to_string().contains(part) => {}
                (other, _) => failures.push(format!(
                    "{line}\n    gave {:?}",
                    other.map_err(|error| error.to_string())
                )),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
