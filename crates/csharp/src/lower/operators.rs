//! Operators. The library computes them; this finds their types and the few that need more.

use bscript_source::Span;

use super::operands::Operand;
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{Binary, Expr, Unary};

impl Lowerer<'_> {
    pub fn unary(&mut self, operator: Unary, operand: &Expr, span: Span) -> Value {
        let value = self.expr(operand);
        let (function, method) = match operator {
            Unary::Plus => {
                return self.operate(
                    Binary::Add,
                    Value::new(Node::Integer(0), Type::int()),
                    value,
                    span,
                );
            }
            Unary::Not if value.ty.is("Boolean") => {
                return Value::new(value.code.negated(span), value.ty);
            }
            Unary::Not => ("__not", "op_LogicalNot"),
            Unary::Negate => ("__neg", "op_UnaryNegation"),
            Unary::Complement => ("__complement", "op_OnesComplement"),
        };
        if let Some(result) = self.overloaded(method, &[&value], span) {
            return result;
        }
        let ty = match operator {
            Unary::Negate if value.ty.underlying().is_numeric() => {
                value.ty.combined(Binary::Subtract, &Type::int())
            }
            _ if value.ty.underlying().is_numeric() => value.ty.combined(Binary::And, &value.ty),
            _ => value.ty,
        };
        Value::new(Node::call(function, [value.code], span), ty)
    }

    pub fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr, span: Span) -> Value {
        match operator {
            Binary::AndAlso | Binary::OrElse => {
                let sign = if operator == Binary::AndAlso {
                    "&&"
                } else {
                    "||"
                };
                let (left, right) = (self.condition(left), self.condition(right));
                Value::new(left.operator(sign, right, span), Type::boolean())
            }
            Binary::Coalesce => {
                let first = self.expr(left);
                let second = self.expr_for(right, first.ty.underlying());
                let ty = match second.ty {
                    Type::Void => first.ty.underlying().clone(),
                    _ => self.common_type(&[first.ty.underlying().clone(), second.ty.clone()]),
                };
                let lifted = self.nullable(ty.clone());
                let (first, second) = (
                    self.convert(first, &lifted, span),
                    self.convert(second, &ty, span),
                );
                Value::new(first.operator("??", second, span), ty)
            }
            _ => {
                let left = self.expr(left);
                let right = self.expr_for(right, &left.ty);
                self.operate(operator, left, right, span)
            }
        }
    }

    /// An operator that evaluates both of its operands.
    pub fn operate(&mut self, operator: Binary, left: Value, right: Value, span: Span) -> Value {
        use Binary::*;
        if let Some(result) = self.overloaded(operator.method(), &[&left, &right], span) {
            return result;
        }
        let either = |test: fn(&Type) -> bool| test(&left.ty) || test(&right.ty);
        if operator == Add && left.ty.is("XNamespace") {
            let name = Node::call("__add", [left.code, right.code], span);
            return Value::new(name, Type::named("XName"));
        }
        if operator == Add && either(|ty| ty.is("String")) {
            return Value::new(concatenation(left.code, right.code, span), Type::string());
        }
        match (operator, &left.ty) {
            (Add, Type::Function(..)) => return self.combined_delegates(left, right, span),
            (Subtract, Type::Function(..)) => {
                return self.unsupported("removing a delegate from another", span);
            }
            _ => {}
        }
        if matches!(operator, Equal | NotEqual)
            && either(|ty| ty.is("Object"))
            && !either(Type::is_unknown)
        {
            let same = Node::call("__same", [left.code, right.code], span);
            return Value::new(
                if operator == Equal {
                    same
                } else {
                    same.negated(span)
                },
                Type::boolean(),
            );
        }
        if let Some(sign) = native_comparison(operator, &left.ty, &right.ty) {
            return Value::new(left.code.operator(sign, right.code, span), Type::boolean());
        }
        let is_shift = matches!(operator, ShiftLeft | ShiftRight);
        let right = if is_shift {
            right
        } else {
            self.constant_like(right, &left.ty, span)
        };
        let left = if is_shift {
            left
        } else {
            self.constant_like(left, &right.ty, span)
        };
        // The library takes an `int` beside a `uint` for a constant, which by now it is not.
        let is_unsigned = |value: &Value| value.ty.underlying().is("UInt32");
        let left = match left.ty.combined(operator, &right.ty) {
            wide if wide.underlying().is("Int64")
                && (is_unsigned(&left) || is_unsigned(&right)) =>
            {
                Value::new(self.convert(left, &wide, span), wide)
            }
            _ => left,
        };
        let ty = match operator {
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => Type::boolean(),
            _ => left.ty.combined(operator, &right.ty),
        };
        let sign = [(Add, "+"), (Subtract, "-"), (Multiply, "*")]
            .into_iter()
            .find(|sign| sign.0 == operator);
        let code = match sign.filter(|_| self.checks_overflow) {
            Some((_, sign)) => {
                Node::call("__checked", [Node::text(sign), left.code, right.code], span)
            }
            None => Node::call(intrinsic::operator(operator), [left.code, right.code], span),
        };
        Value::new(code, ty)
    }

    /// Beside an unsigned number, a constant is unsigned too.
    fn constant_like(&mut self, value: Value, other: &Type, span: Span) -> Value {
        match (&value.code, other.name()) {
            (Node::Integer(0..), "UInt32" | "UInt64") => {
                Value::new(self.convert(value, other, span), other.clone())
            }
            _ => value,
        }
    }

    /// Calls the operator that a script's class declares for these operands, if there is one.
    fn overloaded(&mut self, method: &str, values: &[&Value], span: Span) -> Option<Value> {
        let owners = values
            .iter()
            .filter(|value| matches!(value.ty, Type::Own(..)));
        let candidates: Vec<_> = owners
            .flat_map(|value| self.members(&value.ty, method))
            .collect();
        candidates.first()?;
        let operands = values
            .iter()
            .map(|value| Operand::value((*value).clone(), span));
        self.call_static(candidates, operands.collect(), span)
    }
}

/// Rhai's own operator, where it compares values of these types just as C# does.
fn native_comparison(operator: Binary, left: &Type, right: &Type) -> Option<&'static str> {
    let is_ordered = left.is("Int32");
    let has_equality = is_ordered || left.is("String") || left.is("Boolean");
    let sign = match operator {
        Binary::Equal if has_equality => "==",
        Binary::NotEqual if has_equality => "!=",
        Binary::Less if is_ordered => "<",
        Binary::LessOrEqual if is_ordered => "<=",
        Binary::Greater if is_ordered => ">",
        Binary::GreaterOrEqual if is_ordered => ">=",
        _ => return None,
    };
    (left == right).then_some(sign)
}

/// `left + right` on strings. A chain of them is one call.
fn concatenation(left: Node, right: Node, span: Span) -> Node {
    let parts = |node| match node {
        Node::Call(function, parts, _) if &*function == "__concat" => parts,
        other => vec![other],
    };
    let mut all = parts(left);
    all.extend(parts(right));
    Node::Call("__concat".into(), all, span)
}
