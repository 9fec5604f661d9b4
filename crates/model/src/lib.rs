//! The Biml model: the documents that templates wrote, joined into one tree of typed nodes.
//!
//! [`Model::read`] adds a document, [`Model::edit`] lets scripts change nodes, and a [`Node`] reads
//! one. A shared model cannot change and is `Sync`. Every node and attribute knows the template
//! text that wrote it.

#![warn(missing_docs)]

mod arena;
mod check;
mod edit;
mod import;
mod list;
mod names;
mod node;
mod reference;
pub mod sql;
mod table;
pub mod vocabulary;
mod xml;

pub use arena::{Model, NodeId};
pub use check::{Diagnostics, check};
pub use edit::Editor;
pub use import::Imported;
pub use list::Nodes;
pub use names::ssis_safe;
pub use node::{Attribute, Node};
pub use reference::{Output, SYSTEM_VARIABLES, Target, Unresolved, home};
pub use table::{ColumnType, ForeignKey};
pub use vocabulary::{Kind, Word};
pub use xml::Document;
