//! Which argument of a call is which part of its global constraint.

use itertools::{Itertools, izip};

use super::{Call, Global, Scalar};
use crate::model::global::{
    AllDifferent, BinPacking, Cardinality, Circuit, Cumulative, Disjunctive, Inverse, Lex, Rectangles,
    Regular, Table,
};
use crate::model::{self, Automaton, Task, Transition};

impl Call {
    pub fn global(&self, global: Global) -> model::Global<Scalar> {
        let array = |at| self.array(at).to_vec();
        match global {
            Global::AllDifferent => AllDifferent(array(0)).into(),
            Global::BinPacking { is_exact } => {
                let (first, weights) = (self.constant(1), self.constants(3).collect());
                BinPacking { limits: array(0), first, bins: array(2), weights, is_exact }.into()
            }
            Global::Cardinality => {
                Cardinality { items: array(0), values: self.constants(1).collect(), counts: array(2) }.into()
            }
            Global::Circuit { may_skip } => {
                Circuit { successors: array(0), first: self.constant(1), may_skip }.into()
            }
            Global::Cumulative => {
                let tasks = izip!(array(0), array(1), array(2)).map(|(start, duration, demand)| Task {
                    start,
                    duration,
                    demand,
                });
                Cumulative { tasks: tasks.collect(), capacity: self.scalar(3) }.into()
            }
            Global::Disjunctive { is_strict } => {
                Disjunctive { starts: array(0), durations: array(1), is_strict }.into()
            }
            Global::Inverse => {
                Inverse { sides: [array(0), array(2)], firsts: [self.constant(1), self.constant(3)] }.into()
            }
            Global::Lex { is_strict } => Lex { left: array(0), right: array(1), is_strict }.into(),
            Global::Rectangles { is_strict } => {
                Rectangles { starts: [0, 1].map(array), sizes: [2, 3].map(array), is_strict }.into()
            }
            Global::Regular => Regular { word: array(0), automaton: self.automaton().into() }.into(),
            Global::Table => {
                let rows = self.constants(1).chunks(self.array(0).len());
                Table { tuple: array(0), rows: rows.into_iter().map(Itertools::collect_vec).collect() }.into()
            }
        }
    }

    /// A state that has no row, such as 0, rejects.
    fn automaton(&self) -> Automaton {
        let letters = self.set(1);
        let states = 1..=(self.array(2).len() as u64 / letters.len()) as i64;
        let cells = states.clone().flat_map(|from| letters.iter().map(move |letter| (from, letter)));
        let transitions =
            cells.zip(self.constants(2)).map(|((from, letter), to)| Transition { from, letter, to });
        Automaton {
            transitions: transitions.filter(|transition| states.contains(&transition.to)).collect(),
            start: self.constant(3),
            accepting: states.clone().filter(|&state| self.set(4).contains(state)).collect(),
        }
    }
}
