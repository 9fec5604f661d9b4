//! Finds every case and runs it, with the runtime's fast paths on and off.

mod markdown;
mod pattern;
mod shell;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, thread};

use crate::repository;
use shell::Shell;

/// One way of running a case.
#[derive(Clone, Copy)]
struct Pass {
    fast_paths: bool,
    /// Whether to rewrite the case with what it gave.
    bless: bool,
}

#[test]
fn cases() {
    let root = repository();
    let filter = env::var("CASES").unwrap_or_default();
    let mut files = vec![root.join("README.md")];
    for folder in ["tests", "examples", "docs"] {
        files.extend(files_under(&root.join(folder)));
    }
    let name = |file: &Path| {
        file.strip_prefix(&root)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    };
    files.retain(|file| is_case(file) && name(file).contains(&filter));
    let count = files.len();
    assert!(count > 0, "no case has `{filter}` in its path");

    let queue = Mutex::new(files.iter());
    let next = || queue.lock().unwrap().next();
    let failures = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(file) = next() {
                    if let Err(why) = run(file) {
                        failures
                            .lock()
                            .unwrap()
                            .push(format!("FAILED {}: {why}\n", name(file)));
                    }
                }
            });
        }
    });
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    println!("{}", failures.join("\n"));
    assert!(
        failures.is_empty(),
        "{} of {count} cases failed",
        failures.len()
    );
}

fn is_case(file: &Path) -> bool {
    let has = |extension: &str| file.extension().is_some_and(|own| own == extension);
    file.is_file() && (has("expected") || has("md"))
}

fn run(file: &Path) -> Result<(), String> {
    let run = match file.extension() {
        Some(extension) if extension == "md" => markdown::run,
        _ => run_pair,
    };
    let bless = env::var_os("BLESS").is_some();
    run(
        file,
        Pass {
            fast_paths: true,
            bless,
        },
    )?;
    run(
        file,
        Pass {
            fast_paths: false,
            bless: false,
        },
    )
    .map_err(|why| format!("only with the fast paths off: {why}"))
}

/// `NAME.biml` must expand to exactly the bytes of `NAME.expected`.
fn run_pair(expected_file: &Path, pass: Pass) -> Result<(), String> {
    let template = expected_file.with_extension("biml");
    let name = template.file_name().unwrap().to_string_lossy();
    let mut shell = Shell::new(template.parent().unwrap(), pass.fast_paths);
    let actual = shell.run(&format!("bscript expand '{name}'"))?;
    let expected = fs::read_to_string(expected_file).map_err(|error| error.to_string())?;
    if pattern::portable(&actual) == pattern::portable(&expected) {
        Ok(())
    } else if pass.bless {
        fs::write(expected_file, actual).map_err(|error| error.to_string())
    } else {
        Err(pattern::difference(&expected, &actual))
    }
}

/// Every file in a folder and below, sorted. A folder that is not there has none.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("target") {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}
