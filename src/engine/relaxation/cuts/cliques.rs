//! Literals of which no two can be true: to bound a sum, and to find larger such sets than the model states.

use std::cmp::Reverse;

use itertools::Itertools;
use lcg::Signed;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::program::Program;
use super::super::row::{Range, Row, Term, extent};

/// A literal is a Boolean that is 1, or minus one that is 0.
#[derive(Default)]
pub(in super::super) struct Cliques {
    members: Vec<Vec<Signed>>,
    of_literal: FxHashMap<Signed, Vec<usize>>,
}

impl Cliques {
    pub fn add(&mut self, literals: Vec<Signed>) {
        let literals = literals.into_iter().unique().collect_vec();
        literals
            .iter()
            .for_each(|&literal| self.of_literal.entry(literal).or_default().push(self.members.len()));
        self.members.push(literals);
    }

    fn around(&self, literal: Signed) -> &[usize] {
        self.of_literal.get(&literal).map_or(&[], Vec::as_slice)
    }

    /// An upper bound on a sum, in which each variable comes once.
    pub fn greatest(&self, terms: &[Term<i128>], ranges: &[Range]) -> i128 {
        let booleans = terms.iter().filter(|term| ranges[term.0] == (0, 1));
        let raising =
            |term: &Term<i128>| if term.1 > 0 { Signed::positive(term.0) } else { -Signed::positive(term.0) };
        let literals = booleans.map(|term| (raising(term), term.1.abs())).collect_vec();
        let near = |literal| self.around(literal).iter().take(16);
        let mut counts = FxHashMap::<usize, u32>::default();
        literals
            .iter()
            .flat_map(|own| near(own.0))
            .for_each(|&clique| *counts.entry(clique).or_default() += 1);
        let (mut most, mut heaviest) = (extent(terms, ranges).1, FxHashMap::<usize, i128>::default());
        for (literal, weight) in literals {
            if let Some(&clique) = near(literal).max_by_key(|&clique| (counts[clique], clique)) {
                let other = heaviest.entry(clique).or_default();
                (most, *other) = (most - weight.min(*other), weight.max(*other));
            }
        }
        most
    }

    /// Grows a clique from each fractional literal, by the greatest values first.
    pub(super) fn separate(&self, program: &mut Program, budget: u64, cuts: &mut Vec<Row>) {
        let end = program.work() + budget;
        let value = |program: &Program, literal: Signed| {
            let own = program.values[literal.variable()];
            if literal.is_positive() { own } else { 1.0 - own }
        };
        let seeds = program.fractional().map(Signed::positive).flat_map(|literal| [literal, -literal]);
        let seeds = seeds.sorted_by_key(|&seed| Reverse((value(program, seed) * 1e6) as u32));
        let (mut marks, mut mark) = (vec![0u32; 2 * program.ranges.len()], 0);
        let mut covered = FxHashSet::default();
        for seed in seeds.filter(|&seed| self.around(seed).len() > 1) {
            if program.work() > end || covered.contains(&seed) {
                continue;
            }
            let neighbours =
                |literal| self.around(literal).iter().flat_map(|&clique| &self.members[clique]).copied();
            let open = neighbours(seed).filter(|other| program.column(other.variable()).is_some());
            let mut candidates =
                open.map(|other| ((value(program, other) * 1e6) as u32, other)).collect_vec();
            candidates.sort_unstable();
            candidates.dedup();
            program.ticks += 20 * candidates.len() as u64;
            let (mut clique, mut total, mut next) = (Vec::new(), 0.0, Some((1, seed)));
            // Those at 0 only strengthen a clique that is broken already.
            while let Some((_, member)) = next.filter(|next| next.0 > 0 || total > 1.02) {
                (total, mark) = (total + value(program, member), mark + 1);
                clique.push(member);
                for other in neighbours(member) {
                    marks[other.index()] = mark;
                    program.ticks += 1;
                }
                candidates.retain(|other| {
                    marks[other.1.index()] == mark && other.1.variable() != member.variable()
                });
                next = candidates.pop();
            }
            if total > 1.02 {
                let negated = clique.iter().filter(|literal| !literal.is_positive()).count() as i128;
                let terms =
                    clique.iter().map(|literal| (literal.variable(), literal.sign().into())).collect();
                cuts.extend(Row::new(terms, [None, Some(1 - negated)], &program.ranges));
                covered.extend(clique);
            }
        }
    }
}
