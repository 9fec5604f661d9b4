//! Local variables. Each gets a Rhai name of its own, so none hides another or is a reserved word.

use std::collections::HashMap;
use std::rc::Rc;

use super::symbols::Symbol;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::Node;
use crate::tree::Name;

pub type Scope = HashMap<Rc<str>, Local>;

pub enum Local {
    Variable(Variable),
    Function(Rc<Symbol>),
}

pub struct Variable {
    pub value: Value,
    /// How many lambdas are around its declaration.
    closures: usize,
    pub is_captured: bool,
}

impl Lowerer<'_> {
    /// A Rhai name that nothing else has.
    pub fn fresh(&mut self, hint: &str) -> Rc<str> {
        self.names_made += 1;
        let hint: String = hint.chars().filter(char::is_ascii_alphanumeric).collect();
        format!("v{}_{hint}", self.names_made).into()
    }

    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::new());
        let result = work(self);
        self.scopes.pop();
        result
    }

    pub fn define(&mut self, name: &Rc<str>, local: Local) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.clone(), local);
        }
    }

    /// Makes `name` stand for `value`.
    pub fn bind(&mut self, name: &Rc<str>, value: Value) {
        let variable = Variable {
            value,
            closures: self.outer_functions.len(),
            is_captured: false,
        };
        self.define(name, Local::Variable(variable));
    }

    /// Declares a variable, and gives its Rhai name.
    pub fn declare(&mut self, name: &Rc<str>, ty: Type) -> Rc<str> {
        let variable = self.fresh(name);
        self.bind(name, Value::new(Node::variable(&variable), ty));
        variable
    }

    /// Declares a variable in the middle of an expression. It exists from the statement's start.
    pub fn declare_inline(&mut self, name: &Name, ty: Type) -> Value {
        let variable = self.declare(&name.text, ty.clone());
        self.inline_variables
            .push(Node::declare(&variable, Node::Null));
        Value::new(Node::Variable(variable), ty)
    }

    /// Runs `work`, and puts the variables that its expressions declared before its code.
    pub fn with_inline_variables(
        &mut self,
        work: impl FnOnce(&mut Self) -> Vec<Node>,
    ) -> Vec<Node> {
        let outer = std::mem::take(&mut self.inline_variables);
        let code = work(self);
        let mut nodes = std::mem::replace(&mut self.inline_variables, outer);
        nodes.extend(code);
        nodes
    }

    pub fn find_local(&mut self, name: &str) -> Option<&mut Local> {
        self.scopes
            .iter_mut()
            .rev()
            .find_map(|scope| scope.get_mut(name))
    }

    pub fn local(&mut self, name: &str) -> Option<Value> {
        let closures = self.outer_functions.len();
        let Local::Variable(variable) = self.find_local(name)? else {
            return None;
        };
        variable.is_captured |= variable.closures < closures;
        Some(variable.value.clone())
    }

    /// A value that can be used twice, or later: `steps` gets what computes it.
    pub fn pin(&mut self, value: Value, steps: &mut Vec<Node>) -> Value {
        if value.code.is_constant() {
            return value;
        }
        let variable = self.fresh("");
        steps.push(Node::declare(&variable, value.code));
        Value::new(Node::Variable(variable), value.ty)
    }
}
