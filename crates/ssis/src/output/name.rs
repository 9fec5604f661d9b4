//! Which names may become file names. The rules are Windows', on every system, since that is
//! where packages end up.

use bscript_source::{Code, Fault};

const LONGEST: usize = 255;

/// Checks one step of a path.
pub fn check(name: &str) -> Result<(), Fault> {
    let reason = if let Some(found) = name
        .chars()
        .find(|&c| c.is_control() || r#"<>:"/\|?*"#.contains(c))
    {
        format!(
            "it holds `{}`",
            if found.is_control() {
                found.escape_default().to_string()
            } else {
                found.into()
            }
        )
    } else if name.is_empty() || name.starts_with(['.', ' ']) || name.ends_with(['.', ' ']) {
        "it is empty, or starts or ends with a dot or a space".to_owned()
    } else if is_device(name) {
        "Windows keeps that name for a device".to_owned()
    } else if name.len() > LONGEST {
        format!("it is longer than {LONGEST} bytes")
    } else {
        return Ok(());
    };
    Err(Fault::new(
        Code::InvalidFileName,
        format!("`{name}` cannot be the name of a file or folder: {reason}"),
    ))
}

/// Turns a relative folder, as a user writes it, into a prefix for paths: `a\b` gives `a/b/`.
pub fn folder(path: &str) -> Result<String, Fault> {
    let steps = path.trim_end_matches(['/', '\\']).split(['/', '\\']);
    steps
        .map(|step| check(step).map(|()| format!("{step}/")))
        .collect()
}

fn is_device(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or(name)
        .trim_end()
        .to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'1'..=b'9']
            | [b'L', b'P', b'T', b'1'..=b'9']
    )
}
