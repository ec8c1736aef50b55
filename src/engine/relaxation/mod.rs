//! Branch and cut within lazy clause generation: a linear relaxation bounds the cost, fixes variables and steers the
//! search. Floating point only ever chooses. `docs/relaxation.md` has the design.

mod branching;
mod cuts;
mod globals;
mod linearize;
mod neighbourhood;
mod program;
mod propagator;
mod row;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use itertools::Itertools;
use lcg::Signed;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Lowering;
use crate::control::Control;
use crate::error::Result;
use crate::model::{Assignment, Int, Model};
use linearize::Meaning;
use neighbourhood::Kind;
use tree::{Outcome, Tree};

const KINDS: [Kind; 3] = [Kind::Rounded, Kind::Induced, Kind::Connected];
/// The part of the variables that the first neighbourhood of a kind leaves free, and the most that any does.
const PARTS: (f64, f64) = (0.15, 0.7);
/// The first neighbourhoods get the work of the first solve, within these limits, and later ones more.
const NEIGHBOURHOOD: (u64, u64) = (40_000, 200_000);

/// What a step has come to.
pub(crate) enum Progress {
    Found(Assignment),
    /// There is no solution, or no better one than the last that it was told of.
    Exhausted,
    Paused,
    /// It cannot go on.
    Overwhelmed,
}

pub(crate) struct BranchAndCut {
    whole: Problem,
    /// The neighbourhood that is being searched: its kind, and the solver's work at which it is given up.
    part: Option<(Problem, usize, u64)>,
    records: [Record; KINDS.len()],
    /// What the solver's variables stand for.
    integers: Vec<Signed>,
    literals: Vec<Meaning>,
    random: Xoshiro256PlusPlus,
    /// The work on the whole problem at the last exchange.
    exchanged: u64,
}

struct Problem {
    lowering: Lowering,
    tree: Tree,
}

/// How a kind of neighbourhood has fared.
#[derive(Clone, Copy)]
struct Record {
    part: f64,
    tries: u64,
    work: u64,
    /// The tries since it last found a solution.
    failures: u64,
}

impl BranchAndCut {
    /// `None` if the model has no linear relaxation. It has only what [`Lowering`] takes.
    pub fn new(model: &Model, seed: u64, control: &Control) -> Result<Option<Self>> {
        let mut lowering = Lowering::seeded(model, seed, control)?;
        let Some((relaxation, literals)) = linearize::relax(model, &mut lowering, control)? else {
            return Ok(None);
        };
        let integers = (0..model.variables.integers()).map(|int| lowering.signed(Int(int).into())).collect();
        Ok(Some(Self {
            whole: Problem { tree: Tree::new(relaxation, &mut lowering.solver), lowering },
            part: None,
            records: [Record { part: PARTS.0, tries: 0, work: 0, failures: 0 }; KINDS.len()],
            integers,
            literals,
            exchanged: 0,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }))
    }

    pub fn work(&self) -> u64 {
        self.whole.lowering.solver.work() + self.records.iter().map(|record| record.work).sum::<u64>()
    }

    /// No solution costs less, unless it is no better than one that it was told of.
    pub fn bound(&self) -> i64 {
        let Lowering { solver, cost, .. } = &self.whole.lowering;
        solver.trail().root(cost.of) + cost.offset
    }

    /// By the solver's variable, as far as the rows have it.
    fn values(&self, best: &Assignment) -> Vec<i64> {
        let mut values = vec![0; self.whole.lowering.solver.trail().variables()];
        self.integers.iter().zip(&best.integers).for_each(|(of, &value)| values[of.variable()] = value);
        for &(literal, operand, value) in self.literals.iter().filter(|meaning| meaning.0.of.variable() > 0) {
            values[literal.of.variable()] =
                ((best.value(operand) == value) == literal.of.is_positive()).into();
        }
        values
    }

    /// From now on it looks for better solutions than this. It must be told of its own too.
    pub fn improve_on(&mut self, best: &Assignment, cost: i64) {
        let values = Arc::new(self.values(best));
        for Problem { lowering, tree } in
            [&mut self.whole].into_iter().chain(self.part.as_mut().map(|part| &mut part.0))
        {
            tree.improve_on(&values, cost - lowering.cost.offset, &mut lowering.solver);
        }
    }

    /// See [`Lowering::exchange`]. News ends a run, so it listens ever more seldom.
    pub fn exchange(&mut self, units: &mut Vec<i64>) {
        let Problem { lowering, tree } = &mut self.whole;
        if lowering.solver.work() > self.exchanged + self.exchanged / 4 {
            self.exchanged = lowering.solver.work();
            if lowering.exchange(units) {
                tree.end_run(&lowering.solver);
            }
        }
    }

    pub fn step(&mut self, budget: u64) -> Progress {
        let end = self.work().saturating_add(budget);
        while self.work() < end {
            let left = (end - self.work()).min(NEIGHBOURHOOD.0 / 2);
            let Some((Problem { lowering, tree }, kind, last)) = &mut self.part else {
                match self.whole.tree.step(&mut self.whole.lowering.solver, left) {
                    Outcome::Found => return Progress::Found(self.whole.lowering.decode()),
                    Outcome::Exhausted => return Progress::Exhausted,
                    Outcome::Overwhelmed => return Progress::Overwhelmed,
                    Outcome::Paused => self.open_neighbourhood(),
                }
                continue;
            };
            let (start, record) = (lowering.solver.work(), &mut self.records[*kind]);
            let outcome = tree.step(&mut lowering.solver, left);
            record.work += lowering.solver.work() - start;
            if outcome == Outcome::Found {
                record.failures = 0;
                return Progress::Found(lowering.decode());
            } else if outcome != Outcome::Paused || lowering.solver.work() >= *last {
                let change = 1.0 + 1.0 / (4.0 + record.tries.min(30) as f64).sqrt();
                record.part =
                    if outcome == Outcome::Exhausted { record.part * change } else { record.part / change };
                // So large a part is hardly easier than the whole.
                if record.part > PARTS.1 {
                    (record.part, record.failures) = (PARTS.1, record.failures + 10);
                }
                self.part = None;
                self.open_neighbourhood();
            }
        }
        Progress::Paused
    }

    /// Neighbourhoods get twice the work of the whole problem while they find solutions, and down to a third as they
    /// fail, or while the root is being cut.
    fn open_neighbourhood(&mut self) {
        let Problem { lowering, tree } = &mut self.whole;
        let usable = if tree.best.is_empty() { &self.records[..1] } else { &self.records[..] };
        let failures = usable.iter().map(|record| record.failures).min().unwrap_or(0);
        let spent: u64 = self.records.iter().map(|record| record.work).sum();
        let patience = if tree.is_cutting() { 30 } else { failures.min(30) };
        if tree.root.is_empty() || spent * (6 + patience) > 12 * lowering.solver.work() {
            return;
        }
        let kind =
            usable.iter().position_min_by_key(|record| record.work * (3 + record.failures)).unwrap_or(0);
        let (record, relaxation) = (&mut self.records[kind], tree.relaxation(&mut lowering.solver));
        // A solution from deep in the tree leads elsewhere than that of the root.
        let point = if record.tries % 2 == 0 { &tree.root[..] } else { &relaxation.program.values[..] };
        let fixings =
            neighbourhood::fixings(KINDS[kind], record.part, point, &tree.best, relaxation, &mut self.random);
        let copying = (relaxation.program.nonzeros() + 8 * point.len() as u64) / 20;
        (record.tries, record.failures, record.work) =
            (record.tries + 1, record.failures + 1, record.work + copying);
        let mut part = Problem { lowering: lowering.clone(), tree: tree.fork() };
        let start = lowering.solver.work();
        part.tree.confine(&fixings, &mut part.lowering.solver);
        record.work += part.lowering.solver.work() - start;
        let budget =
            tree.first_solve.clamp(NEIGHBOURHOOD.0, NEIGHBOURHOOD.1) * (2 + record.tries.isqrt()) / 2;
        self.part = Some((part, kind, start + budget));
    }
}
