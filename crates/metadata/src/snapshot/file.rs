//! The snapshot's file format.

use std::sync::Arc;

use bscript_source::{Code, Fault};
use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::{Kind, Question, Snapshot, layout};
use crate::request::Reply;
use crate::{Answer, Column, Field, Result, Rows, Table, Value, secrets};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File<Requests> {
    bscript_snapshot: u32,
    requests: Requests,
}

#[derive(Serialize, Deserialize)]
struct Filed {
    #[serde(flatten)]
    question: Question,
    answers: Vec<Outcome>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Outcome {
    Result {
        sets: Vec<Set>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        affected: Option<u64>,
    },
    Tables(Vec<Table>),
    Columns(Vec<Column>),
    Error {
        code: String,
        message: String,
        hints: Vec<String>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Set {
    columns: Vec<Field>,
    rows: Vec<Box<[Cell]>>,
}

impl Snapshot {
    /// The snapshot as JSON, sorted, with one row on each line.
    pub fn to_json(&self) -> String {
        let requests = self.answers.iter().map(|(question, outcomes)| Filed {
            question: question.clone(),
            answers: outcomes.iter().map(Outcome::new).collect(),
        });
        let file = File {
            bscript_snapshot: VERSION,
            requests: requests.collect::<Vec<_>>(),
        };
        layout::write(&serde_json::json!(file))
    }

    /// Reads what [`Snapshot::to_json`] wrote. `name` is the file's path, for messages.
    pub fn from_json(name: &str, json: &str) -> Result<Self> {
        let unreadable = |why: String| {
            Fault::new(
                Code::BadSnapshot,
                format!("cannot read the snapshot `{name}`: {why}"),
            )
            .hint("record it again with `--record FILE`")
        };
        let outline: File<serde::de::IgnoredAny> =
            serde_json::from_str(json).map_err(|error| unreadable(error.to_string()))?;
        let version = outline.bscript_snapshot;
        if version != VERSION {
            return Err(unreadable(format!(
                "it has version {version}, and this bscript reads version {VERSION}"
            )));
        }
        let file: File<Vec<Filed>> =
            serde_json::from_str(json).map_err(|error| unreadable(error.to_string()))?;
        let mut snapshot = Self::default();
        for Filed { question, answers } in file.requests {
            let outcomes = answers
                .into_iter()
                .map(|answer| answer.read(question.kind))
                .collect::<Option<_>>();
            let wrong = |why: &str| unreadable(format!("{why}: {}", question.describe()));
            let outcomes = outcomes.ok_or_else(|| wrong("an answer is malformed, to"))?;
            if snapshot.answers.contains_key(&question) {
                return Err(wrong("a request is listed twice"));
            }
            snapshot.answers.insert(question, outcomes);
        }
        Ok(snapshot)
    }
}

impl Outcome {
    fn new(outcome: &Result<Reply>) -> Self {
        match outcome {
            Ok(Reply::Rows(Answer { sets, affected })) => Self::Result {
                sets: sets.iter().map(|rows| Set::new(rows)).collect(),
                affected: *affected,
            },
            Ok(Reply::Tables(tables)) => Self::Tables(tables.to_vec()),
            Ok(Reply::Columns(columns)) => Self::Columns(columns.to_vec()),
            Err(Fault {
                code,
                message,
                hints,
                ..
            }) => Self::Error {
                code: code.name().to_owned(),
                message: message.clone(),
                hints: hints.clone(),
            },
        }
    }

    fn read(self, kind: Kind) -> Option<Result<Reply>> {
        Some(match (self, kind) {
            (Self::Result { sets, affected }, Kind::Query | Kind::Procedure) => {
                let sets = sets.into_iter().map(Set::read).collect::<Option<_>>()?;
                Ok(Reply::Rows(Answer { sets, affected }))
            }
            (Self::Tables(tables), Kind::Schema) => Ok(Reply::Tables(tables.into())),
            (Self::Columns(columns), Kind::Columns) => Ok(Reply::Columns(columns.into())),
            (
                Self::Error {
                    code,
                    message,
                    hints,
                },
                _,
            ) => Err(Fault {
                hints,
                ..Fault::new(Code::named(&code)?, message)
            }),
            _ => return None,
        })
    }
}

impl Set {
    fn new(rows: &Rows) -> Self {
        let names = rows.columns().names();
        let is_secret: Vec<bool> = names.map(secrets::is_secret_column).collect();
        let cell = |(value, &is_secret): (&Value, &bool)| match value {
            Value::Text(text) => Cell((*secrets::withhold(text, is_secret)).into()),
            other => Cell(other.clone()),
        };
        let row = |row: &[Value]| row.iter().zip(&is_secret).map(cell).collect();
        Self {
            columns: rows.columns().fields().to_vec(),
            rows: rows.iter().map(row).collect(),
        }
    }

    fn read(self) -> Option<Arc<Rows>> {
        let mut rows = Rows::new(self.columns);
        for cells in self.rows {
            if cells.len() != rows.columns().len() {
                return None;
            }
            rows.push(cells.into_iter().map(|cell| cell.0));
        }
        Some(Arc::new(rows))
    }
}
