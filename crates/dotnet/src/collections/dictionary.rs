//! The storage of every dictionary and set.
//!
//! Entries lie in slots. As in .NET, a new entry takes the slot that was freed last, and that shows
//! in the order of a walk. No borrow is held while a comparer runs, since that is script code.

use bscript_runtime::{Map, Name};
use rustc_hash::FxHashMap;

use super::chunked::Chunked;
use super::searching::bisect;
use crate::prelude::*;
use crate::values::equality::{Key, Keys};
use crate::values::list::check_count;
use crate::values::order::{Comparer, Rank};
use crate::values::sequence::{Walk, from_fn};
use crate::values::{show, string};

pub struct Dictionary {
    /// The library type that it is, which decides the order of its entries and what a walk gives.
    name: &'static str,
    keys: Keys,
    is_sorted: bool,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    slots: Vec<Option<(Value, Value)>>,
    free: Vec<usize>,
    hashed: FxHashMap<Key, usize>,
    /// For a sorted one, the slots in order, and the rank of the key in each slot.
    order: Chunked,
    ranks: Vec<Rc<Rank>>,
    version: u32,
}

/// Where a key is filed, or would be.
enum Place {
    Hashed(Key),
    Sorted(usize, Rank),
}

/// What a walk gives of each entry.
#[derive(Clone, Copy)]
pub enum Part {
    Keys,
    Values,
    Pairs,
}

impl Dictionary {
    pub fn new(name: &'static str, comparer: Comparer) -> Self {
        Self {
            name,
            keys: Keys::new(comparer),
            is_sorted: name.starts_with("Sorted"),
            state: RefCell::default(),
        }
    }

    /// The dictionary that a value is, or a copy of a Rhai map.
    pub fn of(call: &mut Call, value: &Value) -> Result<Rc<Self>> {
        value.downcast().map_or_else(
            || Self::copy_of_map(call, "Dictionary", value).map(Rc::new),
            Ok,
        )
    }

    pub fn from_map(call: &mut Call, name: &'static str, map: &Value) -> Result {
        Self::copy_of_map(call, name, map).map(handle)
    }

    fn copy_of_map(call: &mut Call, name: &'static str, map: &Value) -> Result<Self> {
        let copy = Self::new(name, Comparer::Natural);
        for (key, value) in map.expect_map()? {
            copy.put(call, &key.as_str().into(), value)?;
        }
        Ok(copy)
    }

    pub fn comparer(&self) -> &Comparer {
        &self.keys.comparer
    }

    pub fn is_set(&self) -> bool {
        self.name.ends_with("Set")
    }

    pub fn len(&self) -> usize {
        let state = self.state.borrow();
        state.hashed.len() + state.order.len()
    }

    fn locate(&self, call: &mut Call, key: &Value) -> Result<(Place, Option<usize>)> {
        if !self.is_sorted {
            let key = self.keys.key(call, key)?;
            let slot = self.state.borrow().hashed.get(&key).copied();
            return Ok((Place::Hashed(key), slot));
        }
        let (rank, version) = (
            self.comparer().rank(key.clone()),
            self.state.borrow().version,
        );
        let found = bisect(0..self.len(), |middle| {
            let other = {
                let state = self.state.borrow();
                state.ranks[state.order.get(middle).unwrap_or_default()].clone()
            };
            let order = self.comparer().compare_ranks(call, &other, &rank)?;
            if self.state.borrow().version == version {
                Ok(order)
            } else {
                Err(exception::modified())
            }
        })?;
        let slot = found
            .ok()
            .and_then(|position| self.state.borrow().order.get(position));
        Ok((Place::Sorted(found.unwrap_or_else(|gap| gap), rank), slot))
    }

    pub fn find(&self, call: &mut Call, key: &Value) -> Result<Option<Value>> {
        let slot = self.locate(call, key)?.1;
        Ok(slot.and_then(|slot| Some(self.state.borrow().slots[slot].as_ref()?.1.clone())))
    }

    /// Where a key is among those of a sorted dictionary.
    pub fn position(&self, call: &mut Call, key: &Value) -> Result<Option<usize>> {
        Ok(match self.locate(call, key)? {
            (Place::Sorted(position, _), Some(_)) => Some(position),
            _ => None,
        })
    }

    /// Adds an entry unless its key is there, and says whether it did.
    pub fn add(&self, call: &mut Call, key: &Value, value: Value) -> Result<bool> {
        let (place, None) = self.locate(call, key)? else {
            return Ok(false);
        };
        self.fill(place, key, value).map(|()| true)
    }

    pub fn put(&self, call: &mut Call, key: &Value, value: Value) -> Result<()> {
        let (place, slot) = self.locate(call, key)?;
        let Some(slot) = slot else {
            return self.fill(place, key, value);
        };
        if let Some((_, old)) = &mut self.changed().slots[slot] {
            *old = value;
        }
        Ok(())
    }

    fn changed(&self) -> std::cell::RefMut<'_, State> {
        let mut state = self.state.borrow_mut();
        state.version = state.version.wrapping_add(1);
        state
    }

    fn fill(&self, place: Place, key: &Value, value: Value) -> Result<()> {
        let mut state = self.changed();
        let slot = state.free.pop().unwrap_or(state.slots.len());
        check_count(slot + 1)?;
        set_or_push(&mut state.slots, slot, Some((key.clone(), value)));
        match place {
            Place::Hashed(key) => _ = state.hashed.insert(key, slot),
            Place::Sorted(position, rank) => {
                state.order.insert(position, slot);
                set_or_push(&mut state.ranks, slot, Rc::new(rank));
            }
        }
        Ok(())
    }

    pub fn remove(&self, call: &mut Call, key: &Value) -> Result<bool> {
        let (place, Some(slot)) = self.locate(call, key)? else {
            return Ok(false);
        };
        let mut state = self.changed();
        match place {
            Place::Hashed(key) => _ = state.hashed.remove(&key),
            Place::Sorted(position, _) => state.order.remove(position),
        }
        state.slots[slot] = None;
        if self.name != "OrderedDictionary" {
            state.free.push(slot);
        }
        Ok(true)
    }

    pub fn clear(&self) {
        let mut state = self.changed();
        *state = State {
            version: state.version,
            ..State::default()
        };
    }

    /// The first entry at or after a step of a walk, and the step after it.
    fn entry_from(&self, step: usize, part: Part) -> Option<(Value, usize)> {
        let state = self.state.borrow();
        let (step, (key, value)) = match self.is_sorted {
            true => (step, state.slots[state.order.get(step)?].as_ref()?),
            false => (step..)
                .zip(state.slots.get(step..)?)
                .find_map(|(step, slot)| Some((step, slot.as_ref()?)))?,
        };
        let item = match part {
            Part::Keys => key.clone(),
            Part::Values => value.clone(),
            Part::Pairs if matches!(self.name, "Hashtable" | "OrderedDictionary") => {
                Record::library(
                    "DictionaryEntry",
                    &["Key", "Value"],
                    [key.clone(), value.clone()],
                )
            }
            Part::Pairs => Record::pair(key.clone(), value.clone()),
        };
        Some((item, step + 1))
    }

    /// A part of every entry, in the order of a walk.
    pub fn parts(&self, part: Part) -> impl Iterator<Item = Value> {
        std::iter::successors(self.entry_from(0, part), move |&(_, step)| {
            self.entry_from(step, part)
        })
        .map(|(item, _)| item)
    }

    pub fn nth(&self, position: usize, part: Part) -> Option<Value> {
        match self.is_sorted || self.len() == self.state.borrow().slots.len() {
            true => self.entry_from(position, part).map(|(item, _)| item),
            false => self.parts(part).nth(position),
        }
    }

    fn walk(self: Rc<Self>, part: Part) -> Walk {
        let (version, mut step) = (self.state.borrow().version, 0);
        from_fn(move |_| {
            if self.state.borrow().version != version {
                return Err(exception::modified());
            }
            Ok(self.entry_from(step, part).map(|(item, next)| {
                step = next;
                item
            }))
        })
    }

    /// Its `Keys` or `Values`, which follow its changes.
    pub fn view(self: Rc<Self>, part: Part) -> Value {
        handle(View(self, part))
    }

    fn own_part(&self) -> Part {
        match self.name {
            "ILookup" => Part::Values,

            _ if self.is_set() => Part::Keys,
            _ => Part::Pairs,
        }
    }

    /// Whether `dictionary.Name` means one of its entries.
    fn has_members(&self, call: &Call) -> bool {
        self.name == "ExpandoObject" || !self.is_set() && crate::dispatch::is_rhai(call)
    }
}

fn set_or_push<T>(items: &mut Vec<T>, position: usize, item: T) {
    match items.get_mut(position) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}

/// To a Rhai template a set is a list, and a dictionary is a map.
impl Object for Dictionary {
    fn type_name(&self) -> &str {
        self.name
    }

    fn get(&self, call: &mut Call, name: &Name) -> Result<Option<Value>> {
        if self.has_members(call) {
            self.find(call, &name.as_str().into())
        } else {
            Ok(None)
        }
    }

    fn set(&self, call: &mut Call, name: &Name, value: Value) -> Result<bool> {
        if self.has_members(call) {
            self.put(call, &name.as_str().into(), value).map(|()| true)
        } else {
            Ok(false)
        }
    }

    fn member_names(&self) -> Vec<String> {
        let keys = self
            .parts(Part::Keys)
            .filter(|_| self.name == "ExpandoObject");
        keys.filter_map(|key| string(&key))
            .map(String::from)
            .collect()
    }

    fn count(&self) -> Option<usize> {
        self.is_set().then(|| self.len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.nth(position, self.own_part())
    }

    fn index(&self, call: &mut Call, key: &Value) -> Result<Option<Value>> {
        if self.is_set() {
            Ok(None)
        } else {
            Ok(Some(self.find(call, key)?.unwrap_or_default()))
        }
    }

    fn set_index(&self, call: &mut Call, key: &Value, value: &Value) -> Result<bool> {
        if self.is_set() {
            Ok(false)
        } else {
            self.put(call, key, value.clone()).map(|()| true)
        }
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Walk>> {
        let part = self.own_part();
        Ok(Some(self.walk(part)))
    }

    fn contains(&self, call: &mut Call, key: &Value) -> Result<Option<bool>> {
        Ok(Some(self.locate(call, key)?.1.is_some()))
    }

    fn plain(&self) -> Option<Value> {
        let entry = |(key, value): (Value, Value)| {
            Some((
                string(&key)
                    .or_else(|| Number::of(&key).and_then(|_| key.to_text().ok()))?
                    .as_str()
                    .into(),
                value,
            ))
        };
        let entries = self.parts(Part::Keys).zip(self.parts(Part::Values));
        if self.is_set() {
            None
        } else {
            entries.map(entry).collect::<Option<Map>>().map(Value::from)
        }
    }
}

struct View(Rc<Dictionary>, Part);

impl Object for View {
    fn type_name(&self) -> &str {
        if matches!(self.1, Part::Keys) {
            "KeyCollection"
        } else {
            "ReadOnlyCollection"
        }
    }

    fn count(&self) -> Option<usize> {
        Some(self.0.len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        self.0.nth(position, self.1)
    }

    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Walk>> {
        Ok(Some(self.0.clone().walk(self.1)))
    }

    fn contains(&self, call: &mut Call, key: &Value) -> Result<Option<bool>> {
        if matches!(self.1, Part::Keys) {
            self.0.contains(call, key)
        } else {
            Ok(None)
        }
    }
}

/// Adds an entry as `Add` and `ToDictionary` do.
pub fn add_new(call: &mut Call, dictionary: &Dictionary, key: &Value, value: Value) -> Result<()> {
    if key.is_unit() {
        return Err(exception::null_argument());
    }
    match dictionary.add(call, key, value)? {
        true => Ok(()),
        false => Err(key_error(
            call,
            "ArgumentException",
            "An item with the same key has already been added.",
            key,
        )),
    }
}

/// An exception that shows the key if nothing catches it. .NET Framework's message does not.
pub fn key_error(call: &mut Call, name: &'static str, message: &str, key: &Value) -> Error {
    let fault = bscript_source::Fault::new(
        bscript_source::Code::ScriptException,
        format!("{name}: {message}"),
    );
    let fault = fault.hint(format!(
        "the key is `{}`",
        show::text(call, key).unwrap_or_default()
    ));
    exception::thrown_as(name, fault, message)
}
