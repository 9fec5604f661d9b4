//! All that a script can reach, in one value.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bscript_source::{Code, Fault};

use crate::files::not_granted;
use crate::recent::Recent;
use crate::request::{Reply, Request};
use crate::run::{Access, Run};
use crate::{
    Answer, Column, Connection, CsvOptions, Files, Observer, Query, Readers, Result, Rows,
    SchemaFilter, SheetOptions, Snapshot, Source, Table, Timing, Workbook, secrets,
};

type Environment = dyn Fn(&str) -> Option<String> + Send + Sync;

/// All that a script can reach. A new one grants nothing.
///
/// Clones share one *run*: the open connections, the memory of queries already answered, the
/// recording and the timings. [`Host::for_new_run`] starts another.
#[derive(Clone)]
pub struct Host {
    files: Arc<dyn Files>,
    environment: Option<Arc<Environment>>,
    readers: Arc<dyn Readers>,
    recent: Arc<Recent>,
    access: Access,
    run: Arc<Mutex<Run>>,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            files: Arc::new(Nothing),
            environment: None,
            readers: Arc::new(Nothing),
            recent: Arc::default(),
            access: Access::default(),
            run: Arc::default(),
        }
    }
}

struct Nothing;

impl Readers for Nothing {}

impl Files for Nothing {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        Err(not_granted("read", path))
    }
}

/// Granting.
impl Host {
    /// A host that grants nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Grants these files, in place of any granted before.
    pub fn with_files(self, files: impl Files + 'static) -> Self {
        Self {
            files: Arc::new(files),
            ..self
        }
    }

    /// Grants the environment variables that `read` knows.
    pub fn with_environment(
        self,
        read: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            environment: Some(Arc::new(read)),
            ..self
        }
    }

    /// Reads CSV files and workbooks with these readers.
    pub fn with_readers(self, readers: impl Readers + 'static) -> Self {
        Self {
            readers: Arc::new(readers),
            recent: Arc::default(),
            ..self
        }
    }

    /// Grants a kind of database. Where two accept a connection, the later one gets it.
    pub fn with_source(mut self, source: impl Source + 'static) -> Self {
        self.access.sources.push(Arc::new(source));
        self
    }

    /// Reads from `string` in place of the connection whose name, or whose database's name, is
    /// `key`. A relative path in `string` starts at `folder`.
    pub fn with_connection(mut self, key: &str, string: &str, folder: &Path) -> Self {
        self.access
            .replacements
            .push(Connection::new(string, folder).named(key));
        self
    }

    /// Lets scripts change databases.
    pub fn with_sql_writes(mut self, is_allowed: bool) -> Self {
        self.access.may_write = is_allowed;
        self
    }

    /// Refuses every connection that needs the network.
    pub fn with_offline(mut self, is_offline: bool) -> Self {
        self.access.is_offline = is_offline;
        self
    }

    /// Answers from the snapshot, and opens no connection.
    pub fn with_snapshot(mut self, snapshot: Snapshot) -> Self {
        self.access.snapshot = Some(Arc::new(snapshot));
        self
    }

    /// Tells the observer of each request to a database, to show progress.
    pub fn with_observer(mut self, observer: impl Observer + 'static) -> Self {
        self.access.observer = Some(Arc::new(observer));
        self
    }

    /// The same grants, with no connection open and nothing remembered.
    pub fn for_new_run(&self) -> Self {
        Self {
            run: Arc::default(),
            ..self.clone()
        }
    }
}

/// Reaching. Each `path` is a result of [`Files::resolve`].
impl Host {
    /// The files granted.
    pub fn files(&self) -> &Arc<dyn Files> {
        &self.files
    }

    /// An environment variable, if it is set.
    pub fn env(&self, name: &str) -> Result<Option<String>> {
        let read = self.environment.as_ref().ok_or_else(|| {
            let message = format!(
                "cannot read the environment variable `{name}`: the host has not granted it"
            );
            Fault::new(Code::NotGranted, message)
        })?;
        Ok(read(name))
    }

    /// The rows of a delimited file.
    pub fn read_csv(&self, path: &Path, options: &CsvOptions) -> Result<Arc<Rows>> {
        let bytes = self.files.read(path)?;
        self.recent.get(bytes, format!("{options:?}"), |bytes| {
            self.readers.csv(&path.to_string_lossy(), bytes, options)
        })
    }

    /// The column names of a delimited file of any size.
    pub fn csv_header(&self, path: &Path, options: &CsvOptions) -> Result<Vec<String>> {
        let mut file = self.files.open(path)?;
        self.readers
            .csv_header(&path.to_string_lossy(), &mut file, options)
    }

    /// Every cell of a workbook.
    pub fn read_workbook(&self, path: &Path) -> Result<Arc<Workbook>> {
        let bytes = self.files.read(path)?;
        self.recent.get(bytes, String::new(), |bytes| {
            self.readers.workbook(&path.to_string_lossy(), bytes)
        })
    }

    /// The rows under the header of one sheet, or else of the first.
    pub fn read_excel(
        &self,
        path: &Path,
        sheet: Option<&str>,
        options: &SheetOptions,
    ) -> Result<Arc<Rows>> {
        self.recent.get(
            self.files.read(path)?,
            format!("{sheet:?} {options:?}"),
            |_| {
                let workbook = self.read_workbook(path)?;
                if sheet.is_none() {
                    workbook.check_first_is_meant()?;
                }
                self.readers
                    .sheet_rows(&path.to_string_lossy(), workbook.sheet(sheet)?, options)
            },
        )
    }

    /// Runs SQL.
    pub fn query(&self, connection: &Connection, query: &Query) -> Result<Answer> {
        match self.ask(connection, Request::Query(query))? {
            Reply::Rows(answer) => Ok(answer),
            _ => unreachable!("a reply is of its request's kind"),
        }
    }

    /// The tables and views of a database, sorted by schema and name.
    pub fn schema(&self, connection: &Connection, filter: &SchemaFilter) -> Result<Arc<[Table]>> {
        match self.ask(connection, Request::Schema(filter))? {
            Reply::Tables(tables) => Ok(tables),
            _ => unreachable!("a reply is of its request's kind"),
        }
    }

    /// The columns that `sql` would return, without running it.
    pub fn query_columns(&self, connection: &Connection, sql: &str) -> Result<Arc<[Column]>> {
        match self.ask(connection, Request::Columns(sql))? {
            Reply::Columns(columns) => Ok(columns),
            _ => unreachable!("a reply is of its request's kind"),
        }
    }

    fn ask(&self, connection: &Connection, request: Request) -> Result<Reply> {
        self.run()
            .ask(&self.access, &*self.files, connection, request)
    }

    fn run(&self) -> MutexGuard<'_, Run> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Refuses the output of a replay if it needs a password that the snapshot withheld.
    pub fn check_output(&self, output: &str) -> Result<()> {
        self.access
            .snapshot
            .as_ref()
            .map_or(Ok(()), |_| secrets::check_replayed(output))
    }

    /// A warning for each replacement that nothing has matched, if some connection went unreplaced:
    /// after a slip in its key, the run reads the very server that it was meant to spare.
    pub fn unmatched_replacements(&self) -> Vec<Fault> {
        self.run().unmatched_replacements(&self.access)
    }

    /// Every answer that databases have given in this run.
    pub fn recording(&self) -> Snapshot {
        self.run().recording.clone()
    }

    /// Every request that this run has sent, in order.
    pub fn timings(&self) -> Vec<Timing> {
        self.run().timings.clone()
    }
}
