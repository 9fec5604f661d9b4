//! A project's settings: `bscript.toml`, and what a command line adds to it.

mod host;
mod keys;
mod reader;
mod variables;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bscript_metadata::{Files, path};
use bscript_source::{Diagnostic, Format, SourceFile};
use bscript_syntax::Language;

/// A project's settings. Each field is a key of `bscript.toml` and an option of the command.
///
/// Paths are ready to use: those from a file are already joined to its folder. Where a list names
/// the same thing twice, the later entry counts, so options can simply be appended.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// The folder of `bscript.toml`. Empty for the current folder.
    pub folder: PathBuf,
    /// The files and folders to run.
    pub inputs: Vec<PathBuf>,
    /// Glob patterns, from [`Config::folder`], of files in input folders not to run.
    pub exclude: Vec<String>,
    /// The language of a file whose code would parse as either.
    pub language: Option<Language>,
    /// Values for the properties of top-level templates.
    pub set: Vec<(String, String)>,
    /// Names in [`Config::set`] that no input need declare: those meant for a whole project, when
    /// only some of its files are run. It has no key.
    pub spare_properties: Vec<String>,
    /// Databases to read in place of those that scripts name.
    pub connections: Vec<Redirect>,
    /// Folders as scripts write them, and the folder to use for each.
    pub map_paths: Vec<(String, PathBuf)>,
    /// Where to save every database answer.
    pub record: Option<PathBuf>,
    /// A recording to answer from, in place of any database.
    pub snapshot: Option<PathBuf>,
    /// Folders under which scripts may write.
    pub allow_write: Vec<PathBuf>,
    /// Whether scripts may change databases.
    pub allow_sql_write: bool,
    /// Whether to refuse the network.
    pub offline: bool,
    /// How long one input's script may compute, if not the usual limit.
    pub time_limit: Option<Duration>,
    /// How many threads to use, if not one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Whether to report where the time went.
    pub timings: bool,
    /// How `check` writes diagnostics.
    pub format: Format,
    /// The file that `expand` writes, if not standard output.
    pub output: Option<PathBuf>,
    /// Whether `expand` gives the text as rendered, unchecked.
    pub raw: bool,
    /// The folder that `build` writes.
    pub out: Option<PathBuf>,
    /// The SQL Server version that `build` writes for.
    pub target: Option<String>,
    /// A Visual Studio project to which `build` adds its packages.
    pub into: Option<PathBuf>,
    /// Whether `build` may replace files that it did not write.
    pub force: bool,
    /// The deployment model of a `PackageProject`.
    pub deployment: bscript_ssis::Deployment,
    /// Where the output will lie on the server, for packages that run others by path.
    pub deploy_path: Option<String>,
    /// Whether `build` writes script tasks and components as source, to be compiled in Visual Studio.
    pub script_source: bool,
    /// Whether `build` writes passwords in clear.
    pub keep_passwords: bool,
    /// Whether `build` runs again whenever a file that it read changes.
    pub watch: bool,
}

/// A database to read in place of another.
#[derive(Clone, Debug)]
pub struct Redirect {
    /// The name of a connection, or of its database.
    pub key: String,
    /// The connection string, or the environment variable that it lacks. That is an error only for
    /// a run that connects: one from a snapshot needs no password.
    pub string: Result<String, Box<Diagnostic>>,
    /// Where a relative path in the string starts.
    pub folder: PathBuf,
}

impl Config {
    /// The name of a project's settings file.
    pub const FILE_NAME: &str = "bscript.toml";

    /// The settings file in `folder`, or in the nearest folder above it that has one.
    pub fn find(files: &dyn Files, folder: &Path) -> Option<PathBuf> {
        let levels = std::path::absolute(Path::new(".").join(folder)).ok()?;
        (0..levels.ancestors().count())
            .map(|level| path::join(folder, &("../".repeat(level) + Self::FILE_NAME)))
            .find(|file| matches!(files.entry(file), Ok(Some(_))))
    }

    /// Reads a settings file, taking each `${NAME}` from `environment`. Returns all that made
    /// sense, and an error for each key or value that did not.
    pub fn parse(
        file: &SourceFile,
        environment: &dyn Fn(&str) -> Option<String>,
    ) -> (Config, Vec<Diagnostic>) {
        reader::read(file, environment)
    }

    /// The language that `name` means as a setting: `rhai` or `c#`, in any letter case.
    pub fn language_named(name: &str) -> Result<Language, String> {
        match name.to_lowercase().as_str() {
            "rhai" => Ok(Language::Rhai),
            "c#" | "csharp" => Ok(Language::CSharp),
            _ => Err(format!("`{name}` is not one of Rhai, C#")),
        }
    }
}
