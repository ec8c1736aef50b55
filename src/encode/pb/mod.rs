//! Weighted sums of literals.

mod adder;
mod bdd;
mod gte;

use std::cmp::Reverse;

use itertools::Itertools;

use super::Formula;
use super::formula::Conditional;
use crate::error::Result;
use crate::model::{Lit, gcd};
use crate::registry::registry;

registry! {
    /// An encoding of a bound on a weighted sum.
    #[derive(Default)]
    pub enum Pb, called "weighted-sum encoding" {
        /// A tree or a chain of partial sums where that is small, else adders.
        #[default]
        Auto = "auto",
        /// The generalized totalizer of Joshi, Martins and Manquinho.
        Gte = "gte",
        /// Warners's binary adders: always small, but they propagate little.
        Adder = "adder",
        /// A reduced binary decision diagram.
        Bdd = "bdd",
    }
}

impl Pb {
    /// The weights are positive and at most `bound`, and their sum is more.
    pub(super) fn encode(
        self,
        formula: &mut dyn Formula,
        terms: &[(i128, Lit)],
        bound: i128,
        when: Option<Lit>,
    ) -> Result<()> {
        formula.uses(|used| used.pb = true);
        let unit = terms.iter().fold(0, |unit, &(weight, _)| gcd(unit, weight as u128));
        let terms = terms.iter().map(|&(weight, lit)| (weight as u128 / unit, lit));
        let terms = terms.sorted_by_key(|&(weight, _)| Reverse(weight)).collect_vec();
        let bound = bound as u128 / unit;
        let encode = match self {
            Self::Gte => gte::encode,
            Self::Bdd => bdd::encode,
            // Partial sums are the lowering's to choose, as it knows what the literals have in common.
            Self::Auto | Self::Adder => return adder::encode(formula, &terms, bound, when.into()),
        };
        match when {
            Some(when) => encode(&mut Conditional::new(formula, when), &terms, bound),
            None => encode(formula, &terms, bound),
        }
    }
}

/// `constant` plus the weights of the true literals. Weights are positive, and no variable repeats.
#[derive(Debug, Clone)]
pub(crate) struct WeightedSum {
    pub terms: Vec<(i128, Lit)>,
    pub constant: i128,
}

impl WeightedSum {
    /// From terms of any sign, whose literals may repeat or oppose each other.
    pub fn new(mut constant: i128, terms: impl IntoIterator<Item = (i128, Lit)>) -> Self {
        let mut flip = |(weight, lit): (i128, Lit), flipped: bool| {
            constant += if flipped { weight } else { 0 };
            if flipped { (-weight, !lit) } else { (weight, lit) }
        };
        let merged = terms
            .into_iter()
            .map(|term| flip(term, !term.1.is_positive()))
            .sorted_by_key(|&(_, lit)| lit)
            .coalesce(|a, b| if a.1 == b.1 { Ok((a.0 + b.0, a.1)) } else { Err((a, b)) });
        let terms = merged.filter(|term| term.0 != 0).map(|term| flip(term, term.0 < 0)).collect();
        Self { terms, constant }
    }

    pub fn negated(&self) -> Self {
        let terms = self.terms.iter().map(|&(weight, lit)| (weight, !lit)).collect();
        Self { terms, constant: -self.greatest() }
    }

    pub fn greatest(&self) -> i128 {
        self.constant + self.terms.iter().map(|&(weight, _)| weight).sum::<i128>()
    }

    /// The weight of every term, if they agree.
    pub fn common_weight(&self) -> Option<i128> {
        self.terms.iter().map(|&(weight, _)| weight).all_equal_value().ok()
    }

    pub fn lits(&self) -> Vec<Lit> {
        self.terms.iter().map(|&(_, lit)| lit).collect()
    }
}
