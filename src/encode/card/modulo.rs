//! Ogawa, Liu, Hasegawa, Koshimura and Fujita, "Modulo based CNF encoding of cardinality
//! constraints and its application to MaxSAT solvers" (2013).
//!
//! A totalizer whose nodes hold a quotient and a remainder, each in unary.

use itertools::iproduct;

use super::negated;
use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::model::{Lit, Relation};

pub(super) fn encode(
    formula: &mut dyn Formula,
    lits: &[Lit],
    relation: Relation,
    bound: usize,
) -> Result<()> {
    if relation.bounds_above() {
        at_most(formula, lits, bound)?;
    }
    if relation.bounds_below() {
        at_most(formula, &negated(lits), lits.len() - bound)?;
    }
    Ok(())
}

fn at_most(formula: &mut dyn Formula, lits: &[Lit], bound: usize) -> Result<()> {
    let modulus = bound.isqrt() + 1;
    let (quotient, remainder) = (bound / modulus, bound % modulus);
    let mut tree = Tree { formula, modulus, quotient_digits: quotient + 1 };
    let total = tree.count(lits)?;
    if let Some(&too_many) = total.quotient.get(quotient) {
        tree.add([Some(!too_many)])?;
    }
    let last_full_round = quotient.checked_sub(1).map(|digit| !total.quotient[digit]);
    total.remainder.iter().skip(remainder).try_for_each(|&digit| tree.add([last_full_round, Some(!digit)]))
}

struct Tree<'f> {
    formula: &'f mut dyn Formula,
    modulus: usize,
    quotient_digits: usize,
}

struct Count {
    quotient: Vec<Lit>,
    remainder: Vec<Lit>,
}

impl Tree<'_> {
    fn count(&mut self, lits: &[Lit]) -> Result<Count> {
        if lits.len() == 1 {
            return Ok(Count { quotient: Vec::new(), remainder: lits.to_vec() });
        }
        let (left, right) = lits.split_at(lits.len() / 2);
        let (left, right) = (self.count(left)?, self.count(right)?);

        let most = left.remainder.len() + right.remainder.len();
        let carry = (most >= self.modulus)
            .then(|| self.formula.fresh_for(Meaning::Part("a carry of the modulo totalizer")));
        let remainder =
            self.digits(most.min(self.modulus - 1), "a digit of the remainder of a partial count");
        for (sum, [a, b]) in sums(&left.remainder, &right.remainder).skip(1) {
            if sum < self.modulus {
                self.add([a, b, carry, Some(remainder[sum - 1])])?;
            } else {
                self.add([a, b, carry])?;
                if sum > self.modulus {
                    self.add([a, b, Some(remainder[sum - self.modulus - 1])])?;
                }
            }
        }

        let most = left.quotient.len() + right.quotient.len() + usize::from(carry.is_some());
        let quotient =
            self.digits(most.min(self.quotient_digits), "a digit of the quotient of a partial count");
        let reaches = |sum: usize| Some(quotient[sum.min(quotient.len()) - 1]);
        for (sum, [a, b]) in sums(&left.quotient, &right.quotient) {
            if sum > 0 {
                self.add([a, b, reaches(sum)])?;
            }
            if let Some(carry) = carry {
                self.add([a, b, Some(!carry), reaches(sum + 1)])?;
            }
        }
        Ok(Count { quotient, remainder })
    }

    fn digits(&mut self, count: usize, noun: &'static str) -> Vec<Lit> {
        (0..count).map(|_| self.formula.fresh_for(Meaning::Part(noun))).collect()
    }

    fn add<const N: usize>(&mut self, lits: [Option<Lit>; N]) -> Result<()> {
        self.formula.add(&lits.into_iter().flatten().collect::<Vec<_>>())
    }
}

/// Each way to add two unary numbers, from 0 + 0: the sum, and the negated digits that give it.
fn sums<'a>(left: &'a [Lit], right: &'a [Lit]) -> impl Iterator<Item = (usize, [Option<Lit>; 2])> + 'a {
    let short_of = |digits: &[Lit], value: usize| value.checked_sub(1).map(|digit| !digits[digit]);
    iproduct!(0..=left.len(), 0..=right.len())
        .map(move |(a, b)| (a + b, [short_of(left, a), short_of(right, b)]))
}
