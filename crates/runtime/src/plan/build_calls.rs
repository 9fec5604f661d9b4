//! Plans for calls, and for chains of fields, indexes and methods.

use bscript_source::{Code, Fault};
use rhai::{ASTFlags, BinaryExpr, Expr, FnCallExpr, FnPtr, Position};

use super::build::Builder;
use super::native::no_such_function;
use super::{Key, LibraryCall, Method, Operator, Path, Plan, Print, Step};
use crate::function::Callee;
use crate::output::Literal;
use crate::{Name, Value, ValueExt};

/// What Rhai offers and a template must not have.
const WITHHELD: &[&str] = &["eval", "sleep", "is_def_var", "is_def_fn", "is_shared"];

impl Builder<'_> {
    pub fn call(&mut self, call: FnCallExpr, position: Position, is_used: bool) -> Plan {
        let FnCallExpr { name, args, .. } = &call;
        if call.is_qualified() || call.capture_parent_scope {
            return self.unsupported("Rhai's modules and `f!()` calls", position);
        }
        let part = |index: &Expr| {
            let index = usize::try_from(index.get_literal_value(None)?.as_int().ok()?).ok()?;
            Some((index, self.template.script().parts.get(index)?))
        };
        match (name.as_str(), &args[..], args.first().and_then(part)) {
            ("__text", [_], Some((site, part))) => {
                return Plan::Text(Literal::new(part.text()).into(), site as u32);
            }
            ("__print", [_, _], Some((site, part))) => {
                let (span, text) = (part.span, part.text());
                let code = span.slice(text.len() - text.trim_start().len()..text.trim_end().len());
                return self.print(
                    site,
                    code,
                    call.args.into_iter().next_back().unwrap_or_default(),
                );
            }
            ("__argument", [Expr::IntegerConstant(index, _)], _) => {
                return Plan::Argument(*index as usize);
            }
            ("__get", [holder, Expr::StringConstant(member, _)], _) if self.is_fast => {
                let mut path = self.path(holder.clone());
                path.steps.push(Step {
                    key: Key::Field(Name::new(member.clone())),
                    is_optional: false,
                    is_count: member == "Count",
                    span: self.span(position),
                });
                return Plan::Path(path.into());
            }
            ("__concat", ..) if self.is_fast => {
                return self.join(
                    call.args.into_iter().map(|part| (part, position)),
                    self.library.find("__show"),
                );
            }
            ("+", [_, _], _) if self.is_fast && joins_text(&call) => {
                return self.join(terms(call, position), None);
            }
            ("curry", [Expr::DynamicConstant(pointer, _), ..], _) if pointer.is_fnptr() => {
                let captures = self.expressions(args[1..].iter().cloned());
                return self.closure(pointer, captures, position);
            }
            ("Fn", [Expr::StringConstant(name, _)], _) => {
                let missing = || {
                    Fault::new(
                        Code::UnknownFunction,
                        format!("the script has no function `{name}`"),
                    )
                };
                return self.routine_named(name).map_or_else(
                    || self.fail(missing(), position),
                    |routine| Plan::Closure(routine, Box::default()),
                );
            }
            ("Fn", ..) => {
                return self.unsupported(
                    "`Fn` with a computed name; keep closures in a map",
                    position,
                );
            }
            _ => {}
        }
        let (name, span) = (call.name, self.span(position));
        let mut arguments = call.args.into_iter();
        if !rhai::is_valid_identifier(&name) {
            let (operator, first) = (
                Operator::new(&name, span),
                self.expression(arguments.next().unwrap_or_default(), true),
            );
            return match arguments.next() {
                Some(second) => {
                    Plan::Binary(Box::new((operator, first, self.expression(second, true))))
                }
                None => Plan::Unary(Box::new((operator, first))),
            };
        }
        let count = arguments.len();
        if let Some(&routine) = self.routines.get(&(name.clone(), count)) {
            return Plan::Routine(routine, self.expressions(arguments), span);
        }
        let library = self.library.find(&name);
        if library.as_ref().is_some_and(|callee| callee.takes(count))
            && (is_used || !Method::reshapes(&name))
        {
            let arguments = self.expressions(arguments).into_vec();
            return self.library_call(&name, arguments, position);
        }
        match (arguments.next(), library) {
            (Some(first), _) => {
                let receiver = self.path(first);
                Plan::Method(
                    self.method(receiver, &name, arguments.collect(), is_used, position)
                        .into(),
                )
            }
            (None, Some(Callee::BuiltIn(function))) => self.fail(function.wrong_count(0), position),
            (None, _) => {
                let routines = self
                    .routines
                    .keys()
                    .map(|(name, _)| name.as_str())
                    .filter(|name| !name.contains('$'));
                let fault = no_such_function(&name, &[], routines.chain(self.library.names()));
                self.fail(fault, position)
            }
        }
    }

    pub fn library_call(&mut self, name: &str, arguments: Vec<Plan>, position: Position) -> Plan {
        let Some(callee) = self.library.find(name) else {
            return self.unsupported(&format!("`{name}` here"), position);
        };
        let literal = match arguments.get(1) {
            Some(Plan::Constant(value)) => value.string().map(Name::new),
            _ => None,
        };
        let first_slot = match &arguments[..] {
            [Plan::Variable(first), rest @ ..] if rest.iter().all(only_reads) => Some(first.slot),
            _ => None,
        };
        Plan::Function(Box::new(LibraryCall {
            first_slot,
            callee,
            arguments: arguments.into(),
            literal,
            span: self.span(position),
        }))
    }

    fn print(&mut self, site: usize, span: bscript_source::Span, value: Expr) -> Plan {
        let (value, show) = match value {
            Expr::FnCall(mut call, _) if call.name == "__show" && call.args.len() == 1 => {
                (call.args.remove(0), self.library.find("__show"))
            }
            other => (other, None),
        };
        Plan::Print(Box::new(Print {
            value: self.expression(value, true),
            site: site as u32,
            show,
            span,
        }))
    }

    /// The routine of this name that has the fewest parameters.
    pub fn routine_named(&self, name: &str) -> Option<usize> {
        let named = self.routines.iter().filter(|((known, _), _)| known == name);
        named
            .min_by_key(|((_, count), _)| *count)
            .map(|(_, routine)| *routine)
    }

    pub fn closure(&mut self, pointer: &Value, captures: Box<[Plan]>, position: Position) -> Plan {
        let name = pointer
            .read_lock::<FnPtr>()
            .map(|pointer| crate::Text::from(pointer.fn_name()))
            .unwrap_or_default();
        // A closure's name is its own, so only the number of parameters is unknown.
        let counts = captures.len()..captures.len() + 256;
        match counts
            .into_iter()
            .find_map(|count| self.routines.get(&(name.clone(), count)))
        {
            Some(&routine) => Plan::Closure(routine, captures),
            None => self.unsupported("this closure", position),
        }
    }

    fn method(
        &mut self,
        receiver: Path,
        name: &str,
        arguments: Vec<Expr>,
        is_used: bool,
        position: Position,
    ) -> Method {
        if WITHHELD.contains(&name) {
            self.unsupported(&format!("Rhai's `{name}`"), position);
        }
        let count = arguments.len();
        let mut method = Method::new(
            receiver,
            name,
            self.expressions(arguments),
            is_used,
            self.span(position),
        );
        let routine = |count| self.routines.get(&(name.into(), count)).copied();
        method.routines = (routine(count), routine(count + 1));
        method.library = self.library.find(name);
        method
    }

    pub fn path(&mut self, expression: Expr) -> Path {
        match self.expression(expression, true) {
            Plan::Path(path) => *path,
            base => Path {
                base,
                steps: Vec::new(),
                is_lenient: false,
            },
        }
    }

    pub fn chain(&mut self, expression: Expr, is_used: bool) -> Plan {
        let (base, links) = flatten(expression);
        let mut path = self.path(base);
        let (count, mut is_optional) = (links.len(), false);
        for (index, (is_index, flags, link)) in links.into_iter().enumerate() {
            is_optional |= flags.contains(ASTFlags::NEGATED);
            let span = self.span(link.start_position());
            match link {
                Expr::MethodCall(call, position) if !is_index => {
                    let mut method = self.method(
                        path,
                        &call.name,
                        call.args.to_vec(),
                        is_used || index + 1 < count,
                        position,
                    );
                    method.is_optional = is_optional;
                    path = Path {
                        base: Plan::Method(method.into()),
                        steps: Vec::new(),
                        is_lenient: false,
                    };
                }
                Expr::Property(property, _) if !is_index => path.steps.push(Step {
                    is_count: property.2 == "len",
                    key: Key::Field(Name::new(property.2)),
                    is_optional,
                    span,
                }),
                key => {
                    let key = Key::Index(self.expression(key, true));
                    path.steps.push(Step {
                        key,
                        is_optional,
                        is_count: false,
                        span,
                    });
                }
            }
        }
        if path.steps.is_empty() {
            path.base
        } else {
            Plan::Path(path.into())
        }
    }
}

/// Whether the plan surely changes no variable.
fn only_reads(plan: &Plan) -> bool {
    match plan {
        Plan::Constant(_) | Plan::Variable(_) | Plan::Closure(..) => true,
        Plan::Path(path) => {
            only_reads(&path.base)
                && path
                    .steps
                    .iter()
                    .all(|step| matches!(step.key, Key::Field(_)))
        }
        _ => false,
    }
}

fn as_sum(expression: &Expr) -> Option<&FnCallExpr> {
    match expression {
        Expr::FnCall(call, _) if call.name == "+" && call.args.len() == 2 => Some(call),
        _ => None,
    }
}

/// Whether a term of `a + b + ...` is written as a string, so that each later `+` joins text.
fn joins_text(sum: &FnCallExpr) -> bool {
    let is_string = |term: &Expr| {
        matches!(
            term,
            Expr::StringConstant(..) | Expr::InterpolatedString(..)
        )
    };
    sum.args.iter().any(is_string) || as_sum(&sum.args[0]).is_some_and(joins_text)
}

/// The terms of such a sum, each with the place of its `+`. What stands before the first string
/// stays one term.
fn terms(sum: FnCallExpr, plus: Position) -> Vec<(Expr, Position)> {
    let mut given = sum.args.into_iter();
    let first = given.next().unwrap_or_default();
    let is_joined = as_sum(&first).is_some_and(joins_text);
    let mut terms = match first {
        Expr::FnCall(inner, plus) if is_joined => terms(*inner, plus),
        first => vec![(first, plus)],
    };
    terms.extend(given.map(|term| (term, plus)));
    terms
}

/// Rhai nests a chain to the right. Gives its base, and each link with whether it is an index.
fn flatten(chain: Expr) -> (Expr, Vec<(bool, ASTFlags, Expr)>) {
    let (mut base, mut links) = (Expr::default(), Vec::new());
    // The operator that leads to `rest`.
    let mut lead: Option<(bool, ASTFlags)> = None;
    let mut rest = chain;
    loop {
        // This flag marks a chain between brackets as the key, not as more links.
        let goes_on =
            lead.is_none_or(|(is_index, flags)| !(is_index && flags.contains(ASTFlags::BREAK)));
        let (next, BinaryExpr { lhs, rhs }) = match rest {
            Expr::Dot(sides, flags, _) if goes_on => ((false, flags), *sides),
            Expr::Index(sides, flags, _) if goes_on => ((true, flags), *sides),
            last => {
                links.extend(lead.map(|(is_index, flags)| (is_index, flags, last)));
                return (base, links);
            }
        };
        match lead {
            Some((is_index, flags)) => links.push((is_index, flags, lhs)),
            None => base = lhs,
        }
        (lead, rest) = (Some(next), rhs);
    }
}
