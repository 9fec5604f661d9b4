//! The places where C# means a type.

use super::context::Pass;
use super::token::Token;
use super::type_reader::TypeReader;
use crate::tree::{Binary, TypeName};

impl Pass<'_> {
    /// Outputs a type, a cast or type arguments, if one starts here.
    pub fn types(&mut self) -> Option<()> {
        match self.token(self.at)? {
            Token::Order(Binary::Less) => self.type_arguments(),
            Token::Keyword("implicit" | "explicit") => self.conversion_operator(),
            Token::Keyword("operator") => self.operator(),
            Token::Open => self.declaration().or_else(|| self.cast()),
            Token::Name(_) | Token::Builtin(_) => self.announced().or_else(|| self.declaration()),
            _ => None,
        }
    }

    /// A type that the tokens before it announce.
    fn announced(&mut self) -> Option<()> {
        use Token::*;
        let announced = match (self.behind(1), self.behind(0)) {
            (_, Keyword("new" | "as" | "namespace" | "using")) => true,
            (Keyword("typeof" | "catch"), Open) | (_, OpenDefault) => true,
            (Keyword("using"), Modifier(_)) => true,
            (_, Colon | Comma) => self.in_heading,
            (Type(_), Assign) => matches!(self.behind(2), Keyword("using")),
            _ => false,
        };
        if !announced && !self.starts_pattern() {
            return None;
        }
        let (mut ty, mut end) = self.type_at(self.at)?;
        if let TypeName::Nullable(inner) = &ty
            && matches!(self.behind(0), Keyword("as" | "is" | "not" | "and" | "or"))
            && self.token(end).is_some_and(starts_branch)
        {
            // In `x is T ? a : b` the question mark is the conditional's.
            (ty, end) = ((**inner).clone(), end - 1);
        }
        // A bare name in a pattern may be a constant, and `int.MaxValue` is one.
        let constant = is_plain_path(&ty) && !self.names_variable(end);
        if !announced && (constant || matches!(self.token(end), Some(Dot))) {
            return None;
        }
        self.replace(Type(ty), end);
        Some(())
    }

    fn names_variable(&self, index: usize) -> bool {
        let joins = |token: &Token| ["when", "and", "or"].iter().any(|word| token.is_word(word));
        let ends = matches!(
            self.token(index + 1),
            Some(
                Token::Assign
                    | Token::Semicolon
                    | Token::Comma
                    | Token::Close
                    | Token::Keyword("in")
            )
        );
        self.is_name(index) && (ends || !self.token(index).is_some_and(joins))
    }

    /// A type that is followed by the name it declares.
    fn declaration(&mut self) -> Option<()> {
        use Token::*;
        let starts = match self.behind(0) {
            OpenBrace | Colon | DefaultLabel | Modifier(_) => true,
            Open | OpenLambda | OpenBracket | Comma => true,
            Keyword(word) => [
                "out", "ref", "params", "this", "from", "join", "delegate", "using",
            ]
            .contains(word),
            other => other.ends_statement(),
        };
        let (ty, end) = starts.then(|| self.type_at(self.at))??;
        let nullable = matches!(ty, TypeName::Nullable(_));
        let mut name = end;
        if !nullable && self.names_variable(end) {
            name = self.after_interface_name(end);
        }
        let declares = match (self.token(name)?, self.token(name + 1)?) {
            (Keyword("operator"), _) | (Keyword("this"), OpenBracket) => true,
            _ if !self.names_variable(name) => false,
            (_, Assign | Semicolon | OpenBrace | Arrow | CloseBracket | Keyword("in")) => true,
            (_, Comma | Close) => !self.may_be_two_comparisons(&ty),
            // `a ? f(x) : b` and `a ? b < c : d` declare nothing.
            (_, Open) => !nullable || self.is_parameter_list(name + 1),
            (_, Order(Binary::Less)) => {
                let mut reader = TypeReader::new(self.input, name + 1);
                reader.arguments().is_some() && (!nullable || self.is_parameter_list(reader.at))
            }
            (_, next) => next.is_word("when"),
        };
        declares.then(|| {
            self.replace(Type(ty), end);
            self.at = name;
        })
    }

    /// Steps over the interface in `IEnumerator IEnumerable.GetEnumerator()`.
    fn after_interface_name(&self, name: usize) -> usize {
        match self.type_at(name) {
            Some((TypeName::Path(path, _), end))
                if path.len() > 1
                    && matches!(
                        self.behind(0),
                        Token::CloseBrace | Token::OpenBrace | Token::Semicolon
                    ) =>
            {
                end - 1
            }
            _ => name,
        }
    }

    fn is_parameter_list(&self, open: usize) -> bool {
        use Token::*;
        let after = self.after_bracket(open);
        matches!(self.token(open), Some(Open))
            && after
                .is_some_and(|t| matches!(t, OpenBrace | Arrow | Semicolon) || t.is_word("where"))
    }

    /// `f(a < b, c > d)`
    fn may_be_two_comparisons(&self, ty: &TypeName) -> bool {
        let TypeName::Path(_, arguments) = ty else {
            return false;
        };
        let is_variable = |ty: &TypeName| match ty {
            TypeName::Path(path, _) => path
                .iter()
                .take(1)
                .any(|n| n.text.starts_with(char::is_lowercase)),
            _ => false,
        };
        matches!(self.behind(0), Token::Open | Token::Comma)
            && arguments.len() > 1
            && arguments.iter().all(is_plain_path)
            && is_variable(ty)
    }

    fn cast(&mut self) -> Option<()> {
        use Token::*;
        let own_bracket = match self.behind(0) {
            Keyword(word) => [
                "if",
                "while",
                "for",
                "foreach",
                "switch",
                "using",
                "lock",
                "catch",
                "typeof",
                "checked",
                "unchecked",
                "delegate",
                "this",
                "base",
                "new",
            ]
            .contains(word),
            other => other.ends_operand(),
        };
        let (ty, end) = (!own_bracket).then(|| self.type_at(self.at + 1))??;
        if !matches!(self.token(end)?, Close) {
            return None;
        }
        let operand = match self.token(end + 1)? {
            Name(_) => self.names_variable(end + 1),
            Keyword(word) => !matches!(*word, "as" | "is" | "switch" | "in" | "else"),
            Literal(_) | Builtin(_) | Open | OpenString | Bang | Tilde => true,
            Sum(_) | Step(_) => !is_plain_path(&ty),
            _ => false,
        };
        operand.then(|| self.replace(Cast(ty), end + 1))
    }

    fn type_arguments(&mut self) -> Option<()> {
        use Token::*;
        let mut reader = TypeReader::new(self.input, self.at);
        let arguments = matches!(self.behind(0), Name(_)).then(|| reader.arguments())??;
        let next = self.token(reader.at)?;
        let ends = next.closes()
            || matches!(
                next,
                Open | OpenBrace | Dot | Comma | Semicolon | Colon | Equality(_)
            )
            || next.is_word("where");
        ends.then(|| self.replace(TypeArguments(arguments), reader.at))
    }

    /// `implicit operator T` becomes the method `T op_Implicit`.
    fn conversion_operator(&mut self) -> Option<()> {
        let name = match (self.token(self.at)?, self.token(self.at + 1)?) {
            (Token::Keyword("implicit"), Token::Keyword("operator")) => "op_Implicit",
            (_, Token::Keyword("operator")) => "op_Explicit",
            _ => return None,
        };
        let (ty, end) = self.type_at(self.at + 2)?;
        self.replace(Token::Type(ty), end);
        self.rename(name, end);
        Some(())
    }

    /// `operator +` becomes the name `op_Addition`.
    fn operator(&mut self) -> Option<()> {
        use Token::*;
        let end = *self.partners.get(self.at + 2)?;
        let parameters = self.input.get(self.at..end)?;
        let binary = parameters.iter().any(|(token, _)| matches!(token, Comma));
        let name = match self.token(self.at + 1)? {
            Sum(Binary::Subtract) if !binary => "op_UnaryNegation",
            Bang => "op_LogicalNot",
            Sum(operator) | Product(operator) | Order(operator) | Equality(operator) => {
                operator.method()
            }
            Ampersand => Binary::And.method(),
            Bar => Binary::Or.method(),
            Caret => Binary::Xor.method(),
            _ => return None,
        };
        self.rename(name, self.at + 2);
        Some(())
    }
}

/// Whether the type could just as well be a variable or a constant.
fn is_plain_path(ty: &TypeName) -> bool {
    matches!(ty, TypeName::Path(_, arguments) if arguments.is_empty())
}

fn starts_branch(token: &Token) -> bool {
    use Token::*;
    matches!(token, Name(_) | Literal(_) | Builtin(_) | Open | OpenString)
        || matches!(
            token,
            Bang | Sum(_) | Keyword("new" | "this" | "typeof" | "default" | "throw")
        )
}
