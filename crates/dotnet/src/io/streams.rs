//! `FileStream` and `MemoryStream`. Both are bytes in memory; a file's are read when first needed.

use std::path::PathBuf;
use std::sync::Arc;

use bscript_metadata::Files;
use bscript_metadata::files::missing;
use bscript_source::limits;

use super::IO;
use crate::prelude::*;
use crate::values::list::{bytes, checked_byte_array};
use crate::values::long;

pub const TYPES: &[Type] = &[
    Type::new(
        IO,
        "class Stream : IDisposable",
        &[
            row("long Length;", |a| {
                ok(long(a.this::<Stream>()?.content()?.bytes.len() as i64))
            }),
            row("long Position;", |a| {
                ok(long(a.this::<Stream>()?.content()?.position as i64))
            })
            .set(|a| seek(a, 0)),
            row("long Seek(long offset, SeekOrigin origin);", |a| {
                seek(a, a.option("SeekOrigin").unwrap_or(0))
            }),
            row("int Read(byte[] buffer, int offset, int count);", |a| {
                let buffer = a.object::<List>(0)?;
                let range = a.range(1, buffer.len())?;
                let read = a.this::<Stream>()?.read(range.len())?;
                buffer
                    .overwrite(
                        range.start,
                        read.iter()
                            .map(|&byte| Number::Integer(Kind::Byte, byte.into()).into_value())
                            .collect(),
                    )
                    .and(ok(read.len()))
            }),
            row("int ReadByte();", |a| {
                ok(a.this::<Stream>()?
                    .read(1)?
                    .first()
                    .map_or(-1, |&byte| i64::from(byte)))
            }),
            row("void Write(byte[] buffer, int offset, int count);", |a| {
                let bytes = bytes(a.call, a.required(0)?)?;
                a.this::<Stream>()?
                    .write(&bytes[a.range(1, bytes.len())?])
                    .and_then(ok)
            }),
            row("void CopyTo(Stream destination);", |a| {
                a.object::<Stream>(0)?
                    .write(&a.this::<Stream>()?.read(usize::MAX)?)
                    .and_then(ok)
            }),
            row("void Flush(); void Close(); void Dispose();", |a| {
                a.this::<Stream>()?.flush().and_then(ok)
            }),
        ],
    ),
    Type::new(
        IO,
        "class FileStream : Stream",
        &[row(
            "void new(string path, FileMode mode, FileAccess access = 3, FileShare share = 0);",
            super::files::open,
        )],
    ),
    Type::new(
        IO,
        "class MemoryStream : Stream",
        &[
            row("void new(); void new(byte[] buffer);", |a| {
                let bytes = if a.count() == 0 {
                    Vec::new()
                } else {
                    bytes(a.call, a.required(0)?)?
                };
                Ok(handle(Stream {
                    file: None,
                    can_write: true,
                    has_written: Cell::new(false),
                    content: RefCell::new(Some(Content {
                        bytes,
                        ..Content::default()
                    })),
                }))
            }),
            row("byte[] ToArray();", |a| {
                let stream = a.this::<Stream>()?;
                let bytes = &stream.content()?.bytes;
                checked_byte_array(bytes)
            }),
        ],
    ),
    Type::enumeration(
        IO,
        "enum FileMode",
        "CreateNew=1 Create Open OpenOrCreate Truncate Append",
    ),
    Type::enumeration(IO, "[Flags] enum FileAccess", "Read=1 Write ReadWrite"),
    Type::enumeration(
        IO,
        "[Flags] enum FileShare",
        "None Read Write ReadWrite Delete",
    ),
    Type::enumeration(IO, "enum SeekOrigin", "Begin Current End"),
];

/// A `FileMode`.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    CreateNew,
    Create,
    Open,
    OpenOrCreate,
    Truncate,
    Append,
}

impl Mode {
    pub fn numbered(number: i64) -> Option<Self> {
        [
            Self::CreateNew,
            Self::Create,
            Self::Open,
            Self::OpenOrCreate,
            Self::Truncate,
            Self::Append,
        ]
        .get(usize::try_from(number - 1).ok()?)
        .copied()
    }
}

pub struct Stream {
    file: Option<(Arc<dyn Files>, PathBuf)>,
    can_write: bool,
    has_written: Cell<bool>,
    content: RefCell<Option<Content>>,
}

#[derive(Default)]
struct Content {
    /// In a file that is appended to, only what was added.
    bytes: Vec<u8>,
    position: usize,
    /// How many of the bytes are in the file, unless some of those have changed since.
    saved: Option<usize>,
    /// Whether the file has more before these bytes.
    is_tail: bool,
}

/// Bytes that are gathered before they go to the file.
const BUFFER: usize = 64 << 10;

impl Stream {
    pub fn open(call: &Call, path: PathBuf, mode: Mode, can_write: bool) -> Result<Self> {
        let files = call.host().files().clone();
        if mode == Mode::CreateNew {
            super::files::refuse_existing(call, &path)?;
        }
        let content = match (mode, files.entry(&path)?) {
            (Mode::Open | Mode::Truncate, None) => return Err(missing(&path).into()),
            (Mode::Open | Mode::OpenOrCreate, Some(_)) => None,
            (Mode::Append, Some(entry)) => {
                files.append(&path, &[])?;
                Some(Content {
                    saved: Some(0),
                    is_tail: entry.size > 0,
                    ..Content::default()
                })
            }
            _ => {
                files.write(&path, &[])?;
                Some(Content {
                    saved: Some(0),
                    ..Content::default()
                })
            }
        };
        Ok(Self {
            file: Some((files, path)),
            can_write,
            has_written: Cell::new(false),
            content: content.into(),
        })
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.file.as_ref().map(|(_, path)| path.clone())
    }

    /// The file, if nothing has been read from it or written to it.
    pub fn untouched_path(&self) -> Option<PathBuf> {
        self.path().filter(|_| self.content.borrow().is_none())
    }

    fn content(&self) -> Result<std::cell::RefMut<'_, Content>> {
        let mut content = self.content.borrow_mut();
        if let (None, Some((files, path))) = (&*content, &self.file) {
            let bytes = files.read(path)?;
            *content = Some(Content {
                saved: Some(bytes.len()),
                bytes,
                ..Content::default()
            });
        }
        Ok(std::cell::RefMut::map(
            content,
            Option::get_or_insert_default,
        ))
    }

    pub fn is_at_start(&self) -> Result<bool> {
        self.content()
            .map(|content| content.position == 0 && !content.is_tail)
    }

    pub fn read(&self, most: usize) -> Result<Vec<u8>> {
        let mut content = self.content()?;
        let rest = content.bytes.get(content.position..).unwrap_or_default();
        let read = rest[..most.min(rest.len())].to_vec();
        content.position += read.len();
        Ok(read)
    }

    pub fn write(&self, new: &[u8]) -> Result<()> {
        if !self.can_write {
            return Err(throw(
                "NotSupportedException",
                "Stream does not support writing.",
            ));
        }
        // A refusal must come now, and not where the bytes are saved.
        if let Some((files, path)) = &self.file
            && !self.has_written.replace(true)
        {
            files.append(path, &[])?;
        }
        let content = &mut *self.content()?;
        let range = content.position..content.position + new.len();
        if range.end > limits::OUTPUT_BYTES {
            return Err(limits::exceeded("bytes in one stream", limits::OUTPUT_BYTES).into());
        }
        content.saved = content.saved.filter(|&saved| saved <= range.start);
        content.position = range.end;
        content.bytes.resize(content.bytes.len().max(range.end), 0);
        content.bytes[range].copy_from_slice(new);
        match content.saved {
            Some(saved) if content.bytes.len() - saved > BUFFER => self.save(content),
            _ => Ok(()),
        }
    }

    pub fn flush(&self) -> Result<()> {
        self.content
            .borrow_mut()
            .as_mut()
            .map_or(Ok(()), |content| self.save(content))
    }

    fn save(&self, content: &mut Content) -> Result<()> {
        let Some((files, path)) = &self.file else {
            return Ok(());
        };
        match content.saved.replace(content.bytes.len()) {
            Some(saved) if saved == content.bytes.len() => Ok(()),
            Some(saved) => Ok(files.append(path, &content.bytes[saved..])?),
            None => Ok(files.write(path, &content.bytes)?),
        }
    }
}

impl Drop for Stream {
    /// A script that forgets to close a file does not lose its end.
    fn drop(&mut self) {
        _ = self.flush();
    }
}

impl Object for Stream {
    fn type_name(&self) -> &str {
        if self.file.is_some() {
            "FileStream"
        } else {
            "MemoryStream"
        }
    }
}

fn seek(a: &Args, origin: i64) -> Result {
    let stream = a.this::<Stream>()?;
    let mut content = stream.content()?;
    let from = [0, content.position, content.bytes.len()][origin.clamp(0, 2) as usize];
    let position = (from as i64)
        .checked_add(a.int(0)?)
        .and_then(|position| usize::try_from(position).ok());
    content.position = position
        .filter(|_| !content.is_tail)
        .ok_or_else(|| throw("IOException", "The stream cannot move to that position."))?;
    ok(long(content.position as i64))
}
