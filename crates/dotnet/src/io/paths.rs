//! `Path`.

use super::IO;
use crate::notation::path::{combine, directory, file_name, normalise, root, split_extension};
use crate::prelude::*;
use crate::values::string;

pub const TYPES: &[Type] = &[Type::new(
    IO,
    "class Path",
    &[
        row("static string Combine(params string[] paths);", |a| {
            let part = |value: &Value| {
                if value.is_unit() {
                    Err(exception::null_argument())
                } else {
                    value.expect_text()
                }
            };
            a.spread(0)?
                .iter()
                .try_fold(String::new(), |path, next| Ok(combine(&path, &part(next)?)))
                .and_then(ok)
        }),
        row("static string GetFileName(string path);", |a| {
            with(a, |path| file_name(path).into())
        }),
        row(
            "static string GetFileNameWithoutExtension(string path);",
            |a| with(a, |path| split_extension(file_name(path)).0.into()),
        ),
        row("static string GetExtension(string path);", |a| {
            with(a, |path| split_extension(path).1.into())
        }),
        row(
            "static string GetDirectoryName(string path);",
            |a| match string(a.at(0)) {
                Some(path) if path.trim().is_empty() => {
                    Err(exception::argument("The path is not of a legal form."))
                }
                path => ok(path.and_then(|path| directory(&path))),
            },
        ),
        row("static string GetPathRoot(string path);", |a| {
            with(a, |path| root(path).into())
        }),
        row("static string GetFullPath(string path);", |a| {
            ok(full_path(a.call, &a.text(0)?))
        }),
        row(
            "static string ChangeExtension(string path, string extension);",
            |a| {
                with(a, |path| match (split_extension(path).0, string(a.at(1))) {
                    (stem, Some(new)) if !path.is_empty() => {
                        format!("{stem}.{}", new.strip_prefix('.').unwrap_or(&new)).into()
                    }
                    (stem, _) => stem.into(),
                })
            },
        ),
        row("static bool HasExtension(string path);", |a| {
            ok(!split_extension(&a.text_or_empty(0)?).1.is_empty())
        }),
        row("static bool IsPathRooted(string path);", |a| {
            ok(!root(&a.text_or_empty(0)?).is_empty())
        }),
        row("static string GetTempPath();", |a| {
            let folder =
                crate::system::environment::variable(a, &["TMP", "TEMP", "TMPDIR"])?.to_text()?;
            ok(normalise(&format!("{folder}/")))
        }),
        row("static char DirectorySeparatorChar;", |_| ok('\\')),
        row("static char AltDirectorySeparatorChar;", |_| ok('/')),
        row("static char PathSeparator;", |_| ok(';')),
        row("static char VolumeSeparatorChar;", |_| ok(':')),
        row("static char[] GetInvalidPathChars();", |_| {
            Ok(array(invalid()))
        }),
        row("static char[] GetInvalidFileNameChars();", |_| {
            Ok(array(invalid().chain(":*?\\/".chars())))
        }),
    ],
)];

/// What a function makes of the path, or null for null.
fn with(a: &Args, function: impl FnOnce(&str) -> Value) -> Result {
    if a.at(0).is_unit() {
        ok(())
    } else {
        Ok(function(&a.text(0)?))
    }
}

fn invalid() -> impl Iterator<Item = char> {
    "\"<>|".chars().chain('\0'..' ')
}

/// The path from the root. A mapped folder does not show in it. A template that is not on the disk
/// has no folder there, so its relative paths stay relative.
pub fn full_path(call: &Call, written: &str) -> String {
    let is_on_disk = || call.host().files().on_disk(call.template_path()).is_ok();
    match std::path::absolute(call.folder().join(".")) {
        Ok(folder) if root(written).is_empty() && is_on_disk() => normalise(&format!(
            "{}/{}",
            folder.display(),
            written.replace('\\', "/")
        )),
        _ => Some(normalise(written))
            .filter(|path| !path.is_empty())
            .unwrap_or_else(|| ".".into()),
    }
}
