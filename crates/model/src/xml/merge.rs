//! Joins a document that has been read to the root.
//!
//! The items of a list keep the order in which the inputs were given. The lists themselves come in
//! the order in which the files ran, so a file of tables and one that loops over them give the same
//! document whichever is named first.

use bscript_source::Fault;

use crate::arena::Side;
use crate::reference::DEFAULT_SCHEMA;
use crate::{Kind, Model, Node, NodeId, Word};

impl Model {
    /// Moves all that a document holds under the root, and gives the lists that gained items.
    pub(super) fn merge(&mut self, document: NodeId, position: usize) -> Vec<Word> {
        let root = NodeId::ROOT;
        self.nodes[root.index()].at = self.nodes[document.index()].at;
        self.take_over(root, document);
        let mut grown = Vec::new();
        for child in self.detach_children(document) {
            let node = self.node(child);
            let (element, is_list) = (node.element(), node.kind().is_list());
            if is_list && !node.children().is_empty() {
                grown.push(element);
            }
            match self.root().child(element).filter(|_| is_list).map(Node::id) {
                Some(list) => self.join(list, child, position),
                None => self.attach(root, None, &[child]),
            }
        }
        grown
    }

    pub(super) fn add_default_schemas(&mut self, document: NodeId) -> Result<(), Fault> {
        let databases = self
            .node(document)
            .items(Word::Databases)
            .filter(|item| item.kind() == Kind::Database);
        let databases: Vec<_> = databases
            .filter_map(|item| Some((item.id(), item.origin()?)))
            .collect();
        for (database, origin) in databases {
            let mut editor = self.edit(origin);
            let schema = editor.create(Kind::Schema)?;
            editor.set(schema, Word::Name, Some(DEFAULT_SCHEMA))?;
            editor.link(schema, Word::DatabaseName, database)?;
            self.default_schemas.insert(database, schema);
        }
        Ok(())
    }

    fn join(&mut self, list: NodeId, other: NodeId, position: usize) {
        let items = self.detach_children(other);
        if let Some(&first) = items.first() {
            self.move_asides((other, Side::Before), (first, Side::Before), true);
        }
        self.take_over(list, other);
        let present = self.node(list).children().ids();
        let place = present
            .iter()
            .rposition(|&item| self.position(item) <= position)
            .map_or(0, |last| last + 1);
        self.attach(list, Some(place), &items);
    }

    /// Gives one element the attributes and comments of another that it stands in for.
    fn take_over(&mut self, heir: NodeId, other: NodeId) {
        for index in self.nodes[other.index()].attributes() {
            let attribute = self.attributes[index];
            if self.node(heir).written(attribute.name).is_none() {
                self.add_attribute(heir, attribute);
            }
        }
        for side in [Side::Before, Side::End] {
            self.move_asides((other, side), (heir, side), false);
        }
    }

    fn move_asides(&mut self, from: (NodeId, Side), to: (NodeId, Side), in_front: bool) {
        if let Some(moved) = self.asides.remove(&from) {
            let asides = self.asides.entry(to).or_default();
            let place = if in_front { 0 } else { asides.len() };
            asides.splice(place..place, moved);
        }
    }
}
