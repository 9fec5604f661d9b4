//! Readers of data files.

#[cfg(feature = "csv")]
mod csv;
#[cfg(feature = "excel")]
pub(crate) mod excel;
#[cfg(any(feature = "csv", feature = "excel"))]
mod footer;
#[cfg(any(feature = "csv", feature = "excel"))]
mod header;
#[cfg(feature = "excel")]
mod repeats;

use bscript_metadata::Readers;

/// The readers of CSV files and workbooks, as far as their features are on.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileReaders;

#[cfg(any(feature = "csv", feature = "excel"))]
use bscript_metadata::{self as metadata, Result, Rows};

impl Readers for FileReaders {
    #[cfg(feature = "csv")]
    fn csv(&self, name: &str, bytes: &[u8], options: &metadata::CsvOptions) -> Result<Rows> {
        csv::rows(name, bytes, options)
    }

    #[cfg(feature = "csv")]
    fn csv_header(
        &self,
        name: &str,
        file: &mut dyn std::io::Read,
        options: &metadata::CsvOptions,
    ) -> Result<Vec<String>> {
        csv::header(name, file, options)
    }

    #[cfg(feature = "excel")]
    fn workbook(&self, name: &str, bytes: &[u8]) -> Result<metadata::Workbook> {
        excel::workbook(name, bytes)
    }

    #[cfg(feature = "excel")]
    fn sheet_rows(
        &self,
        name: &str,
        sheet: &metadata::Sheet,
        options: &metadata::SheetOptions,
    ) -> Result<Rows> {
        excel::rows(name, sheet, options)
    }
}
