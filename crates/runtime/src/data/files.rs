//! The functions that read and list files.

use std::path::{Path, PathBuf};

use bscript_metadata::{CsvOptions, SheetOptions, files, path};
use bscript_source::Code;
use globset::GlobBuilder;

use super::options::{Options, wrong};
use super::{RowsObject, json};
use crate::{Array, Call, Error, Result, Value, ValueExt};

fn resolved(call: &Call, written: &Value) -> Result<PathBuf> {
    Ok(call.resolve(&written.expect_text()?))
}

fn list(texts: impl IntoIterator<Item = String>) -> Value {
    texts.into_iter().map(Value::from).collect::<Array>().into()
}

fn layout(options: &Options) -> Result<SheetOptions> {
    Ok(SheetOptions {
        header_row: options.count("header_row")?,
        totals: options.flag("totals")?,
    })
}

fn csv_options(given: Option<&Value>) -> Result<CsvOptions> {
    let options = Options::new(
        given,
        &["delimiter", "quote", "encoding", "header_row", "totals"],
    )?;
    let delimiter = options
        .character("delimiter")?
        .map(|given| given.ok_or_else(|| wrong("delimiter", "cannot be empty")));
    Ok(CsvOptions {
        delimiter: delimiter.transpose()?,
        quote: options.character("quote")?,
        encoding: options.text("encoding")?,
        layout: layout(&options)?,
    })
}

pub(super) fn read_csv(call: &mut Call, given: &[Value]) -> Result {
    let (path, options) = (resolved(call, &given[0])?, csv_options(given.get(1))?);
    Ok(RowsObject::value(call.host().read_csv(&path, &options)?))
}

pub(super) fn csv_header(call: &mut Call, given: &[Value]) -> Result {
    let (path, options) = (resolved(call, &given[0])?, csv_options(given.get(1))?);
    Ok(list(call.host().csv_header(&path, &options)?))
}

pub(super) fn read_excel(call: &mut Call, given: &[Value]) -> Result {
    let (sheet, options) = match &given[1..] {
        [options] if options.is_map() => (None, Some(options)),
        rest => (rest.first(), rest.get(1)),
    };
    let options = Options::new(options, &["sheet", "header_row", "totals"])?;
    let sheet = sheet
        .or(options.get("sheet"))
        .map(ValueExt::expect_text)
        .transpose()?;
    let path = resolved(call, &given[0])?;
    Ok(RowsObject::value(call.host().read_excel(
        &path,
        sheet.as_deref(),
        &layout(&options)?,
    )?))
}

pub(super) fn sheet_names(call: &mut Call, given: &[Value]) -> Result {
    let workbook = call.host().read_workbook(&resolved(call, &given[0])?)?;
    Ok(list(
        workbook
            .sheets
            .iter()
            .filter(|sheet| !sheet.is_hidden)
            .map(|sheet| sheet.name.clone()),
    ))
}

/// Hands `read` the path that was given, and the text there.
fn with_text(call: &Call, given: &[Value], read: fn(&Path, &str) -> Result) -> Result {
    let path = resolved(call, &given[0])?;
    let encoding = Options::new(given.get(1), &["encoding"])?.text("encoding")?;
    let bytes = call.host().files().read(&path)?;
    read(
        &path,
        &files::decode(&path.to_string_lossy(), &bytes, encoding.as_deref())?,
    )
}

pub(super) fn read_text(call: &mut Call, given: &[Value]) -> Result {
    with_text(call, given, |_, text| Ok(text.into()))
}

pub(super) fn read_json(call: &mut Call, given: &[Value]) -> Result {
    with_text(call, given, |path, text| {
        json::parse(text).map_err(|error| {
            Error::new(
                Code::BadDataFile,
                format!("cannot read `{}` as JSON: {error}", path.display()),
            )
        })
    })
}

pub(super) fn exists(call: &mut Call, given: &[Value]) -> Result {
    Ok(call
        .host()
        .files()
        .entry(&resolved(call, &given[0])?)?
        .is_some()
        .into())
}

pub(super) fn write_text(call: &mut Call, given: &[Value]) -> Result {
    let text = given[1].to_text()?;
    call.host().check_output(&text)?;
    Ok(call
        .host()
        .files()
        .write(&resolved(call, &given[0])?, text.as_bytes())?
        .into())
}

pub(super) fn files(call: &mut Call, given: &[Value]) -> Result {
    let pattern = given
        .get(1)
        .map_or(Ok("*".into()), ValueExt::expect_text)?
        .replace('\\', "/");
    let glob = GlobBuilder::new(&pattern)
        .case_insensitive(true)
        .literal_separator(true)
        .build();
    let glob = glob
        .map_err(|error| Error::new(Code::BadArgument, error.to_string()))?
        .compile_matcher();
    let depth = if pattern.contains("**") {
        usize::MAX
    } else {
        pattern.matches('/').count()
    };
    // Hidden files, and the lock that Excel keeps beside an open workbook, are listed only by name.
    let is_passed_over = |name: &str| {
        [".", "~$"].iter().any(|start| {
            name.starts_with(start) && !path::parts(&pattern).any(|part| part.starts_with(start))
        })
    };
    let mut found = Vec::new();
    let mut folders = vec![(
        resolved(call, &given[0])?,
        given[0].expect_text()?.to_string(),
        PathBuf::new(),
    )];
    while let Some((folder, written, below)) = folders.pop() {
        for entry in call
            .host()
            .files()
            .list(&folder)?
            .into_iter()
            .filter(|entry| !is_passed_over(&entry.name))
        {
            call.tick()?;
            let (written, below) = (
                path::child_as_written(&written, &entry.name),
                below.join(&entry.name),
            );
            if entry.is_folder && below.iter().count() <= depth {
                folders.push((folder.join(&entry.name), written, below));
            } else if !entry.is_folder && glob.is_match(&below) {
                found.push(written);
            }
        }
    }
    found.sort_unstable();
    Ok(list(found))
}
