//! Sinz, "Towards an optimal CNF encoding of Boolean cardinality constraints" (2005).
//!
//! 3n - 4 clauses and n - 1 new variables.

use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::model::Lit;

pub(super) fn encode(formula: &mut impl Formula, lits: &[Lit]) -> Result<()> {
    let &[first, ref middle @ .., last] = lits else { return Ok(()) };
    let mut seen_before = formula.fresh_for(Meaning::AtLeast(1, &lits[..1]));
    formula.add(&[!first, seen_before])?;
    for (position, &lit) in (1..).zip(middle) {
        let seen = formula.fresh_for(Meaning::AtLeast(1, &lits[..=position]));
        formula.add(&[!lit, seen])?;
        formula.add(&[!seen_before, seen])?;
        formula.add(&[!lit, !seen_before])?;
        seen_before = seen;
    }
    formula.add(&[!last, !seen_before])
}
