//! A model's objectives as one integer, in which each outweighs all that come after it.

use std::sync::Arc;

use super::Decimal;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::{Objective, Sum};

const TOO_WIDE: &str = "to keep these objectives in order, their ranges are multiplied, which passes the limit of 2^60; \
    narrow the variables' domains, round the data, or add two objectives up with weights";

/// How the one integer that solvers optimise stands for a model's objectives, which may be several and have decimals.
///
/// ```
/// use queenc::{Data, Instance, Options, Program, Subject};
///
/// let source = "var x: 0..9  var y: 0..9  constraint c: x + y >= 12  minimize 0.5 * x  maximize y";
/// let instance = Instance::new(Program::parse("two.qc", source)?, Data::new())?;
/// let answer = queenc::solve(&instance, &Options::new())?;
/// let best = answer.solution().expect("it has one");
/// assert_eq!(best.objectives(), ["1.5".parse()?, 9.into()]);
/// assert_eq!(Subject::from(&instance).scale().value(best.objective().unwrap()).to_string(), "1.5");
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Scale(Arc<[Level]>);

/// An objective. The integer is written in mixed radix: the first objective leads, and each other is a digit that
/// says how far it is from its best.
#[derive(Debug, Clone, Copy)]
struct Level {
    maximize: bool,
    places: u8,
    /// Bounds on it, without its decimal point. The first needs none.
    range: (i64, i64),
}

impl Level {
    fn sign(self) -> i64 {
        if self.maximize { -1 } else { 1 }
    }

    fn radix(self) -> i64 {
        self.range.1 - self.range.0 + 1
    }
}

impl Scale {
    /// For objectives given as whether each is maximised, its decimal places, and bounds on its digits.
    pub(crate) fn fitting(goals: &[(bool, u8, (i64, i64))]) -> Result<Self> {
        let width = |(rank, &(_, _, (least, most))): (usize, &(bool, u8, (i64, i64)))| match rank {
            0 => least.unsigned_abs().max(most.unsigned_abs()).saturating_add(1),
            _ => most.abs_diff(least).saturating_add(1),
        };
        if goals.len() > 1
            && goals.iter().enumerate().map(width).fold(1, u64::saturating_mul)
                > limits::MAGNITUDE.unsigned_abs()
        {
            return Err(Error::too_large(TOO_WIDE));
        }
        Ok(Self(goals.iter().map(|&(maximize, places, range)| Level { maximize, places, range }).collect()))
    }

    /// The integer as a sum, from one for each objective.
    pub(crate) fn objective(&self, sums: &[Sum]) -> Result<Objective> {
        let (first, mut total) = (self.first(), sums.first().cloned().unwrap_or_default());
        for (level, sum) in self.0.iter().zip(sums).skip(1) {
            let best = Sum::constant(if level.maximize { level.range.1 } else { level.range.0 });
            total = total
                .times(level.radix())?
                .plus(level.sign() * first.sign(), &sum.clone().plus(-1, &best)?)?;
        }
        let Sum { terms, constant } = total.merged()?;
        Ok(Objective { maximize: first.maximize, terms, constant })
    }

    /// The first objective, from [`Solution::objective`](crate::Solution::objective) or from a bound on that.
    pub fn value(&self, integer: i64) -> Decimal {
        Decimal::of_digits(self.parts(integer)[0], self.first().places)
    }

    /// How far `objective` is from `bound`, as a share of itself, in the first objective in which they differ.
    pub fn gap(&self, objective: i64, bound: i64) -> f64 {
        let differing =
            self.parts(objective).into_iter().zip(self.parts(bound)).find(|(found, best)| found != best);
        differing
            .map_or(0.0, |(found, best)| found.abs_diff(best) as f64 / found.unsigned_abs().max(1) as f64)
    }

    /// The worst integer at which the first objective is `bound` or better. Only a `.qc` model takes a decimal.
    pub fn limit(&self, bound: Decimal) -> Result<i64> {
        let (first, weight) =
            (self.first(), self.0.iter().skip(1).map(|level| i128::from(level.radix())).product::<i128>());
        let sign = first.sign();
        let cost = bound.times(sign.into()).filter(|cost| !self.0.is_empty() || cost.places() == 0);
        let worst = cost.and_then(|cost| (cost.scaled(first.places) + 1).checked_mul(weight));
        worst
            .and_then(|worst| ((worst - 1) * i128::from(sign)).try_into().ok())
            .ok_or_else(|| Error::input(format!("the objective cannot be bounded by {bound}")))
    }

    /// The integer for these values of the objectives.
    pub(crate) fn combined(&self, objectives: &[Decimal]) -> Result<Option<i64>> {
        let mut cost = None;
        for (level, objective) in self.0.iter().zip(objectives) {
            let (digits, (least, most)) = (objective.scaled(level.places), level.range);
            let digit = if level.maximize { i128::from(most) - digits } else { digits - i128::from(least) };
            cost = Some(match cost {
                None => digits * i128::from(level.sign()),
                Some(cost) if (0..level.radix().into()).contains(&digit) => {
                    cost * i128::from(level.radix()) + digit
                }
                Some(_) => {
                    return Err(Error::solver(format!("the objective {objective} is outside its range")));
                }
            });
        }
        let integer = cost.map(|cost| (cost * i128::from(self.first().sign())).try_into());
        integer.transpose().map_err(|_| Error::solver("the objective overflows 64 bits"))
    }

    fn first(&self) -> Level {
        self.0.first().copied().unwrap_or(Level { maximize: false, places: 0, range: (0, 0) })
    }

    /// Each objective, without its decimal point.
    fn parts(&self, integer: i64) -> Vec<i64> {
        let sign = self.first().sign();
        let (mut cost, mut parts) = (integer.saturating_mul(sign), Vec::new());
        for level in self.0.iter().skip(1).rev() {
            let digit = cost.rem_euclid(level.radix());
            parts.push(if level.maximize { level.range.1 - digit } else { level.range.0 + digit });
            cost = cost.div_euclid(level.radix());
        }
        std::iter::once(cost * sign).chain(parts.into_iter().rev()).collect()
    }
}
