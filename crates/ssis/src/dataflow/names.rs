//! Finding a column by name: as it is spelt, or else in any letter case.

use std::hash::Hasher;

use rustc_hash::FxHasher;

pub trait Named {
    fn name(&self) -> &str;
}

/// Positions in a list of named things, sorted by the hash of the name in lower case.
pub struct NameIndex(Vec<(u64, usize)>);

/// A hash that letter case does not change.
pub fn folded_hash(name: &str) -> u64 {
    if !name.is_ascii() {
        return ascii_folded_hash(&name.to_lowercase());
    }
    ascii_folded_hash(name)
}

fn ascii_folded_hash(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    name.bytes()
        .for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}

pub fn same_name(left: &str, right: &str) -> bool {
    left.eq_ignore_ascii_case(right)
        || (!left.is_ascii() && left.to_lowercase() == right.to_lowercase())
}

impl NameIndex {
    pub fn new(items: &[impl Named]) -> Self {
        let mut entries: Vec<_> = items
            .iter()
            .map(|item| folded_hash(item.name()))
            .zip(0..)
            .collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// The positions of the items that have this name in any letter case, in order.
    pub fn matches(&self, items: &[impl Named], name: &str) -> impl Iterator<Item = usize> {
        let hash = folded_hash(name);
        let start = self.0.partition_point(|entry| entry.0 < hash);
        let entries = self.0[start..]
            .iter()
            .take_while(move |entry| entry.0 == hash);
        entries
            .map(|entry| entry.1)
            .filter(move |&position| same_name(items[position].name(), name))
    }

    pub fn find(&self, items: &[impl Named], name: &str) -> Option<usize> {
        self.matches(items, name)
            .min_by_key(|&position| items[position].name() != name)
    }

    /// The position of an item that is spelt exactly as an earlier one.
    pub fn repeated(&self, items: &[impl Named]) -> Option<usize> {
        let mut alike = self
            .0
            .windows(2)
            .filter(|pair| pair[0].0 == pair[1].0)
            .map(|pair| pair[1].1);
        alike.find(|&position| self.find(items, items[position].name()) != Some(position))
    }
}
