//! Expressions.

use bscript_source::{Code, Fault, Span};

use super::access::Outcome;
use super::names::{Meaning, Receiver, Usage};
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{Expr, ExprKind, Hole, Literal, TypeName};

/// The name by which [`ExprKind::Present`] finds its value.
const PRESENT: &str = "<present>";

impl Lowerer<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Value {
        self.expr_for(expr, &Type::Dynamic)
    }

    /// The expression, implicitly converted to `ty`.
    pub fn converted(&mut self, expr: &Expr, ty: &Type) -> Node {
        let value = self.expr_for(expr, ty);
        self.convert(value, ty, expr.span)
    }

    pub fn condition(&mut self, expr: &Expr) -> Node {
        self.converted(expr, &Type::boolean())
    }

    /// An expression whose value is not used.
    pub fn effect(&mut self, expr: &Expr) -> Node {
        match &*expr.kind {
            ExprKind::Assign(operator, target, source) => {
                self.assign(*operator, target, source, Outcome::Ignored)
                    .code
            }
            ExprKind::Step {
                target,
                by,
                gives_old,
            } => self.step(target, *by, *gives_old, Outcome::Ignored).code,
            _ => self.expr(expr).code,
        }
    }

    /// `wanted` gives a type to what has none of its own, such as a lambda.
    pub fn expr_for(&mut self, expr: &Expr, wanted: &Type) -> Value {
        let value = crate::with_stack(|| self.expr_here(expr, wanted));
        Value::new(value.code, value.ty.bounded())
    }

    fn expr_here(&mut self, expr: &Expr, wanted: &Type) -> Value {
        let span = expr.span;
        match &*expr.kind {
            ExprKind::Literal(literal) => constant(literal, span),
            ExprKind::Interpolation(holes) => self.interpolation(holes, span),
            ExprKind::Name(..) | ExprKind::Type(_) | ExprKind::Member(..) => {
                let meaning = self.meaning(expr, Usage::Read);
                self.value_of(meaning, wanted, span)
            }
            ExprKind::This | ExprKind::Base => self.this(span),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::Index(target, arguments) => {
                let receiver = match *target.kind {
                    ExprKind::Base => self.base(target.span),
                    _ => Receiver::Object(self.expr(target)),
                };
                let operands = self.operands(arguments);
                self.index(receiver, operands, span)
            }
            ExprKind::IfPresent(target, access) => self.if_present(target, access),
            ExprKind::Present => self.local(PRESENT).unwrap_or_else(Value::failed),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExprKind::Step {
                target,
                by,
                gives_old,
            } => self.step(target, *by, *gives_old, Outcome::Used),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::Assign(operator, target, source) => {
                self.assign(*operator, target, source, Outcome::Used)
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let test = self.condition(condition);
                let then = self.expr_for(then, wanted);
                let otherwise = self.expr_for(otherwise, wanted);
                self.first_true(vec![(test, then)], otherwise, span)
            }
            ExprKind::Match(subject, arms) => self.matching(subject, arms, wanted, span),
            ExprKind::Cast(ty, operand) => {
                let ty = self.ty(ty);
                let value = self.expr_for(operand, &ty);
                Value::new(self.cast(value, &ty, span), ty)
            }
            ExprKind::TryCast(ty, operand) => {
                let (ty, value, mut steps) = (self.ty(ty), self.expr(operand), Vec::new());
                let value = self.pin(value, &mut steps).code;
                let test = self.has_type(value.clone(), &ty, span);
                Value::new(test.choose(value, Node::Null, span).after(steps), ty)
            }
            ExprKind::Test(subject, pattern) => {
                let (subject, mut steps) = (self.expr(subject), Vec::new());
                let subject = self.pin(subject, &mut steps);
                Value::new(
                    self.pattern(pattern, &subject, span).after(steps),
                    Type::boolean(),
                )
            }
            ExprKind::TypeOf(ty) => {
                let ty = self.ty(ty);
                Value::new(
                    Node::call("__typeof", [self.reify(&ty, span)], span),
                    Type::named("Type"),
                )
            }
            ExprKind::Default(written) => {
                let ty = if matches!(written, TypeName::Inferred) {
                    wanted.clone()
                } else {
                    self.ty(written)
                };
                Value::new(self.default_value(&ty, span), ty)
            }
            ExprKind::Checked(checks, inner) => {
                self.checking(*checks, |this| this.expr_for(inner, wanted))
            }
            ExprKind::New(ty, arguments, items) => self.new_object(ty, arguments, items, span),
            ExprKind::NewArray {
                element,
                rank,
                lengths,
                items,
            } => self.new_array(element, *rank, lengths, items.as_deref(), span),
            ExprKind::Record(items) => self.record(items, span),
            ExprKind::Items(items) => self.bare_items(items, wanted, span),
            ExprKind::Tuple(items) => self.tuple(items, wanted, span),
            ExprKind::Declare(ty, name) => {
                let ty = self.ty(ty);
                self.declare_inline(name, ty)
            }
            ExprKind::Lambda(parameters, body) => {
                self.lambda(parameters.as_deref(), body, wanted, span)
            }
            ExprKind::Throw(exception) => Value::new(
                Node::call("__throw", [self.expr(exception).code], span),
                Type::Void,
            ),
        }
    }

    pub fn value_of(&mut self, meaning: Meaning, wanted: &Type, span: Span) -> Value {
        match meaning {
            Meaning::Value(value) => value,
            Meaning::Methods(methods) if matches!(wanted, Type::Function(..)) => {
                self.delegate(methods, wanted, span)
            }
            Meaning::Methods(methods) => self.uncalled(&methods.name),
            Meaning::Type(Type::Failed) => Value::failed(),
            Meaning::Type(ty) => {
                let message = format!("`{}` is a type, not a value", self.describe(&ty));
                self.fail(Fault::new(Code::WrongType, message), span)
            }
            Meaning::Namespace(path) => Value::new(Node::Null, self.unknown_type(&path)),
        }
    }

    pub fn checking<T>(&mut self, checks: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.checks_overflow, checks);
        let result = work(self);
        self.checks_overflow = outer;
        result
    }

    /// The value of the first branch whose test holds, in the type that all branches share.
    pub fn first_true(
        &mut self,
        branches: Vec<(Node, Value)>,
        otherwise: Value,
        span: Span,
    ) -> Value {
        let values = branches.iter().map(|(_, value)| value).chain([&otherwise]);
        let types: Vec<_> = values
            .map(|value| value.ty.clone())
            .filter(|ty| *ty != Type::Void)
            .collect();
        let ty = self.common_type(&types);
        let mut code = self.convert(otherwise, &ty, span);
        for (test, value) in branches.into_iter().rev() {
            code = test.choose(self.convert(value, &ty, span), code, span);
        }
        Value::new(code, ty)
    }

    fn if_present(&mut self, target: &Expr, access: &Expr) -> Value {
        let (value, mut steps) = (self.expr(target), Vec::new());
        let value = self.pin(value, &mut steps);
        self.bind(
            &PRESENT.into(),
            Value::new(value.code.clone(), value.ty.underlying().clone()),
        );
        // The access reads it before anything else, so another `?.` inside cannot hide it.
        let access = self.expr(access);
        let code = intrinsic::is_null(value.code, target.span).choose(
            Node::Null,
            access.code,
            target.span,
        );
        Value::new(code.after(steps), self.nullable(access.ty))
    }

    fn interpolation(&mut self, holes: &[Hole], span: Span) -> Value {
        let part = |Hole {
                        value,
                        width,
                        format,
                    }: &Hole| {
            let code = self.expr(value).code;
            if width.is_none() && format.is_none() {
                return code;
            }
            let width = width.as_ref().map_or(Node::Integer(0), |width| {
                self.converted(width, &Type::int())
            });
            Node::call(
                "__format",
                [code, width, Node::Text(format.clone().unwrap_or_default())],
                value.span,
            )
        };
        Value::new(
            Node::call("__concat", holes.iter().map(part), span),
            Type::string(),
        )
    }
}

fn constant(literal: &Literal, span: Span) -> Value {
    match literal {
        Literal::Null => Value::new(Node::Null, Type::Null),
        Literal::Boolean(value) => Value::new(Node::Boolean(*value), Type::boolean()),
        Literal::Character(value) => Value::new(Node::Character(*value), Type::named("Char")),
        Literal::Text(text) => Value::new(Node::Text(text.clone()), Type::string()),
        Literal::Number(digits, ty) => {
            let native = match *ty {
                "Int32" => digits.parse().ok().map(Node::Integer),
                "Double" => digits.parse().ok().map(Node::Float),
                _ => None,
            };
            let other = || {
                Node::call(
                    "__number",
                    [Node::Text(digits.clone()), Node::text(ty)],
                    span,
                )
            };
            Value::new(native.unwrap_or_else(other), Type::named(ty))
        }
    }
}
