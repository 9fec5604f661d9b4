//! The contract between lowered code and the library that it calls.
//!
//! # Values
//!
//! Every value knows its own type, so operators and members dispatch as the program runs.
//!
//! | C# | Value |
//! |---|---|
//! | `null`, `bool`, `char`, `string`, `double` | Rhai's `()`, boolean, character, string, float |
//! | `int` | Rhai's integer. One from outside C# that does not fit 32 bits counts as a `long`. |
//! | other numbers, enums, dates, GUIDs | The library's choice; made only by intrinsics |
//! | `T?` | `()` or the plain value |
//! | delegates | Rhai closures |
//! | everything else | A shared handle. Rhai's arrays and maps only carry lists of arguments. |
//!
//! A *type* argument is a string that holds the .NET name, with no namespace and no type
//! arguments (`"Int32"`, `"List"`, `"Array"`, `"Object"`, a script's `"Column"`), followed by `?`
//! if it is nullable. For a script's own enum it is the value that `__enum` returned.
//!
//! # Intrinsics
//!
//! | Call | Does |
//! |---|---|
//! | `__add __sub __mul __div __rem __and __or __xor __shl __shr` `(a, b)` | C#'s operator: promotion, 32-bit wrapping, lifting over null, concatenation, enums, dates |
//! | `__eq __ne __lt __le __gt __ge` `(a, b)` | Likewise. `__eq` compares strings and value types by value, the rest by identity. |
//! | `__same(a, b)` | `==` on two `object`s: as `__eq`, but boxed value types differ |
//! | `__neg(a)`, `__not(a)`, `__complement(a)` | `-`, `!` (lifted), `~` |
//! | `__step(a, 1 or -1)` | `++` and `--`: keeps the type of `a` |
//! | `__checked("+" "-" "*", a, b)`, `__checked_cast(a, type)` | The same, throwing on overflow |
//! | `__number("19.90", type)` | A literal of a numeric type other than `int` and `double` |
//! | `__cast(a, type)` | An explicit or implicit conversion. Any number converts to any other, boxed or not. |
//! | `__adopt(a, type)` | A property's value as its declared type. It may come from Rhai or from `--set`. |
//! | `__is(a, type)`, `__typeof(type)`, `__default(type)` | What they say |
//! | `__show(a)` | The text that `<#= a #>` prints. Strings, markup and `int`s pass through. |
//! | `__concat(a, b, ...)` | `"" + a + b ...` |
//! | `__append(a, "Name", cell, text)` | Sets the member to the cell's value joined with `text`, in place where it can |
//! | `__format(a, width, "N2")` | One hole of an interpolated string; 0 and `""` when absent |
//! | `__get(a, "Name")`, `__set(a, "Name", v)`, `__call(a, "Name", ...)` | Instance members and built-in extension methods |
//! | `__index(a, i, ...)`, `__set_index(a, i, ..., v)` | Indexers |
//! | `__static(type, "Name")`, `__set_static(type, "Name", v)`, `__call_static(type, "Name", ...)` | Static members and enum values. `RootNode`, `Write` and their kin are static members of `"Template"`. |
//! | `__new(type, ...)` | A library object. Initialisers become `__set` and `__call(a, "Add", ...)`. |
//! | `__array([a, b], type?)`, `__new_array(fill, length, ...)` | Arrays |
//! | `__iterate(a)` | What Rhai's `for` walks for `foreach`: lazily, and failing if a list changes |
//! | `__generator(start)` | A sequence. Each walk calls `start()` for a closure, then calls that with a cell to fill for as long as it gives `true`. |
//! | `__invoke(f, ...)` | Calls a delegate |
//! | `__cell(v)`, `__read(cell)`, `__write(cell, v)` | An `out` or `ref` argument |
//! | `__throw(e)` | Throws, at this place |
//! | `__caught(e)` | The exception for whatever Rhai's `catch (e)` received |
//! | `__anonymous(["A", "B"], [a, b])`, `__tuple([a, b])` | Records with value equality; a tuple has `Item1`... |
//! | `__enum("Name", is_flags, ["A", "B"], [0, 1])` | A script's enum type; its values are `__cast(1, type)` |
//! | `__class("Name", ["Base", "IFace"], #{ key: closure })` | A script's class: every ancestor, and its methods |
//! | `__instance(class, ["a", "b"], [a, b])` | An object of that class with these fields |
//! | `__kept()`, `__kept(a)` | What this template has kept from an earlier run, or null; keeps `a`, and gives it |
//! | `__copy(a)` | A new object with the same class and fields, for structs |
//!
//! The keys of a class are `"Name/2"` (a method and its number of arguments), `"get Name"` and `"set Name"`
//! (the indexer is `Item`); each closure takes the instance first. `__get`, `__set`, `__call` and
//! `__index` try fields, then those keys, then what every object has. The library calls
//! `ToString/0`, `Equals/1`, `GetHashCode/0`, `CompareTo/1`, `Compare/2`, `Equals/2` and
//! `GetEnumerator/0` (which gives a sequence) where .NET would, and `<public>/0` for the members
//! to write as JSON. An instance with `Exception`
//! among its ancestors has the fields `Message` and `InnerException`, and one with `ValueType`
//! equals another with the same fields.
//!
//! Lowering does the rest: overloads, optional and named arguments, implicit conversions,
//! extension methods that scripts declare, query syntax, `?.`, `??`, `as`, `HasValue`, `Value` and
//! `GetValueOrDefault` on a known `T?`, `using`, `finally`, and putting `default(T)` in place of
//! the null that `FirstOrDefault`, `Find` or `TryGetValue` gave. `params` arguments arrive spread.
//! A type argument that no parameter mentions (`OfType<T>()`, `Field<T>(name)`) is passed as a
//! *type*, before the other arguments.
//!
//! # What exists
//!
//! Names are checked, and static types found, from the library's declarations: see
//! [`Library`](crate::Library).

use std::rc::Rc;

use bscript_source::Span;

use super::Node;
use crate::tree::Binary;

/// The intrinsic for an operator that evaluates both of its operands.
pub fn operator(operator: Binary) -> &'static str {
    match operator {
        Binary::Add => "__add",
        Binary::Subtract => "__sub",
        Binary::Multiply => "__mul",
        Binary::Divide => "__div",
        Binary::Remainder => "__rem",
        Binary::And | Binary::AndAlso => "__and",
        Binary::Or | Binary::OrElse | Binary::Coalesce => "__or",
        Binary::Xor => "__xor",
        Binary::ShiftLeft => "__shl",
        Binary::ShiftRight => "__shr",
        Binary::Equal => "__eq",
        Binary::NotEqual => "__ne",
        Binary::Less => "__lt",
        Binary::LessOrEqual => "__le",
        Binary::Greater => "__gt",
        Binary::GreaterOrEqual => "__ge",
    }
}

/// The intrinsic that writes what `reader` reads. It takes the value after the same arguments.
pub fn writer(reader: &str) -> Option<&'static str> {
    match reader {
        "__get" => Some("__set"),
        "__index" => Some("__set_index"),
        "__static" => Some("__set_static"),
        "__read" => Some("__write"),
        _ => None,
    }
}

pub fn get(object: Node, name: &str, span: Span) -> Node {
    Node::call("__get", [object, Node::text(name)], span)
}

pub fn set(object: Node, name: &str, value: Node, span: Span) -> Node {
    Node::call("__set", [object, Node::text(name), value], span)
}

pub fn method(
    object: Node,
    name: &str,
    arguments: impl IntoIterator<Item = Node>,
    span: Span,
) -> Node {
    Node::call(
        "__call",
        [object, Node::text(name)].into_iter().chain(arguments),
        span,
    )
}

pub fn is_null(value: Node, span: Span) -> Node {
    Node::call("__eq", [value, Node::Null], span)
}

pub fn is_present(value: Node, span: Span) -> Node {
    Node::call("__ne", [value, Node::Null], span)
}

/// Throws a library exception.
pub fn raise(exception: &str, message: &str, span: Span) -> Node {
    let exception = Node::call("__new", [Node::text(exception), Node::text(message)], span);
    Node::call("__throw", [exception], span)
}

/// An object of `class`, with these fields.
pub fn instance(class: Node, fields: Vec<(Rc<str>, Node)>, span: Span) -> Node {
    let [names, values] = columns(fields);
    Node::call("__instance", [class, names, values], span)
}

/// An array of the names, and one of the values.
pub fn columns(fields: Vec<(Rc<str>, Node)>) -> [Node; 2] {
    let (names, values) = fields
        .into_iter()
        .map(|(name, value)| (Node::Text(name), value))
        .unzip();
    [Node::Array(names), Node::Array(values)]
}
