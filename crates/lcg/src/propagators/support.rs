//! Maxima and elements. Differences keep the result above the items; this keeps it from passing them all.

use crate::bound::{Bound, Shifted, Signed};
use crate::propagator::{Propagator, SILENT};
use crate::shared::Shared;
use crate::solver::Solver;
use crate::trail::{Conflict, Past, Trail};

/// The hint for a bound on the result. Any other is the number of the one case that is left.
const RESULT: u32 = u32::MAX;

/// In some case, the bound holds and the item is at least the result.
#[derive(Clone)]
struct Support {
    result: Shifted,
    cases: Shared<Vec<(Bound, Shifted)>>,
    /// While the first can reach the result's upper bound, and the second its lower one, there is nothing to do.
    witnesses: [usize; 2],
}

impl Solver {
    /// `low <= high` `when` a bound holds.
    pub fn at_most(&mut self, low: Shifted, high: Shifted, when: Bound) {
        self.inequality(&[(1, low.of), (1, -high.of)], high.offset - low.offset, when);
    }

    /// `result` is the greatest of the items.
    pub fn maximum(&mut self, result: Shifted, items: &[Shifted]) {
        items.iter().for_each(|&item| self.at_most(item, result, Bound::TRUE));
        self.support(result, items.iter().map(|&item| (Bound::TRUE, item)).collect());
    }

    /// One of the cases holds, and `result` equals the item of each that does.
    pub fn element(&mut self, result: Shifted, cases: &[(Bound, Shifted)]) {
        for &(when, item) in cases {
            self.at_most(item, result, when);
            self.at_most(result, item, when);
        }
        self.support(result, cases.to_vec());
        self.support(-result, cases.iter().map(|&(when, item)| (when, -item)).collect());
    }

    fn support(&mut self, result: Shifted, cases: Vec<(Bound, Shifted)>) {
        if cases.is_empty() {
            self.clause(&[]);
        } else {
            self.add(Support { result, cases: cases.into(), witnesses: [0; 2] });
        }
    }
}

impl Support {
    fn reach(&self, case: usize, trail: &Trail) -> i64 {
        let (when, item) = self.cases[case];
        if trail.holds(!when) { i64::MIN } else { trail.upper(item) }
    }

    fn is_at_rest(&self, trail: &Trail) -> bool {
        let ([first, second], least) = (self.witnesses, trail.lower(self.result));
        let (when, item) = self.cases[first];
        self.reach(first, trail) >= trail.upper(self.result)
            && if first == second {
                trail.holds(when) && trail.lower(item) >= least
            } else {
                self.reach(second, trail) >= least
            }
    }

    /// Why no case `but` one has an item of `least` or more.
    fn rule_out(&self, least: i64, but: u32, past: Past<'_>, reason: &mut Vec<Bound>) {
        for (_, &(when, item)) in (0..).zip(self.cases.iter()).filter(|case| case.0 != but) {
            let is_short = item.at_most(least - 1);
            reason.push(if past.holds(is_short) { is_short } else { !when });
        }
    }
}

impl Propagator for Support {
    fn subscriptions(&self) -> Vec<(Signed, u32)> {
        let cases = self.cases.iter().flat_map(|&(when, item)| [-when.of, -item.of]);
        cases.chain([self.result.of]).map(|of| (of, SILENT)).collect()
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if self.is_at_rest(trail) {
            return Ok(());
        }
        let (least, most) = (trail.lower(self.result), trail.upper(self.result));
        let mut best = [(i64::MIN, 0); 2];
        for case in 0..self.cases.len() {
            trail.spend(7);
            let reach = (self.reach(case, trail), case);
            best = if reach.0 > best[0].0 { [reach, best[0]] } else { [best[0], best[1].max(reach)] };
            if best[0].0 >= most && best[1].0 >= least {
                break;
            }
        }
        let [(reach, first), (next_reach, second)] = best;
        trail.imply_lazily(self.result.at_most(reach.max(least - 1)), RESULT)?;
        self.witnesses = [first, if next_reach < least { first } else { second }];
        if next_reach < least {
            let (when, item) = self.cases[first];
            trail.imply_lazily(when, 2 * first as u32)?;
            trail.imply_lazily(item.at_least(least), 2 * first as u32 + 1)?;
        }
        Ok(())
    }

    fn explain(&mut self, bound: Bound, hint: u32, past: Past<'_>, reason: &mut Vec<Bound>) {
        if hint == RESULT {
            return self.rule_out(self.result.offset - bound.least + 1, RESULT, past, reason);
        }
        let open =
            (0..).zip(self.cases.iter()).filter(|(case, (when, _))| *case != hint / 2 && !past.holds(!*when));
        let beyond_others = open.map(|(_, &(_, item))| past.upper(item) + 1).max();
        let wanted = (hint % 2 == 1).then(|| bound.least + self.cases[hint as usize / 2].1.offset);
        let least = beyond_others.max(wanted).unwrap_or(past.trail.root(self.result.of) + self.result.offset);
        reason.push(self.result.at_least(least));
        self.rule_out(least, hint / 2, past, reason);
    }
}
