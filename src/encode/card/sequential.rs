//! Sinz, "Towards an optimal CNF encoding of Boolean cardinality constraints" (2005).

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
    let mut before = vec![lits[0]];
    let mut clause = Vec::new();
    let mut add = |formula: &mut dyn Formula, lits: [Option<Lit>; 3]| {
        clause.clear();
        clause.extend(lits.into_iter().flatten());
        formula.add(&clause)
    };
    for (position, &lit) in lits.iter().enumerate().skip(1) {
        let digit = |count| formula.fresh_for(Meaning::AtLeast(count, &lits[..=position]));
        let after: Vec<Lit> = (1..=outputs.min(before.len() + 1)).map(digit).collect();
        for (digit, &reached) in after.iter().enumerate() {
            let already = before.get(digit).copied();
            let one_short = digit.checked_sub(1).map(|digit| before[digit]);
            if relation.bounds_above() {
                if let Some(already) = already {
                    formula.add(&[!already, reached])?;
                }
                add(formula, [Some(!lit), one_short.map(|lit| !lit), Some(reached)])?;
            }
            if relation.bounds_below() {
                add(formula, [Some(!reached), already, Some(lit)])?;
                if one_short.is_some() {
                    add(formula, [Some(!reached), already, one_short])?;
                }
            }
        }
        before = after;
    }
    Ok(before)
}
