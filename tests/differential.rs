//! Brute force and every complete solver, with presolve and without, on seeded random problems.
//!
//! `QUEENC_CASES` sets the number of problems, or a range of seeds such as `5000..10000`.

mod common;
mod large_numbers;

use std::io;
use std::ops::ControlFlow;

use common::{brute_force, random_problem};
use itertools::Itertools;
use queenc::encode::Card;
use queenc::explanation::{Explanation, Part};
use queenc::{Amo, Encoding, Evidence, Options, Outcome, Problem, Solver, Square};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

/// Solvers that start afresh for each solution are asked to list no more than this many.
const FEW: usize = 6;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    std::env::var("QUEENC_CASES").map_or(0..usual, |cases| {
        let (first, end) = cases.split_once("..").unwrap_or(("0", &cases));
        first.parse().unwrap()..end.parse().unwrap()
    })
}

fn cases(usual: u64) -> impl Iterator<Item = (Rng, Problem)> {
    seeds(usual).map(|seed| {
        let mut rng = Rng::seed_from_u64(seed);
        let problem = random_problem(&mut rng, 10);
        let problem = if rng.random_ratio(1, 3) { problem.maximizing() } else { problem };
        (rng, problem)
    })
}

fn random_encoding(rng: &mut Rng) -> Encoding {
    let encoding = Encoding::new().amo(*Amo::ALL.choose(rng).unwrap()).card(*Card::ALL.choose(rng).unwrap());
    encoding.diagonal_amo(*Amo::ALL.choose(rng).unwrap()).group_size(rng.random_range(2..6))
}

#[track_caller]
fn assert_agrees(problem: &Problem, options: &Options, expected: &[Vec<Square>], most_listed: usize) {
    let case = format!("{problem:?}\n{options:?}");
    let answer = queenc::solve(problem, options).expect(&case);
    match answer.outcome() {
        Outcome::Infeasible => assert!(expected.is_empty(), "{case}"),
        Outcome::Solved(found) | Outcome::Optimal(found) => {
            assert!(expected.contains(&found.queens().collect()), "{case}");
            assert_eq!(
                found.objective(),
                problem.is_maximizing().then_some(expected[0].len() as i64),
                "{case}"
            );
        }
        other => panic!("{other:?} for {case}"),
    }
    if expected.len() <= most_listed {
        assert_eq!(
            queenc::count(problem, options).expect(&case).exact(),
            Some(expected.len() as u128),
            "{case}"
        );
    }
}

#[test]
fn embedded_solvers_agree_with_brute_force() {
    for (mut rng, problem) in cases(120) {
        let expected = brute_force(&problem);
        let complete = Solver::ALL.iter().filter(|&&solver| solver.is_complete() && solver.is_built_in());
        for (&solver, presolve) in complete.cartesian_product([true, false]) {
            let mut options = Options::new().solver(solver).presolve(presolve);
            if matches!(solver, Solver::Cadical | Solver::Varisat) {
                options = options.encoding(random_encoding(&mut rng));
            }
            if rng.random_ratio(1, 4) {
                options = options.seed(rng.random());
            }
            let most_listed = if matches!(solver, Solver::Microlp | Solver::Highs) { FEW } else { 800 };
            assert_agrees(&problem, &options, &expected, most_listed);
        }
    }
}

#[test]
#[ignore = "needs cadical, minisat, glpsol, cbc and clasp"]
fn outside_solvers_agree_with_brute_force() {
    let commands = [
        "cadical -q {cnf}",
        "minisat {cnf} {answer}",
        "glpsol --lp {lp} -w {answer}",
        "glpsol --freemps {mps} -o {answer}",
        "cbc {lp} solve solution {answer}",
        "cbc {mps} solve solution {answer}",
        "clasp {opb}",
    ];
    for ((mut rng, problem), command) in cases(350).zip(commands.iter().cycle()) {
        let options = Options::new()
            .outside_solver(command.parse().unwrap())
            .presolve(rng.random())
            .encoding(random_encoding(&mut rng));
        assert_agrees(&problem, &options, &brute_force(&problem), FEW);
    }
}

#[test]
fn listing_and_the_first_solution_agree_with_brute_force() {
    let solvers = [Solver::Auto, Solver::Cadical, Solver::Varisat, Solver::Microlp, Solver::Backtrack];
    for ((mut rng, problem), &solver) in cases(200).zip(solvers.iter().cycle()) {
        let expected = brute_force(&problem);
        let options = Options::new().solver(solver).presolve(rng.random_ratio(3, 4));
        let first = queenc::solve(&problem, &options.clone().lex_first(true)).unwrap();
        assert_eq!(
            first.solution().map(|first| first.queens().collect_vec()).as_ref(),
            expected.first(),
            "{problem:?} {solver}"
        );
        if expected.len() <= if solver == Solver::Microlp { FEW } else { 800 } {
            let mut listed = Vec::new();
            queenc::for_each_solution(&problem, &options, |answer| {
                listed.push(answer.solution().unwrap().queens().collect_vec());
                ControlFlow::Continue(())
            })
            .unwrap();
            listed.sort();
            assert_eq!(listed, expected, "{problem:?} {solver}");
        }
    }
}

#[test]
fn every_refutation_has_a_checked_proof() {
    for (mut rng, problem) in cases(400).filter(|(_, problem)| problem.n() <= 7) {
        let options = Options::new().presolve(rng.random()).encoding(random_encoding(&mut rng));
        let case = format!("{problem:?}\n{options:?}");
        let answer = queenc::solve_with_proof(&problem, &options, io::sink(), io::sink()).expect(&case);
        let expected = brute_force(&problem);
        assert_eq!(
            answer.solution().map(|found| found.queens().count()),
            expected.first().map(Vec::len),
            "{case}"
        );
        assert_eq!(
            answer.evidence() == Evidence::Proof,
            expected.is_empty() || problem.is_maximizing(),
            "{case}"
        );
    }
}

fn parts_of(problem: &Problem) -> Vec<Part> {
    let pins = problem.pins().iter().copied().map(Part::Pin);
    let blocked = problem.blocked().iter().copied().map(Part::Blocked);
    pins.chain(blocked).chain(problem.excluded_diagonals().iter().copied().map(Part::Diagonal)).collect()
}

fn is_solvable<'p>(like: &Problem, parts: impl IntoIterator<Item = &'p Part>) -> bool {
    let mut problem = Problem::new(like.n()).unwrap();
    for part in parts {
        problem = match *part {
            Part::Pin(square) => problem.with_pins([square]),
            Part::Blocked(square) => problem.with_blocked([square]),
            Part::Diagonal(diagonal) => problem.with_excluded_diagonals([diagonal]),
            _ => unreachable!("a board has no other parts"),
        }
        .unwrap();
    }
    !brute_force(&if like.is_maximizing() { problem.maximizing() } else { problem }).is_empty()
}

#[test]
fn explanations_agree_with_brute_force() {
    let solvers = [Solver::Auto, Solver::Cadical, Solver::Varisat];
    for ((_, problem), &solver) in
        cases(250).filter(|(_, problem)| problem.n() <= 8).zip(solvers.iter().cycle())
    {
        let expected = brute_force(&problem);
        match queenc::explain(&problem, &Options::new().solver(solver)).unwrap() {
            Explanation::Solvable(freedom) => {
                let holding =
                    |square: &Square| expected.iter().filter(|queens| queens.contains(square)).count();
                let (always, sometimes) = expected
                    .concat()
                    .into_iter()
                    .sorted()
                    .dedup()
                    .partition(|square| holding(square) == expected.len());
                assert_eq!(freedom.is_unique, Some(expected.len() == 1), "{problem:?}");
                assert_eq!(
                    (freedom.always, freedom.sometimes),
                    (Some(always), Some(sometimes)),
                    "{problem:?}"
                );
            }
            Explanation::Conflict(conflict) => {
                assert!(
                    expected.is_empty() && conflict.is_minimal && !is_solvable(&problem, &conflict.parts),
                    "{problem:?}"
                );
                for spared in &conflict.parts {
                    assert!(
                        is_solvable(&problem, conflict.parts.iter().filter(|part| *part != spared)),
                        "{problem:?}"
                    );
                }
                let all = parts_of(&problem);
                let mends =
                    |lifted: &[Part]| is_solvable(&problem, all.iter().filter(|part| !lifted.contains(part)));
                let pins = &all[..problem.pins().len()];
                let liftable = if mends(pins) { pins } else { &all };
                assert_eq!(conflict.repair.is_some(), mends(&all), "{problem:?}");
                if let Some(repair) = conflict.repair {
                    assert!(
                        mends(&repair.lifted) && repair.lifted.iter().all(|part| liftable.contains(part)),
                        "{problem:?}"
                    );
                    assert!(
                        !liftable
                            .iter()
                            .cloned()
                            .combinations(repair.lifted.len() - 1)
                            .any(|fewer| mends(&fewer)),
                        "{problem:?}"
                    );
                }
            }
            other => panic!("{other:?} for {problem:?}"),
        }
    }
}
