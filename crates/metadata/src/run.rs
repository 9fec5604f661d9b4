//! The way of a request to a database: memory, snapshot, write guard, replacement, connection.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Instant;

use bscript_source::{Code, Fault};
use rustc_hash::FxHashMap;

use crate::request::{Reply, Request};
use crate::rows::suggest_or_list;
use crate::snapshot::Question;
use crate::sql::{Dialect, Effect, Guard, write_refused};
use crate::{
    Connection, Database, Files, Observer, Provider, Result, Snapshot, Source, Target, Timing,
    secrets,
};

/// What a host lets scripts do with databases.
#[derive(Clone, Default)]
pub(crate) struct Access {
    pub sources: Vec<Arc<dyn Source>>,
    /// Each is named after the connection or database that it replaces.
    pub replacements: Vec<Connection>,
    pub may_write: bool,
    pub is_offline: bool,
    pub snapshot: Option<Arc<Snapshot>>,
    pub observer: Option<Arc<dyn Observer>>,
}

/// What one run has opened, asked and been told.
#[derive(Default)]
pub(crate) struct Run {
    open: FxHashMap<Target, Box<dyn Database>>,
    /// Why a target could not be reached, so that a thousand queries wait for it once.
    unreachable: FxHashMap<Target, Fault>,
    guards: FxHashMap<Connection, Guard>,
    /// The replies to reads since the last call or write, and the place of each in `timings`.
    memory: FxHashMap<(Connection, Question), (Reply, usize)>,
    /// The names and databases, in lower case, of the connections asked for, and whether each was replaced.
    keys: BTreeMap<String, bool>,
    pub recording: Snapshot,
    pub timings: Vec<Timing>,
    /// The passwords and tokens of the connections used.
    secrets: Vec<String>,
}

impl Run {
    pub fn ask(
        &mut self,
        access: &Access,
        files: &dyn Files,
        connection: &Connection,
        request: Request,
    ) -> Result<Reply> {
        let mut connection = connection.clone();
        let named = connection.target();
        if named.as_ref().is_ok_and(|target| !target.names_a_file()) {
            connection.folder.clear();
        }
        let keys = [
            connection.name.as_deref(),
            named.as_ref().ok().and_then(Target::database),
        ];
        let keys: Vec<String> = keys.into_iter().flatten().map(str::to_lowercase).collect();
        let replacement = access.replacement(&keys);
        self.keys
            .extend(keys.into_iter().map(|key| (key, replacement.is_some())));
        let actual = match replacement {
            Some(replacement) => replacement.target(),
            None => named.clone(),
        };
        for secret in [&named, &actual]
            .into_iter()
            .flatten()
            .flat_map(Target::secrets)
        {
            if !self.secrets.iter().any(|known| known == secret) {
                self.secrets.push(secret.to_owned());
            }
        }

        let label = connection.to_string();
        let key = (connection, Question::new(&label, request));
        if let Some((reply, timing)) = self.memory.get(&key) {
            self.timings[*timing].repeats += 1;
            return Ok(reply.clone());
        }
        let (connection, question) = &key;
        // A replay has no replacement, and must forget at the same moments as its recording did.
        let effect = self.effect(connection, named.as_ref().ok(), request);
        let summary = request.summary(&self.secrets);
        if let Some(observer) = &access.observer {
            observer.started(&label, &summary);
        }
        let start = Instant::now();
        let outcome = match &access.snapshot {
            Some(snapshot) => snapshot.next_answer(question, &self.recording),
            None => actual.and_then(|target| self.send(access, files, target, request, effect)),
        };
        let outcome = outcome.map_err(|fault| self.without_secrets(fault));
        let rows = outcome.as_ref().map_or(0, Reply::size);
        let timing = Timing {
            connection: label,
            request: summary,
            elapsed: start.elapsed(),
            rows,
            repeats: 0,
        };
        if let Some(observer) = &access.observer {
            observer.finished(&timing);
        }
        self.recording.add(question, outcome.clone());
        if effect != Effect::Read {
            self.memory.clear();
        } else if let Ok(reply) = &outcome {
            self.memory.insert(key, (reply.clone(), self.timings.len()));
        }
        self.timings.push(timing);
        outcome
    }

    pub fn unmatched_replacements(&self, access: &Access) -> Vec<Fault> {
        let unreplaced: Vec<&str> = self
            .keys
            .iter()
            .filter(|(_, is_replaced)| !**is_replaced)
            .map(|(key, _)| key.as_str())
            .collect();
        if unreplaced.is_empty() || access.snapshot.is_some() {
            return Vec::new();
        }
        let given = access
            .replacements
            .iter()
            .filter_map(|replacement| replacement.name.as_deref());
        let warning = |key| {
            let message = format!(
                "the connection given for `{key}` was not used: nothing that was queried has that name"
            );
            suggest_or_list(
                Fault::new(Code::UnusedConnection, message),
                key,
                "names queried",
                unreplaced.clone(),
            )
        };
        given
            .filter(|key| !self.keys.contains_key(&key.to_lowercase()))
            .map(warning)
            .collect()
    }

    fn effect(
        &mut self,
        connection: &Connection,
        target: Option<&Target>,
        request: Request,
    ) -> Effect {
        match request {
            Request::Query(query) if query.is_non_query => Effect::Write,
            Request::Query(query) if query.is_procedure => Effect::Call,
            Request::Query(query) => {
                let dialect =
                    target.map_or(Dialect::SqlServer, |target| Dialect::of(&target.provider));
                self.guards
                    .entry(connection.clone())
                    .or_default()
                    .effect(&query.sql, dialect)
            }
            Request::Schema(_) | Request::Columns(_) => Effect::Read,
        }
    }

    fn send(
        &mut self,
        access: &Access,
        files: &dyn Files,
        mut target: Target,
        request: Request,
        effect: Effect,
    ) -> Result<Reply> {
        if effect == Effect::Write && !access.may_write {
            return Err(write_refused(&request.summary(&self.secrets)));
        }
        if !target.names_a_file() {
            target.folder.clear();
        }
        if let Some(fault) = self.unreachable.get(&target) {
            return Err(fault.clone());
        }
        let mut database = match self.open.entry(target) {
            Entry::Occupied(open) => open,
            Entry::Vacant(closed) => {
                let database = access.connect(closed.key(), files).inspect_err(|fault| {
                    if fault.code == Code::ConnectionFailed {
                        self.unreachable.insert(closed.key().clone(), fault.clone());
                    }
                })?;
                closed.insert_entry(database)
            }
        };
        let allowed = if access.may_write {
            Effect::Write
        } else {
            effect
        };
        let reply = request.send(database.get_mut().as_mut(), allowed);
        if database.get().is_broken() {
            database.remove();
        }
        reply
    }

    /// Servers quote what they were sent, and drivers what they could not read.
    fn without_secrets(&self, mut fault: Fault) -> Fault {
        fault.message = secrets::mask(&fault.message, &self.secrets);
        fault
    }
}

impl Access {
    /// A connection's own name counts before its database's, and a later replacement before an earlier.
    fn replacement(&self, keys: &[String]) -> Option<&Connection> {
        keys.iter().find_map(|key| {
            let is_for_key = |name: &String| name.to_lowercase() == *key;
            self.replacements
                .iter()
                .rfind(|other| other.name.as_ref().is_some_and(is_for_key))
        })
    }

    fn connect(&self, target: &Target, files: &dyn Files) -> Result<Box<dyn Database>> {
        const OTHER_WAYS: &str = "read the metadata from elsewhere with `--connection 'NAME=STRING'`, \
                                  or from a recording with `--snapshot FILE`";
        let source = self.sources.iter().rfind(|source| source.accepts(target));
        let (code, message) = match source {
            Some(source) if !(self.is_offline && source.uses_network()) => {
                return source.connect(target, files);
            }
            Some(_) => (
                Code::Offline,
                format!("the query needs {target}, but the run is offline"),
            ),
            None if matches!(target.provider, Provider::Other(_)) => (
                Code::Unsupported,
                format!(
                    "bscript has no driver for the provider `{}`",
                    target.provider
                ),
            ),
            None => (
                Code::NotGranted,
                format!("cannot query {target}: the host has not granted it"),
            ),
        };
        Err(Fault::new(code, message).hint(OTHER_WAYS))
    }
}
