//! A build that is killed, or that cannot write, leaves the last good files whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use tempfile::TempDir;

use crate::bscript;

const PACKAGES: usize = 300;

const TEMPLATE: &str = r#"<#@ template language="Rhai" #><#@ property name="note" #>
<Biml><Packages><# for number in 0..300 { #>
  <Package Name="P<#= number #>" SsisVersionComments="<#= note #>" />
<# } #></Packages></Biml>"#;

type Packages = BTreeMap<String, String>;

fn arguments(note: &str) -> [String; 6] {
    [
        "build",
        "main.biml",
        "--out",
        "out",
        "--set",
        &format!("note={note}"),
    ]
    .map(str::to_owned)
}

fn packages(folder: &Path) -> Packages {
    let files = fs::read_dir(folder.join("out"))
        .unwrap()
        .map(Result::unwrap);
    let read = |file: fs::DirEntry| {
        (
            file.file_name().into_string().unwrap(),
            fs::read_to_string(file.path()).unwrap(),
        )
    };
    files
        .filter(|file| file.file_name() != ".bscript")
        .map(read)
        .collect()
}

fn build(folder: &Path, note: &str) -> Packages {
    let done = bscript(folder).args(arguments(note)).output().unwrap();
    assert!(done.status.success(), "{done:?}");
    assert!(!folder.join("out/.bscript/staging").exists());
    packages(folder)
}

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("main.biml"), TEMPLATE).unwrap();
    folder
}

#[test]
fn after_a_kill_each_file_is_old_or_new_and_the_next_build_finishes() {
    let project = project();
    let folder = project.path();
    let (new, old) = (build(folder, "new"), build(folder, "old"));
    let is_staging = || folder.join("out/.bscript/staging").exists();
    let is_replacing =
        || fs::read_to_string(folder.join("out/P0.dtsx")).is_ok_and(|text| text == new["P0.dtsx"]);
    for has_come_so_far in [&is_staging as &dyn Fn() -> bool, &is_replacing] {
        let mut child = bscript(folder)
            .args(arguments("new"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !has_come_so_far() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        let left = packages(folder);
        assert_eq!(left.len(), PACKAGES);
        assert!(
            left.iter()
                .all(|(name, text)| *text == old[name] || *text == new[name])
        );
        assert!(build(folder, "old") == old);
    }
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_changes_nothing() {
    let project = project();
    let old = build(project.path(), "old");
    // Writing then fails part of the way through a file, as on a full disk.
    let done = std::process::Command::new("sh")
        .args([
            "-c",
            r#"trap '' XFSZ; ulimit -f 1; exec "$@""#,
            "sh",
            env!("CARGO_BIN_EXE_bscript"),
        ])
        .args(arguments(&"long".repeat(500)))
        .current_dir(project.path())
        .output()
        .unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(
        String::from_utf8(done.stderr)
            .unwrap()
            .contains("cannot write to `out`")
    );
    assert!(packages(project.path()) == old);
    assert!(build(project.path(), "old") == old);
}
