//! Hall intervals: where as many variables lie as there are values, no other can.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Notes;
use crate::bound::{Bound, Shifted, Signed};
use crate::propagator::{Priority, Propagator, SILENT};
use crate::solver::Solver;
use crate::trail::{Conflict, Past, Trail};

/// It raises lower bounds. Its mirror image does the upper ones.
#[derive(Clone)]
struct Hall {
    terms: Vec<Shifted>,
    /// The upper bound and the number of each term, in the order of the last run.
    order: Vec<(i64, u32)>,
    /// The runs of values that are taken if each term in that order takes the least that is free.
    runs: Vec<(i64, i64)>,
    intervals: Vec<(i64, i64)>,
    /// The term that was raised, and the end of the interval.
    notes: Notes<(u32, i64)>,
    is_redundant: bool,
}

impl Solver {
    /// No two terms are equal, by their bounds alone. That `is_redundant` if other constraints see to their values.
    pub fn hall_intervals(&mut self, terms: &[Shifted], is_redundant: bool) {
        for terms in [terms.to_vec(), terms.iter().map(|&term| -term).collect()] {
            let order = (0..terms.len() as u32).map(|term| (0, term)).collect();
            let (runs, intervals, notes) = (Vec::new(), Vec::new(), Notes(Vec::new()));
            self.add(Hall { terms, order, runs, intervals, notes, is_redundant });
        }
    }
}

impl Hall {
    /// Takes the least free value from `least` on, and returns its run.
    fn take(&mut self, least: i64) -> (i64, i64) {
        let place = self.runs.partition_point(|run| run.1 + 1 < least);
        match self.runs.get_mut(place).filter(|run| run.0 <= least) {
            Some(run) => run.1 += 1,
            None => self.runs.insert(place, (least, least)),
        }
        if self.runs.get(place + 1).is_some_and(|next| next.0 == self.runs[place].1 + 1) {
            self.runs[place].1 = self.runs.remove(place + 1).1;
        }
        self.runs[place]
    }
}

impl Propagator for Hall {
    fn subscriptions(&self) -> Vec<(Signed, u32)> {
        self.terms.iter().flat_map(|term| [(term.of, SILENT), (-term.of, SILENT)]).collect()
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn is_redundant(&self) -> bool {
        self.is_redundant
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        trail.spend(45 * self.terms.len());
        self.order.iter_mut().for_each(|entry| entry.0 = trail.upper(self.terms[entry.1 as usize]));
        self.order.sort_by_key(|entry| entry.0);
        self.runs.clear();
        self.intervals.clear();
        for place in 0..self.order.len() {
            let (upper, number) = self.order[place];
            let (term, lower) = (self.terms[number as usize], trail.lower(self.terms[number as usize]));
            let around = self.intervals.get(self.intervals.partition_point(|interval| interval.1 < lower));
            if let Some(&(_, end)) = around.filter(|interval| interval.0 <= lower) {
                trail.imply_lazily(term.at_least(end + 1), self.notes.add((number, end), trail))?;
            }
            let run = self.take(trail.lower(term));
            if run.1 == upper {
                while self.intervals.pop_if(|last| last.0 >= run.0).is_some() {}
                self.intervals.push(run);
            }
        }
        Ok(())
    }

    /// By the shortest interval that has that end and held the term's lower bound.
    fn explain(&mut self, _: Bound, hint: u32, past: Past<'_>, reason: &mut Vec<Bound>) {
        let (raised, end) = self.notes.get(hint);
        let own = self.terms[raised as usize];
        let others =
            (0..).zip(&self.terms).filter(|&(number, &term)| number != raised && past.upper(term) <= end);
        let inside =
            others.map(|(_, &term)| (past.lower(term), term)).sorted_unstable_by_key(|term| Reverse(term.0));
        let (inside, least) = (inside.collect_vec(), end + 1 - past.lower(own));
        let count = (least..).find(|&count| inside[count as usize - 1].0 > end - count).expect("it is full");
        let start = end + 1 - count;
        reason.push(own.at_least(start));
        reason.extend(
            inside[..count as usize].iter().flat_map(|(_, term)| [term.at_least(start), term.at_most(end)]),
        );
    }

    fn backjump(&mut self, trail: &Trail) {
        self.notes.backjump(trail);
    }
}
