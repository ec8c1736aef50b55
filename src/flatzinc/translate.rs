//! FlatZinc to a model: the variables that need declaring, then the definitions, then the constraints.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::plan::{Plan, Polarity, definitions};
use crate::control::Control;
use crate::error::Result;
use crate::model::{
    Builder, Comparison, Condition, Domain, Indices, Int, IntSet, Label, Lit, Model, Objective, Operand,
    Role, Sum, Variables,
};
use crate::syntax::flatzinc::{Call, Flat, Form, Predicate, Scalar};
use crate::syntax::{Flaw, Located};

/// The name of every declared block. An index is the position of a variable in the file, from 1.
const BLOCK: &str = "x";

pub(super) struct Translation<'f> {
    pub builder: Builder,
    domains: &'f [IntSet],
    plan: Plan,
    /// What stands for each variable.
    values: Vec<Sum>,
    /// The conditions that stand for Booleans until their one clause takes them.
    inlined: FxHashMap<usize, Condition>,
}

pub(super) fn translate(flat: &Flat, domains: &[IntSet], control: &Control) -> Located<Model> {
    let mut translation = Translation {
        builder: Builder::new(Variables::default(), control),
        domains,
        plan: Plan::new(flat, domains),
        values: vec![Sum::default(); domains.len()],
        inlined: FxHashMap::default(),
    };
    translation.declare()?;
    let objective = flat.goal.and_then(|goal| goal.value.variable());
    for (call, variable) in definitions(flat) {
        if translation.plan.of(variable).is_derived {
            let derived = translation.derive(call, variable, Some(variable) == objective);
            derived.map_err(|error| Flaw::from(error).or_at(call.span))?;
        }
    }
    for (number, call) in (1..).zip(&flat.calls) {
        if !call.defines.is_some_and(|variable| translation.plan.of(variable).is_derived) {
            let posted = translation.post(Label::indexed(call.name, &[number]), call);
            posted.map_err(|error| Flaw::from(error).or_at(call.span))?;
        }
    }
    if let Some(goal) = flat.goal {
        let Sum { terms, constant } = translation.sum(goal.value);
        translation.builder.model.set_objective(Objective { maximize: goal.maximize, terms, constant })?;
    }
    let searched =
        flat.searched.iter().filter_map(|&variable| match translation.values[variable].terms[..] {
            [(_, operand)] => Some(operand),
            _ => None,
        });
    translation.builder.model.decisions = searched.unique().collect();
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
        declared
            .into_iter()
            .try_for_each(|variable| self.assign(variable, self.sum(Scalar::Variable(variable))))
    }

    /// Lets `value` stand for `variable`, and keeps it within that one's domain.
    fn assign(&mut self, variable: usize, value: Sum) -> Result<()> {
        let domain = &self.domains[variable];
        match value.terms[..] {
            [(sign @ (1 | -1), Operand::Int(int))]
                if !self.builder.reach(&value)?.intersection(domain).is_empty() =>
            {
                let shifted = domain.shifted(-value.constant);
                self.builder.narrow(int, &if sign == 1 { shifted } else { shifted.negated() })?;
            }
            _ => {
                let is_inside = self.builder.member(&value, domain)?;
                self.builder.require(Label::named("domain"), is_inside)?;
            }
        }
        self.values[variable] = domain.single().map_or(value, Sum::constant);
        Ok(())
    }

    fn derive(&mut self, call: &Call, variable: usize, is_objective: bool) -> Result<()> {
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
            return self.assign(variable, value);
        }
        let value = self.solved_for(call, variable)?.merged()?;
        if value.terms.len() <= 1 {
            return self.assign(variable, value);
        }
        let (reach, domain) = (self.builder.reach(&value)?, &self.domains[variable]);
        let values = reach.intersection(domain);
        if values.len() <= 1 || is_objective && usage.is_mentioned_once() && reach.is_subset(domain) {
            return self.assign(variable, value);
        }
        let named = self.builder.fresh_in(&values)?;
        let equal = self.builder.compare(&named, Comparison::Equal, &value)?;
        self.values[variable] = named;
        self.builder.require(Label::named(call.name), equal)
    }

    /// The value that a call which must hold gives `variable`, for which 0 still stands.
    fn solved_for(&mut self, call: &Call, variable: usize) -> Result<Sum> {
        match call.predicate {
            Predicate::Function(function) => {
                let result = self.apply(function, call)?;
                self.builder.require(Label::named(call.name), result.defined)?;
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
