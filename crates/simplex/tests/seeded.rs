//! Seeded programs, changed and solved again, against microlp.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use queenc_simplex::{Column, Simplex, Status};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

struct Row {
    terms: Vec<(usize, f64)>,
    lower: f64,
    upper: f64,
}

struct Case {
    columns: Vec<Column>,
    rows: Vec<Row>,
    /// Most rows are made to hold here, so that many programs are feasible.
    point: Vec<f64>,
    /// With coefficients of at most 1, nearly every basis is degenerate.
    largest: i32,
    simplex: Simplex,
    random: Random,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = Random::seed_from_u64(seed);
        let largest = [1, 1, 9, 300][random.random_range(0..4)];
        let count = random.random_range(1..if seed.is_multiple_of(10) { 150 } else { 25 });
        let (mut columns, mut point) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let (lower, width) =
                (random.random_range(-2..=1), [0, 1, 1, 1, 5, 200][random.random_range(0..6)]);
            let cost = random.random_range(-largest..=largest).into();
            columns.push(Column { cost, lower: lower.into(), upper: (lower + width).into() });
            point.push(random.random_range(lower..=lower + width).into());
        }
        let mut case =
            Self { simplex: Simplex::new(&columns), columns, rows: Vec::new(), point, largest, random };
        (0..case.random.random_range(0..2 * count)).for_each(|_| case.add_row());
        case
    }

    fn add_row(&mut self) {
        let (random, length) = (&mut self.random, self.columns.len());
        let count = random.random_range(1..=length.min(12));
        let terms: Vec<(usize, f64)> = rand::seq::index::sample(random, length, count)
            .into_iter()
            .map(|column| (column, (random.random_range(1..=self.largest) * [1, 1, -1][column % 3]).into()))
            .collect();
        let sum: f64 = terms.iter().map(|&(column, value)| value * self.point[column]).sum();
        let [lower, upper] =
            [-1.0, 1.0].map(|sign| sum + sign * [0.0, 1.0, 7.0, 1e6][random.random_range(0..4)]);
        self.simplex.add_row(terms.iter().copied(), lower, upper);
        self.rows.push(Row { terms, lower, upper });
    }

    fn change(&mut self) {
        match self.random.random_range(0..4) {
            0 => (0..3).for_each(|_| self.add_row()),
            1 => {
                let keep = |row| self.simplex.is_tight(row) || self.random.random_bool(0.7);
                let keep: Vec<_> = (0..self.rows.len()).map(keep).collect();
                self.simplex.retain_rows(&keep);
                let mut flags = keep.into_iter();
                self.rows.retain(|_| flags.next().unwrap());
            }
            _ => {
                let column = self.random.random_range(0..self.columns.len());
                let lower = self.point[column] + f64::from(self.random.random_range(-3..=1));
                let upper = lower + f64::from(self.random.random_range(0..=5));
                self.columns[column] = Column { lower, upper, ..self.columns[column] };
                self.simplex.set_bounds(column, lower, upper);
            }
        }
    }

    fn optimum(&self) -> Option<f64> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let variables: Vec<_> =
            self.columns.iter().map(|c| problem.add_var(c.cost, (c.lower, c.upper))).collect();
        for Row { terms, lower, upper } in &self.rows {
            let terms: Vec<_> = terms.iter().map(|&(column, value)| (variables[column], value)).collect();
            problem.add_constraint(&terms[..], ComparisonOp::Ge, *lower);
            problem.add_constraint(&terms[..], ComparisonOp::Le, *upper);
        }
        match problem.solve() {
            Err(microlp::Error::Infeasible) => None,
            result => Some(result.unwrap().into_solution().unwrap().objective()),
        }
    }

    /// The lower bound that multiples of the rows give on `weight` times the cost.
    fn bound(&self, weight: f64, multipliers: &[(usize, f64)]) -> f64 {
        let mut reduced: Vec<_> = self.columns.iter().map(|column| weight * column.cost).collect();
        let mut bound = 0.0;
        for &(row, multiplier) in multipliers {
            let Row { terms, lower, upper } = &self.rows[row];
            terms.iter().for_each(|&(column, value)| reduced[column] -= multiplier * value);
            bound += (multiplier * lower).min(multiplier * upper);
        }
        bound + reduced.iter().zip(&self.columns).map(|(d, c)| (d * c.lower).min(d * c.upper)).sum::<f64>()
    }

    fn dual_bound(&mut self) -> f64 {
        let duals: Vec<_> = self.simplex.duals().collect();
        self.bound(1.0, &duals)
    }

    fn finish(&mut self, cutoff: f64) -> Status {
        let budget = self.random.random_range(0..50);
        let mut statuses = (0..10_000).map(|_| self.simplex.solve(cutoff, budget));
        statuses.find(|&status| status != Status::Unfinished).expect("it does not cycle")
    }
}

fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-4 * (1.0 + b.abs())
}

#[test]
fn every_answer_agrees_with_microlp_and_comes_with_its_proof() {
    let mut counts = [0, 0];
    for seed in 0..300 {
        let mut case = Case::new(seed);
        for _ in 0..8 {
            let (status, optimum) = (case.finish(f64::INFINITY), case.optimum());
            counts[usize::from(optimum.is_some())] += 1;
            assert_eq!(status, optimum.map_or(Status::Infeasible, |_| Status::Optimal), "seed {seed}");
            if let Some(optimum) = optimum {
                assert!(is_near(case.simplex.objective(), optimum), "seed {seed}");
                assert!(is_near(case.dual_bound(), optimum), "seed {seed}");
                for Row { terms, lower, upper } in &case.rows {
                    let sum: f64 =
                        terms.iter().map(|&(column, value)| value * case.simplex.value(column)).sum();
                    assert!(is_near(sum, sum.clamp(*lower, *upper)), "seed {seed}");
                }
            } else {
                assert!(case.bound(0.0, &case.simplex.ray().collect::<Vec<_>>()) > 0.0, "seed {seed}");
            }
            case.change();
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn a_cutoff_is_proved_and_a_restored_basis_needs_no_pivot() {
    for seed in 300..400 {
        let mut case = Case::new(seed);
        let (start, optimum) = (case.simplex.basis(), case.optimum().unwrap());
        assert_eq!(case.finish(optimum + 1.0), Status::Optimal);
        let optimal = case.simplex.basis();
        case.simplex.restore(&start);
        assert_eq!(case.finish(optimum - 1.0), Status::Cutoff);
        assert!(case.dual_bound() > optimum - 1.001, "seed {seed}");
        let pivots = case.simplex.iterations();
        case.simplex.restore(&optimal);
        assert_eq!((case.finish(f64::INFINITY), case.simplex.iterations()), (Status::Optimal, pivots));
    }
}

#[test]
fn a_tableau_row_has_one_basic_column() {
    for seed in 400..450 {
        let mut case = Case::new(seed);
        case.finish(f64::INFINITY);
        let count = case.columns.len();
        let basic: Vec<_> = (0..count).filter(|&column| case.simplex.tableau_row(column).is_some()).collect();
        for &column in &basic {
            let mut sum = vec![0.0; count];
            for (row, multiplier) in case.simplex.tableau_row(column).unwrap() {
                case.rows[row].terms.iter().for_each(|&(other, value)| sum[other] += multiplier * value);
            }
            assert!(
                basic.iter().all(|&other| is_near(sum[other], f64::from(other == column))),
                "seed {seed}"
            );
        }
    }
}
