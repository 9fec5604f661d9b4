//! Runs BimlScript templates, in Rhai or C#, from a Rust program.

mod config;

pub use config::{Config, Redirect};
