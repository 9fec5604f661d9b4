//! What a script asks of a database, and what comes back.

use std::sync::Arc;
use std::time::Duration;

use crate::{Rows, Value};

/// SQL to run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// The statements, or the name of a procedure.
    pub sql: String,
    /// The values of its placeholders.
    pub parameters: Vec<Parameter>,
    /// Whether `sql` only names a stored procedure, as with `CommandType.StoredProcedure`.
    pub is_procedure: bool,
    /// Whether the script runs it for its effect, as with `ExecuteNonQuery`. That counts as a
    /// write, whatever the text.
    pub is_non_query: bool,
    /// How long to wait. `None` leaves it to the connection string, and zero waits for ever.
    pub timeout: Option<Duration>,
}

impl Query {
    /// A query with no parameters.
    pub fn new(sql: impl Into<String>) -> Self {
        Self {
            sql: sql.into(),
            ..Self::default()
        }
    }
}

/// The value of a placeholder.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// The name in `@name` or `:name`, with or without its sign. `?`, `$1` and `@P1` go by position.
    pub name: Option<String>,
    /// The value.
    pub value: Value,
}

impl Parameter {
    /// The name without its sign.
    pub fn bare_name(&self) -> Option<&str> {
        self.name
            .as_deref()
            .map(|name| name.trim_start_matches(['@', ':', '$']))
    }
}

/// All that a [`Query`] gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// The result sets, in order. A statement that returns no rows adds none.
    pub sets: Vec<Arc<Rows>>,
    /// How many rows were changed, if the database said.
    pub affected: Option<u64>,
}

impl Answer {
    /// The first result set, or one with no columns.
    pub fn first(&self) -> Arc<Rows> {
        self.sets.first().cloned().unwrap_or_default()
    }
}

impl From<Rows> for Answer {
    fn from(rows: Rows) -> Self {
        Self {
            sets: vec![Arc::new(rows)],
            affected: None,
        }
    }
}
