//! Compares a model with the vocabulary.

mod attributes;
mod diagnostics;
mod elements;
mod references;
mod tables;

use std::num::NonZeroUsize;
use std::{panic, thread};

use bscript_source::Diagnostic;
use rustc_hash::FxHashSet;

pub use diagnostics::Diagnostics;

use crate::{Kind, Model, Node, NodeId, Word};

/// A shorter root list is checked sooner than a thread is started.
const SHARED_ITEMS: usize = 256;

/// Everything that is wrong with a model, by file and line. One mistake is one diagnostic: it is
/// not repeated for each pass of a loop, nor for what follows from it.
///
/// Long root lists are shared among `threads`, or one for each core. The result is the same.
pub fn check(model: &Model, threads: Option<NonZeroUsize>) -> Vec<Diagnostic> {
    let mut checker = Checker {
        threads,
        ..Checker::default()
    };
    checker.node(model.root());
    checker.report_unresolved();
    let mut diagnostics = checker.diagnostics.finish();
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.map(|span| (span.file, span.start)));
    diagnostics
}

#[derive(Default)]
struct Checker<'a> {
    threads: Option<NonZeroUsize>,
    diagnostics: Diagnostics,
    /// Reported last, when `refused_names` is complete.
    unresolved: Vec<(Node<'a>, Word)>,
    /// The names within elements that were refused. A reference to one is no further mistake.
    refused_names: FxHashSet<&'a str>,
    /// The clones whose chain of originals is known to end.
    sound_clones: FxHashSet<NodeId>,
}

impl<'a> Checker<'a> {
    fn node(&mut self, node: Node<'a>) {
        self.attributes(node);
        self.stray_text(node);
        match node.kind().is_list() {
            true => self.duplicate_names(node),
            false => self.single_children(node),
        }
        if node.is(Kind::Table) {
            self.table(node);
        }
        let children = node.children().ids();
        let is_shared = children.len() >= SHARED_ITEMS
            && node
                .container()
                .is_some_and(|parent| parent.id() == NodeId::ROOT);
        match is_shared {
            true => self.share(node, children),
            false => self.children(node, children),
        }
    }

    fn children(&mut self, node: Node<'a>, children: &[NodeId]) {
        for child in children.iter().map(|&id| node.model.node(id)) {
            if child.kind() == Kind::Unknown || child.kind().is_later() {
                self.refuse(node, child);
            } else {
                self.node(child);
            }
        }
    }

    /// Gives each thread a run of the items, and takes in what they found in the order of the runs.
    fn share(&mut self, list: Node<'a>, items: &[NodeId]) {
        let threads = self
            .threads
            .or_else(|| thread::available_parallelism().ok());
        let length = items.len().div_ceil(threads.map_or(1, usize::from));
        let length = length.max(SHARED_ITEMS / 2);
        let (own, rest) = items.split_at(length);
        thread::scope(|scope| {
            let start = |run| {
                let work = move || {
                    let mut checker = Checker::default();
                    checker.children(list, run);
                    checker
                };
                (run, thread::Builder::new().spawn_scoped(scope, work))
            };
            let others: Vec<_> = rest.chunks(length).map(start).collect();
            self.children(list, own);
            for (run, thread) in others {
                match thread.map(|thread| thread.join()) {
                    Ok(Ok(other)) => self.append(other),
                    Ok(Err(cause)) => panic::resume_unwind(cause),
                    // The system has no thread to spare.
                    Err(_) => self.children(list, run),
                }
            }
        });
    }

    fn append(&mut self, later: Self) {
        self.diagnostics.append(later.diagnostics);
        self.unresolved.extend(later.unresolved);
        self.refused_names.extend(later.refused_names);
    }
}
