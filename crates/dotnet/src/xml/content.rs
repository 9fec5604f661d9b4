//! From a script's values to the content of an `XElement`, and back by a cast.

use bscript_source::limits;

use super::names::{XName, name_of, namespace};
use super::tree::{Kind, Node};
use super::{Handle, insert};
use crate::notation::number_parse::style;
use crate::prelude::{Call, Number, Rc, Result, Text, Value, ValueExt, exception, handle, ok};
use crate::values::moment::{Duration, Guid, Moment};
use crate::values::types::TypeOf;
use crate::values::{sequence, show, string};

/// A value as XML Schema writes it.
pub fn text_of(call: &mut Call, value: &Value) -> Result<Text> {
    if let Ok(truth) = value.as_bool() {
        return Ok(truth.to_string().into());
    }
    if value.downcast::<Duration>().is_some() {
        return Err(exception::unsupported("a `TimeSpan` as the content of XML"));
    }
    let format = match Number::of(value) {
        Some(Number::Double(_) | Number::Single(_)) => "R",
        _ if value.downcast::<Moment>().is_some() => "yyyy-MM-ddTHH:mm:ss.FFFFFFFK",
        _ => "",
    };
    show::formatted(call, value, format)
}

/// The nodes that content stands for. One that has a parent already is copied.
fn gather(call: &mut Call, content: &Value, depth: usize, nodes: &mut Vec<Rc<Node>>) -> Result<()> {
    if depth > limits::VALUE_NESTING {
        return Err(limits::exceeded("values within one another", limits::VALUE_NESTING).into());
    }
    match content.downcast::<Handle>() {
        Some(given) if given.is_linq => nodes.push(given.node.clone()),
        _ if content.is_unit() => {}
        _ if sequence::is_collection(content) => {
            sequence::for_each(call, content, |call, item| {
                gather(call, &item, depth + 1, nodes)
            })?
        }
        _ => nodes.push(Node::nameless(Kind::Text, &text_of(call, content)?)),
    }
    crate::values::list::check_count(nodes.len())
}

pub fn nodes_of(call: &mut Call, content: &[Value]) -> Result<Vec<Rc<Node>>> {
    let mut nodes = Vec::new();
    content
        .iter()
        .try_for_each(|content| gather(call, content, 0, &mut nodes))
        .map(|()| nodes)
}

/// Puts nodes into a parent from `position` on, or at the end if that is past it.
pub fn place(call: &Call, parent: &Rc<Node>, position: usize, nodes: Vec<Rc<Node>>) -> Result {
    let mut position = position.min(parent.children.borrow().len());
    for node in nodes {
        call.tick()?;
        let is_placed = node.parent().is_some() || Rc::ptr_eq(&parent.root(), &node);
        let node = if is_placed {
            node.copy(call, true)?
        } else {
            node
        };
        let before = position
            .checked_sub(1)
            .and_then(|before| parent.children.borrow().get(before).cloned());
        match (node.kind, before) {
            (Kind::Attribute, _)
                if parent
                    .attribute(|name| name.is(&node.name.borrow()))
                    .is_some() =>
            {
                return Err(exception::invalid_operation("Duplicate attribute."));
            }
            (Kind::Attribute, _) => insert(parent, usize::MAX, node)?,
            (Kind::Text, _) if node.text.borrow().is_empty() => parent.has_end_tag.set(true),
            (Kind::Text, Some(before)) if before.kind == Kind::Text => {
                before.text.borrow_mut().push_str(&node.text.borrow())
            }
            _ => {
                insert(parent, position, node)?;
                position += 1;
            }
        }
    }
    ok(())
}

/// The conversions of `XElement` and `XAttribute` to simple types, and of strings to names.
pub fn conversion(call: &mut Call, value: &Value, target: &TypeOf) -> Result<Option<Value>> {
    let name = target.name.as_str();
    let Some(node) = value
        .downcast::<Handle>()
        .filter(|handle| handle.is_linq)
        .map(|handle| handle.node.value())
    else {
        return Ok(match (string(value), name) {
            (Some(_), "XName") => Some(handle(XName(name_of(value)?))),
            (Some(text), "XNamespace") => Some(namespace(&text)),
            _ => None,
        });
    };
    let text = node.trim();
    Ok(Some(match (name, crate::prelude::Kind::named(name)) {
        ("String", _) => node.into(),
        ("Boolean", _) if matches!(text, "0" | "1") => (text == "1").into(),
        ("Boolean" | "DateTime", _) => crate::system::change_type(call, &text.into(), name)?,
        ("Guid", _) => handle(
            Guid::parse(text)
                .ok_or_else(|| exception::malformed("Unrecognized Guid format.", text))?,
        ),
        (_, Some(kind)) => ok(Number::parse(
            text,
            kind,
            (!kind.is_integer()).then_some(style::FLOAT),
        )?)?,
        _ => return Ok(None),
    }))
}
