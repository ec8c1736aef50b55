//! Checks values against a model that a library user built, by evaluating its expressions as they were written.

use super::solution::Terms;
use super::source::Broken;
use super::{Solution, check_model};
use crate::built::tree::{Fold, Op, Tree};
use crate::built::{Model, Operand, Owner, instances};
use crate::error::{Error, Result};
use crate::model::{Assignment, Comparison, Global, Rounding};
use crate::syntax::{Decimal, Field};

/// The values of a model's variables, for those who hold its handles.
#[derive(Debug, Clone)]
pub(super) struct Values {
    pub owner: Owner,
    pub assignment: Assignment,
}

/// None where a divisor is 0 or an index is out of range. A condition is always 0 or 1.
type Number = Option<i128>;

/// The error names the first constraint that fails.
pub(crate) fn check_built(model: &Model, mut assignment: Assignment) -> Result<Solution> {
    // The variables that stand for expressions are not taken at their word.
    assignment.booleans.truncate(model.plain.variables.booleans() as usize);
    assignment.integers.truncate(model.plain.variables.integers() as usize);
    let mut solution = check_model(&model.plain, assignment.clone())?;
    for (int, allowed) in &model.sparse {
        let value = assignment.value((*int).into());
        if !allowed.contains(value) {
            return Err(Error::solver(format!("a variable is {value}, which is not among its values")));
        }
    }
    let (values, mut fold) = (Values { owner: model.owner.clone(), assignment }, Fold::new());
    for (name, tree) in &model.required {
        if values.evaluate(tree, &mut fold)? != Some(1) {
            return Err(Error::solver(format!("the constraint `{name}` is broken")));
        }
    }
    if model.preferred.is_empty() && model.goals.is_empty() {
        return Ok(Solution { assignment: Some(values), ..solution });
    }
    let (mut broken, mut cost) = (Vec::new(), 0i64);
    let indices = instances(model.preferred.iter().map(|((name, _), _)| name));
    for (((name, tree), weight), index) in model.preferred.iter().zip(indices) {
        if values.evaluate(tree, &mut fold)? != Some(1) {
            let index = Vec::from_iter(index.map(|index| Field::Number(index.into())));
            broken.push(Broken { name: name.to_string(), index, cost: (*weight).into() });
            cost = cost.saturating_add(*weight);
        }
    }
    let broken = (!model.preferred.is_empty()).then_some(broken);
    let mut objectives = Vec::from_iter(broken.as_ref().map(|_| Decimal::from(cost)));
    for goal in &model.goals {
        let value = values.evaluate(&goal.tree, &mut fold)?.and_then(|value| i64::try_from(value).ok());
        objectives.push(value.ok_or_else(|| Error::solver("the objective has no value"))?.into());
    }
    let scale = model.scale()?;
    solution.objective = scale.combined(&objectives)?;
    solution.terms = Some(Box::new(Terms { objectives, scale, broken, units: Vec::new() }));
    Ok(Solution { assignment: Some(values), ..solution })
}

impl Values {
    pub fn of(&self, variable: Operand) -> Result<i64> {
        self.owner.open(variable).map(|operand| self.assignment.value(operand))
    }

    pub fn evaluate<'t>(&self, tree: &'t Tree, fold: &mut Fold<'t, Number>) -> Result<Number> {
        fold.over(tree, |op, arguments| self.apply(op, &arguments))
    }

    fn apply(&self, op: &Op, arguments: &[Number]) -> Result<Number> {
        let known: Option<Vec<i128>> = arguments.iter().copied().collect();
        let claim = |test: &dyn Fn(&[i128]) -> bool| Some(known.as_deref().is_some_and(test).into());
        let function = |apply: &dyn Fn(&[i128]) -> Number| known.as_deref().and_then(apply);
        let value = match op {
            Op::Constant(value) => Some((*value).into()),
            Op::Variable(variable) => Some(self.of(*variable)?.into()),
            Op::Sum => function(&|items| Some(items.iter().sum())),
            Op::Product => function(&|pair| Some(pair[0] * pair[1])),
            Op::Quotient(Rounding::TowardZero) => function(&|pair| pair[0].checked_div(pair[1])),
            Op::Quotient(Rounding::Euclidean) => function(&|pair| pair[0].checked_div_euclid(pair[1])),
            Op::Remainder(Rounding::TowardZero) => function(&|pair| pair[0].checked_rem(pair[1])),
            Op::Remainder(Rounding::Euclidean) => function(&|pair| pair[0].checked_rem_euclid(pair[1])),
            Op::Absolute => function(&|one| Some(one[0].abs())),
            Op::Minimum => function(&|items| items.iter().copied().min()),
            Op::Maximum => function(&|items| items.iter().copied().max()),
            Op::Choice => arguments[if arguments[0] == Some(1) { 1 } else { 2 }],
            Op::Element => arguments[0].and_then(|index| at(&arguments[1..], index)).flatten(),
            Op::Not => claim(&|one| one[0] == 0),
            Op::All => claim(&|parts| !parts.contains(&0)),
            Op::Any => claim(&|parts| parts.contains(&1)),
            Op::Iff | Op::Compare(Comparison::Equal) => claim(&|pair| pair[0] == pair[1]),
            Op::Compare(Comparison::Unequal) => claim(&|pair| pair[0] != pair[1]),
            Op::Compare(Comparison::Less) => claim(&|pair| pair[0] < pair[1]),
            Op::Compare(Comparison::AtMost) => claim(&|pair| pair[0] <= pair[1]),
            Op::Compare(Comparison::Greater) => claim(&|pair| pair[0] > pair[1]),
            Op::Compare(Comparison::AtLeast) => claim(&|pair| pair[0] >= pair[1]),
            Op::Member(values) => claim(&|one| one[0].try_into().is_ok_and(|value| values.contains(value))),
            Op::Global(global) => claim(&|items| {
                global
                    .try_map(&mut |&at| items[at].try_into())
                    .is_ok_and(|global: Global<i64>| global.holds())
            }),
        };
        // While every argument has 64 bits, nothing above can overflow.
        match value {
            Some(value) if value.unsigned_abs() > u128::from(i64::MIN.unsigned_abs()) => {
                Err(Error::too_large("an expression overflows 64 bits"))
            }
            value => Ok(value),
        }
    }
}

fn at<T: Copy>(items: &[T], index: i128) -> Option<T> {
    items.get(usize::try_from(index).ok()?).copied()
}
