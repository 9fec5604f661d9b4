//! Splits a connection string and keeps its spelling, so that a part can be cut out. It accepts any text.

/// One `key=value;` of a connection string.
pub struct Pair<'a> {
    pub key: &'a str,
    /// Without its quotes.
    pub value: &'a str,
    /// All of it, with its semicolon.
    pub text: &'a str,
}

impl Pair<'_> {
    pub fn is_one_of(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| key.eq_ignore_ascii_case(self.key))
    }
}

/// Splits a connection string as OLE DB, ADO.NET and ODBC do: a value may be in quotes or braces,
/// within which the closing mark is doubled.
pub fn pairs(string: &str) -> impl Iterator<Item = Pair<'_>> {
    let mut rest = string;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let key_end = rest.find(['=', ';']).unwrap_or(rest.len());
        let after_key = &rest[key_end..];
        let value = after_key
            .strip_prefix('=')
            .unwrap_or(after_key)
            .trim_start();
        let quoted = quoted_length(value);
        let length = value[quoted..]
            .find(';')
            .map_or(value.len(), |end| quoted + end);
        let (text, next) = rest.split_at((rest.len() - value.len() + length + 1).min(rest.len()));
        let value = if quoted > 0 {
            &value[1..quoted - 1]
        } else {
            value[..length].trim_end()
        };
        let pair = Pair {
            key: rest[..key_end].trim(),
            value,
            text,
        };
        rest = next;
        Some(pair)
    })
}

/// The length of the quoted text that `value` starts with, or 0.
fn quoted_length(value: &str) -> usize {
    let bytes = value.as_bytes();
    let closing = match bytes.first() {
        Some(b'{') => b'}',
        Some(&quote @ (b'"' | b'\'')) => quote,
        _ => return 0,
    };
    let mut index = 1;
    while let Some(&byte) = bytes.get(index) {
        match (byte == closing, bytes.get(index + 1) == Some(&closing)) {
            (true, false) => return index + 1,
            (true, true) => index += 2,
            (false, _) => index += 1,
        }
    }
    0
}
