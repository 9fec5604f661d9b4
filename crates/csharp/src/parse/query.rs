//! Query syntax, rewritten as the method calls that C# defines it by.

use bscript_source::{Span, limits};

use super::build::{Built, refuse};
use crate::tree::*;

/// `variable in items`
pub struct Source {
    variable: Name,
    items: Expr,
}

impl Source {
    pub fn new(ty: Option<TypeName>, variable: Name, items: Expr) -> Source {
        let items = match ty {
            Some(ty) => generic_call(items, "Cast", vec![ty], Vec::new()),
            None => items,
        };
        Source { variable, items }
    }
}

pub enum Clause {
    From(Source),
    Let(Name, Expr),
    Where(Expr),
    Join(Source, Expr, Expr),
    /// Each key, and whether it descends.
    OrderBy(Vec<(Expr, bool)>),
    Select(Expr),
    Group(Expr, Expr),
    Into(Name),
}

pub fn calls(first: Source, clauses: Vec<Clause>, end: Span) -> Built<Expr> {
    let weight = |clause: &Clause| match clause {
        Clause::OrderBy(keys) => keys.len(),
        _ => 1,
    };
    if clauses.iter().map(weight).sum::<usize>() > limits::SCRIPT_NESTING {
        let fault = limits::exceeded("clauses in one query", limits::SCRIPT_NESTING);
        return Err(Box::new(fault.at(first.variable.span)).into());
    }
    let mut items = first.items;
    // Empty once the query is complete.
    let mut range = Range(vec![first.variable]);
    let mut clauses = clauses.into_iter().peekable();
    while let Some(clause) = clauses.next() {
        let (method, arguments) = match clause {
            Clause::Into(name) if range.0.is_empty() => {
                range.0.push(name);
                continue;
            }
            Clause::Into(name) => {
                return refuse("`into` follows `select`, `group` or `join`", name.span);
            }
            Clause::Where(test) => ("Where", vec![range.lambda(None, test)]),
            Clause::From(Source { variable, items }) => (
                "SelectMany",
                vec![range.lambda(None, items), range.add(variable)],
            ),
            Clause::Let(name, value) => {
                let record = range.record(name.clone(), value);
                let selector = range.lambda(None, record);
                range.0.push(name);
                ("Select", vec![selector])
            }
            Clause::Join(inner, outer_key, inner_key) => {
                let outer_key = range.lambda(None, outer_key);
                let inner_key = Range(vec![inner.variable.clone()]).lambda(None, inner_key);
                let (method, added) = match clauses.next_if(|next| matches!(next, Clause::Into(_)))
                {
                    Some(Clause::Into(group)) => ("GroupJoin", group),
                    _ => ("Join", inner.variable),
                };
                (
                    method,
                    vec![inner.items, outer_key, inner_key, range.add(added)],
                )
            }
            Clause::OrderBy(keys) => {
                for (index, (key, descending)) in keys.into_iter().enumerate() {
                    let method = match (index, descending) {
                        (0, false) => "OrderBy",
                        (0, true) => "OrderByDescending",
                        (_, false) => "ThenBy",
                        (_, true) => "ThenByDescending",
                    };
                    items = generic_call(items, method, Vec::new(), vec![range.lambda(None, key)]);
                }
                continue;
            }
            Clause::Select(value) => (
                "Select",
                vec![std::mem::take(&mut range).lambda(None, value)],
            ),
            Clause::Group(value, key) => {
                let range = std::mem::take(&mut range);
                (
                    "GroupBy",
                    vec![range.lambda(None, key), range.lambda(None, value)],
                )
            }
        };
        items = generic_call(items, method, Vec::new(), arguments);
    }
    if !range.0.is_empty() {
        return refuse("a query ends with `select` or `group`", end);
    }
    Ok(items)
}

/// The variables in scope. Several travel together as one record.
#[derive(Default)]
struct Range(Vec<Name>);

impl Range {
    /// A function of the variables, and perhaps of one more.
    fn lambda(&self, extra: Option<Name>, value: Expr) -> Expr {
        let span = value.span;
        let (first, body) = match &self.0[..] {
            [only] => (only.clone(), Body::Value(value)),
            several => {
                let record = Name::new("<range>", span);
                let unpack = |name: &Name| {
                    let field =
                        ExprKind::Member(Expr::name(record.clone()), name.clone(), Vec::new());
                    (name.clone(), Some(Expr::new(field, span)))
                };
                let variables = Variables {
                    ty: TypeName::Inferred,
                    variables: several.iter().map(unpack).collect(),
                };
                let body = [
                    StatementKind::Variables(variables),
                    StatementKind::Return(Some(value)),
                ];
                let body = body.map(|kind| Statement::new(kind, span));
                (record, Body::Block(body.into()))
            }
        };
        let parameters = [first].into_iter().chain(extra).map(Parameter::from);
        Expr::new(ExprKind::Lambda(Some(parameters.collect()), body), span)
    }

    fn record(&self, name: Name, value: Expr) -> Expr {
        let span = name.span;
        let known = self
            .0
            .iter()
            .map(|name| Item::Value(Expr::name(name.clone())));
        let fields = known.chain([Item::Member(name, value)]).collect();
        Expr::new(ExprKind::Record(fields), span)
    }

    /// Brings a variable into scope, and gives the function that packs it with the others.
    fn add(&mut self, name: Name) -> Expr {
        let record = self.record(name.clone(), Expr::name(name.clone()));
        let pack = self.lambda(Some(name.clone()), record);
        self.0.push(name);
        pack
    }
}

fn generic_call(receiver: Expr, method: &str, types: Vec<TypeName>, arguments: Vec<Expr>) -> Expr {
    let span = arguments.first().unwrap_or(&receiver).span;
    let callee = Expr::new(
        ExprKind::Member(receiver, Name::new(method, span), types),
        span,
    );
    let arguments = arguments.into_iter().map(Argument::from).collect();
    Expr::new(ExprKind::Call(callee, arguments), span)
}
