//! Building a project's SSIS packages, and drawing them.

use std::path::{Path, PathBuf};

use bscript_model::{Node, Word};
use bscript_source::{Code, Diagnostic, Fault, Severity};
use bscript_ssis::{Build, Changes, ExistingProject, Folder, Options, Output, Target};

use crate::{Config, Outcome, Project};

/// What came of a build to the disk.
#[non_exhaustive]
pub struct Built {
    /// The run, with the build's diagnostics after its own.
    pub outcome: Outcome,
    /// The folder that was built to.
    pub folder: PathBuf,
    /// What was done there. After an error, nothing.
    pub changes: Changes,
}

impl Project {
    /// Checks the project, then writes its packages to [`Config::out`] or adds them to [`Config::into`].
    ///
    /// This fails only if it cannot start. Faults in the input are among the outcome's diagnostics.
    pub fn build(&self) -> Result<Built, Fault> {
        let config = &self.config;
        let open_existing = || {
            config
                .into
                .as_deref()
                .map(ExistingProject::open)
                .transpose()
        };
        let existing = open_existing()?;
        let (folder, owner) = match (&existing, &config.out) {
            (Some(project), _) => (project.folder(), inputs_label(config, project.folder())),
            (None, Some(out)) => (out.as_path(), String::new()),
            (None, None) => {
                let fault = Fault::new(Code::BadConfig, "nothing says where to write the packages");
                return Err(fault.hint(
                    "pass `--out DIR` or `--into PROJECT.dtproj`, or set `out` in bscript.toml",
                ));
            }
        };
        let (mut outcome, options) = self.check_for(existing.as_ref())?;
        let mut changes = Changes::default();
        if !outcome.has_errors() {
            let written = Folder::open(folder, &owner, config.force).and_then(|output| {
                // Visual Studio, or a build that held the folder, may have changed the project since.
                self.write(&mut outcome, &options, open_existing()?.as_ref(), &output)?;
                if outcome.has_errors() {
                    Ok(Changes::default())
                } else {
                    output.commit()
                }
            });
            match written {
                Ok(done) => changes = done,
                Err(fault) => outcome.diagnostics.push(fault.into()),
            }
        }
        outcome
            .diagnostics
            .extend(changes.kept.iter().map(|path| kept(&folder.join(path))));
        Ok(Built {
            outcome,
            folder: folder.to_owned(),
            changes,
        })
    }

    /// Checks the project, then hands its files to `output`. They are complete unless the outcome has errors.
    ///
    /// ```
    /// use bscript::{Config, Host, MemoryFiles, Project, ssis::Memory};
    ///
    /// let files = MemoryFiles::new().with("main.biml", r#"<Biml><Packages><Package Name="Load" /></Packages></Biml>"#);
    /// let mut config = Config::default();
    /// config.inputs = vec!["main.biml".into()];
    ///
    /// let output = Memory::default();
    /// let outcome = Project::new(&config, Host::new().with_files(files)).build_to(&output)?;
    /// assert!(!outcome.has_errors() && output.into_files().contains_key("Load.dtsx"));
    /// # Ok::<(), bscript::Fault>(())
    /// ```
    pub fn build_to(&self, output: &dyn Output) -> Result<Outcome, Fault> {
        let (mut outcome, options) = self.check_for(None)?;
        if !outcome.has_errors() {
            self.write(&mut outcome, &options, None, output)?;
        }
        Ok(outcome)
    }

    /// Scripts can read the target, so it is settled before they run.
    fn check_for(&self, existing: Option<&ExistingProject>) -> Result<(Outcome, Options), Fault> {
        let config = &self.config;
        let asked = config
            .target
            .as_deref()
            .map(str::parse::<Target>)
            .transpose()?;
        let target = match (asked, existing.and_then(|project| project.target)) {
            (Some(asked), Some(own)) if asked != own => {
                let fault = Fault::new(
                    Code::BadConfig,
                    format!(
                        "the target is {}, but the project that is built into is for {}",
                        asked.year(),
                        own.year()
                    ),
                );
                return Err(
                    fault.hint("leave out `--target`, or change the project's TargetServerVersion")
                );
            }
            (asked, own) => asked.or(own).unwrap_or_default(),
        };
        let options = Options {
            target,
            deployment: config.deployment,
            script_source: config.script_source,
            keep_passwords: config.keep_passwords,
            force: config.force,
            deploy_path: config.deploy_path.clone(),
        };
        let mut project = self.clone();
        project.config.target = Some(target.year().to_string());
        // The host records, and the build itself asks for columns.
        project.config.record = None;
        Ok((project.check(), options))
    }

    /// Builds to nowhere, and warns of the columns that a build from the recording would lack.
    pub(crate) fn ask_for_columns(&self, outcome: &Outcome) -> Result<Vec<Diagnostic>, Fault> {
        let options = Options {
            script_source: true,
            deployment: self.config.deployment,
            ..Options::default()
        };
        let diagnostics = self.run_build(outcome, &options, None, &Nowhere)?;
        let lacks = diagnostics
            .into_iter()
            .filter(|found| found.code == Code::MissingColumns);
        Ok(lacks
            .map(|found| found.severity(Severity::Warning))
            .collect())
    }

    fn write(
        &self,
        outcome: &mut Outcome,
        options: &Options,
        existing: Option<&ExistingProject>,
        output: &dyn Output,
    ) -> Result<(), Fault> {
        let root = outcome.model.root();
        if root.items(Word::Packages).is_empty() && root.items(Word::Projects).is_empty() {
            let fault = Fault::new(Code::NoEffect, "the inputs define no package");
            let hint =
                "`bscript expand` shows what they do define; a loop over no rows gives nothing";
            outcome
                .diagnostics
                .push(Diagnostic::from(fault.hint(hint)).severity(Severity::Warning));
        }
        let diagnostics = self.run_build(outcome, options, existing, output)?;
        outcome.diagnostics.extend(diagnostics);
        Ok(())
    }

    fn run_build(
        &self,
        outcome: &Outcome,
        options: &Options,
        existing: Option<&ExistingProject>,
        output: &dyn Output,
    ) -> Result<Vec<Diagnostic>, Fault> {
        let build = Build {
            model: &outcome.model,
            sources: &outcome.sources,
            host: &outcome.host,
            options,
            existing,
        };
        let jobs = self.config.jobs.map_or(0, usize::from);
        let diagnostics = if jobs == 1 || outcome.model.node_count() < SHARED_NODES {
            stacker::grow(STACK_BYTES, || build.write_to(output))
        } else {
            let threads = rayon::ThreadPoolBuilder::new()
                .num_threads(jobs)
                .stack_size(STACK_BYTES);
            let threads = threads
                .build()
                .map_err(|error| Fault::new(Code::Io, format!("cannot start threads: {error}")))?;
            threads.install(|| build.write_to(output))
        };
        Ok(diagnostics)
    }
}

struct Nowhere;

impl Output for Nowhere {
    fn put(&self, _: &str, _: &[u8]) -> Result<(), Fault> {
        Ok(())
    }
}

/// A smaller model is built in about the time that threads take to start.
const SHARED_NODES: usize = 500;

/// Room for containers that nest as deeply as the limit on XML allows.
const STACK_BYTES: usize = 16 << 20;

/// Several builds may add to one project, each from its own inputs and each with its own stale files.
fn inputs_label(config: &Config, project_folder: &Path) -> String {
    let real = |path: &Path| {
        Path::new(".")
            .join(path)
            .canonicalize()
            .unwrap_or_else(|_| path.to_owned())
    };
    let project_folder = real(project_folder);
    let name = |input: &PathBuf| {
        let input = real(input);
        let shared = input
            .iter()
            .zip(&project_folder)
            .take_while(|(one, other)| one == other)
            .count();
        let up = project_folder.iter().skip(shared).map(|_| "..".into());
        up.chain(input.iter().skip(shared).map(|step| step.to_string_lossy()))
            .collect::<Vec<_>>()
            .join("/")
    };
    let mut names: Vec<_> = config.inputs.iter().map(name).collect();
    names.sort_unstable();
    format!("[{}]", names.join(", "))
}

fn kept(path: &Path) -> Diagnostic {
    let fault = Fault::new(
        Code::OutputConflict,
        format!(
            "`{}` is no longer built, and was kept because it has been edited",
            path.display()
        ),
    );
    Diagnostic::from(fault.hint("delete it, or pass `--force`")).severity(Severity::Warning)
}

impl Outcome {
    /// The packages that have these names, or with no names all of them, for [`ssis::graph`](crate::ssis::graph).
    pub fn packages(&self, names: &[String]) -> Result<Vec<Node<'_>>, Fault> {
        let root = self.model.root();
        let find = |name: &String| {
            root.item(Word::Packages, name).ok_or_else(|| {
                let known = root.items(Word::Packages).map(Node::name);
                Fault::new(
                    Code::UnresolvedReference,
                    format!("no package is called `{name}`"),
                )
                .suggest(name, known)
            })
        };
        if names.is_empty() {
            Ok(root.items(Word::Packages).collect())
        } else {
            names.iter().map(find).collect()
        }
    }
}
