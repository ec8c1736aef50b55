//! From a hint to the solution that keeps most of it.

use rand::Rng;
use rand::RngExt;

use super::shape::having;
use crate::engine::{Answer, Lowering, Question};
use crate::error::Result;
use crate::model::{Assignment, Operand};

/// What one try to keep the rest of a hint is worth.
const CONFLICTS: u64 = 300;

/// Assumes the hint, and lets go of what stands in the way.
pub(super) struct Repair(Question);

pub(super) enum Progress {
    Going,
    Repaired(Assignment),
    /// Nothing is left of the hint.
    Spent,
}

impl Repair {
    pub fn new(hint: Vec<(Operand, i64)>, lowering: &mut Lowering) -> Self {
        // What is true says more than what is false, so it comes first and is the last to go.
        let (rest, absent): (Vec<_>, Vec<_>) =
            hint.into_iter().partition(|given| !matches!(given, (Operand::Lit(_), 0)));
        let mut assumptions = Vec::new();
        for (variable, value) in rest.into_iter().chain(absent) {
            let of = lowering.signed(variable);
            lowering.solver.aim(of, value);
            assumptions.extend(
                having(lowering, variable, value).into_iter().filter(|&bound| bound != lcg::Bound::TRUE),
            );
        }
        Self(Question { assumptions, conflicts: Some(CONFLICTS) })
    }

    pub fn advance(&mut self, lowering: &mut Lowering, rng: &mut impl Rng) -> Result<Progress> {
        if self.0.assumptions.is_empty() {
            return Ok(Progress::Spent);
        }
        match self.0.pursue(&mut lowering.solver)? {
            None => return Ok(Progress::Going),
            Some(Answer::Found) => return Ok(Progress::Repaired(lowering.decode())),
            Some(Answer::Refuted(core)) => match core.iter().map(|member| member.0).max() {
                Some(last) => _ = self.0.assumptions.remove(last),
                None => return Ok(Progress::Spent),
            },
            Some(Answer::TooHard) => self.0.assumptions.retain(|_| rng.random_ratio(4, 5)),
        }
        self.0.conflicts = Some(CONFLICTS);
        Ok(Progress::Going)
    }
}
