//! Checks values against the plain constraints of a model.

use std::collections::HashMap;

use itertools::Itertools;

use super::Solution;
use crate::error::{Error, Result};
use crate::model::{Assignment, Constraint, Model, Operand};

/// Evaluates every constraint. The error names the first that fails.
pub(crate) fn check_model(model: &Model, assignment: Assignment) -> Result<Solution> {
    let arrays = assignment.arrays(&model.variables);
    for array in &arrays {
        let (min, max) = array.domain.bounds();
        if let Some(value) = array.values.iter().find(|value| !(min..=max).contains(value)) {
            return Err(Error::solver(format!("`{}` is {value}, outside {min}..{max}", array.name)));
        }
    }
    model.replay(&mut |label, constraint| match holds(constraint, &assignment) {
        true => Ok(()),
        false => Err(Error::solver(format!("the constraint `{}` is broken", label.name))),
    })?;
    let objective = model.objective().map(|goal| goal.constant + assignment.sum(&goal.terms) as i64);
    Ok(Solution { arrays: Some(arrays), objective, ..Solution::EMPTY })
}

pub(crate) fn holds(constraint: Constraint<'_>, assignment: &Assignment) -> bool {
    let is_true = |lit| assignment.value(Operand::Lit(lit)) == 1;
    let value_of = |int| assignment.value(Operand::Int(int));
    match constraint {
        Constraint::Clause(lits) => lits.iter().copied().any(is_true),
        Constraint::Count { lits, relation, bound } => {
            relation.holds(lits.iter().filter(|&&lit| is_true(lit)).count() as i64, bound)
        }
        Constraint::Linear { terms, relation, bound, when } => {
            !when.is_none_or(is_true) || relation.holds(assignment.sum(terms), bound.into())
        }
        Constraint::AllDifferent(shifted) => {
            shifted.iter().map(|&(int, offset)| value_of(int) + offset).all_unique()
        }
        Constraint::Differs { terms, value, when } => {
            !when.is_none_or(is_true) || assignment.sum(terms) != value.into()
        }
        Constraint::Atom(atom) => is_true(atom.lit) == atom.claim.holds(value_of(atom.int)),
        Constraint::Within(int, values) => values.contains(value_of(int)),
        Constraint::OneCycle(edges) => {
            let taken = edges.iter().filter(|edge| edge.from != edge.to && is_true(edge.lit));
            let mut next: HashMap<u32, u32> = taken.map(|edge| (edge.from, edge.to)).collect();
            let mut node = next.keys().min().copied();
            while let Some(from) = node {
                node = next.remove(&from);
            }
            next.is_empty()
        }
        Constraint::Global(global) => global.map(|sum| assignment.of(sum)).holds(),
        Constraint::Defined(definition) => {
            let value = definition.function.map(|sum| assignment.of(sum)).value();
            value.is_none_or(|value| value == assignment.of(&definition.result).into())
        }
    }
}
