//! Which bound to decide next: that of a dive, else the most active literal, else any that is open.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::bound::{Bound, LARGEST, Lit, Signed};
use crate::dive::Dive;
use crate::order::Order;
use crate::shared::Shared;
use crate::solver::Solver;
use crate::trail::{Reason, Trail};

const NO_TARGET: i64 = i64::MIN;

#[derive(Clone)]
pub(crate) struct Branching {
    pub order: Order,
    /// By variable: whether its literal was last true or, for an integer, whether it is best large.
    is_high: Vec<bool>,
    /// By variable, the value to search near. It overrules that.
    targets: Vec<i64>,
    /// By variable, the sign that is small in a good solution, if that is known.
    hopes: Shared<Vec<Option<Signed>>>,
    /// The variables that settle the others.
    leading: Shared<Vec<Signed>>,
    pub dives: Vec<Dive>,
    /// The one that is being followed.
    pub dive: Option<usize>,
    pub cursor: Cursor,
    /// By level, the cursor when it was left.
    cursors: Vec<Cursor>,
    pub random: Xoshiro256PlusPlus,
}

/// All that comes before it is fixed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    pub phase: usize,
    pub in_phase: usize,
    /// Among the leading variables, and then all.
    rest: usize,
    /// The variable that a dive has begun to give a value.
    pub unfinished: Option<Bound>,
}

impl Branching {
    pub fn new(seed: u64) -> Self {
        Self {
            order: Order::new(),
            is_high: Vec::new(),
            targets: Vec::new(),
            hopes: Shared::default(),
            leading: Shared::default(),
            dives: Vec::new(),
            dive: None,
            cursor: Cursor::default(),
            cursors: Vec::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    pub fn backjump(&mut self, level: usize, trail: &mut Trail) {
        self.is_high.resize(trail.variables(), false);
        trail.backjump(level, |lit| {
            self.is_high[lit.variable()] = lit.is_positive();
            self.order.insert(lit.variable());
        });
        self.cursor = Cursor { unfinished: None, ..self.cursors[level] };
        self.cursors.truncate(level);
    }

    /// For a new atom that was true in a conflict.
    pub fn introduce(&mut self, lit: Lit) {
        self.prefer(-lit);
        self.order.bump(lit.variable());
        self.order.insert(lit.variable());
    }

    fn prefer(&mut self, small: Signed) {
        self.is_high.resize(self.is_high.len().max(small.variable() + 1), false);
        self.is_high[small.variable()] = !small.is_positive();
    }

    pub fn is_guided(&self) -> bool {
        !self.targets.is_empty()
    }

    fn target(&self, of: Signed) -> Option<i64> {
        if self.dive.is_some_and(|dive| self.dives[dive].is_hopeful)
            && let Some(&Some(small)) = self.hopes.get(of.variable())
        {
            return Some(if small == of { -LARGEST } else { LARGEST });
        }
        self.targets
            .get(of.variable())
            .filter(|&&target| target != NO_TARGET)
            .map(|target| target * of.sign())
    }

    fn is_high(&self, variable: usize) -> bool {
        self.is_high.get(variable) == Some(&true)
    }
}

impl Solver {
    /// Names the variables that settle the others, which are decided first among those that were in no conflict.
    pub fn lead_with(&mut self, variables: Vec<Signed>) {
        self.backjump(0);
        (self.branching.leading, self.branching.cursor) = (variables.into(), Cursor::default());
    }

    /// Has it try the least value of `small` first, until it has seen better.
    pub fn prefer(&mut self, small: Signed) {
        self.branching.prefer(small);
    }

    /// Has it search near this value from now on.
    pub fn aim(&mut self, of: Signed, value: i64) {
        let targets = &mut self.branching.targets;
        targets.resize(targets.len().max(of.variable() + 1), NO_TARGET);
        targets[of.variable()] = value * of.sign();
    }

    /// Aims at the values of all variables that are fixed now.
    pub fn aim_here(&mut self) {
        self.trail.spend(4 * self.trail.variables());
        for of in (0..self.trail.variables()).rev().map(Signed::positive) {
            if self.trail.width(of) == 0 {
                self.aim(of, self.trail.lower(of));
            }
        }
    }

    /// Aims at a solution that was found elsewhere, and at all that follows from these bounds of it.
    pub fn aim_within(&mut self, bounds: impl IntoIterator<Item = Bound>, budget: u64) {
        self.backjump(0);
        if self.propagate(budget) == crate::Status::Stable {
            self.open_level();
            for bound in bounds {
                if self.trail.is_open(bound) {
                    self.trail.narrow(bound, Reason::Decision);
                }
            }
            // It is only advice, so a conflict is no reason to stop, or to learn.
            _ = self.settle(self.deadline(budget));
            self.aim_here();
            self.backjump(0);
        }
    }

    /// Forgets all aims.
    pub fn roam(&mut self) {
        self.branching.targets.clear();
    }

    /// Says that `small` is a cost. It is [preferred](Self::prefer), and hopeful dives always try it least.
    pub fn hope_for(&mut self, small: Signed) {
        self.prefer(small);
        let hopes = &mut *self.branching.hopes;
        hopes.resize(hopes.len().max(small.variable() + 1), None);
        hopes[small.variable()] = Some(small);
    }

    /// How much a Boolean was in recent conflicts. The last one adds about 1.
    pub fn activity(&self, of: Signed) -> f64 {
        self.branching.order.activity(of.variable())
    }

    /// Opens a level on which `bound` holds. Propagation must be stable, and the bound open.
    pub fn decide(&mut self, bound: Bound) {
        assert!(self.trail.is_open(bound));
        self.open_level();
        self.trail.narrow(bound, Reason::Decision);
    }

    pub(crate) fn open_level(&mut self) {
        self.branching.cursors.push(self.branching.cursor);
        self.trail.open_level();
        self.trail.spend(60);
    }

    /// What it would decide next. `None` once every variable is fixed.
    pub fn next_decision(&mut self) -> Option<Bound> {
        self.next_in_dive().or_else(|| self.most_active()).or_else(|| self.any_open())
    }

    fn most_active(&mut self) -> Option<Bound> {
        let Self { branching, trail, .. } = self;
        loop {
            let lit = Signed::positive(branching.order.peek()?);
            if !trail.is_true(lit) && !trail.is_true(-lit) {
                let claim = trail.claim(lit);
                let target = branching.target(claim.of);
                let holds = target.map_or(branching.is_high(lit.variable()), |target| target >= claim.least);
                return Some(if holds { claim } else { !claim });
            }
            branching.order.pop();
            trail.spend(70);
        }
    }

    fn any_open(&mut self) -> Option<Bound> {
        let Self { branching, trail, .. } = self;
        let of = loop {
            let of = match branching.cursor.rest.checked_sub(branching.leading.len()) {
                None => Signed::positive(branching.leading[branching.cursor.rest].variable()),
                Some(variable) if variable < trail.variables() => Signed::positive(variable),
                Some(_) => return None,
            };
            if trail.width(of) > 0 {
                break of;
            }
            branching.cursor.rest += 1;
            trail.spend(3);
        };
        let end = if branching.is_high(of.variable()) { i64::MAX } else { i64::MIN };
        Some(self.towards(of, self.branching.target(of).unwrap_or(end)))
    }

    /// The first of up to two decisions that give `of`, which is open, the value nearest to `value`.
    pub(crate) fn towards(&mut self, of: Signed, value: i64) -> Bound {
        let (lower, upper) = (self.trail.lower(of), self.trail.upper(of));
        if value <= lower {
            return of.at_most(lower);
        } else if value >= upper {
            return of.at_least(upper);
        }
        match self.equality(of, value).map(Signed::is_true) {
            Some(equality) if self.trail.is_open(equality) => equality,
            _ => of.at_least(value),
        }
    }
}
