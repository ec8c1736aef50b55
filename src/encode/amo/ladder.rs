//! Gent and Nightingale, "A new encoding of AllDifferent into SAT" (2004).
//!
//! The rungs are true up to the chosen literal and false from there on; all are true when none is
//! chosen. The inputs thus determine every rung. 4n - 2 clauses and n new variables.

use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::model::Lit;

pub(super) fn encode(formula: &mut impl Formula, lits: &[Lit]) -> Result<()> {
    let &[first, ref rest @ ..] = lits else { return Ok(()) };
    let mut below = formula.fresh_for(Meaning::NoneOf(&lits[..1]));
    formula.add(&[!first, !below])?;
    formula.add(&[first, below])?;
    for (position, &lit) in (1..).zip(rest) {
        let rung = formula.fresh_for(Meaning::NoneOf(&lits[..=position]));
        formula.add(&[!rung, below])?;
        formula.add(&[!lit, below])?;
        formula.add(&[!lit, !rung])?;
        formula.add(&[!below, rung, lit])?;
        below = rung;
    }
    Ok(())
}
