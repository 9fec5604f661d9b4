//! Runs BimlScript templates, in Rhai or C#, from a Rust program.
//!
//! ```
//! let engine = bscript::Engine::new();
//! let template = engine.compile_text(
//!     r#"<#@ property name="names" #><# for name in names { #><Table Name="<#= name #>"/><# } #>"#,
//! )?;
//! let xml = template.render(&serde_json::json!({ "names": ["Order", "R&D"] }))?;
//! assert_eq!(xml, r#"<Table Name="Order"/><Table Name="R&amp;D"/>"#);
//! # Ok::<(), bscript::Error>(())
//! ```
//!
//! An [`Engine`] compiles a [`Template`] once; any thread may then render it. Its scripts reach no
//! file, database or environment variable until a [`Host`] grants one. A [`Project`] runs several
//! files in order, as the `bscript` command does, and gives their merged and checked model.

#![deny(missing_docs)]

mod build;
mod config;
mod csharp;
mod data;
mod engine;
mod error;
mod project;

pub use bscript_host::{Disk, write_atomically};
pub use bscript_metadata::{Files, Host, MemoryFiles};
pub use bscript_runtime::Function;
pub use bscript_source::{
    Code, Diagnostic, Fault, FileId, Format, Label, Location, Severity, SourceFile, Sources, Span,
    limits, nearest, redact, report,
};
pub use bscript_syntax::Language;
pub use build::Built;
pub use config::{Config, Redirect};
pub use data::Data;
pub use engine::{Engine, EngineBuilder, Rendered, Template};
pub use error::Error;
pub use project::{Expansion, Outcome, Project};
pub use {
    bscript_host as host, bscript_metadata as metadata, bscript_model as model,
    bscript_ssis as ssis, bscript_syntax as syntax,
};

/// The functions of the Rhai library, in tables that each have a heading.
pub fn library() -> &'static [(&'static str, &'static [Function])] {
    bscript_runtime::Library::sections()
}

/// What else scripts can name, for editors: the members of nodes, and the types that C# has.
pub mod api {
    pub use bscript_dotnet::api as csharp;
    pub use bscript_runtime::nodes::{LIST_METHODS, Property, PropertyType, properties};
}
