//! What all methods work on: the graph, its moves, and the best solution.

use super::NOISE;
use super::chain::{Chain, SINGLE, Wish};
use super::graph::Graph;
use crate::model::{Assignment, Int, Lit, Operand};

/// The moves in a row that may fail to complete some values.
const PATIENCE: i32 = 32;

pub(super) struct Stage {
    pub graph: Graph,
    pub chain: Chain,
    /// The cost to beat.
    pub best: Option<i64>,
    /// The solution that has that cost, if it is from elsewhere and has not been loaded. Else the graph keeps it.
    pub rival: Option<Assignment>,
    /// Whether the graph keeps a solution that no one has seen.
    pub is_news: bool,
}

impl Stage {
    pub fn new(graph: Graph, seed: u64) -> Self {
        Self { chain: Chain::new(&graph, seed), graph, best: None, rival: None, is_news: false }
    }

    /// Commits, and keeps the values if they are the best solution yet.
    pub fn record(&mut self) {
        self.graph.commit();
        if self.graph.is_feasible() && self.best.is_none_or(|best| self.graph.cost() < best) {
            (self.best, self.rival, self.is_news) = (Some(self.graph.cost()), None, true);
            self.graph.keep();
        }
    }

    pub fn return_to_best(&mut self) {
        if let Some(Assignment { booleans, integers }) = self.rival.take() {
            let booleans =
                (0..).map(Lit::positive).map(Operand::Lit).zip(booleans.into_iter().map(i64::from));
            self.graph.load(booleans.chain((0..).map(Int).map(Operand::Int).zip(integers)));
            self.graph.keep();
        } else if self.best.is_some() {
            self.graph.revert();
        }
        self.record();
    }

    /// Mends what it soon can with the nodes that are not fixed. It gives the rise in weighted violations since the
    /// last commit, and does not commit.
    pub fn complete(&mut self) -> f64 {
        let Self { graph, chain, .. } = self;
        graph.propagate();
        let has_freedom = graph.free.iter().rev().any(|&id| !chain.is_fixed[id]);
        let (mut position, mut patience) = (0, if has_freedom { PATIENCE } else { 0 });
        while patience > 0 {
            let state = &graph.state;
            let worsened = || state.worsened.get(position - state.broken.len()).map(|entry| entry.0);
            let Some(row) = state.broken.get(position).copied().or_else(worsened) else { break };
            position += 1;
            for _ in 0..6 {
                let (mark, before) = (graph.mark(), graph.state.penalty);
                if graph.state.nodes[row].value == 0 {
                    break;
                } else if chain
                    .make(graph, (row, Wish::Other), SINGLE, |graph| graph.state.penalty)
                    .is_some_and(|after| after < before - NOISE)
                {
                    patience = PATIENCE;
                } else {
                    graph.undo(mark);
                    patience -= 1;
                }
            }
        }
        graph.state.penalty
    }
}
