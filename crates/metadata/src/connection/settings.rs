//! The syntax of connection strings. No message here quotes a value, since any may be a password.

use bscript_source::{Code, Fault};
use percent_encoding::percent_decode_str;

use crate::Result;

/// Keywords and their values. Of two that mean the same, the later one counts.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Settings(Vec<(String, String)>);

impl Settings {
    /// The scheme, if the text starts with one, and the settings.
    pub fn parse(text: &str) -> Result<(Option<&str>, Self)> {
        let is_scheme = |name: &str| {
            name.len() > 1 && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'+')
        };
        let Some((scheme, rest)) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme))
        else {
            return Ok((None, Self::from_pairs(text)?));
        };
        let rest = rest.strip_prefix("//").unwrap_or(rest);
        let mut settings = Self::default();
        if is_postgres_scheme(scheme) {
            settings.add_url(rest)?;
        } else {
            settings.add("datasource", rest);
        }
        Ok((Some(scheme), settings))
    }

    pub fn get(&self, synonyms: &[&str]) -> Option<&str> {
        let (_, value) = self
            .0
            .iter()
            .rfind(|(keyword, _)| synonyms.contains(&keyword.as_str()))?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(keyword, _)| keyword.as_str())
    }

    fn add(&mut self, keyword: &str, value: &str) {
        self.0.push((
            keyword.replace([' ', '_'], "").to_lowercase(),
            value.to_owned(),
        ));
    }

    /// `user:password@host:port/database?keyword=value`, as libpq reads it.
    fn add_url(&mut self, url: &str) -> Result<()> {
        let (location, options) = url.split_once('?').unwrap_or((url, ""));
        let (login, location) = location.rsplit_once('@').unwrap_or(("", location));
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let (address, database) = location.split_once('/').unwrap_or((location, ""));
        let (host, port) = address
            .rsplit_once(':')
            .filter(|_| !address.ends_with(']'))
            .unwrap_or((address, ""));
        if !port.bytes().all(|b| b.is_ascii_digit()) {
            return Err(unreadable("the URL's port is not a number")
                .hint("in a URL's password, write `?` as `%3F` and `%` as `%25`"));
        }
        let host = host.trim_matches(['[', ']']);
        let parts = [
            ("host", host),
            ("port", port),
            ("user", user),
            ("password", password),
            ("database", database),
        ];
        let options = options.split('&').filter(|option| !option.is_empty());
        for part in parts
            .into_iter()
            .map(Some)
            .chain(options.map(|option| option.split_once('=')))
        {
            let (keyword, value) =
                part.ok_or_else(|| unreadable("an option of the URL has no `=`"))?;
            let value = percent_decode_str(value).decode_utf8();
            self.add(
                keyword,
                &value.map_err(|_| unreadable("the URL's `%` escapes are not UTF-8"))?,
            );
        }
        Ok(())
    }

    /// `keyword=value;...` as OLE DB, ADO.NET and ODBC write it, or libpq's form with spaces.
    fn from_pairs(text: &str) -> Result<Self> {
        let is_libpq = !text.contains(';')
            && ["host=", "dbname=", "user=", "port="]
                .iter()
                .any(|start| text.starts_with(start));
        let separator = if is_libpq { ' ' } else { ';' };
        // Only ODBC has braces, and only its strings name a driver or a data source.
        let is_odbc = |settings: &Self| settings.get(&["driver", "dsn"]).is_some();
        match Self::from_pairs_as(text, separator, false) {
            Ok(settings) if !is_odbc(&settings) => Ok(settings),
            other => Self::from_pairs_as(text, separator, true)
                .ok()
                .filter(is_odbc)
                .map_or(other, Ok),
        }
    }

    fn from_pairs_as(text: &str, separator: char, is_odbc: bool) -> Result<Self> {
        let mut settings = Self::default();
        for (keyword, value) in pairs(text, separator, is_odbc)? {
            settings.add(&keyword, &value);
        }
        if settings.0.is_empty() {
            return Err(unreadable("it is empty"));
        }
        if is_odbc {
            // ODBC alone takes the first of two.
            settings.0.reverse();
        }
        Ok(settings)
    }
}

/// The keywords of `keyword=value;...` as they are spelt, and their values without quotes.
pub fn connection_pairs(text: &str, is_odbc: bool) -> Result<Vec<(String, String)>> {
    pairs(text, ';', is_odbc)
}

fn pairs(text: &str, separator: char, is_odbc: bool) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c == separator || c.is_whitespace());
        if rest.is_empty() {
            return Ok(pairs);
        }
        let number = pairs.len() + 1;
        let (keyword, after) = rest
            .split_once('=')
            .filter(|(keyword, _)| !keyword.contains(separator))
            .ok_or_else(|| unreadable(&format!("its part {number} is not `keyword=value`")))?;
        let (value, after) =
            read_value(after.trim_start(), separator, is_odbc).ok_or_else(|| {
                unreadable(&format!(
                    "the quotes of its part {number} do not enclose the whole value"
                ))
            })?;
        pairs.push((keyword.trim().to_owned(), value));
        rest = after;
    }
}

pub(super) fn is_postgres_scheme(scheme: &str) -> bool {
    ["postgres", "postgresql"]
        .iter()
        .any(|known| scheme.eq_ignore_ascii_case(known))
}

/// One value, and what follows it. Inside quotes or ODBC's braces, a doubled closer is itself.
fn read_value(text: &str, separator: char, is_odbc: bool) -> Option<(String, &str)> {
    let closer = match text.chars().next() {
        Some('{') if is_odbc => '}',
        Some(quote @ ('"' | '\'')) if !is_odbc => quote,
        _ => {
            let (value, rest) = text.split_once(separator).unwrap_or((text, ""));
            return Some((value.trim_end().to_owned(), rest));
        }
    };
    let mut value = String::new();
    let mut rest = text.get(1..)?;
    loop {
        let (piece, after) = rest.split_once(closer)?;
        value.push_str(piece);
        let Some(after) = after.strip_prefix(closer) else {
            let next = after.split(separator).next().unwrap_or_default();
            return next.trim().is_empty().then_some((value, after));
        };
        value.push(closer);
        rest = after;
    }
}

fn unreadable(why: &str) -> Fault {
    Fault::new(Code::ConnectionString, format!("cannot read the connection string: {why}")).hint(
        "a connection is `keyword=value;...`, `sqlite:PATH` or a `postgres://` URL; quote a value that holds `;`",
    )
}
