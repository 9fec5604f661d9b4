//! The mock is Microsoft's mssql-mock-tds, and Iridium a small T-SQL engine. Neither is SQL Server:
//! `real` runs against the one whose connection string is in `BSCRIPT_TEST_SQL_SERVER`.

use std::io::{self, Read, Write};

use bscript_metadata::{NameFilter, Parameter, Query, SchemaFilter};
use bscript_source::Code;

use crate::failures::{cut_after, relay};
use crate::{ask, connection, host, outline, run, setting, with_values};

/// The mock sends its TLS handshake in result packets, as TDS 7.1 did. The driver takes only the
/// pre-login packets of later versions, so this relabels them.
fn with_modern_handshake(port: &str) -> u16 {
    relay(port, |mut server, mut client| {
        let mut header = [0; 8];
        server.read_exact(&mut header)?;
        while header[0] == 4 {
            let mut payload = vec![0; usize::from(u16::from_be_bytes([header[2], header[3]])) - 8];
            server.read_exact(&mut payload)?;
            if matches!(payload[..], [0x14..=0x17, 3, ..]) {
                header[0] = 0x12;
            }
            client.write_all(&[&header[..], &payload].concat())?;
            server.read_exact(&mut header)?;
        }
        io::copy(&mut header.chain(server), &mut client)
    })
}

fn reach(name: &str, rest: &str) -> bscript_metadata::Result<String> {
    let port = if name == "MOCK_TLS" {
        with_modern_handshake(&setting(name)).to_string()
    } else {
        setting(name)
    };
    ask(
        &host(),
        &format!(
            "Server=tcp:localhost,{port};UID=loader;PWD=Sesame-4-tests;Connect Timeout=5;{rest}"
        ),
        "SELECT 1",
    )
}

fn iridium() -> String {
    format!(
        "Provider=SQLNCLI11.1;Data Source=127.0.0.1,{};User ID=loader;Password=Sesame-4-tests",
        setting("IRIDIUM")
    )
}

#[test]
#[ignore = "needs a server"]
fn servers_are_reached_as_safely_as_the_string_asks() {
    let trusted = format!("Server Certificate={}", setting("AUTHORITY"));
    for (server, rest) in [
        ("MOCK_PLAIN", String::new()),
        ("MOCK_REDIRECT", String::new()),
        ("MOCK_TLS", String::new()),
        (
            "MOCK_PLAIN",
            "Provider=MSOLEDBSQL19;Encrypt=Optional".to_owned(),
        ),
        (
            "IRIDIUM",
            "Provider=MSOLEDBSQL19;Encrypt=Optional".to_owned(),
        ),
        (
            "MOCK_TLS",
            "Encrypt=True;TrustServerCertificate=True".to_owned(),
        ),
        ("MOCK_TLS", format!("Provider=MSOLEDBSQL19;{trusted}")),
        (
            "MOCK_STRICT",
            format!("Encrypt=Strict;Access Token=e30.e30.x;{trusted}"),
        ),
        ("MOCK_STRICT", format!("Encrypt=Strict;{trusted}")),
    ] {
        assert_eq!(reach(server, &rest), Ok("1".to_owned()), "{server} {rest}");
    }
    for (server, rest, remedy) in [
        (
            "MOCK_PLAIN",
            "Driver={ODBC Driver 18 for SQL Server}".to_owned(),
            "Encrypt=Optional",
        ),
        ("MOCK_TLS", "Encrypt=True".to_owned(), "Server Certificate"),
        (
            "MOCK_TLS",
            "Provider=MSOLEDBSQL19;Encrypt=Optional".to_owned(),
            "Server Certificate",
        ),
        (
            "MOCK_TLS",
            format!("Encrypt=True;{trusted};HostNameInCertificate=other"),
            "Server Certificate",
        ),
        (
            "MOCK_STRICT",
            "Encrypt=Strict;TrustServerCertificate=True".to_owned(),
            "Server Certificate",
        ),
    ] {
        let fault = reach(server, &rest).unwrap_err();
        assert!(
            fault.hints.concat().contains(remedy),
            "{server} {rest}: {fault:?}"
        );
    }
}

/// What every T-SQL engine must do. Iridium encodes money and dates wrongly: `tds_types` has those.
fn check_queries(string: &str) {
    let host = host();
    let types = "SELECT CAST(1 AS bit), CAST(255 AS tinyint), CAST(-9000000000 AS bigint), CAST(0.5 AS float), CAST(-12.50 AS decimal(38, 2)),
        N'Grüße', CAST(0x00FF AS varbinary(2)), CAST(REPLICATE('9', 38) AS decimal(38, 0)),
        CAST('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' AS uniqueidentifier), CAST(NULL AS int)";
    assert_eq!(
        ask(&host, string, types).unwrap(),
        "true|255|-9000000000|0.5|-12.50|Grüße|0x00FF|99999999999999999999999999999999999999|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|NULL"
    );
    assert_eq!(
        run(
            &host,
            string,
            &with_values("SELECT ? + 1, ?", [1.into(), "O'Brien".into()])
        )
        .unwrap(),
        "2|O'Brien"
    );
    let named = Query {
        parameters: vec![Parameter {
            name: Some("@n".into()),
            value: 4.into(),
        }],
        ..Query::new("SELECT @n * @n")
    };
    assert_eq!(run(&host, string, &named).unwrap(), "16");
    assert_eq!(
        ask(&host, string, "SELECT 1; SELECT 2, 3").unwrap(),
        "1/2|3"
    );

    let fault = ask(&host, string, "SELECT * FROM nowhere").unwrap_err();
    assert!(
        fault.code == Code::QueryFailed && fault.message.contains("nowhere"),
        "{fault}"
    );
    ask(
        &host,
        string,
        "CREATE TABLE #own (a int); INSERT INTO #own VALUES (5)",
    )
    .unwrap();
    assert_eq!(ask(&host, string, "SELECT a FROM #own").unwrap(), "5");

    let host = host.with_sql_writes(true);
    ask(
        &host,
        string,
        "CREATE PROCEDURE bscript_twice @n int AS BEGIN SELECT @n * 2 END",
    )
    .unwrap();
    let twice = run(
        &host,
        string,
        &Query {
            sql: "bscript_twice".into(),
            is_procedure: true,
            ..named
        },
    );
    ask(&host, string, "DROP PROCEDURE bscript_twice").unwrap();
    assert_eq!(twice.unwrap(), "8");
}

#[test]
#[ignore = "needs a server"]
fn iridium_answers_queries() {
    check_queries(&iridium());
}

#[test]
#[ignore = "needs a server"]
fn iridium_failures_are_one_error_each() {
    let refused = ask(&host(), &iridium().replace("Sesame", "Barley"), "SELECT 1").unwrap_err();
    assert!(
        refused.code == Code::ConnectionFailed && refused.message.contains("Login failed"),
        "{refused}"
    );
    let port = setting("IRIDIUM");
    let digits = "(SELECT 1 AS n UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4)";
    let sql = format!(
        "SELECT REPLICATE(N'x', 200) FROM {digits} a CROSS JOIN {digits} b CROSS JOIN {digits} c"
    );
    for bytes in (1000..12_000).step_by(1500) {
        let cut = iridium().replace(&port, &cut_after(bytes, &port).to_string());
        let fault = ask(&host(), &cut, &sql).unwrap_err();
        assert!(fault.message.starts_with("lost the connection"), "{fault}");
    }
}

#[test]
#[ignore = "needs a real SQL Server, and a database that it may write to"]
fn real_server_answers_queries_and_describes_its_tables() {
    let string = setting("SQL_SERVER");
    check_queries(&string);
    let host = host().with_sql_writes(true);
    // Iridium does not count the rows that a batch with parameters changes.
    let insert = Query {
        parameters: vec![Parameter {
            name: Some("@n".into()),
            value: 4.into(),
        }],
        is_non_query: true,
        ..Query::new("CREATE TABLE #counted (n int); INSERT INTO #counted VALUES (@n)")
    };
    let inserted = host.query(&connection(&string), &insert).unwrap();
    assert_eq!(inserted.affected, Some(1));
    let rare = "SELECT CAST(19.99 AS money), CAST('2024-02-29T13:05:00' AS datetime), CAST('2024-01-01T00:30:00.1234567+05:30' AS datetimeoffset),
        CAST(7 AS sql_variant), CAST('<a/>' AS xml), CAST('23:59:59.9' AS time(1))";
    assert_eq!(
        ask(&host, &string, rare).unwrap(),
        "19.9900|2024-02-29T13:05:00|2024-01-01T00:30:00.1234567+05:30|7|<a/>|23:59:59.9"
    );

    let create = "CREATE TABLE bscript_shop (Id int IDENTITY(10, 5) PRIMARY KEY, Name nvarchar(50) NOT NULL UNIQUE, Owner sysname, Place geography NULL,
        Parent int NULL REFERENCES bscript_shop, Size decimal(9, 2) NULL DEFAULT 0 CHECK (Size >= 0), INDEX Large (Size DESC))";
    ask(&host, &string, create).unwrap();
    let filter = SchemaFilter {
        tables: NameFilter::Glob(vec!["BSCRIPT_*".into()]),
        ..SchemaFilter::default()
    };
    let tables = host.schema(&connection(&string), &filter);
    let columns = host.query_columns(
        &connection(&string),
        "SELECT Id, Name FROM bscript_shop WHERE Size > ?",
    );
    ask(&host, &string, "DROP TABLE bscript_shop").unwrap();
    let [shop] = &tables.unwrap()[..] else {
        panic!("one table")
    };
    assert_eq!(
        outline(&shop.columns),
        "Id Int32#, Name String(50), Owner String(128), Place Object?, Parent Int32?, Size Decimal(9,2)?"
    );
    assert_eq!(
        (
            shop.indexes.len(),
            shop.foreign_keys.len(),
            shop.checks.len()
        ),
        (3, 1, 1)
    );
    assert_eq!(outline(&columns.unwrap()), "Id Int32#, Name String(50)");
}
