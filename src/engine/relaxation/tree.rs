//! A search that the linear program steers: rounds of cuts at the root, and then dives and proofs in turns.

use std::sync::Arc;

use itertools::Itertools;
use lcg::{Bound, PropagatorId, Signed, Solver, Status};

use super::branching::{PseudoCosts, Rule, Split};
use super::cuts;
use super::propagator::Relaxation;

const DIVES: [Rule; 3] = [Rule::Up, Rule::Near, Rule::Cheap];
/// The conflicts after which a dive ends, and the first run of proving. Later runs are longer.
const CONFLICTS: (u64, u64) = (10, 200);
/// Proving gets this many times the work of diving.
const PROVING: u64 = 4;
/// Cutting stops after so many rounds running, or twice as many if it is worthwhile, that each gain less than this part of the gap that the first began with.
const STALL: (u32, f64) = (3, 0.004);
/// Cuts that close less of the gap than this are not worth much slower pivots.
const WORTHWHILE: f64 = 0.08;
/// A round of cuts may take a sixth of the work of the first solve, but at least the first in a neighbourhood and the second
/// in the whole problem, and at most the third.
const CUTTING: (u64, u64, u64) = (1_500, 9_000, 100_000);
/// The most rounds of cuts: in a neighbourhood, at first in the whole problem, and each time that has changed much.
const ROUNDS: (u32, u32, u32) = (2, 100, 20);

/// How a step of a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// The solver's variables all have values.
    Found,
    /// There is no solution within the limit on the cost.
    Exhausted,
    /// The budget is spent.
    Paused,
    /// The solver has given up.
    Overwhelmed,
}

#[derive(Clone)]
pub(super) struct Tree {
    id: PropagatorId<Relaxation>,
    costs: PseudoCosts,
    /// By variable, the values of the best solution if there is one, and of the last linear program at the root.
    pub best: Arc<Vec<i64>>,
    pub root: Arc<Vec<f64>>,
    /// The rounds of cuts that are left, and how many running have gained little.
    rounds: u32,
    stalls: u32,
    is_whole: bool,
    /// Its columns and its gap at the last round.
    cut_at: (usize, f64),
    /// The program's cost at the root, before any cut and before the last round.
    bounds: Option<(f64, f64)>,
    /// The work of the first solve, and that which the program had done before.
    pub first_solve: u64,
    inherited: u64,
    /// The rule of this run, and the solver's work and conflicts when it began.
    run: Option<(Rule, u64, u64)>,
    /// The runs and the work of diving, and of proving.
    pub spent: [(u64, u64); 2],
    /// The last decision, with the program's cost and the conflicts before it.
    pending: Option<(Split, usize, f64, u64)>,
    /// While the program's solution is whole: how many times it had been solved, and how far that has been followed.
    following: (u64, usize),
}

impl Tree {
    pub fn new(relaxation: Relaxation, solver: &mut Solver) -> Self {
        Self {
            costs: PseudoCosts::new(relaxation.program.ranges.len()),
            id: solver.add(relaxation),
            best: Arc::default(),
            root: Arc::default(),
            rounds: ROUNDS.1,
            stalls: 0,
            is_whole: true,
            inherited: 0,
            cut_at: (0, 0.0),
            bounds: None,
            first_solve: 0,
            run: None,
            spent: [(0, 0); 2],
            pending: None,
            following: (0, 0),
        }
    }

    /// The same for a copy of the solver, which starts at its root.
    pub fn fork(&self) -> Self {
        let costs = PseudoCosts { probing: 0, ..self.costs.clone() };
        Self {
            costs,
            rounds: ROUNDS.0,
            is_whole: false,
            stalls: 0,
            bounds: None,
            first_solve: 0,
            run: None,
            spent: [(1, 0), (0, 0)],
            pending: None,
            ..self.clone()
        }
    }

    pub fn is_cutting(&self) -> bool {
        self.rounds > 0
    }

    pub fn relaxation<'s>(&self, solver: &'s mut Solver) -> &'s mut Relaxation {
        solver.propagator(self.id).0
    }

    /// Goes back to the root, to look for solutions that cost less than this one.
    pub fn improve_on(&mut self, best: &Arc<Vec<i64>>, cost: i64, solver: &mut Solver) {
        let wanted = self.relaxation(solver).cost.at_most(cost - 1);
        solver.clause(&[wanted]);
        self.best = Arc::clone(best);
        self.end_run(solver);
    }

    /// Makes the bounds hold at the root, but for those that the earlier ones rule out.
    pub fn confine(&mut self, bounds: &[Bound], solver: &mut Solver) {
        self.relaxation(solver).is_held = true;
        for &bound in bounds {
            if solver.restart(u64::MAX) == Status::Stable && solver.trail().is_open(bound) {
                solver.clause(&[bound]);
            }
        }
        self.relaxation(solver).is_held = false;
        self.inherited = self.relaxation(solver).program.work();
    }

    pub fn step(&mut self, solver: &mut Solver, budget: u64) -> Outcome {
        let end = solver.work().saturating_add(budget);
        while solver.work() < end {
            let left = end - solver.work();
            match if self.run.is_none() { solver.restart(left) } else { solver.propagate(left) } {
                Status::Stable => {}
                Status::Refuted => return Outcome::Exhausted,
                Status::Paused => break,
                Status::Overwhelmed => return Outcome::Overwhelmed,
            }
            self.learn_cost(solver);
            let relaxation = self.relaxation(solver);
            if !relaxation.is_solved || relaxation.unpaid() > 1_000 {
                solver.wake(self.id);
                continue;
            }
            if self.first_solve == 0 {
                self.first_solve = 1 + relaxation.program.work() - self.inherited;
            }
            match self.run {
                // One dive comes before the cuts, unless there is a solution already.
                None if self.rounds > 0 && (self.spent[0].0 > 0 || !self.best.is_empty()) => self.cut(solver),
                None => self.begin_run(solver),
                Some((rule, _, conflicts)) if solver.conflicts() >= conflicts + self.patience(rule) => {
                    self.end_run(solver)
                }
                Some((rule, ..)) => {
                    let Some(decision) = self.branch(rule, solver).or_else(|| self.follow(solver)) else {
                        return Outcome::Found;
                    };
                    solver.decide(decision);
                }
            }
        }
        Outcome::Paused
    }

    /// Adds a round of cuts at the root.
    fn cut(&mut self, solver: &mut Solver) {
        let (relaxation, trail) = solver.propagator(self.id);
        let (headroom, program) = (relaxation.headroom(trail), &mut relaxation.program);
        let (first, last) = self
            .bounds
            .replace((self.bounds.map_or(program.cost, |bounds| bounds.0), program.cost))
            .unwrap_or((program.cost, f64::MIN));
        self.root = Arc::new(program.values.clone());
        let has_gained = program.cost - last > STALL.1 * (program.cost - first + headroom);
        self.stalls = if has_gained { 0 } else { self.stalls + 1 };
        let is_worthwhile = program.cost - first >= WORTHWHILE * headroom;
        self.rounds = if self.stalls < STALL.0 << u32::from(is_worthwhile) { self.rounds - 1 } else { 0 };
        if self.rounds > 0 {
            let budget =
                (self.first_solve / 6).clamp(if self.is_whole { CUTTING.1 } else { CUTTING.0 }, CUTTING.2);
            cuts::separate(program, &relaxation.cliques, self.rounds as usize, budget);
        } else if !is_worthwhile {
            program.drop_heavy_cuts();
        }
        program.retire_idle();
        self.cut_at = (program.variables.len(), headroom);
        relaxation.is_solved = false;
    }

    fn patience(&self, rule: Rule) -> u64 {
        if rule == Rule::Prove { CONFLICTS.1 << self.spent[1].0.min(8) } else { CONFLICTS.0 }
    }

    fn begin_run(&mut self, solver: &mut Solver) {
        let [diving, proving] = self.spent;
        let (relaxation, trail) = solver.propagator(self.id);
        let (program, headroom) = (&relaxation.program, relaxation.headroom(trail));
        // Fixed variables make for stronger cuts, and in a narrower gap small gains count.
        if self.is_whole && (program.variables.len() < self.cut_at.0 || 3.0 * headroom < self.cut_at.1) {
            (self.rounds, self.stalls) = (self.rounds.max(ROUNDS.2), 0);
        }
        self.root = Arc::new(program.values.clone());
        let is_diving = diving.0 < DIVES.len() as u64 || PROVING * diving.1 < proving.1;
        let rule = if is_diving { DIVES[diving.0 as usize % DIVES.len()] } else { Rule::Prove };
        self.run = Some((rule, solver.work(), solver.conflicts()));
    }

    pub fn end_run(&mut self, solver: &Solver) {
        if let Some((rule, start, _)) = self.run.take() {
            let (runs, work) = &mut self.spent[usize::from(rule == Rule::Prove)];
            (*runs, *work) = (*runs + 1, *work + solver.work() - start);
        }
        self.pending = None;
    }

    fn learn_cost(&mut self, solver: &mut Solver) {
        let conflicts = solver.conflicts();
        let (relaxation, trail) = solver.propagator(self.id);
        if let Some((split, side, cost, before)) =
            self.pending.take_if(|pending| relaxation.is_solved || pending.3 < conflicts)
        {
            let gain = relaxation.program.cost - cost;
            self.costs.record(
                &split,
                side,
                if before < conflicts { gain + relaxation.headroom(trail) } else { gain },
            );
        }
    }

    /// `None` if the program's solution is whole.
    fn branch(&mut self, rule: Rule, solver: &mut Solver) -> Option<Bound> {
        let (relaxation, trail) = solver.propagator(self.id);
        if self.following.0 == relaxation.solves {
            return None;
        }
        let splits = Split::all(relaxation, trail);
        relaxation.program.ticks += 2 * relaxation.program.variables.len() as u64 + 30 * splits.len() as u64;
        let (cost, mean_solve) = (
            relaxation.program.cost,
            relaxation.program.simplex.work() / (1 + relaxation.program.simplex.iterations()),
        );
        let (split, side) = if rule == Rule::Prove {
            let splits =
                splits.into_iter().map(|split| (split, solver.activity(split.sides[0].of))).collect_vec();
            let proving = self.spent[1].1 + self.run.map_or(0, |run| solver.work() - run.1);
            let probe =
                (2 * self.costs.probing <= proving + 10 * self.first_solve).then_some(10 + 20 * mean_solve);
            let (relaxation, trail) = solver.propagator(self.id);
            self.costs.choose(&splits, probe, relaxation, trail)?
        } else {
            self.costs.dive(rule, &splits, &self.best)?
        };
        self.pending = Some((split, side, cost, solver.conflicts()));
        Some(split.sides[side])
    }

    /// Gives the variables their values in the program's solution, those above their least first, and then the others any.
    fn follow(&mut self, solver: &mut Solver) -> Option<Bound> {
        let (relaxation, trail) = solver.propagator(self.id);
        let program = &mut relaxation.program;
        if self.following.0 != relaxation.solves {
            self.following = (relaxation.solves, 0);
        }
        let count = program.variables.len();
        while self.following.1 < 2 * count {
            let variable = program.variables[self.following.1 % count];
            let (of, value) = (Signed::positive(variable), program.values[variable].round() as i64);
            let value = value.clamp(trail.lower(of), trail.upper(of));
            let side = if self.following.1 < count { of.at_least(value) } else { of.at_most(value) };
            self.following.1 += 1;
            program.ticks += 5;
            if trail.is_open(side) {
                return Some(side);
            }
        }
        solver.next_decision()
    }
}
