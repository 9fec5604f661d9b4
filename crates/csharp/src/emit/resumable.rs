//! Turns an iterator's body into a closure that runs to the next [`Node::Yield`] at each call.
//!
//! The yields are numbered from 1. A variable holds the number of the one to resume at, or 0 while
//! the body runs. To resume, the closure goes down to that yield, skipping every other statement
//! and giving each variable on the way the value that was saved for it.

use std::rc::Rc;

use bscript_source::Span;

use super::{Node, intrinsic};

/// The sequence that `body` yields. Each walk starts from the arguments as they were given.
pub fn iterator(prefix: &str, parameters: &[Rc<str>], body: Vec<Node>, span: Span) -> Node {
    let mut machine = Machine {
        resume_at: format!("{prefix}_at").into(),
        item: format!("{prefix}_item").into(),
        yields: 0,
        in_scope: Vec::new(),
        state: parameters
            .iter()
            .map(|name| Node::declare(name, Node::variable(name)))
            .collect(),
        span,
    };
    let mut step = machine.list(body);
    step.push(Node::Null);
    let mut start = machine.state;
    start.push(Node::declare(&machine.resume_at, Node::Integer(0)));
    start.push(Node::Closure(vec![machine.item], step));
    Node::call("__generator", [Node::Closure(Vec::new(), start)], span)
}

struct Machine {
    resume_at: Rc<str>,
    /// The cell that receives the item.
    item: Rc<str>,
    /// How many have been passed.
    yields: i64,
    /// Each variable, and where it is saved.
    in_scope: Vec<(Rc<str>, Rc<str>)>,
    /// Declares what lasts from one call to the next.
    state: Vec<Node>,
    span: Span,
}

impl Machine {
    fn resumes(&self, comparison: &'static str, number: i64) -> Node {
        Node::variable(&self.resume_at).operator(comparison, Node::Integer(number), self.span)
    }

    fn is_running(&self) -> Node {
        self.resumes("==", 0)
    }

    fn new_state(&mut self) -> Rc<str> {
        let name = format!("{}{}", self.resume_at, self.state.len()).into();
        self.state.push(Node::declare(&name, Node::Null));
        name
    }

    fn list(&mut self, nodes: Vec<Node>) -> Vec<Node> {
        let (outer, last) = (self.in_scope.len(), self.yields + count(&nodes));
        let statement = |node| match node {
            _ if self.yields == last => node,
            Node::Let(name, value) => {
                let saved = self.new_state();
                self.in_scope.push((name.clone(), saved.clone()));
                Node::declare(
                    &name,
                    self.is_running()
                        .choose(*value, Node::Variable(saved), self.span),
                )
            }
            _ if count(std::slice::from_ref(&node)) == 0 => {
                self.is_running().guard(vec![node], self.span)
            }
            _ => {
                let node = crate::with_stack(|| self.yielding(node));
                self.resumes("<=", self.yields).guard(vec![node], self.span)
            }
        };
        let nodes = nodes.into_iter().map(statement).collect();
        self.in_scope.truncate(outer);
        nodes
    }

    fn yielding(&mut self, node: Node) -> Node {
        match node {
            Node::Yield(value) => {
                self.yields += 1;
                let mut pause = vec![Node::call(
                    "__write",
                    [Node::variable(&self.item), *value],
                    self.span,
                )];
                pause.extend(
                    self.in_scope
                        .iter()
                        .map(|(name, saved)| Node::assign(saved, Node::variable(name))),
                );
                pause.push(Node::assign(&self.resume_at, Node::Integer(self.yields)));
                pause.push(Node::Return(Node::Boolean(true).into()));
                let resume = vec![Node::assign(&self.resume_at, Node::Integer(0))];
                Node::If(self.is_running().into(), pause, resume, self.span)
            }
            Node::If(test, then, otherwise, span) => {
                let then = self.list(then);
                let test = self
                    .is_running()
                    .choose(*test, self.resumes("<=", self.yields), span);
                Node::If(test.into(), then, self.list(otherwise), span)
            }
            Node::While(test, body, span) => Node::While(
                self.resumes("!=", 0).operator("||", *test, span).into(),
                self.list(body),
                span,
            ),
            Node::For(name, items, mut body) => {
                let (span, walk) = (self.span, self.new_state());
                let start =
                    Node::assign(&walk, intrinsic::method(*items, "GetEnumerator", [], span));
                let advance = intrinsic::method(Node::variable(&walk), "MoveNext", [], span);
                body.insert(
                    0,
                    Node::declare(&name, intrinsic::get(Node::Variable(walk), "Current", span)),
                );
                Node::Block(self.list(vec![start, Node::While(advance.into(), body, span)]))
            }
            Node::Block(body) => Node::Block(self.list(body)),
            Node::Try(body, error, handler) => {
                Node::Try(self.list(body), error, self.list(handler))
            }
            other => other,
        }
    }
}

/// The yields in these statements.
fn count(nodes: &[Node]) -> i64 {
    let one = |node: &Node| match node {
        Node::Yield(_) => 1,
        Node::Block(body) | Node::While(_, body, _) | Node::For(_, _, body) => count(body),
        Node::If(_, first, second, _) | Node::Try(first, _, second) => count(first) + count(second),
        _ => 0,
    };
    crate::with_stack(|| nodes.iter().map(one).sum())
}
