//! The seam through which templates and data files are read.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use bscript_source::{Code, Fault, limits};

use crate::{Result, path};

/// A file or folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its own name, without the folder.
    pub name: String,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// A file's size in bytes.
    pub size: u64,
}

/// The files that scripts can reach, templates among them.
///
/// A path from a script goes through [`Files::resolve`] first; the other methods take its result.
/// Only [`Files::open`] must be written: by default nothing can be listed or changed.
pub trait Files: Send + Sync {
    /// The path that `written` means in a file in `folder`. It need not exist.
    fn resolve(&self, folder: &Path, written: &str) -> PathBuf {
        path::join(folder, written)
    }

    /// Opens a file, of any size. One that is not there is [`Code::MissingFile`].
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>>;

    /// What is at the path, if anything.
    fn entry(&self, path: &Path) -> Result<Option<Entry>> {
        match self.read(path) {
            Ok(bytes) => Ok(Some(Entry::new(path, false, bytes.len() as u64))),
            Err(fault) if fault.code == Code::MissingFile => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    /// What a folder holds, sorted by name.
    fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        Err(not_granted("list", folder))
    }

    /// The path on the disk of a file that may be read, for a library that opens files itself.
    fn on_disk(&self, path: &Path) -> Result<PathBuf> {
        Err(not_granted("open the database", path))
    }

    /// Creates or replaces a file, all at once.
    fn write(&self, path: &Path, _bytes: &[u8]) -> Result<()> {
        Err(write_refused(path))
    }

    /// Adds to the end of a file that exists.
    fn append(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write(path, &[&self.read(path)?, bytes].concat())
    }

    /// Creates a folder and those above it.
    fn create_folder(&self, path: &Path) -> Result<()> {
        Err(write_refused(path))
    }

    /// Deletes a file or an empty folder.
    fn remove(&self, path: &Path) -> Result<()> {
        Err(write_refused(path))
    }

    /// A file's bytes, up to the size limit.
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        read_limited(path, self.open(path)?, 0)
    }

    /// A file's text: UTF-8, or UTF-16 with a byte-order mark.
    fn read_text(&self, path: &Path) -> Result<String> {
        decode(&path.display().to_string(), &self.read(path)?, None).map(Cow::into_owned)
    }
}

impl Entry {
    /// The entry for the last name in `path`.
    pub fn new(path: &Path, is_folder: bool, size: u64) -> Self {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Self {
            name,
            is_folder,
            size,
        }
    }
}

/// All of a file that is known to have at least `size` bytes, unless that passes the limit.
pub fn read_limited(path: &Path, file: impl Read, size: u64) -> Result<Vec<u8>> {
    let limit = limits::DATA_BYTES as u64;
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.reserve(size as usize);
        file.take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| io_fault("read", path, &error))?;
    }
    if size.max(bytes.len() as u64) > limit {
        return Err(limits::exceeded(
            &format!("bytes in `{}`", path.display()),
            limits::DATA_BYTES,
        ));
    }
    Ok(bytes)
}

/// The text of the file `name`. A byte-order mark decides the encoding, then `encoding`, then UTF-8.
pub fn decode<'a>(name: &str, bytes: &'a [u8], encoding: Option<&str>) -> Result<Cow<'a, str>> {
    let (text, used, is_malformed) = encoding_named(encoding)?.decode(bytes);
    // UTF-16 without its mark, and most binary files, pass for UTF-8 but for their zeros.
    let fault = if is_malformed { '\u{FFFD}' } else { '\0' };
    let Some((before, _)) = text.split_once(fault) else {
        return Ok(text);
    };
    let line = before.matches('\n').count() + 1;
    if !is_malformed {
        let message = format!("`{name}` is not plain text: its line {line} holds a zero byte");
        return Err(Fault::new(Code::Encoding, message)
            .hint("if it is UTF-16 without a byte-order mark, save it as UTF-8"));
    }
    let message = format!("`{name}` is not {} text: see its line {line}", used.name());
    Err(Fault::new(Code::Encoding, message).hint(
        "it may be in another encoding, such as Windows-1252: save it as UTF-8, \
         or read a data file with the option `encoding: \"windows-1252\"`",
    ))
}

/// The encoding with this label, or UTF-8.
pub fn encoding_named(label: Option<&str>) -> Result<&'static encoding_rs::Encoding> {
    let Some(label) = label else {
        return Ok(encoding_rs::UTF_8);
    };
    encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Fault::new(Code::Encoding, format!("there is no encoding `{label}`"))
            .hint("common ones are `utf-8`, `utf-16le`, `windows-1252` and `shift_jis`")
    })
}

/// The error for a file or folder that is not there.
pub fn missing(path: &Path) -> Fault {
    Fault::new(
        Code::MissingFile,
        format!("cannot find `{}`", path.display()),
    )
}

/// The error for trying to `act` on a path that the host did not grant.
pub fn not_granted(act: &str, path: &Path) -> Fault {
    let message = format!(
        "cannot {act} `{}`: the host has not granted it",
        path.display()
    );
    Fault::new(Code::NotGranted, message)
}

/// The error for changing a path outside the folders that may be written.
pub fn write_refused(path: &Path) -> Fault {
    Fault::new(
        Code::WriteRefused,
        format!("the script may not write `{}`", path.display()),
    )
    .hint("`--allow-write DIR` lets scripts write under a folder")
}

/// The error for the system's failure to `act` on a path.
pub fn io_fault(act: &str, path: &Path, error: &std::io::Error) -> Fault {
    Fault::new(
        Code::Io,
        format!("cannot {act} `{}`: {error}", path.display()),
    )
}
