//! The functions that lowered code calls. `bscript_csharp` documents them, in `emit/intrinsic.rs`.

use std::cmp::Ordering;
use std::sync::Arc;

use bscript_runtime::{Function, Name};
use rustc_hash::FxHashMap;

use crate::dispatch;
use crate::prelude::*;
use crate::table::Access;
use crate::values::cast::{cast, default_of};
use crate::values::enumeration::Enumeration;
use crate::values::list::check_count;
use crate::values::number::{Failure, Operator, Overflow};
use crate::values::operators::{self, binary, relation};
use crate::values::record::{Class, Shape};
use crate::values::types::TypeOf;
use crate::values::{Variable, sequence, show};

const fn intrinsic(
    name: &'static [&'static str],
    parameters: &'static str,
    run: fn(&mut Call, &[Value]) -> Result,
) -> Function {
    Function::new(name, parameters, "", run)
}

const fn operator(
    name: &'static [&'static str],
    parameters: &'static str,
    run: fn(&mut Call, &[Value]) -> Result,
) -> Function {
    intrinsic(name, parameters, run).operator()
}

/// The table to add to the runtime's library.
pub static INTRINSICS: &[Function] = &[
    operator(&["__add"], "a, b", |call, v| {
        binary(call, v, Operator::Add, Overflow::Wraps)
    }),
    operator(&["__sub"], "a, b", |call, v| {
        binary(call, v, Operator::Subtract, Overflow::Wraps)
    }),
    operator(&["__mul"], "a, b", |call, v| {
        binary(call, v, Operator::Multiply, Overflow::Wraps)
    }),
    operator(&["__div"], "a, b", |call, v| {
        binary(call, v, Operator::Divide, Overflow::Wraps)
    }),
    operator(&["__rem"], "a, b", |call, v| {
        binary(call, v, Operator::Remainder, Overflow::Wraps)
    }),
    operator(&["__and"], "a, b", |call, v| {
        binary(call, v, Operator::And, Overflow::Wraps)
    }),
    operator(&["__or"], "a, b", |call, v| {
        binary(call, v, Operator::Or, Overflow::Wraps)
    }),
    operator(&["__xor"], "a, b", |call, v| {
        binary(call, v, Operator::Xor, Overflow::Wraps)
    }),
    operator(&["__shl"], "a, b", |call, v| {
        binary(call, v, Operator::ShiftLeft, Overflow::Wraps)
    }),
    operator(&["__shr"], "a, b", |call, v| {
        binary(call, v, Operator::ShiftRight, Overflow::Wraps)
    }),
    intrinsic(&["__checked"], "operator, a, b", checked),
    operator(&["__eq"], "a, b", |call, v| {
        ok(operators::equal(call, &v[0], &v[1])?)
    }),
    operator(&["__ne"], "a, b", |call, v| {
        ok(!operators::equal(call, &v[0], &v[1])?)
    }),
    intrinsic(&["__same"], "a, b", |call, v| {
        ok(operators::same(call, &v[0], &v[1])?)
    }),
    operator(&["__lt"], "a, b", |_, v| relation(v, "<", Ordering::is_lt)),
    operator(&["__le"], "a, b", |_, v| relation(v, "<=", Ordering::is_le)),
    operator(&["__gt"], "a, b", |_, v| relation(v, ">", Ordering::is_gt)),
    operator(&["__ge"], "a, b", |_, v| relation(v, ">=", Ordering::is_ge)),
    operator(&["__neg"], "a", |_, v| operators::negate(&v[0])),
    operator(&["__not"], "a", |_, v| operators::not(&v[0])),
    operator(&["__complement"], "a", |_, v| operators::complement(&v[0])),
    operator(&["__step"], "a, step", operators::step),
    intrinsic(&["__number"], "digits, type", number),
    intrinsic(&["__cast"], "a, type", |call, v| {
        // The commonest cast needs no type made.
        if v[0].is_string()
            && v[1]
                .as_immutable_string_ref()
                .is_ok_and(|name| *name == "String")
        {
            return Ok(v[0].clone());
        }
        cast(call, &v[0], &TypeOf::argument(&v[1])?, Overflow::Wraps)
    }),
    intrinsic(&["__checked_cast"], "a, type", |call, v| {
        cast(call, &v[0], &TypeOf::argument(&v[1])?, Overflow::Throws)
    }),
    intrinsic(&["__adopt"], "a, type", |call, v| {
        crate::biml::adopt(call, &v[0], &TypeOf::argument(&v[1])?)
    }),
    intrinsic(&["__is"], "a, type", |_, v| {
        ok(!v[0].is_unit() && TypeOf::argument(&v[1])?.includes(&v[0]))
    }),
    intrinsic(&["__typeof"], "type", |_, v| {
        TypeOf::argument(&v[0]).map(handle)
    }),
    intrinsic(&["__default"], "type", |_, v| {
        Ok(default_of(&TypeOf::argument(&v[0])?))
    }),
    intrinsic(&["__show"], "a", |call, v| match v[0].is_int() {
        true => Ok(v[0].clone()),
        false => dispatch::show(call, &v[0]),
    }),
    intrinsic(&["__concat"], "...parts", |call, v| show::join(call, "", v)),
    intrinsic(&["__append"], "a, name, cell, text", |call, v| {
        with_name(call, v, |call, name| append(call, name, v))
    }),
    intrinsic(&["__format"], "a, width, format", |call, v| {
        let mut hole = show::Builder::default();
        hole.push_aligned(call, &v[0], v[1].expect_int()? as i32, &v[2].expect_text()?)?;
        hole.finish()
    }),
    intrinsic(&["__get"], "a, name", |call, v| {
        with_name(call, v, |call, name| dispatch::get(call, &v[0], name))
    }),
    intrinsic(&["__set"], "a, name, value", |call, v| {
        with_name(call, v, |call, name| {
            dispatch::set(call, &v[0], name, &v[2])
        })
    }),
    intrinsic(&["__call"], "a, name, ...arguments", |call, v| {
        with_name(call, v, |call, name| dispatch::call_member(call, name, v))
    }),
    intrinsic(&["__index"], "a, key, ...keys", |call, v| {
        dispatch::index(call, &v[0], &v[1..])
    }),
    intrinsic(&["__set_index"], "a, key, value, ...more", |call, v| {
        dispatch::set_index(call, &v[0], &v[1..])
    }),
    intrinsic(&["__static"], "type, name", |call, v| {
        use_static(call, v, Access::Get)
    }),
    intrinsic(&["__set_static"], "type, name, value", |call, v| {
        use_static(call, v, Access::Set).map(|_| v[2].clone())
    }),
    intrinsic(&["__call_static"], "type, name, ...arguments", |call, v| {
        use_static(call, v, Access::Call)
    }),
    intrinsic(&["__new"], "type, ...arguments", |call, v| {
        dispatch::use_static(call, &v[0], "new", Access::Call, &v[1..])
    }),
    intrinsic(&["__array"], "items, type?", |call, v| {
        let element = v.get(1).and_then(Value::string);
        Ok(handle(
            List::new("Array", call.items(&v[0])?).of_element(element),
        ))
    }),
    intrinsic(&["__new_array"], "fill, length, ...lengths", new_array),
    intrinsic(&["__iterate"], "a", |call, v| {
        sequence::walkable(call, &v[0])
    }),
    intrinsic(&["__generator"], "start", generator),
    intrinsic(&["__invoke"], "delegate, ...arguments", |call, v| {
        match v[0].is_unit() {
            true => Err(exception::null_reference("the delegate")),
            false => call.invoke(&v[0], &v[1..]),
        }
    }),
    intrinsic(&["__cell"], "value", |_, v| {
        Ok(handle(Variable(v[0].clone().into())))
    }),
    intrinsic(&["__read"], "cell", |_, v| {
        Ok(expect::<Variable>(&v[0])?.0.borrow().clone())
    }),
    intrinsic(&["__write"], "cell, value", |_, v| {
        *expect::<Variable>(&v[0])?.0.borrow_mut() = v[1].clone();
        Ok(v[1].clone())
    }),
    intrinsic(&["__throw"], "exception", |call, v| {
        exception::raise(call, &v[0])
    }),
    intrinsic(&["__caught"], "fault", |call, v| {
        exception::caught(call, &v[0])
    }),
    intrinsic(&["__anonymous"], "names, values", |call, v| {
        Ok(handle(Record::new(
            Shape::Anonymous(names(&v[0])?),
            call.items(&v[1])?,
        )))
    }),
    intrinsic(&["__tuple"], "values", |call, v| {
        Record::tuple("ValueTuple", call.items(&v[0])?)
    }),
    intrinsic(&["__enum"], "name, is_flags, names, values", |call, v| {
        let values: Vec<_> = call
            .items(&v[3])?
            .iter()
            .map(Value::expect_int)
            .collect::<Result<_>>()?;
        let members = names::<Vec<_>>(&v[2])?
            .into_iter()
            .map(String::from)
            .zip(values);
        Ok(handle(TypeOf::of_enumeration(Arc::new(Enumeration::new(
            &v[0].expect_text()?,
            v[1].expect_bool()?,
            members,
        )))))
    }),
    intrinsic(&["__class"], "name, ancestors, methods", |_, v| {
        Ok(handle(Class::new(
            v[0].expect_text()?,
            names(&v[1])?,
            v[2].expect_map()?,
        )))
    }),
    intrinsic(&["__instance"], "class, names, values", |call, v| {
        Ok(handle(Record::new(
            Shape::Script(expect(&v[0])?, names(&v[1])?),
            call.items(&v[2])?,
        )))
    }),
    intrinsic(&["__kept"], "state?", kept),
    intrinsic(&["__copy"], "a", |_, v| Ok(copy(&v[0]))),
];

fn expect<T: Object>(value: &Value) -> Result<Rc<T>> {
    value
        .downcast()
        .ok_or_else(|| value.mismatch("what lowered code passes"))
}

fn names<T: FromIterator<Text>>(array: &Value) -> Result<T> {
    array
        .as_array_ref()
        .map_err(|_| array.mismatch("a list of names"))?
        .iter()
        .map(Value::expect_text)
        .collect()
}

fn copy(value: &Value) -> Value {
    value
        .downcast::<Record>()
        .map_or_else(|| value.clone(), |record| handle(Record::clone(&record)))
}

/// Runs `then` with the second argument as a name: the call site's own, if it is a literal there.
#[inline]
fn with_name(
    call: &mut Call,
    values: &[Value],
    then: impl FnOnce(&mut Call, &Name) -> Result,
) -> Result {
    match call.literal_name() {
        Some(name) => then(call, name),
        None => then(call, &Name::new(values[1].expect_text()?)),
    }
}

fn use_static(call: &mut Call, values: &[Value], access: Access) -> Result {
    dispatch::use_static(
        call,
        &values[0],
        &values[1].expect_text()?,
        access,
        &values[2..],
    )
}

fn checked(call: &mut Call, values: &[Value]) -> Result {
    let operator = match values[0].expect_text()?.as_str() {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        _ => Operator::Multiply,
    };
    binary(call, &values[1..], operator, Overflow::Throws)
}

fn number(_: &mut Call, values: &[Value]) -> Result {
    let kind = Kind::named(&values[1].expect_text()?)
        .ok_or_else(|| values[1].mismatch("a numeric type"))?;
    ok(Number::parse(
        &values[0].expect_text()?,
        kind,
        Some(crate::notation::number_parse::style::FLOAT),
    )?)
}

fn new_array(call: &mut Call, values: &[Value]) -> Result {
    let length =
        |value: &Value| Ok(usize::try_from(value.expect_int()?).or(Err(Failure::Overflow))?);
    let lengths: Vec<_> = values[1..].iter().map(length).collect::<Result<_>>()?;
    let count = lengths
        .iter()
        .fold(1, |count: usize, &length| count.saturating_mul(length));
    check_count(count)?;
    call.spend(count * size_of::<Value>())?;
    let element = (!values[0].is_unit()).then(|| crate::values::type_name(&values[0]).into());
    let mut array = List::new("Array", (0..count).map(|_| copy(&values[0]))).of_element(element);
    if lengths.len() > 1 {
        array.dimensions = lengths;
    }
    Ok(handle(array))
}

/// An iterator method's sequence: `start` gives a closure, which fills a cell with each item.
fn generator(_: &mut Call, values: &[Value]) -> Result {
    let start = values[0].clone();
    sequence::deferred(move |call| {
        let (resume, item) = (
            call.invoke(&start, &[])?,
            Rc::new(Variable(Value::UNIT.into())),
        );
        let cell = [Value::from_object(item.clone())];
        Ok(sequence::from_fn(move |call| {
            let has_item = call.invoke(&resume, &cell)?.as_bool() == Ok(true);
            Ok(has_item.then(|| item.0.take()))
        }))
    })
}

/// The static state of each template that has run.
#[derive(Default)]
struct Kept(RefCell<FxHashMap<usize, Value>>);

fn kept(call: &mut Call, values: &[Value]) -> Result {
    let all = call.session().shared::<Kept>();
    let mut all = all.0.borrow_mut();
    let state = all.entry(call.template_key()).or_default();
    if let [new] = values {
        *state = new.clone();
    }
    Ok(state.clone())
}

/// `a.Name += text`. The old string comes in a cell, so that nothing else holds it while it grows.
fn append(call: &mut Call, name: &Name, values: &[Value]) -> Result {
    let (old, added) = (expect::<Variable>(&values[2])?.0.take(), &values[3]);
    let record = values[0].downcast::<Record>();
    let joined = match (old.string(), added.string(), record) {
        (Some(mut text), Some(added), Some(record)) => {
            show::check_length(text.len() + added.len())?;
            drop(old);
            record.put(name.as_str(), Value::UNIT);
            text += added.as_str();
            text.into()
        }
        _ => show::join(call, "", &[old, added.clone()])?,
    };
    dispatch::set(call, &values[0], name, &joined)
}
