//! Calls: which method is meant, and where the static types cannot tell, the test that does.

use bscript_source::{Code, Fault, Span};

use super::names::{Meaning, Methods, Receiver, Usage};
use super::operands::{Fit, Form, Operand};
use super::symbols::{CONSTRUCTOR, Found, INDEXER, Storage};
use super::types::Type;
use super::{Lowerer, Value};
use crate::emit::{Node, intrinsic};
use crate::tree::{Argument, Expr, ExprKind, Name, Passing};

impl Lowerer<'_> {
    pub fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Value {
        if let Some(name) = name_of(callee, arguments) {
            return Value::new(Node::Text(name.text.clone()), Type::string());
        }
        let meaning = self.meaning(callee, Usage::Call);
        let operands = self.operands(arguments);
        let delegate = match meaning {
            Meaning::Methods(methods) => return self.call_methods(methods, operands),
            other => self.value_of(other, &Type::Dynamic, callee.span),
        };
        let (parameters, result) = match &delegate.ty {
            Type::Function(parameters, result) if parameters.len() == operands.len() => {
                (&parameters[..], (**result).clone())
            }
            ty if ty.is_unknown() => (
                &[][..],
                if *ty == Type::Failed {
                    Type::Failed
                } else {
                    Type::Dynamic
                },
            ),
            ty => {
                let message = format!(
                    "a `{}` cannot be called with ({})",
                    self.describe(ty),
                    self.describe_operands(&operands)
                );
                return self.fail(Fault::new(Code::UnknownFunction, message), span);
            }
        };
        let invoke = |arguments: Vec<Node>| {
            Node::call(
                "__invoke",
                [delegate.code].into_iter().chain(arguments),
                span,
            )
        };
        Value::new(self.pass_in_order(operands, parameters, invoke), result)
    }

    pub fn call_methods(&mut self, mut methods: Methods, mut operands: Vec<Operand>) -> Value {
        let span = methods.name.span;
        if let Some(value) = self.nullable_method(&methods, &mut operands) {
            return value;
        }
        if let Some(value) = self.inherited_from_object(&methods, &operands) {
            return value;
        }
        if let (Some(object), "Compile") = (methods.receiver.object(), &*methods.name.text)
            && matches!(object.ty, Type::Function(..))
        {
            return object.clone();
        }
        if let Receiver::Type(ty) = &methods.receiver {
            // `Enumerable.Where(items, test)` is `items.Where(test)`.
            if let (true, [], Some(Form::Value(first))) = (
                ty.is("Enumerable"),
                &methods.candidates[..],
                operands.first().map(|o| &o.form),
            ) {
                methods.candidates = self.members(&first.ty, &methods.name.text);
                methods.candidates.retain(|found| found.symbol.is_extension);
                methods.receiver = Receiver::Object(first.clone());
                operands.remove(0);
            } else if ty.is("Enum")
                && &*methods.name.text == "TryParse"
                && methods.type_arguments.is_empty()
            {
                methods
                    .type_arguments
                    .extend(operands.last().and_then(Operand::ty).cloned());
            } else if methods
                .candidates
                .iter()
                .any(|found| found.symbol.is_static)
            {
                methods.candidates.retain(|found| found.symbol.is_static);
            }
        }
        // Inside a class, `Equals(a, b)` is on `this` as far as its name tells.
        if let Receiver::Object(object) = &methods.receiver
            && !matches!(object.ty, Type::Own(..))
        {
            methods.candidates.retain(|found| {
                !found.symbol.is_static || found.symbol.storage != Storage::Library
            });
        }
        let fits = self.fits(
            &methods.candidates,
            &methods.type_arguments,
            &operands,
            false,
        );
        if let Some(value) = self.call_extension(&methods, &fits, &operands) {
            return value;
        }
        self.call_fits(methods, fits, operands, span)
    }

    pub fn call_indexer(&mut self, methods: Methods, operands: Vec<Operand>, span: Span) -> Value {
        let fits = self.fits(&methods.candidates, &[], &operands, false);
        self.call_fits(methods, fits, operands, span)
    }

    /// Calls the operator or other static method that fits, if one does.
    pub fn call_static(
        &mut self,
        candidates: Vec<Found>,
        operands: Vec<Operand>,
        span: Span,
    ) -> Option<Value> {
        let fits = self.fits(&candidates, &[], &operands, false);
        let name = Name::new(&fits.first()?.found.symbol.name, span);
        let methods = Methods {
            receiver: Receiver::Nothing,
            name,
            type_arguments: Vec::new(),
            candidates,
        };
        Some(self.call_fits(methods, fits, operands, span))
    }

    fn call_fits(
        &mut self,
        methods: Methods,
        mut fits: Vec<Fit>,
        operands: Vec<Operand>,
        span: Span,
    ) -> Value {
        let is_own = |found: &Found| found.symbol.storage != Storage::Library;
        if fits.is_empty() && methods.candidates.first().is_some_and(is_own) {
            // The library's types may be related in ways that its declarations leave out.
            fits = self.fits(
                &methods.candidates,
                &methods.type_arguments,
                &operands,
                true,
            );
            if fits.len() != 1 {
                return self.no_overload(&methods, &operands, span);
            }
        }
        let uncertain = operands
            .iter()
            .any(|operand| operand.ty().is_some_and(|ty| *ty == Type::Dynamic));
        match fits.first() {
            None => self.call_undeclared(methods, operands, span),
            Some(best) if !is_own(&best.found) => {
                let rank = best.rank.0;
                fits.retain(|fit| fit.rank.0 == rank || uncertain);
                self.call_library(&methods, fits, operands, span)
            }
            Some(_) => {
                fits.retain(|fit| is_own(&fit.found));
                if differ_in_a_result(&fits, &operands) {
                    return self.unsupported("choosing an overload by what a lambda returns", span);
                }
                fits.truncate(if uncertain { usize::MAX } else { 1 });
                self.call_first_match(&methods, fits, operands, None, span)
            }
        }
    }

    /// A script's extension method wins over the library's helpers, but not over an instance
    /// method that .NET has.
    fn call_extension(
        &mut self,
        methods: &Methods,
        fits: &[Fit],
        operands: &[Operand],
    ) -> Option<Value> {
        let (Receiver::Object(object), span) = (&methods.receiver, methods.name.span) else {
            return None;
        };
        let extensions: Vec<Found> = self
            .extensions
            .get(&methods.name.text)?
            .iter()
            .cloned()
            .map(Found::from)
            .collect();
        if !fits.iter().all(|fit| fit.found.symbol.is_extension) {
            return None;
        }
        let mut all = vec![Operand::value(object.clone(), span)];
        all.extend_from_slice(operands);
        let mut chosen = self.fits(&extensions, &methods.type_arguments, &all, false);
        let elsewhere = self.library.has_member("Object", &methods.name.text)
            || self.is_instance_method(&methods.name.text);
        if chosen.is_empty() && !elsewhere {
            let methods = Methods {
                receiver: Receiver::Nothing,
                candidates: extensions,
                ..methods.clone()
            };
            return Some(self.call_fits(methods, chosen, all, span));
        }
        let uncertain = all
            .iter()
            .any(|operand| operand.ty() == Some(&Type::Dynamic));
        chosen.first()?;
        chosen.truncate(if uncertain { usize::MAX } else { 1 });
        let fallback = (object.ty == Type::Dynamic && elsewhere).then_some(methods);
        let extension = Methods {
            receiver: Receiver::Nothing,
            ..methods.clone()
        };
        Some(self.call_first_match(&extension, chosen, all, fallback, span))
    }

    fn is_instance_method(&self, name: &str) -> bool {
        let members = self
            .classes
            .iter()
            .filter_map(|class| class.members.get(name));
        members.flatten().any(|symbol| !symbol.is_static)
    }

    /// Calls the first of the script's methods that the values turn out to fit. With a
    /// `fallback`, the first operand is its receiver.
    fn call_first_match(
        &mut self,
        methods: &Methods,
        mut fits: Vec<Fit>,
        mut operands: Vec<Operand>,
        fallback: Option<&Methods>,
        span: Span,
    ) -> Value {
        // An override stands for the methods that it overrides.
        let parameter_types = |fit: &Fit| -> Vec<Type> {
            fit.found
                .symbol
                .parameters()
                .iter()
                .map(|p| p.ty.substitute(&fit.found.bindings))
                .collect()
        };
        let mut seen = Vec::new();
        fits.retain(|fit| {
            !seen.contains(&parameter_types(fit)) && {
                seen.push(parameter_types(fit));
                true
            }
        });
        let testable = operands
            .iter()
            .all(|operand| operand.ty().is_some() && operand.passing == Passing::Value);
        if !testable || fits.len() + usize::from(fallback.is_some()) == 1 {
            return self.call_own(methods, fits.swap_remove(0), operands, span);
        }
        fits.sort_by_cached_key(|fit| {
            (0..operands.len())
                .map(|index| self.generality(fit.wanted(index)))
                .sum::<usize>()
        });

        let (mut steps, mut methods) = (Vec::new(), methods.clone());
        self.pin_receiver(&mut methods, &mut steps);
        self.pin_operands(&mut operands, &mut steps);
        let mut result = match (fallback, operands.split_first()) {
            (
                Some(fallback),
                Some((
                    Operand {
                        form: Form::Value(object),
                        ..
                    },
                    rest,
                )),
            ) => {
                let receiver = Receiver::Object(object.clone());
                self.call_undeclared(
                    Methods {
                        receiver,
                        ..fallback.clone()
                    },
                    rest.to_vec(),
                    span,
                )
            }
            _ => match fits.pop() {
                Some(last) => self.call_own(&methods, last, operands.clone(), span),
                None => Value::failed(),
            },
        };
        for fit in fits.into_iter().rev() {
            let test = self.run_time_test(&fit, &operands, span);
            let call = self.call_own(&methods, fit, operands.clone(), span);
            let ty = if call.ty == result.ty {
                call.ty
            } else {
                Type::Dynamic
            };
            result = Value::new(test.choose(call.code, result.code, span), ty);
        }
        Value::new(result.code.after(steps), result.ty)
    }

    /// Types that more values have come later.
    fn generality(&mut self, ty: &Type) -> usize {
        const MOST: usize = 1_000;
        match ty {
            _ if ty.is_unknown() || ty.is("Object") => MOST,
            _ if ty.is_numeric() => MOST / 2 + Type::named("Byte").widening(ty).unwrap_or(0),
            _ => MOST / 2 - self.ancestors(ty).len().min(MOST / 2),
        }
    }

    fn run_time_test(&mut self, fit: &Fit, operands: &[Operand], span: Span) -> Node {
        let mut test = Node::Boolean(true);
        for (index, operand) in operands.iter().enumerate() {
            let wanted = fit.wanted(index).substitute(&fit.found.bindings);
            if let (
                Form::Value(Value {
                    code,
                    ty: Type::Dynamic,
                }),
                false,
            ) = (&operand.form, wanted.is_unknown())
            {
                let mut matches = self.has_type(code.clone(), &wanted, span);
                if Type::int().widening(wanted.underlying()).is_some() {
                    matches = matches.operator(
                        "||",
                        self.has_type(code.clone(), &Type::int(), span),
                        span,
                    );
                } else if !self.is_value_type(&wanted) {
                    matches = matches.operator("||", intrinsic::is_null(code.clone(), span), span);
                }
                test = test.operator("&&", matches, span);
            }
        }
        test
    }

    fn nullable_method(&mut self, methods: &Methods, operands: &mut Vec<Operand>) -> Option<Value> {
        let (object, span) = (methods.receiver.object()?, methods.name.span);
        let Type::Nullable(inner) = &object.ty else {
            return None;
        };
        let code = object.code.clone();
        match (&*methods.name.text, operands.len()) {
            ("ToString", 0) => Some(Value::new(
                Node::call("__concat", [code], span),
                Type::string(),
            )),
            ("Equals", 1) => {
                let names = [Node::text("Object"), Node::text("Equals"), code];
                let equals = |other: Vec<Node>| {
                    Node::call("__call_static", names.into_iter().chain(other), span)
                };
                let code = self.pass_in_order(std::mem::take(operands), &[], equals);
                Some(Value::new(code, Type::boolean()))
            }
            ("GetValueOrDefault", 0) => Some(Value::new(
                self.or_default(code, inner, span),
                (**inner).clone(),
            )),
            ("GetValueOrDefault", 1) => {
                let or_else = |mut given: Vec<Node>| code.operator("??", given.remove(0), span);
                let code =
                    self.pass_in_order(std::mem::take(operands), &[(**inner).clone()], or_else);
                Some(Value::new(code, (**inner).clone()))
            }
            _ => None,
        }
    }

    /// `base.ToString()` and its kin, in a class that inherits them from `object`.
    fn inherited_from_object(&mut self, methods: &Methods, operands: &[Operand]) -> Option<Value> {
        let (Receiver::Exactly(object), span) = (&methods.receiver, methods.name.span) else {
            return None;
        };
        methods
            .candidates
            .first()
            .filter(|found| found.symbol.storage == Storage::Library)?;
        let object = object.code.clone();
        Some(match (&*methods.name.text, operands) {
            ("ToString", []) => {
                let ty = intrinsic::method(object, "GetType", [], span);
                Value::new(intrinsic::method(ty, "ToString", [], span), Type::string())
            }
            // Any number that stays the same is a right one.
            ("GetHashCode", []) => Value::new(Node::Integer(1), Type::int()),
            (
                "Equals",
                [
                    Operand {
                        form: Form::Value(other),
                        ..
                    },
                ],
            ) => Value::new(
                Node::call("__same", [object, other.code.clone()], span),
                Type::boolean(),
            ),
            _ => return None,
        })
    }

    fn describe_operands(&self, operands: &[Operand]) -> String {
        let describe = |operand: &Operand| {
            let ty = operand
                .ty()
                .map_or("a lambda".to_owned(), |ty| self.describe(ty));
            operand
                .name
                .as_ref()
                .map_or(ty.clone(), |name| format!("{name}: {ty}"))
        };
        operands.iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    pub fn no_overload(&mut self, methods: &Methods, operands: &[Operand], span: Span) -> Value {
        let subject = match &*methods.name.text {
            CONSTRUCTOR => "this constructor".to_owned(),
            INDEXER => "this indexer".to_owned(),
            name => format!("`{name}`"),
        };
        let message = format!(
            "{subject} cannot take ({})",
            self.describe_operands(operands)
        );
        let mut fault = Fault::new(Code::UnknownFunction, message);
        for found in &methods.candidates {
            let parameters = found.symbol.parameters().iter();
            let parameters: Vec<_> = parameters
                .map(|p| format!("{} {}", self.describe(&p.ty), p.name))
                .collect();
            fault = fault.hint(format!("it takes ({})", parameters.join(", ")));
        }
        self.fail(fault, span)
    }
}

/// The name in `nameof(a.b)`.
fn name_of<'e>(callee: &Expr, arguments: &'e [Argument]) -> Option<&'e Name> {
    match (&*callee.kind, arguments) {
        (ExprKind::Name(function, _), [only]) if &*function.text == "nameof" => {
            match &*only.value.kind {
                ExprKind::Name(name, _) | ExprKind::Member(_, name, _) => Some(name),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether the two best methods fit equally well, and want a lambda to return different types.
fn differ_in_a_result(fits: &[Fit], operands: &[Operand]) -> bool {
    let [best, next, ..] = fits else {
        return false;
    };
    let differs = |index: usize| {
        let [one, other] =
            [best, next].map(|fit| fit.wanted(index).substitute(&fit.found.bindings));
        operands[index].ty().is_none() && one != other
    };
    best.rank == next.rank && (0..operands.len()).any(differs)
}
