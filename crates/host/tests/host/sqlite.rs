use std::time::Duration;

use bscript_host::Disk;
use bscript_metadata::{NameFilter, Parameter, Query, SchemaFilter, Value};
use bscript_source::Code;
use tempfile::TempDir;

use crate::{ask, connection, host, outline, run, with_values};

fn database() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Meta.db");
    let script = "
        CREATE TABLE Shop (Id INTEGER PRIMARY KEY, Name VARCHAR(50) NOT NULL UNIQUE, Open BOOLEAN DEFAULT 1);
        CREATE TABLE sale_line (Shop INT REFERENCES shop, Day DATE, Amount DECIMAL(9, 2), PRIMARY KEY (Day, Shop));
        CREATE INDEX Large ON sale_line (Amount DESC) WHERE Amount > 9;
        CREATE INDEX Doubled ON sale_line (Shop, Amount * 2);
        CREATE VIEW saleXlines AS SELECT Amount FROM sale_line;
        INSERT INTO Shop VALUES (1, 'O''Brien', 0);";
    rusqlite::Connection::open(&path)
        .unwrap()
        .execute_batch(script)
        .unwrap();
    (
        folder,
        format!("sqlite:{}", path.display()).replace("Meta", "meta"),
    )
}

#[test]
fn queries_take_parameters_and_give_several_sets() {
    let (_folder, string) = database();
    let query = with_values(
        "SELECT * FROM Shop WHERE Name = ?; SELECT ?, x'00FF', 0.5",
        ["O'Brien".into(), Value::Null],
    );
    assert_eq!(
        run(&host(), &string, &query).unwrap(),
        "1|O'Brien|false/NULL|0x00FF|0.5"
    );
    let named = Query {
        parameters: vec![Parameter {
            name: Some("a".into()),
            value: 2.into(),
        }],
        ..Query::new("SELECT @A + :a")
    };
    assert_eq!(run(&host(), &string, &named).unwrap(), "4");
    for query in [
        with_values("SELECT ?, ?", [1.into()]),
        with_values("SELECT 1", [1.into()]),
        Query::new("SELECT x FROM Shop"),
    ] {
        assert_eq!(
            run(&host(), &string, &query).unwrap_err().code,
            Code::QueryFailed
        );
    }
}

#[test]
fn the_file_changes_only_when_allowed() {
    let (folder, string) = database();
    let host = host();
    assert_eq!(
        ask(
            &host,
            &string,
            "CREATE TEMP TABLE t AS SELECT 7; SELECT * FROM t"
        )
        .unwrap(),
        "7"
    );
    for sql in ["DELETE FROM Shop", "PRAGMA user_version = 2"] {
        assert_eq!(
            ask(&host, &string, sql).unwrap_err().code,
            Code::SqlWriteRefused
        );
    }
    let host = host.for_new_run().with_sql_writes(true);
    assert_eq!(
        ask(
            &host,
            &string,
            "DELETE FROM Shop; SELECT count(*) FROM Shop"
        )
        .unwrap(),
        "0"
    );
    assert_eq!(
        ask(&host, &string.replace("meta", "other"), "SELECT 1")
            .unwrap_err()
            .code,
        Code::MissingFile
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_query_stays_within_the_grants() {
    let ((granted, inside), (other, outside)) = (database(), database());
    let host =
        bscript_host::with_files(Disk::new().allow_read(granted.path())).with_sql_writes(true);
    assert_eq!(
        ask(&host, &outside, "SELECT 1").unwrap_err().code,
        Code::NotGranted
    );
    let other = other.path().display();
    for sql in [
        format!("SELECT 1; ATTACH '{other}/Meta.db' AS o"),
        format!("VACUUM INTO '{other}/copy.db'"),
    ] {
        assert_eq!(
            ask(&host, &inside, &sql).unwrap_err().code,
            Code::Unsupported
        );
    }
}

#[test]
fn an_endless_query_is_stopped() {
    let sql =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
    let query = Query {
        timeout: Some(Duration::from_millis(50)),
        ..Query::new(sql)
    };
    assert_eq!(
        run(&host(), "sqlite::memory:", &query).unwrap_err().message,
        "SQLite :memory: did not finish the query within 0.05 s"
    );
}

#[test]
fn the_schema_has_types_keys_and_views() {
    let (_folder, string) = database();
    let import = |tables| {
        host()
            .schema(
                &connection(&string),
                &SchemaFilter {
                    tables,
                    ..SchemaFilter::default()
                },
            )
            .unwrap()
    };
    let [line, view, shop] = &import(NameFilter::All)[..] else {
        panic!("three tables")
    };
    assert_eq!(
        outline(&shop.columns),
        "Id Int64#, Name String(50), Open Boolean?"
    );
    assert_eq!(
        outline(&line.columns),
        "Shop Int32, Day Date, Amount Decimal(9,2)?"
    );
    assert_eq!(
        (view.is_view, outline(&view.columns).as_str()),
        (true, "Amount Decimal(9,2)?")
    );
    assert_eq!(shop.columns[2].default.as_deref(), Some("1"));
    assert_eq!(
        shop.indexes
            .iter()
            .map(|index| &index.name)
            .collect::<Vec<_>>(),
        ["PK_Shop", "UK_Shop_1"]
    );
    let [key, index] = &line.indexes[..] else {
        panic!("two indexes")
    };
    assert_eq!(
        key.columns
            .iter()
            .map(|column| &column.name)
            .collect::<Vec<_>>(),
        ["Day", "Shop"]
    );
    assert_eq!(
        (index.columns[0].is_descending, index.filter.as_deref()),
        (true, Some("Amount > 9"))
    );
    let foreign = &line.foreign_keys[0];
    assert_eq!(
        (foreign.foreign_table.as_str(), &foreign.foreign_columns[..]),
        ("Shop", &["Id".to_owned()][..])
    );

    for (filter, count) in [
        (
            NameFilter::Names(vec!["SHOP".into(), "it's".into(), "s%".into()]),
            1,
        ),
        (NameFilter::Like(vec!["SALE_%".into()]), 2),
        (NameFilter::Glob(vec!["SALE_*".into()]), 1),
        (NameFilter::Names(Vec::new()), 0),
    ] {
        assert_eq!(
            [line, view, shop]
                .iter()
                .filter(|table| filter.matches(&table.name))
                .count(),
            count
        );
        assert_eq!(import(filter).len(), count);
    }
}
