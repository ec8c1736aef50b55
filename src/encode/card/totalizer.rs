//! Bailleux and Boufkhad, "Efficient CNF encoding of Boolean cardinality constraints" (2003), as
//! RustSAT builds it: lazily, so that a later bound reuses the clauses of earlier ones.

use rustsat::encodings::card::{self, BoundLower, BoundLowerIncremental, BoundUpper, BoundUpperIncremental};

use crate::encode::Formula;
use crate::encode::rustsat::Bridge;
use crate::error::Result;
use crate::model::{Lit, Relation};

#[derive(Debug)]
pub(crate) struct Totalizer {
    tree: card::Totalizer,
    bridge: Bridge,
}

impl Totalizer {
    pub fn new(lits: &[Lit]) -> Self {
        let bridge = Bridge::new(lits.iter().copied());
        Self { tree: bridge.inputs().collect(), bridge }
    }

    /// Adds what `bound` needs, and returns the literals that enforce it. It must be reachable.
    pub fn bound(&mut self, formula: &mut dyn Formula, relation: Relation, bound: usize) -> Result<Vec<Lit>> {
        self.bridge.run(formula, |collector, variables| {
            let mut enforcing = Vec::new();
            if relation.bounds_above() {
                self.tree.encode_ub_change(bound..=bound, collector, variables).ok()?;
                enforcing.extend(self.tree.enforce_ub(bound).ok()?);
            }
            if relation.bounds_below() {
                self.tree.encode_lb_change(bound..=bound, collector, variables).ok()?;
                enforcing.extend(self.tree.enforce_lb(bound).ok()?);
            }
            Some(enforcing)
        })
    }
}
