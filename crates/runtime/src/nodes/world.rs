//! What the files of one run share.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use bscript_model::{Editor, Kind, Model, NodeId, Word};
use bscript_source::{Origin, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::node::NodeRef;
use crate::{Call, Result, Value, handle};

/// The model of a run, and what its scripts have done with it.
#[derive(Default)]
pub struct World {
    pub(super) store: Store,
    reads: RefCell<Vec<Read>>,
    /// Kept out of the [`Store`]: they may hold nodes, which hold that.
    pub(super) object_tags: RefCell<FxHashMap<NodeId, Value>>,
    /// The unresolved references that a script has been warned of.
    pub(super) warned: RefCell<FxHashSet<Span>>,
}

/// A script's first look at a root list.
#[derive(Clone, Debug)]
pub struct Read {
    /// The list, such as `Word::Tables`.
    pub list: Word,
    /// Where the script looked.
    pub origin: Origin,
    /// Whether it found nothing.
    pub was_empty: bool,
}

impl World {
    /// The model so far.
    pub fn model(&self) -> Ref<'_, Model> {
        self.store.model()
    }

    /// The same, to add a document to between scripts.
    pub fn model_mut(&self) -> RefMut<'_, Model> {
        self.store.0.borrow_mut()
    }

    /// The lists that scripts have read since this was last called.
    pub fn take_reads(&self) -> Vec<Read> {
        self.reads.take()
    }

    /// The finished model. No script may run in this world afterwards.
    pub fn take_model(&self) -> Model {
        self.object_tags.take();
        self.store.0.take()
    }

    pub(super) fn of(call: &Call) -> Rc<World> {
        call.session().shared()
    }

    /// Notes a read, and says whether it is the first of that list.
    pub(super) fn note_read(
        &self,
        call: &Call,
        list: Word,
        is_empty: impl FnOnce() -> bool,
    ) -> bool {
        let mut reads = self.reads.borrow_mut();
        let is_first = reads.iter().all(|read| read.list != list);
        if is_first {
            reads.push(Read {
                list,
                origin: call.origin(),
                was_empty: is_empty(),
            });
        }
        is_first
    }

    pub(super) fn forget_read(&self, list: Word) {
        self.reads.borrow_mut().retain(|read| read.list != list);
    }
}

/// The model, as every node and list holds it. It is never borrowed while script code runs.
#[derive(Clone, Default)]
pub(super) struct Store(Rc<RefCell<Model>>);

impl Store {
    #[inline]
    pub fn model(&self) -> Ref<'_, Model> {
        self.0.borrow()
    }

    /// Changes the model on behalf of the calling line.
    pub fn edit<T>(&self, call: &Call, change: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        change(&mut self.0.borrow_mut().edit(call.origin()))
    }

    #[inline]
    pub fn value(&self, id: NodeId) -> Value {
        handle(self.node(id))
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> NodeRef {
        NodeRef {
            store: self.clone(),
            id,
            clone: None,
        }
    }

    /// A new node that belongs to nothing yet.
    pub fn create(&self, call: &Call, kind: Kind) -> Result<NodeRef> {
        Ok(self.node(self.edit(call, |editor| Ok(editor.create(kind)?))?))
    }

    pub fn value_or_unit(&self, node: Option<bscript_model::Node>) -> Value {
        node.map_or(Value::UNIT, |node| self.value(node.id()))
    }
}
