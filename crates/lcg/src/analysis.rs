//! From a conflict to the clause of its first unique implication point, and to failed assumptions.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::bound::{Bound, Lit, Signed};
use crate::solver::Solver;
use crate::trail::Reason;

/// How far back a bound is followed, to find that the rest of a clause implies it.
const MINIMIZING_DEPTH: u32 = 16;

#[derive(Clone, Default)]
pub(crate) struct Analysis {
    /// By event.
    marks: Vec<Mark>,
    /// By marked event, the lower bound that the conflict needs of it, which may be less than it gave.
    needs: Vec<i64>,
    marked: Vec<usize>,
    /// Bounds that wait for a mark.
    pub antecedents: Vec<Bound>,
    /// The bounds that cannot hold together, and the level of each.
    nogood: Vec<(Bound, u32)>,
    /// By signed variable, its place in the nogood, counted from 1.
    places: Vec<u32>,
    lits: Vec<Lit>,
    #[cfg(test)]
    pub learned: Vec<Vec<Bound>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    Needed,
    /// The needed bounds imply all that it gave,
    Implied,
    /// or were not found to.
    Independent,
}

impl Solver {
    /// After a conflict, adds a clause and goes back to where that propagates.
    pub(crate) fn learn(&mut self) {
        match self.mark_conflict() {
            Some(latest) => self.learn_from(latest),
            None => self.is_refuted = true,
        }
    }

    /// Marks the events of a conflict, and returns the latest, unless all hold at the root.
    pub(crate) fn mark_conflict(&mut self) -> Option<usize> {
        self.search.conflicts += 1;
        let (bound, reason) = self.trail.failure.take().expect("there is a conflict");
        if self.trail.level() == 0 {
            return None;
        }
        let now = self.trail.events.len();
        // A reason that does not weaken with its bound is better set against the weakest contradiction.
        let broken = match reason {
            Reason::Arc(..) | Reason::Skipped(_) | Reason::Lazy(..) => !self.trail.bound(-bound.of),
            _ => bound,
        };
        self.explain(broken, reason, now);
        self.analysis.antecedents.push(!broken);
        self.mark_antecedents();
        self.analysis.marked.iter().copied().max()
    }

    pub(crate) fn learn_from(&mut self, mut position: usize) {
        let level = self.trail.events[position].level;
        let first = self.trail.events_at(level as usize - 1);
        let (mut open, mut counted) = (0, 0);
        loop {
            let Analysis { marks, marked, .. } = &self.analysis;
            open += marked[counted..].iter().filter(|&&at| at >= first).count();
            counted = marked.len();
            position =
                marks[..=position].iter().rposition(|&mark| mark == Mark::Needed).expect("one is open");
            if open == 1 {
                break;
            }
            self.resolve(position);
            open -= 1;
        }
        self.minimize(position, first);
        self.merge_equalities();
        self.clear_marks();

        let (mut nogood, mut lits) =
            (std::mem::take(&mut self.analysis.nogood), std::mem::take(&mut self.analysis.lits));
        #[cfg(test)]
        self.analysis.learned.push(nogood.iter().map(|entry| !entry.0).collect());
        let glue = nogood.iter().map(|entry| entry.1).dedup().count() as u32;

        self.backjump(nogood.get(1).map_or(0, |second| second.1 as usize));
        let mut reason = Reason::Decision;
        if nogood.len() > 1 {
            for &(bound, _) in &nogood {
                let is_new = self.trail.known_lit(bound).is_none();
                lits.push(self.trail.lit(!bound));
                if is_new {
                    self.branching.introduce(-lits[lits.len() - 1]);
                }
            }
            reason = self.clauses.add(&lits, glue, self.search.conflicts);
        }
        self.trail.narrow(!nogood[0].0, reason);
        self.trail.spend(200 + 30 * nogood.len());
        self.branching.order.decay();
        nogood.clear();
        lits.clear();
        (self.analysis.nogood, self.analysis.lits) = (nogood, lits);
    }

    /// The assumptions behind the marked events and the antecedents, each with as much of it as was needed.
    pub(crate) fn failed_assumptions(&mut self) -> Vec<(usize, Bound)> {
        self.mark_antecedents();
        let mut core = Vec::new();
        self.trail.spend(self.trail.events.len());
        for position in (0..self.trail.events.len()).rev() {
            match (self.analysis.marks[position], self.trail.events[position].reason) {
                (Mark::Needed, Reason::Assumed(place)) => core.push((place as usize, self.needed(position))),
                (Mark::Needed, _) => self.resolve(position),
                _ => {}
            }
        }
        self.clear_marks();
        core
    }

    /// Puts the reason of a needed event in its place.
    fn resolve(&mut self, position: usize) {
        let reason = self.trail.events[position].reason;
        self.explain(self.needed(position), reason, position);
        self.analysis.marks[position] = Mark::Unseen;
        self.mark_antecedents();
        if let Reason::Clause(clause) = reason {
            self.clauses.touch(clause, self.search.conflicts);
        }
    }

    /// Adds to the antecedents some bounds that held before the event at `position`, and that imply `bound`.
    pub(crate) fn explain(&mut self, bound: Bound, reason: Reason, position: usize) {
        let (trail, out) = (&self.trail, &mut self.analysis.antecedents);
        let (past, before, mut read) = (trail.before(position), out.len(), 0);
        match reason {
            Reason::Decision | Reason::Assumed(_) => unreachable!("a decision has no reason"),
            Reason::Lit(lit) => out.push(trail.claim(lit)),
            Reason::Clause(clause) => {
                out.extend(self.clauses.lits(clause)[1..].iter().map(|&lit| trail.claim(-lit)))
            }
            Reason::Arc(tail, place) => self.differences.explain(tail, place, bound, out),
            Reason::ArcCondition(tail, place) => {
                out.extend(self.differences.explain_condition(tail, place, trail, position));
            }
            Reason::Row(row) | Reason::RowCondition(row) => {
                self.rows.explain(row, (reason == Reason::Row(row)).then_some(bound), past, out);
                read = self.rows.row(row).1.len();
            }
            Reason::Passed(channel, place, is_positive) => {
                out.push(self.channels[channel as usize].explain_passed(place, is_positive));
            }
            Reason::Skipped(channel) => self.channels[channel as usize].explain_skipped(bound, past, out),
            Reason::Remaining(channel, place) => {
                self.channels[channel as usize].explain_remaining(place, out)
            }
            Reason::Given(start, end) => out.extend_from_slice(&trail.given[start as usize..end as usize]),
            Reason::Lazy(propagator, hint) => {
                self.propagators.all[propagator as usize].explain(bound, hint, past, out);
                read = 2 * (out.len() - before);
            }
        }
        debug_assert!(out[before..].iter().all(|&bound| past.holds(bound)), "{reason:?}");
        self.trail.spend(30 + 4 * read + 10 * (out.len() - before));
    }

    fn mark_antecedents(&mut self) {
        let Analysis { marks, needs, marked, antecedents, .. } = &mut self.analysis;
        if marks.len() < self.trail.events.len() {
            marks.resize(self.trail.events.len(), Mark::Unseen);
            needs.resize(self.trail.events.len(), 0);
        }
        for bound in antecedents.drain(..) {
            let Some(position) = self.trail.cause(bound) else { continue };
            if marks[position] == Mark::Needed {
                needs[position] = needs[position].max(bound.least);
            } else {
                (marks[position], needs[position]) = (Mark::Needed, bound.least);
                marked.push(position);
                self.trail.spend(30);

                self.trail
                    .known_lit(bound)
                    .into_iter()
                    .for_each(|lit| self.branching.order.bump(lit.variable()));
            }
        }
    }

    fn needed(&self, position: usize) -> Bound {
        Bound { of: self.trail.events[position].of, least: self.analysis.needs[position] }
    }

    /// Fills the nogood, latest first, with the event at `point` and those before `first` that the rest do not imply.
    fn minimize(&mut self, point: usize, first: usize) {
        self.analysis.places.resize(2 * self.trail.variables(), 0);
        let mut earlier = self.analysis.marked.iter().copied().filter(|&at| at < first).collect_vec();
        earlier.sort_unstable_by_key(|&at| Reverse(at));
        let levels = earlier.iter().fold(0, |levels, &at| levels | self.level_bit(at));
        for position in std::iter::once(point).chain(earlier) {
            let bound = self.needed(position);
            if position == point || !self.is_subsumed(bound) && !self.is_implied(position, bound, levels, 0) {
                self.analysis.nogood.push((bound, self.trail.events[position].level));
                self.analysis.places[bound.of.index()] = self.analysis.nogood.len() as u32;
            }
        }
    }

    /// The bound on `of` that the nogood has so far. Those stay, so they may vouch for earlier events too.
    fn kept(&self, of: Signed) -> Option<(usize, Bound)> {
        let place = (self.analysis.places[of.index()] as usize).checked_sub(1)?;
        Some((place, self.analysis.nogood[place].0))
    }

    fn is_subsumed(&self, bound: Bound) -> bool {
        self.kept(bound.of).is_some_and(|(_, kept)| kept.least >= bound.least)
    }

    /// Whether `bound`, which the event at `position` made hold, follows from the needed bounds before it. Those
    /// are on the `levels` only.
    fn is_implied(&mut self, position: usize, bound: Bound, levels: u64, depth: u32) -> bool {
        let reason = self.trail.events[position].reason;
        // The reasons of rows and propagators cost more to find than the shorter clause saves.
        let is_dear = matches!(reason, Reason::Row(_) | Reason::RowCondition(_) | Reason::Lazy(..));
        let is_decided = matches!(reason, Reason::Decision | Reason::Assumed(_));
        if is_dear || is_decided || depth > MINIMIZING_DEPTH || levels & self.level_bit(position) == 0 {
            return false;
        }
        let start = self.analysis.antecedents.len();
        self.explain(bound, reason, position);
        let is_implied = (start..self.analysis.antecedents.len()).all(|next| {
            let antecedent = self.analysis.antecedents[next];
            let Some(at) = self.trail.cause(antecedent) else { return true };
            match self.analysis.marks[at] {
                Mark::Needed if self.analysis.needs[at] >= antecedent.least => true,
                Mark::Implied => true,
                _ if self.is_subsumed(antecedent) => true,
                Mark::Needed | Mark::Independent => false,
                Mark::Unseen => {
                    let is_implied = self.is_implied(at, self.trail.events[at].bound(), levels, depth + 1);
                    self.analysis.marks[at] = if is_implied { Mark::Implied } else { Mark::Independent };
                    self.analysis.marked.push(at);
                    is_implied
                }
            }
        });
        self.analysis.antecedents.truncate(start);
        is_implied
    }

    /// Writes `x >= v` and `x <= v` as `x = v`, where there is such a Boolean and it is no later than they are.
    fn merge_equalities(&mut self) {
        let mut has_merged = false;
        for place in 1..self.analysis.nogood.len() {
            let (bound, level) = self.analysis.nogood[place];
            if let Some((other, opposite)) = self.kept(-bound.of)
                && other > place
                && opposite == bound.of.at_most(bound.least)
                && let Some(lit) = self.equality(bound.of, bound.least)
                && self.trail.is_true(lit)
                && self.kept(lit).is_none()
                && self.trail.cause(lit.is_true()).is_some_and(|at| self.trail.events[at].level == level)
            {
                [bound.of, -bound.of].into_iter().for_each(|of| self.analysis.places[of.index()] = 0);
                (self.analysis.nogood[place].0, self.analysis.nogood[other].0) = (lit.is_true(), Bound::TRUE);
                has_merged = true;
            }
        }
        let Analysis { nogood, places, .. } = &mut self.analysis;
        nogood.iter().for_each(|entry| places[entry.0.of.index()] = 0);
        if has_merged {
            nogood.retain(|entry| entry.0 != Bound::TRUE);
        }
    }

    fn level_bit(&self, position: usize) -> u64 {
        1 << (self.trail.events[position].level % u64::BITS)
    }

    fn clear_marks(&mut self) {
        let Analysis { marks, marked, .. } = &mut self.analysis;
        marked.drain(..).for_each(|position| marks[position] = Mark::Unseen);
    }
}
