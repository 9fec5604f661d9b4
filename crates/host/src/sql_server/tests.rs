//! The mapping from catalog rows to tables, on rows as Microsoft documents them.

use std::sync::Arc;

use bscript_metadata::{DataType, Identity, IndexKind, Rows, Value};

use super::types::complete;
use crate::catalog::tables;

/// Cells are parted by `|`, and an empty one is NULL.
fn rows(lines: &[&str]) -> Arc<Rows> {
    let mut rows = Rows::new([""; 12]);
    for line in lines {
        rows.push(
            line.split('|')
                .map(|cell| Value::from((!cell.is_empty()).then_some(cell))),
        );
    }
    Arc::new(rows)
}

#[test]
fn sizes_are_those_of_the_declared_type() {
    use DataType::*;
    for (catalog, expected) in [
        ("int|4|10|0||||||", (Int32, None, None, None, None)),
        (
            "nvarchar|100|0|0||||||1252",
            (String, Some(50), None, None, None),
        ),
        (
            "nvarchar|-1|0|0||||||1252",
            (String, Some(-1), None, None, None),
        ),
        (
            "ntext|16|0|0||||||1252",
            (String, Some(-1), None, None, None),
        ),
        (
            "char|3|0|0||||||1250",
            (AnsiStringFixedLength, Some(3), None, None, Some(1250)),
        ),
        (
            "text|16|0|0||||||1252",
            (AnsiString, Some(-1), None, None, Some(1252)),
        ),
        (
            "numeric|17|38|10||||||",
            (Decimal, None, Some(38), Some(10), None),
        ),
        ("money|8|19|4||||||", (Currency, None, None, None, None)),
        ("datetime|8|23|3||||||", (DateTime, None, None, None, None)),
        (
            "datetime2|7|23|3||||||",
            (DateTime2, None, None, Some(3), None),
        ),
        ("timestamp|8|0|0||||||", (Binary, Some(8), None, None, None)),
        ("geography|-1|0|0||||||", (Object, None, None, None, None)),
    ] {
        let sets = [
            rows(&["1|dbo|T|0"]),
            rows(&[&format!("1|C|{catalog}")]),
            rows(&[]),
            rows(&[]),
            rows(&[]),
        ];
        let column = &tables(&sets, complete).unwrap()[0].columns[0];
        assert_eq!(
            (
                column.data_type,
                column.length,
                column.precision,
                column.scale,
                column.code_page
            ),
            expected,
            "{catalog}"
        );
    }
}

#[test]
fn keys_and_indexes_gather_their_columns() {
    let sets = [
        rows(&["7|Sales|Line|0", "3|dbo|Totals|1"]),
        rows(&[
            "7|Id|int|4|10|0|0|100|-1",
            "7|Qty|int|4|10|0|1|||((0))",
            "9|Gone|int",
        ]),
        rows(&[
            "7|IX|i|0|0|([Qty]>(0))|Id|0|1",
            "7|IX|i|0|0|([Qty]>(0))|Qty|1|0",
            "7|PK|p|1|1||Id|0|0",
            "7|PK|p|1|1||Qty|0|0",
        ]),
        rows(&["7|FK|Id|Sales|Order|A", "7|FK|Qty|Sales|Order|B"]),
        rows(&["7|CK|([Qty]<(9))"]),
    ];
    let [view, table] = &tables(&sets, complete).unwrap()[..] else {
        panic!("two tables")
    };
    assert!(view.is_view && view.name == "Totals");
    assert_eq!(
        table.columns[0].identity,
        Some(Identity {
            seed: 100,
            increment: -1
        })
    );
    assert_eq!(
        (
            table.columns[1].is_nullable,
            table.columns[1].default.as_deref()
        ),
        (true, Some("((0))"))
    );
    let [key, index] = &table.indexes[..] else {
        panic!("two indexes")
    };
    assert_eq!(
        (key.kind, key.is_clustered, key.columns.len()),
        (IndexKind::PrimaryKey, true, 2)
    );
    assert_eq!(
        (&index.included[..], index.columns[0].is_descending),
        (&["Id".to_owned()][..], true)
    );
    assert_eq!(table.foreign_keys[0].foreign_columns, ["A", "B"]);
    assert_eq!(table.checks[0].condition, "([Qty]<(9))");
}
