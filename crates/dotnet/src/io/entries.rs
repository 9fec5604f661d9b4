//! `FileInfo` and `DirectoryInfo`.

use super::{IO, exists, files, folders, full_path};
use crate::notation::path::{combine, directory, file_name, root, split_extension};
use crate::prelude::*;
use crate::values::long;

const NEW: Member = row("void new(string path);", |a| {
    super::subject(a).and(Ok(info(a.call, a.owner, &a.text(0)?)))
});

pub const TYPES: &[Type] = &[
    Type::new(
        IO,
        "class FileSystemInfo",
        &[
            row("string FullName;", |a| a.field(a.name)),
            row("string Name;", |a| {
                let path = own_path(a)?;
                ok(if path == root(&path) {
                    &path
                } else {
                    file_name(&path)
                })
            }),
            row(
                "string Extension;",
                |a| ok(split_extension(&own_path(a)?).1),
            ),
            row("bool Exists;", |a| exists(a, a.owner == "DirectoryInfo")),
            row("FileAttributes Attributes;", files::attributes).set(files::set_attributes),
            row("void Delete();", |a| {
                if a.owner == "FileInfo" {
                    files::delete(a)
                } else {
                    folders::delete(a)
                }
            }),
            row("void Refresh();", |_| ok(())),
        ],
    ),
    Type::new(
        IO,
        "class FileInfo : FileSystemInfo",
        &[
            NEW,
            row("long Length;", |a| ok(long(files::entry(a)?.size as i64))),
            row("string DirectoryName;", |a| ok(directory(&own_path(a)?))),
            row("DirectoryInfo Directory;", |a| {
                Ok(parent(a.call, &own_path(a)?))
            }),
            row("StreamReader OpenText();", files::open_text),
            row(
                "StreamWriter CreateText(); StreamWriter AppendText();",
                files::create_text,
            ),
            row(
                "FileStream Open(FileMode mode, FileAccess access = 3, FileShare share = 0); \
                 FileStream OpenRead(); \
                 FileStream OpenWrite(); \
                 FileStream Create();",
                files::open,
            ),
            row(
                "FileInfo CopyTo(string destFileName, bool overwrite = false);",
                files::copy,
            ),
            row("void MoveTo(string destFileName);", |a| {
                if let Some(moved) = files::move_to(a)?.downcast::<Record>() {
                    a.this::<Record>()?.fields.swap(&moved.fields);
                }
                ok(())
            }),
        ],
    ),
    Type::new(
        IO,
        "class DirectoryInfo : FileSystemInfo",
        &[
            NEW,
            row("DirectoryInfo Parent;", |a| {
                Ok(parent(a.call, &own_path(a)?))
            }),
            row("DirectoryInfo Root;", |a| {
                Ok(info(a.call, "DirectoryInfo", root(&own_path(a)?)))
            }),
            row(
                "FileInfo[] GetFiles(string searchPattern = \"*\", \
                     SearchOption searchOption = 0); \
                 DirectoryInfo[] GetDirectories(string searchPattern = \"*\", \
                     SearchOption searchOption = 0); \
                 FileSystemInfo[] GetFileSystemInfos(string searchPattern = \"*\", \
                     SearchOption searchOption = 0); \
                 IEnumerable<FileInfo> EnumerateFiles(string searchPattern = \"*\", \
                     SearchOption searchOption = 0); \
                 IEnumerable<DirectoryInfo> EnumerateDirectories(string searchPattern = \"*\", \
                     SearchOption searchOption = 0);",
                |a| {
                    let found = folders::search(a, &a.field("FullName")?.to_text()?)?.into_iter();
                    Ok(array(found.map(|(path, is_folder)| {
                        record(
                            if is_folder {
                                "DirectoryInfo"
                            } else {
                                "FileInfo"
                            },
                            file_name(&path),
                            &path,
                        )
                    })))
                },
            ),
            row("void Create();", folders::create),
            row("DirectoryInfo CreateSubdirectory(string path);", |a| {
                let path = combine(&own_path(a)?, &a.text(0)?);
                a.call
                    .host()
                    .files()
                    .create_folder(&a.call.resolve(&path))?;
                Ok(info(a.call, "DirectoryInfo", &path))
            }),
            row("void Delete(bool recursive);", folders::delete),
        ],
    ),
];

/// `printed` is what `ToString` gives.
fn record(type_name: &'static str, printed: &str, full_name: &str) -> Value {
    Record::library(
        type_name,
        &["OriginalPath", "FullName"],
        [printed.into(), full_name.into()],
    )
}

pub fn info(call: &Call, type_name: &'static str, written: &str) -> Value {
    record(type_name, written, &full_path(call, written))
}

pub fn parent(call: &Call, full_name: &str) -> Value {
    directory(full_name)
        .map(|folder| info(call, "DirectoryInfo", &folder))
        .unwrap_or_default()
}

/// The receiver's full name, without a separator at its end.
fn own_path(a: &Args) -> Result<String> {
    let path = a.field("FullName")?.to_text()?;
    Ok(path[..path
        .trim_end_matches(['\\', '/'])
        .len()
        .max(root(&path).len())]
        .to_owned())
}
