//! Connection managers, with a file for each family.

mod cache;
mod database;
pub mod delimiter;
mod file;
mod flat_file;
mod network;
pub mod string;

use std::borrow::Cow;

use bscript_model::{NodeId, Word};
use indexmap::IndexMap;

use crate::context::Context;
use crate::control::property;
use crate::element::Element;
use crate::id::Guid;
use crate::parameter::Parameter;
use crate::secret;
use crate::value::Value;
use crate::xml::Xml;

/// A connection that a package uses.
#[derive(Clone)]
pub struct Connection<'a> {
    /// Its declaration, or the element that names a file by its path.
    pub element: Element<'a>,
    pub name: Cow<'a, str>,
    pub id: Guid,
    pub ref_id: String,
    pub in_project: bool,
    /// The `Connection` element, in a package or project, that adds to the declaration.
    adjustment: Option<Element<'a>>,
    /// The file, for a connection that nobody declared.
    path: Option<String>,
}

/// The connections that a package has used so far.
pub type Connections<'a> = IndexMap<NodeId, Connection<'a>, rustc_hash::FxBuildHasher>;

/// The properties that a project's manifest lets an operator set. A secret has no value.
type Properties = Vec<(&'static str, Option<Value>)>;

/// How one Biml element becomes a connection manager.
struct Manager {
    elements: &'static [Word],
    creation_name: for<'a> fn(Element<'a>) -> Cow<'a, str>,
    /// Writes the content of `DTS:ObjectData`.
    write: for<'a> fn(&Context<'a>, &Connection<'a>, &mut Xml) -> Properties,
}

const CUSTOM: Manager = Manager {
    elements: &[Word::CustomSsisConnection],
    creation_name: |element| element.text(Word::CreationName).into(),
    write: |cx, connection, xml| {
        if let Some(markup) = connection.element.markup_in(Word::ObjectData) {
            xml.raw(&secret::markup(cx, connection.element, markup));
        }
        Vec::new()
    },
};

const MANAGERS: &[Manager] = &[
    database::OLE_DB,
    database::ADO_NET,
    database::ODBC,
    database::EXCEL,
    flat_file::MANAGER,
    file::MANAGER,
    cache::MANAGER,
    network::FTP,
    network::HTTP,
    network::SMTP,
    CUSTOM,
];

fn text(value: impl Into<String>) -> Option<Value> {
    Some(Value::Text(value.into()))
}

impl<'a> Context<'a> {
    /// The connection that an attribute refers to, which the package will then have.
    pub fn connection(&self, element: Element<'a>, attribute: Word) -> Option<Connection<'a>> {
        element
            .reference(attribute)
            .map(|declaration| self.connection_to(declaration))
    }

    /// The same, from the connection's declaration.
    pub fn connection_to(&self, declaration: Element<'a>) -> Connection<'a> {
        self.connections
            .borrow_mut()
            .entry(declaration.id())
            .or_insert_with(|| Connection::declared(self, declaration, None))
            .clone()
    }

    /// Takes in a package's `Connections`. What they say of a shared connection is the project's to read.
    pub fn list_connections(&self, package: Element<'a>) {
        for adjustment in package.items(Word::Connections) {
            let Some(declaration) = adjustment.reference(Word::ConnectionName) else {
                continue;
            };
            let connection = Connection::declared(self, declaration, Some(adjustment));
            if connection.in_project {
                adjustment.skip();
            }
            // A second mention stays unread, so whatever it adds is reported.
            self.connections
                .borrow_mut()
                .entry(declaration.id())
                .or_insert(connection);
        }
    }

    /// A connection of its own for an element that names a file by its path. It is named as Biml names it.
    pub fn file_connection(&self, element: Element<'a>, path: String) -> Connection<'a> {
        let mut owners: Vec<_> = element
            .ancestry()
            .map(Element::name)
            .filter(|name| !name.is_empty())
            .collect();
        owners.reverse();
        let mut name = format!("_{}", owners.join("."));
        if !matches!(
            element.kind(),
            Word::Package | Word::ExternalFile | Word::ExternalFileInput
        ) {
            name = format!("{name}.{}", element.kind());
        }
        let connection = Connection {
            element,
            id: self.id.derive("connection", &name),
            ref_id: format!("Package.ConnectionManagers[{name}]"),
            name: name.into(),
            in_project: false,
            adjustment: None,
            path: Some(path),
        };
        self.connections
            .borrow_mut()
            .insert(element.id(), connection.clone());
        connection
    }
}

impl<'a> Connection<'a> {
    pub fn declared(
        cx: &Context<'a>,
        element: Element<'a>,
        adjustment: Option<Element<'a>>,
    ) -> Self {
        let name = element.name();
        let pinned = adjustment.and_then(|adjustment| adjustment.guid(Word::Id));
        let shared = cx.home.shared_connection(element);
        Self {
            element,
            name: name.into(),
            id: shared
                .or(pinned)
                .unwrap_or_else(|| cx.id.derive("connection", name)),
            ref_id: format!(
                "{}.ConnectionManagers[{name}]",
                if shared.is_some() {
                    "Project"
                } else {
                    "Package"
                }
            ),
            in_project: shared.is_some(),
            adjustment,
            path: None,
        }
    }

    /// What a component writes as `connectionManagerID`.
    pub fn manager_id(&self) -> Cow<'_, str> {
        if self.in_project {
            format!("{}:external", self.id).into()
        } else {
            (&self.ref_id).into()
        }
    }

    /// Writes the `DTS:ConnectionManager`, and returns its parameters for the project's manifest.
    pub fn write(&self, cx: &Context<'a>, xml: &mut Xml) -> Vec<Parameter> {
        let element = self.element;
        let kind = if self.path.is_some() {
            Word::FileConnection
        } else {
            element.kind()
        };
        let Some(manager) = MANAGERS
            .iter()
            .find(|manager| manager.elements.contains(&kind))
        else {
            element.refuse();
            return Vec::new();
        };
        element.require_all_read();
        // It matters only under `AutoCreateConfigurationsType`, which is refused.
        element.ignore(Word::CreatePackageConfiguration);
        // The home has decided where the connection goes.
        element.ignore(Word::CreateInProject);
        xml.open("DTS:ConnectionManager");
        if self.in_project {
            xml.attr("xmlns:DTS", crate::package::NAMESPACE);
        } else {
            xml.attr("DTS:refId", &self.ref_id);
        }
        xml.attr("DTS:CreationName", (manager.creation_name)(element))
            .attr_if(
                element.flag(Word::DelayValidation),
                "DTS:DelayValidation",
                "True",
            )
            .attr_opt(
                "DTS:Description",
                self.adjustment
                    .and_then(Element::description)
                    .or(element.description()),
            )
            .attr("DTS:DTSID", self.id)
            .attr("DTS:ObjectName", &self.name);

        let mut expressions = property::read(cx, element, &self.name);
        for adjusted in self
            .adjustment
            .map(|adjustment| property::read(cx, adjustment, &self.name))
            .unwrap_or_default()
        {
            expressions.retain(|(name, _)| *name != adjusted.0);
            expressions.push(adjusted);
        }
        // Biml's name for a file's path is SSIS's connection string.
        expressions
            .iter_mut()
            .filter(|(name, _)| name == "FilePath")
            .for_each(|(name, _)| *name = "ConnectionString".to_owned());
        property::write(&expressions, xml);

        let properties = (manager.write)(cx, self, xml.open("DTS:ObjectData"));
        xml.close().close();
        properties
            .into_iter()
            .map(|(property, value)| Parameter::of_connection(&self.name, property, value))
            .collect()
    }
}
