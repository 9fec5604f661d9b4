//! Connections as scripts name them, and the databases that they stand for.

mod provider;
mod settings;

use std::fmt;
use std::path::{Path, PathBuf};

pub use provider::{Provider, SqlServerClient};
use settings::Settings;
pub use settings::connection_pairs;

use crate::Result;

/// A connection as a script names it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Connection {
    /// The name of its node, if it has one.
    pub name: Option<String>,
    /// An OLE DB, ADO.NET or ODBC string, `sqlite:PATH` or a URL.
    pub string: String,
    /// The ADO.NET provider, where the script names one apart from the string: `Npgsql`.
    pub provider: Option<String>,
    /// Where a relative path in the string starts.
    pub folder: PathBuf,
}

impl Connection {
    /// A connection string, written in a file in `folder`.
    pub fn new(string: impl Into<String>, folder: &Path) -> Self {
        Self {
            name: None,
            string: string.into(),
            provider: None,
            folder: folder.to_owned(),
        }
    }

    /// Gives it the name of its node.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self {
            name: Some(name.into()),
            ..self
        }
    }

    /// Reads the string.
    pub fn target(&self) -> Result<Target> {
        let (scheme, settings) = Settings::parse(self.string.trim())?;
        let provider = Provider::of(scheme, self.provider.as_deref(), &settings);
        Ok(Target {
            provider,
            settings,
            folder: self.folder.clone(),
        })
    }
}

/// Shows the name and the database, and never a credential.
impl fmt::Display for Connection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, self.target()) {
            (Some(name), Ok(target)) => write!(out, "{name} ({target})"),
            (Some(name), Err(_)) => out.write_str(name),
            (None, Ok(target)) => target.fmt(out),
            (None, Err(_)) => out.write_str("an unreadable connection string"),
        }
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Connection({self})")
    }
}

/// What a connection string says.
///
/// Keywords are given in lower case, without spaces or underscores: `initialcatalog`. The parts of
/// a PostgreSQL URL are `host`, `port`, `user`, `password` and `database`. In any other
/// `scheme:rest`, the rest is `datasource`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target {
    /// The kind of database.
    pub provider: Provider,
    /// Where a relative path starts.
    pub folder: PathBuf,
    settings: Settings,
}

impl Target {
    /// The keywords that name a server or a file.
    pub const SERVER: &[&str] = &[
        "datasource",
        "server",
        "host",
        "servername",
        "address",
        "addr",
        "networkaddress",
        "hostname",
        "filename",
        "dbq",
        "dsn",
    ];
    /// The keywords that name a database.
    pub const DATABASE: &[&str] = &["initialcatalog", "database", "dbname", "db"];
    /// The keywords that name a user.
    pub const USER: &[&str] = &["userid", "uid", "user", "username"];
    /// The keywords that give a password.
    pub const PASSWORD: &[&str] = &["password", "pwd", "psw"];
    /// The keywords that give an access token.
    pub const TOKEN: &[&str] = &["accesstoken"];

    /// The value of a keyword, under any of its synonyms. An empty value counts as none.
    pub fn get(&self, synonyms: &[&str]) -> Option<&str> {
        self.settings.get(synonyms)
    }

    /// Every keyword in the string.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        self.settings.keywords()
    }

    /// The server, or the file of a database that is one.
    pub fn server(&self) -> Option<&str> {
        let file = self
            .get(Self::DATABASE)
            .filter(|_| self.provider == Provider::Sqlite);
        self.get(Self::SERVER).or(file)
    }

    /// The database's name. That of a file is its name without the extension.
    pub fn database(&self) -> Option<&str> {
        if !self.provider.is_file() {
            return self.get(Self::DATABASE);
        }
        let file = crate::path::parts(self.server()?).last()?;
        Some(file.rsplit_once('.').map_or(file, |(stem, _)| stem))
    }

    /// Whether both name the same database on the same server, as far as their spelling tells.
    pub fn is_same_database(&self, other: &Self) -> bool {
        self.to_string().to_lowercase() == other.to_string().to_lowercase()
    }

    /// Whether `folder` can matter: the database is a file, or the string names a certificate.
    pub(crate) fn names_a_file(&self) -> bool {
        const FILES: &[&str] = &[
            "servercertificate",
            "sslrootcert",
            "rootcertificate",
            "sslcert",
            "sslcertificate",
        ];
        self.provider.is_file()
            || matches!(self.provider, Provider::Other(_))
            || self.get(FILES).is_some()
    }

    /// The password and the token.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        [Self::PASSWORD, Self::TOKEN]
            .into_iter()
            .filter_map(|synonyms| self.get(synonyms))
    }
}

/// Shows the kind of database and where it is, and never a credential.
impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let server = self.server().unwrap_or_default();
        if self.provider.is_file() {
            return write!(out, "{} {}", self.provider, server.replace('\\', "/"));
        }
        // Some providers take `user/password@host`, and some URLs end in `?password=...`.
        let server = server.rsplit('@').next().unwrap_or_default();
        let server = server.split(['?', ';']).next().unwrap_or_default();
        write!(out, "{} {server}", self.provider)?;
        if let Some(port) = self.get(&["port"]) {
            write!(out, ":{port}")?;
        }
        self.database()
            .map_or(Ok(()), |database| write!(out, "/{database}"))
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Target({self})")
    }
}
