//! Conditions, the global constraints among them.

use super::expr::trees;
use super::tree::{Op, Tree};
use super::{Expr, Lit};
use crate::model::global::{
    AllDifferent, BinPacking, Cardinality, Circuit, Cumulative, Disjunctive, Inverse, Lex, Rectangles,
    Regular, Routes, Table,
};
use crate::model::{Automaton, Global, Task, Transition};

/// Something that is true or false of the variables of a [`Model`](crate::Model).
///
/// It comes from a literal, a `bool`, a comparison such as [`Expr::at_most`], or a global constraint, and
/// `&`, `|` and `!` combine any of these. It demands nothing until it is given to
/// [`Model::require`](crate::Model::require). A clone is cheap.
///
/// The global constraints have MiniZinc's meanings, but count positions from 0. An optional task or
/// rectangle is one whose duration or width is multiplied by the literal that says it is present.
#[derive(Debug, Clone)]
#[must_use = "a condition demands nothing until a model requires it"]
pub struct Condition(pub(crate) Tree);

impl Condition {
    /// Every one of `parts` holds.
    pub fn all(parts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self(Tree::new(Op::All, parts.into_iter().map(|part| part.into().0)))
    }

    /// At least one of `parts` holds.
    pub fn any(parts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self(Tree::new(Op::Any, parts.into_iter().map(|part| part.into().0)))
    }

    /// No two of `items` are equal.
    pub fn all_different(items: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Self::global(AllDifferent(trees(items).collect()))
    }

    /// Going from each position to its successor makes one cycle through them all. No position is its own
    /// successor.
    pub fn circuit(successors: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Self::global(Circuit { successors: trees(successors).collect(), first: 0, may_skip: false })
    }

    /// Like [`Self::circuit`], but a position that is its own successor stays out of the cycle. All may.
    pub fn subcircuit(successors: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Self::global(Circuit { successors: trees(successors).collect(), first: 0, may_skip: true })
    }

    /// The arcs that are taken, each a `(from, to, is_taken)`, make routes from the depot, which is node 0, and
    /// back. Every other node is on one route, unless its arc to itself is taken.
    pub fn routes(arcs: impl IntoIterator<Item = (usize, usize, impl Into<Self>)>) -> Self {
        let arcs = Vec::from_iter(arcs.into_iter().map(|(from, to, is_taken)| (from, to, is_taken.into().0)));
        let last = arcs.iter().map(|&(from, to, _)| from.max(to)).max().unwrap_or(0);
        Self::global(Routes { nodes: last.saturating_add(1), arcs })
    }

    /// Each item, a `(bin, weight)`, is in one of the bins, and no bin holds more than its capacity.
    pub fn bin_packing(
        items: impl IntoIterator<Item = (impl Into<Expr>, i64)>,
        capacities: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Self {
        let (bins, weights) = items.into_iter().map(|(bin, weight)| (bin.into().0, weight)).unzip();
        Self::global(BinPacking {
            bins,
            weights,
            limits: trees(capacities).collect(),
            first: 0,
            is_exact: false,
        })
    }

    /// For each `(value, count)`, so many of `items` have that value. Items may have other values.
    pub fn cardinality(
        items: impl IntoIterator<Item = impl Into<Expr>>,
        counts: impl IntoIterator<Item = (i64, impl Into<Expr>)>,
    ) -> Self {
        let (values, counts) = counts.into_iter().map(|(value, count)| (value, count.into().0)).unzip();
        Self::global(Cardinality { items: trees(items).collect(), values, counts })
    }

    /// No two rectangles, each an `(x, y, width, height)`, overlap. One with no width or no height may lie
    /// anywhere.
    pub fn no_overlap(
        rectangles: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
    ) -> Self {
        let sides = rectangles
            .into_iter()
            .map(|(x, y, width, height)| (x.into().0, y.into().0, width.into().0, height.into().0));
        let (x, y, widths, heights) = sides.collect();
        Self::global(Rectangles { starts: [x, y], sizes: [widths, heights], is_strict: false })
    }

    /// At no time do the running tasks, each a `(start, duration, demand)`, demand more than `capacity`. No
    /// duration or demand is negative.
    pub fn cumulative(
        tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
        capacity: impl Into<Expr>,
    ) -> Self {
        let tasks = tasks.into_iter().map(|(start, duration, demand)| Task {
            start: start.into().0,
            duration: duration.into().0,
            demand: demand.into().0,
        });
        Self::global(Cumulative { tasks: tasks.collect(), capacity: capacity.into().0 })
    }

    /// No two tasks, each a `(start, duration)`, run at the same time. No duration is negative, and a task of
    /// duration 0 never runs.
    pub fn disjunctive(tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>)>) -> Self {
        let (starts, durations) =
            tasks.into_iter().map(|(start, duration)| (start.into().0, duration.into().0)).unzip();
        Self::global(Disjunctive { starts, durations, is_strict: false })
    }

    /// The two are permutations of the positions, and `forward[i] == j` exactly when `backward[j] == i`.
    pub fn inverse(
        forward: impl IntoIterator<Item = impl Into<Expr>>,
        backward: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Self {
        Self::global(Inverse { sides: [trees(forward).collect(), trees(backward).collect()], firsts: [0, 0] })
    }

    /// `left` comes before `right` in a dictionary.
    pub fn lex_less(
        left: impl IntoIterator<Item = impl Into<Expr>>,
        right: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Self {
        Self::global(Lex { left: trees(left).collect(), right: trees(right).collect(), is_strict: true })
    }

    /// `left` comes before `right` in a dictionary, or equals it.
    pub fn lex_lesseq(
        left: impl IntoIterator<Item = impl Into<Expr>>,
        right: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Self {
        Self::global(Lex { left: trees(left).collect(), right: trees(right).collect(), is_strict: false })
    }

    /// Reading `word` can lead from the state `start` to an `accepting` one. Each transition is
    /// `(from, letter, to)`, and a state may have any number of them for a letter.
    pub fn regular(
        word: impl IntoIterator<Item = impl Into<Expr>>,
        transitions: impl IntoIterator<Item = (i64, i64, i64)>,
        start: i64,
        accepting: impl IntoIterator<Item = i64>,
    ) -> Self {
        let transitions =
            transitions.into_iter().map(|(from, letter, to)| Transition { from, letter, to }).collect();
        let automaton = Automaton { transitions, start, accepting: accepting.into_iter().collect() };
        Self::global(Regular { word: trees(word).collect(), automaton: automaton.into() })
    }

    /// `tuple` is one of `rows`. A model refuses a row of another length.
    pub fn table(
        tuple: impl IntoIterator<Item = impl Into<Expr>>,
        rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    ) -> Self {
        let rows = rows.into_iter().map(|row| row.as_ref().to_vec()).collect();
        Self::global(Table { tuple: trees(tuple).collect(), rows })
    }

    fn global(global: impl Into<Global<Tree>>) -> Self {
        let mut arguments = Vec::new();
        let positions = global.into().map(|argument| {
            arguments.push(argument.clone());
            arguments.len() - 1
        });
        Self(Tree::new(Op::Global(positions.into()), arguments))
    }
}

/// The methods of a condition, which a literal has too.
macro_rules! methods {
    ($($type:ty),*) => {$(
        impl $type {
            /// If this holds, so does `consequence`.
            pub fn implies(&self, consequence: impl Into<Condition>) -> Condition {
                !Condition::from(self) | consequence
            }

            /// This holds exactly when `other` does.
            pub fn iff(&self, other: impl Into<Condition>) -> Condition {
                Condition(Tree::new(Op::Iff, [Condition::from(self).0, other.into().0]))
            }
        }
    )*};
}

methods!(Condition, Lit);

impl From<bool> for Condition {
    fn from(holds: bool) -> Self {
        Self(Tree::new(if holds { Op::All } else { Op::Any }, []))
    }
}

impl From<Lit> for Condition {
    fn from(lit: Lit) -> Self {
        Self(Expr::from(lit).0)
    }
}
