//! Arrays, lists, queues and stacks: shared, and aware of changes made while they are walked.

use std::collections::VecDeque;

use bscript_source::limits;

use super::sequence::from_fn;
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

    pub fn of_element(self, element: Option<Text>) -> Self {
        Self { element, ..self }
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

    /// Whether it can stand for a `params object[]`, which an `int[]` cannot.
    pub fn is_object_array(&self) -> bool {
        self.name == "Array"
            && !self
                .element
                .as_ref()
                .is_some_and(|name| super::types::TypeOf::named(name).is_value_type())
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

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        let (version, mut next) = (self.version.get(), 0);
        Ok(Some(from_fn(move |_| {
            next += 1;
            if self.version.get() == version {
                Ok(self.item(next - 1))
            } else {
                Err(exception::modified())
            }
        })))
    }
}
