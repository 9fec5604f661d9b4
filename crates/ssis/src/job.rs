//! What the threads of a build share: its inputs, its output, and where each file goes.

use std::collections::hash_map::Entry;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bscript_model::{Node, NodeId};
use bscript_source::{Code, Fault};
use rustc_hash::FxHashMap;

use crate::build::Build;
use crate::dataflow::Catalog;
use crate::ledger::Ledger;
use crate::output::Output;
use crate::project::{Home, Place};

pub struct Job<'a> {
    build: Build<'a>,
    pub output: &'a dyn Output,
    pub catalog: Catalog<'a>,
    /// Each package's path in the output; the first, if several projects list it.
    paths: FxHashMap<NodeId, String>,
    /// The paths taken so far, by their lower case.
    claimed: Mutex<FxHashMap<String, String>>,
}

impl<'a> Deref for Job<'a> {
    type Target = Build<'a>;

    fn deref(&self) -> &Build<'a> {
        &self.build
    }
}

impl<'a> Job<'a> {
    /// Claims the path of every package first, so that a clash is reported in the same way on any number of threads.
    pub fn new(build: Build<'a>, homes: &[Home], output: &'a dyn Output, ledger: &Ledger) -> Self {
        let mut job = Self {
            build,
            output,
            catalog: Catalog::new(build.model),
            paths: FxHashMap::default(),
            claimed: Mutex::default(),
        };
        for home in homes {
            for member in &home.members {
                let path = format!("{}{}", home.folder, member.file);
                if let Err(fault) = job.claim(&path) {
                    ledger.report(build.model.node(member.package).error(fault));
                }
                job.paths.entry(member.package).or_insert(path);
            }
        }
        job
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
    pub fn folder_of(&self, node: Node) -> PathBuf {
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
