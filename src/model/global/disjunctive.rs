//! Tasks that take turns.

use itertools::Itertools;

use super::{Context, Decomposition, Map, each};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, Sum};

/// No two tasks overlap, and no duration is negative. A task of no duration may lie within another, unless
/// `is_strict`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Disjunctive<T> {
    pub starts: Vec<T>,
    pub durations: Vec<T>,
    pub is_strict: bool,
}

impl<T> Disjunctive<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Disjunctive<U>, E> {
        Ok(Disjunctive {
            starts: each(&self.starts, f)?,
            durations: each(&self.durations, f)?,
            is_strict: self.is_strict,
        })
    }
}

impl Disjunctive<i64> {
    pub(super) fn holds(&self) -> bool {
        let tasks = self.starts.iter().zip(&self.durations).filter(|task| self.is_strict || *task.1 != 0);
        let is_before =
            |((&start, &duration), (&next, _))| i128::from(start) + i128::from(duration) <= i128::from(next);
        self.durations.iter().all(|&duration| duration >= 0)
            && tasks.sorted_unstable().tuple_windows().all(is_before)
    }
}

impl Decomposition for Disjunctive<Sum> {
    fn condition(&self, builder: &mut Builder, _: Context) -> Result<Condition> {
        builder.budget.foresee(4 * (self.starts.len() as u64).pow(2))?;
        let (mut parts, mut tasks) = (Vec::new(), Vec::new());
        for (start, duration) in self.starts.iter().zip(&self.durations) {
            parts.push(builder.compare_with_zero(duration.clone(), Comparison::AtLeast)?);
            let is_empty = builder.compare_with_zero(duration.clone(), Comparison::AtMost)?;
            tasks.push((
                builder.span(start, duration)?,
                Condition::all([Condition::Constant(!self.is_strict), is_empty]),
            ));
        }
        for [(a, a_is_free), (b, b_is_free)] in tasks.iter().array_combinations() {
            parts.push(Condition::any([a_is_free.clone(), b_is_free.clone(), builder.apart(a, b)?]));
        }
        Ok(Condition::all(parts))
    }
}

impl Builder {
    /// A start and an end, both short.
    pub(super) fn span(&mut self, start: &Sum, length: &Sum) -> Result<(Sum, Sum)> {
        let start = self.short(start)?;
        let end = self.short(&start.clone().plus(1, length)?)?;
        Ok((start, end))
    }

    /// Whether one span ends before the other starts.
    pub(super) fn apart(&mut self, a: &(Sum, Sum), b: &(Sum, Sum)) -> Result<Condition> {
        let before = self.compare(&a.1, Comparison::AtMost, &b.0)?;
        Ok(Condition::any([before, self.compare(&b.1, Comparison::AtMost, &a.0)?]))
    }
}
