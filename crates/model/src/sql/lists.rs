//! Columns listed for use inside a statement. An empty alias is left out.

use super::join;
use crate::Node;

/// The characters around a name.
#[derive(Clone, Copy)]
pub struct Quotes<'a>(pub &'a str, pub &'a str);

impl Quotes<'_> {
    /// SQL Server's.
    pub const BRACKETS: Self = Self("[", "]");

    /// The name between them, with the closing one doubled inside it.
    pub fn around(self, name: &str) -> String {
        let Self(open, close) = self;
        match close.is_empty() || !name.contains(close) {
            true => [open, name, close].concat(),
            false => [open, &name.replace(close, &close.repeat(2)), close].concat(),
        }
    }

    fn column(self, alias: &str, column: Node) -> String {
        match alias {
            "" => self.around(column.name()),
            _ => format!("{}.{}", self.around(alias), self.around(column.name())),
        }
    }
}

/// `[s].[A], [s].[B]`.
pub fn column_list(columns: &[Node], alias: &str, quotes: Quotes) -> String {
    join(columns, ", ", |&column| quotes.column(alias, column))
}

/// `[l].[A] = [r].[A], [l].[B] = [r].[B]`.
pub fn assignment_list(columns: &[Node], (left, right): (&str, &str), quotes: Quotes) -> String {
    join(columns, ", ", |&column| {
        format!(
            "{} = {}",
            quotes.column(left, column),
            quotes.column(right, column)
        )
    })
}

/// `[l].[A] = [r].[A] AND [l].[B] = [r].[B]`.
///
/// In a column for which `has_nulls` holds, NULL equals NULL and differs from every value.
pub fn comparison_list(
    columns: &[Node],
    (operator, conjunction): (&str, &str),
    (left, right): (&str, &str),
    quotes: Quotes,
    has_nulls: impl Fn(Node) -> bool,
) -> String {
    let differs = matches!(operator, "<>" | "!=");
    join(columns, &format!(" {conjunction} "), |&column| {
        let (left, right) = (quotes.column(left, column), quotes.column(right, column));
        let plain = format!("{left} {operator} {right}");
        match has_nulls(column) {
            true if differs => format!(
                "({plain} OR ({left} IS NULL AND {right} IS NOT NULL) OR ({left} IS NOT NULL AND {right} IS NULL))"
            ),
            true if operator.ends_with('=') => {
                format!("({plain} OR ({left} IS NULL AND {right} IS NULL))")
            }
            _ => plain,
        }
    })
}
