//! Chen, "A new SAT encoding of the at-most-one constraint" (2010).
//!
//! The literals fill a grid. Each implies its row and its column, and at most one row and one
//! column are true: 2n + O(√n) clauses. Up to `group` literals are encoded pairwise.

use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::model::Lit;

pub(super) fn encode(formula: &mut impl Formula, lits: &[Lit], group: usize) -> Result<()> {
    if lits.len() <= group {
        return formula.forbid_pairs(lits);
    }
    let width = (lits.len() - 1).isqrt() + 1;
    let rows: Vec<Lit> = lits.chunks(width).map(|row| formula.fresh_for(Meaning::AtLeast(1, row))).collect();
    let columns: Vec<Lit> =
        (0..width).map(|first| formula.fresh_for(Meaning::AnyInSteps(&lits[first..], width))).collect();
    for (members, &row) in lits.chunks(width).zip(&rows) {
        for (&lit, &column) in members.iter().zip(&columns) {
            formula.add(&[!lit, row])?;
            formula.add(&[!lit, column])?;
        }
    }
    encode(formula, &rows, group)?;
    encode(formula, &columns, group)
}
