//! The time and memory that a script may use.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bscript_source::{Code, Fault, limits};

use crate::{Error, Result, Settings};

/// Steps of a script between two looks at the clock.
const STEPS_PER_CHECK: u32 = 256;

/// Asking the system about memory takes longer than a small render does, so it is done seldom.
const WEIGHING_INTERVAL: Duration = Duration::from_millis(20);

pub struct Budget {
    time_limit: Duration,
    cancel: Arc<AtomicBool>,
    started: Cell<Instant>,
    steps: Cell<u32>,
    /// How far into the script the process was last weighed, and its first weight.
    weighing: Cell<(Duration, Option<usize>)>,
}

impl Budget {
    pub fn new(settings: &Settings) -> Budget {
        Budget {
            time_limit: settings.time_limit,
            cancel: settings.cancel.clone(),
            started: Cell::new(Instant::now()),
            steps: Cell::new(0),
            weighing: Cell::default(),
        }
    }

    /// Starts afresh, for the next input.
    pub fn renew(&self) {
        self.started.set(Instant::now());
        self.weighing.take();
    }

    /// Counts a step, and now and then checks.
    #[inline]
    pub fn tick(&self) -> Result<()> {
        let steps = self.steps.get().wrapping_add(1);
        self.steps.set(steps);
        if steps.is_multiple_of(STEPS_PER_CHECK) {
            self.check()
        } else {
            Ok(())
        }
    }

    #[cold]
    pub fn check(&self) -> Result<()> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Error::new(Code::Cancelled, "the run was cancelled"));
        }
        let elapsed = self.started.get().elapsed();
        if elapsed > self.time_limit {
            let message = format!("the script ran for more than {:?}", self.time_limit);
            let hint = "look for a loop that never ends, or raise `--time-limit`";
            return Err(Fault::new(Code::Limit, message).hint(hint).into());
        }
        if self
            .growth(elapsed)
            .is_some_and(|bytes| bytes > limits::MEMORY_BYTES)
        {
            let fault = limits::exceeded("bytes of memory in use", limits::MEMORY_BYTES);
            return Err(fault.hint("look for a loop that never ends").into());
        }
        Ok(())
    }

    /// How much the process has grown, if it is time to weigh it.
    fn growth(&self, elapsed: Duration) -> Option<usize> {
        let (last, first) = self.weighing.get();
        if elapsed < last + WEIGHING_INTERVAL {
            return None;
        }
        let now = memory_stats::memory_stats()?.physical_mem;
        self.weighing.set((elapsed, first.or(Some(now))));
        now.checked_sub(first?)
    }

    /// Runs `wait` without charging its time.
    pub fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        let before = Instant::now();
        let result = wait();
        self.started.set(self.started.get() + before.elapsed());
        result
    }
}
