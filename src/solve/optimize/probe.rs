//! Questions of the form "is there a solution that costs at most this?", each with a budget.

use super::{Context, Outcome};
use crate::error::Result;
use crate::solve::engine::Engine;
use crate::solve::tuning::{MOST_CONFLICTS, PROBE_CONFLICTS};

/// Aims below the best solution: further after each success, and nearer after each failure.
pub(super) struct Descent {
    /// `None` for a part of the first gap.
    stride: Option<i64>,
    conflicts: u32,
}

/// Aims above the bound, likewise.
#[derive(Default)]
pub(super) struct Ascent {
    stride: i64,
    failures: u32,
}

impl Descent {
    pub fn bold() -> Self {
        Self { stride: None, conflicts: PROBE_CONFLICTS }
    }

    /// It never aims much further than it has come, which is what a solver with no budgets can afford.
    pub fn cautious() -> Self {
        Self { stride: Some(1), ..Self::bold() }
    }

    pub fn step(&mut self, engine: &mut dyn Engine, context: &mut Context<'_>) -> Result<()> {
        context.demand_better(engine)?;
        let best = context.ceiling.saturating_add(1);
        let gap = if best == i64::MAX { 0 } else { best - context.scoreboard.bound() };
        let stride = self.stride.unwrap_or(gap / 4).min(gap / 2);
        let outcome = match stride {
            ..=1 => context.ask(engine, &[], self.conflicts)?,
            _ => probe(engine, context, best - stride, PROBE_CONFLICTS)?,
        };
        match outcome {
            _ if gap == 0 && outcome == Outcome::Found => {}
            Outcome::Found => self.stride = Some(stride.max(1).saturating_mul(2)),
            Outcome::Undecided if stride <= 1 => self.conflicts = MOST_CONFLICTS.min(2 * self.conflicts),
            Outcome::Undecided => self.stride = Some(stride / 4),
            Outcome::Refuted => self.stride = Some(stride / 2),
        }
        Ok(())
    }
}

impl Ascent {
    pub fn step(&mut self, engine: &mut dyn Engine, context: &mut Context<'_>) -> Result<()> {
        context.demand_better(engine)?;
        let bound = context.scoreboard.bound();
        let target = bound + self.stride.min(context.ceiling.saturating_sub(bound) / 2).max(0);
        match probe(engine, context, target, MOST_CONFLICTS.min(PROBE_CONFLICTS << self.failures.min(8)))? {
            Outcome::Refuted => self.stride = 2 * (target - bound) + 1,
            Outcome::Undecided if target == bound => self.failures += 1,
            Outcome::Undecided | Outcome::Found => self.stride = (target - bound) / 4,
        }
        Ok(())
    }
}

fn probe(engine: &mut dyn Engine, context: &mut Context<'_>, target: i64, conflicts: u32) -> Result<Outcome> {
    let when = engine.fresh()?;
    engine.limit_cost(target, Some(when))?;
    let outcome = context.ask(engine, &[when], conflicts)?;
    if outcome == Outcome::Refuted {
        context.raise(target + 1);
    }
    engine.require(!when).map(|()| outcome)
}
