//! A Visual Studio project that the user already has, and that a build adds to.

use std::fs;
use std::path::{Path, PathBuf};

use bscript_source::{Code, Fault};
use roxmltree::{Document, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Edits;
use super::manifest::{self, Contents, NAMESPACE};
use super::{Protection, visual_studio};
use crate::id::Guid;
use crate::markup;
use crate::options::{Deployment, Target};
use crate::output::Output;
use crate::parameter::Parameter;
use crate::value::ValueType;
use crate::xml::Xml;

const PARAMETERS: &str = "Project.params";

/// A `.dtproj`, with the parameters and connections that lie beside it.
pub struct ExistingProject {
    path: PathBuf,
    text: String,
    parameters_text: Option<String>,
    /// The server that it is set to, if it says.
    pub target: Option<Target>,
    pub(crate) id: Guid,
    pub(crate) deployment: Deployment,
    pub(crate) protection: Option<Protection>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) connections: Vec<ExistingConnection>,
}

pub struct ExistingConnection {
    pub name: String,
    pub id: Guid,
}

impl ExistingProject {
    /// Reads the project from the disk.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let text = read(path)?;
        let document = parse(path, &text)?;
        let manifest =
            find(&document, "Manifest").and_then(|manifest| manifest.first_element_child());
        let Some(manifest) = manifest.filter(|node| {
            node.has_tag_name((NAMESPACE, "Project")) || node.has_tag_name("DTSPackages")
        }) else {
            return Err(unusable(
                path,
                "it has no manifest that bscript can read; it is no SSIS project, or all of it is encrypted",
            ));
        };
        let deployment = if manifest.has_tag_name("DTSPackages") {
            Deployment::Package
        } else {
            Deployment::Project
        };
        let target = find(&document, "TargetServerVersion")
            .and_then(|node| node.text())
            .map(str::parse::<Target>);
        let target = target
            .transpose()
            .map_err(|fault| unusable(path, &fault.message))?;

        let mut connections = Vec::new();
        for entry in find(&document, "ConnectionManagers")
            .iter()
            .flat_map(Node::children)
            .filter(Node::is_element)
        {
            // Visual Studio tolerates a connection whose file is gone, and the build may be about to write it.
            let file = path.with_file_name(name_of(entry));
            if file.exists() {
                connections.push(read_connection(&file)?);
            }
        }
        let parameters_path = path.with_file_name(PARAMETERS);
        let parameters_text = (deployment == Deployment::Project && parameters_path.exists())
            .then(|| read(&parameters_path))
            .transpose()?;
        let parameters = match &parameters_text {
            Some(text) => parse(&parameters_path, text)?
                .root_element()
                .children()
                .filter_map(read_parameter)
                .collect(),
            None => Vec::new(),
        };
        Ok(Self {
            path: path.to_owned(),
            target,
            id: property(manifest, "ID")
                .and_then(Guid::parse)
                .unwrap_or(Guid::ROOT),
            deployment,
            protection: manifest
                .attribute((NAMESPACE, "ProtectionLevel"))
                .and_then(Protection::named),
            parameters,
            connections,
            parameters_text,
            text: text.clone(),
        })
    }

    /// The folder that holds its files.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Whether it has a connection of this name that no build made. Packages then use that one.
    pub(crate) fn has_own_connection(&self, name: &str) -> bool {
        self.connections.iter().any(|connection| {
            connection.name == name && connection.id != self.id.derive("connection", name)
        })
    }

    /// Lists the new files in the project, and takes the stale ones out.
    pub(crate) fn add(&self, contents: &Contents, output: &dyn Output) -> Result<(), Fault> {
        let document = parse(&self.path, &self.text)?;
        let stale = output.stale();
        let mut update = Update {
            edits: Edits::new(&self.text),
            stale: stale.iter().map(String::as_str).collect(),
        };
        let list = |name| {
            find(&document, name)
                .ok_or_else(|| unusable(&self.path, &format!("its manifest has no `{name}`")))
        };
        let packages = || {
            contents
                .packages
                .iter()
                .map(|package| (package.0.file.as_str(), package))
        };
        if self.deployment == Deployment::Package {
            update.list(list("DTSPackages")?, false, packages(), |package, xml| {
                visual_studio::write_package(package.0, xml)
            });
        } else {
            update.list(list("Packages")?, false, packages(), |package, xml| {
                manifest::write_package(package.0, xml)
            });
            update.list(list("PackageInfo")?, true, packages(), |package, xml| {
                manifest::write_metadata(package.0, package.1, xml)
            });
            let connections = contents
                .connections
                .iter()
                .map(|connection| (connection.file.as_str(), connection));
            update.list(
                list("ConnectionManagers")?,
                false,
                connections,
                manifest::write_connection,
            );
            let parameters = contents
                .connections
                .iter()
                .flat_map(|connection| &connection.parameters);
            update.list(
                list("ProjectConnectionParameters")?,
                true,
                parameters.map(|parameter| (parameter.name.as_str(), parameter)),
                Parameter::write_in_project,
            );
            self.add_parameters(contents, output)?;
        }
        output.amend(
            &self.path.file_name().unwrap_or_default().to_string_lossy(),
            update.edits.apply().as_bytes(),
        )
    }

    fn add_parameters(&self, contents: &Contents, output: &dyn Output) -> Result<(), Fault> {
        let Some(text) = &self.parameters_text else {
            return output.amend(
                PARAMETERS,
                manifest::parameters_file(contents.home).as_bytes(),
            );
        };
        let document = parse(&self.path.with_file_name(PARAMETERS), text)?;
        let all = contents
            .home
            .parameters
            .iter()
            .flat_map(|parameters| parameters.values());
        // The home lists the project's own parameters first, in their order.
        let changed = all.enumerate().filter(|(index, parameter)| {
            self.parameters
                .get(*index)
                .is_none_or(|own| !own.is_like(parameter))
        });
        let mut update = Update {
            edits: Edits::new(text),
            stale: FxHashSet::default(),
        };
        update.list(
            document.root_element(),
            true,
            changed.map(|(_, parameter)| (parameter.name.as_str(), parameter)),
            Parameter::write_in_project,
        );
        output.amend(PARAMETERS, update.edits.apply().as_bytes())
    }
}

struct Update<'a> {
    edits: Edits<'a>,
    stale: FxHashSet<&'a str>,
}

impl Update<'_> {
    /// Adds the items that a list lacks. Those that it has are rewritten only if `refresh` is set.
    fn list<'i, T: 'i>(
        &mut self,
        list: Node,
        refresh: bool,
        items: impl Iterator<Item = (&'i str, &'i T)>,
        write: impl Fn(&T, &mut Xml),
    ) {
        let entries = || list.children().filter(Node::is_element);
        let mut present: FxHashMap<_, _> = entries().map(|entry| (name_of(entry), entry)).collect();
        let mut missing = Vec::new();
        for (name, item) in items {
            match present.remove(name) {
                Some(entry) if refresh => self.edits.replace(entry, |xml| write(item, xml)),
                Some(_) => {}
                None => missing.push(item),
            }
        }
        for (name, entry) in present {
            let connection = name
                .strip_prefix("CM.")
                .and_then(|name| name.rsplit_once('.'))
                .map(|(name, _)| format!("{name}.conmgr"));
            if self.stale.contains(name)
                || connection.is_some_and(|file| self.stale.contains(file.as_str()))
            {
                self.edits.remove(entry);
            }
        }
        self.edits.append(list, |xml| {
            missing.into_iter().for_each(|item| write(item, xml))
        });
    }
}

fn read(path: &Path) -> Result<String, Fault> {
    fs::read_to_string(path).map_err(|error| unusable(path, &error.to_string()))
}

fn parse<'t>(path: &Path, text: &'t str) -> Result<Document<'t>, Fault> {
    markup::parse(text).map_err(|reason| unusable(path, &reason))
}

fn unusable(path: &Path, reason: &str) -> Fault {
    Fault::new(
        Code::BadProject,
        format!("cannot build into `{}`: {reason}", path.display()),
    )
}

fn find<'d, 't>(document: &'d Document<'t>, name: &str) -> Option<Node<'d, 't>> {
    document
        .descendants()
        .find(|node| node.tag_name().name() == name)
}

fn name_of<'d>(entry: Node<'d, '_>) -> &'d str {
    let child = || {
        entry
            .children()
            .find(|child| child.has_tag_name("Name"))?
            .text()
    };
    entry
        .attribute((NAMESPACE, "Name"))
        .or_else(child)
        .unwrap_or_default()
}

fn property<'d>(owner: Node<'d, '_>, name: &str) -> Option<&'d str> {
    let found = owner
        .first_element_child()?
        .children()
        .find(|node| node.attribute((NAMESPACE, "Name")) == Some(name))?;
    Some(found.text().unwrap_or_default())
}

fn read_parameter(node: Node) -> Option<Parameter> {
    let data_type = ValueType::of_project_code(property(node, "DataType")?.trim().parse().ok()?)?;
    let flag = |name| property(node, name).is_some_and(|value| value.trim() == "1");
    Some(Parameter {
        name: name_of(node).to_owned(),
        id: property(node, "ID").and_then(Guid::parse),
        description: property(node, "Description").unwrap_or_default().to_owned(),
        data_type,
        is_required: flag("Required"),
        is_sensitive: flag("Sensitive"),
        is_in_dump: flag("IncludeInDebugDump"),
        value: property(node, "Value")
            .filter(|_| !flag("Sensitive"))
            .and_then(|value| data_type.parse(value).ok()),
    })
}

fn read_connection(path: &Path) -> Result<ExistingConnection, Fault> {
    let text = read(path)?;
    let document = parse(path, &text)?;
    let attribute = |name| {
        document
            .root_element()
            .attribute((crate::package::NAMESPACE, name))
    };
    let (name, id) = attribute("ObjectName")
        .zip(attribute("DTSID").and_then(Guid::parse))
        .ok_or_else(|| unusable(path, "it is no connection manager"))?;
    Ok(ExistingConnection {
        name: name.to_owned(),
        id,
    })
}
