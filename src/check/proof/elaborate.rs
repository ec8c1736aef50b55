//! Turns DRAT into LRAT, by finding the clauses that each step follows from.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Checked;
use super::propagator::{Conflict, Propagator, Slot};
use crate::error::Result;
use crate::model::Lit;

#[derive(Default)]
pub(super) struct Elaborator {
    propagator: Propagator,
    /// The kernel's number for the clause in each slot.
    ids: Vec<i64>,
    /// Likewise a unit clause for each literal that is true without assumptions. Solvers count on such a literal
    /// after they have deleted the clause that implied it.
    units: Vec<i64>,
    slots: FxHashMap<u64, Vec<Slot>>,
    /// By the place on the trail.
    is_needed: Vec<bool>,
}

impl Elaborator {
    pub fn new<'c>(formula: impl Iterator<Item = &'c [Lit]>, checked: &mut Checked<'_>) -> Result<Self> {
        let mut elaborator = Self::default();
        (1..).zip(formula).for_each(|(id, clause)| elaborator.keep(id, clause));
        elaborator.derive_units(checked).map(|_| elaborator)
    }

    /// Whether `clause` follows, by propagation or else as a RAT step on its first literal.
    pub fn add(&mut self, clause: &[Lit], checked: &mut Checked<'_>) -> Result<bool> {
        let Some(hints) = self.hints(clause).or_else(|| self.cases(clause, checked)) else {
            return Ok(false);
        };
        if !checked.add(checked.last + 1, clause, &hints)? {
            return Ok(false);
        }
        self.keep(checked.last, clause);
        self.derive_units(checked)
    }

    /// A unit, or a clause that is not there, is left alone.
    pub fn delete(&mut self, clause: &[Lit], checked: &mut Checked<'_>) -> Result<()> {
        let key = key(clause);
        let Some(mut slots) = self.slots.remove(&key) else { return Ok(()) };
        let slot = slots.pop().expect("no list is kept empty");
        self.slots.extend((!slots.is_empty()).then_some((key, slots)));
        self.propagator.delete(slot);
        checked.delete(self.ids[slot as usize])
    }

    fn keep(&mut self, id: i64, clause: &[Lit]) {
        let slot = self.propagator.add(clause);
        self.ids.resize(self.ids.len().max(slot as usize + 1), 0);
        self.ids[slot as usize] = id;
        if self.propagator.clause(slot).len() > 1 {
            self.slots.entry(key(clause)).or_default().push(slot);
        }
    }

    /// Gives the kernel each literal that has become true, and the empty clause if that follows.
    fn derive_units(&mut self, checked: &mut Checked<'_>) -> Result<bool> {
        let mut follows = true;
        while let Some(&unit) = self.propagator.trail().get(self.units.len()) {
            let hints = self.chain(&[unit], Conflict(self.propagator.cause(unit).1));
            follows &= checked.add(checked.last + 1, &[unit], &hints)?;
            self.units.push(checked.last);
        }
        if let Some(slot) = self.propagator.contradiction {
            follows &= checked.add(checked.last + 1, &[], &self.chain(&[], Conflict(Some(slot))))?;
        }
        Ok(follows)
    }

    fn hints(&mut self, clause: &[Lit]) -> Option<Vec<i64>> {
        let known = |lit: &Lit| self.propagator.place(*lit).and_then(|place| self.units.get(place).copied());
        if let Some(unit) = clause.iter().find_map(known) {
            return Some(vec![unit]);
        }
        let hints = self.propagator.falsify(clause).err().map(|conflict| self.chain(clause, conflict));
        self.propagator.undo_to(self.units.len());
        hints
    }

    fn cases(&mut self, clause: &[Lit], checked: &mut Checked<'_>) -> Option<Vec<i64>> {
        let (&pivot, mut hints) = (clause.first()?, Vec::new());
        for id in checked.kernel.clauses_with(!pivot) {
            let rest = checked.kernel.clause(id).iter().filter(|&&lit| lit != !pivot);
            hints.push(-id);
            hints.extend(self.hints(&clause.iter().chain(rest).copied().collect_vec())?);
        }
        Some(hints)
    }

    /// The clauses that lead from the negation of `clause` to the `conflict`, in order.
    fn chain(&mut self, clause: &[Lit], conflict: Conflict) -> Vec<i64> {
        let Conflict(Some(broken)) = conflict else { return Vec::new() };
        let propagator = &self.propagator;
        self.is_needed.resize(self.is_needed.len().max(propagator.trail().len()), false);
        let given =
            clause.iter().filter_map(|&lit| propagator.place(lit).or(propagator.place(!lit))).collect_vec();
        given.iter().for_each(|&place| self.is_needed[place] = true);
        let (mut needed, mut reasons) = (Vec::new(), vec![broken]);
        while let Some(reason) = reasons.pop() {
            for (place, cause) in propagator.clause(reason).iter().map(|&lit| propagator.cause(lit)) {
                if !std::mem::replace(&mut self.is_needed[place], true) {
                    let unit = self.units.get(place).copied();
                    reasons.extend(cause.filter(|_| unit.is_none()));
                    needed.push((place, unit.or(cause.map(|slot| self.ids[slot as usize]))));
                }
            }
        }
        needed.sort_unstable();
        needed.iter().map(|needed| needed.0).chain(given).for_each(|place| self.is_needed[place] = false);
        needed.into_iter().filter_map(|needed| needed.1).chain([self.ids[broken as usize]]).collect()
    }
}

/// The same for any order of the literals. Two clauses that shared one could cost a proof, but not let one pass.
fn key(clause: &[Lit]) -> u64 {
    FxBuildHasher.hash_one(clause.iter().sorted_unstable().dedup().collect_vec())
}
