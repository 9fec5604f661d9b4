//! Paths as scripts write them: for Windows, whatever system they run on.

use std::path::{Component, Path, PathBuf};

const SEPARATORS: [char; 2] = ['/', '\\'];

/// Whether the path starts with a drive letter or is a network share.
pub fn is_windows_absolute(written: &str) -> bool {
    matches!(written.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic())
        || written.starts_with(r"\\")
}

/// The names in a path, whichever slashes part them.
pub fn parts(written: &str) -> impl Iterator<Item = &str> {
    written
        .split(SEPARATORS)
        .filter(|part| !matches!(*part, "" | "."))
}

/// The path that `written` means in `folder`, with `.` and `..` worked out as Windows does: from
/// the text alone.
pub fn join(folder: &Path, written: &str) -> PathBuf {
    let with_slashes = written.replace('\\', "/");
    let base = if is_windows_absolute(written) {
        Path::new("")
    } else {
        folder
    };
    let mut path = PathBuf::new();
    for component in base.join(with_slashes).components() {
        match (component, path.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => {
                path.pop();
            }
            _ => path.push(component),
        }
    }
    path
}

/// `name` inside `folder`, keeping the script's own spelling and kind of slash. A listing gives
/// these, so that a mapped folder does not show in the output.
pub fn child_as_written(folder: &str, name: &str) -> String {
    if folder.is_empty() || folder.ends_with(SEPARATORS) {
        format!("{folder}{name}")
    } else if folder.contains('\\') || (is_windows_absolute(folder) && !folder.contains('/')) {
        format!("{folder}\\{name}")
    } else {
        format!("{folder}/{name}")
    }
}
