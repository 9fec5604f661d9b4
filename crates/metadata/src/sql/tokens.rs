//! Splits SQL far enough to tell code from strings, quoted names and comments. It never fails:
//! judging the SQL is the server's job.

use crate::Provider;

/// The ways of quoting and commenting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// T-SQL: brackets, nested comments, and no need for semicolons.
    SqlServer,
    /// Dollar quotes, `E'\''` and nested comments.
    Postgres,
    /// Brackets and backticks.
    Sqlite,
}

impl Dialect {
    /// The dialect of a provider. One that bscript does not know is read as T-SQL.
    pub fn of(provider: &Provider) -> Self {
        match provider {
            Provider::Postgres => Self::Postgres,
            Provider::Sqlite | Provider::Excel => Self::Sqlite,
            Provider::SqlServer(_) | Provider::Other(_) => Self::SqlServer,
        }
    }
}

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword, name or number, with any leading `@`, `#` or `$`.
    Word,
    /// A name in quotes or brackets.
    QuotedName,
    /// A string literal.
    String,
    /// One other character.
    Symbol,
}

/// A piece of SQL that is neither space nor comment.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// Its text, with any quotes.
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
}

impl Token<'_> {
    /// Whether it is this keyword or symbol.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// Whether it is one of these keywords or symbols.
    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// A name or string without its quotes.
    pub fn unquoted(&self) -> String {
        let mut inside = self.text.chars();
        match (self.kind, inside.next(), inside.next_back()) {
            (TokenKind::QuotedName | TokenKind::String, Some(_), Some(closer)) => inside
                .as_str()
                .replace(&format!("{closer}{closer}"), &closer.to_string()),
            _ => self.text.to_owned(),
        }
    }
}

/// The tokens of `sql`.
pub fn tokens(sql: &str, dialect: Dialect) -> Vec<Token<'_>> {
    let is_postgres = dialect == Dialect::Postgres;
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = sql.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = sql.len() - rest.len();
        let (kind, length) = match first {
            '-' if rest.starts_with("--") => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => {
                (None, comment_length(rest, dialect != Dialect::Sqlite))
            }
            '\'' => {
                let has_escapes = is_postgres
                    && tokens
                        .last()
                        .is_some_and(|t| t.is("e") && t.start + 1 == start);
                (
                    Some(TokenKind::String),
                    quoted_length(rest, b'\'', has_escapes),
                )
            }
            '"' => (
                Some(TokenKind::QuotedName),
                quoted_length(rest, b'"', false),
            ),
            '[' if !is_postgres => (
                Some(TokenKind::QuotedName),
                quoted_length(rest, b']', false),
            ),
            '`' if dialect == Dialect::Sqlite => (
                Some(TokenKind::QuotedName),
                quoted_length(rest, b'`', false),
            ),
            _ => match dollar_quoted_length(rest).filter(|_| is_postgres) {
                Some(length) => (Some(TokenKind::String), length),
                None if is_word_part(first) => (
                    Some(TokenKind::Word),
                    rest.find(|c| !is_word_part(c)).unwrap_or(rest.len()),
                ),
                None => (Some(TokenKind::Symbol), first.len_utf8()),
            },
        };
        let (text, after) = rest.split_at(length);
        tokens.extend(kind.map(|kind| Token { kind, text, start }));
        rest = after.trim_start();
    }
    tokens
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '@' | '#' | '$')
}

fn quoted_length(text: &str, closer: u8, has_escapes: bool) -> usize {
    let bytes = text.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        if byte == closer && bytes.get(at + 1) != Some(&closer) {
            return at + 1;
        }
        at += if byte == closer || (has_escapes && byte == b'\\') {
            2
        } else {
            1
        };
    }
    text.len()
}

fn dollar_quoted_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix('$')?;
    let after = name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let body = after
        .strip_prefix('$')
        .filter(|_| !name.starts_with(|c: char| c.is_ascii_digit()))?;
    let tag = &text[..text.len() - body.len()];
    Some(body.find(tag).map_or(text.len(), |end| end + 2 * tag.len()))
}

fn comment_length(text: &str, nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2) {
            Some(b"*/") => (at, depth) = (at + 2, depth - 1),
            Some(b"/*") if nests => (at, depth) = (at + 2, depth + 1),
            Some(_) => at += 1,
            None => return text.len(),
        }
    }
    at
}

/// `sql` with each token replaced for which `replace`, given it and the next, returns text.
pub fn replace_tokens(
    sql: &str,
    dialect: Dialect,
    mut replace: impl FnMut(&Token, Option<&Token>) -> Option<String>,
) -> String {
    let tokens = tokens(sql, dialect);
    let (mut replaced, mut copied) = (String::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        if let Some(text) = replace(token, tokens.get(at + 1)) {
            replaced.extend([&sql[copied..token.start], &text]);
            copied = token.start + token.text.len();
        }
    }
    replaced + &sql[copied..]
}
