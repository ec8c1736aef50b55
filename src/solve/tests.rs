//! Verdicts, counts and optima of random models against brute force, by every route.

use itertools::iproduct;

use super::*;
use crate::encode::{Encoding, IntEncoding};
use crate::model::random;

fn routes() -> Vec<Options> {
    let solvers = [Solver::Auto, Solver::Cadical, Solver::Varisat, Solver::Lcg, Solver::Microlp];
    let plain = iproduct!(solvers, [true, false])
        .map(|(solver, presolve)| Options::new().solver(solver).presolve(presolve));
    let encoded = IntEncoding::ALL[1..].iter().map(|&int| Options::new().encoding(Encoding::new().int(int)));
    plain.chain(encoded).chain([Options::new().threads(1), Options::new().seed(7)]).collect()
}

#[test]
fn every_route_agrees_with_brute_force() {
    let routes = routes();
    for seed in random::seeds(900) {
        let options = &routes[seed as usize % routes.len()];
        let is_ilp = matches!(options.method, Method::Ilp(_));
        let is_modest =
            is_ilp || matches!(options.method, Method::Lcg) || options.encoding != Encoding::new();
        let model = if (seed / routes.len() as u64).is_multiple_of(3) {
            random::whole_model(seed)
        } else {
            random::model(seed, is_modest)
        };
        let expected = random::solutions(&model);
        let sign = model.objective().map_or(1, |objective| objective.sign());
        let optimum = expected.values().min_by_key(|value| sign * value.unwrap_or(0)).copied();
        let model = crate::built::Model::of(model);
        let answer = solve(&model, options).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(!matches!(answer.outcome(), Outcome::Unknown(_)), "seed {seed}");
        assert_eq!(answer.solution().map(|best| best.objective()), optimum, "seed {seed}");
        let optimal = expected.values().filter(|&&value| Some(value) == optimum).count() as u128;
        if !is_ilp || optimal <= 8 {
            assert_eq!(count(&model, options).unwrap().exact(), Some(optimal), "seed {seed}");
        }
    }
}

#[test]
fn each_worker_gets_only_what_it_takes() {
    // Eleven squares of 3 by 3 do not fit in 11 by 11. The engine's form of that has loads, which a SAT solver's lacks.
    let source = "var x[1..11]: 0..8  var y[1..11]: 0..8  let side = list(i in 1..11) 3
        constraint apart: rectangles(x, y, side, side)";
    let instance =
        crate::Instance::new(crate::Program::parse("squares.qc", source).unwrap(), crate::Data::new())
            .unwrap();
    let options = Options::new().threads(8).time_limit(std::time::Duration::from_millis(300));
    assert!(solve(&instance, &options).unwrap().solution().is_none());
}
