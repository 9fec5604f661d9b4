//! The properties that are worked out rather than written.

use bscript_model::sql::{bracket, sql_type};
use bscript_model::{Kind, Node, Word, ssis_safe};

use super::node::{NodeRef, Typed};
use super::properties::PropertyType;
use super::tags;
use crate::{Call, Name, Object, Result, Value, handle};

pub(super) struct Derived {
    pub kind: Kind,
    pub name: &'static str,
    pub value: PropertyType,
    pub help: &'static str,
    /// The attribute that assigning to it sets.
    pub sets: Option<Word>,
    source: Source,
}

enum Source {
    Text(fn(Node) -> String),
    Flag(fn(Node) -> bool),
    /// Of a column, in the table through which it was reached.
    ColumnFlag(for<'a> fn(Node<'a>, Node<'a>) -> bool),
    Node(fn(Node) -> Option<Node>),
    Other(fn(&mut Call, &NodeRef) -> Value),
    /// A switch of Biml's designer, which scripts set and which changes nothing in a build.
    Inert,
}

impl Derived {
    pub fn read(&self, call: &mut Call, node: &NodeRef) -> Value {
        match self.source {
            Source::Text(read) => node.read(read).into(),
            Source::Flag(read) => node.read(read).into(),
            Source::ColumnFlag(read) => node
                .read(|column| read(column, node.table(column).unwrap_or(column)))
                .into(),
            Source::Node(read) => node.read(|own| node.store.value_or_unit(read(own))),
            Source::Other(read) => read(call, node),
            Source::Inert => false.into(),
        }
    }

    pub fn is_inert(&self) -> bool {
        matches!(self.source, Source::Inert)
    }

    const fn new(
        kind: Kind,
        name: &'static str,
        value: PropertyType,
        help: &'static str,
        source: Source,
    ) -> Derived {
        Derived {
            kind,
            name,
            value,
            help,
            sets: None,
            source,
        }
    }

    const fn setting(self, attribute: Word) -> Derived {
        Derived {
            sets: Some(attribute),
            ..self
        }
    }
}

const fn text(
    kind: Kind,
    name: &'static str,
    help: &'static str,
    read: fn(Node) -> String,
) -> Derived {
    Derived::new(
        kind,
        name,
        PropertyType::Named("string"),
        help,
        Source::Text(read),
    )
}

const fn flag(
    kind: Kind,
    name: &'static str,
    help: &'static str,
    read: fn(Node) -> bool,
) -> Derived {
    Derived::new(
        kind,
        name,
        PropertyType::Named("bool"),
        help,
        Source::Flag(read),
    )
}

const fn column_flag(
    name: &'static str,
    help: &'static str,
    read: for<'a> fn(Node<'a>, Node<'a>) -> bool,
) -> Derived {
    Derived::new(
        COLUMN,
        name,
        PropertyType::Named("bool"),
        help,
        Source::ColumnFlag(read),
    )
}

const fn node(
    kind: Kind,
    name: &'static str,
    gives: Kind,
    help: &'static str,
    read: fn(Node) -> Option<Node>,
) -> Derived {
    Derived::new(
        kind,
        name,
        PropertyType::Node(gives),
        help,
        Source::Node(read),
    )
}

const fn other(
    kind: Kind,
    name: &'static str,
    value: PropertyType,
    help: &'static str,
    read: fn(&mut Call, &NodeRef) -> Value,
) -> Derived {
    Derived::new(kind, name, value, help, Source::Other(read))
}

const COLUMN: Kind = Kind::TableColumnBase;
const CONNECTION: PropertyType = PropertyType::Node(Kind::DbConnection);

pub(super) static DERIVED: &[Derived] = &[
    text(
        Kind::Node,
        "Element",
        "The name of its element, such as `OleDbConnection`.",
        |node| node.element_name().to_owned(),
    ),
    text(
        Kind::Node,
        "ScopedName",
        "Its name after those of its scopes: `Depot.stg.Bin`.",
        |node| node.scoped_name(),
    ),
    text(
        Kind::Node,
        "SsisSafeName",
        "Its name with `_` for each of `/ \\ : [ ] . =`.",
        |node| ssis_safe(node.name()),
    ),
    text(
        Kind::Node,
        "SsisSafeScopedName",
        "The same for its scoped name: `Depot_stg_Bin`.",
        |node| ssis_safe(&node.scoped_name()),
    ),
    node(
        Kind::Node,
        "Parent",
        Kind::Node,
        "The node that it belongs to.",
        |node| node.parent(),
    ),
    node(Kind::Node, "ParentItem", Kind::Node, "The same.", |node| {
        node.parent()
    }),
    other(
        Kind::Node,
        "ObjectTag",
        PropertyType::Named("Dictionary<string, object>"),
        "Values that scripts keep on it, for later files too.",
        tags::object_tag,
    ),
    Derived::new(
        Kind::Node,
        "ForceDisableIncrementalChangeTracking",
        PropertyType::Named("bool"),
        "Accepted; it concerns only Biml's designer.",
        Source::Inert,
    ),
    other(
        Kind::Root,
        "BuildSettings",
        PropertyType::Named("object"),
        "`SsisVersion`, such as `Ssis2019`, and `UseProjectDeploymentModel`.",
        |_, _| handle(BuildSettings),
    ),
    text(
        Kind::DbConnection,
        "RenderedConnectionString",
        "Its connection string.",
        |node| node.text(Word::ConnectionString).to_owned(),
    ),
    text(Kind::Database, "QualifiedName", "`[Depot]`.", |node| {
        bracket(node.name())
    }),
    text(Kind::Schema, "QualifiedName", "`[stg]`.", |node| {
        bracket(node.name())
    }),
    other(
        Kind::Schema,
        "Connection",
        CONNECTION,
        "The connection of its database.",
        |call, node| node.follow(call, &[Word::DatabaseName, Word::ConnectionName]),
    ),
    text(Kind::Table, "QualifiedName", "`[Bin]`.", |node| {
        bracket(node.name())
    }),
    text(
        Kind::Table,
        "SchemaQualifiedName",
        "`[stg].[Bin]`.",
        |node| node.schema_qualified_name(),
    ),
    text(
        Kind::Table,
        "SchemaName",
        "Its schema's own name: `stg`.",
        |node| node.schema_name().unwrap_or_default().to_owned(),
    )
    .setting(Word::SchemaName),
    other(
        Kind::Table,
        "Database",
        PropertyType::Node(Kind::Database),
        "The database of its schema.",
        |call, node| node.follow(call, &[Word::SchemaName, Word::DatabaseName]),
    ),
    other(
        Kind::Table,
        "Connection",
        CONNECTION,
        "The connection of its database.",
        table_connection,
    )
    .setting(Word::ConnectionName),
    text(
        Kind::Table,
        "ConnectionName",
        "The name of that connection.",
        |node| node.connection().map_or("", Node::name).to_owned(),
    )
    .setting(Word::ConnectionName),
    node(
        Kind::Table,
        "PrimaryKey",
        Kind::TableKeyBase,
        "Its primary key, if it has one.",
        |node| node.primary_key(),
    ),
    node(
        Kind::Table,
        "PreferredKey",
        Kind::TableKeyBase,
        "Its primary key, or else its first key.",
        |node| node.preferred_key(),
    ),
    flag(
        Kind::Table,
        "HasIdentity",
        "Whether one of its columns is an identity.",
        |node| {
            node.columns()
                .iter()
                .any(|column| column.identity_in(node).is_some())
        },
    ),
    text(COLUMN, "QualifiedName", "`[BinId]`.", |node| {
        bracket(node.name())
    }),
    text(
        COLUMN,
        "SqlType",
        "Its type in SQL Server: `nvarchar(50)`.",
        |node| sql_type(node.column_type()),
    ),
    other(
        COLUMN,
        "Table",
        PropertyType::Node(Kind::Table),
        "The table that it belongs to.",
        |_, node| node.read(|column| node.store.value_or_unit(node.table(column))),
    ),
    node(
        COLUMN,
        "ForeignTable",
        Kind::Table,
        "The table that it refers to, if any.",
        |node| node.foreign_table(),
    )
    .setting(Word::TableName),
    node(
        COLUMN,
        "ForeignColumn",
        COLUMN,
        "The column that it refers to, if any.",
        |node| node.foreign_column(),
    )
    .setting(Word::ForeignColumnName),
    column_flag(
        "IsIdentity",
        "Whether the database numbers it.",
        |column, table| column.identity_in(table).is_some(),
    ),
    column_flag(
        "IsComputed",
        "Whether the database computes it.",
        |column, _| column.is_computed(),
    ),
    column_flag(
        "IsAssignable",
        "Whether an `INSERT` or `UPDATE` may give it a value.",
        |column, table| column.is_assignable_in(table),
    ),
    column_flag(
        "IsUsedInPrimaryKey",
        "Whether it is part of the primary key.",
        |column, table| {
            table
                .primary_key()
                .is_some_and(|key| key.has_key_column(column))
        },
    ),
    column_flag(
        "IsUsedInKey",
        "Whether it is part of any key.",
        |column, table| {
            table
                .items_with_cloned(Word::Keys)
                .iter()
                .any(|key| key.has_key_column(column))
        },
    ),
    text(
        Kind::FlatFileColumn,
        "QualifiedName",
        "`[BinId]`.",
        |node| bracket(node.name()),
    ),
    text(
        Kind::FlatFileColumn,
        "SqlType",
        "Its type in SQL Server: `nvarchar(50)`.",
        |node| sql_type(node.column_type()),
    ),
    text(Kind::Package, "PackageFileName", "`Load.dtsx`.", |node| {
        format!("{}.dtsx", node.name())
    }),
];

fn table_connection(call: &mut Call, table: &NodeRef) -> Value {
    let path = [Word::SchemaName, Word::DatabaseName, Word::ConnectionName];
    let names_its_own = table.read(|table| table.get(Word::ConnectionName).is_some());
    table.follow(call, &path[if names_its_own { 2 } else { 0 }..])
}

struct BuildSettings;

impl Object for BuildSettings {
    fn type_name(&self) -> &str {
        "BuildSettings"
    }

    fn get(&self, call: &mut Call, name: &Name) -> Result<Option<Value>> {
        Ok(match name.as_str() {
            "SsisVersion" | "ssis_version" => {
                let text = format!("Ssis{}", call.session().settings().target).into();
                Some(handle(Typed {
                    type_name: "SsisVersion",
                    text,
                }))
            }
            "UseProjectDeploymentModel" | "use_project_deployment_model" => Some(true.into()),
            _ => None,
        })
    }

    fn member_names(&self) -> Vec<String> {
        vec!["SsisVersion".into(), "UseProjectDeploymentModel".into()]
    }
}
