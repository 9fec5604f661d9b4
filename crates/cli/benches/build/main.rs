//! `bscript build` beside `cp -r` of the files that it writes, as a Markdown table.
//!
//! `cargo bench -p bscript-cli --bench build [-- PART_OF_A_ROW'S_NAME]`. It needs GNU time, and
//! writes under `TMPDIR`. Set `BSCRIPT` to time another binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/build");
const RUNS: usize = 5;

#[derive(PartialEq)]
enum Folder {
    Empty,
    AlreadyBuilt,
}

#[rustfmt::skip]
const BUILDS: &[(&str, &str, Folder)] = &[
    ("1,000 packages of 30 columns", "tables.biml --set tables=1000 --jobs 2", Folder::Empty),
    ("1,000 packages on one core", "tables.biml --set tables=1000 --jobs 1", Folder::Empty),
    ("1,000 packages again, unchanged", "tables.biml --set tables=1000", Folder::AlreadyBuilt),
    ("1,000 packages and their .ispac", "project.biml tables.biml --set tables=1000", Folder::Empty),
    ("10,000 packages", "tables.biml --set tables=10000 --jobs 2", Folder::Empty),
    ("10,000 packages and their .ispac", "project.biml tables.biml --set tables=10000", Folder::Empty),
    ("one package of 2,000 tasks", "tasks.biml --set tasks=2000", Folder::Empty),
    ("one package of 20,000 tasks", "tasks.biml --set tasks=20000", Folder::Empty),
    ("one table of 5,000 columns", "wide.biml --set columns=5000", Folder::Empty),
    ("one table of 50,000 columns", "wide.biml --set columns=50000", Folder::Empty),
];

fn main() {
    let program =
        std::env::var_os("BSCRIPT").map_or(env!("CARGO_BIN_EXE_bscript").into(), PathBuf::from);
    let program = program.canonicalize().unwrap();
    let wanted = std::env::args().skip(1).find(|word| word != "--bench");
    let scratch = tempfile::tempdir().unwrap();
    let (out, copy) = (scratch.path().join("out"), scratch.path().join("copy"));
    println!(
        "| Build | Output | Time | CPU | `cp -r` | Ratio | Memory |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (name, arguments, folder) in BUILDS {
        if wanted.as_ref().is_some_and(|wanted| !name.contains(wanted)) {
            continue;
        }
        let build = || {
            measure(
                timed(&program)
                    .arg("build")
                    .args(arguments.split(' '))
                    .arg("--out")
                    .arg(&out),
            )
        };
        build();
        let (mut builds, mut copies) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            if *folder == Folder::Empty {
                fs::remove_dir_all(&out).unwrap();
            }
            builds.push(build());
            copies.push(measure(
                timed(Path::new("cp")).arg("-r").args([&out, &copy]),
            ));
            fs::remove_dir_all(&copy).unwrap();
        }
        let (built, copied) = (median(builds), median(copies));
        println!(
            "| {name} | {:.1} MB | {:.0} ms | {:.0} ms | {:.0} ms | {:.1} | {:.0} MB |",
            size(&out) as f64 / 1e6,
            built.seconds * 1e3,
            built.cpu_seconds * 1e3,
            copied.seconds * 1e3,
            built.seconds / copied.seconds,
            built.peak_kibibytes * 1024.0 / 1e6,
        );
        fs::remove_dir_all(&out).unwrap();
    }
}

struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    peak_kibibytes: f64,
}

fn timed(program: &Path) -> Command {
    let mut command = Command::new("time");
    command
        .args(["-f", "%U %S %M"])
        .arg(program)
        .current_dir(INPUTS);
    command
}

fn measure(command: &mut Command) -> Cost {
    // Or this run would pay for writing out the files of the one before.
    Command::new("sync").status().unwrap();
    let start = Instant::now();
    let done = command.output().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    let said = String::from_utf8(done.stderr).unwrap();
    assert!(done.status.success(), "{said}");
    let figures = said.lines().last().unwrap().split(' ');
    let figures: Vec<f64> = figures.map(|figure| figure.parse().unwrap()).collect();
    Cost {
        seconds,
        cpu_seconds: figures[0] + figures[1],
        peak_kibibytes: figures[2],
    }
}

fn median(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    costs.swap_remove(costs.len() / 2)
}

fn size(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| size(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}
