//! The bounds of the variables, and the events that made them so.

mod atoms;

use crate::bound::{Bound, Lit, Shifted, Signed};
use crate::lists::Lists;

const NONE: u32 = u32::MAX;

/// The bounds of the variables, and the events that made them so. Propagators read and narrow them here.
#[derive(Clone, Default)]
pub struct Trail {
    sides: Vec<Side>,
    roots: Vec<i64>,
    /// By literal.
    truths: Vec<bool>,
    /// By variable, the bound that its positive literal stands for.
    claims: Vec<Bound>,
    /// By integer, its atoms in ascending order, each with the least value that it claims.
    ladders: Lists<(i64, Lit)>,
    spare_atoms: Vec<Lit>,
    pub(crate) events: Vec<Event>,
    /// For each decision, how many events and how many given bounds came before it.
    levels: Vec<(usize, usize)>,
    /// The reasons that were given at once, end to end.
    pub(crate) given: Vec<Bound>,
    /// The literals that have become true since the clauses were last at rest.
    pub(crate) fresh: Vec<Lit>,
    /// After a conflict, the false bound that was implied.
    pub(crate) failure: Option<(Bound, Reason)>,
    /// The propagator that is at work.
    pub(crate) author: u32,
    pub(crate) nanoseconds: u64,
}

/// One sign of a variable.
#[derive(Clone, Copy)]
struct Side {
    lower: i64,
    /// Its last event.
    last: u32,
    /// How many atoms of its ladder it has passed. [`NONE`] for a Boolean, which is its own literal.
    rung: u32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Event {
    pub of: Signed,
    pub least: i64,
    pub previous: i64,
    /// The event before it on the same signed variable.
    earlier: u32,
    pub level: u32,
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    Decision,
    /// The assumption at this position.
    Assumed(u32),
    /// This literal alone.
    Lit(Lit),
    Clause(u32),
    /// An arc, by its tail and its place there, raises its head,
    Arc(Signed, u32),
    /// or cannot hold.
    ArcCondition(Signed, u32),
    /// A row bounds one of its terms,
    Row(u32),
    /// or cannot hold.
    RowCondition(u32),
    /// A channel's case is below its variable, or above it if the flag is off.
    Passed(u32, u32, bool),
    /// A channel's variable skips the values whose cases are false.
    Skipped(u32),
    /// A channel's case is the last for its variable's value.
    Remaining(u32, u32),
    /// A range of the given bounds.
    Given(u32, u32),
    /// A propagator, and its hint.
    Lazy(u32, u32),
}

/// The bounds cannot all hold. The trail knows why.
#[derive(Debug)]
pub struct Conflict(());

/// The bounds as they were just before an event.
#[derive(Clone, Copy)]
pub struct Past<'t> {
    /// The bounds as they are now.
    pub trail: &'t Trail,
    pub(crate) position: usize,
}

impl Trail {
    /// The least value that is left.
    #[inline]
    pub fn lower(&self, term: impl Into<Shifted>) -> i64 {
        let Shifted { of, offset } = term.into();
        self.sides[of.index()].lower + offset
    }

    /// The greatest value that is left.
    #[inline]
    pub fn upper(&self, term: impl Into<Shifted>) -> i64 {
        -self.lower(-term.into())
    }

    /// The greatest value less the least.
    #[inline]
    pub fn width(&self, of: Signed) -> i64 {
        self.upper(of) - self.lower(of)
    }

    /// The lower bound that holds before any decision.
    #[inline]
    pub fn root(&self, of: Signed) -> i64 {
        self.roots[of.index()]
    }

    /// The lower bound, as a reason.
    #[inline]
    pub fn bound(&self, of: Signed) -> Bound {
        Bound { of, least: self.lower(of) }
    }

    /// Whether every value that is left meets `bound`.
    #[inline]
    pub fn holds(&self, bound: Bound) -> bool {
        self.lower(bound.of) >= bound.least
    }

    /// Whether some values meet `bound`, and some do not.
    #[inline]
    pub fn is_open(&self, bound: Bound) -> bool {
        !self.holds(bound) && !self.holds(!bound)
    }

    /// How many decisions stand.
    #[inline]
    pub fn level(&self) -> usize {
        self.levels.len()
    }

    /// All variables have numbers below this. Some numbers are the solver's own, and look like the constant 0.
    pub fn variables(&self) -> usize {
        self.claims.len()
    }

    /// Counts work that takes about so long.
    #[inline]
    pub fn spend(&mut self, nanoseconds: usize) {
        self.nanoseconds += nanoseconds as u64;
    }

    /// Makes `bound` hold, `because` those bounds do. They are only read if it is news.
    #[inline]
    pub fn imply(&mut self, bound: Bound, because: impl IntoIterator<Item = Bound>) -> Result<(), Conflict> {
        if self.holds(bound) {
            return Ok(());
        }
        let start = self.given.len();
        self.given.extend(because);
        debug_assert!(self.given[start..].iter().all(|&bound| self.holds(bound)));
        self.spend(4 * (self.given.len() - start));
        self.push(bound, Reason::Given(start as u32, self.given.len() as u32))
    }

    /// Makes `bound` hold. [`Propagator::explain`](crate::Propagator::explain) gets the `hint` if the reason is needed.
    #[inline]
    pub fn imply_lazily(&mut self, bound: Bound, hint: u32) -> Result<(), Conflict> {
        self.push(bound, Reason::Lazy(self.author, hint))
    }

    /// Reports that these bounds, which hold, cannot hold together.
    pub fn fail(&mut self, because: impl IntoIterator<Item = Bound>) -> Result<(), Conflict> {
        self.imply(Bound::FALSE, because)
    }

    pub(crate) fn add_variable(&mut self, min: i64, max: i64) -> Signed {
        let (of, rung) = (Signed::positive(self.variables()), if (min, max) == (0, 1) { NONE } else { 0 });
        self.sides.extend([min, -max].map(|lower| Side { lower, last: NONE, rung }));
        self.roots.extend([min, -max]);
        self.truths.extend([false; 2]);
        self.claims.push(of.is_true());
        of
    }

    /// Whether it was made with the values 0 and 1.
    #[inline]
    pub fn is_boolean(&self, of: Signed) -> bool {
        self.sides[of.index()].rung == NONE
    }

    #[inline]
    pub(crate) fn is_true(&self, lit: Lit) -> bool {
        self.truths[lit.index()]
    }

    #[inline]
    pub(crate) fn push(&mut self, bound: Bound, reason: Reason) -> Result<(), Conflict> {
        if self.holds(bound) {
            Ok(())
        } else if self.holds(!bound) {
            self.failure = Some((bound, reason));
            Err(Conflict(()))
        } else {
            self.narrow(bound, reason);
            Ok(())
        }
    }

    #[inline]
    pub(crate) fn assign(&mut self, lit: Lit, reason: Reason) -> Result<(), Conflict> {
        self.push(self.claim(lit), reason)
    }

    /// `bound` is open.
    #[inline]
    pub(crate) fn narrow(&mut self, Bound { of, least }: Bound, reason: Reason) {
        let (side, level) = (&mut self.sides[of.index()], self.levels.len() as u32);
        let event = Event { of, least, previous: side.lower, earlier: side.last, level, reason };
        (side.lower, side.last) = (least, self.events.len() as u32);
        if side.rung == NONE {
            self.truths[of.index()] = true;
            self.fresh.push(of);
        } else {
            self.climb(of);
        }
        self.events.push(event);
        if level == 0 {
            self.roots[of.index()] = least;
        }
        self.spend(35);
    }

    pub(crate) fn open_level(&mut self) {
        self.levels.push((self.events.len(), self.given.len()));
    }

    /// How many events stand at `level`, which is below the present one.
    pub(crate) fn events_at(&self, level: usize) -> usize {
        self.levels[level].0
    }

    /// `release` is told of each literal that is no longer true.
    pub(crate) fn backjump(&mut self, level: usize, mut release: impl FnMut(Lit)) {
        let (events, given) = self.levels[level];
        for position in (events..self.events.len()).rev() {
            let Event { of, previous, earlier, .. } = self.events[position];
            let side = &mut self.sides[of.index()];
            (side.lower, side.last) = (previous, earlier);
            if side.rung == NONE {
                self.truths[of.index()] = false;
                release(of);
            } else {
                self.descend(of, &mut release);
            }
        }
        self.events.truncate(events);
        self.given.truncate(given);
        self.levels.truncate(level);
        self.fresh.clear();
    }

    /// Forgets the events of the root, which need no reasons.
    pub(crate) fn settle_root(&mut self) {
        self.events.drain(..).for_each(|event| self.sides[event.of.index()].last = NONE);
        self.given.clear();
    }

    /// The position of the event that made `bound` hold, unless it holds at the settled root.
    #[inline]
    pub(crate) fn cause(&self, bound: Bound) -> Option<usize> {
        debug_assert!(self.holds(bound));
        let mut position = self.sides[bound.of.index()].last as usize;
        loop {
            let event = self.events.get(position)?;
            if event.previous < bound.least {
                return Some(position);
            }
            position = event.earlier as usize;
        }
    }

    pub(crate) fn before(&self, position: usize) -> Past<'_> {
        Past { trail: self, position }
    }
}

impl Past<'_> {
    /// The least value that was left.
    #[inline]
    pub fn lower(self, term: impl Into<Shifted>) -> i64 {
        let Shifted { of, offset } = term.into();
        let Side { mut lower, mut last, .. } = self.trail.sides[of.index()];
        while last != NONE && last as usize >= self.position {
            let event = &self.trail.events[last as usize];
            (lower, last) = (event.previous, event.earlier);
        }
        lower + offset
    }

    /// The greatest value that was left.
    #[inline]
    pub fn upper(self, term: impl Into<Shifted>) -> i64 {
        -self.lower(-term.into())
    }

    /// Whether `bound` held.
    #[inline]
    pub fn holds(self, bound: Bound) -> bool {
        self.trail.holds(bound) && self.lower(bound.of) >= bound.least
    }
}

impl Event {
    pub fn bound(&self) -> Bound {
        Bound { of: self.of, least: self.least }
    }
}
