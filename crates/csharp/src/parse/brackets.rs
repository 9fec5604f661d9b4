//! Pairs brackets, and bounds how deep the tree can get before any of it is built.

use bscript_source::{Span, limits};

use super::token::{Spanned, Token};
use super::{Parsed, syntax_error};

/// For each opening bracket, the index of the token that closes it.
pub fn pair(tokens: &[Spanned]) -> Parsed<Vec<usize>> {
    let mut partners = vec![0; tokens.len()];
    let mut open: Vec<usize> = Vec::new();
    for (index, (token, span)) in tokens.iter().enumerate() {
        if token.opens() {
            open.push(index);
            if open.len() > limits::SCRIPT_NESTING {
                let fault = limits::exceeded("nested brackets and blocks", limits::SCRIPT_NESTING);
                return Err(fault.at(*span).into());
            }
        } else if token.closes() {
            // The grammar says best what is wrong with a bracket that has no partner.
            if let Some(opening) = open.pop() {
                partners[opening] = index;
            }
        }
    }
    open.iter()
        .for_each(|opening| partners[*opening] = tokens.len());
    Ok(partners)
}

/// The error for code that ends inside a bracket, if it does.
pub fn unclosed(tokens: &[Spanned]) -> Parsed<()> {
    let mut open: Vec<(&Token, Span)> = Vec::new();
    for (token, span) in tokens {
        if token.opens() {
            open.push((token, *span));
        } else if token.closes() {
            open.pop();
        }
    }
    let Some((token, span)) = open.pop() else {
        return Ok(());
    };
    let (opening, remedy) = match token {
        Token::OpenBrace => ('{', "end the block with `<# } #>`"),
        Token::OpenBracket | Token::QuestionBracket => ('[', "add a `]`"),
        _ => ('(', "add a `)`"),
    };
    let error = syntax_error(format!("this `{opening}` is never closed"), span);
    Err(error.hint(remedy).into())
}

/// Refuses a chain of operators, calls or `else`s that is too long. Each token adds at most a
/// level to the tree, and a separator goes back to the level of its bracket.
pub fn bound_chains(tokens: &[Spanned]) -> Parsed<()> {
    let mut outer = Vec::new();
    let (mut floor, mut depth) = (0, 0);
    for (index, (token, span)) in tokens.iter().enumerate() {
        depth += 1;
        if token.opens() {
            outer.push((floor, depth));
            floor = depth;
        } else if token.closes() {
            (floor, depth) = outer.pop().unwrap_or_default();
        }
        let goes_on = tokens
            .get(index + 1)
            .is_some_and(|(next, _)| continues(next));
        let separates = matches!(token, Token::Comma) || token.ends_statement() && !goes_on;
        if separates {
            depth = floor;
        } else if depth > limits::CSHARP_CHAIN {
            let fault = limits::exceeded("tokens in one chain of code", limits::CSHARP_CHAIN);
            return Err(fault.at(*span).into());
        }
    }
    Ok(())
}

/// Whether the token carries on the statement or expression that a `}` or `;` seemed to end.
fn continues(token: &Token) -> bool {
    use Token::*;
    matches!(
        token,
        Keyword("else" | "is" | "as" | "switch")
            | Dot
            | QuestionDot
            | OpenBracket
            | QuestionBracket
    ) || matches!(
        token,
        Sum(_) | Product(_) | Shift(_) | Order(_) | Equality(_) | Compound(_) | Assign
    ) || matches!(
        token,
        Ampersand | Bar | Caret | AndAlso | OrElse | Coalesce | Question | Colon
    )
}
