//! `tables.xlsx`, `.xls` and `.ods` hold the same two sheets. `Tables` has a title, and its header
//! starts at B3.

use std::io::{Cursor, Read, Write};
use std::path::PathBuf;

use bscript_host::FileReaders;
use bscript_metadata::{Readers, SchemaFilter, SheetOptions};
use bscript_source::Code;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{ask, connection, host, outline, shown};

fn sample(extension: &str) -> PathBuf {
    PathBuf::from(format!(
        "{}/tests/host/samples/tables.{extension}",
        env!("CARGO_MANIFEST_DIR")
    ))
}

/// The xlsx sample, with `rows` at the end of its first sheet.
fn with_rows(rows: &str) -> Vec<u8> {
    inserted("xlsx", rows, "</sheetData>")
}

fn inserted(extension: &str, rows: &str, before: &str) -> Vec<u8> {
    let mut old = ZipArchive::new(std::fs::File::open(sample(extension)).unwrap()).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let (mut part, mut text) = (old.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        new.start_file(part.name().unwrap(), SimpleFileOptions::default())
            .unwrap();
        new.write_all(text.replace(before, &format!("{rows}{before}")).as_bytes())
            .unwrap();
    }
    new.finish().unwrap().into_inner()
}

fn first_sheet(bytes: &[u8]) -> bscript_metadata::Result<bscript_metadata::Rows> {
    FileReaders.sheet_rows(
        "t.xlsx",
        FileReaders.workbook("t.xlsx", bytes)?.sheet(None)?,
        &SheetOptions::default(),
    )
}

#[test]
fn each_format_gives_the_cells_as_they_show() {
    for extension in ["xlsx", "xls", "ods"] {
        let rows = host()
            .read_excel(&sample(extension), None, &SheetOptions::default())
            .unwrap();
        assert_eq!(
            shown(&rows),
            "Name|Rows|Share|Since|At|Active/007|5000|0.3|2024-02-29|08:30:00|true/R&D|NULL|1.5|2024-03-01T13:05:00|NULL|false",
            "{extension}"
        );
    }
    let fault = host()
        .read_excel(&sample("xlsx"), Some("colums"), &SheetOptions::default())
        .unwrap_err();
    assert_eq!(fault.hints, ["did you mean `Columns`?"]);
}

#[test]
fn empty_space_takes_no_room() {
    let far = with_rows(
        r#"<row r="999999"><c r="B999999" s="1"/></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#,
    );
    let rows = first_sheet(&far).unwrap();
    assert_eq!((rows.len(), rows.columns().len()), (3, 7));
}

/// The ods sample with more rows, each with its repeats and those of its cells. `""` is an empty cell.
fn with_repeats(rows: &[(u64, &[(u64, &str)])]) -> Vec<u8> {
    let cell = |&(repeats, text): &(u64, &str)| {
        let kind = if text.is_empty() {
            ""
        } else {
            r#"office:value-type="string""#
        };
        format!(
            r#"<table:table-cell table:number-columns-repeated="{repeats}" {kind}>{text}</table:table-cell>"#
        )
    };
    let row = |(repeats, cells): &(u64, &[_])| {
        let cells: String = cells.iter().map(cell).collect();
        format!(
            r#"<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>"#
        )
    };
    inserted(
        "ods",
        &rows.iter().map(row).collect::<String>(),
        "</table:table>",
    )
}

#[test]
fn the_empty_rows_that_end_an_ods_sheet_cost_nothing() {
    let bytes = with_repeats(&[
        (3, &[(1, ""), (2, "x"), (16_381, "")]),
        (1_048_560, &[(1024, ""), (15_360, "")]),
    ]);
    let rows = shown(&first_sheet(&bytes).unwrap());
    assert!(
        rows.ends_with(&"/x|x|NULL|NULL|NULL|NULL".repeat(3)),
        "{rows}"
    );
}

#[test]
fn an_ods_file_that_repeats_too_much_is_refused() {
    let spaces = r#"<text:s text:c="30000"/>"#;
    for (bytes, what) in [
        (with_repeats(&[(5000, &[(5000, "x")])]), "cells"),
        // Each sheet alone is within the limit.
        (with_repeats(&[(4000, &[(4000, "x")])]), "cells"),
        (
            with_repeats(&[(5000, &[(1, "")]), (1, &[(5000, ""), (1, "x")])]),
            "cells",
        ),
        (
            with_repeats(&[(1, &[(16_000, ""), (1, "")][..]); 2000]),
            "cells",
        ),
        (with_repeats(&[(1000, &[(1000, spaces)])]), "bytes of text"),
        (with_repeats(&[(u64::MAX, &[(1, "x")])]), "rows"),
        (with_repeats(&[(1, &[(u64::MAX, ""), (1, "x")])]), "columns"),
    ] {
        let fault = first_sheet(&bytes).unwrap_err();
        assert!(
            fault.code == Code::Limit && fault.message.contains(what),
            "{what}: {fault}"
        );
    }
}

#[test]
fn a_row_of_totals_is_named() {
    let row = |number, label, size| {
        format!(
            r#"<row r="{number}"><c r="B{number}" t="str"><v>{label}</v></c><c r="C{number}"><v>{size}</v></c></row>"#
        )
    };
    let fault = first_sheet(&with_rows(&(row(6, "x", 1) + &row(8, "Total", 5001)))).unwrap_err();
    assert!(fault.message.contains("row 8 of sheet `Tables`"), "{fault}");
}

#[test]
fn a_formula_without_a_value_is_no_empty_cell() {
    let fault = first_sheet(&with_rows(
        r#"<row r="9"><c r="B9"><f>1+1</f><v></v></c></row>"#,
    ))
    .unwrap_err();
    assert!(fault.message.contains("row 9, column 2"), "{fault}");
    let empty_text = with_rows(r#"<row r="9"><c r="B9" t="str"><f>""</f><v></v></c></row>"#);
    assert_eq!(first_sheet(&empty_text).unwrap().len(), 2);
}

#[test]
fn a_workbook_that_unpacks_to_gigabytes_or_is_cut_short_is_refused() {
    let mut bytes = with_rows("");
    assert_eq!(
        first_sheet(&bytes[..bytes.len() / 2]).unwrap_err().code,
        Code::BadDataFile
    );
    let unpacked_size = bytes
        .windows(4)
        .position(|start| start == b"PK\x01\x02")
        .unwrap()
        + 24;
    bytes[unpacked_size..][..4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    assert_eq!(first_sheet(&bytes).unwrap_err().code, Code::Limit);
    bytes[unpacked_size..][..4].copy_from_slice(&5_u32.to_le_bytes());
    assert_eq!(first_sheet(&bytes).unwrap_err().code, Code::BadDataFile);
}

#[test]
fn the_ace_provider_queries_sheets_and_ranges() {
    let string = |header: &str| {
        format!(
            "Provider=Microsoft.ACE.OLEDB.12.0;Data Source={};Extended Properties=\"Excel 12.0 Xml;HDR={header}\"",
            sample("xlsx").display()
        )
    };
    let host = host().with_offline(true);
    for (header, sql, expected) in [
        (
            "YES",
            "SELECT [Column] & '!', Width FROM [Columns$] WHERE [Table] = 'r&d' ORDER BY Width",
            "Id!|4/Name!|50",
        ),
        (
            "YES",
            "SELECT TOP 1 Name, Since FROM [Tables$B3:E];",
            "007|2024-02-29T00:00:00",
        ),
        ("NO", "SELECT F2 FROM `Columns$A1:B2`", "Column/Name"),
    ] {
        assert_eq!(ask(&host, &string(header), sql).unwrap(), expected);
    }
    let tables = host
        .schema(&connection(&string("YES")), &SchemaFilter::default())
        .unwrap();
    assert_eq!(
        (
            tables[0].name.as_str(),
            outline(&tables[0].columns).as_str()
        ),
        (
            "Columns$",
            "Table String(255)?, Column String(255)?, Width Double?"
        )
    );
}
