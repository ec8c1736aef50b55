//! Cooperative cancellation, and news from work in progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

use crate::error::{Error, Result};
use crate::limits;

/// Stops running work, at a deadline, at a memory limit or from another thread. Cancelling a clone cancels them all.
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
    ceiling: Option<Arc<Ceiling>>,
    listeners: Vec<Listener>,
}

type Listener = Arc<dyn Fn(Event<'_>) + Send + Sync>;

/// The most memory that the process may hold.
struct Ceiling {
    bytes: u64,
    set_at: Instant,
    /// The last period since then in which the system was asked.
    period: AtomicU64,
    is_reached: AtomicBool,
}

impl Ceiling {
    const PERIOD_MILLISECONDS: u64 = 20;

    fn left(&self) -> u64 {
        // The reserve is for the next array that doubles, and for giving the answer.
        let left = |limits::Memory { held, available }| {
            self.bytes.saturating_sub(held).min(available.saturating_sub(held / 8 + (8 << 20)))
        };
        limits::memory().map_or(u64::MAX, left)
    }

    fn is_reached(&self) -> bool {
        let period = self.set_at.elapsed().as_millis() as u64 / Self::PERIOD_MILLISECONDS;
        if self.period.fetch_max(period, Ordering::Relaxed) < period && self.left() == 0 {
            self.is_reached.store(true, Ordering::Relaxed);
        }
        self.is_reached.load(Ordering::Relaxed)
    }
}

/// News from work in progress. The wording of steps and notes may change between releases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'e> {
    /// How far a long step has come.
    #[non_exhaustive]
    Progress {
        /// What is being done, such as "counting".
        step: &'e str,
        /// How much of it is done.
        done: u64,
        /// How much there is in all.
        total: u64,
    },
    /// A line on what was simplified, encoded, tried or won.
    Note(&'e str),
    /// No solution has a better objective than this.
    Bound(i64),
    /// The work of one call to a solver. The calls of a task add up.
    Stats(Stats),
    /// The version that an outside solver printed.
    Version(&'e str),
}

/// How much search a solver did. What it does not tell is `None`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// Its conflicts.
    pub conflicts: Option<u64>,
    /// Whether `conflicts` is a stand-in: the number of learned clauses, which is a little lower.
    #[serde(default)]
    pub conflicts_are_learned_clauses: bool,
    /// Its decisions.
    pub decisions: Option<u64>,
    /// The literals it propagated.
    pub propagations: Option<u64>,
}

impl std::ops::Add for Stats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(u64::saturating_add);
        Self {
            conflicts: sum(self.conflicts, other.conflicts),
            conflicts_are_learned_clauses: self.conflicts_are_learned_clauses
                || other.conflicts_are_learned_clauses,
            decisions: sum(self.decisions, other.decisions),
            propagations: sum(self.propagations, other.propagations),
        }
    }
}

impl Control {
    /// A control with no deadline.
    pub fn new() -> Self {
        Self { cancelled: vec![Arc::default()], deadline: None, ceiling: None, listeners: Vec::new() }
    }

    /// Stops the work `limit` from now, unless an earlier deadline stands.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        let deadline = Instant::now().checked_add(limit);
        self.deadline = self.deadline.into_iter().chain(deadline).min();
        self
    }

    /// Stops the work, as a time limit does, once the process holds `bytes` more than it does now. A solver that
    /// is expected to need more is refused. The system is asked fifty times a second, so leave a margin.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        let bytes = bytes.saturating_add(limits::memory().map_or(0, |memory| memory.held));
        let bytes = self.ceiling.as_ref().map_or(bytes, |earlier| earlier.bytes.min(bytes));
        self.with_ceiling(bytes)
    }

    /// Stops the work just before the system's memory runs out, so that its result so far is not lost.
    pub(crate) fn watching_memory(self) -> Self {
        if self.ceiling.is_some() { self } else { self.with_ceiling(u64::MAX) }
    }

    fn with_ceiling(self, bytes: u64) -> Self {
        let ceiling = Ceiling { bytes, set_at: Instant::now(), period: 0.into(), is_reached: false.into() };
        Self { ceiling: Some(Arc::new(ceiling)), ..self }
    }

    /// Calls `listener`, after any earlier ones, with each [`Event`]. It runs on the threads that do
    /// the work, so it should be quick.
    ///
    /// ```
    /// use queenc::control::Event;
    /// use queenc::{Control, Options, Problem};
    ///
    /// let control = Control::new().with_listener(|event| match event {
    ///     Event::Progress { step, done, total, .. } => eprintln!("{step}: {done} of {total}"),
    ///     Event::Note(note) => eprintln!("{note}"),
    ///     _ => {}
    /// });
    /// queenc::count(&Problem::new(8)?, &Options::new().control(control))?;
    /// # Ok::<(), queenc::Error>(())
    /// ```
    #[must_use]
    pub fn with_listener(mut self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.listeners.push(Arc::new(listener));
        self
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        if let Some(own) = self.cancelled.last() {
            own.store(true, Ordering::Relaxed);
        }
    }

    /// Whether the work was cancelled, or has reached a limit.
    pub fn is_due(&self) -> bool {
        self.cancelled.iter().any(|flag| flag.load(Ordering::Relaxed))
            || self.is_out_of_time()
            || self.is_out_of_memory()
    }

    pub(crate) fn reason_for_stopping(&self) -> &'static str {
        // A solver that keeps its own clock may stop a moment early.
        let is_late = self.time_left().is_some_and(|left| left < Duration::from_millis(50));
        if self.is_out_of_memory() {
            if self.ceiling.as_ref().is_some_and(|ceiling| ceiling.bytes == u64::MAX) {
                "memory ran out"
            } else {
                "the memory limit was reached"
            }
        } else if is_late {
            "the time limit was reached"
        } else {
            "it was interrupted"
        }
    }

    fn is_out_of_memory(&self) -> bool {
        self.ceiling.as_ref().is_some_and(|ceiling| ceiling.is_reached())
    }

    /// Refuses work that needs more memory than there is, or than the limit leaves. `what` names the work.
    pub fn require_memory(&self, bytes: u64, what: impl fmt::Display) -> Result<()> {
        self.ceiling.iter().try_for_each(|ceiling| limits::require_within(bytes, ceiling.left(), &what))?;
        limits::require_memory(bytes, what)
    }

    fn is_out_of_time(&self) -> bool {
        self.time_left().is_some_and(|left| left.is_zero())
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }

    /// [`Self::is_due`] for use with `?`.
    pub(crate) fn proceed(&self) -> Result<()> {
        if self.is_due() { Err(Error::stopped()) } else { Ok(()) }
    }

    /// A control that stops with this one, and can also be cancelled alone.
    pub(crate) fn child(&self) -> Self {
        let mut child = self.clone();
        child.cancelled.push(Arc::default());
        child
    }

    /// Whether news is worth gathering.
    pub(crate) fn has_listeners(&self) -> bool {
        !self.listeners.is_empty()
    }

    /// Tells the listeners.
    pub(crate) fn send(&self, event: Event<'_>) {
        self.listeners.iter().for_each(|listener| listener(event));
    }

    pub(crate) fn report(&self, step: &str, done: u64, total: u64) {
        self.send(Event::Progress { step, done, total });
    }

    /// Sends a note, which is only worded if someone listens.
    pub(crate) fn note(&self, text: impl FnOnce() -> String) {
        if self.has_listeners() {
            self.send(Event::Note(&text()));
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
