//! An array under subscripts, case by case.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, IntSet, Label, Subscript, Sum, fit};

/// The position of an item, and whether each index has the value that names it.
type Cell = (usize, Vec<Condition>);

impl Builder {
    pub(super) fn define_element(
        &mut self,
        value: &Sum,
        subscripts: &[Subscript],
        item: impl Fn(usize) -> Sum,
    ) -> Result<()> {
        self.cells(subscripts)?.into_iter().try_for_each(|(position, is_named)| {
            let equal = self.compare(value, Comparison::Equal, &item(position))?;
            self.require(Label::DEFINITION, Condition::all(is_named).implies(equal))
        })
    }

    pub(super) fn define_lookup(
        &mut self,
        value: &Sum,
        subscripts: &[Subscript],
        items: &[i64],
    ) -> Result<()> {
        if let [Subscript { index, first, last }] = subscripts {
            let keys = self.reach(index)?.intersection(&IntSet::range(*first, *last));
            return self.define_by_cases(value, index, &keys, |key| items[key.abs_diff(*first) as usize]);
        }
        self.define_element(value, subscripts, |position| Sum::constant(items[position]))?;
        let in_range =
            subscripts.iter().map(|axis| self.member(&axis.index, &IntSet::range(axis.first, axis.last)));
        let (defined, cells) =
            (in_range.process_results(|parts| Condition::all(parts))?, self.cells(subscripts)?);
        // An index narrows the value, and the value narrows it, before the other indices are known.
        for axis in 0..subscripts.len() {
            let (mut results, mut choices) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
            for (choice, result) in cells.iter().map(|cell| (&cell.1[axis], items[cell.0])).unique() {
                let is_result = self.has_value(value, result)?;
                results.entry(choice.clone()).or_default().push(is_result.clone());
                choices.entry(is_result).or_default().push(choice.clone());
            }
            for (cause, supports) in results.into_iter().chain(choices) {
                let supported = Condition::all([defined.clone(), cause]).implies(Condition::any(supports));
                self.require(Label::DEFINITION, supported)?;
            }
        }
        Ok(())
    }

    fn cells(&mut self, subscripts: &[Subscript]) -> Result<Vec<Cell>> {
        let mut cells: Vec<Cell> = vec![(0, Vec::new())];
        for subscript @ Subscript { index, first, last } in subscripts {
            let values = self.reach(index)?.intersection(&IntSet::range(*first, *last));
            self.budget.spend(values.len().saturating_mul(cells.len() as u64))?;
            let choices = values
                .iter()
                .map(|value| Ok((value.abs_diff(*first) as usize, self.has_value(index, value)?)));
            let inner = cells.iter().cartesian_product(choices.collect::<Result<Vec<_>>>()?);
            let cell = |((outer, is_named), (offset, choice)): (&Cell, _)| {
                (outer * subscript.width() + offset, [&is_named[..], &[choice]].concat())
            };
            cells = inner.map(cell).collect();
        }
        Ok(cells)
    }

    /// `value` is the `result` for the value of `short` if that is among the `keys`, and else its own least.
    ///
    /// That is a sum of literals of which at most one is true, which both lowerings make the most of.
    pub(super) fn define_by_cases(
        &mut self,
        value: &Sum,
        short: &Sum,
        keys: &IntSet,
        result: impl Fn(i64) -> i64,
    ) -> Result<()> {
        let least = self.bounds(value)?.0;
        let mut sum = Sum::constant(least);
        for key in keys.iter() {
            let is_key = self.has_value(short, key)?;
            sum = sum.plus(fit(i128::from(result(key)) - i128::from(least))?, &self.indicator(is_key)?)?;
        }
        self.define_equal(&[], value, &sum)
    }
}
