use rand::RngExt;

use super::{assert_solutions, seeded};
use crate::model::{Lit, Model, Relation};
use crate::search::backtrack::Backtrack;

const VARIABLES: u32 = 8;

type Sum = (Vec<(i64, Lit)>, Relation, i64);

fn model_of(sums: &[Sum]) -> Model {
    let mut model = Model::new();
    model.booleans("x", VARIABLES).unwrap();
    for (terms, relation, bound) in sums {
        model.linear("sum", terms.iter().copied(), *relation, *bound).unwrap();
    }
    model
}

fn by_truth_table(sums: &[Sum]) -> Vec<Vec<u32>> {
    let satisfies = |values: &u32| {
        let is_true = |lit: Lit| (values >> lit.index() & 1 == 1) == lit.is_positive();
        sums.iter().all(|(terms, relation, bound)| {
            relation.holds(terms.iter().filter(|term| is_true(term.1)).map(|term| term.0).sum(), *bound)
        })
    };
    let true_variables =
        |values: u32| (0..VARIABLES).filter(|variable| values >> variable & 1 == 1).collect();
    let mut solutions: Vec<_> = (0..1 << VARIABLES).filter(satisfies).map(true_variables).collect();
    solutions.sort();
    solutions
}

#[test]
fn whatever_is_accepted_agrees_with_its_truth_table() {
    let random = &mut seeded(0);
    let mut accepted = 0;
    for _ in 0..400 {
        let mut sums = Vec::new();
        for _ in 0..random.random_range(0..4) {
            let mut terms = Vec::new();
            for _ in 0..random.random_range(0..5) {
                let lit = Lit::positive(random.random_range(0..VARIABLES)).signed(random.random_ratio(5, 6));
                terms.push(([1, 1, 1, 1, 2, 0, -1][random.random_range(0..7)], lit));
            }
            let relation =
                [Relation::AtMost, Relation::AtLeast, Relation::Exactly][random.random_range(0..3)];
            sums.push((terms, relation, [1, 1, 1, 0, 2, -1][random.random_range(0..6)]));
        }
        if let Ok(search) = Backtrack::for_model(&model_of(&sums)) {
            accepted += 1;
            assert_solutions(&search, &by_truth_table(&sums));
        }
    }
    assert!(accepted > 200, "{accepted}");
}

#[test]
fn clauses_that_are_at_most_one_constraints_fit() {
    let mut model = Model::new();
    let x = model.booleans("x", 5).unwrap();
    model.clause("on", &[x[0]]).unwrap();
    model.clause("off", &[!x[1]]).unwrap();
    model.clause("apart", &[!x[2], !x[3]]).unwrap();
    model.at_least("most off", &[!x[0], !x[1], !x[4]], 2).unwrap();
    assert_solutions(&Backtrack::for_model(&model).unwrap(), &[vec![0], vec![0, 2], vec![0, 3]]);
}

#[test]
fn a_model_without_variables_has_one_solution() {
    assert_solutions(&Backtrack::for_model(&Model::new()).unwrap(), &[vec![]]);
}

#[test]
fn a_misfit_is_named() {
    let mut model = Model::new();
    let x = model.booleans("x", 3).unwrap();
    model.at_most("fine", &x, 1).unwrap();
    model.at_most("two of three", &x, 2).unwrap();
    assert!(Backtrack::for_model(&model).unwrap_err().to_string().contains("`two of three`"));

    let mut model = Model::new();
    model.integer("k", 0..=3).unwrap();
    assert!(Backtrack::for_model(&model).unwrap_err().to_string().contains("integers"));
}
