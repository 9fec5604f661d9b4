//! The tokens of an SSIS expression.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
pub enum Token {
    #[regex(r"[\p{L}_][\p{L}\p{M}\p{N}_@$#]*")]
    Word,
    #[regex(r"\[[^\[\]\r\n]+\]")]
    Bracketed,
    #[regex(r"@[\p{L}_][\p{L}\p{M}\p{N}_@$#]*")]
    #[regex(r"@\[[^\[\]\r\n]+\]")]
    Variable,
    #[regex(r#""([^"\\]|\\[\s\S])*""#)]
    String,
    #[regex(r"[0-9]+([uU][lL]?|[lL][uU]?)?")]
    #[regex(r"0[xX][0-9a-fA-F]+[uU]?")]
    Integer,
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[fFlL]?")]
    #[regex(r"[0-9]+([eE][+-]?[0-9]+[fFlL]?|[fF])")]
    Real,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token("?")]
    Question,
    #[token(":")]
    Colon,
    #[token("=")]
    // Designer-saved packages have Expression tasks that assign in this way too.
    #[token(":=")]
    Assign,
    #[token("!", |_| Operator::Not)]
    #[token("~", |_| Operator::Complement)]
    #[token("*", |_| Operator::Product)]
    #[token("/", |_| Operator::Product)]
    #[token("%", |_| Operator::Product)]
    #[token("+", |_| Operator::Plus)]
    #[token("-", |_| Operator::Minus)]
    #[regex("[<>]=?", |_| Operator::Order)]
    #[regex("[=!]=", |_| Operator::Equality)]
    #[regex(r"[&|^]", |_| Operator::Bitwise)]
    #[token("&&", |_| Operator::And)]
    #[token("||", |_| Operator::Or)]
    Operator(Operator),
}

/// Operators that take the same types are not told apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Not,
    Complement,
    Product,
    Plus,
    Minus,
    Order,
    Equality,
    Bitwise,
    And,
    Or,
}

impl Operator {
    /// How tightly it binds between two operands, if it can stand there.
    pub fn precedence(self) -> Option<u8> {
        match self {
            Self::Not | Self::Complement => None,
            Self::Or => Some(1),
            Self::And => Some(2),
            Self::Bitwise => Some(3),
            Self::Equality => Some(4),
            Self::Order => Some(5),
            Self::Plus | Self::Minus => Some(6),
            Self::Product => Some(7),
        }
    }
}

/// The value of a string token, or the offset in it of an unknown escape.
pub fn string_value(token: &str) -> Result<String, usize> {
    let mut characters = token[..token.len() - 1].char_indices().skip(1);
    let mut value = String::with_capacity(token.len());
    while let Some((at, character)) = characters.next() {
        if character != '\\' {
            value.push(character);
            continue;
        }
        value.push(match characters.next().ok_or(at)?.1 {
            'x' => {
                let unit = (0..4).try_fold(0, |unit, _| {
                    Some(unit * 16 + characters.next()?.1.to_digit(16)?)
                });
                char::from_u32(unit.ok_or(at)?).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            '0' => '\0',
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            escaped @ ('"' | '\\') => escaped,
            _ => return Err(at),
        });
    }
    Ok(value)
}
