//! The grammar's longer actions.

use bscript_source::Span;
use lalrpop_util::ParseError;

use super::token::{Modifier, Token};
use super::{Failure, syntax_error};
use crate::tree::*;

pub type Built<T> = Result<T, ParseError<usize, Token, Failure>>;

pub fn refuse<T>(message: &str, span: Span) -> Built<T> {
    Err(syntax_error(message, span).into())
}

/// The span of each token. There is at least one.
#[derive(Clone, Copy)]
pub struct Places<'a>(pub &'a [Span]);

impl Places<'_> {
    /// The span of the tokens from `start` up to `end`.
    pub fn span(self, start: usize, end: usize) -> Span {
        let at = |index: usize| self.0[index.min(self.0.len() - 1)];
        at(start).to(at(end.max(start + 1) - 1))
    }
}

/// What can follow an operand.
pub enum Suffix {
    Member(Name, Vec<TypeName>),
    Call(Vec<Argument>),
    Index(Vec<Argument>),
    Step(i64),
}

pub fn push<T>(mut list: Vec<T>, item: T) -> Vec<T> {
    list.push(item);
    list
}

pub fn modify(mut modifiers: Modifiers, modifier: Modifier) -> Modifiers {
    modifiers.is_static |= matches!(modifier, Modifier::Static | Modifier::Constant);
    modifiers.is_public |= modifier == Modifier::Public;
    modifiers.is_constant |= modifier == Modifier::Constant;
    modifiers.is_virtual |= modifier == Modifier::Virtual;
    modifiers.is_flags |= modifier == Modifier::Flags;
    modifiers
}

pub fn path(ty: TypeName) -> Vec<Name> {
    match ty {
        TypeName::Path(path, _) => path,
        _ => Vec::new(),
    }
}

pub fn alias(alias: TypeName, ty: TypeName) -> MemberKind {
    let alias = path(alias).pop();
    MemberKind::Import(alias.map_or(Import::Namespace, |alias| Import::Alias(alias, ty)))
}

/// Each accessor with its name, if it has one, and the property's initial value.
pub type Accessors = (Vec<(Option<Name>, Option<Body>)>, Option<Expr>);

pub fn property(
    ty: TypeName,
    name: Name,
    parameters: Vec<Parameter>,
    (accessors, initial): Accessors,
) -> Built<MemberKind> {
    let (mut getter, mut setter) = (None, None);
    for (accessor, body) in accessors {
        match accessor {
            Some(name) if matches!(&*name.text, "set" | "init") => setter = body,
            Some(name) if &*name.text != "get" => {
                return refuse("expected `get` or `set`", name.span);
            }
            _ => getter = body,
        }
    }
    Ok(MemberKind::Property(Property {
        ty,
        name,
        parameters,
        getter,
        setter,
        initial,
    }))
}

pub fn repeat(
    start: Vec<Statement>,
    condition: Option<Expr>,
    step: Vec<Statement>,
    body: Statement,
) -> StatementKind {
    StatementKind::Loop(Loop {
        start,
        condition,
        body_first: false,
        step,
        body,
    })
}

/// `using (resource) body`
pub fn using(resource: Expr, body: Statement) -> StatementKind {
    let variables = vec![(Name::new("<resource>", resource.span), Some(resource))];
    let ty = TypeName::Inferred;
    StatementKind::Using(Variables { ty, variables }, Some(body))
}

/// A script has one thread, so a lock is always free.
pub fn lock(guard: Expr, body: Statement) -> StatementKind {
    let span = guard.span;
    let guard = Statement::new(StatementKind::Evaluate(guard), span);
    StatementKind::Block(vec![guard, body])
}

pub fn effect(expr: Expr) -> Built<StatementKind> {
    use ExprKind::*;
    match *expr.kind {
        // Rhai does throw text, and the file may be Rhai.
        Throw(text) if is_text(&text) => {
            let error = syntax_error("C# can throw only an exception", text.span);
            Err(Box::new(error.hint("write `throw new Exception(...)`")).into())
        }
        Throw(exception) => Ok(StatementKind::Throw(Some(exception))),
        Call(..) | Assign(..) | Step { .. } | New(..) | IfPresent(..) => {
            Ok(StatementKind::Evaluate(expr))
        }
        _ => {
            let message = "only an assignment, a call, `++`, `--` or `new` can be a statement";
            let error = syntax_error(message, expr.span);
            Err(Box::new(error.hint("to print a value, put it in `<#= #>`")).into())
        }
    }
}

/// Whether it is a literal, or a sum with one in it.
fn is_text(mut expr: &Expr) -> bool {
    let is_literal = |term: &Expr| matches!(*term.kind, ExprKind::Literal(Literal::Text(_)));
    while let ExprKind::Binary(Binary::Add, left, right) = &*expr.kind {
        if is_literal(right) {
            return true;
        }
        expr = left;
    }
    is_literal(expr)
}

/// Joins each label that has no statements to the next.
pub fn sections(parts: Vec<(Option<Case>, Vec<Statement>)>) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for (case, body) in parts {
        match sections.last_mut().filter(|last| last.body.is_empty()) {
            Some(last) => {
                last.cases.push(case);
                last.body = body;
            }
            None => sections.push(Section {
                cases: vec![case],
                body,
            }),
        }
    }
    sections
}

pub fn binary(left: Expr, operator: Binary, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    Expr::new(ExprKind::Binary(operator, left, right), span)
}

/// A sign and a number make one literal, or the least `int` and `long` could not be written.
pub fn signed(sign: Binary, operand: Expr) -> ExprKind {
    if sign == Binary::Add {
        return ExprKind::Unary(Unary::Plus, operand);
    }
    let (digits, ty) = match &*operand.kind {
        ExprKind::Literal(Literal::Number(digits, ty)) => match (&**digits, *ty) {
            ("2147483648", "UInt32") => (digits, "Int32"),
            ("9223372036854775808", "UInt64") => (digits, "Int64"),
            (_, "Int32") if !digits.starts_with('-') => (digits, *ty),
            _ => return ExprKind::Unary(Unary::Negate, operand),
        },
        _ => return ExprKind::Unary(Unary::Negate, operand),
    };
    ExprKind::Literal(Literal::Number(format!("-{digits}").into(), ty))
}

pub fn constant_pattern(constant: Expr) -> Pattern {
    match &*constant.kind {
        ExprKind::Name(name, _) if &*name.text == "_" => Pattern::Anything,
        _ => Pattern::Compare(Binary::Equal, constant),
    }
}

/// Applies each suffix, which comes with whether it has a `?` and with the index after its last
/// token. A `?.` takes in all that follows it.
pub fn chain(first: Expr, suffixes: Vec<(bool, Suffix, usize)>, places: Places) -> Expr {
    let start = first.span;
    let mut tested = Vec::new();
    let mut current = first;
    for (conditional, suffix, end) in suffixes {
        if conditional {
            let present = Expr::new(ExprKind::Present, current.span);
            tested.push(std::mem::replace(&mut current, present));
        }
        let kind = match suffix {
            Suffix::Member(name, types) => ExprKind::Member(current, name, types),
            Suffix::Call(arguments) => ExprKind::Call(current, arguments),
            Suffix::Index(arguments) => ExprKind::Index(current, arguments),
            Suffix::Step(by) => ExprKind::Step {
                target: current,
                by,
                gives_old: true,
            },
        };
        current = Expr::new(kind, start.to(places.span(end - 1, end)));
    }
    tested.into_iter().rev().fold(current, |access, target| {
        let span = access.span;
        Expr::new(ExprKind::IfPresent(target, access), span)
    })
}

/// `(a)` or `(a, b)`
pub fn group(items: Vec<Argument>) -> Built<ExprKind> {
    match <[Argument; 1]>::try_from(items) {
        Err(items) => Ok(ExprKind::Tuple(items)),
        Ok([only]) if only.name.is_none() && only.passing == Passing::Value => Ok(*only.value.kind),
        Ok([only]) => refuse("expected an expression", only.value.span),
    }
}

/// `var (a, b)`
pub fn declare_all(mut items: Vec<Argument>) -> ExprKind {
    for item in &mut items {
        let kind = &mut *item.value.kind;
        *kind = match std::mem::replace(kind, ExprKind::Present) {
            ExprKind::Name(name, _) => ExprKind::Declare(TypeName::Inferred, name),
            ExprKind::Tuple(inner) => declare_all(inner),
            other => other,
        };
    }
    ExprKind::Tuple(items)
}

pub fn new_with_items(ty: TypeName, items: Vec<Item>) -> ExprKind {
    match ty {
        TypeName::Array(element, rank) => ExprKind::NewArray {
            element: *element,
            rank,
            lengths: Vec::new(),
            items: Some(items),
        },
        ty => ExprKind::New(ty, Vec::new(), items),
    }
}

pub fn item(expr: Expr) -> Item {
    match &*expr.kind {
        ExprKind::Assign(None, target, value) => match &*target.kind {
            ExprKind::Name(name, _) => Item::Member(name.clone(), value.clone()),
            _ => Item::Value(expr),
        },
        _ => Item::Value(expr),
    }
}

pub fn member_item(target: Expr, items: Expr) -> Built<Item> {
    match *target.kind {
        ExprKind::Name(name, _) => Ok(Item::Member(name, items)),
        _ => refuse("expected the name of a property", target.span),
    }
}
