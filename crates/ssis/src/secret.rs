//! Keeps passwords out of what is written. bscript cannot encrypt as SSIS does, so at every
//! protection level a sensitive value is left out, and the user is told how to supply it.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use crate::connection::string::pairs;
use crate::context::Context;
use crate::element::Element;

fn is_secret(key: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "password",
        "pwd",
        "psw",
        "passphrase",
        "secret",
        "secretkey",
        "token",
        "accountkey",
        "accesskey",
        "apikey",
        "signature",
    ];
    let key = key.replace([' ', '_'], "").to_ascii_lowercase();
    // `Jet OLEDB:Encrypt Password=False` and its like are switches.
    (key == "sig" || ENDINGS.iter().any(|ending| key.ends_with(ending)))
        && !key.contains("encrypt")
        && !key.starts_with("publickey")
}

/// The connection string or URL without its secrets, if it has any.
fn without_secrets(string: &str) -> Option<String> {
    if let Some((scheme, rest)) = string
        .split_once("://")
        .filter(|(scheme, _)| !scheme.contains(['=', ' ']))
    {
        return url_without_secrets(rest).map(|rest| format!("{scheme}://{rest}"));
    }
    let mut kept = String::with_capacity(string.len());
    for pair in pairs(string) {
        if pair.value.is_empty() {
            kept.push_str(pair.text);
        } else if !is_secret(pair.key) {
            // The ODBC provider for OLE DB takes a whole connection string as one value.
            let is_nested = pair.key.eq_ignore_ascii_case("Extended Properties")
                || pair.key.eq_ignore_ascii_case("Provider String");
            let inner = pairs(pair.value).filter(|inner| is_nested && is_secret(inner.key));
            kept.push_str(&inner.fold(pair.text.to_owned(), |text, secret| {
                text.replacen(secret.text, "", 1)
            }));
        }
    }
    (kept != string).then_some(kept)
}

fn url_without_secrets(url: &str) -> Option<String> {
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let login = address
        .rsplit_once('@')
        .and_then(|(login, host)| Some((login.split_once(':')?.0, host)));
    let address = login.filter(|(user, _)| !user.contains('/')).map_or_else(
        || address.to_owned(),
        |(user, host)| format!("{user}@{host}"),
    );
    let query: Vec<_> = query
        .split('&')
        .filter(|part| !part.is_empty() && !part.split('=').next().is_some_and(is_secret))
        .collect();
    let kept = if query.is_empty() {
        address
    } else {
        format!("{address}?{}", query.join("&"))
    };
    (kept != url.trim_end_matches('?')).then_some(kept)
}

/// The string or URL in an attribute of a connection, as it may be written.
pub fn address(cx: &Context, connection: Element, attribute: Word) -> String {
    let string = connection.text(attribute);
    let Some(kept) = without_secrets(string).filter(|_| !cx.options.keep_passwords) else {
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

/// The text of a variable, parameter or configuration, without a password if it is a connection string.
pub fn plain_text(keep_passwords: bool, element: Element, text: &str) -> String {
    const SERVER_KEYS: &[&str] = &["data source", "server", "host", "dsn", "driver", "provider"];
    let is_connection_string = || {
        pairs(text).any(|pair| {
            SERVER_KEYS
                .iter()
                .any(|key| pair.key.eq_ignore_ascii_case(key))
        })
    };
    let Some(kept) = without_secrets(text).filter(|_| !keep_passwords && is_connection_string())
    else {
        return text.to_owned();
    };
    let fault = Fault::new(
        Code::SecretLeftOut,
        format!(
            "the password in the value of `{}` was left out",
            element.name()
        ),
    );
    element.warn(fault.hint("supply it on the server through a sensitive parameter, or pass `--keep-passwords` to write it in clear"));
    kept
}

#[cfg(test)]
mod tests {
    use super::without_secrets;

    #[test]
    fn removes_each_way_of_writing_a_secret() {
        for (string, kept) in [
            ("Server=a;Password=p w;User ID=u", "Server=a;User ID=u"),
            ("Server=a; PWD = {p;}}w};UID=u;", "Server=a;UID=u;"),
            ("Server=a;password=\"p;\"\"w\"", "Server=a;"),
            ("Password='p;w';Server=a", "Server=a"),
            (
                "Data Source=a.mdb;Jet OLEDB:Database Password=é",
                "Data Source=a.mdb;",
            ),
            (
                "Provider=MSDASQL;Extended Properties=\"DSN=a;PWD=p;UID=u\";",
                "Provider=MSDASQL;Extended Properties=\"DSN=a;UID=u\";",
            ),
            (
                "https://example.com/a?sv=1&sig=x",
                "https://example.com/a?sv=1",
            ),
            (
                "postgres://u:p@w@host:5432/db?password=x&sslmode=require",
                "postgres://u@host:5432/db?sslmode=require",
            ),
        ] {
            assert_eq!(without_secrets(string).as_deref(), Some(kept));
        }
    }

    #[test]
    fn leaves_other_strings_alone() {
        for string in [
            "",
            ";;=",
            "Server=a;Password=;",
            "App=\"Password=x\";é",
            "A={",
            "postgres://u@host:5432/db",
            "sqlite:a.db",
        ] {
            assert_eq!(without_secrets(string), None, "{string}");
        }
    }
}
