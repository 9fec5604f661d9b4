//! Runs BimlScript templates, in Rhai or C#, from a Rust program.
