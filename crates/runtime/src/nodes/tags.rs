//! What scripts attach to nodes: annotations, which are Biml, and object tags, which are not.

use std::cell::RefCell;

use bscript_model::Word;
use bscript_source::{Code, Fault};
use bscript_syntax::Language;
use indexmap::IndexMap;

use super::node::NodeRef;
use super::world::World;
use crate::{Array, Call, Function, Map, Name, Object, Result, Text, Value, ValueExt, handle};

pub(super) fn tag(_: &mut Call, arguments: &[Value]) -> Result {
    let wanted = arguments[1].expect_text()?;
    let ignores_case = arguments.get(2).map_or(Ok(false), Value::expect_bool)?;
    let matches = |tag: &str| {
        tag == wanted.as_str() || (ignores_case && tag.to_lowercase() == wanted.to_lowercase())
    };
    Ok(NodeRef::of(&arguments[0])?.read(|node| {
        let note = node
            .items(Word::Annotations)
            .find(|note| note.get(Word::Tag).is_some_and(matches));
        note.map_or("", |note| note.value()).into()
    }))
}

pub(super) fn has_tag(_: &mut Call, arguments: &[Value]) -> Result {
    let tag = arguments[1].expect_text()?;
    Ok(NodeRef::of(&arguments[0])?
        .read(|node| node.tag(&tag).is_some())
        .into())
}

pub(super) fn set_tag(call: &mut Call, arguments: &[Value]) -> Result {
    let (node, tag, text) = (
        NodeRef::of(&arguments[0])?,
        arguments[1].expect_text()?,
        arguments[2].to_text()?,
    );
    let present = node.read(|node| node.item(Word::Annotations, &tag).map(|note| note.id()));
    node.store.edit(call, |editor| {
        let note = present.map_or_else(
            || editor.add(node.id, &[Word::Annotations, Word::Annotation]),
            Ok,
        )?;
        editor.set(note, Word::Tag, Some(&tag))?;
        editor.set_value(note, &text)?;
        Ok(Value::UNIT)
    })
}

pub(super) fn add_annotation(call: &mut Call, arguments: &[Value]) -> Result {
    let (node, purpose, text) = (
        NodeRef::of(&arguments[0])?,
        arguments[1].expect_text()?,
        arguments[2].to_text()?,
    );
    let tag = arguments
        .get(3)
        .filter(|tag| !tag.is_unit())
        .map(Value::expect_text)
        .transpose()?;
    node.store.edit(call, |editor| {
        let note = editor.add(node.id, &[Word::Annotations, Word::Annotation])?;
        editor.set(note, Word::AnnotationType, Some(&purpose))?;
        editor.set(note, Word::Tag, tag.as_deref())?;
        editor.set_value(note, &text)?;
        Ok(Value::UNIT)
    })
}

pub(super) fn object_tag(call: &mut Call, node: &NodeRef) -> Value {
    let world = World::of(call);
    let mut tags = world.object_tags.borrow_mut();
    tags.entry(node.id)
        .or_insert_with(|| handle(ObjectTags::default()))
        .clone()
}

/// A dictionary that every holder of a node shares.
#[derive(Default)]
struct ObjectTags(RefCell<IndexMap<Text, Value>>);

static METHODS: &[Function] = &[
    Function::new(
        &["Add"],
        "tags, key, value",
        "Adds a key that is not there yet.",
        |_, arguments| {
            let (tags, key) = (ObjectTags::of(&arguments[0])?, arguments[1].expect_text()?);
            if tags.0.borrow().contains_key(&key) {
                return Err(Fault::new(
                    Code::BadArgument,
                    format!("the object tag `{key}` is already there"),
                )
                .into());
            }
            tags.0.borrow_mut().insert(key, arguments[2].clone());
            Ok(Value::UNIT)
        },
    ),
    Function::new(
        &["get"],
        "tags, key",
        "The value, or `()`.",
        |_, arguments| {
            let key = arguments[1].expect_text()?;
            Ok(ObjectTags::of(&arguments[0])?
                .0
                .borrow()
                .get(&key)
                .cloned()
                .unwrap_or_default())
        },
    ),
    Function::new(
        &["contains", "ContainsKey"],
        "tags, key",
        "Whether the key is there.",
        |_, arguments| {
            let key = arguments[1].expect_text()?;
            Ok(ObjectTags::of(&arguments[0])?
                .0
                .borrow()
                .contains_key(&key)
                .into())
        },
    ),
    Function::new(
        &["remove", "Remove"],
        "tags, key",
        "Removes a key, and says whether it was there.",
        |_, arguments| {
            let key = arguments[1].expect_text()?;
            Ok(ObjectTags::of(&arguments[0])?
                .0
                .borrow_mut()
                .shift_remove(&key)
                .is_some()
                .into())
        },
    ),
    Function::new(
        &["clear", "Clear"],
        "tags",
        "Removes all keys.",
        |_, arguments| {
            ObjectTags::of(&arguments[0])?.0.take();
            Ok(Value::UNIT)
        },
    ),
];

impl ObjectTags {
    fn of(value: &Value) -> Result<std::rc::Rc<ObjectTags>> {
        value
            .downcast()
            .ok_or_else(|| value.mismatch("object tags"))
    }
}

impl Object for ObjectTags {
    fn type_name(&self) -> &str {
        "ObjectTag"
    }

    fn get(&self, call: &mut Call, name: &Name) -> Result<Option<Value>> {
        let tags = self.0.borrow();
        Ok(match name.as_str() {
            key if call.language() == Language::Rhai => tags.get(key).cloned(),
            "Count" => Some((tags.len() as i64).into()),
            "Keys" => Some(
                tags.keys()
                    .cloned()
                    .map(Value::from)
                    .collect::<Array>()
                    .into(),
            ),
            "Values" => Some(tags.values().cloned().collect::<Array>().into()),
            _ => None,
        })
    }

    fn set(&self, call: &mut Call, name: &Name, value: Value) -> Result<bool> {
        self.set_index(call, &name.as_str().into(), &value)
    }

    fn member_names(&self) -> Vec<String> {
        self.0.borrow().keys().map(Text::to_string).collect()
    }

    fn methods(&self) -> &'static [Function] {
        METHODS
    }

    fn index(&self, _: &mut Call, key: &Value) -> Result<Option<Value>> {
        let key = key.expect_text()?;
        let missing = || {
            Fault::new(
                Code::UnknownMember,
                format!("the node has no object tag `{key}`"),
            )
            .suggest(&key, self.member_names())
        };
        let value = self.0.borrow().get(&key).cloned();
        Ok(Some(value.ok_or_else(missing)?))
    }

    fn set_index(&self, _: &mut Call, key: &Value, value: &Value) -> Result<bool> {
        let key = key.expect_text()?;
        self.0.borrow_mut().insert(key, value.clone());
        Ok(true)
    }

    fn contains(&self, _: &mut Call, key: &Value) -> Result<Option<bool>> {
        let key = key.expect_text()?;
        Ok(Some(self.0.borrow().contains_key(&key)))
    }

    fn plain(&self) -> Option<Value> {
        Some(
            self.0
                .borrow()
                .iter()
                .map(|(key, value)| (key.as_str().into(), value.clone()))
                .collect::<Map>()
                .into(),
        )
    }
}
