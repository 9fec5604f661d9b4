//! What the writers of one package share.

use std::cell::RefCell;

use indexmap::IndexMap;

use crate::connection::Connections;
use crate::control::annotation::Surface;
use crate::element::Element;
use crate::id::Guid;
use crate::job::Job;
use crate::options::{Options, Target};
use crate::project::Home;
use crate::scope::Scopes;

/// The state of writing one package, or a project's own files.
pub struct Context<'a> {
    pub job: &'a Job<'a>,
    pub options: &'a Options,

    pub target: Target,
    pub home: &'a Home,
    /// `None` while a project's own files are written.
    pub package: Option<Element<'a>>,
    /// What the ids within the package derive from.
    pub id: Guid,
    pub connections: RefCell<Connections<'a>>,
    pub scopes: RefCell<Scopes<'a>>,
    /// The providers that tasks declare, which SSIS keeps in the package.
    pub log_providers: RefCell<Vec<Element<'a>>>,
    /// The variables that take their value from the parent package, each with its path.
    pub inherited: RefCell<Vec<(Element<'a>, String)>>,
    /// The designer's tabs that have notes, by their kind and path.
    pub surfaces: RefCell<IndexMap<(&'static str, String), Surface<'a>>>,
}

impl<'a> Context<'a> {
    pub fn new(job: &'a Job<'a>, home: &'a Home, package: Option<Element<'a>>) -> Self {
        Self {
            job,
            options: job.options,

            target: job.options.target,
            home,
            package,
            id: package.map_or(home.id, |package| home.id.derive("package", package.name())),
            connections: RefCell::default(),
            scopes: RefCell::default(),
            log_providers: RefCell::default(),
            inherited: RefCell::default(),
            surfaces: RefCell::default(),
        }
    }

    /// The id of an element of the package.
    pub fn id_of(&self, element: Element, kind: &str, name: &str) -> Guid {
        element.guid_within(self.id, kind, name)
    }
}
