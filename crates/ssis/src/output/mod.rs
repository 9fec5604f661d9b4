//! Where the files of a build go.

mod folder;
mod manifest;
pub(crate) mod name;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use bscript_source::Fault;

pub use folder::{Changes, Folder};

/// Takes the files of a build, from several threads. Paths are relative and use `/`.
pub trait Output: Sync {
    /// Takes a file that the build generated.
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Fault>;

    /// Takes a new version of a file that belongs to the user, who asked for it to be changed.
    fn amend(&self, path: &str, bytes: &[u8]) -> Result<(), Fault> {
        self.put(path, bytes)
    }

    /// The files of an earlier build that will be removed, unless they are still `put`.
    fn stale(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Keeps the files in memory.
#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<String, Vec<u8>>>);

impl Memory {
    /// The files by path.
    pub fn into_files(self) -> BTreeMap<String, Vec<u8>> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Output for Memory {
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Fault> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path.to_owned(), bytes.to_vec());
        Ok(())
    }
}
