//! `Columns` lists: which columns a component takes, under what names, and whether they fit.

use std::borrow::Cow;

use bscript_model::Word;
use bscript_source::{Code, Fault};
use rustc_hash::FxHashSet;

use super::names::NameIndex;
use super::pipeline::{ColumnId, ExternalColumn, OutputColumn, OutputId, Pipeline};
use super::stream::Stream;
use super::{DataType, refuse};
use crate::element::Element;

/// A column that a component takes.
pub struct Taken<'a> {
    pub id: ColumnId,
    /// Its name from here on.
    pub name: Cow<'a, str>,
    /// The `Column` that lists it.
    pub listed: Option<Element<'a>>,
}

pub fn missing(stream: Stream, name: &str) -> Fault {
    Fault::new(
        Code::BadMapping,
        format!("`{stream}` has no column `{name}`"),
    )
    .suggest(name, stream.names())
}

/// The column of the stream that an attribute names.
pub fn column(stream: Stream, at: Element, attribute: Word) -> Option<ColumnId> {
    let name = at.text(attribute);
    stream
        .find(name)
        .or_else(|| refuse(at, attribute, missing(stream, name)))
}

/// `TargetColumn`, or else the source's name.
pub fn target_name<'a>(mapping: Element<'a>, source: &Cow<'a, str>) -> Cow<'a, str> {
    mapping
        .given(Word::TargetColumn)
        .filter(|name| !name.is_empty())
        .map_or_else(|| source.clone(), Cow::from)
}

/// The items of a list that `IsUsed` does not switch off.
pub fn used<'a>(owner: Element<'a>, list: Word) -> impl Iterator<Item = Element<'a>> {
    owner.items(list).filter(|&mapping| is_used(mapping))
}

pub fn is_used(mapping: Element) -> bool {
    let is_used = mapping.flag(Word::IsUsed);
    if !is_used {
        mapping.skip();
    }
    is_used
}

/// The columns that `owner` lists under `Columns`, then, if `others`, the rest of the stream.
pub fn take<'a>(
    stream: Stream<'_, 'a>,
    owner: Element<'a>,
    others: bool,
) -> Option<Vec<Taken<'a>>> {
    let pipeline = stream.pipeline;
    let (mut taken, mut listed, mut used) =
        (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for mapping in owner.items(Word::Columns) {
        let id = column(stream, mapping, Word::SourceColumn)?;
        listed.insert(id);
        if is_used(mapping) {
            if !used.insert(id) {
                return refuse_second_use(mapping, &pipeline[id].name);
            }
            taken.push(Taken {
                id,
                name: target_name(mapping, &pipeline[id].name),
                listed: Some(mapping),
            });
        }
    }
    if others {
        // A column that is renamed takes the place of one that had its new name.
        let names: FxHashSet<_> = taken.iter().map(|column| column.name.clone()).collect();
        let rest = stream
            .columns()
            .into_iter()
            .filter(|id| !listed.contains(id) && !names.contains(&pipeline[*id].name));
        taken.extend(rest.map(|id| Taken {
            id,
            name: pipeline[id].name.clone(),
            listed: None,
        }));
    }
    Some(taken)
}

pub fn refuse_second_use<T>(mapping: Element, name: &str) -> Option<T> {
    let fault = Fault::new(
        Code::BadMapping,
        format!("SSIS lets a component use `{name}` only once"),
    );
    refuse(
        mapping,
        Word::SourceColumn,
        fault.hint("make a copy of it first, with `CopyColumn` or `DerivedColumns`"),
    )
}

/// The columns of a table, file or query, found by name.
pub struct Externals<'a> {
    pub columns: Vec<ExternalColumn<'a>>,
    /// What messages call their owner.
    pub owner: String,
    index: NameIndex,
}

impl<'a> Externals<'a> {
    pub fn new(columns: Vec<ExternalColumn<'a>>, owner: String, at: Element) -> Option<Self> {
        let index = NameIndex::new(&columns);
        let problem = if columns.is_empty() {
            "has no columns".to_owned()
        } else if let Some(position) = columns.iter().position(|column| column.name.is_empty()) {
            format!("gives no name to its column {}", position + 1)
        } else if let Some(position) = index.repeated(&columns) {
            format!("has two columns named `{}`", columns[position].name)
        } else if let Some((column, problem)) = columns
            .iter()
            .find_map(|column| Some((column, column.data_type.problem()?)))
        {
            format!("has a column `{}` that {problem}", column.name)
        } else {
            return Some(Self {
                columns,
                owner,
                index,
            });
        };
        super::refuse_element(
            at,
            Fault::new(Code::BadMapping, format!("{owner} {problem}")),
        )
    }

    /// The columns of a flat or raw file format.
    pub fn of_file(format: Element<'a>) -> Option<Self> {
        let is_flat = format.kind() == Word::FlatFileFormat;
        let columns = format.items(Word::Columns).map(|column| {
            let data_type = if is_flat {
                DataType::of_file_column(column, format)
            } else {
                DataType::of_column(column)
            };
            Some(ExternalColumn::new(column.name(), data_type?))
        });
        Self::new(
            columns.collect::<Option<_>>()?,
            format!("the format `{}`", format.name()),
            format,
        )
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.index.find(&self.columns, name)
    }

    /// The position of `name`, which an attribute of `at` gives or implies.
    pub fn require(&self, name: &str, at: Element, attribute: Word) -> Option<usize> {
        self.find(name).or_else(|| {
            let fault = Fault::new(
                Code::BadMapping,
                format!("{} has no column `{name}`", self.owner),
            );
            refuse(
                at,
                attribute,
                fault.suggest(name, self.columns.iter().map(|column| &column.name)),
            )
        })
    }
}

/// The source has no name if it is computed.
pub fn warn_of_truncation(
    at: Element,
    (source, from): (Option<&str>, DataType),
    (target, to): (&str, DataType),
) {
    if from.is_longer_than(to) {
        let what = source.map_or_else(|| "the value".to_owned(), |name| format!("`{name}`"));
        let target = counterpart(source.unwrap_or_default(), target);
        at.warn(Fault::new(
            Code::Truncation,
            format!("{what} is {from} and may not fit {target}, which is {to}"),
        ));
    }
}

/// What a message calls the second of two columns, which often have one name.
fn counterpart(first: &str, second: &str) -> String {
    if first == second {
        "its counterpart".to_owned()
    } else {
        format!("`{second}`")
    }
}

/// The fault of two columns that SSIS needs to be of one type.
pub fn mismatch(left: (&str, DataType), right: (&str, DataType), rule: &str) -> Fault {
    let message = format!(
        "`{}` is {} and {} is {}, but {rule}",
        left.0,
        left.1,
        counterpart(left.0, right.0),
        right.1
    );
    Fault::new(Code::ColumnType, message)
        .hint("convert one of them with a `DataConversion`, or with a `CAST` in the query")
}

/// Checks two columns that are compared for equality.
pub fn check_key(left: &OutputColumn, right: (&str, DataType), at: Element) -> Option<()> {
    let fault = if left.data_type.kind != right.1.kind {
        mismatch(
            (&left.name, left.data_type),
            right,
            "SSIS compares only columns of one type",
        )
    } else if right.1.kind.is_long() {
        Fault::new(
            Code::ColumnType,
            format!(
                "`{}` is {}, which SSIS cannot compare",
                left.name, left.data_type
            ),
        )
    } else {
        return Some(());
    };
    super::refuse_element(at, fault)
}

/// Marks the output where a merge's input starts as sorted, if its `Columns` say that it is.
pub fn declare_order(pipeline: &mut Pipeline, from: OutputId, path: Element) -> Option<()> {
    let stream = Stream { pipeline, from };
    let origin = stream.origin();
    let mut keys = Vec::new();
    for mapping in path
        .items(Word::Columns)
        .filter(|mapping| mapping.number(Word::SortKeyPosition) != 0)
    {
        let (id, position) = (
            column(stream, mapping, Word::SourceColumn)?,
            mapping.number(Word::SortKeyPosition),
        );
        let is_source = pipeline.components[origin.component].inputs.is_empty();
        let may_declare = is_source && id.output == origin && !pipeline[origin].is_sorted;
        if !may_declare && pipeline[id].sort_key != position {
            let message = format!(
                "`{}` is not sort key {position} of `{stream}`",
                pipeline[id].name
            );
            return refuse(
                mapping,
                Word::SortKeyPosition,
                Fault::new(Code::UnsortedInput, message),
            );
        }
        keys.push((id.index, position));
    }
    for (index, position) in keys {
        pipeline[origin].is_sorted = true;
        pipeline[origin].columns[index].sort_key = position;
    }
    Some(())
}
