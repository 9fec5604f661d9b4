//! `${NAME}` and `${NAME:-fallback}` in a setting. `$${` is a literal `${`.

use bscript_source::{Code, Fault};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

/// How a variable's value is kept from being read as syntax, so that any password works.
#[derive(Clone, Copy)]
pub enum Quoting {
    None,
    Url,
    Odbc,
    AdoNet,
}

impl Quoting {
    pub fn of(connection_string: &str) -> Self {
        let folded = connection_string.to_lowercase().replace(' ', "");
        let is_odbc = |pair: &str| pair.starts_with("driver=") || pair.starts_with("dsn=");
        if folded.starts_with("postgres://") || folded.starts_with("postgresql://") {
            Self::Url
        } else if folded.split(';').any(is_odbc) {
            Self::Odbc
        } else {
            Self::AdoNet
        }
    }

    fn quote(self, value: String, before: &str, after: &str) -> String {
        let is_whole_value = before.trim_end().ends_with('=')
            && after
                .trim_start()
                .chars()
                .next()
                .is_none_or(|next| next == ';');
        let is_plain = !value.contains([';', '"', '\'', '{', '}']) && value.trim() == value;
        match self {
            Self::Url if after.contains('@') || before.ends_with('=') => {
                utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string()
            }
            Self::Odbc if is_whole_value && !is_plain => {
                format!("{{{}}}", value.replace('}', "}}"))
            }
            Self::AdoNet if is_whole_value && !is_plain => {
                format!("\"{}\"", value.replace('"', "\"\""))
            }
            _ => value,
        }
    }
}

pub fn expand(
    written: &str,
    quoting: Quoting,
    environment: &dyn Fn(&str) -> Option<String>,
) -> Result<String, Fault> {
    let mut expanded = String::new();
    let mut rest = written;
    while let Some((before, inside)) = rest.split_once("${") {
        expanded.push_str(before);
        if before.ends_with('$') {
            expanded.push('{');
            rest = inside;
            continue;
        }
        let (variable, after) = inside.split_once('}').ok_or_else(|| {
            Fault::new(Code::BadConfig, "this `${` has no `}`")
                .hint("write `$${` for a literal `${`")
        })?;
        let value = match variable.split_once(":-") {
            Some((name, fallback)) => environment(name)
                .filter(|value| !value.is_empty())
                .unwrap_or_else(|| fallback.to_owned()),
            None => environment(variable).ok_or_else(|| {
                let message = format!("the environment variable `{variable}` is not set");
                Fault::new(Code::BadConfig, message).hint(format!(
                    "set it, or give a fallback: `${{{variable}:-text}}`"
                ))
            })?,
        };
        let quoted = quoting.quote(value, &expanded, after);
        expanded.push_str(&quoted);
        rest = after;
    }
    Ok(expanded + rest)
}

#[cfg(test)]
mod tests {
    use super::{Quoting, expand};

    fn expanded(written: &str) -> Result<String, String> {
        let environment = |name: &str| (name == "P").then(|| "a;\"}@".to_owned());
        expand(written, Quoting::of(written), &environment).map_err(|fault| fault.message)
    }

    #[test]
    fn a_password_stays_one_value() {
        assert_eq!(
            expanded("Password=${P};A=b").unwrap(),
            "Password=\"a;\"\"}@\";A=b"
        );
        assert_eq!(
            expanded("Driver={D};PWD=${P}").unwrap(),
            "Driver={D};PWD={a;\"}}@}"
        );
        assert_eq!(
            expanded("postgres://u:${P}@h/d").unwrap(),
            "postgres://u:a%3B%22%7D%40@h/d"
        );
        assert_eq!(expanded("${P}").unwrap(), "a;\"}@");
    }

    #[test]
    fn an_unset_variable_needs_a_fallback() {
        assert_eq!(expanded("${Q:-x} $${Q} $5").unwrap(), "x ${Q} $5");
        assert_eq!(
            expanded("${Q}").unwrap_err(),
            "the environment variable `Q` is not set"
        );
    }
}
