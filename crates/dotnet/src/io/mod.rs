//! `System.IO`. Every file is reached through the host, which decides what may be read and written.

mod delimited;
mod entries;
mod files;
mod folders;
mod paths;
pub mod readers;
mod streams;
pub mod writers;

use std::path::PathBuf;

pub use self::paths::full_path;
use self::streams::Stream;
use crate::prelude::*;
use crate::values::string;

const IO: &str = "System.IO";

pub const TYPES: &[&[Type]] = &[
    paths::TYPES,
    files::TYPES,
    folders::TYPES,
    entries::TYPES,
    streams::TYPES,
    readers::TYPES,
    writers::TYPES,
    delimited::TYPES,
];

/// The file that a string, a `FileInfo` or a `FileStream` stands for.
pub fn path_of(call: &Call, value: &Value) -> Option<PathBuf> {
    let written =
        || string(value).or_else(|| string(&value.downcast::<Record>()?.find("FullName")?));
    written()
        .map(|written| call.resolve(&written))
        .or_else(|| value.downcast::<Stream>()?.path())
}

/// What a member acts on: its receiver, or the first argument of a static one.
fn subject<'a>(a: &Args<'a, '_>) -> Result<(PathBuf, &'a [Value])> {
    let (value, rest) = if a.this.is_unit() {
        (a.required(0)?, a.from(1))
    } else {
        (a.this, a.values)
    };
    if string(value).is_some_and(|written| written.trim().is_empty()) {
        return Err(exception::argument("Empty path name is not legal."));
    }
    Ok((path_of(a.call, value).ok_or_else(|| a.no_overload())?, rest))
}

/// Whether the subject is a folder, or else a file, that exists.
fn exists(a: &Args, is_folder: bool) -> Result {
    let Ok((path, _)) = subject(a) else {
        return ok(false);
    };
    ok(a.call
        .host()
        .files()
        .entry(&path)?
        .is_some_and(|entry| entry.is_folder == is_folder))
}
