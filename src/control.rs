//! Cooperative cancellation, and news from work in progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind};

/// Stops running work, at a deadline or from another thread. Cancelling a clone cancels them all.
///
/// Stopping is cooperative; [`Solver`](crate::Solver) says how promptly each solver obeys.
///
/// ```
/// let control = queenc::Control::new();
/// control.clone().cancel();
/// assert!(control.is_due());
/// ```
#[derive(Clone)]
pub struct Control {
    /// The flags of every ancestor, then this control's own.
    cancelled: Vec<Arc<AtomicBool>>,
    deadline: Option<Instant>,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// How far a long step has come.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Progress {
    pub step: &'static str,
    pub done: u64,
    pub total: u64,
}

/// Work ended early because its [`Control`] was due.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stopped;

impl Control {
    /// A control with no deadline.
    pub fn new() -> Self {
        Self { cancelled: vec![Arc::default()], deadline: None, listener: None }
    }

    /// Stops the work `limit` from now, unless an earlier deadline stands.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        let deadline = Instant::now().checked_add(limit);
        self.deadline = self.deadline.into_iter().chain(deadline).min();
        self
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        if let Some(own) = self.cancelled.last() {
            own.store(true, Ordering::Relaxed);
        }
    }

    /// Whether the work was cancelled or its deadline has passed.
    pub fn is_due(&self) -> bool {
        self.cancelled.iter().any(|flag| flag.load(Ordering::Relaxed)) || self.is_out_of_time()
    }

    pub(crate) fn reason_for_stopping(&self) -> &'static str {
        // A solver that keeps its own clock may stop a moment early.
        let is_late = self.time_left().is_some_and(|left| left < Duration::from_millis(50));
        if is_late { "the time limit was reached" } else { "it was interrupted" }
    }

    fn is_out_of_time(&self) -> bool {
        self.time_left().is_some_and(|left| left.is_zero())
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }

    /// [`Self::is_due`] for use with `?`.
    pub(crate) fn proceed(&self) -> Result<(), Stopped> {
        if self.is_due() { Err(Stopped) } else { Ok(()) }
    }

    /// A control that stops with this one, and can also be cancelled alone.
    pub(crate) fn child(&self) -> Self {
        let mut child = self.clone();
        child.cancelled.push(Arc::default());
        child
    }

    pub(crate) fn with_listener(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    pub(crate) fn report(&self, step: &'static str, done: u64, total: u64) {
        if let Some(listener) = &self.listener {
            listener(Progress { step, done, total });
        }
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("time_left", &self.time_left()).finish_non_exhaustive()
    }
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::new(ErrorKind::Stopped, "stopped before the work was done")
    }
}
