//! Writes the Biml model as SSIS packages and projects.

pub mod dataflow;
pub mod expression;
