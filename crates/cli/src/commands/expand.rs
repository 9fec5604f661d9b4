use std::fs;
use std::path::{Path, PathBuf};

use bscript::metadata::files::io_fault;
use bscript::{Code, Fault, Outcome, Project, write_atomically};

use crate::options::{Options, is_same};
use crate::run::Run;
use crate::{Result, terminal};

const EXAMPLES: &str = r"Examples:
  bscript expand main.biml
  bscript expand biml --set stage=test -o expanded.xml
  bscript expand biml --map-path 'D:\Drop=./drop' --connection 'Meta=sqlite:meta.db'
  bscript expand biml --record metadata.json";

/// Run the scripts, and print one merged Biml document
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Expand {
    /// Write this file, whole or not at all. `-` is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the text as rendered, unchecked
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    options: Options,
}

impl Expand {
    pub fn run(self) -> Result {
        let run = Run::new(&self.options)?;
        let outcome = run.execute(if self.raw || run.config.raw {
            Project::raw
        } else {
            Project::expand
        })?;
        let written = match self.output.or(run.config.output).filter(|path| path != "-") {
            Some(path) => write(&path, &outcome).map_err(terminal::fail),
            None => terminal::print_with(|output| outcome.write_text(output)),
        };
        // Freeing a large model only to exit would be wasted time.
        std::mem::forget(outcome);
        written
    }
}

fn write(path: &Path, outcome: &Outcome) -> std::result::Result<(), Fault> {
    if path.exists()
        && outcome
            .sources
            .all()
            .iter()
            .any(|source| is_same(source.path(), path))
    {
        let message = format!(
            "cannot write `{}`: it is one of the templates",
            path.display()
        );
        return Err(Fault::new(Code::Io, message)
            .hint("name another file; if it is only an earlier result, list it under `exclude`"));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).map_err(|error| io_fault("create", folder, &error))?;
    write_atomically(path, |file| outcome.write_text(file))
}
