//! Arrays, lists, queues and stacks: shared, and aware of changes made while they are walked.

use std::collections::VecDeque;

use bscript_source::limits;

use super::cast::default_of;
use super::sequence::{Walk, from_fn};
use super::types::TypeOf;
use crate::prelude::*;

pub struct List {
    /// The library type that it is.
    name: &'static str,
    /// The type of its items, where lowering said.
    element: Option<Text>,
    /// The length of each dimension of an array that has several.
    pub dimensions: Vec<usize>,
    items: RefCell<VecDeque<Value>>,
    version: Cell<u32>,
}

/// Refuses a collection before it is made, if it would be too large.
pub fn check_count(count: usize) -> Result<()> {
    match count > limits::COLLECTION_ITEMS {
        true => Err(limits::exceeded("items in one collection", limits::COLLECTION_ITEMS).into()),
        false => Ok(()),
    }
}

pub fn array<T: IntoValue>(items: impl IntoIterator<Item = T>) -> Value {
    List::of("Array", items)
}

/// A `byte[]` whose length a script decides.
pub fn checked_byte_array(bytes: &[u8]) -> Result {
    check_count(bytes.len()).map(|()| byte_array(bytes))
}

pub fn byte_array(bytes: &[u8]) -> Value {
    let items = bytes
        .iter()
        .map(|&byte| Number::Integer(Kind::Byte, byte.into()));
    handle(List::new("Array", items).of_element(Some("Byte".into())))
}

/// The bytes in a `byte[]`.
pub fn bytes(call: &mut Call, array: &Value) -> Result<Vec<u8>> {
    let items = super::sequence::items(call, array)?;
    items
        .iter()
        .map(|item| item.expect_int().map(|byte| byte as u8))
        .collect()
}

impl List {
    pub fn new<T: IntoValue>(name: &'static str, items: impl IntoIterator<Item = T>) -> Self {
        let items = RefCell::new(items.into_iter().map(T::into_value).collect());
        Self {
            name,
            element: None,
            dimensions: Vec::new(),
            items,
            version: Cell::new(0),
        }
    }

    pub fn of<T: IntoValue>(name: &'static str, items: impl IntoIterator<Item = T>) -> Value {
        handle(Self::new(name, items))
    }

    pub fn of_element(mut self, element: Option<Text>) -> Self {
        self.element = element;
        self
    }

    /// The type of its items: as declared, or else the one that all of them have.
    pub fn element(&self) -> Option<Text> {
        self.element.clone().or_else(|| {
            let items = self.to_vec();
            let mut types = items
                .iter()
                .filter(|item| !item.is_unit())
                .map(super::type_name);
            let first = types.next()?;
            types.all(|other| other == first).then(|| first.into())
        })
    }

    /// What a new item of an array holds.
    pub fn blank(&self) -> Value {
        self.element()
            .map(|name| default_of(&TypeOf::named(name)))
            .unwrap_or_default()
    }

    pub fn copy(&self) -> Self {
        let mut copy = Self::new(self.name, self.to_vec()).of_element(self.element.clone());
        copy.dimensions.clone_from(&self.dimensions);
        copy
    }

    /// Whether it can stand for a `params object[]`, which an `int[]` cannot.
    pub fn is_object_array(&self) -> bool {
        self.name == "Array"
            && !self
                .element
                .as_ref()
                .is_some_and(|name| TypeOf::named(name).is_value_type())
    }

    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    pub fn to_vec(&self) -> Vec<Value> {
        self.items.borrow().iter().cloned().collect()
    }

    /// Changes the items. `change` must run no script code.
    pub fn change<T>(&self, change: impl FnOnce(&mut VecDeque<Value>) -> T) -> Result<T> {
        self.version.set(
            self.version
                .get()
                .wrapping_add(u32::from(self.name != "Array")),
        );
        let result = change(&mut self.items.borrow_mut());
        check_count(self.len()).map(|()| result)
    }

    pub fn put(&self, position: usize, value: &Value) -> Result<bool> {
        self.change(|items| {
            items
                .get_mut(position)
                .map(|item| *item = value.clone())
                .is_some()
        })
    }

    pub fn slice(&self, range: std::ops::Range<usize>) -> Result<Vec<Value>> {
        let items = self.items.borrow();
        (range.end <= items.len())
            .then(|| items.range(range).cloned().collect())
            .ok_or_else(too_short)
    }

    /// Writes over the items from `start` on.
    pub fn overwrite(&self, start: usize, new: Vec<Value>) -> Result {
        if start + new.len() > self.len() {
            return Err(too_short());
        }
        self.change(|items| {
            items
                .range_mut(start..)
                .zip(new)
                .for_each(|(item, new)| *item = new)
        })
        .and_then(ok)
    }

    pub fn walk_from(self: Rc<Self>, mut next: usize) -> Walk {
        let version = self.version.get();
        from_fn(move |_| {
            next += 1;
            if self.version.get() == version {
                Ok(self.item(next - 1))
            } else {
                Err(exception::modified())
            }
        })
    }

    /// Puts `new` in the place of the items in a range.
    pub fn splice(&self, range: std::ops::Range<usize>, new: Vec<Value>) -> Result {
        let done = self.change(|items| {
            let after = (range.end <= items.len()).then(|| items.split_off(range.end))?;
            items.truncate(range.start);
            items.extend(new.into_iter().chain(after));
            Some(Value::UNIT)
        });
        done?.ok_or_else(exception::out_of_range)
    }
}

impl Object for List {
    fn type_name(&self) -> &str {
        self.name
    }

    fn count(&self) -> Option<usize> {
        Some(self.len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.items.borrow().get(position).cloned()
    }

    fn set_index(&self, _: &mut Call, key: &Value, value: &Value) -> Result<bool> {
        key.as_int()
            .map_or(Ok(false), |position| self.put(position as usize, value))
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Walk>> {
        Ok(Some(self.walk_from(0)))
    }
}

fn too_short() -> Error {
    exception::argument("The array is not long enough. Check the index and the length.")
}

/// The type of a sequence's items, if it was declared.
pub fn element_type(sequence: &Value) -> Option<Text> {
    sequence.downcast::<List>()?.element.clone()
}
