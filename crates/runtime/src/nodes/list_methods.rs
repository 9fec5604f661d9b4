//! Changing a list of nodes.

use std::rc::Rc;

use bscript_model::{Kind, NodeId, Word};
use bscript_source::{Code, Fault};

use super::functions::biml;
use super::list::{NodeList, Source};
use super::node::NodeRef;
use super::world::World;
use crate::{Call, Error, Function, Object, Result, Value, ValueExt, handle};

/// The methods of a list of nodes, beyond those of any list.
pub static LIST_METHODS: &[Function] = &[
    Function::new(
        &["get"],
        "list, name",
        "The node of this name or at this position, or `()`.",
        get,
    ),
    Function::new(
        &["contains", "Contains", "ContainsKey"],
        "list, name",
        "Whether it has this node, or one of this name.",
        |call, arguments| {
            Ok(NodeList::expect(&arguments[0])?
                .contains(call, &arguments[1])?
                .unwrap_or_default()
                .into())
        },
    ),
    Function::new(
        &["add", "push", "Add"],
        "list, item, properties?",
        "Adds a node, or makes one from a map of properties, after its element if that is not the usual one. Gives the node.",
        |call, arguments| NodeList::expect(&arguments[0])?.insert(call, None, &arguments[1..]),
    ),
    Function::new(
        &["insert", "Insert"],
        "list, position, item, properties?",
        "The same at a position from 0.",
        |call, arguments| {
            let position = usize::try_from(arguments[1].expect_int()?).unwrap_or(usize::MAX);
            NodeList::expect(&arguments[0])?.insert(call, Some(position), &arguments[2..])
        },
    ),
    Function::new(
        &["append", "AddRange"],
        "list, items",
        "Adds each of some nodes or maps.",
        |call, arguments| {
            let items = call.items(&arguments[1])?;
            NodeList::expect(&arguments[0])?
                .extend(call, items)
                .map(Value::from)
        },
    ),
    Function::new(
        &["remove", "Remove", "RemoveAt"],
        "list, item",
        "Removes a node, given as itself, by name or by position, and says whether it was there.",
        remove,
    ),
    Function::new(
        &["clear", "Clear"],
        "list",
        "Removes all its nodes.",
        |call, arguments| {
            NodeList::expect(&arguments[0])?
                .replace(call, &Value::UNIT)
                .map(Value::from)
        },
    ),
    Function::new(
        &["biml", "GetBiml", "EmitAllXml"],
        "list",
        "The XML of its nodes, without their wrapper.",
        biml,
    ),
];

fn get(call: &mut Call, arguments: &[Value]) -> Result {
    let list = NodeList::expect(&arguments[0])?;
    Ok(list
        .pick(call, &arguments[1])?
        .map_or(Value::UNIT, |id| handle(list.node(id))))
}

fn remove(call: &mut Call, arguments: &[Value]) -> Result {
    let list = NodeList::expect(&arguments[0])?;
    list.wrapper(call)?;
    let picked = list.pick(call, &arguments[1])?;
    picked.map_or(Ok(()), |id| list.node(id).refuse_if_cloned())?;
    match picked {
        Some(id) => list.store.edit(call, |editor| {
            editor.remove(id);
            Ok(true.into())
        }),
        None if arguments[1].is_int() => Err(Error::new(
            Code::OutOfRange,
            "the position is outside the list",
        )),
        None => Ok(false.into()),
    }
}

impl NodeList {
    fn expect(value: &Value) -> Result<Rc<NodeList>> {
        value
            .downcast()
            .ok_or_else(|| value.mismatch("a list of nodes"))
    }

    /// The item that a node, a position or a name stands for. A negative position counts from the end.
    fn pick(&self, call: &Call, key: &Value) -> Result<Option<NodeId>> {
        if let Some(node) = key.downcast::<NodeRef>() {
            return Ok(self
                .with_ids(|ids| ids.contains(&node.id))
                .then_some(node.id));
        }
        match key.as_int() {
            Ok(position) => Ok(self.with_ids(|ids| {
                let position = if position < 0 {
                    position + ids.len() as i64
                } else {
                    position
                };
                ids.get(usize::try_from(position).ok()?).copied()
            })),
            Err(_) => self.find(call, &key.expect_text()?),
        }
    }

    /// The wrapper to change, made if it is missing.
    fn wrapper(&self, call: &Call) -> Result<NodeId> {
        let Source::Own { owner, list, .. } = self.source else {
            return Err(Fault::new(
                Code::WrongType,
                "this list only shows nodes, and cannot be changed",
            )
            .hint("change the list that they belong to, or `filter` this one")
            .into());
        };
        self.store
            .edit(call, |editor| Ok(editor.add(owner, &[list])?))
    }

    /// `item` is a node, a map, an element's name, or a name and a map.
    fn insert(&self, call: &mut Call, position: Option<usize>, item: &[Value]) -> Result {
        let wrapper = self.wrapper(call)?;
        if let Source::Own {
            list,
            is_first_read: true,
            ..
        } = self.source
        {
            // The script got the list only to add to it.
            World::of(call).forget_read(list);
        }
        let holder = self.store.model().node(wrapper).kind();
        let (element, id) = match (item[0].downcast::<NodeRef>(), item) {
            (Some(node), [_]) => (None, node.id),
            _ => {
                let name = item[0]
                    .string()
                    .filter(|_| item.len() > 1 || !usual_item(holder).holds_text());
                let def = name.as_ref().map(|name| {
                    Word::find(name)
                        .and_then(|word| holder.child(word))
                        .ok_or_else(|| {
                            Fault::new(
                                Code::MisplacedElement,
                                format!("`{name}` is not allowed in `{}`", holder.name()),
                            )
                            .suggest(name, holder.children().map(|def| def.name.as_str()))
                        })
                });
                let def = def.transpose()?;
                let kind = def.map_or_else(|| usual_item(holder), |def| def.kind);
                let node = self.store.create(call, kind)?;
                item[usize::from(name.is_some())..]
                    .iter()
                    .try_for_each(|content| node.fill(call, content))?;
                (def.map(|def| def.name), node.id)
            }
        };
        let id = self.store.edit(call, |editor| {
            Ok(editor.insert(wrapper, position, element, id)?)
        })?;
        Ok(self.store.value(id))
    }

    fn extend(&self, call: &mut Call, items: Vec<Value>) -> Result<()> {
        items
            .into_iter()
            .try_for_each(|item| self.insert(call, None, &[item]).map(drop))
    }

    pub(super) fn replace(&self, call: &mut Call, items: &Value) -> Result<()> {
        let items = if items.is_unit() {
            Vec::new()
        } else {
            call.items(items)?
        };
        let wrapper = self.wrapper(call)?;
        self.store.edit(call, |editor| {
            editor.clear(wrapper);
            Ok(())
        })?;
        self.extend(call, items)
    }
}

fn usual_item(list: Kind) -> Kind {
    list.children().next().map_or(Kind::Node, |def| def.kind)
}
