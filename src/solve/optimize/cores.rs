//! Lower bounds from unsatisfiable cores: the OLL algorithm of Morgado, Dodaro and Marques-Silva (2014), on unary
//! numbers, with stratification and hardening (Ansótegui, Bonet, Gabàs and Levy, 2012) and with new sums put off
//! while there are other cores (Berg and Järvisalo, 2017).

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Context, Outcome, Sat};
use crate::encode::{Ladder, Node};
use crate::error::Result;
use crate::model::{Bit, Lit};
use crate::solve::engine::Engine;
use crate::solve::tuning::{MOST_CONFLICTS, PATIENCE, PROBE_CONFLICTS, SHRINK_CONFLICTS};

/// The cost of any solution is `floor`, plus what the penalties and the pending cores add.
pub(super) struct Cores {
    floor: i64,
    penalties: Vec<Penalty>,
    /// Literals of which one is true and paid for. Each further one costs the weight.
    pending: Vec<(i64, Vec<Lit>)>,
    /// Only the penalties of at least this weight are assumed away.
    stratum: i64,
    conflicts: u32,
    /// The work that went into finding cores, less what went into shrinking them.
    credit: i64,
}

/// A number that costs `weight` if it reaches `level`, and `unit` for each step beyond.
struct Penalty {
    node: Node,
    unit: i64,
    level: i64,
    weight: i64,
    is_reached: Lit,
}

impl Cores {
    pub fn new(sat: &mut Sat) -> Result<Self> {
        let (floor, nodes) = sat.cost.penalties(&mut sat.lowering, &mut *sat.solver)?;
        let (penalties, pending) = (Vec::new(), Vec::new());
        let mut cores = Self {
            floor,
            penalties,
            pending,
            stratum: i64::MAX,
            conflicts: PROBE_CONFLICTS,
            credit: PATIENCE as i64,
        };
        for (unit, node) in nodes {
            cores.penalize(sat, node, unit, sat.lowering.sums.least(node))?;
        }
        cores.lower_stratum();
        Ok(cores)
    }

    pub fn floor(&self) -> i64 {
        self.floor
    }

    pub fn step(&mut self, sat: &mut Sat, context: &mut Context<'_>) -> Result<()> {
        self.harden(sat, context)?;
        let heavy = self.penalties.iter().filter(|penalty| penalty.weight >= self.stratum);
        let assumptions =
            heavy.sorted_by_key(|penalty| -penalty.weight).map(|penalty| !penalty.is_reached).collect_vec();
        let before = sat.solver.work();
        // Below a good solution, even a few assumptions are hard to meet. More of them make easier cores.
        let is_all = self.pending.is_empty() && assumptions.len() == self.penalties.len();
        match context.ask(sat, &assumptions, if is_all { self.conflicts } else { self.conflicts / 4 })? {
            Outcome::Refuted if context.is_done() => {}
            Outcome::Refuted => {
                self.credit += (sat.solver.work() - before) as i64;
                let core = self.shrink(sat, context)?;
                self.pay(sat, &core)?;
                context.raise(self.floor);
            }
            Outcome::Undecided if is_all => self.conflicts = MOST_CONFLICTS.min(2 * self.conflicts),
            _ if self.pending.is_empty() => self.lower_stratum(),
            _ => self.relax(sat)?,
        }
        Ok(())
    }

    /// Charges for `node` going above `paid`.
    fn penalize(&mut self, sat: &mut Sat, node: Node, unit: i64, paid: i64) -> Result<()> {
        if let Some(level) = sat.lowering.sums.above(node, paid)
            && let Bit::Lit(is_reached) = sat.lowering.sums.at_least(&mut *sat.solver, 1, node, level)?
        {
            self.penalties.push(Penalty { node, unit, level, weight: unit * (level - paid), is_reached });
        }
        Ok(())
    }

    fn lower_stratum(&mut self) {
        let lighter =
            self.penalties.iter().map(|penalty| penalty.weight).filter(|&weight| weight < self.stratum);
        self.stratum = lighter.max().map_or(1, |weight| weight / 2 + 1);
    }

    /// A penalty that alone would cost as much as the best solution is ruled out.
    fn harden(&mut self, sat: &mut Sat, context: &Context<'_>) -> Result<()> {
        let Some(best) = context.scoreboard.best_cost() else { return Ok(()) };
        let mut too_heavy = self.penalties.extract_if(.., |penalty| self.floor + penalty.weight >= best);
        too_heavy.try_for_each(|penalty| sat.require(!penalty.is_reached))
    }

    /// Drops literals from the solver's core while that costs no more than finding cores does.
    fn shrink(&mut self, sat: &mut Sat, context: &mut Context<'_>) -> Result<Vec<Lit>> {
        let (mut core, mut needed) = (sat.core().to_vec(), 0);
        while core.len() > 1 && needed < core.len() && self.credit > 0 && !context.is_done() {
            // The lightest are last, and the first to go.
            let (position, before) = (core.len() - 1 - needed, sat.solver.work());
            let rest = [&core[..position], &core[position + 1..]].concat();
            if context.ask(sat, &rest, SHRINK_CONFLICTS)? == Outcome::Refuted {
                needed = core[position + 1..].iter().filter(|lit| sat.core().contains(lit)).count();
                core = sat.core().to_vec();
            } else {
                needed += 1;
            }
            self.credit -= (sat.solver.work() - before) as i64 / 2;
        }
        Ok(core)
    }

    /// One penalty of `core` is reached, so the least of their weights is owed in any case.
    fn pay(&mut self, sat: &mut Sat, core: &[Lit]) -> Result<()> {
        // Two penalties may share a literal. One is enough for the core.
        let mut unmatched: FxHashSet<Lit> = core.iter().map(|&lit| !lit).collect();
        let is_member =
            |penalty: &Penalty| penalty.weight >= self.stratum && unmatched.remove(&penalty.is_reached);
        let members = self.penalties.iter().positions(is_member).collect_vec();
        let Some(weight) = members.iter().map(|&member| self.penalties[member].weight).min() else {
            return Ok(());
        };
        self.floor += weight;
        let lits = members.iter().map(|&member| self.penalties[member].is_reached).collect_vec();
        sat.solver.add(&lits)?;
        self.pending.extend((lits.len() > 1).then_some((weight, lits)));
        members.iter().for_each(|&member| self.penalties[member].weight -= weight);
        let spent = self.penalties.extract_if(.., |penalty| penalty.weight == 0).collect_vec();
        spent
            .into_iter()
            .try_for_each(|penalty| self.penalize(sat, penalty.node, penalty.unit, penalty.level))
    }

    /// Counts the true literals of each pending core, and charges for all but the first.
    fn relax(&mut self, sat: &mut Sat) -> Result<()> {
        for (weight, lits) in std::mem::take(&mut self.pending) {
            let sums = &mut sat.lowering.sums;
            let addends =
                lits.into_iter().map(|lit| sums.addend(Ladder::of_literal(lit, 0, 1))).collect_vec();
            if let Some(count) = addends.into_iter().tree_reduce(|a, b| sums.join([a, b])) {
                self.penalize(sat, count, weight, 1)?;
            }
        }
        Ok(())
    }
}
