//! Finds, parses and compiles each file once.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bscript_metadata::Files;
use bscript_source::{Code, Diagnostic, Fault, FileId, SourceFile, Sources, Span, limits};
use bscript_syntax::{Directive, Global, GlobalScope, Language};
use rustc_hash::FxHashMap;

use super::{FrontEnd, Parsed, Script, Template, assemble, language};
use crate::{Library, plan};

type Compiled = Result<Arc<Template>, Vec<Diagnostic>>;

/// The templates of one project or engine. Any thread may use it.
pub struct Templates {
    sources: Sources,
    files: Arc<dyn Files>,
    library: Arc<Library>,
    pub(super) csharp: Arc<dyn FrontEnd>,
    default_language: Language,
    globals: Vec<GlobalFile>,
    read: Memo<PathBuf, Arc<SourceFile>>,
    parsed: Memo<FileId, Arc<Parsed>>,
    texts: Memo<(PathBuf, String), Arc<SourceFile>>,
    compiled: Memo<(FileId, Option<Language>), Compiled>,
    /// Tells each thread's cache of plans when these templates are gone.
    life: Arc<()>,
}

/// A file that is included in the others.
pub(super) struct GlobalFile {
    pub file: Arc<Parsed>,
    pub rule: Global,
    pub span: Span,
}

impl Templates {
    /// An empty store. `default_language` is for files whose code parses in both languages.
    pub fn new(
        files: Arc<dyn Files>,
        library: Arc<Library>,
        csharp: Arc<dyn FrontEnd>,
        default_language: Language,
    ) -> Templates {
        Templates {
            sources: Sources::default(),
            files,
            library,
            csharp,
            default_language,
            globals: Vec::new(),
            read: Memo::default(),
            parsed: Memo::default(),
            texts: Memo::default(),
            compiled: Memo::default(),
            life: Arc::new(()),
        }
    }

    /// Every file read so far.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The functions that these templates can call.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Obeys the file's `global` directive, and says whether it has one. Do so before compiling.
    pub fn add_if_global(&mut self, file: &Arc<Parsed>) -> bool {
        let global = file
            .segments
            .iter()
            .find_map(|segment| match segment.directive() {
                Some(Directive::Global(rule)) => Some(GlobalFile {
                    file: file.clone(),
                    rule: rule.clone(),
                    span: segment.span,
                }),
                _ => None,
            });
        let is_global = global.is_some();
        self.globals.extend(global);
        self.globals.sort_by_key(|global| global.rule.order);
        is_global
    }

    /// Parses the file at a resolved path.
    pub fn parse(&self, path: &Path) -> Result<Arc<Parsed>, Fault> {
        Ok(self.segments(self.read(path)?))
    }

    /// Parses text that stands in no file. Its paths start at the folder of `name`.
    pub fn parse_text(&self, name: &Path, text: &str) -> Result<Arc<Parsed>, Fault> {
        let file = self.texts.get((name.to_owned(), text.to_owned()), || {
            self.add(name, text.to_owned())
        })?;
        Ok(self.segments(file))
    }

    /// Parses the file that a path in a template means. It is looked for beside the file that
    /// holds the path, then beside the template that included that file, where Biml looks.
    pub fn find(
        &self,
        holder: &Path,
        includer: &Path,
        written: &str,
    ) -> Result<Arc<Parsed>, Fault> {
        Ok(self.segments(self.find_code(holder, includer, written)?))
    }

    pub(super) fn find_code(
        &self,
        holder: &Path,
        includer: &Path,
        written: &str,
    ) -> Result<Arc<SourceFile>, Fault> {
        let read_in = |folder| self.read(&self.files.resolve(folder, written));
        read_in(holder).or_else(|fault| match fault.code {
            Code::MissingFile if holder != includer => read_in(includer).map_err(|_| fault),
            _ => Err(fault),
        })
    }

    /// The file with its includes pasted in, which is enough to tell what it is for.
    pub fn script(&self, file: &Arc<Parsed>, is_called: bool) -> Script {
        assemble::assemble(self, file, is_called)
    }

    /// Compiles a file that is run itself, or that code in the language `caller` calls.
    pub fn compile(&self, file: &Arc<Parsed>, caller: Option<Language>) -> Compiled {
        let compile = || {
            let mut script = self.script(file, caller.is_some());
            if script.diagnostics.iter().any(Diagnostic::is_error) {
                return Err(script.diagnostics);
            }
            let lowered = plan::with_room(|| {
                language::lower(self, &script, caller.unwrap_or(self.default_language))
            });
            let (language, mut code) = lowered.map_err(|faults| script.with_includes(faults))?;
            let warnings = script.with_includes(std::mem::take(&mut code.warnings));
            script.diagnostics.extend(warnings);
            let template = Arc::new(Template::new(file.file.clone(), script, language, code));
            plan::unit(&template, self, true)?;
            Ok(template)
        };
        let Ok(compiled) = self.compiled.get((file.file.id(), caller), || {
            Ok::<_, std::convert::Infallible>(compile())
        });
        compiled
    }

    /// Every template compiled so far.
    pub fn compiled(&self) -> Vec<Arc<Template>> {
        self.compiled.lock().values().flatten().cloned().collect()
    }

    pub(super) fn globals_for(&self, file: &Parsed, is_called: bool) -> Vec<&GlobalFile> {
        let applies = |global: &&GlobalFile| {
            let (folder, path) = (global.file.file.path().parent(), file.file.path());
            let is_in_scope = match global.rule.scope {
                GlobalScope::Global => true,
                GlobalScope::Folder => path.parent() == folder,
                GlobalScope::FolderRecursive => {
                    folder.is_none_or(|folder| path.starts_with(folder))
                }
            };
            let is_itself = global.file.file.id() == file.file.id();
            global.rule.active
                && is_in_scope
                && !is_itself
                && (global.rule.applies_to_calls || !is_called)
        };
        self.globals.iter().filter(applies).collect()
    }

    pub(crate) fn life(&self) -> Weak<()> {
        Arc::downgrade(&self.life)
    }

    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, Fault> {
        self.read.get(path.to_owned(), || {
            let size = self.files.entry(path)?.map_or(0, |entry| entry.size);
            check_size(size.try_into().unwrap_or(usize::MAX))?;
            self.add(path, self.files.read_text(path)?)
        })
    }

    fn add(&self, path: &Path, text: String) -> Result<Arc<SourceFile>, Fault> {
        check_size(text.len())?;
        Ok(self.sources.add(path, text))
    }

    fn segments(&self, file: Arc<SourceFile>) -> Arc<Parsed> {
        let Ok(parsed) = self.parsed.get(file.id(), || {
            let (segments, diagnostics) = bscript_syntax::parse(file.id(), file.text());
            Ok::<_, std::convert::Infallible>(Arc::new(Parsed {
                file,
                segments,
                diagnostics,
            }))
        });
        parsed
    }
}

fn check_size(bytes: usize) -> Result<(), Fault> {
    if bytes > limits::TEMPLATE_BYTES {
        return Err(limits::exceeded(
            "bytes in one template",
            limits::TEMPLATE_BYTES,
        ));
    }
    Ok(())
}

/// Remembers results. The lock is not held while one is made, as that may ask for another.
struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    fn get<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        if let Some(known) = self.lock().get(&key) {
            return Ok(known.clone());
        }
        let made = make()?;
        Ok(self.lock().entry(key).or_insert(made).clone())
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
