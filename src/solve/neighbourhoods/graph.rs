//! Which variables are related: through any constraint, or through those that matter in one solution.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::shape::Shape;
use crate::model::{Assignment, Constraint, Function, Global, Model, Operand, Sum};

/// Groups of related variables, each variable by its [slot](Shape::slot).
pub(super) struct Graph {
    pub groups: Vec<Box<[u32]>>,
    /// For each variable, its groups.
    containing: Vec<Vec<u32>>,
    pub size: u64,
}

impl Graph {
    /// With a `solution`, false Booleans, idle constraints and the items that no index names are left out.
    pub fn of(model: &Model, shape: &Shape, solution: Option<&Assignment>) -> Self {
        let mut graph = Self { groups: Vec::new(), containing: vec![Vec::new(); shape.slots()], size: 0 };
        let matters = |operand: &Operand| {
            matches!(operand, Operand::Int(_))
                || solution.is_none_or(|solution| solution.value(operand.variable()) == 1)
        };
        let mut add = |operands: &mut dyn Iterator<Item = Operand>| {
            let slots = operands
                .inspect(|_| graph.size += 1)
                .filter(matters)
                .map(|operand| shape.slot(operand) as u32);
            let group: Box<[u32]> = slots.sorted_unstable().dedup().collect();
            if group.len() > 1 {
                group
                    .iter()
                    .for_each(|&slot| graph.containing[slot as usize].push(graph.groups.len() as u32));
                graph.groups.push(group);
            }
        };
        let mut mentioned = Vec::new();
        _ = model.replay(&mut |_, constraint| {
            let mut link =
                |sums: &[&Sum]| add(&mut sums.iter().flat_map(|sum| &sum.terms).map(|term| term.1));
            match (constraint, solution) {
                (Constraint::Linear { when: Some(when), .. }, Some(solution))
                    if !when.holds_in(&solution.booleans) => {}
                (Constraint::Global(Global::Circuit(circuit)), Some(solution)) => {
                    let after =
                        |from| circuit.successors.get(solution.of(from).abs_diff(circuit.first) as usize);
                    circuit.successors.iter().for_each(|from| link(&[from, after(from).unwrap_or(from)]));
                }
                (Constraint::Global(Global::Routes(routes)), Some(solution)) => {
                    let taken = routes.arcs.iter().filter(|arc| solution.of(&arc.2) == 1);
                    let ends = taken
                        .flat_map(|(from, to, arc)| [(*from, arc), (*to, arc)])
                        .sorted_by_key(|end| end.0);
                    ends.tuple_windows().filter(|(a, b)| a.0 == b.0).for_each(|(a, b)| link(&[a.1, b.1]));
                }
                (Constraint::Defined(definition), Some(solution))
                    if let Function::Element { subscripts, items } = &*definition.function =>
                {
                    let named = crate::model::position(subscripts, |index| Some(solution.of(index)))
                        .map(|at| &items[at]);
                    link(
                        &subscripts
                            .iter()
                            .map(|axis| &axis.index)
                            .chain(named)
                            .chain([&definition.result])
                            .collect_vec(),
                    );
                }
                (Constraint::Atom(_) | Constraint::Within(..), _) => {}
                _ => {
                    constraint.for_each_operand(|operand| mentioned.push(operand));
                    add(&mut mentioned.drain(..));
                }
            }
            Ok(())
        });
        graph
    }

    /// Spreads out from the `seeds` until `visit` has had enough, or it reaches nothing new. From each variable it
    /// takes some of the groups, small ones first, and from each of those some of the members.
    pub fn spread(
        &self,
        seeds: Vec<u32>,
        breadth: usize,
        rng: &mut impl Rng,
        is_seen: &mut [bool],
        mut visit: impl FnMut(usize) -> bool,
    ) -> u64 {
        let (mut queue, mut next) = (seeds, 0);
        while let Some(&slot) = queue.get(next) {
            next += 1;
            if std::mem::replace(&mut is_seen[slot as usize], true) {
                continue;
            } else if !visit(slot as usize) {
                break;
            }
            let groups = self.containing[slot as usize]
                .sample(rng, 2 * breadth.min(8))
                .map(|&group| &self.groups[group as usize]);
            for group in groups.sorted_by_key(|group| group.len()).collect_vec() {
                // A long sum relates its terms only loosely.
                if group.len() <= 4 * breadth || rng.random_range(0..group.len()) < 4 * breadth {
                    queue.extend(group.sample(rng, breadth + 1).filter(|&&member| !is_seen[member as usize]));
                }
            }
        }
        queue.len() as u64
    }
}
