//! Random models of global constraints and definitions.

use itertools::{Itertools, iproduct};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::check::holds;
use crate::model::global::*;
use crate::model::*;

struct Draft {
    rng: Xoshiro256PlusPlus,
    lits: Vec<Lit>,
    ints: Vec<Int>,
}

/// Its variables are all declared, and every definition in it has a value.
pub(crate) fn whole_model(seed: u64) -> Model {
    let (mut model, mut rng) = (Model::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
    let lits = model.booleans("b", 3).unwrap();
    let ints = (0..4)
        .map(|_| model.integer("x", rng.random_range(-1..=0)..=rng.random_range(2..=3)).unwrap())
        .collect();
    let planted = Assignment {
        booleans: (0..3).map(|_| rng.random()).collect(),
        integers: (0..4).map(|_| rng.random_range(0..=2)).collect(),
    };
    let mut draft = Draft { rng, lits, ints };
    for _ in 0..draft.rng.random_range(1..=2) {
        let (kind, tries) =
            (draft.rng.random_range(0..19), if draft.rng.random_ratio(1, 8) { 1 } else { 300 });
        let mut rules = (1..=tries).map(|attempt| (attempt, draft.rule(kind)));
        let (_, rule) =
            rules.find(|(attempt, rule)| *attempt == tries || holds(rule.as_constraint(), &planted)).unwrap();
        model.add(Label::named("rule"), rule.as_constraint()).unwrap();
    }
    if draft.rng.random() {
        let terms = draft.sums(3).into_iter().flat_map(|sum| sum.terms).collect();
        model.set_objective(Objective { maximize: draft.rng.random(), terms, constant: 0 }).unwrap();
    }
    model
}

impl Draft {
    fn int(&mut self) -> Sum {
        Sum::of(*self.ints.choose(&mut self.rng).unwrap())
    }

    fn lit(&mut self) -> Sum {
        Sum::of(self.lits.choose(&mut self.rng).unwrap().signed(self.rng.random())).merged().unwrap()
    }

    fn sum(&mut self) -> Sum {
        match self.rng.random_range(0..10) {
            0 | 1 => Sum::constant(self.rng.random_range(0..=3)),
            2 => self.lit().times(self.rng.random_range(1..=2)).unwrap(),
            3 => Sum::constant(2).plus(-1, &self.int()).unwrap(),
            4 => self.int().plus(1, &self.lit()).unwrap().merged().unwrap(),
            _ => self.int(),
        }
    }

    fn sums(&mut self, count: usize) -> Vec<Sum> {
        (0..count).map(|_| self.sum()).collect()
    }

    fn numbers(&mut self, count: usize) -> Vec<i64> {
        (0..count).map(|_| self.rng.random_range(0..=3)).collect()
    }

    fn rule(&mut self, kind: usize) -> Rule {
        let (n, flag) = (self.rng.random_range(1..=4), self.rng.random());
        let global: Global = match kind {
            0 => Cardinality { items: self.sums(n), values: self.numbers(3), counts: self.sums(3) }.into(),
            1 | 2 => {
                Circuit { successors: self.sums(n), first: self.rng.random_range(-1..=0), may_skip: flag }
                    .into()
            }
            3 => {
                let tasks = (0..n)
                    .map(|_| Task { start: self.sum(), duration: self.sum(), demand: self.sum() })
                    .collect();
                Cumulative { tasks, capacity: self.sum() }.into()
            }
            4 => Disjunctive { starts: self.sums(n), durations: self.sums(n), is_strict: flag }.into(),
            5 => {
                Inverse { sides: [self.sums(n.min(3)), self.sums(n.min(3))], firsts: [0, flag.into()] }.into()
            }
            6 => Lex { left: self.sums(n), right: self.sums(3), is_strict: flag }.into(),
            7 => Rectangles {
                starts: [self.sums(n), self.sums(n)],
                sizes: [self.sums(n), self.sums(n)],
                is_strict: flag,
            }
            .into(),
            8 => {
                let transitions = self
                    .numbers(30)
                    .into_iter()
                    .tuples()
                    .map(|(from, letter, to)| Transition { from, letter, to });
                let automaton =
                    Automaton { transitions: transitions.collect(), start: 0, accepting: self.numbers(2) };
                Regular { word: self.sums(n), automaton: automaton.into() }.into()
            }
            9 => {
                let arcs = iproduct!(0..n, 0..n)
                    .filter_map(|(from, to)| self.rng.random_ratio(2, 3).then(|| (from, to, self.lit())));
                Routes { nodes: n, arcs: arcs.collect() }.into()
            }
            10 => Table { tuple: self.sums(n), rows: (0..6).map(|_| self.numbers(n)).collect() }.into(),
            18 => BinPacking {
                bins: self.sums(n),
                weights: self.numbers(n),
                limits: self.sums(3),
                first: 0,
                is_exact: flag,
            }
            .into(),
            _ => {
                return Rule::Defined(Definition {
                    result: self.sum(),
                    function: self.function(kind, n, flag).into(),
                });
            }
        };
        Rule::Global(global.into())
    }

    fn function(&mut self, kind: usize, n: usize, flag: bool) -> Function {
        let subscripts = (0..=usize::from(flag))
            .map(|_| Subscript { index: self.int(), first: -1, last: 3 })
            .collect_vec();
        let cells = if flag { 25 } else { 5 };
        match kind {
            11 => Function::Absolute(self.sum().plus(-1, &self.sum()).unwrap().merged().unwrap()),
            12 => Function::Choice { test: self.lit(), then: self.sum(), otherwise: self.sum() },
            13 => Function::Division {
                dividend: self.int().plus(-2, &self.sum()).unwrap().merged().unwrap(),
                divisor: Sum::constant(-1).plus(2, &self.int()).unwrap(),
                rounding: if flag { Rounding::Euclidean } else { Rounding::TowardZero },
                is_remainder: self.rng.random(),
            },
            14 => Function::Element { subscripts, items: self.sums(cells) },
            15 => Function::Lookup { subscripts, items: self.numbers(cells).into() },
            16 => Function::Maximum(self.sums(n)),
            _ => Function::Product([self.int(), self.int()]),
        }
    }
}
