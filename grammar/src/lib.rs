//! The grammars and the Biml vocabulary of bscript, as text.

/// The lalrpop grammar of a template: text, nuggets and directives.
pub const TEMPLATE: &str = include_str!("../template.lalrpop");

/// The Biml vocabulary, by subject. `vocabulary/README.md` describes the format.
pub const VOCABULARY: &[(&str, &str)] = &[
    ("root", include_str!("../vocabulary/root.vocab")),
    (
        "connections",
        include_str!("../vocabulary/connections.vocab"),
    ),
    ("tables", include_str!("../vocabulary/tables.vocab")),
    ("metadata", include_str!("../vocabulary/metadata.vocab")),
    ("packages", include_str!("../vocabulary/packages.vocab")),
    ("tasks", include_str!("../vocabulary/tasks.vocab")),
    ("scripts", include_str!("../vocabulary/scripts.vocab")),
    ("dataflow", include_str!("../vocabulary/dataflow.vocab")),
    ("endpoints", include_str!("../vocabulary/endpoints.vocab")),
    (
        "transformations",
        include_str!("../vocabulary/transformations.vocab"),
    ),
];

/// The lalrpop grammar of C#.
pub const CSHARP: &str = include_str!("../csharp.lalrpop");
