//! XML into the model, and out again.

mod characters;
mod merge;
mod read;
mod scan;
mod write;

pub(crate) use characters::first_forbidden;
pub use read::Document;
