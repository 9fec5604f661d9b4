//! Connections, and the classes that each of ADO.NET's three providers has.

use bscript_metadata::{Connection, Query, Target};
use bscript_source::{Code, Fault};

use super::{COMMON, NAMESPACE, catalog, command, parameter};
use crate::prelude::*;
use crate::values::enumeration;

/// The names of one provider's classes.
pub struct Provider {
    pub connection: &'static str,
    pub command: &'static str,
    pub parameter: &'static str,
    pub parameters: &'static str,
    pub reader: &'static str,
    exception: &'static str,
    prefix: &'static str,
}

macro_rules! provider {
    ($types:ident, $names:ident, $namespace:literal, $p:literal, $kind:literal, $($own:expr),*) => {
        const $names: Provider = Provider {
            connection: concat!($p, "Connection"),
            command: concat!($p, "Command"),
            parameter: concat!($p, "Parameter"),
            parameters: concat!($p, "ParameterCollection"),
            reader: concat!($p, "DataReader"),
            exception: concat!($p, "Exception"),
            prefix: $p,
        };

        pub const $types: &[Type] = &[
            Type::new($namespace, concat!("class ", $p, "Connection : DbConnection"), &[
                row("void new(string connectionString = null);", |a| Ok(new($names.connection, a.text_or_empty(0)?))),
                row(concat!($p, "Command CreateCommand();"), create_command),
                $($own),*
            ]),
            Type::new($namespace, concat!("class ", $p, "Command : DbCommand"), &[
                row(concat!("void new(string cmdText = null, ", $p, "Connection connection = null);"), |a| {
                    Ok(command::new(&$names, a.text_or_empty(0)?, a.at(1)))
                }),
                stored(concat!($p, "Connection Connection; ", $p, "ParameterCollection Parameters;")),
                row(concat!($p, "Parameter CreateParameter();"), parameter::create),
                row(concat!($p, "DataReader ExecuteReader(CommandBehavior behavior = CommandBehavior.Default);"), command::execute_reader),
            ]),
            Type::new($namespace, concat!("class ", $p, "Parameter : DbParameter"), &[
                row("void new(string parameterName = null, object valueOrType = null, int size = 0);", parameter::create),
                row(concat!($kind, " ", $kind, ";"), parameter::declared_type).set(parameter::declare_type),
            ]),
            Type::new($namespace, concat!("class ", $p, "ParameterCollection : DbParameterCollection"), &[
                row(concat!($p, "Parameter Item(dynamic nameOrIndex);"), parameter::item),
                row(
                    concat!(
                        $p, "Parameter Add(", $p, "Parameter value); ",
                        $p, "Parameter Add(string parameterName, object valueOrType, int size = 0); ",
                        $p, "Parameter AddWithValue(string parameterName, object value);"
                    ),
                    parameter::add,
                ),
            ]),
            Type::new($namespace, concat!("class ", $p, "DataReader : DbDataReader"), &[]),
            Type::new($namespace, concat!("class ", $p, "DataAdapter : DbDataAdapter"), &[
                row(
                    concat!("void new(", $p, "Command selectCommand = null); void new(string selectCommandText, dynamic selectConnection);"),
                    |a| command::new_adapter(a, &$names),
                ),
                stored(concat!($p, "Command SelectCommand;")),
            ]),
        ];
    };
}

provider!(
    SQL_SERVER,
    SQL_SERVER_NAMES,
    "System.Data.SqlClient",
    "Sql",
    "SqlDbType",
);
provider!(
    OLE_DB,
    OLE_DB_NAMES,
    "System.Data.OleDb",
    "OleDb",
    "OleDbType",
    row(
        "DataTable GetOleDbSchemaTable(Guid schema, object[] restrictions);",
        catalog::ole_db_schema
    ),
    row("string Provider;", |a| setting(a, &["provider"]))
);
provider!(ODBC, ODBC_NAMES, "System.Data.Odbc", "Odbc", "OdbcType",);

impl Provider {
    /// The provider of the receiver, or of the class that is being constructed.
    pub fn of(a: &Args) -> &'static Self {
        [&SQL_SERVER_NAMES, &ODBC_NAMES]
            .into_iter()
            .find(|provider| a.owner.starts_with(provider.prefix))
            .unwrap_or(&OLE_DB_NAMES)
    }

    pub fn is_sql_client(&self) -> bool {
        self.prefix == SQL_SERVER_NAMES.prefix
    }

    /// Waits for a database. What it refuses becomes this provider's exception.
    pub fn ask<T>(
        &self,
        call: &Call,
        request: impl FnOnce() -> std::result::Result<T, Fault>,
    ) -> Result<T> {
        call.waiting(request).map_err(|fault| match fault.code {
            Code::QueryFailed | Code::ConnectionFailed => {
                exception::thrown_as(self.exception, fault.clone(), &fault.message)
            }
            _ => fault.into(),
        })
    }
}

/// The `DataTable` of a query. Like Biml's own helpers, it throws OLE DB's exception.
pub fn query_table(call: &mut Call, connection: &Connection, query: &Query) -> Result {
    let answer = OLE_DB_NAMES.ask(call, || call.host().query(connection, query))?;
    super::table::table_of_rows(call, &answer.first())
}

pub fn new(class: &'static str, string: Text) -> Value {
    Record::library(
        class,
        &["ConnectionString", "State"],
        [string.into(), state("Closed")],
    )
}

fn state(name: &str) -> Value {
    enumeration::named("ConnectionState", name)
}

fn is_open(connection: &Record) -> bool {
    connection
        .value("State")
        .to_text()
        .is_ok_and(|state| state == "Open")
}

pub fn close(connection: &Record) {
    connection.put("State", state("Closed"));
}

/// The database that a connection object stands for. `method` names what needs it to be open.
pub fn database(call: &Call, connection: &Value, method: Option<&str>) -> Result<Connection> {
    let unset = |property: &str| {
        exception::invalid_operation(format!("The {property} property has not been initialized."))
    };
    let record = connection
        .downcast::<Record>()
        .ok_or_else(|| unset("Connection"))?;
    let string = crate::values::string(&record.value("ConnectionString"))
        .filter(|string| !string.is_empty())
        .ok_or_else(|| unset("ConnectionString"))?;
    if let Some(method) = method.filter(|_| !is_open(&record)) {
        return Err(exception::invalid_operation(format!(
            "{method} requires an open and available Connection. The connection's current state is closed."
        )));
    }
    Ok(Connection::new(string.as_str(), &call.folder()))
}

fn create_command(a: &mut Args) -> Result {
    Ok(command::new(Provider::of(a), Text::new(), a.this))
}

fn setting(a: &Args, keywords: &[&str]) -> Result {
    let target = database(a.call, a.this, None)
        .ok()
        .map(|connection| connection.target())
        .transpose()?;
    ok(target
        .as_ref()
        .and_then(|target| target.get(keywords))
        .unwrap_or_default())
}

fn open(a: &mut Args) -> Result {
    database(a.call, a.this, None)?;
    if is_open(&*a.this()?) {
        return Err(exception::invalid_operation(
            "The connection was not closed. The connection's current state is open.",
        ));
    }
    a.set_field("State", state("Open"))
}

fn change_database(a: &mut Args) -> Result {
    let string = database(a.call, a.this, Some(a.name))?.string;
    let keyword = if Provider::of(a).prefix == ODBC_NAMES.prefix {
        "Database"
    } else {
        "Initial Catalog"
    };
    a.set_field(
        "ConnectionString",
        super::connection_string::with_setting(&string, Target::DATABASE, keyword, &a.text(0)?)?,
    )
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "interface IDbConnection : IDisposable", &[
        stored("string ConnectionString;"),
        row("ConnectionState State;", |a| a.field("State")),
        row("string Database;", |a| setting(a, Target::DATABASE)),
        row("void Open();", open),
        row("void Close(); void Dispose();", |a| {
            close(&*a.this()?);
            ok(())
        }),
        row("void ChangeDatabase(string databaseName);", change_database),
        row("DbCommand CreateCommand();", create_command),
    ]),
    Type::new(COMMON, "class DbConnection : IDbConnection", &[
        row("string DataSource;", |a| setting(a, Target::SERVER)),
        row("DataTable GetSchema(string collectionName, string[] restrictionValues = null);", catalog::schema),
    ])
    .help(
        "`Open` contacts no server: the first query does, unless a snapshot answers it, and a refused login shows there. \
         Any of the three providers takes any connection string that bscript reads. There are no transactions.",
    ),
    Type::enumeration(NAMESPACE, "[Flags] enum ConnectionState", "Closed Open Connecting Executing=4 Fetching=8 Broken=16"),
];
