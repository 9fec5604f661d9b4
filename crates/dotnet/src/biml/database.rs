//! Queries, and the importers that make table nodes from a database.

use std::time::Duration;

use bscript_metadata::{IndexKind, NameFilter, Query, SchemaFilter, Table};
use bscript_model::Kind;
use bscript_runtime::{Name, nodes};

use crate::prelude::*;
use crate::values::enumeration::Constant;
use crate::values::string;

const NAMESPACE: &str = "Varigence.Biml.CoreLowerer.SchemaManagement";

/// The importers as static methods, which take the connection first.
const STATIC_IMPORTERS: Member = row(
    "static ImportResults GetDatabaseSchema(dynamic connection, ImportOptions options = 0); \
     static ImportResults GetDatabaseSchema(dynamic connection, IEnumerable<string> includedSchemas, IEnumerable<string> includedTables, ImportOptions options = 0); \
     static ImportResults ImportDB(dynamic connection, string schemaFilter = null, string tableFilter = null, ImportOptions options = 0); \
     static ImportResults ImportTableNodes(dynamic connection, string schema, string tableFilter = null, ImportOptions options = 0);",
    |a| import(a, a.required(0)?, a.from(1)),
);

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new("Varigence.Languages.Biml.Connection", "class AstDbConnectionNode : AstNamedNode", &[
        row(
            "ImportResults GetDatabaseSchema(ImportOptions options = 0); \
             ImportResults GetDatabaseSchema(IEnumerable<string> includedSchemas, IEnumerable<string> includedTables, ImportOptions options = 0); \
             ImportResults ImportDB(string schemaFilter = null, string tableFilter = null, ImportOptions options = 0); \
             ImportResults ImportTableNodes(string schema, string tableFilter = null, ImportOptions options = 0);",
            |a| import(a, a.this, a.values),
        ),
        row(
            "VulcanCollection<AstTableNode> GenerateTableNodes(ImportOptions options = 0); \
             VulcanCollection<AstTableNode> GenerateTableNodes(string schema, dynamic tables = null, ImportOptions options = 0);",
            |a| Ok(imported(a, a.this, a.values)?.1),
        ),
        row("AstTableNode ImportTableNode(string schema, string table, ImportOptions options = 0);", |a| {
            Ok(first(&imported(a, a.this, a.values)?.1))
        }),
        row("AstTableNode GetQuerySchema(string query, dynamic parameters = null, int timeout = 0);", |a| query_schema(a, a.this, 0)),
    ])
    .help("A filter is a `LIKE` pattern, and a list holds names. Null or empty means all."),
    Type::new(NAMESPACE, "class ExternalDataAccess", &[
        row("static DataTable GetDataTable(dynamic connection, string query, int timeout = 0);", data_table),
        row("static AstTableNode GetQuerySchema(dynamic connection, string query, dynamic parameters = null, int timeout = 0);", |a| {
            query_schema(a, a.required(0)?, 1)
        }),
        STATIC_IMPORTERS,
    ])
    .help("A connection is a node or a connection string."),
    Type::new(NAMESPACE, "class SchemaManager", &[
        row("static AstDbConnectionNode CreateConnectionNode(string name, string connectionString);", connection_node),
        STATIC_IMPORTERS,
    ]),
    Type::new(NAMESPACE, "class ImportResults", &[
        stored("VulcanCollection<AstSchemaNode> SchemaNodes; VulcanCollection<AstTableNode> TableNodes; List<string> ImportErrors;"),
    ])
    .help("`ImportErrors` is always empty: an import that fails throws."),
    Type::enumeration(
        NAMESPACE,
        "[Flags] enum ImportOptions",
        "None ExcludeIdentity=1 ExcludePrimaryKey=2 ExcludeUniqueKey=4 ExcludeForeignKey=8 ExcludeCheckConstraint=16 ExcludeColumnDefault=32 ExcludeIndex=64 ExcludeViews=128",
    ),
];

fn connection_node(a: &mut Args) -> Result {
    let node = nodes::new(a.call, Kind::OleDbConnection)?;
    for (property, value) in ["Name", "ConnectionString"].into_iter().zip(a.values) {
        _ = crate::dispatch::set(a.call, &node, &Name::new(property), value)?;
    }
    Ok(node)
}

fn data_table(a: &mut Args) -> Result {
    let connection = nodes::connection(a.call, a.required(0)?)?;
    let seconds = (a.count() > 2).then(|| a.size(2, usize::MAX)).transpose()?;
    let query = Query {
        timeout: seconds.map(|seconds| Duration::from_secs(seconds as u64)),
        ..Query::new(a.text(1)?)
    };
    crate::data::query_table(a.call, &connection, &query)
}

/// A nameless table with the columns of the query that is the argument at `position`.
fn query_schema(a: &mut Args, source: &Value, position: usize) -> Result {
    if !a.at(position + 1).is_unit() && !a.items(position + 1)?.is_empty() {
        return Err(unsupported("`GetQuerySchema` with parameters"));
    }
    let (connection, sql) = (nodes::connection(a.call, source)?, a.text(position)?);
    let columns = a
        .call
        .waiting(|| a.call.host().query_columns(&connection, &sql))?;
    let table = Table {
        columns: columns.to_vec(),
        ..Table::default()
    };
    Ok(first(&nodes::import(a.call, source, &[table])?.1))
}

fn first(list: &Value) -> Value {
    let item = list.object().and_then(|list| list.item(0));
    item.unwrap_or_default()
}

fn import(a: &mut Args, source: &Value, arguments: &[Value]) -> Result {
    let (schemas, tables) = imported(a, source, arguments)?;
    let errors = List::of("List", Vec::<Value>::new());
    let names = &["SchemaNodes", "TableNodes", "ImportErrors"];
    Ok(Record::library(
        "ImportResults",
        names,
        [schemas, tables, errors],
    ))
}

/// The schema nodes and the table nodes, for any importer's choice of schemas, tables and options.
fn imported(a: &mut Args, source: &Value, arguments: &[Value]) -> Result<(Value, Value)> {
    let options = arguments.iter().find_map(Constant::of);
    let mut filters = arguments
        .iter()
        .filter(|value| Constant::of(value).is_none());
    let (schemas, tables) = (filters.next(), filters.next());
    let filter = SchemaFilter {
        schemas: name_filter(a.call, schemas, a.name == "ImportDB")?,
        tables: name_filter(a.call, tables, a.name != "ImportTableNode")?,
    };
    let connection = nodes::connection(a.call, source)?;
    let tables = a
        .call
        .waiting(|| a.call.host().schema(&connection, &filter))?;
    let Some(options) = options.filter(|options| options.value != 0) else {
        return nodes::import(a.call, source, &tables);
    };
    let excluded = options.name(true);
    let tables: Vec<_> = tables
        .iter()
        .filter_map(|table| without(table, &excluded))
        .collect();
    nodes::import(a.call, source, &tables)
}

/// A list holds names. So does a string, unless it `is_pattern`.
fn name_filter(call: &mut Call, given: Option<&Value>, is_pattern: bool) -> Result<NameFilter> {
    let Some(given) = given.filter(|given| !given.is_unit()) else {
        return Ok(NameFilter::All);
    };
    let names: Vec<String> = match string(given) {
        Some(text) if text.is_empty() => Vec::new(),
        Some(text) if is_pattern => return Ok(NameFilter::Like(vec![text.into()])),
        Some(text) => vec![text.into()],
        None => crate::values::sequence::items(call, given)?
            .iter()
            .map(|name| name.expect_text().map(String::from))
            .collect::<Result<_>>()?,
    };
    Ok(if names.is_empty() {
        NameFilter::All
    } else {
        NameFilter::Names(names)
    })
}

/// What is left of a table by the `ImportOptions` that `excluded` names.
fn without(table: &Table, excluded: &str) -> Option<Table> {
    let keeps = |option| !excluded.contains(option);
    let mut table = (!table.is_view || keeps("ExcludeViews")).then(|| table.clone())?;
    for column in &mut table.columns {
        column.identity.take_if(|_| !keeps("ExcludeIdentity"));
        column.default.take_if(|_| !keeps("ExcludeColumnDefault"));
    }
    table.indexes.retain(|index| {
        keeps(match index.kind {
            IndexKind::PrimaryKey => "ExcludePrimaryKey",
            IndexKind::UniqueKey => "ExcludeUniqueKey",
            IndexKind::Index => "ExcludeIndex",
        })
    });
    table.foreign_keys.retain(|_| keeps("ExcludeForeignKey"));
    table.checks.retain(|_| keeps("ExcludeCheckConstraint"));
    Some(table)
}
