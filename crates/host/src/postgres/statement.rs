//! Puts parameters into a query, and splits it into statements.
//!
//! The driver reads the results of a bound statement only in binary, which most of PostgreSQL's
//! types would need a decoder for. So values go in as quoted constants, and results come as text.

use bscript_metadata::sql::{Dialect, TokenKind, replace_tokens, tokens};
use bscript_metadata::{Query, Result};

use super::types::literal;
use crate::results::{check_all_used, check_procedure_name, parameter_position};

/// The SQL with a constant for each `$1`, `?`, `@name` and `:name`.
pub(super) fn with_values(query: &Query) -> Result<String> {
    if query.is_procedure {
        check_procedure_name(&query.sql, Dialect::Postgres)?;
        let argument = |given: &bscript_metadata::Parameter| match given.bare_name() {
            Some(name) => format!(
                "\"{}\" => {}",
                name.to_lowercase().replace('"', "\"\""),
                literal(&given.value)
            ),
            None => literal(&given.value),
        };
        // Npgsql, in the versions that Biml runs, calls a function.
        return Ok(format!(
            "SELECT * FROM {}({})",
            query.sql,
            query
                .parameters
                .iter()
                .map(argument)
                .collect::<Vec<_>>()
                .join(", ")
        ));
    }
    let number = |text: &str| {
        text.strip_prefix('$')?
            .parse::<usize>()
            .ok()?
            .checked_sub(1)
    };
    let named = |name: &str| parameter_position(query, Some(name), usize::MAX).ok();
    let all = tokens(&query.sql, Dialect::Postgres);
    // `?` is also an operator of `jsonb`.
    let takes_marks = !query.parameters.is_empty()
        && !all.iter().any(|token| number(token.text).is_some())
        && !all.iter().any(|token| {
            token.kind == TokenKind::Word
                && named(token.text.trim_start_matches('@')).is_some()
                && is_marked(&query.sql, token.start, token.text)
        });
    let (mut marks, mut used, mut missing) = (0, 0, None);
    let sql = replace_tokens(&query.sql, Dialect::Postgres, |token, next| {
        let position = match token.kind {
            TokenKind::Symbol if token.is("?") && takes_marks => {
                marks += 1;
                marks - 1
            }
            TokenKind::Symbol if token.is(":") => {
                let name = next.filter(|name| is_marked(&query.sql, name.start, name.text))?;
                return named(name.text).map(|_| String::new());
            }
            TokenKind::Word if is_marked(&query.sql, token.start, token.text) => {
                named(token.text.trim_start_matches('@'))?
            }
            TokenKind::Word if !query.parameters.is_empty() => number(token.text)?,
            _ => return None,
        };
        used = used.max(position.saturating_add(1));
        missing = missing
            .take()
            .or(parameter_position(query, None, position).err());
        query
            .parameters
            .get(position)
            .map(|given| literal(&given.value))
    });
    missing.map_or_else(|| check_all_used(query, used).map(|()| sql), Err)
}

/// Whether the word at `start` is written `@word` or `:word`, and is no `::type`.
fn is_marked(sql: &str, start: usize, word: &str) -> bool {
    word.starts_with('@') || (sql[..start].ends_with(':') && !sql[..start].ends_with("::"))
}

/// Whether a read-only transaction suits the statement. One may fill temporary tables, but not
/// create or drop them, and a procedure is taken on trust.
pub(super) fn runs_read_only(statement: &str) -> bool {
    let tokens = tokens(statement, Dialect::Postgres);
    let needs_more = [
        "call", "create", "alter", "drop", "truncate", "begin", "start",
    ];
    !tokens
        .first()
        .is_some_and(|first| first.is_any(&needs_more))
        && !tokens
            .windows(2)
            .any(|pair| pair[1].is("into") && !pair[0].is("insert"))
}

/// The statements, without their semicolons.
pub(super) fn split(sql: &str) -> Vec<&str> {
    let tokens = tokens(sql, Dialect::Postgres);
    let statements = tokens.split(|token| token.is(";"));
    statements
        .filter_map(|tokens| {
            Some(
                &sql[tokens.first()?.start
                    ..tokens.last().map(|last| last.start + last.text.len())?],
            )
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use bscript_metadata::Parameter;

    use super::*;

    fn sent(sql: &str, name: Option<&str>) -> Result<String> {
        let parameters = vec![Parameter {
            name: name.map(Into::into),
            value: "it's".into(),
        }];
        with_values(&Query {
            parameters,
            ..Query::new(sql)
        })
    }

    #[test]
    fn fills_each_kind_of_placeholder() {
        assert_eq!(
            sent("SELECT ?, '?'", None).unwrap(),
            "SELECT ('it''s'), '?'"
        );
        assert_eq!(
            sent("SELECT j ? $1, $$ $1 $$", None).unwrap(),
            "SELECT j ? ('it''s'), $$ $1 $$"
        );
        assert_eq!(
            sent("SELECT :text::text, @TEXT, j ? 'k'", Some("text")).unwrap(),
            "SELECT ('it''s')::text, ('it''s'), j ? 'k'"
        );
        assert!(sent("SELECT $2", None).is_err());
        assert!(sent("SELECT 1", None).is_err());
    }

    #[test]
    fn splits_only_at_semicolons_in_code() {
        assert_eq!(
            split("SELECT ';'; /* ; */ DO $x$ ; $x$;; -- end"),
            ["SELECT ';'", "DO $x$ ; $x$"]
        );
    }
}
