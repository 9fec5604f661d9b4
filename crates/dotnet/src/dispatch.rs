//! Finds the member that a script uses, and runs it.
//!
//! An object's own fields and methods come first (a script's, a node's), then the tables.

use std::iter::once;

use bscript_runtime::Name;
use bscript_source::{Code, Fault};
use smallvec::SmallVec;

use crate::prelude::*;
use crate::table::Access;
use crate::table::registry::{self, Known};
use crate::values::record::call_method;
use crate::values::types::{TypeOf, table_of};
use crate::values::{show, type_name};

/// Whether the code that is running is a Rhai template's.
pub fn is_rhai(call: &Call) -> bool {
    call.language() == bscript_syntax::Language::Rhai
}

/// Runs a member of the tables. `None` if there is none that fits.
#[inline]
fn run(
    call: &mut Call,
    table: &'static Known,
    this: &Value,
    name: &str,
    access: Access,
    values: &[Value],
) -> Option<Result> {
    let count = values
        .len()
        .saturating_sub(usize::from(access == Access::Set));
    let function = table.function(name, this.is_unit(), access, count)?;
    let result = function(&mut Args {
        call,
        this,
        values,
        owner: table.name,
        name,
    });
    Some(result.and_then(|result| {
        if let Ok(text) = result.as_immutable_string_ref() {
            show::check_length(text.len())?;
        }
        call.spend(values.iter().chain([&result]).map(bulk).sum())
            .map(|()| result)
    }))
}

/// Roughly the bytes in a string or a list.
#[inline]
fn bulk(value: &Value) -> usize {
    let items = || {
        value
            .downcast::<List>()
            .map_or(0, |list| list.len() * size_of::<Value>())
    };
    value
        .as_immutable_string_ref()
        .map_or_else(|_| items(), |text| text.len())
}

#[cold]
fn missing(
    call: &mut Call,
    table: &'static Known,
    this: &Value,
    name: &str,
    access: Access,
    values: &[Value],
) -> Error {
    let owner = if this.is_unit() {
        table.name.to_owned()
    } else {
        type_name(this)
    };
    if table.member_names().any(|known| known == name) {
        let message = match access {
            Access::Call => {
                return Args {
                    call,
                    this,
                    values,
                    owner: table.name,
                    name,
                }
                .no_overload();
            }
            Access::Get => format!("`{owner}.{name}` is not a property: a method needs `()`"),
            Access::Set => format!("bscript cannot set `{owner}.{name}`"),
        };
        return Error::new(Code::UnknownFunction, message);
    }
    let message = match name {
        "new" => format!("bscript cannot construct `{owner}`"),
        "Item" => format!("`{owner}` has no indexer that bscript knows"),
        _ => format!("`{owner}` has no member `{name}` that bscript knows"),
    };
    if owner == "ExpandoObject" && access == Access::Get {
        let fault = Fault::new(
            Code::UnknownMember,
            format!("the `dynamic` object has no member `{name}`"),
        );
        let fault = fault.suggest(
            name,
            this.object()
                .map(|object| object.member_names())
                .unwrap_or_default(),
        );
        return exception::thrown_as(
            "RuntimeBinderException",
            fault,
            &format!("'System.Dynamic.ExpandoObject' does not contain a definition for '{name}'"),
        );
    }
    let mut names = this
        .object()
        .map(|object| object.member_names())
        .unwrap_or_default();
    names.extend(table.member_names().map(str::to_owned));
    names.sort_unstable();
    Fault::new(Code::UnknownMember, message)
        .suggest(name, names)
        .into()
}

fn run_or_fail(
    call: &mut Call,
    table: &'static Known,
    this: &Value,
    name: &str,
    access: Access,
    values: &[Value],
) -> Result {
    run(call, table, this, name, access, values)
        .unwrap_or_else(|| Err(missing(call, table, this, name, access, values)))
}

#[cold]
fn null_receiver(call: &Call, name: &str) -> Error {
    let hint = crate::biml::last_miss(call);
    exception::null_reference_with(&format!("the value before `{name}`"), hint)
}

/// `this.Name`
#[inline]
pub fn get(call: &mut Call, this: &Value, name: &Name) -> Result {
    let member = name.as_str();
    if let Some(object) = this.object() {
        if let Some(value) = object.get(call, name)? {
            return Ok(value);
        }
        if object.downcast_ref::<Record>().is_some()
            && let Some(value) = call_method(call, this, &format!("get {member}"), &[])?
        {
            return Ok(value);
        }
    } else if let Some(value) = this
        .as_map_ref()
        .ok()
        .and_then(|map| map.get(member).cloned())
    {
        return Ok(value);
    }
    let table = table_of(this);
    match (!this.is_unit())
        .then(|| run(call, table, this, member, Access::Get, &[]))
        .flatten()
    {
        Some(result) => result,
        // A `T?` is null or its plain value.
        None if member == "HasValue" => ok(!this.is_unit()),
        None if this.is_unit() => Err(null_receiver(call, &format!(".{member}"))),
        None if member == "Value" && (table.is_value_type() || table.name == "Enum") => {
            Ok(this.clone())
        }
        None => Err(missing(call, table, this, member, Access::Get, &[])),
    }
}

/// `this.Name = value`
pub fn set(call: &mut Call, this: &Value, name: &Name, value: &Value) -> Result {
    let (table, values) = (table_of(this), std::slice::from_ref(value));
    let Some(object) = this.object() else {
        return Err(if this.is_unit() {
            null_receiver(call, &format!(".{name}"))
        } else {
            missing(call, table, this, name.as_str(), Access::Set, values)
        });
    };
    if let Some(result) = run(call, table, this, name.as_str(), Access::Set, values) {
        _ = result?;
    } else if !object.set(call, name, value.clone())?
        && call_method(call, this, &format!("set {name}"), values)?.is_none()
    {
        return Err(missing(
            call,
            table,
            this,
            name.as_str(),
            Access::Set,
            values,
        ));
    }
    Ok(value.clone())
}

/// `this.Name(values)`. `all` is the receiver, the name and the arguments.
#[inline]
pub fn call_member(call: &mut Call, name: &Name, all: &[Value]) -> Result {
    let (this, member, values) = (&all[0], name.as_str(), &all[2..]);
    if this.is_unit() {
        return Err(null_receiver(call, &format!(".{member}()")));
    }
    let with_receiver = || -> SmallVec<[Value; 4]> { once(this).chain(values).cloned().collect() };
    if let Some(object) = this.object() {
        if object.downcast_ref::<Record>().is_some()
            && let Some(result) = call_method(call, this, member, values)?
        {
            return Ok(result);
        }
        if let Some(method) = call.method(&*object, name)
            && method.takes(values.len() + 1)
        {
            return method.call(call, &with_receiver());
        }
    }
    let table = table_of(this);
    if let Some(result) = run(call, table, this, member, Access::Call, values) {
        return result;
    }
    if member == "Invoke" && call.arity(this).is_some() {
        return call.invoke(this, values);
    }
    let field = this
        .object()
        .map(|object| object.get(call, name))
        .transpose()?
        .flatten();
    if let Some(delegate) = field.filter(|field| call.arity(field).is_some()) {
        return call.invoke(&delegate, values);
    }
    let is_tabled = table.member_names().any(|known| known == member);
    let native = if is_tabled {
        None
    } else {
        call.function(name, &with_receiver())?
    };
    native.ok_or_else(|| missing(call, table, this, member, Access::Call, values))
}

/// `this[keys]`
#[inline]
pub fn index(call: &mut Call, this: &Value, keys: &[Value]) -> Result {
    if let ([key], Some(list)) = (keys, this.downcast::<List>())
        && let Some(item) = key
            .as_int()
            .ok()
            .and_then(|position| list.item(position as usize))
    {
        return Ok(item);
    }
    if this.is_unit() {
        return Err(null_receiver(call, "[...]"));
    }
    if let Some(item) = call_method(call, this, "get Item", keys)? {
        return Ok(item);
    }
    let table = table_of(this);
    match keys {
        [key] if table.name == "Object" => call.index(this, key),
        _ => run_or_fail(call, table, this, "Item", Access::Call, keys),
    }
}

/// `this[keys] = value`. The value is the last of `values`.
pub fn set_index(call: &mut Call, this: &Value, values: &[Value]) -> Result {
    if this.is_unit() {
        return Err(null_receiver(call, "[...]"));
    }
    let table = table_of(this);
    if let Some(result) = run(call, table, this, "Item", Access::Set, values) {
        _ = result?;
    } else if call_method(call, this, "set Item", values)?.is_none() {
        let own = this
            .object()
            .filter(|_| values.len() == 2)
            .map(|object| object.set_index(call, &values[0], &values[1]));
        if own.transpose()? != Some(true) {
            return Err(missing(call, table, this, "Item", Access::Set, values));
        }
    }
    Ok(values.last().cloned().unwrap_or_default())
}

/// A static member, a constructor or an enumeration's value.
pub fn use_static(
    call: &mut Call,
    owner: &Value,
    name: &str,
    access: Access,
    values: &[Value],
) -> Result {
    let table = owner
        .as_immutable_string_ref()
        .ok()
        .and_then(|owner| registry::find(&owner));
    if let Some(of) = table.and_then(Known::enumeration)
        && let Some(number) = of.number_of(name, false)
    {
        return Ok(of.constant(number));
    }
    if let Some(result) = table.and_then(|table| run(call, table, NULL, name, access, values)) {
        return result;
    }
    let owner = TypeOf::argument(owner)?;
    if let Some(enumeration) = owner.enumeration()
        && let Some(number) = enumeration.number_of(name, false)
    {
        return Ok(enumeration.constant(number));
    }
    if name == "new" && values.is_empty() && owner.is_value_type() {
        return Ok(crate::values::cast::default_of(&owner));
    }
    if let Some(result) = crate::biml::classes::use_static(call, &owner.name, name, values)? {
        return Ok(result);
    }
    Err(match table {
        Some(table) => missing(call, table, NULL, name, access, values),
        None => unsupported(format!("`{}.{name}`", owner.name)),
    })
}

/// The text that `<#= value #>` prints. Markup stays markup.
#[inline]
pub fn show(call: &mut Call, value: &Value) -> Result {
    if value.is_string() {
        Ok(value.clone())
    } else {
        show::join(call, "", std::slice::from_ref(value))
    }
}
