//! The few commands that a transcript can hold, the same on every system.

use std::fs;
use std::path::{Path, PathBuf};

use super::files_under;
use crate::bscript;

pub const EXIT_STATUS: &str = "[exit status ";

pub struct Shell {
    folder: PathBuf,
    fast_paths: bool,
}

impl Shell {
    pub fn new(folder: &Path, fast_paths: bool) -> Self {
        let folder = folder.to_owned();
        Self { folder, fast_paths }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What the command prints. An error is a fault in the case, which blessing must not hide.
    pub fn run(&mut self, line: &str) -> Result<String, String> {
        let words = shlex::split(line).ok_or(format!("`{line}` has an open quote"))?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (variables, words) =
            words.split_at(words.iter().take_while(|word| word.contains('=')).count());
        let failed = |error| format!("`{line}`: {error}");
        match words {
            ["bscript", arguments @ ..] => self.bscript(variables, arguments),
            ["cat", file] => fs::read_to_string(self.folder.join(file))
                .map(|text| text.trim_start_matches('\u{feff}').to_owned())
                .map_err(failed),
            ["rm", file] => fs::remove_file(self.folder.join(file))
                .map(|()| String::new())
                .map_err(failed),
            ["cd", folder] => {
                self.folder.push(folder);
                Ok(String::new())
            }
            ["find", folder, "-type", "f"] => {
                let files = files_under(&self.folder.join(folder));
                let below = files
                    .iter()
                    .map(|file| file.strip_prefix(&self.folder).unwrap());
                Ok(below.map(|file| format!("{}\n", file.display())).collect())
            }
            _ => Err(format!("cannot run `{line}`: put it in an `sh` block")),
        }
    }

    fn bscript(&self, variables: &[&str], arguments: &[&str]) -> Result<String, String> {
        let mut command = bscript(&self.folder);
        command.args(arguments);
        command.envs(
            variables
                .iter()
                .filter_map(|variable| variable.split_once('=')),
        );
        command.env(
            "BSCRIPT_FAST_PATHS",
            if self.fast_paths { "on" } else { "off" },
        );
        let output = command.output().map_err(|error| error.to_string())?;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        match output.status.code() {
            Some(0) => Ok(text),
            Some(status @ (1 | 2)) => Ok(format!("{}\n{EXIT_STATUS}{status}]\n", text.trim_end())),
            _ => Err(format!("bscript crashed ({}):\n{text}", output.status)),
        }
    }
}
