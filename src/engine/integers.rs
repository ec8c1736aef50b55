//! Sums as single variables, and the Booleans for their values.

use itertools::Itertools;
use lcg::{Bound, LARGEST, Shifted, Signed};

use super::Lowering;
use crate::error::{Error, Result};
use crate::model::{IntSet, Operand, Relation, Sum};

impl Lowering {
    pub(super) fn variable(&mut self, values: &IntSet) -> Result<Signed> {
        let (min, max) = values.bounds();
        if min < -LARGEST || max > LARGEST {
            return Err(Error::too_large("a sum could overflow: its magnitude is past the limit of 2^60"));
        }
        let variable = self.solver.variable(min, max);
        if values.has_gaps() {
            self.confine(variable, values);
        }
        Ok(variable)
    }

    /// `of` is positive.
    pub(super) fn confine(&mut self, of: Signed, allowed: &IntSet) {
        let values = self.values(of.into()).intersection(allowed);
        self.solver.clause(&[of.at_least(values.bounds().0)]);
        self.solver.clause(&[of.at_most(values.bounds().1)]);
        self.solver.gaps(of, values.gaps().map(|gap| gap.into_inner()).collect());
        if values.has_gaps() {
            self.sparse.insert(of, values);
        }
    }

    /// Those that are left before any decision.
    pub(super) fn values(&self, term: Shifted) -> IntSet {
        let (trail, of) = (self.solver.trail(), Signed::positive(term.of.variable()));
        let range = IntSet::range(trail.root(of), -trail.root(-of));
        let values = self.sparse.get(&of).map(|values| values.intersection(&range)).unwrap_or(range);
        if term.of == of { values } else { values.negated() }.shifted(term.offset)
    }

    pub fn equals(&mut self, term: impl Into<Shifted>, value: i64) -> Bound {
        let Shifted { of, offset } = term.into();
        match self.sparse.get(&Signed::positive(of.variable())) {
            Some(values) if !values.contains(of.sign() * (value - offset)) => Bound::FALSE,
            _ => self.solver.equals(of + offset, value),
        }
    }

    /// 1 if `bound` holds, else 0.
    pub(super) fn indicator(&mut self, bound: Bound) -> Shifted {
        let (least, most) = (self.solver.trail().root(bound.of), -self.solver.trail().root(-bound.of));
        match bound.least {
            _ if bound.least <= least => Signed::ZERO + 1,
            _ if bound.least > most => Signed::ZERO + 0,
            _ if most - least == 1 => bound.of + -least,
            _ => self.solver.indicator(bound).into(),
        }
    }

    pub(super) fn operand(&mut self, operand: Operand) -> Shifted {
        match operand {
            Operand::Lit(lit) => self.indicator(self.bound(lit)),
            Operand::Int(_) => self.signed(operand).into(),
        }
    }

    /// A variable for `sum`, which is made unless that is one already.
    pub(super) fn integer(&mut self, sum: &Sum) -> Result<Shifted> {
        let Sum { terms, constant } = sum.clone().merged()?;
        let shifted = match terms[..] {
            [] => Signed::ZERO.into(),
            [(1, operand)] => self.operand(operand),
            [(-1, operand)] => -self.operand(operand),
            _ => self.named_sum(Sum { terms, constant: 0 })?.into(),
        };
        Ok(shifted.of + (shifted.offset + constant))
    }

    pub(super) fn integers(&mut self, sums: &[Sum]) -> Result<Vec<Shifted>> {
        sums.iter().map(|sum| self.integer(sum)).collect()
    }

    fn named_sum(&mut self, sum: Sum) -> Result<Signed> {
        if let Some(&known) = self.named.get(&sum) {
            return Ok(known);
        }
        let (mut terms, constant) = self.grouped(&sum.terms, Relation::Exactly)?;
        if let ([(1, of)], 0) = (&terms[..], constant) {
            return Ok(*of);
        }
        let (min, max) = self.range(&terms, constant);
        let values = match terms[..] {
            [(_, of)] if self.values(of.into()).len() == 2 => [min, max].into_iter().collect(),
            _ => IntSet::range(min, max),
        };
        let named = self.variable(&values)?;
        terms.push((-1, named));
        self.compare(&terms, Relation::Exactly, -constant, Bound::TRUE);
        self.named.insert(sum, named);
        Ok(named)
    }

    /// Each value that `index` can take from `first` to `last`, counted from `first`, and whether it does.
    pub(super) fn cases(&mut self, index: Shifted, first: i64, last: i64) -> Vec<(usize, Bound)> {
        let values = self.values(index).intersection(&IntSet::range(first, last));
        values.iter().map(|value| (value.abs_diff(first) as usize, self.equals(index, value))).collect_vec()
    }
}
