//! Passes each stated limit, under a cap on memory and time, and keeps `docs/limits.md` current.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use bscript::limits::{self, Limit};
use tempfile::TempDir;

/// Reaching these takes gigabytes, or an unoptimised build minutes.
const SLOW: &[&str] = &["OUTPUT_BYTES", "MEMORY_BYTES", "MODEL_BYTES", "DATA_CELLS"];

#[test]
fn each_limit_is_refused() {
    let quick = limits::ALL
        .iter()
        .filter(|limit| !SLOW.contains(&limit.name));
    assert_eq!(Vec::from_iter(quick.filter_map(failure)), [""; 0]);
}

#[test]
#[ignore = "needs `--release`, and 8 GB of memory"]
fn each_slow_limit_is_refused() {
    let slow = limits::ALL
        .iter()
        .filter(|limit| SLOW.contains(&limit.name));
    assert_eq!(Vec::from_iter(slow.filter_map(failure)), [""; 0]);
}

#[test]
fn the_manual_lists_the_limits() {
    let row = |Limit { name, what, most }: &Limit| match name.ends_with("_BYTES") {
        true => format!("| {what} | {} MiB |\n", most >> 20),
        false => format!("| {what} | {most} |\n"),
    };
    let rows: String = limits::ALL.iter().map(row).collect();
    let (path, header) = (crate::repository().join("docs/limits.md"), "|---|--:|\n");
    let page = fs::read_to_string(&path).unwrap();
    let wanted = [page.split_once(header).unwrap().0, header, &rows].concat();
    if std::env::var_os("BLESS").is_some() {
        fs::write(path, wanted).unwrap();
    } else {
        assert!(
            page == wanted,
            "docs/limits.md is out of date: run the tests with BLESS=1"
        );
    }
}

/// What went wrong, if the limit was not refused by name.
fn failure(limit: &Limit) -> Option<String> {
    let folder = TempDir::new().unwrap();
    let main = input_past(limit, folder.path());
    fs::write(folder.path().join("main.biml"), main).unwrap();
    let (seconds, wanted) = match limit.name {
        "SCRIPT_SECONDS" => ("1", "more than 1s".to_owned()),
        _ => ("600", format!("more than {} ", limit.most)),
    };
    let gigabytes = if SLOW.contains(&limit.name) { 20 } else { 4 };
    let output = capped_bscript(gigabytes)
        .args([
            "build",
            ".",
            "--out",
            "out",
            "--format",
            "short",
            "--offline",
            "--time-limit",
            seconds,
        ])
        .current_dir(&folder)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let is_refused = output.status.code() == Some(1) && said.contains(&wanted);
    (!is_refused).then(|| format!("{}: {}: {said}", limit.name, output.status))
}

fn capped_bscript(gigabytes: usize) -> Command {
    let binary = env!("CARGO_BIN_EXE_bscript");
    if !cfg!(target_os = "linux") {
        return Command::new(binary);
    }
    let mut shell = Command::new("sh");
    let caps = format!("ulimit -d {} && ulimit -t 300", gigabytes << 20);
    shell.args(["-c", &format!("{caps} && exec \"$0\" \"$@\""), binary]);
    shell
}

/// Gives the main template, and writes what else it needs.
fn input_past(limit: &Limit, folder: &Path) -> String {
    let over = limit.most + 1;
    let write = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    let zeros = |name: &str| {
        File::create(folder.join(name))
            .unwrap()
            .set_len(over as u64)
            .unwrap()
    };
    let nested =
        |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    let large = "let s = `x`; for i in 0..26 { s += s; }";
    match limit.name {
        "TEMPLATE_BYTES" => {
            zeros("large.txt");
            biml(r#"<#@ include file="large.txt" #>"#)
        }
        "FOLDER_DEPTH" => {
            fs::create_dir_all(folder.join("d/".repeat(over))).unwrap();
            biml("")
        }
        "INCLUDE_DEPTH" => {
            let include = |level| format!(r#"<#@ include file="{level}.txt" #>"#);
            (0..=over).for_each(|level| write(&format!("{level}.txt"), &include(level + 1)));
            biml(&include(0))
        }
        "INCLUDES" => {
            write("part.txt", " ");
            biml(&r#"<#@ include file="part.txt" #>"#.repeat(over))
        }
        "SCRIPT_LINES" => rhai(&"1;\n".repeat(over)),
        "SCRIPT_NESTING" => rhai(&nested("(", ")", 100_000)),
        "CSHARP_CHAIN" => csharp(&format!("var n = {};", nested("1 + ", "", over))),
        "RENDER_DEPTH" => {
            write("again.txt", r#"<#= render("again.txt") #>"#);
            rhai(r#"render("again.txt")"#)
        }
        "CALL_DEPTH" => rhai("fn again() { again() } again()"),
        "STRING_BYTES" => rhai("let s = `x`; loop { s += s; }"),
        "OUTPUT_BYTES" => {
            let code = format!("{large} loop {{ write(s); }}");
            format!(r#"<#@ output extension=".txt" #>{}"#, rhai(&code))
        }
        "COLLECTION_ITEMS" => rhai(&format!("let all = []; all.pad({over}, 0);")),
        "VALUE_NESTING" => rhai("let all = []; loop { all = [all]; }"),
        "QUERY_DEPTH" => csharp(
            "IEnumerable<int> q = new[] { 1 }; for (var i = 0; i < 20000; i++) q = q.Skip(0); q.Count();",
        ),
        "SCRIPT_SECONDS" => rhai("loop { }"),
        "MEMORY_BYTES" => rhai(&format!(
            "{large} let all = []; loop {{ all.push(s + `y`); }}"
        )),
        "XML_NESTING" => biml(&nested("<Tasks>", "</Tasks>", 100_000)),
        "XML_ATTRIBUTES" => format!(
            "<Biml{} />",
            (0..100_000)
                .map(|n| format!(" A{n}=''"))
                .collect::<String>()
        ),
        "MODEL_BYTES" => {
            let code = format!("{large} for i in 0..15 {{ write(s); }}");
            let part = biml(&format!(
                "<Annotations><Annotation><# {code} #></Annotation></Annotations>"
            ));
            (0..5).for_each(|number| write(&format!("{number}.biml"), &part));
            biml("")
        }
        "SELECT_BYTES" => source(&format!("SELECT Id{} FROM dbo.T", " ".repeat(over))),
        "SELECT_COLUMNS" => source(&format!("SELECT {}* FROM dbo.T", "*, ".repeat(over))),
        "SSIS_EXPRESSION_DEPTH" => package(&variable("A", &nested("(", ")", 100_000))),
        "WORKBOOK_BYTES" => {
            let mut workbook = zip::ZipWriter::new(File::create(folder.join("a.xlsx")).unwrap());
            let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
            workbook
                .start_file("xl/sharedStrings.xml", options)
                .unwrap();
            workbook.write_all(&vec![b' '; over]).unwrap();
            workbook.finish().unwrap();
            rhai(r#"read_excel("a.xlsx")"#)
        }
        "DATA_CELLS" => {
            write(
                "a.csv",
                &format!("A,B\n{}", "1,2\n".repeat(over.div_ceil(2))),
            );
            rhai(r#"read_csv("a.csv")"#)
        }
        "DATA_BYTES" => {
            zeros("large.txt");
            rhai(r#"read_text("large.txt")"#)
        }
        other => panic!("no input passes {other}"),
    }
}

fn biml(content: &str) -> String {
    format!("<Biml>{content}</Biml>")
}

fn rhai(code: &str) -> String {
    biml(&format!(r#"<#@ template language="Rhai" #><# {code}; #>"#))
}

fn csharp(code: &str) -> String {
    biml(&format!(r#"<#@ template language="C#" #><# {code} #>"#))
}

fn variable(name: &str, expression: &str) -> String {
    format!(
        r#"<Variable Name="{name}" DataType="String" EvaluateAsExpression="true">{expression}</Variable>"#
    )
}

/// A package beside a table. Tasks go in place of its comment.
fn package(variables: &str) -> String {
    biml(&format!(
        r#"<Connections><OleDbConnection Name="C" ConnectionString="Data Source=db.invalid" /></Connections>
        <Databases><Database Name="D" ConnectionName="C" /></Databases>
        <Schemas><Schema Name="dbo" DatabaseName="D" /></Schemas>
        <Tables><Table Name="T" SchemaName="D.dbo"><Columns><Column Name="Id" /></Columns></Table></Tables>
        <Packages><Package Name="P"><Variables>{variables}</Variables><!----></Package></Packages>"#
    ))
}

fn flow(input: &str) -> String {
    format!(
        r#"<Tasks><Dataflow Name="F"><Transformations>
        <OleDbSource Name="S" ConnectionName="C">{input}</OleDbSource>
        </Transformations></Dataflow></Tasks>"#
    )
}

fn source(query: &str) -> String {
    package("").replace(
        "<!---->",
        &flow(&format!("<DirectInput>{query}</DirectInput>")),
    )
}
