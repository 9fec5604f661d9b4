//! Finds the header among the first rows of a CSV file or sheet, below any title.

use std::collections::HashSet;

use bscript_metadata::{Result, SheetOptions};
use bscript_source::{Code, Fault};

/// How many rows are looked at.
pub(super) const SAMPLE_ROWS: usize = 50;

/// A row that is not blank.
pub(super) struct Line {
    /// Its number, from 1.
    pub number: usize,
    /// The columns that hold something, in order, with their trimmed text.
    pub cells: Vec<(usize, String)>,
}

impl Line {
    /// `None` for a blank row.
    pub fn new<T: AsRef<str>>(
        number: usize,
        cells: impl Iterator<Item = (usize, T)>,
    ) -> Option<Self> {
        let trimmed = cells.map(|(column, text)| (column, text.as_ref().trim().to_owned()));
        let cells: Vec<_> = trimmed.filter(|(_, text)| !text.is_empty()).collect();
        (!cells.is_empty()).then_some(Self { number, cells })
    }

    fn text(&self, column: usize) -> Option<&str> {
        let at = self
            .cells
            .binary_search_by_key(&column, |cell| cell.0)
            .ok()?;
        Some(&self.cells[at].1)
    }

    fn could_be_names(&self) -> bool {
        self.cells
            .iter()
            .all(|(_, text)| text.contains(char::is_alphabetic))
    }
}

/// The header of `what`, unless the options say that there is none. `lines` are its first rows.
pub(super) fn find(
    what: &str,
    lines: impl Iterator<Item = Line>,
    options: &SheetOptions,
) -> Result<Option<Line>> {
    match options.header_row {
        Some(0) => Ok(None),
        Some(number) => {
            let line = lines
                .take_while(|line| line.number <= number)
                .find(|line| line.number == number);
            line.map(Some).ok_or_else(|| {
                bad(format!(
                    "row {number} of {what} is empty, so it is no header"
                ))
            })
        }
        None => {
            let mut lines: Vec<Line> = lines.take(SAMPLE_ROWS).collect();
            let titles = (0..lines.len())
                .take_while(|&at| is_title(&lines[at..]))
                .count();
            let Some((first, below)) = lines[titles..].split_first() else {
                return Err(bad(format!("{what} is empty: it has no header")));
            };
            if let Some(rival) = wider_rival(first, below).or_else(|| rival_below_prose(&lines)) {
                let (first, second) = (first.number, rival.number);
                return Err(bad(format!(
                    "cannot tell whether the header of {what} is row {first} or row {second}"
                ))
                .hint(format!(
                    "say which with the option `header_row: {first}` or `header_row: {second}`"
                )));
            }
            Ok(Some(lines.swap_remove(titles)))
        }
    }
}

/// Whether the first line is too narrow to be the header of those below it.
fn is_title(lines: &[Line]) -> bool {
    let [line, below @ ..] = lines else {
        return false;
    };
    let mut widths: Vec<usize> = below.iter().map(|line| line.cells.len()).collect();
    widths.sort_unstable();
    let (Some(usual), Some(widest)) = (widths.get(widths.len() / 2), widths.last()) else {
        return false;
    };
    let width = line.cells.len();
    let stands_apart = below[0].number > line.number + 1;
    let is_narrow = width * 2 <= *usual || (stands_apart && width * 2 <= *widest);
    // A header whose first columns have no names is narrow too, but what follows it is data.
    let next_wide = below.iter().find(|line| line.cells.len() >= width * 2);
    is_narrow
        && next_wide.is_some_and(|next| {
            next.could_be_names() || (width == 1 && line.cells[0].0 <= next.cells[0].0)
        })
}

/// The next line, if it names every column while `first` does not.
fn wider_rival<'a>(first: &Line, below: &'a [Line]) -> Option<&'a Line> {
    let (second, rest) = below.split_first()?;
    let is_under_second = |line: &Line| {
        line.cells
            .iter()
            .all(|(column, _)| second.text(*column).is_some())
    };
    (second.cells.len() > first.cells.len()
        && second.could_be_names()
        && rest.iter().all(is_under_second))
    .then_some(second)
}

/// In a single column, where widths tell nothing: the line after the only gap, if prose is above it.
fn rival_below_prose(lines: &[Line]) -> Option<&Line> {
    let blocks: Vec<&[Line]> = lines
        .chunk_by(|above, below| below.number == above.number + 1)
        .collect();
    let [above, [rival, _, ..]] = blocks[..] else {
        return None;
    };
    let is_prose = |line: &Line| line.cells[0].1.contains(' ');
    (lines.iter().all(|line| line.cells.len() == 1) && above.iter().all(is_prose)).then_some(rival)
}

/// The name of each column. One without a name is `F1`, `F2`..., as in Microsoft's drivers.
pub(super) fn names(header: Option<&Line>, columns: impl Iterator<Item = usize>) -> Vec<String> {
    let name = |(position, column)| match header.and_then(|line| line.text(column)) {
        Some(name) => name.to_owned(),
        None => format!("F{}", position + 1_usize),
    };
    columns.enumerate().map(name).collect()
}

/// Refuses a header in which one name would stand for two columns.
pub(super) fn check_distinct(what: &str, names: &[String]) -> Result<()> {
    let mut seen = HashSet::new();
    match names.iter().find(|name| !seen.insert(*name)) {
        Some(name) => Err(bad(format!(
            "the header of {what} has two columns called `{name}`"
        ))
        .hint("rename one, or read the columns by position with the option `header_row: 0`")),
        None => Ok(()),
    }
}

pub(super) fn bad(message: String) -> Fault {
    Fault::new(Code::BadDataFile, message)
}
