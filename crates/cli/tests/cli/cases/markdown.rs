//! A Markdown page as a case: its `file=` blocks are written, and its `console` blocks run.

use std::fs;
use std::path::Path;

use super::shell::Shell;
use super::{Pass, files_under, pattern};
use crate::repository;

pub fn run(page: &Path, pass: Pass) -> Result<(), String> {
    let text = fs::read_to_string(page).map_err(|error| error.to_string())?;
    let scratch = tempfile::tempdir().unwrap();
    copy(&page.with_extension(""), scratch.path());
    if text.contains("examples/") {
        copy(
            &repository().join("examples"),
            &scratch.path().join("examples"),
        );
    }
    let mut shell = Shell::new(scratch.path(), pass.fast_paths);
    let mut blessed = String::new();
    let mut lines = text.split_inclusive('\n').zip(1..);
    while let Some((line, number)) = lines.next() {
        blessed.push_str(line);
        let info = line.trim_start_matches('`');
        let fence = &line[..line.len() - info.len()];
        if fence.len() < 3 {
            continue;
        }
        let block = lines.by_ref().map(|(line, _)| line);
        let mut body: String = block.take_while(|line| line.trim_end() != fence).collect();
        if let Some((_, name)) = info.split_once("file=") {
            write(&shell.folder().join(name.trim()), body.as_bytes());
        } else if info.trim() == "console" {
            body = transcript(&mut shell, &body, pass.bless)
                .map_err(|why| format!("in the block at line {number}: {why}"))?;
        }
        blessed.push_str(&format!("{body}{fence}\n"));
    }
    if pass.bless && blessed != text {
        fs::write(page, blessed).unwrap();
    }
    Ok(())
}

/// Runs each `$` line, and returns the block as it should read.
fn transcript(shell: &mut Shell, block: &str, bless: bool) -> Result<String, String> {
    let mut right = String::new();
    let mut lines = block.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let command = line
            .strip_prefix("$ ")
            .ok_or("it must start with `$ `")?
            .trim();
        let expected: String =
            std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("$ "))).collect();
        let actual = shell.run(command)?;
        right.push_str(line);
        if pattern::matches(&expected, &actual) {
            right.push_str(&expected);
        } else if bless {
            right.extend(actual.lines().map(|line| format!("{}\n", line.trim_end())));
        } else {
            return Err(format!(
                "`{command}`: {}",
                pattern::difference(&expected, &actual)
            ));
        }
    }
    Ok(right)
}

fn copy(from: &Path, to: &Path) {
    for file in files_under(from) {
        write(
            &to.join(file.strip_prefix(from).unwrap()),
            &fs::read(&file).unwrap(),
        );
    }
}

fn write(file: &Path, bytes: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}
