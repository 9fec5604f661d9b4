//! Lists of nodes: reading them, and finding a node by name.

use std::cell::OnceCell;
use std::rc::Rc;

use bscript_model::{Kind, Node, NodeId, Word};
use bscript_source::{Code, Fault};
use bscript_syntax::Language;
use rustc_hash::FxHashMap;

use super::list_methods::LIST_METHODS;
use super::node::NodeRef;
use super::world::{Store, World};
use crate::{Call, Cursor, Function, Handles, Object, Result, Value, ValueExt, handle};

pub(super) struct NodeList {
    pub store: Store,
    pub source: Source,
    /// Its owner, if that is a `CloneTable`.
    clone: Option<NodeId>,
}

pub(super) enum Source {
    /// A list in the model, as it is at each moment.
    Own {
        owner: NodeId,
        list: Word,
        /// Getting this value was the script's first read of a root list.
        is_first_read: bool,
    },
    /// The items of a list in the model that are of one kind, picked out when first needed.
    View {
        owner: NodeId,
        list: Word,
        kind: Kind,
        ids: OnceCell<Vec<NodeId>>,
    },
    /// Nodes that need not share a parent, and their names once one has been looked for.
    Loose {
        ids: Vec<NodeId>,
        names: OnceCell<FxHashMap<String, Vec<NodeId>>>,
    },
}

impl NodeList {
    pub fn of(call: &mut Call, owner: &NodeRef, list: Word, kind: Option<Kind>) -> NodeList {
        let is_empty = || {
            owner.read(|root| {
                !root
                    .items(list)
                    .any(|item| kind.is_none_or(|kind| item.is(kind)))
            })
        };
        let is_first_read =
            owner.id == NodeId::ROOT && World::of(call).note_read(call, list, is_empty);
        let source = match kind {
            Some(kind) => Source::View {
                owner: owner.id,
                list,
                kind,
                ids: OnceCell::new(),
            },
            None => Source::Own {
                owner: owner.id,
                list,
                is_first_read,
            },
        };
        let clone = (owner.kind() == Kind::TableClone).then_some(owner.id);
        NodeList {
            store: owner.store.clone(),
            source,
            clone,
        }
    }

    pub fn loose(store: &Store, ids: Vec<NodeId>) -> NodeList {
        NodeList {
            store: store.clone(),
            source: Source::Loose {
                ids,
                names: OnceCell::new(),
            },
            clone: None,
        }
    }

    /// One of its items.
    #[inline]
    pub fn node(&self, id: NodeId) -> NodeRef {
        let is_copied =
            |&clone: &NodeId| self.store.model().node(id).parent().map(Node::id) != Some(clone);
        NodeRef {
            clone: self.clone.filter(is_copied),
            ..self.store.node(id)
        }
    }

    #[inline]
    pub fn with_ids<T>(&self, read: impl FnOnce(&[NodeId]) -> T) -> T {
        let model = self.store.model();
        match &self.source {
            Source::Own { owner, list, .. } if self.clone.is_some() => read(
                &model
                    .node(*owner)
                    .items_with_cloned(*list)
                    .into_iter()
                    .map(Node::id)
                    .collect::<Vec<_>>(),
            ),
            Source::Own { owner, list, .. } => read(model.node(*owner).items(*list).ids()),
            Source::View {
                owner,
                list,
                kind,
                ids,
            } => read(ids.get_or_init(|| {
                model
                    .node(*owner)
                    .items(*list)
                    .filter(|item| item.is(*kind))
                    .map(Node::id)
                    .collect()
            })),
            Source::Loose { ids, .. } => read(ids),
        }
    }

    /// The first two nodes that a name fits. Annotations go by their tags.
    pub fn called(&self, name: &str) -> Vec<NodeId> {
        let model = self.store.model();
        match &self.source {
            Source::Own { .. } if self.clone.is_some() => self.with_ids(|ids| {
                ids.iter()
                    .copied()
                    .filter(|&id| model.node(id).key() == name)
                    .take(2)
                    .collect()
            }),
            Source::Own { owner, list, .. } => model
                .node(*owner)
                .items_called(*list, name)
                .map(Node::id)
                .take(2)
                .collect(),
            Source::View {
                owner, list, kind, ..
            } => model
                .node(*owner)
                .items_called(*list, name)
                .filter(|item| item.is(*kind))
                .map(Node::id)
                .take(2)
                .collect(),
            Source::Loose { ids, names } => {
                let names = names.get_or_init(|| index(ids.iter().map(|&id| model.node(id))));
                names
                    .get(name)
                    .into_iter()
                    .flatten()
                    .copied()
                    .take(2)
                    .collect()
            }
        }
    }

    /// The node of this name. Where several fit, C# takes the first, as Biml does.
    pub fn find(&self, call: &Call, name: &str) -> Result<Option<NodeId>> {
        match self.called(name)[..] {
            [first, second] if call.language() == Language::Rhai => {
                let model = self.store.model();
                let [first, second] = [first, second].map(|id| model.node(id).scoped_name());
                Err(Fault::new(
                    Code::UnresolvedReference,
                    format!("more than one item is called `{name}`"),
                )
                .hint(format!("it fits `{first}` and `{second}`"))
                .into())
            }
            ref found => Ok(found.first().copied()),
        }
    }

    pub fn missing(&self, name: &str) -> Fault {
        let model = self.store.model();
        let items: Vec<_> = self.with_ids(|ids| ids.iter().map(|&id| model.node(id)).collect());
        let tags = items.iter().map(|item| item.key().to_owned());
        let mut names: Vec<_> = index(items.iter().copied())
            .into_keys()
            .chain(tags)
            .collect();
        names.sort_unstable();
        let fault = Fault::new(
            Code::UnknownMember,
            format!("nothing in `{}` is called `{name}`", self.type_name()),
        )
        .suggest(name, names);
        match fault.suggestion {
            Some(_) => fault,
            None => fault.hint("`.get(name)` gives `()` for a name that may be missing"),
        }
    }
}

/// The nodes under each name that fits them: `Bin`, `stg.Bin` and `Depot.stg.Bin`.
fn index<'a>(nodes: impl Iterator<Item = Node<'a>>) -> FxHashMap<String, Vec<NodeId>> {
    let mut index: FxHashMap<String, Vec<NodeId>> = FxHashMap::default();
    for node in nodes {
        let whole = node.local_name();
        let qualifier = &whole[..whole.len() - node.name().len()];
        for start in qualifier
            .match_indices('.')
            .map(|(dot, _)| dot + 1)
            .chain([0])
        {
            index
                .entry(whole[start..].to_owned())
                .or_default()
                .push(node.id());
        }
    }
    index
}

impl Object for NodeList {
    fn type_name(&self) -> &str {
        match &self.source {
            Source::Own { list, .. } | Source::View { list, .. } => list.as_str(),
            Source::Loose { .. } => "nodes",
        }
    }

    fn methods(&self) -> &'static [Function] {
        LIST_METHODS
    }

    fn count(&self) -> Option<usize> {
        Some(self.with_ids(<[_]>::len))
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.with_ids(|ids| ids.get(position).map(|&id| handle(self.node(id))))
    }

    fn index(&self, call: &mut Call, key: &Value) -> Result<Option<Value>> {
        let Ok(name) = key.expect_text() else {
            return Ok(None);
        };
        match self.find(call, &name)? {
            Some(id) => Ok(Some(handle(self.node(id)))),
            None if call.language() == Language::Rhai => Err(self.missing(&name).into()),
            None => Ok(Some(Value::UNIT)),
        }
    }

    /// A loop walks the items that were there when it began, whatever it adds or removes.
    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        let ids = self.with_ids(<[_]>::to_vec);
        Ok(Some(Box::new(Handles(
            ids.into_iter().map(move |id| self.node(id)),
        ))))
    }

    fn contains(&self, _: &mut Call, key: &Value) -> Result<Option<bool>> {
        Ok(Some(match key.downcast::<NodeRef>() {
            Some(node) => self.with_ids(|ids| ids.contains(&node.id)),
            None => !self.called(&key.expect_text()?).is_empty(),
        }))
    }
}
