//! Reading SQL text.

use bscript_source::limits;
use sqlparser::ast::{Query, Statement};
use sqlparser::dialect::MsSqlDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, Tokenizer};

use super::field::{Field, Result, unknown};
use crate::dataflow::DataType;

/// A chain such as `a + b + c` is a tree as deep as it is long, which is walked and dropped by
/// recursion.
const STACK_PER_BYTE: usize = 400;

/// Hands `read` the query that the text starts with, after any `SET` and `DECLARE`.
pub fn with_query<T>(text: &str, read: impl FnOnce(&Query) -> Result<T>) -> Result<T> {
    if text.len() > limits::SELECT_BYTES {
        return Err(limits::exceeded("bytes of SQL", limits::SELECT_BYTES));
    }
    let stack = (64 << 10) + text.len() * STACK_PER_BYTE;
    stacker::maybe_grow(stack, 2 * stack, || match first_statement(text) {
        Ok(Statement::Query(query)) => read(&query),
        Ok(_) => Err(unknown("it is not a plain SELECT")),
        Err(error) => Err(unknown(format!("bscript cannot read its SQL ({error})"))),
    })
}

/// T-SQL needs no semicolon between statements, so they are parsed one at a time.
fn first_statement(text: &str) -> std::result::Result<Statement, ParserError> {
    let mut tokens = Tokenizer::new(&MsSqlDialect {}, text).tokenize_with_location()?;
    // Query hints, which the parser lacks, come last and change no column.
    let hints = tokens
        .iter()
        .position(|token| is_word(&token.token, "OPTION"));
    tokens.truncate(hints.unwrap_or(usize::MAX));
    let mut parser = Parser::new(&MsSqlDialect {}).with_tokens_with_locations(tokens);
    loop {
        while parser.consume_token(&Token::SemiColon) {}
        let statement = parser.parse_statement()?;
        match (&statement, &parser.peek_token_ref().token) {
            (Statement::Set(_) | Statement::Declare { .. }, _) => {}
            (Statement::Query(_), next) if !matches!(next, Token::EOF | Token::SemiColon) => {
                return parser.expected_ref("the end of the query", parser.peek_token_ref());
            }
            _ => return Ok(statement),
        }
    }
}

fn is_word(token: &Token, word: &str) -> bool {
    matches!(token, Token::Word(found) if found.quote_style.is_none() && found.value.eq_ignore_ascii_case(word))
}

fn tokens(text: &str) -> Option<Vec<Token>> {
    let mut tokens = Tokenizer::new(&MsSqlDialect {}, text).tokenize().ok()?;
    tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
    Some(tokens)
}

/// How many `?` stand outside strings and comments.
pub fn placeholders(text: &str) -> Option<usize> {
    if !text.contains('?') {
        return Some(0);
    }
    let is_placeholder = |token: &&Token| matches!(token, Token::Placeholder(mark) if mark == "?");
    Some(tokens(text)?.iter().filter(is_placeholder).count())
}

/// The same for two queries that differ only in layout, comments and letter case.
pub fn normal_form(text: &str) -> String {
    let Some(tokens) = tokens(text) else {
        return text.trim().to_owned();
    };
    let words = tokens
        .iter()
        .filter(|&token| *token != Token::SemiColon)
        .map(|token| match token {
            Token::Word(word) => word.value.to_lowercase(),
            other => other.to_string(),
        });
    words.collect::<Vec<_>>().join(" ")
}

/// A query as it can stand in parentheses: with no final semicolon, and no comment left open.
pub fn as_subquery(query: &str) -> String {
    let bare = query.trim_end().strip_suffix(';').unwrap_or(query);
    let ends_in_comment = bare
        .rsplit('\n')
        .next()
        .is_some_and(|line| line.contains("--"));
    format!("{bare}{}", if ends_in_comment { "\n" } else { "" })
}

/// The columns that `EXEC ... WITH RESULT SETS ((...))` declares, if the text has that form.
pub fn declared_result(text: &str) -> Option<Result<Vec<Field<'static>>>> {
    text.as_bytes()
        .windows(4)
        .find(|word| word.eq_ignore_ascii_case(b"SETS"))?;
    let tokens = tokens(text)?;
    let start = tokens.windows(5).position(|tokens| {
        let [with, result, sets, Token::LParen, Token::LParen] = tokens else {
            return false;
        };
        is_word(with, "WITH") && is_word(result, "RESULT") && is_word(sets, "SETS")
    })?;
    let mut parser = Parser::new(&MsSqlDialect {}).with_tokens(tokens[start + 5..].to_vec());
    let columns = parser.parse_comma_separated(|parser| {
        let (name, sql) = (
            parser.parse_identifier()?,
            parser.parse_data_type()?.to_string(),
        );
        if parser.parse_keyword(Keyword::COLLATE) {
            parser.parse_identifier()?;
        }
        let _ = parser.parse_keywords(&[Keyword::NOT, Keyword::NULL])
            || parser.parse_keyword(Keyword::NULL);
        let data_type = DataType::of_sql(&sql, 1);
        let data_type =
            data_type.ok_or_else(|| ParserError::ParserError(format!("unknown type `{sql}`")))?;
        Ok(Field::new(name.value, Ok(data_type)))
    });
    let closed = columns.and_then(|columns| parser.expect_token(&Token::RParen).map(|_| columns));
    Some(closed.map_err(|error| unknown(format!("bscript cannot read its result set ({error})"))))
}
