//! Files held in memory.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::missing;
use crate::{Entry, Files, Result, path};

/// Files held in memory, alone or in front of others, as an editor's unsaved buffers are.
#[derive(Clone, Default)]
pub struct MemoryFiles {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
    behind: Option<Arc<dyn Files>>,
}

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// No files of its own yet: all that it lacks comes from `behind`.
    pub fn over(behind: Arc<dyn Files>) -> Self {
        Self {
            files: BTreeMap::new(),
            behind: Some(behind),
        }
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.files
            .insert(path::join(path.as_ref(), ""), content.as_ref().into());
    }

    /// [`MemoryFiles::insert`], for chaining.
    pub fn with(mut self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Self {
        self.insert(path, content);
        self
    }

    fn file(&self, path: &Path) -> Option<&[u8]> {
        self.files.get(&path::join(path, "")).map(AsRef::as_ref)
    }

    fn children(&self, folder: &Path) -> impl Iterator<Item = Entry> {
        let folder = path::join(folder, "");
        self.files
            .range(folder.clone()..)
            .map_while(move |(path, bytes)| {
                let mut below = path.strip_prefix(&folder).ok()?.iter();
                let name = Path::new(below.next()?);
                Some(Entry::new(name, below.next().is_some(), bytes.len() as u64))
            })
    }

    fn behind(&self) -> &dyn Files {
        self.behind.as_deref().unwrap_or(&Nothing)
    }
}

/// What lies behind files that stand alone.
struct Nothing;

impl Files for Nothing {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        Err(missing(path))
    }

    fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        Err(missing(folder))
    }
}

impl Files for MemoryFiles {
    fn resolve(&self, folder: &Path, written: &str) -> PathBuf {
        let path = self.behind().resolve(folder, written);
        if self.files.contains_key(&path) || matches!(self.behind().entry(&path), Ok(Some(_))) {
            return path;
        }
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        let wanted = folded(&path);
        self.files
            .keys()
            .find(|known| folded(known) == wanted)
            .cloned()
            .unwrap_or(path)
    }

    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        match self.file(path) {
            Some(bytes) => Ok(Box::new(bytes)),
            None => self.behind().open(path),
        }
    }

    fn entry(&self, path: &Path) -> Result<Option<Entry>> {
        if let Some(bytes) = self.file(path) {
            Ok(Some(Entry::new(path, false, bytes.len() as u64)))
        } else if self.children(path).next().is_some() {
            Ok(Some(Entry::new(path, true, 0)))
        } else {
            self.behind().entry(path)
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        let mut entries: Vec<Entry> = self.children(folder).collect();
        match self.behind().list(folder) {
            Ok(behind) => entries.extend(behind),
            Err(fault) if entries.is_empty() => return Err(fault),
            Err(_) => {}
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries)
    }

    fn on_disk(&self, path: &Path) -> Result<PathBuf> {
        self.behind().on_disk(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.behind().write(path, bytes)
    }

    fn create_folder(&self, path: &Path) -> Result<()> {
        self.behind().create_folder(path)
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.behind().remove(path)
    }
}
