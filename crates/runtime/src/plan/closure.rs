//! Calls of the script's own functions and closures.

use std::rc::Rc;

use bscript_source::{Code, Fault, limits};
use rhai::{
    FnAccess, FnPtr, GlobalRuntimeState, Module, Position, Scope, ScriptFuncDef, ScriptFuncPayload,
    Stmt, StmtBlock,
};

use super::frame::{Frame, THIS, with_room};
use super::{Plan, Unit, bridge};
use crate::error::Stop;
use crate::{Call, Error, Function, Object, Result, Value, ValueExt, handle};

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
            .parameters
            .len()
            .saturating_sub(self.captured.len())
    }

    pub fn call(&self, call: &mut Call, arguments: &[Value]) -> Result {
        self.call_on(call, None, arguments)
    }

    pub(super) fn call_on(
        &self,
        call: &mut Call,
        this: Option<&mut Value>,
        arguments: &[Value],
    ) -> Result {
        if self.captured.len() + arguments.len()
            != self.unit.routines[self.routine].parameters.len()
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
            self.captured.iter().chain(arguments).cloned(),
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

pub(super) fn call_routine(
    call: &Call,
    unit: &Rc<Unit>,
    index: usize,
    this: Option<&mut Value>,
    arguments: impl Iterator<Item = Value>,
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
    let mut scope = session
        .spare_scopes
        .borrow_mut()
        .pop()
        .unwrap_or_else(Scope::new);
    let mut this = this.filter(|_| routine.uses_this);
    if let Some(this) = &mut this {
        scope.push_dynamic(THIS, this.take());
    }
    for (name, value) in routine.parameters.iter().zip(arguments) {
        scope.push_dynamic(name.as_str(), value);
    }
    session.call_depth.set(depth + 1);
    let result = with_room(|| {
        Frame {
            rendering: call.rendering,
            unit,
            scope: &mut scope,
        }
        .value(&routine.body)
    });
    session.call_depth.set(depth);
    if let (Some(this), Some(changed)) = (this, scope.get_mut(THIS)) {
        *this = changed.take();
    }
    scope.rewind(0);
    session.spare_scopes.borrow_mut().push(scope);
    result.or_else(|error| match *error.0 {
        Stop::Return(value) => Ok(value),
        // Where a closure is called from is seldom news; the caller of a named function is.
        stop if routine.name.is_empty() => Err(stop.into()),
        stop => Err(Error::from(stop).through(call.unit.origin(call.span))),
    })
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
                    Ok(handle(Closure {
                        captured: [&closure.captured, &given[1..]].concat(),
                        ..Closure::clone(&closure)
                    }))
                },
            ),
        ];
        METHODS
    }
}
