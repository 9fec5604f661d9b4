//! The tables in `docs/library.md` are written from the library. `BLESS=1` rewrites them.

use std::fmt::Write;
use std::path::Path;

const MARKER: &str = "<!-- The rest is generated from the library. -->\n";

#[test]
fn the_manual_lists_the_library() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/library.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let mut wanted = page[..page.find(MARKER).unwrap() + MARKER.len()].to_owned();
    for (heading, table) in bscript::library() {
        write!(
            wanted,
            "\n## {heading}\n\n| Function | Gives |\n|---|---|\n"
        )
        .unwrap();
        for function in table
            .iter()
            .filter(|function| !function.names[0].starts_with("__"))
        {
            writeln!(
                wanted,
                "| `{}({})` | {} |",
                function.names[0],
                function.parameters,
                function.help.replace('|', "\\|")
            )
            .unwrap();
        }
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, &wanted).unwrap();
    } else {
        assert!(
            page == wanted,
            "docs/library.md is out of date: run the tests with BLESS=1"
        );
    }
}
