//! The longer names of a node, and what follows from the names that it refers to.

use crate::{Kind, Node, Word};

/// A name with `_` for each character that SSIS does not allow in one.
pub fn ssis_safe(name: &str) -> String {
    name.replace(['/', '\\', ':', '[', ']', '.', '='], "_")
}

impl<'a> Node<'a> {
    /// Its name after those of its scopes: `Database.Schema.Table`, `Package.User.Variable`.
    pub fn scoped_name(self) -> String {
        let scopes: Vec<_> = self
            .ancestors()
            .filter(|scope| !scope.name().is_empty())
            .collect();
        let names: Vec<_> = scopes
            .into_iter()
            .rev()
            .chain([self])
            .map(Self::local_name)
            .collect();
        names.join(".")
    }

    /// The name that tells it from its siblings: `Database.Schema.Table`, `User.Variable`.
    pub fn local_name(self) -> String {
        match self.qualifier() {
            qualifier if qualifier.is_empty() => self.name().to_owned(),
            qualifier => format!("{qualifier}.{}", self.name()),
        }
    }

    /// The scope that an attribute gives it, rather than its place in the document.
    pub(crate) fn qualifier(self) -> String {
        let through = |name| match self.reference(name) {
            Some(scope) => scope.local_name(),
            None => self.text(name).to_owned(),
        };
        match self.kind() {
            Kind::Variable => self.text(Word::Namespace).to_owned(),
            Kind::Schema => through(Word::DatabaseName),
            kind if kind.is(Kind::Table) => through(Word::SchemaName),
            _ => String::new(),
        }
    }

    /// The name of a table's schema, also while no file has declared that schema.
    pub fn schema_name(self) -> Option<&'a str> {
        match self.reference(Word::SchemaName) {
            Some(schema) => Some(schema.name()),
            None => self.get(Word::SchemaName)?.rsplit('.').next(),
        }
    }

    /// The database of a table or schema.
    pub fn database(self) -> Option<Self> {
        self.reference(Word::SchemaName)
            .unwrap_or(self)
            .reference(Word::DatabaseName)
    }

    /// The connection that it names, or for a table or schema that of its database.
    pub fn connection(self) -> Option<Self> {
        self.reference(Word::ConnectionName)
            .or_else(|| self.database()?.reference(Word::ConnectionName))
    }
}
