//! No two values are equal.

use itertools::Itertools;

use super::{Context, Decomposition, Map, each};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, Constraint, Label, Sum};

/// Every back end has its own way with one that must hold, so a model keeps that as [`Constraint::AllDifferent`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct AllDifferent<T>(pub Vec<T>);

impl<T> AllDifferent<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<AllDifferent<U>, E> {
        each(&self.0, f).map(AllDifferent)
    }
}

impl AllDifferent<i64> {
    pub(super) fn holds(&self) -> bool {
        self.0.iter().all_unique()
    }
}

impl Decomposition for AllDifferent<Sum> {
    fn condition(&self, builder: &mut Builder, _: Context) -> Result<Condition> {
        builder.budget.foresee((self.0.len() as u64).pow(2))?;
        let pairs =
            self.0.iter().array_combinations().map(|[a, b]| builder.compare(a, Comparison::Unequal, b));
        pairs.process_results(|pairs| Condition::all(pairs))
    }

    fn require(&self, builder: &mut Builder, label: Label<'_>) -> Result<()> {
        let shifted: Vec<_> = self.0.iter().map(|sum| builder.shifted_integer(sum)).try_collect()?;
        if shifted.len() < 2 { Ok(()) } else { builder.keep(label, Constraint::AllDifferent(&shifted)) }
    }
}
