//! The seam at which CSV and workbook readers plug in.

use std::io::Read;

use bscript_source::{Code, Fault};

use crate::rows::suggest_or_list;
use crate::{Result, Rows, Value};

/// Turns the bytes of data files into rows. `name` is the file's path, for messages. By default, no
/// format can be read.
pub trait Readers: Send + Sync {
    /// The rows of a delimited file.
    fn csv(&self, name: &str, _bytes: &[u8], _options: &CsvOptions) -> Result<Rows> {
        Err(no_reader(name, "csv"))
    }

    /// The column names of a delimited file of any size, reading only its start.
    fn csv_header(
        &self,
        name: &str,
        _file: &mut dyn Read,
        _options: &CsvOptions,
    ) -> Result<Vec<String>> {
        Err(no_reader(name, "csv"))
    }

    /// Every cell of a workbook.
    fn workbook(&self, name: &str, _bytes: &[u8]) -> Result<Workbook> {
        Err(no_reader(name, "excel"))
    }

    /// The rows under a sheet's header.
    fn sheet_rows(&self, name: &str, _sheet: &Sheet, _options: &SheetOptions) -> Result<Rows> {
        Err(no_reader(name, "excel"))
    }
}

fn no_reader(name: &str, feature: &str) -> Fault {
    Fault::new(
        Code::Unsupported,
        format!("this host has no reader for `{name}`"),
    )
    .hint(format!(
        "the host needs `FileReaders`, built with the feature `{feature}`"
    ))
}

/// How to read a delimited file. What is `None` is worked out from the file.
#[derive(Clone, Debug, Default)]
pub struct CsvOptions {
    /// The character between cells.
    pub delimiter: Option<u8>,
    /// The character around cells that hold the delimiter: `"` if `None`, and none if `Some(None)`.
    pub quote: Option<Option<u8>>,
    /// The name of the encoding, such as `windows-1252`, of a file that is not Unicode.
    pub encoding: Option<String>,
    /// Where the table starts and ends.
    pub layout: SheetOptions,
}

/// Where a table starts and ends.
#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    /// The header's row, from 1. Zero means that there is none, and columns are called `F1`, `F2`...
    /// `None` takes the first row that is no title.
    pub header_row: Option<usize>,
    /// Whether the last row holds totals, and is left out. With `None`, one that looks so is an error.
    pub totals: Option<bool>,
}

/// The sheets of a workbook.
#[derive(Clone, Debug, Default)]
pub struct Workbook {
    /// The worksheets, in the order of their tabs.
    pub sheets: Vec<Sheet>,
}

impl Workbook {
    /// Refuses to take the first sheet unasked if it looks like a cover in front of a table.
    pub(crate) fn check_first_is_meant(&self) -> Result<()> {
        let width = |sheet: &Sheet| {
            sheet
                .bounds()
                .map_or(0, |(first, last)| last.1 - first.1 + 1)
        };
        let mut visible = self.sheets.iter().filter(|sheet| !sheet.is_hidden);
        let is_cover = |sheet: &&Sheet| {
            width(sheet) <= 1
                && sheet
                    .cells
                    .first()
                    .is_none_or(|cell| cell.2.to_text().trim().contains(' '))
        };
        let (Some(cover), Some(table)) = (
            visible.next().filter(is_cover),
            visible.find(|sheet| width(sheet) > 1),
        ) else {
            return Ok(());
        };
        let message = format!(
            "cannot tell whether the table is on the sheet `{}` or `{}`",
            cover.name, table.name
        );
        Err(Fault::new(Code::BadDataFile, message).hint(format!(
            "name the sheet: `read_excel(path, {:?})`",
            table.name
        )))
    }

    /// The sheet of this name, in any letter case, or else the first visible one.
    pub fn sheet(&self, name: Option<&str>) -> Result<&Sheet> {
        let Some(name) = name else {
            let first = self.sheets.iter().find(|sheet| !sheet.is_hidden);
            return first
                .ok_or_else(|| Fault::new(Code::BadDataFile, "the workbook has no visible sheet"));
        };
        let wanted = name.to_lowercase();
        let found = self
            .sheets
            .iter()
            .find(|sheet| sheet.name.to_lowercase() == wanted);
        found.ok_or_else(|| {
            let fault = Fault::new(
                Code::BadDataFile,
                format!("the workbook has no sheet `{name}`"),
            );
            suggest_or_list(
                fault,
                name,
                "sheets",
                self.sheets
                    .iter()
                    .map(|sheet| sheet.name.as_str())
                    .collect(),
            )
        })
    }
}

/// The cells of one worksheet. Rows and columns count from 0 at A1.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// The name on its tab.
    pub name: String,
    /// Whether its tab is hidden.
    pub is_hidden: bool,
    /// The cells that hold something, as row, column and value, sorted by row and then column.
    /// Whole numbers are `Int`, and an error such as `#N/A` is its text.
    pub cells: Vec<(u32, u32, Value)>,
    /// The first formula that has no value, as in a workbook that only a program has written.
    pub uncalculated: Option<(u32, u32)>,
}

impl Sheet {
    /// One cell: NULL if it is empty.
    pub fn cell(&self, row: u32, column: u32) -> &Value {
        match self
            .cells
            .binary_search_by_key(&(row, column), |cell| (cell.0, cell.1))
        {
            Ok(index) => &self.cells[index].2,
            Err(_) => &Value::Null,
        }
    }

    /// The first and the last row and column in use, unless the sheet is empty.
    pub fn bounds(&self) -> Option<((u32, u32), (u32, u32))> {
        let columns = self.cells.iter().map(|cell| cell.1);
        let first = (self.cells.first()?.0, columns.clone().min()?);
        Some((first, (self.cells.last()?.0, columns.max()?)))
    }
}
