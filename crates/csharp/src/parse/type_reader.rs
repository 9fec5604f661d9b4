//! Reads a type from tokens, if one stands there. Whether C# means a type cannot be told from
//! one token of look-ahead, so types are read here and reach the grammar as single tokens.

use super::token::{Spanned, Token};
use crate::tree::{Binary, Name, TypeName};

/// Types within types. Anything deeper is taken for an expression.
const NESTING: usize = 32;

pub struct TypeReader<'a> {
    tokens: &'a [Spanned],
    pub at: usize,
    depth: usize,
}

impl<'a> TypeReader<'a> {
    pub fn new(tokens: &'a [Spanned], at: usize) -> Self {
        TypeReader {
            tokens,
            at,
            depth: 0,
        }
    }

    fn peek(&self, ahead: usize) -> Option<&'a Token> {
        self.tokens.get(self.at + ahead).map(|(token, _)| token)
    }

    fn eat(&mut self, wanted: fn(&Token) -> bool) -> bool {
        let found = self.peek(0).is_some_and(wanted);
        self.at += usize::from(found);
        found
    }

    fn name(&mut self) -> Option<Name> {
        let (Token::Name(text), span) = self.tokens.get(self.at)? else {
            return None;
        };
        self.at += 1;
        let (text, span) = (text.clone(), *span);
        Some(Name { text, span })
    }

    pub fn ty(&mut self) -> Option<TypeName> {
        self.depth += 1;
        if self.depth > NESTING {
            return None;
        }
        let mut ty = match self.peek(0)? {
            Token::Builtin(name) => {
                self.at += 1;
                match *name {
                    "Void" => TypeName::Void,
                    name => TypeName::Builtin(name),
                }
            }
            Token::Open => self.tuple()?,
            _ => self.path()?,
        };
        if self.eat(|token| matches!(token, Token::Question)) {
            ty = TypeName::Nullable(Box::new(ty));
        }
        let ranks: Vec<_> = std::iter::from_fn(|| self.rank()).take(NESTING).collect();
        self.depth -= 1;
        Some(array_of(ty, &ranks))
    }

    /// `[]` or `[,]`, as a number of dimensions.
    pub fn rank(&mut self) -> Option<usize> {
        let commas = (1..).take_while(|ahead| matches!(self.peek(*ahead), Some(Token::Comma)));
        let rank = matches!(self.peek(0)?, Token::OpenBracket).then(|| commas.count() + 1)?;
        matches!(self.peek(rank)?, Token::CloseBracket).then(|| {
            self.at += rank + 1;
            rank
        })
    }

    fn path(&mut self) -> Option<TypeName> {
        let (mut path, mut arguments) = (Vec::new(), Vec::new());
        loop {
            path.push(self.name()?);
            let (at, depth) = (self.at, self.depth);
            match self.arguments() {
                Some(more) => arguments.extend(more),
                None => (self.at, self.depth) = (at, depth),
            }
            match (self.peek(0), self.peek(1)) {
                (Some(Token::Dot), Some(Token::Name(_))) => self.at += 1,
                _ => break,
            }
        }
        match &path[..] {
            [only] if &*only.text == "var" => Some(TypeName::Inferred),
            [only] if &*only.text == "dynamic" => Some(TypeName::Dynamic),
            // Or `let x = 1;` and `fn f() {}` would make a Rhai template parse as C#.
            [only] if matches!(&*only.text, "let" | "fn") => None,
            _ => Some(TypeName::Path(path, arguments)),
        }
    }

    /// `<A, B>`
    pub fn arguments(&mut self) -> Option<Vec<TypeName>> {
        let mut arguments = Vec::new();
        let mut more = self.eat(|token| matches!(token, Token::Order(Binary::Less)));
        while more {
            self.eat(|token| matches!(token, Token::Keyword("in" | "out")));
            arguments.push(self.ty()?);
            more = self.eat(|token| matches!(token, Token::Comma));
        }
        let closed = self.eat(|token| matches!(token, Token::Order(Binary::Greater)));
        (closed && !arguments.is_empty()).then_some(arguments)
    }

    fn tuple(&mut self) -> Option<TypeName> {
        let mut items = Vec::new();
        while self.eat(|token| matches!(token, Token::Open | Token::Comma)) {
            items.push((self.ty()?, self.name()));
            if self.eat(|token| matches!(token, Token::Close)) {
                return (items.len() > 1).then_some(TypeName::Tuple(items));
            }
            if !matches!(self.peek(0)?, Token::Comma) {
                break;
            }
        }
        None
    }
}

/// `element[ranks[0]][ranks[1]]...`: the first rank is the outermost array.
pub fn array_of(element: TypeName, ranks: &[usize]) -> TypeName {
    let wrap = |inner, rank: &usize| TypeName::Array(Box::new(inner), *rank);
    ranks.iter().rev().fold(element, wrap)
}
