//! Blocks, declarations, loops and exceptions.

use bscript_source::{Code, Fault, Span};

use super::frame::Frame;
use super::{For, Let, Placed, Plan, change, iterate};
use crate::error::Stop;
use crate::{Caught, Error, Result, Value, ValueExt};

impl Frame<'_> {
    #[inline(never)]
    pub fn block(&mut self, statements: &[Plan]) -> Result {
        self.scoped(|frame| {
            let Some((last, before)) = statements.split_last() else {
                return Ok(Value::UNIT);
            };
            for statement in before {
                frame.effect(statement)?;
            }
            frame.value(last)
        })
    }

    #[inline]
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let variables = self.variables.len();
        let result = work(self);
        if self.variables.len() > variables {
            self.variables.truncate(variables);
        }
        result
    }

    pub fn declare(&mut self, declaration: &Let) -> Result<()> {
        let value = self.value(&declaration.value)?;
        if let Some(name) = &declaration.global {
            self.rendering
                .constants
                .borrow_mut()
                .insert(name.clone(), value.clone());
        }
        self.variables.push(value);
        Ok(())
    }

    /// The branch that an `if` takes.
    #[inline]
    pub fn branch<'p>(
        &mut self,
        (condition, then, otherwise): &'p (Placed, Plan, Plan),
    ) -> Result<&'p Plan> {
        Ok(if self.condition(condition)? {
            then
        } else {
            otherwise
        })
    }

    pub fn repeat(&mut self, condition: &Placed, body: &Plan) -> Result {
        while self.condition(condition)? {
            if let Some(result) = self.round(body, condition.span)? {
                return Ok(result);
            }
        }
        Ok(Value::UNIT)
    }

    pub fn each(&mut self, each: &For) -> Result {
        let (items, span) = (self.value(&each.items.plan)?, each.items.span);
        let mut call = self.call(span);
        let mut cursor = iterate(&mut call, items).map_err(self.at(span))?;
        self.scoped(|frame| {
            let (counter, item) = (
                frame.variables.len(),
                frame.variables.len() + usize::from(each.has_counter),
            );
            (counter..=item).for_each(|_| frame.variables.push(Value::UNIT));
            for position in 0.. {
                let slot = frame.variables.get_mut(item);
                let is_filled = match slot.is_shared() {
                    false => cursor.next_into(&mut call, slot),
                    true => cursor.next(&mut call).and_then(|next| {
                        next.map_or(Ok(false), |next| {
                            change::overwrite(slot, next).map(|()| true)
                        })
                    }),
                };
                if !is_filled.map_err(frame.at(span))? {
                    break;
                }
                if each.has_counter {
                    change::overwrite(frame.variables.get_mut(counter), Value::from_int(position))
                        .map_err(frame.at(span))?;
                }
                if let Some(result) = frame.round(&each.body, span)? {
                    return Ok(result);
                }
            }
            Ok(Value::UNIT)
        })
    }

    /// Runs a loop's body once, and gives the loop's result if it is to stop.
    #[inline]
    fn round(&mut self, body: &Plan, span: Span) -> Result<Option<Value>> {
        self.rendering
            .session
            .budget
            .tick()
            .map_err(self.at(span))?;
        let done = match body {
            Plan::Block(statements) => self.scoped(|frame| {
                statements
                    .iter()
                    .try_for_each(|statement| frame.effect(statement))
            }),
            _ => self.effect(body),
        };
        let Err(error) = done else {
            return Ok(None);
        };
        match *error.0 {
            Stop::Continue => Ok(None),
            Stop::Break(result) => Ok(Some(result)),
            _ => Err(error),
        }
    }

    pub fn attempt(&mut self, body: &Plan, is_named: bool, handler: &Plan) -> Result {
        let error = match self.value(body) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let Some(caught) = error.caught() else {
            return Err(error);
        };
        let handled = self.scoped(|frame| {
            if is_named {
                frame.variables.push(caught);
            }
            frame.effect(handler).map(|()| Value::UNIT)
        });
        handled.map_err(|next| {
            if matches!(*next.0, Stop::Rethrow) {
                error
            } else {
                next
            }
        })
    }

    pub fn throw(&mut self, value: Option<&Plan>, span: Span) -> Error {
        let value = match value.map(|plan| self.value(plan)) {
            Some(Ok(value)) => value,
            Some(Err(error)) => return error,
            None => return Stop::Rethrow.into(),
        };
        if let Some(caught) = value.downcast::<Caught>() {
            return caught.error();
        }
        let message = match crate::library::shown(&mut self.call(span), &value) {
            Ok(text) => text.to_string(),
            Err(error) => return self.at(span)(error),
        };
        self.at(span)(Error::thrown(
            value,
            Fault::new(Code::ScriptException, message),
        ))
    }
}
