//! The ACE and Jet providers' view of a workbook: each sheet is a table, `[Sheet1$]`, and so is a
//! range, `[Sheet1$A1:C9]`. The tables that a query names are copied into SQLite, which runs it.

use std::collections::HashSet;
use std::sync::Arc;

use bscript_metadata::sql::{Dialect, Effect, TokenKind, tokens};
use bscript_metadata::{
    Answer, Column, DataType, Database, Files, Provider, Query, Result, Rows, SchemaFilter, Sheet,
    SheetOptions, Source, Table, Target, Value, Workbook,
};
use bscript_source::{Code, Fault};

use super::{Session, file_of, types};
use crate::readers::excel;

/// The widths that the ACE provider gives text: one for short cells, and none for the rest.
const SHORT_TEXT: usize = 255;

/// Workbooks named by an ACE or Jet connection string, among the files granted.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExcelProvider;

impl Source for ExcelProvider {
    fn accepts(&self, target: &Target) -> bool {
        target.provider == Provider::Excel
    }

    fn uses_network(&self) -> bool {
        false
    }

    fn connect(&self, target: &Target, files: &dyn Files) -> Result<Box<dyn Database>> {
        let path = file_of(target, files)?;
        let name = path.to_string_lossy().into_owned();
        let properties = target
            .get(&["extendedproperties"])
            .unwrap_or_default()
            .to_lowercase()
            .replace(' ', "");
        let has_header = !properties.contains("hdr=no")
            && !target
                .get(&["hdr"])
                .is_some_and(|hdr| hdr.eq_ignore_ascii_case("no"));
        let workbook = excel::workbook(&name, &files.read(&path)?)?;
        Ok(Box::new(Sheets {
            name,
            workbook,
            has_header,
            copied: HashSet::new(),
            session: Session::new(target, None)?,
        }))
    }
}

struct Sheets {
    name: String,
    workbook: Workbook,
    has_header: bool,
    copied: HashSet<String>,
    session: Session,
}

impl Sheets {
    /// The SQL in SQLite's dialect, once the tables that it names are there.
    fn prepare(&mut self, sql: &str) -> Result<String> {
        let tokens = tokens(sql, Dialect::Sqlite);
        let (mut translated, mut copied_to, mut limit) = (String::new(), 0, "");
        for (at, token) in tokens.iter().enumerate() {
            let follows = |words: &[&str]| {
                tokens[..at]
                    .last()
                    .is_some_and(|before| before.is_any(words))
            };
            let (replacement, last) = match tokens.get(at + 1) {
                _ if token.is("&") => ("||", token),
                Some(count) if token.is("top") && at <= 2 && follows(&["select", "distinct"]) => {
                    limit = count.text;
                    ("", count)
                }
                _ => {
                    let table = token.unquoted();
                    let is_table = follows(&["from", "join"])
                        || (follows(&[","]) && table.trim_end_matches('\'').ends_with('$'));
                    if is_table && token.kind != TokenKind::Symbol {
                        self.copy(&table)?;
                    }
                    continue;
                }
            };
            translated.extend([
                sql.get(copied_to..token.start).unwrap_or_default(),
                replacement,
            ]);
            copied_to = last.start + last.text.len();
        }
        translated.push_str(sql[copied_to..].trim_end().trim_end_matches(';'));
        Ok(if limit.is_empty() {
            translated
        } else {
            format!("{translated}\nLIMIT {limit}")
        })
    }

    fn rows(&self, table: &str) -> Result<Rows> {
        let unknown = || {
            Fault::new(Code::QueryFailed, format!("`{table}` is no sheet or range of `{}`", self.name))
                .hint("write a sheet as `[Sheet1$]` and a range as `[Sheet1$A1:C9]`; named ranges are not supported")
        };
        let (name, range) = table
            .trim_matches('\'')
            .rsplit_once('$')
            .ok_or_else(unknown)?;
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        let ((top, left), (bottom, right)) = corner(first, 0)
            .zip(corner(last, u32::MAX))
            .ok_or_else(unknown)?;
        let whole = self.workbook.sheet(Some(name))?;
        let is_inside = |row: u32, column: u32| {
            (top..=bottom).contains(&row) && (left..=right).contains(&column)
        };
        let sheet = Sheet {
            name: whole.name.clone(),
            is_hidden: false,
            cells: whole
                .cells
                .iter()
                .filter(|cell| is_inside(cell.0, cell.1))
                .cloned()
                .collect(),
            uncalculated: whole
                .uncalculated
                .filter(|&(row, column)| is_inside(row, column)),
        };
        let first_row = sheet
            .cells
            .first()
            .filter(|_| self.has_header)
            .map_or(0, |cell| cell.0 as usize + 1);
        let rows = excel::rows(
            &self.name,
            &sheet,
            &SheetOptions {
                header_row: Some(first_row),
                // The provider gives every row.
                totals: Some(false),
            },
        )?;
        Ok(if rows.columns().is_empty() {
            Rows::new(["F1"])
        } else {
            rows
        })
    }

    fn copy(&mut self, table: &str) -> Result<()> {
        if self.copied.contains(&table.to_lowercase()) {
            return Ok(());
        }
        let rows = self.rows(table)?;
        let quoted = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
        // The provider compares text without regard to case.
        let define = |(position, name)| {
            format!(
                "{} {} COLLATE NOCASE",
                quoted(name),
                declared_type(&rows, position)
            )
        };
        let columns: Vec<String> = rows.columns().names().enumerate().map(define).collect();
        self.session
            .with_connection(true, self.session.patience, |connection| {
                connection.execute(
                    &format!("CREATE TABLE {} ({})", quoted(table), columns.join(", ")),
                    [],
                )?;
                let placeholders = vec!["?"; columns.len()].join(", ");
                let mut insert = connection.prepare(&format!(
                    "INSERT INTO {} VALUES ({placeholders})",
                    quoted(table)
                ))?;
                for row in rows.iter() {
                    insert.execute(rusqlite::params_from_iter(row.iter().map(types::stored)))?;
                }
                Ok(())
            })?;
        self.copied.insert(table.to_lowercase());
        Ok(())
    }
}

/// The row and column of `C9`. What it leaves out is `open`.
fn corner(name: &str, open: u32) -> Option<(u32, u32)> {
    let digits = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let letters = name[..name.len() - digits.len()].to_ascii_uppercase();
    let column = letters.bytes().try_fold(0_u32, |sum, letter| {
        sum.checked_mul(26)?.checked_add(u32::from(letter - b'@'))
    })?;
    let row = if digits.is_empty() {
        open
    } else {
        digits.parse::<u32>().ok()?.checked_sub(1)?
    };
    Some((row, column.checked_sub(1).unwrap_or(open)))
}

/// One of the provider's types. A column of mixed cells is text, so that none is lost.
fn declared_type(rows: &Rows, position: usize) -> &'static str {
    let cells = || {
        rows.iter()
            .map(|row| &row[position])
            .filter(|cell| !cell.is_null())
    };
    let all = |is: fn(&Value) -> bool| cells().next().is_some() && cells().all(is);
    if all(|cell| matches!(cell, Value::Int(_) | Value::Float(_))) {
        // Unlike `double`, this keeps whole numbers whole.
        "numeric"
    } else if all(|cell| matches!(cell, Value::Bool(_))) {
        "bit"
    } else if all(|cell| matches!(cell, Value::Date(_) | Value::DateTime(_))) {
        "datetime"
    } else if cells().all(|cell| cell.to_text().chars().count() <= SHORT_TEXT) {
        "nvarchar(255)"
    } else {
        "ntext"
    }
}

/// SQLite holds dates as text.
fn with_dates(rows: &Rows, columns: &[Column]) -> Arc<Rows> {
    let restore = |(cell, column): (&Value, &Column)| {
        let moment = cell
            .as_str()
            .filter(|_| column.data_type == DataType::DateTime)
            .and_then(|text| text.parse().ok());
        moment.map_or_else(|| cell.clone(), Value::DateTime)
    };
    let mut restored = Rows::new(rows.columns().fields().to_vec());
    rows.iter()
        .for_each(|row| restored.push(row.iter().zip(columns).map(restore)));
    Arc::new(restored)
}

impl Database for Sheets {
    fn query(&mut self, query: &Query, _: Effect) -> Result<Answer> {
        if !tokens(&query.sql, Dialect::Sqlite)
            .first()
            .is_some_and(|first| first.is_any(&["select", "("]))
        {
            return Err(Fault::new(
                Code::Unsupported,
                "bscript runs only `SELECT` on a workbook",
            ));
        }
        let sql = self.prepare(&query.sql)?;
        let columns = self.session.columns(&sql)?;
        let rows = self
            .session
            .query(
                &Query {
                    sql,
                    ..query.clone()
                },
                Effect::Read,
            )?
            .first();
        Ok(Answer {
            sets: vec![with_dates(&rows, &columns)],
            affected: None,
        })
    }

    fn schema(&mut self, filter: &SchemaFilter) -> Result<Vec<Table>> {
        let mut names: Vec<String> = self
            .workbook
            .sheets
            .iter()
            .map(|sheet| format!("{}$", sheet.name))
            .collect();
        names.retain(|name| filter.tables.matches(name));
        names.sort_by_key(|name| name.to_lowercase());
        let table = |name: String| {
            let columns =
                self.columns(&format!("SELECT * FROM \"{}\"", name.replace('"', "\"\"")))?;
            Ok(Table {
                name,
                columns,
                ..Table::default()
            })
        };
        names.into_iter().map(table).collect()
    }

    fn columns(&mut self, sql: &str) -> Result<Vec<Column>> {
        let sql = self.prepare(sql)?;
        self.session.columns(&sql)
    }
}
