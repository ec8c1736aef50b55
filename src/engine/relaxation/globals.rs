//! The rows of global constraints and of definitions. Each gives `None` where it has none.

use std::collections::BTreeMap;

use itertools::Itertools;
use lcg::Bound;

use super::cuts::Tour;
use super::linearize::{Affine, Cases, Linearizer};
use crate::model::Relation::{AtLeast, AtMost, Exactly};
use crate::model::{Definition, Function, Global, Subscript, Sum};

impl Linearizer<'_> {
    pub(super) fn all_different(&mut self, sums: &[Sum]) -> Option<Vec<Cases>> {
        let cases = sums.iter().map(|sum| self.cases(sum)).collect::<Option<Vec<_>>>()?;
        let mut takers = BTreeMap::<i64, Vec<Bound>>::new();
        cases.iter().flatten().for_each(|&(value, literal)| takers.entry(value).or_default().push(literal));
        let relation = if takers.len() == sums.len() { Exactly } else { AtMost };
        takers.into_values().for_each(|literals| self.count(literals, relation, 1));
        Some(cases)
    }

    pub(super) fn global(&mut self, global: &Global) -> Option<()> {
        match global {
            Global::Circuit(circuit) => {
                let nodes = 0..circuit.successors.len();
                let arc = |(value, literal): (i64, Bound)| {
                    Some((
                        usize::try_from(value.checked_sub(circuit.first)?)
                            .ok()
                            .filter(|to| nodes.contains(to))?,
                        literal,
                    ))
                };
                let cases = self.all_different(&circuit.successors)?;
                let arcs =
                    cases.into_iter().map(|cases| cases.into_iter().filter_map(arc).collect()).collect();
                self.tours.push(Tour { arcs, has_depot: false });
            }
            Global::Routes(routes) => {
                let (mut arcs, mut entries) =
                    (vec![Vec::new(); routes.nodes], vec![Vec::new(); routes.nodes]);
                for (from, to, is_taken) in &routes.arcs {
                    let literal = literal_of(&self.cases(is_taken)?, 1);
                    arcs[*from].push((*to, literal));
                    entries[*to].push(literal);
                }
                for (exits, entries) in arcs.iter().zip(entries).skip(1) {
                    self.count(exits.iter().map(|arc| arc.1).collect(), Exactly, 1);
                    self.count(entries, Exactly, 1);
                }
                self.tours.push(Tour { arcs, has_depot: true });
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn definition(&mut self, Definition { result, function }: &Definition) -> Option<()> {
        let result = self.affine(result);
        match &**function {
            Function::Absolute(argument) => {
                let argument = self.affine(argument);
                self.maximum(&result, vec![Affine::default().plus(-1, &argument), argument]);
            }
            Function::Choice { test, then, otherwise } => {
                let cases = self.cases(test)?;
                self.selection(&result, &[(literal_of(&cases, 1), then), (literal_of(&cases, 0), otherwise)]);
            }
            Function::Division { .. } => {}
            Function::Element { subscripts, items } => {
                let cases = self.positions(subscripts)?;
                self.selection(
                    &result,
                    &cases.into_iter().map(|(at, literal)| (literal, &items[at])).collect_vec(),
                );
            }
            Function::Lookup { subscripts, items } => {
                let cases = self.positions(subscripts)?;
                self.compare(
                    Affine::weighing(cases.into_iter().map(|(at, literal)| (items[at], literal))),
                    Exactly,
                    &result,
                );
            }
            Function::Maximum(items) => {
                let items = items.iter().map(|item| self.affine(item)).collect();
                self.maximum(&result, items);
            }
            // McCormick's envelope: the product of two distances from ends of the ranges has a known sign.
            Function::Product(factors) => {
                let [a, b] = factors.each_ref().map(|factor| self.affine(factor));
                let ends = |factor| <[i128; 2]>::from(self.range(factor)).into_iter().enumerate();
                for ((i, p), (j, q)) in ends(&a).cartesian_product(ends(&b)).collect_vec() {
                    let plane = Affine::constant(-p * q).plus(q, &a).plus(p, &b);
                    self.compare(plane, if i == j { AtMost } else { AtLeast }, &result);
                }
            }
        }
        Some(())
    }

    /// The items that the subscripts can name, if only one of them varies and none can be out of range.
    fn positions(&mut self, subscripts: &[Subscript]) -> Option<Vec<(usize, Bound)>> {
        subscripts.iter().filter(|subscript| !subscript.index.terms.is_empty()).at_most_one().ok()?;
        let mut positions = vec![(0, Bound::TRUE)];
        for &Subscript { ref index, first, last } in subscripts {
            let cases = self
                .cases(index)
                .filter(|cases| cases.iter().all(|case| (first..=last).contains(&case.0)))?;
            let position = |((before, outer), (value, inner)): ((usize, Bound), (i64, Bound))| {
                (
                    before * (last - first + 1) as usize + (value - first) as usize,
                    if index.terms.is_empty() { outer } else { inner },
                )
            };
            positions = positions.into_iter().cartesian_product(cases).map(position).collect();
        }
        Some(positions)
    }

    /// `result` is the item whose literal holds, as exactly one does.
    fn selection(&mut self, result: &Affine, cases: &[(Bound, &Sum)]) {
        let (mut least, mut most) = (Affine::default(), Affine::default());
        for &(literal, sum) in cases {
            let (item, is_chosen) = (self.affine(sum), Affine::weighing([(1, literal)]));
            let (min, max) = self.range(&item);
            (least, most) = (least.plus(min, &is_chosen), most.plus(max, &is_chosen));
            if min < max {
                self.compare_when(item, Exactly, result, literal);
            }
        }
        self.compare(least, AtMost, result);
        self.compare(most, AtLeast, result);
    }

    fn maximum(&mut self, result: &Affine, items: Vec<Affine>) {
        let floors = items.iter().map(|item| self.range(item).0).collect_vec();
        let mut ceiling = Affine::constant(floors.iter().max().unwrap_or(&0) - floors.iter().sum::<i128>());
        for item in items {
            ceiling = ceiling.plus(1, &item);
            self.compare(item, AtMost, result);
        }
        self.compare(ceiling, AtLeast, result);
    }
}

fn literal_of(cases: &Cases, value: i64) -> Bound {
    cases.iter().find(|case| case.0 == value).map_or(Bound::FALSE, |case| case.1)
}
