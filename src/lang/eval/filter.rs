//! Finds the members that may pass a binder's filters, without trying them all.
//!
//! A comparison that is linear in the index, such as `r + c == k`, is solved for it. Any other
//! equation, such as `region[r, c] == g`, is looked up in an index that is built once, as a
//! database would. Unless every filter was solved, they still run on each candidate.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::{Evaluator, Set};
use crate::syntax::{Binary, Binder, Comparison, Expr, Fold, Node, SLOTS, Unary};

/// How many entries the indexes hold before they are dropped.
const INDEXED: u64 = 1 << 22;

/// Positions in a set, in ascending order.
pub(super) enum Candidates {
    /// Just those that pass.
    Passing(Range<u64>),
    Run(Range<u64>),
    Indexed(Index, Range<usize>),
}

/// Each position in a set after its key, sorted.
type Index = Rc<[(i64, u64)]>;

#[derive(Default)]
pub(super) struct Indexes<'a> {
    equations: HashMap<usize, Option<Rc<Equation<'a>>>>,
    /// By binder, and by the values of the equation's context.
    built: HashMap<(usize, Vec<i64>), Option<Index>>,
    entries: u64,
}

/// A filter rearranged to `key == wanted`, where only the key mentions the binder.
#[derive(Default)]
struct Equation<'a> {
    key: Vec<(i64, &'a Expr)>,
    wanted: Vec<(i64, &'a Expr)>,
    /// The outer slots that the keys depend on.
    context: Vec<usize>,
}

/// `slope * index + intercept`
#[derive(Clone, Copy)]
struct Affine {
    slope: i64,
    intercept: i64,
}

impl Iterator for Candidates {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        match self {
            Self::Passing(positions) | Self::Run(positions) => positions.next(),
            Self::Indexed(index, entries) => entries.next().map(|entry| index[entry].1),
        }
    }
}

impl<'a> Evaluator<'a> {
    #[inline(always)]
    pub(super) fn candidates(&mut self, binder: &'a Binder, set: &Set) -> Candidates {
        if binder.filters.is_empty() || set.len() == 0 {
            return Candidates::Passing(0..set.len());
        }
        match self.solve(binder, set) {
            Candidates::Run(run) if run == (0..set.len()) => {
                self.look_up(binder, set).unwrap_or(Candidates::Run(run))
            }
            narrowed => narrowed,
        }
    }

    /// The part of a range that the linear comparisons allow.
    #[inline(always)]
    fn solve(&mut self, binder: &'a Binder, set: &Set) -> Candidates {
        let &Set::Range(first, last) = set else { return Candidates::Run(0..set.len()) };
        let mut solved = 0;
        let (mut low, mut high) = (i128::from(first), i128::from(last));
        for filter in &binder.filters {
            let Node::Compare(comparison, left, right) = &filter.node else { continue };
            let slot = binder.slots.start;
            let Some((left, right)) = self.affine(left, slot).zip(self.affine(right, slot)) else { continue };
            // The filter reads `slope * index <comparison> bound`.
            let slope = i128::from(left.slope) - i128::from(right.slope);
            let bound = i128::from(right.intercept) - i128::from(left.intercept);
            solved += usize::from(slope != 0 && *comparison != Comparison::Unequal);
            let mut at_most = |slope: i128, bound: i128| match slope {
                1 => high = high.min(bound),
                -1 => low = low.max(-bound),
                2.. => high = high.min(bound.div_euclid(slope)),
                ..-1 => low = low.max(-bound.div_euclid(-slope)),
                0 => {}
            };
            match comparison {
                Comparison::Equal => {
                    at_most(slope, bound);
                    at_most(-slope, -bound);
                }
                Comparison::AtMost => at_most(slope, bound),
                Comparison::Less => at_most(slope, bound - 1),
                Comparison::AtLeast => at_most(-slope, -bound),
                Comparison::Greater => at_most(-slope, -bound - 1),
                Comparison::Unequal => {}
            }
        }
        let position = |value: i128| (value - i128::from(first)) as u64;
        let run = if low <= high { position(low)..position(high).saturating_add(1) } else { 0..0 };
        if solved == binder.filters.len() { Candidates::Passing(run) } else { Candidates::Run(run) }
    }

    #[inline(always)]
    fn affine(&mut self, expr: &'a Expr, slot: usize) -> Option<Affine> {
        match &expr.node {
            _ if expr.slots >> slot & 1 == 0 => {
                Some(Affine { slope: 0, intercept: self.integer(expr).ok()? })
            }
            Node::Slot(_) => Some(Affine { slope: 1, intercept: 0 }),
            _ => self.compound_affine(expr, slot),
        }
    }

    /// Saves a call for each term that is subtracted.
    #[inline(always)]
    fn signed_affine(&mut self, term: &'a Expr, slot: usize) -> Option<Affine> {
        match &term.node {
            Node::Unary(Unary::Negate, operand) => self.affine(operand, slot)?.times(-1),
            _ => self.affine(term, slot),
        }
    }

    fn compound_affine(&mut self, expr: &'a Expr, slot: usize) -> Option<Affine> {
        match &expr.node {
            Node::Unary(Unary::Negate, _) => self.signed_affine(expr, slot),
            Node::Binary(Binary::Times, left, right) => {
                match (self.affine(left, slot)?, self.affine(right, slot)?) {
                    (Affine { slope: 0, intercept }, other) | (other, Affine { slope: 0, intercept }) => {
                        other.times(intercept)
                    }
                    _ => None,
                }
            }
            Node::Fold(Fold::Sum, binders, items) if binders.is_empty() => {
                let zero = Affine { slope: 0, intercept: 0 };
                items.iter().try_fold(zero, |sum, item| sum.plus(self.signed_affine(item, slot)?))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn look_up(&mut self, binder: &'a Binder, set: &Set) -> Option<Candidates> {
        let equation =
            self.indexes.equations.entry(binder.id).or_insert_with(|| Equation::of(binder)).clone()?;
        let wanted = self.signed_sum(&equation.wanted)?;
        let name = (binder.id, equation.context.iter().map(|&slot| self.slots[slot]).collect());
        let index = match self.indexes.built.get(&name) {
            Some(index) => index.clone()?,
            None => {
                let index = self.index(binder, set, &equation);
                if self.indexes.entries > INDEXED {
                    self.indexes = Indexes::default();
                }
                self.indexes.entries = self.indexes.entries.saturating_add(set.len());
                self.indexes.built.insert(name, index.clone());
                index?
            }
        };
        let entries =
            index.partition_point(|&(key, _)| key < wanted)..index.partition_point(|&(key, _)| key <= wanted);
        Some(Candidates::Indexed(index, entries))
    }

    fn index(&mut self, binder: &Binder, set: &Set, equation: &Equation<'a>) -> Option<Index> {
        if set.len() > INDEXED {
            return None;
        }
        self.budget.spend(set.len()).ok()?;
        let mut entries = Vec::new();
        for position in 0..set.len() {
            set.read(position, &mut self.slots[binder.slots.clone()]);
            entries.push((self.signed_sum(&equation.key)?, position));
        }
        entries.sort_unstable();
        Some(entries.into())
    }

    fn signed_sum(&mut self, terms: &[(i64, &'a Expr)]) -> Option<i64> {
        terms
            .iter()
            .try_fold(0i64, |sum, &(sign, term)| sum.checked_add(self.integer(term).ok()?.checked_mul(sign)?))
    }
}

impl<'a> Equation<'a> {
    /// From the first of the binder's filters that is an equation about it.
    fn of(binder: &'a Binder) -> Option<Rc<Self>> {
        binder.filters.iter().find_map(|filter| {
            let Node::Compare(Comparison::Equal, left, right) = &filter.node else { return None };
            let mut equation = Self::default();
            equation.add(left, 1, binder.mask());
            equation.add(right, -1, binder.mask());
            let mentioned = equation.key.iter().fold(binder.set.slots, |slots, (_, term)| slots | term.slots);
            equation.context =
                (0..SLOTS).filter(|slot| (mentioned & !binder.mask()) >> slot & 1 == 1).collect();
            (!equation.key.is_empty()).then(|| Rc::new(equation))
        })
    }

    fn add(&mut self, term: &'a Expr, sign: i64, own_slots: u64) {
        match &term.node {
            _ if term.slots & own_slots == 0 => self.wanted.push((-sign, term)),
            Node::Unary(Unary::Negate, operand) => self.add(operand, -sign, own_slots),
            Node::Fold(Fold::Sum, binders, items) if binders.is_empty() => {
                items.iter().for_each(|item| self.add(item, sign, own_slots));
            }
            _ => self.key.push((sign, term)),
        }
    }
}

impl Affine {
    fn plus(self, other: Self) -> Option<Self> {
        let slope = self.slope.checked_add(other.slope)?;
        Some(Self { slope, intercept: self.intercept.checked_add(other.intercept)? })
    }

    fn times(self, factor: i64) -> Option<Self> {
        Some(Self { slope: self.slope.checked_mul(factor)?, intercept: self.intercept.checked_mul(factor)? })
    }
}
