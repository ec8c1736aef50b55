//! Against brute force: no row, cut or reason removes a solution, and the search ends on the optimum.

use itertools::Itertools;
use lcg::{Bound, Signed};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::tree::Outcome;
use super::{BranchAndCut, Progress};
use crate::check::holds;
use crate::control::Control;
use crate::engine::TAKES;
use crate::model::global::{Circuit, Routes};
use crate::model::{
    Assignment, Atom, Claim, Constraint, Domain, Global, Indices, Int, Label, Lit, Model, Objective,
    Relation, Role, Sum, random,
};

/// An integer program whose relaxation is seldom whole, with coefficients of up to 2^50.
fn program(seed: u64) -> Model {
    let (mut random, mut model) = (Random::seed_from_u64(seed), Model::new());
    let (booleans, integers) = *[(11, 0), (7, 2), (3, 3), (4, 1)].choose(&mut random).unwrap();
    let (min, width) = (*[0, 0, -3, 9].choose(&mut random).unwrap(), [0, 99, 4, 6][integers as usize]);
    for (domain, count) in
        [(Domain::Boolean, booleans), (Domain::Integer { min, max: min + width }, integers)]
    {
        (0..count).for_each(|_| {
            _ = model.variables.declare("x", Role::Shown, domain, Indices::Grid(vec![])).unwrap()
        });
    }
    let operands = model.variables.shown().collect_vec();
    let planted = everything(&model).choose(&mut random).unwrap().clone();
    let terms = |random: &mut Random, count| {
        let largest: i64 = *[1, 3, 20, 1_000, 1 << 30, 1 << 50].choose(random).unwrap();
        let chosen = operands.sample(random, count).collect_vec();
        chosen.into_iter().map(|&operand| (random.random_range(-largest..=largest), operand)).collect_vec()
    };
    let lit = |random: &mut Random| Lit::positive(random.random_range(0..booleans)).signed(random.random());
    for _ in 0..random.random_range(2..9) {
        let count = random.random_range(2..=operands.len());
        let (terms, lits) = (&terms(&mut random, count), &[(); 2].map(|()| lit(&mut random)));
        let relation = *[Relation::AtMost, Relation::AtLeast].choose(&mut random).unwrap();
        let relation = if terms.iter().all(|term| term.0.abs() < 4) && random.random() {
            Relation::Exactly
        } else {
            relation
        };
        let (bound, when) = (planted.sum(terms) as i64, random.random_ratio(1, 4).then(|| lit(&mut random)));
        for constraint in [Constraint::Linear { terms, relation, bound, when }, Constraint::Clause(lits)] {
            holds(constraint, &planted).then(|| model.add(Label::named("row"), constraint).unwrap());
        }
    }
    let terms = terms(&mut random, operands.len());
    model.set_objective(Objective { maximize: random.random(), terms, constant: 7 }).unwrap();
    model
}

/// All assignments that meet the constraints.
fn everything(model: &Model) -> Vec<Assignment> {
    let booleans = (0..model.variables.booleans()).map(|_| 0..=1);
    let integers = (0..model.variables.integers()).map(|int| model.variables.bounds(Int(int).into()));
    let all =
        booleans.chain(integers.map(|(min, max)| min..=max)).multi_cartesian_product().map(|mut values| {
            let integers = values.split_off(model.variables.booleans() as usize);
            Assignment { booleans: values.into_iter().map(|value| value == 1).collect(), integers }
        });
    all.filter(|assignment| is_solution(model, assignment)).collect()
}

fn is_solution(model: &Model, assignment: &Assignment) -> bool {
    let mut all_hold = true;
    let mut check = |_: Label<'_>, constraint: Constraint<'_>| {
        all_hold = all_hold && holds(constraint, assignment);
        Ok(())
    };
    model.replay(&mut check).unwrap();
    all_hold
}

fn cost(model: &Model, assignment: &Assignment) -> i64 {
    model.objective().map_or(0, |goal| goal.sign() * (goal.constant + assignment.sum(&goal.terms) as i64))
}

/// The least cost, unless there is no relaxation.
fn optimise(model: &Model, seed: u64) -> Option<Option<i64>> {
    let (mut search, mut best) = (BranchAndCut::new(model, seed, &Control::new()).unwrap()?, None);
    loop {
        match search.step(1 + seed % 50 * 20) {
            Progress::Found(solution) => {
                let own = cost(model, &solution);
                assert!(is_solution(model, &solution) && best.is_none_or(|best| own < best), "seed {seed}");
                assert!(search.bound() <= own, "seed {seed}");
                search.improve_on(&solution, own);
                best = Some(own);
            }
            Progress::Exhausted => return Some(best),
            progress => assert!(matches!(progress, Progress::Paused), "seed {seed}"),
        }
    }
}

#[test]
fn no_cut_or_reason_removes_a_solution() {
    let (mut cuts, mut reasons) = (0, 0);
    for seed in random::seeds(150) {
        let (model, mut random) = (program(seed), Random::seed_from_u64(seed));
        let Some(mut search) = BranchAndCut::new(&model, seed, &Control::new()).unwrap() else { continue };
        let mut wanted =
            everything(&model).into_iter().sorted_by_key(|solution| cost(&model, solution)).collect_vec();
        let limit = cost(&model, &wanted[random.random_range(0..wanted.len().min(40))]);
        wanted.retain(|solution| cost(&model, solution) <= limit);
        search.improve_on(&wanted[0], limit + 1);
        let points = wanted.iter().map(|solution| search.values(solution)).collect_vec();
        let meets = |point: &[i64], bound: Bound| bound.of.sign() * point[bound.of.variable()] >= bound.least;
        let (solver, tree) = (&mut search.whole.lowering.solver, &mut search.whole.tree);

        // Each solution is found, and then ruled out, with the rows and the reasons checked on the way.
        let mut left = points;
        tree.spent[0].0 = 1;
        loop {
            let outcome = tree.step(solver, 1);
            let rows = &tree.relaxation(solver).program.rows;
            for (row, point) in rows.iter().cartesian_product(&left) {
                let sum: i128 =
                    row.terms.iter().map(|term| i128::from(term.1) * i128::from(point[term.0])).sum();
                assert!((row.lower.into()..=row.upper.into()).contains(&sum), "seed {seed}: {row:?}");
            }
            cuts += usize::from(rows.iter().any(|row| row.is_cut));
            if solver.trail().level() > 0 {
                let trail = solver.trail().clone();
                for (bound, reason) in tree.relaxation(solver).reasons(&trail) {
                    let is_met = |point: &&Vec<i64>| reason.iter().all(|&part| meets(point, part));
                    assert!(left.iter().filter(is_met).all(|point| meets(point, bound)), "seed {seed}");
                    reasons += 1;
                }
            }
            if outcome == Outcome::Found {
                let variables =
                    search.literals.iter().map(|meaning| meaning.0.of).chain(search.integers.iter().copied());
                let bounds = variables
                    .flat_map(|of: Signed| [of, -of])
                    .map(|of| solver.trail().bound(of))
                    .collect_vec();
                left.retain(|point| !bounds.iter().all(|&bound| meets(point, bound)));
                solver.clause(&bounds.into_iter().map(|bound| !bound).collect_vec());
            } else if outcome != Outcome::Paused {
                break;
            }
        }
        assert_eq!(left, [[0; 0]; 0], "seed {seed}");
    }
    assert!(cuts > 100 && reasons > 100, "{cuts} cuts and {reasons} reasons");
}

#[test]
fn the_optimum_is_that_of_brute_force() {
    let mut solved = 0;
    for seed in random::seeds(400) {
        let model = match seed % 4 {
            0 => program(seed),
            1 => random::model(seed, false),
            _ => random::whole_model(seed),
        };
        let sign = model.objective().map_or(1, Objective::sign);
        let least = random::solutions(&model).into_values().map(|value| sign * value.unwrap_or(0)).min();
        let found =
            optimise(model.decomposed(TAKES, &Control::new()).unwrap().as_ref().unwrap_or(&model), seed);
        assert!(found.is_none_or(|found| found == least), "seed {seed}: {found:?} for {least:?}");
        solved += usize::from(found.is_some());
    }
    assert!(solved > 100, "{solved}");
}

/// Towns in close pairs, so that the relaxation has subtours: on one tour, on one that may skip, and on routes.
#[test]
fn subtour_cuts_keep_the_shortest_tour() {
    const TOWNS: usize = 6;
    for seed in random::seeds(12) {
        let (mut random, mut model) = (Random::seed_from_u64(seed), Model::new());
        let successors = [(); TOWNS].map(|()| model.variables.fresh_integer(0, TOWNS as i64 - 1).unwrap());
        let (mut arcs, mut terms) = (Vec::new(), Vec::new());
        for (from, to) in (0..TOWNS).cartesian_product(0..TOWNS) {
            let lit = model.variables.fresh().unwrap();
            let atom = Atom { int: successors[from], claim: Claim::Equals(to as i64), lit };
            // A depot has any number of successors.
            if from > 0 || seed % 3 < 2 {
                model.add(Label::DEFINITION, Constraint::Atom(atom)).unwrap();
            }
            arcs.extend((from + to > 0).then(|| (from, to, Sum::of(lit))));
            let is_near = from != to && from / 2 == to / 2;
            terms.push((random.random_range(1..if is_near { 9 } else { 99 }), lit.into()));
        }
        let global: Global = match seed % 3 {
            2 => Routes { nodes: TOWNS, arcs }.into(),
            kind => {
                Circuit { successors: successors.map(Sum::of).to_vec(), first: 0, may_skip: kind == 1 }.into()
            }
        };
        model.add(Label::named("tour"), Constraint::Global(&global)).unwrap();
        model.set_objective(Objective { maximize: false, terms, constant: 0 }).unwrap();
        let choices = (0..TOWNS).map(|from| 0..if from == 0 && seed % 3 == 2 { 1 } else { TOWNS as i64 });
        let assignments =
            choices.multi_cartesian_product().filter(|next| next.iter().filter(|&&to| to > 0).all_unique());
        let assignments = assignments.map(|integers| {
            let is_taken = |(from, to): (usize, i64)| match (from, seed % 3) {
                (0, 2) => !integers.contains(&to),
                _ => integers[from] == to,
            };
            let booleans = (0..TOWNS).cartesian_product(0..TOWNS as i64).map(is_taken).collect();
            Assignment { booleans, integers }
        });
        let least =
            assignments.filter(|tour| is_solution(&model, tour)).map(|tour| cost(&model, &tour)).min();
        assert_eq!(optimise(&model, seed), Some(least), "seed {seed}");
    }
}
