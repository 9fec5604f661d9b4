//! Operators. Rhai's own do the work; this adds what they mean for handles, and refuses the
//! comparisons that Rhai would quietly call false.

use bscript_source::{Code, Fault, Span};

use super::Unit;
use super::native::Native;
use crate::{Call, Error, Markup, Result, Scalar, Value, ValueExt, handle};

pub struct Operator {
    native: Native,
    kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// `==` is true, and `!=` false, for equal operands.
    Equality(bool),
    Order,
    Plus,
    Other,
}

impl Operator {
    pub fn new(symbol: &str, span: Span) -> Operator {
        let kind = match symbol {
            "==" | "!=" => Kind::Equality(symbol == "=="),
            "<" | "<=" | ">" | ">=" => Kind::Order,
            "+" => Kind::Plus,
            _ => Kind::Other,
        };
        Operator {
            native: Native::new(symbol),
            kind,
            span,
        }
    }

    pub fn unary(&self, call: &mut Call, operand: Value) -> Result {
        let mut operand = if operand.is_variant() {
            operand.to_plain()
        } else {
            operand
        };
        match self.native.call(call, &mut [&mut operand])? {
            Some((result, _)) => Ok(result),
            None => Err(self.does_not_apply(&[&operand]).into()),
        }
    }

    /// The result, if this operator has met such operands before, and it is a scalar too.
    #[inline(always)]
    pub fn on_scalars(&self, unit: &Unit, operands: &mut [&mut Value]) -> Option<Scalar> {
        self.native.call_builtin(unit, operands, Scalar::of)
    }

    /// Does `target += value` if it has been done for integers before, and says so.
    #[inline(always)]
    pub fn assign_scalar(&self, unit: &Unit, target: &mut Value, value: Scalar) -> bool {
        target.is_int()
            && !target.is_shared()
            && self
                .native
                .call_builtin(unit, &mut [target, &mut value.into()], |_| Some(()))
                .is_some()
    }

    pub fn binary(&self, call: &mut Call, mut left: Value, mut right: Value) -> Result {
        if let Some(result) = self.prepare(&mut left, &mut right)? {
            return Ok(result);
        }
        match self.native.call(call, &mut [&mut left, &mut right])? {
            Some((result, _)) => Ok(result),
            None => Err(self.does_not_apply(&[&left, &right]).into()),
        }
    }

    /// Does `target += value` in place, or else `target = target + value` with `plain`.
    pub fn assign(
        &self,
        plain: &Operator,
        call: &mut Call,
        target: &mut Value,
        mut value: Value,
    ) -> Result<()> {
        super::change::thaw(target);
        let is_native = target.is_array()
            || !(target.is_variant()
                || value.is_variant()
                || value.is_array()
                || value.is_map() && !target.is_map());
        if target.is_array() {
            super::size::check_nested(&value)?;
            if value
                .object()
                .is_some_and(|object| object.count().is_some())
            {
                value = value.to_plain();
            }
        }
        if !is_native
            || self
                .native
                .call(call, &mut [&mut *target, &mut value])?
                .is_none()
        {
            *target = plain.binary(call, target.clone(), value)?;
        }
        Ok(())
    }

    /// Gives the result where Rhai cannot, or else leaves operands that Rhai can take.
    fn prepare(&self, left: &mut Value, right: &mut Value) -> Result<Option<Value>> {
        if left.is_variant() || right.is_variant() {
            let is_markup = |value: &Value| value.downcast::<Markup>().is_some();
            match self.kind {
                Kind::Equality(if_equal) if !(is_scalar(left) || is_scalar(right)) => {
                    return Ok(Some((left.equals(right) == if_equal).into()));
                }
                Kind::Plus if is_markup(left) || is_markup(right) => {
                    return Ok(Some(handle(Markup::join([&*left, &*right])?)));
                }
                _ if self.kind == Kind::Plus && (left.is_string() || right.is_string()) => {}
                _ => (*left, *right) = (left.to_plain(), right.to_plain()),
            }
        }
        match self.kind {
            // Rhai would join on a type's name, or a list in brackets.
            Kind::Plus if left.is_string() != right.is_string() => {
                (*left, *right) = (left.to_text()?.into(), right.to_text()?.into())
            }
            Kind::Equality(_) | Kind::Order
                if is_scalar(left) && is_scalar(right) && family(left) != family(right) =>
            {
                let hint = "CSV cells are text: compare them with a string, or convert them with `parse_int`";
                return Err(Error::from(self.does_not_apply(&[left, right]).hint(hint)));
            }
            Kind::Equality(if_equal) if left.is_variant() || right.is_variant() => {
                return Ok(Some((!if_equal).into()));
            }
            Kind::Order if !(is_scalar(left) && is_scalar(right)) => {
                return Err(self.does_not_apply(&[left, right]).into());
            }
            _ => {}
        }
        Ok(None)
    }

    #[cold]
    fn does_not_apply(&self, operands: &[&Value]) -> Fault {
        let kinds: Vec<_> = operands
            .iter()
            .map(|operand| format!("`{}`", operand.kind()))
            .collect();
        Fault::new(
            Code::WrongType,
            format!(
                "`{}` does not apply to {}",
                self.native.name,
                kinds.join(" and ")
            ),
        )
    }
}

fn is_scalar(value: &Value) -> bool {
    family(value).is_some()
}

#[derive(PartialEq)]
enum Family {
    Text,
    Number,
    Boolean,
}

#[inline]
fn family(value: &Value) -> Option<Family> {
    if value.is_string() || value.is_char() {
        Some(Family::Text)
    } else if value.is_int() || value.is_float() {
        Some(Family::Number)
    } else {
        value.is_bool().then_some(Family::Boolean)
    }
}
