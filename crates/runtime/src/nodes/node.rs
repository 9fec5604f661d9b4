//! A node in a script's hands.

use std::rc::Rc;

use bscript_model::vocabulary::{AttributeDef, ChildDef, ValueType};
use bscript_model::{Kind, Node, NodeId, Word};
use bscript_source::{Code, Fault, Origin, Severity};

use super::functions::FUNCTIONS;
use super::list::NodeList;
use super::properties::{self, Access, Property};
use super::world::{Store, World};
use crate::{Call, Function, Name, Object, Result, Scalar, Text, Value, ValueExt, handle};

pub(super) struct NodeRef {
    pub store: Store,
    pub id: NodeId,
    /// The `CloneTable` through which it was reached, if it belongs to the original.
    pub clone: Option<NodeId>,
}

/// The kind of a value that is a node.
#[inline]
pub fn kind(value: &Value) -> Option<Kind> {
    Some(value.downcast::<NodeRef>()?.kind())
}

/// Whether the value is a list of nodes.
pub fn is_list(value: &Value) -> bool {
    value.downcast::<NodeList>().is_some()
}

/// What equal nodes have in common, for hashing.
pub fn identity(value: &Value) -> Option<NodeId> {
    Some(value.downcast::<NodeRef>()?.id)
}

/// Where a node was written.
pub fn origin(value: &Value) -> Option<Origin> {
    value.downcast::<NodeRef>()?.read(|node| node.origin())
}

impl NodeRef {
    pub fn of(value: &Value) -> Result<Rc<NodeRef>> {
        value.downcast().ok_or_else(|| value.mismatch("a node"))
    }

    #[inline]
    pub fn read<T>(&self, read: impl FnOnce(Node) -> T) -> T {
        read(self.store.model().node(self.id))
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.read(|node| node.kind())
    }

    /// The table that a column, which this stands for, was reached through.
    pub fn table<'a>(&self, column: Node<'a>) -> Option<Node<'a>> {
        self.clone
            .map(|clone| column.model().node(clone))
            .or_else(|| column.parent())
    }

    pub fn refuse_if_cloned(&self) -> Result<()> {
        match self.clone {
            None => Ok(()),
            Some(_) => Err(Fault::new(
                Code::Unsupported,
                "what a `CloneTable` copies cannot be changed in the clone",
            )
            .hint("change the original table, or start from its `copy()`")
            .into()),
        }
    }

    /// Follows references, one after the other, for as long as the node reached has the next one.
    ///
    /// One that names nothing gives `()`, as in Biml, since a later tier may yet declare it. That
    /// would leave the script to fail on `()` with no word of the cause, hence the warning.
    pub fn follow(&self, call: &mut Call, path: &[Word]) -> Value {
        let model = self.store.model();
        let mut node = model.node(self.id);
        for (step, &name) in path.iter().enumerate() {
            match node.reference(name) {
                Some(target) => node = target,
                None if node.get(name).is_some_and(|text| !text.is_empty())
                    && node.resolve(name).is_err() =>
                {
                    warn_unresolved(call, node, name);
                    return Value::UNIT;
                }
                None if step + 1 < path.len() => {}
                None => return Value::UNIT,
            }
        }
        self.store.value(node.id())
    }

    fn set_attribute(&self, call: &mut Call, def: &AttributeDef, value: &Value) -> Result<()> {
        let target = value
            .downcast::<NodeRef>()
            .filter(|_| matches!(def.value, ValueType::Reference(_)));
        let text = if value.is_unit() || target.is_some() {
            None
        } else {
            Some(value.to_text()?)
        };
        self.store.edit(call, |editor| {
            Ok(match target {
                Some(target) => editor.link(self.id, def.name, target.id),
                None => editor.set(self.id, def.name, text.as_deref()),
            }?)
        })
    }

    /// Sets the child that is `def`, or else one of the choice `name`.
    fn set_child(
        &self,
        call: &mut Call,
        name: Word,
        def: Option<&ChildDef>,
        value: &Value,
    ) -> Result<()> {
        let present =
            self.read(|node| node.child(name).or_else(|| node.choice(name)).map(Node::id));
        if value.is_unit() {
            return self.store.edit(call, |editor| {
                if let Some(child) = present {
                    editor.remove(child);
                }
                Ok(())
            });
        }
        let child = match (value.downcast::<NodeRef>(), def) {
            (Some(node), _) => node.id,
            (None, Some(def)) => {
                let child = self.store.create(call, def.kind)?;
                child.fill(call, value)?;
                child.id
            }
            (None, None) => return Err(value.mismatch("a node")),
        };
        if Some(child) != present {
            self.store.edit(call, |editor| {
                Ok(editor.insert(self.id, None, Some(name), child)?)
            })?;
        }
        Ok(())
    }

    /// Sets the properties that a map holds, or takes any other value as its text.
    pub fn fill(&self, call: &mut Call, content: &Value) -> Result<()> {
        if !content.to_plain().is_map() && self.kind().holds_text() {
            return self.set_value(call, content);
        }
        let mut entries: Vec<_> = content.expect_map()?.into_iter().collect();
        // A map sorts its keys, and the name reads best as the first attribute.
        entries.sort_by_key(|(key, _)| !key.eq_ignore_ascii_case("name"));
        for (key, value) in entries {
            if !self.set(call, &Name::new(key.as_str()), value)? {
                let message = format!("`{}` has no property `{key}` to set", self.type_name());
                return Err(Fault::new(Code::UnknownMember, message)
                    .suggest(&key, self.member_names())
                    .into());
            }
        }
        Ok(())
    }

    fn set_value(&self, call: &mut Call, value: &Value) -> Result<()> {
        let text = value.to_text()?;
        self.store
            .edit(call, |editor| Ok(editor.set_value(self.id, &text)?))
    }

    fn property(&self, call: &mut Call, property: &Property, for_csharp: bool) -> Result {
        let store = &self.store;
        Ok(match property.access {
            Access::Attribute(def) if def.name == Word::IsNullable && self.clone.is_some() => self
                .read(|column| {
                    self.table(column)
                        .is_some_and(|table| table.allows_null(column))
                })
                .into(),
            Access::Attribute(def) if for_csharp && matches!(def.value, ValueType::Guid) => {
                let id = self.read(|node| uuid::Uuid::parse_str(node.text_of(def).trim()));
                let typed = [id.unwrap_or_default().to_string().into(), "Guid".into()];
                let made = call.function(&Name::new("__adopt"), &typed)?;
                made.unwrap_or_default()
            }
            Access::Attribute(def) => self.read(|node| attribute(node, def, for_csharp)),
            Access::Reference(def) => self.follow(call, &[def.name]),
            Access::Child(def) if def.kind == Kind::Text => {
                self.read(|node| text(node.child(def.name).map(Node::value), for_csharp))
            }
            Access::Child(def) => self.read(|node| store.value_or_unit(node.child(def.name))),
            Access::Choice(group) => self.read(|node| store.value_or_unit(node.choice(group))),
            Access::List(list) => handle(NodeList::of(call, self, list, None)),
            Access::View(view) => handle(NodeList::of(call, self, view.list, Some(view.kind))),
            Access::Value => self.read(|node| node.value().into()),
            Access::Derived(derived) => derived.read(call, self),
        })
    }
}

fn warn_unresolved(call: &mut Call, node: Node, name: Word) {
    let world = World::of(call);
    if let Some(ValueType::Reference(kind)) = node.kind().attribute(name).map(|def| def.value)
        && let Some(list) = bscript_model::home(kind)
    {
        world.note_read(call, list, || true);
    }
    if let Some(origin) = node.origin_of(name)
        && world.warned.borrow_mut().insert(origin.span)
    {
        let warning = node
            .unresolved(name, true)
            .at(origin)
            .severity(Severity::Warning);
        call.report_diagnostic(warning.label(call.origin().span, "so this gives nothing"));
    }
}

fn text(text: Option<&str>, for_csharp: bool) -> Value {
    match text {
        None if for_csharp => Value::UNIT,
        text => text.unwrap_or_default().into(),
    }
}

/// The node that gives an attribute: a column that refers to a key has that key's type.
#[inline]
fn giver<'a>(node: Node<'a>, def: &AttributeDef) -> Node<'a> {
    match def.name {
        Word::DataType
        | Word::Length
        | Word::Precision
        | Word::Scale
        | Word::CodePage
        | Word::CustomType => node.type_source(),
        _ => node,
    }
}

fn attribute(node: Node, def: &'static AttributeDef, for_csharp: bool) -> Value {
    let node = giver(node, def);
    let typed = |type_name, text: &str| match for_csharp {
        true => handle(Typed {
            type_name,
            text: text.into(),
        }),
        false => text.into(),
    };
    match def.value {
        ValueType::Boolean => node.flag(def.name).into(),
        ValueType::Integer => node.integer(def.name).into(),
        ValueType::Number => node.number(def.name).into(),
        ValueType::Enumeration(names) if !names.open => typed(names.name, node.text_of(def)),
        ValueType::Locale => typed("Language", node.text_of(def)),
        ValueType::Reference(_) | ValueType::Output(_) => {
            text(node.reference_text(def.name).as_deref(), for_csharp)
        }
        ValueType::Text | ValueType::Enumeration(_) | ValueType::Guid => {
            let is_set = node.declared(def).is_some()
                || !def.default.is_empty()
                || def.name == Word::LogicalDisplayFolder;
            text(is_set.then(|| node.text_of(def)), for_csharp)
        }
    }
}

/// A value of an enumeration, with the type that C# gives it.
pub(super) struct Typed {
    pub type_name: &'static str,
    pub text: Text,
}

impl Object for Typed {
    fn type_name(&self) -> &str {
        self.type_name
    }

    fn plain(&self) -> Option<Value> {
        Some(self.text.clone().into())
    }
}

impl Object for NodeRef {
    fn type_name(&self) -> &str {
        match self.read(|node| node.element().as_str()) {
            "" => "node",
            element => element,
        }
    }

    fn get(&self, call: &mut Call, name: &Name) -> Result<Option<Value>> {
        properties::find(self.kind(), name)
            .map(|(property, for_csharp)| self.property(call, property, for_csharp))
            .transpose()
    }

    fn lend_text(&self, name: &Name, take: &mut dyn FnMut(&str)) -> bool {
        self.read(|node| {
            match properties::find(node.kind(), name).map(|(property, _)| property.access) {
                Some(Access::Attribute(def))
                    if matches!(def.value, ValueType::Text | ValueType::Enumeration(_)) =>
                {
                    take(giver(node, def).text_of(def));
                }
                Some(Access::Value) => take(node.value()),
                _ => return false,
            }
            true
        })
    }

    fn scalar(&self, name: &Name) -> Option<Scalar> {
        self.read(|node| match properties::find(node.kind(), name)?.0.access {
            Access::Attribute(def) if self.clone.is_none() => match def.value {
                ValueType::Boolean => Some(Scalar::Bool(giver(node, def).flag(def.name))),
                ValueType::Integer => Some(Scalar::Int(giver(node, def).integer(def.name))),
                _ => None,
            },
            _ => None,
        })
    }

    fn set(&self, call: &mut Call, name: &Name, value: Value) -> Result<bool> {
        let Some((property, _)) = properties::find(self.kind(), name) else {
            return Ok(false);
        };
        self.refuse_if_cloned()?;
        match property.access {
            Access::Attribute(def) | Access::Reference(def) => {
                self.set_attribute(call, def, &value)?
            }
            Access::Child(def) => self.set_child(call, def.name, Some(def), &value)?,
            Access::Choice(group) => self.set_child(call, group, None, &value)?,
            Access::List(list) => NodeList::of(call, self, list, None).replace(call, &value)?,
            Access::Value => self.set_value(call, &value)?,
            Access::Derived(derived) => {
                match derived.sets.and_then(|name| self.kind().attribute(name)) {
                    Some(def) => self.set_attribute(call, def, &value)?,
                    None => return Ok(derived.is_inert()),
                }
            }
            Access::View(_) => return Ok(false),
        }
        Ok(true)
    }

    fn member_names(&self) -> Vec<String> {
        let properties = properties::properties(self.kind());
        properties
            .iter()
            .flat_map(|property| [property.snake_name.clone(), property.name.clone()])
            .collect()
    }

    fn methods(&self) -> &'static [Function] {
        FUNCTIONS
    }

    fn text(&self) -> Option<String> {
        self.read(|node| match node.name() {
            "" if node.kind().holds_text() => Some(node.value().to_owned()),
            "" => node.kind().attribute(Word::Name).map(|_| String::new()),
            name => Some(name.to_owned()),
        })
    }

    fn equals(&self, other: &dyn Object) -> Option<bool> {
        Some(
            other
                .downcast_ref::<NodeRef>()
                .is_some_and(|other| other.id == self.id),
        )
    }
}
