//! The types that neither TDS server sends rightly, as bytes written from [MS-TDS] 2.2.5.5.

use std::io::{Read, Write};
use std::thread;

use crate::failures::listen;
use crate::{ask, host};

const NO_ENCRYPTION: &[u8] = &[0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xFF, 16, 0, 0, 0, 0, 0, 2];
const LOGGED_IN: &[u8] = &[0xAD, 10, 0, 1, 0x74, 0, 0, 4, 0, 16, 0, 0, 0];
const DONE: &[u8] = &[0xFD, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// What a script gets from a server that answers with one cell of this type.
fn received(type_info: &[u8], cell: &[u8]) -> bscript_metadata::Result<String> {
    let column = [&[0x81, 1, 0, 0, 0, 0, 0, 1, 0], type_info, &[0]].concat();
    let answers = [
        NO_ENCRYPTION.to_vec(),
        [LOGGED_IN, DONE].concat(),
        [&column, &[0xD1][..], cell, DONE].concat(),
    ];
    let (listener, port) = listen();
    thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        for answer in answers {
            let mut header = [0; 8];
            client.read_exact(&mut header).unwrap();
            client
                .read_exact(&mut vec![
                    0;
                    usize::from(u16::from_be_bytes([
                        header[2], header[3]
                    ])) - 8
                ])
                .unwrap();
            client
                .write_all(&[&[4, 1, 0, answer.len() as u8 + 8, 0, 0, 1, 0], &answer[..]].concat())
                .unwrap();
        }
    });
    ask(
        &host(),
        &format!("Server=127.0.0.1,{port};UID=u"),
        "SELECT a",
    )
}

#[test]
fn money_dates_and_variants_have_their_values() {
    // 2024-02-29 is day 738,944 from year 1, and day 45,349 from 1900.
    let cases: [(&[u8], &[u8], &str); 11] = [
        (&[0x6E, 8], &[8, 1, 0, 0, 0, 1, 0, 0, 0], "429496.7297"),
        (&[0x6E, 4], &[4, 0xFF, 0xFF, 0xFF, 0xFF], "-0.0001"),
        (&[0x6E, 8], &[0], "NULL"),
        (
            &[0x6F, 8],
            &[8, 0x25, 0xB1, 0, 0, 0x2D, 1, 0, 0],
            "2024-02-29T00:00:01.003",
        ),
        (&[0x6F, 4], &[4, 0x25, 0xB1, 61, 0], "2024-02-29T01:01:00"),
        (&[0x28], &[3, 0x80, 0x46, 0x0B], "2024-02-29"),
        (&[0x29, 7], &[5, 1, 0, 0, 0, 0], "00:00:00.0000001"),
        (
            &[0x2A, 2],
            &[6, 150, 0, 0, 0x80, 0x46, 0x0B],
            "2024-02-29T00:00:01.5",
        ),
        (
            &[0x2B, 0],
            &[8, 0, 0, 0, 0x80, 0x46, 0x0B, 0xC4, 0xFF],
            "2024-02-28T23:00:00-01:00",
        ),
        (
            &[0x62, 0x49, 0x1F, 0, 0],
            &[6, 0, 0, 0, 0x38, 0, 7, 0, 0, 0],
            "7",
        ),
        (
            &[0xA7, 9, 0, 0x09, 0x04, 0xD0, 0, 0x34],
            &[2, 0, 0xFC, 0x80],
            "ü€",
        ),
    ];
    for (type_info, cell, expected) in cases {
        assert_eq!(received(type_info, cell).unwrap(), expected);
    }
    let largest_money = received(
        &[0x6E, 8],
        &[8, 0xFF, 0xFF, 0xFF, 0x7F, 0xFF, 0xFF, 0xFF, 0xFF],
    );
    assert!(
        largest_money
            .unwrap_err()
            .message
            .contains("cast it to `decimal(19, 4)`")
    );
}
