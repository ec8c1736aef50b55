//! What the built-in predicates and the counts mean.

use super::Values;
use crate::check::comparison::compare;
use crate::model::Comparison;
use crate::syntax::flatzinc::{Call, Form, Function, Predicate, Scalar};

impl Values {
    /// Whether the predicate is true of its arguments, whatever the call's form.
    pub(super) fn holds(&self, call: &Call) -> bool {
        let is_true = |scalar: Scalar| self.of(scalar) == 1;
        let last = || i128::from(self.of(call.last()));
        match call.predicate {
            Predicate::Compare(comparison) => compare(self.wide(call, 0), comparison, last()),
            Predicate::Linear(comparison) => compare(self.weighted_sum(call), comparison, last()),
            Predicate::Clause => {
                call.array(0).iter().copied().any(is_true) || !call.array(1).iter().copied().all(is_true)
            }
            Predicate::All => call.scalars().all(is_true),
            Predicate::Any => call.scalars().any(is_true),
            Predicate::Odd => call.scalars().filter(|&scalar| is_true(scalar)).count() % 2 == 1,
            Predicate::Member => call.set(1).contains(self.of(call.scalar(0))),
            Predicate::Power => power(self.wide(call, 0), self.wide(call, 1)) == Some(last()),
            Predicate::Count(comparison) | Predicate::Load(comparison) => {
                compare(self.tally(call), comparison, last())
            }
            Predicate::Function(function) => self.result(function, call) == Some(last()),
            Predicate::Global(global) => call.global(global).map(|&scalar| self.of(scalar)).holds(),
        }
    }

    /// The value that `call` gives `variable`, which is still 0.
    pub(super) fn defined_by(&self, call: &Call, variable: usize) -> Option<i128> {
        match (call.form, call.predicate) {
            (Form::Reified(_) | Form::Implied(_), _) => Some(self.holds(call).into()),
            (_, Predicate::Function(function)) => self.result(function, call),
            (_, Predicate::Count(_) | Predicate::Load(_)) => Some(self.tally(call)),
            (_, Predicate::Compare(Comparison::Unequal)) => Some(1 - self.wide(call, 0) - self.wide(call, 1)),
            _ => {
                let (sign, _) =
                    call.difference().find(|&(_, scalar)| scalar == Scalar::Variable(variable))?;
                let rest = call
                    .difference()
                    .map(|(factor, scalar)| i128::from(factor) * i128::from(self.of(scalar)));
                Some(-i128::from(sign) * rest.sum::<i128>())
            }
        }
    }

    fn wide(&self, call: &Call, at: usize) -> i128 {
        self.of(call.scalar(at)).into()
    }

    fn weighted_sum(&self, call: &Call) -> i128 {
        let terms = call.constants(0).zip(call.array(1));
        terms.map(|(factor, &scalar)| i128::from(factor) * i128::from(self.of(scalar))).sum()
    }

    fn tally(&self, call: &Call) -> i128 {
        let wanted = self.of(call.scalar(call.arguments.len() - 2));
        let hits = call.array(0).iter().map(|&scalar| self.of(scalar) == wanted);
        match call.predicate {
            Predicate::Load(_) => {
                hits.zip(call.constants(1)).map(|(hit, weight)| i128::from(hit) * i128::from(weight)).sum()
            }
            _ => hits.map(i128::from).sum(),
        }
    }

    /// None where the function has no value.
    fn result(&self, function: Function, call: &Call) -> Option<i128> {
        let argument = |at| self.wide(call, at);
        let inputs = || call.inputs().map(|scalar| i128::from(self.of(scalar)));
        let item =
            |at, position: i128| Some(self.of(*call.array(at).get(usize::try_from(position).ok()?)?).into());
        match function {
            Function::Plus => Some(argument(0) + argument(1)),
            Function::Times => Some(argument(0) * argument(1)),
            Function::Quotient => argument(0).checked_div(argument(1)),
            Function::Remainder => argument(0).checked_rem(argument(1)),
            Function::Absolute => Some(argument(0).abs()),
            Function::Maximum => inputs().max(),
            Function::Minimum => inputs().min(),
            Function::Choice => Some(argument(if argument(0) == 1 { 1 } else { 2 })),
            Function::Element => item(1, argument(0) - 1),
            Function::Element2d => {
                let [row, column] = [0, 1].map(|axis| {
                    let (index, range) = (self.of(call.scalar(axis)), call.set(2 + axis));
                    range.contains(index).then(|| i128::from(index) - i128::from(range.bounds().0))
                });
                item(4, row? * i128::from(call.set(3).len()) + column?)
            }
        }
    }
}

/// A negative exponent means `1 div pow(base, -exponent)`.
fn power(base: i128, exponent: i128) -> Option<i128> {
    match (base, exponent) {
        (_, 0) | (1, _) => Some(1),
        (-1, _) => Some(if exponent % 2 == 0 { 1 } else { -1 }),
        (0, ..0) => None,
        (0, _) | (_, ..0) => Some(0),
        _ => base.checked_pow(exponent.try_into().ok()?),
    }
}
