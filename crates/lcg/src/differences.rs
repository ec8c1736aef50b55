//! Inequalities of the form `head >= tail + gain`, such as precedences. They keep no state, so undoing is free.

use crate::bound::{Bound, Signed};
use crate::lists::Lists;
use crate::shared::Shared;
use crate::trail::{Conflict, Reason, Trail};

#[derive(Clone, Default)]
pub(crate) struct Differences {
    /// By tail. Each inequality is here twice, the second time as `-tail >= -head + gain`.
    pub arcs: Shared<Lists<Arc>>,
    /// The tails of the arcs that were added since the last propagation.
    new_tails: Vec<Signed>,
}

#[derive(Clone, Copy)]
pub(crate) struct Arc {
    pub head: Signed,
    pub gain: i64,
    pub when: Bound,
}

impl Differences {
    /// It returns the arc's place at its tail.
    pub fn add(&mut self, tail: Signed, arc: Arc) -> u32 {
        self.arcs.push(tail.index(), arc);
        self.new_tails.push(tail);
        self.arcs[tail.index()].len() as u32 - 1
    }

    pub fn arc(&self, tail: Signed, place: u32) -> Arc {
        self.arcs[tail.index()][place as usize]
    }

    /// Follows the new arcs in topological order, as far as there is one. In any other, a chain of precedences
    /// takes quadratic time.
    pub fn propagate_new(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if self.new_tails.is_empty() {
            return Ok(());
        }
        let (mut is_seen, mut finished) = (vec![false; 2 * trail.variables()], Vec::new());
        let mut stack: Vec<_> = self.new_tails.drain(..).map(|tail| (tail, false)).collect();
        while let Some((tail, is_finished)) = stack.pop() {
            if is_finished {
                finished.push(tail);
            } else if !std::mem::replace(&mut is_seen[tail.index()], true) {
                stack.push((tail, true));
                let firm = self.arcs[tail.index()].iter().filter(|arc| trail.holds(arc.when));
                stack.extend(firm.map(|arc| (arc.head, false)));
            }
        }
        finished.into_iter().rev().try_for_each(|tail| self.propagate(tail, trail))
    }

    #[inline]
    pub fn propagate(&self, tail: Signed, trail: &mut Trail) -> Result<(), Conflict> {
        let (arcs, lower) = (&self.arcs[tail.index()], trail.lower(tail));
        trail.spend(4 * arcs.len());
        (0..).zip(arcs).try_for_each(|(place, arc)| arc.relax(tail, place, lower, trail))
    }

    /// The arc implies `bound` on its head.
    pub fn explain(&self, tail: Signed, place: u32, bound: Bound, reason: &mut Vec<Bound>) {
        let arc = self.arc(tail, place);
        reason.extend([tail.at_least(bound.least - arc.gain), arc.when]);
    }

    /// The arc's condition was made false at `position`.
    pub fn explain_condition(&self, tail: Signed, place: u32, trail: &Trail, position: usize) -> [Bound; 2] {
        let arc = self.arc(tail, place);
        let most = trail.before(position).upper(arc.head);
        [arc.head.at_most(most), tail.at_least(most + 1 - arc.gain)]
    }
}

impl Arc {
    #[inline(always)]
    pub fn relax(&self, tail: Signed, place: u32, lower: i64, trail: &mut Trail) -> Result<(), Conflict> {
        let bound = Bound { of: self.head, least: lower + self.gain };
        // One branch that is seldom taken costs less than several that cannot be foreseen.
        let is_forced = trail.holds(self.when) & !trail.holds(bound);
        let is_broken = trail.holds(!bound) & !trail.holds(!self.when);
        if is_forced | is_broken { self.enforce(tail, place, bound, trail) } else { Ok(()) }
    }

    #[inline(never)]
    fn enforce(&self, tail: Signed, place: u32, bound: Bound, trail: &mut Trail) -> Result<(), Conflict> {
        if trail.holds(self.when) {
            trail.push(bound, Reason::Arc(tail, place))
        } else {
            trail.push(!self.when, Reason::ArcCondition(tail, place))
        }
    }
}
