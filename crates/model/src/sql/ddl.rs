//! The text of Biml's `GetTableSql`.
//!
//! Scripts edit it with `Replace`, so every space is as in packages that Biml generated, odd as
//! some are. Those show no defaults, computed columns, check constraints or views, which are
//! written as ordinary T-SQL.

use bscript_source::{Code, Fault};

use super::{bracket, join, literal};
use crate::{ColumnType, ForeignKey, Kind, Node, Word};

const RULE: &str = "-------------------------------------------------------------------";

/// The batch that creates a table, view, index, schema or database. A table or view is dropped first.
pub fn create(node: Node) -> Result<String, Fault> {
    match (node.kind(), node.parent()) {
        (kind, _) if kind.is(Kind::Table) => match node.child(Word::View) {
            Some(definition) => Ok(view(node, definition)),
            None => table(node),
        },
        (Kind::TableIndex, Some(table)) => Ok(index(table, node)),
        (Kind::Schema, _) => Ok(schema(node)),
        (Kind::Database, _) => Ok(format!(
            "IF NOT EXISTS (SELECT * FROM sys.databases WHERE name = {})\nCREATE DATABASE {}\n",
            literal(node.name()),
            bracket(node.name()),
        )),
        _ => Err(Fault::new(
            Code::WrongType,
            format!("there is no DDL for a `{}`", node.element_name()),
        )
        .hint("there is for a table, an index of a table, a schema and a database")),
    }
}

/// A column's type in SQL Server: `nvarchar(50)`.
pub fn sql_type(column: ColumnType) -> String {
    let ColumnType {
        length,
        precision,
        scale,
        ..
    } = column;
    // Where no length is given, only `max` is sure to lose nothing.
    let varying = |name, most| match (1..=most).contains(&length) {
        true => format!("{name}({length})"),
        false => format!("{name}(max)"),
    };
    let fixed = |name, unbounded, most| match (1..=most).contains(&length) {
        true => format!("{name}({length})"),
        false => varying(unbounded, most),
    };
    let timed = |name: &str| {
        if scale < 0 {
            name.to_owned()
        } else {
            format!("{name}({scale})")
        }
    };
    match column.data_type {
        _ if !column.custom.is_empty() => column.custom,
        "AnsiString" => return varying("varchar", 8000),
        "String" => return varying("nvarchar", 4000),
        "Binary" => return varying("varbinary", 8000),
        "AnsiStringFixedLength" => return fixed("char", "varchar", 8000),
        "StringFixedLength" => return fixed("nchar", "nvarchar", 4000),
        "Decimal" | "VarNumeric" => {
            return format!(
                "decimal({},{})",
                if precision > 0 { precision } else { 18 },
                scale.max(0)
            );
        }
        "Time" => return timed("time"),
        "DateTime2" => return timed("datetime2"),
        "DateTimeOffset" => return timed("datetimeoffset"),
        "Boolean" => "bit",
        "Byte" => "tinyint",
        "SByte" | "Int16" | "UInt16" => "smallint",
        "Int32" | "UInt32" => "int",
        "Int64" | "UInt64" => "bigint",
        "Currency" => "money",
        "Single" => "real",
        "Double" => "float(53)",
        "Date" => "date",
        "DateTime" => "datetime",
        "Guid" => "uniqueidentifier",
        "Xml" => "xml",
        _ => "sql_variant",
    }
    .to_owned()
}

fn dropping(name: &str, object: &str, code: char) -> String {
    format!(
        "SET ANSI_NULLS ON\nSET QUOTED_IDENTIFIER ON\nGO\n\n{RULE}\n\
         IF EXISTS (SELECT * from sys.objects WHERE object_id = OBJECT_ID({}) AND type IN (N'{code}'))\n\
         DROP {object} {name}\nGO\n\n",
        literal(name),
    )
}

fn table(table: Node) -> Result<String, Fault> {
    let name = table.schema_qualified_name();
    let columns = table.columns();
    if columns.is_empty() {
        return Err(Fault::new(
            Code::BadArgument,
            format!("the table `{}` has no columns to create", table.name()),
        ));
    }
    let mut sql =
        dropping(&name, "TABLE", 'U') + &format!("CREATE TABLE {name}\n(\n-- Columns Definition\n");
    for (position, &each) in columns.iter().enumerate() {
        sql += if position == 0 { " " } else { ", " };
        sql += &column(table, each)?;
        sql += " \n";
    }
    sql += "\n-- Constraints\n";
    for each in table
        .items_with_cloned(Word::Keys)
        .into_iter()
        .filter(|key| key.flag(Word::IsEnabled))
    {
        sql += &key(table, each);
    }
    let on_columns = table
        .items(Word::Columns)
        .filter_map(|column| column.child(Word::CheckConstraint));
    sql.extend(
        table
            .items(Word::CheckConstraints)
            .chain(on_columns)
            .map(check),
    );
    sql += &format!(
        "\n)\nON {}\nWITH (DATA_COMPRESSION = {})\nGO\n\n{RULE}\n",
        storage(table),
        compression(table)
    );
    sql.extend(
        table
            .foreign_keys()
            .iter()
            .map(|key| foreign_key(table, key)),
    );
    sql.extend(
        table
            .items_with_cloned(Word::Indexes)
            .into_iter()
            .map(|each| index(table, each) + "\n"),
    );
    Ok(sql + "\n")
}

fn column(table: Node, column: Node) -> Result<String, Fault> {
    let name = bracket(column.name());
    if column.kind() == Kind::TableHashedKeyColumn {
        return Err(Fault::new(
            Code::Unsupported,
            format!("bscript cannot write the DDL of the `HashedKey` {name}"),
        )
        .hint("use a `Column` whose `Computed` holds the hash"));
    }
    if column.is_computed() {
        return Ok(format!("{name} AS {}", column.text(Word::Computed)));
    }
    if column.is(Kind::TableColumnTableReferenceBase) && column.foreign_column().is_none() {
        let message = format!(
            "the type of {name} in `{}` is not known, as the key that it refers to is not",
            table.name()
        );
        return Err(Fault::new(Code::UnresolvedReference, message)
            .hint("the other table needs a key of one column, and must come from a file that has already run"));
    }
    let mut sql = format!("{name} {}", sql_type(column.column_type()));
    if let Some((seed, increment)) = column.identity_in(table) {
        sql += &format!(" IDENTITY({seed},{increment})");
    }
    if !table.allows_null(column) {
        sql += " NOT NULL";
    }
    if let Some(default) = given(column, Word::Default) {
        if let Some(constraint) =
            given(column, Word::DefaultConstraintName).filter(|_| column.parent() == Some(table))
        {
            sql += &format!(" CONSTRAINT {}", bracket(constraint));
        }
        sql += &format!(" DEFAULT {default}");
    }
    Ok(sql)
}

fn given(node: Node<'_>, name: Word) -> Option<&str> {
    node.get(name).filter(|value| !value.is_empty())
}

fn switch(node: Node, name: Word) -> &'static str {
    if node.flag(name) { "ON" } else { "OFF" }
}

fn clustering(node: Node) -> &'static str {
    if node.flag(Word::Clustered) {
        "CLUSTERED"
    } else {
        "NONCLUSTERED"
    }
}

fn column_name(part: Node) -> String {
    bracket(
        part.reference(Word::ColumnName)
            .map_or(part.text(Word::ColumnName), Node::name),
    )
}

fn ordered_columns(node: Node) -> String {
    join(node.items(Word::Columns), ",", |part| {
        format!("{} {}", column_name(part), part.text(Word::SortOrder))
    })
}

fn fill_factor(node: Node, separator: &str) -> String {
    match node.integer(Word::FillFactor) {
        0 => String::new(),
        percent => format!("{separator}FILLFACTOR = {percent}"),
    }
}

fn compression(node: Node) -> String {
    node.text(Word::CompressionType)
        .to_uppercase()
        .replace("STOREARCHIVE", "STORE_ARCHIVE")
}

fn storage(node: Node) -> String {
    if let Some(scheme) = given(node, Word::ExternalPartitionScheme) {
        let column = node.reference(Word::PartitionColumnName);
        return scheme.to_owned()
            + &column.map_or(String::new(), |column| {
                format!("({})", bracket(column.name()))
            });
    }
    match node.choice(Word::Storage) {
        Some(group) => bracket(
            group
                .get(Word::FileGroup)
                .or(group.get(Word::FileGroupName))
                .unwrap_or_default(),
        ),
        None => "\"default\"".to_owned(),
    }
}

fn key(table: Node, key: Node) -> String {
    // Constraints share one namespace in a schema, so a copied key cannot keep its name.
    let name = match key.parent() == Some(table) {
        true => bracket(key.name()),
        false => bracket(&format!("{}_{}", key.name(), table.name())),
    };
    format!(
        ",CONSTRAINT {name} {} {}\n(\n  {}) WITH(PAD_INDEX = {},IGNORE_DUP_KEY = {}{}) ON {}\n",
        if table.primary_key() == Some(key) {
            "PRIMARY KEY"
        } else {
            " UNIQUE"
        },
        clustering(key),
        ordered_columns(key),
        switch(key, Word::PadIndex),
        switch(key, Word::IgnoreDupKey),
        fill_factor(key, ","),
        storage(key),
    )
}

fn text_of(node: Node<'_>, child: Word) -> &str {
    node.child(child).map_or("", |child| child.value().trim())
}

fn check(check: Node) -> String {
    let replication = if check.flag(Word::Replicate) {
        ""
    } else {
        " NOT FOR REPLICATION"
    };
    format!(
        ",CONSTRAINT {} CHECK{replication} ({})\n",
        bracket(check.name()),
        text_of(check, Word::Expression)
    )
}

fn foreign_key(table: Node, key: &ForeignKey) -> String {
    let first = key.columns[0].0;
    let checking = match first.text(Word::ForeignKeyConstraintMode) {
        "DoNotCreate" => return String::new(),
        "CreateAndNoCheck" => "NOCHECK",
        _ => "CHECK",
    };
    let usual = || format!("FK_{}_{}_{}", table.name(), key.table.name(), first.name());
    let name =
        bracket(&given(first, Word::ForeignKeyNameOverride).map_or_else(usual, str::to_owned));
    let table = table.schema_qualified_name();
    format!(
        "ALTER TABLE {table}  WITH {checking} ADD CONSTRAINT {name} FOREIGN KEY({})\nREFERENCES {} ({})\nGO\n\n\
         ALTER TABLE {table} {checking} CONSTRAINT {name}\nGO\n\n",
        join(&key.columns, ",", |(own, _)| bracket(own.name())),
        key.table.schema_qualified_name(),
        join(&key.columns, ",", |(_, other)| bracket(other.name())),
    )
}

fn index(table: Node, index: Node) -> String {
    let mut clauses = Vec::new();
    if !index.items(Word::Includes).is_empty() {
        clauses.push(format!(
            "INCLUDE ({})",
            join(index.items(Word::Includes), ",", column_name)
        ));
    }
    if let filter = text_of(index, Word::FilterPredicate)
        && !filter.is_empty()
    {
        clauses.push(format!("WHERE {filter}"));
    }
    let compression = match compression(index).as_str() {
        "NONE" => String::new(),
        other => format!(",\nDATA_COMPRESSION = {other}"),
    };
    format!(
        "CREATE {} {} INDEX {} ON {}\n      (\n      {}\n      )\n      {}\n      WITH\n      (\n      \
         PAD_INDEX = {},\nSORT_IN_TEMPDB = {},\nDROP_EXISTING = {},\nIGNORE_DUP_KEY = {},\nONLINE = {}{}{compression}\n      \
         )\n      ON {}\n      GO",
        if index.flag(Word::Unique) {
            "UNIQUE"
        } else {
            ""
        },
        clustering(index),
        bracket(index.name()),
        table.schema_qualified_name(),
        ordered_columns(index),
        clauses.join(" "),
        switch(index, Word::PadIndex),
        switch(index, Word::SortInTempdb),
        switch(index, Word::DropExisting),
        switch(index, Word::IgnoreDupKey),
        switch(index, Word::Online),
        fill_factor(index, ",\n"),
        storage(index),
    )
}

fn view(table: Node, view: Node) -> String {
    let name = table.schema_qualified_name();
    let options = [
        (Word::EnableEncryption, "ENCRYPTION"),
        (Word::EnableSchemaBinding, "SCHEMABINDING"),
        (Word::EnableViewMetadata, "VIEW_METADATA"),
    ];
    let options = join(
        options.iter().filter(|(flag, _)| view.flag(*flag)),
        ", ",
        |(_, sql)| (*sql).to_owned(),
    );
    format!(
        "{}CREATE VIEW {name}\n{}AS\n{}\n{}GO\n\n{RULE}\n\n",
        dropping(&name, "VIEW", 'V'),
        if options.is_empty() {
            options
        } else {
            format!("WITH {options}\n")
        },
        text_of(view, Word::SelectSql),
        if view.flag(Word::EnableCheckOption) {
            "WITH CHECK OPTION\n"
        } else {
            ""
        },
    )
}

fn schema(schema: Node) -> String {
    let owner = given(schema, Word::Owner).map_or(String::new(), |owner| {
        format!(" AUTHORIZATION {}", bracket(owner))
    });
    format!(
        "IF NOT EXISTS (SELECT * FROM sys.schemas WHERE name = {})\nEXEC({})\n",
        literal(schema.name()),
        literal(&format!("CREATE SCHEMA {}{owner}", bracket(schema.name()))),
    )
}
