//! bscript beside other template engines, on the same documents: `cargo bench --bench peers`.
//!
//! Arguments narrow the run: sizes (`1000`), shapes (`counter`), and `library` or `process`.

mod data;
mod library;
mod process;
mod same;

use std::path::PathBuf;
use std::time::{Duration, Instant};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SHAPES: [&str; 6] = ["fields", "call", "counter", "strings", "sort", "tiers"];
const SIZES: [&str; 3] = ["10", "1000", "10000"];

/// A folder of templates that write one document, in each engine's own way.
pub struct Shape {
    name: &'static str,
    folder: PathBuf,
}

impl Shape {
    /// The files that are run in turn, for the engine whose files end in `ending`.
    fn entries(&self, ending: &str) -> Vec<String> {
        let names = ["main", "next"].map(|stem| format!("{stem}.{ending}"));
        names
            .into_iter()
            .filter(|name| self.folder.join(name).exists())
            .collect()
    }

    /// The name and text of each of its files that end in `ending`.
    fn files(&self, ending: &str) -> Vec<(String, String)> {
        let names = self
            .folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names
            .filter(|name| name.ends_with(ending))
            .map(|name| {
                (
                    name.clone(),
                    std::fs::read_to_string(self.folder.join(name)).unwrap(),
                )
            })
            .collect()
    }
}

/// The shortest time of each job. They take turns, so that a busy moment slows them all alike.
fn fastest(jobs: &[&dyn Fn()]) -> Vec<Duration> {
    let mut best = vec![Duration::MAX; jobs.len()];
    let (started, mut rounds) = (Instant::now(), 0);
    while rounds < 3 || started.elapsed() < Duration::from_secs(2) {
        for (job, best) in jobs.iter().zip(&mut best) {
            let before = Instant::now();
            job();
            *best = before.elapsed().min(*best);
        }
        rounds += 1;
    }
    best
}

fn milliseconds(time: Duration) -> String {
    let time = time.as_secs_f64() * 1e3;
    format!(
        "{time:.*}",
        if time < 1.0 {
            3
        } else {
            usize::from(time < 100.0)
        }
    )
}

fn main() {
    let asked: Vec<_> = std::env::args().collect();
    let chosen = |all: &[&'static str]| {
        let named: Vec<_> = all
            .iter()
            .copied()
            .filter(|name| asked.iter().any(|word| word == name))
            .collect();
        if named.is_empty() {
            all.to_vec()
        } else {
            named
        }
    };
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("benches/peers/shapes");
    let shapes: Vec<_> = chosen(&SHAPES)
        .into_iter()
        .map(|name| Shape {
            name,
            folder: folder.join(name),
        })
        .collect();
    for part in chosen(&["library", "process"]) {
        for size in chosen(&SIZES) {
            println!("\n{size} tables, {part}; times in ms\n");
            let compare = if part == "library" {
                library::compare
            } else {
                process::compare
            };
            compare(&shapes, &data::catalog(size.parse().unwrap()));
        }
    }
}
