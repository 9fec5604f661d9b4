//! Printing, sub-templates and messages.

use std::io::Write;

use bscript_source::{Code, Fault, Severity};

use crate::{Arguments, Call, Function, Markup, Result, Value, ValueExt, handle};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        &["render"],
        "path, properties?",
        "A sub-template's markup. Its `.output` is the map that the sub-template filled as `output`.",
        render,
    ),
    Function::new(
        &["raw"],
        "text",
        "The text as markup, which is printed without escaping.",
        |_, given| {
            if given[0]
                .downcast::<Markup>()
                .is_some_and(|markup| markup.is_all_xml())
            {
                return Ok(given[0].clone());
            }
            Ok(handle(Markup::raw(given[0].to_text()?)))
        },
    ),
    Function::new(
        &["write"],
        "value",
        "Prints a value, as `<#= #>` does.",
        |call, given| call.write(&given[0]).map(Value::from),
    ),
    Function::new(
        &["write_line"],
        "value?",
        "Prints a value and a line break.",
        |call, given| {
            given.iter().try_for_each(|value| call.write(value))?;
            call.write(&handle(Markup::raw("\n"))).map(Value::from)
        },
    ),
    Function::new(
        &["warn"],
        "text",
        "Reports a warning at this line, and goes on. To stop with an error, `throw` a text.",
        |call, given| {
            call.report(
                Severity::Warning,
                Fault::new(Code::ScriptMessage, given[0].to_text()?),
            );
            Ok(Value::UNIT)
        },
    ),
    Function::new(
        &["print", "debug"],
        "value",
        "Shows any value on standard error, never in the output.",
        |call, given| {
            let shown = super::notation::shown(call, &given[0])?;
            // A closed standard error is no reason to stop a build.
            let _ = writeln!(std::io::stderr(), "{}", bscript_source::redact(&shown));
            Ok(Value::UNIT)
        },
    ),
    Function::new(
        &["type_of"],
        "value",
        "The name of a value's type, as Rhai gives it, or that of a row, node or other object.",
        |_, given| {
            Ok(if given[0].is_variant() {
                given[0].kind()
            } else {
                given[0].type_name().to_owned()
            }
            .into())
        },
    ),
    Function::new(
        &["__plain"],
        "value",
        "What a handle counts as in `switch`.",
        |_, given| Ok(given[0].to_plain()),
    ),
];

fn render(call: &mut Call, given: &[Value]) -> Result {
    let properties = given
        .get(1)
        .map(ValueExt::expect_map)
        .transpose()?
        .unwrap_or_default();
    call.render(&given[0].expect_text()?, Arguments::Named(properties))
        .map(handle)
}
