//! Finds the nodes and arcs of a routing problem, in any of the three ways that they are written.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::super::parts::{Parts, Sense};
use crate::error::Result;
use crate::model::{Constraint, Global, Lit, Model, Operand, Sum};

pub(super) enum Arcs {
    /// Each node's successor, counted from 0.
    Successors(Vec<Sum>),
    /// Routes from node 0, with a sum for each arc that is 1 if it is taken.
    Listed { nodes: usize, arcs: FxHashMap<(usize, usize), Sum> },
}

impl Arcs {
    /// Those of the largest circuit or set of routes.
    pub fn of(model: &Model, parts: &Parts) -> Result<Option<Self>> {
        let mut found = Vec::new();
        model.replay(&mut |_, constraint| {
            match constraint {
                Constraint::Global(Global::Circuit(circuit)) => {
                    let from_zero = |sum: &Sum| Sum { constant: sum.constant - circuit.first, ..sum.clone() };
                    found.push(Self::Successors(circuit.successors.iter().map(from_zero).collect()));
                }
                Constraint::Global(Global::Routes(routes)) => {
                    let arcs =
                        routes.arcs.iter().map(|(from, to, is_taken)| ((*from, *to), is_taken.clone()));
                    found.push(Self::Listed { nodes: routes.nodes, arcs: arcs.collect() });
                }
                _ => {}
            }
            Ok(())
        })?;
        let largest = found.into_iter().rev().max_by_key(Self::nodes).or_else(|| Self::of_degrees(parts));
        Ok(largest.filter(|arcs| arcs.nodes() > 2 && arcs.sums().all(|sum| sum.terms.len() <= 1)))
    }

    pub fn nodes(&self) -> usize {
        match self {
            Self::Successors(successors) => successors.len(),
            Self::Listed { nodes, .. } => *nodes,
        }
    }

    pub fn sums(&self) -> Box<dyn Iterator<Item = &Sum> + '_> {
        match self {
            Self::Successors(successors) => Box::new(successors.iter()),
            Self::Listed { arcs, .. } => Box::new(arcs.values()),
        }
    }

    /// A sum, with the value that takes an arc.
    pub fn taking(&self, from: usize, to: usize) -> Option<(&Sum, i64)> {
        match self {
            Self::Successors(successors) => Some((&successors[from], to as i64)),
            Self::Listed { arcs, .. } => Some((arcs.get(&(from, to))?, 1)),
        }
    }

    /// Without a global constraint, a time or a load must grow along each arc to rule out subtours. So those integers
    /// are the nodes, and the "exactly one" rows tell the ends of the arcs on which none grows.
    fn of_degrees(parts: &Parts) -> Option<Self> {
        let groups =
            parts.linears().filter(|row| row.sense == Sense::Exactly).filter_map(|row| row.as_count());
        let groups = groups.filter(|group| group.1 == 1).map(|group| group.0.collect_vec()).collect_vec();
        let consequences = parts.consequences();
        let rows =
            |lit: &Lit| consequences.get(lit).into_iter().flatten().filter_map(|row| row.as_precedence());
        let links =
            groups.iter().flatten().unique().flat_map(|lit| rows(lit).map(|ends| (*lit, ends))).collect_vec();
        let components = super::components(links.iter().map(|link| link.1));
        let sizes = links.iter().map(|link| components[&link.1[0]]).sorted().dedup_with_count();
        let largest = sizes.max()?.1;
        let (mut numbers, mut ends) =
            (FxHashMap::<Operand, usize>::default(), FxHashMap::<Lit, [usize; 2]>::default());
        for (lit, pair) in links.into_iter().filter(|link| components[&link.1[0]] == largest) {
            let mut number = |int| {
                let next = numbers.len() + 1;
                *numbers.entry(int).or_insert(next)
            };
            ends.insert(lit, pair.map(&mut number));
        }
        let nodes = numbers.len() + 1;
        let mut has_degree = vec![[false; 2]; nodes];
        for group in groups.iter().chain(&groups) {
            let known = |side: usize| {
                group
                    .iter()
                    .filter_map(|lit| Some(ends.get(lit)?[side]))
                    .filter(|&node| node > 0)
                    .all_equal_value()
                    .ok()
            };
            let open = (0..2)
                .filter_map(|side| Some((side, known(side)?)))
                .filter(|&(side, node)| !has_degree[node][side]);
            // A group with only one known arc can be either, until the other has turned up.
            let Ok((side, node)) = open.exactly_one() else { continue };
            if group.iter().all(|lit| ends.get(lit).is_none_or(|ends| ends[side] == node || ends[side] == 0))
            {
                has_degree[node][side] = true;
                group.iter().for_each(|&lit| ends.entry(lit).or_default()[side] = node);
            }
        }
        let mut arcs: FxHashMap<_, _> =
            ends.into_iter().map(|(lit, [from, to])| ((from, to), Sum::of(lit))).collect();
        // The simplifier drops a degree with one arc or two, and with it the variable of the depot's arc.
        for (node, sides) in has_degree.iter().enumerate().skip(1) {
            for (_, pair) in sides.iter().zip([(node, 0), (0, node)]).filter(|side| !side.0) {
                arcs.entry(pair).or_insert(Sum::constant(1));
            }
        }
        (has_degree.iter().flatten().filter(|&&has| has).count() > nodes)
            .then_some(Self::Listed { nodes, arcs })
    }
}
