//! The seam at which a kind of database plugs in.

use bscript_source::{Code, Fault};

use crate::sql::Effect;
use crate::{Answer, Column, Files, Query, Result, SchemaFilter, Table, Target};

/// A kind of database. The [`Host`](crate::Host) adds connection reuse, the memory of repeated
/// queries, the write guard and snapshots to every source.
pub trait Source: Send + Sync {
    /// Whether this source speaks to the target.
    fn accepts(&self, target: &Target) -> bool;

    /// Whether connecting uses the network, which an offline host refuses.
    fn uses_network(&self) -> bool {
        true
    }

    /// Opens a connection. A database that is a file is reached through `files`.
    fn connect(&self, target: &Target, files: &dyn Files) -> Result<Box<dyn Database>>;
}

/// An open connection.
pub trait Database: Send {
    /// Runs SQL. `allowed` is the most that it may do, for a database that can enforce that.
    fn query(&mut self, query: &Query, allowed: Effect) -> Result<Answer>;

    /// The tables and views that pass the filter, sorted by schema and name.
    fn schema(&mut self, _filter: &SchemaFilter) -> Result<Vec<Table>> {
        Err(Fault::new(
            Code::Unsupported,
            "this source cannot list its tables",
        ))
    }

    /// The columns that `sql` would return, without running it.
    fn columns(&mut self, _sql: &str) -> Result<Vec<Column>> {
        Err(Fault::new(
            Code::Unsupported,
            "this source cannot describe a query",
        ))
    }

    /// Whether the connection was lost, so that the next query needs a new one.
    fn is_broken(&self) -> bool {
        false
    }
}
