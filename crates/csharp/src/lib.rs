//! The C# front end: from a template's nuggets and code files to Rhai.
//!
//! ```text
//! text -> tokens -> tokens with types picked out -> tree -> Rhai nodes -> Rhai text and its map
//!          parse/lexer    parse/context         grammar     lower          emit
//! ```
//!
//! The Rhai calls a small set of intrinsics, which `emit/intrinsic.rs` lists.

mod emit;
mod library;
mod lower;
mod parse;
#[cfg(test)]
mod tests;
mod tree;

use bscript_source::{Diagnostic, Generated, SourceFile, Span};
use bscript_syntax::SegmentKind;

pub use self::library::Library;

/// A stretch of text, a nugget or a directive.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// Which of those.
    pub kind: &'a SegmentKind,
    /// Where its content is.
    pub span: Span,
    /// Its content.
    pub text: &'a str,
}

/// A template that is valid C# syntax.
pub struct Parsed {
    program: tree::Program,
    start: Option<Span>,
}

/// Parses a template, with its includes pasted in.
pub fn parse(parts: &[Part]) -> Result<Parsed, Box<Diagnostic>> {
    let program = parse::template(parts)?;
    let start = parts.first().map(|part| part.span);
    Ok(Parsed { program, start })
}

/// Checks the syntax of declarations that a [`Library`] gives. Those that fail are passed over
/// when a template is lowered, so this is for the library's tests.
pub fn check_declarations(file: &SourceFile) -> Result<(), Box<Diagnostic>> {
    parse::library_members(file.text(), whole(file)).map(drop)
}

impl Parsed {
    /// Adds the declarations of a `<#@ code #>` file.
    pub fn add_code(&mut self, file: &SourceFile) -> Result<(), Box<Diagnostic>> {
        self.program
            .members
            .extend(parse::members(file.text(), whole(file))?);
        Ok(())
    }

    /// Checks every name, and writes the template as Rhai. `__text(N)` and `__print(N, value)`
    /// print for the part numbered N, and `__argument(N)` gives the Nth property.
    pub fn lower(&self, library: &dyn Library) -> Result<Generated, Vec<Diagnostic>> {
        let Some(start) = self.start else {
            return Ok(Generated::default());
        };
        let (nodes, warnings) = lower::lower(&self.program, library, start)?;
        let mut code = emit::print(&nodes, start);
        code.warnings = warnings;
        Ok(code)
    }
}

fn whole(file: &SourceFile) -> Span {
    Span::new(file.id(), 0..file.text().len())
}

/// Runs one step of a walk down a tree, on more stack if little is left.
fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 * 1024, 4 * 1024 * 1024, step)
}
