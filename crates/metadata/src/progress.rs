//! What a front end can show of the time spent in databases.

use std::time::Duration;

/// Is told of each request as it is sent. Neither argument holds a credential.
pub trait Observer: Send + Sync {
    /// `request`, which is one line, is about to go to `connection`.
    fn started(&self, connection: &str, request: &str);

    /// The answer has come, or the request has failed.
    fn finished(&self, _timing: &Timing) {}
}

/// One request that was sent.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The connection that the script named.
    pub connection: String,
    /// The start of the SQL, on one line.
    pub request: String,
    /// How long it took, with any connecting.
    pub elapsed: Duration,
    /// How many rows, tables or columns came back.
    pub rows: usize,
    /// How many more times it was asked, and answered from memory.
    pub repeats: usize,
}
