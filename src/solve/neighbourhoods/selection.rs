//! The ways to choose which decisions a neighbourhood frees.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::graph::Graph;
use super::shape::Shape;
use crate::model::{Assignment, Model, Operand};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    Random,
    /// A few runs of decisions that were declared together.
    Runs,
    /// Those whose values are near each other, as the tasks in a window of time.
    Window,
    /// All that have one of a few values, as the items of some bins.
    Values,
    /// Those in several constraints of one length, as the cells of some rows or days.
    Lines,
    /// Those near a few variables, by the constraints,
    Related,
    /// or by those that matter in the solution, as along a route.
    Linked,
    /// Likewise, near terms of the cost that could be less.
    Costly,
}

/// One neighbourhood while it is being chosen.
pub(super) struct Draft<'d, R> {
    pub model: &'d Model,
    pub shape: &'d Shape,
    pub solution: &'d Assignment,
    pub candidates: &'d [Operand],
    pub rng: &'d mut R,
    /// Its steps are added to this.
    pub steps: &'d mut u64,
}

impl Selection {
    pub const ALL: [Self; 8] = [
        Self::Costly,
        Self::Random,
        Self::Linked,
        Self::Window,
        Self::Runs,
        Self::Lines,
        Self::Related,
        Self::Values,
    ];

    pub fn needs_integers(self) -> bool {
        matches!(self, Self::Window | Self::Values)
    }

    /// Whether its graph is that of the solution.
    pub fn follows_solution(self) -> bool {
        matches!(self, Self::Linked | Self::Costly)
    }
}

impl<R: Rng> Draft<'_, R> {
    /// Whether each slot is free. About `count` candidates are.
    pub fn select(mut self, selection: Selection, count: usize, graph: &Graph) -> Vec<bool> {
        let (shape, candidates) = (self.shape, self.candidates);
        let mut is_free = vec![false; shape.slots()];
        let chosen = match selection {
            Selection::Random => candidates.sample(self.rng, count).copied().collect(),
            Selection::Runs => self.runs(candidates, count, 4),
            Selection::Window | Selection::Values => {
                let integers = candidates
                    .iter()
                    .copied()
                    .filter(|decision| matches!(decision, Operand::Int(_)))
                    .collect_vec();
                let is_quantity = integers.choose(self.rng).is_some_and(|&seed| shape.is_quantity(seed));
                let mut alike =
                    integers.into_iter().filter(|&int| shape.is_quantity(int) == is_quantity).collect_vec();
                let count = (count * alike.len()).div_ceil(candidates.len().max(1));
                alike.shuffle(self.rng);
                // An odd factor puts the values in a random order, and keeps equal ones together.
                let scramble = if selection == Selection::Values { self.rng.random::<i64>() | 1 } else { 1 };
                alike.sort_by_key(|&int| self.solution.value(int).wrapping_mul(scramble));
                self.runs(&alike, count, 2)
            }
            _ => return self.grown(selection, count, graph),
        };
        chosen.into_iter().for_each(|decision: Operand| is_free[shape.slot(decision)] = true);
        is_free
    }

    fn runs(&mut self, items: &[Operand], count: usize, most: usize) -> Vec<Operand> {
        let runs = self.rng.random_range(1..=most);
        let run =
            |_| items.iter().cycle().skip(self.rng.random_range(0..=items.len())).take(count.div_ceil(runs));
        (0..runs).flat_map(run).copied().collect()
    }

    fn grown(&mut self, selection: Selection, count: usize, graph: &Graph) -> Vec<bool> {
        let (shape, rng) = (self.shape, &mut *self.rng);
        let (mut is_candidate, mut is_free) = (vec![false; shape.slots()], vec![false; shape.slots()]);
        self.candidates.iter().for_each(|&decision| is_candidate[shape.slot(decision)] = true);
        let mut lines = Vec::new();
        let seeds = match selection {
            Selection::Lines => {
                let has_candidates =
                    |group: &&[u32]| group.len() > 2 && group.iter().any(|&slot| is_candidate[slot as usize]);
                lines.extend(graph.groups.iter().map(|group| &**group).filter(has_candidates));
                let length = lines.choose_weighted(rng, |line| line.len()).map_or(0, |line| line.len());
                lines.retain(|line| (length * 4 / 5..=length * 5 / 4).contains(&line.len()));
                let start = rng.random_range(0..=lines.len());
                if rng.random() {
                    lines.shuffle(rng)
                } else {
                    lines.rotate_left(start)
                }
                *self.steps += graph.groups.len() as u64;
                Vec::new()
            }
            Selection::Costly => self.costly_terms(),
            _ => Vec::new(),
        };
        let (rng, mut lacking) = (&mut *self.rng, count);
        for line in lines {
            for &slot in line.iter().filter(|_| lacking > 0).collect_vec() {
                lacking -= usize::from(lacking > 0 && is_candidate[slot as usize] && !is_free[slot as usize]);
                is_free[slot as usize] = true;
            }
        }
        let (breadth, most_seeds) = (1 << rng.random_range(0..=5), 1usize << rng.random_range(0..=2));
        for round in (0..2 * count).take_while(|_| selection != Selection::Lines) {
            let costly = (0..most_seeds)
                .filter_map(|_| seeds.choose_weighted(rng, |seed| seed.1).ok())
                .map(|seed| seed.0)
                .filter(|_| round % 2 == 0)
                .collect_vec();
            let any = self.candidates.sample(rng, most_seeds.saturating_sub(costly.len())).copied();
            let seeds = costly.into_iter().chain(any).map(|seed| shape.slot(seed) as u32).collect();
            *self.steps += 8 * graph.spread(seeds, breadth, rng, &mut is_free, |slot| {
                lacking -= usize::from(is_candidate[slot]);
                lacking > 0
            });
            if lacking == 0 {
                break;
            }
        }
        is_free
    }

    /// Some of the terms of the cost, each with how far it is above its least.
    fn costly_terms(&mut self) -> Vec<(Operand, f64)> {
        let Some(objective) = self.model.objective() else { return Vec::new() };
        let excess = |&(factor, operand): &(i64, Operand)| {
            let ((min, max), factor) = (self.model.variables.bounds(operand), objective.sign() * factor);
            (operand, (factor * (self.solution.value(operand) - if factor > 0 { min } else { max })) as f64)
        };
        *self.steps += objective.terms.len() as u64;
        let costly = objective.terms.iter().map(excess).filter(|term| term.1 > 0.0).collect_vec();
        costly.sample(self.rng, 64).copied().collect()
    }
}
