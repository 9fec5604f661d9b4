//! Data flows.

mod data_type;

pub use data_type::{DataType, Facet, Kind};
