//! From the files and folders named to the files that run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bscript_metadata::Files;
use bscript_runtime::{Parsed, Templates};
use bscript_source::limits::FOLDER_DEPTH;
use bscript_source::{Code, Diagnostic, Fault, Severity, Span};
use globset::{GlobBuilder, GlobSet};

use super::survey::Survey;
use crate::Config;

pub struct Input {
    pub file: Arc<Parsed>,
    pub survey: Survey,
}

#[derive(Default)]
pub struct Inputs {
    /// The files to run, in the order given.
    pub run: Vec<Input>,
    /// The files in folders that do not run, and are not seen to be used by one that does.
    pub spare: Vec<Arc<Parsed>>,
}

/// Finds the inputs, and tells `templates` of the global files among them.
pub fn gather(
    config: &Config,
    files: &dyn Files,
    templates: &mut Templates,
    diagnostics: &mut Vec<Diagnostic>,
) -> Inputs {
    let paths = list(config, files).unwrap_or_else(|fault| {
        diagnostics.push(fault.into());
        Vec::new()
    });
    let named: HashSet<_> = paths
        .iter()
        .filter(|(_, is_named)| *is_named)
        .map(|(path, _)| path)
        .collect();
    let mut seen = HashSet::new();
    let mut parsed = Vec::new();
    for (path, _) in paths
        .iter()
        .filter(|(path, _)| seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone())))
    {
        match templates.parse(path) {
            Ok(file) if templates.add_if_global(&file) => {
                diagnostics.extend(file.diagnostics.iter().cloned())
            }
            Ok(file) => parsed.push(file),
            Err(fault) => diagnostics.push(fault.into()),
        }
    }
    let found: Vec<_> = parsed
        .into_iter()
        .map(|file| Input {
            survey: Survey::of(templates, &file),
            file,
        })
        .collect();
    let used_by = |inputs: &[Input]| {
        inputs
            .iter()
            .flat_map(|input| input.survey.uses.iter().copied())
            .collect::<HashSet<_>>()
    };
    let used = used_by(&found);
    let (run, rest): (Vec<_>, Vec<_>) = found.into_iter().partition(|Input { file, survey }| {
        named.contains(&file.file.path().to_owned())
            || (survey.has_root || survey.tier.is_some()) && !used.contains(&file.file.id())
    });
    if run.is_empty() && !diagnostics.iter().any(Diagnostic::is_error) {
        let fault = Fault::new(Code::MissingFile, "the inputs hold no file to run");
        diagnostics.push(fault.hint("in a folder, a `.biml` file runs if it has a `Biml` root or a tier, and no other file uses it").into());
    }
    let used = used_by(&run);
    Inputs {
        run,
        spare: rest
            .into_iter()
            .map(|input| input.file)
            .filter(|file| !used.contains(&file.file.id()))
            .collect(),
    }
}

/// A note for each spare file that no script turned out to call either.
pub fn unused(spare: &[Arc<Parsed>], templates: &Templates) -> Vec<Diagnostic> {
    let compiled = templates.compiled();
    let used: HashSet<_> = compiled
        .iter()
        .flat_map(|template| {
            template
                .script()
                .included_files()
                .chain([template.start().file])
        })
        .collect();
    let note = |file: &Arc<Parsed>| {
        let fault = Fault::new(
            Code::UnusedFile,
            format!("`{}` was neither run nor used", file.file.path().display()),
        );
        fault
            .hint("give it a `Biml` root or a tier, or list it under `exclude`")
            .at(Span::new(file.file.id(), 0..0))
            .severity(Severity::Note)
    };
    spare
        .iter()
        .filter(|file| !used.contains(&file.file.id()))
        .map(note)
        .collect()
}

/// Each candidate file, and whether it was named itself.
fn list(config: &Config, files: &dyn Files) -> Result<Vec<(PathBuf, bool)>, Fault> {
    let base = std::path::absolute(Path::new(".").join(&config.folder)).unwrap_or_default();
    let mut walk = Walk {
        files,
        exclude: exclusions(&config.exclude)?,
        base: files.resolve(Path::new(""), &base.to_string_lossy()),
        found: Vec::new(),
    };
    for input in &config.inputs {
        let path = files.resolve(Path::new(""), &input.to_string_lossy());
        match files.entry(&path)? {
            Some(entry) if entry.is_folder => walk.folder(&path, 0)?,
            _ => walk.found.push((path, true)),
        }
    }
    Ok(walk.found)
}

fn exclusions(patterns: &[String]) -> Result<GlobSet, Fault> {
    let glob = |pattern: &String| {
        GlobBuilder::new(
            pattern
                .replace('\\', "/")
                .trim_start_matches("./")
                .trim_end_matches('/'),
        )
        .case_insensitive(true)
        .build()
    };
    let globs = patterns.iter().map(glob).collect::<Result<Vec<_>, _>>();
    globs
        .and_then(GlobSet::new)
        .map_err(|error| Fault::new(Code::BadConfig, format!("in `exclude`: {error}")))
}

struct Walk<'a> {
    files: &'a dyn Files,
    exclude: GlobSet,
    /// Where the patterns start.
    base: PathBuf,
    found: Vec<(PathBuf, bool)>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, depth: usize) -> Result<(), Fault> {
        if depth > FOLDER_DEPTH {
            return Err(bscript_source::limits::exceeded(
                &format!("folders within folders, at `{}`", folder.display()),
                FOLDER_DEPTH,
            ));
        }
        for entry in self.files.list(folder)? {
            let path = folder.strip_prefix(".").unwrap_or(folder).join(&entry.name);
            if entry.name.starts_with('.') || self.is_excluded(&path, &entry.name) {
                continue;
            }
            if entry.is_folder {
                self.folder(&path, depth + 1)?;
            } else if path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("biml"))
            {
                self.found.push((path, false));
            }
        }
        Ok(())
    }

    /// A pattern matches a name alone, or the path from the project's folder.
    fn is_excluded(&self, path: &Path, name: &str) -> bool {
        let from_base = || {
            let whole = self.files.resolve(
                Path::new(""),
                &std::path::absolute(path).ok()?.to_string_lossy(),
            );
            Some(
                self.exclude
                    .is_match(whole.strip_prefix(&self.base).unwrap_or(path)),
            )
        };
        !self.exclude.is_empty() && (self.exclude.is_match(name) || from_base() == Some(true))
    }
}
