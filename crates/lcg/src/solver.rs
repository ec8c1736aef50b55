//! The solver's state, and how a problem gets into it.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::bound::{Bound, LARGEST, Lit, Shifted, Signed};
use crate::branching::Branching;
use crate::channels::Channel;
use crate::clauses::Clauses;
use crate::differences::{Arc, Differences};
use crate::lists::Lists;
use crate::propagation::{Listener, Propagators};
use crate::propagator::{Propagator, PropagatorId};
use crate::rows::Rows;
use crate::search::Search;
use crate::shared::Shared;
use crate::trail::{Reason, Trail};

/// Variables, constraints on them, and a search. Adding a constraint undoes all decisions.
#[derive(Clone)]
pub struct Solver {
    pub(crate) trail: Trail,
    pub(crate) clauses: Clauses,
    pub(crate) differences: Differences,
    pub(crate) rows: Rows,
    pub(crate) channels: Shared<Vec<Channel>>,
    /// The channels that have gained a case since the last propagation.
    pub(crate) new_channels: Vec<u32>,
    /// By variable number, the channel of its equalities, and one that lists all its values.
    equalities: Shared<FxHashMap<usize, u32>>,
    selections: Shared<FxHashMap<usize, u32>>,
    indicators: Shared<FxHashMap<Bound, Signed>>,
    pub(crate) propagators: Propagators,
    /// By the signed variable whose rise they wait for.
    pub(crate) listeners: Shared<Lists<Listener>>,
    /// How many events the listeners know of.
    pub(crate) heard: usize,
    pub(crate) analysis: Analysis,
    pub(crate) branching: Branching,
    pub(crate) search: Search,
    /// Whether there is no solution under any assumptions.
    pub(crate) is_refuted: bool,
}

impl Solver {
    /// A solver with no constraints. The `seed` is for random choices.
    pub fn new(seed: u64) -> Self {
        let mut solver = Self {
            trail: Trail::default(),
            clauses: Clauses::default(),
            differences: Differences::default(),
            rows: Rows::default(),
            channels: Shared::default(),
            new_channels: Vec::new(),
            equalities: Shared::default(),
            selections: Shared::default(),
            indicators: Shared::default(),
            propagators: Propagators::default(),
            listeners: Shared::default(),
            heard: 0,
            analysis: Analysis::default(),
            branching: Branching::new(seed),
            search: Search::default(),
            is_refuted: false,
        };
        solver.variable(0, 0);
        solver
    }

    /// The bounds as they are now.
    pub fn trail(&self) -> &Trail {
        &self.trail
    }

    /// All its work so far, in units of about a microsecond.
    pub fn work(&self) -> u64 {
        self.trail.nanoseconds / 1000
    }

    /// A new variable.
    ///
    /// # Panics
    /// If it has no value, or one past [`LARGEST`].
    pub fn variable(&mut self, min: i64, max: i64) -> Signed {
        assert!(-LARGEST <= min && min <= max && max <= LARGEST);
        self.trail.spend(80);
        self.trail.add_variable(min, max)
    }

    /// That a new Boolean is true.
    pub fn boolean(&mut self) -> Bound {
        self.variable(0, 1).is_true()
    }

    /// One of the bounds holds.
    pub fn clause(&mut self, bounds: &[Bound]) {
        self.backjump(0);
        self.trail.spend(100 + 40 * bounds.len());
        if bounds.iter().any(|&bound| self.trail.holds(bound)) {
            return;
        }
        let mut open = bounds.iter().copied().filter(|&bound| !self.trail.holds(!bound)).collect_vec();
        // Of two bounds on one signed variable, the weaker is enough.
        open.sort_unstable();
        open.dedup_by_key(|bound| bound.of);
        match open[..] {
            [] => self.is_refuted = true,
            [unit] => self.trail.narrow(unit, Reason::Decision),
            _ if open.array_windows().any(|&[a, b]| b.of == -a.of && b.least <= (!a).least) => {}
            _ => {
                let lits = open.into_iter().map(|bound| self.trail.lit(bound)).collect_vec();
                self.clauses.add(&lits, 0, 0);
            }
        }
    }

    /// At most one of the bounds holds.
    pub fn at_most_one(&mut self, bounds: &[Bound]) {
        self.backjump(0);
        self.trail.spend(60 * bounds.len());
        if let Some(taken) = bounds.iter().position(|&bound| self.trail.holds(bound)) {
            let others = bounds.iter().enumerate().filter(|&(place, _)| place != taken);
            return others.for_each(|(_, &bound)| self.clause(&[!bound]));
        }
        let open = bounds.iter().copied().filter(|&bound| self.trail.is_open(bound)).collect_vec();
        if open.len() <= 3 {
            return open.into_iter().array_combinations().for_each(|[a, b]| self.clause(&[!a, !b]));
        }
        let lits = open.into_iter().map(|bound| self.trail.lit(bound)).sorted_unstable().collect_vec();
        self.clauses.add_at_most_one(&lits.iter().copied().dedup().collect_vec());
        for &[lit, _] in lits.array_windows().filter(|[a, b]| a == b) {
            self.clause(&[!self.trail.claim(lit)]);
        }
    }

    /// The terms sum to at `most` `when` a bound holds. Their magnitudes and that of `most` must sum to less
    /// than 2^62.
    pub fn inequality(&mut self, terms: &[(i64, Signed)], mut most: i64, when: Bound) {
        self.backjump(0);
        self.trail.spend(150 + 80 * terms.len());
        let trail = &self.trail;
        let by_variable = terms.iter().map(|&(factor, of)| (factor * of.sign(), of.variable()));
        let merged = (by_variable.sorted_unstable_by_key(|term| term.1))
            .coalesce(|a, b| if a.1 == b.1 { Ok((a.0 + b.0, a.1)) } else { Err((a, b)) });
        let mut open = Vec::with_capacity(terms.len());
        for (factor, of) in merged.map(|(factor, variable)| (factor, Signed::positive(variable))) {
            match factor {
                _ if factor == 0 || trail.width(of) == 0 => most -= factor * trail.lower(of),
                ..0 => open.push((-factor, -of)),
                _ => open.push((factor, of)),
            }
        }
        let greatest: i64 = open.iter().map(|&(factor, of)| factor * trail.upper(of)).sum();
        if greatest <= most || trail.holds(!when) {
            return;
        }
        let switch = open.iter().position(|term| trail.width(term.1) == 1).filter(|_| trail.holds(when));
        match open[..] {
            [] => self.clause(&[!when]),
            [(factor, of)] => self.clause(&[!when, of.at_most(most.div_euclid(factor))]),
            // A term with two values is a condition on the rest, where that is cheaper than a row.
            [_, _] | [_, _, _]
                if let Some(switch) = switch
                    && (open.len() == 2 || is_difference(&open, switch, trail)) =>
            {
                let (factor, of) = open.remove(switch);
                let lower = trail.lower(of);
                self.inequality(&open, most - factor * lower, Bound::TRUE);
                self.inequality(&open, most - factor * (lower + 1), of.at_least(lower + 1));
            }
            [(a, x), (b, y)] if a == b => {
                for (tail, head) in [(x, -y), (y, -x)] {
                    let place = self.differences.add(tail, Arc { head, gain: -most.div_euclid(a), when });
                    if !self.trail.holds(when) {
                        self.listeners.push(when.of.index(), Listener::Arc(tail, place));
                    }
                }
            }
            _ => self.rows.add(&open, most, when, &mut self.trail),
        }
    }

    /// A Boolean that is 1 exactly when `bound` holds.
    pub fn indicator(&mut self, bound: Bound) -> Signed {
        if bound == bound.of.is_true() && bound.of.is_positive() && self.trail.is_boolean(bound.of) {
            return bound.of;
        }
        self.indicators.get(&bound).copied().unwrap_or_else(|| {
            let boolean = self.boolean();
            self.equate(boolean, bound);
            self.indicators.insert(bound, boolean.of);
            boolean.of
        })
    }

    /// Both bounds hold, or neither.
    pub fn equate(&mut self, a: Bound, b: Bound) {
        self.clause(&[!a, b]);
        self.clause(&[a, !b]);
    }

    /// That `term` has `value`: a constant, or a Boolean or its negation, which is made when it is first asked for.
    pub fn equals(&mut self, term: impl Into<Shifted>, value: i64) -> Bound {
        self.backjump(0);
        let Shifted { of, offset } = term.into();
        let (of, value) =
            (Signed::positive(of.variable()), value.saturating_sub(offset).saturating_mul(of.sign()));
        if value < self.trail.lower(of) || value > self.trail.upper(of) {
            return Bound::FALSE;
        } else if self.trail.width(of) == 0 {
            return Bound::TRUE;
        } else if self.trail.is_boolean(of) {
            return if value == 1 { of.is_true() } else { !of.is_true() };
        } else if let Some(lit) = self.equality(of, value) {
            return lit.is_true();
        }
        let (boolean, count) = (self.boolean(), self.channels.len() as u32);
        let number = *self.equalities.entry(of.variable()).or_insert(count);
        if number == count {
            self.add_channel(of, false);
        }
        self.add_case(number, value, boolean.of);
        boolean
    }

    pub(crate) fn equality(&self, of: Signed, value: i64) -> Option<Lit> {
        let channel = &self.channels[*self.equalities.get(&of.variable())? as usize];
        channel.from(of, value).next().filter(|case| case.0 == value).map(|case| case.1)
    }

    /// Whether some value of a variable has a Boolean.
    pub fn has_equalities(&self, of: Signed) -> bool {
        self.equalities.contains_key(&of.variable())
    }

    /// Whether a variable is the term of a [selection](Self::selection).
    pub fn is_selected(&self, of: Signed) -> bool {
        self.selections.contains_key(&of.variable())
    }

    /// The channel that knows most of a variable's values.
    pub(crate) fn channel(&self, of: Signed) -> Option<&Channel> {
        let number = self.selections.get(&of.variable()).or(self.equalities.get(&of.variable()))?;
        Some(&self.channels[*number as usize])
    }

    /// One of the cases holds, and `term` has the value of each that does.
    pub fn selection(&mut self, term: impl Into<Shifted>, cases: &[(i64, Bound)]) {
        self.backjump(0);
        let Shifted { of, offset } = term.into();
        let mut listed = Vec::new();
        for &(value, bound) in cases {
            let value = value.saturating_sub(offset);
            if value < self.trail.lower(of) || value > self.trail.upper(of) || self.trail.holds(!bound) {
                self.clause(&[!bound]);
            } else {
                let is_literal = self.trail.is_boolean(bound.of) && bound == bound.of.is_true();
                listed.push((value * of.sign(), if is_literal { bound.of } else { self.indicator(bound) }));
            }
        }
        let number = self.add_channel(Signed::positive(of.variable()), true);
        self.selections.insert(of.variable(), number);
        self.channels[number as usize].cases.reserve_exact(listed.len());
        listed
            .into_iter()
            .sorted_unstable()
            .dedup()
            .for_each(|(value, lit)| self.add_case(number, value, lit));
    }

    /// Lets the holes of each selection's variable rule out its cases, and the other way round.
    pub fn link_selections(&mut self) {
        for number in 0..self.channels.len() {
            let Channel { of, is_total, .. } = self.channels[number];
            let Some(&own) = self.equalities.get(&of.variable()).filter(|_| is_total) else { continue };
            for (value, is_equal) in self.channels[own as usize].cases.clone() {
                let cases = self.channels[number].from(of, value).take_while(|case| case.0 == value);
                let mut cases = cases.map(|case| case.1.is_true()).collect_vec();
                cases.iter().for_each(|&case| self.clause(&[!case, is_equal.is_true()]));
                cases.push(!is_equal.is_true());
                self.clause(&cases);
            }
        }
    }

    fn add_channel(&mut self, of: Signed, is_total: bool) -> u32 {
        let number = self.channels.len() as u32;
        self.channels.push(Channel { of, cases: Vec::new(), is_total });
        [of, -of].into_iter().for_each(|of| self.listeners.push(of.index(), Listener::Channel(number)));
        self.new_channels.push(number);
        number
    }

    fn add_case(&mut self, number: u32, value: i64, lit: Lit) {
        self.trail.spend(120);
        let Channel { of, ref mut cases, .. } = self.channels[number as usize];
        cases.insert(cases.partition_point(|case| case.0 <= value), (value, lit));
        self.listeners.push(lit.index(), Listener::Taken(of, value));
        self.listeners.push((-lit).index(), Listener::Dropped(number, value));
        if self.new_channels.last() != Some(&number) {
            self.new_channels.push(number);
        }
        if self.trail.is_true(lit) {
            [of.at_least(value), of.at_most(value)].into_iter().for_each(|side| self.clause(&[side]));
        } else if value < self.trail.lower(of) || value > self.trail.upper(of) {
            self.clause(&[(-lit).is_true()]);
        }
    }

    /// Adds a constraint of any kind.
    pub fn add<P: Propagator>(&mut self, propagator: P) -> PropagatorId<P> {
        self.backjump(0);
        let number = self.propagators.all.len();
        for (of, tag) in propagator.subscriptions() {
            self.trail.spend(40);
            if self.trail.width(of) > 0 {
                self.listeners.push(of.index(), Listener::Propagator(number as u32, tag));
            }
        }
        self.propagators.add(Box::new(propagator));
        PropagatorId(number, PhantomData)
    }

    /// A propagator that was added, and the bounds.
    pub fn propagator<P: Propagator>(&mut self, id: PropagatorId<P>) -> (&mut P, &Trail) {
        let any: &mut dyn Any = &mut *self.propagators.all[id.0];
        (any.downcast_mut().expect("the name is of this solver"), &self.trail)
    }

    /// Has a propagator run at the next propagation, though no bound has woken it.
    pub fn wake<P>(&mut self, id: PropagatorId<P>) {
        self.propagators.enqueue(id.0);
    }
}

/// Whether the terms but one are two integers with the same factor.
fn is_difference(terms: &[(i64, Signed)], but: usize, trail: &Trail) -> bool {
    let [a, b] = [1, 2].map(|after| terms[(but + after) % 3]);
    a.0 == b.0 && trail.width(a.1) > 1 && trail.width(b.1) > 1
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (variables, clauses) = (self.trail.variables(), self.clauses.count);
        let (rows, propagators) = (self.rows.len(), self.propagators.all.len());
        write!(f, "{variables} variables, {clauses} clauses, {rows} sums and {propagators} propagators")
    }
}
