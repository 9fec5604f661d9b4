//! The three things that can be asked of a database, in one form, so that memory, snapshots and
//! timings treat them alike.

use std::sync::Arc;

use crate::sql::Effect;
use crate::{Answer, Column, Database, Query, Result, SchemaFilter, Table, secrets};

/// How many characters of a request a progress line shows.
const SUMMARY_LENGTH: usize = 100;

#[derive(Clone, Copy)]
pub(crate) enum Request<'a> {
    Query(&'a Query),
    Schema(&'a SchemaFilter),
    Columns(&'a str),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    Rows(Answer),
    Tables(Arc<[Table]>),
    Columns(Arc<[Column]>),
}

impl Request<'_> {
    pub fn send(self, database: &mut dyn Database, allowed: Effect) -> Result<Reply> {
        Ok(match self {
            Self::Query(query) => Reply::Rows(database.query(query, allowed)?),
            Self::Schema(filter) => Reply::Tables(database.schema(filter)?.into()),
            Self::Columns(sql) => Reply::Columns(database.columns(sql)?.into()),
        })
    }

    /// One short line, free of passwords.
    pub fn summary(self, known_secrets: &[String]) -> String {
        let text = match self {
            Self::Query(query) => query.sql.clone(),
            Self::Schema(_) => "the schema".to_owned(),
            Self::Columns(sql) => format!("the columns of {sql}"),
        };
        let line = secrets::mask(&text, known_secrets)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        match line.char_indices().nth(SUMMARY_LENGTH) {
            Some((end, _)) => format!("{}...", &line[..end]),
            None => line,
        }
    }
}

impl Reply {
    pub fn size(&self) -> usize {
        match self {
            Self::Rows(answer) => answer.sets.iter().map(|rows| rows.len()).sum(),
            Self::Tables(tables) => tables.len(),
            Self::Columns(columns) => columns.len(),
        }
    }
}
