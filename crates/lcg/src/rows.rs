//! Linear inequalities, which keep their slack up to date and explain a bound only when asked.

use std::cmp::Reverse;
use std::collections::VecDeque;

use crate::bound::{Bound, Signed};
use crate::lists::Lists;
use crate::shared::Shared;
use crate::trail::{Conflict, Event, Past, Reason, Trail};

/// A row with more terms than this waits for the shorter ones, and for the quick propagators.
const SHORT: u32 = 4;

#[derive(Clone, Default)]
pub(crate) struct Rows {
    states: Vec<State>,
    rows: Vec<Row>,
    /// Those of one row are in order of falling span.
    terms: Shared<Vec<Term>>,
    /// By signed variable, its rows and its factor in each. That is 0 where it is the condition.
    occurrences: Shared<Lists<(i64, u32)>>,
    /// The short rows that may propagate, and the long ones.
    queues: [VecDeque<u32>; 2],
    /// How many events the slacks know of.
    pub heard: usize,
    lowers: Vec<i64>,
}

#[derive(Clone)]
struct State {
    /// The row's bound, less the least that its terms can be.
    slack: i64,
    /// With this much slack, no term can be narrowed.
    ample: i64,
}

#[derive(Clone)]
pub(crate) struct Row {
    start: u32,
    len: u32,
    pub most: i64,
    pub when: Bound,
    is_queued: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub factor: i64,
    pub of: Signed,
    /// How far it could rise when the row was added.
    span: i64,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// At the root. Each term has a positive factor and its own variable.
    pub fn add(&mut self, terms: &[(i64, Signed)], most: i64, when: Bound, trail: &mut Trail) {
        self.hear(trail);
        let (number, start) = (self.rows.len() as u32, self.terms.len());
        self.terms.extend(terms.iter().map(|&(factor, of)| Term {
            factor,
            of,
            span: factor * trail.width(of),
        }));
        self.terms[start..].sort_by_key(|term| Reverse(term.span));
        let condition = (!trail.holds(when)).then_some((0, when.of));
        for &(factor, of) in terms.iter().chain(&condition) {
            self.occurrences.push(of.index(), (factor, number));
        }
        let least: i64 = terms.iter().map(|&(factor, of)| factor * trail.lower(of)).sum();
        self.states.push(State { slack: most - least, ample: self.terms[start].span });
        self.rows.push(Row { start: start as u32, len: terms.len() as u32, most, when, is_queued: true });
        self.queues[0].push_back(number);
    }

    pub fn row(&self, number: u32) -> (&Row, &[Term]) {
        let row = &self.rows[number as usize];
        (row, &self.terms[row.start as usize..][..row.len as usize])
    }

    /// Brings the slacks up to date.
    #[inline]
    pub fn hear(&mut self, trail: &mut Trail) {
        let mut visits = 0;
        for &Event { of, least, previous, .. } in &trail.events[self.heard..] {
            let occurrences = &self.occurrences[of.index()];
            visits += 1 + occurrences.len();
            for &(factor, number) in occurrences {
                let state = &mut self.states[number as usize];
                state.slack -= factor * (least - previous);
                if state.slack < state.ample {
                    let row = &mut self.rows[number as usize];
                    if !row.is_queued
                        && if state.slack < 0 { !trail.holds(!row.when) } else { trail.holds(row.when) }
                    {
                        row.is_queued = true;
                        self.queues[usize::from(row.len > SHORT)].push_back(number);
                    }
                }
            }
        }
        self.heard = trail.events.len();
        trail.spend(4 * visits);
    }

    /// Takes back all but the first events, before the trail does.
    pub fn backjump(&mut self, kept: usize, trail: &Trail) {
        for &Event { of, least, previous, .. } in &trail.events[kept..self.heard.max(kept)] {
            for &(factor, number) in &self.occurrences[of.index()] {
                self.states[number as usize].slack += factor * (least - previous);
            }
        }
        self.heard = self.heard.min(kept);
        for number in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.rows[number as usize].is_queued = false;
        }
    }

    /// Propagates a short row or a long one, if one waits. Every event must have been heard.
    #[inline]
    pub fn propagate_next(&mut self, is_long: bool, trail: &mut Trail) -> Option<Result<(), Conflict>> {
        let number = self.queues[usize::from(is_long)].pop_front()?;
        self.rows[number as usize].is_queued = false;
        let ((row, terms), slack) = (self.row(number), self.states[number as usize].slack);
        trail.spend(20);
        if slack < 0 {
            return Some(trail.push(!row.when, Reason::RowCondition(number)));
        } else if trail.holds(row.when) {
            for &Term { factor, of, .. } in terms.iter().take_while(|term| term.span > slack) {
                trail.spend(1);
                if factor * trail.width(of) > slack {
                    let room = if factor > slack {
                        0
                    } else if factor == 1 {
                        slack
                    } else {
                        slack / factor
                    };
                    trail.narrow(of.at_most(trail.lower(of) + room), Reason::Row(number));
                }
            }
        }
        Some(Ok(()))
    }

    /// Adds the weakest bounds of the `past` that leave a row no room: for a term to break the `implied` bound, or
    /// for its condition to hold if none is given.
    pub fn explain(&mut self, number: u32, implied: Option<Bound>, past: Past<'_>, reason: &mut Vec<Bound>) {
        let row = &self.rows[number as usize];
        let terms = &self.terms[row.start as usize..][..row.len as usize];
        let broken = implied.map_or(Bound::TRUE, |bound| !bound);
        let mut surplus = -row.most - 1;
        self.lowers.clear();
        self.lowers.extend(terms.iter().map(|term| {
            let lower = if term.of == broken.of { broken.least } else { past.lower(term.of) };
            surplus += term.factor * lower;
            lower
        }));
        debug_assert!(surplus >= 0);
        reason.extend(implied.map(|_| row.when));
        // Whole terms are dropped first, the smallest first, and what is left weakens the others.
        let first = reason.len();
        let mut kept = terms.len();
        for (place, term) in terms.iter().enumerate().rev() {
            let lower = self.lowers[place];
            let risen = term.factor * (lower - past.trail.root(term.of));
            if risen <= surplus && term.of != broken.of {
                surplus -= risen.max(0);
            } else if term.of != broken.of {
                reason.push(Bound { of: term.of, least: lower });
                kept -= 1;
                self.lowers[kept] = term.factor;
            }
        }
        for (bound, &factor) in reason[first..].iter_mut().rev().zip(&self.lowers[kept..]) {
            if factor <= surplus {
                bound.least -= surplus / factor;
                surplus %= factor;
            }
        }
    }
}
