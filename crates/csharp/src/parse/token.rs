//! Tokens. The lexer makes those that have a spelling; [`context`](super::context) adds the rest.

use std::rc::Rc;

use bscript_source::Span;
use logos::Logos;

use crate::tree::{Binary, ClassKind, Literal, TypeName};

pub type Spanned = (Token, Span);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Public,
    Static,
    Constant,
    Virtual,
    Flags,
    /// Access and the like, which only ever make a compiler refuse a program.
    Other,
}

#[derive(Logos, Clone, Debug)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub enum Token {
    // The lexer turns these into others.
    #[regex(r"@?([a-zA-Z_]|[^\x00-\x7f\s\u{feff}])([a-zA-Z_0-9]|[^\x00-\x7f\s\u{feff}])*")] Word,
    #[regex(r"([0-9][0-9_]*(\.[0-9][0-9_]*)?|\.[0-9][0-9_]*)([eE][+-][0-9]+)?[0-9a-zA-Z_]*")] Number,
    #[regex(r#"(@|\$|\$@|@\$)?"|'"#)] Quote,
    #[token("/*")] Comment,
    #[regex(r"#[ \t]*[a-z]+")] Preprocessor,

    #[token("(")] Open,
    #[token(")")] Close,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token(":")] Colon,
    #[token(".")] Dot,
    #[token("?")] Question,
    #[token("?.")] QuestionDot,
    #[token("=>")] Arrow,
    #[token("=")] Assign,
    #[token("!")] Bang,
    #[token("~")] Tilde,
    #[token("&")] Ampersand,
    #[token("|")] Bar,
    #[token("^")] Caret,
    #[token("&&")] AndAlso,
    #[token("||")] OrElse,
    #[token("??")] Coalesce,
    #[token("++", |_| 1)] #[token("--", |_| -1)] Step(i64),
    #[token("+", |_| Binary::Add)] #[token("-", |_| Binary::Subtract)] Sum(Binary),
    #[token("*", |_| Binary::Multiply)] #[token("/", |_| Binary::Divide)]
    #[token("%", |_| Binary::Remainder)] Product(Binary),
    // `>>` may close two lists of type arguments, so it is put together later.
    #[token("<<", |_| Binary::ShiftLeft)] Shift(Binary),
    #[token("<", |_| Binary::Less)] #[token("<=", |_| Binary::LessOrEqual)]
    #[token(">", |_| Binary::Greater)] #[token(">=", |_| Binary::GreaterOrEqual)] Order(Binary),
    #[token("==", |_| Binary::Equal)] #[token("!=", |_| Binary::NotEqual)] Equality(Binary),
    #[token("+=", |_| Binary::Add)] #[token("-=", |_| Binary::Subtract)]
    #[token("*=", |_| Binary::Multiply)] #[token("/=", |_| Binary::Divide)]
    #[token("%=", |_| Binary::Remainder)] #[token("&=", |_| Binary::And)]
    #[token("|=", |_| Binary::Or)] #[token("^=", |_| Binary::Xor)]
    #[token("<<=", |_| Binary::ShiftLeft)] #[token("??=", |_| Binary::Coalesce)] Compound(Binary),

    Name(Rc<str>),
    Literal(Literal),
    Keyword(&'static str),
    /// A type that has a keyword, by its .NET name.
    Builtin(&'static str),
    Modifier(Modifier),
    Class(ClassKind),

    /// A text segment of the template.
    Text(usize),
    /// One that is all white space.
    BlankText(usize),
    OpenPrint(usize),
    ClosePrint,
    OpenString,
    CloseString,
    OpenHole,
    /// With the hole's format.
    CloseHole(Option<Rc<str>>),

    Type(TypeName),
    TypeArguments(Vec<TypeName>),
    /// `(Type)` before an operand.
    Cast(TypeName),
    /// `[]` or `[,]`.
    Rank(usize),
    QuestionBracket,
    /// The `(` before a lambda's parameters.
    OpenLambda,
    /// `var (`
    OpenVariables,
    /// `default (`
    OpenDefault,
    /// `default :` in a switch.
    DefaultLabel,
    OpenQuery,
    CloseQuery,
}

/// C#'s reserved words, other than types, modifiers and literals.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "as", "base", "break", "case", "catch", "checked", "continue", "default", "delegate", "do",
    "else", "enum", "event", "explicit", "extern", "finally", "fixed", "for", "foreach", "goto", "if",
    "implicit", "in", "is", "lock", "namespace", "new", "operator", "out", "params", "ref",
    "return", "sizeof", "stackalloc", "switch", "this", "throw", "try", "typeof", "unchecked",
    "unsafe", "using", "while",
];

/// Each keyword that names a type, and the type.
#[rustfmt::skip]
pub const BUILTIN_TYPES: &[(&str, &str)] = &[
    ("string", "String"), ("int", "Int32"), ("bool", "Boolean"), ("object", "Object"),
    ("long", "Int64"), ("double", "Double"), ("decimal", "Decimal"), ("char", "Char"),
    ("byte", "Byte"), ("short", "Int16"), ("float", "Single"), ("sbyte", "SByte"),
    ("ushort", "UInt16"), ("uint", "UInt32"), ("ulong", "UInt64"), ("void", "Void"),
];

impl Token {
    /// The keyword or name that `word` spells.
    pub fn word(word: &str) -> Token {
        match word {
            "null" => Token::Literal(Literal::Null),
            "true" | "false" => Token::Literal(Literal::Boolean(word == "true")),
            "class" => Token::Class(ClassKind::Class),
            "struct" => Token::Class(ClassKind::Struct),
            "interface" => Token::Class(ClassKind::Interface),
            "static" => Token::Modifier(Modifier::Static),
            "const" => Token::Modifier(Modifier::Constant),
            "virtual" | "override" | "abstract" => Token::Modifier(Modifier::Virtual),
            "public" => Token::Modifier(Modifier::Public),
            "private" | "protected" | "internal" | "readonly" | "sealed" | "volatile" => {
                Token::Modifier(Modifier::Other)
            }
            _ => {
                if let Some(keyword) = KEYWORDS.iter().find(|keyword| **keyword == word) {
                    Token::Keyword(keyword)
                } else if let Some((_, name)) = BUILTIN_TYPES.iter().find(|ty| ty.0 == word) {
                    Token::Builtin(name)
                } else {
                    Token::Name(word.trim_start_matches('@').into())
                }
            }
        }
    }

    /// Whether this is the name `word`.
    pub fn is_word(&self, word: &str) -> bool {
        matches!(self, Token::Name(name) if **name == *word)
    }

    /// Whether a statement may start after this token.
    pub fn ends_statement(&self) -> bool {
        use Token::*;
        matches!(
            self,
            Semicolon | CloseBrace | Text(_) | BlankText(_) | ClosePrint
        )
    }

    pub fn opens(&self) -> bool {
        use Token::*;
        matches!(
            self,
            Open | OpenBracket | OpenBrace | OpenHole | OpenPrint(_)
        ) || matches!(
            self,
            OpenLambda | OpenVariables | OpenDefault | QuestionBracket
        )
    }

    pub fn closes(&self) -> bool {
        use Token::*;
        matches!(
            self,
            Close | CloseBracket | CloseBrace | CloseHole(_) | ClosePrint
        )
    }

    /// Whether an operand may end with this token.
    pub fn ends_operand(&self) -> bool {
        use Token::*;
        matches!(
            self,
            Name(_) | Literal(_) | Close | CloseBracket | CloseString
        ) || matches!(self, Type(_) | TypeArguments(_) | Keyword("this" | "base"))
    }
}
