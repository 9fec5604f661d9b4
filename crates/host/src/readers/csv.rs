//! Delimited text.

use std::io::Read;
use std::path::Path;

use bscript_metadata::files::{decode, encoding_named, io_fault};
use bscript_metadata::{CsvOptions, Result, Rows, Value};
use bscript_source::limits;
use csv::StringRecord;

use super::footer;
use super::header::{self, Line, SAMPLE_ROWS, bad};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How much of a file is read for its header: the second only if the first holds too few lines.
const HEADER_BYTES: [u64; 2] = [64 << 10, 4 << 20];

pub(super) fn rows(name: &str, bytes: &[u8], options: &CsvOptions) -> Result<Rows> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(bad(format!(
            "`{name}` is a workbook or archive, not delimited text"
        ))
        .hint("read a workbook with `read_excel`"));
    }
    let text = decode(name, bytes, options.encoding.as_deref())?;
    let file = Delimited::new(name, &text, options)?;
    let (names, header_line) = file.header(options)?;
    header::check_distinct(&format!("`{name}`"), &names)?;
    let mut rows = Rows::new(names.iter().map(String::as_str));
    let is_spaced = file.is_spaced(header_line);
    let (mut records, mut last_line) = (file.records(), 0);
    while let Some((line, record, written)) = records.next() {
        file.check_quotes(line, record, written)?;
        if line <= header_line || record.iter().all(is_blank) {
            continue;
        }
        if !record.iter().skip(names.len()).all(is_blank) {
            let message = format!(
                "line {line} of `{name}` has {} cells, but its header has {}",
                record.len(),
                names.len()
            );
            return Err(bad(message).hint(format!(
                "put quotes around a cell that holds `{}`, or give the options `delimiter` and `header_row`",
                file.delimiter.escape_ascii()
            )));
        }
        let cells = record.iter().enumerate().map(|(position, cell)| {
            cell.strip_prefix(' ')
                .filter(|_| is_spaced && position > 0)
                .unwrap_or(cell)
        });
        rows.try_push(cells.chain(std::iter::repeat("")).map(Value::from))?;
        last_line = line;
    }
    footer::settle(
        rows,
        &format!("line {last_line} of `{name}`"),
        &options.layout,
    )
}

pub(super) fn header(name: &str, file: &mut dyn Read, options: &CsvOptions) -> Result<Vec<String>> {
    let encoding = encoding_named(options.encoding.as_deref())?;
    let mut bytes = Vec::new();
    for size in HEADER_BYTES {
        let more = file
            .take(size)
            .read_to_end(&mut bytes)
            .map_err(|error| io_fault("read", Path::new(name), &error))?;
        // Only the header must be sound text: the rows below it are not this function's business.
        let (text, ..) = encoding.decode(&bytes);
        let is_whole = (more as u64) < size;
        let Some(end) = is_whole
            .then_some(text.len())
            .or_else(|| text.rfind(['\n', '\r']))
        else {
            continue;
        };
        let start = Delimited::new(name, &text[..end], options)?;
        if !is_whole
            && size == HEADER_BYTES[0]
            && start
                .lines()
                .nth(options.layout.header_row.unwrap_or(2))
                .is_none()
        {
            continue;
        }
        let (names, header_line) = start.header(options)?;
        if names.iter().any(|name| name.contains(['\u{FFFD}', '\0'])) {
            decode(name, &bytes, options.encoding.as_deref())?;
        }
        let mut records = start.records();
        while let Some((line, record, written)) =
            records.next().filter(|found| found.0 <= header_line)
        {
            start.check_quotes(line, record, written)?;
        }
        return Ok(names);
    }
    Err(limits::exceeded(
        &format!("bytes in the header of `{name}`"),
        HEADER_BYTES[1] as usize,
    ))
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// A file's text, and how it is split.
#[derive(Clone, Copy)]
struct Delimited<'a> {
    name: &'a str,
    text: &'a str,
    delimiter: u8,
    quote: Option<u8>,
}

impl<'a> Delimited<'a> {
    fn new(name: &'a str, text: &'a str, options: &CsvOptions) -> Result<Self> {
        // Excel obeys a first line such as `sep=;`. Its line end stays, so that lines keep their numbers.
        let (declared, text) = match text.as_bytes() {
            [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] => {
                (Some(*delimiter), &text[5..])
            }
            _ => (None, text),
        };
        let file = Self {
            name,
            text,
            delimiter: b',',
            quote: options.quote.unwrap_or(Some(b'"')),
        };
        let delimiter = options
            .delimiter
            .or(declared)
            .map_or_else(|| file.likely_delimiter(), Ok)?;
        let file = Self { delimiter, ..file };
        file.check_unfenced()?;
        Ok(file)
    }

    /// Text copied from a chat or a wiki often comes with the fence of its code block.
    fn check_unfenced(self) -> Result<()> {
        let mut records = self.records();
        let is_fence = |written: &str| {
            let marks = written
                .trim()
                .trim_end_matches(char::is_alphabetic)
                .trim_end();
            marks.len() >= 3
                && ['`', '~']
                    .iter()
                    .any(|&mark| marks.chars().all(|c| c == mark))
        };
        let fence = std::iter::from_fn(|| records.next().map(|(line, _, written)| (line, written)))
            .take(SAMPLE_ROWS)
            .find(|(_, written)| is_fence(written));
        fence.map_or(Ok(()), |(line, _)| {
            Err(bad(format!(
                "line {line} of `{}` is a Markdown code fence",
                self.name
            ))
            .hint("keep only the lines between the fences, or put quotes around it if it is data"))
        })
    }

    /// The delimiter that splits all lines alike, or else the most lines, or else most evenly.
    fn likely_delimiter(self) -> Result<u8> {
        let mut scores =
            DELIMITERS.map(|delimiter| (Self { delimiter, ..self }.score(), delimiter));
        scores.sort_unstable();
        match scores {
            [.., (None, _)] => Ok(b','),
            // Cells hardly ever hold tabs.
            [.., (second, b'\t'), (best, _)] if second == best => Ok(b'\t'),
            [.., (second, one), (best, other)] if second == best => {
                let (one, other) = (one.escape_ascii(), other.escape_ascii());
                Err(bad(format!(
                    "cannot tell whether `{one}` or `{other}` parts the cells of `{}`",
                    self.name
                ))
                .hint(format!(
                    "say which with the option `delimiter: \"{other}\"`"
                )))
            }
            [.., (_, best)] => Ok(best),
        }
    }

    fn score(self) -> Option<(bool, usize, usize, usize)> {
        let mut records = self.records();
        let widths: Vec<usize> = std::iter::from_fn(|| Some(records.next()?.1.len()))
            .take(SAMPLE_ROWS)
            .collect();
        let split: Vec<usize> = widths.iter().copied().filter(|&width| width > 1).collect();
        let lines_with = |width: usize| split.iter().filter(|&&other| other == width).count();
        let (even, width) = split
            .iter()
            .map(|&width| (lines_with(width), width))
            .max()?;
        let splits_the_end = split.len() > 1 && widths.ends_with(&split);
        (widths[0] > 1 || split.len() * 2 > widths.len() || splits_the_end).then_some((
            even == widths.len(),
            split.len(),
            even,
            width,
        ))
    }

    fn records(self) -> Records<'a> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter)
            .quoting(self.quote.is_some())
            .quote(self.quote.unwrap_or_default())
            .from_reader(self.text.as_bytes());
        Records {
            reader,
            record: StringRecord::new(),
            text: self.text,
            counted: 0,
            line: 1,
        }
    }

    fn lines(self) -> impl Iterator<Item = Line> {
        let mut records = self.records();
        std::iter::from_fn(move || {
            records
                .next()
                .map(|(line, record, _)| Line::new(line, record.iter().enumerate()))
        })
        .flatten()
    }

    /// The names of the columns, and the line that holds them.
    fn header(self, options: &CsvOptions) -> Result<(Vec<String>, usize)> {
        let header = header::find(&format!("`{}`", self.name), self.lines(), &options.layout)?;
        let width_of = |line: &Line| line.cells.last().map_or(0, |cell| cell.0 + 1);
        let width = header.as_ref().map_or_else(
            || self.lines().map(|line| width_of(&line)).max().unwrap_or(0),
            width_of,
        );
        Ok((
            header::names(header.as_ref(), 0..width),
            header.map_or(0, |line| line.number),
        ))
    }

    /// Whether the file is written `a, b`, so that the space belongs to the delimiter.
    fn is_spaced(self, header_line: usize) -> bool {
        let mut records = self.records();
        let spaced = std::iter::from_fn(|| {
            let (line, record, written) = records.next()?;
            let is_spaced = |cell: &str| cell.is_empty() || cell.starts_with(' ');
            Some(
                (line >= header_line && !written.contains('"'))
                    .then(|| record.iter().skip(1).all(is_spaced)),
            )
        });
        let sample: Vec<bool> = spaced.take(SAMPLE_ROWS).flatten().collect();
        sample.len() > 1 && !sample.contains(&false)
    }

    /// The library lets a stray quote swallow the cells and lines after it.
    fn check_quotes(self, line: usize, record: &StringRecord, mut written: &str) -> Result<()> {
        let Some(quote) = self
            .quote
            .map(char::from)
            .filter(|quote| written.contains(*quote))
        else {
            return Ok(());
        };
        for cell in record
            .iter()
            .filter(|cell| cell.contains([char::from(self.delimiter), '\n', '\r']))
        {
            let quoted = format!(
                "{quote}{}{quote}",
                cell.replace(quote, &format!("{quote}{quote}"))
            );
            (_, written) = written.split_once(&quoted).ok_or_else(|| {
                bad(format!("a quote on line {line} of `{}` is not closed at the end of its cell", self.name))
                    .hint("double a quote inside a quoted cell, or turn quoting off with the option `quote: \"\"`")
            })?;
        }
        Ok(())
    }
}

struct Records<'a> {
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    text: &'a str,
    /// The offset up to which `line` counts. The library's own count is off after a CR or blank line.
    counted: usize,
    line: usize,
}

impl<'a> Records<'a> {
    /// The line on which the next record starts, its cells, and its text as written.
    fn next(&mut self) -> Option<(usize, &StringRecord, &'a str)> {
        let start = self.reader.position().byte() as usize;
        // Text in memory, split at ASCII characters, cannot fail to be read.
        self.reader
            .read_record(&mut self.record)
            .ok()
            .filter(|&found| found)?;
        let end = self.reader.position().byte() as usize;
        let written = self.text.get(start..end)?.trim_start_matches(['\r', '\n']);
        let passed = &self.text.as_bytes()[self.counted..end - written.len()];
        let ends_line = |at: &usize| {
            passed[*at] == b'\n' || (passed[*at] == b'\r' && passed.get(at + 1) != Some(&b'\n'))
        };
        self.line += (0..passed.len()).filter(ends_line).count();
        self.counted += passed.len();
        Some((self.line, &self.record, written))
    }
}
