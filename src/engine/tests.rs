//! Random models, against brute force.

use itertools::Itertools;
use lcg::Verdict;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Focus, Lowering, Optimizer, TAKES};
use crate::control::Control;
use crate::model::{Constraint, Label, Model, Objective, Relation, random};

#[test]
fn the_solver_has_the_solutions_of_the_model() {
    for seed in random::seeds(400) {
        let model = if seed % 4 == 0 { random::model(seed, false) } else { random::whole_model(seed) };
        let taken = model.decomposed(TAKES, &Control::new()).unwrap();
        let mut lowering = Lowering::new(taken.as_ref().unwrap_or(&model), &Control::new()).unwrap();
        let shown = model.variables.shown().map(|operand| lowering.signed(operand)).collect_vec();
        let mut found = random::Solutions::new();
        while lowering.solver.solve(&[], u64::MAX) == Verdict::Satisfiable {
            random::record(&mut found, &model, &lowering.decode());
            let sides = shown.iter().flat_map(|&of| [of, -of]);
            lowering.solver.clause(&sides.map(|of| !lowering.solver.trail().bound(of)).collect_vec());
        }
        assert!(
            found.keys().eq(random::solutions(&model).keys()),
            "seed {seed}: {:?}",
            random::rules_of(&model)
        );
    }
}

#[test]
fn bounds_and_solutions_meet_at_the_optimum() {
    for seed in random::seeds(150) {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let ints = (0..7).map(|number| model.integer(&format!("x{number}"), 0..=3).unwrap()).collect_vec();
        let mut sum =
            |most: i64| ints.iter().map(|&int| (random.random_range(-1..=most), int.into())).collect_vec();
        for bound in [4, 6, 7, 9] {
            let cover = Constraint::Linear { terms: &sum(2), relation: Relation::AtLeast, bound, when: None };
            model.add(Label::named("cover"), cover).unwrap();
        }
        model
            .set_objective(Objective {
                maximize: false,
                terms: sum(10i64.pow(seed as u32 % 12)),
                constant: 5,
            })
            .unwrap();
        let optimum = random::solutions(&model).into_values().flatten().min();
        for focus in [Focus::Both, Focus::Solutions] {
            let (mut optimizer, mut best) =
                (Optimizer::new(&model, focus, seed, &Control::new()).unwrap(), None);
            while optimizer.bound() < i64::MAX {
                assert!(best == optimum || Some(optimizer.bound()) <= optimum, "seed {seed}");
                let found = optimizer.step(1).unwrap();
                best = found.map(|found| 5 + found.sum(&model.objective().unwrap().terms) as i64).or(best);
            }
            assert_eq!(best, optimum, "seed {seed}");
        }
    }
}
