//! Blocks and simple statements.

use bscript_source::{Code, Fault};

use super::jumps::FrameKind;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, hoist};
use crate::tree::{Expr, Name, Statement, StatementKind, TypeName, Variables};

impl Lowerer<'_> {
    pub fn block(&mut self, statements: &[Statement]) -> Vec<Node> {
        self.scoped(|this| this.statements(statements))
    }

    /// The body of an `if` or a loop.
    pub fn embedded(&mut self, statement: &Statement) -> Vec<Node> {
        match &*statement.kind {
            StatementKind::Block(statements) => self.block(statements),
            _ => self.block(std::slice::from_ref(statement)),
        }
    }

    /// The statements of a block, in the current scope. A local function can be called before its
    /// place and sees all of the block's variables, so those then come first, and it next.
    pub fn statements(&mut self, statements: &[Statement]) -> Vec<Node> {
        let functions = statements
            .iter()
            .filter_map(|statement| match &*statement.kind {
                StatementKind::Function(function) => {
                    Some((function, self.declare_local_function(function)))
                }
                _ => None,
            });
        let functions: Vec<_> = functions.collect();
        let mut body = self.labelled(statements);
        if functions.is_empty() {
            return body;
        }
        let mut nodes: Vec<_> = functions
            .iter()
            .map(|(_, (variable, _))| Node::declare(variable, Node::Null))
            .collect();
        hoist(&mut body, &mut nodes);
        for (function, (variable, symbol)) in functions {
            nodes.push(Node::assign(
                &variable,
                self.local_function(function, &symbol),
            ));
        }
        nodes.extend(body);
        nodes
    }

    /// With labels, a block is a loop that skips the stretches before the label jumped to.
    fn labelled(&mut self, statements: &[Statement]) -> Vec<Node> {
        let label = |statement: &Statement| match &*statement.kind {
            StatementKind::Label(name) => Some(name.text.clone()),
            _ => None,
        };
        let labels: Vec<_> = statements.iter().filter_map(label).collect();
        let Some(span) = statements
            .first()
            .map(|first| first.span)
            .filter(|_| !labels.is_empty())
        else {
            return self.sequence(statements);
        };
        let start = self.fresh("label");
        let mut nodes = vec![Node::declare(&start, Node::Integer(0))];
        let (mut body, frame) = self.framed(FrameKind::Labels(labels, start.clone()), |this| {
            let stretches = statements
                .split(|statement| label(statement).is_some())
                .zip(0..);
            let guarded = |(stretch, number)| {
                let mut code = this.sequence(stretch);
                hoist(&mut code, &mut nodes);
                Node::variable(&start)
                    .operator("<=", Node::Integer(number), span)
                    .guard(code, span)
            };
            stretches.map(guarded).collect::<Vec<_>>()
        });
        body.push(Node::Break);
        nodes.extend(self.close_frame(frame, vec![Node::forever(body, span)], span));
        nodes
    }

    fn sequence(&mut self, statements: &[Statement]) -> Vec<Node> {
        let mut nodes = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            if let StatementKind::Using(variables, None) = &*statement.kind {
                let rest = &statements[index + 1..];
                let body = |this: &mut Self| crate::with_stack(|| this.sequence(rest));
                nodes.extend(self.with_inline_variables(|this| this.using(variables, &body)));
                break;
            }
            nodes.extend(
                self.with_inline_variables(|this| crate::with_stack(|| this.statement(statement))),
            );
        }
        nodes
    }

    fn statement(&mut self, statement: &Statement) -> Vec<Node> {
        let span = statement.span;
        let number = |segment: &usize| Node::Integer(*segment as i64);
        let node = match &*statement.kind {
            StatementKind::Text(segment) => Node::call("__text", [number(segment)], span),
            StatementKind::Print(segment, expr) => {
                Node::call("__print", [number(segment), self.shown(expr)], span)
            }
            StatementKind::Evaluate(expr) => self.effect(expr),
            StatementKind::Variables(Variables { ty, variables }) => {
                return variables
                    .iter()
                    .map(|(name, initial)| self.variable(ty, name, initial.as_ref()))
                    .collect();
            }
            StatementKind::Function(_) | StatementKind::Label(_) => return Vec::new(),
            StatementKind::Block(statements) => Node::Block(self.block(statements)),
            StatementKind::Checked(checks, statements) => {
                Node::Block(self.checking(*checks, |this| this.block(statements)))
            }
            StatementKind::If(first, ..) => {
                let (mut branches, mut rest) = (Vec::new(), Some(statement));
                while let Some(StatementKind::If(condition, then, otherwise)) =
                    rest.map(|rest| &*rest.kind)
                {
                    branches.push((self.condition(condition), self.embedded(then)));
                    rest = otherwise.as_ref();
                }
                let otherwise = rest.map(|otherwise| self.embedded(otherwise));
                return self.first_branch(branches, otherwise.unwrap_or_default(), first.span);
            }
            StatementKind::Loop(repeat) => return self.scoped(|this| this.repeat(repeat, span)),
            StatementKind::ForEach(target, items, body) => {
                return self.for_each(target, items, body);
            }
            StatementKind::Switch(subject, sections) => {
                return self.switch(subject, sections, span);
            }
            StatementKind::Try(body, catches, last) => {
                return self.attempt(body, catches, last.as_deref(), span);
            }
            StatementKind::Using(variables, body) => {
                return self
                    .scoped(|this| this.using(variables, &|this| this.block(body.as_slice())));
            }
            StatementKind::Jump(jump) => return self.jump(jump, span),
            StatementKind::Return(value) => return self.returning(value.as_ref()),
            StatementKind::Yield(value) => self.yielding(value),
            StatementKind::Throw(Some(exception)) => {
                Node::call("__throw", [self.expr(exception).code], span)
            }
            StatementKind::Throw(None) => self.rethrow(span),
        };
        vec![node]
    }

    fn shown(&mut self, expr: &Expr) -> Node {
        match self.expr(expr) {
            Value { code, ty } if ty.is("String") || ty.is("Int32") => code,
            Value { code, .. } => Node::call("__show", [code], expr.span),
        }
    }

    pub fn variable(&mut self, written: &TypeName, name: &Name, initial: Option<&Expr>) -> Node {
        let span = name.span;
        let (ty, value) = match (written, initial) {
            (TypeName::Inferred, None) => {
                let fault = Fault::new(Code::ScriptSyntax, "`var` needs an initial value");
                (Type::Failed, self.fail(fault, span).code)
            }
            (TypeName::Inferred, Some(initial)) => {
                let value = self.expr(initial);
                let ty = if value.ty == Type::Null {
                    Type::Dynamic
                } else {
                    value.ty.clone()
                };
                (ty.clone(), self.convert(value, &ty, span))
            }
            (_, initial) => {
                let ty = self.ty(written);
                let value = match initial {
                    Some(initial) => self.converted(initial, &ty),
                    None if self.is_value_type(&ty) => self.default_value(&ty, span),
                    None => Node::Null,
                };
                (ty, value)
            }
        };
        Node::declare(&self.declare(&name.text, ty), value)
    }
}
