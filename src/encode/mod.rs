//! Constraints to clauses, one encoding a file.

mod amo;
pub(crate) mod binary;
mod card;
mod formula;
mod gates;
mod ladder;
mod meaning;
mod partial_sums;
mod pb;
mod rustsat;
mod shape;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use amo::{Amo, AmoClauses};
pub use card::Card;
#[cfg(test)]
pub(crate) use formula::Clauses;
pub(crate) use formula::Formula;
pub use formula::Size;
#[cfg(feature = "compare")]
pub(crate) use formula::Used;
pub(crate) use ladder::{Class, Ladder};
pub(crate) use meaning::Meaning;
pub(crate) use partial_sums::{Node, PartialSums};
pub use pb::Pb;
pub(crate) use pb::WeightedSum;
pub(crate) use shape::{Extent, Shape};
#[cfg(test)]
pub(crate) use tests::propagate;

use crate::error::{Error, Result};
use crate::model::{Lit, Relation};
use crate::registry::registry;
use formula::Conditional;

registry! {
    /// How an integer variable becomes Booleans.
    #[derive(Default)]
    pub enum IntEncoding, called "integer encoding" {
        /// Whichever of the three its constraints need, channelled to each other.
        #[default]
        Auto = "auto",
        /// A Boolean for each value.
        Direct = "direct",
        /// A Boolean for each "at least this value".
        Order = "order",
        /// A Boolean for each bit.
        Log = "log",
    }
}

/// The choice of an encoding for each kind of constraint. Every choice starts as `Auto`.
///
/// ```
/// use queenc::{Amo, Encoding};
///
/// let encoding = Encoding::new().amo(Amo::Commander).group_size(4).diagonal_amo(Amo::Sequential);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Encoding {
    pub(crate) amo: Amo,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(crate) custom_amo: Option<amo::CustomAmo>,
    pub(crate) diagonal_amo: Option<Amo>,
    pub(crate) group_size: Option<u32>,
    pub(crate) card: Card,
    pub(crate) pb: Pb,
    pub(crate) int: IntEncoding,
    #[serde(skip)]
    pub(crate) tuning: Tuning,
    /// Whether `amo` is really `diagonal_amo`.
    #[serde(skip)]
    pub(crate) is_for_diagonals: bool,
}

/// The solver that `Auto` chooses for. `docs/benchmarks.md` has the measurements.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Tuning {
    /// CaDiCaL, which also stands in for outside solvers.
    #[default]
    Cadical,
    Varisat,
    /// CaDiCaL beside another in a portfolio: binary numbers wherever unary ones are not tiny.
    Compact,
    /// CaDiCaL for the first solutions, before a bound on the objective has narrowed the integers.
    Opening,
}

impl Encoding {
    /// Every choice left to queenc.
    pub fn new() -> Self {
        Self::default()
    }

    /// The encoding of "at most one".
    pub fn amo(self, amo: Amo) -> Self {
        Self { amo, custom_amo: None, ..self }
    }

    /// Another encoding of "at most one" for the diagonals.
    pub fn diagonal_amo(self, amo: Amo) -> Self {
        Self { diagonal_amo: Some(amo), ..self }
    }

    /// The size of the groups in the nested, commander, product and bimander encodings: 2 or more.
    pub fn group_size(self, size: u32) -> Self {
        Self { group_size: Some(size), ..self }
    }

    /// The encoding of "at most k" and "at least k".
    pub fn card(self, card: Card) -> Self {
        Self { card, ..self }
    }

    /// The encoding of weighted sums.
    pub fn pb(self, pb: Pb) -> Self {
        Self { pb, ..self }
    }

    /// The encoding of integer variables.
    pub fn int(self, int: IntEncoding) -> Self {
        Self { int, ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        match self.group_size {
            Some(size @ 0..2) => {
                Err(Error::input(format!("a group size of {size} is too small; the least is 2")))
            }
            _ => Ok(()),
        }
    }

    /// This encoding as it applies to a diagonal.
    pub(crate) fn for_diagonals(self) -> Self {
        self.diagonal_amo.map_or(self, |amo| Self { is_for_diagonals: true, ..self.amo(amo) })
    }

    /// Compares the number of true `lits` with `bound`, only `when` a literal is true if one is given.
    pub(crate) fn count(
        &self,
        formula: &mut impl Formula,
        lits: &[Lit],
        relation: Relation,
        bound: i64,
        when: Option<Lit>,
    ) -> Result<()> {
        let len = lits.len() as i64;
        let least = if relation.bounds_below() { bound } else { 0 };
        let most = if relation.bounds_above() { bound } else { len };
        if least > len || most < 0 {
            return formula.refute(when);
        }
        // Bounds at or next to either end have encodings of their own.
        let needs_counter = |bound: i64| 1 < bound && bound < len - 1;
        let counted = match (needs_counter(least), needs_counter(most)) {
            (true, true) => Some(Relation::Exactly),
            (true, false) => Some(Relation::AtLeast),
            (false, true) => Some(Relation::AtMost),
            (false, false) => None,
        };
        if let Some(relation) = counted {
            return self.card.encode(formula, lits, relation, bound as usize, when);
        }
        match when {
            Some(when) => self.count_near_an_end(&mut Conditional::new(formula, when), lits, least, most),
            None => self.count_near_an_end(formula, lits, least, most),
        }
    }

    fn count_near_an_end(
        &self,
        formula: &mut impl Formula,
        lits: &[Lit],
        least: i64,
        most: i64,
    ) -> Result<()> {
        let len = lits.len() as i64;
        let negated = || lits.iter().map(|&lit| !lit).collect::<Vec<_>>();
        match least {
            ..=0 => {}
            1 => formula.add(lits)?,
            _ if least == len => lits.iter().try_for_each(|&lit| formula.add(&[lit]))?,
            _ => self.at_most_one(formula, &negated())?,
        }
        match most {
            _ if most >= len => Ok(()),
            0 => lits.iter().try_for_each(|&lit| formula.add(&[!lit])),
            1 => self.at_most_one(formula, lits),
            _ => formula.add(&negated()),
        }
    }

    /// Compares a weighted sum with `bound`, only `when` a literal is true if one is given.
    pub(crate) fn sum(
        &self,
        formula: &mut impl Formula,
        sum: &WeightedSum,
        relation: Relation,
        bound: i128,
        when: Option<Lit>,
    ) -> Result<()> {
        if let (Relation::Exactly, Some(weight)) = (relation, sum.common_weight()) {
            let (count, remainder) = ((bound - sum.constant) / weight, (bound - sum.constant) % weight);
            let count = if remainder == 0 { count.clamp(-1, i64::MAX.into()) as i64 } else { -1 };
            return self.count(formula, &sum.lits(), relation, count, when);
        }
        if relation.bounds_above() {
            self.sum_at_most(formula, sum.clone(), bound, when)?;
        }
        if relation.bounds_below() {
            self.sum_at_most(formula, sum.negated(), -bound, when)?;
        }
        Ok(())
    }

    fn sum_at_most(
        &self,
        formula: &mut impl Formula,
        mut sum: WeightedSum,
        bound: i128,
        when: Option<Lit>,
    ) -> Result<()> {
        let room = bound - sum.constant;
        if room < 0 {
            return formula.refute(when);
        }
        for (_, too_heavy) in sum.terms.extract_if(.., |&mut (weight, _)| weight > room) {
            self.count(formula, &[too_heavy], Relation::AtMost, 0, when)?;
        }
        let excess = sum.terms.iter().map(|&(weight, _)| weight).sum::<i128>() - room;
        if excess <= 0 {
            return Ok(());
        }
        // Any weight that removes the excess alone is as good as one that just does.
        for (weight, _) in &mut sum.terms {
            *weight = excess.min(*weight);
        }
        let room = sum.terms.iter().map(|&(weight, _)| weight).sum::<i128>() - excess;
        if let Some(weight) = sum.common_weight() {
            return self.count(formula, &sum.lits(), Relation::AtMost, (room / weight) as i64, when);
        }
        self.pb.encode(formula, &sum.terms, room, when)
    }
}
