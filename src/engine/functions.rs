//! The integers that a function defines.

use itertools::Itertools;
use lcg::{Bound, Shifted, Signed};

use super::Lowering;
use crate::error::Result;
use crate::model::{Definition, Function, Subscript};

impl Lowering {
    pub(super) fn define(&mut self, Definition { result, function }: &Definition) -> Result<()> {
        let result = self.integer(result)?;
        match function.try_map(&mut |argument| self.integer(argument))? {
            Function::Absolute(argument) => {
                self.solver.clause(&[result.at_least(0)]);
                self.solver.maximum(result, &[argument, -argument]);
            }
            Function::Choice { test, then, otherwise } => {
                self.solver.element(result, &[(test.at_least(1), then), (test.at_most(0), otherwise)]);
            }
            Function::Element { subscripts, items } => self.element(result, &subscripts, |cell| items[cell]),
            Function::Lookup { subscripts, items } if self.excuses(&subscripts).is_empty() => {
                let (values, cells) = (self.values(result), self.cells(&subscripts).into_iter());
                let (possible, others): (Vec<_>, Vec<_>) = cells
                    .map(|(cell, is_named)| (items[cell], is_named))
                    .partition(|case| values.contains(case.0));
                others.into_iter().for_each(|case| self.solver.clause(&[!case.1]));
                self.solver.selection(result, &possible);
            }
            Function::Lookup { subscripts, items } => {
                self.element(result, &subscripts, |cell| Signed::ZERO + items[cell])
            }
            Function::Maximum(items) => self.solver.maximum(result, &items),
            Function::Product([left, right]) => {
                let is_switch = |factor: &(Shifted, Shifted)| self.values(factor.0).bounds() == (0, 1);
                match [(left, right), (right, left)].into_iter().find(is_switch) {
                    Some((switch, other)) => {
                        self.solver.element(
                            result,
                            &[(switch.at_least(1), other), (switch.at_most(0), Signed::ZERO + 0)],
                        );
                    }
                    None => self.solver.product(result, [left, right]),
                }
            }
            Function::Division { .. } => unreachable!("it is decomposed"),
        }
        Ok(())
    }

    fn element(
        &mut self,
        result: Shifted,
        subscripts: &[Subscript<Shifted>],
        item: impl Fn(usize) -> Shifted,
    ) {
        let cells = self.cells(subscripts).into_iter().map(|(cell, is_named)| (is_named, item(cell)));
        let free = self.excuses(subscripts).into_iter().map(|excuse| (excuse, result));
        self.solver.element(result, &cells.chain(free).collect_vec());
    }

    /// The ways in which an index can be out of its range.
    fn excuses(&self, subscripts: &[Subscript<Shifted>]) -> Vec<Bound> {
        let ways = subscripts
            .iter()
            .flat_map(|axis| [axis.index.at_most(axis.first - 1), axis.index.at_least(axis.last + 1)]);
        ways.filter(|&way| !self.solver.trail().holds(!way)).collect()
    }

    /// The position of each item that the subscripts can name, and whether they do.
    fn cells(&mut self, subscripts: &[Subscript<Shifted>]) -> Vec<(usize, Bound)> {
        let mut cells = vec![(0, Bound::TRUE)];
        for axis in subscripts {
            let cases = self.cases(axis.index, axis.first, axis.last);
            let cell =
                |((outer, row), &(inner, column))| (outer * axis.width() + inner, self.both(row, column));
            cells = cells.into_iter().cartesian_product(&cases).map(cell).collect();
        }
        cells
    }

    pub(super) fn both(&mut self, a: Bound, b: Bound) -> Bound {
        if a == Bound::TRUE || b == Bound::TRUE {
            return if a == Bound::TRUE { b } else { a };
        }
        let both = self.solver.boolean();
        [a, b].into_iter().for_each(|each| self.solver.clause(&[!both, each]));
        self.solver.clause(&[both, !a, !b]);
        both
    }
}
