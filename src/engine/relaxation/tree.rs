//! A search that the linear program steers: rounds of cuts at the root, and then dives and proofs in turns.

use std::sync::Arc;

use itertools::Itertools;
use lcg::{Bound, PropagatorId, Signed, Solver, Status};

use super::branching::{PseudoCosts, Rule, Split};
use super::cuts;
use super::propagator::Relaxation;

const DIVES: [Rule; 3] = [Rule::Up, Rule::Near, Rule::Cheap];
/// The conflicts after which a dive ends, and the first run of proving.
const CONFLICTS: (u64, u64) = (10, 100);
/// Proving gets this many times the work of diving.
const PROVING: u64 = 4;
/// Cutting stops after so many rounds running that each add less than this part to what all have gained.
const STALL: (u32, f64) = (3, 0.01);
/// A round of cuts may take this much work, or as much as the first solve did.
const CUTTING: u64 = 3_000;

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
    pub rounds: u32,
    stalls: u32,
    /// The program's cost at the root, before any cut and before the last round.
    bounds: Option<(f64, f64)>,
    pub first_solve: u64,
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
            rounds: 100,
            stalls: 0,
            bounds: None,
            first_solve: 0,
            run: None,
            spent: [(0, 0); 2],
            pending: None,
            following: (0, 0),
        }
    }

    /// The same for a copy of the solver, which starts at its root.
    pub fn fork(&self, rounds: u32) -> Self {
        let costs = PseudoCosts { probing: 0, ..self.costs.clone() };
        Self {
            costs,
            rounds,
            stalls: 0,
            bounds: None,
            first_solve: 0,
            run: None,
            spent: [(1, 0), (0, 0)],
            pending: None,
            ..self.clone()
        }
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
    pub fn confine(&self, bounds: &[Bound], solver: &mut Solver) {
        self.relaxation(solver).is_held = true;
        for &bound in bounds {
            if solver.restart(u64::MAX) == Status::Stable && solver.trail().is_open(bound) {
                solver.clause(&[bound]);
            }
        }
        self.relaxation(solver).is_held = false;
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
            match self.run {
                // One dive comes before the cuts, for an early solution.
                None if self.rounds > 0 && self.spent[0].0 > 0 => self.cut(solver),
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
        let relaxation = self.relaxation(solver);
        let cost = relaxation.program.cost;
        let (first, last) = *self.bounds.get_or_insert((cost, f64::MIN));
        self.stalls = if cost - last > STALL.1 * (cost - first) + 1e-7 * cost.abs() + 1e-6 {
            0
        } else {
            self.stalls + 1
        };
        self.bounds = Some((first, cost));
        let has_cut = self.stalls < STALL.0
            && cuts::separate(&mut relaxation.program, &relaxation.cliques, CUTTING.max(self.first_solve));
        self.rounds = if has_cut { self.rounds - 1 } else { 0 };
        relaxation.program.retire_idle();
        relaxation.is_solved = false;
    }

    fn patience(&self, rule: Rule) -> u64 {
        if rule == Rule::Prove { CONFLICTS.1 * (1 + self.spent[1].0) } else { CONFLICTS.0 }
    }

    fn begin_run(&mut self, solver: &mut Solver) {
        let [diving, proving] = self.spent;
        let program = &self.relaxation(solver).program;
        self.root = Arc::new(program.values.clone());
        if diving.0 == 0 {
            self.first_solve = program.work();
        }
        let is_diving = diving.0 < DIVES.len() as u64 || PROVING * diving.1 < proving.1;
        let rule = if is_diving { DIVES[diving.0 as usize % DIVES.len()] } else { Rule::Prove };
        self.run = Some((rule, solver.work(), solver.conflicts()));
    }

    fn end_run(&mut self, solver: &Solver) {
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
