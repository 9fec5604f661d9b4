//! Commands and data adapters.

use std::sync::Arc;
use std::time::Duration;

use bscript_metadata::{Answer, Connection, Field, Query, Rows};

use super::cells::{column_types, or_db_null, value_of};
use super::connection::{self, Provider};
use super::reader::Reader;
use super::set::Set;
use super::table::Table;
use super::{COMMON, NAMESPACE, parameter};
use crate::prelude::*;
use crate::values::enumeration;

const SCHEMA_ONLY: i64 = 2;
const CLOSE_CONNECTION: i64 = 32;
const DEFAULT_TIMEOUT: i64 = 30;

pub fn new(provider: &Provider, text: Text, connection: &Value) -> Value {
    let (parameters, kind) = (
        List::of::<Value>(provider.parameters, []),
        enumeration::named("CommandType", "Text"),
    );
    let names = &[
        "CommandText",
        "Connection",
        "Parameters",
        "CommandType",
        "timeout",
    ];
    Record::library(
        provider.command,
        names,
        [text.into(), connection.clone(), parameters, kind],
    )
}

/// A command as it stands when it is run.
pub struct Request {
    pub provider: &'static Provider,
    pub connection: Connection,
    pub query: Query,
}

impl Request {
    /// `method` names what needs the connection to be open already.
    fn of(a: &mut Args, command: &Value, method: Option<&str>) -> Result<Self> {
        let unset = |property: &str| {
            exception::invalid_operation(format!(
                "{}: {property} property has not been initialized.",
                a.name
            ))
        };
        let command = command
            .downcast::<Record>()
            .ok_or_else(|| unset("SelectCommand"))?;
        let text = crate::values::string(&command.value("CommandText"))
            .filter(|text| !text.is_empty())
            .ok_or_else(|| unset("CommandText"))?;
        let (provider, kind) = (Provider::of(a), command.value("CommandType").to_text()?);
        let query = Query {
            parameters: parameter::values(a.call, &command.value("Parameters"), provider)?,
            is_procedure: kind == "StoredProcedure",
            timeout: command
                .value("timeout")
                .as_int()
                .ok()
                .map(|seconds| Duration::from_secs(seconds.unsigned_abs())),
            ..Query::new(if kind == "TableDirect" {
                format!("SELECT * FROM {text}")
            } else {
                text.to_string()
            })
        };
        Ok(Self {
            provider,
            connection: connection::database(a.call, &command.value("Connection"), method)?,
            query,
        })
    }

    fn send(&self, call: &Call) -> Result<Answer> {
        self.provider
            .ask(call, || call.host().query(&self.connection, &self.query))
    }

    /// The columns of its result, without running it.
    pub fn columns(&self, call: &Call) -> Result<Arc<[bscript_metadata::Column]>> {
        if self.query.is_procedure || !self.query.parameters.is_empty() {
            return Err(unsupported(
                "describing the result of a procedure, or of a command with parameters",
            ));
        }
        self.provider.ask(call, || {
            call.host().query_columns(&self.connection, &self.query.sql)
        })
    }

    fn no_rows(&self, call: &Call) -> Result<Rows> {
        Ok(Rows::new(self.columns(call)?.iter().map(|column| Field {
            name: column.name.clone(),
            data_type: Some(column.data_type),
        })))
    }
}

fn request(a: &mut Args) -> Result<Request> {
    Request::of(a, a.this, Some(a.name))
}

pub fn execute_reader(a: &mut Args) -> Result {
    let (request, behavior) = (request(a)?, a.option("CommandBehavior").unwrap_or(0));
    let answer = if behavior & SCHEMA_ONLY == 0 {
        request.send(a.call)?
    } else {
        request.no_rows(a.call)?.into()
    };
    let closes = a
        .field("Connection")?
        .downcast()
        .filter(|_| behavior & CLOSE_CONNECTION != 0);
    Ok(handle(Reader::new(request, answer, closes)))
}

fn execute_scalar(a: &mut Args) -> Result {
    let rows = request(a)?.send(a.call)?.first();
    ok(rows
        .cell(0, 0)
        .map(|datum| value_of(datum, column_types(&rows)[0]).map(or_db_null))
        .transpose()?)
}

fn execute_non_query(a: &mut Args) -> Result {
    let mut request = request(a)?;
    request.query.is_non_query = true;
    ok(request
        .send(a.call)?
        .affected
        .map_or(-1, |count| count as i64))
}

pub fn new_adapter(a: &Args, provider: &Provider) -> Result {
    let command = match a.values {
        [_, given] => {
            let opened = crate::values::string(given)
                .map(|string| connection::new(provider.connection, string));
            new(
                provider,
                a.text_or_empty(0)?,
                opened.as_ref().unwrap_or(given),
            )
        }
        _ => a.at(0).clone(),
    };
    let mappings = List::of::<Value>("DataTableMappingCollection", []);
    Ok(Record::library(
        a.owner,
        &["SelectCommand", "TableMappings"],
        [command, mappings],
    ))
}

/// The name that an adapter gives the table for a result set.
fn mapped(a: &mut Args, source: Text) -> Result<Text> {
    let mappings = a.call.items(&a.field("TableMappings")?)?;
    let mut mappings = mappings.iter().filter_map(Value::downcast::<Record>);
    let found =
        mappings.find(|mapping| mapping.value("SourceTable").string().as_ref() == Some(&source));
    found.map_or(Ok(source), |mapping| {
        mapping.value("DataSetTable").expect_text()
    })
}

/// Loads result sets into the table or the set that is the first argument, and gives the first table.
fn load(a: &mut Args, sets: &[Arc<Rows>]) -> Result<Option<Rc<Table>>> {
    let mut tables = Vec::new();
    if let Some(set) = a.at(0).downcast::<Set>() {
        let stem = a.last().string().unwrap_or_else(|| "Table".into());
        for number in 0..sets.len() {
            let source = if number == 0 {
                stem.clone()
            } else {
                format!("{stem}{number}").into()
            };
            let name = mapped(a, source)?;
            tables.push(
                set.table(&name)
                    .map_or_else(|| set.add(Table::new(name)), Ok)?,
            );
        }
    } else {
        tables.push(a.object::<Table>(0)?);
    }
    tables
        .iter()
        .zip(sets)
        .try_for_each(|(table, rows)| table.load(a.call, rows, 0))?;
    Ok(tables.into_iter().next())
}

fn fill(a: &mut Args) -> Result {
    let answer = Request::of(a, &a.field("SelectCommand")?, None)?.send(a.call)?;
    load(a, &answer.sets)?;
    ok(answer.first().len())
}

fn fill_schema(a: &mut Args) -> Result {
    let request = Request::of(a, &a.field("SelectCommand")?, None)?;
    let rows = request.no_rows(a.call)?;
    let table = load(a, &[rows.into()])?.unwrap_or_default();
    for described in request.columns(a.call)?.iter() {
        let Some(column) = table.header.borrow().named(&described.name).cloned() else {
            continue;
        };
        column.allows_null.set(described.is_nullable);
        if let Some(length) = described
            .length
            .filter(|_| column.type_of().name == "String")
        {
            column
                .max_length
                .set(if length < 0 { i32::MAX } else { length }.into());
        }
    }
    let table = Value::from_object(table);
    Ok(if a.at(0).downcast::<Set>().is_some() {
        array([table])
    } else {
        table
    })
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "interface IDbCommand : IDisposable", &[
        stored("string CommandText; CommandType CommandType; DbConnection Connection; DbParameterCollection Parameters;"),
        row("int CommandTimeout;", |a| ok(a.field("timeout")?.as_int().unwrap_or(DEFAULT_TIMEOUT)))
            .set(|a| a.set_field("timeout", a.size(0, i32::MAX as usize)?)),
        row("DbParameter CreateParameter();", parameter::create),
        row("DbDataReader ExecuteReader(CommandBehavior behavior = CommandBehavior.Default);", execute_reader),
        row("object ExecuteScalar();", execute_scalar),
        row("int ExecuteNonQuery();", execute_non_query),
        row("void Prepare();", |_| ok(())),
    ])
    .help("`ExecuteNonQuery` needs `--allow-sql-write`."),
    Type::new(COMMON, "class DbCommand : IDbCommand", &[]),
    Type::new(COMMON, "class DbDataAdapter : IDisposable", &[
        stored("DbCommand SelectCommand;"),
        row("DataTableMappingCollection TableMappings;", |a| a.field(a.name)),
        row("int Fill(DataTable dataTable); int Fill(DataSet dataSet, string srcTable = \"Table\");", fill),
        row(
            "DataTable FillSchema(DataTable dataTable, SchemaType schemaType); DataTable[] FillSchema(DataSet dataSet, SchemaType schemaType, string srcTable = \"Table\");",
            fill_schema,
        ),
    ])
    .help("`FillSchema` sets no primary key."),
    Type::new(COMMON, "class DataTableMappingCollection : IReadOnlyCollection<DataTableMapping>", &[row(
        "DataTableMapping Add(string sourceTable, string dataSetTable);",
        |a| {
            let mapping = Record::library("DataTableMapping", &["SourceTable", "DataSetTable"], [a.text(0)?.into(), a.text(1)?.into()]);
            a.this::<List>()?.change(|items| items.push_back(mapping.clone())).map(|()| mapping)
        },
    )]),
    Type::new(COMMON, "class DataTableMapping", &[stored("string SourceTable; string DataSetTable;")]),
    Type::enumeration(NAMESPACE, "enum CommandType", "Text=1 StoredProcedure=4 TableDirect=512"),
    Type::enumeration(NAMESPACE, "enum SchemaType", "Source=1 Mapped"),
    Type::enumeration(
        NAMESPACE,
        "[Flags] enum CommandBehavior",
        "Default SingleResult SchemaOnly KeyInfo=4 SingleRow=8 SequentialAccess=16 CloseConnection=32",
    ),
];
