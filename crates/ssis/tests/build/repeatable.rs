//! The same input gives the same bytes, and a small change a small difference.

use std::io::{Cursor, Read};

use crate::{CONTROL_FLOW, build};

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| build(CONTROL_FLOW))
    };
    assert!(on(1) == on(4));
}

#[test]
fn a_new_column_adds_only_its_own_lines() {
    let column = r#"<Column Name="Price" "#;
    let longer = CONTROL_FLOW.replace(
        column,
        &format!(r#"<Column Name="Added" DataType="Int32" Delimiter="Comma" />{column}"#),
    );
    let package = |text| String::from_utf8(build(text).remove("Depot/Main.dtsx").unwrap()).unwrap();
    let (before, after) = (package(CONTROL_FLOW), package(&longer));
    assert_ne!(before, after);
    assert!(
        after
            .lines()
            .filter(|line| !line.contains("Added"))
            .eq(before.lines())
    );
}

#[test]
fn the_archive_holds_the_files_beside_it_under_encoded_names() {
    let files = build(&CONTROL_FLOW.replace(r#"Name="Child""#, r#"Name="Größe 100%""#));
    let mut archive = zip::ZipArchive::new(Cursor::new(&files["Depot/Depot.ispac"])).unwrap();
    for (part, file) in [
        ("Gr%C3%B6%C3%9Fe%20100%25.dtsx", "Größe 100%.dtsx"),
        ("Main.dtsx", "Main.dtsx"),
        ("Depot.conmgr", "Depot.conmgr"),
    ] {
        let mut entry = archive.by_name(part).unwrap();
        assert_eq!(entry.last_modified(), Some(zip::DateTime::default()));
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        assert!(bytes == files[&format!("Depot/{file}")], "{part}");
    }
}
