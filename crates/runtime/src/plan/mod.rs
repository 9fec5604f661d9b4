//! Runs Rhai code, with the common steps taken from Rust.
//!
//! Rhai parses the code, and supplies its values, every operator and the standard
//! functions. Its tree walker, though, makes one dynamic call for each piece of text and
//! each field, and is six times slower than a template engine. So the syntax tree becomes a tree
//! of *plans*, in which calls are resolved once and fields are printed without a copy.
//!
//! A plan can hand a statement to Rhai, and that statement can hold plans again, as custom syntax.
//! `switch` and `do` always run that way. With fast paths off, so does all control flow: tests
//! run every case both ways.

mod bridge;
mod build;
mod build_calls;
mod change;
mod closure;
mod flow;
mod frame;
mod iterate;
mod method;
mod native;
mod operator;
mod parse;
mod peek;
mod print;
mod read;
mod size;
mod unit;
mod variables;

use bscript_source::Span;

pub(crate) use closure::Closure;
pub(crate) use frame::{run, with_room};
pub(crate) use iterate::{array_of, check_count, items, iterate};
pub(crate) use method::method_of;
pub(crate) use parse::parse;
pub(crate) use read::{get, index};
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
    Join(Box<Join>),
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
    /// The body, whether the handler names what is caught, and the handler.
    Try(Box<(Plan, bool, Plan)>),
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

/// An interpolated string, or a sum that starts with a string. It has at least one part.
struct Join {
    parts: Vec<Placed>,
    /// As for [`Print`].
    show: Option<Callee>,
}

struct Variable {
    slot: usize,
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
    /// It is the language's word for the length of a list.
    is_count: bool,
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
    /// The slot of the first argument, if that is a variable which the others cannot change.
    first_slot: Option<usize>,
    span: Span,
}

struct Let {
    value: Plan,
    /// Its name, if it is a top-level constant.
    global: Option<Text>,
}

struct Assign {
    target: Path,
    /// The `+=` and its `+`.
    operators: Option<(Operator, Operator)>,
    value: Plan,
    span: Span,
}

struct For {
    has_counter: bool,
    items: Placed,
    body: Plan,
}

/// A function or closure of the script.
struct Routine {
    name: Text,
    /// A closure's captured variables come first.
    parameter_count: usize,
    /// Where it first uses `this`.
    this: Option<Span>,
    body: Plan,
}
