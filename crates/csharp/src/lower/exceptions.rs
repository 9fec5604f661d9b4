//! `try`, `catch`, `finally` and `using`.

use bscript_source::{Code, Fault, Span};

use super::jumps::FrameKind;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{Catch, Expr, Name, Statement, TypeName, Variables};

/// The name by which `throw;` finds the exception being handled.
const HANDLED: &str = "<exception>";

/// Lowers the code that a `finally` protects.
type Protected<'p, 'a> = &'p dyn Fn(&mut Lowerer<'a>) -> Vec<Node>;

impl<'a> Lowerer<'a> {
    pub fn attempt(
        &mut self,
        body: &[Statement],
        catches: &[Catch],
        last: Option<&[Statement]>,
        span: Span,
    ) -> Vec<Node> {
        let handled = |this: &mut Self| this.catching(body, catches, span);
        let Some(last) = last else {
            return handled(self);
        };
        // It runs in two places, and no jump can leave it, so it is a closure.
        let cleanup = self
            .closure(Type::Void, span, |this| (Vec::new(), this.block(last)))
            .code;
        let mut nodes = Vec::new();
        let cleanup = self.pin(Value::dynamic(cleanup), &mut nodes).code;
        nodes.extend(self.protect(&handled, Node::call("__invoke", [cleanup], span), span));
        nodes
    }

    /// Runs `cleanup` however the body is left.
    fn protect(&mut self, body: Protected<'_, 'a>, cleanup: Node, span: Span) -> Vec<Node> {
        let (mut body, frame) = self.framed(FrameKind::Finally, body);
        body.push(Node::Break);
        let on_error = vec![cleanup.clone(), Node::Rethrow];
        let guarded = Node::Try(
            vec![Node::forever(body, span)],
            self.fresh("error"),
            on_error,
        );
        self.close_frame(frame, vec![guarded, cleanup], span)
    }

    fn catching(&mut self, body: &[Statement], catches: &[Catch], span: Span) -> Vec<Node> {
        let body = self.block(body);
        if catches.is_empty() {
            return body;
        }
        let error = self.fresh("error");
        let handler = self.with_inline_variables(|this| {
            let mut nodes = Vec::new();
            let exception = Value::dynamic(Node::call("__caught", [Node::variable(&error)], span));
            let exception = this.pin(exception, &mut nodes);
            let branches = catches
                .iter()
                .map(|catch| this.scoped(|this| this.handler(catch, &exception, span)))
                .collect();
            nodes.extend(this.first_branch(branches, vec![Node::Rethrow], span));
            nodes
        });
        vec![Node::Try(body, error, handler)]
    }

    /// Whether a `catch` takes the exception, and its code.
    fn handler(&mut self, catch: &Catch, exception: &Value, span: Span) -> (Node, Vec<Node>) {
        let ty = catch
            .ty
            .as_ref()
            .map_or(Type::named("Exception"), |ty| self.ty(ty));
        let mut test = match ty.is("Exception") {
            true => Node::Boolean(true),
            false => self.has_type(exception.code.clone(), &ty, span),
        };
        self.bind(&HANDLED.into(), exception.clone());
        if let Some(name) = &catch.name {
            self.bind(&name.text, Value::new(exception.code.clone(), ty));
        }
        if let Some(filter) = &catch.filter {
            test = test.operator("&&", self.condition(filter), filter.span);
        }
        (test, self.block(&catch.body))
    }

    pub fn rethrow(&mut self, span: Span) -> Node {
        match self.local(HANDLED) {
            Some(exception) => Node::call("__throw", [exception.code], span),
            None => {
                self.fail(
                    Fault::new(Code::ScriptSyntax, "`throw;` is outside any `catch`"),
                    span,
                )
                .code
            }
        }
    }

    pub fn using(&mut self, resources: &Variables, body: Protected<'_, 'a>) -> Vec<Node> {
        self.dispose_after(&resources.ty, &resources.variables, body)
    }

    fn dispose_after(
        &mut self,
        ty: &TypeName,
        resources: &[(Name, Option<Expr>)],
        body: Protected<'_, 'a>,
    ) -> Vec<Node> {
        let Some(((name, initial), others)) = resources.split_first() else {
            return body(self);
        };
        let span = name.span;
        if !self.descend(span) {
            return Vec::new();
        }
        let mut nodes = vec![self.variable(ty, name, initial.as_ref())];
        let resource = self
            .local(&name.text)
            .map_or(Node::Null, |resource| resource.code);
        let dispose = intrinsic::method(resource.clone(), "Dispose", [], span);
        let cleanup = intrinsic::is_present(resource, span).guard(vec![dispose], span);
        nodes.extend(self.protect(&|this| this.dispose_after(ty, others, body), cleanup, span));
        self.ascend();
        nodes
    }
}
