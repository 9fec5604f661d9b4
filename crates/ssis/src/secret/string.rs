//! Finds the secrets in a connection string: `key=value;` pairs, libpq's `key=value key=value`, or a URL.

use std::sync::LazyLock;

use regex::Regex;

use crate::connection::string::{Pair, pairs};

/// One keyword of a libpq string, where a backslash escapes and only spaces separate.
static LIBPQ_PAIR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^\s*(\w+)\s*=\s*('(?:[^'\\]|\\.)*'|(?:[^\s\\]|\\.)+)"));
/// The first group is all before the `:password`. People leave `?`, `;` and `@` in one unescaped.
static URL_PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(://[^\s:/@;?]*):(?:[^\s/\d]|\d+[^\s/\d;?])[^\s/]*@|(://[^\s:/@;?]*):\d+@")
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Whether a setting of this name and value is a secret.
pub fn is_secret(name: &str, value: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "password",
        "passwd",
        "pwd",
        "psw",
        "passphrase",
        "secret",
        "secretkey",
        "token",
        "accountkey",
        "accesskey",
        "privatekey",
        "apikey",
        "accesssignature",
        "xamzsignature",
    ];
    let name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    let is_named =
        ["sig", "pass"].contains(&&*name) || ENDINGS.iter().any(|ending| name.ends_with(ending));
    // `Jet OLEDB:Encrypt Password=False` and its like.
    let is_switch = ["true", "false"]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word));
    is_named && !is_switch && !value.is_empty() && !name.starts_with("publickey")
}

/// Whether free text is a connection string or a URL, and no SQL or prose that happens to name a password.
pub fn is_address(text: &str) -> bool {
    const KEYS: &[&str] = &[
        "data source",
        "server",
        "address",
        "addr",
        "host",
        "hostaddr",
        "dsn",
        "driver",
        "provider",
        "url",
        "endpoint",
        "accountname",
        "blobendpoint",
        "database",
        "dbname",
        "initial catalog",
        "user id",
        "uid",
        "user",
        "username",
    ];
    let is_keyword = |key: &str| {
        key.chars()
            .all(|c| c.is_alphanumeric() || " _-:.".contains(c))
    };
    let is_pairs = pairs(text)
        .next()
        .is_some_and(|first| is_keyword(first.key))
        && pairs(text).any(|pair| pair.text.contains('=') && pair.is_one_of(KEYS));
    is_pairs || is_url(text.trim()) || libpq_pairs(text).is_some()
}

/// The string without its secrets, if it has any.
pub fn without_secrets(string: &str) -> Option<String> {
    let kept = if let Some(pairs) = libpq_pairs(string) {
        if !pairs.iter().any(|pair| is_secret(pair.key, pair.value)) {
            return None;
        }
        let public = pairs.iter().filter(|pair| !is_secret(pair.key, pair.value));
        public
            .map(|pair| pair.text.trim())
            .collect::<Vec<_>>()
            .join(" ")
    } else {
        public_pairs(&URL_PASSWORD.replace_all(string, "$1$2@"), true)
    };
    (kept != string).then_some(kept)
}

fn is_url(text: &str) -> bool {
    text.split_once("://")
        .is_some_and(|(scheme, _)| !scheme.contains(['=', ' ', ';']))
}

/// The keywords of a string that can only be libpq's.
fn libpq_pairs(string: &str) -> Option<Vec<Pair<'_>>> {
    const KEYS: &[&str] = &["host", "hostaddr", "port", "dbname", "user", "service"];
    let mut found = Vec::new();
    let mut rest = string.trim_end();
    while !rest.is_empty() {
        let (text, [key, value]) = LIBPQ_PAIR.captures(rest)?.extract();
        if value.contains(';') && !value.starts_with('\'') && !is_secret(key, value) {
            return None;
        }
        found.push(Pair { key, value, text });
        rest = &rest[text.len()..];
    }
    (found.len() > 1 && found.iter().any(|pair| pair.is_one_of(KEYS))).then_some(found)
}

fn public_pairs(string: &str, may_nest: bool) -> String {
    let mut kept = String::with_capacity(string.len());
    let mut in_secret = false;
    for pair in pairs(string) {
        let body = pair.text.strip_suffix(';').unwrap_or(pair.text);
        if is_url(body.trim_start()) {
            kept.extend([&public_url(body), &pair.text[body.len()..]]);
            continue;
        }
        // What has no `=` after a secret is the rest of one whose semicolon was not quoted.
        in_secret = is_secret(pair.key, pair.value) || (in_secret && !body.contains('='));
        if in_secret {
            continue;
        }
        match (pair.text.rfind(pair.value), may_nest) {
            (Some(start), true) => {
                let (before, after) = (&pair.text[..start], &pair.text[start + pair.value.len()..]);
                kept.extend([before, &public_value(&pair, after.chars().next()), after]);
            }
            _ => kept.push_str(pair.text),
        }
    }
    kept
}

/// A value may itself be a URL or a whole string, as the ODBC provider for OLE DB takes one.
fn public_value(pair: &Pair, next: Option<char>) -> String {
    const NESTING: &[&str] = &["Extended Properties", "Provider String"];
    let closing = next
        .filter(|mark| "\"'}".contains(*mark))
        .map(String::from)
        .unwrap_or_default();
    let value = pair.value.replace(&closing.repeat(2), &closing);
    let kept = match libpq_pairs(&value) {
        Some(_) => without_secrets(&value),
        None => {
            (is_address(&value) || pair.is_one_of(NESTING)).then(|| public_pairs(&value, false))
        }
    };
    kept.filter(|kept| *kept != value).map_or_else(
        || pair.value.to_owned(),
        |kept| kept.replace(&closing, &closing.repeat(2)),
    )
}

fn public_url(url: &str) -> String {
    let Some((address, query)) = url.split_once('?') else {
        return url.to_owned();
    };
    let is_public = |part: &&str| {
        !part.split_once('=').is_some_and(|(name, value)| {
            is_secret(name, value) || name.eq_ignore_ascii_case("signature")
        })
    };
    match &query.split('&').filter(is_public).collect::<Vec<_>>()[..] {
        [] => address.to_owned(),
        parts => format!("{address}?{}", parts.join("&")),
    }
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
            (
                "host=a user=u password=p dbname=d",
                "host=a user=u dbname=d",
            ),
            (r"password = 'p \' w' host=a", "host=a"),
            (
                r"host=a password=p;w\ x sslpassword=k port=1",
                "host=a port=1",
            ),
            ("Server=a;Password=p user=x;UID=u", "Server=a;UID=u"),
            ("Server=a;Password=p;w;UID=u", "Server=a;UID=u"),
            ("Server=a;EncryptionPassword=p", "Server=a;"),
            (
                "jdbc:sqlserver://a:1;password=p?w;user=u@a",
                "jdbc:sqlserver://a:1;user=u@a",
            ),
            (
                "Url=https://u:p@a/b?sig=x;Timeout=1",
                "Url=https://u@a/b;Timeout=1",
            ),
            ("ftp://u:p?;w@a/b", "ftp://u@a/b"),
            ("ftp://u:123@a/b", "ftp://u@a/b"),
            (
                "Driver=a;Conninfo={host=a password=p}",
                "Driver=a;Conninfo={host=a}",
            ),
            (
                "Extended Properties='PWD=''p;w'';APP=''b'''",
                "Extended Properties='APP=''b'''",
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
            "host=a  user=u",
            "Jet OLEDB:Encrypt Password=False",
        ] {
            assert_eq!(without_secrets(string), None, "{string}");
        }
    }
}
