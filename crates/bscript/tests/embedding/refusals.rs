//! What a script may not reach, and the limits that stop it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bscript::{Code, Disk, Engine, MemoryFiles};

fn code_of(engine: &Engine, text: &str) -> Code {
    let result = engine
        .compile_text(text)
        .and_then(|template| template.render(&()));
    result.map(|_| text).unwrap_err().diagnostics()[0].code
}

#[test]
fn a_new_engine_reaches_nothing_and_no_script_can_catch_that() {
    let rhai = [
        r#"read_text("Cargo.toml")"#,
        r#"read_csv("Cargo.toml")"#,
        r#"files(".", "*")"#,
        r#"env("PATH")"#,
        r#"render("Cargo.toml")"#,
        r#"query("sqlite:meta.db", "SELECT 1")"#,
        r#"query("postgres://db.invalid/x", "SELECT 1")"#,
    ];
    for code in rhai {
        assert_eq!(
            code_of(
                &Engine::new(),
                &format!("<# try {{ {code}; }} catch {{ }} #>")
            ),
            Code::NotGranted,
            "{code}"
        );
    }
    let csharp = [
        r#"File.ReadAllText("Cargo.toml")"#,
        r#"Directory.GetFiles(".")"#,
        r#"Environment.GetEnvironmentVariable("PATH")"#,
        r#"CallBimlScript("Cargo.toml")"#,
        r#"ExternalDataAccess.GetDataTable("Server=db.invalid;Integrated Security=SSPI", "SELECT 1")"#,
    ];
    for code in csharp {
        let text = format!("<#@ template language=\"C#\" #><# try {{ {code}; }} catch {{ }} #>");
        assert_eq!(code_of(&Engine::new(), &text), Code::NotGranted, "{code}");
    }
}

#[test]
fn a_granted_folder_cannot_be_left() {
    let outer = tempfile::tempdir().unwrap();
    let granted = outer.path().join("granted");
    std::fs::create_dir(&granted).unwrap();
    std::fs::write(outer.path().join("secret.txt"), "secret").unwrap();
    std::fs::write(granted.join("open.txt"), "open").unwrap();
    std::fs::write(
        granted.join("main.biml"),
        r#"<#@ property name="path" #><#= read_text(path) #>"#,
    )
    .unwrap();
    let engine = Engine::builder()
        .files(Disk::new().allow_read(&granted))
        .build();
    let template = engine.compile(granted.join("main.biml")).unwrap();
    let read = |path: &str| {
        template
            .render(&serde_json::json!({ "path": path }))
            .map_err(|error| error.diagnostics()[0].code)
    };
    assert_eq!(read("open.txt"), Ok("open".to_owned()));
    assert_eq!(read("..\\secret.txt"), Err(Code::NotGranted));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outer.path(), granted.join("link")).unwrap();
        assert_eq!(read("link/secret.txt"), Err(Code::NotGranted));
    }
}

#[test]
fn endless_scripts_are_stopped() {
    let loops = [
        "loop { }",
        "while true { try { loop { } } catch { } }",
        "do { } while true;",
        "for i in 0..9223372036854775807 { }",
    ];
    for (code, are_on) in loops
        .into_iter()
        .flat_map(|code| [(code, true), (code, false)])
    {
        let (engine, text) = (
            || Engine::builder().fast_paths(are_on),
            format!("<# {code} #>"),
        );
        assert_eq!(
            code_of(
                &engine().time_limit(Duration::from_millis(1)).build(),
                &text
            ),
            Code::Limit,
            "{code}"
        );
        assert_eq!(
            code_of(
                &engine().cancel(Arc::new(AtomicBool::new(true))).build(),
                &text
            ),
            Code::Cancelled,
            "{code}"
        );
    }
}

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("- ", ""),
        ("1 + ", ""),
        ("|x| ", ""),
        ("`${", "}`"),
        ("", ".a"),
        ("", "[0]"),
    ] {
        let text = format!(
            "<#@ template language=\"Rhai\" #><# let x = []; #><#= {} x {} #>",
            open.repeat(100_000),
            close.repeat(100_000)
        );
        assert_eq!(code_of(&Engine::new(), &text), Code::Limit, "{open}{close}");
    }
}

#[test]
fn files_that_lead_back_to_themselves_are_refused() {
    let mut files = MemoryFiles::new()
        .with("a.biml", r#"<#@ include file="b.biml" #>"#)
        .with("b.biml", r#"<#@ include file="a.biml" #>"#);
    files.insert("again.biml", r#"<#= render("again.biml") #>"#);
    for level in 0..40 {
        files.insert(
            format!("{level}.biml"),
            format!(r#"<#@ include file="{}.biml" #>"#, level + 1).repeat(2),
        );
    }
    let engine = Engine::builder().files(files.with("40.biml", "x")).build();
    assert_eq!(
        code_of(&engine, r#"<#@ include file="a.biml" #>"#),
        Code::IncludeCycle
    );
    assert_eq!(
        code_of(&engine, r#"<#@ include file="0.biml" #>"#),
        Code::Limit
    );
    assert_eq!(
        code_of(&engine, r#"<#= render("again.biml") #>"#),
        Code::Limit
    );
}
