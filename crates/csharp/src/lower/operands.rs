//! Arguments before a method is chosen, and the choice among overloads.

use std::rc::Rc;

use bscript_source::Span;

use super::names::{Meaning, Methods, Usage};
use super::symbols::{Found, Parameter};
use super::types::{Bindings, Type};
use super::{Lowerer, Value};
use crate::emit::Node;
use crate::tree::{Argument, ClassKind, Expr, ExprKind, Name, Passing, TypeName};

#[derive(Clone)]
pub struct Operand<'e> {
    pub name: Option<Rc<str>>,
    pub passing: Passing,
    pub form: Form<'e>,
    pub span: Span,
}

#[derive(Clone)]
pub enum Form<'e> {
    Value(Value),
    /// A lambda or `default`, which is lowered once its type is known.
    Untyped(&'e Expr),
    Methods(Methods),
    /// `out var name`
    Variable(Name),
}

impl<'e> Operand<'e> {
    pub fn plain(form: Form<'e>, span: Span) -> Self {
        Operand {
            name: None,
            passing: Passing::Value,
            form,
            span,
        }
    }

    pub fn value(value: Value, span: Span) -> Self {
        Operand::plain(Form::Value(value), span)
    }

    pub fn ty(&self) -> Option<&Type> {
        match &self.form {
            Form::Value(value) => Some(&value.ty),
            _ => None,
        }
    }
}

/// A method that can take the operands.
pub struct Fit {
    pub found: Found,
    /// For each operand, its parameter.
    pub positions: Vec<usize>,
    /// Whether the last operands are the items of a `params` array.
    pub spreads: bool,
    /// The sum of the distances of the conversions, then what breaks ties.
    pub rank: (usize, bool, bool, usize),
}

impl Fit {
    /// The declared type that an operand must have.
    pub fn wanted(&self, operand: usize) -> &Type {
        let parameter = &self.found.symbol.parameters()[self.positions[operand]];
        match &parameter.ty {
            Type::Array(element, _) if self.spreads && parameter.passing == Passing::Rest => {
                element
            }
            ty => ty,
        }
    }
}

/// The distance of a conversion that C# would refuse, in a call that has no other meaning.
const MISMATCH: usize = 10_000;

impl Lowerer<'_> {
    pub fn operands<'e>(&mut self, arguments: &'e [Argument]) -> Vec<Operand<'e>> {
        let operand = |Argument {
                           name,
                           passing,
                           value,
                       }: &'e Argument| Operand {
            name: name.as_ref().map(|name| name.text.clone()),
            passing: *passing,
            form: self.form(value),
            span: value.span,
        };
        arguments.iter().map(operand).collect()
    }

    pub fn form<'e>(&mut self, expr: &'e Expr) -> Form<'e> {
        match &*expr.kind {
            ExprKind::Lambda(..) | ExprKind::Default(TypeName::Inferred) => Form::Untyped(expr),
            ExprKind::Declare(TypeName::Inferred, name) => Form::Variable(name.clone()),
            _ if self.is_discard(expr) => Form::Variable(Name::new("<discard>", expr.span)),
            _ => match self.meaning(expr, Usage::Read) {
                Meaning::Methods(methods) => Form::Methods(methods),
                other => Form::Value(self.value_of(other, &Type::Dynamic, expr.span)),
            },
        }
    }

    /// The candidates that could take this many operands with these names, best first. Those
    /// whose types do not match are left out unless `lenient`.
    pub fn fits(
        &mut self,
        candidates: &[Found],
        types: &[Type],
        operands: &[Operand],
        lenient: bool,
    ) -> Vec<Fit> {
        let mut fits = Vec::new();
        for found in candidates {
            let has_rest = found
                .symbol
                .parameters()
                .last()
                .is_some_and(|last| last.passing == Passing::Rest);
            let forms = [false, true]
                .into_iter()
                .filter(|spreads| has_rest || !spreads);
            let forms = forms.filter_map(|spreads| self.fit(found, types, operands, spreads));
            // A value of unknown type is taken for an item, until it turns out to be an array.
            let is_item = operands
                .last()
                .and_then(Operand::ty)
                .is_some_and(Type::is_unknown);
            fits.extend(forms.min_by_key(|fit| (fit.rank.0 >= MISMATCH, fit.spreads != is_item)));
        }
        fits.retain(|fit| lenient || fit.rank.0 < MISMATCH);
        fits.sort_by_key(|fit| fit.rank);
        fits
    }

    fn fit(
        &mut self,
        found: &Found,
        types: &[Type],
        operands: &[Operand],
        spreads: bool,
    ) -> Option<Fit> {
        let symbol = &found.symbol;
        if !types.is_empty() && types.len() != symbol.type_parameters.len() {
            return None;
        }
        let parameters = symbol.parameters();
        let positions = positions(parameters, operands, spreads)?;
        let omitted = parameters.len().saturating_sub(operands.len());
        let rank = (0, !symbol.type_parameters.is_empty(), spreads, omitted);
        let mut fit = Fit {
            found: found.clone(),
            positions,
            spreads,
            rank,
        };

        let mut bindings = found.bindings.clone();
        let own = symbol.type_parameters.iter().enumerate();
        bindings.extend(own.map(|(index, name)| (name.clone(), types.get(index).cloned())));
        let inferred = if types.is_empty() {
            &symbol.type_parameters[..]
        } else {
            &[]
        };
        for (index, operand) in operands.iter().enumerate() {
            if let Some(ty) = operand.ty() {
                self.infer(fit.wanted(index), ty, inferred, &mut bindings);
            }
        }
        for (index, operand) in operands.iter().enumerate() {
            let wanted = fit.wanted(index).substitute(&bindings);
            fit.rank.0 += self.operand_distance(operand, &wanted).unwrap_or(MISMATCH);
        }
        fit.found.bindings = bindings;
        Some(fit)
    }

    fn operand_distance(&mut self, operand: &Operand, wanted: &Type) -> Option<usize> {
        let arity = match wanted {
            Type::Function(parameters, _) => Some(parameters.len()),
            _ => None,
        };
        let takes = |accepts: &dyn Fn(usize) -> bool| match arity {
            Some(count) => accepts(count).then_some(0),
            None => wanted.is_unknown().then_some(1),
        };
        match &operand.form {
            // A small constant converts to any type that can hold it, and 0 to any enum.
            Form::Value(Value {
                code: Node::Integer(constant),
                ty,
            }) if ty.is("Int32") => {
                let narrows = wanted.is_numeric()
                    && !wanted.is("Char")
                    && (0..=i64::from(i8::MAX)).contains(constant);
                let is_none = *constant == 0 && self.kind(wanted) == Some(ClassKind::Enum);
                self.distance(ty, wanted)
                    .or((narrows || is_none).then_some(5))
            }
            Form::Value(value) => self.distance(&value.ty, wanted),
            Form::Untyped(expr) => match &*expr.kind {
                ExprKind::Lambda(parameters, _) => {
                    takes(&|count| parameters.as_ref().is_none_or(|p| p.len() == count))
                }
                _ => Some(0),
            },
            Form::Methods(methods) => takes(&|count| {
                let fits = |found: &Found| found.symbol.parameters().len() == count;
                count == 1 || methods.candidates.iter().any(fits)
            })
            .map(|distance| distance + arity.unwrap_or(0)),
            Form::Variable(_) => Some(0),
        }
    }

    /// Learns what the `open` type parameters are from `actual` being passed as `declared`.
    pub fn infer(
        &mut self,
        declared: &Type,
        actual: &Type,
        open: &[Rc<str>],
        bindings: &mut Bindings,
    ) {
        if !open.iter().any(|name| declared.mentions(name)) || *actual == Type::Null {
            return;
        }
        if let Type::Parameter(name) = declared {
            if let Some((_, bound)) = bindings.iter_mut().rfind(|(bound, _)| bound == name) {
                let seen: Vec<_> = bound.take().into_iter().chain([actual.clone()]).collect();
                *bound = Some(self.common_type(&seen));
            }
        } else if let Type::Nullable(inner) = declared {
            self.infer(inner, actual.underlying(), open, bindings);
        } else if let Some(actual) = self
            .ancestors(actual)
            .iter()
            .find(|ty| ty.same_shape(declared))
        {
            for (declared, actual) in declared.parts().into_iter().zip(actual.parts()) {
                self.infer(declared, actual, open, bindings);
            }
        }
    }
}

/// The parameter of each operand, if every parameter that needs one gets exactly one.
fn positions(parameters: &[Parameter], operands: &[Operand], spreads: bool) -> Option<Vec<usize>> {
    let by_reference = |passing| matches!(passing, Passing::Reference | Passing::Out);
    let is_rest = |position: usize| spreads && position + 1 == parameters.len();
    let mut given = vec![false; parameters.len()];
    let mut positions = Vec::new();
    for (index, operand) in operands.iter().enumerate() {
        let position = match &operand.name {
            Some(name) => parameters
                .iter()
                .position(|parameter| parameter.name == *name)?,
            None if spreads => index.min(parameters.len() - 1),
            None => index,
        };
        let parameter = parameters.get(position)?;
        let repeated = std::mem::replace(&mut given[position], true) && !is_rest(position);
        if repeated || by_reference(parameter.passing) != by_reference(operand.passing) {
            return None;
        }
        positions.push(position);
    }
    let satisfied = |position: usize| {
        given[position] || is_rest(position) || parameters[position].default.is_some()
    };
    (0..parameters.len()).all(satisfied).then_some(positions)
}
