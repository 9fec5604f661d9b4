//! A data flow as SSIS stores it, and the columns that reach each point of it.
//!
//! An output *creates* its columns. A *synchronous* output also passes on all that reach its
//! input; an *asynchronous* one hides them. An input lists only the columns that it uses.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::DataType;
use super::names::{NameIndex, Named};
use super::property::Property;
use crate::connection::Connection;

pub const FAIL: &str = "FailComponent";
pub const REDIRECT: &str = "RedirectRow";

pub struct Pipeline<'a> {
    pub ref_id: String,
    pub components: Vec<Component<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OutputId {
    pub component: usize,
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ColumnId {
    pub output: OutputId,
    pub index: usize,
}

#[derive(Default)]
pub struct Component<'a> {
    pub name: Cow<'a, str>,
    pub class_id: Cow<'a, str>,
    pub contact_info: Cow<'a, str>,
    pub description: &'a str,
    pub version: i64,
    pub pipeline_version: i64,
    pub locale: Option<u32>,
    pub uses_dispositions: bool,
    pub skips_validation: bool,
    pub properties: Vec<Property<'a>>,
    pub connections: Vec<(&'a str, Connection<'a>)>,
    pub inputs: Vec<Input<'a>>,
    pub outputs: Vec<Output<'a>>,
}

#[derive(Default)]
pub struct Input<'a> {
    pub name: Cow<'a, str>,
    pub description: &'a str,
    /// `None` for the spare input that the designer keeps.
    pub path: Option<Path>,
    pub has_side_effects: bool,
    pub handling: Handling<'a>,
    pub properties: Vec<Property<'a>>,
    pub columns: Vec<InputColumn<'a>>,
    pub external_columns: Vec<ExternalColumn<'a>>,
    positions: FxHashMap<ColumnId, usize>,
}

pub struct Path {
    pub name: String,
    pub from: OutputId,
}

#[derive(Default)]
pub struct Output<'a> {
    pub name: Cow<'a, str>,
    /// What an `OutputPathName` calls it.
    pub biml_name: &'a str,
    pub description: &'a str,
    pub synchronous_input: Option<usize>,
    pub exclusion_group: i64,
    pub is_error: bool,
    pub is_sorted: bool,
    pub is_spare: bool,
    pub is_deleted_with_path: bool,
    pub has_side_effects: bool,
    pub handling: Handling<'a>,
    pub properties: Vec<Property<'a>>,
    pub columns: Vec<OutputColumn<'a>>,
    pub external_columns: Vec<ExternalColumn<'a>>,
    /// Made on the first search, which comes after the component is complete.
    pub index: OnceCell<NameIndex>,
}

/// What becomes of a row that fails here. An empty disposition means that none can.
#[derive(Clone, Copy, Default)]
pub struct Handling<'a> {
    pub operation: &'a str,
    pub error: &'a str,
    pub truncation: &'a str,
}

pub struct InputColumn<'a> {
    pub source: ColumnId,
    pub alias: &'a str,
    pub description: &'a str,
    pub external: Option<usize>,
    pub is_written: bool,
    /// Whether a later column has the same name.
    pub is_hidden: bool,
    pub handling: Handling<'a>,
    pub properties: Vec<Property<'a>>,
}

pub struct OutputColumn<'a> {
    pub name: Cow<'a, str>,
    pub description: &'a str,
    pub data_type: DataType,
    /// 1 for the first key and so on; negative when descending.
    pub sort_key: i64,
    pub comparison_flags: i64,
    pub special_flags: i64,
    /// The output, and the position among its external columns.
    pub external: Option<(usize, usize)>,
    pub handling: Handling<'a>,
    pub properties: Vec<Property<'a>>,
}

/// A column of a table, a file or a command.
#[derive(Clone)]
pub struct ExternalColumn<'a> {
    pub name: Cow<'a, str>,
    pub data_type: DataType,
    pub filling: Filling,
    pub properties: Vec<Property<'a>>,
}

/// Who gives a table's column its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Filling {
    Optional,
    Required,
    Identity,
    Computed,
}

impl<'a> Handling<'a> {
    pub const fn both(operation: &'a str) -> Self {
        Self {
            operation,
            error: FAIL,
            truncation: FAIL,
        }
    }

    pub const fn errors(operation: &'a str) -> Self {
        Self {
            operation,
            error: FAIL,
            truncation: "",
        }
    }

    pub const fn truncations(operation: &'a str) -> Self {
        Self {
            operation,
            error: "",
            truncation: FAIL,
        }
    }
}

impl<'a> Component<'a> {
    /// Every place in it where a row can fail.
    pub fn handlings(&mut self) -> impl Iterator<Item = &mut Handling<'a>> {
        let inputs = self.inputs.iter_mut().flat_map(Input::handlings);
        inputs.chain(self.outputs.iter_mut().flat_map(Output::handlings))
    }
}

impl<'a> Input<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, path: Option<Path>) -> Self {
        Self {
            name: name.into(),
            path,
            ..Self::default()
        }
    }

    pub fn position(&self, source: ColumnId) -> Option<usize> {
        self.positions.get(&source).copied()
    }

    /// The input column for `source`, which is added on its first use.
    pub fn column(&mut self, source: ColumnId) -> &mut InputColumn<'a> {
        let position = *self.positions.entry(source).or_insert_with(|| {
            self.columns.push(InputColumn {
                source,
                alias: "",
                description: "",
                external: None,
                is_written: false,
                is_hidden: false,
                handling: Handling::default(),
                properties: Vec::new(),
            });
            self.columns.len() - 1
        });
        &mut self.columns[position]
    }

    pub fn handlings(&mut self) -> impl Iterator<Item = &mut Handling<'a>> {
        let columns = self.columns.iter_mut().map(|column| &mut column.handling);
        std::iter::once(&mut self.handling).chain(columns)
    }
}

impl<'a> Output<'a> {
    pub fn asynchronous(name: &'a str) -> Self {
        Self {
            name: name.into(),
            biml_name: name,
            ..Self::default()
        }
    }

    pub fn synchronous(name: &'a str) -> Self {
        Self {
            synchronous_input: Some(0),
            ..Self::asynchronous(name)
        }
    }

    /// One of several synchronous outputs, of which each row takes one.
    pub fn exclusive(name: &'a str) -> Self {
        Self {
            exclusion_group: 1,
            ..Self::synchronous(name)
        }
    }

    pub fn handlings(&mut self) -> impl Iterator<Item = &mut Handling<'a>> {
        let columns = self.columns.iter_mut().map(|column| &mut column.handling);
        std::iter::once(&mut self.handling).chain(columns)
    }

    pub fn name_index(&self) -> &NameIndex {
        self.index.get_or_init(|| NameIndex::new(&self.columns))
    }
}

impl<'a> OutputColumn<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, data_type: impl Into<DataType>) -> Self {
        Self {
            name: name.into(),
            description: "",
            data_type: data_type.into(),
            sort_key: 0,
            comparison_flags: 0,
            special_flags: 0,
            external: None,
            handling: Handling::default(),
            properties: Vec::new(),
        }
    }

    pub fn failing(self, handling: Handling<'a>) -> Self {
        Self { handling, ..self }
    }

    pub fn with(self, properties: impl Into<Vec<Property<'a>>>) -> Self {
        Self {
            properties: properties.into(),
            ..self
        }
    }
}

impl<'a> ExternalColumn<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, data_type: DataType) -> Self {
        Self {
            name: name.into(),
            data_type,
            filling: Filling::Optional,
            properties: Vec::new(),
        }
    }
}

impl Named for OutputColumn<'_> {
    fn name(&self) -> &str {
        &self.name
    }
}

impl Named for ExternalColumn<'_> {
    fn name(&self) -> &str {
        &self.name
    }
}

impl<'a> Index<OutputId> for Pipeline<'a> {
    type Output = Output<'a>;

    fn index(&self, id: OutputId) -> &Output<'a> {
        &self.components[id.component].outputs[id.index]
    }
}

impl<'a> IndexMut<OutputId> for Pipeline<'a> {
    fn index_mut(&mut self, id: OutputId) -> &mut Output<'a> {
        &mut self.components[id.component].outputs[id.index]
    }
}

impl<'a> Index<ColumnId> for Pipeline<'a> {
    type Output = OutputColumn<'a>;

    fn index(&self, id: ColumnId) -> &OutputColumn<'a> {
        &self[id.output].columns[id.index]
    }
}
