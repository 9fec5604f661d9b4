//! What the writers of one package have read, and what they have to say about it.

use std::cell::RefCell;

use bscript_model::{Model, Node, NodeId, Word};
use bscript_source::{Code, Diagnostic, Fault};
use rustc_hash::FxHashMap;

/// A node's marks are these, and below them a bit for each attribute by its position.
const VISITED: u64 = 1 << 63;
const SKIPPED: u64 = 1 << 62;
const CONTENT: u64 = 1 << 61;
const MOST_ATTRIBUTES: usize = 61;

/// These serve references and Biml's editors, and need no counterpart in SSIS.
const UNWRITTEN: [Word; 2] = [Word::Name, Word::LogicalDisplayFolder];

#[derive(Default)]
pub struct Ledger {
    marks: RefCell<FxHashMap<NodeId, u64>>,
    audited: RefCell<Vec<NodeId>>,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

impl Ledger {
    fn mark(&self, node: Node, bits: u64) {
        *self.marks.borrow_mut().entry(node.id()).or_default() |= bits;
    }

    pub fn visit(&self, node: Node) {
        self.mark(node, VISITED);
    }

    pub fn skip(&self, node: Node) {
        self.mark(node, SKIPPED);
    }

    pub fn read_content(&self, node: Node) {
        self.mark(node, CONTENT);
    }

    pub fn read(&self, node: Node, name: Word) {
        let Some(spelt) = node.attribute(name).map(|attribute| attribute.word()) else {
            return;
        };
        if let Some(position) = node
            .attributes()
            .take(MOST_ATTRIBUTES)
            .position(|attribute| attribute.word() == spelt)
        {
            self.mark(node, 1 << position);
        }
    }

    pub fn audit_later(&self, node: Node) {
        self.visit(node);
        self.audited.borrow_mut().push(node.id());
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub fn count(&self) -> usize {
        self.diagnostics.borrow().len()
    }

    pub fn refuse(&self, node: Node) {
        let owner = node
            .parent()
            .filter(|owner| owner.element() != Word::Biml)
            .map(|owner| format!(" in `{}`", owner.element_name()))
            .unwrap_or_default();
        self.report(node.error(Fault::new(
            Code::CannotBuild,
            format!(
                "bscript cannot write `{}`{owner} to a package",
                node.element_name()
            ),
        )));
    }

    /// All that was reported, with an error for each thing that nobody read. After another error
    /// that is not looked for, since writers give up on what they find broken.
    pub fn close(&self, model: &Model) -> Vec<Diagnostic> {
        if !self.diagnostics.borrow().iter().any(Diagnostic::is_error) {
            let mut waiting: Vec<_> = self
                .audited
                .take()
                .into_iter()
                .rev()
                .map(|id| model.node(id))
                .collect();
            while let Some(node) = waiting.pop() {
                if self.audit(node) {
                    waiting.extend(node.children().rev());
                }
            }
        }
        self.diagnostics.take()
    }

    /// Whether to go on to its children.
    fn audit(&self, node: Node) -> bool {
        if node.kind().is_list() {
            return node.element() != Word::Annotations;
        }
        let marks = self
            .marks
            .borrow()
            .get(&node.id())
            .copied()
            .unwrap_or_default();
        if marks & SKIPPED != 0 {
            return false;
        }
        if marks == 0 {
            self.refuse(node);
            return false;
        }
        let unwritten = |what: String| {
            Fault::new(
                Code::CannotBuild,
                format!(
                    "bscript cannot write {what} of `{}` to a package",
                    node.element_name()
                ),
            )
        };
        for (position, attribute) in node.attributes().enumerate() {
            let is_read = position < MOST_ATTRIBUTES && marks & (1 << position) != 0;
            // What the vocabulary lacks and `check` let pass is a namespace declaration or belongs to one.
            if !is_read
                && !UNWRITTEN.contains(&attribute.word())
                && attribute.def().is_some()
                && !attribute.is_default()
            {
                self.report(node.error_at(
                    attribute.word(),
                    unwritten(format!("the attribute `{}`", attribute.name())),
                ));
            }
        }
        if marks & CONTENT == 0 && !node.value().trim().is_empty() {
            self.report(node.error(unwritten("the text".to_owned())));
        }
        true
    }
}
