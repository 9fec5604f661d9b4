//! Recorded answers of databases, so that a run can be repeated without them.

mod cell;
mod file;
mod layout;

use std::collections::BTreeMap;

use bscript_source::{Code, Fault, nearest, redact};
use serde::{Deserialize, Serialize};

use crate::request::{Reply, Request};
use crate::{Parameter, Result, SchemaFilter};

/// The answers that databases gave in one run. It holds no credentials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// One answer for each time that the question was sent. A failure is kept too, since a script
    /// may have caught it.
    answers: BTreeMap<Question, Vec<Result<Reply>>>,
}

/// A request, as a snapshot files it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Question {
    connection: String,
    kind: Kind,
    /// Line by line, so that it reads well and a checkout's line ends do not count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sql: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parameters: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    filter: Option<SchemaFilter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Query,
    Procedure,
    Columns,
    Schema,
}

impl Question {
    pub fn new(connection: &str, request: Request) -> Self {
        let (kind, sql, parameters, filter) = match request {
            Request::Query(query) => {
                let kind = if query.is_procedure {
                    Kind::Procedure
                } else {
                    Kind::Query
                };
                (kind, query.sql.as_str(), query.parameters.as_slice(), None)
            }
            Request::Columns(sql) => (Kind::Columns, sql, [].as_slice(), None),
            Request::Schema(filter) => (Kind::Schema, "", [].as_slice(), Some(filter.clone())),
        };
        let spell = |parameter: &Parameter| {
            let value = cell::to_json(&parameter.value);
            parameter
                .bare_name()
                .map_or(value.to_string(), |name| format!("{name} = {value}"))
        };
        Self {
            connection: connection.to_owned(),
            kind,
            sql: sql.trim().lines().map(str::to_owned).collect(),
            parameters: parameters.iter().map(spell).collect(),
            filter,
        }
    }

    fn without_secrets(&self) -> Self {
        let masked =
            |lines: &[String]| lines.iter().map(|line| redact(line).into_owned()).collect();
        Self {
            sql: masked(&self.sql),
            parameters: masked(&self.parameters),
            ..self.clone()
        }
    }

    fn describe(&self) -> String {
        let sql = self.sql.join("\n");
        let mut text = match &self.filter {
            Some(filter) if *filter == SchemaFilter::default() => "the schema".to_owned(),
            Some(filter) => format!("the schema, with the filter {}", serde_json::json!(filter)),
            None if self.kind == Kind::Columns => format!("the columns of {sql}"),
            None => sql,
        };
        if !self.parameters.is_empty() {
            text += &format!(" with {}", self.parameters.join(", "));
        }
        text
    }
}

impl Snapshot {
    pub(crate) fn add(&mut self, question: &Question, outcome: Result<Reply>) {
        self.answers
            .entry(question.without_secrets())
            .or_default()
            .push(outcome);
    }

    /// The answer that follows those which a replay has had `so_far`.
    pub(crate) fn next_answer(&self, question: &Question, so_far: &Self) -> Result<Reply> {
        let question = question.without_secrets();
        let recorded = self
            .answers
            .get(&question)
            .map_or([].as_slice(), Vec::as_slice);
        match recorded.get(so_far.answers.get(&question).map_or(0, Vec::len)) {
            Some(outcome) => outcome.clone(),
            None => Err(self.miss(&question, recorded.len())),
        }
    }

    fn miss(&self, question: &Question, times_recorded: usize) -> Fault {
        let Question { connection, .. } = question;
        let message = format!(
            "the snapshot has no answer from {connection} to: {}",
            question.describe()
        );
        let mut fault = Fault::new(Code::SnapshotMiss, message);
        let mut connections: Vec<&str> = self
            .answers
            .keys()
            .map(|known| known.connection.as_str())
            .collect();
        connections.dedup();
        if times_recorded > 0 {
            fault = fault.hint(format!(
                "it has {times_recorded}, but the script now asks again after a procedure call or a write"
            ));
        } else if !connections.contains(&connection.as_str())
            && let Some(other) = nearest(connection, &connections).or(connections.first())
        {
            fault = fault.hint(format!(
                "it has nothing from that connection, but has answers from {other}"
            ));
        }
        fault.hint("record it again with `--record FILE`")
    }
}
