//! The tree that both `XmlDocument` and `XDocument` show.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use bscript_runtime::Call;
use bscript_source::limits::XML_NESTING;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Document,
    Element,
    Attribute,
    Text,
    CData,
    Comment,
    Instruction,
    Declaration,
}

#[derive(Clone, Default)]
pub struct Name {
    pub prefix: String,
    pub local: String,
    pub namespace: String,
}

pub const XMLNS: &str = "http://www.w3.org/2000/xmlns/";
pub const XML: &str = "http://www.w3.org/XML/1998/namespace";

impl Name {
    /// From `prefix:local`.
    pub fn qualified(name: &str, namespace: &str) -> Self {
        let (prefix, local) = name.split_once(':').unwrap_or(("", name));
        Self {
            prefix: prefix.into(),
            local: local.into(),
            namespace: namespace.into(),
        }
    }

    /// From `{namespace}local`.
    pub fn expanded(name: &str) -> Self {
        let (namespace, local) = name
            .strip_prefix('{')
            .and_then(|rest| rest.rsplit_once('}'))
            .unwrap_or(("", name));
        Self {
            prefix: String::new(),
            local: local.into(),
            namespace: namespace.into(),
        }
    }

    pub fn to_qualified(&self) -> String {
        if self.prefix.is_empty() {
            self.local.clone()
        } else {
            format!("{}:{}", self.prefix, self.local)
        }
    }

    pub fn to_expanded(&self) -> String {
        if self.namespace.is_empty() {
            self.local.clone()
        } else {
            format!("{{{}}}{}", self.namespace, self.local)
        }
    }

    pub fn is(&self, other: &Name) -> bool {
        self.local == other.local && self.namespace == other.namespace
    }

    pub fn is_valid(&self) -> bool {
        let inner = |character: char| {
            character.is_alphanumeric() || matches!(character, '_' | '-' | '.' | '·')
        };
        self.local
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
            && self.local.chars().chain(self.prefix.chars()).all(inner)
    }

    /// The prefix that an attribute of this name declares.
    pub fn declared_prefix(&self) -> Option<&str> {
        match (self.prefix.as_str(), self.local.as_str()) {
            ("", "xmlns") => Some(""),
            (prefix, local) => (prefix == "xmlns" || self.namespace == XMLNS).then_some(local),
        }
    }
}

pub struct Node {
    pub kind: Kind,
    pub name: RefCell<Name>,
    pub text: RefCell<String>,
    pub attributes: RefCell<Vec<Rc<Node>>>,
    pub children: RefCell<Vec<Rc<Node>>>,
    /// Whether it is written as `<a></a>` while it has no children.
    pub has_end_tag: Cell<bool>,
    /// For a document, whether text that is only white space is read and no indents are written.
    pub keeps_white_space: Cell<bool>,
    parent: RefCell<Weak<Node>>,
    /// Where it last stood among its siblings, which makes walking along them linear.
    position: Cell<usize>,
    /// At least the levels below it, so that no tree grows too deep to walk by recursion.
    height: Cell<usize>,
}

/// The tree would nest past the limit, or hold itself.
pub struct TooDeep;

impl Node {
    pub fn new(kind: Kind, name: Name, text: &str) -> Rc<Self> {
        Rc::new(Self {
            kind,
            name: name.into(),
            text: text.to_owned().into(),
            attributes: RefCell::default(),
            children: RefCell::default(),
            has_end_tag: Cell::default(),
            keeps_white_space: Cell::default(),
            parent: RefCell::default(),
            position: Cell::default(),
            height: Cell::default(),
        })
    }

    pub fn nameless(kind: Kind, text: &str) -> Rc<Self> {
        Self::new(kind, Name::default(), text)
    }

    pub fn is_element(&self) -> bool {
        self.kind == Kind::Element
    }

    pub fn is_empty_element(&self) -> bool {
        self.children.borrow().is_empty() && !self.has_end_tag.get()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::CData)
    }

    pub fn parent(&self) -> Option<Rc<Self>> {
        self.parent.borrow().upgrade()
    }

    /// The node itself, then those above it.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = Rc<Self>> + use<> {
        std::iter::successors(Some(self.clone()), |node| node.parent())
    }

    pub fn root(self: &Rc<Self>) -> Rc<Self> {
        self.lineage().last().unwrap_or_else(|| self.clone())
    }

    pub fn child_list(&self) -> Vec<Rc<Self>> {
        self.children.borrow().clone()
    }

    /// Everything below the node but attributes, in document order.
    pub fn descendants(&self) -> Vec<Rc<Self>> {
        let (mut found, mut waiting) = (Vec::new(), self.child_list());
        waiting.reverse();
        while let Some(node) = waiting.pop() {
            waiting.extend(node.children.borrow().iter().rev().cloned());
            found.push(node);
        }
        found
    }

    pub fn list_for(&self, kind: Kind) -> &RefCell<Vec<Rc<Self>>> {
        if kind == Kind::Attribute {
            &self.attributes
        } else {
            &self.children
        }
    }

    /// The parent, and the node's place among its children or attributes.
    pub fn place(self: &Rc<Self>) -> Option<(Rc<Self>, usize)> {
        let parent = self.parent()?;
        let siblings = parent.list_for(self.kind).borrow();
        if !siblings
            .get(self.position.get())
            .is_some_and(|sibling| Rc::ptr_eq(sibling, self))
        {
            siblings
                .iter()
                .enumerate()
                .for_each(|(position, sibling)| sibling.position.set(position));
        }
        drop(siblings);
        Some((parent, self.position.get()))
    }

    pub fn sibling(self: &Rc<Self>, step: isize) -> Option<Rc<Self>> {
        let (parent, position) = self.place()?;
        parent
            .list_for(self.kind)
            .borrow()
            .get(position.checked_add_signed(step)?)
            .cloned()
    }

    pub fn detach(self: &Rc<Self>) {
        if let Some((parent, position)) = self.place() {
            parent.list_for(self.kind).borrow_mut().remove(position);
            self.parent.take();
        }
    }

    /// Moves a child or an attribute here: to `position`, or to the end if that is past it.
    pub fn insert(self: &Rc<Self>, position: usize, child: Rc<Self>) -> Result<(), TooDeep> {
        for (above, height) in self.lineage().zip(child.height.get() + 1..) {
            if height > XML_NESTING || Rc::ptr_eq(&above, &child) {
                return Err(TooDeep);
            }
            above.height.set(above.height.get().max(height));
        }
        let moves_down = child
            .place()
            .is_some_and(|(parent, from)| Rc::ptr_eq(&parent, self) && from < position);
        child.detach();
        child.parent.replace(Rc::downgrade(self));
        let mut list = self.list_for(child.kind).borrow_mut();
        let position = (position - usize::from(moves_down)).min(list.len());
        child.position.set(position);
        list.insert(position, child);
        Ok(())
    }

    pub fn append(self: &Rc<Self>, child: Rc<Self>) -> Result<(), TooDeep> {
        self.insert(usize::MAX, child)
    }

    pub fn add_attribute(self: &Rc<Self>, name: Name, value: &str) {
        let attribute = Self::new(Kind::Attribute, name, value);
        attribute.parent.replace(Rc::downgrade(self));
        self.attributes.borrow_mut().push(attribute);
    }

    /// Removes the attributes, or else the children.
    pub fn clear(&self, kind: Kind) {
        self.list_for(kind)
            .take()
            .iter()
            .for_each(|child| drop(child.parent.take()));
    }

    pub fn attribute(&self, test: impl Fn(&Name) -> bool) -> Option<Rc<Self>> {
        self.attributes
            .borrow()
            .iter()
            .find(|attribute| test(&attribute.name.borrow()))
            .cloned()
    }

    /// The namespace that a prefix stands for here.
    pub fn namespace_of(self: &Rc<Self>, prefix: &str) -> Option<String> {
        let declared = self
            .lineage()
            .find_map(|node| node.attribute(|name| name.declared_prefix() == Some(prefix)));
        declared
            .map(|attribute| attribute.value())
            .or_else(|| (prefix == "xml").then(|| XML.into()))
    }

    /// Its own text, or all the text inside it.
    pub fn value(&self) -> String {
        match self.kind {
            Kind::Document | Kind::Element => self
                .descendants()
                .iter()
                .filter(|node| node.is_text())
                .map(|node| node.value())
                .collect(),
            _ => self.text.borrow().clone(),
        }
    }

    pub fn set_value(self: &Rc<Self>, text: &str) -> Result<(), TooDeep> {
        if !self.is_element() {
            text.clone_into(&mut self.text.borrow_mut());
            return Ok(());
        }
        self.clear(Kind::Element);
        self.has_end_tag.set(true);
        if text.is_empty() {
            Ok(())
        } else {
            self.append(Self::nameless(Kind::Text, text))
        }
    }

    pub fn copy(&self, call: &Call, with_children: bool) -> bscript_runtime::Result<Rc<Self>> {
        call.tick()?;
        let copy = Self::new(self.kind, self.name.borrow().clone(), &self.text.borrow());
        copy.has_end_tag.set(self.has_end_tag.get());
        for part in self
            .attributes
            .borrow()
            .iter()
            .chain(self.children.borrow().iter().filter(|_| with_children))
        {
            copy.append(part.copy(call, true)?)?;
        }
        Ok(copy)
    }
}
