//! Frisch, Peugniez, Doggett and Nightingale, "Solving non-Boolean satisfiability problems with
//! stochastic local search" (2005).
//!
//! Each literal implies the bits of its position: n⌈log₂ n⌉ clauses and ⌈log₂ n⌉ new variables.

use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::model::Lit;

/// Allows true literals in at most one group of `size`.
pub(super) fn encode(formula: &mut impl Formula, lits: &[Lit], size: usize) -> Result<()> {
    let groups = lits.chunks(size);
    let width = groups.len().next_power_of_two().ilog2();
    let bits: Vec<Lit> =
        (0..width).map(|place| formula.fresh_for(Meaning::GroupBit { place, size })).collect();
    for (position, members) in groups.enumerate() {
        for &lit in members {
            for (place, bit) in bits.iter().enumerate() {
                formula.add(&[!lit, bit.signed(position >> place & 1 == 1)])?;
            }
        }
    }
    Ok(())
}
