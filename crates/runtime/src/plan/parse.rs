//! Rhai's parser, with its faults in the template's terms.

use bscript_source::{Code, Diagnostic, Fault, Generated, limits};
use rhai::{AST, LexError, ParseErrorType, Position};

use super::bridge::Interpreter;

/// How many unclosed blocks are looked for.
const MOST_UNCLOSED: usize = 8;

pub fn parse(code: &Generated) -> Result<AST, Diagnostic> {
    let place = |fault: Fault, offset| match code.span(offset) {
        Some(span) => fault.at(span),
        None => fault.into(),
    };
    if code.lines() > limits::SCRIPT_LINES {
        let fault = limits::exceeded("lines of code in one template", limits::SCRIPT_LINES);
        return Err(place(fault, code.offset(limits::SCRIPT_LINES, 1)));
    }
    Interpreter::of_this_thread()
        .engine
        .compile(code.text())
        .map_err(|error| {
            let fault = match error.err_type() {
                ParseErrorType::ExprTooDeep => {
                    limits::exceeded("levels of nesting in code", limits::SCRIPT_NESTING)
                }
                ParseErrorType::Reserved(word) if word == "var" => {
                    Fault::new(Code::ScriptSyntax, "Rhai has no `var`").hint("write `let`")
                }
                ParseErrorType::Reserved(word) if word == "null" => {
                    Fault::new(Code::ScriptSyntax, "Rhai has no `null`").hint("write `()`")
                }
                ParseErrorType::MissingToken(..) if let Some(start) = unclosed_statement(code) => {
                    let fault = Fault::new(
                        Code::ScriptSyntax,
                        "a block in this statement is never closed",
                    );
                    return place(fault.hint("end it with `<# } #>`"), start);
                }
                ParseErrorType::BadInput(LexError::UnexpectedInput(found)) if found == "\u{A0}" => {
                    Fault::new(
                        Code::ScriptSyntax,
                        "this is a non-breaking space, as web pages have",
                    )
                    .hint("replace it with a plain one")
                }
                other => Fault::new(Code::ScriptSyntax, in_house_style(&other.to_string())),
            };
            place(fault, offset(code, error.position()))
        })
}

/// Where the statement starts that runs to the end of the code, if closing braces are all it lacks.
/// Rhai reports the end, which says nothing.
fn unclosed_statement(code: &Generated) -> Option<usize> {
    let engine = &Interpreter::of_this_thread().engine;
    let closed = |count| {
        engine
            .compile(format!("{}{}", code.text(), "}".repeat(count)))
            .ok()
    };
    let tree = (1..=MOST_UNCLOSED).find_map(closed)?;
    let functions = tree
        .iter_fn_def()
        .filter(|function| !function.name.contains('$'));
    let bodies = functions.map(|function| function.body.start_position());
    let last = bodies
        .chain(tree.statements().last().map(|last| last.position()))
        .max()?;
    Some(offset(code, last))
}

pub fn offset(code: &Generated, position: Position) -> usize {
    position.line().map_or(code.text().len(), |line| {
        code.offset(line, position.position().unwrap_or(1))
    })
}

pub fn in_house_style(message: &str) -> String {
    let mut letters = message.chars();
    let first = letters.next().map(|letter| letter.to_ascii_lowercase());
    first
        .into_iter()
        .chain(letters)
        .collect::<String>()
        .replacen("expecting", "expected", 1)
}
