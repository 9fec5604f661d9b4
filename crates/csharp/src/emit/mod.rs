//! The Rhai that lowering builds, and its text.

pub mod intrinsic;
mod print;
mod resumable;

use std::rc::Rc;

use bscript_source::Span;

pub use self::print::print;
pub use self::resumable::iterator;

/// A Rhai expression or statement. A list of them has the value of its last.
#[derive(Clone, Debug)]
pub enum Node {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Character(char),
    Text(Rc<str>),
    Variable(Rc<str>),
    Call(Rc<str>, Vec<Node>, Span),
    Operator(&'static str, Box<Node>, Box<Node>, Span),
    Not(Box<Node>, Span),
    Array(Vec<Node>),
    Map(Vec<(String, Node)>),
    Block(Vec<Node>),
    If(Box<Node>, Vec<Node>, Vec<Node>, Span),
    Let(Rc<str>, Box<Node>),
    Assign(Rc<str>, Box<Node>),
    While(Box<Node>, Vec<Node>, Span),
    For(Rc<str>, Box<Node>, Vec<Node>),
    Break,
    Continue,
    Return(Box<Node>),
    /// Not Rhai: [`iterator`] replaces it.
    Yield(Box<Node>),
    Try(Vec<Node>, Rc<str>, Vec<Node>),
    Rethrow,
    Closure(Vec<Rc<str>>, Vec<Node>),
    Function(Rc<str>, Vec<Rc<str>>, Vec<Node>),
}

impl Node {
    pub fn text(text: &str) -> Node {
        Node::Text(text.into())
    }

    pub fn variable(name: &Rc<str>) -> Node {
        Node::Variable(name.clone())
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Node>, span: Span) -> Node {
        Node::Call(function.into(), arguments.into_iter().collect(), span)
    }

    pub fn declare(name: &Rc<str>, value: Node) -> Node {
        Node::Let(name.clone(), value.into())
    }

    pub fn assign(name: &Rc<str>, value: Node) -> Node {
        Node::Assign(name.clone(), value.into())
    }

    pub fn operator(self, sign: &'static str, right: Node, span: Span) -> Node {
        Node::Operator(sign, self.into(), right.into(), span)
    }

    pub fn negated(self, span: Span) -> Node {
        Node::Not(self.into(), span)
    }

    /// `if self { then } else { otherwise }`
    pub fn choose(self, then: Node, otherwise: Node, span: Span) -> Node {
        Node::If(self.into(), vec![then], vec![otherwise], span)
    }

    /// `if self { then }`
    pub fn guard(self, then: Vec<Node>, span: Span) -> Node {
        Node::If(self.into(), then, Vec::new(), span)
    }

    /// A loop that ends only by `break`.
    pub fn forever(body: Vec<Node>, span: Span) -> Node {
        Node::While(Node::Boolean(true).into(), body, span)
    }

    /// The value of this node, once `steps` have run.
    pub fn after(self, mut steps: Vec<Node>) -> Node {
        if steps.is_empty() {
            return self;
        }
        steps.push(self);
        Node::Block(steps)
    }

    pub fn is_constant(&self) -> bool {
        use Node::*;
        matches!(
            self,
            Null | Boolean(_) | Integer(_) | Float(_) | Character(_) | Text(_)
        )
    }
}

/// Moves the variables that `nodes` declare into `declarations`, and leaves assignments.
pub fn hoist(nodes: &mut [Node], declarations: &mut Vec<Node>) {
    for node in nodes {
        if let Node::Let(name, value) = node {
            declarations.push(Node::declare(name, Node::Null));
            *node = Node::assign(name, std::mem::replace(value, Node::Null));
        }
    }
}
