//! Calls of the script's own functions and closures.

use std::rc::Rc;

use bscript_source::{Code, Fault, limits};
use rhai::{
    FnAccess, FnPtr, GlobalRuntimeState, Module, Position, ScriptFuncDef, ScriptFuncPayload, Stmt,
    StmtBlock,
};

use super::frame::{Frame, with_room};
use super::variables::THIS;
use super::{Plan, Unit, bridge};
use crate::error::Stop;
use crate::{Call, Error, Function, Object, Result, Scalar, Value, ValueExt, handle};

/// A routine, with the values of its first parameters.
#[derive(Clone)]
pub struct Closure {
    pub(super) unit: Rc<Unit>,
    pub(super) routine: usize,
    pub(super) captured: Vec<Value>,
}

impl Closure {
    pub fn arity(&self) -> usize {
        self.unit.routines[self.routine]
            .parameter_count
            .saturating_sub(self.captured.len())
    }

    #[inline]
    pub fn call(&self, call: &mut Call, arguments: &[Value]) -> Result {
        self.call_on(call, None, arguments)
    }

    /// The short cut for a test that only reads, such as `|c| !c.nullable`.
    #[inline]
    pub fn peek_test(&self, call: &Call, item: &Value) -> Option<bool> {
        let (frame, body) = self.reading(call, item)?;
        match frame.peek(body)? {
            Scalar::Bool(verdict) => Some(verdict),
            Scalar::Int(_) => None,
        }
    }

    /// The short cut for a key that only reads a field, such as `|c| c.name`.
    #[inline]
    pub fn peek_key(&self, call: &Call, item: &Value) -> Result<Option<Value>> {
        match self.reading(call, item) {
            Some((frame, Plan::Path(path))) => frame.read_field(path),
            _ => Ok(None),
        }
    }

    /// A frame and the body, if it is a function of `item` alone.
    #[inline(always)]
    fn reading<'a>(&'a self, call: &Call<'a>, item: &'a Value) -> Option<(Frame<'a>, &'a Plan)> {
        let routine = &self.unit.routines[self.routine];
        let is_plain =
            routine.parameter_count == 1 && self.captured.is_empty() && routine.this.is_none();
        (is_plain && self.unit.has_fast_paths).then(|| {
            let mut frame = Frame::new(call.rendering, &self.unit);
            frame.variables.lend_only(std::slice::from_ref(item));
            (frame, &routine.body)
        })
    }

    pub(super) fn call_on(
        &self,
        call: &mut Call,
        this: Option<&mut Value>,
        arguments: &[Value],
    ) -> Result {
        if self.captured.len() + arguments.len() != self.unit.routines[self.routine].parameter_count
        {
            let message = format!(
                "the function takes {} arguments, and is called with {}",
                self.arity(),
                arguments.len()
            );
            return Err(Error::new(Code::BadArgument, message));
        }
        call_routine(
            call,
            &self.unit,
            self.routine,
            this,
            self.captured.iter().cloned(),
            arguments,
        )
    }

    /// A function pointer by which one of Rhai's own functions can call this closure.
    pub(super) fn lend_to_rhai(&self, state: &mut GlobalRuntimeState) -> Value {
        let name = format!("closure{}", state.lib.len());
        let body = Stmt::Expr(bridge::embed(Plan::Forward(self.clone()), Position::NONE).into());
        let mut module = Module::new();
        module.set_script_fn(ScriptFuncDef {
            body: ScriptFuncPayload::Statements(StmtBlock::new(
                [body],
                Position::NONE,
                Position::NONE,
            )),
            name: name.as_str().into(),
            access: FnAccess::Public,
            this_type: None,
            params: (0..self.arity()).map(|_| "argument".into()).collect(),
        });
        state.lib.push(module.into());
        FnPtr::new(name).map(Value::from).unwrap_or_default()
    }
}

/// The routine's arguments are `given`, then `lent`.
#[inline]
pub(super) fn call_routine(
    call: &Call,
    unit: &Rc<Unit>,
    index: usize,
    this: Option<&mut Value>,
    given: impl IntoIterator<Item = Value>,
    lent: &[Value],
) -> Result {
    let (session, routine) = (call.session(), &unit.routines[index]);
    session.budget.tick()?;
    let depth = session.call_depth.get();
    if depth >= limits::CALL_DEPTH {
        let fault: Fault = limits::exceeded("functions call one another", limits::CALL_DEPTH);
        return Err(fault
            .hint("a function that calls itself needs a case in which it stops")
            .into());
    }
    if let (Some(span), None) = (routine.this, &this) {
        let fault = Error::new(Code::UnknownVariable, "`this` has no value here");
        return Err(fault
            .placed(|| unit.origin(span))
            .through(call.unit.origin(call.span)));
    }
    let mut this = this.filter(|_| routine.this.is_some());
    let mut frame = Frame::new(call.rendering, unit);
    frame
        .variables
        .push(this.as_mut().map_or(Value::UNIT, |this| this.take()));
    given
        .into_iter()
        .for_each(|value| frame.variables.push(value));
    frame.variables.lend(lent);
    if let (None, Some(scalar)) = (&this, frame.peek(&routine.body)) {
        return Ok(scalar.into());
    }
    session.call_depth.set(depth + 1);
    let result = with_room(|| frame.value(&routine.body));
    session.call_depth.set(depth);
    if let Some(this) = this {
        *this = frame.variables.get_mut(THIS).take();
    }
    let Err(error) = result else { return result };
    match *error.0 {
        Stop::Return(value) => Ok(value),
        // Where a closure is called from is seldom news; the caller of a named function is.
        stop if routine.name.is_empty() => Err(stop.into()),
        stop => Err(Error::from(stop).through(call.unit.origin(call.span))),
    }
}

impl Object for Closure {
    fn type_name(&self) -> &str {
        "function"
    }

    fn methods(&self) -> &'static [Function] {
        static METHODS: &[Function] = &[
            Function::new(
                &["call"],
                "function, ...arguments",
                "Calls it.",
                |call, given| call.invoke(&given[0], &given[1..]),
            ),
            Function::new(
                &["curry"],
                "function, ...arguments",
                "Fixes its first arguments.",
                |_, given| {
                    let closure = given[0]
                        .downcast::<Closure>()
                        .ok_or_else(|| given[0].mismatch("a function"))?;
                    let mut curried = Closure::clone(&closure);
                    curried.captured.extend_from_slice(&given[1..]);
                    Ok(handle(curried))
                },
            ),
        ];
        METHODS
    }
}
