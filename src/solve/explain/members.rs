//! Narrows the global constraints of a conflict to the tasks, items or values that are needed.

use itertools::Itertools;
use serde::Serialize;

use super::conflict::Core;
use super::instances::Key;
use super::oracle::{Oracle, Verdict, Word};
use super::{ConstraintInstance, was_stopped};
use crate::built;
use crate::check::Outcome;
use crate::compile::Subject;
use crate::error::Result;
use crate::model::global::{AllDifferent, BinPacking, Cardinality, Cumulative, Disjunctive, Rectangles};
use crate::model::{Constraint, Domain, Global, Model, Operand, Role, Sum};
use crate::solve::{Options, dispatch};

/// Those of a global constraint's tasks, items or values that a conflict needs.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Members {
    /// The constraint.
    #[serde(flatten)]
    pub instance: ConstraintInstance,
    /// `task`, `rectangle`, `item`, `variable` or `value`.
    pub kind: &'static str,
    /// Each is a value, or the variable that places it, such as `start[17]`, or else its position from 1.
    pub members: Vec<String>,
}

/// For the globals among `instances` that can do with fewer than they have. `model` is those and what always holds.
pub(super) fn needed(
    oracle: &Oracle<'_>,
    model: &Model,
    instances: &[Key],
    options: &Options,
) -> Result<Vec<Members>> {
    let mut globals = Vec::new();
    model.replay(&mut |label, constraint| {
        let key = Key::of(label);
        globals
            .push(members_of(constraint).filter(|_| instances.contains(&key)).map(|members| (key, members)));
        Ok(())
    })?;
    // Each member is a constraint's position in the model, and its own in the constraint.
    let count = |position: usize| globals[position].as_ref().map_or(0, |(_, (_, members))| members.len());
    let all = (0..globals.len())
        .flat_map(|position| (0..count(position)).map(move |own| (position, own)))
        .collect_vec();
    let kept = |members: &[usize], position: usize| {
        members
            .iter()
            .map(|&member| all[member])
            .filter(|member| member.0 == position)
            .map(|member| member.1)
            .collect_vec()
    };
    let ask = |members: &[usize]| {
        let (mut narrowed, mut positions) = (Model::over(model.variables.clone()), 0..);
        model.replay(&mut |label, constraint| {
            let kept = positions
                .next()
                .filter(|&position| count(position) > 0)
                .map(|position| kept(members, position));
            match (constraint, kept) {
                (_, Some(kept)) if kept.is_empty() => Ok(()),
                (Constraint::AllDifferent(shifted), Some(kept)) => {
                    narrowed.add(label, Constraint::AllDifferent(&pick(shifted, &kept)))
                }
                (Constraint::Global(global), Some(kept)) => {
                    narrowed.add(label, Constraint::Global(&only(global, &kept)))
                }
                _ => narrowed.add(label, constraint),
            }
        })?;
        Verdict::on(members, dispatch((&built::Model::of(narrowed)).into(), options)?)
    };
    let mut core =
        Core { members: (0..all.len()).collect(), word: Word::of(&options.says(Outcome::Infeasible)) };
    was_stopped(core.shrink(ask, (&options.control, "narrowing the global constraints down"), |_| {}))?;

    let narrowed = globals.iter().enumerate().filter_map(|(position, global)| {
        let ((key, (kind, members)), kept) = (global.as_ref()?, kept(&core.members, position));
        let name = |&own: &usize| match &members[own] {
            Sum { terms, constant } if terms.is_empty() && *kind == VALUE => constant.to_string(),
            sum => variable_of(sum, model, oracle.subject).unwrap_or((own + 1).to_string()),
        };
        (1..members.len()).contains(&kept.len()).then(|| Members {
            instance: key.named_in(oracle.subject),
            kind,
            members: kept.iter().map(name).collect(),
        })
    });
    Ok(narrowed.collect())
}

const VALUE: &str = "value";

/// What they are called, and what stands for each, if the constraint only gets weaker without some.
fn members_of(constraint: Constraint<'_>) -> Option<(&'static str, Vec<Sum>)> {
    Some(match constraint {
        Constraint::AllDifferent(shifted) => {
            ("variable", shifted.iter().map(|&(int, _)| Sum::of(int)).collect())
        }
        Constraint::Global(global) => match global {
            Global::AllDifferent(AllDifferent(items)) => ("variable", items.clone()),
            Global::Cumulative(Cumulative { tasks, .. }) => {
                ("task", tasks.iter().map(|task| task.start.clone()).collect())
            }
            Global::Disjunctive(Disjunctive { starts, .. }) => ("task", starts.clone()),
            Global::Rectangles(Rectangles { starts: [starts, _], .. }) => ("rectangle", starts.clone()),
            Global::BinPacking(BinPacking { bins, weights, is_exact: false, .. })
                if weights.iter().all(|&weight| weight >= 0) =>
            {
                ("item", bins.clone())
            }
            Global::Cardinality(Cardinality { values, .. }) => {
                (VALUE, values.iter().copied().map(Sum::constant).collect())
            }
            _ => return None,
        },
        _ => return None,
    })
}

/// `global` on only the members at the positions `kept`.
fn only(global: &Global, kept: &[usize]) -> Global {
    let mut global = global.clone();
    let mut lists = Vec::new();
    match &mut global {
        Global::AllDifferent(AllDifferent(items)) => lists.push(items),
        Global::Cumulative(Cumulative { tasks, .. }) => *tasks = pick(tasks, kept),
        Global::Disjunctive(Disjunctive { starts, durations, .. }) => lists.extend([starts, durations]),
        Global::Rectangles(Rectangles { starts, sizes, .. }) => lists.extend(starts.iter_mut().chain(sizes)),
        Global::BinPacking(BinPacking { bins: sums, weights: numbers, .. })
        | Global::Cardinality(Cardinality { counts: sums, values: numbers, .. }) => {
            *numbers = pick(numbers, kept);
            lists.push(sums);
        }
        _ => {}
    }
    lists.into_iter().for_each(|list| *list = pick(list, kept));
    global
}

fn pick<T: Clone>(items: &[T], kept: &[usize]) -> Vec<T> {
    kept.iter().map(|&position| items[position].clone()).collect()
}

/// The one declared integer of `sum`, as the model writes it. FlatZinc's have no names that a user knows.
fn variable_of(sum: &Sum, model: &Model, subject: Subject<'_>) -> Option<String> {
    let (&[(_, Operand::Int(int))], Subject::Instance(_) | Subject::Model(_)) = (&sum.terms[..], subject)
    else {
        return None;
    };
    let mut blocks = model
        .variables
        .blocks()
        .filter(|block| block.domain != Domain::Boolean && block.role != Role::Internal);
    let block = blocks.find(|block| (block.first..block.first + block.len()).contains(&int.0))?;
    let index = block.indices.tuple(int.0 - block.first);
    let index = match subject {
        Subject::Instance(instance) => {
            let variable = instance.tree().variables.iter().find(|variable| variable.name == block.name)?;
            variable.unit.indices(&index).iter().join(", ")
        }
        _ => index.iter().join(", "),
    };
    Some(if index.is_empty() { block.name.clone() } else { format!("{}[{index}]", block.name) })
}
