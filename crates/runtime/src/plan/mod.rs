//! Runs Rhai code, with the common steps taken from Rust.
//!
//! Rhai parses the code, keeps the variables in its scope, and supplies every operator and its
//! standard functions. Its tree walker, though, makes one dynamic call for each piece of text and
//! each field, and is six times slower than a template engine. So the syntax tree becomes a tree
//! of *plans*, in which calls are resolved once and fields are printed without a copy.
//!
//! A plan can hand a statement to Rhai, and that statement can hold plans again, as custom syntax.
//! `switch` and `do` always run that way. With fast paths off, so does all control flow: tests
//! run every case both ways.

mod access;
mod bridge;
mod build;
mod build_calls;
mod closure;
mod flow;
mod frame;
mod method;
mod native;
mod operator;
mod unit;

use bscript_source::Span;

pub(crate) use access::{get, index, items, iterate};
pub(crate) use bridge::parse;
pub(crate) use closure::Closure;
pub(crate) use frame::{run, with_room};
pub(crate) use method::method_of;
pub(crate) use unit::{Unit, unit};

use crate::function::Callee;
use crate::output::Literal;
use crate::{Map, Name, Text, Value};
use method::Method;
use operator::Operator;

enum Plan {
    Constant(Value),
    /// The template's own text, and its site.
    Text(Box<Literal>, u32),
    Print(Box<Print>),
    Variable(Variable),
    /// The value of the property with this index.
    Argument(usize),
    /// The template's `output` map.
    Output,
    /// `global::NAME`.
    Global(Text, Span),
    Path(Box<Path>),
    Method(Box<Method>),
    Function(Box<LibraryCall>),
    /// A call of the script's own function with this index.
    Routine(usize, Box<[Plan]>, Span),
    /// Makes a closure of a routine and the variables that it captures.
    Closure(usize, Box<[Plan]>),
    Unary(Box<(Operator, Plan)>),
    Binary(Box<(Operator, Plan, Plan)>),
    Interpolation(Box<[Placed]>),
    Array(Box<[Plan]>, Span),
    /// A map with its keys already in it, and the plans for their values.
    Map(Box<(Map, Vec<(Text, Plan)>)>, Span),
    /// `&&` stops at the first `false`, `||` at the first `true`.
    Logic {
        stops_at: bool,
        operands: Box<[Placed]>,
    },
    Coalesce(Box<[Plan]>),
    Let(Box<Let>),
    Assign(Box<Assign>),
    Block(Box<[Plan]>),
    If(Box<(Placed, Plan, Plan)>),
    While(Box<(Placed, Plan)>),
    For(Box<For>),
    /// The body, the name for what is caught, and the handler.
    Try(Box<(Plan, Option<Text>, Plan)>),
    Break(Box<Plan>),
    Continue,
    Return(Box<Plan>),
    Throw(Option<Box<Plan>>, Span),
    /// Left to Rhai.
    Rhai(Box<rhai::Expr>, Span),
    /// Gives what Rhai's own `for` can walk.
    Walk(Box<Placed>),
    /// The body of a Rhai function that stands in for a closure.
    Forward(Closure),
}

/// A plan whose value can be at fault.
struct Placed {
    plan: Plan,
    span: Span,
}

struct Print {
    value: Plan,
    site: u32,
    /// The language's own way to make text of what is not a string.
    show: Option<Callee>,
    span: Span,
}

struct Variable {
    name: Text,
    /// Its distance from the end of the scope, where Rhai's parser knows it.
    depth: Option<usize>,
    span: Span,
}

/// `base.field[key]...`, which can be read or changed where it lies.
struct Path {
    base: Plan,
    steps: Vec<Step>,
    /// It stands before `??`, so a key that a map lacks gives `()`.
    is_lenient: bool,
}

struct Step {
    key: Key,
    /// It comes at or after a `?.`, so `()` passes through it.
    is_optional: bool,
    span: Span,
}

enum Key {
    Field(Name),
    Index(Plan),
}

struct LibraryCall {
    callee: Callee,
    arguments: Box<[Plan]>,
    literal: Option<Name>,
    span: Span,
}

struct Let {
    name: Text,
    value: Plan,
    /// It shadows a variable of the same block, whose slot Rhai's parser expects it to take.
    reuses_slot: bool,
    is_global: bool,
}

struct Assign {
    target: Path,
    /// The `+=` and its `+`.
    operators: Option<(Operator, Operator)>,
    value: Plan,
    span: Span,
}

struct For {
    item: Text,
    counter: Option<Text>,
    items: Placed,
    body: Plan,
}

/// A function or closure of the script.
struct Routine {
    name: Text,
    /// A closure's captured variables come first.
    parameters: Vec<Text>,
    uses_this: bool,
    body: Plan,
}
