use bscript_metadata::{Host, Query};
use bscript_source::Code;

use crate::{Counter, SALES, ask, connection};

#[test]
fn a_new_host_grants_nothing() {
    let host = Host::new();
    assert_eq!(
        host.files().read("Cargo.toml".as_ref()).unwrap_err().code,
        Code::NotGranted
    );
    assert_eq!(
        host.files().entry("Cargo.toml".as_ref()).unwrap_err().code,
        Code::NotGranted
    );
    assert_eq!(
        host.files().list(".".as_ref()).unwrap_err().code,
        Code::NotGranted
    );
    assert_eq!(
        host.files().write("new".as_ref(), b"").unwrap_err().code,
        Code::WriteRefused
    );
    assert_eq!(host.env("PATH").unwrap_err().code, Code::NotGranted);
    assert_eq!(ask(&host, "SELECT 1").unwrap_err().code, Code::NotGranted);
}

#[test]
fn a_read_is_sent_once_until_a_call_or_write() {
    let (host, counter) = Counter::host();
    let host = host.with_sql_writes(true);
    for sql in [
        "SELECT 1", "SELECT 1", "EXEC p", "EXEC p", "SELECT 1", "DELETE t", "SELECT 1", "SELECT 1",
    ] {
        ask(&host, sql).unwrap();
    }
    assert_eq!(
        counter.log(),
        [
            "SQL Server db/Sales",
            "SELECT 1",
            "EXEC p",
            "EXEC p",
            "SELECT 1",
            "DELETE t",
            "SELECT 1"
        ]
    );
    assert_eq!(
        host.timings()
            .iter()
            .map(|timing| timing.repeats)
            .collect::<Vec<_>>(),
        [1, 0, 0, 0, 0, 1]
    );
    ask(&host.for_new_run(), "SELECT 1").unwrap();
    assert_eq!(counter.log().len(), 9);
}

#[test]
fn a_replacement_goes_by_name_and_then_by_database() {
    let (host, counter) = Counter::host();
    let host = host
        .with_connection("Source", "Server=by-name", "".as_ref())
        .with_connection("sales", "Server=by-database", "".as_ref());
    for named in [
        connection(SALES).named("Source"),
        connection(SALES).named("Other"),
        connection("no string").named("Source"),
    ] {
        host.query(&named, &Query::new("q")).unwrap();
    }
    assert_eq!(
        counter.log(),
        [
            "SQL Server by-name",
            "q",
            "SQL Server by-database",
            "q",
            "q"
        ]
    );
    let recording = host.recording().to_json();
    assert!(recording.contains("Source (SQL Server db/Sales)") && !recording.contains("by-"));
}

#[test]
fn offline_connects_to_nothing() {
    let (host, counter) = Counter::host();
    assert_eq!(
        ask(&host.with_offline(true), "SELECT 1").unwrap_err().code,
        Code::Offline
    );
    assert!(counter.log().is_empty());
}

#[test]
fn a_dead_server_is_tried_once_and_its_message_loses_the_password() {
    let (host, counter) = Counter::host();
    for sql in ["SELECT 1", "SELECT 2"] {
        let fault = host
            .query(&connection("Server=dead;PWD=Sesame-4"), &Query::new(sql))
            .unwrap_err();
        assert_eq!(fault.message, "no login with Some(\"***\")");
    }
    assert_eq!(counter.log().len(), 1);
}
