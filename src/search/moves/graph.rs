//! A model as a graph of computations: free nodes are searched, and all others follow them incrementally.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::domain::Domain;
use super::formula::Formula;
use crate::model::{Assignment, Operand, Sum};

/// A node's number, which is greater than those of its inputs.
pub(super) type Id = usize;

/// The visits to a node that take about a microsecond.
const VISITS_PER_WORK: u64 = 100;

/// `factor * node + offset`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct View {
    pub node: Id,
    pub factor: i64,
    pub offset: i64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub kind: Kind,
    pub value: i64,
    pub total: i64,
    pub low: i64,
    pub high: i64,
    /// What a row costs for each unit of its violation.
    pub weight: f64,
    pub is_queued: bool,
}

/// How a node's value comes from its total and its window, `low..=high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Free,
    /// The nearest value within the window.
    Sum,
    /// Likewise, but the total is worked out afresh.
    Formula,
    /// 1 within the window, and else 0.
    Test,
    /// A constraint, whose value is its violation: the distance from the window. Nothing depends on it.
    Row,
}

/// Where a node's total comes from.
pub(super) enum Source {
    Free(Domain),
    Terms(Vec<(i64, Id)>),
    /// The members of a tally that have this value.
    Cell(usize, i64),
    Formula(Box<Formula>),
}

/// Each member adds its amount to the cell for its value, so a change touches two cells however many there are.
#[derive(Default)]
pub(super) struct Tally {
    pub members: Vec<(View, i64)>,
    pub cells: FxHashMap<i64, Id>,
}

#[derive(Clone, Copy)]
pub(super) enum Edge {
    Term { node: u32, factor: i64 },
    Member { tally: u32, position: u32 },
}

/// Free nodes whose values differ, which moves keep so.
pub(super) struct Family {
    pub members: Vec<View>,
    /// The value that names the first member, if they are the successors in a cycle.
    pub first: Option<i64>,
}

#[derive(Default)]
pub(super) struct Graph {
    pub sources: Vec<Source>,
    pub edges: Vec<Vec<Edge>>,
    pub tallies: Vec<Tally>,
    pub free: Vec<Id>,
    /// Each row, with the weight that makes one typical change of a variable cost 1.
    pub rows: Vec<(Id, f64)>,
    pub families: Vec<Family>,
    /// The family of a free node, and its position there.
    pub homes: FxHashMap<Id, (usize, usize)>,
    /// The model's Booleans, and then its integers.
    pub images: Vec<View>,
    pub booleans: usize,
    /// What is minimised.
    pub cost: View,
    pub state: State,
}

#[derive(Default)]
pub(super) struct State {
    pub nodes: Vec<Node>,
    /// The rows that did not hold at the last commit, and where each is among them.
    pub broken: Vec<Id>,
    places: FxHashMap<Id, usize>,
    /// Since the last commit: the rows that got worse, each with its earlier violation,
    pub worsened: Vec<(Id, i64)>,
    /// the rise in weighted violations,
    pub penalty: f64,
    /// and each change, with the earlier value and total.
    trail: Vec<(Id, i64, i64)>,
    /// The earlier values of the free nodes that have changed since [`Graph::keep`].
    since_kept: Vec<(Id, i64)>,
    queue: BinaryHeap<Reverse<Id>>,
    pub visits: u64,
}

/// A state to go back to. The default is that of the last commit.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    trail: usize,
    worsened: usize,
    penalty: f64,
}

impl View {
    pub fn of(node: Id) -> Self {
        Self { node, factor: 1, offset: 0 }
    }

    /// Node 0 is always 0.
    pub fn constant(offset: i64) -> Self {
        Self { node: 0, factor: 1, offset }
    }

    /// `offset + factor * self`. Only the values are sure to fit, which is enough for wrapping arithmetic.
    pub fn scaled(self, factor: i64, offset: i64) -> Self {
        let offset = self.offset.wrapping_mul(factor).wrapping_add(offset);
        Self { node: self.node, factor: self.factor * factor, offset }
    }

    #[inline]
    pub fn at(self, value: i64) -> i64 {
        value.wrapping_mul(self.factor).wrapping_add(self.offset)
    }

    /// The value of the node for which the view is about `value`.
    pub fn inverse(self, value: i64) -> i64 {
        value.wrapping_sub(self.offset).wrapping_div(self.factor)
    }
}

impl Default for View {
    fn default() -> Self {
        Self::constant(0)
    }
}

impl Node {
    #[inline]
    pub fn output(&self) -> i64 {
        let nearest = self.total.max(self.low).min(self.high);
        match self.kind {
            Kind::Free | Kind::Sum | Kind::Formula => nearest,
            Kind::Test => (nearest == self.total).into(),
            Kind::Row => (self.total - nearest).abs(),
        }
    }

    #[inline]
    pub fn bounds(&self) -> (i64, i64) {
        if self.kind == Kind::Test { (0, 1) } else { (self.low, self.high) }
    }
}

impl State {
    #[inline]
    pub fn value(&self, view: View) -> i64 {
        view.at(self.nodes[view.node].value)
    }

    #[inline]
    fn add(&mut self, id: Id, change: i64) {
        let node = &mut self.nodes[id];
        self.trail.push((id, node.value, node.total));
        node.total = node.total.wrapping_add(change);
        let output = node.output();
        if output == node.value && node.kind != Kind::Formula {
        } else if node.kind == Kind::Row {
            if output > node.value {
                self.worsened.push((id, node.value));
            }
            self.penalty += node.weight * (output - node.value) as f64;
            node.value = output;
        } else if !std::mem::replace(&mut node.is_queued, true) {
            self.queue.push(Reverse(id));
        }
    }

    /// Brings `broken` up to date for one row.
    pub fn file(&mut self, row: Id, is_broken: bool) {
        if is_broken {
            self.places.entry(row).or_insert_with(|| (self.broken.len(), self.broken.push(row)).0);
        } else if let Some(place) = self.places.remove(&row) {
            self.broken.swap_remove(place);
            self.places.extend(self.broken.get(place).map(|&moved| (moved, place)));
        }
    }
}

impl Graph {
    #[inline]
    pub fn value(&self, view: View) -> i64 {
        self.state.value(view)
    }

    pub fn cost(&self) -> i64 {
        self.value(self.cost)
    }

    pub fn bounds(&self, view: View) -> (i64, i64) {
        let (low, high) = self.state.nodes[view.node].bounds();
        if view.factor < 0 { (view.at(high), view.at(low)) } else { (view.at(low), view.at(high)) }
    }

    pub fn domain(&self, id: Id) -> Option<&Domain> {
        if let Source::Free(domain) = &self.sources[id] { Some(domain) } else { None }
    }

    pub fn image(&self, operand: Operand) -> View {
        match operand {
            Operand::Lit(lit) if lit.is_positive() => self.images[lit.index()],
            Operand::Lit(lit) => self.images[lit.index()].scaled(-1, 1),
            Operand::Int(int) => self.images[self.booleans + int.0 as usize],
        }
    }

    pub fn sum(&self, sum: &Sum) -> i64 {
        sum.constant + sum.terms.iter().map(|term| term.0 * self.value(self.image(term.1))).sum::<i64>()
    }

    /// Gives a free node a value of its domain. The others follow at [`Self::propagate`].
    pub fn set(&mut self, id: Id, value: i64) {
        let change = value - self.state.nodes[id].total;
        if change != 0 {
            self.state.add(id, change);
        }
    }

    /// Brings `view` as near to `value` as it can be, if it shows a free node or one of its values.
    pub fn suggest(&mut self, view: View, value: i64) {
        let value = view.inverse(value);
        match self.sources[view.node] {
            Source::Free(ref domain) => self.set(view.node, domain.nearest(value)),
            Source::Cell(tally, key) if let [(member, 1)] = self.tallies[tally].members[..] => {
                if value == 1 {
                    self.suggest(member, key);
                } else if member.at(self.state.nodes[member.node].total) == key {
                    self.suggest(member, i64::MIN / 4);
                }
            }
            _ => {}
        }
    }

    pub fn propagate(&mut self) {
        let Self { sources, edges, tallies, state, .. } = self;
        while let Some(Reverse(id)) = state.queue.pop() {
            if state.nodes[id].kind == Kind::Formula
                && let Source::Formula(formula) = &sources[id]
            {
                state.visits += formula.effort();
                state.nodes[id].total = formula.evaluate(state);
            }
            let node = &mut state.nodes[id];
            let (old, new) = (node.value, node.output());
            (node.value, node.is_queued) = (new, false);
            state.visits += 3;
            if old == new {
                continue;
            }
            state.visits += edges[id].len() as u64;
            for &edge in &edges[id] {
                match edge {
                    Edge::Term { node, factor } => state.add(node as Id, factor.wrapping_mul(new - old)),
                    Edge::Member { tally, position } => {
                        let Tally { members, cells } = &tallies[tally as usize];
                        let (member, amount) = members[position as usize];
                        for (value, change) in [(old, -amount), (new, amount)] {
                            if let Some(&cell) = cells.get(&member.at(value)) {
                                state.add(cell, change);
                            }
                        }
                        state.visits += 3;
                    }
                }
            }
        }
    }

    pub fn mark(&self) -> Mark {
        let State { trail, worsened, penalty, .. } = &self.state;
        Mark { trail: trail.len(), worsened: worsened.len(), penalty: *penalty }
    }

    pub fn undo(&mut self, mark: Mark) {
        let state = &mut self.state;
        for (id, value, total) in state.trail.drain(mark.trail..).rev() {
            (state.nodes[id].value, state.nodes[id].total) = (value, total);
        }
        state.worsened.truncate(mark.worsened);
        state.penalty = mark.penalty;
    }

    pub fn commit(&mut self) {
        self.propagate();
        let state = &mut self.state;
        let logged = state.since_kept.len();
        while let Some((id, old, _)) = state.trail.pop() {
            let node = state.nodes[id];
            if node.kind == Kind::Row && (old > 0) != (node.value > 0) {
                state.file(id, node.value > 0);
            } else if node.kind == Kind::Free {
                state.since_kept.push((id, old));
            }
        }
        state.since_kept[logged..].reverse();
        if state.since_kept.len() > 4 * self.free.len() + 64 {
            let mut seen = FxHashSet::default();
            state.since_kept.retain(|change| seen.insert(change.0));
        }
        self.undo(Mark::default());
    }

    /// Lets `probe` see what changes do to a few nodes, sooner than if all followed. It must undo them.
    pub fn watching<T>(&mut self, watched: &[Id], probe: impl FnOnce(&mut Self) -> T) -> T {
        let mut matters = vec![false; self.edges.len()];
        watched.iter().for_each(|&id| matters[id] = true);
        let is_read =
            |tally: &Tally| tally.cells.values().any(|&cell| self.state.nodes[cell].kind != Kind::Row);
        let tallies: Vec<bool> = self.tallies.iter().map(is_read).collect();
        let mut edges = vec![Vec::new(); self.edges.len()];
        for id in (0..edges.len()).rev() {
            edges[id].extend(self.edges[id].iter().filter(|edge| match **edge {
                Edge::Term { node, .. } => matters[node as Id],
                Edge::Member { tally, .. } => tallies[tally as usize],
            }));
            matters[id] |= !edges[id].is_empty();
        }
        let edges = std::mem::replace(&mut self.edges, edges);
        let result = probe(self);
        self.edges = edges;
        result
    }

    pub fn is_feasible(&self) -> bool {
        self.state.broken.is_empty()
    }

    /// The work since the last call.
    pub fn take_work(&mut self) -> u64 {
        let work = self.state.visits / VISITS_PER_WORK;
        self.state.visits %= VISITS_PER_WORK;
        work
    }

    /// Remembers the values of the last commit.
    pub fn keep(&mut self) {
        self.state.since_kept.clear();
    }

    /// Goes back to the values that were kept, without a commit.
    pub fn revert(&mut self) {
        for position in (0..self.state.since_kept.len()).rev() {
            let (id, value) = self.state.since_kept[position];
            self.set(id, value);
        }
        self.propagate();
    }

    /// Takes on those of the values that are free.
    pub fn load(&mut self, values: impl IntoIterator<Item = (Operand, i64)>) {
        for (operand, value) in values {
            self.suggest(self.image(operand), value);
            self.state.visits += 2;
        }
        self.commit();
    }

    /// The values that were kept.
    pub fn kept(&mut self) -> Assignment {
        self.revert();
        self.state.visits += self.images.len() as u64;
        let (booleans, integers) = self.images.split_at(self.booleans);
        let booleans = booleans.iter().map(|&image| self.value(image) == 1).collect();
        let integers = integers.iter().map(|&image| self.value(image)).collect();
        self.undo(Mark::default());
        Assignment { booleans, integers }
    }
}
