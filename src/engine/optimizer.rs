//! Solves or optimises a model in steps of counted work: better solutions from above, and cores from below.

use super::cores::Cores;
use super::descent::Descent;
use super::{Answer, Lowering};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Assignment, Model};

/// A turn takes at least this much work, and this part of all the work so far.
const TURN: (u64, u64) = (20_000, 25);
/// The work that branch and bound gets for each unit that cores get: while those are closing the gap, and else.
const DESCENT_SHARE: (u64, u64) = (1, 6);

/// Whether it works on both sides of the gap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Focus {
    Both,
    Solutions,
}

#[derive(Clone)]
pub(crate) struct Optimizer {
    pub lowering: Lowering,
    focus: Focus,
    /// The cost of the best solution that it knows.
    best: Option<i64>,
    is_exhausted: bool,
    descent: Descent,
    cores: Option<Cores>,
    /// The turn that is going on: whether it is that of the cores, the work at its end, and the bound at its start.
    turn: (bool, u64, i64),
    /// The bound before any core.
    first_bound: i64,
}

impl Optimizer {
    /// A model with no objective has solutions that cost 0.
    pub fn new(model: &Model, focus: Focus, seed: u64, control: &Control) -> Result<Self> {
        Ok(Self {
            lowering: Lowering::seeded(model, seed, control)?,
            focus,
            best: None,
            is_exhausted: false,
            descent: Descent::default(),
            cores: None,
            turn: (false, 0, 0),
            first_bound: 0,
        })
    }

    /// All its work so far, loading included.
    pub fn work(&self) -> u64 {
        self.lowering.solver.work()
    }

    /// No solution that is better than the best costs less. It is `i64::MAX` if there is none.
    pub fn bound(&self) -> i64 {
        let Lowering { solver, cost, .. } = &self.lowering;
        if self.is_exhausted { i64::MAX } else { solver.trail().root(cost.of) + cost.offset }
    }

    /// Hears of a solution from elsewhere. If that is the best, it searches near it for better ones.
    pub fn adopt(&mut self, cost: i64, solution: &Assignment) {
        if self.best.is_none_or(|best| cost < best) {
            self.lowering.guide(solution);
            self.demand_below(cost);
            self.descent.aim(self.lowering.cost, &self.lowering.solver);
        }
    }

    /// From now on it seeks only solutions that cost less.
    pub fn demand_below(&mut self, cost: i64) {
        if self.best.replace(cost).is_none() {
            self.lowering.dive_for_cost();
        }
        self.lowering.solver.clause(&[self.lowering.cost.at_most(cost - 1)]);
    }

    /// Works for about `budget`, and returns the best solution that it found meanwhile. It returns at once with the
    /// first of all, and with what it has when it is stopped.
    pub fn step(&mut self, budget: u64) -> Result<Option<Assignment>> {
        let (end, mut found) = (self.work().saturating_add(budget), None);
        let is_first = self.best.is_none();
        while !self.is_exhausted && self.work() < end && !(is_first && found.is_some()) {
            match self.lowering.control.proceed().and_then(|()| self.advance()) {
                Ok(solution) => found = solution.or(found),
                Err(_) if found.is_some() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(found)
    }

    fn advance(&mut self) -> Result<Option<Assignment>> {
        if self.best.is_some() && self.work() >= self.turn.1 {
            self.next_turn();
        }
        let (solver, mut cores) = (&mut self.lowering.solver, self.cores.as_mut().filter(|_| self.turn.0));
        let before = solver.work();
        let answer =
            cores.as_mut().map_or(&mut self.descent.question, |cores| &mut cores.question).pursue(solver)?;
        cores.into_iter().for_each(|cores| cores.charge(solver.work() - before));
        let Some(answer) = answer else { return Ok(None) };
        let (mut solution, mut gain) = (None, 0);
        match &answer {
            Answer::Found => {
                let (terms, constant) = &self.lowering.cost_terms;
                let cost = constant
                    + terms.iter().map(|&(factor, of)| factor * solver.trail().lower(of)).sum::<i64>();
                solver.aim_here();
                (solution, gain) = (Some(self.lowering.decode()), self.best.map_or(0, |best| best - cost));
                self.demand_below(cost);
            }
            Answer::Refuted(core) => self.is_exhausted = core.is_empty(),
            Answer::TooHard => {}
        }
        let Lowering { solver, cost, .. } = &mut self.lowering;
        match &mut self.cores {
            Some(cores) if self.turn.0 => {
                cores.answered(answer, solver);
                self.descent.aim(*cost, solver);
            }
            _ => self.descent.answered(&answer, gain, *cost, solver),
        }
        Ok(solution)
    }

    fn next_turn(&mut self) {
        let (was_cores, _, earlier_bound) = self.turn;
        let (length, bound) = (TURN.0.max(self.work() / TURN.1), self.bound());
        let is_cores = self.focus == Focus::Both && !was_cores;
        let Lowering { solver, cost, cost_terms, .. } = &mut self.lowering;
        if is_cores && self.cores.is_none() {
            (self.cores, self.first_bound) = (Some(Cores::new(*cost, cost_terms.clone(), solver)), bound);
        }
        solver.expect_refutation(is_cores);
        let gap = self.best.map_or(i64::MAX, |best| best - bound);
        let is_closing = was_cores
            && ((bound - earlier_bound) > gap / 50 || bound - self.first_bound > 4 * gap.min(1 << 60));
        let share = match is_cores {
            true => 1,
            false if is_closing => DESCENT_SHARE.0,
            false => DESCENT_SHARE.1,
        };
        self.turn = (is_cores, self.work() + share * length, bound);
    }
}
