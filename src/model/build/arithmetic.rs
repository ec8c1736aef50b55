//! The integer functions that are not linear: a sum where one will do, and else a defined variable.

use itertools::Itertools;

use super::{Builder, Partial};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::{Comparison, Condition, Function, IntSet, Operand, Rounding, Sum, fit};

/// The products of factors with up to this many pairs of values are listed.
pub(in crate::model) const FEW_PAIRS: u64 = 2500;
/// So are the values of a function of one integer that has up to this many.
pub(in crate::model) const TABULATED: u64 = 128;

impl Builder {
    /// The greatest of `sums`, of which there is at least one.
    pub fn maximum(&mut self, sums: &[Sum]) -> Result<Sum> {
        let bounds: Vec<(i64, i64)> = sums.iter().map(|sum| self.bounds(sum)).try_collect()?;
        let (min, max) =
            bounds.iter().fold((i64::MIN, i64::MIN), |(min, max), ends| (min.max(ends.0), max.max(ends.1)));
        let contenders = sums.iter().zip(&bounds).filter(|(_, ends)| ends.1 > min || ends.0 == min);
        let sums: Vec<Sum> = contenders.map(|(sum, _)| sum.clone().merged()).try_collect()?;
        if let [only] = &sums[..] {
            return Ok(only.clone());
        }
        if max.abs_diff(min) <= 1 {
            let reached = sums.iter().map(|sum| self.compare(sum, Comparison::Greater, &Sum::constant(min)));
            let reached = Condition::any(reached.collect::<Result<Vec<_>>>()?);
            return Sum::constant(min).plus(1, &self.indicator(reached)?)?.merged();
        }
        self.apply(Function::Maximum(sums), |_| Ok(IntSet::range(min, max)))
    }

    /// The least of `sums`, of which there is at least one.
    pub fn minimum(&mut self, sums: &[Sum]) -> Result<Sum> {
        // It is reflected within its own range, where a plain negation would make every value negative.
        let ceiling =
            sums.iter().map(|sum| self.bounds(sum)).fold_ok(i64::MAX, |least, ends| least.min(ends.1))?;
        let reflected = |sum: &Sum| Sum::constant(ceiling).plus(-1, sum);
        reflected(&self.maximum(&sums.iter().map(reflected).collect::<Result<Vec<_>>>()?)?)
    }

    pub fn absolute(&mut self, sum: &Sum) -> Result<Sum> {
        let sum = sum.clone().merged()?;
        let (min, max) = match self.bounds(&sum)? {
            (0.., _) => return Ok(sum),
            (_, ..=0) => return sum.times(-1),
            bounds => bounds,
        };
        let values = match self.reach(&sum)? {
            reach if reach.len() <= TABULATED => reach.iter().map(i64::abs).collect(),
            _ => IntSet::range(0, max.max(fit(-i128::from(min))?)),
        };
        let size = self.apply(Function::Absolute(sum.clone()), |_| Ok(values))?;
        self.absolutes.extend(size.as_shifted().map(|(int, _)| (int, sum)));
        Ok(size)
    }

    /// `then` if `condition` holds, else `otherwise`.
    pub fn choose(&mut self, condition: Condition, then: &Sum, otherwise: &Sum) -> Result<Sum> {
        let test = match condition {
            Condition::Constant(holds) => return Ok(if holds { then } else { otherwise }.clone()),
            condition => Sum::of(self.literal(condition)?).merged()?,
        };
        if let Some(difference) = then.clone().plus(-1, otherwise)?.merged()?.as_constant() {
            return otherwise.clone().plus(difference, &test)?.merged();
        }
        let choice = Function::Choice { test, then: then.clone(), otherwise: otherwise.clone() };
        self.apply(choice, |builder| builder.reach_of_any([then, otherwise]))
    }

    /// `sum` if `condition` holds, else 0.
    pub fn gated(&mut self, condition: Condition, sum: &Sum) -> Result<Sum> {
        match sum.terms[..] {
            [(factor, Operand::Lit(lit))] => {
                let both = self.indicator(Condition::all([condition.clone(), lit.into()]))?;
                self.indicator(condition)?.times(sum.constant)?.plus(factor, &both)
            }
            _ => self.choose(condition, sum, &Sum::default()),
        }
    }

    /// The weights of the items that equal `wanted`.
    pub fn tally<'s>(
        &mut self,
        items: impl IntoIterator<Item = (i64, &'s Sum)>,
        wanted: &Sum,
    ) -> Result<Sum> {
        items.into_iter().try_fold(Sum::default(), |tally, (weight, item)| {
            let is_wanted = self.compare(item, Comparison::Equal, wanted)?;
            tally.plus(weight, &self.indicator(is_wanted)?)
        })
    }

    pub fn product(&mut self, left: &Sum, right: &Sum) -> Result<Sum> {
        let (left, right) = (left.clone().merged()?, right.clone().merged()?);
        match (left.as_constant(), right.as_constant()) {
            (Some(factor), _) => return right.times(factor),
            (_, Some(factor)) => return left.times(factor),
            _ => {}
        }
        let corners = [self.bounds(&left)?, self.bounds(&right)?].map(<[i64; 2]>::from);
        let corners =
            corners[0].into_iter().cartesian_product(corners[1]).map(|(a, b)| i128::from(a) * i128::from(b));
        let (min, max) = corners.fold((i128::MAX, i128::MIN), |(min, max), end| (min.min(end), max.max(end)));
        if min.abs().max(max.abs()) > limits::MAGNITUDE.into() {
            return Err(Error::too_large("a product here can pass the limit of 2^60"));
        }
        let mut factors = [self.short(&left)?, self.short(&right)?];
        let mut reaches = [self.reach(&factors[0])?, self.reach(&factors[1])?];
        if (reaches[1].len(), &factors[1].terms) < (reaches[0].len(), &factors[0].terms) {
            factors.reverse();
            reaches.reverse();
        }
        let ([small, large], [few, many]) = (&factors, reaches);
        if let [(factor, Operand::Lit(lit))] = small.terms[..] {
            let gated = self.gated(lit.into(), large)?;
            return large.times(small.constant)?.plus(factor, &gated)?.merged();
        }
        let is_square = small == large;
        self.apply(Function::Product(factors), |_| {
            Ok(match few.len() {
                ..=TABULATED if is_square => few.iter().map(|value| value * value).collect(),
                count if count.saturating_mul(many.len()) <= FEW_PAIRS => {
                    few.iter().flat_map(|a| many.iter().map(move |b| a * b)).collect()
                }
                _ => IntSet::range(if is_square { min.max(0) } else { min } as i64, max as i64),
            })
        })
    }

    /// It is defined unless `divisor` is 0.
    pub fn quotient(&mut self, dividend: &Sum, divisor: &Sum, rounding: Rounding) -> Result<Partial> {
        self.divide(dividend, divisor, rounding, false)
    }

    /// It is defined unless `divisor` is 0.
    pub fn remainder(&mut self, dividend: &Sum, divisor: &Sum, rounding: Rounding) -> Result<Partial> {
        self.divide(dividend, divisor, rounding, true)
    }

    fn divide(
        &mut self,
        dividend: &Sum,
        divisor: &Sum,
        rounding: Rounding,
        is_remainder: bool,
    ) -> Result<Partial> {
        let (dividend, divisor) = (dividend.clone().merged()?, self.short(divisor)?);
        let defined = !self.has_value(&divisor, 0)?;
        if defined == Condition::Constant(false) {
            return Ok(Partial { value: Sum::default(), defined });
        }
        let values = self.division_reach(&dividend, &divisor, rounding, is_remainder)?;
        let value =
            self.apply(Function::Division { dividend, divisor, rounding, is_remainder }, |_| Ok(values))?;
        Ok(Partial { value, defined })
    }

    pub(in crate::model) fn division_reach(
        &self,
        dividend: &Sum,
        divisor: &Sum,
        rounding: Rounding,
        is_remainder: bool,
    ) -> Result<IntSet> {
        let (least, greatest) = self.bounds(dividend)?;
        let divisors = self.reach(divisor)?.difference(&IntSet::range(0, 0));
        let ends = divisors.runs().flat_map(|run| [*run.start(), *run.end()]).collect_vec();
        let widest = fit(ends.iter().map(|&end| i128::from(end).abs() - 1).max().unwrap_or(0))?;
        Ok(match (is_remainder, rounding) {
            (true, Rounding::Euclidean) if least < 0 => IntSet::range(0, widest),
            (true, _) => IntSet::range(least.clamp(-widest, 0), greatest.clamp(0, widest)),
            (false, _) => {
                let quotients = [least, greatest]
                    .into_iter()
                    .cartesian_product(ends)
                    .filter_map(|(a, b)| rounding.divide(a, b));
                let (low, high) = quotients.minmax().into_option().unwrap_or_default();
                IntSet::range(fit(low)?, fit(high)?)
            }
        })
    }
}
