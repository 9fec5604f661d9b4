//! Comparers, and the natural order of values.

use std::cmp::Ordering;

use super::moment::magnitude;
use super::record::call_method;
use super::{equality, string, type_name};
use crate::notation::collation::{self, SortKey};
use crate::prelude::*;

/// A `StringComparison`, by its number, and the `StringComparer` of the same name.
#[derive(Clone, Copy)]
pub struct StringRule(pub i64);

impl StringRule {
    pub const CULTURE: Self = Self(0);
    pub const ORDINAL: Self = Self(4);

    pub fn is_ordinal(self) -> bool {
        self.0 >= Self::ORDINAL.0
    }

    pub fn ignores_case(self) -> bool {
        self.0 % 2 == 1
    }

    /// Negative, zero or positive, as `string.Compare` gives it.
    pub fn difference(self, left: &str, right: &str) -> i64 {
        match (self.is_ordinal(), self.ignores_case()) {
            (true, false) => collation::ordinal_difference(left, right),
            (true, true) => collation::ordinal_difference(
                &collation::to_upper(left),
                &collation::to_upper(right),
            ),
            (false, ignore_case) => collation::compare(left, right, ignore_case) as i64,
        }
    }

    pub fn equates(self, left: &str, right: &str) -> bool {
        match (self.is_ordinal(), self.ignores_case()) {
            (true, false) => left == right,
            (true, true) => collation::same_ignoring_case(left, right),
            _ => left == right || self.difference(left, right) == 0,
        }
    }
}

/// An `IComparer`, an `IEqualityComparer` or a `Comparison`.
#[derive(Clone, Default)]
pub enum Comparer {
    #[default]
    Natural,
    Strings(StringRule),
    /// An object of a script's class, or a delegate.
    Script(Value),
}

impl Object for Comparer {
    fn type_name(&self) -> &str {
        if matches!(self, Self::Strings(_)) {
            "StringComparer"
        } else {
            "Comparer"
        }
    }
}

/// A value made ready to be compared many times.
pub enum Rank {
    Collated(Box<SortKey>),
    Value(Value),
}

impl Comparer {
    /// The comparer that a value is, if it is one. A delegate is not.
    pub fn of(value: &Value) -> Option<Self> {
        let own = || {
            ["Compare", "Equals"]
                .iter()
                .any(|name| super::record::method(value, name, 2).is_some())
        };
        value
            .downcast::<Self>()
            .map(|comparer| Self::clone(&comparer))
            .or_else(|| own().then(|| Self::Script(value.clone())))
    }

    /// The comparer among the arguments, or else the natural one.
    pub fn among(values: &[Value]) -> Self {
        values.iter().rev().find_map(Self::of).unwrap_or_default()
    }

    pub fn rank(&self, value: Value) -> Rank {
        let rule = if let Self::Strings(rule) = self {
            *rule
        } else {
            StringRule::CULTURE
        };
        match string(&value) {
            Some(text) if !rule.is_ordinal() && !matches!(self, Self::Script(_)) => {
                Rank::Collated(Box::new(SortKey::new(&text, rule.ignores_case())))
            }
            _ => Rank::Value(value),
        }
    }

    pub fn compare_ranks(&self, call: &mut Call, left: &Rank, right: &Rank) -> Result<Ordering> {
        call.tick()?;
        match (left, right) {
            (Rank::Collated(left), Rank::Collated(right)) => Ok(left.cmp(right)),
            (Rank::Value(left), Rank::Value(right))
                if let (Self::Natural, Ok(left), Ok(right)) =
                    (self, left.as_int(), right.as_int()) =>
            {
                Ok(left.cmp(&right))
            }
            (Rank::Value(left), Rank::Value(right)) => self.compare(call, left, right),
            (Rank::Value(left), _) => self.compare(call, left, &"".into()),
            (_, Rank::Value(right)) => self.compare(call, &"".into(), right),
        }
    }

    pub fn compare(&self, call: &mut Call, left: &Value, right: &Value) -> Result<Ordering> {
        call.tick()?;
        match (self, string(left).zip(string(right))) {
            (Self::Script(comparer), _) => {
                let pair = [left.clone(), right.clone()];
                let result = call_method(call, comparer, "Compare", &pair)?
                    .map_or_else(|| call.invoke(comparer, &pair), Ok)?;
                Ok(result.expect_int()?.cmp(&0))
            }
            (Self::Strings(rule), Some((left, right))) => {
                Ok(rule.difference(&left, &right).cmp(&0))
            }
            (_, Some((left, right))) => Ok(collation::compare(&left, &right, false)),
            (_, None) => natural(call, left, right),
        }
    }

    pub fn equates(&self, call: &mut Call, left: &Value, right: &Value) -> Result<bool> {
        match self {
            Self::Script(comparer) => {
                match call_method(call, comparer, "Equals", &[left.clone(), right.clone()])? {
                    Some(verdict) => verdict.expect_bool(),
                    None => self.compare(call, left, right).map(Ordering::is_eq),
                }
            }
            Self::Strings(rule) if let Some((left, right)) = string(left).zip(string(right)) => {
                Ok(rule.equates(&left, &right))
            }
            _ => equality::equals(call, left, right),
        }
    }
}

fn natural(call: &mut Call, left: &Value, right: &Value) -> Result<Ordering> {
    if let (Some(left), Some(right)) = (Number::of(left), Number::of(right)) {
        return Ok(left
            .compare(right)
            .unwrap_or_else(|| right.to_f64().is_nan().cmp(&left.to_f64().is_nan())));
    }
    if left.is_unit() || right.is_unit() {
        return Ok(right.is_unit().cmp(&left.is_unit()));
    }
    if let (Ok(left), Ok(right)) = (left.as_bool(), right.as_bool()) {
        return Ok(left.cmp(&right));
    }
    if let (Some(left), Some(right)) = (magnitude(left), magnitude(right)) {
        return Ok(left.cmp(&right));
    }
    if let Some(result) = call_method(call, left, "CompareTo", std::slice::from_ref(right))? {
        return Ok(result.expect_int()?.cmp(&0));
    }
    let parts = |value: &Value| {
        let record = value
            .downcast::<Record>()
            .filter(|record| record.class().is_none())?;
        let fields = record.fields.borrow().clone();
        record.type_name().ends_with("Tuple").then_some(fields)
    };
    let Some((lefts, rights)) = parts(left).zip(parts(right)) else {
        let types = format!("`{}` with `{}`", type_name(left), type_name(right));
        return Err(exception::argument(format!(
            "At least one object must implement IComparable: cannot compare {types}."
        )));
    };
    for (left, right) in lefts.iter().zip(&rights) {
        let order = stacker::maybe_grow(64 << 10, 1 << 20, || {
            Comparer::Natural.compare(call, left, right)
        })?;
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(Ordering::Equal)
}
