//! Evaluates expressions.

use std::rc::Rc;

use bscript_source::{Code, Fault, Span};
use smallvec::SmallVec;

use super::closure::call_routine;
use super::size::{check_nested, check_result};
use super::variables::Variables;
use super::{Closure, LibraryCall, Placed, Plan, Unit, Variable, bridge, iterate};
use crate::error::Stop;
use crate::rendering::Rendering;
use crate::{Array, Call, Error, Result, Scalar, Text, Value, ValueExt, handle};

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
    let mut frame = Frame::new(rendering, &rendering.unit);
    frame.variables.push(Value::UNIT);
    match with_room(|| frame.value(&rendering.unit.body)) {
        Err(error) if !matches!(*error.0, Stop::Return(_)) => Err(error),
        _ => Ok(()),
    }
}

/// A running template or function.
pub struct Frame<'a> {
    pub rendering: &'a Rc<Rendering>,
    pub unit: &'a Rc<Unit>,
    pub variables: Variables<'a>,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn new(rendering: &'a Rc<Rendering>, unit: &'a Rc<Unit>) -> Frame<'a> {
        let variables = Variables::default();
        Frame {
            rendering,
            unit,
            variables,
        }
    }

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

    /// Keeps the common plans apart from the rest, whose large frame costs at every entry.
    fn compound(&mut self, plan: &Plan) -> Result {
        if matches!(
            plan,
            Plan::Unary(_) | Plan::Binary(_) | Plan::Method(_) | Plan::Function(_)
        ) && let Some(scalar) = self.peek(plan)
        {
            return Ok(scalar.into());
        }
        match plan {
            Plan::Path(path) => self.read_path(path),
            Plan::Method(method) => self.method(method),
            Plan::Function(function) => self.function(function),
            Plan::Binary(binary) => self.binary(&binary.0, &binary.1, &binary.2),
            Plan::Block(statements) => self.block(statements),
            _ => self.uncommon(plan),
        }
    }

    #[inline(never)]
    fn binary(&mut self, operator: &super::Operator, left: &Plan, right: &Plan) -> Result {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let result = operator.binary(&mut self.call(operator.span), left, right);
        result.map_err(self.at(operator.span))
    }

    #[inline(never)]
    fn uncommon(&mut self, plan: &Plan) -> Result {
        match plan {
            Plan::Constant(_)
            | Plan::Variable(_)
            | Plan::Path(_)
            | Plan::Method(_)
            | Plan::Function(_)
            | Plan::Binary(_)
            | Plan::Block(_) => self.value(plan),
            Plan::Text(..) | Plan::Print(_) | Plan::Assign(_) => {
                self.effect(plan).map(|()| Value::UNIT)
            }
            Plan::Argument(index) => Ok(self
                .rendering
                .arguments
                .get(*index)
                .cloned()
                .unwrap_or_default()),
            Plan::Output => Ok(self.rendering.custom_output().flatten()),
            Plan::Global(name, span) => self.global(name).map_err(self.at(*span)),
            Plan::Routine(index, arguments, span) => self.routine(*index, arguments, *span),
            Plan::Closure(routine, captures) => self.closure(*routine, captures),
            Plan::Unary(unary) => {
                let (operator, operand) = &**unary;
                let operand = self.value(operand)?;
                operator
                    .unary(&mut self.call(operator.span), operand)
                    .map_err(self.at(operator.span))
            }
            Plan::Join(join) => self.join(join),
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
            Plan::If(branches) => {
                let taken = self.branch(branches)?;
                self.value(taken)
            }
            Plan::While(parts) => self.repeat(&parts.0, &parts.1),
            Plan::For(each) => self.each(each),
            Plan::Try(parts) => self.attempt(&parts.0, parts.1, &parts.2),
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
            Plan::Assign(assignment) => self.assign(assignment),
            _ => self.compound(plan).map(drop),
        }
    }

    #[inline]
    pub fn condition(&mut self, condition: &Placed) -> Result<bool> {
        if let Some(Scalar::Bool(holds)) = self.peek(&condition.plan) {
            return Ok(holds);
        }
        self.value(&condition.plan)?
            .expect_bool()
            .map_err(self.at(condition.span))
    }

    #[inline(always)]
    pub fn push_values(&mut self, values: &mut Values, plans: &[Plan]) -> Result<()> {
        for plan in plans {
            values.push(self.value(plan)?);
        }
        Ok(())
    }

    #[inline]
    fn read_variable(&self, variable: &Variable) -> Result {
        let slot = self.variables.get(variable.slot);
        if !slot.is_shared() {
            return Ok(slot.clone());
        }
        slot.read_lock::<Value>()
            .map(|inner| inner.clone())
            .ok_or_else(|| self.at(variable.span)(super::change::in_use()))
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

    #[inline(never)]
    fn function(&mut self, function: &LibraryCall) -> Result {
        let mut call = Call {
            literal: function.literal.as_ref(),
            ..self.call(function.span)
        };
        let result = match function.first_slot {
            Some(slot) => {
                let mut arguments = Values::new();
                arguments.push(Value::UNIT);
                self.push_values(&mut arguments, &function.arguments[1..])?;
                self.lending(slot, &function.arguments[0], &mut arguments, |arguments| {
                    function.callee.call(&mut call, arguments)
                })
            }
            None => {
                let mut arguments = Values::new();
                self.push_values(&mut arguments, &function.arguments)?;
                function.callee.call(&mut call, &arguments)
            }
        };
        result
            .and_then(|value| check_result(&call, &value).map(|()| value))
            .map_err(self.at(function.span))
    }

    /// Runs `work` with a variable's value in `arguments[0]`, uncopied if nothing else can see it.
    #[inline]
    fn lending(
        &mut self,
        slot: usize,
        variable: &Plan,
        arguments: &mut [Value],
        work: impl FnOnce(&[Value]) -> Result,
    ) -> Result {
        let value = self.variables.get(slot);
        if arguments.len() == 1 && !value.is_shared() {
            return work(std::slice::from_ref(value));
        }
        if value.is_shared() || self.variables.is_lent(slot) {
            arguments[0] = self.value(variable)?;
            return work(arguments);
        }
        std::mem::swap(self.variables.get_mut(slot), &mut arguments[0]);
        let result = work(arguments);
        std::mem::swap(self.variables.get_mut(slot), &mut arguments[0]);
        result
    }

    fn routine(&mut self, index: usize, arguments: &[Plan], span: Span) -> Result {
        let mut values = Values::new();
        self.push_values(&mut values, arguments)?;
        call_routine(&self.call(span), self.unit, index, None, values, &[]).map_err(self.at(span))
    }

    fn closure(&mut self, routine: usize, captures: &[Plan]) -> Result {
        let mut capture = |plan: &Plan| match plan {
            Plan::Variable(variable) => {
                let slot = self.variables.get_mut(variable.slot);
                *slot = slot.take().into_shared();
                Ok(slot.clone())
            }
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
        let mut call = self.call(self.unit.template.start());
        closure.call(&mut call, self.variables.slots())
    }
}
