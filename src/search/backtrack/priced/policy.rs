//! Where the priced search branches: on the line whose variables have the least work below them.
//!
//! That is mostly a short diagonal near a corner, which one branch leaves empty.

use std::array::from_fn;

use rand::RngExt;

use super::batch::{ARITY, ONE};
use super::node::{Decision, LineState, Node};
use crate::search::backtrack::cover::Cover;
use crate::search::backtrack::relaxation::exp2;
use crate::search::local::Rng;

/// The binary logarithm of the work below a variable is a weighted sum. Its weights are those of: the live variables
/// of each of its required lines; the live variables, the price and the load of each of its optional lines; its value in
/// the fractional solution; and whether the line to branch on is a required one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Policy([f32; 6]);

/// How far a trial moves each weight at most.
const REACH: [f32; 6] = [0.08, 0.05, 1.2, 0.6, 0.9, 0.5];

pub(super) struct Branch {
    pub decision: Decision,
    /// About how many variables it leaves live.
    pub live: usize,
    /// Its share in the fractional solution.
    value: i16,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    size: i32,
    load: i32,
    /// What the line adds to the logarithm for each of its variables.
    term: f32,
    work: f32,
}

impl Policy {
    /// Fitted to the estimated work on excluded diagonals and on lexicographic prefixes.
    pub const USUAL: Self = Self([0.22, -0.08, 1.0, -1.5, -2.4, 0.8]);

    /// A policy near this one.
    pub fn varied(self, rng: &mut Rng) -> Self {
        Self(from_fn(|weight| self.0[weight] + REACH[weight] * rng.random_range(-1.0..1.0)))
    }

    pub fn mean(policies: &[Self]) -> Self {
        Self(from_fn(|weight| {
            policies.iter().map(|policy| policy.0[weight]).sum::<f32>() / policies.len() as f32
        }))
    }

    /// The children of a node that is not solved, the likeliest last. `lines` are each variable's.
    pub(super) fn branches(&self, node: &Node, cover: &Cover, lines: &[[u16; ARITY]]) -> Vec<Branch> {
        let [by_required_size, by_optional_size, by_price, by_load, by_value, if_required] = self.0;
        let (required, spare) = (cover.required, cover.members.len());
        let lines_of = |variable: u16| lines[usize::from(variable)].map(usize::from);
        let fraction = |fixed: i32| fixed as f32 / f32::from(ONE);
        let mut tallies = vec![Tally::default(); spare + 1];
        for &(variable, value) in &node.values {
            for line in lines_of(variable) {
                tallies[line].size += 1;
                tallies[line].load += i32::from(value);
            }
        }
        tallies[spare].size = 1;
        let unit_lines = || node.lines.iter().filter(|state| state.room == 1);
        for &LineState { line, price, .. } in unit_lines() {
            let Tally { size, load, term, .. } = &mut tallies[usize::from(line)];
            *term = if usize::from(line) < required {
                by_required_size * *size as f32
            } else {
                by_optional_size * *size as f32
                    + by_price * fraction(price.into())
                    + by_load * fraction(*load)
            };
        }
        for &(variable, value) in &node.values {
            let lines = lines_of(variable);
            let work = exp2(
                lines.iter().map(|&line| tallies[line].term).sum::<f32>() + by_value * fraction(value.into()),
            );
            lines.iter().for_each(|&line| tallies[line].work += work);
        }
        let candidates = unit_lines().filter_map(|&LineState { line, .. }| {
            let Tally { size, work, .. } = tallies[usize::from(line)];
            if usize::from(line) < required {
                Some((work * exp2(if_required), line))
            } else {
                (size > 0).then_some((work, line))
            }
        });
        let (_, line) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a required line is open");

        let left_after = |lost: i32| node.values.len().saturating_sub(lost as usize);
        let members =
            node.values.iter().filter(|&&(variable, _)| lines[usize::from(variable)].contains(&line));
        let choice = |&(variable, value): &(u16, i16)| {
            let rivals: i32 = lines_of(variable).iter().map(|&line| tallies[line].size - 1).sum();
            Branch { decision: Decision::Choose(variable), live: left_after(rivals + 1), value }
        };
        let mut branches: Vec<_> = members.map(choice).collect();
        if usize::from(line) >= required {
            let Tally { size, load, .. } = tallies[usize::from(line)];
            let value = (i32::from(ONE) - load).max(0) as i16;
            branches.push(Branch { decision: Decision::LeaveEmpty(line), live: left_after(size), value });
        }
        branches.sort_by_key(|branch| branch.value);
        branches
    }
}
