//! From a command line to an outcome: what `expand`, `check` and `build` share.

use std::path::Path;
use std::time::Instant;

use bscript::{Code, Config, Diagnostic, Disk, Fault, Files, Format, Outcome, Project, Sources};

use crate::options::Options;
use crate::progress::Progress;
use crate::{Failure, Result, terminal, timings};

pub struct Run {
    /// The settings, with the common options on top. A command adds its own.
    pub config: Config,
    /// How diagnostics are shown.
    pub format: Format,
    /// Holds `bscript.toml`, for the diagnostics that point into it.
    settings: Sources,
    /// What is wrong with that file.
    faults: Vec<Diagnostic>,
}

impl Run {
    pub fn new(options: &Options) -> Result<Self> {
        let settings = Sources::default();
        let file = options.settings_file();
        let (mut config, faults) = file
            .as_deref()
            .map(|file| read(file, &settings))
            .unwrap_or_default();
        let wrong = |message: String| Fault::new(Code::BadConfig, message);
        options
            .apply(&mut config)
            .map_err(|message| terminal::wrong_call(wrong(message)))?;
        if file.is_none() && config.inputs.is_empty() {
            let fault = wrong("no input was named, and there is no `bscript.toml`".into());
            return Err(terminal::wrong_call(fault.hint(
                "name files or folders, or start a project with `bscript init`",
            )));
        }
        Ok(Self {
            config,
            format: Format::Human,
            settings,
            faults,
        })
    }

    /// Runs the project as far as `stage` takes it, and reports. Fails on any error.
    pub fn execute(&self, stage: impl FnOnce(&Project) -> Outcome) -> Result<Outcome> {
        self.execute_on(self.config.disk(), |project| Ok(stage(project)))
    }

    /// The same, reading these files, for a stage that may be unable to start.
    pub fn execute_on(
        &self,
        files: impl Files + 'static,
        stage: impl FnOnce(&Project) -> std::result::Result<Outcome, Fault>,
    ) -> Result<Outcome> {
        let started = Instant::now();
        let progress = Progress::new();
        let project = self.project(files, &progress)?;
        let mut outcome =
            progress
                .during(|| stage(&project))
                .map_err(|fault| match fault.code {
                    Code::BadConfig => terminal::wrong_call(fault),
                    _ => terminal::fail(fault),
                })?;
        if !outcome.has_errors() {
            let saved = self.config.save_recording(&outcome.host);
            outcome
                .diagnostics
                .extend(saved.err().map(Diagnostic::from));
        }
        let verdict = terminal::report(&outcome.sources, &outcome.diagnostics, self.format);
        if self.config.timings {
            terminal::say(&timings::table(&outcome, started.elapsed()));
        }
        verdict.map(|()| outcome)
    }

    fn project(&self, files: impl Files + 'static, progress: &Progress) -> Result<Project> {
        let refuse = |faults: &[Diagnostic]| {
            let _ = terminal::report(&self.settings, faults, self.format);
            Failure::Input
        };
        if !self.faults.is_empty() {
            return Err(refuse(&self.faults));
        }
        let host = self.config.host(files).map_err(|fault| refuse(&[*fault]))?;
        let fast_paths = std::env::var_os("BSCRIPT_FAST_PATHS").is_none_or(|value| value != "off");
        Ok(Project::new(&self.config, host.with_observer(progress.clone())).fast_paths(fast_paths))
    }
}

fn read(file: &Path, sources: &Sources) -> (Config, Vec<Diagnostic>) {
    match Disk::everywhere().read_text(file) {
        Ok(text) => Config::parse(&sources.add(file, text), &|name| std::env::var(name).ok()),
        Err(fault) => (Config::default(), vec![fault.into()]),
    }
}
