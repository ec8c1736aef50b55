//! Runs binders through their sets.
//!
//! Trying every member would make the diagonals of a board cubic, so comparisons among the
//! filters thin a set first. Every filter is still tested on what remains.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::evaluate::Interpreter;
use super::value::Members;
use crate::syntax::{
    Binary, Binder, Comparison, Datum, Expr, Fold, Located, Node, SLOTS, Span, Unary, spelled,
};

/// Far more than any model that can be grounded takes. An export may have been edited.
const STEPS: u64 = 2_000_000_000;

/// How many ranks the catalogues hold before they are forgotten.
const CATALOGUED: usize = 1 << 22;

/// The ranks of a set's members, by their share of an equation.
type Catalogue = HashMap<i128, Vec<usize>>;

/// A catalogue for each binder and each choice of the outer indices that it depends on.
#[derive(Default)]
pub(super) struct Catalogues {
    known: HashMap<(usize, Vec<i64>), Option<Rc<Catalogue>>>,
    ranks: usize,
}

type Test<'t, 'a> = &'t mut dyn FnMut(&mut Interpreter<'a>) -> Located<bool>;

impl<'a> Interpreter<'a> {
    /// Whether `test` passes under every choice of the binders.
    pub fn all_choices(&mut self, binders: &[Binder], test: Test<'_, 'a>) -> Located<bool> {
        let Some((binder, inner)) = binders.split_first() else { return test(self) };
        let members = self.members(&binder.set)?;
        if members.count() > 0 && members.width() != binder.slots.len() {
            return Err(binder.set.span.flaw("the tuples of this set have another length"));
        }
        let mut passes = |this: &mut Self, rank| -> Located<bool> {
            this.take_steps(1, binder.set.span)?;
            members.read(rank, &mut this.slots[binder.slots.clone()]);
            Ok(!this.admits(binder)? || this.all_choices(inner, test)?)
        };
        let stretch = self.stretch(binder, &members);
        let lookup = (stretch.len() == members.count()).then(|| self.look_up(binder, &members)).flatten();
        let ranks = match &lookup {
            Some((catalogue, key)) => {
                itertools::Either::Left(catalogue.get(key).into_iter().flatten().copied())
            }
            None => itertools::Either::Right(stretch),
        };
        for rank in ranks {
            if !passes(self, rank)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What the indices of `binders` stand for at present.
    pub fn choice(&self, binders: &[Binder]) -> Vec<Datum> {
        let indices = binders.iter().flat_map(|binder| binder.sorts().zip(binder.slots.clone()));
        indices.map(|(sort, slot)| spelled(&sort, self.slots[slot])).collect()
    }

    pub fn take_steps(&mut self, steps: usize, span: Span) -> Located<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > STEPS {
            return Err(span.excess(format!("checking this takes more than {STEPS} steps")));
        }
        Ok(())
    }

    /// A filter need have no value on a member that another rules out.
    fn admits(&mut self, binder: &Binder) -> Located<bool> {
        let mut verdict = Ok(true);
        for filter in &binder.filters {
            match self.holds(filter) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(flaw) => verdict = verdict.and(Err(flaw)),
            }
        }
        verdict
    }

    /// The ranks of a range that its straight filters leave, found from their first two values.
    fn stretch(&mut self, binder: &Binder, members: &Members) -> Range<usize> {
        let count = members.count();
        let (&Members::Between(first, _), 2..) = (members, count) else { return 0..count };
        let (mut start, mut end) = (0, count as i128);
        for filter in &binder.filters {
            let Node::Compare(comparison, left, right) = &filter.node else { continue };
            if !is_straight(left, binder.mask()) || !is_straight(right, binder.mask()) {
                continue;
            }
            let mut gap_at = |index| {
                self.slots[binder.slots.start] = index;
                Some(
                    i128::from(self.partial_number(left).ok()??)
                        - i128::from(self.partial_number(right).ok()??),
                )
            };
            let (Some(gap), Some(next_gap)) = (gap_at(first), gap_at(first + 1)) else { continue };
            let signs: &[i128] = match comparison {
                Comparison::Equal => &[1, -1],
                Comparison::Less | Comparison::AtMost => &[1],
                Comparison::Greater | Comparison::AtLeast => &[-1],
                Comparison::Unequal => &[],
            };
            // Keeps the ranks where `gap + rise * rank` is at most 0.
            for (gap, rise) in signs.iter().map(|sign| (sign * gap, sign * (next_gap - gap))) {
                match rise {
                    1.. => end = end.min((-gap).div_euclid(rise) + 1),
                    ..0 => start = start.max((gap - rise - 1).div_euclid(-rise)),
                    0 => {}
                }
            }
        }
        if start < end { start as usize..end as usize } else { 0..0 }
    }

    /// For the first equation among the filters, the catalogue and the entry that satisfies it.
    fn look_up(&mut self, binder: &Binder, members: &Members) -> Option<(Rc<Catalogue>, i128)> {
        let (left, right) = binder.filters.iter().find_map(|filter| match &filter.node {
            Node::Compare(Comparison::Equal, left, right) if filter.slots & binder.mask() != 0 => {
                Some((left, right))
            }
            _ => None,
        })?;
        let mut summands = Vec::new();
        split(left, 1, &mut summands);
        split(right, -1, &mut summands);
        let (own, outer): (Vec<_>, Vec<_>) =
            summands.into_iter().partition(|(_, summand)| summand.slots & binder.mask() != 0);
        let wanted = -self.total(&outer)?;

        let depends_on = own.iter().fold(binder.set.slots, |slots, (_, summand)| slots | summand.slots);
        let is_context = |&slot: &usize| (depends_on & !binder.mask()) >> slot & 1 == 1;
        let key = (binder.id, (0..SLOTS).filter(is_context).map(|slot| self.slots[slot]).collect());
        if let Some(known) = self.catalogues.known.get(&key) {
            return Some((known.clone()?, wanted));
        }
        let catalogue = self.catalogue(binder, members, &own);
        if self.catalogues.ranks > CATALOGUED {
            self.catalogues = Catalogues::default();
        }
        self.catalogues.ranks = self.catalogues.ranks.saturating_add(members.count()).saturating_add(1);
        self.catalogues.known.insert(key, catalogue.clone());
        Some((catalogue?, wanted))
    }

    fn catalogue(
        &mut self,
        binder: &Binder,
        members: &Members,
        own: &[(i128, &Expr)],
    ) -> Option<Rc<Catalogue>> {
        if members.count() > CATALOGUED {
            return None;
        }
        self.take_steps(members.count(), binder.set.span).ok()?;
        let mut catalogue = Catalogue::new();
        for rank in 0..members.count() {
            members.read(rank, &mut self.slots[binder.slots.clone()]);
            catalogue.entry(self.total(own)?).or_default().push(rank);
        }
        Some(Rc::new(catalogue))
    }

    fn total(&mut self, summands: &[(i128, &Expr)]) -> Option<i128> {
        summands
            .iter()
            .map(|&(sign, summand)| Some(sign * i128::from(self.partial_number(summand).ok()??)))
            .sum()
    }
}

/// Whether its graph against the index of `mask` is a straight line.
fn is_straight(expr: &Expr, mask: u64) -> bool {
    let is_flat = |expr: &Expr| expr.slots & mask == 0;
    match &expr.node {
        Node::Slot(_) => true,
        _ if is_flat(expr) => true,
        Node::Unary(Unary::Negate, operand) => is_straight(operand, mask),
        Node::Binary(Binary::Times, left, right) => {
            is_flat(left) && is_straight(right, mask) || is_flat(right) && is_straight(left, mask)
        }
        Node::Fold(Fold::Sum, binders, items) => {
            binders.is_empty() && items.iter().all(|item| is_straight(item, mask))
        }
        _ => false,
    }
}

fn split<'e>(expr: &'e Expr, sign: i128, summands: &mut Vec<(i128, &'e Expr)>) {
    match &expr.node {
        Node::Unary(Unary::Negate, operand) => split(operand, -sign, summands),
        Node::Fold(Fold::Sum, binders, items) if binders.is_empty() => {
            items.iter().for_each(|item| split(item, sign, summands));
        }
        _ => summands.push((sign, expr)),
    }
}
