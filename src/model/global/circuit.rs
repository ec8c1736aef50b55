//! Successors that make one cycle.

use itertools::Itertools;

use super::{AllDifferent, Context, Decomposition, Map, each, position};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, Constraint, Edge, IntSet, Label, Subscript, Sum};

/// The successors of the nodes `first`, `first + 1` and so on make one cycle. No node is its own successor, unless
/// nodes `may_skip`: such a node then stays out of the cycle, and all nodes may.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Circuit<T> {
    pub successors: Vec<T>,
    pub first: i64,
    pub may_skip: bool,
}

impl<T> Circuit<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Circuit<U>, E> {
        Ok(Circuit { successors: each(&self.successors, f)?, first: self.first, may_skip: self.may_skip })
    }
}

impl Circuit<i64> {
    pub(super) fn holds(&self) -> bool {
        let next = self.successors.iter().map(|&to| position(to, self.first, self.successors.len()));
        let Some(next) = next.collect::<Option<Vec<_>>>().filter(|next| next.iter().all_unique()) else {
            return false;
        };
        let moving = (0..next.len()).filter(|&node| next[node] != node).collect_vec();
        let tour = |start| {
            std::iter::successors(Some(start), |&node| Some(next[node]).filter(|&to| to != start)).count()
        };
        (self.may_skip || moving.len() == next.len())
            && moving.first().is_none_or(|&start| tour(start) == moving.len())
    }
}

impl Decomposition for Circuit<Sum> {
    /// Walks from the first node that moves, and must meet all the others that do.
    fn condition(&self, builder: &mut Builder, context: Context) -> Result<Condition> {
        builder.budget.foresee(4 * (self.successors.len() as u64).pow(2))?;
        let (successors, first) = (builder.shortened(&self.successors)?, self.first);
        let last = first + successors.len() as i64 - 1;
        let (mut start, mut stays, mut parts) = (Sum::constant(first), Vec::new(), Vec::new());
        if self.may_skip {
            parts.push(AllDifferent(successors.clone()).condition(builder, context)?);
            for (node, successor) in (first..=last).rev().zip(successors.iter().rev()) {
                let is_loop = builder.has_value(successor, node)?;
                start = builder.choose(is_loop.clone(), &start, &Sum::constant(node))?;
                stays.push((Sum::constant(node), vec![is_loop]));
            }
        } else {
            parts.push(Condition::Constant(successors.len() != 1));
        }
        let mut node = start.clone();
        for step in first..=last {
            let next = builder.element(&[Subscript { index: node, first, last }], &successors)?;
            if !self.may_skip {
                parts.push(builder.compare(&next.value, Comparison::Equal, &start)?.signed(step == last));
            }
            for (other, excuses) in &mut stays {
                excuses.push(builder.compare(&next.value, Comparison::Equal, other)?);
            }
            parts.push(next.defined);
            node = next.value;
        }
        Ok(Condition::all(
            parts.into_iter().chain(stays.into_iter().map(|(_, excuses)| Condition::any(excuses))),
        ))
    }

    fn require(&self, builder: &mut Builder, label: Label<'_>) -> Result<()> {
        let (successors, first) = (builder.shortened(&self.successors)?, self.first);
        let nodes = IntSet::range(first, first + successors.len() as i64 - 1);
        let choices =
            successors.iter().map(|successor| Ok(builder.reach(successor)?.intersection(&nodes).len()));
        builder.budget.foresee(choices.sum::<Result<u64>>()?)?;
        let mut edges = Vec::new();
        for (from, successor) in (0..).zip(&successors) {
            let own = first + i64::from(from);
            let allowed =
                if self.may_skip { nodes.clone() } else { nodes.difference(&IntSet::range(own, own)) };
            let is_allowed = builder.member(successor, &allowed)?;
            builder.require(label, is_allowed)?;
            for value in builder.reach(successor)?.intersection(&allowed).iter() {
                let is_taken = builder.has_value(successor, value)?;
                edges.push(Edge { from, to: value.abs_diff(first) as u32, lit: builder.literal(is_taken)? });
            }
        }
        AllDifferent(successors).require(builder, label)?;
        if edges.is_empty() { Ok(()) } else { builder.keep(label, Constraint::OneCycle(&edges)) }
    }
}
