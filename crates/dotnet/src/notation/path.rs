//! Paths as Windows reads them, on every system: what a script writes goes into Windows packages.

const SEPARATORS: [char; 2] = ['\\', '/'];

/// A backslash, except in a path that only Unix could mean.
pub fn separator(path: &str) -> char {
    if path.starts_with('/') && !path.contains('\\') {
        '/'
    } else {
        '\\'
    }
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// The leading `C:\`, `C:`, `\` or `\\server\share`; empty for a relative path.
pub fn root(path: &str) -> &str {
    let is_separator = |at: usize| matches!(path.as_bytes().get(at), Some(b'\\' | b'/'));
    let length = if has_drive(path) {
        2 + usize::from(is_separator(2))
    } else if is_separator(0) && is_separator(1) {
        path.match_indices(SEPARATORS)
            .nth(3)
            .map_or(path.len(), |(at, _)| at)
    } else {
        usize::from(is_separator(0))
    };
    &path[..length]
}

pub fn combine(first: &str, second: &str) -> String {
    if first.is_empty() || !root(second).is_empty() {
        second.to_owned()
    } else if second.is_empty() || first.ends_with(['\\', '/', ':']) {
        format!("{first}{second}")
    } else {
        format!("{first}{}{second}", separator(first))
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['\\', '/', ':']).next().unwrap_or(path)
}

/// The path without its extension, and the extension with its dot.
pub fn split_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    match name.rfind('.') {
        Some(dot) => {
            let (stem, extension) = path.split_at(path.len() - name.len() + dot);
            (stem, if extension == "." { "" } else { extension })
        }
        None => (path, ""),
    }
}

/// The folder that holds the path; `None` for a root.
pub fn directory(path: &str) -> Option<String> {
    let root = root(path);
    let rest = path.strip_prefix(root).filter(|rest| !rest.is_empty())?;
    let folder = rest
        .rsplit_once(SEPARATORS)
        .map_or("", |(folder, _)| folder);
    Some(join(
        path,
        root,
        folder.split(SEPARATORS).filter(|part| !part.is_empty()),
    ))
}

/// The path with `.`, `..` and doubled separators worked out.
pub fn normalise(path: &str) -> String {
    let root = root(path);
    let mut parts = Vec::new();
    for part in path[root.len()..].split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if !root.is_empty() => {}
            _ => parts.push(part),
        }
    }
    parts.extend((path.ends_with(SEPARATORS) && !parts.is_empty()).then_some(""));
    join(path, root, parts.into_iter())
}

fn join<'a>(original: &str, root: &str, parts: impl Iterator<Item = &'a str>) -> String {
    let separator = separator(original);
    let mut path = root.replace(SEPARATORS, separator.encode_utf8(&mut [0; 4]));
    for part in parts {
        if !path.is_empty() && !path.ends_with([separator, ':']) {
            path.push(separator);
        }
        path.push_str(part);
    }
    path
}
