//! The disk, the readers of CSV files and workbooks, and the database drivers.
//!
//! All but the disk are behind the features `csv`, `excel`, `sqlite`, `sql-server` and `postgres`.

mod atomic;
#[cfg(any(feature = "sql-server", feature = "postgres"))]
mod blocking;
#[cfg(any(feature = "sqlite", feature = "sql-server", feature = "postgres"))]
mod catalog;
mod disk;
#[cfg(any(feature = "sql-server", feature = "postgres"))]
mod keywords;
#[cfg(feature = "postgres")]
mod postgres;
mod readers;
#[cfg(any(feature = "sqlite", feature = "sql-server", feature = "postgres"))]
mod results;
#[cfg(feature = "sql-server")]
mod sql_server;
#[cfg(feature = "sqlite")]
mod sqlite;

use bscript_metadata::{Files, Host};

pub use atomic::write_atomically;
pub use disk::Disk;
#[cfg(feature = "postgres")]
pub use postgres::Postgres;
pub use readers::FileReaders;
#[cfg(feature = "sql-server")]
pub use sql_server::SqlServer;
#[cfg(all(feature = "sqlite", feature = "excel"))]
pub use sqlite::ExcelProvider;
#[cfg(feature = "sqlite")]
pub use sqlite::Sqlite;

/// A host that grants `files`, read in every format built in, and nothing else.
pub fn with_files(files: impl Files + 'static) -> Host {
    let host = Host::new().with_files(files).with_readers(FileReaders);
    #[cfg(feature = "sqlite")]
    let host = host.with_source(Sqlite);
    #[cfg(all(feature = "sqlite", feature = "excel"))]
    let host = host.with_source(ExcelProvider);
    host
}

/// What the command line grants: `files`, the environment and every database server.
pub fn standard(files: impl Files + 'static) -> Host {
    let host = with_files(files);
    #[cfg(feature = "sql-server")]
    let host = host.with_source(SqlServer);
    #[cfg(feature = "postgres")]
    let host = host.with_source(Postgres);
    host.with_environment(|name| std::env::var(name).ok())
}
