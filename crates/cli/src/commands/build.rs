use std::path::PathBuf;

use bscript::ssis::{Changes, Deployment};
use bscript::{Files, Format};

use super::check::formats;
use crate::options::Options;
use crate::run::Run;
use crate::timings::counted;
use crate::watch::Watch;
use crate::{Failure, Result, terminal};

const EXAMPLES: &str = "\
Examples:
  bscript build biml --out packages
  bscript build biml --out packages --target 2022 --snapshot metadata.json
  bscript build biml --into Warehouse/Warehouse.dtproj --watch";

/// Check, then write SSIS packages and projects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Build {
    /// Write to this folder
    #[arg(long, short, value_name = "DIR", conflicts_with = "into")]
    out: Option<PathBuf>,

    /// Add the packages to this Visual Studio project
    #[arg(long, value_name = "PROJECT.dtproj")]
    into: Option<PathBuf>,

    /// Replace files that bscript did not write, or that were edited since
    #[arg(long)]
    force: bool,

    /// Build again whenever a file that was read changes
    #[arg(long)]
    watch: bool,

    /// The deployment model: project, which is the default, or package
    #[arg(long, value_name = "MODEL")]
    deployment: Option<Deployment>,

    /// Where the output will lie on the server, for packages that run others by path
    #[arg(long, value_name = "DIR")]
    deploy_path: Option<String>,

    /// Write script tasks and components as source. Visual Studio must compile them before they run
    #[arg(long)]
    script_source: bool,

    /// Write the passwords of connections in clear
    #[arg(long)]
    keep_passwords: bool,

    /// How to write diagnostics. Human goes to standard error, the others to standard output
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Option<Format>,

    #[command(flatten)]
    options: Options,
}

impl Build {
    pub fn run(self) -> Result {
        let run = self.prepare()?;
        if !self.watch && !run.config.watch {
            // Freeing a large model only to exit would be wasted time.
            return once(&run, run.config.disk()).map(std::mem::forget);
        }
        loop {
            let watch = Watch::default();
            self.options
                .settings_file()
                .iter()
                .for_each(|file| watch.add(file));
            let built = self.prepare().and_then(|run| {
                run.config.snapshot.iter().for_each(|file| watch.add(file));
                once(&run, watch.over(run.config.disk()))
            });
            if let Err(Failure::Call) = built {
                return Err(Failure::Call);
            }
            terminal::say("Watching for changes. Press Ctrl+C to stop.\n");
            terminal::say(&format!("\n{} changed\n", watch.wait().display()));
        }
    }

    fn prepare(&self) -> Result<Run> {
        let mut run = Run::new(&self.options)?;
        run.format = self.format.unwrap_or(run.config.format);
        let config = &mut run.config;
        if self.out.is_some() || self.into.is_some() {
            (config.out, config.into) = (self.out.clone(), self.into.clone());
        }
        config.deployment = self.deployment.unwrap_or(config.deployment);
        config.deploy_path = self.deploy_path.clone().or(config.deploy_path.take());
        config.force |= self.force;
        config.script_source |= self.script_source;
        config.keep_passwords |= self.keep_passwords;
        Ok(run)
    }
}

fn once(run: &Run, files: impl Files + 'static) -> Result<bscript::Outcome> {
    let mut summary = String::new();
    let outcome = run.execute_on(files, |project| {
        let built = project.build()?;
        let folder = if built.folder.as_os_str().is_empty() {
            ".".into()
        } else {
            built.folder
        };
        summary = describe(
            &built.changes,
            &folder.display().to_string().replace('\\', "/"),
        );
        Ok(built.outcome)
    })?;
    terminal::say(&summary);
    Ok(outcome)
}

fn describe(changes: &Changes, folder: &str) -> String {
    let packages = changes
        .written
        .iter()
        .chain(&changes.unchanged)
        .filter(|path| path.ends_with(".dtsx"));
    let mut summary = format!(
        "Built {} in {folder}: {} written",
        counted(packages.count(), "package"),
        counted(changes.written.len(), "file")
    );
    for (files, what) in [
        (&changes.unchanged, "unchanged"),
        (&changes.removed, "removed"),
    ] {
        if !files.is_empty() {
            summary += &format!(", {} {what}", files.len());
        }
    }
    summary + "\n"
}
