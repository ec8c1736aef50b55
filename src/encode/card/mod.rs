//! "At most k", "at least k" and "exactly k".

mod modulo;
mod network;
mod sequential;
mod totalizer;

use super::Formula;
use super::formula::Conditional;
use crate::error::Result;
use crate::model::{Lit, Relation};
use crate::registry::registry;

registry! {
    /// An encoding of a bound on the number of true literals.
    #[derive(Default)]
    pub enum Card, called "cardinality encoding" {
        /// The totalizer, or a network where that would be much smaller.
        #[default]
        Auto = "auto",
        /// Sinz's sequential counter.
        Sequential = "sequential",
        /// The totalizer of Bailleux and Boufkhad.
        Totalizer = "totalizer",
        /// The modulo totalizer of Ogawa and others: smaller, but it propagates less.
        Modulo = "modulo",
        /// The cardinality network of Asín and others.
        Network = "network",
    }
}

/// Above this bound a network has far fewer clauses than a totalizer.
const TOTALIZER_BOUND: usize = 128;

impl Card {
    /// `bound` is at least 2 away from both 0 and the number of literals.
    pub(super) fn encode(
        self,
        formula: &mut dyn Formula,
        lits: &[Lit],
        relation: Relation,
        bound: usize,
        when: Option<Lit>,
    ) -> Result<()> {
        formula.uses(|used| used.card = true);
        // Counting the false literals is cheaper when fewer of them are wanted.
        if 2 * bound > lits.len() {
            return self.encode(formula, &negated(lits), relation.reversed(), lits.len() - bound, when);
        }
        // Outputs number `bound` and `bound + 1` of a unary counter decide the constraint.
        let outputs = bound + usize::from(relation.bounds_above());
        let from_unary = |count: Vec<Lit>| {
            let enough = relation.bounds_below().then(|| count[bound - 1]);
            enough.into_iter().chain(relation.bounds_above().then(|| !count[bound])).collect()
        };
        let enforcing: Vec<Lit> = match self {
            Self::Sequential => from_unary(sequential::count(formula, lits, outputs, relation)?),
            Self::Network => from_unary(network::count(formula, lits, outputs, relation)?),
            Self::Auto if bound > TOTALIZER_BOUND => {
                from_unary(network::count(formula, lits, outputs, relation)?)
            }
            Self::Auto | Self::Totalizer => totalizer::encode(formula, lits, relation, bound)?,
            Self::Modulo => {
                return match when {
                    Some(when) => modulo::encode(&mut Conditional::new(formula, when), lits, relation, bound),
                    None => modulo::encode(formula, lits, relation, bound),
                };
            }
        };
        enforcing.into_iter().try_for_each(|lit| match when {
            Some(when) => formula.add(&[!when, lit]),
            None => formula.add(&[lit]),
        })
    }
}

fn negated(lits: &[Lit]) -> Vec<Lit> {
    lits.iter().map(|&lit| !lit).collect()
}
