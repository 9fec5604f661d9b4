//! Parses C# and lowers it to Rhai.
