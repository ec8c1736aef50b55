//! Each predicate in the builder's terms.

use itertools::Itertools;

use super::translate::Translation;
use crate::error::Result;
use crate::limits::MAGNITUDE;
use crate::model::{Comparison, Condition, IntSet, Partial, Rounding, Subscript, Sum};
use crate::syntax::flatzinc::{Call, Function, Predicate, Scalar};

impl Translation<'_> {
    /// Whether the predicate is true of its arguments. A global constraint is never asked.
    pub fn condition(&mut self, call: &Call) -> Result<Condition> {
        match call.predicate {
            Predicate::Compare(comparison) | Predicate::Linear(comparison) => {
                self.builder.budget.spend(1 + call.array(0).len() as u64)?;
                let difference = self.weighted(call.difference())?;
                self.builder.compare_with_zero(difference, comparison)
            }
            Predicate::Clause => {
                let mut parts = self.truths(call.array(0).iter().copied())?;
                parts.extend(self.truths(call.array(1).iter().copied())?.into_iter().map(|part| !part));
                Ok(Condition::any(parts))
            }
            Predicate::All => self.truths(call.scalars()).map(Condition::all),
            Predicate::Any => self.truths(call.scalars()).map(Condition::any),
            Predicate::Odd => {
                let mut parts = self.truths(call.scalars())?.into_iter();
                parts.try_fold(Condition::Constant(false), |is_odd, part| {
                    self.builder.equivalence(is_odd, !part)
                })
            }
            Predicate::Member => self.builder.member(&self.sum(call.scalar(0)), call.set(1)),
            Predicate::Power => {
                let [base, exponent, power] = [0, 1, 2].map(|at| self.sum(call.scalar(at)));
                self.is_power(&base, &exponent, &power)
            }
            Predicate::Count(comparison) | Predicate::Load(comparison) => {
                let tally = self.tally(call)?;
                self.builder.compare(&tally, comparison, &self.sum(call.last()))
            }
            Predicate::Function(function) => {
                let Partial { value, defined } = self.apply(function, call)?;
                let equal = self.builder.compare(&value, Comparison::Equal, &self.sum(call.last()))?;
                Ok(Condition::all([defined, equal]))
            }
            Predicate::Global(_) => unreachable!("the reader refuses a reified global constraint"),
        }
    }

    fn truths(&mut self, booleans: impl Iterator<Item = Scalar>) -> Result<Vec<Condition>> {
        booleans.map(|boolean| self.truth(boolean)).collect()
    }

    /// The count or the load.
    pub fn tally(&mut self, call: &Call) -> Result<Sum> {
        let weights = match call.predicate {
            Predicate::Load(_) => call.constants(1).collect(),
            _ => vec![1; call.array(0).len()],
        };
        let wanted = self.sum(call.scalar(call.arguments.len() - 2));
        let items = self.sums(call.array(0));
        self.builder.tally(weights.into_iter().zip(&items), &wanted)
    }

    pub fn apply(&mut self, function: Function, call: &Call) -> Result<Partial> {
        let inputs = call.inputs().map(|input| self.sum(input)).collect_vec();
        let subscript = |axis: usize, (first, last)| Subscript { index: inputs[axis].clone(), first, last };
        let builder = &mut self.builder;
        let value = match function {
            Function::Plus => inputs[0].clone().plus(1, &inputs[1]),
            Function::Times => builder.product(&inputs[0], &inputs[1]),
            Function::Absolute => builder.absolute(&inputs[0]),
            Function::Maximum => builder.maximum(&inputs),
            Function::Minimum => builder.minimum(&inputs),
            Function::Choice => {
                let test = builder.has_value(&inputs[0], 1)?;
                builder.choose(test, &inputs[1], &inputs[2])
            }
            Function::Quotient => return builder.quotient(&inputs[0], &inputs[1], Rounding::TowardZero),
            Function::Remainder => return builder.remainder(&inputs[0], &inputs[1], Rounding::TowardZero),
            Function::Element => {
                return builder.element(&[subscript(0, (1, inputs.len() as i64 - 1))], &inputs[1..]);
            }
            Function::Element2d => {
                let subscripts = [0, 1].map(|axis| subscript(axis, call.set(2 + axis).bounds()));
                return builder.element(&subscripts, &inputs[2..]);
            }
        };
        Ok(Partial { value: value?, defined: Condition::Constant(true) })
    }

    /// Case by case on the exponent. A negative one means `1 div pow(base, -exponent)`.
    fn is_power(&mut self, base: &Sum, exponent: &Sum, power: &Sum) -> Result<Condition> {
        let builder = &mut self.builder;
        let (exponents, bases, powers) =
            (builder.reach(exponent)?, builder.reach(base)?, builder.reach(power)?);
        let widest = bases.bounds().0.unsigned_abs().max(bases.bounds().1.unsigned_abs());
        if let Some(degree @ 2..64) = exponents.single()
            && widest.checked_pow(degree as u32).is_some_and(|most| most <= MAGNITUDE as u64)
        {
            let product = (1..degree).try_fold(base.clone(), |product, _| builder.product(&product, base))?;
            return builder.compare(&product, Comparison::Equal, power);
        }
        let mut cases = Vec::new();

        let is_same = builder.compare(base, Comparison::Equal, power)?;
        cases.push(Condition::all([builder.has_value(exponent, 1)?, is_same]));
        cases.push(Condition::all([builder.has_value(exponent, 0)?, builder.has_value(power, 1)?]));
        cases.push(Condition::all([builder.has_value(base, 1)?, builder.has_value(power, 1)?]));
        let is_positive = builder.compare_with_zero(exponent.clone(), Comparison::Greater)?;
        cases.push(Condition::all([builder.has_value(base, 0)?, is_positive, builder.has_value(power, 0)?]));
        if bases.contains(-1) {
            let parity = builder.remainder(exponent, &Sum::constant(2), Rounding::Euclidean)?.value;
            let is_sign = builder.compare(power, Comparison::Equal, &Sum::constant(1).plus(-2, &parity)?)?;
            cases.push(Condition::all([builder.has_value(base, -1)?, is_sign]));
        }
        let is_large = !builder.member(base, &IntSet::range(-1, 1))?;
        let is_negative = builder.compare_with_zero(exponent.clone(), Comparison::Less)?;
        cases.push(Condition::all([is_large, is_negative, builder.has_value(power, 0)?]));

        // The other powers grow so fast that they can be listed.
        let (least, greatest) = powers.bounds();
        let largest = least.abs().max(greatest.abs());
        for degree in (2..i64::BITS).filter(|&degree| exponents.contains(degree.into())) {
            let root = (largest as f64).powf(f64::from(degree).recip()) as i64 + 1;
            let candidates = bases.intersection(&IntSet::range(-root, root));
            builder.budget.foresee(16 * candidates.len())?;
            for value in candidates.iter().filter(|value| value.abs() > 1) {
                if let Some(result) = value.checked_pow(degree).filter(|&result| powers.contains(result)) {
                    let parts = [(base, value), (exponent, degree.into()), (power, result)];
                    let parts = parts.into_iter().map(|(sum, value)| builder.has_value(sum, value));
                    cases.push(parts.process_results(|parts| Condition::all(parts))?);
                }
            }
        }
        Ok(Condition::any(cases))
    }
}
