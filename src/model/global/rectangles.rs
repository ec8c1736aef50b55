//! Rectangles that do not overlap.

use itertools::{Itertools, izip};

use super::cumulative::Task;
use super::{Context, Cumulative, Decomposition, Global, Map, each};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, Constraint, Label, Sum};

/// Of any two rectangles, one ends along some axis before the other starts. One that has no width or no height may
/// lie anywhere, unless `is_strict`. All four lists are equally long.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Rectangles<T> {
    /// Along each axis.
    pub starts: [Vec<T>; 2],
    pub sizes: [Vec<T>; 2],
    pub is_strict: bool,
}

impl<T> Rectangles<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Rectangles<U>, E> {
        let mut both = |[x, y]: &[Vec<T>; 2]| Ok([each(x, f)?, each(y, f)?]);
        Ok(Rectangles { starts: both(&self.starts)?, sizes: both(&self.sizes)?, is_strict: self.is_strict })
    }
}

impl Rectangles<i64> {
    pub(super) fn holds(&self) -> bool {
        let is_before = |axis: usize, a: usize, b: usize| {
            i128::from(self.starts[axis][a]) + i128::from(self.sizes[axis][a]) <= self.starts[axis][b].into()
        };
        let is_solid = |&at: &usize| self.is_strict || self.sizes.iter().all(|sizes| sizes[at] != 0);
        let mut pairs = (0..self.starts[0].len()).filter(is_solid).array_combinations();
        pairs.all(|[a, b]| (0..2).any(|axis| is_before(axis, a, b) || is_before(axis, b, a)))
    }
}

impl Decomposition for Rectangles<Sum> {
    fn condition(&self, builder: &mut Builder, _: Context) -> Result<Condition> {
        builder.budget.foresee(8 * (self.starts[0].len() as u64).pow(2))?;
        let mut rectangles = Vec::new();
        for (x, y, width, height) in izip!(&self.starts[0], &self.starts[1], &self.sizes[0], &self.sizes[1]) {
            let mut is_free = Vec::new();
            for size in [width, height].into_iter().filter(|_| !self.is_strict) {
                is_free.push(builder.compare_with_zero(size.clone(), Comparison::Equal)?);
            }
            rectangles.push((builder.span(x, width)?, builder.span(y, height)?, Condition::any(is_free)));
        }
        let pairs = rectangles.iter().array_combinations().map(|[a, b]| {
            Ok(Condition::any([
                a.2.clone(),
                b.2.clone(),
                builder.apart(&a.0, &b.0)?,
                builder.apart(&a.1, &b.1)?,
            ]))
        });
        pairs.process_results(|pairs| Condition::all(pairs))
    }

    /// A back end that reasons on loads also learns that the rectangles across any line fit its length.
    fn require(&self, builder: &mut Builder, label: Label<'_>) -> Result<()> {
        let are_apart = self.condition(builder, Context::Required)?;
        builder.require(label, are_apart)?;
        let least_size = self
            .sizes
            .iter()
            .flatten()
            .map(|size| builder.bounds(size))
            .fold_ok(i64::MAX, |least, ends| least.min(ends.0))?;
        for (along, across) in [(0, 1), (1, 0)].into_iter().filter(|_| (0..i64::MAX).contains(&least_size)) {
            let (mut low, mut high) = (i64::MAX, i64::MIN);
            for (start, size) in self.starts[across].iter().zip(&self.sizes[across]) {
                low = low.min(builder.bounds(start)?.0);
                high = high.max(builder.bounds(&start.clone().plus(1, size)?)?.1);
            }
            let tasks =
                izip!(self.starts[along].clone(), self.sizes[along].clone(), self.sizes[across].clone());
            let tasks = tasks.map(|(start, duration, demand)| Task { start, duration, demand }).collect();
            let load = Global::from(Cumulative { tasks, capacity: Sum::constant(high.saturating_sub(low)) });
            if builder.takes.includes(Constraint::Global(&load)) {
                builder.require_global(label, &load)?;
            }
        }
        Ok(())
    }
}
