//! Loops and `switch`.

use bscript_source::Span;

use super::jumps::{FrameKind, leaves_switch};
use super::scope::Local;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, hoist};
use crate::tree::{Expr, ExprKind, Jump, Loop, Section, Statement, StatementKind, TypeName};

impl Lowerer<'_> {
    pub fn repeat(&mut self, repeat: &Loop, span: Span) -> Vec<Node> {
        let mut nodes = self.statements(&repeat.start);
        let condition = repeat
            .condition
            .as_ref()
            .map_or(Node::Boolean(true), |condition| self.condition(condition));
        let (mut body, frame) = self.framed(FrameKind::Loop, |this| this.embedded(&repeat.body));
        let step = self.block(&repeat.step);
        let span = repeat
            .condition
            .as_ref()
            .map_or(span, |condition| condition.span);
        let condition = if repeat.body_first || frame.is_continued && !step.is_empty() {
            // The step belongs to the test, so that `continue` does not skip it.
            let again = self.fresh("again");
            nodes.push(Node::declare(&again, Node::Boolean(false)));
            body.insert(0, Node::assign(&again, Node::Boolean(true)));
            match repeat.body_first {
                true => Node::variable(&again)
                    .negated(span)
                    .operator("||", condition, span),
                false => condition.after(vec![Node::variable(&again).guard(step, span)]),
            }
        } else {
            body.extend(step);
            condition
        };
        nodes.extend(self.close_frame(
            frame,
            vec![Node::While(condition.into(), body, span)],
            span,
        ));
        vec![Node::Block(nodes)]
    }

    pub fn for_each(&mut self, target: &Expr, items: &Expr, body: &Statement) -> Vec<Node> {
        let sequence = self.expr(items);
        let element = self.element(&sequence.ty);
        let ((item, body), frame) = self.framed(FrameKind::Loop, |this| {
            this.scoped(|this| this.iteration(target, element, body))
        });
        let sequence = Node::call("__iterate", [sequence.code], items.span);
        self.close_frame(
            frame,
            vec![Node::For(item, sequence.into(), body)],
            items.span,
        )
    }

    /// The variable that Rhai's loop sets, and the loop's body.
    fn iteration(
        &mut self,
        target: &Expr,
        element: Type,
        body: &Statement,
    ) -> (std::rc::Rc<str>, Vec<Node>) {
        let ExprKind::Declare(written, name) = &*target.kind else {
            let item = self.fresh("item");
            let mut nodes = self.with_inline_variables(|this| {
                let mut steps = Vec::new();
                this.assign_pattern(
                    target,
                    Value::new(Node::variable(&item), element),
                    &mut steps,
                );
                steps
            });
            nodes.extend(self.embedded(body));
            return (item, nodes);
        };
        let ty = if matches!(written, TypeName::Inferred) {
            element.clone()
        } else {
            self.ty(written)
        };
        let item = self.declare(&name.text, ty.clone());
        let mut nodes = self.embedded(body);
        let value = self.cast(Value::new(Node::variable(&item), element), &ty, target.span);
        // Each turn has a variable of its own, which matters once a lambda keeps it.
        let is_captured = matches!(self.find_local(&name.text), Some(Local::Variable(variable)) if variable.is_captured);
        if is_captured || !matches!(value, Node::Variable(_)) {
            nodes.insert(0, Node::declare(&item, value));
        }
        (item, nodes)
    }

    pub fn switch(&mut self, subject: &Expr, sections: &[Section], span: Span) -> Vec<Node> {
        let value = self.expr(subject);
        let variable = self.fresh("subject");
        let mut nodes = vec![Node::declare(&variable, value.code)];
        let subject = Value::new(Node::Variable(variable), value.ty);
        let bodies: Vec<_> = sections
            .iter()
            .map(|section| before_break(&section.body))
            .collect();
        if !bodies.iter().copied().flatten().any(leaves_switch) {
            let chain = self
                .scoped(|this| this.sections(sections, &bodies, &subject, None, &mut nodes, span));
            nodes.extend(chain);
            return nodes;
        }
        let to_default = self.fresh("default");
        nodes.push(Node::declare(&to_default, Node::Boolean(false)));
        let may_match = Node::variable(&to_default).negated(span);
        let bodies: Vec<_> = sections.iter().map(|section| &section.body[..]).collect();
        let (mut chain, frame) =
            self.framed(FrameKind::Switch(subject.clone(), to_default), |this| {
                this.scoped(|this| {
                    this.sections(
                        sections,
                        &bodies,
                        &subject,
                        Some(may_match),
                        &mut nodes,
                        span,
                    )
                })
            });
        chain.push(Node::Break);
        nodes.extend(self.close_frame(frame, vec![Node::forever(chain, span)], span));
        nodes
    }

    /// Runs the first section that matches. They share their variables, which go to `variables`.
    fn sections(
        &mut self,
        sections: &[Section],
        bodies: &[&[Statement]],
        subject: &Value,
        may_match: Option<Node>,
        variables: &mut Vec<Node>,
        span: Span,
    ) -> Vec<Node> {
        let (mut branches, mut otherwise) = (Vec::new(), Vec::new());
        for (section, body) in sections.iter().zip(bodies) {
            let tests: Vec<_> = section
                .cases
                .iter()
                .flatten()
                .map(|case| self.case(case, subject, span))
                .collect();
            let mut code = self.statements(body);
            hoist(&mut code, variables);
            match any_of(tests, span) {
                Some(test) if section.cases.iter().all(Option::is_some) => {
                    branches.push((test, code))
                }
                _ => otherwise = code,
            }
        }
        if let Some(may_match) = may_match {
            for (test, _) in &mut branches {
                *test = may_match.clone().operator("&&", test.clone(), span);
            }
        }
        self.first_branch(branches, otherwise, span)
    }

    /// Runs the code of the first test that holds. An `else if` nests one level deeper, so a long
    /// chain is cut into short ones that follow each other.
    pub fn first_branch(
        &mut self,
        mut branches: Vec<(Node, Vec<Node>)>,
        otherwise: Vec<Node>,
        span: Span,
    ) -> Vec<Node> {
        let chain = |branches: Vec<(Node, Vec<Node>)>, otherwise| {
            let link =
                |rest, (test, code): (Node, _)| vec![Node::If(test.into(), code, rest, span)];
            branches.into_iter().rev().fold(otherwise, link)
        };
        if branches.len() <= CHAIN {
            return chain(branches, otherwise);
        }
        let searching = self.fresh("searching");
        let mark = |value| vec![Node::assign(&searching, Node::Boolean(value))];
        let mut nodes = vec![Node::declare(&searching, Node::Boolean(true))];
        while !branches.is_empty() {
            let some = branches.drain(..CHAIN.min(branches.len())).collect();
            nodes.push(
                Node::variable(&searching)
                    .guard([mark(false), chain(some, mark(true))].concat(), span),
            );
        }
        nodes.push(Node::variable(&searching).guard(otherwise, span));
        nodes
    }
}

/// The most branches in one `if ... else if`.
const CHAIN: usize = 32;

/// Whether any test holds, as a balanced tree.
fn any_of(mut tests: Vec<Node>, span: Span) -> Option<Node> {
    if tests.len() < 2 {
        return tests.pop();
    }
    let later = tests.split_off(tests.len() / 2);
    Some(any_of(tests, span)?.operator("||", any_of(later, span)?, span))
}

/// A section without the `break` that ends it, and the text that stands after that.
fn before_break(body: &[Statement]) -> &[Statement] {
    let end = body
        .iter()
        .rposition(|statement| !matches!(*statement.kind, StatementKind::Text(_)));
    match end.map(|end| (end, &*body[end].kind)) {
        Some((end, StatementKind::Jump(Jump::Break))) => &body[..end],
        _ => body,
    }
}
