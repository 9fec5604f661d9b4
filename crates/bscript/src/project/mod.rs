//! Several files, run in order into one model.

mod inputs;
mod order;
mod run;
mod survey;

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bscript_metadata::Host;
use bscript_model::Model;
use bscript_runtime::nodes::World;
use bscript_runtime::{Session, Settings, Template};
use bscript_source::{Code, Diagnostic, Fault, Severity, Sources};
use bscript_syntax::Language;

use crate::{Config, Data, Engine, EngineBuilder};
use inputs::Input;

/// The inputs and settings of a [`Config`], ready to run. Each run reads the files afresh.
///
/// ```
/// use bscript::{Config, Host, MemoryFiles, Project};
///
/// let files = MemoryFiles::new()
///     .with("load.biml", r#"<Biml><Packages><# for c in root.connections { #>
///         <Package Name="Load <#= c.name #>" /><# } #></Packages></Biml>"#)
///     .with("connections.biml", r#"<Biml><Connections>
///         <OleDbConnection Name="Sales" ConnectionString="Server=." /></Connections></Biml>"#);
/// let mut config = Config::default();
/// config.inputs = vec!["load.biml".into(), "connections.biml".into()];
///
/// let outcome = Project::new(&config, Host::new().with_files(files)).check();
/// assert_eq!(outcome.diagnostics, []);
/// assert!(outcome.text().unwrap().contains(r#"<Package Name="Load Sales" />"#));
/// ```
#[derive(Clone)]
pub struct Project {
    pub(crate) config: Config,
    engine: EngineBuilder,
    properties: Vec<(String, Data)>,
    keeps_going: bool,
}

/// How far a run goes.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Raw,
    Expand,
    Check,
}

/// What came of a run, whether or not it succeeded.
#[non_exhaustive]
pub struct Outcome {
    /// The files read, which the diagnostics point into.
    pub sources: Sources,
    /// Errors, warnings and notes, in the order found.
    pub diagnostics: Vec<Diagnostic>,
    /// All that the inputs defined, as far as they ran. Threads may share it.
    pub model: Model,
    /// What came of each input, in the order given.
    pub expansions: Vec<Expansion>,
    /// The language of every template that compiled, called ones included.
    pub languages: Vec<(PathBuf, Language)>,
    /// The run's host, which holds its recording and timings, and can answer more queries.
    pub host: Host,
    stage: Stage,
}

/// What came of one input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expansion {
    /// The file.
    pub path: PathBuf,
    /// Whether it ran to its end, and its output could be read.
    pub has_run: bool,
    /// Whether its output is no part of the model: plain text, or XML that is not Biml.
    pub is_standalone: bool,
    /// Its output as rendered. Biml is kept only by [`Project::raw`] and [`Project::keep_going`].
    pub text: Option<String>,
    /// How long it took.
    pub time: Duration,
}

impl Expansion {
    fn unrun(input: &Input, template: Option<&Template>) -> Expansion {
        let (path, is_standalone) = (
            input.file.file.path().to_owned(),
            template.is_some_and(Template::is_text),
        );
        Expansion {
            path,
            has_run: false,
            is_standalone,
            text: None,
            time: Duration::ZERO,
        }
    }
}

impl Project {
    /// A project whose scripts reach what `host` grants. [`Config::host`] makes the command's.
    pub fn new(config: &Config, host: Host) -> Project {
        Engine::builder().host(host).project(config)
    }

    pub(crate) fn with(config: &Config, engine: EngineBuilder) -> Project {
        let mut engine = engine.language(config.language.unwrap_or(Language::CSharp));
        engine.settings.time_limit = config.time_limit.unwrap_or(engine.settings.time_limit);
        Project {
            config: config.clone(),
            engine,
            properties: Vec::new(),
            keeps_going: false,
        }
    }

    /// Gives `data` to each input that declares the property `name`, as `--set` gives text.
    pub fn property(mut self, name: &str, data: Data) -> Project {
        self.properties.push((name.to_owned(), data));
        self
    }

    /// Stops the run, with an error, once another thread sets `flag`.
    pub fn cancel(self, flag: Arc<AtomicBool>) -> Project {
        Project {
            engine: self.engine.cancel(flag),
            ..self
        }
    }

    /// For editors: runs the inputs that compile even if others do not, and keeps each one's text.
    pub fn keep_going(self) -> Project {
        Project {
            keeps_going: true,
            ..self
        }
    }

    /// See [`EngineBuilder::fast_paths`].
    #[doc(hidden)]
    pub fn fast_paths(self, are_on: bool) -> Project {
        Project {
            engine: self.engine.fast_paths(are_on),
            ..self
        }
    }

    /// Runs the scripts, and keeps their text as rendered, unchecked.
    pub fn raw(&self) -> Outcome {
        self.run(Stage::Raw)
    }

    /// Runs the scripts, checks that their XML is well formed, and merges it.
    pub fn expand(&self) -> Outcome {
        self.run(Stage::Expand)
    }

    /// Expands, then checks elements, attributes, values and references. Under [`Config::record`]
    /// it also asks for the columns of data flows, so that the recording serves a build.
    pub fn check(&self) -> Outcome {
        let mut outcome = self.run(Stage::Check);
        if self.config.record.is_some() && !outcome.has_errors() {
            let asked = self.ask_for_columns(&outcome);
            outcome
                .diagnostics
                .extend(asked.unwrap_or_else(|fault| vec![fault.into()]));
        }
        outcome
    }

    fn run(&self, stage: Stage) -> Outcome {
        let host = self.engine.host.for_new_run();
        let (mut templates, mut diagnostics) = (self.engine.templates(), Vec::new());
        let inputs = inputs::gather(
            &self.config,
            &**host.files(),
            &mut templates,
            &mut diagnostics,
        );
        let mut settings = self.engine.settings.clone();
        settings.maps_output = stage != Stage::Raw || inputs.run.len() > 1;
        diagnostics.extend(self.complete(&mut settings).err().map(Diagnostic::from));

        let templates = Arc::new(templates);
        let session = Session::new(templates.clone(), host.clone(), settings);
        let expansions =
            run::Run::new(self, stage, session.clone(), &mut diagnostics).all(&inputs.run);
        let model = session.shared::<World>().take_model();

        let is_whole = expansions.iter().all(|expansion| expansion.has_run);
        if stage == Stage::Check {
            // What a failed file would have defined is not also reported as missing.
            let is_sure = |found: &Diagnostic| is_whole || found.code != Code::UnresolvedReference;
            diagnostics.extend(
                bscript_model::check(&model, self.config.jobs)
                    .into_iter()
                    .filter(is_sure),
            );
        }
        if is_whole {
            diagnostics.extend(inputs::unused(&inputs.spare, &templates));
        }
        let warning = |fault| Diagnostic::from(fault).severity(Severity::Warning);
        diagnostics.extend(host.unmatched_replacements().into_iter().map(warning));
        // A fault in a file that several inputs include is one fault.
        let mut seen = HashSet::new();
        diagnostics.retain(|found| seen.insert((found.code, found.span, found.message.clone())));
        let languages = templates
            .compiled()
            .iter()
            .map(|template| (template.path().to_owned(), template.language()))
            .collect();
        Outcome {
            sources: templates.sources().clone(),
            diagnostics,
            model,
            expansions,
            languages,
            host,
            stage,
        }
    }

    /// Fills in the settings that come from the configuration and the environment.
    fn complete(&self, settings: &mut Settings) -> Result<(), Fault> {
        let bad = |what: &str, text: &str, wanted: &str| {
            Fault::new(
                Code::BadConfig,
                format!("{what} is `{text}`, which is not {wanted}"),
            )
        };
        if let Some(year) = &self.config.target {
            settings.target = year.parse::<bscript_ssis::Target>()?.year();
        }
        let epoch = self
            .engine
            .host
            .env("SOURCE_DATE_EPOCH")
            .ok()
            .flatten()
            .filter(|text| !text.is_empty());
        if let Some(text) = epoch.filter(|_| settings.pinned_time.is_none()) {
            let seconds = text.parse::<u32>().map_err(|_| {
                bad(
                    "`SOURCE_DATE_EPOCH`",
                    &text,
                    "a number of seconds since 1970",
                )
            })?;
            settings.pinned_time = Some(seconds.into());
        }
        Ok(())
    }
}

impl Outcome {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// What `bscript expand` prints; `None` after an error. That is the text of the standalone
    /// inputs if there are any, and else the merged document, or each input's text if raw.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        if self.has_errors() {
            return None;
        }
        Some(match self.shown_texts().as_deref() {
            None => self.model.document().into(),
            Some(&[only]) => only.into(),
            Some(texts) => texts.concat().into(),
        })
    }

    /// Writes [`text`](Self::text) in pieces, without a copy of it in memory. After an error it writes nothing.
    pub fn write_text(&self, destination: &mut dyn Write) -> io::Result<()> {
        match self.shown_texts() {
            _ if self.has_errors() => Ok(()),
            None => write!(destination, "{}", self.model),
            Some(texts) => texts
                .iter()
                .try_for_each(|text| destination.write_all(text.as_bytes())),
        }
    }

    /// `None` if the merged document is shown instead.
    fn shown_texts(&self) -> Option<Vec<&str>> {
        let has_standalone = self
            .expansions
            .iter()
            .any(|expansion| expansion.is_standalone);
        let shown = self
            .expansions
            .iter()
            .filter(|expansion| expansion.is_standalone || !has_standalone);
        let texts = shown.filter_map(|expansion| expansion.text.as_deref());
        (has_standalone || self.stage == Stage::Raw).then(|| texts.collect())
    }
}
