//! What both lowerings need to know about integers that are compared for equality.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::model::{Constraint, Int, Model, Relation};

/// For each integer, whether a constraint asks which value it has.
pub(super) fn compared_for_equality(model: &Model) -> Result<Vec<bool>> {
    let mut compared = vec![false; model.variables.integers() as usize];
    if !compared.is_empty() {
        model.replay(&mut |_, constraint| {
            match constraint {
                Constraint::AllDifferent(shifted) => {
                    shifted.iter().for_each(|(int, _)| compared[int.0 as usize] = true)
                }
                Constraint::Equals { int, .. } => compared[int.0 as usize] = true,
                _ => {}
            }
            Ok(())
        })?;
    }
    Ok(compared)
}

/// The most `(variable, value)` pairs that one all-different constraint may range over.
const ALL_DIFFERENT_PAIRS: u64 = 50_000_000;

/// Says "all different" value by value: `each` gets the `(variable, value)` pairs that would
/// collide, and whether one of them must be taken because there are no values to spare.
pub(super) fn for_each_value(
    shifted: &[(Int, i64)],
    bounds: impl Fn(Int) -> (i64, i64),
    mut each: impl FnMut(&[(Int, i64)], Relation) -> Result<()>,
) -> Result<()> {
    let pairs = shifted.iter().map(|&(int, _)| bounds(int)).map(|(min, max)| max.abs_diff(min) + 1);
    let pairs = pairs.fold(0, u64::saturating_add);
    if pairs > ALL_DIFFERENT_PAIRS {
        let limit = ALL_DIFFERENT_PAIRS;
        return Err(Error::too_large(format!(
            "`all_different` over {pairs} possible values is past the limit of {limit}"
        )));
    }
    let takers = shifted.iter().flat_map(|&(int, offset)| {
        let (min, max) = bounds(int);
        (min..=max).map(move |value| (value + offset, (int, value)))
    });
    let (results, takers): (Vec<i64>, Vec<(Int, i64)>) = takers.sorted_by_key(|&(result, _)| result).unzip();
    let is_permutation = results.iter().dedup().count() <= shifted.len();
    let relation = if is_permutation { Relation::Exactly } else { Relation::AtMost };
    let mut rest = &takers[..];
    for (count, _) in results.iter().dedup_with_count() {
        each(&rest[..count], relation)?;
        rest = &rest[count..];
    }
    Ok(())
}
