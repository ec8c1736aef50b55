//! The solver-neutral constraint model: variables, named constraints and an objective.

mod bit;
mod budget;
mod build;
mod condition;
mod constraint;
mod decompose;
pub(crate) mod different;
mod function;
pub(crate) mod global;
mod literal;
mod prune;
#[cfg(test)]
pub(crate) mod random;
mod rule;
mod search;
mod set;
mod shorthand;
mod shuffle;
mod store;
mod sum;
mod values;
mod variables;

use std::sync::Arc;

pub(crate) use bit::Bit;
pub(crate) use budget::Budget;
pub(crate) use build::{Builder, Partial};
pub(crate) use condition::{Comparison, Condition};
pub(crate) use constraint::Relation;
pub(crate) use constraint::{Atom, Claim, Constraint, Edge, Generator, Label, Objective, Sink, Term};
pub(crate) use decompose::Takes;
pub(crate) use function::{Definition, Function, Rounding, Subscript, position};
pub(crate) use global::Global;
pub(crate) use global::cumulative::Task;
pub(crate) use global::regular::{Automaton, Transition};
pub(crate) use global::table::require_cells;
pub(crate) use literal::{Int, Lit, Operand};
pub(crate) use rule::Rule;
pub(crate) use search::{Phase, ValueChoice, VariableChoice};
pub(crate) use set::IntSet;
pub(crate) use shuffle::Shuffle;
pub(crate) use sum::{Sum, counted, fit, gcd, reduce};
pub(crate) use values::{Array, Assignment};
pub(crate) use variables::{Domain, Indices, Role, Variables, require_variables};

use crate::error::{Error, Result};
use crate::limits;
use store::Store;

/// Variables, named constraints on them and, optionally, an objective.
#[derive(Debug, Clone, Default)]
pub(crate) struct Model {
    pub(crate) variables: Variables,
    /// The variables that the modeller would branch on, in order. Only a hint.
    pub(crate) decisions: Vec<Operand>,
    /// Empty unless the modeller gave one.
    pub(crate) search: Vec<Phase>,
    /// Values of declared variables to start from.
    pub(crate) hint: Vec<(Operand, i64)>,
    generated: Option<Arc<dyn Generator>>,
    stored: Store,
    objective: Option<Objective>,
}

impl Model {
    /// A model with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A model with these variables, and no constraint yet.
    pub(crate) fn over(variables: Variables) -> Self {
        Self { variables, ..Self::default() }
    }

    /// A model whose constraints are worked out on each replay, and so take no memory.
    pub(crate) fn generated(variables: Variables, generator: impl Generator + 'static) -> Self {
        Self { variables, generated: Some(Arc::new(generator)), ..Self::default() }
    }

    /// Adds a constraint over this model's variables. A sum that could overflow is refused.
    pub(crate) fn add(&mut self, label: Label<'_>, constraint: Constraint<'_>) -> Result<()> {
        match constraint {
            Constraint::Linear { terms, bound, .. } | Constraint::Differs { terms, value: bound, .. } => {
                self.require_modest(terms, bound)?;
            }
            Constraint::Count { bound, .. } => self.require_modest(&[], bound)?,
            Constraint::AllDifferent(shifted) => {
                shifted.iter().try_for_each(|&(_, offset)| self.require_modest(&[], offset))?;
            }
            Constraint::Global(_) | Constraint::Defined(_) => {
                let mut verdict = Ok(());
                constraint.for_each_argument(&mut |sum| {
                    _ = self.require_modest(&sum.terms, sum.constant).map_err(|error| verdict = Err(error))
                });
                verdict?;
            }
            Constraint::Clause(_)
            | Constraint::Atom(_)
            | Constraint::Within(..)
            | Constraint::OneCycle(_) => {}
        }
        self.stored.push(label, constraint);
        Ok(())
    }

    pub(crate) fn set_objective(&mut self, objective: Objective) -> Result<()> {
        self.require_modest(&objective.terms, objective.constant)?;
        self.objective = Some(objective);
        Ok(())
    }

    pub(crate) fn objective(&self) -> Option<&Objective> {
        self.objective.as_ref()
    }

    /// The variables whose values settle the others, as far as can be told.
    pub(crate) fn decisions(&self) -> Vec<Operand> {
        if self.decisions.is_empty() { self.variables.shown().collect() } else { self.decisions.clone() }
    }

    /// The same model, with no objective.
    pub(crate) fn without_objective(mut self) -> Self {
        self.objective = None;
        self
    }

    /// The same variables and objective.
    pub(crate) fn without_constraints(&self) -> Self {
        Self {
            objective: self.objective.clone(),
            decisions: self.decisions.clone(),
            search: self.search.clone(),
            ..Self::over(self.variables.clone())
        }
    }

    /// The same variables under only the constraints that `keep` accepts, with no objective.
    pub(crate) fn filtered(&self, keep: impl Fn(Label<'_>) -> bool) -> Result<Self> {
        let mut kept = Self { variables: self.variables.clone(), ..Self::default() };
        self.replay(&mut |label, constraint| if keep(label) { kept.add(label, constraint) } else { Ok(()) })?;
        Ok(kept)
    }

    /// Sends every constraint to `sink`, in the same order every time.
    pub(crate) fn replay(&self, sink: Sink<'_>) -> Result<()> {
        if let Some(generator) = &self.generated {
            generator.replay(sink)?;
        }
        self.stored.replay(sink)
    }

    /// How often its constraints mention a variable.
    pub(crate) fn mentions(&self) -> Result<u64> {
        let mut mentions = 0;
        self.replay(&mut |_, constraint| {
            constraint.for_each_operand(|_| mentions += 1);
            Ok(())
        })?;
        Ok(mentions)
    }

    /// Whether it has only clauses and counts, which can be lowered one at a time, as they come.
    pub(crate) fn is_propositional(&self) -> bool {
        self.variables.integers() == 0 && self.stored.is_propositional()
    }

    fn require_modest(&self, terms: &[Term], constant: i64) -> Result<()> {
        let reach = terms.iter().fold(constant.unsigned_abs(), |reach, &(coefficient, operand)| {
            let (min, max) = self.variables.bounds(operand);
            let largest = min.unsigned_abs().max(max.unsigned_abs()).max(1);
            reach.saturating_add(coefficient.unsigned_abs().saturating_mul(largest))
        });
        if reach > limits::MAGNITUDE.unsigned_abs() {
            return Err(Error::too_large("a sum could overflow: its magnitude is past the limit of 2^60"));
        }
        Ok(())
    }
}
