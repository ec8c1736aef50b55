//! What the command line says of a search that did not return. It is never a verdict.

use super::{Count, Options};
use crate::check::{Answer, Outcome, Solution};

impl Answer {
    /// "Unknown", with the `best` solution and `bound` so far, when a solver is slow to stop or has failed.
    pub fn abandoned(options: &Options, best: Option<Solution>, bound: Option<i64>) -> Self {
        let has_failed = best.is_some() && !options.control.is_due();
        let answer = Self { bound, sharding: options.sharding(), ..options.stopped(Outcome::Unknown(best)) };
        if has_failed { answer.because("the search failed") } else { answer }
    }
}

impl Count {
    /// As [`Answer::abandoned`].
    pub fn abandoned(options: &Options) -> Self {
        Self::new(0, false, Answer::abandoned(options, None, None))
    }
}
