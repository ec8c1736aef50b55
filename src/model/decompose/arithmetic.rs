//! Arithmetic as conditions and linear constraints.

use std::sync::Arc;

use crate::error::Result;
use crate::model::build::arithmetic::{FEW_PAIRS, TABULATED};
use crate::model::{Builder, Comparison, Condition, Definition, Function, IntSet, Label, Rounding, Sum};

/// A product is split by the values of its smaller factor if that has at most this many, or if the pairs are few.
/// Else it is split by bits.
const FEW_VALUES: u64 = 8;

impl Builder {
    pub(super) fn define_maximum(&mut self, greatest: &Sum, items: &[Sum]) -> Result<()> {
        let mut reached = Vec::new();
        for item in items {
            let item = &if item.terms.len() > 2 { self.short(item)? } else { item.clone() };
            self.define(&[], item, Comparison::AtMost, greatest)?;
            reached.push(self.compare(item, Comparison::AtLeast, greatest)?);
        }
        self.require(Label::DEFINITION, Condition::any(reached))
    }

    pub(super) fn define_absolute(&mut self, size: &Sum, argument: &Sum) -> Result<()> {
        let (min, max) = self.bounds(argument)?;
        if max.abs_diff(min) >= TABULATED {
            return self.define_maximum(size, &[argument.clone(), argument.times(-1)?]);
        }
        let argument = self.short(argument)?;
        self.define_by_cases(size, &argument, &self.reach(&argument)?, i64::abs)
    }

    pub(super) fn define_choice(
        &mut self,
        chosen: &Sum,
        test: &Sum,
        then: &Sum,
        otherwise: &Sum,
    ) -> Result<()> {
        for (case, value) in [(1, then), (0, otherwise)] {
            let (is_case, equal) =
                (self.has_value(test, case)?, self.compare(chosen, Comparison::Equal, value)?);
            self.require(Label::DEFINITION, is_case.implies(equal))?;
        }
        // Where one side is never below the other, that holds before the choice is made.
        for (low, high) in [(then, otherwise), (otherwise, then)] {
            if self.bounds(low)?.1 <= self.bounds(high)?.0 {
                self.define(&[], low, Comparison::AtMost, chosen)?;
                self.define(&[], chosen, Comparison::AtMost, high)?;
            }
        }
        Ok(())
    }

    pub(super) fn define_product(&mut self, product: &Sum, [small, large]: &[Sum; 2]) -> Result<()> {
        let (few, many) = (self.reach(small)?, self.reach(large)?);
        if small == large && few.len() <= TABULATED {
            return self.define_by_cases(product, small, &few, |value| value * value);
        }
        if few.len() <= FEW_VALUES || few.len().saturating_mul(many.len()) <= FEW_PAIRS {
            return few.iter().try_for_each(|value| {
                let (case, scaled) = (self.has_value(small, value)?, large.times(value)?);
                let equal = self.compare(product, Comparison::Equal, &scaled)?;
                self.require(Label::DEFINITION, case.implies(equal))
            });
        }
        let (min, max) = few.bounds();
        let base = min.min(0);
        let (mut digits, mut long) = (Sum::constant(base), large.times(base)?);
        for place in 0..=max.abs_diff(base).max(1).ilog2() {
            let bit = self.fresh()?;
            digits.terms.push((1 << place, bit.into()));
            long = long.plus(1 << place, &self.gated(bit.into(), large)?)?;
        }
        self.define_equal(&[], small, &digits)?;
        self.define_equal(&[], product, &long)
    }

    /// The quotient and the remainder are defined together, when the first of them comes.
    pub(super) fn define_division(
        &mut self,
        result: &Sum,
        dividend: &Sum,
        divisor: &Sum,
        rounding: Rounding,
        is_remainder: bool,
    ) -> Result<()> {
        let part = |is_remainder| Function::Division {
            dividend: dividend.clone(),
            divisor: divisor.clone(),
            rounding,
            is_remainder,
        };
        let nonzero = self.reach(divisor)?.difference(&IntSet::range(0, 0));
        let own = Definition { result: result.clone(), function: part(is_remainder).into() };
        if nonzero.is_empty() || self.settled.contains(&own) {
            return Ok(());
        }
        let function = Arc::new(part(!is_remainder));
        let other = match self.applied.get(&function) {
            Some(other) => other.clone(),
            None => self.fresh_in(&self.division_reach(dividend, divisor, rounding, !is_remainder)?)?,
        };
        self.settled.insert(Definition { result: other.clone(), function });
        let (quotient, remainder) = if is_remainder { (&other, result) } else { (result, &other) };
        // Any other value stands in for 0, so that the definition rules nothing out.
        let mut safe = divisor.clone();
        if let Condition::Lit(is_zero) = self.has_value(divisor, 0)? {
            safe = self.fresh_in(&nonzero)?;
            self.define_equal(&[is_zero], &safe, divisor)?;
            self.define_equal(&[!is_zero], &safe, &Sum::constant(nonzero.bounds().1))?;
        }
        let whole = self.product(quotient, &safe)?.plus(1, remainder)?;
        self.define_equal(&[], &whole, dividend)?;
        let size = self.absolute(&safe)?;
        self.define(&[], remainder, Comparison::Less, &size)?;
        if rounding == Rounding::Euclidean {
            self.define(&[], remainder, Comparison::AtLeast, &Sum::default())?;
        } else {
            self.define(&[], remainder, Comparison::Greater, &size.times(-1)?)?;
            for side in [Comparison::AtLeast, Comparison::AtMost] {
                let follows = self.compare_with_zero(remainder.clone(), side)?;
                let leads = self.compare_with_zero(dividend.clone(), side)?;
                self.require(Label::DEFINITION, leads.implies(follows))?;
            }
        }
        Ok(())
    }
}
