//! Writing a file so that no reader, crash or full disk leaves half of it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use bscript_metadata::Result;
use bscript_metadata::files::io_fault;

/// Creates or replaces a file all at once, with what `write` writes. A link is followed, and permissions are kept.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).map_err(|error| io_fault("write", path, &error))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let path = match &old {
        // A device or pipe cannot be replaced.
        Some(old) if !old.is_file() => return write(&mut fs::File::create(path)?),
        Some(old) if old.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Some(_) => dunce::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = path.parent().unwrap_or(&path);
    // The library's own way of opening would hide the file from other users.
    let mut new = tempfile::Builder::new()
        .prefix(".bscript")
        .make_in(folder, |path| fs::File::create_new(path))?;
    write(new.as_file_mut())?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.persist(&path)?;
    Ok(())
}
