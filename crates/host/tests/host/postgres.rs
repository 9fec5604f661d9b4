use std::time::Duration;

use bscript_metadata::{Identity, NameFilter, Query, SchemaFilter};
use bscript_source::Code;

use crate::failures::cut_after;
use crate::{ask, connection, host, outline, run, setting, with_values};

fn url() -> String {
    format!(
        "postgres://loader:Sesame-4-tests@127.0.0.1:{}/postgres",
        setting("POSTGRES")
    )
}

#[test]
#[ignore = "needs a server"]
fn every_form_of_string_connects_as_safely_as_it_asks() {
    let (port, authority) = (setting("POSTGRES"), setting("AUTHORITY"));
    let npgsql = format!(
        "Host=localhost;Port={port};Username=loader;Password=Sesame-4-tests;Database=postgres"
    );
    let is_encrypted = |string: &str| {
        ask(
            &host(),
            string,
            "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
        )
    };
    for (string, expected) in [
        (url(), "true"),
        (url() + "?sslmode=disable", "false"),
        (
            format!("{}?sslmode=verify-ca&sslrootcert={authority}", url()),
            "true",
        ),
        (
            format!("{npgsql};SSL Mode=VerifyFull;Root Certificate={authority}"),
            "true",
        ),
        (
            format!(
                "Driver={{PostgreSQL Unicode}};Server=127.0.0.1;Port={port};Uid=loader;Pwd={{Sesame-4-tests}};Database=postgres;SSLmode=require"
            ),
            "true",
        ),
    ] {
        assert_eq!(is_encrypted(&string).unwrap(), expected, "{string}");
    }
    for string in [
        format!("{npgsql};SSL Mode=VerifyCA"),
        format!("{}?sslmode=verify-full&sslrootcert={authority}", url()),
    ] {
        assert!(is_encrypted(&string).unwrap_err().hints[0].contains("sslrootcert"));
    }
    let refused = is_encrypted(&url().replace("Sesame", "Barley")).unwrap_err();
    assert!(
        refused
            .message
            .ends_with("password authentication failed for user \"loader\""),
        "{refused}"
    );
}

#[test]
#[ignore = "needs a server"]
fn values_come_back_exactly_and_go_in_again() {
    let sql = r"SELECT true, 9223372036854775807, 0.1::real, -1234567890123456789012345678901234567890.50, 'é''\ ?', '\x00ff'::bytea,
        '2024-02-29'::date, '23:59:59.000001'::time, '0001-01-01 10:00'::timestamp, '2024-01-01 00:30+01'::timestamptz,
        'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid, NULL::int, (-1234.5)::money, ARRAY[1, 2], 'infinity'::date";
    let expected = "true|9223372036854775807|0.1|-1234567890123456789012345678901234567890.50|é'\\ ?|0x00FF|2024-02-29|23:59:59.000001|\
        0001-01-01T10:00:00|2023-12-31T23:30:00+00:00|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|NULL|-1234.50|{1,2}|infinity";
    let host = host();
    assert_eq!(ask(&host, &url(), sql).unwrap(), expected);
    let values = host
        .query(&connection(&url()), &Query::new(sql))
        .unwrap()
        .first()
        .row(0)
        .unwrap()
        .to_vec();
    let echo = with_values(
        &format!("SELECT {}", vec!["?"; values.len()].join(", ")),
        values,
    );
    assert_eq!(run(&host, &url(), &echo).unwrap(), expected);
    assert_eq!(
        run(
            &host,
            &url(),
            &with_values("SELECT 1 + $1; SELECT 2-$2", ["2".into(), (-1).into()])
        )
        .unwrap(),
        "3/3"
    );
    assert_eq!(
        run(
            &host,
            &url(),
            &Query {
                is_procedure: true,
                ..with_values("generate_series", [1.into(), 2.into()])
            }
        )
        .unwrap(),
        "1/2"
    );
}

#[test]
#[ignore = "needs a server"]
fn a_write_inside_a_function_is_refused_too() {
    let setup = "CREATE SCHEMA guard; CREATE TABLE guard.t (a int);
        CREATE FUNCTION guard.add() RETURNS int LANGUAGE sql AS $$ INSERT INTO guard.t VALUES (1) RETURNING a $$";
    ask(&host().with_sql_writes(true), &url(), setup).unwrap();
    let host = host();
    assert_eq!(
        ask(
            &host,
            &url(),
            "CREATE TEMP TABLE own AS SELECT 5; SELECT * FROM own"
        )
        .unwrap(),
        "5"
    );
    for sql in [
        "SELECT guard.add()",
        "SET search_path = guard; SELECT add()",
    ] {
        assert_eq!(
            ask(&host, &url(), sql).unwrap_err().code,
            Code::SqlWriteRefused,
            "{sql}"
        );
    }
    assert_eq!(
        ask(&host, &url(), "SELECT count(*) FROM guard.t").unwrap(),
        "0"
    );
}

#[test]
#[ignore = "needs a server"]
fn each_failure_is_one_error_and_the_next_query_works() {
    let host = host();
    assert!(
        ask(&host, &url(), "SELECT nme FROM pg_class")
            .unwrap_err()
            .message
            .ends_with("says: column \"nme\" does not exist")
    );
    let slow = Query {
        timeout: Some(Duration::from_millis(200)),
        ..Query::new("SELECT pg_sleep(600)")
    };
    assert!(
        run(&host, &url(), &slow)
            .unwrap_err()
            .message
            .ends_with("within 0.2 s")
    );
    assert_eq!(ask(&host, &url(), "SELECT 1").unwrap(), "1");
    let port = setting("POSTGRES");
    let cut = url().replace(&port, &cut_after(50_000, &port).to_string());
    assert!(
        ask(&host, &cut, "SELECT generate_series(1, 100000)")
            .unwrap_err()
            .message
            .starts_with("lost the connection")
    );
}

#[test]
#[ignore = "needs a server"]
fn the_schema_has_types_keys_and_views() {
    let setup = r#"CREATE SCHEMA "Im port"; SET search_path = "Im port";
        CREATE DOMAIN code AS varchar(8) NOT NULL;
        CREATE TABLE shop (id int GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 5) PRIMARY KEY, code code UNIQUE, gone int, notes jsonb, UNIQUE (code, id));
        ALTER TABLE shop DROP gone;
        CREATE TABLE sale (id bigserial, shop int, code char(8), amount numeric(9, 2) DEFAULT 0 CHECK (amount >= 0), at timestamp(3),
            twice numeric GENERATED ALWAYS AS (amount * 2) STORED, FOREIGN KEY (shop, code) REFERENCES shop (id, code));
        CREATE INDEX large ON sale (shop, amount DESC) INCLUDE (at) WHERE amount > 9;
        CREATE INDEX lowered ON sale (lower(code));
        CREATE VIEW totals AS SELECT count(*) FROM sale"#;
    ask(&host().with_sql_writes(true), &url(), setup).unwrap();
    let host = host();
    let filter = SchemaFilter {
        schemas: NameFilter::Glob(vec!["IM *".into()]),
        ..SchemaFilter::default()
    };
    let [sale, shop, totals] = &host.schema(&connection(&url()), &filter).unwrap()[..] else {
        panic!("three tables")
    };
    assert_eq!(
        outline(&shop.columns),
        "id Int32#, code String(8), notes String(-1)?"
    );
    assert_eq!(
        outline(&sale.columns),
        "id Int64#, shop Int32?, code StringFixedLength(8)?, amount Decimal(9,2)?, at DateTime2(3)?, twice Decimal(38,10)?"
    );
    assert_eq!(
        (shop.columns[0].identity, shop.indexes.len(), totals.is_view),
        (
            Some(Identity {
                seed: 10,
                increment: 5
            }),
            3,
            true
        )
    );
    assert_eq!(
        sale.columns
            .iter()
            .filter_map(|column| column.default.as_deref())
            .collect::<Vec<_>>(),
        ["0"]
    );
    assert!(sale.columns[5].computed.is_some() && sale.checks.len() == 1);
    assert_eq!(sale.foreign_keys[0].foreign_columns, ["id", "code"]);
    let [index] = &sale.indexes[..] else {
        panic!("one index")
    };
    assert_eq!(
        index
            .columns
            .iter()
            .map(|column| column.is_descending)
            .collect::<Vec<_>>(),
        [false, true]
    );
    assert!(index.included == ["at"] && index.filter.is_some());

    let columns = host
        .query_columns(
            &connection(&url()),
            r#"SELECT amount, 1 / 0 AS n FROM "Im port".sale WHERE shop = ?"#,
        )
        .unwrap();
    assert_eq!(outline(&columns), "amount Decimal(9,2)?, n Int32?");
}
