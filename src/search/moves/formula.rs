//! The nodes that are worked out afresh: functions, and how far a global constraint is from holding.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Rng;
use super::chain::Wish;
use super::domain::Domain;
use super::faults::for_each_fault;
use super::graph::{Graph, State, View};
use super::parts::HUGE;
use crate::model::{Function, Global, Subscript};

pub(super) struct Formula {
    pub arguments: Vec<View>,
    operation: Operation,
}

enum Operation {
    Function(Function<View>),
    Global(Global<View>),
    /// The distance of its argument from a domain.
    Outside(Domain),
}

impl Formula {
    pub fn of_function(function: Function<View>) -> Self {
        let mut arguments = Vec::new();
        function.map(|&argument| arguments.push(argument));
        Self { arguments, operation: Operation::Function(function) }
    }

    pub fn of_global(global: Global<View>) -> Self {
        let mut arguments = Vec::new();
        global.map(|&argument| arguments.push(argument));
        Self { arguments, operation: Operation::Global(global) }
    }

    pub fn outside(argument: View, domain: Domain) -> Self {
        Self { arguments: vec![argument], operation: Operation::Outside(domain) }
    }

    /// What an evaluation costs, in visits.
    pub fn effort(&self) -> u64 {
        let arguments = self.arguments.len() as u64;
        match &self.operation {
            Operation::Function(Function::Maximum(_)) => arguments / 4,
            Operation::Function(_) | Operation::Outside(_) => 2,
            Operation::Global(Global::Table(table)) => 6 + (2 + arguments) * table.rows.len() as u64 / 4,
            Operation::Global(Global::Rectangles(_)) => arguments.pow(2) / 64,
            Operation::Global(Global::Circuit(_)) => 8 + arguments,
            Operation::Global(_) => 8 + 3 * arguments,
        }
    }

    /// Where a function has no value, any will do.
    pub fn evaluate(&self, state: &State) -> i64 {
        let value = |view: &View| state.value(*view);
        match &self.operation {
            Operation::Function(Function::Element { subscripts, items }) => {
                value(&items[position(subscripts, state)])
            }
            Operation::Function(Function::Lookup { subscripts, items }) => items[position(subscripts, state)],
            Operation::Function(Function::Maximum(items)) => items.iter().map(value).max().unwrap_or(0),
            Operation::Function(function) => function.map(value).value().map_or(0, within_reach),
            Operation::Outside(domain) => {
                (domain.nearest(value(&self.arguments[0])) - value(&self.arguments[0])).abs()
            }
            Operation::Global(global) => {
                let mut violation = 0i64;
                for_each_fault(global, state, |size, _, _| violation = violation.saturating_add(size));
                violation
            }
        }
    }

    /// Every value that a lookup can have, and perhaps more.
    pub fn constants(&self, graph: &Graph) -> Option<Vec<i64>> {
        let Operation::Function(Function::Lookup { subscripts, items }) = &self.operation else {
            return None;
        };
        Some(match &subscripts[..] {
            [only]
                if let Some(domain) =
                    graph.domain(only.index.node).filter(|domain| domain.span() < 2 * items.len() as u64) =>
            {
                domain.values().map(|value| items[offset(only, only.index.at(value))]).collect()
            }
            _ => items.to_vec(),
        })
    }

    pub fn bounds(&self, graph: &Graph) -> (i64, i64) {
        let ends = |view: &View| <[i64; 2]>::from(graph.bounds(*view));
        let Operation::Function(function) = &self.operation else { return (0, HUGE) };
        let extremes = match function {
            Function::Lookup { .. } => self.constants(graph).unwrap_or_default(),
            Function::Element { items, .. } | Function::Maximum(items) => {
                items.iter().flat_map(ends).collect()
            }
            Function::Choice { then, otherwise, .. } => [ends(then), ends(otherwise)].concat(),
            Function::Absolute(argument) => ends(argument).map(i64::abs).into_iter().chain([0]).collect(),
            Function::Product([left, right]) => {
                let corners = ends(left).into_iter().cartesian_product(ends(right));
                corners.map(|(a, b)| within_reach(i128::from(a) * i128::from(b))).collect()
            }
            Function::Division { .. } => {
                self.arguments.iter().flat_map(ends).flat_map(|end| [end, -end]).collect()
            }
        };
        extremes.into_iter().map(|end| within_reach(end.into())).minmax().into_option().unwrap_or_default()
    }

    /// An argument, and what it might do to grant `wish`. The formula's value is `own`.
    pub fn blame(&self, graph: &Graph, own: i64, wish: Wish, rng: &mut Rng) -> Option<(View, Wish)> {
        let (state, any) = (&graph.state, *self.arguments.choose(rng)?);
        let function = match &self.operation {
            Operation::Function(function) => function,
            Operation::Outside(domain) => {
                return Some((
                    any,
                    Wish::by(domain.reaching(state.value(any), rng.random()) - state.value(any)),
                ));
            }
            Operation::Global(global) => {
                let (mut chosen, mut faults) = ((any, Wish::Other), 0);
                for_each_fault(global, state, |_, suspect, wish| {
                    faults += 1;
                    if rng.random_ratio(1, faults) {
                        chosen = (suspect.unwrap_or(any), wish);
                    }
                });
                return Some(chosen)
                    .filter(|chosen| chosen.0.node > 0 && rng.random_ratio(3, 4))
                    .or(Some((any, Wish::Other)));
            }
        };
        Some(match (function, wish) {
            (Function::Lookup { subscripts, items }, _) => {
                reindex(subscripts, graph, own, wish, rng, |at| items[at])?
            }
            (Function::Element { subscripts, items }, _) => match items[position(subscripts, state)] {
                item if item.node > 0 && rng.random() => (item, wish),
                _ => reindex(subscripts, graph, own, wish, rng, |at| state.value(items[at]))?,
            },
            (Function::Maximum(items), Wish::By(..0) | Wish::Other) => {
                (*items.iter().filter(|&&item| state.value(item) == own).choose(rng)?, wish)
            }
            (Function::Maximum(_), Wish::By(change)) => {
                (any, Wish::by((own - state.value(any)).saturating_add(change)))
            }
            (Function::Absolute(_), Wish::By(change)) => {
                let is_negative = (state.value(any) < 0) != rng.random_ratio(1, 4);
                let size = own.saturating_add(change).clamp(0, HUGE);
                (any, Wish::by(if is_negative { -size } else { size } - state.value(any)))
            }
            (&Function::Choice { test, then, otherwise }, _) => {
                match if state.value(test) == 1 { then } else { otherwise } {
                    branch if branch.node > 0 && rng.random() => (branch, wish),
                    _ => (test, Wish::Other),
                }
            }
            (&Function::Product([left, right]), Wish::By(change)) => {
                let factor = state.value(if any == left { right } else { left });
                (any, if factor == 0 { Wish::Other } else { Wish::By(change).divided(factor) })
            }
            (&Function::Division { dividend, divisor, is_remainder, .. }, Wish::By(change))
                if any == dividend =>
            {
                (any, Wish::by(change.saturating_mul(if is_remainder { 1 } else { state.value(divisor) })))
            }
            _ => (any, Wish::Other),
        })
    }
}

fn within_reach(value: i128) -> i64 {
    value.clamp((-HUGE).into(), HUGE.into()) as i64
}

fn offset(subscript: &Subscript<View>, index: i64) -> usize {
    (index.clamp(subscript.first, subscript.last) - subscript.first) as usize
}

fn position(subscripts: &[Subscript<View>], state: &State) -> usize {
    subscripts.iter().fold(0, |outer, inner| outer * inner.width() + offset(inner, state.value(inner.index)))
}

/// Moves one index to an item that is near to what is wished, among a few or among all.
fn reindex(
    subscripts: &[Subscript<View>],
    graph: &Graph,
    own: i64,
    wish: Wish,
    rng: &mut Rng,
    item: impl Fn(usize) -> i64,
) -> Option<(View, Wish)> {
    let axis = (0..subscripts.len()).choose(rng)?;
    let (subscript, width) = (&subscripts[axis], subscripts[axis].width());
    let Wish::By(change) = wish else { return Some((subscript.index, wish)) };
    let stride: usize = subscripts[axis + 1..].iter().map(Subscript::width).product();
    let index = graph.value(subscript.index);
    let base = position(subscripts, &graph.state) - stride * offset(subscript, index);
    let start = rng.random_range(0..width);
    let looked_at = (start..width).chain(0..start).take(if rng.random() { 4 } else { 256 });
    let gains = looked_at
        .map(|at| (at, item(base + stride * at).saturating_sub(own)))
        .filter(|(_, gain)| gain.signum() == change.signum());
    let nearest = gains.min_by_key(|&(_, gain)| gain.abs_diff(change));
    Some((
        subscript.index,
        nearest.map_or(Wish::Other, |(at, _)| Wish::by(subscript.first + at as i64 - index)),
    ))
}
