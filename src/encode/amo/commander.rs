//! Klieber and Kwon, "Efficient CNF encoding for selecting 1 from N objects" (2007).
//!
//! A commander is true exactly when a member of its group is, and the commanders are grouped in turn.

use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::model::Lit;

pub(super) fn encode(formula: &mut impl Formula, lits: &[Lit], group: usize) -> Result<()> {
    if lits.len() <= group {
        return formula.forbid_pairs(lits);
    }
    let mut commanders = Vec::with_capacity(lits.len().div_ceil(group));
    let mut exactly_one = Vec::new();
    for members in lits.chunks(group) {
        if let &[alone] = members {
            commanders.push(alone);
            continue;
        }
        let commander = formula.fresh_for(Meaning::AtLeast(1, members));
        commanders.push(commander);
        exactly_one.clear();
        exactly_one.extend(members);
        exactly_one.push(!commander);
        formula.add(&exactly_one)?;
        formula.forbid_pairs(&exactly_one)?;
    }
    encode(formula, &commanders, group)
}
