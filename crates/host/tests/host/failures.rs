//! Servers that fail, on sockets of the test's own.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use bscript_source::Code;

use crate::{ask, host};

pub fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

/// A port that passes one connection on to `port`, and drops it after `bytes` of answers.
pub fn cut_after(bytes: u64, port: &str) -> u16 {
    relay(port, move |server, mut client| {
        io::copy(&mut server.take(bytes), &mut client)
    })
}

/// A port that passes one connection on to `port`, and lets `answer` pass on what comes back.
pub fn relay(
    port: &str,
    answer: impl FnOnce(&TcpStream, &TcpStream) -> io::Result<u64> + Send + 'static,
) -> u16 {
    let (listener, own_port) = listen();
    let server = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    thread::spawn(move || {
        let (client, _) = listener.accept().unwrap();
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &client, &mut &server));
            answer(&server, &client).ok();
            client.shutdown(Shutdown::Both).ok();
        });
    });
    own_port
}

fn check_both_drivers(port: u16, why: &str) {
    for string in [
        format!("Server=127.0.0.1,{port};UID=u;PWD=Sesame-4;Connect Timeout=1"),
        format!("postgres://u:Sesame-4@127.0.0.1:{port}/d?connect_timeout=1"),
    ] {
        let fault = ask(&host(), &string, "SELECT 1").unwrap_err();
        assert_eq!(fault.code, Code::ConnectionFailed);
        assert!(
            fault.message.contains(why) && fault.message.contains(&port.to_string()),
            "{fault}"
        );
    }
}

#[test]
fn a_dead_port() {
    // A socket that is bound but does not listen keeps the port from other tests.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    check_both_drivers(
        socket.local_addr().unwrap().port(),
        if cfg!(windows) {
            "cannot connect"
        } else {
            "refused"
        },
    );
}

#[test]
fn a_server_that_never_answers_even_from_inside_a_runtime() {
    let (_listener, port) = listen();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    runtime.block_on(async { check_both_drivers(port, "did not answer within 1 s") });
}

#[test]
fn a_server_of_another_kind() {
    let (listener, port) = listen();
    let server = thread::spawn(move || {
        for mut client in listener.incoming().flatten().take(2) {
            client
                .write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")
                .unwrap();
        }
    });
    check_both_drivers(port, "cannot connect");
    server.join().unwrap();
}

#[test]
fn a_provider_without_a_driver_is_named() {
    let fault = ask(
        &host().with_offline(true),
        "Provider=IBMDADB2.1;Data Source=127.0.0.1",
        "SELECT 1",
    )
    .unwrap_err();
    assert_eq!(fault.code, Code::Unsupported);
    assert!(
        fault.message.contains("IBMDADB2")
            && fault.hints[0].contains("--connection")
            && fault.hints[0].contains("--snapshot")
    );
}
