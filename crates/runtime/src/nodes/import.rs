//! Between nodes and databases: the connection that a node stands for, and nodes for its tables.

use bscript_metadata::{Connection, Provider, Table};
use bscript_model::{Kind, Word};

use super::list::NodeList;
use super::node::NodeRef;
use super::world::World;
use crate::{Call, Result, Value, ValueExt, handle};

/// The connection that a string or a connection node stands for.
pub fn connection(call: &mut Call, value: &Value) -> Result<Connection> {
    let mismatch = || value.mismatch("a connection string or a database connection");
    let Some(node) = value.downcast::<NodeRef>() else {
        return Ok(Connection::new(
            value.expect_text().map_err(|_| mismatch())?.as_str(),
            &call.folder(),
        ));
    };
    let found = node.read(|node| {
        let given = |name| {
            node.get(name)
                .filter(|text| !text.is_empty())
                .map(str::to_owned)
        };
        // A relative path in the string starts at the file that declares the connection.
        let file = node
            .origin()
            .map(|origin| call.session().templates().sources().get(origin.span.file));
        let folder = file
            .and_then(|file| Some(file.path().parent()?.to_owned()))
            .unwrap_or_else(|| call.folder());
        node.is(Kind::DbConnection).then(|| Connection {
            name: given(Word::Name),
            provider: given(Word::Provider),
            ..Connection::new(node.text(Word::ConnectionString), &folder)
        })
    });
    found.ok_or_else(mismatch)
}

/// Nodes for tables that were read through `source`, a string or a connection node: a list of
/// their schemas, and a list of the tables.
pub fn import(call: &mut Call, source: &Value, tables: &[Table]) -> Result<(Value, Value)> {
    let store = World::of(call).store.clone();
    let connection = connection(call, source)?;
    let target = connection.target().ok();
    let node = source.downcast::<NodeRef>().map(|node| node.id);
    let database = {
        let model = store.model();
        let own = target.as_ref().and_then(|target| target.database());
        let databases = model.root().items(Word::Databases);
        let declared = databases.filter(|database| {
            node.is_some() && database.connection().map(|found| found.id()) == node
        });
        // The name that the model has for this database is the one that references need.
        let declared: Vec<_> = declared.map(|database| database.name()).collect();
        let same = declared
            .iter()
            .copied()
            .find(|name| own.is_some_and(|own| own.eq_ignore_ascii_case(name)));
        let only = declared.first().copied().filter(|_| declared.len() == 1);
        same.or(only)
            .or(own)
            .or(connection.name.as_deref())
            .unwrap_or_default()
            .to_owned()
    };
    let is_sql_server =
        target.is_none_or(|target| matches!(target.provider, Provider::SqlServer(_)));
    let imported = store.edit(call, |editor| {
        Ok(editor.import((node, &database), is_sql_server, tables)?)
    })?;
    Ok((
        handle(NodeList::loose(&store, imported.schemas)),
        handle(NodeList::loose(&store, imported.tables)),
    ))
}

pub(super) fn schema(call: &mut Call, arguments: &[Value]) -> Result {
    let (filter, with_views) = crate::data::schema_filter(call, arguments.get(1))?;
    let connection = connection(call, &arguments[0])?;
    let mut tables = call.waiting(|| call.host().schema(&connection, &filter))?;
    if !with_views {
        tables = tables
            .iter()
            .filter(|table| !table.is_view)
            .cloned()
            .collect();
    }
    Ok(import(call, &arguments[0], &tables)?.1)
}
