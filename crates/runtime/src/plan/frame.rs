//! Evaluates expressions and prints.

use std::rc::Rc;

use bscript_source::{Code, Fault, Span};
use rhai::Scope;
use smallvec::SmallVec;

use super::closure::call_routine;
use super::native::{check_nested, check_size};
use super::{Closure, LibraryCall, Placed, Plan, Print, Unit, Variable, bridge, iterate};
use crate::error::Stop;
use crate::output::Literal;
use crate::rendering::Rendering;
use crate::{Array, Call, Error, Markup, Result, Text, Value, ValueExt, handle};

/// `this` is kept in the scope, under a name that no variable can have.
pub const THIS: &str = "this";

/// Evaluated arguments. Few calls have more than four.
pub type Values = SmallVec<[Value; 4]>;

/// Runs `work` with enough stack for the deepest nesting that one function may have.
#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    const MIB: usize = 1 << 20;
    // Unoptimised frames are many times larger.
    let needed = if cfg!(debug_assertions) {
        32 * MIB
    } else {
        MIB
    };
    stacker::maybe_grow(needed, 8 * needed, work)
}

pub fn run(rendering: &Rc<Rendering>) -> Result<()> {
    let mut frame = Frame {
        rendering,
        unit: &rendering.unit,
        scope: &mut Scope::new(),
    };
    match with_room(|| frame.value(&rendering.unit.body)) {
        Err(error) if !matches!(*error.0, Stop::Return(_)) => Err(error),
        _ => Ok(()),
    }
}

/// A running template or function.
pub struct Frame<'a, 's, 'v> {
    pub rendering: &'a Rc<Rendering>,
    pub unit: &'a Rc<Unit>,
    pub scope: &'s mut Scope<'v>,
}

impl<'a> Frame<'a, '_, '_> {
    #[inline]
    pub fn call(&self, span: Span) -> Call<'a> {
        Call {
            rendering: self.rendering,
            unit: self.unit,
            span,
            literal: None,
        }
    }

    /// Makes a function for `map_err` that puts an error at `span`, unless it has a place.
    #[inline]
    pub fn at(&self, span: Span) -> impl Fn(Error) -> Error + use<'a> {
        let unit = self.unit;
        move |error| error.placed(|| unit.origin(span))
    }

    /// The commonest plans are evaluated in line.
    #[inline(always)]
    pub fn value(&mut self, plan: &Plan) -> Result {
        match plan {
            Plan::Constant(value) => Ok(value.clone()),
            Plan::Variable(variable) => self.read_variable(variable),
            _ => self.compound(plan),
        }
    }

    fn compound(&mut self, plan: &Plan) -> Result {
        match plan {
            Plan::Constant(_) | Plan::Variable(_) => self.value(plan),
            Plan::Text(..) | Plan::Print(_) => self.effect(plan).map(|()| Value::UNIT),
            Plan::Argument(index) => Ok(self
                .rendering
                .arguments
                .get(*index)
                .cloned()
                .unwrap_or_default()),
            Plan::Output => Ok(self.rendering.custom_output().flatten()),
            Plan::Global(name, span) => self.global(name).map_err(self.at(*span)),
            Plan::Path(path) => self.read_path(path),
            Plan::Method(method) => self.method(method),
            Plan::Function(function) => self.function(function),
            Plan::Routine(index, arguments, span) => self.routine(*index, arguments, *span),
            Plan::Closure(routine, captures) => self.closure(*routine, captures),
            Plan::Unary(unary) => {
                let (operator, operand) = &**unary;
                let operand = self.value(operand)?;
                operator
                    .unary(&mut self.call(operator.span), operand)
                    .map_err(self.at(operator.span))
            }
            Plan::Binary(binary) => {
                let (operator, left, right) = &**binary;
                let (left, right) = (self.value(left)?, self.value(right)?);
                operator
                    .binary(&mut self.call(operator.span), left, right)
                    .map_err(self.at(operator.span))
            }
            Plan::Interpolation(parts) => self.interpolate(parts),
            Plan::Array(items, span) => items
                .iter()
                .map(|item| self.item(item, *span))
                .collect::<Result<Array>>()
                .map(Value::from),
            Plan::Map(entries, span) => self.map(&entries.0, &entries.1, *span),
            Plan::Logic { stops_at, operands } => {
                for operand in operands {
                    if self.condition(operand)? == *stops_at {
                        return Ok((*stops_at).into());
                    }
                }
                Ok((!stops_at).into())
            }
            Plan::Coalesce(choices) => {
                let mut values = choices.iter().map(|choice| self.value(choice));
                values
                    .find(|value| !value.as_ref().is_ok_and(Value::is_unit))
                    .unwrap_or(Ok(Value::UNIT))
            }
            Plan::Let(declaration) => self.declare(declaration).map(|()| Value::UNIT),
            Plan::Assign(assignment) => self.assign(assignment).map(|()| Value::UNIT),
            Plan::Block(statements) => self.block(statements),
            Plan::If(branches) => {
                let (condition, then, otherwise) = &**branches;
                let taken = if self.condition(condition)? {
                    then
                } else {
                    otherwise
                };
                self.value(taken)
            }
            Plan::While(parts) => self.repeat(&parts.0, &parts.1),
            Plan::For(each) => self.each(each),
            Plan::Try(parts) => self.attempt(&parts.0, parts.1.as_ref(), &parts.2),
            Plan::Break(value) => Err(Stop::Break(self.value(value)?).into()),
            Plan::Continue => Err(Stop::Continue.into()),
            Plan::Return(value) => Err(Stop::Return(self.value(value)?).into()),
            Plan::Throw(value, span) => Err(self.throw(value.as_deref(), *span)),
            Plan::Rhai(code, span) => self.hand_to_rhai(code, *span),
            Plan::Walk(items) => self.walk(items),
            Plan::Forward(closure) => self.forward(closure),
        }
    }

    /// Runs a plan whose value is not wanted.
    #[inline(always)]
    pub fn effect(&mut self, plan: &Plan) -> Result<()> {
        match plan {
            Plan::Text(literal, site) => self.text(literal, *site),
            Plan::Print(print) => self.print(print),
            _ => self.compound(plan).map(drop),
        }
    }

    #[inline]
    pub fn condition(&mut self, condition: &Placed) -> Result<bool> {
        self.value(&condition.plan)?
            .expect_bool()
            .map_err(self.at(condition.span))
    }

    pub fn values(&mut self, plans: &[Plan]) -> Result<Values> {
        let mut values = Values::new();
        for plan in plans {
            values.push(self.value(plan)?);
        }
        Ok(values)
    }

    /// The variable's slot, which is shared if a closure has captured it.
    #[inline]
    pub fn slot(&self, variable: &Variable) -> Result<&Value> {
        let found = match variable.depth {
            Some(depth) => self
                .scope
                .iter_raw()
                .nth(self.scope.len().wrapping_sub(depth))
                .map(|(_, _, value)| value),
            None => self.scope.get(&variable.name),
        };
        found.ok_or_else(|| unbound(self.unit, variable))
    }

    #[inline]
    pub fn slot_mut(&mut self, variable: &Variable) -> Result<&mut Value> {
        let unit = self.unit;
        self.scope
            .get_mut(&variable.name)
            .ok_or_else(|| unbound(unit, variable))
    }

    #[inline]
    fn read_variable(&self, variable: &Variable) -> Result {
        let slot = self.slot(variable)?;
        if !slot.is_shared() {
            return Ok(slot.clone());
        }
        slot.read_lock::<Value>()
            .map(|inner| inner.clone())
            .ok_or_else(|| self.at(variable.span)(super::access::in_use()))
    }

    fn global(&self, name: &Text) -> Result {
        let constants = self.rendering.constants.borrow();
        let missing = || {
            Fault::new(
                Code::UnknownVariable,
                format!("there is no constant `{name}`"),
            )
            .suggest(name, constants.keys())
        };
        constants.get(name).cloned().ok_or_else(|| missing().into())
    }

    #[inline]
    fn text(&mut self, literal: &Literal, site: u32) -> Result<()> {
        let mut output = self.rendering.output.borrow_mut();
        if let Err(fault) = output.begin(&self.unit.sites, site) {
            return Err(self.at(self.unit.sites[site as usize].span)(
                (*fault).into(),
            ));
        }
        output.literal(literal);
        Ok(())
    }

    fn print(&mut self, print: &Print) -> Result<()> {
        let (rendering, unit) = (self.rendering, self.unit);
        let mut printed = Ok(());
        let mut take = |text: &str| {
            printed = rendering.print_text(&unit.sites, print.site, unit.language, text)
        };
        if let Some(mut value) = self.lend_text(&print.value, &mut take)? {
            if let Some(show) = print
                .show
                .as_ref()
                .filter(|_| !value.is_string() && value.downcast::<Markup>().is_none())
            {
                value = show
                    .call(&mut self.call(print.span), &[value])
                    .map_err(self.at(print.span))?;
            }
            printed = rendering.print(&unit.sites, print.site, unit.language, &value);
        }
        printed.map_err(self.at(print.span))
    }

    fn interpolate(&mut self, parts: &[Placed]) -> Result {
        let mut text = String::with_capacity(64);
        let mut pieces = Array::new();
        for part in parts {
            match self.lend_text(&part.plan, &mut |lent| text.push_str(lent))? {
                Some(value) if value.downcast::<Markup>().is_some() => {
                    pieces.extend([std::mem::take(&mut text).into(), value])
                }
                Some(value) => match value.as_int() {
                    Ok(number) => text.push_str(itoa::Buffer::new().format(number)),
                    Err(_) => text.push_str(&value.to_text().map_err(self.at(part.span))?),
                },
                None => {}
            }
        }
        let (text, span) = (Value::from(text), parts[0].span);
        check_size(&self.call(span), &text).map_err(self.at(span))?;
        if pieces.is_empty() {
            return Ok(text);
        }
        let is_wanted = |piece: &&Value| piece.string().is_none_or(|text| !text.is_empty());
        Markup::join(pieces.iter().chain([&text]).filter(is_wanted))
            .map(handle)
            .map_err(self.at(span))
    }

    fn item(&mut self, plan: &Plan, span: Span) -> Result {
        let item = self.value(plan)?;
        check_nested(&item).map_err(self.at(span))?;
        Ok(item)
    }

    fn map(&mut self, keys: &crate::Map, entries: &[(Text, Plan)], span: Span) -> Result {
        let mut map = keys.clone();
        for (key, plan) in entries {
            if let Some(slot) = map.get_mut(key.as_str()) {
                *slot = self.item(plan, span)?;
            }
        }
        Ok(map.into())
    }

    fn function(&mut self, function: &LibraryCall) -> Result {
        let arguments = self.values(&function.arguments)?;
        let mut call = Call {
            literal: function.literal.as_ref(),
            ..self.call(function.span)
        };
        let result = function.callee.call(&mut call, &arguments);
        result
            .and_then(|value| check_size(&call, &value).map(|()| value))
            .map_err(self.at(function.span))
    }

    fn routine(&mut self, index: usize, arguments: &[Plan], span: Span) -> Result {
        let arguments = self.values(arguments)?;
        call_routine(
            &self.call(span),
            self.unit,
            index,
            None,
            arguments.into_iter(),
        )
        .map_err(self.at(span))
    }

    fn closure(&mut self, routine: usize, captures: &[Plan]) -> Result {
        let mut capture = |plan: &Plan| match plan {
            Plan::Variable(variable) => self.slot_mut(variable).map(|slot| {
                *slot = slot.take().into_shared();
                slot.clone()
            }),
            Plan::Output => Ok(self.rendering.custom_output()),
            other => self.value(other),
        };
        let captured = captures.iter().map(&mut capture).collect::<Result<_>>()?;
        Ok(handle(Closure {
            unit: self.unit.clone(),
            routine,
            captured,
        }))
    }

    fn walk(&mut self, items: &Placed) -> Result {
        let (value, mut call) = (self.value(&items.plan)?, self.call(items.span));
        let cursor = iterate(&mut call, value).map_err(self.at(items.span))?;
        Ok(Value::from(bridge::Walk::new(&call, cursor)))
    }

    fn forward(&mut self, closure: &Closure) -> Result {
        let arguments: Values = self.scope.iter().map(|(_, _, value)| value).collect();
        closure.call(&mut self.call(self.unit.template.start()), &arguments)
    }
}

/// Only `this` can be missing: other names are checked before the script runs.
#[cold]
fn unbound(unit: &Unit, variable: &Variable) -> Error {
    let message = format!("`{}` has no value here", variable.name);
    Error::new(Code::UnknownVariable, message).placed(|| unit.origin(variable.span))
}
