//! `build --watch`, which no case page can show since it does not end.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn rebuilds_when_data_a_template_or_the_folder_changes() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let biml = |packages: &str| format!("<Biml><Packages>{packages}</Packages></Biml>");
    write("names.csv", "name\nA\n");
    write(
        "main.biml",
        &biml(
            r#"<# for row in read_csv("names.csv") { #><Package Name="<#= row.name #>" /><# } #>"#,
        ),
    );

    let mut command = Command::new(env!("CARGO_BIN_EXE_bscript"));
    command
        .args(["build", ".", "--out", "out", "--watch"])
        .current_dir(folder.path());
    let mut child = Stopped(command.stderr(Stdio::piped()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let errors = BufReader::new(child.0.stderr.take().unwrap());
    std::thread::spawn(move || {
        errors
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let next_build = || {
        let said = std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok());
        said.take_while(|line| !line.starts_with("Watching"))
            .collect::<Vec<_>>()
            .join("\n")
    };

    assert_eq!(next_build(), "Built 1 package in out: 1 file written");
    write("names.csv", "name\nA\nB\n");
    assert_eq!(
        next_build(),
        "\nnames.csv changed\nBuilt 2 packages in out: 1 file written, 1 unchanged"
    );
    write("more.biml", &biml("<Pakage />"));
    assert!(next_build().contains("unknown-element"));
    write("more.biml", &biml(r#"<Package Name="C" />"#));
    assert!(next_build().ends_with("Built 3 packages in out: 1 file written, 2 unchanged"));
    write("bscript.toml", "ofline = true");
    assert!(next_build().contains("ofline"));
    write("bscript.toml", "offline = true");
    assert!(next_build().ends_with("Built 3 packages in out: 0 files written, 3 unchanged"));
}
