//! C#'s operators.

use std::cmp::Ordering;

use bscript_source::Code;

use super::enumeration::Constant;
use super::moment::{Duration, Moment, magnitude};
use super::number::{Operator, Overflow};
use super::{equality, show, string, type_name};
use crate::prelude::*;

#[cold]
fn undefined(symbol: &str, operands: &[&Value]) -> Error {
    let types: Vec<_> = operands
        .iter()
        .map(|operand| format!("`{}`", type_name(operand)))
        .collect();
    Error::new(
        Code::WrongType,
        format!(
            "the operator `{symbol}` cannot be applied to {}",
            types.join(" and ")
        ),
    )
}

/// `+` on two `int`s and its like, which is nearly all arithmetic.
#[inline]
fn quick(left: &Value, operator: Operator, right: &Value) -> Option<i32> {
    let int = |value: &Value| i32::try_from(value.as_int().ok()?).ok();
    let (left, right) = (int(left)?, int(right)?);
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => left.checked_rem(right),
        _ => None,
    }
}

#[inline]
pub fn binary(
    call: &mut Call,
    operands: &[Value],
    operator: Operator,
    overflow: Overflow,
) -> Result {
    let (left, right) = (&operands[0], &operands[1]);
    if let Some(result) = quick(left, operator, right) {
        return ok(i64::from(result));
    }
    if operator == Operator::Add && (string(left).is_some() || string(right).is_some()) {
        return crate::xml::names::name_in(left, right)
            .unwrap_or_else(|| show::join(call, "", operands));
    }
    if let (Some(left), Some(right)) = (Number::of(left), Number::of(right)) {
        return ok(left.apply(operator, right, overflow)?);
    }
    other(left, operator, right)?.ok_or_else(|| undefined(operator.symbol(), &[left, right]))
}

fn other(left: &Value, operator: Operator, right: &Value) -> Result<Option<Value>> {
    let (moment, duration) = (Value::downcast::<Moment>, Value::downcast::<Duration>);
    let is_sum = matches!(operator, Operator::Add | Operator::Subtract);
    let signed = |ticks: i64| {
        if operator == Operator::Add {
            ticks
        } else {
            ticks.saturating_neg()
        }
    };
    Ok(Some(
        match (left.as_bool().ok(), operator, right.as_bool().ok()) {
            (Some(false), Operator::And, _) | (_, Operator::And, Some(false)) => false.into(),
            (Some(true), Operator::Or, _) | (_, Operator::Or, Some(true)) => true.into(),
            (Some(both), Operator::And | Operator::Or, Some(_)) => both.into(),
            (Some(left), Operator::Xor, Some(right)) => (left ^ right).into(),
            _ if left.is_unit() || right.is_unit() => Value::UNIT,
            _ if is_sum && let Some(span) = duration(right) => match (moment(left), duration(left))
            {
                (Some(start), _) => handle(start.plus(signed(span.0))?),
                (_, Some(start)) => Duration::checked(start.0.checked_add(signed(span.0)))?,
                _ => return Ok(None),
            },
            (_, Operator::Subtract, _)
                if let (Some(end), Some(start)) = (moment(left), moment(right)) =>
            {
                handle(Duration(end.instant() - start.instant()))
            }
            _ => {
                let constants = [left, right].map(Constant::of);
                let number = |side: usize, value| {
                    constants[side]
                        .as_ref()
                        .map(|constant| constant.number())
                        .or(Number::of(value))
                };
                let (Some(first), Some(left), Some(right)) = (
                    constants.iter().flatten().next(),
                    number(0, left),
                    number(1, right),
                ) else {
                    return Ok(None);
                };
                match left.apply(operator, right, Overflow::Wraps)? {
                    difference if operator == Operator::Subtract && constants[1].is_some() => {
                        difference.into_value()
                    }
                    Number::Integer(_, value) => first.of.constant(value as i64),
                    _ => return Ok(None),
                }
            }
        },
    ))
}

/// `<` and its kin: false if either side is null or not a number.
#[inline]
pub fn relation(operands: &[Value], symbol: &str, holds: fn(Ordering) -> bool) -> Result {
    let (left, right) = (&operands[0], &operands[1]);
    if let (Ok(left), Ok(right)) = (left.as_int(), right.as_int()) {
        return ok(holds(left.cmp(&right)));
    }
    let order = match (Number::of(left), Number::of(right)) {
        (Some(left), Some(right)) => left.compare(right),
        _ if left.is_unit() || right.is_unit() => None,
        _ => {
            let size = |value: &Value| magnitude(value).or(value.as_int().ok().map(i128::from));
            let (one, other) = size(left)
                .zip(size(right))
                .ok_or_else(|| undefined(symbol, &[left, right]))?;
            Some(one.cmp(&other))
        }
    };
    ok(order.is_some_and(holds))
}

/// `==`.
pub fn equal(call: &mut Call, left: &Value, right: &Value) -> Result<bool> {
    if let (Ok(left), Ok(right)) = (
        left.as_immutable_string_ref(),
        right.as_immutable_string_ref(),
    ) {
        return Ok(*left == *right);
    }
    if left.is_unit() || right.is_unit() {
        return Ok(left.is_unit() && right.is_unit());
    }
    if let (Ok(left), Ok(right)) = (left.as_int(), right.as_int()) {
        return Ok(left == right);
    }
    if let Some(verdict) = right
        .downcast::<Constant>()
        .and_then(|right| right.is(left))
    {
        return Ok(verdict);
    }
    if let (Some(left), Some(right)) = (Number::of(left), Number::of(right)) {
        return Ok(left.compare(right) == Some(Ordering::Equal));
    }
    if let Some((left, right)) = left.downcast::<Record>().zip(right.downcast::<Record>())
        && left.type_name() != "ValueTuple"
    {
        return Ok(Rc::ptr_eq(&left, &right));
    }
    // A string converts to an `XName`, a 0 to an enumeration, and Biml has enumerations where a
    // node's property is text here.
    for (one, other) in [(left, right), (right, left)] {
        let is_name = || crate::xml::names::is_name(one) || Constant::of(one).is_some();
        if let Some(text) = other.string()
            && is_name()
        {
            return Ok(show::text(call, one)? == text);
        }
        if let (Ok(number), Some(constant)) = (other.as_int(), Constant::of(one)) {
            return Ok(constant.value == number);
        }
    }
    equality::equals(call, left, right)
}

/// `==` on two `object`s, where no two boxes are the same.
pub fn same(call: &mut Call, left: &Value, right: &Value) -> Result<bool> {
    let is_boxed = |value: &Value| {
        value.is_bool() || Number::of(value).is_some() || magnitude(value).is_some()
    };
    Ok(!is_boxed(left) && !is_boxed(right) && equal(call, left, right)?)
}

pub fn negate(operand: &Value) -> Result {
    match (Number::of(operand), operand.downcast::<Duration>()) {
        (Some(number), _) => ok(number.negate(Overflow::Wraps)?),
        (_, Some(span)) => Duration::checked(span.0.checked_neg()),
        _ => lifted("-", operand),
    }
}

pub fn not(operand: &Value) -> Result {
    operand
        .as_bool()
        .map_or_else(|_| lifted("!", operand), |truth| ok(!truth))
}

pub fn complement(operand: &Value) -> Result {
    match (Number::of(operand), Constant::of(operand)) {
        (Some(Number::Integer(kind, value)), _) => {
            ok(kind.max(Kind::Int32).fit(!value, Overflow::Wraps)?)
        }
        (_, Some(constant)) => Ok(constant.of.constant(!constant.value)),
        _ => lifted("~", operand),
    }
}

/// `++` and `--`, which keep the type.
pub fn step(call: &mut Call, operands: &[Value]) -> Result {
    if let Some(result) = quick(&operands[0], Operator::Add, &operands[1]) {
        return ok(i64::from(result));
    }
    let result = binary(call, operands, Operator::Add, Overflow::Wraps)?;
    match (Number::of(&operands[0]), Number::of(&result)) {
        (Some(before), Some(after)) => ok(after.cast(before.kind(), Overflow::Wraps)?),
        _ => Ok(result),
    }
}

fn lifted(symbol: &str, operand: &Value) -> Result {
    if operand.is_unit() {
        Ok(Value::UNIT)
    } else {
        Err(undefined(symbol, &[operand]))
    }
}
