//! A line on the terminal that says what a slow run is waiting for.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use bscript::metadata::{Observer, Timing};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A run that is over sooner shows nothing.
const DELAY: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);
const COMPUTING: &str = "running";

#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let style = style.expect("the template is valid").tick_chars("-\\|/ ");
        Self(
            ProgressBar::hidden()
                .with_style(style)
                .with_message(COMPUTING),
        )
    }

    /// Shows the line while `work` runs, if standard error is a terminal.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let terminal = ProgressDrawTarget::stderr();
        if terminal.is_hidden() {
            return work();
        }
        let (working, done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                let is_busy_after =
                    |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
                if is_busy_after(DELAY) {
                    self.0.set_draw_target(terminal);
                    while is_busy_after(TICK) {
                        self.0.tick();
                    }
                    self.0.finish_and_clear();
                }
            });
            let _working = working;
            work()
        })
    }
}

impl Observer for Progress {
    fn started(&self, connection: &str, request: &str) {
        self.0.inc(1);
        self.0.set_message(format!(
            "query {} on {connection}: {request}",
            self.0.position()
        ));
    }

    fn finished(&self, _: &Timing) {
        self.0.set_message(COMPUTING);
    }
}
