//! The children of a node, and finding them by name.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::{Attribute, Kind, Model, Node, NodeId, Word};

/// Up to this many items, comparing each name costs less than an index.
const UNINDEXED: usize = 32;

type Index = FxHashMap<Box<str>, Vec<NodeId>>;

#[derive(Default)]
pub(crate) struct List {
    pub items: Vec<NodeId>,
    /// Made at the first lookup and kept up to date from then on.
    index: OnceLock<Box<Index>>,
}

/// Some nodes, in order.
#[derive(Clone)]
pub struct Nodes<'a> {
    model: &'a Model,
    ids: std::slice::Iter<'a, NodeId>,
}

impl<'a> Nodes<'a> {
    pub(crate) fn new(model: &'a Model, ids: &'a [NodeId]) -> Self {
        Self {
            model,
            ids: ids.iter(),
        }
    }

    /// The ids of those that remain.
    pub fn ids(&self) -> &'a [NodeId] {
        self.ids.as_slice()
    }

    /// Whether none remain.
    pub fn is_empty(&self) -> bool {
        self.ids().is_empty()
    }
}

impl<'a> Iterator for Nodes<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.ids.next().map(|&id| self.model.node(id))
    }

    fn nth(&mut self, position: usize) -> Option<Node<'a>> {
        self.ids.nth(position).map(|&id| self.model.node(id))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.ids.size_hint()
    }
}

impl DoubleEndedIterator for Nodes<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.ids.next_back().map(|&id| self.model.node(id))
    }
}

impl ExactSizeIterator for Nodes<'_> {}

impl<'a> Node<'a> {
    /// Its children of this name. In a long list they are found through an index.
    pub fn named<'n>(self, name: &'n str) -> impl Iterator<Item = Node<'a>> + use<'a, 'n> {
        let list = &self.model.lists[self.data().children as usize];
        let candidates = match list.items.len() <= UNINDEXED {
            true => &list.items[..],
            false => list
                .index
                .get_or_init(|| self.index())
                .get(name)
                .map_or(&[][..], Vec::as_slice),
        };
        Nodes::new(self.model, candidates).filter(move |child| child.key() == name)
    }

    /// What it goes by in its list: its name, or for want of one its tag or its package.
    #[inline]
    pub fn key(self) -> &'a str {
        let attribute = match self.kind() {
            Kind::Annotation => Word::Tag,
            Kind::PackageReference => Word::PackageName,
            _ => Word::Name,
        };
        self.written(attribute).map_or("", Attribute::value)
    }

    fn index(self) -> Box<Index> {
        let mut index = Index::default();
        for child in self.children() {
            index.entry(child.key().into()).or_default().push(child.id);
        }
        Box::new(index)
    }
}

impl Model {
    pub(crate) fn list_mut(&mut self, id: NodeId) -> &mut List {
        let node = &mut self.nodes[id.index()];
        if node.children == 0 {
            node.children = self.lists.len() as u32;
            self.lists.push(List::default());
        }
        &mut self.lists[node.children as usize]
    }

    /// Puts nodes that have no parent among the children of one, at this position or last.
    pub(crate) fn attach(&mut self, parent: NodeId, position: Option<usize>, children: &[NodeId]) {
        let items = &mut self.list_mut(parent).items;
        match position {
            Some(position) => drop(items.splice(position..position, children.iter().copied())),
            None => items.extend_from_slice(children),
        }
        for &child in children {
            self.nodes[child.index()].parent = parent;
            self.index_name(child);
        }
    }

    pub(crate) fn detach(&mut self, id: NodeId) {
        let Some(parent) = self.node(id).container().map(Node::id) else {
            return;
        };
        self.unindex_name(id);
        let items = &mut self.list_mut(parent).items;
        if let Some(position) = items.iter().position(|&item| item == id) {
            items.remove(position);
        }
        self.nodes[id.index()].parent = id;
    }

    pub(crate) fn detach_children(&mut self, parent: NodeId) -> Vec<NodeId> {
        let children = std::mem::take(self.list_mut(parent)).items;
        for &child in &children {
            self.nodes[child.index()].parent = child;
        }
        children
    }

    fn namesakes(&mut self, id: NodeId) -> Option<&mut Vec<NodeId>> {
        let list = self.node(id).container()?.data().children as usize;
        self.lists[list].index.get()?;
        let name = self.node(id).key().into();
        Some(self.lists[list].index.get_mut()?.entry(name).or_default())
    }

    pub(crate) fn index_name(&mut self, id: NodeId) {
        if let Some(namesakes) = self.namesakes(id) {
            namesakes.push(id);
        }
    }

    pub(crate) fn unindex_name(&mut self, id: NodeId) {
        if let Some(namesakes) = self.namesakes(id) {
            namesakes.retain(|&other| other != id);
        }
    }
}
