//! EPPlus, for reading workbooks. Rows, columns and sheets count from 1.

use std::sync::Arc;

use bscript_metadata::{Sheet, Value as Datum, Workbook};

use crate::data::value_of;
use crate::notation::collation::same_ignoring_case;
use crate::prelude::*;
use crate::values::cast::default_of;
use crate::values::types::TypeOf;
use crate::values::{enumeration, sequence, show};

const NAMESPACE: &str = "OfficeOpenXml";
const LAST: Place = (1_048_576, 16_384);

/// A row and a column.
type Place = (u32, u32);

/// A package, its workbook or its collection of sheets.
struct Book(&'static str, Arc<Workbook>);

impl Object for Book {
    fn type_name(&self) -> &str {
        self.0
    }

    fn count(&self) -> Option<usize> {
        Some(self.1.sheets.len())
    }

    fn item(&self, position: usize) -> Option<Value> {
        let sheet = self.1.sheets.get(position)?;
        let used = sheet
            .bounds()
            .map(|(first, last)| ((first.0 + 1, first.1 + 1), (last.0 + 1, last.1 + 1)));
        Some(handle(Worksheet {
            book: self.1.clone(),
            position,
            used,
        }))
    }
}

struct Worksheet {
    book: Arc<Workbook>,
    position: usize,
    /// The corners of the cells in use.
    used: Option<(Place, Place)>,
}

impl Worksheet {
    fn sheet(&self) -> &Sheet {
        &self.book.sheets[self.position]
    }

    /// Excel has no integers.
    fn value(&self, (row, column): Place) -> Result {
        if let Some((row, column)) = self.sheet().uncalculated {
            let place = address((row + 1, column + 1));
            return Err(unsupported(format!(
                "calculating the formula in {place}: open the workbook in a spreadsheet program and save it"
            )));
        }
        let datum = self.sheet().cell(row - 1, column - 1);
        value_of(
            datum,
            if matches!(datum, Datum::Int(_)) {
                "Double"
            } else {
                "Object"
            },
        )
    }
}

impl Object for Worksheet {
    fn type_name(&self) -> &str {
        "ExcelWorksheet"
    }

    fn text(&self) -> Option<String> {
        Some(self.sheet().name.clone())
    }
}

struct Range {
    sheet: Rc<Worksheet>,
    start: Place,
    end: Place,
}

impl Range {
    fn new(sheet: Rc<Worksheet>, start: Place, end: Place) -> Result<Self> {
        if start.0 < 1 || end.0 > LAST.0 || start.0 > end.0 {
            return Err(exception::argument("Row out of range"));
        } else if start.1 < 1 || end.1 > LAST.1 || start.1 > end.1 {
            return Err(exception::argument("Column out of range"));
        }
        Ok(Self { sheet, start, end })
    }

    fn address(&self) -> String {
        if self.start == self.end {
            address(self.start)
        } else {
            format!("{}:{}", address(self.start), address(self.end))
        }
    }

    fn first(&self) -> Result {
        self.sheet.value(self.start)
    }
}

impl Object for Range {
    fn type_name(&self) -> &str {
        "ExcelRange"
    }

    fn text(&self) -> Option<String> {
        Some(self.address())
    }

    /// The cells that hold something.
    fn cursor(self: Rc<Self>, _: &mut Call) -> Result<Option<Box<dyn Cursor>>> {
        let cells = &self.sheet.sheet().cells;
        let places = cells[cells.partition_point(|cell| cell.0 + 1 < self.start.0)..]
            .iter()
            .map(|cell| (cell.0 + 1, cell.1 + 1));
        let inside = places
            .take_while(|place| place.0 <= self.end.0)
            .filter(|place| (self.start.1..=self.end.1).contains(&place.1));
        Ok(Some(sequence::walk(
            inside
                .map(|place| {
                    handle(Self {
                        sheet: self.sheet.clone(),
                        start: place,
                        end: place,
                    })
                })
                .collect(),
        )))
    }
}

fn address((row, mut column): Place) -> String {
    let mut address = row.to_string();
    while column > 0 {
        address.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
        column = (column - 1) / 26;
    }
    address
}

/// Reads `B7`. A part that is left out, as in `B:B`, is that of `default`.
fn place(address: &str, default: Place) -> Option<Place> {
    let address = address.replace('$', "").to_ascii_uppercase();
    let (letters, digits) =
        address.split_at(address.bytes().take_while(u8::is_ascii_uppercase).count());
    let column = letters.bytes().try_fold(0_u32, |column, letter| {
        column
            .checked_mul(26)?
            .checked_add(u32::from(letter - b'A') + 1)
    })?;
    let row = if digits.is_empty() {
        default.0
    } else {
        digits.parse().ok()?
    };
    Some((
        row,
        if letters.is_empty() {
            default.1
        } else {
            column
        },
    ))
    .filter(|_| !address.is_empty())
}

fn given_place(a: &Args, position: usize) -> Result<Place> {
    let number = |position| {
        a.int(position)
            .map(|number| u32::try_from(number).unwrap_or(0))
    };
    Ok((number(position)?, number(position + 1)?))
}

fn range_at(a: &mut Args) -> Result {
    let (start, end) = match a.at(0).string() {
        Some(text) => {
            let (start, end) = text.split_once(':').unwrap_or((&text, &text));
            place(start, (1, 1))
                .zip(place(end, LAST))
                .ok_or_else(|| unsupported(format!("the range `{text}`")))?
        }
        None => (
            given_place(a, 0)?,
            given_place(a, a.count().saturating_sub(2))?,
        ),
    };
    Range::new(range(a)?.sheet.clone(), start, end).map(handle)
}

fn range_value(a: &mut Args) -> Result {
    let range = range(a)?;
    if range.start == range.end {
        return range.first();
    }
    // Whole rows and columns end where the cells in use do.
    let used = range.sheet.used.map_or((1, 1), |(_, end)| end);
    let end = (
        if range.end.0 == LAST.0 {
            used.0
        } else {
            range.end.0
        },
        if range.end.1 == LAST.1 {
            used.1
        } else {
            range.end.1
        },
    );
    let (rows, columns) = (range.start.0..end.0 + 1, range.start.1..end.1 + 1);
    let dimensions = vec![rows.len(), columns.len()];
    crate::values::list::check_count(rows.len() * columns.len())?;
    let cells = rows
        .flat_map(|row| columns.clone().map(move |column| (row, column)))
        .map(|place| range.sheet.value(place));
    let mut cells = List::new("Array", cells.collect::<Result<Vec<_>>>()?);
    cells.dimensions = dimensions;
    Ok(handle(cells))
}

fn range_text(a: &mut Args) -> Result {
    let value = range(a)?.first()?;
    match value.object() {
        Some(_) => Err(unsupported(
            "the `Text` of a date or time, which depends on its cell's format: format its `Value`",
        )),
        None => ok(show::text(a.call, &value)?),
    }
}

/// `GetValue<T>`.
fn converted(call: &mut Call, value: &Value, target: &Value) -> Result {
    let target = TypeOf::argument(target)?;
    if value.is_unit() {
        Ok(default_of(&target))
    } else {
        crate::system::change_type(call, value, &target.name)
    }
}

fn open(a: &mut Args) -> Result {
    let path = crate::io::path_of(a.call, a.required(0)?).ok_or_else(|| a.no_overload())?;
    Ok(handle(Book(
        "ExcelPackage",
        a.call.host().read_workbook(&path)?,
    )))
}

fn sheet_at(a: &mut Args) -> Result {
    let book = a.this::<Book>()?;
    if let Some(name) = a.at(0).string() {
        return ok(book
            .1
            .sheets
            .iter()
            .position(|sheet| same_ignoring_case(&sheet.name, &name))
            .and_then(|position| book.item(position)));
    }
    let sheet = usize::try_from(a.int(0)? - 1)
        .ok()
        .and_then(|position| book.item(position));
    sheet.ok_or_else(|| {
        throw(
            "IndexOutOfRangeException",
            "Worksheet position out of range. The first is 1, as in EPPlus 4 on .NET Framework.",
        )
    })
}

fn worksheet(a: &Args) -> Result<Rc<Worksheet>> {
    a.this()
}

fn range(a: &Args) -> Result<Rc<Range>> {
    a.this()
}

fn corner((row, column): Place) -> Result {
    Ok(Record::library(
        "ExcelCellAddress",
        &["Row", "Column", "Address"],
        [
            i64::from(row).into(),
            i64::from(column).into(),
            address((row, column)).into(),
        ],
    ))
}

fn cell(a: &Args, position: usize) -> Result {
    let place = given_place(a, position)?;
    Range::new(worksheet(a)?, place, place)?.first()
}

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "class ExcelPackage : IDisposable", &[
        row("void new(FileInfo file); void new(string path); void new(FileStream stream);", open),
        row("ExcelWorkbook Workbook;", |a| Ok(handle(Book("ExcelWorkbook", a.this::<Book>()?.1.clone())))),
    ])
    .help("It only reads, and the file must exist."),
    Type::new(NAMESPACE, "class ExcelWorkbook", &[row("ExcelWorksheets Worksheets;", |a| Ok(handle(Book("ExcelWorksheets", a.this::<Book>()?.1.clone()))))]),
    Type::new(NAMESPACE, "class ExcelWorksheets : IReadOnlyCollection<ExcelWorksheet>", &[row("ExcelWorksheet Item(dynamic nameOrPosition);", sheet_at)])
        .help("Positions count from 1, as in EPPlus 4 on .NET Framework."),
    Type::new(NAMESPACE, "class ExcelWorksheet", &[
        row("string Name;", |a| ok(worksheet(a)?.sheet().name.as_str())),
        row("int Index;", |a| ok(worksheet(a)?.position + 1)),
        row("eWorkSheetHidden Hidden;", |a| Ok(enumeration::named("eWorkSheetHidden", if worksheet(a)?.sheet().is_hidden { "Hidden" } else { "Visible" }))),
        row("ExcelAddressBase Dimension;", |a| worksheet(a).and_then(|sheet| ok(sheet.used.map(|(start, end)| handle(Range { sheet, start, end }))))),
        row("ExcelRange Cells;", |a| Range::new(worksheet(a)?, (1, 1), LAST).map(handle)),
        row("object GetValue(int row, int column);", |a| cell(a, 0)),
        row("T GetValue<T>(int row, int column);", |a| converted(a.call, &cell(a, 1)?, a.at(0))),
    ])
    .help("`Dimension` spans the cells that hold something, and not those that are only formatted."),
    Type::new(NAMESPACE, "class ExcelAddressBase", &[
        row("ExcelCellAddress Start;", |a| corner(range(a)?.start)),
        row("ExcelCellAddress End;", |a| corner(range(a)?.end)),
        row("int Rows;", |a| range(a).and_then(|range| ok(i64::from(range.end.0 - range.start.0 + 1)))),
        row("int Columns;", |a| range(a).and_then(|range| ok(i64::from(range.end.1 - range.start.1 + 1)))),
        row("string Address;", |a| ok(range(a)?.address())),
    ]),
    Type::new(NAMESPACE, "class ExcelRangeBase : ExcelAddressBase, IEnumerable<ExcelRangeBase>, IDisposable", &[
        row("object Value;", range_value),
        row("string Text;", range_text),
        row("T GetValue<T>();", |a| converted(a.call, &range(a)?.first()?, a.at(0))),
    ])
    .help("`Text` ignores the format of a number, and is an error for a date."),
    Type::new(NAMESPACE, "class ExcelRange : ExcelRangeBase", &[row(
        "ExcelRange Item(string address); ExcelRange Item(int row, int column); ExcelRange Item(int fromRow, int fromColumn, int toRow, int toColumn);",
        range_at,
    )]),
    Type::new(NAMESPACE, "class ExcelCellAddress", &[row("int Row; int Column; string Address;", |a| a.field(a.name))]),
    Type::enumeration(NAMESPACE, "enum eWorkSheetHidden", "Visible Hidden VeryHidden"),
];
