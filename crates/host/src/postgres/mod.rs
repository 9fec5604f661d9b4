//! PostgreSQL.

mod connect;
mod statement;
mod tls;
mod types;

use std::error::Error as _;
use std::pin::pin;
use std::sync::Arc;

use bscript_metadata::sql::{Dialect, Effect, replace_tokens, write_refused};
use bscript_metadata::{
    Answer, Column, DataType, Database, Field, Files, Provider, Query, Result, Rows, SchemaFilter,
    Source, Table, Target, Value,
};
use bscript_source::Fault;
use futures_util::TryStreamExt;
use tokio_postgres::error::{Severity, SqlState};
use tokio_postgres::types::{Kind, Type};
use tokio_postgres::{Client, Error, SimpleQueryMessage};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::blocking::{Blocking, cannot_connect, lost};
use crate::catalog;
use crate::results::{Patience, server_says};

/// Every PostgreSQL server that the process can reach.
#[derive(Clone, Copy, Debug, Default)]
pub struct Postgres;

impl Source for Postgres {
    fn accepts(&self, target: &Target) -> bool {
        target.provider == Provider::Postgres
    }

    fn connect(&self, target: &Target, files: &dyn Files) -> Result<Box<dyn Database>> {
        let (mode, tls) = tls::read(target, files)?;
        let config = connect::config(target, mode)?;
        let patience = Patience::for_queries(target)?;
        let (blocking, client) =
            Blocking::connect(target, connect::connect(target, &config, tls.clone()))?;
        let server = Server {
            client,
            label: blocking.label.clone(),
            is_read_only: true,
        };
        Ok(Box::new(Session {
            server,
            blocking,
            tls,
            patience,
        }))
    }
}

struct Session {
    server: Server,
    blocking: Blocking,
    tls: MakeRustlsConnect,
    patience: Patience,
}

impl Database for Session {
    fn query(&mut self, query: &Query, allowed: Effect) -> Result<Answer> {
        let sql = statement::with_values(query)?;
        self.blocking.request(
            self.patience.with(query),
            self.server.run(
                &sql,
                if query.is_procedure {
                    Effect::Write
                } else {
                    allowed
                },
            ),
        )
    }

    fn schema(&mut self, filter: &SchemaFilter) -> Result<Vec<Table>> {
        let script = catalog::script(
            include_str!("catalog.sql"),
            filter,
            ["n.nspname", "c.relname"],
            "",
        );
        let answer = self
            .blocking
            .request(self.patience, self.server.read(&script, &[]))?;
        catalog::tables(&answer.sets, types::complete)
    }

    fn columns(&mut self, sql: &str) -> Result<Vec<Column>> {
        // ODBC's placeholders follow an operator or a comma, and the `?` of `jsonb` an operand.
        let mut follows_operand = false;
        let sql = replace_tokens(sql, Dialect::Postgres, |token, _| {
            let is_placeholder = token.is("?") && !follows_operand;
            follows_operand = !token.is_any(&[
                "=", "<", ">", "(", ",", "+", "-", "*", "/", "|", "select", "like", "between",
                "and", "or", "where", "limit",
            ]);
            is_placeholder.then(|| " NULL ".to_owned())
        });
        self.blocking
            .request(self.patience, self.server.describe(&sql))
    }

    fn is_broken(&self) -> bool {
        self.blocking.is_broken
    }
}

/// The server does not notice that its client has gone until it has an answer to send.
impl Drop for Session {
    fn drop(&mut self) {
        if self.blocking.is_broken && !self.server.client.is_closed() {
            let token = self.server.client.cancel_token();
            let cancel = async {
                token
                    .cancel_query(self.tls.clone())
                    .await
                    .map_err(|error| cannot_connect(&self.server.label, error))
            };
            self.blocking.request(Patience::BRIEF, cancel).ok();
        }
    }
}

struct Server {
    client: Client,
    label: String,
    /// Whether the server itself refuses writes, which also stops those hidden in a function.
    is_read_only: bool,
}

impl Server {
    async fn run(&mut self, sql: &str, allowed: Effect) -> Result<Answer> {
        let mut whole = Answer::default();
        for statement in statement::split(sql) {
            let is_read_only = allowed == Effect::Read
                || (allowed == Effect::Call && statement::runs_read_only(statement));
            if self.is_read_only != is_read_only {
                self.read(
                    &format!("SET default_transaction_read_only = {is_read_only}"),
                    &[],
                )
                .await?;
                self.is_read_only = is_read_only;
            }
            let prepared = self
                .client
                .prepare(statement)
                .await
                .map_err(|error| self.explain(&error))?;
            let data_types: Vec<_> = prepared
                .columns()
                .iter()
                .map(|column| types::data_type(base_name(column.type_())))
                .collect();
            let answer = self.read(statement, &data_types).await?;
            if answer.sets.is_empty() {
                whole.affected = Some(whole.affected.unwrap_or(0) + answer.affected.unwrap_or(0));
            }
            whole.sets.extend(answer.sets);
        }
        Ok(whole)
    }

    /// Runs SQL whose columns have these types, or else are text.
    async fn read(&self, sql: &str, data_types: &[DataType]) -> Result<Answer> {
        let mut messages = pin!(
            self.client
                .simple_query_raw(sql)
                .await
                .map_err(|error| self.explain(&error))?
        );
        let data_type = |position: usize| {
            data_types
                .get(position)
                .copied()
                .unwrap_or(DataType::String)
        };
        let (mut sets, mut affected, mut cells) = (Vec::<Rows>::new(), None, Vec::new());
        while let Some(message) = messages
            .try_next()
            .await
            .map_err(|error| self.explain(&error))?
        {
            match (message, sets.last_mut()) {
                (SimpleQueryMessage::RowDescription(columns), _) => {
                    let field = |position: usize| Field {
                        name: columns[position].name().to_owned(),
                        data_type: Some(data_type(position)),
                    };
                    sets.push(Rows::new((0..columns.len()).map(field)));
                }
                (SimpleQueryMessage::Row(row), Some(rows)) => {
                    for position in 0..row.len() {
                        let text = row
                            .try_get(position)
                            .map_err(|error| self.explain(&error))?;
                        cells.push(text.map_or(Value::Null, |text| {
                            types::value(text, data_type(position)).unwrap_or_else(|| {
                                rows.set_data_type(position, None);
                                text.into()
                            })
                        }));
                    }
                    rows.try_push(cells.drain(..))?;
                }
                (SimpleQueryMessage::CommandComplete(count), _) => affected = Some(count),
                _ => {}
            }
        }
        Ok(Answer {
            sets: sets.into_iter().map(Arc::new).collect(),
            affected,
        })
    }

    /// The server does not say whether a result's column can be NULL, so each can.
    async fn describe(&self, sql: &str) -> Result<Vec<Column>> {
        let prepared = self
            .client
            .prepare(sql)
            .await
            .map_err(|error| self.explain(&error))?;
        let describe = |found: &tokio_postgres::Column| {
            let (name, native_type) =
                (found.name().to_owned(), base_name(found.type_()).to_owned());
            let mut column = Column {
                name,
                native_type,
                length: Some(found.type_modifier()),
                is_nullable: true,
                ..Column::default()
            };
            types::complete(&mut column);
            column
        };
        Ok(prepared.columns().iter().map(describe).collect())
    }

    fn explain(&self, error: &Error) -> Fault {
        match error.as_db_error() {
            Some(refusal)
                if self.is_read_only && *refusal.code() == SqlState::READ_ONLY_SQL_TRANSACTION =>
            {
                write_refused(refusal.message())
            }
            Some(refusal) if refusal.parsed_severity() != Some(Severity::Fatal) => {
                let fault = server_says(&self.label, refusal.message());
                refusal
                    .detail()
                    .into_iter()
                    .chain(refusal.hint())
                    .fold(fault, Fault::hint)
            }
            _ => lost(&self.label, cause(error)),
        }
    }
}

fn base_name(of: &Type) -> &str {
    match of.kind() {
        Kind::Domain(base) => base_name(base),
        _ => of.name(),
    }
}

/// The driver's own text is only a heading, such as "db error".
fn cause(error: &Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(source)) => source.to_string(),
        (None, None) => error.to_string(),
    }
}
