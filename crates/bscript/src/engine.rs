//! Single templates, for a program that embeds bscript.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bscript_metadata::{Files, Host};
use bscript_runtime::{Arguments, Library, Parsed, Session, Settings, Templates};
use bscript_source::{Code, Diagnostic, Fault, Sources};
use bscript_syntax::Language;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Config, Data, Error, Project, csharp, data};

/// Compiles templates, and keeps each file that it has read. Clones share them.
#[derive(Clone)]
pub struct Engine {
    templates: Arc<Templates>,
    host: Host,
    settings: Settings,
}

/// Says what an [`Engine`]'s scripts may reach and call.
///
/// ```
/// use bscript::{Engine, MemoryFiles};
///
/// let files = MemoryFiles::new()
///     .with("main.biml", r#"<Job><#= render("step.biml", #{ n: double(21) }) #></Job>"#)
///     .with("step.biml", r#"<#@ property name="n" #><Step N="<#= n #>"/>"#);
/// let engine = Engine::builder()
///     .files(files)
///     .function("double", |(n,): (i64,)| n.checked_mul(2).ok_or("too large"))
///     .build();
/// assert_eq!(engine.compile("main.biml")?.render(&())?, r#"<Job><Step N="42"/></Job>"#);
/// # Ok::<(), bscript::Error>(())
/// ```
#[derive(Clone)]
pub struct EngineBuilder {
    pub(crate) host: Host,
    pub(crate) settings: Settings,
    library: Library,
    language: Language,
}

impl EngineBuilder {
    /// Grants all that `host` holds, in place of anything granted before.
    pub fn host(self, host: Host) -> Self {
        Self { host, ..self }
    }

    /// Grants files, for templates and data: a [`Disk`](crate::Disk), [`MemoryFiles`](crate::MemoryFiles)
    /// or your own loader. CSV files, workbooks and SQLite databases among them can be read.
    pub fn files(self, files: impl Files + 'static) -> Self {
        self.host(bscript_host::with_files(files))
    }

    /// Lets scripts in either language call `function`. It gets its arguments as a tuple, and its
    /// error becomes the script's.
    pub fn function<A, R, E>(
        mut self,
        name: &str,
        function: impl Fn(A) -> Result<R, E> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned,
        R: Serialize,
        E: fmt::Display,
    {
        let label = name.to_owned();
        self.library.add(
            name,
            Arc::new(move |call, given| {
                let arguments = data::arguments(call, &label, given)?;
                let result = function(arguments).map_err(|error| {
                    Fault::new(Code::ScriptException, format!("`{label}` failed: {error}"))
                })?;
                Ok(Data::new(&result)?.to_value())
            }),
        );
        self
    }

    /// The language of an undeclared template whose code parses as either. Rhai unless set.
    pub fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// How long one render may compute, in place of [`SCRIPT_SECONDS`](crate::limits::SCRIPT_SECONDS).
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = limit;
        self
    }

    /// Stops every script, with an error, once another thread sets `flag`.
    pub fn cancel(mut self, flag: Arc<AtomicBool>) -> Self {
        self.settings.cancel = flag;
        self
    }

    /// Stops the clock at these seconds since 1970, and makes new GUIDs repeatable.
    pub fn pinned_time(mut self, seconds: i64) -> Self {
        self.settings.pinned_time = Some(seconds);
        self
    }

    /// Off, Rhai's own evaluator runs all control flow. The result is the same; tests check that.
    #[doc(hidden)]
    pub fn fast_paths(mut self, are_on: bool) -> Self {
        self.settings.fast_paths = are_on;
        self
    }

    /// Makes the engine.
    pub fn build(self) -> Engine {
        let templates = Arc::new(self.templates());
        Engine {
            templates,
            host: self.host,
            settings: Settings {
                maps_output: false,
                ..self.settings
            },
        }
    }

    /// Makes a project whose scripts have these grants and functions.
    pub fn project(self, config: &Config) -> Project {
        Project::with(config, self)
    }

    pub(crate) fn templates(&self) -> Templates {
        Templates::new(
            self.host.files().clone(),
            Arc::new(self.library.clone()),
            Arc::new(csharp::CSharp),
            self.language,
        )
    }
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::builder().build()
    }
}

impl Engine {
    /// An engine whose scripts reach nothing outside themselves.
    pub fn new() -> Engine {
        Engine::default()
    }

    /// Starts an engine with grants or functions.
    pub fn builder() -> EngineBuilder {
        let mut library = Library::default();
        csharp::extend(&mut library);
        EngineBuilder {
            host: Host::new(),
            settings: Settings::default(),
            library,
            language: Language::Rhai,
        }
    }

    /// Compiles the template at `path` among the granted files.
    pub fn compile(&self, path: impl AsRef<Path>) -> Result<Template, Error> {
        let root = Path::new("");
        self.compile_parsed(
            self.templates
                .find(root, root, &path.as_ref().to_string_lossy()),
        )
    }

    /// Compiles a template from its text. Diagnostics call it `template`.
    pub fn compile_text(&self, text: &str) -> Result<Template, Error> {
        self.compile_parsed(self.templates.parse_text(Path::new("template"), text))
    }

    /// The files read so far, which the spans of diagnostics point into.
    pub fn sources(&self) -> &Sources {
        self.templates.sources()
    }

    fn compile_parsed(&self, parsed: Result<Arc<Parsed>, Fault>) -> Result<Template, Error> {
        let compiled = parsed
            .map_err(|fault| vec![fault.into()])
            .and_then(|parsed| self.templates.compile(&parsed, None));
        let compiled = compiled.map_err(|diagnostics| Error::new(self.sources(), diagnostics))?;
        Ok(Template {
            engine: self.clone(),
            compiled,
        })
    }
}

/// A compiled template. It is cheap to clone, and threads may share it.
///
/// ```
/// let template = bscript::Engine::new().compile_text(r#"<#@ property name="n" #><#= n * n #>"#)?;
/// let square = |n: i64| template.render(&std::collections::HashMap::from([("n", n)]));
/// let (four, nine) = std::thread::scope(|threads| (threads.spawn(|| square(2)).join(), square(3)));
/// assert_eq!((four.unwrap()?, nine?), ("4".to_owned(), "9".to_owned()));
/// # Ok::<(), bscript::Error>(())
/// ```
#[derive(Clone)]
pub struct Template {
    engine: Engine,
    compiled: Arc<bscript_runtime::Template>,
}

/// What a render gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rendered {
    /// The text, which is not checked for being well formed.
    pub text: String,
    /// The warnings and notes.
    pub diagnostics: Vec<Diagnostic>,
}

impl Template {
    /// Renders it. Each field of `properties`, a struct or a map, is the value of one of the
    /// template's properties; pass `&()` if it has none.
    pub fn render(&self, properties: &impl Serialize) -> Result<String, Error> {
        let data = Data::new(properties).map_err(|fault| self.error(vec![fault.into()]))?;
        Ok(self.render_data(&data)?.text)
    }

    /// Renders it from data that was converted beforehand, and gives the warnings too.
    pub fn render_data(&self, properties: &Data) -> Result<Rendered, Error> {
        let Engine {
            templates,
            host,
            settings,
        } = &self.engine;
        let properties = properties
            .to_properties()
            .map_err(|fault| self.error(vec![fault.into()]))?;
        let session = Session::new(templates.clone(), host.for_new_run(), settings.clone());
        let rendered = session.render(&self.compiled, Arguments::Named(properties));
        let mut diagnostics = session.take_diagnostics();
        let refusal = rendered
            .as_ref()
            .and_then(|rendered| session.host().check_output(&rendered.text).err());
        diagnostics.extend(refusal.map(|fault| fault.at(self.compiled.start())));
        match rendered {
            Some(rendered) if !diagnostics.iter().any(Diagnostic::is_error) => Ok(Rendered {
                text: rendered.text,
                diagnostics,
            }),
            _ => Err(self.error(diagnostics)),
        }
    }

    /// The language that its code was read in.
    pub fn language(&self) -> Language {
        self.compiled.language()
    }

    fn error(&self, diagnostics: Vec<Diagnostic>) -> Error {
        Error::new(self.engine.sources(), diagnostics)
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template")
            .field(&self.compiled.path())
            .finish()
    }
}
