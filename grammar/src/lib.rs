//! The grammars and the Biml vocabulary of bscript, as text.

/// The lalrpop grammar of a template: text, nuggets and directives.
pub const TEMPLATE: &str = include_str!("../template.lalrpop");
