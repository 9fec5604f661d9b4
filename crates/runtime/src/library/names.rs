//! Case styles, and names and values made safe for SQL and SSIS.

use bscript_model::sql::{bracket, literal};
use bscript_model::ssis_safe;
use heck::{
    ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToTitleCase, ToUpperCamelCase,
};

use crate::{Function, Result, Value, ValueExt};

pub const FUNCTIONS: &[Function] = &[
    Function::new(&["snake_case"], "text", "`order_line`.", |_, given| {
        restyled(given, str::to_snake_case)
    }),
    Function::new(
        &["upper_snake_case"],
        "text",
        "`ORDER_LINE`.",
        |_, given| restyled(given, str::to_shouty_snake_case),
    ),
    Function::new(&["kebab_case"], "text", "`order-line`.", |_, given| {
        restyled(given, str::to_kebab_case)
    }),
    Function::new(&["camel_case"], "text", "`orderLine`.", |_, given| {
        restyled(given, str::to_lower_camel_case)
    }),
    Function::new(&["pascal_case"], "text", "`OrderLine`.", |_, given| {
        restyled(given, str::to_upper_camel_case)
    }),
    Function::new(&["title_case"], "text", "`Order Line`.", |_, given| {
        restyled(given, str::to_title_case)
    }),
    Function::new(
        &["ssis_name"],
        "text",
        "The text with `_` for each character that SSIS forbids in a name.",
        |_, given| restyled(given, ssis_safe),
    ),
    Function::new(
        &["sql_name"],
        "name, ...more",
        "T-SQL identifiers in brackets, joined by dots: `[dbo].[Odd]]Name]`.",
        |_, given| dotted(given, bracket),
    ),
    Function::new(
        &["ansi_name"],
        "name, ...more",
        "The same in double quotes, for PostgreSQL and SQLite.",
        |_, given| dotted(given, |name| format!("\"{}\"", name.replace('"', "\"\""))),
    ),
    Function::new(
        &["sql_literal"],
        "value",
        "A T-SQL literal: `N'O''Brien'`, `12`, `1` for `true`, `NULL` for `()`.",
        |_, given| sql_literal(&given[0]),
    ),
    Function::new(
        &["ssis_literal"],
        "text",
        "A string literal for an SSIS expression, with `\\` and `\"` escaped.",
        |_, given| {
            restyled(given, |text| {
                let escapes = [
                    ('\\', "\\\\"),
                    ('"', "\\\""),
                    ('\n', "\\n"),
                    ('\r', "\\r"),
                    ('\t', "\\t"),
                ];
                format!(
                    "\"{}\"",
                    escapes
                        .into_iter()
                        .fold(text.to_owned(), |text, (plain, escaped)| text
                            .replace(plain, escaped))
                )
            })
        },
    ),
];

fn restyled(given: &[Value], style: impl Fn(&str) -> String) -> Result {
    Ok(style(&given[0].expect_text()?).into())
}

fn dotted(names: &[Value], quote: impl Fn(&str) -> String) -> Result {
    let quoted = names
        .iter()
        .map(|name| Ok(quote(&name.to_text()?)))
        .collect::<Result<Vec<_>>>()?;
    Ok(quoted.join(".").into())
}

fn sql_literal(value: &Value) -> Result {
    let plain = value.to_plain();
    Ok(match plain.as_bool() {
        Ok(is_true) => u8::from(is_true).to_string().into(),
        Err(_) if plain.is_unit() => "NULL".into(),
        Err(_) if plain.is_int() || plain.is_float() => value.to_text()?.into(),
        Err(_) => literal(&value.to_text()?).into(),
    })
}
