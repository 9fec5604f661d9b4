//! Files, places in them, and what bscript has to say about those places.
//!
//! Two maps carry a place through the pipeline: [`Generated`] leads from generated Rhai back to
//! the template, and [`OutputMap`] from rendered text back to the template.

mod code;
mod diagnostic;
mod file;
mod generated;
pub mod limits;
mod output_map;
mod report;
mod secrets;
mod suggest;

pub use code::Code;
pub use diagnostic::{Diagnostic, Fault, Label, Origin, Severity, Step, StepKind, Trace};
pub use file::{FileId, Location, SourceFile, Sources, Span};
pub use generated::Generated;
pub use output_map::{OutputMap, Site};
pub use report::{Format, report};
pub use secrets::redact;
pub use suggest::nearest;
