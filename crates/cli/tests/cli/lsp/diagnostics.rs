use std::fs;

use serde_json::{Value, json};

use super::{Editor, biml, each, range, start};

fn command(editor: &mut Editor, name: &str, file: &str) -> Value {
    editor.request(
        "workspace/executeCommand",
        json!({ "command": name, "arguments": [editor.uri(file)] }),
    )
}

#[test]
fn unsaved_text_counts_across_the_project() {
    let connections = |name: &str| {
        biml(&format!(
            "<Connections><OleDbConnection Name='{name}' ConnectionString='Server=a' /></Connections>"
        ))
    };
    let user = biml("<Databases><Database Name='D' ConnectionName='Source' /></Databases>");
    let mut editor = start(&[("a.biml", &connections("Source")), ("b.biml", &user)]);
    editor.type_in("a.biml", &connections("Other"));
    assert_eq!(
        each(&editor.diagnostics("b.biml"), "code"),
        ["unresolved-reference"]
    );
    editor.type_in("a.biml", &connections("Source"));
    assert_eq!(editor.diagnostics("b.biml"), [Value::Null; 0]);
}

#[test]
fn a_fault_in_a_sub_template_shows_at_its_call_too() {
    let main = biml("<Packages>\n<#= render(\"parts/p.biml\", #{}) #>\n</Packages>");
    let mut editor = start(&[("main.biml", &main), ("parts/p.biml", "")]);
    editor.type_in(
        "parts/p.biml",
        "<# let zero = 0; #>\n<Package Name='<#= 1 / zero #>' />",
    );
    let [own] = &editor.diagnostics("parts/p.biml")[..] else {
        panic!()
    };
    let [call] = &editor.diagnostics("main.biml")[..] else {
        panic!()
    };
    assert_eq!(
        (
            &own["range"]["start"]["line"],
            &call["range"]["start"]["line"]
        ),
        (&json!(1), &json!(2))
    );
    assert!(
        call["message"]
            .as_str()
            .unwrap()
            .starts_with("in p.biml:2: ")
    );
    assert_eq!(
        call["relatedInformation"][0]["location"]["uri"],
        editor.uri("parts/p.biml")
    );
}

#[test]
fn positions_count_utf16_units_in_crlf_files() {
    let mut editor = start(&[]);
    let text =
        biml("<Packages>\n<!-- 𝄞𝄞 --><Package Name='P' ConstraintMode='Linear' />\n</Packages>");
    editor.type_in("main.biml", &text.replace('\n', "\r\n"));
    editor.change(
        "main.biml",
        json!([{ "range": range(2, 47, 53), "text": "Lnear" }]),
    );
    assert_eq!(
        editor.diagnostics("main.biml")[0]["range"],
        range(2, 47, 52)
    );
}

#[test]
fn each_did_you_mean_has_a_fix() {
    let mut editor = start(&[("list.csv", "TableName\nA\n")]);
    let cases = [
        (
            "<Packages><Pakage Name='P'></Pakage></Packages>",
            "Package",
            vec![range(1, 11, 17), range(1, 29, 35)],
        ),
        ("<#@ template teir='1' #>", "tier", vec![range(1, 13, 17)]),
        (
            "<# let total = 1; let b = totl; #>",
            "total",
            vec![range(1, 26, 30)],
        ),
        (
            "<# let rows = read_cvs(\"list.csv\"); #>",
            "read_csv",
            vec![range(1, 14, 22)],
        ),
        (
            "<# let a = read_csv(\"list.csv\")[0].TabelName; #>",
            "TableName",
            vec![range(1, 35, 44)],
        ),
    ];
    for (line, right, places) in cases {
        editor.type_in("main.biml", &biml(line));
        let found = editor.diagnostics("main.biml");
        let params = json!({ "range": found[0]["range"], "context": { "diagnostics": found } });
        let actions = editor.ask("codeAction", "main.biml", params);
        let edits: Vec<_> = places
            .iter()
            .map(|at| json!({ "range": at, "newText": right }))
            .collect();
        assert_eq!(
            actions[0]["edit"]["changes"][editor.uri("main.biml")],
            json!(edits),
            "{line}"
        );
    }
}

#[test]
fn a_newer_edit_cancels_an_endless_loop() {
    let mut editor = start(&[("bscript.toml", "time-limit = 100000")]);
    let at = editor.type_in(
        "main.biml",
        &biml("<# let i = 0; loop { i = 1; } #><Packages><Package ‸ /></Packages>"),
    );
    assert!(
        each(
            editor
                .ask("completion", "main.biml", at)
                .as_array()
                .unwrap(),
            "label"
        )
        .contains(&"Name".into())
    );
    editor.type_in("main.biml", &biml("<Pakages />"));
    assert_eq!(
        each(&editor.diagnostics("main.biml"), "code"),
        ["unknown-element"]
    );
}

#[test]
fn only_the_record_command_reaches_a_database() {
    let script = r#"<Packages>
<# for row in query("sqlite:catalog.db", "SELECT table_name FROM export") { #>
<# query("sqlite:catalog.db", "SELECT 1"); #><Package Name="<#= row[0] #>" ConstraintMode="<#= "Linear" #>" Nme="" />
<# } #></Packages>"#;
    let mut editor = start(&[(
        "other.biml",
        &biml("<# let a = query(\"sqlite:catalog.db\", \"SELECT 2\"); #>"),
    )]);
    let database = editor.folder.path().join("catalog.db");
    fs::copy(
        crate::repository().join("examples/flat-file-export/catalog.db"),
        database,
    )
    .unwrap();
    editor.type_in("main.biml", &biml(script));
    let found = [
        editor.diagnostics("main.biml"),
        editor.diagnostics("other.biml"),
    ]
    .concat();
    assert_eq!(each(&found, "code"), ["snapshot-miss", "unknown-attribute"]);
    assert_eq!(found[0]["severity"], 3);
    assert_eq!(fs::read_dir(editor.folder.path()).unwrap().count(), 2);

    editor.type_in("main.biml", &biml(&script.replace(" Nme=\"\"", "")));
    assert_eq!(
        command(&mut editor, "bscript.recordSnapshot", "main.biml"),
        Value::Null
    );
    fs::remove_file(editor.folder.path().join("catalog.db")).unwrap();
    assert!(
        command(&mut editor, "bscript.expand", "main.biml")["text"]
            .as_str()
            .unwrap()
            .contains("Port Call")
    );
    assert_eq!(editor.diagnostics("main.biml"), [Value::Null; 0]);
}

#[test]
fn editing_writes_no_file_whatever_the_settings_allow() {
    let mut editor = start(&[(
        "bscript.toml",
        "allow-write = '.'\nrecord = 'r.json'\noutput = 'o.xml'",
    )]);
    editor.type_in(
        "main.biml",
        &biml(
            "<#@ template language='C#' #><# System.IO.File.WriteAllText(\"log.txt\", \"x\"); #>",
        ),
    );
    assert!(
        editor
            .diagnostics("main.biml")
            .iter()
            .all(|found| found["severity"] == 3)
    );
    assert_eq!(fs::read_dir(editor.folder.path()).unwrap().count(), 1);
}

#[test]
fn the_settings_and_files_outside_the_inputs_are_checked_too() {
    let mut editor = start(&[
        ("bscript.toml", "inputs = ['a.biml']\nofline = true"),
        ("a.biml", &biml("")),
    ]);
    editor.type_in("new.biml", "<# let a");
    assert_eq!(
        each(&editor.diagnostics("bscript.toml"), "code"),
        ["bad-config"]
    );
    assert_eq!(
        each(&editor.diagnostics("new.biml"), "code"),
        ["unused-file", "template-syntax"]
    );
}

#[test]
fn the_preview_follows_unsaved_edits() {
    let mut editor = start(&[]);
    editor.type_in(
        "main.biml",
        &biml("<Packages><Package Name='P<#= 1 + 1 #>' /></Packages>"),
    );
    editor.type_in(
        "grants.biml",
        "<#@ output extension='.sql' #>\nSELECT <#= 2 + 1 #>",
    );
    assert!(
        command(&mut editor, "bscript.expand", "main.biml")["text"]
            .as_str()
            .unwrap()
            .contains("Name=\"P2\"")
    );
    assert_eq!(
        command(&mut editor, "bscript.expand", "grants.biml"),
        json!({ "text": "SELECT 3", "extension": "sql" })
    );
    editor.type_in("main.biml", &biml("<# if #>"));
    assert_eq!(
        command(&mut editor, "bscript.expand", "main.biml")["text"],
        Value::Null
    );
}
