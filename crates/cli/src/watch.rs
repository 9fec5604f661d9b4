//! Notices when anything that a run has read changes.
//!
//! It polls, which also works on the network shares and WSL mounts where change events do not.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use bscript::metadata::{Entry, Result};
use bscript::{Disk, Files};

const PAUSE: Duration = Duration::from_millis(200);

/// What a build writes. It may lie among the inputs, and must not set off the next build.
const BUILT: [&str; 6] = ["dtsx", "conmgr", "ispac", "params", "database", "dtsConfig"];

#[derive(PartialEq)]
enum State {
    Absent,
    File(u64, Option<SystemTime>),
    Folder(BTreeSet<OsString>),
}

/// Each path with its state when it was first read; `None` for one that a script writes.
#[derive(Clone, Default)]
pub struct Watch {
    seen: Arc<Mutex<HashMap<PathBuf, Option<State>>>>,
}

impl Watch {
    pub fn add(&self, path: &Path) {
        self.seen()
            .entry(path.to_owned())
            .or_insert_with(|| Some(state(path)));
    }

    /// The disk, with what is read from it added to this watch.
    pub fn over(&self, disk: Disk) -> impl Files + use<> {
        Watched {
            disk,
            watch: self.clone(),
        }
    }

    /// Returns a path that has changed, once it has stopped changing.
    pub fn wait(&self) -> PathBuf {
        loop {
            thread::sleep(PAUSE);
            let seen = self.seen();
            if let Some((path, _)) = seen
                .iter()
                .find(|(path, then)| then.as_ref().is_some_and(|then| *then != state(path)))
            {
                let mut last = state(path);
                loop {
                    thread::sleep(PAUSE / 4);
                    if std::mem::replace(&mut last, state(path)) == last {
                        return path.clone();
                    }
                }
            }
        }
    }

    fn forget(&self, path: &Path) {
        self.seen().insert(path.to_owned(), None);
    }

    fn seen(&self) -> MutexGuard<'_, HashMap<PathBuf, Option<State>>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn state(path: &Path) -> State {
    let path = Path::new(".").join(path);
    match path.metadata() {
        Err(_) => State::Absent,
        Ok(file) if !file.is_dir() => State::File(file.len(), file.modified().ok()),
        Ok(_) => {
            let paths = fs::read_dir(path)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path());
            State::Folder(
                paths
                    .filter(|path| !is_noise(path))
                    .filter_map(|path| path.file_name().map(Into::into))
                    .collect(),
            )
        }
    }
}

/// Output, and the swap and lock files of editors and Excel.
fn is_noise(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '~'])
        || name.ends_with('~')
        || path
            .extension()
            .is_some_and(|own| BUILT.iter().any(|built| own == *built))
        || path.join(".bscript").is_dir()
}

struct Watched {
    disk: Disk,
    watch: Watch,
}

impl Files for Watched {
    fn resolve(&self, folder: &Path, written: &str) -> PathBuf {
        self.disk.resolve(folder, written)
    }

    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        self.watch.add(path);
        self.disk.open(path)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.watch.add(path);
        self.disk.read(path)
    }

    fn entry(&self, path: &Path) -> Result<Option<Entry>> {
        self.watch.add(path);
        self.disk.entry(path)
    }

    fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        self.watch.add(folder);
        self.disk.list(folder)
    }

    fn on_disk(&self, path: &Path) -> Result<PathBuf> {
        self.watch.add(path);
        self.disk.on_disk(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.watch.forget(path);
        self.disk.write(path, bytes)
    }

    fn append(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.watch.forget(path);
        self.disk.append(path, bytes)
    }

    fn create_folder(&self, path: &Path) -> Result<()> {
        self.watch.forget(path);
        self.disk.create_folder(path)
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.watch.forget(path);
        self.disk.remove(path)
    }
}
