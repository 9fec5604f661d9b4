//! The time from an edit to its diagnostics, beside one `bscript check`, in a project of 200 tables.
//!
//! `cargo bench -p bscript-cli --bench editor`. Set `BSCRIPT` to time another binary.

#[path = "../tests/cli/lsp/editor.rs"]
mod editor;

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use editor::Editor;

const TABLES: usize = 200;
const COLUMNS: usize = 30;
const ROUNDS: usize = 200;

const SETTINGS: &str = include_str!("../src/commands/init/project/bscript.toml");
const TABLES_BIML: &str = include_str!("../src/commands/init/project/tables.biml");
const PACKAGES_BIML: &str = include_str!("../src/commands/init/project/packages.biml");

fn main() {
    let program =
        std::env::var_os("BSCRIPT").map_or(env!("CARGO_BIN_EXE_bscript").into(), PathBuf::from);
    let row = |cell: usize| {
        format!(
            "Table{},Column{},String,50\n",
            cell / COLUMNS,
            cell % COLUMNS
        )
    };
    let columns = format!(
        "Table,Column,Type,Length\n{}",
        (0..TABLES * COLUMNS).map(row).collect::<String>()
    );
    let files = [
        ("bscript.toml", SETTINGS),
        ("columns.csv", &columns),
        ("tables.biml", TABLES_BIML),
        ("packages.biml", PACKAGES_BIML),
    ];
    let mut editor = Editor::new(&program, &files);
    let [mut checks, mut edits, mut completions] = [const { Vec::new() }; 3];
    for round in 0..ROUNDS {
        let start = Instant::now();
        let status = Command::new(&program)
            .arg("check")
            .arg(editor.folder.path())
            .status();
        checks.push(start.elapsed());
        assert!(status.unwrap().success());

        let text = PACKAGES_BIML
            .replace("Load ", &format!("Load {round} "))
            .replacen("\"Warehouse\"", "\"‸Warehouse\"", 1);
        let start = Instant::now();
        let at = editor.type_in("packages.biml", &text);
        let offered = editor.ask("completion", "packages.biml", at);
        completions.push(start.elapsed());
        let diagnostics = editor.diagnostics("packages.biml");
        edits.push(start.elapsed());
        assert!(diagnostics.is_empty() && (round == 0 || offered[0]["label"] == "Warehouse"));
    }
    println!("{TABLES} tables of {COLUMNS} columns, {ROUNDS} rounds: median, 95th percentile");
    report("bscript check", checks);
    report("edit to diagnostics", edits);
    report("edit to completion", completions);
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, slow] =
        [50, 95].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1000.0);
    println!("{what:<20} {median:>7.2} ms {slow:>7.2} ms");
}
