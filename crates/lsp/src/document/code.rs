//! Code as a flat list of tokens. Rhai and C# are alike enough at this level to share one lexer.

use logos::Logos;

use crate::lines::Range;

#[derive(Clone, Copy, Debug, PartialEq, Logos)]
#[logos(skip r"\s+")]
pub enum Kind {
    #[regex(r"[\p{Alphabetic}_][\p{Alphabetic}0-9_]*")]
    Word,
    #[regex(r"[0-9][0-9A-Za-z_]*(\.[0-9][0-9A-Za-z_]*)?")]
    Number,
    #[regex(r#"\$?"([^"\\\r\n]|\\[^\r\n])*"?"#)]
    #[regex(r#"(\$@|@\$?)"([^"]|"")*"?"#)]
    #[regex(r"'([^'\\\r\n]|\\[^\r\n])*'?")]
    String,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    #[token("/*", block_comment)]
    Comment,
    /// Any other character.
    Sign,
}

pub struct Token {
    pub kind: Kind,
    pub range: Range,
}

fn block_comment(lexer: &mut logos::Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |end| end + 2));
}

/// The tokens in one range of the text.
pub fn tokens(text: &str, code: Range) -> Vec<Token> {
    let mut lexer = Kind::lexer(&text[code.clone()]);
    let mut tokens = Vec::new();
    // For each open brace, whether it is the `${` of a string in backticks.
    let mut braces = Vec::new();
    while let Some(found) = lexer.next() {
        let mut kind = found.unwrap_or(Kind::Sign);
        let is_in_backticks = match lexer.slice() {
            "`" => true,
            "}" => braces.pop() == Some(true),
            "{" => {
                braces.push(false);
                false
            }
            _ => false,
        };
        if is_in_backticks {
            let rest = lexer.remainder();
            let mut ends = rest.match_indices(['`', '{']);
            let end = ends.find(|(at, sign)| *sign == "`" || rest[..*at].ends_with('$'));
            braces.extend(matches!(end, Some((_, "{"))).then_some(true));
            lexer.bump(end.map_or(rest.len(), |(at, _)| at + 1));
            kind = Kind::String;
        }
        let at = lexer.span();
        tokens.push(Token {
            kind,
            range: code.start + at.start..code.start + at.end,
        });
    }
    tokens
}

pub const RHAI_KEYWORDS: &[&str] = &[
    "break", "catch", "const", "continue", "do", "else", "false", "fn", "for", "if", "in", "let",
    "loop", "return", "switch", "this", "throw", "true", "try", "until", "while",
];

pub const CSHARP_KEYWORDS: &[&str] = &[
    "as", "bool", "break", "byte", "case", "catch", "char", "class", "const", "continue",
    "decimal", "default", "do", "double", "dynamic", "else", "enum", "false", "finally", "float",
    "for", "foreach", "if", "in", "int", "internal", "is", "long", "new", "null", "object", "out",
    "override", "params", "private", "public", "readonly", "ref", "return", "short", "static",
    "string", "struct", "switch", "this", "throw", "true", "try", "typeof", "using", "var", "void",
    "while",
];
