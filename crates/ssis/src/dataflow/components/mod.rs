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
        "AdoNetDestination" => &ado_net::DESTINATION,
        "AdoNetSource" => &ado_net::SOURCE,
        "Aggregate" => &aggregate::CLASS,
        "Audit" => &audit::CLASS,
        "BalancedDataDistributor" => &multicast::DISTRIBUTOR,
        "Cache" => &cache::CLASS,
        "CharacterMap" => &character_map::CLASS,
        "ConditionalSplit" => &conditional_split::CLASS,
        "CopyColumn" => &copy_column::CLASS,
        "CustomComponent" => &custom::CLASS,
        "CustomComponentSource" => &custom::SOURCE,
        "DataConversion" => &data_conversion::CLASS,
        "DataReaderDestination" => &data_reader::CLASS,
        "DerivedColumns" => &derived_columns::CLASS,
        "ExcelDestination" => &ole_db::EXCEL_DESTINATION,
        "ExcelSource" => &ole_db::EXCEL_SOURCE,
        "ExportColumn" => &file_column::EXPORT,
        "FlatFileDestination" => &flat_file::DESTINATION,
        "FlatFileSource" => &flat_file::SOURCE,
        "ImportColumn" => &file_column::IMPORT,
        "Lookup" => &lookup::CLASS,
        "Merge" => &merge::CLASS,
        "MergeJoin" => &merge_join::CLASS,
        "Multicast" => &multicast::CLASS,
        "OdbcDestination" => &odbc::DESTINATION,
        "OdbcSource" => &odbc::SOURCE,
        "OleDbCommand" => &ole_db_command::CLASS,
        "OleDbDestination" => &ole_db::DESTINATION,
        "OleDbSource" => &ole_db::SOURCE,
        "PercentageSampling" => &sampling::PERCENTAGE,
        "Pivot" => &pivot::CLASS,
        "RawFileDestination" => &raw_file::DESTINATION,
        "RawFileSource" => &raw_file::SOURCE,
        "RecordsetDestination" => &recordset::CLASS,
        "RowCount" => &row_count::CLASS,
        "RowSampling" => &sampling::ROWS,
        "Scd" => &dimension::CLASS,
        "ScriptComponentDestination" | "ScriptComponentTransformation" => &script::CLASS,
        "ScriptComponentSource" => &script::SOURCE,
        "Sort" => &sort::CLASS,
        "UnionAll" => &union_all::CLASS,
        "Unpivot" => &unpivot::CLASS,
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
