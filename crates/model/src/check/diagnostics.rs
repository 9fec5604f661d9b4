//! Diagnostics about generated Biml, where one mistake in a loop shows up once for each pass.

use std::collections::hash_map::Entry;

use bscript_source::{Code, Diagnostic, Fault, Origin, Span};
use rustc_hash::FxHashMap;

use crate::node::placed;
use crate::{Kind, Node, Word};

/// Collects diagnostics, and folds those with one code and one place into the first, with a count.
#[derive(Default)]
pub struct Diagnostics {
    found: Vec<Repeated>,
    positions: FxHashMap<Key, usize>,
}

/// What the repeats of a diagnostic have in common.
type Key = (Code, Span, Option<Word>);

struct Repeated {
    first: Diagnostic,
    /// The table, package or other named node that the first was found in.
    example: Option<String>,
    count: usize,
}

impl Diagnostics {
    /// Adds one.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.is_new(diagnostic.code, diagnostic.span, None) {
            self.found.push(Repeated {
                first: diagnostic,
                example: None,
                count: 1,
            });
        }
    }

    /// Adds one about `node`, wording it only if it is the first. `subject` tells apart different
    /// mistakes in markup that one nugget printed.
    pub(crate) fn report(
        &mut self,
        (node, subject): (Node, Word),
        origin: Option<Origin>,
        code: Code,
        describe: impl FnOnce() -> Fault,
    ) -> Option<&mut Diagnostic> {
        if !self.is_new(
            code,
            origin.as_ref().map(|origin| origin.span),
            Some(subject),
        ) {
            return None;
        }
        let outermost = node
            .scopes()
            .filter(|scope| scope.kind() != Kind::Root)
            .last();
        let example = outermost.filter(|node| !node.name().is_empty());
        let example = example.map(|node| format!("`{}` {}", node.element_name(), node.name()));
        self.found.push(Repeated {
            first: placed(describe(), origin),
            example,
            count: 1,
        });
        self.found.last_mut().map(|repeated| &mut repeated.first)
    }

    fn is_new(&mut self, code: Code, span: Option<Span>, subject: Option<Word>) -> bool {
        let Some(span) = span else {
            return true;
        };
        self.count((code, span, subject), 1)
    }

    /// Takes in what was found after all of these, as if it had been added one by one.
    pub(crate) fn append(&mut self, later: Self) {
        let mut keys = vec![None; later.found.len()];
        for (key, position) in later.positions {
            keys[position] = Some(key);
        }
        for (repeated, key) in later.found.into_iter().zip(keys) {
            if key.is_none_or(|key| self.count(key, repeated.count)) {
                self.found.push(repeated);
            }
        }
    }

    /// Counts repeats, unless the key is new: then it says so, and stands for the next one found.
    fn count(&mut self, key: Key, repeats: usize) -> bool {
        match self.positions.entry(key) {
            Entry::Occupied(entry) => {
                self.found[*entry.get()].count += repeats;
                false
            }
            Entry::Vacant(entry) => {
                entry.insert(self.found.len());
                true
            }
        }
    }

    /// How many there are, not counting repeats.
    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// All of them, in the order found.
    pub fn finish(self) -> Vec<Diagnostic> {
        let counted = |Repeated {
                           first,
                           example,
                           count,
                       }| match (count, example) {
            (1, _) => first,
            (_, Some(example)) => first.hint(format!(
                "this place gives the same fault {count} times, first in {example}"
            )),
            (_, None) => first.hint(format!(
                "this place gives the same fault {count} times; the first is shown"
            )),
        };
        self.found.into_iter().map(counted).collect()
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics
            .into_iter()
            .for_each(|diagnostic| self.push(diagnostic));
    }
}
