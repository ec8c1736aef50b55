//! WCNF. Since 2022 the MaxSAT Evaluation has no `p` line, and `h` for a hard clause. Before, that had a weight
//! above the sum of all the soft ones.

use super::dimacs::{Comments, write_lines};
use super::stream::Stream;
use crate::encode::{Size, WeightedSum};
use crate::error::Result;
use crate::lower::{Cnf, Layout};
use crate::model::Objective;

pub(super) fn write(
    cnf: &Cnf<'_>,
    is_old: bool,
    comments: Option<Comments<'_>>,
    stream: &mut Stream<'_>,
) -> Result<Size> {
    let soft =
        cnf.model.objective().map(|objective| penalties(objective, &cnf.layout).terms).unwrap_or_default();
    let (mut size, top) = (cnf.size, 1 + soft.iter().map(|&(weight, _)| weight).sum::<i128>());
    size.clauses += soft.len() as u64;
    size.literals += soft.len() as u64;
    if is_old {
        writeln!(stream, "p wcnf {} {} {top}", size.variables, size.clauses)?;
    }
    write_lines::<true>(cnf, &if is_old { format!("{top} ") } else { "h ".to_owned() }, comments, stream)?;
    if comments.is_some() && !soft.is_empty() {
        writeln!(stream, "c the objective")?;
    }
    soft.into_iter().try_for_each(|(weight, lit)| writeln!(stream, "{weight} {} 0", (!lit).to_dimacs()))?;
    Ok(size)
}

/// The objective as a sum to minimise: negated if it is maximised.
pub(super) fn penalties(objective: &Objective, layout: &Layout) -> WeightedSum {
    let sum = layout.sum(objective.constant, &objective.terms);
    if objective.maximize { sum.negated() } else { sum }
}
