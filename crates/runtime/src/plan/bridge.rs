//! Rhai itself: its engine, and the way into its evaluator and back.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use bscript_source::{Code, Span, limits};
use rhai::packages::{Package, StandardPackage};
use rhai::{
    Caches, CustomExpr, Engine, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, Position,
    Token,
};

use super::frame::Frame;
use super::parse::{in_house_style, offset};
use super::variables::Slots;
use super::{Plan, Unit};
use crate::error::Stop;
use crate::rendering::Rendering;
use crate::value::Handle;
use crate::{Call, Cursor, Error, Result, Value, ValueExt};

/// The custom syntax under which a plan sits in Rhai's tree. No script can spell it.
const PLAN_SYNTAX: &str = "plan node";

/// Rhai's parser counts about this many levels for each bracket or block.
const LEVELS_PER_NESTING: usize = 4;

/// Words that Rhai reserves without using them. `var` and `null` stay reserved: they mark C#.
const FREED_WORDS: &[&str] = &[
    "async",
    "await",
    "case",
    "default",
    "exit",
    "go",
    "goto",
    "is",
    "match",
    "module",
    "new",
    "nil",
    "package",
    "protected",
    "public",
    "shared",
    "spawn",
    "static",
    "super",
    "sync",
    "thread",
    "use",
    "void",
    "with",
    "yield",
];

pub struct Interpreter {
    pub engine: Engine,
    /// For calls of Rhai's functions that run no script code.
    pub idle_state: GlobalRuntimeState,
}

impl Interpreter {
    pub fn of_this_thread() -> Rc<Interpreter> {
        thread_local!(static INTERPRETER: Rc<Interpreter> = Rc::new(Interpreter::new()));
        INTERPRETER.with(Rc::clone)
    }

    /// Rhai's limits on size stay off: they walk a whole array at each `push`. Plans check sizes.
    fn new() -> Interpreter {
        let mut engine = Engine::new_raw();
        engine.register_global_module(StandardPackage::new().as_shared_module());
        engine.set_optimization_level(rhai::OptimizationLevel::None);
        let depth = limits::SCRIPT_NESTING * LEVELS_PER_NESTING;
        engine
            .set_max_expr_depths(depth, depth)
            .set_max_call_levels(limits::CALL_DEPTH);
        #[allow(
            deprecated,
            reason = "Rhai marks the hook as volatile in this way, and its version is pinned"
        )]
        engine.on_parse_token(|token, _, _| match token {
            Token::Reserved(word) if FREED_WORDS.contains(&word.as_str()) => {
                Token::Identifier(word)
            }
            token => token,
        });
        engine.register_custom_syntax_with_state_raw(
            PLAN_SYNTAX,
            |_, _, _| Ok(None),
            true,
            |context, _, plan| enter(context, plan),
        );
        engine.register_iterator_result::<Walk, Value>();

        // Rhai's own functions meet handles inside arrays and maps.
        engine.register_type_with_name::<Handle>("object");
        let value = |handle: Handle| Value::from(handle);
        engine.register_fn("==", move |left: Handle, right: Value| {
            value(left).equals(&right)
        });
        engine.register_fn("==", move |left: Value, right: Handle| {
            left.equals(&value(right))
        });
        for name in ["to_string", "to_debug"] {
            engine.register_fn(name, move |handle: Handle| {
                let handle = value(handle);
                handle.to_text().unwrap_or_else(|_| handle.kind().into())
            });
        }
        Interpreter {
            idle_state: engine.new_global_runtime_state(),
            engine,
        }
    }

    /// The items of what only Rhai can walk: characters, bytes, a range with a step.
    pub fn collect(&self, items: Value) -> Result<crate::Array> {
        const SCRIPT: &str =
            "let all = []; for item in items { if all.len > most { break; } all.push(item); } all";
        let mut scope = rhai::Scope::new();
        scope
            .push_dynamic("items", items.clone())
            .push("most", limits::COLLECTION_ITEMS as i64);
        match self
            .engine
            .eval_with_scope::<crate::Array>(&mut scope, SCRIPT)
        {
            Ok(all) => super::check_count(all.len()).map(|()| all),
            Err(_) => Err(items.mismatch("a list")),
        }
    }
}

/// Who is running, for the plans inside code that Rhai evaluates.
#[derive(Clone)]
struct Runner {
    rendering: Rc<Rendering>,
    unit: Rc<Unit>,
    /// The variables of the frame that is waiting for Rhai.
    slots: Rc<Cell<Slots>>,
}

impl Runner {
    fn of(call: &Call) -> Runner {
        Runner {
            rendering: call.rendering.clone(),
            unit: call.unit.clone(),
            slots: Rc::default(),
        }
    }
}

/// The state in which Rhai evaluates code that may hold plans.
pub fn state_for(call: &Call) -> GlobalRuntimeState {
    let mut state = call.unit.interpreter.engine.new_global_runtime_state();
    state.tag = Value::from(Runner::of(call));
    state
}

/// A plan as a node of Rhai's tree.
pub fn embed(plan: Plan, position: Position) -> Expr {
    let node = CustomExpr {
        inputs: Default::default(),
        tokens: [PLAN_SYNTAX.into()].into_iter().collect(),
        state: Value::from(Rc::new(plan)),
        scope_may_be_changed: true,
        self_terminated: true,
    };
    Expr::Custom(node.into(), position)
}

/// Rhai has reached an embedded plan. What Rhai's scope holds, a loop's variables or a closure's
/// arguments, are that plan's newest variables.
fn enter(
    context: &mut EvalContext,
    plan: &Value,
) -> std::result::Result<Value, Box<EvalAltResult>> {
    let (runner, plan) = (
        context.tag().clone_cast::<Runner>(),
        plan.clone_cast::<Rc<Plan>>(),
    );
    let (scope, mut slots) = (context.scope_mut(), runner.slots.take());
    let outer = slots.len();
    slots.extend(scope.iter_raw().map(|(.., value)| value.clone()));
    let mut frame = Frame::new(&runner.rendering, &runner.unit);
    *frame.variables.slots() = slots;
    let result = runner
        .rendering
        .session
        .budget
        .tick()
        .and_then(|()| frame.value(&plan));
    let mut slots = std::mem::take(frame.variables.slots());
    let names: Vec<_> = scope.iter_raw().map(|(name, ..)| name.to_owned()).collect();
    for (name, value) in names.iter().zip(slots.drain(outer..)) {
        // A closure may have captured it, and must see the loop's next item.
        if let Some(slot) = scope.get_mut(name) {
            *slot = value;
        }
    }
    runner.slots.set(slots);
    result.map_err(into_rhai)
}

impl Frame<'_> {
    pub fn hand_to_rhai(&mut self, code: &Expr, span: Span) -> Result {
        let (mut state, mut caches, mut scope) = (
            state_for(&self.call(span)),
            Caches::new(),
            rhai::Scope::new(),
        );
        let waiting = state.tag.clone_cast::<Runner>().slots;
        waiting.set(std::mem::take(self.variables.slots()));
        let mut context = EvalContext::new(
            &self.unit.interpreter.engine,
            &mut state,
            &mut caches,
            &mut scope,
            None,
        );
        let result = context.eval_expression_tree(&code.into());
        *self.variables.slots() = waiting.take();
        result.map_err(|error| {
            let code = &self.unit.template.code;
            let found = (!error.position().is_none())
                .then(|| code.span(offset(code, error.position())))
                .flatten();
            from_rhai(*error).placed(|| self.unit.origin(found.unwrap_or(span)))
        })
    }
}

/// Carries an error through Rhai untouched.
#[derive(Debug)]
struct InTransit(Error);

impl fmt::Display for InTransit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fault().map_or(Ok(()), |fault| fault.fmt(f))
    }
}

impl std::error::Error for InTransit {}

fn into_rhai(error: Error) -> Box<EvalAltResult> {
    Box::new(match *error.0 {
        Stop::Break(value) => EvalAltResult::LoopBreak(true, value, Position::NONE),
        Stop::Continue => EvalAltResult::LoopBreak(false, Value::UNIT, Position::NONE),
        stop => EvalAltResult::ErrorSystem(String::new(), Box::new(InTransit(stop.into()))),
    })
}

#[cold]
pub fn from_rhai(mut error: EvalAltResult) -> Error {
    use EvalAltResult as Rhai;
    let code = match error {
        Rhai::ErrorInFunctionCall(_, _, inner, _) => return from_rhai(*inner),
        Rhai::LoopBreak(true, value, _) => return Stop::Break(value).into(),
        Rhai::LoopBreak(false, ..) => return Stop::Continue.into(),
        Rhai::ErrorSystem(_, cause) => {
            return cause.downcast::<InTransit>().map_or_else(
                |other| Error::new(Code::ScriptException, other.to_string()),
                |own| own.0,
            );
        }
        Rhai::ErrorArrayBounds(..)
        | Rhai::ErrorStringBounds(..)
        | Rhai::ErrorBitFieldBounds(..) => Code::OutOfRange,
        Rhai::ErrorArithmetic(..) => Code::Arithmetic,
        Rhai::ErrorFunctionNotFound(..) => Code::UnknownFunction,
        Rhai::ErrorDotExpr(..) | Rhai::ErrorPropertyNotFound(..) => Code::UnknownMember,
        Rhai::ErrorStackOverflow(_) | Rhai::ErrorDataTooLarge(..) => Code::Limit,
        Rhai::ErrorMismatchDataType(..)
        | Rhai::ErrorMismatchOutputType(..)
        | Rhai::ErrorIndexingType(..) => Code::WrongType,
        _ => Code::ScriptException,
    };
    Error::new(code, in_house_style(&error.clear_position().to_string()))
}

/// A cursor in the form that Rhai's `for` takes.
#[derive(Clone)]
pub struct Walk {
    cursor: Rc<RefCell<Box<dyn Cursor>>>,
    runner: Runner,
    span: Span,
}

impl Walk {
    pub fn new(call: &Call, cursor: Box<dyn Cursor>) -> Walk {
        let runner = Runner::of(call);
        Walk {
            cursor: Rc::new(RefCell::new(cursor)),
            runner,
            span: call.span,
        }
    }
}

impl Iterator for Walk {
    type Item = std::result::Result<Value, Box<EvalAltResult>>;

    fn next(&mut self) -> Option<Self::Item> {
        let Runner {
            rendering, unit, ..
        } = &self.runner;
        let mut call = Call {
            rendering,
            unit,
            span: self.span,
            literal: None,
        };
        let item = self.cursor.borrow_mut().next(&mut call);
        item.map_err(|error| into_rhai(error.placed(|| unit.origin(self.span))))
            .transpose()
    }
}
