//! What follows from a table's columns and keys.

use bscript_source::limits;

use crate::reference::DEFAULT_SCHEMA;
use crate::sql::bracket;
use crate::{Kind, Node, Word};

/// The type of a column, as its attributes give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColumnType<'a> {
    /// A value of `DbType`, such as `String`.
    pub data_type: &'a str,
    /// `Length`; -1 means `max`.
    pub length: i64,
    /// `Precision`; 0 or less means that none is given.
    pub precision: i64,
    /// `Scale`; in a table, -1 means that none is given.
    pub scale: i64,
    /// `CodePage`; 0 means that none is given.
    pub code_page: i64,
    /// `CustomType`, or nothing.
    pub custom: &'a str,
}

/// A foreign key.
#[derive(Clone, Debug)]
pub struct ForeignKey<'a> {
    /// The table referred to.
    pub table: Node<'a>,
    /// Each column that refers, and the column that it refers to.
    pub columns: Vec<(Node<'a>, Node<'a>)>,
}

/// For tables.
impl<'a> Node<'a> {
    /// `[schema].[table]`.
    pub fn schema_qualified_name(self) -> String {
        match self.schema_name().filter(|name| *name != DEFAULT_SCHEMA) {
            Some(schema) => format!("{}.{}", bracket(schema), bracket(self.name())),
            None => bracket(self.name()),
        }
    }

    /// The items of a list, after those that a `CloneTable` copies into it.
    pub fn items_with_cloned(self, list: Word) -> Vec<Self> {
        if self.kind() != Kind::TableClone {
            return self.items(list).collect();
        }
        let copies = |table: Self| match list {
            Word::Columns => true,
            Word::Keys => table.flag(Word::CloneKeys),
            Word::Indexes => table.flag(Word::CloneIndexes),
            Word::Sources => table.flag(Word::CloneStaticSources),
            _ => false,
        };
        let mut tables = vec![self];
        for original in self.originals() {
            if !tables.last().is_some_and(|&clone| copies(clone)) {
                break;
            }
            tables.push(original);
        }
        tables
            .into_iter()
            .rev()
            .flat_map(|table| table.items(list))
            .collect()
    }

    /// Its columns, with those that a `CloneTable` copies.
    pub fn columns(self) -> Vec<Self> {
        self.items_with_cloned(Word::Columns)
    }

    /// Whether one of its [columns](Self::columns) allows NULL in this table.
    pub fn allows_null(self, column: Self) -> bool {
        let clones = [self].into_iter().chain(self.originals());
        let mut copiers = clones.take_while(|&table| Some(table) != column.parent());
        column.flag(Word::IsNullable) || copiers.any(|table| table.flag(Word::NullClonedColumns))
    }

    /// Its `PrimaryKey`, or else its `Identity` key.
    pub fn primary_key(self) -> Option<Self> {
        let keys = self.items_with_cloned(Word::Keys);
        let first = |kind| keys.iter().copied().find(|key| key.kind() == kind);
        first(Kind::TablePrimaryKey).or_else(|| first(Kind::TableIdentity))
    }

    /// The key that a `TableReference` refers to: the primary key, or else a unique one.
    pub fn preferred_key(self) -> Option<Self> {
        self.primary_key()
            .or_else(|| self.items_with_cloned(Word::Keys).first().copied())
    }

    /// The foreign keys that its own columns declare, as far as they resolve.
    pub fn foreign_keys(self) -> Vec<ForeignKey<'a>> {
        let group = |column: Self| column.get(Word::MultipleColumnTableReferenceGroupName);
        let mut keys: Vec<ForeignKey> = Vec::new();
        for column in self.items(Word::Columns) {
            let (Some(table), Some(target)) = (column.foreign_table(), column.foreign_column())
            else {
                continue;
            };
            let shared = group(column).and_then(|name| {
                keys.iter_mut()
                    .find(|key| group(key.columns[0].0) == Some(name))
            });
            match shared {
                Some(key) => key.columns.push((column, target)),
                None => keys.push(ForeignKey {
                    table,
                    columns: vec![(column, target)],
                }),
            }
        }
        keys
    }
}

/// For keys and indexes.
impl<'a> Node<'a> {
    /// The table columns that it is made of.
    pub fn key_columns(self) -> impl Iterator<Item = Self> + use<'a> {
        self.items(Word::Columns)
            .filter_map(|part| part.reference(Word::ColumnName))
    }

    /// Whether this column is part of it.
    pub fn has_key_column(self, column: Self) -> bool {
        self.key_columns().any(|part| part == column)
    }
}

/// For columns.
impl<'a> Node<'a> {
    /// The table that its foreign key refers to.
    pub fn foreign_table(self) -> Option<Self> {
        match self.kind() {
            Kind::TableColumnTableReference => self.reference(Word::TableName),
            Kind::MultipleColumnTableReference => self.foreign_column()?.parent(),
            _ => None,
        }
    }

    /// The column that its foreign key refers to.
    pub fn foreign_column(self) -> Option<Self> {
        match self.kind() {
            Kind::TableColumnTableReference => {
                let key = self.foreign_table()?.preferred_key();
                key.filter(|key| key.items(Word::Columns).len() == 1)?
                    .key_columns()
                    .next()
            }
            Kind::MultipleColumnTableReference => self.reference(Word::ForeignColumnName),
            _ => None,
        }
    }

    /// The column whose attributes give its type: the end of its chain of foreign keys.
    pub fn type_source(self) -> Self {
        // The chain can be a circle, which `check` reports.
        let chain = std::iter::successors(Some(self), |column| column.foreign_column());
        chain.take(limits::XML_NESTING).last().unwrap_or(self)
    }

    /// Its type. This serves the columns of flat files and data flows too.
    pub fn column_type(self) -> ColumnType<'a> {
        let source = self.type_source();
        ColumnType {
            data_type: source.text(Word::DataType),
            length: source.integer(Word::Length),
            precision: source.integer(Word::Precision),
            scale: source.integer(Word::Scale),
            code_page: source.integer(Word::CodePage),
            custom: source.text(Word::CustomType),
        }
    }

    /// Its seed and increment, if it is an identity by its attributes or by an `Identity` key.
    pub fn identity(self) -> Option<(i64, i64)> {
        self.identity_in(self.parent().unwrap_or(self))
    }

    /// The same in a table that may be a clone of its own. SQL Server has no identity that allows
    /// NULL, so a clone that allows NULL everywhere copies none.
    pub fn identity_in(self, table: Self) -> Option<(i64, i64)> {
        if table.kind() == Kind::TableClone
            && self.parent() != Some(table)
            && table.allows_null(self)
        {
            return None;
        }
        match self
            .written(Word::IdentityIncrement)
            .map(|_| self.integer(Word::IdentityIncrement))
        {
            Some(increment) if increment != 0 => {
                Some((self.integer(Word::IdentitySeed), increment))
            }
            _ => {
                let mut keys = table.items_with_cloned(Word::Keys).into_iter();
                let key = keys.find(|key| {
                    key.kind() == Kind::TableIdentity && key.key_columns().next() == Some(self)
                })?;
                Some((key.integer(Word::Seed), key.integer(Word::Increment)))
            }
        }
    }

    /// Whether the database computes it.
    pub fn is_computed(self) -> bool {
        self.kind() == Kind::TableHashedKeyColumn
            || self.get(Word::Computed).is_some_and(|sql| !sql.is_empty())
    }

    /// Whether an `INSERT` or `UPDATE` may give it a value.
    pub fn is_assignable(self) -> bool {
        self.is_assignable_in(self.parent().unwrap_or(self))
    }

    /// The same in a table that may be a clone of its own.
    pub fn is_assignable_in(self, table: Self) -> bool {
        let custom = self.text(Word::CustomType);
        let is_row_version = ["rowversion", "timestamp"]
            .iter()
            .any(|name| custom.eq_ignore_ascii_case(name));
        self.identity_in(table).is_none()
            && !self.is_computed()
            && !self.flag(Word::ReadOnly)
            && !is_row_version
    }
}
