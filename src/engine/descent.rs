//! Branch and bound. While solutions come easily it asks for ever larger gains, so that it does not creep.

use lcg::{Shifted, Solver};

use super::{Answer, Question};

/// What a gain of more than 1 is worth.
const PROBE_CONFLICTS: u64 = 100;

#[derive(Clone, Default)]
pub(super) struct Descent {
    pub question: Question,
    stride: i64,
    /// The solutions that came since a stride was last too long, and how many must come before the next try.
    run: u32,
    patience: u32,
}

impl Descent {
    /// Its answer has come, and the cost is now to be at most that much lower than it was.
    pub fn answered(&mut self, answer: &Answer, gain: i64, cost: Shifted, solver: &mut Solver) {
        match answer {
            Answer::Found => {
                self.run += 1;
                self.patience -= u32::from(self.patience > 0 && !self.question.assumptions.is_empty());
                self.stride = if self.run > self.patience { gain.saturating_mul(2) } else { 0 };
            }
            Answer::Refuted(core) => {
                solver.clause(&Vec::from_iter(core.iter().map(|member| !member.1)));
                self.stride /= 2;
            }
            Answer::TooHard => (self.stride, self.run, self.patience) = (0, 0, self.patience + 1),
        }
        self.aim(cost, solver);
    }

    pub fn aim(&mut self, cost: Shifted, solver: &Solver) {
        let (least, most) = (solver.trail().root(cost.of), -solver.trail().root(-cost.of));
        self.stride = self.stride.min((most - least) / 2);
        let assumptions = Vec::from_iter((self.stride > 1).then(|| cost.of.at_most(most - self.stride)));
        self.question = Question { conflicts: (self.stride > 1).then_some(PROBE_CONFLICTS), assumptions };
    }
}
