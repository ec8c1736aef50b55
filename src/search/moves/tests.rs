use super::*;
use crate::check::check_model;
use crate::lang::{Data, Instance, Program};
use crate::model::random;

fn ground(source: &str) -> Model {
    let instance = Instance::new(Program::parse("test.qc", source).unwrap(), Data::new()).unwrap();
    instance.ground(false, &Control::new()).unwrap()
}

/// The objective of the last solution within `work`, or 0 if there is none to have. Each is checked.
fn best_of(search: &mut LocalSearch, model: &Model, mut work: u64, enough: Option<i64>) -> Option<i64> {
    let mut best = None;
    while work > 0 && !search.is_spent() && (best.is_none() || best != enough) {
        let (done, found) = search.run(work.min(500), &Control::new());
        work = work.saturating_sub(done.max(1));
        best = found.map(|found| check_model(model, found).unwrap().objective().unwrap_or(0)).or(best);
    }
    best
}

fn start(moves: Moves, model: &Model, seed: u64) -> Option<LocalSearch> {
    LocalSearch::new(moves, model, seed, &Control::new()).unwrap()
}

#[test]
fn all_that_is_found_is_a_solution_and_nearly_all_optima_are_found() {
    let (mut solvable, mut missed) = (0, Vec::new());
    for seed in random::seeds(300) {
        for model in [random::model(seed, seed % 2 == 0), random::whole_model(seed)] {
            let sign = model.objective().map_or(1, |objective| objective.sign());
            let optimum = random::solutions(&model)
                .into_values()
                .map(|value| value.unwrap_or(0))
                .min_by_key(|value| sign * value);
            let found = Moves::ALL.map(|moves| {
                let work = if moves == Moves::Violation && optimum.is_some() { 3000 } else { 100 };
                best_of(&mut start(moves, &model, seed)?, &model, work, optimum)
            });
            solvable += usize::from(optimum.is_some());
            missed.extend((found[3] != optimum).then_some(seed));
        }
    }
    assert!(20 * missed.len() <= solvable, "{missed:?} of {solvable}");
}

#[test]
fn it_fills_a_magic_square() {
    let model = ground(
        "var x[1..5, 1..5]: 1..25
        constraint distinct: all_different(r, c in 1..5) x[r, c]
        constraint sums: forall(i in 1..5) sum(j in 1..5) x[i, j] == 65 and sum(j in 1..5) x[j, i] == 65",
    );
    assert_eq!(
        best_of(&mut start(Moves::Violation, &model, 0).unwrap(), &model, 1_000_000, Some(0)),
        Some(0)
    );
}
