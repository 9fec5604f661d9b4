//! The options of every command that runs a project, and how they join `bscript.toml`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bscript::syntax::Language;
use bscript::{Config, Redirect};

#[derive(clap::Args)]
pub struct Options {
    /// Files or folders to run. With none, bscript.toml names them
    inputs: Vec<PathBuf>,

    /// Read this file in place of the nearest bscript.toml
    #[arg(long, value_name = "FILE", help_heading = "Project")]
    config: Option<PathBuf>,

    /// Give a value to a property of the top-level templates
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair, help_heading = "Project")]
    set: Vec<(String, String)>,

    /// Do not run the files of an input folder that match this pattern
    #[arg(long, value_name = "GLOB", help_heading = "Project")]
    exclude: Vec<String>,

    /// Rhai or C#: the language of a file whose code parses as either
    #[arg(long, value_parser = Config::language_named, help_heading = "Project")]
    language: Option<Language>,

    /// Read metadata from here instead. KEY is a connection's name or its database's
    // Split by hand, since the parser's own message would repeat a password.
    #[arg(long, value_name = "KEY=STRING", help_heading = "Metadata")]
    connection: Vec<String>,

    /// Use the folder TO where a script names the folder FROM
    #[arg(long, value_name = "FROM=TO", value_parser = pair, help_heading = "Metadata")]
    map_path: Vec<(String, String)>,

    /// Save every database answer to this file
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "snapshot",
        help_heading = "Metadata"
    )]
    record: Option<PathBuf>,

    /// Answer queries from this recording, and open no connection
    #[arg(long, value_name = "FILE", help_heading = "Metadata")]
    snapshot: Option<PathBuf>,

    /// Open no network connection: a query that needs one is an error
    #[arg(long, help_heading = "Metadata")]
    offline: bool,

    /// Let scripts write files under this folder
    #[arg(long, value_name = "DIR", help_heading = "Scripts")]
    allow_write: Vec<PathBuf>,

    /// Let scripts change databases
    #[arg(long, help_heading = "Scripts")]
    allow_sql_write: bool,

    /// Let each input's script compute for this long
    #[arg(long, value_name = "SECONDS", help_heading = "Scripts")]
    time_limit: Option<NonZeroU64>,

    /// The SQL Server version to write packages for, such as 2019. Scripts can read it
    #[arg(long, value_name = "YEAR", help_heading = "Scripts")]
    target: Option<String>,

    /// Use this many threads, not one for each core
    #[arg(long, short, value_name = "N", help_heading = "Scripts")]
    jobs: Option<NonZeroUsize>,

    /// Show where the time went, query by query
    #[arg(long, help_heading = "Scripts")]
    timings: bool,
}

fn pair(written: &str) -> Result<(String, String), String> {
    match written.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.into())),
        _ => Err("expected a name, `=` and a value".into()),
    }
}

impl Options {
    /// The nearest settings at or above the first input, or else the current folder.
    pub fn settings_file(&self) -> Option<PathBuf> {
        let files = bscript::Disk::everywhere();
        let first = self.inputs.first();
        let folder = first.and_then(|input| {
            if input.is_dir() {
                Some(&**input)
            } else {
                input.parent()
            }
        });
        let mut starts = folder.into_iter().chain([Path::new("")]);
        self.config
            .clone()
            .or_else(|| starts.find_map(|start| Config::find(&files, start)))
    }

    /// Puts these options on top of the settings. An error is a wrong call.
    pub fn apply(&self, config: &mut Config) -> Result<(), String> {
        let names_the_project = matches!(&self.inputs[..], [only] if is_same(only, &config.folder));
        if !self.inputs.is_empty() && (!names_the_project || config.inputs.is_empty()) {
            config.inputs = self.inputs.clone();
            config.spare_properties = config.set.iter().map(|(name, _)| name.clone()).collect();
        }
        for connection in &self.connection {
            let (key, string) = pair(connection).map_err(|why| format!("`--connection`: {why}"))?;
            config.connections.push(Redirect {
                key,
                string: Ok(string),
                folder: PathBuf::new(),
            });
        }
        if self.record.is_some() || self.snapshot.is_some() {
            (config.record, config.snapshot) = (self.record.clone(), self.snapshot.clone());
        }
        config.set.extend_from_slice(&self.set);
        config.exclude.extend(
            self.exclude
                .iter()
                .map(|pattern| pattern.replace('\\', "/")),
        );
        config.map_paths.extend(
            self.map_path
                .iter()
                .map(|(from, to)| (from.clone(), to.into())),
        );
        config.allow_write.extend_from_slice(&self.allow_write);
        config.language = self.language.or(config.language);
        config.target = self.target.clone().or(config.target.take());
        config.jobs = self.jobs.or(config.jobs);
        let time_limit = self
            .time_limit
            .map(|seconds| Duration::from_secs(seconds.get()));
        config.time_limit = time_limit.or(config.time_limit);
        config.offline |= self.offline;
        config.allow_sql_write |= self.allow_sql_write;
        config.timings |= self.timings;
        Ok(())
    }
}

/// Whether two paths lead to one file or folder that exists.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    real(one).is_some_and(|one| Some(one) == real(other))
}
