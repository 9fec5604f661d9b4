//! Writes the Biml model as SSIS packages and projects, in package format 8.
//!
//! A [`Build`] hands its files to an [`Output`]: a [`Folder`] on the disk, or [`Memory`]. The same
//! model always gives the same bytes. [`graph`] draws a package instead.

mod build;
mod configuration;
mod connection;
mod context;
mod control;
mod dataflow;
mod element;
mod expression;
mod graph;
mod id;
mod job;
mod ledger;
mod markup;
mod options;
mod order;
mod output;
mod package;
mod parameter;
mod pool;
mod project;
mod scope;
mod script;
mod secret;
mod setting;
mod task;
mod value;
mod xml;

pub use build::Build;
pub use graph::graph;
pub use options::{Deployment, Options, Target};
pub use output::{Changes, Folder, Memory, Output};
pub use project::ExistingProject;
