//! FlatZinc to a model: the variables that need declaring, then the definitions, then the constraints.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::plan::{Plan, Polarity};
use crate::control::Control;
use crate::error::Result;
use crate::model::{
    Builder, Comparison, Condition, Domain, Indices, Int, IntSet, Label, Lit, Model, Objective, Operand,
    Phase, Role, Sum, Variables,
};
use crate::syntax::flatzinc::{Call, Flat, Form, Predicate, Scalar};
use crate::syntax::{Flaw, Located};

/// The name of every declared block. An index is the position of a variable in the file, from 1.
pub(super) const BLOCK: &str = "x";

/// The values of a sum are listed if they are this few, and its range has so many times as many.
const FEW_VALUES: u64 = 128;
const SPARSE: u64 = 16;

pub(super) struct Translation<'f> {
    pub builder: Builder,
    flat: &'f Flat,
    domains: &'f [IntSet],
    plan: Plan,
    /// Whether all that can rule out a solution is a constraint of its own, which can be left out.
    is_separable: bool,
    /// What stands for each variable.
    values: Vec<Sum>,
    /// The conditions that stand for Booleans until their one clause takes them.
    inlined: FxHashMap<usize, Condition>,
}

/// The name and the index for the call at a position.
pub(super) type Labels<'l> = &'l dyn Fn(usize) -> (String, Vec<i64>);

/// With `labels`, the model is one for explanations.
pub(super) fn translate(
    flat: &Flat,
    domains: &[IntSet],
    labels: Option<Labels<'_>>,
    control: &Control,
) -> Located<Model> {
    let mut translation = Translation {
        builder: Builder::new(Variables::default(), control),
        flat,
        domains,
        plan: Plan::new(flat, domains),
        is_separable: labels.is_some(),
        values: vec![Sum::default(); domains.len()],
        inlined: FxHashMap::default(),
    };
    translation.declare()?;
    let is_derivation =
        |at: &usize| flat.calls[*at].defines.is_some_and(|own| translation.plan.of(own).is_derived);
    let derivations = flat.definitions.iter().copied().filter(is_derivation);
    for position in derivations.chain((0..flat.calls.len()).filter(|at| !is_derivation(at))).collect_vec() {
        let (call, number, given) =
            (&flat.calls[position], [position as i64 + 1], labels.map(|of| of(position)));
        let label = given
            .as_ref()
            .map_or(Label::indexed(call.name, &number), |(name, index)| Label::indexed(name, index));
        let done = match call.defines.filter(|&variable| translation.plan.of(variable).is_derived) {
            Some(variable) => translation.derive(label, call, variable),
            None => translation.post(label, call),
        };
        done.map_err(|error| Flaw::from(error).or_at(call.span))?;
    }
    if let Some(goal) = flat.goal {
        let Sum { terms, constant } = translation.sum(goal.value);
        translation.builder.model.set_objective(Objective { maximize: goal.maximize, terms, constant })?;
    }
    translation.advise();
    Ok(translation.builder.finish()?)
}

impl Translation<'_> {
    /// Neighbours with one role and one range share a block.
    fn declare(&mut self) -> Result<()> {
        let declared =
            (0..self.domains.len()).filter(|&variable| !self.plan.of(variable).is_derived).collect_vec();
        let kinds = declared.iter().map(|&variable| {
            let role = if self.plan.of(variable).is_output { Role::Shown } else { Role::Helper };
            let domain = match self.domains[variable].bounds() {
                (min, max) if min > max || min >= 0 && max <= 1 => Domain::Boolean,
                (min, max) => Domain::Integer { min, max },
            };
            (variable, role, domain)
        });
        for block in kinds.collect_vec().chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)) {
            let (_, role, domain) = block[0];
            let tuples = Arc::new(block.iter().map(|&(variable, ..)| variable as i64 + 1).collect());
            let first = self.builder.model.variables.declare(
                BLOCK,
                role,
                domain,
                Indices::Listed { arity: 1, tuples },
            )?;
            for (number, &(variable, ..)) in (first..).zip(block) {
                self.values[variable] = match domain {
                    Domain::Boolean => Sum::of(Lit::positive(number)),
                    Domain::Integer { .. } => Sum::of(Int(number)),
                };
            }
        }
        let domain = Label::named("domain");
        declared
            .into_iter()
            .try_for_each(|variable| self.assign(domain, variable, self.sum(Scalar::Variable(variable))))
    }

    /// Lets `value` stand for `variable`, and keeps it within that one's domain.
    fn assign(&mut self, label: Label<'_>, variable: usize, value: Sum) -> Result<()> {
        if self.is_separable && self.plan.of(variable).is_derived {
            self.values[variable] = self.builder.short(&value)?;
            let is_inside =
                self.builder.member(&self.values[variable], &self.flat.variables[variable].domain)?;
            return self.builder.require(label, is_inside);
        }
        let domain = &self.domains[variable];
        let (least, most) = self.builder.bounds(&value)?;
        match value.terms[..] {
            _ if !domain.has_gaps() && domain.contains(least) && domain.contains(most) => {}
            [(sign @ (1 | -1), Operand::Int(int))]
                if !self.builder.reach(&value)?.intersection(domain).is_empty() =>
            {
                let shifted = domain.shifted(-value.constant);
                self.builder.narrow(int, &if sign == 1 { shifted } else { shifted.negated() })?;
            }
            _ => {
                let is_inside = self.builder.member(&value, domain)?;
                self.builder.require(label, is_inside)?;
            }
        }
        self.values[variable] = domain.single().map_or(value, Sum::constant);
        Ok(())
    }

    fn derive(&mut self, label: Label<'_>, call: &Call, variable: usize) -> Result<()> {
        let usage = self.plan.of(variable);
        if call.form != Form::Required {
            let condition = self.condition(call)?;
            let truth = match usage.polarity {
                _ if matches!(condition, Condition::Constant(_)) => condition,
                Polarity { positive: true, negative: true } => self.builder.literal(condition)?.into(),
                _ if usage.is_in_one_clause() => {
                    self.inlined.insert(variable, condition);
                    return Ok(());
                }
                Polarity { negative: false, .. } => self.builder.implying_literal(condition)?.into(),
                Polarity { .. } => (!self.builder.implying_literal(!condition)?).into(),
            };
            let value = self.builder.indicator(truth)?;
            return self.assign(label, variable, value);
        }
        let value = self.solved_for(label, call, variable)?.merged()?;
        if value.terms.len() <= 1 || self.is_separable {
            return self.assign(label, variable, value);
        }
        let (reach, domain) = (self.values_of(&value)?, &self.domains[variable]);
        let values = reach.intersection(domain);
        let is_objective = self.flat.goal.is_some_and(|goal| goal.value == Scalar::Variable(variable));
        if values.len() <= 1 || is_objective && usage.is_mentioned_once() && reach.is_subset(domain) {
            return self.assign(label, variable, value);
        }
        let named = self.builder.fresh_in(&values)?;
        let equal = self.builder.compare(&named, Comparison::Equal, &value)?;
        self.values[variable] = named;
        self.builder.require(label, equal)
    }

    /// All the values of `sum`. A number made of a few digits has far fewer than its range.
    fn values_of(&self, sum: &Sum) -> Result<IntSet> {
        let (range, mut values) = (self.builder.reach(sum)?, vec![i128::from(sum.constant)]);
        for &(factor, operand) in &sum.terms {
            let own = self.builder.reach(&Sum::of(operand))?;
            if own.len().saturating_mul(values.len() as u64) > FEW_VALUES.min(range.len() / SPARSE) {
                return Ok(range);
            }
            values = iproduct!(own.iter(), &values)
                .map(|(own, rest)| i128::from(factor) * i128::from(own) + rest)
                .collect();
        }
        Ok(values.into_iter().map(|value| value as i64).collect())
    }

    /// The value that a call which must hold gives `variable`, for which 0 still stands.
    fn solved_for(&mut self, label: Label<'_>, call: &Call, variable: usize) -> Result<Sum> {
        match call.predicate {
            Predicate::Function(function) => {
                let result = self.apply(function, call)?;
                self.builder.require(label, result.defined)?;
                Ok(result.value)
            }
            Predicate::Count(_) | Predicate::Load(_) => self.tally(call),
            Predicate::Compare(Comparison::Unequal) => {
                self.weighted(call.scalars().map(|side| (-1, side)))?.plus(1, &Sum::constant(1))
            }
            _ => {
                let is_added = call.difference().contains(&(1, Scalar::Variable(variable)));
                self.weighted(call.difference())?.times(if is_added { -1 } else { 1 })
            }
        }
    }

    fn post(&mut self, label: Label<'_>, call: &Call) -> Result<()> {
        if let Predicate::Global(global) = call.predicate {
            return self.builder.require_global(label, &call.global(global).map(|&scalar| self.sum(scalar)));
        }
        let condition = self.condition(call)?;
        match call.form {
            Form::Required => self.builder.require(label, condition),
            Form::Reified(control) => {
                let control = self.truth(control)?;
                self.builder.require_equivalent(label, control, condition)
            }
            Form::Implied(control) => {
                let control = self.truth(control)?;
                self.builder.require(label, control.implies(condition))
            }
        }
    }

    /// Passes on the search annotations.
    fn advise(&mut self) {
        let model = &mut self.builder.model;
        for phase in &self.flat.search {
            let values = phase.variables.iter().map(|&variable| &self.values[variable]);
            let variables = values.filter(|value| value.terms.len() == 1).cloned().collect();
            model.search.push(Phase { variables, next: phase.next, value: phase.value });
        }
        let searched = model.search.iter().flat_map(|phase| &phase.variables);
        model.decisions = searched.map(|variable| variable.terms[0].1).unique().collect();
        for &(variable, value) in &self.flat.warm_start {
            let Sum { terms, constant } = &self.values[variable];
            if let ([(sign @ (1 | -1), operand)], Some(rest)) = (&terms[..], value.checked_sub(*constant)) {
                model.hint.push((*operand, sign * rest));
            }
        }
    }

    pub fn sum(&self, scalar: Scalar) -> Sum {
        match scalar {
            Scalar::Constant(value) => Sum::constant(value),
            Scalar::Variable(variable) => self.values[variable].clone(),
        }
    }

    pub fn sums(&self, scalars: &[Scalar]) -> Vec<Sum> {
        scalars.iter().map(|&scalar| self.sum(scalar)).collect()
    }

    pub fn weighted(&self, mut terms: impl Iterator<Item = (i64, Scalar)>) -> Result<Sum> {
        terms.try_fold(Sum::default(), |total, (factor, scalar)| match scalar {
            Scalar::Constant(value) => total.plus(factor, &Sum::constant(value)),
            Scalar::Variable(variable) => total.plus(factor, &self.values[variable]),
        })
    }

    pub fn truth(&mut self, boolean: Scalar) -> Result<Condition> {
        let variable = match boolean {
            Scalar::Constant(truth) => return Ok(Condition::Constant(truth == 1)),
            Scalar::Variable(variable) => variable,
        };
        let value = &self.values[variable];
        match (&value.terms[..], value.constant) {
            (&[(1, Operand::Lit(lit))], 0) => Ok(lit.into()),
            (&[(-1, Operand::Lit(lit))], 1) => Ok((!lit).into()),
            _ => self.inlined.remove(&variable).map_or_else(|| self.builder.has_value(value, 1), Ok),
        }
    }
}
