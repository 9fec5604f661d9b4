//! Short cuts for plans that only read.
//!
//! Passing a value up through results costs more than printing it, so these hand over a string or a
//! number where it lies. They change nothing and report nothing: where one gives up, the plan is
//! evaluated in the ordinary way.

use super::frame::Frame;
use super::{Key, Plan, Step};
use crate::value::Handle;
use crate::{Name, Object, Scalar, Value};

impl Frame<'_> {
    /// Runs `read` on the object and the name, if `base` and `step` are `variable.field`.
    #[inline(always)]
    pub fn with_field<T>(
        &self,
        base: &Plan,
        step: &Step,
        read: impl FnOnce(&dyn Object, &Name) -> Option<T>,
    ) -> Option<T> {
        let (Plan::Variable(variable), Key::Field(name), true) =
            (base, &step.key, self.unit.has_fast_paths)
        else {
            return None;
        };
        read(
            &*self.variables.get(variable.slot).read_lock::<Handle>()?.0,
            name,
        )
    }

    /// Hands `take` what the plan prints as, if that is a string or an integer at hand.
    #[inline(always)]
    pub fn peek_text(&self, plan: &Plan, take: &mut dyn FnMut(&str)) -> bool {
        let is_taken = match plan {
            Plan::Constant(value) => lend(value, take),
            Plan::Variable(variable) => lend(self.variables.get(variable.slot), take),
            Plan::Path(path) if let [step] = &path.steps[..] => self
                .with_field(&path.base, step, |object, name| {
                    object.lend_text(name, take).then_some(())
                })
                .is_some(),
            _ => false,
        };
        is_taken || self.peek_digits(plan, take)
    }

    #[inline(never)]
    fn peek_digits(&self, plan: &Plan, take: &mut dyn FnMut(&str)) -> bool {
        let Some(Scalar::Int(number)) = self.peek(plan) else {
            return false;
        };
        take(itoa::Buffer::new().format(number));
        true
    }

    /// The plan's value, if that is an integer or a boolean at hand.
    #[inline(always)]
    pub fn peek(&self, plan: &Plan) -> Option<Scalar> {
        match plan {
            Plan::Constant(value) => Scalar::of(value),
            Plan::Variable(variable) => Scalar::of(self.variables.get(variable.slot)),
            Plan::Path(path) => match &path.steps[..] {
                [step] => self.with_field(&path.base, step, |object, name| object.scalar(name)),
                [list, last] if last.is_count => self.peek_count(&path.base, list),
                _ => None,
            },
            Plan::Method(_) | Plan::Unary(_) | Plan::Binary(_) | Plan::Function(_) => {
                self.peek_call(plan)
            }
            _ => None,
        }
    }

    fn peek_call(&self, plan: &Plan) -> Option<Scalar> {
        match plan {
            _ if !self.unit.has_fast_paths => None,
            Plan::Method(method)
                if method.is_len()
                    && let [list] = &method.receiver.steps[..] =>
            {
                self.peek_count(&method.receiver.base, list)
            }
            Plan::Unary(unary) => unary
                .0
                .on_scalars(self.unit, &mut [&mut self.peek(&unary.1)?.into()]),
            Plan::Binary(binary) => {
                let (left, right) = (self.peek(&binary.1)?, self.peek(&binary.2)?);
                binary
                    .0
                    .on_scalars(self.unit, &mut [&mut left.into(), &mut right.into()])
            }
            Plan::Function(function) if function.callee.is_operator() => {
                let mut call = self.call(function.span);
                let result = match &*function.arguments {
                    [only] => function.callee.call(&mut call, &[self.peek(only)?.into()]),
                    [left, right] => {
                        let (left, right) = (self.peek(left)?, self.peek(right)?);
                        function
                            .callee
                            .call(&mut call, &[left.into(), right.into()])
                    }
                    _ => return None,
                };
                Scalar::of(result.as_ref().ok()?)
            }
            _ => None,
        }
    }

    #[inline]
    fn peek_count(&self, base: &Plan, list: &Step) -> Option<Scalar> {
        let count = self.with_field(base, list, |object, name| object.count_of(name))?;
        Some(Scalar::Int(count as i64))
    }
}

/// Hands `take` the value, if it is a string.
#[inline(always)]
pub fn lend(value: &Value, take: &mut dyn FnMut(&str)) -> bool {
    value.is_string()
        && value
            .as_immutable_string_ref()
            .map(|text| take(&text))
            .is_ok()
}
