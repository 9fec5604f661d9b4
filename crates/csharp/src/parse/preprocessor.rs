//! `#if` and its kin. Biml defines no symbols, so only a file's own `#define`s hold.

use std::collections::HashSet;

use logos::Logos;

use super::token::Token;
use crate::tree::Binary;

/// Brackets and `!`s within one another, in a condition.
const NESTING: usize = 32;

#[derive(Default)]
pub struct Preprocessor {
    defined: HashSet<String>,
    /// For each open `#if`, whether one of its branches has been taken.
    open: Vec<bool>,
}

impl Preprocessor {
    pub fn is_inside_if(&self) -> bool {
        !self.open.is_empty()
    }

    /// Obeys a directive, given the text after its name. Gives how much of that text is used up
    /// or left out, or what is wrong.
    pub fn obey(&mut self, directive: &str, rest: &str) -> Result<usize, String> {
        let line = rest.split_inclusive('\n').next().unwrap_or_default();
        let argument = line.split("//").next().unwrap_or_default().trim();
        let is_live = match directive {
            "define" => self.defined.insert(argument.to_owned()) | true,
            "undef" => self.defined.remove(argument) | true,
            "region" | "endregion" | "pragma" | "nullable" | "line" | "warning" => true,
            "error" => return Err(format!("#error: {argument}")),
            "endif" => self.open.pop().ok_or("this `#endif` has no `#if`")? | true,
            "if" | "elif" | "else" => {
                self.open.extend((directive == "if").then_some(false));
                let holds =
                    directive == "else" || self.holds(argument).ok_or("this is not a condition")?;
                let taken = self
                    .open
                    .last_mut()
                    .ok_or(format!("this `#{directive}` has no `#if`"))?;
                holds && !std::mem::replace(taken, true)
            }
            _ => return Err(format!("`#{directive}` is not C#")),
        };
        Ok(line.len()
            + if is_live {
                0
            } else {
                dead_length(&rest[line.len()..])
            })
    }

    fn holds(&self, condition: &str) -> Option<bool> {
        let mut tokens: Vec<_> = Token::lexer(condition)
            .spanned()
            .map(|(token, at)| Some((token.ok()?, &condition[at])))
            .collect::<Option<_>>()?;
        tokens.reverse();
        self.either(&mut tokens, 0).filter(|_| tokens.is_empty())
    }

    /// `tokens` are in reverse, so that the next is the last.
    fn either(&self, tokens: &mut Vec<(Token, &str)>, depth: usize) -> Option<bool> {
        let (mut any, mut all) = (false, true);
        let mut current = self.operand(tokens, depth)?;
        while let Some((operator, _)) = tokens.pop_if(|(token, _)| !token.closes()) {
            let next = self.operand(tokens, depth)?;
            (any, all, current) = match operator {
                Token::Equality(operator) => {
                    (any, all, (current == next) == (operator == Binary::Equal))
                }
                Token::AndAlso => (any, all && current, next),
                Token::OrElse => (any || all && current, true, next),
                _ => return None,
            };
        }
        Some(any || all && current)
    }

    fn operand(&self, tokens: &mut Vec<(Token, &str)>, depth: usize) -> Option<bool> {
        match tokens.pop().filter(|_| depth < NESTING)? {
            (Token::Word, word) => Some(word == "true" || self.defined.contains(word)),
            (Token::Bang, _) => self.operand(tokens, depth + 1).map(|holds| !holds),
            (Token::Open, _) => self
                .either(tokens, depth + 1)
                .filter(|_| tokens.pop().is_some()),
            _ => None,
        }
    }
}

/// The length of the lines before the `#elif`, `#else` or `#endif` that ends a branch.
fn dead_length(text: &str) -> usize {
    let mut inner = 0;
    let is_dead = |line: &&str| {
        let directive = line
            .trim_start()
            .strip_prefix('#')
            .unwrap_or_default()
            .trim_start();
        inner += i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
        inner > 0 || inner == 0 && !directive.starts_with("el")
    };
    text.split_inclusive('\n')
        .take_while(is_dead)
        .map(str::len)
        .sum()
}
