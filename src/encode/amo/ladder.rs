//! Gent and Nightingale, "A new encoding of AllDifferent into SAT" (2004).
//!
//! The rungs are true up to the chosen literal and false from there on; all are true when none is
//! chosen. The inputs thus determine every rung. 4n - 2 clauses and n new variables.

use crate::encode::Formula;
use crate::error::Result;
use crate::model::Lit;

pub(super) fn encode(formula: &mut impl Formula, lits: &[Lit]) -> Result<()> {
    let &[first, ref rest @ ..] = lits else { return Ok(()) };
    let mut below = formula.fresh();
    formula.add(&[!first, !below])?;
    formula.add(&[first, below])?;
    for &lit in rest {
        let rung = formula.fresh();
        formula.add(&[!rung, below])?;
        formula.add(&[!lit, below])?;
        formula.add(&[!lit, !rung])?;
        formula.add(&[!below, rung, lit])?;
        below = rung;
    }
    Ok(())
}
