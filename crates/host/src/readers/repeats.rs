//! Measures an OpenDocument spreadsheet before calamine expands its repeated rows and cells.
//!
//! The library holds every sheet at once, in two steps. First it stores each row as written, with
//! its cells repeated, but for a last one that is empty. Then it fills the rectangle around the
//! cells that hold something. Empty rows outside that rectangle are never repeated.

use std::io::{BufReader, Read};

use bscript_metadata::Result;
use bscript_source::limits;
use quick_xml::events::{BytesStart, Event};

use super::excel::{check_size, damaged};

/// The library drops what lies past these.
const ROWS: usize = 1 << 20;
const COLUMNS: usize = 1 << 14;

/// Refuses the `content.xml` of a workbook that would pass a limit.
pub(super) fn check(name: &str, content: impl Read) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    let (mut size, mut buffer, mut depth) = (Size::default(), Vec::new(), 0);
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer);
        match event.map_err(|error| damaged(name, error))? {
            Event::Eof => return Ok(()),
            Event::Start(tag) => {
                if let Some(level) = level(tag.name().as_ref()) {
                    depth += 1;
                    if level != depth {
                        return Err(damaged(name, "it has a table within a table"));
                    }
                }
                size.start(&tag)
                    .ok_or_else(|| damaged(name, "it is damaged"))?;
            }
            Event::End(tag) => {
                if let Some(level) = level(tag.name().as_ref()) {
                    depth -= 1;
                    size.end(level)?;
                }
            }
            other => size.cell.bytes = size.cell.bytes.saturating_add(other.len()),
        }
    }
}

const SHEET: u8 = 1;
const ROW: u8 = 2;
const CELL: u8 = 3;

fn level(element: &str) -> Option<u8> {
    match element {
        "table:table" => Some(SHEET),
        "table:table-row" => Some(ROW),
        "table:table-cell" | "table:covered-table-cell" => Some(CELL),
        _ => None,
    }
}

#[derive(Default)]
struct Size {
    /// The cells of the first step.
    stored: usize,
    /// The cells in the rectangles of the sheets that have ended.
    filled: usize,
    text_bytes: usize,
    rectangle: Option<[Span; 2]>,
    rows: Span,
    cell: Cell,
}

#[derive(Default)]
struct Cell {
    columns: Span,
    is_filled: bool,
    bytes: usize,
}

/// Neighbouring rows or columns.
#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    end: usize,
}

impl Span {
    fn next(self, count: usize) -> Self {
        Self {
            start: self.end,
            end: self.end.saturating_add(count),
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }

    fn len(self) -> usize {
        self.end - self.start
    }
}

impl Size {
    /// `None` if an attribute cannot be read.
    fn start(&mut self, tag: &BytesStart) -> Option<()> {
        let (mut count, mut bytes, mut is_filled) = (1, 0, false);
        let level = level(tag.name().as_ref());
        for attribute in tag.attributes() {
            let attribute = attribute.ok()?;
            match (level, attribute.key.as_ref()) {
                (Some(ROW), "table:number-rows-repeated")
                | (Some(CELL), "table:number-columns-repeated")
                | (None, "text:c") => count = attribute.value.parse().ok()?,
                (_, key) if key.starts_with("office:") || key.ends_with(":formula") => {
                    is_filled = true;
                    bytes += attribute.value.len();
                }
                (_, key) => is_filled |= key == "calcext:value-type",
            }
        }
        match level {
            Some(SHEET) => self.rows = Span::default(),
            Some(ROW) => (self.rows, self.cell) = (self.rows.next(count), Cell::default()),
            Some(_) => {
                self.cell = Cell {
                    columns: self.cell.columns.next(count),
                    is_filled,
                    bytes,
                }
            }
            // A line break, a tab, or a run of spaces.
            None => self.cell.bytes = self.cell.bytes.saturating_add(count),
        }
        Some(())
    }

    fn end(&mut self, level: u8) -> Result<()> {
        let (rows, columns) = (self.rows, self.cell.columns);
        match level {
            SHEET => self.filled += area(self.rectangle.take()),
            ROW if self.cell.is_filled => self.stored += columns.end,
            ROW => self.stored += columns.start.min(COLUMNS),
            _ if !self.cell.is_filled => {}
            _ if rows.end > ROWS => return Err(limits::exceeded("rows in a sheet", ROWS)),
            _ if columns.end > COLUMNS => {
                return Err(limits::exceeded("columns in a sheet", COLUMNS));
            }
            _ => {
                let [high, wide] = self.rectangle.unwrap_or([rows, columns]);
                self.rectangle = Some([high.with(rows), wide.with(columns)]);
                let copies = rows.len().max(1).saturating_mul(columns.len());
                let bytes = self.cell.bytes.saturating_mul(copies);
                self.text_bytes = self.text_bytes.saturating_add(bytes);
            }
        }
        let filled = self.filled.saturating_add(area(self.rectangle));
        check_size(self.stored.max(filled), self.text_bytes)
    }
}

fn area(rectangle: Option<[Span; 2]>) -> usize {
    rectangle.map_or(0, |[rows, columns]| {
        rows.len().saturating_mul(columns.len())
    })
}
