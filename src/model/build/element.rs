//! An array under subscripts that vary.

use itertools::Itertools;

use super::{Builder, Partial};
use crate::error::Result;
use crate::model::{Comparison, Condition, Function, IntSet, Label, Subscript, Sum};

impl Builder {
    /// The one of `items` that the subscripts name, the last of them running fastest. It is defined while
    /// each index is in its range. Items that are 0 or 1 give a value that is too.
    pub fn element(&mut self, subscripts: &[Subscript], items: &[Sum]) -> Result<Partial> {
        // The array is cut down to what the indices span. Each cell has its position, and whether they can name it.
        let (mut varying, mut cells, mut defined) = (Vec::new(), vec![(0, true)], Vec::new());
        for subscript in subscripts {
            let (index, range) =
                (self.short(&subscript.index)?, IntSet::range(subscript.first, subscript.last));
            defined.push(self.member(&index, &range)?);
            let values = self.reach(&index)?.intersection(&range);
            let (first, last) = values.bounds();
            let inner = |(outer, is_named), value: i64| {
                (
                    outer * subscript.width() + value.abs_diff(subscript.first) as usize,
                    is_named && values.contains(value),
                )
            };
            cells = cells
                .into_iter()
                .cartesian_product(first..=last)
                .map(|(cell, value)| inner(cell, value))
                .collect();
            varying.extend((first < last).then_some(Subscript { index, first, last }));
        }
        let (subscripts, defined) = (varying, Condition::all(defined));
        self.budget.spend(cells.len() as u64)?;
        let items: Vec<Sum> = cells.iter().map(|cell| items[cell.0].clone().merged()).try_collect()?;
        let named = || items.iter().zip(&cells).filter(|(_, cell)| cell.1).map(|(item, _)| item);
        let value = match items.iter().map(Sum::as_constant).collect() {
            _ if named().all_equal() => named().next().cloned().unwrap_or_default(),
            Some(items) => self.apply(Function::Lookup { subscripts, items }, |_| {
                Ok(named().map(|item| item.constant).collect())
            })?,
            None => self.apply(Function::Element { subscripts, items: items.clone() }, |builder| {
                builder.reach_of_any(named())
            })?,
        };
        Ok(Partial { value, defined })
    }

    /// Like [`Self::element`], for an array that may have gaps. `entries` pair the values of the `indices`
    /// with items, in ascending order. It is defined while the indices name an entry.
    pub fn sparse_element(&mut self, indices: &[Sum], entries: Vec<(Vec<i64>, Sum)>) -> Result<Partial> {
        let subscript = |(axis, index): (usize, &Sum)| {
            let (first, last) =
                entries.iter().map(|(key, _)| key[axis]).minmax().into_option().unwrap_or((1, 0));
            Subscript { index: index.clone(), first, last }
        };
        let subscripts = indices.iter().enumerate().map(subscript).collect_vec();
        let widths = subscripts.iter().map(|subscript| IntSet::range(subscript.first, subscript.last).len());
        if widths.fold(1, u64::saturating_mul) == entries.len() as u64 {
            return self.element(&subscripts, &entries.into_iter().map(|(_, item)| item).collect_vec());
        }
        let indices = self.shortened(indices)?;
        let (mut named, mut items) = (Vec::new(), Vec::new());
        for (key, item) in entries {
            let is_named = self.is_row(&indices, &key)?;
            if is_named != Condition::Constant(false) {
                named.push(is_named);
                items.push(item);
            }
        }
        let value = self.fresh_in(&self.reach_of_any(&items)?)?;
        for (is_named, item) in named.iter().zip(&items) {
            let equal = self.compare(&value, Comparison::Equal, item)?;
            self.require(Label::DEFINITION, is_named.clone().implies(equal))?;
        }
        Ok(Partial { value, defined: Condition::any(named) })
    }
}
