//! The `.ispac`: a ZIP file in the Open Packaging Conventions.

use std::io::Cursor;

use bscript_source::{Code, Fault};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, PreparedZipFile, System, ZipWriter};

use crate::xml::Xml;

/// A part's name is a segment of a URI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'!')
    .remove(b'$')
    .remove(b'&')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')')
    .remove(b'+')
    .remove(b',')
    .remove(b';')
    .remove(b'=')
    .remove(b'@');

/// Compresses one part, so that each thread can do its own.
pub fn compress(name: &str, text: &str) -> Result<PreparedZipFile, Fault> {
    entry(&utf8_percent_encode(name, ESCAPED).to_string(), text)
}

fn entry(name: &str, text: &str) -> Result<PreparedZipFile, Fault> {
    // The time and the system are fixed, so that the bytes are the same everywhere.
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1))
        .last_modified_time(DateTime::default())
        .system(System::Dos);
    PreparedZipFile::from_data(name, options, text.as_bytes()).map_err(failure)
}

pub fn assemble(parts: impl IntoIterator<Item = PreparedZipFile>) -> Result<Vec<u8>, Fault> {
    let mut types = Xml::document();
    types.open("Types").attr(
        "xmlns",
        "http://schemas.openxmlformats.org/package/2006/content-types",
    );
    for extension in ["dtsx", "conmgr", "params", "manifest"] {
        types
            .open("Default")
            .attr("Extension", extension)
            .attr("ContentType", "text/xml")
            .close();
    }
    types.close();
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for part in parts
        .into_iter()
        .chain([entry("[Content_Types].xml", &types.finish())?])
    {
        archive.add_prepared_file(part).map_err(failure)?;
    }
    Ok(archive.finish().map_err(failure)?.into_inner())
}

fn failure(error: zip::result::ZipError) -> Fault {
    Fault::new(Code::Io, format!("cannot make the .ispac: {error}"))
}
