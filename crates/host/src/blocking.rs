//! Runs an asynchronous driver for a caller that waits.

use bscript_metadata::{Result, Target};
use bscript_source::{Code, Fault};
use tokio::runtime::{Builder, Runtime};

use crate::results::Patience;

/// A runtime of a connection's own. It is entered only on a thread of its own, so the caller may
/// itself be inside a runtime, where blocking on another or dropping one would panic.
pub(crate) struct Blocking {
    runtime: Option<Runtime>,
    /// The database, for messages.
    pub label: String,
    /// Whether the connection is lost, or was left in the middle of an answer.
    pub is_broken: bool,
}

impl Blocking {
    /// Runs `connect`, for as long as the connection string allows.
    pub fn connect<T: Send>(
        target: &Target,
        connect: impl Future<Output = Result<T>> + Send,
    ) -> Result<(Self, T)> {
        let label = target.to_string();
        let runtime = Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| cannot_connect(&label, error))?;
        let blocking = Self {
            runtime: Some(runtime),
            label,
            is_broken: false,
        };
        let patience = Patience::for_connecting(target)?;
        let connection = blocking.wait(patience, connect).unwrap_or_else(|| {
            let why = format!(
                "it did not answer within {} s",
                patience.duration().as_secs()
            );
            Err(cannot_connect(&blocking.label, why)
                .hint("`Connect Timeout=SECONDS` in the connection string allows more"))
        })?;
        Ok((blocking, connection))
    }

    /// Runs a request on the open connection.
    pub fn request<T: Send>(
        &mut self,
        patience: Patience,
        work: impl Future<Output = Result<T>> + Send,
    ) -> Result<T> {
        let outcome = self.wait(patience, work);
        self.is_broken |= outcome.as_ref().is_none_or(|outcome| {
            outcome
                .as_ref()
                .is_err_and(|fault| fault.code == Code::ConnectionFailed)
        });
        outcome.unwrap_or_else(|| Err(patience.query_timed_out(&self.label)))
    }

    /// `None` if time ran out.
    fn wait<T: Send>(
        &self,
        patience: Patience,
        work: impl Future<Output = Result<T>> + Send,
    ) -> Option<Result<T>> {
        let runtime = self.runtime.as_ref()?;
        let run = || {
            runtime.block_on(async { tokio::time::timeout(patience.duration(), work).await.ok() })
        };
        std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|_| {
            Some(Err(lost(
                &self.label,
                "the driver could not read its answer",
            )))
        })
    }
}

impl Drop for Blocking {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

pub(crate) fn cannot_connect(label: impl std::fmt::Display, why: impl std::fmt::Display) -> Fault {
    Fault::new(
        Code::ConnectionFailed,
        format!("cannot connect to {label}: {why}"),
    )
}

pub(crate) fn lost(label: &str, why: impl std::fmt::Display) -> Fault {
    Fault::new(
        Code::ConnectionFailed,
        format!("lost the connection to {label} before its answer was complete: {why}"),
    )
}
