//! An integer variable as consecutive Booleans.

use crate::encode::{Encoding, Formula, IntEncoding};
use crate::error::Result;
use crate::model::{Lit, Relation};

/// The Booleans of one integer. Every value has exactly one pattern.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Integer {
    /// Never `Auto`.
    pub encoding: IntEncoding,
    pub min: i64,
    pub max: i64,
    pub first: u32,
}

impl Integer {
    pub fn width(encoding: IntEncoding, min: i64, max: i64) -> u64 {
        let steps = max.abs_diff(min);
        match encoding {
            IntEncoding::Direct => steps.saturating_add(1),
            IntEncoding::Order => steps,
            IntEncoding::Log | IntEncoding::Auto => (u64::BITS - steps.leading_zeros()).into(),
        }
    }

    pub fn lits(self) -> impl Iterator<Item = Lit> {
        (self.first..).take(Self::width(self.encoding, self.min, self.max) as usize).map(Lit::positive)
    }

    /// The value is `min` plus the weights of the true literals.
    pub fn weighted_lits(self) -> impl Iterator<Item = (i128, Lit)> {
        (0..).zip(self.lits()).map(move |(position, lit)| match self.encoding {
            IntEncoding::Direct => (position, lit),
            IntEncoding::Order => (1, lit),
            IntEncoding::Log | IntEncoding::Auto => (1 << position, lit),
        })
    }

    pub fn read(self, booleans: &[bool]) -> i64 {
        let above: i128 =
            self.weighted_lits().filter(|(_, lit)| lit.holds_in(booleans)).map(|(weight, _)| weight).sum();
        i64::try_from(i128::from(self.min) + above).unwrap_or(i64::MAX)
    }

    /// What one of its Booleans says, about a variable called `name`.
    pub fn meaning(self, name: &str, position: u32) -> String {
        match self.encoding {
            IntEncoding::Direct => format!("{name} = {}", self.min + i64::from(position)),
            IntEncoding::Order => format!("{name} >= {}", self.min + i64::from(position) + 1),
            IntEncoding::Log | IntEncoding::Auto => format!("bit {position} of {name} less {}", self.min),
        }
    }

    /// Rules out the patterns that stand for no value.
    pub fn define(self, formula: &mut impl Formula, encoding: &Encoding) -> Result<()> {
        let lits: Vec<Lit> = self.lits().collect();
        match self.encoding {
            IntEncoding::Direct => encoding.count(formula, &lits, Relation::Exactly, 1, None),
            IntEncoding::Order => lits.windows(2).try_for_each(|pair| formula.add(&[!pair[1], pair[0]])),
            IntEncoding::Log | IntEncoding::Auto => {
                self.at_most(self.max).iter().try_for_each(|clause| formula.add(clause))
            }
        }
    }

    /// Literals that are all true exactly when it has `value`, which is in range.
    pub fn has_value(self, value: i64) -> Vec<Lit> {
        let step = value.abs_diff(self.min);
        match self.encoding {
            IntEncoding::Direct => vec![self.lit(step)],
            IntEncoding::Order => {
                let reached = (value > self.min).then(|| self.lit(step - 1));
                reached.into_iter().chain((value < self.max).then(|| !self.lit(step))).collect()
            }
            IntEncoding::Log | IntEncoding::Auto => {
                (0..).zip(self.lits()).map(|(place, bit)| bit.signed(step >> place & 1 == 1)).collect()
            }
        }
    }

    /// Clauses that keep it at or below `value`, which is in range.
    pub fn at_most(self, value: i64) -> Vec<Vec<Lit>> {
        let step = value.abs_diff(self.min);
        match self.encoding {
            IntEncoding::Direct => self.lits().skip(step as usize + 1).map(|above| vec![!above]).collect(),
            IntEncoding::Order => self.lits().skip(step as usize).take(1).map(|above| vec![!above]).collect(),
            IntEncoding::Log | IntEncoding::Auto => self.bits_not_past(step, true),
        }
    }

    /// Clauses that keep it at or above `value`, which is in range.
    pub fn at_least(self, value: i64) -> Vec<Vec<Lit>> {
        let step = value.abs_diff(self.min);
        match self.encoding {
            IntEncoding::Direct => self.lits().take(step as usize).map(|below| vec![!below]).collect(),
            IntEncoding::Order => step.checked_sub(1).map(|step| vec![self.lit(step)]).into_iter().collect(),
            IntEncoding::Log | IntEncoding::Auto => self.bits_not_past(step, false),
        }
    }

    /// A number passes `bound` upward if it has a 1 for a 0 of `bound`, and all its higher 1s.
    /// Downward, 0 and 1 trade places.
    fn bits_not_past(self, bound: u64, upward: bool) -> Vec<Vec<Lit>> {
        let mut clauses = Vec::new();
        let mut higher = Vec::new();
        for place in (0..Self::width(self.encoding, self.min, self.max)).rev() {
            let falls_short = self.lit(place).signed(!upward);
            if (bound >> place & 1 == 1) == upward {
                higher.push(falls_short);
            } else {
                clauses.push([&higher[..], &[falls_short]].concat());
            }
        }
        clauses
    }

    fn lit(self, position: u64) -> Lit {
        Lit::positive(self.first + position as u32)
    }
}
