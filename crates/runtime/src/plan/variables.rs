//! The variables of a running template or function, by the slots that plans gave them.

use smallvec::SmallVec;

use crate::Value;

/// The slot of `this`, which every function has.
pub const THIS: usize = 0;

pub type Slots = SmallVec<[Value; 8]>;

/// A slot is shared once a closure has captured it.
#[derive(Default)]
pub struct Variables<'a> {
    own: Slots,
    /// Arguments stay with the caller until one is changed: copying a handle or an array is not
    /// free. They stand for the slots from `first_lent` on.
    lent: &'a [Value],
    first_lent: usize,
}

impl<'a> Variables<'a> {
    /// Gives the next slots to these values.
    #[inline]
    pub fn lend(&mut self, lent: &'a [Value]) {
        (self.first_lent, self.lent) = (self.own.len(), lent);
        lent.iter().for_each(|_| self.own.push(Value::UNIT));
    }

    /// Lends the arguments of a function that will only be read from.
    #[inline(always)]
    pub fn lend_only(&mut self, lent: &'a [Value]) {
        (self.first_lent, self.lent) = (THIS + 1, lent);
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> &Value {
        self.lent
            .get(slot.wrapping_sub(self.first_lent))
            .unwrap_or_else(|| &self.own.as_slice()[slot])
    }

    #[inline]
    pub fn get_mut(&mut self, slot: usize) -> &mut Value {
        if self.is_lent(slot) {
            self.copy_lent();
        }
        &mut self.own[slot]
    }

    #[inline]
    pub fn is_lent(&self, slot: usize) -> bool {
        slot.wrapping_sub(self.first_lent) < self.lent.len()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.own.len()
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        self.own.push(value);
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.own.truncate(len);
    }

    /// All the slots.
    pub fn slots(&mut self) -> &mut Slots {
        self.copy_lent();
        &mut self.own
    }

    fn copy_lent(&mut self) {
        let lent = std::mem::take(&mut self.lent);
        for (slot, value) in self.own.iter_mut().skip(self.first_lent).zip(lent) {
            *slot = value.clone();
        }
    }
}
