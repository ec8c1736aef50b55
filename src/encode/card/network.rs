//! Asín, Nieuwenhuis, Oliveras and Rodríguez-Carbonell, "Cardinality networks" (2011): an
//! odd-even merge sort that builds only its first outputs, in O(n log² k) clauses.

use itertools::{EitherOrBoth, Itertools};

use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::model::{Lit, Relation};

/// The first `outputs` digits of the unary count of `lits`, with the clauses that `relation` needs.
pub(super) fn count(
    formula: &mut dyn Formula,
    lits: &[Lit],
    outputs: usize,
    relation: Relation,
) -> Result<Vec<Lit>> {
    Network { formula, relation }.sort(lits, outputs)
}

struct Network<'f> {
    formula: &'f mut dyn Formula,
    relation: Relation,
}

impl Network<'_> {
    fn sort(&mut self, lits: &[Lit], outputs: usize) -> Result<Vec<Lit>> {
        if lits.len() <= 1 {
            return Ok(lits.to_vec());
        }
        let (left, right) = lits.split_at(lits.len() / 2);
        let (left, right) = (self.sort(left, outputs)?, self.sort(right, outputs)?);
        self.merge(&left, &right, outputs)
    }

    fn merge(&mut self, left: &[Lit], right: &[Lit], outputs: usize) -> Result<Vec<Lit>> {
        let (left, right) = (&left[..outputs.min(left.len())], &right[..outputs.min(right.len())]);
        let mut sorted = Vec::new();
        match (left, right) {
            ([], only) | (only, []) => sorted.extend(only),
            (&[a], &[b]) => self.compare(a, b, &mut sorted, outputs)?,
            _ => {
                let every_other =
                    |lits: &[Lit], from| lits.iter().copied().skip(from).step_by(2).collect_vec();
                let odd = self.merge(&every_other(left, 0), &every_other(right, 0), outputs / 2 + 1)?;
                let even = self.merge(&every_other(left, 1), &every_other(right, 1), outputs / 2)?;
                sorted.push(odd[0]);
                for pair in odd[1..].iter().zip_longest(&even) {
                    match pair {
                        EitherOrBoth::Both(&a, &b) => self.compare(a, b, &mut sorted, outputs)?,
                        EitherOrBoth::Left(&last) | EitherOrBoth::Right(&last) => sorted.push(last),
                    }
                }
                sorted.truncate(outputs);
            }
        }
        Ok(sorted)
    }

    /// Appends `a | b` and then `a & b` to `sorted`, as far as it has fewer than `outputs`.
    fn compare(&mut self, a: Lit, b: Lit, sorted: &mut Vec<Lit>, outputs: usize) -> Result<()> {
        if sorted.len() < outputs {
            let either = self.formula.fresh_for(Meaning::AtLeast(1, &[a, b]));
            self.define(&[&[!a, either], &[!b, either]], &[&[!either, a, b]])?;
            sorted.push(either);
        }
        if sorted.len() < outputs {
            let both = self.formula.fresh_for(Meaning::AllOf(&[a, b]));
            self.define(&[&[!a, !b, both]], &[&[!both, a], &[!both, b]])?;
            sorted.push(both);
        }
        Ok(())
    }

    fn define(&mut self, upward: &[&[Lit]], downward: &[&[Lit]]) -> Result<()> {
        let upward = upward.iter().filter(|_| self.relation.bounds_above());
        let downward = downward.iter().filter(|_| self.relation.bounds_below());
        upward.chain(downward).try_for_each(|clause| self.formula.add(clause))
    }
}
