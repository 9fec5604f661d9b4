//! The disk, as far as it is granted.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use bscript_metadata::files::{io_fault, missing, not_granted, read_limited, write_refused};
use bscript_metadata::{Entry, Files, Result, path};
use bscript_source::{Code, Fault};

use crate::write_atomically;

/// Whether the system itself finds a file under any spelling.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// The disk. It finds paths that were written for Windows: with backslashes, in another letter
/// case, or on a drive that is [mapped](Disk::map_path) elsewhere.
///
/// A granted folder cannot be left by `..` or through a link.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    reads_everywhere: bool,
    readable: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    mapped: Vec<(PathBuf, PathBuf)>,
}

impl Disk {
    /// Grants nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Grants reading all that the process can read.
    pub fn everywhere() -> Self {
        Self {
            reads_everywhere: true,
            ..Self::default()
        }
    }

    /// Grants reading under a folder.
    pub fn allow_read(mut self, folder: impl AsRef<Path>) -> Self {
        self.readable.extend(real_path(folder.as_ref()));
        self
    }

    /// Grants reading and writing under a folder, which need not exist yet.
    pub fn allow_write(mut self, folder: impl AsRef<Path>) -> Self {
        self.writable.extend(real_path(folder.as_ref()));
        self.allow_read(folder)
    }

    /// Uses `to` wherever a script names the folder or file `from`. This grants nothing.
    pub fn map_path(mut self, from: &str, to: impl AsRef<Path>) -> Self {
        self.mapped
            .push((path::join(Path::new(""), from), path::join(to.as_ref(), "")));
        self.mapped
            .sort_by_key(|(from, _)| from.components().count());
        self
    }

    /// The longest mapped folder that holds the path decides.
    fn apply_mapping(&self, path: &Path) -> Option<PathBuf> {
        self.mapped.iter().rev().find_map(|(from, to)| {
            let mut rest = path.iter();
            let is_inside = from
                .iter()
                .all(|name| rest.next().is_some_and(|own| is_same_name(own, name)));
            let is_mapped_already = to.starts_with(from) && path.starts_with(to);
            (is_inside && !is_mapped_already).then(|| to.iter().chain(rest).collect())
        })
    }

    /// The path with each name that is not on the disk replaced by the one that differs in case only.
    fn match_case(&self, path: &Path) -> PathBuf {
        let mut found = PathBuf::new();
        for component in path.components() {
            let other = match component {
                Component::Normal(name) if !found.join(name).exists() => {
                    self.only_match(&found, name)
                }
                _ => None,
            };
            found.push(other.as_deref().unwrap_or(component.as_os_str()));
        }
        found
    }

    fn only_match(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let entries = fs::read_dir(self.for_reading(folder).ok()?).ok()?;
        let mut matches = entries
            .flatten()
            .map(|entry| entry.file_name())
            .filter(|own| is_same_name(own, name));
        matches.next().filter(|_| matches.next().is_none())
    }

    fn for_reading(&self, path: &Path) -> Result<PathBuf> {
        if self.reads_everywhere {
            return Ok(or_current(path).to_owned());
        }
        inside(&self.readable, path).ok_or_else(|| not_granted("read", path))
    }

    fn for_writing(&self, path: &Path) -> Result<PathBuf> {
        match inside(&self.writable, path) {
            Some(real) if !is_on_foreign_drive(path) => Ok(real),
            _ => Err(with_mapping_hint(write_refused(path), path)),
        }
    }
}

impl Files for Disk {
    fn resolve(&self, folder: &Path, written: &str) -> PathBuf {
        let path = path::join(folder, written);
        let path = self.apply_mapping(&path).unwrap_or(path);
        match path.exists() {
            true if IGNORES_CASE && self.for_reading(&path).is_ok() => as_on_disk(path),
            true => path,
            false => self.match_case(&path),
        }
    }

    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        let file = fs::File::open(self.on_disk(path)?).map_err(|error| read_fault(path, &error))?;
        Ok(Box::new(file))
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let size = self.entry(path)?.map_or(0, |entry| entry.size);
        read_limited(path, self.open(path)?, size)
    }

    fn entry(&self, path: &Path) -> Result<Option<Entry>> {
        match fs::metadata(self.for_reading(path)?).map_err(|error| read_fault(path, &error)) {
            Ok(found) => Ok(Some(Entry::new(path, found.is_dir(), found.len()))),
            Err(fault) if fault.code == Code::MissingFile => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        let fault = |error| read_fault(folder, &error);
        let mut entries = Vec::new();
        for child in fs::read_dir(self.for_reading(folder)?).map_err(fault)? {
            // A link that leads nowhere, or out of the granted folders, is not there for the script.
            entries.extend(
                self.entry(&folder.join(child.map_err(fault)?.file_name()))
                    .ok()
                    .flatten(),
            );
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn on_disk(&self, path: &Path) -> Result<PathBuf> {
        let real = self.for_reading(path)?;
        match fs::metadata(&real) {
            Ok(found) if found.is_dir() => {
                Err(read_fault(path, &io::ErrorKind::IsADirectory.into()))
            }
            Ok(_) => Ok(real),
            Err(error) => {
                let mut fault = read_fault(path, &error);
                let siblings = path
                    .parent()
                    .and_then(|folder| self.list(folder).ok())
                    .unwrap_or_default();
                if fault.code == Code::MissingFile {
                    fault = fault.suggest(
                        &Entry::new(path, false, 0).name,
                        siblings.iter().map(|entry| &entry.name),
                    );
                }
                Err(fault)
            }
        }
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let real = self.for_writing(path)?;
        for granted in self
            .writable
            .iter()
            .filter(|granted| real.starts_with(granted) && real != **granted)
        {
            self.create_folder(granted)?;
        }
        write_atomically(&real, |file| file.write_all(bytes))
    }

    fn append(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let file = fs::File::options()
            .append(true)
            .open(self.for_writing(path)?);
        file.and_then(|mut file| file.write_all(bytes))
            .map_err(|error| io_fault("write", path, &error))
    }

    fn create_folder(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(self.for_writing(path)?)
            .map_err(|error| io_fault("create", path, &error))
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.for_writing(path)?;
        // The path as given, so that a link goes and not what it leads to.
        let removed = if path.is_dir() && !path.is_symlink() {
            fs::remove_dir(path)
        } else {
            self.for_writing(path.parent().unwrap_or(path))?;
            fs::remove_file(path)
        };
        removed.map_err(|error| io_fault("delete", path, &error))
    }
}

/// The path with its names in the disk's own letter case, so that one file has one path.
fn as_on_disk(path: PathBuf) -> PathBuf {
    let Ok(real) = dunce::canonicalize(&path) else {
        return path;
    };
    let mut names: Vec<_> = path.iter().collect();
    for (name, own) in names.iter_mut().rev().zip(real.iter().rev()) {
        if is_same_name(name, own) {
            *name = own;
        }
    }
    names.into_iter().collect()
}

fn is_same_name(a: &OsStr, b: &OsStr) -> bool {
    a.to_string_lossy().to_lowercase() == b.to_string_lossy().to_lowercase()
}

fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

/// The real path, if it lies in one of the folders.
fn inside(folders: &[PathBuf], path: &Path) -> Option<PathBuf> {
    real_path(path).filter(|real| folders.iter().any(|folder| real.starts_with(folder)))
}

/// The absolute path with every link followed. Its last names need not exist, but a link that leads
/// nowhere has no real path.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(or_current(path)).ok()?;
    let existing = path
        .ancestors()
        .find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let mut real = dunce::canonicalize(existing).ok()?;
    real.extend(rest);
    rest.components()
        .all(|name| matches!(name, Component::Normal(_)))
        .then_some(real)
}

fn is_on_foreign_drive(path: &Path) -> bool {
    !cfg!(windows) && path::is_windows_absolute(&path.to_string_lossy())
}

fn with_mapping_hint(fault: Fault, path: &Path) -> Fault {
    if !is_on_foreign_drive(path) {
        return fault;
    }
    let folder = if path.extension().is_some() {
        path.parent().unwrap_or(path)
    } else {
        path
    };
    let folder = folder.to_string_lossy().replace('/', "\\");
    fault.hint(format!(
        "`--map-path '{folder}=FOLDER'` uses a folder of this machine in its place"
    ))
}

fn read_fault(path: &Path, error: &io::Error) -> Fault {
    use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    match error.kind() {
        NotFound | NotADirectory | InvalidFilename => with_mapping_hint(missing(path), path),
        _ => io_fault("read", path, error),
    }
}
