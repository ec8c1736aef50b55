//! Sums of unary numbers, two at a time, with a literal only for the thresholds that a bound depends on.
//!
//! On two addends this is the order encoding of Tamura, Taga, Kitagawa and Banbara, "Compiling finite linear CSP
//! into SAT" (2009). On more it is the reduced generalized totalizer, or the decision diagram, of Bofill, Coll,
//! Nightingale, Suy, Ulrich-Oltean and Villaret, "SAT encodings for pseudo-Boolean constraints together with
//! at-most-one constraints" (2022). Unit propagation keeps the bounds of every addend consistent.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Formula, Ladder, Meaning, Shape};
use crate::error::Result;
use crate::model::{Bit, IntSet, Lit};

/// A sum's values are listed exactly while its parts have at most this many pairs of runs.
pub(super) const EXACT_PAIRS: usize = 1 << 16;

/// An addend or a partial sum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Node(usize);

/// Every sum of a formula, so that constraints, and later bounds on an objective, share their parts.
#[derive(Debug, Default)]
pub(crate) struct PartialSums {
    nodes: Vec<Entry>,
    joined: FxHashMap<[Node; 2], Node>,
    /// Whether a sum is at least a value, and in which directions that is defined.
    thresholds: FxHashMap<(Node, i64), (Lit, [bool; 2])>,
    /// The directions whose clauses are still to be written.
    pending: Vec<(Directed, i64, Lit)>,
}

#[derive(Debug)]
struct Entry {
    /// Every value that it can take, and perhaps more.
    runs: Vec<(i64, i64)>,
    source: Source,
}

#[derive(Debug)]
enum Source {
    Addend(Ladder),
    Sum([Node; 2]),
}

/// A node times 1 or -1, so that bounds on both sides take the same code.
type Directed = (i64, Node);

impl PartialSums {
    pub fn addend(&mut self, ladder: Ladder) -> Node {
        self.push(&ladder.values.iter().copied().collect(), Source::Addend(ladder))
    }

    pub fn join(&mut self, parts: [Node; 2]) -> Node {
        if let Some(&node) = self.joined.get(&parts) {
            return node;
        }
        let [left, right] = parts.map(|part| &self.nodes[part.0].runs);
        let values = if left.len().saturating_mul(right.len()) <= EXACT_PAIRS {
            IntSet::of_runs(left.iter().cartesian_product(right).map(|(a, b)| a.0 + b.0..=a.1 + b.1))
        } else {
            let [(least, most), (other_least, other_most)] = parts.map(|part| self.bounds((1, part)));
            IntSet::range(least + other_least, most + other_most)
        };
        let node = self.push(&values, Source::Sum(parts));
        self.joined.insert(parts, node);
        node
    }

    fn push(&mut self, values: &IntSet, source: Source) -> Node {
        self.nodes.push(Entry { runs: values.runs().map(|run| run.into_inner()).collect(), source });
        Node(self.nodes.len() - 1)
    }

    /// The two halves of the sum of `addends`, of which there are two or more.
    pub fn halves(&mut self, mut addends: Vec<Node>, shape: &Shape) -> [Node; 2] {
        let (whole, inner) = shape.joins.split_last().expect("two addends have a join");
        for parts in inner {
            addends.push(self.join(parts.map(|part| addends[part])));
        }
        whole.map(|part| addends[part])
    }

    /// Keeps `sign` times the sum of two nodes at or below `bound`, `when` a bit is true.
    pub fn require_at_most(
        &mut self,
        formula: &mut dyn Formula,
        sign: i64,
        halves: [Node; 2],
        bound: i64,
        when: Bit,
    ) -> Result<()> {
        self.imply(formula, halves.map(|half| (sign, half)), bound + 1, !when)?;
        self.define_pending(formula)
    }

    /// A bit that is true whenever `sign` times `node` is at least `bound`.
    pub fn at_least(&mut self, formula: &mut dyn Formula, sign: i64, node: Node, bound: i64) -> Result<Bit> {
        let bit = self
            .ceiling((sign, node), bound)
            .map_or(Bit::FALSE, |value| self.reaches(formula, (sign, node), value));
        self.define_pending(formula).map(|()| bit)
    }

    /// The least value of `node` that is above `value`.
    pub fn above(&self, node: Node, value: i64) -> Option<i64> {
        self.ceiling((1, node), value + 1)
    }

    pub fn least(&self, node: Node) -> i64 {
        self.bounds((1, node)).0
    }

    fn define_pending(&mut self, formula: &mut dyn Formula) -> Result<()> {
        while let Some(((sign, node), value, lit)) = self.pending.pop() {
            if let Source::Sum(parts) = self.nodes[node.0].source {
                self.imply(formula, parts.map(|part| (sign, part)), value, lit.into())?;
            }
        }
        Ok(())
    }

    /// Makes `conclusion` true whenever the parts sum to `bound` or more: a clause for each least way to.
    fn imply(
        &mut self,
        formula: &mut dyn Formula,
        [a, b]: [Directed; 2],
        bound: i64,
        conclusion: Bit,
    ) -> Result<()> {
        let mut next = self.ceiling(a, bound - self.bounds(b).1);
        while let Some(own) = next
            && let Some(other) = self.ceiling(b, bound - own)
        {
            let reached = [self.reaches(formula, a, own), self.reaches(formula, b, other)];
            formula.require_any(&[!reached[0], !reached[1], conclusion])?;
            let lower = self.ceiling((-b.0, b.1), 1 - other);
            next = lower.and_then(|lower| self.ceiling(a, bound + lower));
        }
        Ok(())
    }

    /// A bit that is true whenever a directed node is at least `value`, which it can take.
    fn reaches(&mut self, formula: &mut dyn Formula, (sign, node): Directed, value: i64) -> Bit {
        if value == self.bounds((sign, node)).0 {
            return Bit::TRUE;
        }
        let threshold =
            if sign > 0 { value } else { self.above(node, -value).expect("it is not the greatest") };
        if let Source::Addend(ladder) = &self.nodes[node.0].source {
            return ladder.at_least(threshold).signed(sign > 0);
        }
        let (lit, defined) = self
            .thresholds
            .entry((node, threshold))
            .or_insert_with(|| (formula.fresh_for(Meaning::PartialSum(threshold)), [false; 2]));
        let lit = lit.signed(sign > 0);
        if !std::mem::replace(&mut defined[usize::from(sign > 0)], true) {
            self.pending.push(((sign, node), value, lit));
        }
        lit.into()
    }

    fn bounds(&self, (sign, node): Directed) -> (i64, i64) {
        let runs = &self.nodes[node.0].runs;
        let (min, max) = (runs[0].0, runs[runs.len() - 1].1);
        if sign > 0 { (min, max) } else { (-max, -min) }
    }

    /// The least value of a directed node that is not below `bound`.
    fn ceiling(&self, (sign, node): Directed, bound: i64) -> Option<i64> {
        let runs = &self.nodes[node.0].runs;
        if sign > 0 {
            runs.get(runs.partition_point(|run| run.1 < bound)).map(|run| run.0.max(bound))
        } else {
            runs[..runs.partition_point(|run| run.0 <= -bound)].last().map(|run| (-run.1).max(bound))
        }
    }
}
