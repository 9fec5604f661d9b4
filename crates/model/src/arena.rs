//! How a model is stored.
//!
//! All text lives in one *pool*: the documents as they were written, then whatever had to be
//! decoded or was set by a script. Nodes and attributes are small records of offsets into it. An
//! offset also tells where something came from, since each *region* of the pool has one source.

use std::ops::Range;

use bscript_source::{Fault, Origin, OutputMap, limits};
use rustc_hash::FxHashMap;

use crate::list::List;
use crate::{Kind, Node, Word};

pub(crate) const NAMESPACE: &str = "http://schemas.varigence.com/biml.xsd";

/// The Biml that a set of templates wrote.
pub struct Model {
    pub(crate) pool: String,
    pub(crate) regions: Vec<Region>,
    pub(crate) nodes: Vec<NodeData>,
    pub(crate) attributes: Vec<AttributeData>,
    /// The children of nodes. The first list stays empty, for every node without any.
    pub(crate) lists: Vec<List>,
    /// Names from outside the vocabulary, numbered from [`Word::COUNT`].
    pub(crate) foreign_names: Vec<Box<str>>,
    pub(crate) foreign_words: FxHashMap<Box<str>, Word>,
    /// Comments and stray text, kept only to be written out again.
    pub(crate) asides: FxHashMap<(NodeId, Side), Vec<Aside>>,
    /// References that hold a node itself, whatever it is called by now.
    pub(crate) links: FxHashMap<(NodeId, Word), NodeId>,
    /// For each database, the schema `[default]` that it has without declaring it.
    pub(crate) default_schemas: FxHashMap<NodeId, NodeId>,
    /// The nodes before this one have had their references turned into links.
    pub(crate) linked: usize,
}

/// A node of a [`Model`]. It stays valid for as long as the model lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The `Biml` element.
    pub const ROOT: Self = Self(0);

    /// Its number, which no other node of the model has.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A stretch of the pool.
#[derive(Clone, Copy, Default)]
pub(crate) struct Text {
    pub start: u32,
    pub end: u32,
}

impl Text {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) struct NodeData {
    pub element: Word,
    pub kind: Kind,
    /// The node itself, if it has no parent.
    pub parent: NodeId,
    pub children: u32,
    pub first_attribute: u32,
    pub attribute_count: u32,
    pub value: Text,
    /// Where its name stands in the pool.
    pub at: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct AttributeData {
    pub name: Word,
    pub value: Text,
    pub at: u32,
}

pub(crate) struct Region {
    pub start: u32,
    pub source: Source,
}

pub(crate) enum Source {
    Output {
        map: OutputMap,
        length: u32,
        position: usize,
    },
    Script(Origin),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    /// Before the start tag.
    Before,
    /// Before the end tag.
    End,
}

#[derive(Clone, Copy)]
pub(crate) enum Aside {
    /// A comment or processing instruction, with its delimiters.
    Markup(Text),
    /// Text in an element that holds elements.
    Stray { text: Text, at: u32 },
}

impl Default for Model {
    fn default() -> Self {
        let mut model = Self {
            pool: String::new(),
            regions: Vec::new(),
            nodes: Vec::new(),
            attributes: Vec::new(),
            lists: vec![List::default()],
            foreign_names: Vec::new(),
            foreign_words: FxHashMap::default(),
            asides: FxHashMap::default(),
            links: FxHashMap::default(),
            default_schemas: FxHashMap::default(),
            linked: 0,
        };
        model.add_node(Word::Biml, Kind::Root, 0);
        model
    }
}

impl Model {
    /// The `Biml` element.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeId::ROOT)
    }

    /// How many nodes have been made, as a measure of its size.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// A node that this model handed out.
    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { model: self, id }
    }

    #[inline]
    pub(crate) fn text(&self, text: Text) -> &str {
        &self.pool[text.range()]
    }

    /// Offsets are 32 bits wide. Each node takes some of the pool, so this bounds those too.
    pub(crate) fn make_room(&self, bytes: usize) -> Result<(), Fault> {
        match self.pool.len().saturating_add(bytes) <= limits::MODEL_BYTES {
            true => Ok(()),
            false => Err(limits::exceeded(
                "bytes of Biml in all",
                limits::MODEL_BYTES,
            )),
        }
    }

    pub(crate) fn add_node(&mut self, element: Word, kind: Kind, at: u32) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(NodeData {
            element,
            kind,
            parent: id,
            children: 0,
            first_attribute: self.attributes.len() as u32,
            attribute_count: 0,
            value: Text::default(),
            at,
        });
        id
    }

    /// A node's attributes lie together, so they move to the end if others have come after them.
    pub(crate) fn add_attribute(&mut self, id: NodeId, attribute: AttributeData) {
        let node = &mut self.nodes[id.index()];
        let held = node.attributes();
        if held.end != self.attributes.len() {
            node.first_attribute = self.attributes.len() as u32;
            self.attributes.extend_from_within(held);
        }
        node.attribute_count += 1;
        self.attributes.push(attribute);
    }

    pub(crate) fn word(&mut self, name: &str) -> Word {
        Word::find(name)
            .or_else(|| self.foreign_words.get(name).copied())
            .unwrap_or_else(|| {
                let word = Word(Word::COUNT + self.foreign_names.len() as u32);
                self.foreign_names.push(name.into());
                self.foreign_words.insert(name.into(), word);
                word
            })
    }

    pub(crate) fn spelling(&self, word: Word) -> &str {
        match word.0.checked_sub(Word::COUNT) {
            Some(foreign) => &self.foreign_names[foreign as usize],
            None => word.as_str(),
        }
    }

    pub(crate) fn asides(&self, id: NodeId, side: Side) -> &[Aside] {
        self.asides.get(&(id, side)).map_or(&[], Vec::as_slice)
    }

    fn region(&self, at: u32) -> Option<&Region> {
        let after = self.regions.partition_point(|region| region.start <= at);
        self.regions.get(after.checked_sub(1)?)
    }

    /// Where this text came from. Decoded text is a copy and has no origin of its own.
    pub(crate) fn origin(&self, at: u32, bytes: usize) -> Option<Origin> {
        let region = self.region(at)?;
        match &region.source {
            Source::Script(origin) => Some(origin.clone()),
            Source::Output { map, length, .. } => {
                let start = Some(at - region.start).filter(|start| start < length)? as usize;
                map.origin(start..start + bytes)
            }
        }
    }

    /// The place among the inputs of the file that wrote a node. What scripts made comes last.
    pub(crate) fn position(&self, id: NodeId) -> usize {
        let at = self.nodes[id.index()].at;
        match self.region(at).map(|region| &region.source) {
            Some(Source::Output { position, .. }) => *position,
            _ => usize::MAX,
        }
    }
}

impl NodeData {
    #[inline]
    pub fn attributes(&self) -> Range<usize> {
        self.first_attribute as usize..(self.first_attribute + self.attribute_count) as usize
    }
}
