//! The language server.
//!
//! Two threads share the work. The *server* answers each request at once, from the text of the
//! file and the results of the last run. The *checker* runs projects, through the same API as
//! `bscript check`, and publishes their diagnostics. An edit cancels the run before it.

mod checking;
mod client;
mod commands;
mod document;
mod features;
mod lines;
mod server;
mod workspace;

use std::error::Error;

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Serves one editor on standard input and output, until it says to exit.
pub fn serve() -> Result {
    let (connection, _threads) = lsp_server::Connection::stdio();
    server::run(connection)
}
