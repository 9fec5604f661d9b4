//! Patterns, and the `switch` that is an expression.

use bscript_source::Span;

use super::names::{Meaning, Usage};
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{Binary, Case, Expr, Pattern, TypeName};

impl Lowerer<'_> {
    /// Whether `subject`, which can be read twice, matches.
    pub fn pattern(&mut self, pattern: &Pattern, subject: &Value, span: Span) -> Node {
        crate::with_stack(|| match pattern {
            Pattern::Anything => Node::Boolean(true),
            Pattern::Not(inner) => self.pattern(inner, subject, span).negated(span),
            Pattern::Both(a, b) => {
                self.pattern(a, subject, span)
                    .operator("&&", self.pattern(b, subject, span), span)
            }
            Pattern::Either(a, b) => {
                self.pattern(a, subject, span)
                    .operator("||", self.pattern(b, subject, span), span)
            }
            Pattern::Type(written, name) => {
                let (ty, test) = match written {
                    TypeName::Inferred => (subject.ty.clone(), Node::Boolean(true)),
                    _ => {
                        let ty = self.ty(written);
                        (ty.clone(), self.has_type(subject.code.clone(), &ty, span))
                    }
                };
                let variable = name.as_ref().map(|name| self.declare_inline(name, ty).code);
                let Some(Node::Variable(variable)) = variable else {
                    return test;
                };
                let keep =
                    Node::Boolean(true).after(vec![Node::assign(&variable, subject.code.clone())]);
                test.operator("&&", keep, span)
            }
            Pattern::Compare(operator, constant) => self.comparison(*operator, constant, subject),
        })
    }

    fn comparison(&mut self, operator: Binary, constant: &Expr, subject: &Value) -> Node {
        let span = constant.span;
        let constant = match self.meaning(constant, Usage::Read) {
            Meaning::Type(ty) => return self.has_type(subject.code.clone(), &ty, span),
            other => self.value_of(other, &subject.ty, span),
        };
        let test = Node::call(
            intrinsic::operator(operator),
            [subject.code.clone(), constant.code],
            span,
        );
        // An `object` that holds 1L is not 1.
        if subject.ty.is("Object") && constant.ty != Type::Null {
            return self
                .has_type(subject.code.clone(), &constant.ty, span)
                .operator("&&", test, span);
        }
        test
    }

    pub fn case(&mut self, case: &Case, subject: &Value, span: Span) -> Node {
        let test = self.pattern(&case.pattern, subject, span);
        match &case.guard {
            Some(guard) => test.operator("&&", self.condition(guard), guard.span),
            None => test,
        }
    }

    pub fn matching(
        &mut self,
        subject: &Expr,
        arms: &[(Case, Expr)],
        wanted: &Type,
        span: Span,
    ) -> Value {
        let (subject, mut steps) = (self.expr(subject), Vec::new());
        let subject = self.pin(subject, &mut steps);
        let branch = |(case, value): &(Case, Expr)| {
            self.scoped(|this| {
                (
                    this.case(case, &subject, value.span),
                    this.expr_for(value, wanted),
                )
            })
        };
        let branches = arms.iter().map(branch).collect();
        let unmatched = intrinsic::raise(
            "InvalidOperationException",
            "No arm of the switch matches the value.",
            span,
        );
        let result = self.first_true(branches, Value::new(unmatched, Type::Void), span);
        Value::new(result.code.after(steps), result.ty)
    }
}
