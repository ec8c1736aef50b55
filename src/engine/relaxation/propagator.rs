//! The linear program as a propagator. Its multipliers are rounded, and the row that they give is derived in integers
//! (Neumaier and Shcherbina, 2004). Only that row narrows a bound or reports a conflict.

use std::sync::Arc;

use itertools::Itertools;
use lcg::{Bound, Conflict, Past, Priority, Propagator, Signed, Trail};
use simplex::Status;

use super::cuts::{self, Cliques, Tour};
use super::program::{Program, WHOLE};

/// It returns after this much work, so that a long solve can be paused.
const SLICE: u64 = 5_000;
/// Below the root, it looks for broken rows again only after this many times the work that that took.
const SEPARATION_PAUSE: u64 = 4;
/// Below the root, rows age once in this many solves.
const AGEING: u64 = 16;

#[derive(Clone)]
pub(super) struct Relaxation {
    pub program: Program,
    pub cliques: Arc<Cliques>,
    tours: Arc<Vec<Tour>>,
    /// It is never below the objective.
    pub cost: Signed,
    /// Whether the program's values are optimal under the present bounds.
    pub is_solved: bool,
    /// While it is held, it does not run.
    pub is_held: bool,
    pub solves: u64,
    /// By variable, the size of its reduced cost at the root.
    pub penalties: Vec<f32>,
    /// The variables whose bounds have changed, with the level; and those of which the simplex method has yet to hear.
    narrowed: Vec<(usize, usize)>,
    unheard: Vec<usize>,
    derivations: Vec<Derivation>,
    /// By hint: a derivation, and the term of it that was narrowed.
    fixings: Vec<(usize, Weighted)>,
    terms: Vec<Weighted>,
    next_separation: u64,
    paid: u64,
}

/// A positive multiple of a signed variable, and the lower bound that the variable had.
#[derive(Clone, Copy)]
struct Weighted {
    weight: i128,
    bound: Bound,
}

/// An exact row, by those of its terms that had risen since the root.
#[derive(Clone)]
struct Derivation {
    level: usize,
    risen: Vec<Weighted>,
    /// How far the least sum was below the row's side.
    slack: i128,
    is_sorted: bool,
}

impl Derivation {
    /// The bounds of the terms but one, less some that add up to `spare`.
    fn explain(&mut self, but: Option<Signed>, mut spare: i128, trail: &Trail, reason: &mut Vec<Bound>) {
        let rise =
            |term: &Weighted| term.weight * i128::from((term.bound.least - trail.root(term.bound.of)).max(0));
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.risen.sort_unstable_by_key(rise);
        }
        for term in self.risen.iter().filter(|term| Some(term.bound.of) != but) {
            if rise(term) <= spare {
                spare -= rise(term);
            } else if term.weight > spare {
                reason.push(term.bound);
            } else {
                reason.push(term.bound.of.at_least(term.bound.least - (spare / term.weight) as i64));
                spare %= term.weight;
            }
        }
    }
}

impl Relaxation {
    pub fn new(program: Program, cost: Signed, cliques: Cliques, tours: Vec<Tour>) -> Self {
        Self {
            penalties: vec![0.0; program.ranges.len()],
            program,
            cliques: Arc::new(cliques),
            tours: Arc::new(tours),
            cost,
            is_solved: false,
            is_held: false,
            solves: 0,
            narrowed: Vec::new(),
            unheard: Vec::new(),
            derivations: Vec::new(),
            fixings: Vec::new(),
            terms: Vec::new(),
            next_separation: 0,
            paid: 0,
        }
    }

    /// The greatest cost that is wanted and that the objective can have.
    fn limit(&self, trail: &Trail) -> i64 {
        let most = -trail.root(-self.cost);
        most - (most - self.program.offset).rem_euclid(self.program.step)
    }

    /// The same for the simplex method, with a margin for its errors.
    pub fn cutoff(&self, trail: &Trail) -> f64 {
        let limit = (self.limit(trail) - self.program.offset) as f64;
        limit + 0.01 + 1e-9 * limit.abs()
    }

    /// How far the program's cost may rise before it is too high, or a modest part of it if that is less.
    pub fn headroom(&self, trail: &Trail) -> f64 {
        (self.limit(trail) as f64 - self.program.cost).clamp(0.0, 1.0 + 0.05 * self.program.cost.abs())
    }

    /// Tells the simplex method of the bounds.
    pub fn synchronise(&mut self, trail: &Trail) {
        let program = &mut self.program;
        for variable in self.unheard.drain(..) {
            let of = Signed::positive(variable);
            program.ranges[variable] = (trail.root(of), -trail.root(-of));
            program.values[variable] =
                program.values[variable].clamp(trail.root(of) as f64, -trail.root(-of) as f64);
            if let Some(column) = program.column(variable) {
                program.simplex.set_bounds(column, trail.lower(of) as f64, trail.upper(of) as f64);
            }
        }
    }

    /// Solves, with the rows of the pool and the subtour cuts that are broken.
    fn solve(&mut self, trail: &Trail) -> Status {
        let end = self.program.work() + SLICE;
        loop {
            let budget = end.saturating_sub(self.program.work());
            let (cutoff, program) = (self.cutoff(trail), &mut self.program);
            let status = program.simplex.solve(cutoff, budget);
            if status != Status::Optimal {
                return status;
            }
            program.read_values();
            let start = program.work();
            if trail.level() > 0 && start < self.next_separation && program.fractional().next().is_some() {
                return status;
            }
            let has_grown = program.admit_broken() || {
                let mut found = Vec::new();
                self.tours.iter().for_each(|tour| tour.separate(program, &mut found));
                !found.is_empty() && cuts::select(program, found)
            };
            if !has_grown {
                self.next_separation = start + SEPARATION_PAUSE * (program.work() - start);
                return status;
            } else if program.work() > end {
                return Status::Unfinished;
            }
        }
    }

    /// Propagates the row that the multipliers give, with `weight` times the objective.
    fn derive(
        &mut self,
        weight: f64,
        multipliers: &[(usize, f64)],
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        let (mut slack, factor) = self.program.combine(weight, multipliers);
        self.terms.clear();
        for (variable, coefficient) in self.program.combination.drain() {
            let of = if coefficient > 0 { Signed::positive(variable) } else { -Signed::positive(variable) };
            let term = Weighted { weight: coefficient.abs(), bound: trail.bound(of) };
            slack -= term.weight * i128::from(term.bound.least);
            self.terms.push(term);
        }
        self.program.ticks += 50 + 8 * self.terms.len() as u64;
        if trail.level() == 0 && factor > 0 {
            let least = (-slack.div_euclid(factor.into()))
                .clamp(-i128::from(lcg::LARGEST), lcg::LARGEST.into()) as i64;
            trail.imply(
                self.cost.at_least(least + (self.program.offset - least).rem_euclid(self.program.step)),
                [],
            )?;
            self.penalties.fill(0.0);
            for term in &self.terms {
                self.penalties[term.bound.of.variable()] = term.weight as f32 / factor as f32;
            }
        }
        slack += i128::from(factor) * i128::from(self.limit(trail));
        let is_narrowed = |term: &&Weighted| term.weight * i128::from(trail.width(term.bound.of)) > slack;
        let narrowed = self.terms.iter().filter(|_| slack >= 0).filter(is_narrowed).copied().collect_vec();
        if slack >= 0 && narrowed.is_empty() {
            return Ok(());
        }
        let risen =
            self.terms.iter().filter(|term| term.bound.least > trail.root(term.bound.of)).copied().collect();
        let mut derivation = Derivation { level: trail.level(), risen, slack, is_sorted: false };
        self.program.ticks += 15 * derivation.risen.len() as u64;
        if slack < 0 {
            let mut reason = Vec::new();
            derivation.explain(None, -slack - 1, trail, &mut reason);
            return trail.fail(reason);
        }
        self.derivations.push(derivation);
        for term in narrowed {
            let room = if term.weight > slack { 0 } else { (slack / term.weight) as i64 };
            // Small steps on a wide range only make events.
            if room <= trail.width(term.bound.of) / 10 * 9 + trail.width(term.bound.of) % 10 {
                self.fixings.push((self.derivations.len() - 1, term));
                trail.imply_lazily(
                    term.bound.of.at_most(term.bound.least + room),
                    self.fixings.len() as u32 - 1,
                )?;
            }
        }
        Ok(())
    }

    fn explain_fixing(&mut self, bound: Bound, fixing: usize, trail: &Trail, reason: &mut Vec<Bound>) {
        let (derivation, term) = self.fixings[fixing];
        let derivation = &mut self.derivations[derivation];
        let spare = term.weight * i128::from((!bound).least - term.bound.least) - derivation.slack - 1;
        derivation.explain(Some(term.bound.of), spare, trail, reason);
        self.program.ticks += 3 * derivation.risen.len() as u64;
    }

    /// Each bound that it has implied, and the next weaker one, with their reasons.
    #[cfg(test)]
    pub fn reasons(&mut self, trail: &Trail) -> Vec<(Bound, Vec<Bound>)> {
        let count = self.fixings.len();
        let explained = |(fixing, more): (usize, i64)| {
            let (derivation, Weighted { weight, bound }) = self.fixings[fixing];
            let implied =
                bound.of.at_most(bound.least + (self.derivations[derivation].slack / weight) as i64 + more);
            let mut reason = Vec::new();
            self.explain_fixing(implied, fixing, trail, &mut reason);
            (implied, reason)
        };
        (0..count).cartesian_product(0..2).map(explained).collect()
    }

    /// How far the objective would rise under each of two bounds, as far as `budget` tells.
    pub fn probe(&mut self, sides: [Bound; 2], budget: u64, trail: &Trail) -> [f64; 2] {
        self.synchronise(trail);
        let (cutoff, of) = (self.cutoff(trail), Signed::positive(sides[0].of.variable()));
        let Some(column) = self.program.column(of.variable()) else { return [0.0; 2] };
        let (lower, upper, simplex) =
            (trail.lower(of) as f64, trail.upper(of) as f64, &mut self.program.simplex);
        let basis = simplex.basis();
        let objectives = sides.map(|side| {
            let least = side.least as f64;
            let (lower, upper) = if side.of == of { (least, upper) } else { (lower, -least) };
            simplex.set_bounds(column, lower, upper);
            let is_dead = matches!(simplex.solve(cutoff, budget), Status::Cutoff | Status::Infeasible);
            let objective = if is_dead { f64::INFINITY } else { simplex.objective() };
            simplex.restore(&basis);
            objective
        });
        simplex.set_bounds(column, lower, upper);
        objectives.map(|objective| (objective + self.program.offset as f64 - self.program.cost).max(0.0))
    }

    /// Its work that the solver has not counted yet.
    pub fn unpaid(&self) -> u64 {
        self.program.work().saturating_sub(self.paid)
    }

    fn pay(&mut self, trail: &mut Trail) {
        trail.spend(1000 * self.unpaid() as usize);
        self.paid = self.program.work();
    }
}

impl Propagator for Relaxation {
    fn subscriptions(&self) -> Vec<(Signed, u32)> {
        // A variable that loses its column may still be an arc of a tour.
        let arcs =
            self.tours.iter().flat_map(|tour| tour.arcs.iter().flatten()).map(|arc| arc.1.of.variable());
        let variables = self.program.variables.iter().copied().chain(arcs).sorted_unstable().dedup();
        let signed = variables.map(Signed::positive).flat_map(|of| [of, -of]);
        signed.map(|of| (of, of.variable() as u32)).chain([(-self.cost, u32::MAX)]).collect()
    }

    fn priority(&self) -> Priority {
        Priority::Last
    }

    fn notify(&mut self, tag: u32, trail: &Trail) -> bool {
        if let Some(&value) = self.program.values.get(tag as usize) {
            let of = Signed::positive(tag as usize);
            self.narrowed.extend((trail.level() > 0).then_some((of.variable(), trail.level())));
            self.unheard.push(of.variable());
            self.is_solved &=
                trail.lower(of) as f64 - WHOLE <= value && value <= trail.upper(of) as f64 + WHOLE;
        } else {
            self.is_solved &= trail.level() > 0;
        }
        !self.is_solved
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        if self.is_held || self.is_solved {
            self.pay(trail);
            return Ok(());
        }
        self.synchronise(trail);
        if trail.level() == 0 {
            self.program.compact_if_due();
            self.fixings.clear();
            self.derivations.clear();
        } else if self.solves.is_multiple_of(AGEING) {
            self.program.retire_idle();
        }
        let status = self.solve(trail);
        (self.is_solved, self.solves) = (status != Status::Unfinished, self.solves + 1);
        let result = if status == Status::Infeasible {
            self.derive(0.0, &self.program.simplex.ray().collect_vec(), trail)
        } else if self.is_solved || trail.level() == 0 {
            let duals = self.program.simplex.duals().collect_vec();
            self.derive(1.0, &duals, trail)
        } else {
            Ok(())
        };
        // Where the integers do not bear a verdict out, the search goes on from the values that there are.
        if result.is_ok() && matches!(status, Status::Infeasible | Status::Cutoff) {
            self.program.read_values();
        }
        self.pay(trail);
        result
    }

    fn explain(&mut self, bound: Bound, hint: u32, past: Past<'_>, reason: &mut Vec<Bound>) {
        self.explain_fixing(bound, hint as usize, past.trail, reason);
    }

    fn backjump(&mut self, trail: &Trail) {
        while let Some((variable, _)) = self.narrowed.pop_if(|last| last.1 > trail.level()) {
            self.unheard.push(variable);
        }
        while self.derivations.pop_if(|last| last.level > trail.level()).is_some() {}
        self.fixings.truncate(self.fixings.partition_point(|fixing| fixing.0 < self.derivations.len()));
        self.is_solved = false;
    }
}
