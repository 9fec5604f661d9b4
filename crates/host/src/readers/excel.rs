//! Workbooks: xlsx, xlsm, xlsb, xls and ods.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};

use bscript_metadata::{Result, Rows, Sheet, SheetOptions, Value, Workbook};
use bscript_source::{Fault, limits};
use calamine::{
    Data, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsb, Xlsx,
};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::header::{self, Line, bad};
use super::{footer, repeats};

pub(crate) fn workbook(name: &str, bytes: &[u8]) -> Result<Workbook> {
    check_unpacked_size(name, bytes)?;
    // The library indexes by numbers that it finds in the file.
    std::panic::catch_unwind(|| read(name, bytes))
        .unwrap_or_else(|_| Err(damaged(name, "it is damaged")))
}

pub(super) fn damaged(name: &str, why: impl std::fmt::Display) -> Fault {
    bad(format!("cannot read the workbook `{name}`: {why}"))
}

fn check_unpacked_size(name: &str, bytes: &[u8]) -> Result<()> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else {
        return Ok(());
    };
    let too_large = || {
        limits::exceeded(
            &format!("bytes in `{name}` when unpacked"),
            limits::WORKBOOK_BYTES,
        )
    };
    let mut room = limits::WORKBOOK_BYTES as u64;
    for index in 0..archive.len() {
        let part = archive
            .by_index(index)
            .map_err(|error| damaged(name, error))?;
        let claimed = part.size();
        room = room.checked_sub(claimed).ok_or_else(too_large)?;
        let real = io::copy(&mut part.take(claimed + 1), &mut io::sink())
            .map_err(|error| damaged(name, error))?;
        if real > claimed {
            return Err(damaged(name, "a part of it is larger than it claims"));
        }
        if archive.index_for_name("content.xml") == Some(index) {
            let part = archive.by_index(index);
            repeats::check(name, part.map_err(|error| damaged(name, error))?)?;
        }
    }
    Ok(())
}

fn open(bytes: &[u8]) -> Option<Sheets<Cursor<&[u8]>>> {
    let mut options = XlsOptions::default();
    options.max_cells = limits::DATA_CELLS;
    let file = || Cursor::new(bytes);
    let book = Xlsx::new(file()).map(Sheets::Xlsx).ok();
    let book = book.or_else(|| Xlsb::new(file()).map(Sheets::Xlsb).ok());
    let book = book.or_else(|| Ods::new(file()).map(Sheets::Ods).ok());
    book.or_else(|| Xls::new_with_options(file(), options).map(Sheets::Xls).ok())
}

fn read(name: &str, bytes: &[u8]) -> Result<Workbook> {
    let mut book = open(bytes).ok_or_else(|| {
        damaged(
            name,
            "it is no xlsx, xlsb, xls or ods file, or it is damaged or has a password",
        )
        .hint("save another kind of spreadsheet as xlsx, and read delimited text with `read_csv`")
    })?;
    let mut collector = Collector::default();
    let mut sheets = Vec::new();
    for tab in book
        .sheets_metadata()
        .to_vec()
        .into_iter()
        .filter(|tab| tab.typ == SheetType::WorkSheet)
    {
        let mut sheet = Sheet {
            name: tab.name,
            is_hidden: tab.visible != SheetVisible::Visible,
            ..Sheet::default()
        };
        // Cell by cell where the library can, since a range takes room for every empty cell too.
        match &mut book {
            Sheets::Xlsx(book) => {
                let mut cells = book
                    .worksheet_cells_reader(&sheet.name)
                    .map_err(|error| damaged(name, error))?;
                while let Some(cell) = cells
                    .next_cell_with_formula()
                    .map_err(|error| damaged(name, error))?
                {
                    let data = Data::from(cell.value);
                    if cell.formula.is_some() && data == Data::Empty {
                        sheet.uncalculated.get_or_insert(cell.pos);
                    }
                    collector.add(&mut sheet, cell.pos, &data)?;
                }
            }
            Sheets::Xlsb(book) => {
                let mut cells = book
                    .worksheet_cells_reader(&sheet.name)
                    .map_err(|error| damaged(name, error))?;
                while let Some(cell) = cells.next_cell().map_err(|error| damaged(name, error))? {
                    collector.add(
                        &mut sheet,
                        cell.get_position(),
                        &cell.get_value().clone().into(),
                    )?;
                }
            }
            book => {
                let range = book
                    .worksheet_range(&sheet.name)
                    .map_err(|error| damaged(name, error))?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, data) in range.used_cells() {
                    collector.add(&mut sheet, (top + row as u32, left + column as u32), data)?;
                }
            }
        }
        sheet.cells.sort_by_key(|cell| (cell.0, cell.1));
        sheets.push(sheet);
    }
    Ok(Workbook { sheets })
}

/// Counts what a workbook expands to: one shared string can stand in a million cells.
#[derive(Default)]
struct Collector {
    cells: usize,
    text_bytes: usize,
}

impl Collector {
    fn add(&mut self, sheet: &mut Sheet, (row, column): (u32, u32), data: &Data) -> Result<()> {
        let value = value(data);
        if value.is_null() {
            return Ok(());
        }
        self.cells += 1;
        self.text_bytes += value.as_str().map_or(0, str::len);
        check_size(self.cells, self.text_bytes)?;
        sheet.cells.push((row, column, value));
        Ok(())
    }
}

pub(super) fn check_size(cells: usize, text_bytes: usize) -> Result<()> {
    if cells > limits::DATA_CELLS {
        Err(limits::exceeded("cells in a workbook", limits::DATA_CELLS))
    } else if text_bytes > limits::WORKBOOK_BYTES {
        Err(limits::exceeded(
            "bytes of text in a workbook",
            limits::WORKBOOK_BYTES,
        ))
    } else {
        Ok(())
    }
}

fn value(data: &Data) -> Value {
    match data {
        Data::Empty => Value::Null,
        Data::String(text) if text.is_empty() => Value::Null,
        Data::String(text) => text.as_str().into(),
        Data::Bool(value) => Value::Bool(*value),
        Data::Int(number) => Value::Int(*number),
        Data::Float(number) => shown_number(*number),
        Data::DateTime(moment) => {
            date_or_time(moment).unwrap_or_else(|| shown_number(moment.as_f64()))
        }
        Data::DateTimeIso(text) => text
            .parse()
            .map_or_else(|_| text.as_str().into(), day_or_moment),
        Data::DurationIso(text) => {
            time_of_day(text).map_or_else(|| text.as_str().into(), Value::Time)
        }
        Data::Error(error) => error.to_string().into(),
    }
}

/// Excel has no integers, and shows 15 digits, which hides the noise that its sums leave.
fn shown_number(number: f64) -> Value {
    const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
    let is_whole = |number: f64| number.fract() == 0.0 && number.abs() <= LARGEST_EXACT;
    let shown = if is_whole(number) {
        number
    } else {
        format!("{number:.14e}").parse().unwrap_or(number)
    };
    if is_whole(shown) {
        Value::Int(shown as i64)
    } else {
        Value::Float(shown)
    }
}

fn date_or_time(moment: &ExcelDateTime) -> Option<Value> {
    const DAY_AFTER_9999: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..if moment.is_duration() {
        1.0
    } else {
        DAY_AFTER_9999
    })
        .contains(&days)
    {
        return None;
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let time = Time::new(
        hour as i8,
        minute as i8,
        second as i8,
        i32::from(milli) * 1_000_000,
    )
    .ok()?;
    if days < 1.0 {
        return Some(Value::Time(time));
    }
    Some(day_or_moment(
        Date::new(year as i16, month as i8, day as i8)
            .ok()?
            .to_datetime(time),
    ))
}

fn time_of_day(duration: &str) -> Option<Time> {
    let duration: SignedDuration = duration.parse().ok()?;
    Time::midnight().checked_add(duration).ok()
}

fn day_or_moment(moment: DateTime) -> Value {
    if moment.time() == Time::midnight() {
        Value::Date(moment.date())
    } else {
        Value::DateTime(moment)
    }
}

/// The rows under a sheet's header, without blank rows and empty columns.
pub(crate) fn rows(name: &str, sheet: &Sheet, options: &SheetOptions) -> Result<Rows> {
    let what = format!("sheet `{}` of `{name}`", sheet.name);
    if let Some((row, column)) = sheet.uncalculated {
        let message = format!(
            "the formula in row {}, column {} of {what} has never been calculated",
            row + 1,
            column + 1
        );
        return Err(bad(message).hint("open the workbook in a spreadsheet program and save it"));
    }
    let all_rows = || sheet.cells.chunk_by(|a, b| a.0 == b.0);
    let number = |row: &[(u32, u32, Value)]| row[0].0 as usize + 1;
    let lines = all_rows().filter_map(|row| {
        Line::new(
            number(row),
            row.iter().map(|cell| (cell.1 as usize, cell.2.to_text())),
        )
    });
    let header = header::find(&what, lines, options)?;
    let header_row = header.as_ref().map_or(0, |line| line.number);

    let holds_something =
        |cell: &&(u32, u32, Value)| cell.2.as_str().is_none_or(|text| !text.trim().is_empty());
    let table = all_rows().filter(|row| number(row) >= header_row).flatten();
    let columns: BTreeSet<u32> = table.filter(holds_something).map(|cell| cell.1).collect();
    let names = header::names(
        header.as_ref(),
        columns.iter().map(|&column| column as usize),
    );
    header::check_distinct(&what, &names)?;
    let mut rows = Rows::new(names.iter().map(String::as_str));
    let mut last_row = 0;
    for row in all_rows()
        .filter(|row| number(row) > header_row && row.iter().any(|cell| holds_something(&cell)))
    {
        let cell = |column: &u32| {
            row.binary_search_by_key(column, |cell| cell.1)
                .map_or(Value::Null, |at| row[at].2.clone())
        };
        rows.try_push(columns.iter().map(cell))?;
        last_row = number(row);
    }
    footer::settle(rows, &format!("row {last_row} of {what}"), options)
}
