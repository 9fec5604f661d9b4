//! The kinds of component, one to a file, and the parts that several share.

mod ado_net;
mod aggregate;
mod audit;
mod cache;
mod character_map;
mod conditional_split;
mod copy_column;
mod custom;
mod data_conversion;
mod data_reader;
mod derived_columns;
mod dimension;
mod file_column;
mod flat_file;
mod lookup;
mod merge;
mod merge_join;
mod multicast;
mod odbc;
mod ole_db;
mod ole_db_command;
mod pivot;
mod raw_file;
mod recordset;
mod row_count;
mod sampling;
mod script;
mod sort;
mod union_all;
mod unpivot;

mod destination;
mod relation;
mod source;

use bscript_model::Word;
use bscript_source::{Code, Fault};

use super::builder::Builder;
use crate::element::Element;

/// The class of components that are written in .NET.
const MANAGED: &str = "Microsoft.ManagedComponentHost";

pub struct Class {
    /// Empty if the element gives it.
    pub id: &'static str,
    pub title: &'static str,
    pub version: i64,
    pub inputs: Inputs,
    pub build: fn(&mut Builder) -> Option<()>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Inputs {
    None,
    /// An `InputPath`, or else the component before it.
    One,
    /// `LeftInputPath` and `RightInputPath`.
    Pair,
    /// `InputPaths`.
    Listed,
}

pub fn class_of(component: Element) -> Option<&'static Class> {
    Some(match component.kind() {
        Word::AdoNetDestination => &ado_net::DESTINATION,
        Word::AdoNetSource => &ado_net::SOURCE,
        Word::Aggregate => &aggregate::CLASS,
        Word::Audit => &audit::CLASS,
        Word::BalancedDataDistributor => &multicast::DISTRIBUTOR,
        Word::Cache => &cache::CLASS,
        Word::CharacterMap => &character_map::CLASS,
        Word::ConditionalSplit => &conditional_split::CLASS,
        Word::CopyColumn => &copy_column::CLASS,
        Word::CustomComponent => &custom::CLASS,
        Word::CustomComponentSource => &custom::SOURCE,
        Word::DataConversion => &data_conversion::CLASS,
        Word::DataReaderDestination => &data_reader::CLASS,
        Word::DerivedColumns => &derived_columns::CLASS,
        Word::ExcelDestination => &ole_db::EXCEL_DESTINATION,
        Word::ExcelSource => &ole_db::EXCEL_SOURCE,
        Word::ExportColumn => &file_column::EXPORT,
        Word::FlatFileDestination => &flat_file::DESTINATION,
        Word::FlatFileSource => &flat_file::SOURCE,
        Word::ImportColumn => &file_column::IMPORT,
        Word::Lookup => &lookup::CLASS,
        Word::Merge => &merge::CLASS,
        Word::MergeJoin => &merge_join::CLASS,
        Word::Multicast => &multicast::CLASS,
        Word::OdbcDestination => &odbc::DESTINATION,
        Word::OdbcSource => &odbc::SOURCE,
        Word::OleDbCommand => &ole_db_command::CLASS,
        Word::OleDbDestination => &ole_db::DESTINATION,
        Word::OleDbSource => &ole_db::SOURCE,
        Word::PercentageSampling => &sampling::PERCENTAGE,
        Word::Pivot => &pivot::CLASS,
        Word::RawFileDestination => &raw_file::DESTINATION,
        Word::RawFileSource => &raw_file::SOURCE,
        Word::RecordsetDestination => &recordset::CLASS,
        Word::RowCount => &row_count::CLASS,
        Word::RowSampling => &sampling::ROWS,
        Word::Scd => &dimension::CLASS,
        Word::ScriptComponentDestination | Word::ScriptComponentTransformation => &script::CLASS,
        Word::ScriptComponentSource => &script::SOURCE,
        Word::Sort => &sort::CLASS,
        Word::UnionAll => &union_all::CLASS,
        Word::Unpivot => &unpivot::CLASS,
        other => {
            let fault = Fault::new(
                Code::CannotBuild,
                format!("bscript cannot write a `{other}`"),
            );
            return super::refuse_element(
                component,
                fault.hint("a `CustomComponent` can describe any component"),
            );
        }
    })
}

/// What nearly every component's file needs.
mod prelude {
    pub use bscript_model::Word;
    pub use bscript_source::{Code, Fault};

    pub use super::{Class, Inputs};
    pub(in crate::dataflow) use crate::dataflow::builder::Builder;
    pub(in crate::dataflow) use crate::dataflow::pipeline::{
        ExternalColumn, Handling, Output, OutputColumn,
    };
    pub(in crate::dataflow) use crate::dataflow::property::{Value, property};
    pub(in crate::dataflow) use crate::dataflow::{
        DataType, Kind, declared, mapping, refuse, refuse_element,
    };
    pub(in crate::dataflow) use crate::element::Element;
}
