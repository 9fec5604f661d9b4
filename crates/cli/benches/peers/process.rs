//! Whole commands, from a JSON file to standard output. A peer that is not installed is left out.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use bscript::syntax::{SegmentKind, parse};

use crate::data::Catalog;
use crate::{Shape, fastest, milliseconds, same};

const JINJA2: &str = "import jinja2, json, sys
data = json.load(open('data.json'))
templates = jinja2.Environment(loader=jinja2.FileSystemLoader('.'), autoescape=True, trim_blocks=True)
for name in sys.argv[1:]: sys.stdout.write(templates.get_template(name).render(data))";

const RATIOS: [(&str, &str); 3] = [
    ("minijinja-cli", "`--raw`"),
    ("minijinja-cli", "`expand`"),
    ("Mono", "`expand`, C#"),
];

/// An engine's name, and the commands that it runs in turn.
type Job = (&'static str, Vec<Vec<String>>);

pub fn compare(shapes: &[Shape], catalog: &Catalog) {
    for (index, shape) in shapes.iter().enumerate() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        prepare(shape, catalog, folder);
        let jobs = jobs(shape);
        let position = |wanted| jobs.iter().position(|(name, _)| *name == wanted);
        let ratios: Vec<_> = RATIOS
            .into_iter()
            .filter_map(|(peer, own)| position(peer).zip(position(own)))
            .collect();
        if index == 0 {
            let ratios = ratios
                .iter()
                .map(|&(peer, own)| format!("{} / {}", jobs[peer].0, jobs[own].0));
            let names: Vec<_> = jobs
                .iter()
                .map(|(name, _)| name.to_string())
                .chain(ratios)
                .collect();
            println!(
                "| Shape | {} | Output MB |\n|---|{}--:|",
                names.join(" | "),
                "--:|".repeat(names.len())
            );
        }
        let outputs: Vec<_> = jobs
            .iter()
            .map(|job| (job.0, run(job, folder, Stdio::piped)))
            .collect();
        let megabytes = outputs[0].1.len() as f64 / 1e6;
        same::assert_all(shape.name, outputs);
        let timed: Vec<_> = jobs
            .iter()
            .map(|job| move || drop(run(job, folder, Stdio::null)))
            .collect();
        let times = fastest(&timed.iter().map(|job| job as &dyn Fn()).collect::<Vec<_>>());
        let cells: Vec<_> = jobs
            .iter()
            .zip(&times)
            .map(|(job, time)| milliseconds(*time) + peak_memory(job, folder).as_str())
            .chain(
                ratios
                    .iter()
                    .map(|&(peer, own)| format!("{:.1}", times[peer].div_duration_f64(times[own]))),
            )
            .collect();
        println!(
            "| {} | {} | {megabytes:.1} |",
            shape.name,
            cells.join(" | ")
        );
    }
}

fn jobs(shape: &Shape) -> Vec<Job> {
    let command = |start: &[&str], files: &[String]| {
        start
            .iter()
            .map(|word| word.to_string())
            .chain(files.iter().cloned())
            .collect()
    };
    let (bscript, jinja) = (env!("CARGO_BIN_EXE_bscript"), shape.entries("jinja.xml"));
    let minijinja = |name: &String| {
        command(
            &[
                "minijinja-cli",
                "--trim-blocks",
                "--autoescape=html",
                name,
                "data.json",
            ],
            &[],
        )
    };
    let mut jobs = vec![
        (
            "`--raw`",
            vec![command(
                &[bscript, "expand", "--raw"],
                &shape.entries("rhai.biml"),
            )],
        ),
        (
            "`expand`",
            vec![command(&[bscript, "expand"], &shape.entries("rhai.biml"))],
        ),
        (
            "`expand`, C#",
            vec![command(&[bscript, "expand"], &shape.entries("cs.biml"))],
        ),
    ];
    let is_installed = |words: &[&str]| {
        Command::new(words[0])
            .args(&words[1..])
            .output()
            .is_ok_and(|done| done.status.success())
    };
    if is_installed(&["minijinja-cli", "--version"]) {
        jobs.push(("minijinja-cli", jinja.iter().map(minijinja).collect()));
    }
    if is_installed(&["python3", "-c", "import jinja2"]) {
        jobs.push(("Jinja2", vec![command(&["python3", "-c", JINJA2], &jinja)]));
    }
    if is_installed(&["mcs", "--version"]) {
        jobs.push((
            "Mono",
            vec![
                command(&["mcs", "-optimize", "twin.cs"], &[]),
                command(&["mono", "twin.exe"], &[]),
            ],
        ));
    }
    jobs
}

fn prepare(shape: &Shape, catalog: &Catalog, folder: &Path) {
    fs::write(
        folder.join("data.json"),
        serde_json::to_vec(catalog).unwrap(),
    )
    .unwrap();
    for (name, text) in shape.files("") {
        let keyword = if name.ends_with("cs.biml") {
            "var"
        } else {
            "let"
        };
        let read = format!("<# {keyword} tables = read_json(\"data.json\")[\"tables\"]; #>\n");
        let lines = text.split_inclusive('\n').map(|line| {
            if line.contains("property name=\"tables\"") {
                &read
            } else {
                line
            }
        });
        fs::write(folder.join(name), lines.collect::<String>()).unwrap();
    }
    fs::write(folder.join("data.tsv"), catalog.to_lines()).unwrap();
    fs::write(folder.join("twin.cs"), twin(shape)).unwrap();
}

/// The C# templates as T4 would compile them, over typed classes in place of `dynamic` and `RootNode`.
fn twin(shape: &Shape) -> String {
    let mut methods = String::new();
    for (name, text) in shape.files("cs.biml") {
        let file = bscript::Sources::default().add(&name, text);
        let (stem, _) = name.split_once('.').unwrap();
        methods += format!(
            "static void Render_{stem}({}) {{\n",
            if stem == "table" { "Table table" } else { "" }
        )
        .as_str();
        for segment in parse(file.id(), file.text()).0 {
            let code = file.slice(segment.span);
            methods += match segment.kind {
                SegmentKind::Text => format!("Out.Append(@\"{}\");\n", code.replace('"', "\"\"")),
                SegmentKind::Expression if code.contains("CallBimlScript") => {
                    "Render_table(table);\n".to_owned()
                }
                SegmentKind::Expression => format!("Print({code});\n"),
                SegmentKind::Statement => code
                    .replace("(IEnumerable<dynamic>)", "")
                    .replace("RootNode.Tables", "tables"),
                _ => String::new(),
            }
            .as_str();
        }
        methods += "}\n";
    }
    let calls: String = shape
        .entries("cs.biml")
        .iter()
        .map(|name| format!("Render_{}();", name.trim_end_matches(".cs.biml")))
        .collect();
    include_str!("twin.cs")
        .replace("/* calls */", &calls)
        .replace("/* methods */", &methods)
}

fn run((name, commands): &Job, folder: &Path, output: fn() -> Stdio) -> String {
    let each = commands.iter().map(|words| {
        let done = Command::new(&words[0])
            .args(&words[1..])
            .current_dir(folder)
            .stdout(output())
            .output()
            .unwrap();
        assert!(
            done.status.success(),
            "{name}: {}",
            String::from_utf8_lossy(&done.stderr)
        );
        String::from_utf8(done.stdout).unwrap()
    });
    each.collect()
}

/// ` (12 MB)`, where GNU time is there to tell.
fn peak_memory((_, commands): &Job, folder: &Path) -> String {
    let kilobytes = commands.iter().filter_map(|words| {
        let done = Command::new("time")
            .args(["-f", "%M"])
            .args(words)
            .current_dir(folder)
            .stdout(Stdio::null())
            .output()
            .ok()?;
        String::from_utf8(done.stderr)
            .ok()?
            .lines()
            .last()?
            .parse::<u64>()
            .ok()
    });
    kilobytes
        .max()
        .map_or_else(String::new, |peak| format!(" ({} MB)", peak / 1000))
}
