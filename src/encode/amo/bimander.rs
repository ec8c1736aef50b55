//! Nguyen and Mai, "A new method to encode the at-most-one constraint into SAT" (2015).
//!
//! Pairwise within each group, and binary between the groups.

use super::binary;
use crate::encode::Formula;
use crate::error::Result;
use crate::model::Lit;

pub(super) fn encode(formula: &mut impl Formula, lits: &[Lit], group: usize) -> Result<()> {
    lits.chunks(group).try_for_each(|members| formula.forbid_pairs(members))?;
    binary::encode(formula, lits, group)
}
