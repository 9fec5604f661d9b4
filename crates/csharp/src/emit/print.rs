//! Writes nodes as Rhai text that maps back to the template.

use std::rc::Rc;

use bscript_source::{Generated, Span};

use super::Node;

/// `start` answers for code that has no place of its own.
pub fn print(program: &[Node], start: Span) -> Generated {
    let mut printer = Printer(Generated::default());
    printer.0.mark(start);
    printer.list(program, "; ");
    printer.0.push(";");
    printer.0
}

struct Printer(Generated);

impl Printer {
    fn push(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.0.push(part));
    }

    fn list(&mut self, nodes: &[Node], separator: &str) {
        for (index, node) in nodes.iter().enumerate() {
            if index > 0 {
                self.0.push(separator);
            }
            self.node(node);
        }
    }

    fn block(&mut self, nodes: &[Node]) {
        self.0.push("{ ");
        self.list(nodes, "; ");
        self.0.push(" }");
    }

    /// Prints a node where a brace or a bar would be misread.
    fn operand(&mut self, node: &Node) {
        let plain = !matches!(
            node,
            Node::Block(_) | Node::If(..) | Node::Closure(..) | Node::Not(..)
        );
        self.0.push(if plain { "" } else { "(" });
        self.node(node);
        self.0.push(if plain { "" } else { ")" });
    }

    fn names(&mut self, before: &str, names: &[Rc<str>], after: &str) {
        self.push(&[before, &names.join(", "), after]);
    }

    fn node(&mut self, node: &Node) {
        crate::with_stack(|| self.node_here(node));
    }

    fn node_here(&mut self, node: &Node) {
        match node {
            Node::Null => self.0.push("()"),
            Node::Boolean(value) => self.0.push(&value.to_string()),
            Node::Integer(value) => self.0.push(&value.to_string()),
            Node::Float(value) => self.0.push(&format!("{value:?}")),
            Node::Character(value) => self.0.push(&quote('\'', [*value])),
            Node::Text(text) => self.0.push(&quote('"', text.chars())),
            Node::Variable(name) => self.0.push(name),
            Node::Call(function, arguments, span) => {
                self.0.mark(*span);
                self.push(&[function, "("]);
                self.list(arguments, ", ");
                self.0.push(")");
            }
            Node::Operator(sign, left, right, span) => {
                self.0.mark(*span);
                self.0.push("(");
                self.operand(left);
                self.0.mark(*span);
                self.push(&[" ", sign, " "]);
                self.operand(right);
                self.0.push(")");
            }
            Node::Not(operand, span) => {
                self.0.mark(*span);
                self.0.push("!");
                self.operand(operand);
            }
            Node::Array(items) => {
                self.0.push("[");
                self.list(items, ", ");
                self.0.push("]");
            }
            Node::Map(entries) => {
                self.0.push("#{");
                for (key, value) in entries {
                    self.push(&[&quote('"', key.chars()), ": "]);
                    self.node(value);
                    self.0.push(", ");
                }
                self.0.push("}");
            }
            Node::Block(nodes) => self.block(nodes),
            Node::If(condition, then, otherwise, span) => {
                self.heading("if ", condition, then, *span);
                if !otherwise.is_empty() {
                    self.0.push(" else ");
                    match &otherwise[..] {
                        [next @ Node::If(..)] => self.node(next),
                        _ => self.block(otherwise),
                    }
                }
            }
            Node::Let(name, value) => {
                self.push(&["let ", name, " = "]);
                self.node(value);
            }
            Node::Assign(name, value) => {
                self.push(&[name, " = "]);
                self.node(value);
            }
            Node::While(condition, body, span) => self.heading("while ", condition, body, *span),
            Node::For(name, items, body) => {
                self.push(&["for ", name, " in "]);
                self.operand(items);
                self.0.push(" ");
                self.block(body);
            }
            Node::Break => self.0.push("break"),
            Node::Continue => self.0.push("continue"),
            Node::Return(value) | Node::Yield(value) => {
                self.0.push("return ");
                self.node(value);
            }
            Node::Try(body, error, handler) => {
                self.0.push("try ");
                self.block(body);
                self.push(&[" catch (", error, ") "]);
                self.block(handler);
            }
            Node::Rethrow => self.0.push("throw;"),
            Node::Closure(parameters, body) => {
                self.names("|", parameters, "| ");
                self.block(body);
            }
            Node::Function(name, parameters, body) => {
                self.push(&["fn ", name]);
                self.names("(", parameters, ") ");
                self.block(body);
            }
        }
    }

    fn heading(&mut self, keyword: &str, condition: &Node, body: &[Node], span: Span) {
        self.0.mark(span);
        self.0.push(keyword);
        self.operand(condition);
        self.0.push(" ");
        self.block(body);
    }
}

fn quote(mark: char, text: impl IntoIterator<Item = char>) -> String {
    let mut quoted = String::from(mark);
    for c in text {
        if c == mark || c == '\\' || c.is_control() {
            quoted.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            quoted.push(c);
        }
    }
    quoted.push(mark);
    quoted
}
