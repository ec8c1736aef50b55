//! "At most one". Under every encoding here, unit propagation turns the other literals off as
//! soon as one is true.

mod bimander;
mod binary;
mod commander;
mod ladder;
mod nested;
mod product;
mod sequential;

use super::Formula;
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

impl Amo {
    /// `lits` has two literals or more.
    pub(super) fn encode(
        self,
        formula: &mut impl Formula,
        lits: &[Lit],
        group_size: Option<u32>,
    ) -> Result<()> {
        let group = |usual: usize| group_size.map_or(usual, |size| size as usize);
        match self {
            Self::Auto if lits.len() <= 16 => formula.forbid_pairs(lits),
            Self::Auto => product::encode(formula, lits, 16),
            Self::Pairwise => formula.forbid_pairs(lits),
            Self::Nested => nested::encode(formula, lits, group(3)),
            Self::Sequential => sequential::encode(formula, lits),
            Self::Ladder => ladder::encode(formula, lits),
            Self::Commander => commander::encode(formula, lits, group(3)),
            Self::Product => product::encode(formula, lits, group(6)),
            Self::Binary => binary::encode(formula, lits.chunks(1)),
            Self::Bimander => bimander::encode(formula, lits, group(2)),
        }
    }
}
