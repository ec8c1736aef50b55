//! "At most one". Under every encoding here, unit propagation turns the other literals off as
//! soon as one is true.

mod bimander;
mod binary;
mod commander;
mod custom;
mod ladder;
mod nested;
mod product;
mod sequential;

pub use custom::AmoClauses;
pub(crate) use custom::CustomAmo;

use super::{Encoding, Formula, Tuning};
use crate::error::Result;
use crate::model::Lit;
use crate::registry::registry;

registry! {
    /// An encoding of "at most one of these literals".
    #[derive(Default)]
    pub enum Amo, called "at-most-one encoding" {
        /// Chosen by the number of literals and the solver.
        #[default]
        Auto = "auto",
        /// A clause for each pair, and no new variable.
        Pairwise = "pairwise",
        /// Heule's split into small pairwise groups, each linked to the next.
        Nested = "nested",
        /// Sinz's sequential counter.
        Sequential = "sequential",
        /// The ladder of Gent and Nightingale.
        Ladder = "ladder",
        /// Klieber and Kwon's commander variables, recursively.
        Commander = "commander",
        /// Chen's product encoding, recursively.
        Product = "product",
        /// The binary encoding of Frisch and others.
        Binary = "binary",
        /// Nguyen and Mai's mix of binary and commander.
        Bimander = "bimander",
    }
}

impl Encoding {
    /// `lits` has two literals or more.
    pub(super) fn at_most_one(&self, formula: &mut impl Formula, lits: &[Lit]) -> Result<()> {
        let group = |usual: usize| self.group_size.map_or(usual, |size| size as usize);
        formula.uses(if self.is_for_diagonals {
            |used| used.diagonal_amo = true
        } else {
            |used| used.amo = true
        });
        if let Amo::Nested | Amo::Commander | Amo::Product | Amo::Bimander = self.amo {
            formula.uses(|used| used.group_size = true);
        }
        match self.amo {
            _ if let Some(custom) = self.custom_amo => custom.encode(formula, lits),
            Amo::Auto => match (self.tuning, lits.len()) {
                (_, ..=24) => formula.forbid_pairs(lits),
                (Tuning::Cadical | Tuning::Compact | Tuning::Opening, _) => {
                    product::encode(formula, lits, 24)
                }
                (Tuning::Varisat, _) => product::encode(formula, lits, 6),
            },
            Amo::Pairwise => formula.forbid_pairs(lits),
            Amo::Nested => nested::encode(formula, lits, group(3)),
            Amo::Sequential => sequential::encode(formula, lits),
            Amo::Ladder => ladder::encode(formula, lits),
            Amo::Commander => commander::encode(formula, lits, group(3)),
            Amo::Product => product::encode(formula, lits, group(6)),
            Amo::Binary => binary::encode(formula, lits, 1),
            Amo::Bimander => bimander::encode(formula, lits, group(2)),
        }
    }
}
