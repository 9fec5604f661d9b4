//! Nested data that scripts read in place: a JSON file, or what the embedding program passes.
//!
//! A tree is three flat arrays, so that a million records cost no million allocations.

use std::sync::Arc;

use bscript_source::{Code, Fault, limits};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::branch::Branch;
use crate::{Value, fresh_key};

/// Ends each key in a [`TreeBuilder`]. No UTF-8 text holds it.
const KEY_END: u8 = 0xFF;

/// The data. Threads may share it.
#[derive(Default)]
pub struct Tree {
    /// The items of each list and record lie side by side. The root is last.
    pub(super) items: Vec<Item>,
    pub(super) text: String,
    pub(super) shapes: Vec<Shape>,
    /// Whether field names match in any letter case, with or without underscores.
    pub(super) is_loose: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Null,
    Bool(bool),
    Int(i64),
    /// Beyond `i64`.
    Unsigned(u64),
    Float(f64),
    Text {
        start: u32,
        end: u32,
    },
    List {
        first: u32,
        count: u32,
    },
    Record {
        first: u32,
        shape: u32,
    },
}

/// The field names that like records share.
pub(super) struct Shape {
    /// For [`Name::slot`](crate::Name::slot).
    pub key: usize,
    pub names: IndexSet<Box<str>, FxBuildHasher>,
}

impl Tree {
    /// The whole of it, for a script.
    pub fn value(self: &Arc<Tree>) -> Value {
        let root = self.items.last().copied().unwrap_or(Item::Null);
        Branch::value(&self.clone().into(), root)
    }
}

/// Builds a [`Tree`] from its values, in the order that JSON would have them.
#[derive(Default)]
pub struct TreeBuilder {
    tree: Tree,
    /// The items and keys of the lists and records that are open, and where each one's begin.
    items: Vec<Item>,
    keys: Vec<u8>,
    open: Vec<(usize, usize)>,
    shapes: FxHashMap<Box<[u8]>, u32>,
}

impl TreeBuilder {
    /// For records whose fields match in any letter case, with or without underscores.
    pub fn loose() -> TreeBuilder {
        let mut builder = TreeBuilder::default();
        builder.tree.is_loose = true;
        builder
    }

    /// With room for what this much JSON usually holds. Room costs nothing until it is used, and
    /// growing would leave copies behind.
    pub(super) fn for_json(bytes: usize) -> TreeBuilder {
        let mut builder = TreeBuilder::default();
        builder.tree.items.reserve(bytes / 8);
        builder.tree.text.reserve(bytes);
        builder
    }

    /// Adds `()`.
    pub fn null(&mut self) {
        self.items.push(Item::Null);
    }

    /// Adds a boolean.
    pub fn bool(&mut self, value: bool) {
        self.items.push(Item::Bool(value));
    }

    /// Adds an integer.
    pub fn int(&mut self, number: i64) {
        self.items.push(Item::Int(number));
    }

    /// Adds an integer that may be beyond a script's own.
    pub fn unsigned(&mut self, number: u64) {
        self.items
            .push(number.try_into().map_or(Item::Unsigned(number), Item::Int));
    }

    /// Adds a float.
    pub fn float(&mut self, number: f64) {
        self.items.push(Item::Float(number));
    }

    /// Adds a string.
    #[inline]
    pub fn text(&mut self, text: &str) -> Result<(), Fault> {
        let start = narrow(self.tree.text.len())?;
        self.tree.text.push_str(text);
        self.items.push(Item::Text {
            start,
            end: narrow(self.tree.text.len())?,
        });
        Ok(())
    }

    /// Starts a list or a record.
    pub fn open(&mut self) -> Result<(), Fault> {
        if self.open.len() == limits::VALUE_NESTING {
            return Err(limits::value_too_deep());
        }
        self.open.push((self.items.len(), self.keys.len()));
        Ok(())
    }

    /// Names the open record's next field.
    #[inline]
    pub fn key(&mut self, name: &str) {
        self.keys.extend_from_slice(name.as_bytes());
        self.keys.push(KEY_END);
    }

    /// Ends a list.
    pub fn close_list(&mut self) -> Result<(), Fault> {
        let (from, _) = self.open.pop().unwrap_or_default();
        let count = narrow(self.items.len() - from)?;
        let first = self.settle(from)?;
        self.items.push(Item::List { first, count });
        Ok(())
    }

    /// Ends a record.
    pub fn close_record(&mut self) -> Result<(), Fault> {
        let (from, first_key) = self.open.pop().unwrap_or_default();
        let keys = &self.keys[first_key..];
        let shape = match self.shapes.get(keys) {
            Some(&shape) => shape,
            None => {
                let shape = narrow(self.tree.shapes.len())?;
                self.tree.shapes.push(Shape::of(keys)?);
                self.shapes.insert(keys.into(), shape);
                shape
            }
        };
        self.keys.truncate(first_key);
        let first = self.settle(from)?;
        self.items.push(Item::Record { first, shape });
        Ok(())
    }

    /// The tree of the one value that was added.
    pub fn finish(mut self) -> Arc<Tree> {
        self.tree.items.append(&mut self.items);
        self.tree.into()
    }

    /// Moves the items from `from` on into the tree, and says where they start there.
    fn settle(&mut self, from: usize) -> Result<u32, Fault> {
        let first = narrow(self.tree.items.len())?;
        self.tree.items.extend_from_slice(&self.items[from..]);
        self.items.truncate(from);
        Ok(first)
    }
}

impl Shape {
    fn of(keys: &[u8]) -> Result<Shape, Fault> {
        let mut names = IndexSet::default();
        for key in keys.split_inclusive(|&byte| byte == KEY_END) {
            let name = String::from_utf8_lossy(&key[..key.len() - 1]);
            if !names.insert(Box::from(&*name)) {
                return Err(Fault::new(
                    Code::BadArgument,
                    format!("an object has the key `{name}` twice"),
                ));
            }
        }
        Ok(Shape {
            key: fresh_key(),
            names,
        })
    }
}

#[inline]
fn narrow(number: usize) -> Result<u32, Fault> {
    u32::try_from(number).map_err(|_| limits::exceeded("bytes or items of data", u32::MAX as usize))
}
