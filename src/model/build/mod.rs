//! The expression builder, through which every front end fills a model.
//!
//! An integer expression is a [`Sum`] and a Boolean one a [`Condition`]. What is neither linear nor logical
//! gets a new variable, with a [`Definition`]. Definitions rule nothing out, so any expression
//! can stand under a negation. Equal subexpressions get the same variable.

pub(super) mod arithmetic;
mod compare;
mod element;
mod post;

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::global::{Context, Global};
use super::{
    Budget, Claim, Condition, Constraint, Definition, Function, Int, IntSet, Label, Lit, Model, Operand, Sum,
    Takes, Term, Variables, fit,
};
use crate::control::Control;
use crate::error::Result;

pub(crate) struct Builder {
    pub model: Model,
    pub budget: Budget,
    /// What is kept whole. Everything else is decomposed as it comes.
    pub(super) takes: Takes,
    /// The integers whose values have gaps.
    pub(super) sparse: FxHashMap<Int, IntSet>,
    pub(super) atoms: FxHashMap<(Int, Claim), Lit>,
    reified: FxHashMap<Condition, post::Reified>,
    /// The integers that stand for sums.
    named: FxHashMap<Vec<Term>, Int>,
    pub(super) applied: FxHashMap<Arc<Function>, Sum>,
    /// The definitions that were decomposed along with another.
    pub(super) settled: FxHashSet<Definition>,
    /// The sums whose absolute values these integers are.
    absolutes: FxHashMap<Int, Sum>,
}

/// The value of a function that not all arguments suit. Where it is not `defined`, the value means nothing.
#[derive(Debug, Clone)]
pub(crate) struct Partial {
    pub value: Sum,
    pub defined: Condition,
}

impl Builder {
    pub fn new(variables: Variables, control: &Control) -> Self {
        Self {
            model: Model::over(variables),
            budget: Budget::new(control),
            takes: Takes::EVERYTHING,
            settled: FxHashSet::default(),
            absolutes: FxHashMap::default(),
            sparse: FxHashMap::default(),
            atoms: FxHashMap::default(),
            reified: FxHashMap::default(),
            named: FxHashMap::default(),
            applied: FxHashMap::default(),
        }
    }

    /// Narrows the domain that `int` was declared with. Do so before using it.
    pub fn narrow(&mut self, int: Int, values: &IntSet) -> Result<()> {
        let declared = self.values(int);
        if !declared.is_subset(values) {
            let values = declared.intersection(values);
            self.keep(Label::DEFINITION, Constraint::Within(int, &values))?;
            self.sparse.extend((!values.is_empty()).then_some((int, values)));
        }
        Ok(())
    }

    /// A new internal integer. `values` is not empty.
    pub fn fresh_integer(&mut self, values: &IntSet) -> Result<Int> {
        let (min, max) = values.bounds();
        let int = self.model.variables.fresh_integer(min, max)?;
        self.narrow(int, values)?;
        Ok(int)
    }

    pub fn fresh(&mut self) -> Result<Lit> {
        self.model.variables.fresh()
    }

    /// Adds a constraint as it is.
    pub fn keep(&mut self, label: Label<'_>, constraint: Constraint<'_>) -> Result<()> {
        self.budget.spend(1)?;
        self.model.add(label, constraint)
    }

    pub fn values(&self, int: Int) -> IntSet {
        let (min, max) = self.model.variables.bounds(int.into());
        self.sparse.get(&int).cloned().unwrap_or_else(|| IntSet::range(min, max))
    }

    pub fn bounds(&self, sum: &Sum) -> Result<(i64, i64)> {
        let (mut least, mut most) = (i128::from(sum.constant), i128::from(sum.constant));
        for &(coefficient, operand) in &sum.terms {
            let (min, max) = match operand {
                Operand::Int(int) if let Some(values) = self.sparse.get(&int) => values.bounds(),
                _ => self.model.variables.bounds(operand),
            };
            let [low, high] = [min, max].map(|end| i128::from(coefficient) * i128::from(end));
            (least, most) = (least.saturating_add(low.min(high)), most.saturating_add(low.max(high)));
        }
        Ok((fit(least)?, fit(most)?))
    }

    /// All the values of `sum`, and perhaps more.
    pub fn reach(&self, sum: &Sum) -> Result<IntSet> {
        /// The most values that are listed one by one.
        const LISTED: u64 = 4096;
        let (min, max) = self.bounds(sum)?;
        Ok(match sum.terms[..] {
            [(1, Operand::Int(int))] => self.values(int).shifted(sum.constant),
            [(-1, Operand::Int(int))] => self.values(int).negated().shifted(sum.constant),
            [(factor, Operand::Int(int))] if self.values(int).len() <= LISTED => {
                let scaled =
                    |value| (i128::from(factor) * i128::from(value) + i128::from(sum.constant)) as i64;
                self.values(int).iter().map(scaled).collect()
            }
            [(_, Operand::Lit(_))] => [min, max].into_iter().collect(),
            _ => IntSet::range(min, max),
        })
    }

    /// `sum` as an integer variable plus an offset.
    pub fn shifted_integer(&mut self, sum: &Sum) -> Result<(Int, i64)> {
        let sum = sum.clone().merged()?;
        if let Some(shifted) = sum.as_shifted() {
            return Ok(shifted);
        }
        if let Some(&int) = self.named.get(&sum.terms) {
            return Ok((int, sum.constant));
        }
        let varying = Sum { terms: sum.terms, constant: 0 };
        let int = self.fresh_integer(&self.reach(&varying)?)?;
        self.define_equal(&[], &Sum::of(int), &varying)?;
        self.named.insert(varying.terms, int);
        Ok((int, sum.constant))
    }

    /// `sum` with at most one term, which is cheap to mention many times.
    pub fn short(&mut self, sum: &Sum) -> Result<Sum> {
        let sum = sum.clone().merged()?;
        if sum.terms.len() <= 1 {
            return Ok(sum);
        }
        let (int, constant) = self.shifted_integer(&sum)?;
        Ok(Sum { constant, ..Sum::of(int) })
    }

    pub(super) fn shortened(&mut self, sums: &[Sum]) -> Result<Vec<Sum>> {
        sums.iter().map(|sum| self.short(sum)).collect()
    }

    fn reach_of_any<'s>(&self, sums: impl IntoIterator<Item = &'s Sum>) -> Result<IntSet> {
        let reaches: Vec<IntSet> = sums.into_iter().map(|sum| self.reach(sum)).try_collect()?;
        Ok(IntSet::of_runs(reaches.iter().flat_map(IntSet::runs)))
    }

    /// A constant for one value, a literal for two, and else an integer.
    pub fn fresh_in(&mut self, values: &IntSet) -> Result<Sum> {
        let (min, max) = values.bounds();
        match values.len() {
            0 => Ok(Sum::default()),
            1 => Ok(Sum::constant(min)),
            2 => Sum::constant(min).plus(fit(i128::from(max) - i128::from(min))?, &Sum::of(self.fresh()?)),
            _ => self.fresh_integer(values).map(Sum::of),
        }
    }

    /// The variable that `function` defines. A new one has the `values`.
    fn apply(&mut self, function: Function, values: impl FnOnce(&Self) -> Result<IntSet>) -> Result<Sum> {
        if let Some(value) = function.as_sum().or_else(|| self.applied.get(&function).cloned()) {
            return Ok(value);
        }
        let (result, function) = (self.fresh_in(&values(self)?)?, Arc::new(function));
        self.applied.insert(Arc::clone(&function), result.clone());
        if result.as_constant().is_none() {
            self.add_definition(&Definition { result: result.clone(), function })?;
        }
        Ok(result)
    }

    pub(super) fn add_definition(&mut self, definition: &Definition) -> Result<()> {
        match Constraint::Defined(definition) {
            whole if self.takes.includes(whole) => self.keep(Label::DEFINITION, whole),
            _ => self.decompose(definition),
        }
    }

    pub fn require_global(&mut self, label: Label<'_>, global: &Global) -> Result<()> {
        match Constraint::Global(global) {
            whole if self.takes.includes(whole) && !matches!(global, Global::AllDifferent(_)) => {
                self.keep(label, Constraint::Global(&global.try_map(&mut |sum| sum.clone().merged())?))
            }
            _ => global.decomposition().require(self, label),
        }
    }

    /// Whether `global` holds. No back end takes one that may be false, so it is decomposed at once.
    pub fn global(&mut self, global: &Global) -> Result<Condition> {
        global.decomposition().condition(self, Context::Mixed)
    }

    /// `condition` as a constant or a literal that is good enough for the context.
    pub(super) fn name(&mut self, condition: Condition, context: Context) -> Result<Condition> {
        Ok(match (&condition, context) {
            (Condition::Constant(_), _) => condition,
            (_, Context::Required) => self.implying_literal(condition)?.into(),
            (_, Context::Mixed) => self.literal(condition)?.into(),
        })
    }

    /// The model, without the definitions that nothing came to use.
    pub fn finish(self) -> Result<Model> {
        Ok(self.model.pruned()?.unwrap_or(self.model))
    }
}
