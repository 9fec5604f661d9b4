//! Types and their members, as rows in tables.

pub mod api;
pub mod args;
mod declaration;
pub mod reference;
pub mod registry;

use bscript_runtime::Result;

use self::args::Args;
pub use self::declaration::Access;

/// The tables, under their headings in the manual.
const SECTIONS: &[(&str, &[&[Type]])] = &[
    ("Biml", crate::biml::TYPES),
    ("Values and text", crate::system::TYPES),
    ("Collections and LINQ", crate::collections::TYPES),
    ("Files", crate::io::TYPES),
    ("Data", crate::data::TYPES),
    ("XML", crate::xml::TYPES),
    ("Excel", &[crate::excel::TYPES]),
];

/// A class, structure, interface or enumeration.
pub struct Type {
    namespace: &'static str,
    /// In C#, with its bases: `class List<T> : IList<T>`.
    header: &'static str,
    members: &'static [Member],
    /// Rows that other types have too. `Self` in them is this type.
    shared: &'static [Member],
    /// An enumeration's values, as `A B=4 C`.
    values: &'static str,
    /// How it differs from .NET's, for the manual.
    help: &'static str,
}

impl Type {
    pub const fn new(
        namespace: &'static str,
        header: &'static str,
        members: &'static [Member],
    ) -> Self {
        Self {
            namespace,
            header,
            members,
            shared: &[],
            values: "",
            help: "",
        }
    }

    /// `header` may start with `[Flags]`.
    pub const fn enumeration(
        namespace: &'static str,
        header: &'static str,
        values: &'static str,
    ) -> Self {
        Self {
            namespace,
            header,
            members: &[],
            shared: &[],
            values,
            help: "",
        }
    }

    pub const fn sharing(self, shared: &'static [Member]) -> Self {
        Self { shared, ..self }
    }

    fn rows(&self) -> impl Iterator<Item = &'static Member> + use<> {
        self.members.iter().chain(self.shared)
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }
}

type Run = fn(&mut Args) -> Result;

/// Members that share a function.
pub struct Member {
    /// Their C# declarations, each ended by `;`. A constructor is `new` and an indexer `Item`.
    declarations: &'static str,
    run: Run,
    /// Sets a property or an item. The new value is the last argument.
    write: Option<Run>,
}

/// A row. The number of arguments is checked against the declarations before `run` is called.
pub const fn row(declarations: &'static str, run: Run) -> Member {
    Member {
        declarations,
        run,
        write: None,
    }
}

/// A row for properties that are plain fields of a [`Record`](crate::values::record::Record).
pub const fn stored(declarations: &'static str) -> Member {
    row(declarations, |a| a.field(a.name)).set(|a| a.set_field(a.name, a.last().clone()))
}

impl Member {
    pub const fn set(self, write: Run) -> Self {
        Self {
            write: Some(write),
            ..self
        }
    }
}
