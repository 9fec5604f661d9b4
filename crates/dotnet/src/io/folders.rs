//! `Directory`, and the methods that `DirectoryInfo` shares with it.

use std::path::PathBuf;

use bscript_metadata::Entry;
use bscript_source::Code;
use globset::{GlobBuilder, GlobMatcher};

use super::{IO, entries, exists, full_path, subject};
use crate::notation::collation::to_upper;
use crate::notation::path::{combine, file_name};
use crate::prelude::*;
use crate::values::list::check_count;

pub const TYPES: &[Type] = &[
    Type::new(
        IO,
        "class Directory",
        &[
            row("static bool Exists(string path);", |a| exists(a, true)),
            row(
                "static string[] GetFiles(string path, string searchPattern = \"*\", \
                     SearchOption searchOption = 0); \
                 static string[] GetDirectories(string path, string searchPattern = \"*\", \
                     SearchOption searchOption = 0); \
                 static string[] GetFileSystemEntries(string path, string searchPattern = \"*\", \
                     SearchOption searchOption = 0); \
                 static IEnumerable<string> EnumerateFiles(string path, \
                     string searchPattern = \"*\", SearchOption searchOption = 0); \
                 static IEnumerable<string> EnumerateDirectories(string path, \
                     string searchPattern = \"*\", SearchOption searchOption = 0);",
                |a| {
                    Ok(array(
                        search(a, &a.text(0)?)?.into_iter().map(|(path, _)| path),
                    ))
                },
            ),
            row("static DirectoryInfo CreateDirectory(string path);", |a| {
                create(a).and(Ok(entries::info(a.call, "DirectoryInfo", &a.text(0)?)))
            }),
            row(
                "static void Delete(string path, bool recursive = false);",
                delete,
            ),
            row("static string GetCurrentDirectory();", |a| {
                ok(full_path(a.call, "."))
            }),
            row("static DirectoryInfo GetParent(string path);", |a| {
                Ok(entries::parent(a.call, &full_path(a.call, &a.text(0)?)))
            }),
        ],
    )
    .help(
        "The current directory is the template's folder. A pattern matches whole names, \
         so `*.xls` does not find `a.xlsx`.",
    ),
    Type::enumeration(IO, "enum SearchOption", "TopDirectoryOnly AllDirectories"),
];

/// What a folder holds, in the order that NTFS lists it.
fn list(call: &Call, folder: &std::path::Path) -> Result<Vec<Entry>> {
    let mut entries = call
        .host()
        .files()
        .list(folder)
        .map_err(|fault| match fault.code {
            Code::MissingFile => exception::thrown_as(
                "DirectoryNotFoundException",
                fault,
                &format!("Could not find a part of the path '{}'.", folder.display()),
            ),
            _ => fault.into(),
        })?;
    entries.sort_by_cached_key(|entry| to_upper(&entry.name));
    Ok(entries)
}

/// Only `*` and `?` are special on Windows, and `.*` at the end also matches no extension.
fn matcher(pattern: &str) -> Result<GlobMatcher> {
    const LONGEST_NAME: usize = 255;
    if pattern.chars().count() > LONGEST_NAME {
        return Err(throw("IOException", "The search pattern is too long."));
    }
    let (stem, end) = pattern
        .strip_suffix(".*")
        .map_or((pattern, ""), |stem| (stem, "{,.*}"));
    let mut glob = String::new();
    for character in to_upper(stem).chars() {
        match character {
            '*' if glob.ends_with('*') => {}
            '*' | '?' => glob.push(character),
            _ => glob.push_str(&globset::escape(&character.to_string())),
        }
    }
    let glob = GlobBuilder::new(&(glob + end))
        .empty_alternates(true)
        .build();
    Ok(glob
        .map_err(|error| exception::argument(error.to_string()))?
        .compile_matcher())
}

/// The paths under `written` that the member asks for, and whether each is a folder.
pub fn search(a: &Args, written: &str) -> Result<Vec<(String, bool)>> {
    let (folder, rest) = subject(a)?;
    let pattern = rest.first().map_or(Ok("*".into()), Value::expect_text)?;
    let (below, names) = pattern.split_at(pattern.len() - file_name(&pattern).len());
    let (names, is_deep) = (matcher(names)?, a.option("SearchOption") == Some(1));
    let is_wanted = |entry: &Entry| {
        !a.name.ends_with(if entry.is_folder {
            "Files"
        } else {
            "Directories"
        })
    };
    let (mut found, mut waiting) = (
        Vec::new(),
        vec![(
            a.call.host().files().resolve(&folder, below),
            combine(written, below),
        )],
    );
    while let Some((folder, written)) = waiting.pop() {
        let first_inner = waiting.len();
        for entry in list(a.call, &folder)? {
            a.call.tick()?;
            check_count(found.len())?;
            let path = combine(&written, &entry.name);
            waiting.extend(
                (is_deep && entry.is_folder).then(|| (folder.join(&entry.name), path.clone())),
            );
            found.extend(
                (is_wanted(&entry) && names.is_match(to_upper(&entry.name)))
                    .then_some((path, entry.is_folder)),
            );
        }
        waiting[first_inner..].reverse();
    }
    Ok(found)
}

pub fn create(a: &mut Args) -> Result {
    if !exists(a, true)?.expect_bool()? {
        a.call.host().files().create_folder(&subject(a)?.0)?;
    }
    ok(())
}

pub fn delete(a: &mut Args) -> Result {
    let (folder, rest) = subject(a)?;
    let is_deep = rest.first().map_or(Ok(false), Value::expect_bool)?;
    let files = a.call.host().files();
    list(a.call, &folder)?;
    let mut waiting: Vec<(PathBuf, bool)> = vec![(folder, is_deep)];
    while let Some((path, may_be_emptied)) = waiting.pop() {
        a.call.tick()?;
        // Removing comes first, so that a link goes and not what it leads to.
        match files.remove(&path) {
            Err(fault) if fault.code == Code::Io && may_be_emptied => {
                let inner = list(a.call, &path)?
                    .into_iter()
                    .map(|entry| (path.join(entry.name), entry.is_folder));
                waiting.extend(std::iter::once((path.clone(), false)).chain(inner));
            }
            removed => removed?,
        }
    }
    ok(())
}
