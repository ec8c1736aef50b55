//! An integer variable as consecutive Booleans, which is how a file holds it.

use crate::encode::IntEncoding;
use crate::model::Lit;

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

    /// In words, a bit of what is called `name`, less `base`.
    pub fn bit(place: usize, name: &str, base: i64) -> String {
        format!("bit {place} of {name}{}", if base == 0 { String::new() } else { format!(" less {base}") })
    }

    /// What one of its Booleans says, about a variable called `name`.
    pub fn meaning(self, name: &str, position: u32) -> String {
        match self.encoding {
            IntEncoding::Direct => format!("{name} = {}", self.min + i64::from(position)),
            IntEncoding::Order => format!("{name} >= {}", self.min + i64::from(position) + 1),
            IntEncoding::Log | IntEncoding::Auto => Self::bit(position as usize, name, self.min),
        }
    }
}
