//! SQL Server and Azure SQL, over TDS.

mod connect;
mod prelogin;
mod settings;
mod statement;
mod types;
mod values;

use std::sync::Arc;

use bscript_metadata::sql::{Dialect, Effect, tokens};
use bscript_metadata::{
    Answer, Column, Database, Field, Files, Parameter, Provider, Query, Result, Rows, SchemaFilter,
    Source, Table, Target, Value,
};
use bscript_source::{Code, Fault};
use futures_util::TryStreamExt;
use tiberius::error::Error;
use tiberius::{QueryItem, ToSql};

use self::connect::Client;
use self::settings::{CERTIFICATE, Settings};
use crate::blocking::{Blocking, lost};
use crate::catalog::{self, Row};
use crate::keywords;
use crate::results::{Patience, server_says};

/// Every SQL Server that the process can reach.
#[derive(Clone, Copy, Debug, Default)]
pub struct SqlServer;

impl Source for SqlServer {
    fn accepts(&self, target: &Target) -> bool {
        matches!(target.provider, Provider::SqlServer(_))
    }

    fn connect(&self, target: &Target, files: &dyn Files) -> Result<Box<dyn Database>> {
        let settings = Settings::read(target)?;
        let patience = Patience::for_queries(target)?;
        let authority = keywords::file(target, CERTIFICATE, files)?;
        let (blocking, client) = Blocking::connect(
            target,
            connect::connect(target, &settings, authority.as_deref()),
        )?;
        Ok(Box::new(Session {
            client,
            blocking,
            patience,
        }))
    }
}

struct Session {
    client: Client,
    blocking: Blocking,
    patience: Patience,
}

impl Session {
    fn send(&mut self, query: &Query) -> Result<Answer> {
        let label = self.blocking.label.clone();
        self.blocking.request(
            self.patience.with(query),
            run(&mut self.client, &label, query),
        )
    }

    fn rows(&mut self, sql: &str, values: impl IntoIterator<Item = Value>) -> Result<Arc<Rows>> {
        let parameters = values
            .into_iter()
            .map(|value| Parameter { name: None, value })
            .collect();
        Ok(self
            .send(&Query {
                parameters,
                ..Query::new(sql)
            })?
            .first())
    }

    /// `@P1 int, @P2 date`, as the server deduces them.
    fn declare_parameters(&mut self, sql: &str) -> Result<String> {
        let deduced = self.rows(
            "EXEC sys.sp_describe_undeclared_parameters @P1",
            [sql.into()],
        )?;
        let (name, data_type) = (
            deduced.columns().find("name")?,
            deduced.columns().find("suggested_system_type_name")?,
        );
        Ok(deduced
            .iter()
            .map(|row| format!("{} {}", row[name], row[data_type]))
            .collect::<Vec<_>>()
            .join(", "))
    }
}

impl Database for Session {
    fn query(&mut self, query: &Query, _: Effect) -> Result<Answer> {
        // Biml gives each query a fresh session, so a `USE` in front of one must not reach the next.
        // One that stands alone is meant to.
        let tokens = tokens(&query.sql, Dialect::SqlServer);
        if tokens.len() <= 3
            || !tokens
                .windows(2)
                .any(|pair| pair[0].is("use") && !pair[1].is_any(&["hint", "plan"]))
        {
            return self.send(query);
        }
        let database = self
            .rows("SELECT DB_NAME()", [])?
            .cell(0, 0)
            .map(Value::to_string)
            .unwrap_or_default();
        let answer = self.send(query);
        if !self.blocking.is_broken {
            self.rows(&format!("USE [{}]", database.replace(']', "]]")), [])?;
        }
        answer
    }

    fn schema(&mut self, filter: &SchemaFilter) -> Result<Vec<Table>> {
        let script = catalog::script(
            include_str!("catalog.sql"),
            filter,
            ["s.name", "o.name"],
            "N",
        );
        catalog::tables(&self.send(&Query::new(script))?.sets, types::complete)
    }

    fn columns(&mut self, sql: &str) -> Result<Vec<Column>> {
        let (sql, placeholders) = statement::number_placeholders(sql);
        let declarations = (placeholders > 0)
            .then(|| self.declare_parameters(&sql))
            .transpose()?;
        let described = self.rows(
            include_str!("describe.sql"),
            [sql.into(), declarations.into()],
        )?;
        let column = |row: Row| match row.optional_text(0) {
            Some(message) => Err(server_says(&self.blocking.label, message)),
            None => Ok(catalog::column(row, types::complete)),
        };
        described.iter().map(Row).map(column).collect()
    }

    fn is_broken(&self) -> bool {
        self.blocking.is_broken
    }
}

async fn run(client: &mut Client, label: &str, query: &Query) -> Result<Answer> {
    let fault = |error| explain(label, error);
    let (sql, values) = statement::prepare(query)?;
    let values: Vec<&dyn ToSql> = values.iter().map(|value| value as _).collect();
    // With parameters the batch runs inside `sp_executesql`, where its temporary tables end with it.
    let is_plain = values.is_empty();
    if query.is_non_query && !(is_plain && changes_session(&sql)) {
        let affected = client.execute(sql, &values).await.map_err(fault)?.total();
        return Ok(Answer {
            sets: Vec::new(),
            affected: Some(affected),
        });
    }
    let stream = if is_plain {
        client.simple_query(sql).await
    } else {
        client.query(sql, &values).await
    };
    let mut stream = stream.map_err(fault)?;
    let mut sets: Vec<Rows> = Vec::new();
    while let Some(item) = stream.try_next().await.map_err(fault)? {
        match (item, sets.last_mut()) {
            (QueryItem::Row(row), Some(rows)) => {
                let read = |(data, field): (_, &Field)| {
                    let unreadable = |what| {
                        Fault::new(
                            Code::Unsupported,
                            format!("the column `{}` holds {what}", field.name),
                        )
                    };
                    values::value(data, field.data_type).map_err(unreadable)
                };
                let cells: Vec<Value> = row
                    .into_iter()
                    .zip(rows.columns().fields())
                    .map(read)
                    .collect::<Result<_>>()?;
                rows.try_push(cells)?;
            }
            (item, _) => {
                let field = |column: &tiberius::Column| Field {
                    name: column.name().to_owned(),
                    data_type: values::data_type(column.column_type()),
                };
                sets.extend(
                    item.as_metadata()
                        .map(|header| Rows::new(header.columns().iter().map(field))),
                );
            }
        }
    }
    Ok(Answer {
        sets: sets.into_iter().map(Arc::new).collect(),
        affected: None,
    })
}

/// Whether the batch does something that must outlast it in the session.
fn changes_session(sql: &str) -> bool {
    let tokens = tokens(sql, Dialect::SqlServer);
    tokens.first().is_some_and(|first| first.is("set"))
        || tokens.iter().any(|token| {
            token.text.starts_with('#')
                || token.is_any(&["use", "tran", "transaction", "commit", "rollback"])
        })
}

fn explain(label: &str, error: Error) -> Fault {
    match error {
        Error::Server(error) => {
            let place = match error.procedure() {
                "" => "the query",
                procedure => procedure,
            };
            server_says(
                label,
                format!(
                    "{} (error {}, line {} of {place})",
                    error.message(),
                    error.code(),
                    error.line()
                ),
            )
        }
        Error::Encoding(why) => {
            lost(label, why).hint("cast text in an old code page to `nvarchar`")
        }
        Error::Io { message, .. } => lost(label, message),
        other => lost(label, other),
    }
}

#[cfg(test)]
mod tests;
