//! Writes a build to a folder without putting what is there at risk.
//!
//! New and changed files wait in `.bscript/staging` until the whole build has succeeded, and are
//! then renamed into place, so no file is ever half written. The manifest tells the files of
//! earlier builds from the user's own.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bscript_source::{Code, Fault};

use super::Output;
use super::manifest::{Digest, Entry, Manifest};

const STATE: &str = ".bscript";
const MANIFEST: &str = ".bscript/manifest";
const STAGING: &str = ".bscript/staging";

/// What a build did to its folder. Paths are relative to it, and sorted.
#[derive(Debug, Default)]
pub struct Changes {
    /// The files that are new or changed.
    pub written: Vec<String>,
    /// The files that were already right, and were not touched.
    pub unchanged: Vec<String>,
    /// The files of an earlier build that this one no longer gives.
    pub removed: Vec<String>,
    /// Such files that were kept because they had been edited.
    pub kept: Vec<String>,
}

/// An output folder, locked against other builds. Nothing in it changes before [`Folder::commit`].
pub struct Folder {
    root: PathBuf,
    owner: String,
    force: bool,
    previous: Manifest,
    /// The manifest's paths by their lower case, to tell a change of case from a new file.
    spellings: HashMap<String, String>,
    files: Mutex<Vec<Taken>>,
    staged: AtomicUsize,
    /// The folders that were made for this build, innermost first.
    made: Vec<PathBuf>,
    lock: Option<File>,
}

struct Taken {
    path: String,
    /// None for a file of the user's.
    digest: Option<Digest>,
    /// None if the file is already right.
    staged: Option<PathBuf>,
}

impl Folder {
    /// `owner` names the inputs: files that other inputs gave are not stale. With `force`, files
    /// that bscript did not write, or that were edited since, are replaced too.
    pub fn open(root: &Path, owner: &str, force: bool) -> Result<Self, Fault> {
        let state = root.join(STATE);
        let missing = state
            .ancestors()
            .take_while(|path| !path.as_os_str().is_empty() && !path.exists());
        let made = missing.map(Path::to_owned).collect();
        fs::create_dir_all(&state).map_err(failure("create", root))?;
        let lock = File::create(state.join("lock")).map_err(failure("write to", root))?;
        lock.lock().map_err(failure("lock", root))?;

        let staging = root.join(STAGING);
        if staging.exists() {
            fs::remove_dir_all(&staging).map_err(failure("clear", &staging))?;
        }

        let manifest = read(&root.join(MANIFEST))?.unwrap_or_default();
        let previous = Manifest::parse(&String::from_utf8_lossy(&manifest));
        Ok(Self {
            root: root.to_owned(),
            owner: owner.replace(char::is_control, " "),
            force,
            spellings: previous
                .entries()
                .map(|entry| (entry.path.to_lowercase(), entry.path.clone()))
                .collect(),
            previous,
            files: Mutex::default(),
            staged: AtomicUsize::new(0),
            made,
            lock: Some(lock),
        })
    }

    /// Moves the build into place and removes stale files.
    pub fn commit(mut self) -> Result<Changes, Fault> {
        let (stale, edited) = self.left_over()?;
        let mut files = std::mem::take(&mut *self.files());
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));

        let mut during = self.previous.clone();
        let mut after = Manifest::default();
        for file in &files {
            if let Some(digest) = file.digest {
                during.add(&file.path, &self.owner, digest);
                after.add(&file.path, &self.owner, digest);
            }
        }
        for entry in self
            .previous
            .entries()
            .filter(|entry| entry.owner != self.owner)
            .chain(edited.iter().copied())
        {
            if after.get(&entry.path).is_none() {
                after.insert(entry.clone());
            }
        }
        let mut changes = Changes {
            kept: paths(&edited),
            removed: paths(&stale),
            ..Changes::default()
        };

        self.save(&during)?;
        // Where case does not count, a file that was respelt is also its own stale file.
        let respelt: BTreeSet<_> = files
            .iter()
            .filter_map(|file| self.other_spelling(&file.path))
            .collect();
        let (first, last): (Vec<_>, Vec<_>) = stale
            .iter()
            .partition(|entry| respelt.contains(entry.path.as_str()));
        first
            .into_iter()
            .try_for_each(|entry: &Entry| self.remove(&entry.path))?;
        let folders: BTreeSet<_> = files
            .iter()
            .filter_map(|file| file.path.rsplit_once('/'))
            .map(|split| split.0)
            .collect();
        for folder in folders.into_iter().map(|folder| self.root.join(folder)) {
            fs::create_dir_all(&folder).map_err(failure("create", &folder))?;
        }
        // In turn: Linux lets a file system make only one move between folders at a time.
        for Taken { path, staged, .. } in files {
            if let Some(staged) = staged {
                let target = self.root.join(&path);
                fs::rename(staged, &target).map_err(failure("replace", &target))?;
                changes.written.push(path);
            } else {
                changes.unchanged.push(path);
            }
        }
        last.into_iter()
            .try_for_each(|entry: &Entry| self.remove(&entry.path))?;
        self.save(&after)?;
        self.made.clear();
        Ok(changes)
    }

    /// This owner's files that the build did not give again: those to remove, and those to keep.
    fn left_over(&self) -> Result<(Vec<&Entry>, Vec<&Entry>), Fault> {
        let files = self.files();
        let taken: BTreeSet<_> = files.iter().map(|file| file.path.as_str()).collect();
        let (mut stale, mut edited) = (Vec::new(), Vec::new());
        for entry in self.previous.entries() {
            if entry.owner == self.owner && !taken.contains(entry.path.as_str()) {
                match read(&self.root.join(&entry.path))? {
                    Some(bytes) if !self.force && !entry.describes(&bytes) => edited.push(entry),
                    _ => stale.push(entry),
                }
            }
        }
        Ok((stale, edited))
    }

    fn other_spelling(&self, path: &str) -> Option<&str> {
        self.spellings
            .get(&path.to_lowercase())
            .map(String::as_str)
            .filter(|known| *known != path)
    }

    fn guard(&self, path: &str, present: &[u8]) -> Result<(), Fault> {
        let reason = match self
            .previous
            .get(path)
            .or_else(|| self.previous.get(self.other_spelling(path)?))
        {
            _ if self.force => return Ok(()),
            Some(entry) if entry.describes(present) => return Ok(()),
            Some(_) => "was edited after bscript wrote it",
            None => "was not written by bscript",
        };
        let message = format!("`{}` {reason}", self.root.join(path).display());
        Err(Fault::new(Code::OutputConflict, message)
            .hint("move it away, or pass `--force` to replace it"))
    }

    fn stage(&self, bytes: &[u8]) -> Result<PathBuf, Fault> {
        // A folder for each thread, since creating a file locks its folder.
        let thread = rayon::current_thread_index().unwrap_or_default();
        let folder = self.root.join(STAGING).join(thread.to_string());
        let path = folder.join(self.staged.fetch_add(1, Ordering::Relaxed).to_string());
        fs::write(&path, bytes)
            .or_else(|_| fs::create_dir_all(&folder).and_then(|()| fs::write(&path, bytes)))
            .map_err(failure("write to", &self.root))?;
        Ok(path)
    }

    fn save(&self, manifest: &Manifest) -> Result<(), Fault> {
        let (path, text) = (self.root.join(MANIFEST), manifest.to_text());
        if read(&path)?.as_deref() == Some(text.as_bytes()) {
            return Ok(());
        }
        fs::rename(self.stage(text.as_bytes())?, &path).map_err(failure("replace", &path))
    }

    fn remove(&self, path: &str) -> Result<(), Fault> {
        let target = self.root.join(path);
        match fs::remove_file(&target) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(failure("remove", &target)(error));
            }
            _ => {}
        }
        for folder in target.ancestors().skip(1).take(path.matches('/').count()) {
            // This fails, as it should, unless the folder is empty.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    fn files(&self) -> MutexGuard<'_, Vec<Taken>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Output for Folder {
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Fault> {
        let digest = Digest::of(bytes);
        let present = read(&self.root.join(path))?;
        let is_right = present
            .as_deref()
            .is_some_and(|present| present == bytes || digest.describes(present));
        if let Some(present) = present.filter(|_| !is_right) {
            self.guard(path, &present)?;
        }
        let staged = if is_right && self.other_spelling(path).is_none() {
            None
        } else {
            Some(self.stage(bytes)?)
        };
        self.files().push(Taken {
            path: path.to_owned(),
            digest: Some(digest),
            staged,
        });
        Ok(())
    }

    fn amend(&self, path: &str, bytes: &[u8]) -> Result<(), Fault> {
        let is_right = read(&self.root.join(path))?.as_deref() == Some(bytes);
        let staged = if is_right {
            None
        } else {
            Some(self.stage(bytes)?)
        };
        self.files().push(Taken {
            path: path.to_owned(),
            digest: None,
            staged,
        });
        Ok(())
    }

    fn stale(&self) -> Vec<String> {
        // A file that cannot be read is reported by `commit`.
        self.left_over()
            .map(|(stale, _)| paths(&stale))
            .unwrap_or_default()
    }
}

impl Drop for Folder {
    /// Leaves no trace of a build that failed. What cannot be removed now, the next build removes.
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.root.join(STAGING));
        drop(self.lock.take());
        if !self.made.is_empty() && !self.root.join(MANIFEST).exists() {
            let _ = fs::remove_file(self.root.join(STATE).join("lock"));
            let _ = self.made.iter().try_for_each(fs::remove_dir);
        }
    }
}

fn paths(entries: &[&Entry]) -> Vec<String> {
    entries.iter().map(|entry| entry.path.clone()).collect()
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Fault> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(failure("read", path)(error)),
    }
}

fn failure(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Fault {
    move |error| {
        Fault::new(
            Code::Io,
            format!("cannot {action} `{}`: {error}", path.display()),
        )
    }
}
