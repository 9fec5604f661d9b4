use std::path::{Path, PathBuf};
use std::{fs, io};

use bscript::{Code, Fault};

use crate::{Result, terminal};

const FILES: [(&str, &str); 4] = [
    ("bscript.toml", include_str!("project/bscript.toml")),
    ("columns.csv", include_str!("project/columns.csv")),
    ("tables.biml", include_str!("project/tables.biml")),
    ("packages.biml", include_str!("project/packages.biml")),
];

const EXAMPLES: &str = "\
Examples:
  bscript init loads";

/// Write a small project that builds with no server
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Init {
    /// The folder, which is made if need be. No file in it is replaced
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self) -> Result {
        let paths = FILES.map(|(name, _)| self.folder.join(name));
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            let fault = Fault::new(Code::Io, format!("`{}` is already there", taken.display()));
            return Err(terminal::fail(fault.hint("name a new folder")));
        }
        write(&self.folder).map_err(|error| {
            let message = format!("cannot write in `{}`: {error}", self.folder.display());
            terminal::fail(Fault::new(Code::Io, message))
        })?;
        let folder = self.folder.display().to_string();
        let argument = if folder.contains(' ') {
            format!("\"{folder}\"")
        } else {
            folder
        };
        let names = FILES.map(|(name, _)| name).join(", ");
        terminal::print(format!(
            "Wrote {names}. Next:\n  bscript expand {argument}\n  bscript build {argument}\n"
        ))
    }
}

fn write(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    FILES
        .iter()
        .try_for_each(|(name, text)| fs::write(folder.join(name), text))
}
