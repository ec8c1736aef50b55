//! A variable with gaps among its values.

use crate::bound::{Bound, Signed};
use crate::propagator::{Propagator, SILENT};
use crate::shared::Shared;
use crate::solver::Solver;
use crate::trail::{Conflict, Trail};

/// So many gaps are a clause each. More would give every step of a bound many atoms to pass.
const FEW_GAPS: usize = 12;

#[derive(Clone)]
struct Gaps {
    of: Signed,
    gaps: Shared<Vec<(i64, i64)>>,
}

impl Solver {
    /// `of` has no value from the first to the last of any gap. Those ascend, and do not overlap.
    pub fn gaps(&mut self, of: Signed, gaps: Vec<(i64, i64)>) {
        if gaps.len() > FEW_GAPS {
            self.add(Gaps { of, gaps: gaps.into() });
        } else {
            gaps.into_iter().for_each(|gap| self.clause(&sides(of, gap)));
        }
    }
}

fn sides(of: Signed, (first, last): (i64, i64)) -> [Bound; 2] {
    [of.at_most(first - 1), of.at_least(last + 1)]
}

impl Propagator for Gaps {
    fn subscriptions(&self) -> Vec<(Signed, u32)> {
        vec![(self.of, SILENT), (-self.of, SILENT)]
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        trail.spend(40);
        for value in [trail.lower(self.of), trail.upper(self.of)] {
            let Some(&gap) = self.gaps.get(self.gaps.partition_point(|gap| gap.1 < value)) else { continue };
            let [below, above] = sides(self.of, gap);
            for (left, other) in [(below, above), (above, below)] {
                if trail.holds(!other) {
                    trail.imply(left, [!other])?;
                }
            }
        }
        Ok(())
    }
}
