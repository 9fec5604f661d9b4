//! Decides where each package goes, and what it shares with its neighbours.

use bscript_model::{Kind, NodeId, Word};
use bscript_source::{Code, Fault};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ExistingProject, Protection};
use crate::element::Element;
use crate::id::Guid;
use crate::options::{Deployment, Options};
use crate::output::name;
use crate::parameter::Parameter;

/// A set of packages that are written side by side.
pub struct Home {
    pub place: Place,
    /// Empty, or ending in `/`.
    pub folder: String,
    pub id: Guid,
    pub members: Vec<Member>,
    /// The level that all members must have.
    pub protection: Option<Protection>,
    /// The project's parameters, unless the project is not known.
    pub parameters: Option<IndexMap<String, Parameter>>,
    /// False in the package deployment model, which has neither parameters nor shared connections.
    pub allows_parameters: bool,
    /// By connection, the `Connection` elements of projects and packages that mention it.
    pub mentions: IndexMap<NodeId, Vec<NodeId>>,
    /// The connections that a project lists.
    listed: FxHashSet<NodeId>,
    /// By name, the ids that shared connections have been given.
    pinned: FxHashMap<String, Guid>,
    member_ids: FxHashSet<NodeId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The packages that no project lists.
    Loose,
    Project(NodeId),
    /// The Visual Studio project that the user already has.
    Existing,
}

pub struct Member {
    pub package: NodeId,
    /// Within the home's folder.
    pub file: String,
    pub is_entry_point: bool,
    pub is_startup: bool,
}

impl Home {
    /// The homes of all the model's packages.
    pub fn plan(root: Element, options: &Options, existing: Option<&ExistingProject>) -> Vec<Self> {
        let projects: Vec<_> = root.items(Word::Projects).collect();
        let mut homes = Vec::new();
        let mut rest = match existing {
            Some(existing) => Self::existing(existing, options),
            None => Self::new(Place::Loose, Guid::ROOT, options),
        };
        for project in projects {
            project.require_all_read();
            if existing.is_some() {
                rest.adopt(project, options);
            } else {
                homes.push(Self::project(project, options));
            }
        }
        for package in root.items(Word::Packages) {
            if !homes
                .iter()
                .any(|home: &Self| home.member_ids.contains(&package.id()))
            {
                rest.admit(package, true, false);
            }
        }
        homes.push(rest);
        homes
    }

    fn new(place: Place, id: Guid, options: &Options) -> Self {
        Self {
            place,
            folder: String::new(),
            id,
            members: Vec::new(),
            protection: None,
            parameters: (options.deployment == Deployment::Package || place != Place::Loose)
                .then(IndexMap::new),
            allows_parameters: options.deployment == Deployment::Project,
            mentions: IndexMap::new(),
            listed: FxHashSet::default(),
            pinned: FxHashMap::default(),
            member_ids: FxHashSet::default(),
        }
    }

    fn existing(project: &ExistingProject, options: &Options) -> Self {
        Self {
            protection: project.protection,
            parameters: Some(
                project
                    .parameters
                    .iter()
                    .map(|parameter| (parameter.name.clone(), parameter.clone()))
                    .collect(),
            ),
            allows_parameters: project.deployment == Deployment::Project,
            pinned: project
                .connections
                .iter()
                .map(|connection| (connection.name.clone(), connection.id))
                .collect(),
            ..Self::new(Place::Existing, project.id, options)
        }
    }

    fn project(project: Element, options: &Options) -> Self {
        let id = project.guid_within(Guid::ROOT, "project", project.name());
        let mut home = Self::new(Place::Project(project.id()), id, options);
        let folder = match project.text(Word::ProjectSubpath) {
            "" => Ok(format!("{}/", project.name())),
            subpath => name::folder(subpath),
        };
        match name::check(project.name()).and(folder) {
            Ok(folder) => home.folder = folder,
            Err(fault) => project.report(fault),
        }
        home.adopt(project, options);
        if home.allows_parameters && home.protection.is_none() {
            let levels = home.members.iter().filter_map(|member| {
                project
                    .model()
                    .node(member.package)
                    .get(Word::ProtectionLevel)
            });
            home.protection = Some(
                levels
                    .filter_map(Protection::named)
                    .next()
                    .unwrap_or(Protection::NONE),
            );
        }
        home
    }

    /// Takes in what a `PackageProject` declares.
    fn adopt(&mut self, project: Element, options: &Options) {
        if self.place == Place::Existing {
            // The project that the user has keeps its own id and folder.
            project.ignore(Word::Id);
            project.ignore(Word::ProjectSubpath);
        }
        match (
            Protection::declared(project, Word::ProjectPassword),
            self.protection,
        ) {
            (Some(declared), Some(actual)) if declared != actual => {
                let message = format!(
                    "the project that is built into is protected by `{}`, not `{}`",
                    actual.name, declared.name
                );
                project.report_at(
                    Word::ProtectionLevel,
                    Fault::new(Code::InvalidPackage, message),
                );
            }
            (declared, actual) => self.protection = actual.or(declared),
        }
        for element in project.items(Word::Parameters) {
            if !self.allows_parameters {
                element.report(Fault::new(
                    Code::InvalidPackage,
                    "the package deployment model has no parameters",
                ));
            }
            if let Some(parameter) = Parameter::read(element, self.id, options) {
                self.declare(element, parameter, options);
            }
        }
        for mention in project.items(Word::Connections) {
            if !self.allows_parameters {
                // Each package that uses the connection gets its own.
                mention.ignore(Word::ConnectionName);
            } else if let Some(connection) = self.mention(mention) {
                self.listed.insert(connection);
                // It is read when the connection's file is written.
                mention.skip();
            }
        }
        for entry in project.items(Word::Packages) {
            let flags = (
                entry.flag(Word::IsEntryPoint),
                entry.flag(Word::IsStartupObject),
            );
            if let Some(package) = entry.reference(Word::PackageName) {
                self.admit(package, flags.0, flags.1);
            }
        }
    }

    /// What an existing project says of a parameter may have been set there by hand, so it stands.
    fn declare(&mut self, element: Element, parameter: Parameter, options: &Options) {
        let parameters = self.parameters.get_or_insert_default();
        match parameters.get_mut(&parameter.name) {
            None => drop(parameters.insert(parameter.name.clone(), parameter)),
            Some(present) if present.is_like(&parameter) => {}
            Some(present) if options.force => {
                *present = Parameter {
                    id: present.id,
                    ..parameter
                }
            }
            Some(_) => {
                let fault = Fault::new(
                    Code::OutputConflict,
                    format!(
                        "the project has a different parameter `{}`, which was kept",
                        parameter.name
                    ),
                );
                element.warn(fault.hint("pass `--force` to replace it"));
            }
        }
    }

    fn mention(&mut self, mention: Element) -> Option<NodeId> {
        let connection = mention.node().reference(Word::ConnectionName)?;
        self.mentions
            .entry(connection.id())
            .or_default()
            .push(mention.id());
        if let Some(id) = mention.node().get(Word::Id).and_then(Guid::parse) {
            self.pinned
                .entry(connection.name().to_owned())
                .or_insert(id);
        }
        Some(connection.id())
    }

    fn admit(&mut self, package: Element, is_entry_point: bool, is_startup: bool) {
        if !self.member_ids.insert(package.id()) {
            return;
        }
        let mut file = format!("{}.dtsx", package.name());
        if let Err(fault) = name::check(package.name()).and_then(|()| name::check(&file)) {
            package.report_at(Word::Name, fault);
        }
        match package.text(Word::PackageSubpath) {
            "" => {}
            subpath if self.place == Place::Loose => match name::folder(subpath) {
                Ok(folder) => file.insert_str(0, &folder),
                Err(fault) => package.report_at(Word::PackageSubpath, fault),
            },
            _ => package.warn_at(
                Word::PackageSubpath,
                Fault::new(
                    Code::NoEffect,
                    "a package in a project is written to the project's folder",
                ),
            ),
        }
        for mention in package.items(Word::Connections) {
            self.mention(mention);
        }
        self.members.push(Member {
            package: package.id(),
            file,
            is_entry_point,
            is_startup,
        });
    }

    /// The connection's id, if it has a file of its own that the packages share.
    pub fn shared_connection(&self, connection: Element) -> Option<Guid> {
        let is_shared = connection.node().is(Kind::ConnectionBase)
            && (connection.flag(Word::CreateInProject) || self.listed.contains(&connection.id()));
        let derived = || self.id.derive("connection", connection.name());
        (is_shared && self.allows_parameters).then(|| {
            self.pinned
                .get(connection.name())
                .copied()
                .unwrap_or_else(derived)
        })
    }

    /// Whether a package here can run that one by its name alone.
    pub fn runs_by_name(&self, package: NodeId) -> bool {
        self.allows_parameters && self.place != Place::Loose && self.has(package)
    }

    pub fn has(&self, package: NodeId) -> bool {
        self.member_ids.contains(&package)
    }
}
