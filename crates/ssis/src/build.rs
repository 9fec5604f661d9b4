//! A whole build: plans where packages go, writes them in parallel, then writes their projects.

use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use bscript_metadata::Host;
use bscript_model::{Diagnostics, Model, Node, NodeId};
use bscript_source::{Code, Diagnostic, Fault, Sources};
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use zip::PreparedZipFile;

use crate::context::Context;
use crate::dataflow::Catalog;
use crate::element::Element;
use crate::ledger::Ledger;
use crate::options::Options;
use crate::output::{Output, name};
use crate::package::{self, Summary};
use crate::project::{self, ExistingProject, Home, Member, Place};

/// What a build is given.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    /// A model that has passed its check.
    pub model: &'a Model,
    /// The templates that wrote it. Paths in the model start at their folders.
    pub sources: &'a Sources,
    /// Gives the columns that the model does not declare, and the files of scripts.
    pub host: &'a Host,
    /// How to write it.
    pub options: &'a Options,
    /// The project to add all packages to, whose folder the output then stands for.
    pub existing: Option<&'a ExistingProject>,
}

/// What the threads of a build share.
pub struct Job<'a> {
    pub model: &'a Model,
    pub sources: &'a Sources,
    pub host: &'a Host,
    pub options: &'a Options,
    pub existing: Option<&'a ExistingProject>,
    pub output: &'a dyn Output,
    pub catalog: Catalog<'a>,
    /// Each package's path in the output; the first, if several projects list it.
    paths: FxHashMap<NodeId, String>,
    /// The paths taken so far, by their lower case.
    claimed: Mutex<FxHashMap<String, String>>,
}

/// What is kept of a package once its file is out.
pub struct Written {
    pub summary: Summary,
    /// The connections of the project that it uses.
    pub shared: Vec<NodeId>,
    pub compressed: Option<PreparedZipFile>,
    companions: Vec<crate::configuration::File>,
    diagnostics: Vec<Diagnostic>,
}

impl Build<'_> {
    /// Hands every file to `output`. If any diagnostic is an error, those files are not to be used.
    pub fn write_to(self, output: &dyn Output) -> Vec<Diagnostic> {
        let Self {
            model,
            sources,
            host,
            options,
            existing,
        } = self;
        let ledger = Ledger::default();
        let homes = Home::plan(Element::new(model.root(), &ledger), options, existing);
        let catalog = Catalog::new(model);
        let mut job = Job {
            model,
            sources,
            host,
            options,
            existing,
            output,
            catalog,
            paths: FxHashMap::default(),
            claimed: Mutex::default(),
        };
        for home in &homes {
            for member in &home.members {
                let path = format!("{}{}", home.folder, member.file);
                job.claim(&path)
                    .unwrap_or_else(|fault| ledger.report(model.node(member.package).error(fault)));
                job.paths.entry(member.package).or_insert(path);
            }
        }
        let mut diagnostics: IndexSet<_> = ledger.close(model).into_iter().collect();
        if !diagnostics.iter().any(Diagnostic::is_error) {
            for home in &homes {
                let mut packages: Vec<_> = home
                    .members
                    .par_iter()
                    .map(|member| job.write_package(home, member))
                    .collect();
                diagnostics.extend(
                    packages
                        .iter_mut()
                        .flat_map(|package| std::mem::take(&mut package.diagnostics)),
                );
                diagnostics.extend(job.write_companions(home, &packages));
                diagnostics.extend(project::write(&job, home, packages));
            }
        }
        let mut folded = Diagnostics::default();
        folded.extend(diagnostics);
        folded.finish()
    }
}

impl Job<'_> {
    fn write_package(&self, home: &Home, member: &Member) -> Written {
        let ledger = Ledger::default();
        let element = Element::new(self.model.node(member.package), &ledger);
        let cx = Context::new(self, home, Some(element));
        let package::Package {
            text,
            summary,
            companions,
        } = package::write(&cx, element);
        let shared = cx
            .connections
            .take()
            .into_iter()
            .filter(|(_, connection)| connection.in_project)
            .map(|(id, _)| id)
            .collect();
        let mut written = Written {
            summary,
            shared,
            compressed: None,
            companions,
            diagnostics: ledger.close(self.model),
        };
        if !written.diagnostics.iter().any(Diagnostic::is_error) {
            let is_archived = matches!(home.place, Place::Project(_)) && home.allows_parameters;
            let put = self
                .output
                .put(&format!("{}{}", home.folder, member.file), text.as_bytes());
            match put.and_then(|()| {
                is_archived
                    .then(|| project::compress(&member.file, &text))
                    .transpose()
            }) {
                Ok(compressed) => written.compressed = compressed,
                Err(fault) => written.diagnostics.push(element.node().error(fault)),
            }
        }
        written
    }

    /// Many packages may describe one configuration file, as long as they agree.
    fn write_companions(&self, home: &Home, packages: &[Written]) -> Vec<Diagnostic> {
        let mut texts = FxHashMap::default();
        let mut diagnostics = Vec::new();
        for file in packages.iter().flat_map(|package| &package.companions) {
            let outcome = match texts.insert(&file.name, &file.text) {
                None => name::check(&file.name)
                    .and_then(|()| self.put(home, &file.name, file.text.as_bytes())),
                Some(earlier) if *earlier == file.text => Ok(()),
                Some(_) => Err(Fault::new(
                    Code::InvalidPackage,
                    format!("another package gives `{}` different values", file.name),
                )),
            };
            diagnostics.extend(
                outcome
                    .err()
                    .map(|fault| self.model.node(file.configuration).error(fault)),
            );
        }
        diagnostics
    }

    /// Writes a file, other than a package, to a home's folder.
    pub fn put(&self, home: &Home, file: &str, bytes: &[u8]) -> Result<(), Fault> {
        let path = format!("{}{file}", home.folder);
        self.claim(&path)?;
        self.output.put(&path, bytes)
    }

    fn claim(&self, path: &str) -> Result<(), Fault> {
        let message = match self
            .claimed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(path.to_lowercase())
        {
            Entry::Vacant(free) => {
                free.insert(path.to_owned());
                return Ok(());
            }
            Entry::Occupied(taken) if taken.get() == path => {
                format!("two things would both be written to `{path}`")
            }
            Entry::Occupied(taken) => format!(
                "`{path}` and `{}` differ only in case, so on Windows they are one file",
                taken.get()
            ),
        };
        Err(Fault::new(Code::InvalidFileName, message))
    }

    /// The path by which a package in `from` finds this one on the server.
    pub fn deployed_path(&self, package: NodeId, from: &Home) -> String {
        let path = self.paths.get(&package).map_or("", String::as_str);
        let path = match &self.options.deploy_path {
            Some(folder) => format!("{}/{path}", folder.trim_end_matches(['/', '\\'])),
            None if from.has(package) && from.place != Place::Loose => {
                format!("{}.dtsx", self.model.node(package).name())
            }
            None => format!("{}{path}", "../".repeat(from.folder.matches('/').count())),
        };
        let is_for_linux = path.starts_with('/') && !path.starts_with("//");
        if is_for_linux {
            path
        } else {
            path.replace('/', "\\")
        }
    }

    /// The folder of the template that wrote a node.
    pub fn folder_of(&self, node: Node) -> std::path::PathBuf {
        let file = node
            .origin()
            .map(|origin| self.sources.get(origin.span.file));
        file.and_then(|file| file.path().parent().map(Path::to_owned))
            .unwrap_or_default()
    }

    /// The text of a file that a node names.
    pub fn read_beside(&self, node: Node, path: &str) -> Result<String, Fault> {
        let files = self.host.files();
        files.read_text(&files.resolve(&self.folder_of(node), path))
    }
}
