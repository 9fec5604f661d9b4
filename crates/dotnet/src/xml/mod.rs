//! `System.Xml` and `System.Xml.Linq`: two sets of members over one [`tree`].

mod content;
mod dom;
mod linq;
pub mod names;
mod read;
mod select;
mod storage;
mod tree;
mod write;
mod writer;

use bscript_source::limits;

pub use self::content::conversion;
pub use self::linq::{SEQUENCE_AXES, SEQUENCE_REMOVE};
use self::select::{Context, Refusal};
use self::tree::{Kind, Name, Node, TooDeep};
use crate::notation::xpath;
use crate::prelude::{
    Args, Call, Error, Object, Rc, Result, Type, Value, ValueExt, exception, handle, throw,
    unsupported,
};
use crate::values::sequence::{Walk, walk};

pub const TYPES: &[&[Type]] = &[dom::TYPES, writer::TYPES, linq::TYPES, names::TYPES];

/// A node as a script holds it.
#[derive(Clone)]
pub struct Handle {
    node: Rc<Node>,
    /// Keeps the node's ancestors alive. For an `XmlNode` it is the document that made it.
    owner: Rc<Node>,
    is_linq: bool,
}

impl Handle {
    fn new(node: Rc<Node>, is_linq: bool) -> Self {
        Self {
            owner: node.root(),
            node,
            is_linq,
        }
    }

    /// Another node, of the same set of types.
    fn to(&self, node: Rc<Node>) -> Value {
        handle(if self.is_linq {
            Self::new(node, true)
        } else {
            Self {
                node,
                ..self.clone()
            }
        })
    }

    pub fn identity(&self) -> i128 {
        Rc::as_ptr(&self.node) as i128
    }
}

impl Object for Handle {
    fn type_name(&self) -> &str {
        let (in_dom, in_linq) = match self.node.kind {
            Kind::Document => ("XmlDocument", "XDocument"),
            Kind::Element => ("XmlElement", "XElement"),
            Kind::Attribute => ("XmlAttribute", "XAttribute"),
            Kind::Text => ("XmlText", "XText"),
            Kind::CData => ("XmlCDataSection", "XCData"),
            Kind::Comment => ("XmlComment", "XComment"),
            Kind::Instruction => ("XmlProcessingInstruction", "XProcessingInstruction"),
            Kind::Declaration => ("XmlDeclaration", "XDeclaration"),
        };
        if self.is_linq { in_linq } else { in_dom }
    }

    fn text(&self) -> Option<String> {
        self.is_linq.then(|| linq::text(&self.node, true))
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Walk>> {
        let children = self
            .node
            .child_list()
            .into_iter()
            .map(|child| self.to(child));
        Ok((!self.is_linq).then(|| walk(children.collect())))
    }

    fn equals(&self, other: &dyn Object) -> Option<bool> {
        Some(
            other
                .downcast_ref::<Self>()
                .is_some_and(|other| Rc::ptr_eq(&self.node, &other.node)),
        )
    }
}

impl From<TooDeep> for Error {
    fn from(_: TooDeep) -> Self {
        limits::exceeded("elements within one another", limits::XML_NESTING).into()
    }
}

/// The receiver's node.
fn node(a: &Args) -> Result<Rc<Node>> {
    Ok(a.this::<Handle>()?.node.clone())
}

/// The node that `find` reaches from the receiver, or null.
fn related(a: &Args, find: impl FnOnce(&Rc<Node>) -> Option<Rc<Node>>) -> Result {
    let this = a.this::<Handle>()?;
    Ok(find(&this.node)
        .map(|found| this.to(found))
        .unwrap_or_default())
}

fn first_element(parent: &Rc<Node>, test: impl Fn(&Name) -> bool) -> Option<Rc<Node>> {
    parent
        .children
        .borrow()
        .iter()
        .find(|child| child.is_element() && test(&child.name.borrow()))
        .cloned()
}

/// Names from scripts go into XML as they are, so each is checked.
fn valid(name: Name) -> Result<Name> {
    match name.is_valid() {
        true => Ok(name),
        false => Err(throw(
            "XmlException",
            format!("'{}' is not a valid XML name.", name.to_qualified()),
        )),
    }
}

/// Puts a node into a parent, unless no XML could have it there.
fn insert(parent: &Rc<Node>, position: usize, child: Rc<Node>) -> Result<()> {
    let is_second_root = || {
        child.is_element()
            && first_element(parent, |_| true).is_some_and(|root| !Rc::ptr_eq(&root, &child))
    };
    match (parent.kind, child.kind) {
        (Kind::Document, _) if is_second_root() => Err(exception::invalid_operation(
            "This document already has a root element.",
        )),
        (Kind::Document, Kind::Text) if child.text.borrow().trim().is_empty() => {
            Ok(parent.insert(position, child)?)
        }
        (Kind::Document, Kind::Text | Kind::CData | Kind::Attribute)
        | (_, Kind::Document)
        | (Kind::Element, Kind::Declaration) => Err(exception::invalid_operation(
            "The node to be inserted is of the wrong type.",
        )),
        (Kind::Document | Kind::Element, _)
            if parent.lineage().any(|above| Rc::ptr_eq(&above, &child)) =>
        {
            Err(exception::argument(
                "Cannot insert a node or any ancestor of that node as a child of itself.",
            ))
        }
        (Kind::Document | Kind::Element, _) => Ok(parent.insert(position, child)?),
        _ => Err(exception::invalid_operation(
            "The current node cannot contain other nodes.",
        )),
    }
}

/// The nodes that the XPath in the first argument selects from the receiver.
fn selected(a: &Args) -> Result<Vec<Value>> {
    let (this, text) = (a.this::<Handle>()?, a.text(0)?);
    let term = xpath::parse(&text)
        .ok_or_else(|| throw("XPathException", format!("'{text}' has an invalid token.")))?;
    let namespaces = a
        .any::<names::Namespaces>()
        .map(|manager| manager.0.borrow().clone())
        .unwrap_or_default();
    let context = Context {
        node: &this.node,
        position: 1,
        count: 1,
        namespaces: &namespaces,
        tick: &|| a.call.tick(),
    };
    match context.evaluate(&term).and_then(select::Found::nodes) {
        Ok(nodes) => Ok(nodes.into_iter().map(|node| this.to(node)).collect()),
        Err(Refusal::Invalid(message)) => Err(throw("XPathException", message)),
        Err(Refusal::Unsupported(what)) => Err(unsupported(what)),
        Err(Refusal::Stopped(error)) => Err(error),
    }
}

fn is_linq(value: &Value) -> bool {
    value
        .downcast::<Handle>()
        .is_some_and(|handle| handle.is_linq)
}
