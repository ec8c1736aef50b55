use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::board::{Diagonal, Square};

/// Every fault, by comparing each queen with all those before her.
fn faults_by_definition(problem: &Problem, queens: &[Square]) -> Vec<Fault> {
    let n = problem.n();
    let keys = |q: Square| {
        let (row, col) = (i64::from(q.row), i64::from(q.col));
        [row, col, row + col, row - col]
    };
    let mut faults = Vec::new();
    for (position, &queen) in queens.iter().enumerate() {
        if queen.col > n {
            faults.push(Fault::OffBoard(queen));
            continue;
        }
        for kind in 0..4 {
            let attacks = |other: &&Square| other.col <= n && keys(**other)[kind] == keys(queen)[kind];
            faults.extend(queens[..position].iter().find(attacks).map(|&first| Fault::Attack(first, queen)));
        }
        faults.extend(problem.blocked().contains(&queen).then_some(Fault::OnBlocked(queen)));
        for diagonal in [Diagonal::Sum(keys(queen)[2]), Diagonal::Difference(keys(queen)[3])] {
            let is_excluded = problem.excluded_diagonals().contains(&diagonal);
            faults.extend(is_excluded.then_some(Fault::OnExcluded(queen, diagonal)));
        }
    }
    faults.extend(problem.pins().iter().filter(|pin| !queens.contains(pin)).map(|&p| Fault::MissingPin(p)));
    faults.extend((queens.len() < n as usize).then_some(Fault::TooFew(queens.len() as u64)));
    faults
}

fn assert_agrees(problem: &Problem, placement: Placement) -> bool {
    let expected = faults_by_definition(problem, &placement.queens().collect::<Vec<_>>());
    let found = verify(problem, placement).err().unwrap_or_default();
    assert_eq!(found.total(), expected.len() as u64, "{problem:?}");
    assert_eq!(found.first(), &expected[..expected.len().min(fault::NAMED)], "{problem:?}");
    expected.is_empty()
}

/// A few pins, blocked squares and excluded diagonals, about half of them under `queens`.
fn problem_around(n: u32, queens: &[Square], rng: &mut Xoshiro256PlusPlus) -> Problem {
    let mut squares = || -> Vec<Square> {
        let count = *[0, 0, 0, 1, 2, 7].choose(rng).unwrap();
        let square = |_| match queens.choose(rng) {
            Some(&queen) if queen.is_on(n) && rng.random() => queen,
            _ => Square::new(rng.random_range(1..=n), rng.random_range(1..=n)),
        };
        (0..count).map(square).collect()
    };
    let (pins, blocked, crossings) = (squares(), squares(), squares());
    let diagonals = crossings.into_iter().map(|square| Diagonal::through(square)[rng.random_range(0..2)]);
    let problem = Problem::new(n).unwrap().with_pins(pins).unwrap().with_blocked(blocked).unwrap();
    problem.with_excluded_diagonals(diagonals).unwrap()
}

#[test]
fn scattered_queens_have_the_faults_of_the_definition() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..3000 {
        let n: u32 = *[1, 2, 5, 13, 64, 5000, 2_000_000_000].choose(&mut rng).unwrap();
        let near = n.saturating_sub(12).max(1)..=n;
        let queens: Vec<_> = (0..rng.random_range(0..8))
            .map(|_| Square::new(rng.random_range(near.clone()), rng.random_range(near.clone())))
            .collect();
        assert_agrees(&problem_around(n, &queens, &mut rng), Placement::new(n, queens).unwrap());
    }
}

#[test]
fn chains_of_knights_moves_hide_no_fault() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut valid = 0;
    for _ in 0..3000 {
        let n = rng.random_range(30..140);
        // A solution for two sizes in three.
        let mut columns: Vec<u32> = (2..=n).step_by(2).chain((1..=n).step_by(2)).collect();
        if rng.random() {
            columns.reverse();
        }
        for _ in 0..rng.random_range(0..3) {
            let (row, col) = (rng.random_range(0..n as usize), rng.random_range(0..n + 3));
            let (length, step) = (*[1, 40].choose(&mut rng).unwrap(), *[2, -2].choose(&mut rng).unwrap());
            for (i, entry) in (0..length).zip(&mut columns[row..]) {
                *entry = col.saturating_add_signed(i * step);
            }
        }
        let placement = Placement::from_columns(columns);
        let problem = problem_around(n, &placement.queens().collect::<Vec<_>>(), &mut rng);
        valid += u32::from(assert_agrees(&problem, placement));
    }
    assert!(valid > 50);
}

#[test]
fn random_columns_have_the_faults_of_the_definition() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for _ in 0..3000 {
        let n = rng.random_range(1..40);
        let placement = Placement::from_columns((0..n).map(|_| rng.random_range(0..=n + 1)).collect());
        assert_agrees(&problem_around(n, &placement.queens().collect::<Vec<_>>(), &mut rng), placement);
    }
}

#[test]
fn a_board_of_another_size_is_refused() {
    let faults = verify(&Problem::new(5).unwrap(), Placement::from_columns(vec![2, 4, 1, 3])).unwrap_err();
    assert_eq!(faults.first(), [Fault::WrongSize(4)]);
}
