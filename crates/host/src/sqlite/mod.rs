//! SQLite files.

mod types;
#[cfg(feature = "excel")]
mod workbook;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use bscript_metadata::sql::{Dialect, Effect, tokens, write_refused};
use bscript_metadata::{
    Answer, Column, Database, Field, Files, Provider, Query, Result, Rows, SchemaFilter, Source,
    Table, Target, Value,
};
use bscript_source::{Code, Fault};
use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::{Batch, Connection, ErrorCode, OpenFlags, Statement};
#[cfg(feature = "excel")]
pub use workbook::ExcelProvider;

use crate::catalog;
use crate::results::{Patience, check_all_used, parameter_position, server_says};

/// SQLite files among the files granted. They are opened read-only unless writes are allowed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sqlite;

impl Source for Sqlite {
    fn accepts(&self, target: &Target) -> bool {
        target.provider == Provider::Sqlite
    }

    fn uses_network(&self) -> bool {
        false
    }

    fn connect(&self, target: &Target, files: &dyn Files) -> Result<Box<dyn Database>> {
        let path = match target.server() {
            Some(":memory:") => None,
            _ => Some(files.on_disk(&file_of(target, files)?)?),
        };
        Ok(Box::new(Session::new(target, path)?))
    }
}

/// The file that a connection string names.
fn file_of(target: &Target, files: &dyn Files) -> Result<PathBuf> {
    let written = target.server().ok_or_else(|| {
        Fault::new(
            Code::ConnectionString,
            "the connection string names no file",
        )
    })?;
    Ok(files.resolve(&target.folder, written))
}

struct Session {
    label: String,
    /// `None` for a database in memory.
    path: Option<PathBuf>,
    patience: Patience,
    open: Option<Open>,
}

struct Open {
    connection: Connection,
    /// Tells a thread when to interrupt the connection, or no longer to.
    alarm: mpsc::Sender<Duration>,
    is_writable: bool,
}

impl Open {
    fn new(path: Option<&Path>, is_writable: bool) -> rusqlite::Result<Self> {
        let access = if is_writable {
            OpenFlags::SQLITE_OPEN_READ_WRITE
        } else {
            OpenFlags::SQLITE_OPEN_READ_ONLY
        };
        let connection = match path {
            // Joined to `.`, since this build of SQLite reads a name that starts with `file:` as a URI.
            Some(path) => Connection::open_with_flags(
                Path::new(".").join(path),
                access | OpenFlags::SQLITE_OPEN_NO_MUTEX,
            )?,
            None => Connection::open_in_memory()?,
        };
        let (alarm, settings) = mpsc::channel();
        let handle = connection.get_interrupt_handle();
        std::thread::spawn(move || {
            let mut wait = Duration::MAX;
            loop {
                wait = match settings.recv_timeout(wait) {
                    Ok(wait) => wait,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        handle.interrupt();
                        Duration::MAX
                    }
                };
            }
        });
        Ok(Self {
            connection,
            alarm,
            is_writable: is_writable || path.is_none(),
        })
    }
}

/// Why a query stopped: SQLite's reason is worded last, where the database's name is known.
enum Failure {
    Sqlite(rusqlite::Error),
    Own(Fault),
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Own(fault)
    }
}

type Outcome<T> = std::result::Result<T, Failure>;

impl Session {
    fn new(target: &Target, path: Option<PathBuf>) -> Result<Self> {
        Ok(Self {
            label: target.to_string(),
            path,
            patience: Patience::for_queries(target)?,
            open: None,
        })
    }

    fn with_connection<T>(
        &mut self,
        is_writable: bool,
        patience: Patience,
        work: impl FnOnce(&Connection) -> Outcome<T>,
    ) -> Result<T> {
        let kept = self
            .open
            .take()
            .filter(|open| open.is_writable || !is_writable);
        let open = kept.map_or_else(|| Open::new(self.path.as_deref(), is_writable), Ok);
        let outcome = open.map_err(Failure::from).and_then(|open| {
            let open = self.open.insert(open);
            open.alarm.send(patience.duration()).ok();
            let outcome = work(&open.connection);
            open.alarm.send(Duration::MAX).ok();
            outcome
        });
        outcome.map_err(|failure| match failure {
            Failure::Own(fault) => fault,
            Failure::Sqlite(error) => self.fault(&error, patience),
        })
    }

    fn fault(&self, error: &rusqlite::Error, patience: Patience) -> Fault {
        let label = &self.label;
        match (error.sqlite_error_code(), error) {
            (Some(ErrorCode::OperationInterrupted), _) => patience.query_timed_out(label),
            (Some(ErrorCode::NotADatabase | ErrorCode::CannotOpen), _) => Fault::new(
                Code::ConnectionFailed,
                format!("cannot open {label}: {error}"),
            ),
            (Some(ErrorCode::ReadOnly), _)
                if self.open.as_ref().is_some_and(|open| !open.is_writable) =>
            {
                write_refused(label)
            }
            (_, rusqlite::Error::SqlInputError { msg, .. }) => server_says(label, msg),
            _ => server_says(label, error),
        }
    }
}

impl Database for Session {
    fn query(&mut self, query: &Query, allowed: Effect) -> Result<Answer> {
        if query.is_procedure {
            return Err(Fault::new(
                Code::Unsupported,
                format!("{} has no stored procedures", self.label),
            ));
        }
        check_stays_in_its_file(&query.sql)?;
        self.with_connection(
            allowed == Effect::Write,
            self.patience.with(query),
            |connection| run(connection, query),
        )
    }

    fn schema(&mut self, filter: &SchemaFilter) -> Result<Vec<Table>> {
        let script = catalog::script(
            include_str!("catalog.sql"),
            filter,
            ["'main'", "t.name"],
            "",
        );
        let answer = self.with_connection(false, self.patience, |connection| {
            run(connection, &Query::new(script))
        })?;
        let mut tables = catalog::tables(&answer.sets, types::complete)?;
        for index in tables.iter_mut().flat_map(|table| &mut table.indexes) {
            index.filter = index.filter.as_deref().and_then(condition_of_index);
        }
        Ok(tables)
    }

    fn columns(&mut self, sql: &str) -> Result<Vec<Column>> {
        self.with_connection(false, self.patience, |connection| {
            Ok(declared_columns(&connection.prepare(sql)?))
        })
    }
}

/// These statements would read or write files that the host has not granted.
fn check_stays_in_its_file(sql: &str) -> Result<()> {
    let tokens = tokens(sql, Dialect::Sqlite);
    let leaves = tokens
        .split(|token| token.is(";"))
        .any(|statement| match statement {
            [first, ..] if first.is("attach") => true,
            [first, rest @ ..] if first.is_any(&["vacuum", "pragma"]) => rest.iter().any(|token| {
                token.is("into")
                    || token
                        .unquoted()
                        .to_lowercase()
                        .ends_with("_store_directory")
            }),
            _ => false,
        });
    if !leaves {
        return Ok(());
    }
    Err(Fault::new(
        Code::Unsupported,
        "a SQLite query cannot reach other files, as `ATTACH` and `VACUUM INTO` do",
    )
    .hint("give each database a connection of its own"))
}

/// What follows `WHERE` in a `CREATE INDEX` statement.
fn condition_of_index(statement: &str) -> Option<String> {
    let tokens = tokens(statement, Dialect::Sqlite);
    let first = tokens
        .iter()
        .skip_while(|token| !token.is("where"))
        .nth(1)?;
    Some(statement[first.start..].to_owned())
}

fn declared_columns(statement: &Statement) -> Vec<Column> {
    let describe = |found: rusqlite::Column| {
        let native_type = found.decl_type().unwrap_or_default().to_owned();
        let mut column = Column {
            name: found.name().to_owned(),
            native_type,
            is_nullable: true,
            ..Column::default()
        };
        types::complete(&mut column);
        column
    };
    statement.columns().map(describe).collect()
}

fn run(connection: &Connection, query: &Query) -> Outcome<Answer> {
    let changes_before = connection.total_changes();
    let mut batch = Batch::new(connection, &query.sql);
    let mut sets = Vec::new();
    let mut placeholders = 0;
    while let Some(mut statement) = batch.next()? {
        for index in 1..=statement.parameter_count() {
            let name = statement
                .parameter_name(index)
                .and_then(|name| name.strip_prefix(['@', ':', '$']));
            let position = parameter_position(query, name, placeholders)?;
            statement
                .raw_bind_parameter(index, types::stored(&query.parameters[position].value))?;
            placeholders += 1;
        }
        let rows = read_rows(&mut statement)?;
        sets.extend((!rows.columns().is_empty()).then(|| Arc::new(rows)));
    }
    check_all_used(query, placeholders)?;
    let changes = connection.total_changes() - changes_before;
    Ok(Answer {
        sets,
        affected: (changes > 0 || query.is_non_query).then_some(changes),
    })
}

fn read_rows(statement: &mut Statement) -> Outcome<Rows> {
    let columns = declared_columns(statement);
    let field = |column: &Column| Field {
        name: column.name.clone(),
        data_type: Some(column.data_type),
    };
    let mut rows = Rows::new(columns.iter().map(field));
    let mut cells: Vec<Value> = Vec::new();
    let mut results = statement.raw_query();
    while let Some(row) = results.next()? {
        for (position, column) in columns.iter().enumerate() {
            let not_text = || {
                Fault::new(
                    Code::Encoding,
                    format!("the column `{}` holds text that is not UTF-8", column.name),
                )
            };
            let value =
                types::value(row.get_ref(position)?, column.data_type).ok_or_else(not_text)?;
            if !types::fits(&value, column.data_type) {
                rows.set_data_type(position, None);
            }
            cells.push(value);
        }
        rows.try_push(cells.drain(..))?;
    }
    Ok(rows)
}
