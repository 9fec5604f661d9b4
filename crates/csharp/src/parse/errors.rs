//! Words the parser's complaints for the author of a template.

use bscript_source::Span;
use lalrpop_util::ParseError;

use super::token::{Spanned, Token};
use super::{Failure, brackets, syntax_error};

/// `spelling` gives the text at a span. There is at least one token.
pub fn explain(
    error: ParseError<usize, Token, Failure>,
    tokens: &[Spanned],
    spelling: &dyn Fn(Span) -> String,
) -> Failure {
    let (index, expected) = match error {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedToken { token, expected } => (token.0, expected),
        ParseError::UnrecognizedEof { expected, .. } => (tokens.len(), expected),
        ParseError::ExtraToken { token } => (token.0, Vec::new()),
        ParseError::InvalidToken { location } => (location, Vec::new()),
    };
    let accepts = |terminal: &str| {
        expected
            .iter()
            .any(|name| name.trim_matches('"') == terminal)
    };
    let found = tokens.get(index);
    if found.is_none()
        && accepts("}")
        && let Err(unclosed) = brackets::unclosed(tokens)
    {
        return unclosed;
    }
    let previous = tokens[index.clamp(1, tokens.len()) - 1].1;
    let description = match found {
        None | Some((Token::ClosePrint, _)) => "the end of the code".to_owned(),
        Some((Token::Text(_) | Token::BlankText(_) | Token::OpenPrint(_), _)) => "`#>`".to_owned(),
        Some((_, span)) => format!("`{}`", spelling(*span)),
    };
    let wanted = [
        ("if", "a statement"),
        ("literal", "a value"),
        ("class", "a method, field or type"),
        ("#>", "`#>`"),
        (";", "`;`"),
        (")", "`)`"),
        ("]", "`]`"),
        ("}", "`}`"),
        ("in", "`in`"),
        ("{", "`{`"),
        ("(", "`(`"),
        (":", "`:`"),
        ("name", "a name"),
        ("type", "a type"),
    ];
    let wanted = wanted.iter().find(|(terminal, _)| accepts(terminal));
    let message = match wanted {
        Some((_, wanted)) => format!("expected {wanted}, found {description}"),
        None => format!("did not expect {description} here"),
    };
    // What is missing belongs after the last good token, which may be lines before the next one.
    let place = match (found, wanted) {
        (None | Some((Token::Text(_) | Token::BlankText(_) | Token::OpenPrint(_), _)), _) => {
            previous
        }
        (_, Some((";", _))) => previous,
        (Some((_, span)), _) => *span,
    };
    let error = syntax_error(message, place);
    let hint = match (found, wanted) {
        (Some((Token::Semicolon, _)), Some(("#>", _))) => "`<#= #>` holds a value, with no `;`",
        (Some((Token::CloseBrace, _)), Some(("if" | "class", _))) => "this `}` has no `{`",
        (Some((Token::Keyword("else"), _)), _) => {
            "nothing, not even text, may stand between `}` and `else`"
        }
        (Some((Token::Class(_) | Token::Keyword("enum"), _)), _) => {
            "types are declared in `<#+ #>`"
        }
        _ => return error,
    };
    error.hint(hint).into()
}
