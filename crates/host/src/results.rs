//! What the drivers share in sending a query and reporting its failure.

use std::fmt::Display;
use std::time::Duration;

use bscript_metadata::{Query, Result, Target};
use bscript_source::{Code, Fault};

/// ADO.NET's default.
const QUERY_TIMEOUT: Duration = Duration::from_secs(30);

/// How long to wait: the script's choice, else the connection string's.
#[derive(Clone, Copy)]
pub(crate) struct Patience(Duration);

impl Patience {
    #[cfg(feature = "postgres")]
    pub const BRIEF: Self = Self(Duration::from_secs(2));

    /// ADO.NET's default is 15 seconds.
    #[cfg(any(feature = "sql-server", feature = "postgres"))]
    pub fn for_connecting(target: &Target) -> Result<Self> {
        Self::read(
            target,
            &[
                "connecttimeout",
                "connectiontimeout",
                "timeout",
                "logintimeout",
            ],
            Duration::from_secs(15),
        )
    }

    pub fn for_queries(target: &Target) -> Result<Self> {
        Self::read(
            target,
            &["commandtimeout", "generaltimeout", "defaulttimeout"],
            QUERY_TIMEOUT,
        )
    }

    fn read(target: &Target, keywords: &[&str], default: Duration) -> Result<Self> {
        let seconds = target.get(keywords).map(str::parse::<u32>).transpose();
        let seconds = seconds.map_err(|_| {
            Fault::new(
                Code::ConnectionString,
                "a timeout in the connection string is no whole number of seconds",
            )
        })?;
        Ok(Self(seconds.map_or(default, |seconds| {
            Duration::from_secs(seconds.into())
        })))
    }

    pub fn with(self, query: &Query) -> Self {
        query.timeout.map_or(self, Self)
    }

    /// Zero means for ever, for which a year will do.
    pub fn duration(self) -> Duration {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
        if self.0.is_zero() {
            YEAR
        } else {
            self.0.min(YEAR)
        }
    }

    pub fn query_timed_out(self, database: impl Display) -> Fault {
        let message = format!(
            "{database} did not finish the query within {} s",
            self.0.as_secs_f64()
        );
        Fault::new(Code::QueryFailed, message)
            .hint("`Command Timeout=SECONDS` in the connection string allows more")
    }
}

/// The value for the placeholder `name`, or for the one at `position` if it has no name.
pub(crate) fn parameter_position(
    query: &Query,
    name: Option<&str>,
    position: usize,
) -> Result<usize> {
    let is_named = |wanted: &str| {
        query.parameters.iter().position(|given| {
            given
                .bare_name()
                .is_some_and(|own| own.eq_ignore_ascii_case(wanted))
        })
    };
    let by_position = query
        .parameters
        .get(position)
        .filter(|given| name.is_none() || given.name.is_none());
    name.and_then(is_named)
        .or(by_position.map(|_| position))
        .ok_or_else(|| {
            let message = match name {
                Some(name) => format!("the query was given no value for its parameter `{name}`"),
                None => format!(
                    "the query needs at least {} parameters, but was given {}",
                    position + 1,
                    query.parameters.len()
                ),
            };
            Fault::new(Code::QueryFailed, message)
        })
}

/// Refuses values without names that no placeholder took.
pub(crate) fn check_all_used(query: &Query, placeholders: usize) -> Result<()> {
    let given = query
        .parameters
        .iter()
        .filter(|given| given.name.is_none())
        .count();
    if given <= placeholders {
        return Ok(());
    }
    Err(Fault::new(
        Code::QueryFailed,
        format!("the query has {placeholders} placeholders, but was given {given} values"),
    ))
}

/// The error for a query that the database refused.
pub(crate) fn server_says(database: &str, message: impl Display) -> Fault {
    Fault::new(Code::QueryFailed, format!("{database} says: {message}"))
}

/// Refuses anything but a dotted name, since it goes into SQL as it is.
#[cfg(any(feature = "sql-server", feature = "postgres"))]
pub(crate) fn check_procedure_name(
    name: &str,
    dialect: bscript_metadata::sql::Dialect,
) -> Result<()> {
    use bscript_metadata::sql::{TokenKind, tokens};
    let tokens = tokens(name, dialect);
    let is_part = |part: &[_]| {
        matches!(
            part,
            [] | [bscript_metadata::sql::Token {
                kind: TokenKind::Word | TokenKind::QuotedName,
                ..
            }]
        )
    };
    if !tokens.is_empty() && tokens.split(|token| token.is(".")).all(is_part) {
        return Ok(());
    }
    Err(Fault::new(
        Code::QueryFailed,
        format!("`{name}` is not the name of a stored procedure"),
    ))
}
