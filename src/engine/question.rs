//! One question to the solver, which may take many turns to answer.

use lcg::{Bound, Solver, Verdict};

use crate::error::{Error, Result};

/// The work between two looks at the limits.
const SLICE: u64 = 500;

/// Whether there is a solution under some assumptions.
#[derive(Clone, Default)]
pub(crate) struct Question {
    pub assumptions: Vec<Bound>,
    /// How many more conflicts it is worth, unless there is no limit.
    pub conflicts: Option<u64>,
}

pub(crate) enum Answer {
    /// The solver has it, until it is next changed.
    Found,
    /// As [`Verdict::Unsatisfiable`].
    Refuted(Vec<(usize, Bound)>),
    TooHard,
}

impl Question {
    /// Works on it for a moment.
    pub fn pursue(&mut self, solver: &mut Solver) -> Result<Option<Answer>> {
        let before = solver.conflicts();
        Ok(match solver.solve(&self.assumptions, SLICE + self.assumptions.len() as u64 / 100) {
            Verdict::Satisfiable => Some(Answer::Found),
            Verdict::Unsatisfiable(core) => Some(Answer::Refuted(core)),
            Verdict::Paused => {
                self.conflicts = self.conflicts.map(|left| left.saturating_sub(solver.conflicts() - before));
                (self.conflicts == Some(0)).then_some(Answer::TooHard)
            }
            Verdict::Overwhelmed => {
                return Err(Error::too_large("bounds narrow too slowly for `lcg`; use a SAT solver"));
            }
        })
    }
}
