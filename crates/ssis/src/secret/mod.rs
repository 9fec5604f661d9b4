//! Keeps passwords out of what is written. bscript cannot encrypt as SSIS does, so at every
//! protection level a sensitive value is left out, and the user is told how to supply it.

mod markup;
mod string;

use std::borrow::Cow;

use bscript_model::Word;
use bscript_source::{Code, Fault};

use crate::context::Context;
use crate::element::Element;

/// The string or URL in an attribute of a connection, as it may be written.
pub fn address(cx: &Context, connection: Element, attribute: Word) -> String {
    let string = connection.text(attribute);
    let Some(kept) = string::without_secrets(string).filter(|_| !cx.options.keep_passwords) else {
        return string.to_owned();
    };
    password_left_out(connection, attribute, "Password");
    kept
}

/// Says that the password in this attribute of a connection was left out of this SSIS property.
pub fn password_left_out(connection: Element, attribute: Word, property: &str) {
    let name = connection.name();
    let fault = Fault::new(Code::SecretLeftOut, format!("the password of the connection `{name}` was left out"))
        .hint(format!("on the server, set `CM.{name}.{property}` in the catalog, or `\\Package.Connections[{name}].Properties[{property}]` with `dtexec /Set`"))
        .hint(format!("or give the connection an expression for `{property}` that reads a sensitive parameter"));
    connection.warn_at(attribute, fault);
}

/// The text of a variable or parameter, without a password if it is a connection string or is named as one.
pub fn plain_text<'t>(keep_passwords: bool, element: Element, text: &'t str) -> Cow<'t, str> {
    // Fewer than for a setting: a variable named `Pass` or `NextToken` is no secret.
    const ENDINGS: &[&str] = &[
        "password",
        "passwd",
        "pwd",
        "passphrase",
        "secret",
        "apikey",
    ];
    public(keep_passwords, element, text, |text| {
        let name = element.name().replace('_', "").to_ascii_lowercase();
        let is_password = ENDINGS.iter().any(|ending| name.ends_with(ending))
            && element.text(Word::DataType) == "String"
            && !text.trim().is_empty();
        is_password.then(String::new).or_else(|| public_text(text))
    })
}

/// The value of a setting that bscript knows only by its name.
pub fn setting<'t>(cx: &Context, element: Element, name: &str, value: &'t str) -> Cow<'t, str> {
    public(cx.options.keep_passwords, element, value, |value| {
        public_setting(name, value)
    })
}

/// The settings of a custom connection or task, which are well-formed XML.
pub fn markup<'t>(cx: &Context, element: Element, fragment: &'t str) -> Cow<'t, str> {
    public(
        cx.options.keep_passwords,
        element,
        fragment,
        markup::without_secrets,
    )
}

fn public<'t>(
    keep_passwords: bool,
    element: Element,
    text: &'t str,
    without_secrets: impl FnOnce(&str) -> Option<String>,
) -> Cow<'t, str> {
    let Some(kept) = (!keep_passwords).then(|| without_secrets(text)).flatten() else {
        return text.into();
    };
    let message = format!("the password in `{}` was left out", element.name());
    let hint = "supply it on the server through a sensitive parameter, or pass `--keep-passwords` to write it in clear";
    element.warn(Fault::new(Code::SecretLeftOut, message).hint(hint));
    kept.into()
}

fn public_text(text: &str) -> Option<String> {
    (text.contains(['=', '@']) && string::is_address(text))
        .then(|| string::without_secrets(text))?
}

fn public_setting(name: &str, value: &str) -> Option<String> {
    let names_variable = ["@[", "User::", "$Project::", "$Package::"]
        .iter()
        .any(|start| value.starts_with(start));
    if string::is_secret(name, value.trim()) && !names_variable {
        Some(String::new())
    } else if name.ends_with("ConnectionString") {
        string::without_secrets(value)
    } else {
        public_text(value)
    }
}
