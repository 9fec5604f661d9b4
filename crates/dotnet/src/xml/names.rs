//! `XName`, `XNamespace` and `XmlNamespaceManager`.

use super::tree::{Name, XML, XMLNS};
use super::valid;
use crate::prelude::*;
use crate::values::string;

const LINQ: &str = "System.Xml.Linq";

pub const TYPES: &[Type] = &[
    Type::new(
        LINQ,
        "class XName",
        &[
            row(
                "static XName Get(string name, string namespaceName = null);",
                |a| {
                    let name = if a.count() > 1 {
                        Name::qualified(&a.text(0)?, &a.text(1)?)
                    } else {
                        Name::expanded(&a.text(0)?)
                    };
                    valid(name).map(|name| handle(XName(name)))
                },
            ),
            row("string LocalName;", |a| {
                ok(a.this::<XName>()?.0.local.as_str())
            }),
            row("string NamespaceName;", |a| {
                ok(a.this::<XName>()?.0.namespace.as_str())
            }),
            row("XNamespace Namespace;", |a| {
                Ok(namespace(&a.this::<XName>()?.0.namespace))
            }),
        ],
    ),
    Type::new(
        LINQ,
        "class XNamespace",
        &[
            row("static XNamespace Get(string namespaceName);", |a| {
                Ok(namespace(&a.text(0)?))
            }),
            row("static XNamespace None;", |_| Ok(namespace(""))),
            row("static XNamespace Xml;", |_| Ok(namespace(XML))),
            row("static XNamespace Xmlns;", |_| Ok(namespace(XMLNS))),
            row("string NamespaceName;", |a| ok(a.this_text()?)),
            row("XName GetName(string localName);", |a| {
                name_in(a.this, a.at(0)).unwrap_or_else(|| Err(a.no_overload()))
            }),
        ],
    ),
    Type::new(
        "System.Xml",
        "class XmlNamespaceManager",
        &[
            row("void new(XmlNameTable nameTable);", |_| {
                Ok(handle(Namespaces::default()))
            }),
            row("void AddNamespace(string prefix, string uri);", |a| {
                a.this::<Namespaces>()?
                    .0
                    .borrow_mut()
                    .push((a.text(0)?.into(), a.text(1)?.into()));
                ok(())
            }),
            row("string LookupNamespace(string prefix);", |a| {
                let prefix = a.text(0)?;
                ok(a.this::<Namespaces>()?
                    .0
                    .borrow()
                    .iter()
                    .rfind(|(known, _)| prefix == *known)
                    .map(|(_, namespace)| namespace.as_str()))
            }),
        ],
    ),
    Type::new("System.Xml", "class XmlNameTable", &[]),
    Type::new(
        "System.Xml",
        "class NameTable : XmlNameTable",
        &[row("void new();", |_| {
            Ok(Record::library("NameTable", &[], []))
        })],
    ),
];

/// Prefixes and their namespaces, for XPath.
#[derive(Default)]
pub struct Namespaces(pub RefCell<Vec<(String, String)>>);

impl Object for Namespaces {
    fn type_name(&self) -> &str {
        "XmlNamespaceManager"
    }
}

pub(super) struct XName(pub Name);

impl Object for XName {
    fn type_name(&self) -> &str {
        "XName"
    }

    fn plain(&self) -> Option<Value> {
        Some(self.0.to_expanded().into())
    }
}

struct XNamespace(Text);

impl Object for XNamespace {
    fn type_name(&self) -> &str {
        "XNamespace"
    }

    fn plain(&self) -> Option<Value> {
        Some(self.0.clone().into())
    }
}

pub fn namespace(name: &str) -> Value {
    handle(XNamespace(name.into()))
}

/// Whether it is an `XName` or an `XNamespace`, which equal the string that they print as.
pub fn is_name(value: &Value) -> bool {
    value.downcast::<XName>().is_some() || value.downcast::<XNamespace>().is_some()
}

/// `namespace + "local"`, if those are the operands.
pub fn name_in(namespace: &Value, local: &Value) -> Option<Result> {
    let (namespace, local) = (namespace.downcast::<XNamespace>()?, string(local)?);
    Some(
        valid(Name {
            prefix: String::new(),
            local: local.into(),
            namespace: namespace.0.to_string(),
        })
        .map(|name| handle(XName(name))),
    )
}

/// An `XName`, or a string that stands for one.
pub(super) fn name_of(value: &Value) -> Result<Name> {
    match value.downcast::<XName>() {
        Some(name) => Ok(Name {
            prefix: String::new(),
            ..name.0.clone()
        }),
        None if value.is_unit() => Err(exception::null_argument()),
        None => valid(Name::expanded(&value.expect_text()?)),
    }
}
