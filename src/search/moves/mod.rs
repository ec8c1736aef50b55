//! Local search on a model, with its global constraints whole. `docs/local-search.md` describes the methods.
//!
//! The model becomes a [`graph`] in which few variables are free and the rest are computed. Each method proposes
//! values in its own way, and only the graph says whether they are a solution and what it costs.

mod chain;
mod domain;
mod faults;
mod formula;
mod graph;
mod infer;
mod parts;
mod routes;
mod schedule;
mod stage;
#[cfg(test)]
mod tests;
mod thermostat;
mod violation;
mod wiring;

use crate::control::Control;
use crate::error::Result;
use crate::model::{Assignment, Constraint, Global, Model, Operand, Relation};
use parts::Parts;
use stage::Stage;

type Rng = rand_xoshiro::Xoshiro256PlusPlus;

const WORK_BETWEEN_POLLS: u64 = 1000;
/// For how long a search seeks a solution of its own.
const WORK_ALONE: u64 = 100_000;

/// Weighted violations that differ by less are the same but for rounding.
const NOISE: f64 = 1e-9;
/// What a graph takes for each mention of a variable, while it is built.
const BYTES_PER_MENTION: u64 = 150;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moves {
    /// For a circuit, or routes from a depot.
    Routes,
    /// For tasks that share resources.
    Schedule,
    /// For tasks that each take one machine.
    Shop,
    /// For any model.
    Violation,
}

/// A way to go from values to values.
trait Method: Send {
    /// Does a little work, and tells whether more is of any use.
    fn advance(&mut self, stage: &mut Stage) -> bool;

    /// Goes on from the values that the graph now has.
    fn adopt(&mut self, stage: &mut Stage);
}

pub(crate) struct LocalSearch {
    stage: Stage,
    method: Box<dyn Method>,
    /// The numbers of the model's own Booleans and integers.
    sizes: (usize, usize),
    work: u64,
    is_spent: bool,
}

impl Moves {
    /// Those for a structure come first, as they answer soonest where they apply.
    pub const ALL: [Self; 4] = [Self::Routes, Self::Schedule, Self::Shop, Self::Violation];

    pub fn name(self) -> &'static str {
        match self {
            Self::Routes => "ruin-and-recreate",
            Self::Schedule => "serial-scheduling",
            Self::Shop => "critical-path",
            Self::Violation => "violation-search",
        }
    }

    /// Those whose structure `model` may have, as one quick pass tells.
    pub fn suiting(model: &Model) -> Result<Vec<Self>> {
        let [mut has_tour, mut has_tasks, mut has_lags, mut has_choices] = [false; 4];
        model.replay(&mut |_, constraint| {
            match constraint {
                Constraint::Global(Global::Circuit(_) | Global::Routes(_)) => has_tour = true,
                Constraint::Global(Global::Cumulative(_) | Global::Disjunctive(_)) => has_tasks = true,
                Constraint::Count { relation: Relation::Exactly, bound: 1, .. }
                | Constraint::Linear { relation: Relation::Exactly, bound: 1, when: None, .. } => {
                    has_choices = true
                }
                Constraint::Linear { terms: [_, (_, Operand::Int(_))], when: Some(_), .. }
                | Constraint::Linear { terms: [_, _, (_, Operand::Int(_))], when: None, .. } => {
                    has_lags = true
                }
                _ => {}
            }
            Ok(())
        })?;
        let suit = [has_tour || has_lags && has_choices, has_tasks || has_lags, has_tasks, true];
        Ok(Self::ALL.into_iter().zip(suit).filter_map(|(moves, suits)| suits.then_some(moves)).collect())
    }
}

impl LocalSearch {
    /// `None` if these moves do not suit the model.
    pub fn new(moves: Moves, model: &Model, seed: u64, control: &Control) -> Result<Option<Self>> {
        if !Moves::suiting(model)?.contains(&moves) {
            return Ok(None);
        }
        control.require_memory(BYTES_PER_MENTION * model.mentions()?, "local search")?;
        let Some(parts) = Parts::of(model, control)? else { return Ok(None) };
        let started = match moves {
            Moves::Routes => routes::start(model, &parts, seed, control)?,
            Moves::Schedule | Moves::Shop => schedule::start(&parts, moves == Moves::Shop, seed, control)?,
            Moves::Violation => Some(violation::start(&parts, seed, control)?),
        };
        let sizes = (model.variables.booleans() as usize, model.variables.integers() as usize);
        Ok(started.map(|(stage, method)| Self { stage, method, sizes, work: 0, is_spent: false }))
    }

    /// Starts from values that may be partial, or no solution, and mends them.
    pub fn hint(&mut self, values: Vec<(Operand, i64)>) {
        if !values.is_empty() {
            self.stage.graph.load(values);
            self.stage.record();
            self.method.adopt(&mut self.stage);
        }
    }

    /// Whether it has use for a solution of this cost. It first tries for one of its own, which may be a hint mended.
    pub fn would_learn(&self, cost: i64) -> bool {
        self.stage.best.map_or(self.work > WORK_ALONE, |best| cost < best)
    }

    /// Takes note of a solution from elsewhere, whose `cost` is now the one to beat.
    pub fn learn(&mut self, cost: i64, solution: &Assignment) {
        let is_first = self.stage.best.is_none();
        (self.stage.best, self.stage.rival) = (Some(cost), Some(solution.clone()));
        if is_first {
            self.stage.return_to_best();
            self.method.adopt(&mut self.stage);
        }
    }

    /// Works until `budget` is spent, `control` is due or there is a first solution. It gives the work that it did, and
    /// the best solution if that is new.
    pub fn run(&mut self, budget: u64, control: &Control) -> (u64, Option<Assignment>) {
        let Self { stage, method, is_spent, .. } = self;
        let (mut work, mut next_poll, had_none) = (0, 0, stage.best.is_none() || stage.is_news);
        while work < budget && !*is_spent && !(had_none && stage.is_news) {
            if work >= next_poll {
                if control.is_due() {
                    break;
                }
                next_poll = work + WORK_BETWEEN_POLLS;
            }
            *is_spent = !method.advance(stage);
            stage.graph.state.visits += 5;
            work += stage.graph.take_work();
        }
        let found = std::mem::take(&mut stage.is_news).then(|| {
            let mut solution = stage.graph.kept();
            solution.booleans.truncate(self.sizes.0);
            solution.integers.truncate(self.sizes.1);
            solution
        });
        work += stage.graph.take_work();
        self.work += work;
        (work, found)
    }

    /// Whether it has found that it is of no use here.
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }
}
