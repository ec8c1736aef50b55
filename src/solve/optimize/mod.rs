//! Optimisation from both sides: better solutions from above, and proofs from below.

mod cores;
mod probe;
mod reencode;
mod schedule;
#[cfg(test)]
mod tests;
mod worker;

use super::engine::Engine;
use super::scoreboard::Scoreboard;
use super::tuning::{CORE_ADDENDS, CORES_LEAD, PROBE_CONFLICTS};
use super::{Options, Strategy};
use crate::backend::{Reply, Resumable};
use crate::encode::Tuning;
use crate::error::Result;
use crate::model::Lit;
use cores::Cores;
use probe::{Ascent, Descent};
use schedule::Schedule;
pub(super) use worker::sat;

type Sat = super::sat::Sat<Resumable>;

/// What a strategy works with.
struct Context<'c> {
    scoreboard: Scoreboard<'c>,
    /// The engine allows no solution that costs more than this.
    ceiling: i64,
    /// Whether a solution or a bound of its own has been news since this was last cleared.
    has_gained: bool,
    has_given_up: bool,
}

/// How a question ended, once the scoreboard knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Found,
    Refuted,
    Undecided,
}

impl<'c> Context<'c> {
    fn new(scoreboard: Scoreboard<'c>, engine: &dyn Engine) -> Self {
        scoreboard.raise(engine.least_cost());
        Self { scoreboard, ceiling: i64::MAX, has_gained: false, has_given_up: false }
    }

    fn is_done(&self) -> bool {
        self.has_given_up || self.scoreboard.is_closed()
    }

    fn ask(&mut self, engine: &mut dyn Engine, assumptions: &[Lit], conflicts: u32) -> Result<Outcome> {
        Ok(match engine.solve_within(assumptions, Some(conflicts))? {
            Some(Reply::Solved(assignment)) => {
                self.has_gained |= self.scoreboard.offer(assignment)?;
                Outcome::Found
            }
            Some(Reply::Infeasible) => {
                if engine.core().is_empty() {
                    self.scoreboard.exhaust();
                }
                Outcome::Refuted
            }
            Some(Reply::GaveUp(why, _)) => {
                self.scoreboard.give_up(why);
                self.has_given_up = true;
                Outcome::Undecided
            }
            None => Outcome::Undecided,
        })
    }

    fn raise(&mut self, bound: i64) {
        self.has_gained |= self.scoreboard.raise(bound);
    }

    /// Rules out all but better solutions. As a fact, rather than an assumption, that lets the solver simplify.
    fn demand_better(&mut self, engine: &mut dyn Engine) -> Result<()> {
        match self.scoreboard.best_cost() {
            Some(best) if best <= self.ceiling => self.ceiling = best - 1,
            _ => return Ok(()),
        }
        engine.limit_cost(self.ceiling, None)
    }
}

/// For a solver that keeps no budgets: asks for ever better solutions until there is none.
pub(super) fn descend(scoreboard: &Scoreboard<'_>, engine: &mut dyn Engine, options: &Options) -> Result<()> {
    let (mut context, mut descent) = (Context::new(scoreboard.clone(), engine), Descent::cautious());
    while !context.is_done() {
        options.control.proceed()?;
        descent.step(engine, &mut context)?;
    }
    Ok(())
}

/// One solver serves every strategy, so each gains from what the others have learned.
struct Search<'c> {
    engine: Sat,
    context: Context<'c>,
    schedule: Schedule,
    descent: Descent,
    ascent: Ascent,
    cores: Option<Cores>,
    /// The bound before any search.
    first_bound: i64,
    /// Those that it was allowed, where there is no objective.
    conflicts: u32,
}

impl<'c> Search<'c> {
    fn new(engine: Sat, scoreboard: Scoreboard<'c>, options: &Options) -> Self {
        let is_second = options.encoding.tuning == Tuning::Compact;
        Self {
            context: Context::new(scoreboard, &engine),
            schedule: Schedule::new(engine.cost.addends() >= CORE_ADDENDS, is_second, options.strategy),
            descent: Descent::bold(),
            ascent: Ascent::default(),
            cores: None,
            first_bound: engine.least_cost(),
            conflicts: 0,
            engine,
        }
    }

    /// Returns the work that it took.
    fn turn(&mut self, budget: u64) -> Result<u64> {
        let before = self.engine.solver.work();
        while !self.context.is_done() && self.engine.solver.work() - before < budget {
            if self.context.scoreboard.model().objective().is_some() {
                self.step()?;
                continue;
            }
            // CaDiCaL starts its cycles of modes and phases afresh at each call, so the calls grow.
            let more = (self.conflicts / 3).max(PROBE_CONFLICTS / 4);
            self.conflicts = self.conflicts.saturating_add(more);
            self.context.ask(&mut self.engine, &[], more)?;
        }
        Ok(self.engine.solver.work() - before)
    }

    /// Gives one strategy a turn.
    fn step(&mut self) -> Result<()> {
        let (best, strategy) = (self.context.scoreboard.best_cost(), self.schedule.next());
        let (before, earlier_floor) = (self.engine.solver.work(), self.floor());
        self.apply(strategy)?;
        let floor = self.floor();
        let cores_lead = best.is_some_and(|best| (floor - self.first_bound) / CORES_LEAD >= best - floor);
        // Cores must pass the bound of another worker before they can be news.
        let has_gained = std::mem::take(&mut self.context.has_gained) || floor > earlier_floor;
        self.schedule.charge(strategy, self.engine.solver.work() - before, has_gained, cores_lead);
        Ok(())
    }

    fn floor(&self) -> i64 {
        self.cores.as_ref().map_or(self.first_bound, Cores::floor)
    }

    fn apply(&mut self, strategy: Strategy) -> Result<()> {
        let (engine, context) = (&mut self.engine, &mut self.context);
        match strategy {
            Strategy::Descent => self.descent.step(engine, context),
            Strategy::Cores => match &mut self.cores {
                Some(cores) => cores.step(engine, context),
                empty => empty.insert(Cores::new(engine)?).step(engine, context),
            },
            Strategy::Ascent => self.ascent.step(engine, context),
        }
    }
}
