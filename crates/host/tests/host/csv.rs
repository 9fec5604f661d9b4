use std::io::Read;

use bscript_host::FileReaders;
use bscript_metadata::{CsvOptions, Readers, SheetOptions};
use bscript_source::Code;

use crate::shown;

fn read(bytes: impl AsRef<[u8]>, options: &CsvOptions) -> String {
    FileReaders
        .csv("t.csv", bytes.as_ref(), options)
        .map_or_else(|fault| fault.message, |rows| shown(&rows))
}

fn header_row(row: usize) -> CsvOptions {
    CsvOptions {
        layout: SheetOptions {
            header_row: Some(row),
            totals: None,
        },
        ..CsvOptions::default()
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = "Code,\"Name, full\",Size\n007,Müller,\n8,\"a \"\"b\"\"\",2\n";
    let semicolons = "Code;Name, full;Size\r\n007;Müller;\r\n;;\r\n8;\"a \"\"b\"\"\";2\r\n\r\n";
    let utf_16 = format!("\u{FEFF}{}", semicolons.replace(';', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        clean.to_owned(),
        clean.replace('\n', "\r"),
        clean.replace('\n', ",,\n\n"),
        clean
            .replace("Müller,", "Müller")
            .replace("Code,", " Code ,"),
        format!("\u{FEFF}{semicolons}"),
        format!("sep=;\n{semicolons}"),
        format!("Tables to load\n{clean}"),
        format!("Tables to load;;\r\nAs of 1,5 h ago;;\r\n;;\r\n{semicolons}"),
        format!("Tables, by size\n\n{semicolons}"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf_16]) {
        let options = CsvOptions::default();
        assert_eq!(
            read(&bytes, &options),
            "Code|Name, full|Size/007|Müller|/8|a \"b\"|2",
            "{}",
            bytes.escape_ascii()
        );
        assert_eq!(
            FileReaders
                .csv_header("t.csv", &mut &bytes[..], &options)
                .unwrap(),
            ["Code", "Name, full", "Size"]
        );
    }
}

#[test]
fn odd_shapes_keep_every_cell() {
    for (text, options, expected) in [
        ("Name\n\na;b\nc\n", CsvOptions::default(), "Name/a;b/c"),
        ("a,b\n", CsvOptions::default(), "a|b"),
        ("a, b\n1, 2\n", CsvOptions::default(), "a|b/1|2"),
        ("a,b\n1, 2\n", CsvOptions::default(), "a|b/1| 2"),
        (",a\n0,x\n1,y\n", CsvOptions::default(), "F1|a/0|x/1|y"),
        (
            "a,b\n\"x\r\ny\",5\" disk\n",
            CsvOptions::default(),
            "a|b/x\r\ny|5\" disk",
        ),
        (
            "a;b\n1;\"x\n```\n\"\n",
            CsvOptions::default(),
            "a|b/1|x\n```\n",
        ),
        ("1,2\n3,4,5\n", header_row(0), "F1|F2|F3/1|2|/3|4|5"),
        ("x,y\r\n\r\na,b\r\n1,2\r\n", header_row(3), "a|b/1|2"),
        (
            "a,b\n\"x,y\n",
            CsvOptions {
                quote: Some(None),
                ..CsvOptions::default()
            },
            "a|b/\"x|y",
        ),
    ] {
        assert_eq!(read(text, &options), expected);
    }
}

#[test]
fn a_last_row_called_total_is_data_if_it_holds_no_sums() {
    for last in ["Total,4", "Total,"] {
        let text = format!("Name,Size\nA,1\nB,2\n{last}\n");
        assert!(
            read(&text, &CsvOptions::default()).contains("Total"),
            "{last}"
        );
    }
}

#[test]
fn what_cannot_be_read_one_way_is_named() {
    for (text, message) in [
        (
            "a,b\n1,\"open\n2,x\n",
            "a quote on line 2 of `t.csv` is not closed at the end of its cell",
        ),
        (
            "a,b\r\n\r\n1,\"open\r\n2,\"x\"\r\n",
            "a quote on line 3 of `t.csv` is not closed at the end of its cell",
        ),
        (
            "a,b\n1,2\n3,Smith, J\n",
            "line 3 of `t.csv` has 3 cells, but its header has 2",
        ),
        (
            "a;b,c\n1;2,5\n",
            "cannot tell whether `,` or `;` parts the cells of `t.csv`",
        ),
        (
            "Owner,Ann\na,b,c\n1,2,3\n",
            "cannot tell whether the header of `t.csv` is row 1 or row 2",
        ),
        (
            "My tables\n\nName\nx\n",
            "cannot tell whether the header of `t.csv` is row 1 or row 3",
        ),
        (
            "a,b,a\n1,2,3\n",
            "the header of `t.csv` has two columns called `a`",
        ),
        (
            "a,b\nx,1\ny,2\nTotal:,3.00\n",
            "cannot tell whether line 4 of `t.csv` is data or the totals of the rows above",
        ),
        (
            "```csv\na,b\n1,2\n```\n",
            "line 1 of `t.csv` is a Markdown code fence",
        ),
        (
            "The list:\r\n\r\n~~~\r\na;b\r\n1;2\r\n~~~",
            "line 3 of `t.csv` is a Markdown code fence",
        ),
        ("\r\n", "`t.csv` is empty: it has no header"),
    ] {
        assert_eq!(read(text, &CsvOptions::default()), message);
    }
}

#[test]
fn windows_1252_needs_its_option() {
    let bytes = b"Name\nM\xFCller \x80\n";
    assert_eq!(
        read(bytes, &CsvOptions::default()),
        "`t.csv` is not UTF-8 text: see its line 2"
    );
    assert_eq!(
        read(
            bytes,
            &CsvOptions {
                encoding: Some("Windows-1252".into()),
                ..CsvOptions::default()
            }
        ),
        "Name/Müller €"
    );
    let fault = FileReaders
        .csv_header(
            "t.csv",
            &mut &b"Gr\xF6\xDFe,b\n"[..],
            &CsvOptions::default(),
        )
        .unwrap_err();
    assert_eq!(fault.code, Code::Encoding);
}

#[test]
fn the_header_of_an_endless_file_is_found() {
    let mut endless = b"a,b\n1,\xFF\n2,\"".chain(std::io::repeat(b'x'));
    assert_eq!(
        FileReaders
            .csv_header("t.csv", &mut endless, &CsvOptions::default())
            .unwrap(),
        ["a", "b"]
    );
    let fault = FileReaders
        .csv_header("t.csv", &mut std::io::repeat(b'x'), &CsvOptions::default())
        .unwrap_err();
    assert_eq!(fault.code, Code::Limit);
}

#[test]
fn any_cells_survive_quoting_and_no_text_panics() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut text = || {
        (0..random.usize(..12))
            .map(|_| {
                random
                    .choice("aé\u{FEFF},;\t|\"\r\n ".chars().collect::<Vec<_>>())
                    .unwrap()
            })
            .collect::<String>()
    };
    for _ in 0..3000 {
        let (first, second) = (format!("x{}", text()), text());
        let file = format!(
            "a,b\n\"{}\",\"{}\"\n",
            first.replace('"', "\"\""),
            second.replace('"', "\"\"")
        );
        assert_eq!(
            read(&file, &CsvOptions::default()),
            format!("a|b/{first}|{second}"),
            "{file:?}"
        );
        assert!(!read(text(), &CsvOptions::default()).is_empty());
    }
}
