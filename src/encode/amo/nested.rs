//! Heule's split: at most one of `group` literals and `y`, and at most one of `!y` and the rest.
//!
//! With groups of 3 it has 3n - 6 clauses and ⌊(n - 3) / 2⌋ new variables.

use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::model::Lit;

pub(super) fn encode(formula: &mut impl Formula, lits: &[Lit], group: usize) -> Result<()> {
    let mut rest = lits;
    let mut members = Vec::new();
    while members.len() + rest.len() > group + 1 {
        let (taken, after) = rest.split_at(group - members.len());
        let one_of_the_rest = formula.fresh_for(Meaning::AtLeast(1, after));
        members.extend(taken);
        members.push(one_of_the_rest);
        formula.forbid_pairs(&members)?;
        members.clear();
        members.push(!one_of_the_rest);
        rest = after;
    }
    members.extend(rest);
    formula.forbid_pairs(&members)
}
