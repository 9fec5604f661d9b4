//! A whole build: plans where packages go, writes them in parallel, then writes their projects.

use bscript_metadata::Host;
use bscript_model::{Diagnostics, Model, NodeId};
use bscript_source::{Code, Diagnostic, Fault, Sources};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use zip::PreparedZipFile;

use crate::context::Context;
use crate::element::Element;
use crate::job::Job;
use crate::ledger::Ledger;
use crate::options::Options;
use crate::output::{Output, name};
use crate::package::{self, Summary};
use crate::pool;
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
    ///
    /// Called within a rayon pool, it uses that pool. It starts no threads.
    pub fn write_to(self, output: &dyn Output) -> Vec<Diagnostic> {
        let ledger = Ledger::default();
        let homes = Home::plan(
            Element::new(self.model.root(), &ledger),
            self.options,
            self.existing,
        );
        let job = Job::new(self, &homes, output, &ledger);
        let mut diagnostics: IndexSet<_> = ledger.close(self.model).into_iter().collect();
        if !diagnostics.iter().any(Diagnostic::is_error) {
            for home in &homes {
                let mut packages =
                    pool::map(&home.members, |member| job.write_package(home, member));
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
}
