use bscript_metadata::{Decimal, Host, Parameter, Query, Snapshot, Value};
use bscript_source::Code;
use jiff::civil::date;
use jiff::tz::Offset;

use crate::{Counter, SALES, ask, connection};

fn replay_of(host: &Host) -> Host {
    Host::new().with_snapshot(Snapshot::from_json("s.json", &host.recording().to_json()).unwrap())
}

fn echo(values: impl IntoIterator<Item = Value>) -> Query {
    Query {
        parameters: values
            .into_iter()
            .map(|value| Parameter { name: None, value })
            .collect(),
        ..Query::new("SELECT ?")
    }
}

#[test]
fn a_replay_gives_the_answers_from_before_and_after_a_write() {
    let script = [
        "SELECT\n1",
        "SELECT\n1",
        "UPDATE t SET a = 1",
        "SELECT\n1",
        "EXEC p",
        "EXEC p",
    ];
    let host = Counter::host().0.with_sql_writes(true);
    let live = script.map(|sql| ask(&host, sql).unwrap());
    let replay = replay_of(&host);
    assert_eq!(
        script.map(|sql| ask(&replay, &sql.replace('\n', "\r\n")).unwrap()),
        live
    );
    assert_eq!(replay.recording(), host.recording());
    for sql in ["EXEC p", "SELECT 2"] {
        let fault = ask(&replay, sql).unwrap_err();
        assert!(
            fault.code == Code::SnapshotMiss && fault.message.ends_with(sql),
            "{fault}"
        );
    }
}

#[test]
fn every_value_survives() {
    let mut random = fastrand::Rng::with_seed(9);
    let host = Counter::host().0;
    for _ in 0..300 {
        let moment = date(random.i16(1..=9999), random.i8(1..=12), random.i8(1..=28)).at(
            random.i8(0..24),
            59,
            0,
            random.i32(0..1_000_000_000),
        );
        let query = echo([
            Value::Null,
            random.bool().into(),
            random.i64(..).into(),
            f64::from_bits(random.u64(..0x7FF0 << 48)).into(),
            f64::NEG_INFINITY.into(),
            Value::Decimal(Decimal::from_scaled(random.i128(..), random.u8(..39))),
            (0..9)
                .map(|_| random.char(..'\u{800}'))
                .collect::<String>()
                .into(),
            Value::Bytes((0..random.usize(..4)).map(|_| random.u8(..)).collect()),
            Value::Date(moment.date()),
            Value::Time(moment.time()),
            Value::DateTime(moment),
            Value::DateTimeOffset(
                moment,
                Offset::from_seconds(random.i32(-840..=840) * 60).unwrap(),
            ),
            Value::Guid(uuid::Uuid::from_u128(random.u128(..))),
        ]);
        host.query(&connection(SALES), &query).unwrap();
    }
    assert_eq!(
        Snapshot::from_json("s.json", &host.recording().to_json()).unwrap(),
        host.recording()
    );
}

#[test]
fn the_file_is_sorted_with_a_row_on_each_line() {
    let host = Counter::host().0;
    ask(&host, "SELECT b").unwrap();
    ask(&host, "SELECT a\nFROM t").unwrap();
    assert_eq!(
        host.recording().to_json(),
        include_str!("snapshot.json").replace("\r\n", "\n")
    );
}

#[test]
fn no_password_is_kept_and_none_is_made_up() {
    let host = Counter::host().0;
    let query = echo(["Server=x;Password=hidden;UID=u".into()]);
    host.query(&connection(SALES), &query).unwrap();
    ask(
        &host,
        "SELECT * FROM OPENROWSET('p', 'Server=x;PWD=hidden;', 'q')",
    )
    .unwrap();
    let json = host.recording().to_json();
    assert!(
        !json.contains("hidden") && !json.contains("Sesame"),
        "{json}"
    );

    let replay = replay_of(&host);
    let rows = replay.query(&connection(SALES), &query).unwrap().first();
    assert_eq!(
        replay
            .check_output(&rows.cell(1, 0).unwrap().to_text())
            .unwrap_err()
            .code,
        Code::SnapshotMiss
    );
}

#[test]
fn another_version_or_a_damaged_file_is_refused() {
    let good = include_str!("snapshot.json");
    for bad in [
        good.replace("snapshot\": 1", "snapshot\": 2"),
        good.replace("[2]", "[2, 3]"),
        good.replace("\"query\"", "\"schema\""),
        good[..200].to_owned(),
    ] {
        assert_eq!(
            Snapshot::from_json("s.json", &bad).unwrap_err().code,
            Code::BadSnapshot
        );
    }
}
