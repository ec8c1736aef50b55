//! The global constraints that have propagators.

use itertools::Itertools;
use lcg::{Bound, Shifted, Signed, Task};

use super::Lowering;
use crate::error::Result;
use crate::model::global::{Circuit, Cumulative, Disjunctive, Routes};
use crate::model::{Global, IntSet, Operand, Relation, Sum};

/// In `all_different`, each value of each variable gets a Boolean while they have no more than so many values on
/// average, or no more than so many for each variable, and no more than so many in all.
const FEW_VALUES: (u64, u64, u64) = (128, 8, 4_000_000);
/// Up to so many tasks on a machine, each pair gets a Boolean for its order.
const ORDERED_TASKS: usize = 120;
/// What the solver keeps for an arc, or for a pair of tasks.
const PAIR_BYTES: u64 = 300;

impl Lowering {
    pub(super) fn global(&mut self, global: &Global) -> Result<()> {
        match global {
            Global::Circuit(circuit) => self.circuit(circuit),
            Global::Cumulative(cumulative) => self.cumulative(cumulative),
            Global::Disjunctive(disjunctive) => self.disjunctive(disjunctive),
            Global::Routes(routes) => self.routes(routes),
            _ => unreachable!("it is decomposed"),
        }
    }

    pub(super) fn all_different(&mut self, terms: &[Shifted]) -> Result<()> {
        let domains = terms.iter().map(|&term| self.values(term)).collect_vec();
        let (count, pairs) =
            (terms.len() as u64, domains.iter().map(IntSet::len).fold(0, u64::saturating_add));
        let is_narrow = pairs <= FEW_VALUES.2.min(count * FEW_VALUES.0.max(FEW_VALUES.1 * count));
        if !is_narrow || count > 3 {
            self.solver.hall_intervals(terms, is_narrow);
        }
        if is_narrow {
            let mut takers = Vec::new();
            for (&term, values) in terms.iter().zip(&domains) {
                self.control.proceed()?;
                takers.extend(values.iter().map(|value| (value, self.equals(term, value))));
            }
            takers.sort_by_key(|taker| taker.0);
            let by_value = takers.chunk_by(|a, b| a.0 == b.0);
            // With no value to spare, each must be taken.
            let relation =
                if by_value.clone().count() <= terms.len() { Relation::Exactly } else { Relation::AtMost };
            by_value.for_each(|takers| {
                self.count(&takers.iter().map(|taker| taker.1).collect_vec(), relation, 1)
            });
        }
        Ok(())
    }

    fn circuit(&mut self, &Circuit { ref successors, first, may_skip }: &Circuit<Sum>) -> Result<()> {
        let (successors, last) = (self.integers(successors)?, first + successors.len() as i64 - 1);
        let choices = successors.iter().map(|&next| self.values(next).len().min(successors.len() as u64));
        self.control.require_memory(PAIR_BYTES * choices.sum::<u64>(), "the solver")?;
        let mut arcs = Vec::new();
        for (from, &next) in (0..).zip(&successors) {
            self.control.proceed()?;
            [next.at_least(first), next.at_most(last)]
                .into_iter()
                .for_each(|side| self.solver.clause(&[side]));
            for (to, is_taken) in self.cases(next, first, last) {
                if to as u32 == from && !may_skip {
                    self.solver.clause(&[!is_taken]);
                }
                arcs.push((from, to as u32, is_taken));
            }
        }
        self.take_one(0..successors.len(), &arcs, |arc| arc.1)?;
        self.solver.circuit(successors.len(), arcs);
        Ok(())
    }

    fn routes(&mut self, &Routes { nodes, ref arcs }: &Routes<Sum>) -> Result<()> {
        let mut taken = Vec::new();
        for (from, to, arc) in arcs {
            let arc = self.integer(arc)?;
            [arc.at_least(0), arc.at_most(1)].into_iter().for_each(|side| self.solver.clause(&[side]));
            taken.push((*from as u32, *to as u32, arc.at_least(1)));
        }
        self.take_one(1..nodes, &taken, |arc| arc.0)?;
        self.take_one(1..nodes, &taken, |arc| arc.1)?;
        // Without its arcs, the depot is a node that every cycle misses.
        taken.retain(|&(from, to, _)| from != to && from.min(to) > 0);
        self.solver.circuit(nodes, taken);
        Ok(())
    }

    /// Each of the `nodes` is that `end` of exactly one arc that is taken.
    fn take_one(
        &mut self,
        nodes: std::ops::Range<usize>,
        arcs: &[(u32, u32, Bound)],
        end: fn(&(u32, u32, Bound)) -> u32,
    ) -> Result<()> {
        let mut by_node = vec![Vec::new(); nodes.end];
        arcs.iter().for_each(|arc| by_node[end(arc) as usize].push(arc.2));
        by_node.iter().skip(nodes.start).try_for_each(|arcs| {
            self.count(arcs, Relation::Exactly, 1);
            self.control.proceed()
        })
    }

    fn cumulative(&mut self, Cumulative { tasks, capacity }: &Cumulative<Sum>) -> Result<()> {
        let capacity = self.integer(capacity)?;
        let mut all = Vec::new();
        for task in tasks {
            let ((duration, lasts), (demand, needs)) =
                (self.amount(&task.duration)?, self.amount(&task.demand)?);
            let is_present = if lasts == needs { lasts } else { self.both(lasts, needs) };
            all.push(Task { start: self.integer(&task.start)?, duration, demand, is_present });
        }
        if tasks.is_empty() {
            return Ok(());
        }
        self.dives.starts.extend(all.iter().map(|task| task.start.of));
        self.solver.cumulative(&all, capacity);
        let trail = self.solver.trail();
        all.retain(|task| {
            trail.lower(task.duration) > 0 && trail.lower(task.demand) > trail.upper(capacity) / 2
        });
        if (3..=ORDERED_TASKS).contains(&all.len()) {
            self.solver.disjunctive(&all, true);
        }
        Ok(())
    }

    fn disjunctive(&mut self, Disjunctive { starts, durations, is_strict }: &Disjunctive<Sum>) -> Result<()> {
        let (mut tasks, mut has_orders) = (Vec::new(), starts.len() <= ORDERED_TASKS);
        for (start, duration) in starts.iter().zip(durations) {
            let (duration, mut is_present) =
                if *is_strict { (self.integer(duration)?, Bound::TRUE) } else { self.amount(duration)? };
            self.solver.clause(&[duration.at_least(0)]);
            if self.solver.trail().lower(duration) == 0 {
                // Only orders keep a task of no duration out of the others.
                has_orders |= is_strict;
                is_present = if *is_strict { Bound::TRUE } else { duration.at_least(1) };
            }
            tasks.push(Task { start: self.integer(start)?, duration, demand: Signed::ZERO + 1, is_present });
        }
        self.control.require_memory(
            PAIR_BYTES * if has_orders { tasks.len().pow(2) as u64 } else { 0 },
            "the solver",
        )?;
        self.dives.starts.extend(tasks.iter().map(|task| task.start.of));
        self.solver.disjunctive(&tasks, has_orders);
        Ok(())
    }

    /// A duration or a demand, and whether it counts. One that is a constant or 0 makes a task optional.
    fn amount(&mut self, sum: &Sum) -> Result<(Shifted, Bound)> {
        if let Sum { terms, constant: 0 } = sum
            && let [(size @ 1.., Operand::Lit(lit))] = terms[..]
        {
            return Ok((Signed::ZERO + size, self.bound(lit)));
        }
        let amount = self.integer(sum)?;
        self.solver.clause(&[amount.at_least(0)]);
        let values = self.values(amount);
        Ok(match values.bounds() {
            (0, size) if values.len() == 2 => (Signed::ZERO + size, amount.at_least(1)),
            _ => (amount, Bound::TRUE),
        })
    }
}
