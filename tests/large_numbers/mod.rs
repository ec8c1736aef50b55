//! Solvers that work in floating point, against exact arithmetic, on numbers either side of their limits.

use itertools::Itertools;
use queenc::{ErrorKind, Expr, Model, Options, Outcome, Solver};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Rng, seeds};

/// A few integers to maximise over. All but the first have so few values that they can be tried.
#[derive(Debug)]
struct Case {
    ranges: Vec<(i64, i64)>,
    /// Coefficients, and the least and the most that their sum may be.
    rows: Vec<(Vec<i64>, Option<i64>, Option<i64>)>,
    objective: Vec<i64>,
}

fn dot(coefficients: &[i64], values: &[i64]) -> i64 {
    coefficients.iter().zip(values).map(|(coefficient, value)| coefficient * value).sum()
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let [far, wide, heavy, dear] = [9, 9, 5, 5].map(|most| 10i64.pow(rng.random_range(0..=most)));
        let mut ranges = vec![(0, wide)];
        for _ in 0..rng.random_range(2..=5) {
            let min = *[0, 0, far - 3, -far].choose(rng).unwrap();
            ranges.push((min, min + rng.random_range(1..=3)));
        }
        let point = ranges.iter().map(|&(min, max)| rng.random_range(min..=max)).collect_vec();
        // Small coefficients beside large ones that nearly cancel are what floating point finds hard.
        let coefficients = |rng: &mut Rng, most: i64| {
            let mut one = || {
                let sizes =
                    [0, rng.random_range(1..10), rng.random_range(1..=most), most - rng.random_range(0..4)];
                sizes.choose(rng).unwrap() * [-1, 1].choose(rng).unwrap()
            };
            point.iter().map(|_| one()).collect_vec()
        };
        let rows = (0..rng.random_range(1..=3)).map(|_| {
            let row = coefficients(rng, heavy);
            let bound = Some(dot(&row, &point) + rng.random_range(-1..=1));
            let (least, most) = *[(bound, None), (None, bound), (bound, None), (None, bound), (bound, bound)]
                .choose(rng)
                .unwrap();
            (row, least, most)
        });
        Self { rows: rows.collect(), objective: coefficients(rng, dear), ranges }
    }

    fn model(&self) -> queenc::Result<Model> {
        let mut model = Model::new();
        let declare = |(number, &(min, max))| model.integer(&format!("x{number}"), min..=max);
        let variables: Vec<_> = self.ranges.iter().enumerate().map(declare).try_collect()?;
        let sum =
            |coefficients: &[i64]| coefficients.iter().zip(&variables).map(|(&a, x)| a * x).sum::<Expr>();
        for (row, least, most) in &self.rows {
            let condition = match (*least, *most) {
                (Some(bound), None) => sum(row).at_least(bound),
                (None, Some(bound)) => sum(row).at_most(bound),
                _ => sum(row).equals(least.unwrap()),
            };
            model.require("row", condition)?;
        }
        model.maximize_expr(sum(&self.objective))?;
        Ok(model)
    }

    /// For each choice of the other variables, the rows leave the first an interval.
    fn optimum(&self) -> Option<i64> {
        let best_with = |others: Vec<i64>| {
            let (mut min, mut max) = self.ranges[0];
            for (row, least, most) in &self.rows {
                let rest = dot(&row[1..], &others);
                let at_most =
                    [most.map(|most| (row[0], most - rest)), least.map(|least| (-row[0], rest - least))];
                for (coefficient, room) in at_most.into_iter().flatten() {
                    match coefficient {
                        1.. => max = max.min(room.div_euclid(coefficient)),
                        0 if room < 0 => return None,
                        0 => {}
                        _ => min = min.max(-room.div_euclid(-coefficient)),
                    }
                }
            }
            let first = if self.objective[0] > 0 { max } else { min };
            (min <= max).then(|| self.objective[0] * first + dot(&self.objective[1..], &others))
        };
        self.ranges[1..]
            .iter()
            .map(|&(min, max)| min..=max)
            .multi_cartesian_product()
            .filter_map(best_with)
            .max()
    }
}

/// An error of one of the kinds in `excuses` is no verdict.
fn assert_right_or_refused(options: &Options, excuses: &[ErrorKind], usual: u64) {
    let mut verdicts = 0;
    for seed in seeds(usual) {
        let case = Case::random(&mut Rng::seed_from_u64(seed));
        let answer = match queenc::solve(&case.model().unwrap(), options) {
            Err(error) if excuses.contains(&error.kind()) => continue,
            answer => answer.unwrap_or_else(|error| panic!("{error} for seed {seed}: {case:?}")),
        };
        if !matches!(answer.outcome(), Outcome::Unknown(_)) {
            let objective = answer.solution().and_then(|best| best.objective());
            assert_eq!(objective, case.optimum(), "seed {seed}: {case:?}");
            verdicts += 1;
        }
    }
    assert!(verdicts >= seeds(usual).count() / 5, "only {verdicts} verdicts");
}

#[test]
fn embedded_solvers_are_right_or_refuse() {
    for solver in [Solver::Microlp, Solver::Highs].into_iter().filter(|solver| solver.is_built_in()) {
        assert_right_or_refused(&Options::new().solver(solver), &[ErrorKind::TooLarge], 2000);
    }
}

#[test]
fn microlp_is_not_asked_for_an_optimum_that_it_would_miss_by_one() {
    for (wide, cost) in [(10_000, 100_000), (999_999_960, 1), (998_999_960, 1)] {
        let case = Case {
            ranges: vec![(0, wide), (0, 3), (0, 3), (0, 3)],
            rows: vec![(vec![0, 5, 5, 8], None, Some(8))],
            objective: vec![cost, 2, 5, 4],
        };
        match queenc::solve(&case.model().unwrap(), &Options::new().solver(Solver::Microlp)) {
            Ok(answer) => assert_eq!(answer.solution().unwrap().objective(), Some(wide * cost + 5)),
            Err(error) => {
                assert!(error.kind() == ErrorKind::TooLarge && wide * cost > 999_000_000, "{error}")
            }
        }
    }
}

#[test]
#[ignore = "needs glpsol"]
fn rounded_printouts_and_gaps_give_no_wrong_optimum() {
    for command in ["glpsol --lp {lp} -w {answer}", "glpsol --lp {lp} -o {answer}"] {
        // GLPK's tolerance lets it break a row that reaches 10⁷, which the checker catches.
        let excuses = [ErrorKind::TooLarge, ErrorKind::Solver];
        assert_right_or_refused(&Options::new().outside_solver(command.parse().unwrap()), &excuses, 150);
    }
}
