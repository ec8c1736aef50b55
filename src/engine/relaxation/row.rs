//! Rows of integers, and exact sums of their multiples. Variables have the solver's numbers.

use lcg::Bound;

use crate::model::gcd;

/// No row's terms reach further than this, nor its bounds more than four times as far.
const REACH: i128 = 1 << 60;
/// The sizes of the multipliers in a sum add up to no more than this, so 128 bits hold all that follows from it.
pub(super) const MULTIPLIERS: f64 = (1u64 << 60) as f64;

/// The least and the greatest value of a variable.
pub(super) type Range = (i64, i64);
/// A variable and its coefficient.
pub(super) type Term<T = i64> = (usize, T);

/// `lower <= sum <= upper`. A side that says nothing is far beyond what the terms can reach.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub terms: Vec<Term>,
    pub lower: i64,
    pub upper: i64,
    pub is_cut: bool,
    /// How many times running it has been found slack.
    pub idle: u32,
}

/// The least and the greatest value of a sum.
pub(super) fn extent<T: Copy + Into<i128>>(terms: &[Term<T>], ranges: &[Range]) -> (i128, i128) {
    terms.iter().fold((0, 0), |(least, most), &(variable, coefficient)| {
        let [a, b] = <[i64; 2]>::from(ranges[variable]).map(|end| coefficient.into() * i128::from(end));
        (least + a.min(b), most + a.max(b))
    })
}

/// A bound on a variable with two values, or a constant one, as the variable, its coefficient and a constant.
pub(super) fn indicator(literal: Bound) -> (usize, i64, i64) {
    (literal.of.variable(), literal.of.sign(), 1 - literal.least)
}

impl Row {
    /// The strongest form of a row in which no variable comes twice. `None` if it says nothing, or is too large.
    pub fn new(mut terms: Vec<Term<i128>>, sides: [Option<i128>; 2], ranges: &[Range]) -> Option<Self> {
        let mut fixed = 0;
        terms.retain(|&(variable, coefficient)| {
            let (min, max) = ranges[variable];
            fixed += if min == max { coefficient * i128::from(min) } else { 0 };
            min < max && coefficient != 0
        });
        let (least, most) = extent(&terms, ranges);
        let mut lower = sides[0].map(|side| side - fixed).filter(|&side| side > least);
        let mut upper = sides[1].map(|side| side - fixed).filter(|&side| side < most);
        match (&mut lower, &mut upper) {
            (None, None) => return None,
            (Some(side), None) => tighten(&mut terms, -1, *side - least, side, ranges),
            (None, Some(side)) => tighten(&mut terms, 1, most - *side, side, ranges),
            _ => {}
        }
        let divisor =
            terms.iter().fold(0, |divisor, term| gcd(divisor, term.1.unsigned_abs())).max(1) as i128;
        if divisor > 1 {
            terms.iter_mut().for_each(|term| term.1 /= divisor);
        }
        let size = |&(variable, coefficient): &Term<i128>| {
            coefficient.abs() * i128::from(ranges[variable].0.abs().max(ranges[variable].1.abs()))
        };
        if terms.iter().map(size).sum::<i128>() > REACH {
            return None;
        }
        let (least, most) = extent(&terms, ranges);
        let lower = lower.map_or(2 * least - most - 1, |side| (-(-side).div_euclid(divisor)).min(most + 1));
        let upper = upper.map_or(2 * most - least + 1, |side| side.div_euclid(divisor).max(least - 1));
        let terms = terms.into_iter().map(|(variable, coefficient)| (variable, coefficient as i64)).collect();
        Some(Self { terms, lower: lower.min(upper) as i64, upper: upper as i64, is_cut: false, idle: 0 })
    }

    /// The same under narrower ranges.
    pub fn narrowed(&self, ranges: &[Range]) -> Option<Self> {
        let terms =
            self.terms.iter().map(|&(variable, coefficient)| (variable, coefficient.into())).collect();
        let row = Self::new(terms, [self.lower, self.upper].map(|side| Some(side.into())), ranges)?;
        Some(Self { is_cut: self.is_cut, ..row })
    }

    pub fn activity(&self, values: &[f64]) -> f64 {
        self.terms.iter().map(|&(variable, coefficient)| coefficient as f64 * values[variable]).sum()
    }

    pub fn norm(&self) -> f64 {
        self.terms.iter().map(|term| (term.1 as f64).powi(2)).sum::<f64>().sqrt().max(1.0)
    }

    /// How far outside it the point is, or 0.
    pub fn efficacy(&self, values: &[f64]) -> f64 {
        let activity = self.activity(values);
        let violation = (self.lower as f64 - activity).max(activity - self.upper as f64);
        if violation > 0.0 { violation / self.norm() } else { 0.0 }
    }
}

/// No coefficient need be larger than the `excess` by which the sum can pass its only side.
fn tighten(terms: &mut [Term<i128>], sign: i128, excess: i128, side: &mut i128, ranges: &[Range]) {
    for (variable, coefficient) in terms.iter_mut().filter(|term| term.1.abs() > excess) {
        let worst = if sign * *coefficient > 0 { ranges[*variable].1 } else { ranges[*variable].0 };
        let smaller = coefficient.signum() * excess;
        *side -= (*coefficient - smaller) * i128::from(worst);
        *coefficient = smaller;
    }
}

/// A sum of multiples of rows' terms.
#[derive(Clone)]
pub(super) struct Combination {
    coefficients: Vec<i128>,
    /// Has each variable whose coefficient is not 0, perhaps twice.
    support: Vec<usize>,
}

impl Combination {
    pub fn new(variables: usize) -> Self {
        Self { coefficients: vec![0; variables], support: Vec::new() }
    }

    #[inline]
    pub fn add_term(&mut self, variable: usize, coefficient: i128) {
        if self.coefficients[variable] == 0 {
            self.support.push(variable);
        }
        self.coefficients[variable] += coefficient;
    }

    pub fn add(&mut self, multiplier: i64, terms: &[Term]) {
        for &(variable, coefficient) in terms {
            self.add_term(variable, i128::from(multiplier) * i128::from(coefficient));
        }
    }

    /// Its terms. It is empty once they are all taken.
    pub fn drain(&mut self) -> impl Iterator<Item = Term<i128>> {
        let taken = self
            .support
            .drain(..)
            .map(|variable| (variable, std::mem::take(&mut self.coefficients[variable])));
        taken.filter(|term| term.1 != 0)
    }
}
