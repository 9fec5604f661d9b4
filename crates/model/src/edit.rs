//! Making and changing nodes, for scripts and for imported schemas.

use bscript_source::{Code, Fault, Origin, limits};

use crate::arena::{AttributeData, Region, Source, Text};
use crate::vocabulary::{AttributeDef, ValueType};
use crate::xml::first_forbidden;
use crate::{Kind, Model, Node, NodeId, Word};

/// Changes a model on behalf of one place in a script, which becomes the origin of what it makes.
pub struct Editor<'a> {
    model: &'a mut Model,
}

impl Model {
    /// Starts changes that come from this place.
    pub fn edit(&mut self, origin: Origin) -> Editor<'_> {
        let current = self.regions.last().map(|region| &region.source);
        if !matches!(current, Some(Source::Script(current)) if *current == origin) {
            let start = self.pool.len() as u32;
            self.regions.push(Region {
                start,
                source: Source::Script(origin),
            });
        }
        Editor { model: self }
    }

    /// Makes the references that resolve now hold their nodes, so that a new name cannot break them.
    fn link_references(&mut self) {
        let ids = (self.linked..self.nodes.len()).map(|index| NodeId(index as u32));
        let links: Vec<_> = ids
            .flat_map(|id| {
                let node = self.node(id);
                let names = node.attributes().filter_map(|attribute| attribute.def());
                names.filter_map(move |def| Some(((id, def.name), node.reference(def.name)?.id())))
            })
            .collect();
        self.links.extend(links);
        self.linked = self.nodes.len();
    }
}

impl Editor<'_> {
    /// Reads a node.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.model.node(id)
    }

    fn store(&mut self, text: &str) -> Result<Text, Fault> {
        self.model.make_room(text.len() + 1)?;
        if let Some((_, fault)) = first_forbidden(text) {
            return Err(fault);
        }
        let start = self.model.pool.len() as u32;
        self.model.pool.push_str(text);
        // Even an empty text needs an offset inside this region.
        self.model.pool.push(' ');
        Ok(Text {
            start,
            end: start + text.len() as u32,
        })
    }

    fn new_node(&mut self, element: Word, kind: Kind) -> Result<NodeId, Fault> {
        if self.model.nodes.len() >= limits::COLLECTION_ITEMS {
            return Err(limits::exceeded("nodes", limits::COLLECTION_ITEMS));
        }
        let at = self.store("")?.start;
        Ok(self.model.add_node(element, kind, at))
    }

    /// Makes a node that belongs to nothing yet.
    pub fn create(&mut self, kind: Kind) -> Result<NodeId, Fault> {
        match kind.element().filter(|_| kind != Kind::Root) {
            Some(element) => self.new_node(element, kind),
            None => Err(Fault::new(
                Code::WrongType,
                format!("an `{}` cannot be made", kind.type_name()),
            )),
        }
    }

    /// Makes a node inside another: `add(table, &[Word::Columns, Word::Column])`. Wrappers and
    /// single children on the way are made if they are missing.
    pub fn add(&mut self, parent: NodeId, path: &[Word]) -> Result<NodeId, Fault> {
        path.iter().try_fold(parent, |parent, &element| {
            let holder = self.node(parent);
            let def = holder
                .kind()
                .child(element)
                .ok_or_else(|| misplaced(element.as_str(), holder))?;
            if !holder.kind().is_list()
                && let Some(present) = holder.child(def.name)
            {
                return Ok(present.id());
            }
            if depth(holder) >= limits::XML_NESTING {
                return Err(limits::exceeded("nested elements", limits::XML_NESTING));
            }
            let id = self.new_node(def.name, def.kind)?;
            self.model.attach(parent, None, &[id]);
            Ok(id)
        })
    }

    fn attribute(&self, id: NodeId, name: Word) -> Result<&'static AttributeDef, Fault> {
        let node = self.node(id);
        node.kind().attribute(name).ok_or_else(|| {
            Fault::new(
                Code::UnknownAttribute,
                format!("`{}` has no attribute `{name}`", node.element_name()),
            )
        })
    }

    /// Sets an attribute, or with `None` takes it back to its default.
    pub fn set(&mut self, id: NodeId, name: Word, value: Option<&str>) -> Result<(), Fault> {
        let def = self.attribute(id, name)?;
        if let Some(value) = value {
            def.validate(value)?;
        }
        let value = value.map(|value| self.store(value)).transpose()?;
        let node = self.node(id);
        let renames = matches!(
            def.name,
            Word::Name | Word::Namespace | Word::SchemaName | Word::DatabaseName
        );
        if renames
            && node.declared(def).is_some()
            && node.ancestors().any(|scope| scope.id() == NodeId::ROOT)
        {
            self.model.link_references();
        }
        let model = &mut *self.model;
        model.links.remove(&(id, def.name));
        model.unindex_name(id);
        let held = model.nodes[id.index()].attributes();
        let attributes = &mut model.attributes[held];
        let present = attributes
            .iter()
            .position(|known| known.name == def.name || Some(known.name) == def.alias);
        match (
            present,
            value.map(|value| AttributeData {
                name: def.name,
                value,
                at: value.start,
            }),
        ) {
            (Some(position), Some(attribute)) => attributes[position] = attribute,
            (Some(position), None) => {
                attributes[position..].rotate_left(1);
                model.nodes[id.index()].attribute_count -= 1;
            }
            (None, Some(attribute)) => model.add_attribute(id, attribute),
            (None, None) => {}
        }
        model.index_name(id);
        Ok(())
    }

    /// Points a reference at a node, which need not be under the root.
    pub fn link(&mut self, id: NodeId, name: Word, target: NodeId) -> Result<(), Fault> {
        let def = self.attribute(id, name)?;
        let node = self.node(target);
        if !matches!(def.value, ValueType::Reference(kind) if node.is(kind)) {
            let message = format!(
                "`{name}` needs {}, not a `{}`",
                def.value.describe(),
                node.element_name()
            );
            return Err(Fault::new(Code::WrongType, message));
        }
        let text = self.node(id).name_for(node);
        self.link_as(id, def.name, target, &text)
    }

    pub(crate) fn link_as(
        &mut self,
        id: NodeId,
        name: Word,
        target: NodeId,
        text: &str,
    ) -> Result<(), Fault> {
        self.set(id, name, Some(text))?;
        self.model.links.insert((id, name), target);
        Ok(())
    }

    /// Sets the text between a node's tags.
    pub fn set_value(&mut self, id: NodeId, value: &str) -> Result<(), Fault> {
        self.model.nodes[id.index()].value = self.store(value)?;
        Ok(())
    }

    /// Puts a node into a wrapper, at a position or last, or makes it a node's single child in
    /// place of its alternatives. A node that already belongs somewhere is copied. Gives the node
    /// that went in. `element` decides between children of one kind.
    pub fn insert(
        &mut self,
        holder: NodeId,
        position: Option<usize>,
        element: Option<Word>,
        id: NodeId,
    ) -> Result<NodeId, Fault> {
        let (parent, node) = (self.node(holder), self.node(id));
        let fitting = parent.kind().children().filter(|def| {
            element.is_none_or(|name| name == def.name || Some(name) == def.choice)
                && node.is(def.kind)
        });
        let best = fitting.min_by_key(|def| (def.kind != node.kind(), def.name != node.element()));
        let def = best.ok_or_else(|| misplaced(node.element_name(), parent))?;
        if position.is_some_and(|position| position > parent.children().len()) {
            return Err(Fault::new(
                Code::OutOfRange,
                "the position is past the end of the list",
            ));
        }
        if depth(parent) + height(node) > limits::XML_NESTING {
            return Err(limits::exceeded("nested elements", limits::XML_NESTING));
        }
        let replaced = match def.choice {
            _ if parent.kind().is_list() => None,
            Some(group) => parent.choice(group),
            None => parent.child(def.name),
        };
        let replaced = replaced.map(Node::id);
        let taken = node.container().is_some()
            || parent == node
            || parent.ancestors().any(|outer| outer == node);
        let id = if taken { self.copy(id)? } else { id };
        if let Some(replaced) = replaced {
            self.model.detach(replaced);
        }
        let data = &mut self.model.nodes[id.index()];
        (data.element, data.kind) = (def.name, def.kind);
        self.model.attach(holder, position, &[id]);
        Ok(id)
    }

    /// Takes a node out of its parent. It can still be read, and put elsewhere.
    pub fn remove(&mut self, id: NodeId) {
        self.model.detach(id);
    }

    /// Takes all the items out of a wrapper.
    pub fn clear(&mut self, list: NodeId) {
        self.model.detach_children(list);
    }

    /// A copy of a node and all that is in it, which belongs to nothing yet.
    pub fn copy(&mut self, id: NodeId) -> Result<NodeId, Fault> {
        let original = self.model.nodes[id.index()];
        let copy = self.new_node(original.element, original.kind)?;
        self.model.nodes[copy.index()].value = original.value;
        for position in original.attributes() {
            let attribute = self.model.attributes[position];
            self.model.add_attribute(copy, attribute);
            let name = original
                .kind
                .attribute(attribute.name)
                .map_or(attribute.name, |def| def.name);
            // A link within one table or package would lead back into the original.
            let link = self.model.links.get(&(id, name)).copied();
            if let Some(target) =
                link.filter(|&target| self.node(target).top() != self.node(id).top())
            {
                self.model.links.insert((copy, name), target);
            }
        }
        for child in self.node(id).children().ids().to_vec() {
            let child = self.copy(child)?;
            self.model.attach(copy, None, &[child]);
        }
        Ok(copy)
    }
}

impl<'a> Node<'a> {
    /// The table, package or other outermost node that it is part of.
    fn top(self) -> Self {
        self.ancestors()
            .filter(|scope| scope.kind() != Kind::Root)
            .last()
            .unwrap_or(self)
    }

    /// The text with which it can refer to a node.
    pub(crate) fn name_for(self, target: Self) -> String {
        match target.parent() {
            Some(scope) if !self.scopes().any(|own| own == scope) => target.scoped_name(),
            _ => target.local_name(),
        }
    }
}

fn misplaced(element: &str, holder: Node) -> Fault {
    Fault::new(
        Code::MisplacedElement,
        format!("`{element}` is not allowed in `{}`", holder.element_name()),
    )
}

fn depth(node: Node) -> usize {
    std::iter::successors(Some(node), |node| node.container()).count()
}

fn height(node: Node) -> usize {
    1 + node.children().map(height).max().unwrap_or(0)
}
