//! How often each value is taken.

use itertools::Itertools;

use super::{Context, Decomposition, Map, each};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, Sum};

/// Each of the `values` is among the `items` as often as the count beside it says. Items may have other values.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cardinality<T> {
    pub items: Vec<T>,
    pub values: Vec<i64>,
    pub counts: Vec<T>,
}

impl<T> Cardinality<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Cardinality<U>, E> {
        Ok(Cardinality {
            items: each(&self.items, f)?,
            values: self.values.clone(),
            counts: each(&self.counts, f)?,
        })
    }
}

impl Cardinality<i64> {
    pub(super) fn holds(&self) -> bool {
        let found = self.items.iter().counts();
        self.values
            .iter()
            .zip(&self.counts)
            .all(|(value, &count)| *found.get(value).unwrap_or(&0) as i64 == count)
    }
}

impl Decomposition for Cardinality<Sum> {
    fn condition(&self, builder: &mut Builder, context: Context) -> Result<Condition> {
        let (items, mut parts) = (builder.shortened(&self.items)?, Vec::new());
        for (&value, count) in self.values.iter().zip(&self.counts) {
            let found = builder.tally(items.iter().map(|item| (1, item)), &Sum::constant(value))?;
            parts.push(builder.compare(&found, Comparison::Equal, count)?);
        }
        // No single count knows that the items are shared among them all.
        if context == Context::Required && self.values.iter().all_unique() {
            let total = self.counts.iter().try_fold(Sum::default(), |total, count| total.plus(1, count))?;
            let (values, mut are_all_counted) = (self.values.iter().copied().collect(), true);
            for item in &items {
                are_all_counted &= builder.reach(item)?.is_subset(&values);
            }
            let comparison = if are_all_counted { Comparison::Equal } else { Comparison::AtMost };
            parts.push(builder.compare(&total, comparison, &Sum::constant(items.len() as i64))?);
        }
        Ok(Condition::all(parts))
    }
}
