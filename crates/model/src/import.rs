//! Nodes for the tables of a database. They belong to nothing until a script prints or adds them.

use bscript_metadata as metadata;
use bscript_metadata::{DataType, IndexKind};
use bscript_source::Fault;
use rustc_hash::FxHashMap;

use crate::{Editor, Kind, NodeId, Word};

/// The nodes made for an imported database.
#[derive(Default)]
pub struct Imported {
    /// A node for each schema that holds one of the tables.
    pub schemas: Vec<NodeId>,
    /// A node for each table, in the order given.
    pub tables: Vec<NodeId>,
}

/// SQL Server's types that a `DataType` alone would turn into another.
const CUSTOM_TYPES: [&str; 7] = [
    "smallmoney",
    "smalldatetime",
    "text",
    "ntext",
    "image",
    "rowversion",
    "timestamp",
];

type Tables<'t> = FxHashMap<(&'t str, &'t str), (NodeId, &'t metadata::Table)>;

impl Editor<'_> {
    /// Makes nodes for `tables`, which are in `database` and are reached through `connection`.
    /// Unless `is_sql_server`, their expressions are not T-SQL and would break the DDL, so computed
    /// columns become plain ones, and checks, filtered indexes and all but constant defaults are left out.
    pub fn import(
        &mut self,
        (connection, database): (Option<NodeId>, &str),
        is_sql_server: bool,
        tables: &[metadata::Table],
    ) -> Result<Imported, Fault> {
        let database_node = self.create(Kind::Database)?;
        self.set(database_node, Word::Name, Some(database))?;
        if let Some(connection) = connection {
            self.link(database_node, Word::ConnectionName, connection)?;
        }
        let mut imported = Imported::default();
        let mut schemas = FxHashMap::default();
        let mut known = Tables::default();
        for table in tables {
            let node = self.create(Kind::Table)?;
            self.set(node, Word::Name, Some(&table.name))?;
            if !table.schema.is_empty() && !schemas.contains_key(&table.schema) {
                let schema = self.create(Kind::Schema)?;
                self.set(schema, Word::Name, Some(&table.schema))?;
                self.link(schema, Word::DatabaseName, database_node)?;
                schemas.insert(&table.schema, schema);
                imported.schemas.push(schema);
            }
            if let Some(&schema) = schemas.get(&table.schema) {
                self.link(node, Word::SchemaName, schema)?;
                // Once printed, the table belongs to the one declared schema of that name, if its
                // own database is not declared.
                let root = self.node(NodeId::ROOT);
                if root.item(Word::Databases, database).is_none()
                    && root.find(Kind::Schema, &table.schema).is_ok()
                {
                    self.link_as(node, Word::SchemaName, schema, &table.schema)?;
                }
            }
            known.insert((&table.schema, &table.name), (node, table));
            imported.tables.push(node);
        }
        let mut references = Vec::new();
        for (table, &node) in tables.iter().zip(&imported.tables) {
            for column in &table.columns {
                references.extend(self.import_column(
                    node,
                    (table, column),
                    &known,
                    is_sql_server,
                )?);
            }
            for index in table
                .indexes
                .iter()
                .filter(|index| is_sql_server || index.filter.is_none())
            {
                self.import_index(node, index)?;
            }
            for check in table.checks.iter().filter(|_| is_sql_server) {
                let constraint =
                    self.add(node, &[Word::CheckConstraints, Word::CheckConstraint])?;
                self.set(constraint, Word::Name, Some(&check.name))?;
                let expression = self.add(constraint, &[Word::Expression])?;
                self.set_value(expression, &check.condition)?;
            }
        }
        // Only now does every column exist.
        for (column, table, name) in references {
            if let Some(target) = self
                .node(table)
                .item(Word::Columns, name)
                .map(|target| target.id())
            {
                self.link(column, Word::ForeignColumnName, target)?;
            }
        }
        Ok(imported)
    }

    fn set_given(
        &mut self,
        id: NodeId,
        name: Word,
        value: Option<impl ToString>,
    ) -> Result<(), Fault> {
        value.map_or(Ok(()), |value| self.set(id, name, Some(&value.to_string())))
    }

    fn set_flag(&mut self, id: NodeId, name: Word, flag: bool) -> Result<(), Fault> {
        self.set_given(id, name, flag.then_some(true))
    }

    /// Gives the column, table and column name of a reference that is still to be made.
    fn import_column<'t>(
        &mut self,
        table_node: NodeId,
        (table, column): (&'t metadata::Table, &metadata::Column),
        known: &Tables,
        is_sql_server: bool,
    ) -> Result<Option<(NodeId, NodeId, &'t str)>, Fault> {
        // A key to a table that was not imported has nothing to refer to, and leaves a plain column.
        let reference = table.foreign_keys.iter().find_map(|key| {
            let position = key.columns.iter().position(|name| *name == column.name)?;
            let &(node, target) =
                known.get(&(key.foreign_schema.as_str(), key.foreign_table.as_str()))?;
            let is_sole_key = |key: &metadata::ForeignKey| {
                let keys = target
                    .indexes
                    .iter()
                    .filter(|index| index.kind != IndexKind::Index);
                keys.min_by_key(|index| index.kind).is_some_and(|index| {
                    index
                        .columns
                        .iter()
                        .map(|part| &part.name)
                        .eq(&key.foreign_columns)
                })
            };
            let is_whole = key.columns.iter().all(|name| {
                table
                    .foreign_keys
                    .iter()
                    .find(|other| other.columns.contains(name))
                    .is_some_and(|first| std::ptr::eq(first, key))
            });
            let name = key
                .foreign_columns
                .get(position)
                .filter(|name| target.columns.iter().any(|column| column.name == **name))?;
            is_whole.then(|| {
                (
                    key,
                    node,
                    name.as_str(),
                    key.columns.len() == 1 && is_sole_key(key),
                )
            })
        });
        let element = match reference {
            None => Word::Column,
            Some((.., true)) => Word::TableReference,
            Some(_) => Word::MultipleColumnTableReference,
        };
        let node = self.add(table_node, &[Word::Columns, element])?;
        self.set(node, Word::Name, Some(&column.name))?;
        self.set(node, Word::DataType, Some(column.data_type.name()))?;
        self.set_given(node, Word::Length, column.length)?;
        self.set_given(node, Word::Precision, column.precision)?;
        self.set_given(node, Word::Scale, column.scale)?;
        self.set_given(node, Word::CodePage, column.code_page)?;
        let native = column.native_type.as_str();
        let is_custom = match column.data_type {
            DataType::Object => !native.is_empty() && native != "sql_variant",
            _ => is_sql_server && CUSTOM_TYPES.contains(&native),
        };
        self.set_given(node, Word::CustomType, is_custom.then_some(native))?;
        self.set_flag(node, Word::IsNullable, column.is_nullable)?;
        self.set_given(
            node,
            Word::IdentitySeed,
            column.identity.map(|identity| identity.seed),
        )?;
        self.set_given(
            node,
            Word::IdentityIncrement,
            column.identity.map(|identity| identity.increment),
        )?;
        let default = column
            .default
            .as_deref()
            .filter(|sql| is_sql_server || is_constant(sql));
        self.set_given(node, Word::Default, default)?;
        self.set_given(
            node,
            Word::Computed,
            column.computed.as_deref().filter(|_| is_sql_server),
        )?;
        let Some((key, target, name, is_sole_key)) = reference else {
            return Ok(None);
        };
        self.set(node, Word::ForeignKeyNameOverride, Some(&key.name))?;
        if is_sole_key {
            return self.link(node, Word::TableName, target).map(|()| None);
        }
        self.set(
            node,
            Word::MultipleColumnTableReferenceGroupName,
            Some(&key.name),
        )?;
        Ok(Some((node, target, name)))
    }

    fn import_index(&mut self, table: NodeId, index: &metadata::Index) -> Result<(), Fault> {
        let path = match index.kind {
            IndexKind::PrimaryKey => [Word::Keys, Word::PrimaryKey],
            IndexKind::UniqueKey => [Word::Keys, Word::UniqueKey],
            IndexKind::Index => [Word::Indexes, Word::Index],
        };
        let node = self.add(table, &path)?;
        self.set(node, Word::Name, Some(&index.name))?;
        self.set_flag(node, Word::Clustered, index.is_clustered)?;
        self.set_flag(node, Word::Unique, index.is_unique)?;
        for column in &index.columns {
            let part = self.add(node, &[Word::Columns, Word::Column])?;
            self.set(part, Word::ColumnName, Some(&column.name))?;
            self.set(
                part,
                Word::SortOrder,
                column.is_descending.then_some("Desc"),
            )?;
        }
        if index.kind == IndexKind::Index {
            for name in &index.included {
                let part = self.add(node, &[Word::Includes, Word::Include])?;
                self.set(part, Word::ColumnName, Some(name))?;
            }
            if let Some(filter) = &index.filter {
                let predicate = self.add(node, &[Word::FilterPredicate])?;
                self.set_value(predicate, filter)?;
            }
        }
        Ok(())
    }
}

/// Whether SQL is a plain number or string, which means the same in every database.
fn is_constant(sql: &str) -> bool {
    match sql
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        Some(inside) => !inside.replace("''", "").contains('\''),
        None => sql.parse().is_ok_and(f64::is_finite),
    }
}
