//! Blocks, declarations, loops and exceptions.

use bscript_source::{Code, Fault, Span};

use super::frame::Frame;
use super::{For, Let, Placed, Plan, access, iterate};
use crate::error::Stop;
use crate::{Caught, Error, Result, Text, Value, ValueExt};

impl Frame<'_, '_, '_> {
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
    fn scoped(&mut self, work: impl FnOnce(&mut Self) -> Result) -> Result {
        let variables = self.scope.len();
        let result = work(self);
        if self.scope.len() > variables {
            self.scope.rewind(variables);
        }
        result
    }

    pub fn declare(&mut self, declaration: &Let) -> Result<()> {
        let Let {
            name,
            reuses_slot,
            is_global,
            ..
        } = declaration;
        let value = self.value(&declaration.value)?;
        if *is_global {
            self.rendering
                .constants
                .borrow_mut()
                .insert(name.clone(), value.clone());
        }
        match reuses_slot.then(|| self.scope.get_mut(name)).flatten() {
            Some(slot) => *slot = value,
            None => _ = self.scope.push_dynamic(name.as_str(), value),
        }
        Ok(())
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
            for name in each.counter.iter().chain([&each.item]) {
                frame.scope.push_dynamic(name.as_str(), Value::UNIT);
            }
            let mut position = 0;
            while let Some(item) = cursor.next(&mut call).map_err(frame.at(span))? {
                frame
                    .set_loop_variable(&each.item, item)
                    .map_err(frame.at(span))?;
                if let Some(counter) = &each.counter {
                    frame
                        .set_loop_variable(counter, Value::from_int(position))
                        .map_err(frame.at(span))?;
                    position += 1;
                }
                if let Some(result) = frame.round(&each.body, span)? {
                    return Ok(result);
                }
            }
            Ok(Value::UNIT)
        })
    }

    #[inline]
    fn set_loop_variable(&mut self, name: &str, value: Value) -> Result<()> {
        self.scope
            .get_mut(name)
            .map_or(Ok(()), |slot| access::overwrite(slot, value))
    }

    /// Runs a loop's body once, and gives the loop's result if it is to stop.
    #[inline]
    fn round(&mut self, body: &Plan, span: Span) -> Result<Option<Value>> {
        self.rendering
            .session
            .budget
            .tick()
            .map_err(self.at(span))?;
        let Err(error) = self.effect(body) else {
            return Ok(None);
        };
        match *error.0 {
            Stop::Continue => Ok(None),
            Stop::Break(result) => Ok(Some(result)),
            _ => Err(error),
        }
    }

    pub fn attempt(&mut self, body: &Plan, name: Option<&Text>, handler: &Plan) -> Result {
        let error = match self.value(body) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let Some(caught) = error.caught() else {
            return Err(error);
        };
        let handled = self.scoped(|frame| {
            if let Some(name) = name {
                frame.scope.push_dynamic(name.as_str(), caught);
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
        let message = value
            .to_text()
            .map_or_else(|_| value.to_string(), |text| text.to_string());
        self.at(span)(Error::thrown(
            value,
            Fault::new(Code::ScriptException, message),
        ))
    }
}
