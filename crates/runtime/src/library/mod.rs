//! The functions that every script can call. To add one, add a row to the table of its subject.

mod dates;
mod lists;
mod names;
mod notation;
mod output;
mod patterns;
mod text;

pub use lists::sort_with;
pub use notation::shown;
pub use text::check_length;

use crate::Function;

/// Each table, with its heading in the manual.
pub static TABLES: &[(&str, &[Function])] = &[
    ("Output", output::FUNCTIONS),
    ("Metadata", crate::data::FUNCTIONS),
    ("Text", text::FUNCTIONS),
    ("Names and SQL", names::FUNCTIONS),
    ("Lists", lists::FUNCTIONS),
    ("Values as text", notation::FUNCTIONS),
    ("Regular expressions", patterns::FUNCTIONS),
    ("Dates and GUIDs", dates::FUNCTIONS),
    ("Nodes", crate::nodes::FUNCTIONS),
];
