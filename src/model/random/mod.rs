//! Small random models with every kind of constraint, and their solutions by brute force.

mod whole;

pub(crate) use whole::whole_model;

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::check::holds;

const RELATIONS: [Relation; 3] = [Relation::AtMost, Relation::AtLeast, Relation::Exactly];

/// The values of the shown variables in each solution, with its best objective.
pub(crate) type Solutions = BTreeMap<Vec<i64>, Option<i64>>;

/// The seeds that `QUEENC_CASES` names, as a number or a range, or else the first `usual`.
pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(cases) = std::env::var("QUEENC_CASES") else { return 0..usual };
    let (first, end) = cases.split_once("..").unwrap_or(("0", &cases));
    first.parse().unwrap()..end.parse().unwrap()
}

struct Draft {
    rng: Xoshiro256PlusPlus,
    model: Model,
    lits: Vec<Lit>,
    ints: Vec<Int>,
    /// Most constraints are made to hold on this, or few models would have a solution.
    planted: Assignment,
    scale: i64,
}

/// Every internal Boolean of it is an atom. With `is_modest` its numbers suit floating point.
pub(crate) fn model(seed: u64, is_modest: bool) -> Model {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let scale = *[1, 1, 2, 3, 9, if is_modest { 20 } else { 1 << 30 }].choose(&mut rng).unwrap();
    let (lits, ints, planted) = Default::default();
    let mut draft = Draft { rng, model: Model::new(), lits, ints, planted, scale };
    draft.declare(is_modest);
    for _ in 0..draft.rng.random_range(1..8) {
        let may_break = draft.rng.random_ratio(1, 8);
        let rules = (0..20).map(|_| draft.rules()).collect_vec();
        let suits = |rules: &&Vec<Rule>| {
            may_break || rules.iter().all(|rule| holds(rule.as_constraint(), &draft.planted))
        };
        for rule in rules.iter().find(suits).into_iter().flatten() {
            draft.model.add(Label::named("rule"), rule.as_constraint()).unwrap();
        }
    }
    if draft.rng.random() {
        let objective = Objective { maximize: draft.rng.random(), terms: draft.terms(7), constant: 5 };
        draft.model.set_objective(objective).unwrap();
    }
    draft.model
}

impl Draft {
    fn declare(&mut self, is_modest: bool) {
        let role =
            |rng: &mut Xoshiro256PlusPlus| if rng.random_ratio(1, 5) { Role::Helper } else { Role::Shown };
        for number in 0..self.rng.random_range(1..=5) {
            self.model
                .variables
                .declare("b", role(&mut self.rng), Domain::Boolean, Indices::Grid(vec![]))
                .unwrap();
            self.lits.push(Lit::positive(number));
            self.planted.booleans.push(self.rng.random());
        }
        if self.rng.random_ratio(1, 6) {
            return self.declare_circuit();
        }
        for _ in 0..self.rng.random_range(0..=4) {
            let min = *[0, 0, 0, 1, 1, -2, 5, -40].choose(&mut self.rng).unwrap();
            // A wide range with few values takes the encodings for large integers, and is quick to enumerate.
            let width = *[0, 1, 2, 3, 3, 4, 4, 6, 90, if is_modest { 700 } else { 1 << 20 }]
                .choose(&mut self.rng)
                .unwrap();
            let is_sparse = width > 6 || self.rng.random_ratio(1, 5);
            let picked =
                (0..2).map(|_| min + self.rng.random_range(0..=width)).flat_map(|value| [value, value + 1]);
            let values = IntSet::range(min, min + width);
            let values = if is_sparse { values.intersection(&picked.collect()) } else { values };
            let int = self.integer(
                role,
                min,
                min + width,
                *values.iter().collect_vec().choose(&mut self.rng.clone()).unwrap(),
            );
            if is_sparse {
                self.model.add(Label::DEFINITION, Constraint::Within(int, &values)).unwrap();
            }
            let every = self.rng.random_ratio(1, 3);
            for value in values.iter().chain([min + width + 1]) {
                for claim in [Claim::Equals(value), Claim::AtLeast(value)] {
                    if every && matches!(claim, Claim::Equals(_)) || self.rng.random_ratio(1, 6) {
                        self.atom(int, claim);
                    }
                }
            }
        }
    }

    fn declare_circuit(&mut self) {
        let mut tour = (0..4).collect_vec();
        tour.shuffle(&mut self.rng);
        let mut edges = Vec::new();
        for from in 0..4 {
            let next = tour[(tour.iter().position(|&node| node == from).unwrap() + 1) % 4];
            let int = self.integer(|_| Role::Shown, 0, 3, next);
            let may_skip = self.rng.random_ratio(3, 4);
            let values: IntSet = (0..4).filter(|&to| may_skip || to != from).collect();
            self.model.add(Label::DEFINITION, Constraint::Within(int, &values)).unwrap();
            for to in values.iter() {
                edges.push(Edge { from: from as u32, to: to as u32, lit: self.atom(int, Claim::Equals(to)) });
            }
        }
        let shifted = self.ints.iter().map(|&int| (int, 0)).collect_vec();
        for constraint in [Constraint::AllDifferent(&shifted), Constraint::OneCycle(&edges)] {
            self.model.add(Label::named("tour"), constraint).unwrap();
        }
    }

    fn integer(
        &mut self,
        role: fn(&mut Xoshiro256PlusPlus) -> Role,
        min: i64,
        max: i64,
        planted: i64,
    ) -> Int {
        let domain = Domain::Integer { min, max };
        let int = Int(self
            .model
            .variables
            .declare("x", role(&mut self.rng), domain, Indices::Grid(vec![]))
            .unwrap());
        self.ints.push(int);
        self.planted.integers.push(planted);
        int
    }

    fn atom(&mut self, int: Int, claim: Claim) -> Lit {
        let lit = self.model.variables.fresh().unwrap();
        self.model.add(Label::DEFINITION, Constraint::Atom(Atom { int, claim, lit })).unwrap();
        self.planted.booleans.push(claim.holds(self.planted.value(int.into())));
        self.lits.push(lit);
        lit
    }

    fn lit(&mut self) -> Lit {
        self.lits.choose(&mut self.rng).unwrap().signed(self.rng.random_ratio(2, 3))
    }

    fn lits(&mut self, most: usize) -> Vec<Lit> {
        (0..self.rng.random_range(1..=most)).map(|_| self.lit()).collect()
    }

    fn terms(&mut self, most: usize) -> Vec<Term> {
        let share = self.rng.random_range(0..=3);
        let term = |draft: &mut Self| {
            let int = draft.ints.choose(&mut draft.rng).copied().filter(|_| draft.rng.random_ratio(share, 3));
            let size = draft.rng.random_range(1..=draft.scale);
            (
                if draft.rng.random() { size } else { -size },
                int.map_or_else(|| draft.lit().into(), Operand::Int),
            )
        };
        (0..self.rng.random_range(1..=most)).map(|_| term(self)).collect()
    }

    fn rules(&mut self) -> Vec<Rule> {
        let relation = *RELATIONS.choose(&mut self.rng).unwrap();
        let when = self.rng.random_ratio(1, 3).then(|| self.lit());
        let most = if self.rng.random() { 3 } else { 7 };
        let terms = self.terms(most);
        let bound = self.planted.sum(&terms) as i64
            + self.rng.random_range(-1..=1) * self.rng.random_range(0..=self.scale);
        let mut ints = self.ints.clone();
        ints.shuffle(&mut self.rng);
        let pairs = |lits: Vec<Lit>| {
            lits.into_iter().array_combinations().map(|[a, b]| Rule::Clause(vec![!a, !b])).collect()
        };
        match (self.rng.random_range(0..14), &ints[..]) {
            (0, _) => vec![Rule::Clause(self.lits(3))],
            (1, _) => vec![Rule::Count { lits: self.lits(6), relation, bound: self.rng.random_range(1..=3) }],
            (2, _) => {
                vec![Rule::Count { lits: self.lits(5).into_iter().unique().collect(), relation, bound: 1 }]
            }
            (3, _) => pairs(self.lits(4)),
            (4, _) => {
                let (a, b) = (self.lit(), self.lit());
                vec![Rule::Clause(vec![a, !b]), Rule::Clause(vec![!a, b])]
            }
            (5 | 6, _) => vec![Rule::Differs { terms, value: bound, when }],
            (7, [_, _, ..]) => vec![Rule::AllDifferent(
                ints.iter().map(|&int| (int, self.rng.random_range(-1..=1))).collect(),
            )],
            (8, _) => ints
                .iter()
                .array_combinations()
                .map(|[&a, &b]| Rule::AllDifferent(vec![(a, 0), (b, 0)]))
                .collect(),
            (9, &[a, b, ..]) => {
                let terms = vec![(1, a.into()), (*[-1, -1, 1, 2].choose(&mut self.rng).unwrap(), b.into())];
                vec![Rule::Linear {
                    bound: self.planted.sum(&terms) as i64,
                    terms,
                    relation: Relation::Exactly,
                    when,
                }]
            }
            _ => vec![Rule::Linear { terms, relation, bound, when }],
        }
    }
}

pub(crate) fn rules_of(model: &Model) -> Vec<Rule> {
    let mut rules = Vec::new();
    let replayed = model.replay(&mut |_, constraint| {
        rules.push(Rule::from(constraint));
        Ok(())
    });
    replayed.map(|()| rules).unwrap()
}

pub(crate) fn solutions(model: &Model) -> Solutions {
    let rules = rules_of(model);
    let declared = model
        .variables
        .blocks()
        .filter(|block| block.role != Role::Internal)
        .flat_map(|block| block.operands());
    let declared = declared.collect_vec();
    let values_of = |&operand: &Operand| {
        let narrowed = rules.iter().find_map(|rule| match rule {
            Rule::Within(int, values) if operand == (*int).into() => Some(values.iter().collect_vec()),
            _ => None,
        });
        let (min, max) = model.variables.bounds(operand);
        narrowed.unwrap_or_else(|| (min..=max).collect())
    };
    let (booleans, integers) = (model.variables.booleans() as usize, model.variables.integers() as usize);
    let mut assignment = Assignment { booleans: vec![false; booleans], integers: vec![0; integers] };
    let mut found = Solutions::new();
    for values in declared.iter().map(values_of).multi_cartesian_product() {
        for (&operand, value) in declared.iter().zip(values) {
            match operand {
                Operand::Lit(lit) => assignment.booleans[lit.index()] = value == 1,
                Operand::Int(int) => assignment.integers[int.0 as usize] = value,
            }
        }
        for rule in &rules {
            if let Rule::Atom(atom) = rule {
                assignment.booleans[atom.lit.index()] = atom.claim.holds(assignment.value(atom.int.into()));
            }
        }
        if rules.iter().all(|rule| holds(rule.as_constraint(), &assignment)) {
            record(&mut found, model, &assignment);
        }
    }
    found
}

pub(crate) fn record(solutions: &mut Solutions, model: &Model, assignment: &Assignment) {
    let value = model.objective().map(|goal| goal.constant + assignment.sum(&goal.terms) as i64);
    let best = solutions
        .entry(model.variables.shown().map(|operand| assignment.value(operand)).collect())
        .or_insert(value);
    *best =
        if model.objective().is_some_and(|goal| goal.maximize) { value.max(*best) } else { value.min(*best) };
}
