use bscript_metadata::Query;
use bscript_metadata::sql::Effect::{self, Call, Read, Write};
use bscript_source::Code;

use crate::{Counter, SALES, connection};

/// A read is sent once, a call twice, and a write not at all.
fn effect(string: &str, sql: &str) -> Effect {
    let (host, counter) = Counter::host();
    match [(); 2].map(|()| host.query(&connection(string), &Query::new(sql))) {
        [Err(fault), _] => {
            assert_eq!(
                (fault.code, counter.log().len()),
                (Code::SqlWriteRefused, 0)
            );
            Write
        }
        _ if counter.log().len() == 2 => Read,
        _ => Call,
    }
}

fn check(string: &str, cases: &[(Effect, &str)]) {
    let wrong: Vec<_> = cases
        .iter()
        .filter(|(expected, sql)| effect(string, sql) != *expected)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn t_sql() {
    check(
        SALES,
        &[
            (
                Read,
                "SELECT [delete], \"drop\", 'update t', create_date /* /* */ DROP TABLE t */ FROM t -- INSERT t",
            ),
            (
                Read,
                "SET NOCOUNT ON; DECLARE @t TABLE (a int) INSERT @t SELECT 1 SELECT * FROM @t",
            ),
            (
                Read,
                ";WITH c AS (SELECT 1 a) SELECT * FROM c INNER MERGE JOIN d ON c.a = d.a",
            ),
            (Call, "sp_help 't'"),
            (Call, "DECLARE @a int EXEC dbo.Tables @a"),
            (
                Call,
                "IF OBJECT_ID('tempdb..#t') IS NOT NULL DROP TABLE #t SELECT * INTO #t FROM u CREATE INDEX i ON #t (a)",
            ),
            (
                Call,
                "ALTER TABLE [#t] DROP COLUMN a UPDATE x SET a = 1 FROM #t AS x DELETE TOP (1) FROM #t",
            ),
            (
                Call,
                "MERGE #t USING u ON 1 = 1 WHEN MATCHED THEN UPDATE SET a = 1 WHEN NOT MATCHED THEN INSERT (a) VALUES (1);",
            ),
            (Call, "EXEC('SELECT ''DROP TABLE t''')"),
            (Write, "SELECT 1 delete t"),
            (Write, "SET NOCOUNT ON UPDATE t SET a = 1"),
            (Write, "SET NOCOUNT ON DELETE FROM t"),
            (Write, "SELECT 1. DELETE t"),
            (Write, "SELECT * INTO copy FROM t"),
            (Write, "INSERT temp VALUES (1)"),
            (Write, "WITH c AS (SELECT * FROM t) DELETE c"),
            (Write, "DROP TABLE IF EXISTS #t, u"),
            (Write, "DELETE #t OUTPUT deleted.* INTO log"),
            (Write, "CREATE PROCEDURE p AS SELECT 1"),
            (Write, "TRUNCATE TABLE t"),
            (Write, "EXEC sys.sp_executesql N'DROP TABLE t'"),
            (Write, "SELECT NEXT VALUE FOR s"),
        ],
    );
}

#[test]
fn postgres() {
    check(
        "postgres://h/d",
        &[
            (
                Read,
                "SELECT comment, update, max(delete), $$;DROP TABLE t$$, E'\\';DROP TABLE t' FROM t",
            ),
            (Call, "CALL p()"),
            (
                Call,
                "CREATE TEMP TABLE a (x int); INSERT INTO a VALUES (1) ON CONFLICT (x) DO UPDATE SET x = 2; DROP TABLE a",
            ),
            (Call, "SELECT 1 INTO TEMP b; DELETE FROM b"),
            (
                Write,
                "SET a = 1; WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d",
            ),
            (Write, "EXPLAIN ANALYZE UPDATE t SET a = 1"),
            (Write, "INSERT INTO temp SELECT 1"),
            (
                Write,
                "CREATE TEMP TABLE a (x int); DROP TABLE a; DROP TABLE a",
            ),
            (Write, "DO $$ BEGIN DELETE FROM t; END $$"),
            (Write, "COMMENT ON TABLE t IS 'x'"),
        ],
    );
}

#[test]
fn sqlite() {
    check(
        "sqlite:a.db",
        &[
            (Read, "SELECT replace(a, 'x', 'y') FROM `update`"),
            (
                Call,
                "CREATE TABLE temp.a (x); INSERT OR REPLACE INTO a VALUES (1)",
            ),
            (Write, "REPLACE INTO t VALUES (1)"),
            (Write, "UPDATE OR IGNORE t SET a = 1"),
        ],
    );
}

#[test]
fn no_text_panics() {
    let pieces = [
        "'", "\"", "[", "]", "$", "$a$", "e", "\\", "é", "/*", "*/", "--", "\n", " ", "(", ")",
        ".", ",", " into ", " drop ", " top ", " index ", " on ", " exec", " temp ", " from ",
        "#t",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let sql: String = (0..random.usize(..10))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        for string in [SALES, "postgres://h", "sqlite:a"] {
            assert_eq!(effect(string, &format!("DELETE FROM t; {sql}")), Write);
        }
    }
}
