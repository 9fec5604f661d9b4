//! Compares a model with the vocabulary.

mod attributes;
mod diagnostics;
mod elements;
mod references;
mod tables;

use bscript_source::Diagnostic;
use rustc_hash::FxHashSet;

pub use diagnostics::Diagnostics;

use crate::{Kind, Model, Node, NodeId, Word};

/// Everything that is wrong with a model, by file and line. One mistake is one diagnostic: it is
/// not repeated for each pass of a loop, nor for what follows from it.
pub fn check(model: &Model) -> Vec<Diagnostic> {
    let mut checker = Checker::default();
    checker.node(model.root());
    checker.report_unresolved();
    let mut diagnostics = checker.diagnostics.finish();
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.map(|span| (span.file, span.start)));
    diagnostics
}

#[derive(Default)]
struct Checker<'a> {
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
        for child in node.children() {
            if child.kind() == Kind::Unknown || child.kind().is_later() {
                self.refuse(node, child);
            } else {
                self.node(child);
            }
        }
    }
}
