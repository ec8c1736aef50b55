//! What follows at the root: from trying a bound, and from what another solver of the same problem knows.

use crate::bound::{Bound, Signed};
use crate::propagation::Status;
use crate::solver::Solver;

impl Solver {
    /// The bounds that propagation narrows under `bound`. `None` if that is not open at the root, as it may just have
    /// learned. It leaves no decision.
    pub fn consequences(&mut self, bound: Bound, budget: u64) -> Option<Vec<Bound>> {
        if self.restart(budget) != Status::Stable || !self.trail.is_open(bound) {
            return None;
        }
        self.decide(bound);
        let narrowed = match self.settle(self.deadline(budget)) {
            Ok(_) => Some(self.trail.events.iter().map(|event| event.bound()).collect()),
            Err(_) => {
                self.learn();
                None
            }
        };
        self.backjump(0);
        narrowed
    }

    /// Brings its root and `shared`, which has a lower bound for each of the first signed variables, up to each other.
    /// It tells whether it has gained by that, and so undone its decisions.
    pub fn exchange(&mut self, shared: &mut [i64]) -> bool {
        self.trail.spend(2 * shared.len());
        let mut has_gained = false;
        for (of, least) in (0..).map(Signed).zip(shared) {
            if *least > self.trail.root(of) {
                self.clause(&[of.at_least(*least)]);
                has_gained = true;
            }
            *least = self.trail.root(of).max(*least);
        }
        has_gained
    }
}
