//! `File`, and the methods that `FileInfo` shares with it.

use std::path::Path;

use bscript_metadata::files::missing;

use super::readers::Reader;
use super::streams::{Mode, Stream};
use super::writers::Writer;
use super::{IO, entries, exists, subject};
use crate::prelude::*;
use crate::values::enumeration::named;
use crate::values::list::{bytes, checked_byte_array};
use crate::values::sequence;

pub const TYPES: &[Type] = &[
    Type::new(
        IO,
        "class File",
        &[
            row("static bool Exists(string path);", |a| exists(a, false)),
            row(
                "static string ReadAllText(string path, Encoding encoding = null);",
                |a| ok(reader(a)?.read_to_end(a.call)?),
            ),
            row(
                "static string[] ReadAllLines(string path, Encoding encoding = null);",
                |a| {
                    let lines = reader(a)?.lines();
                    sequence::drain(a.call, lines).map(array)
                },
            ),
            row(
                "static IEnumerable<string> ReadLines(string path, Encoding encoding = null);",
                |a| {
                    let reader = reader(a)?;
                    sequence::deferred(move |_| Ok(reader.clone().lines()))
                },
            ),
            row("static byte[] ReadAllBytes(string path);", |a| {
                let bytes = a.call.host().files().read(&subject(a)?.0)?;
                checked_byte_array(&bytes)
            }),
            row(
                "static void WriteAllText(string path, string contents, \
                     Encoding encoding = null); \
                 static void AppendAllText(string path, string contents, \
                     Encoding encoding = null);",
                |a| {
                    let text = a.text_or_empty(1)?;
                    write_all(a, &text)
                },
            ),
            row(
                "static void WriteAllLines(string path, IEnumerable<string> contents, \
                     Encoding encoding = null); \
                 static void AppendAllLines(string path, IEnumerable<string> contents, \
                     Encoding encoding = null);",
                |a| {
                    let mut lines = a.items(1)?;
                    lines.push(Value::UNIT);
                    let text =
                        crate::values::show::join(a.call, crate::NEW_LINE, &lines)?.to_text()?;
                    write_all(a, &text)
                },
            ),
            row(
                "static void WriteAllBytes(string path, byte[] bytes);",
                |a| {
                    let bytes = bytes(a.call, a.required(1)?)?;
                    ok(a.call.host().files().write(&subject(a)?.0, &bytes)?)
                },
            ),
            row(
                "static void Copy(string sourceFileName, string destFileName, \
                     bool overwrite = false);",
                |a| copy(a).and(ok(())),
            ),
            row(
                "static void Move(string sourceFileName, string destFileName);",
                |a| move_to(a).and(ok(())),
            ),
            row("static void Delete(string path);", delete),
            row("static StreamReader OpenText(string path);", open_text),
            row(
                "static StreamWriter CreateText(string path); \
                 static StreamWriter AppendText(string path);",
                create_text,
            ),
            row(
                "static FileStream Open(string path, FileMode mode, FileAccess access = 3, \
                     FileShare share = 0); \
                 static FileStream OpenRead(string path); \
                 static FileStream OpenWrite(string path); \
                 static FileStream Create(string path);",
                open,
            ),
            row(
                "static FileAttributes GetAttributes(string path);",
                attributes,
            ),
            row(
                "static void SetAttributes(string path, FileAttributes fileAttributes);",
                set_attributes,
            ),
        ],
    )
    .help(
        "A file that is not in the encoding that it is read with is an error, where .NET \
         puts in U+FFFD. A file's only attribute is `Normal`, and times are not known.",
    ),
    Type::enumeration(
        IO,
        "[Flags] enum FileAttributes",
        "ReadOnly=1 Hidden System=4 Directory=16 Archive=32 Normal=128",
    ),
];

fn reader(a: &Args) -> Result<Reader> {
    Reader::of_file(a.call, subject(a)?.0, a.any().as_deref().copied())
}

pub fn open_text(a: &mut Args) -> Result {
    reader(a).map(handle)
}

fn write_all(a: &mut Args, text: &str) -> Result {
    let (path, host) = (subject(a)?.0, a.call.host());
    host.check_output(text)?;
    let encoding = super::writers::encoding(a);
    if a.name.starts_with("Append")
        && host
            .files()
            .entry(&path)?
            .is_some_and(|entry| entry.size > 0)
    {
        return ok(host.files().append(&path, &encoding.encode(text))?);
    }
    ok(host
        .files()
        .write(&path, &[encoding.mark(), encoding.encode(text)].concat())?)
}

pub fn create_text(a: &mut Args) -> Result {
    let mode = if a.name == "AppendText" {
        Mode::Append
    } else {
        Mode::Create
    };
    Writer::to_file(a, subject(a)?.0, mode).map(handle)
}

pub fn open(a: &mut Args) -> Result {
    let (mode, access) = match a.name {
        "OpenRead" => (Mode::Open, 1),
        "OpenWrite" => (Mode::OpenOrCreate, 2),
        "Create" => (Mode::Create, 3),
        _ => (
            a.option("FileMode")
                .and_then(Mode::numbered)
                .ok_or_else(|| a.no_overload())?,
            a.option("FileAccess").unwrap_or(3),
        ),
    };
    Stream::open(a.call, subject(a)?.0, mode, access & 2 != 0).map(handle)
}

pub fn refuse_existing(call: &Call, path: &Path) -> Result<()> {
    match call.host().files().entry(path)? {
        Some(_) => Err(throw(
            "IOException",
            format!("The file '{}' already exists.", path.display()),
        )),
        None => Ok(()),
    }
}

/// Copies the subject, and gives the `FileInfo` of the copy.
pub fn copy(a: &mut Args) -> Result {
    let (source, rest) = subject(a)?;
    let (written, files) = (rest[0].expect_text()?, a.call.host().files());
    let (target, bytes) = (a.call.resolve(&written), files.read(&source)?);
    if rest.get(1).map(Value::expect_bool).transpose()? != Some(true) {
        refuse_existing(a.call, &target)?;
    }
    files.write(&target, &bytes)?;
    Ok(entries::info(a.call, "FileInfo", &written))
}

pub fn move_to(a: &mut Args) -> Result {
    let moved = copy(a)?;
    delete(a).and(Ok(moved))
}

pub fn delete(a: &mut Args) -> Result {
    let (path, files) = (subject(a)?.0, a.call.host().files());
    match files.entry(&path)? {
        Some(entry) if entry.is_folder => Err(throw(
            "UnauthorizedAccessException",
            format!("Access to the path '{}' is denied.", path.display()),
        )),
        Some(_) => ok(files.remove(&path)?),
        None => ok(()),
    }
}

pub fn entry(a: &Args) -> Result<bscript_metadata::Entry> {
    let path = subject(a)?.0;
    Ok(a.call
        .host()
        .files()
        .entry(&path)?
        .ok_or_else(|| missing(&path))?)
}

pub fn attributes(a: &mut Args) -> Result {
    Ok(named(
        "FileAttributes",
        if entry(a)?.is_folder {
            "Directory"
        } else {
            "Normal"
        },
    ))
}

/// Scripts clear `ReadOnly` before they write. No other change can be made.
pub fn set_attributes(a: &mut Args) -> Result {
    const UNCHANGED: i64 = 16 | 32 | 128;
    match entry(a).map(|_| a.option("FileAttributes"))? {
        Some(attributes) if attributes & !UNCHANGED == 0 => ok(()),
        _ => Err(unsupported("giving a file attributes other than `Normal`")),
    }
}
