//! What a transcript cannot show: streams, pipes and exact bytes.

use std::fs;
use std::process::{Output, Stdio};

use tempfile::TempDir;

use crate::bscript;

const MISSPELT: &str = "<Biml><Pakages /></Biml>";

fn folder_with(main: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("main.biml"), main).unwrap();
    folder
}

fn run(folder: &TempDir, arguments: &str) -> Output {
    bscript(folder.path())
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

#[test]
fn only_the_human_format_goes_to_standard_error() {
    let folder = folder_with(MISSPELT);
    for format in ["human", "short", "msbuild", "json", "sarif"] {
        let output = run(&folder, &format!("check main.biml --format {format}"));
        let is_human = format == "human";
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(
            (output.stdout.is_empty(), output.stderr.is_empty()),
            (is_human, !is_human),
            "{format}"
        );
    }
}

#[test]
fn sarif_is_one_log_whatever_happens() {
    let folder = folder_with("<Biml />");
    let results = |arguments| {
        let log: serde_json::Value =
            serde_json::from_slice(&run(&folder, arguments).stdout).unwrap();
        log["runs"][0]["results"].as_array().unwrap().len()
    };
    assert_eq!(results("check main.biml --format sarif"), 0);
    assert_eq!(results("check absent.biml --format sarif"), 1);
    assert_eq!(
        results("check main.biml --snapshot absent.json --format sarif"),
        1
    );
    fs::write(folder.path().join("bscript.toml"), "ofline = true").unwrap();
    assert_eq!(results("check main.biml --format sarif"), 1);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder =
        folder_with("<#@ output extension='.txt' #><# for i in 0..100000 { #>a line\n<# } #>");
    let mut command = bscript(folder.path());
    command
        .args(["expand", "main.biml"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure() {
    let folder = folder_with("<Biml />");
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let output = bscript(folder.path())
        .args(["expand", "main.biml"])
        .stdout(full)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
}

#[test]
#[cfg(unix)]
fn a_missing_windows_drive_points_to_map_path() {
    let folder = folder_with(r"<#= read_text(`D:\Drop\a.txt`) #>");
    let said = run(&folder, "check main.biml").stderr;
    assert!(String::from_utf8_lossy(&said).contains("--map-path"));
}

#[test]
fn files_as_windows_saves_them_give_the_same_result() {
    let template = "<#@ property name='n' #>\n<Biml>\n<# if true { #>\n<Packages><Package Name='é<#= n #>' /></Packages>\n<# } #>\n</Biml>\n";
    let settings = "inputs = ['main.biml']\n[set]\nn = 'ü'\n";
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    let results = savers.map(|save| {
        let folder = folder_with(save(template));
        fs::write(folder.path().join("bscript.toml"), save(settings)).unwrap();
        String::from_utf8(run(&folder, "expand").stdout)
            .unwrap()
            .replace("\r\n", "\n")
    });
    assert!(
        results[0].contains("Name=\"éü\"") && results.iter().all(|result| *result == results[0]),
        "{results:?}"
    );
}
