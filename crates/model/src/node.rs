//! Reading a node.

use std::fmt;
use std::hash::{Hash, Hasher};

use bscript_source::{Diagnostic, Fault, Origin};

use crate::arena::{AttributeData, NodeData, Text};
use crate::vocabulary::{AttributeDef, ValueType, parse_boolean, parse_integer, parse_locale};
use crate::{Kind, Model, NodeId, Nodes, Word};

/// An element of a model.
///
/// The typed getters give the vocabulary's default for an attribute that is absent, and also for
/// one that is invalid, which is for `check` to report.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) model: &'a Model,
    pub(crate) id: NodeId,
}

/// An attribute as it was written.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    node: Node<'a>,
    data: &'a AttributeData,
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn data(self) -> &'a NodeData {
        &self.model.nodes[self.id.index()]
    }

    /// Its id.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The model that it is in.
    pub fn model(self) -> &'a Model {
        self.model
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    /// Whether it is of this kind or of one derived from it.
    pub fn is(self, kind: Kind) -> bool {
        self.kind().is(kind)
    }

    /// Its element: `Word::ExecuteSQL`.
    pub fn element(self) -> Word {
        self.data().element
    }

    /// Its element as text, also if the vocabulary lacks it.
    pub fn element_name(self) -> &'a str {
        self.model.spelling(self.element())
    }

    /// Its `Name`, or nothing.
    #[inline]
    pub fn name(self) -> &'a str {
        self.written(Word::Name).map_or("", Attribute::value)
    }

    /// The text between its tags.
    pub fn value(self) -> &'a str {
        self.model.text(self.data().value)
    }

    /// The attributes that were written, in order.
    #[inline]
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> + Clone + use<'a> {
        let all = &self.model.attributes[self.data().attributes()];
        all.iter().map(move |data| Attribute { node: self, data })
    }

    #[inline]
    pub(crate) fn written(self, spelling: Word) -> Option<Attribute<'a>> {
        self.attributes()
            .find(|attribute| attribute.data.name == spelling)
    }

    /// This attribute, if it was written, in either spelling.
    pub fn attribute(self, name: Word) -> Option<Attribute<'a>> {
        self.written(name)
            .or_else(|| self.declared(self.kind().attribute(name)?))
    }

    /// The same for a caller that has already looked up the definition.
    #[inline]
    pub fn declared(self, def: &AttributeDef) -> Option<Attribute<'a>> {
        self.written(def.name).or_else(|| self.written(def.alias?))
    }

    /// An attribute's value as written, without a default.
    pub fn get(self, name: Word) -> Option<&'a str> {
        self.attribute(name).map(Attribute::value)
    }

    /// An attribute's value or default. A value of an enumeration comes in its usual spelling.
    pub fn text(self, name: Word) -> &'a str {
        self.kind()
            .attribute(name)
            .map_or("", |def| self.text_of(def))
    }

    /// The same for a caller that has already looked up the definition.
    #[inline]
    pub fn text_of(self, def: &'static AttributeDef) -> &'a str {
        match (self.declared(def).map(Attribute::value), def.value) {
            (None, _) => def.default,
            (Some(text), ValueType::Enumeration(names)) => names
                .value(text)
                .unwrap_or(if names.open { text } else { def.default }),
            (Some(text), _) => text,
        }
    }

    fn parsed<T>(self, name: Word, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        self.get(name)
            .and_then(&parse)
            .or_else(|| parse(self.kind().attribute(name)?.default))
    }

    /// A Boolean attribute's value or default.
    pub fn flag(self, name: Word) -> bool {
        self.parsed(name, parse_boolean).unwrap_or_default()
    }

    /// A whole-number attribute's value or default.
    pub fn integer(self, name: Word) -> i64 {
        self.parsed(name, parse_integer).unwrap_or_default()
    }

    /// A fractional attribute's value or default.
    pub fn number(self, name: Word) -> f64 {
        self.parsed(name, |text| text.trim_ascii().parse().ok())
            .unwrap_or_default()
    }

    /// The number of a locale, unless it is `None` or `Inherited`.
    pub fn locale(self, name: Word) -> Option<u32> {
        self.parsed(name, parse_locale)
    }

    /// The elements directly inside it, wrappers such as `Columns` among them.
    #[inline]
    pub fn children(self) -> Nodes<'a> {
        Nodes::new(
            self.model,
            &self.model.lists[self.data().children as usize].items,
        )
    }

    /// The child or wrapper of this name.
    pub fn child(self, name: Word) -> Option<Self> {
        self.children().find(|child| child.element() == name)
    }

    /// The one that was given of a group of alternatives: `choice(Word::Query)` is a
    /// `DirectInput`, a `VariableInput` or one of their kin.
    pub fn choice(self, group: Word) -> Option<Self> {
        self.children().find(|child| {
            self.kind()
                .child(child.element())
                .is_some_and(|def| def.choice == Some(group))
        })
    }

    /// The items in one of its lists: `items(Word::Columns)`.
    #[inline]
    pub fn items(self, list: Word) -> Nodes<'a> {
        self.child(list)
            .map_or(Nodes::new(self.model, &[]), Self::children)
    }

    /// The first item of this name in one of its lists, found through an index.
    pub fn item(self, list: Word, name: &str) -> Option<Self> {
        self.child(list)?.named(name).next()
    }

    /// The element that it is directly inside, which may be a wrapper.
    pub fn container(self) -> Option<Self> {
        let parent = self.data().parent;
        (parent != self.id).then(|| self.model.node(parent))
    }

    /// The node that it belongs to: a column's table, not its `Columns`.
    pub fn parent(self) -> Option<Self> {
        let container = self.container()?;
        if container.kind().is_list() {
            container.container()
        } else {
            Some(container)
        }
    }

    /// Its parent, that one's parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone + use<'a> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// It and every element inside it, in document order, wrappers included.
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'a> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children().rev());
            Some(node)
        })
    }

    /// The text of its annotation with this tag.
    pub fn tag(self, tag: &str) -> Option<&'a str> {
        self.item(Word::Annotations, tag).map(Self::value)
    }

    /// Where its start tag was written. Only the root of a model without files has no origin.
    pub fn origin(self) -> Option<Origin> {
        self.model.origin(self.data().at, self.element_name().len())
    }

    /// Where an attribute's value was written, or else the start tag.
    pub fn origin_of(self, name: Word) -> Option<Origin> {
        self.attribute(name)
            .map_or_else(|| self.origin(), Attribute::value_origin)
    }

    /// Where its text was written, or else the start tag.
    pub fn value_origin(self) -> Option<Origin> {
        self.text_origin(self.data().value)
            .or_else(|| self.origin())
    }

    fn text_origin(self, text: Text) -> Option<Origin> {
        let length = Some(text.range().len()).filter(|&length| length > 0)?;
        self.model.origin(text.start, length)
    }

    /// An error at its start tag.
    pub fn error(self, fault: Fault) -> Diagnostic {
        placed(fault, self.origin())
    }

    /// An error at an attribute's value, or else at the start tag.
    pub fn error_at(self, name: Word, fault: Fault) -> Diagnostic {
        placed(fault, self.origin_of(name))
    }
}

pub(crate) fn placed(fault: Fault, origin: Option<Origin>) -> Diagnostic {
    match origin {
        Some(origin) => fault.at(origin),
        None => fault.into(),
    }
}

impl<'a> Attribute<'a> {
    /// Its name as written.
    pub fn word(self) -> Word {
        self.data.name
    }

    /// The same as text, also if the vocabulary lacks it.
    pub fn name(self) -> &'a str {
        self.node.model.spelling(self.data.name)
    }

    /// What the vocabulary says of it.
    pub fn def(self) -> Option<&'static AttributeDef> {
        self.node.kind().attribute(self.data.name)
    }

    /// Its value.
    #[inline]
    pub fn value(self) -> &'a str {
        self.node.model.text(self.data.value)
    }

    /// Whether leaving it out would change nothing.
    pub fn is_default(self) -> bool {
        self.def()
            .is_some_and(|def| !def.required && def.value.same(self.value(), def.default))
    }

    /// Where its name was written.
    pub fn origin(self) -> Option<Origin> {
        self.node.model.origin(self.data.at, self.name().len())
    }

    /// Where its value was written.
    pub fn value_origin(self) -> Option<Origin> {
        self.node
            .text_origin(self.data.value)
            .or_else(|| self.origin())
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "<{} Name={:?}>",
            self.element_name(),
            self.name()
        )
    }
}
