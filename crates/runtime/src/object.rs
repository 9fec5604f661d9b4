//! Things that scripts share rather than copy: rows, nodes, collections, closures.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Call, Function, Result, Scalar, Text, Value};

/// What stands behind a [`handle`](crate::handle). Write only what applies: the runtime reports
/// the rest as not possible for this type.
pub trait Object: Any {
    /// What messages and `type_of` call it.
    fn type_name(&self) -> &str;

    /// Reads `object.name`. `None` is reported as an unknown member, with a suggestion.
    fn get(&self, _call: &mut Call, _name: &Name) -> Result<Option<Value>> {
        Ok(None)
    }

    /// A short cut for printing `object.name` where [`get`](Object::get) would give a string or an
    /// integer: hands its text to `take` with no copy, and says so. `false` falls back on `get`.
    fn lend_text(&self, _name: &Name, _take: &mut dyn FnMut(&str)) -> bool {
        false
    }

    /// A short cut for `object.name`, where that is an integer or a boolean.
    fn scalar(&self, _name: &Name) -> Option<Scalar> {
        None
    }

    /// A short cut for `object.name.len()`, where that member is a list.
    fn count_of(&self, _name: &Name) -> Option<usize> {
        None
    }

    /// Whether it stands for a Rhai array or map, and turns into one when a script changes it.
    fn is_frozen(&self) -> bool {
        false
    }

    /// Does `object.name = value`, and says whether that member can be set.
    fn set(&self, _call: &mut Call, _name: &Name, _value: Value) -> Result<bool> {
        Ok(false)
    }

    /// The names that `get` knows, for suggestions.
    fn member_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Its methods, which win over library functions. Each gets the object as its first argument.
    fn methods(&self) -> &'static [Function] {
        &[]
    }

    /// The number of items, if it is a list. With [`item`](Object::item), this gives it `for`,
    /// `[i]`, `len()` and every array function that changes nothing.
    fn count(&self) -> Option<usize> {
        None
    }

    /// The item at a position from 0.
    fn item(&self, _position: usize) -> Option<Value> {
        None
    }

    /// Reads `object[key]`. After `None`, an integer is tried on `item` and a string on `get`.
    fn index(&self, _call: &mut Call, _key: &Value) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Does `object[key] = value`, and says so. After `false`, a string is tried on `set`.
    fn set_index(&self, _call: &mut Call, _key: &Value, _value: &Value) -> Result<bool> {
        Ok(false)
    }

    /// Starts a walk over its items, for an object that `count` and `item` do not describe.
    fn cursor(self: Rc<Self>, _call: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        Ok(None)
    }

    /// Whether `key in object` holds, for an object with keys. `None` searches its items.
    fn contains(&self, _call: &mut Call, _key: &Value) -> Result<Option<bool>> {
        Ok(None)
    }

    /// The string, number or map that it counts as in Rhai's operators and functions. A date
    /// gives its ISO text, an enumeration value its name.
    fn plain(&self) -> Option<Value> {
        None
    }

    /// What it prints as, where that is not just [`plain`](Object::plain).
    fn text(&self) -> Option<String> {
        None
    }

    /// Whether it equals another object. `None` compares their plain values or items, else
    /// their identity.
    fn equals(&self, _other: &dyn Object) -> Option<bool> {
        None
    }
}

impl dyn Object {
    /// The object as its own type.
    pub fn downcast_ref<T: Object>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// A walk over items. It may run script code, and may fail part of the way.
pub trait Cursor {
    /// The next item.
    fn next(&mut self, call: &mut Call) -> Result<Option<Value>>;

    /// Puts the next item in place of the last, whose memory it may reuse. `false` at the end.
    #[inline]
    fn next_into(&mut self, call: &mut Call, slot: &mut Value) -> Result<bool> {
        Ok(self.next(call)?.map(|item| *slot = item).is_some())
    }

    /// At least how many items are left.
    fn fewest_left(&self) -> usize {
        0
    }
}

impl<I: Iterator<Item = Value>> Cursor for I {
    fn next(&mut self, _: &mut Call) -> Result<Option<Value>> {
        Ok(Iterator::next(self))
    }
}

/// A walk that gives a handle to each of these objects.
pub struct Handles<I>(pub I);

impl<I: Iterator<Item: Object>> Cursor for Handles<I> {
    fn next(&mut self, _: &mut Call) -> Result<Option<Value>> {
        Ok(self.0.next().map(crate::handle))
    }

    fn next_into(&mut self, _: &mut Call, slot: &mut Value) -> Result<bool> {
        Ok(self
            .0
            .next()
            .map(|object| crate::value::rehandle(slot, object))
            .is_some())
    }

    fn fewest_left(&self) -> usize {
        self.0.size_hint().0
    }
}

/// A member's name as one place in a script spells it. That place nearly always meets objects of
/// one shape, so it remembers where the name was found last time.
#[derive(Clone, Debug)]
pub struct Name {
    text: Text,
    found: Cell<(usize, Option<usize>)>,
}

impl Name {
    /// A name that remembers nothing yet.
    pub fn new(text: impl Into<Text>) -> Name {
        Name {
            text: text.into(),
            found: Cell::new((0, None)),
        }
    }

    /// The spelling.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn text(&self) -> &Text {
        &self.text
    }

    /// The result of `find`, which is not called if the last question had the same `shape`. That
    /// key must never stand for anything else: use a [`fresh_key`], or an aligned static's address.
    #[inline]
    pub fn slot(&self, shape: usize, find: impl FnOnce(&str) -> Option<usize>) -> Option<usize> {
        let (last_shape, slot) = self.found.get();
        if last_shape == shape {
            return slot;
        }
        let slot = find(&self.text);
        self.found.set((shape, slot));
        slot
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// A key for [`Name::slot`] that is never given out again. It is odd, so it is no address.
pub fn fresh_key() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(2, Ordering::Relaxed)
}
