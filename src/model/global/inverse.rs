//! Two permutations that undo each other.

use super::{Context, Decomposition, Map, each, position};
use crate::error::Result;
use crate::model::{Builder, Condition, IntSet, Sum};

/// Each side's values are indices of the other side, and lead back. `firsts` are their first indices.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Inverse<T> {
    pub sides: [Vec<T>; 2],
    pub firsts: [i64; 2],
}

impl<T> Inverse<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Inverse<U>, E> {
        Ok(Inverse { sides: [each(&self.sides[0], f)?, each(&self.sides[1], f)?], firsts: self.firsts })
    }
}

impl Inverse<i64> {
    pub(super) fn holds(&self) -> bool {
        let [there, back] = &self.sides;
        let leads_back =
            |(from, &to)| position(to, self.firsts[1], back.len()).is_some_and(|to| back[to] == from);
        there.len() == back.len() && (self.firsts[0]..).zip(there).all(leads_back)
    }
}

impl Decomposition for Inverse<Sum> {
    fn condition(&self, builder: &mut Builder, _: Context) -> Result<Condition> {
        let Self { sides, firsts } = self;
        if sides[0].len() != sides[1].len() {
            return Ok(Condition::Constant(false));
        }
        builder.budget.foresee(8 * (sides[0].len() as u64).pow(2))?;
        let [forward, backward] = [builder.shortened(&sides[0])?, builder.shortened(&sides[1])?];
        let mut parts = Vec::new();
        for (side, first) in [(&forward, firsts[1]), (&backward, firsts[0])] {
            for sum in side {
                parts.push(builder.member(sum, &IntSet::range(first, first + side.len() as i64 - 1))?);
            }
        }
        for (from, there) in (firsts[0]..).zip(&forward) {
            for (to, back) in (firsts[1]..).zip(&backward) {
                let (goes, returns) = (builder.has_value(there, to)?, builder.has_value(back, from)?);
                parts.push(builder.equivalence(goes, returns)?);
            }
        }
        Ok(Condition::all(parts))
    }
}
