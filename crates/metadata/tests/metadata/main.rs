//! The host's way to databases, tested on a source that counts what it is sent.

mod connections;
mod runs;
mod snapshots;
mod write_guard;

use std::sync::{Arc, Mutex};

use bscript_metadata::sql::Effect;
use bscript_metadata::{
    Answer, Connection, Database, Files, Host, Query, Result, Rows, Source, Target, Value,
};
use bscript_source::{Code, Fault};

/// Logs each connection and query. It answers with the length of its log, and then the parameters.
#[derive(Clone, Default)]
struct Counter(Arc<Mutex<Vec<String>>>);

impl Counter {
    fn host() -> (Host, Self) {
        let counter = Self::default();
        (Host::new().with_source(counter.clone()), counter)
    }

    fn log(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

impl Source for Counter {
    fn accepts(&self, _: &Target) -> bool {
        true
    }

    fn connect(&self, target: &Target, _: &dyn Files) -> Result<Box<dyn Database>> {
        self.0.lock().unwrap().push(target.to_string());
        match target.server() {
            Some("dead") => Err(Fault::new(
                Code::ConnectionFailed,
                format!("no login with {:?}", target.get(Target::PASSWORD)),
            )),
            _ => Ok(Box::new(self.clone())),
        }
    }
}

impl Database for Counter {
    fn query(&mut self, query: &Query, _: Effect) -> Result<Answer> {
        self.0.lock().unwrap().push(query.sql.clone());
        let mut rows = Rows::new(["cell"]);
        rows.push([Value::Int(self.log().len() as i64)]);
        query
            .parameters
            .iter()
            .for_each(|given| rows.push([given.value.clone()]));
        Ok(rows.into())
    }
}

fn connection(string: &str) -> Connection {
    Connection::new(string, "".as_ref())
}

const SALES: &str = "Server=db;Database=Sales;UID=me;PWD=Sesame-4";

fn ask(host: &Host, sql: &str) -> Result<Value> {
    Ok(host
        .query(&connection(SALES), &Query::new(sql))?
        .first()
        .cell(0, 0)
        .cloned()
        .unwrap())
}
