//! The names of tables, with and without their quotes.

use bscript_model::Node;
use bscript_model::sql::Quotes;

pub const DOUBLE_QUOTES: Quotes = Quotes("\"", "\"");

/// A name of several parts, each in quotes.
fn quoted(parts: impl IntoIterator<Item = impl AsRef<str>>, quotes: Quotes) -> String {
    let parts: Vec<_> = parts
        .into_iter()
        .map(|part| quotes.around(part.as_ref()))
        .collect();
    parts.join(".")
}

/// The name of one of the project's tables within its database.
pub fn of(table: Node, quotes: Quotes) -> String {
    quoted(
        table.schema_name().into_iter().chain([table.name()]),
        quotes,
    )
}

/// A table's name as it can stand in a query. OLE DB also takes `Order Details` or `Sheet1$` bare.
pub fn requoted(name: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_.#".contains(character);
    let parts = parts(name);

    if name.chars().all(is_plain) || quoted(&parts, DOUBLE_QUOTES) == name {
        return name.to_owned();
    }
    quoted(&parts, Quotes::BRACKETS).replace(".[].", "..")
}

/// The parts of a name such as `[Sales].dbo."Order"`, without their quotes. Unlike in a query, a
/// part can hold anything but a dot without being quoted.
pub fn parts(name: &str) -> Vec<String> {
    let mut parts = vec![String::new()];
    let mut closing = None;
    let mut characters = name.trim().chars().peekable();
    while let Some(character) = characters.next() {
        match (closing, character) {
            (None, '.') => parts.push(String::new()),
            (None, '[') => closing = Some(']'),
            (None, '"' | '`') => closing = Some(character),
            (Some(quote), _) if character == quote && characters.next_if_eq(&quote).is_none() => {
                closing = None
            }
            _ => parts
                .iter_mut()
                .last()
                .into_iter()
                .for_each(|part| part.push(character)),
        }
    }
    parts
}
