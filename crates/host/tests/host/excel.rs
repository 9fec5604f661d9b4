//! `tables.xlsx` and `.xls` hold the same two sheets. `Tables` has a title, and its header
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
    let mut old = ZipArchive::new(std::fs::File::open(sample("xlsx")).unwrap()).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let (mut part, mut text) = (old.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        new.start_file(part.name().unwrap(), SimpleFileOptions::default())
            .unwrap();
        new.write_all(
            text.replace("</sheetData>", &format!("{rows}</sheetData>"))
                .as_bytes(),
        )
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
    for extension in ["xlsx", "xls"] {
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
