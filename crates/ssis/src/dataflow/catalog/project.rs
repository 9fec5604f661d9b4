//! The tables and offline items that a project declares, by the names that SQL gives them.
//!
//! A name counts only in its own database: a staging table is not the source table that it is
//! named after.

use std::path::Path;

use bscript_metadata::{Connection, Provider, Target};
use bscript_model::{Kind, Model, Node, NodeId, Word};
use rustc_hash::FxHashMap;

use super::field::{Result, unknown};
use super::{Subject, sql, table_name};
use crate::dataflow::names::{folded_hash, same_name};

/// The schemas that a name without one means, in SQL Server, PostgreSQL and SQLite.
const USUAL_SCHEMAS: [&str; 4] = ["", "dbo", "public", "main"];

/// What a build knows of databases without asking them.
#[derive(Default)]
pub struct Catalog<'a> {
    places: FxHashMap<NodeId, Place>,
    /// By [`key`].
    tables: FxHashMap<[u64; 2], Vec<Table<'a>>>,
    /// By the normal form of the query.
    queries: FxHashMap<String, Vec<(NodeId, Offline<'a>)>>,
    components: FxHashMap<NodeId, Offline<'a>>,
}

/// Where a connection leads, in lower case.
struct Place {
    server: String,
    database: String,
    is_sql_server: bool,
}

struct Table<'a> {
    /// A table, or an offline item that describes one.
    node: Node<'a>,
    connection: Option<NodeId>,
    /// The database, the schema and the table; the first two may be empty.
    name: [String; 3],
}

#[derive(Clone, Copy)]
pub struct Offline<'a> {
    pub item: Node<'a>,
    pub is_for_builds: bool,
}

pub fn connection(node: Node) -> Connection {
    let provider = node.get(Word::Provider).map(str::to_owned);
    Connection {
        provider,
        ..Connection::new(node.text(Word::ConnectionString), Path::new("")).named(node.name())
    }
}

/// The kind of server and its address, in one spelling for this machine's many.
fn server(target: &Target) -> Option<String> {
    let address = target.server()?.to_lowercase();
    let address = address.strip_prefix("tcp:").unwrap_or(&address);
    let (host, instance) = address.split_at(address.find(['\\', ',']).unwrap_or(address.len()));
    let is_local = [".", "(local)", "127.0.0.1"].contains(&host) && !target.provider.is_file();
    let host = if is_local { "localhost" } else { host };
    let port = target.get(&["port"]).unwrap_or_default();
    Some(format!("{} {host}{instance}:{port}", target.provider))
}

impl Place {
    /// Two connections that agree in this see the same tables.
    fn address(&self) -> (&str, &str) {
        (&self.server, &self.database)
    }

    fn of(node: Node) -> Self {
        let target = connection(node).target().ok();
        // Without a server, only the connection itself is known to lead there.
        let server = target
            .as_ref()
            .and_then(server)
            .unwrap_or_else(|| format!("\0{}", node.name()));
        Self {
            server,
            database: target
                .as_ref()
                .and_then(|target| target.database())
                .unwrap_or_default()
                .to_lowercase(),
            is_sql_server: target
                .is_some_and(|target| matches!(target.provider, Provider::SqlServer(_))),
        }
    }
}

impl<'a> Offline<'a> {
    fn of(item: Node<'a>) -> Self {
        let inherited = || {
            item.parent()
                .is_some_and(|schema| schema.flag(Word::UseForOfflineBuild))
        };
        let own = item.text(Word::UseForOfflineBuild);
        Self {
            item,
            is_for_builds: own == "True" || (own == "Inherited" && inherited()),
        }
    }
}

fn is_usual(schema: &str) -> bool {
    USUAL_SCHEMAS.iter().any(|usual| same_name(usual, schema))
}

/// The same for all names that may mean one table.
fn key(schema: &str, table: &str) -> [u64; 2] {
    [if is_usual(schema) { "" } else { schema }, table].map(folded_hash)
}

fn declared_name(table: Node) -> [String; 3] {
    [
        table.database().map_or("", Node::name),
        table.schema_name().unwrap_or_default(),
        table.name(),
    ]
    .map(str::to_owned)
}

/// A name's database, schema and table. One on a linked server is none of the project's.
fn three_parts<'n>(name: &[&'n str]) -> Option<[&'n str; 3]> {
    match *name {
        [table] => Some(["", "", table]),
        [schema, table] => Some(["", schema, table]),
        [database, schema, table] => Some([database, schema, table]),
        _ => None,
    }
}

fn written_name(name: &str) -> Option<[String; 3]> {
    let parts = table_name::parts(name);
    three_parts(&parts.iter().map(String::as_str).collect::<Vec<_>>())
        .map(|parts| parts.map(str::to_owned))
}

impl<'a> Catalog<'a> {
    pub fn new(model: &'a Model) -> Self {
        let root = model.root();
        let connections = root
            .items(Word::Connections)
            .filter(|node| node.is(Kind::DbConnection));
        let mut project = Self {
            places: connections
                .map(|node| (node.id(), Place::of(node)))
                .collect(),
            ..Self::default()
        };
        let schemas = root
            .items(Word::Metadata)
            .filter(|node| node.kind() == Kind::OfflineSchema);
        schemas
            .flat_map(|schema| schema.items(Word::Items))
            .for_each(|item| project.add_item(item));
        root.items(Word::Tables)
            .for_each(|table| project.add_table(table, declared_name(table)));
        project
    }

    fn add_table(&mut self, node: Node<'a>, name: [String; 3]) {
        let table = Table {
            node,
            connection: node.connection().map(Node::id),
            name,
        };
        self.tables
            .entry(key(&table.name[1], &table.name[2]))
            .or_default()
            .push(table);
    }

    fn add_item(&mut self, item: Node<'a>) {
        let components = item
            .items(Word::ReferencedComponents)
            .filter_map(|named| named.reference(Word::ComponentName));
        self.components
            .extend(components.map(|component| (component.id(), Offline::of(item))));
        let (Some(source), Some(connection)) = (item.choice(Word::Source), item.connection())
        else {
            return;
        };
        let name = match source.element() {
            Word::QuerySource => {
                let items = self
                    .queries
                    .entry(sql::normal_form(source.value()))
                    .or_default();
                return items.push((connection.id(), Offline::of(item)));
            }
            Word::TableSource => source.reference(Word::TableName).map(declared_name),
            _ => written_name(source.text(Word::Table)),
        };
        if let Some(name) = name {
            self.add_table(item, name);
        }
    }

    pub fn is_sql_server(&self, connection: Node) -> bool {
        self.places
            .get(&connection.id())
            .is_some_and(|place| place.is_sql_server)
    }

    /// What has this name on the connection.
    fn tables(
        &self,
        connection: Node,
        [database, schema, name]: [&str; 3],
    ) -> impl Iterator<Item = &Table<'a>> {
        let here = self.places.get(&connection.id());

        self.tables
            .get(&key(schema, name))
            .into_iter()
            .flatten()
            .filter(move |table| {
                let Some(here) = here else { return false };
                let [its_database, its_schema, its_name] = &table.name;
                let is_local = database.is_empty() || same_name(database, &here.database);
                let wanted = if database.is_empty() {
                    &here.database
                } else {
                    database
                };
                let is_in_database = match table.connection.and_then(|id| self.places.get(&id)) {
                    Some(there) if is_local => there.address() == here.address(),
                    Some(there) => {
                        there.server == here.server
                            && (same_name(wanted, &there.database)
                                || same_name(wanted, its_database))
                    }
                    None => !wanted.is_empty() && same_name(wanted, its_database),
                };
                let is_in_schema = same_name(schema, its_schema)
                    || (is_usual(schema)
                        && is_usual(its_schema)
                        && (schema.is_empty() || its_schema.is_empty()));
                is_in_database && is_in_schema && same_name(name, its_name)
            })
    }

    /// The table, or the offline item for builds, that a name in SQL means.
    pub fn table(&self, connection: Node, name: &[&str]) -> Result<Node<'a>> {
        let spelt = || name.join(".");
        let absent = || {
            unknown(format!(
                "the project declares no table `{}` in the database of `{}`",
                spelt(),
                connection.name()
            ))
        };
        let parts = three_parts(name).ok_or_else(absent)?;
        let (tables, items): (Vec<_>, Vec<_>) = self
            .tables(connection, parts)
            .partition(|table| table.node.is(Kind::Table));
        if let Some(table) = items
            .into_iter()
            .find(|table| Offline::of(table.node).is_for_builds)
        {
            return Ok(table.node);
        }
        let is_in_own_database = |table: &&&Table| {
            self.places
                .get(&connection.id())
                .is_some_and(|here| same_name(&here.database, &table.name[0]))
        };
        match tables[..] {
            [] => Err(absent()),
            [table] => Ok(table.node),
            _ => (tables
                .iter()
                .find(is_in_own_database)
                .filter(|_| parts[0].is_empty()))
            .or_else(|| {
                tables
                    .iter()
                    .find(|table| !parts[0].is_empty() && same_name(parts[0], &table.name[0]))
            })
            .map(|table| table.node)
            .ok_or_else(|| {
                unknown(format!(
                    "`{}` could be more than one of the project's tables",
                    spelt()
                ))
            }),
        }
    }

    /// The offline item that is about this component or its subject.
    pub fn offline(
        &self,
        component: Node,
        connection: Node,
        subject: Subject,
    ) -> Option<Offline<'a>> {
        if let Some(&item) = self.components.get(&component.id()) {
            return Some(item);
        }
        let address = |id| self.places.get(&id).map(Place::address);
        let name = match subject {
            Subject::Query(text) if !self.queries.is_empty() => {
                let items = self.queries.get(&sql::normal_form(text))?.iter();
                let items = items.filter(|(id, _)| address(*id) == address(connection.id()));
                return items
                    .map(|&(_, item)| item)
                    .min_by_key(|item| !item.is_for_builds);
            }
            Subject::Declared(table) => declared_name(table.node()),
            Subject::Named(name) => written_name(name)?,
            Subject::Query(_) | Subject::Unknown => return None,
        };
        let database = if matches!(subject, Subject::Declared(_)) {
            ""
        } else {
            &name[0]
        };
        let items = self
            .tables(connection, [database, &name[1], &name[2]])
            .filter(|table| !table.node.is(Kind::Table));
        items
            .map(|table| Offline::of(table.node))
            .min_by_key(|item| !item.is_for_builds)
    }
}
