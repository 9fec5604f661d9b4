//! The tables of a database, in Biml's terms.

use serde::{Deserialize, Serialize};

macro_rules! data_types {
    ($($name:ident)*) => {
        /// A column's type, as .NET's `DbType` and Biml's `DataType` attribute name it.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum DataType {
            /// A type that Biml has no name for.
            #[default]
            Object,
            $(#[doc = concat!("`DbType.", stringify!($name), "`.")] $name,)*
        }

        impl DataType {
            /// The name that Biml writes.
            pub fn name(self) -> &'static str {
                match self {
                    Self::Object => "Object",
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

data_types! {
    AnsiString AnsiStringFixedLength Binary Boolean Byte Currency Date DateTime DateTime2
    DateTimeOffset Decimal Double Guid Int16 Int32 Int64 Single String StringFixedLength Time Xml
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A table or a view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    /// The schema that holds it: `main` in SQLite.
    pub schema: String,
    /// Its own name.
    pub name: String,
    /// Whether it is a view.
    #[serde(skip_serializing_if = "is_default")]
    pub is_view: bool,
    /// Its columns, in order.
    pub columns: Vec<Column>,
    /// Its primary key, unique keys and indexes, in that order and then by name.
    #[serde(skip_serializing_if = "is_default")]
    pub indexes: Vec<Index>,
    /// Its foreign keys, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub foreign_keys: Vec<ForeignKey>,
    /// Its check constraints, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub checks: Vec<Check>,
}

/// A column of a table, or of a query's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// The Biml type that holds its values.
    pub data_type: DataType,
    /// The type in the database's own words, without a size: `nvarchar`, `geography`, `int4`.
    pub native_type: String,
    /// Characters of text or bytes of binary data; -1 for no limit.
    #[serde(skip_serializing_if = "is_default")]
    pub length: Option<i32>,
    /// The digits of a decimal.
    #[serde(skip_serializing_if = "is_default")]
    pub precision: Option<i32>,
    /// The digits after the point, of a decimal or of a time's seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<i32>,
    /// The code page of text that is not Unicode.
    #[serde(skip_serializing_if = "is_default")]
    pub code_page: Option<i32>,
    /// Whether it can hold NULL.
    #[serde(skip_serializing_if = "is_default")]
    pub is_nullable: bool,
    /// How the database numbers new rows in it.
    #[serde(skip_serializing_if = "is_default")]
    pub identity: Option<Identity>,
    /// Its default, in the database's SQL.
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<String>,
    /// The expression that computes it, in the database's SQL.
    #[serde(skip_serializing_if = "is_default")]
    pub computed: Option<String>,
}

/// The numbering of an identity column.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The first number.
    pub seed: i64,
    /// The step.
    pub increment: i64,
}

/// What an [`Index`] stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum IndexKind {
    /// The primary key.
    PrimaryKey,
    /// A unique constraint.
    UniqueKey,
    /// An index that is no constraint.
    #[default]
    Index,
}

/// A key or an index.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Index {
    /// Its name.
    pub name: String,
    /// Whether it is a key.
    pub kind: IndexKind,
    /// Whether no two rows may agree in its columns.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unique: bool,
    /// Whether the table is stored in its order.
    #[serde(skip_serializing_if = "is_default")]
    pub is_clustered: bool,
    /// The columns that it sorts by.
    pub columns: Vec<IndexColumn>,
    /// The columns that it only carries.
    #[serde(skip_serializing_if = "is_default")]
    pub included: Vec<String>,
    /// The condition of a filtered index, in the database's SQL.
    #[serde(skip_serializing_if = "is_default")]
    pub filter: Option<String>,
}

/// A column that an [`Index`] sorts by.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IndexColumn {
    /// The column's name.
    pub name: String,
    /// Whether it sorts from high to low.
    #[serde(skip_serializing_if = "is_default")]
    pub is_descending: bool,
}

/// A reference from one table to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForeignKey {
    /// The constraint's name.
    pub name: String,
    /// The columns that refer.
    pub columns: Vec<String>,
    /// The schema of the table referred to.
    pub foreign_schema: String,
    /// The table referred to.
    pub foreign_table: String,
    /// The columns referred to, in the order of `columns`.
    pub foreign_columns: Vec<String>,
}

/// A check constraint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// Its name.
    pub name: String,
    /// Its condition, in the database's SQL.
    pub condition: String,
}

/// Which tables to import.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SchemaFilter {
    /// The schemas to look in.
    #[serde(skip_serializing_if = "is_default")]
    pub schemas: NameFilter,
    /// The tables and views to take.
    #[serde(skip_serializing_if = "is_default")]
    pub tables: NameFilter,
}

impl SchemaFilter {
    /// Whether the table is wanted.
    pub fn matches(&self, schema: &str, table: &str) -> bool {
        self.schemas.matches(schema) && self.tables.matches(table)
    }
}

/// A choice of names. Letter case does not count.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NameFilter {
    /// Every name.
    #[default]
    All,
    /// These names.
    Names(Vec<String>),
    /// Names that match one of these patterns: `%` or `*` is any text, `_` or `?` one character.
    Like(Vec<String>),
    /// Like `Like`, but `%` and `_` are themselves.
    Glob(Vec<String>),
}

impl NameFilter {
    /// Whether the name is wanted.
    pub fn matches(&self, name: &str) -> bool {
        let folded =
            |text: &'_ str| -> Vec<char> { text.chars().flat_map(char::to_lowercase).collect() };
        match self {
            Self::All => true,
            Self::Names(names) => names.iter().any(|wanted| folded(wanted) == folded(name)),
            Self::Like(patterns) | Self::Glob(patterns) => {
                let is_sql = matches!(self, Self::Like(_));
                patterns
                    .iter()
                    .any(|like| is_like(&folded(name), &folded(like), is_sql))
            }
        }
    }
}

fn is_like(name: &[char], pattern: &[char], is_sql: bool) -> bool {
    // `reached[n]`: the pattern so far can match the first `n` characters.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for &wanted in pattern {
        if wanted == '*' || (is_sql && wanted == '%') {
            (0..name.len()).for_each(|n| reached[n + 1] |= reached[n]);
        } else {
            for n in (0..name.len()).rev() {
                reached[n + 1] =
                    reached[n] && (wanted == '?' || (is_sql && wanted == '_') || wanted == name[n]);
            }
            reached[0] = false;
        }
    }
    reached[name.len()]
}
