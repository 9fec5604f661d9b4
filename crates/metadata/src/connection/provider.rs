//! Telling which kind of database a connection string is for.

use std::fmt;

use super::Target;
use super::settings::{Settings, is_postgres_scheme};

/// A kind of database.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Provider {
    /// SQL Server or Azure SQL, and the client library that the string was written for.
    SqlServer(SqlServerClient),
    /// PostgreSQL.
    Postgres,
    /// A SQLite file.
    Sqlite,
    /// A workbook, through the ACE or Jet provider.
    Excel,
    /// Anything else, under the name of its provider, driver or URL scheme.
    Other(String),
}

/// The families of SQL Server's client libraries, whose defaults for encryption differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SqlServerClient {
    /// SQLOLEDB, Native Client, MSOLEDBSQL 18, ODBC Driver 17 and System.Data.SqlClient.
    EncryptsOnRequest,
    /// MSOLEDBSQL19, ODBC Driver 18 and Microsoft.Data.SqlClient.
    EncryptsByDefault,
}

impl Provider {
    /// Whether its databases are files.
    pub fn is_file(&self) -> bool {
        matches!(self, Self::Sqlite | Self::Excel)
    }

    pub(super) fn of(scheme: Option<&str>, ado_net: Option<&str>, settings: &Settings) -> Self {
        match scheme {
            Some(scheme) if is_postgres_scheme(scheme) => return Self::Postgres,
            Some(scheme) if scheme.eq_ignore_ascii_case("sqlite") => return Self::Sqlite,
            Some(scheme) => return Self::Other(scheme.to_owned()),
            None => {}
        }
        // These two only pass the string on to a provider or driver that it names.
        let ado_net =
            ado_net.filter(|name| !has_any(name, &["system.data.oledb", "system.data.odbc"]));
        match settings
            .get(&["driver"])
            .or(settings.get(&["provider"]))
            .or(ado_net)
        {
            _ if settings.get(&["dsn"]).is_some() => Self::Other("ODBC data source".to_owned()),
            Some(name) => Self::named(name, settings),
            None => Self::by_keywords(settings),
        }
    }

    fn named(name: &str, settings: &Settings) -> Self {
        let odbc_version = name.split(' ').find_map(|word| word.parse::<u32>().ok());
        let is_odbc_18 = has_any(name, &["for sql server"]) && odbc_version >= Some(18);
        let properties = settings.get(&["extendedproperties"]).unwrap_or_default();
        if is_odbc_18 || has_any(name, &["msoledbsql19", "microsoft.data.sqlclient"]) {
            Self::SqlServer(SqlServerClient::EncryptsByDefault)
        } else if has_any(
            name,
            &[
                "sqloledb",
                "sqlncli",
                "msoledbsql",
                "sql server",
                "sql native",
                ".sqlclient",
            ],
        ) || name.eq_ignore_ascii_case("sqlclient")
        {
            Self::SqlServer(SqlServerClient::EncryptsOnRequest)
        } else if has_any(name, &["npgsql", "postgres", "psqlodbc"]) {
            Self::Postgres
        } else if has_any(name, &["sqlite"]) {
            Self::Sqlite
        } else if has_any(name, &["excel driver"])
            || (has_any(name, &["microsoft.ace", "microsoft.jet"])
                && has_any(properties, &["excel"]))
        {
            Self::Excel
        } else {
            Self::Other(name.to_owned())
        }
    }

    /// An ADO.NET string names no provider, but Npgsql and SQLite have keywords that SqlClient lacks.
    fn by_keywords(settings: &Settings) -> Self {
        let source = settings
            .get(Target::SERVER)
            .unwrap_or_default()
            .to_lowercase();
        let is_file = [".db", ".db3", ".sqlite", ".sqlite3"]
            .iter()
            .any(|end| source.ends_with(end));
        if settings
            .get(&[
                "host",
                "port",
                "username",
                "dbname",
                "sslmode",
                "searchpath",
            ])
            .is_some()
        {
            Self::Postgres
        } else if settings.get(&["version"]) == Some("3")
            || (is_file && settings.get(Target::DATABASE).is_none())
        {
            Self::Sqlite
        } else {
            Self::SqlServer(SqlServerClient::EncryptsOnRequest)
        }
    }
}

fn has_any(name: &str, parts: &[&str]) -> bool {
    let name = name.to_lowercase();
    parts.iter().any(|part| name.contains(part))
}

impl fmt::Display for Provider {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::SqlServer(_) => "SQL Server",
            Self::Postgres => "PostgreSQL",
            Self::Sqlite => "SQLite",
            Self::Excel => "Excel",
            Self::Other(name) => name,
        })
    }
}
