//! Items in bins.

use super::{Context, Decomposition, Map, each, position};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, IntSet, Sum};

/// Each item is in one of the bins `first`, `first + 1` and so on, and the weights in a bin sum to at most its
/// limit, or to just that if `is_exact`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct BinPacking<T> {
    /// For each item.
    pub bins: Vec<T>,
    pub weights: Vec<i64>,
    /// For each bin.
    pub limits: Vec<T>,
    pub first: i64,
    pub is_exact: bool,
}

impl<T> BinPacking<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<BinPacking<U>, E> {
        let (bins, limits) = (each(&self.bins, f)?, each(&self.limits, f)?);
        Ok(BinPacking {
            bins,
            limits,
            weights: self.weights.clone(),
            first: self.first,
            is_exact: self.is_exact,
        })
    }
}

impl BinPacking<i64> {
    pub(super) fn holds(&self) -> bool {
        let mut room: Vec<i128> = self.limits.iter().map(|&limit| limit.into()).collect();
        for (&bin, &weight) in self.bins.iter().zip(&self.weights) {
            let Some(bin) = position(bin, self.first, room.len()) else { return false };
            room[bin] -= i128::from(weight);
        }
        room.into_iter().all(|left| left == 0 || left > 0 && !self.is_exact)
    }
}

impl Decomposition for BinPacking<Sum> {
    fn condition(&self, builder: &mut Builder, context: Context) -> Result<Condition> {
        let (bins, comparison) = (
            builder.shortened(&self.bins)?,
            if self.is_exact { Comparison::Equal } else { Comparison::AtMost },
        );
        let range = IntSet::range(self.first, self.first + self.limits.len() as i64 - 1);
        let mut parts: Vec<_> = bins.iter().map(|bin| builder.member(bin, &range)).collect::<Result<_>>()?;
        for (bin, limit) in (self.first..).zip(&self.limits) {
            let load = builder.tally(self.weights.iter().copied().zip(&bins), &Sum::constant(bin))?;
            parts.push(builder.compare(&load, comparison, limit)?);
        }
        // No single bin knows that all the weight must go somewhere.
        if context == Context::Required {
            let weight = self
                .weights
                .iter()
                .try_fold(Sum::default(), |sum, &weight| sum.plus(1, &Sum::constant(weight)))?;
            let room = self.limits.iter().try_fold(Sum::default(), |sum, limit| sum.plus(1, limit))?;
            parts.push(builder.compare(&weight, comparison, &room)?);
        }
        Ok(Condition::all(parts))
    }
}
