//! Decompositions against the meanings, by brute force.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::model::random::{self, whole_model};
use crate::model::{Builder, Constraint, Label, Model};
use crate::{Control, Options, Solver, built};

fn solved(model: Model) -> BTreeSet<Vec<i64>> {
    let (model, mut found) = (built::Model::of(model), BTreeSet::new());
    let options = Options::new().solver(Solver::Varisat).presolve(false);
    let listed = crate::for_each_solution(&model, &options, |answer| {
        found.insert(
            answer
                .solution()
                .unwrap()
                .arrays()
                .unwrap()
                .iter()
                .flat_map(|array| array.values.clone())
                .collect(),
        );
        ControlFlow::Continue(())
    });
    assert!(listed.unwrap().is_complete());
    found
}

#[test]
fn what_must_hold_is_decomposed_to_its_meaning() {
    for seed in random::seeds(300) {
        let model = whole_model(seed).without_objective();
        let expected: BTreeSet<_> = random::solutions(&model).into_keys().collect();
        let rules = random::rules_of(&model);
        assert!(
            solved(model.into_decomposed(&Control::new()).unwrap()) == expected,
            "seed {seed}: {rules:?}"
        );
    }
}

#[test]
fn a_global_constraint_as_a_condition_is_true_exactly_when_it_holds() {
    for seed in random::seeds(200) {
        let model = whole_model(seed).without_objective();
        let Some(rule) = random::rules_of(&model).pop() else { continue };
        let Constraint::Global(global) = rule.as_constraint() else { continue };
        let mut alone = model.without_constraints();
        let everything: BTreeSet<_> = random::solutions(&alone).into_keys().collect();
        alone.add(Label::named("rule"), rule.as_constraint()).unwrap();
        let holding: BTreeSet<_> = random::solutions(&alone).into_keys().collect();
        // The fewer of the two are listed.
        let keep = 2 * holding.len() < everything.len();
        let mut builder = Builder::new(model.variables.clone(), &Control::new());
        let condition = builder.global(global).unwrap();
        builder.require(Label::named("rule"), condition.signed(keep)).unwrap();
        assert_eq!(
            solved(builder.finish().unwrap()),
            if keep { holding } else { &everything - &holding },
            "seed {seed}"
        );
    }
}
