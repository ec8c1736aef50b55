use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use rand::RngExt;

use super::count;
use super::halves::Halves;
use crate::board::{Problem, Square, Symmetry};
use crate::control::Control;
use crate::queens::Reduced;
use crate::search::Run;
use crate::search::backtrack::tests::{brute_force, random_board, seeded, shards, squares};
use crate::search::backtrack::{Backtrack, Isa};
use crate::search::generate;

fn total(problem: &Problem, unique: bool, runs: impl IntoIterator<Item = Run>) -> u128 {
    let tallies: Vec<_> = runs.into_iter().map(|run| count(problem, unique, &run).unwrap()).collect();
    let (weight, divisor): (u128, u128) =
        (tallies.iter().map(|tally| tally.weight).sum(), tallies[0].divisor.into());
    assert!(tallies.iter().all(|tally| tally.divisor == tallies[0].divisor));
    assert_eq!(weight % divisor, 0);
    weight / divisor
}

fn assert_agrees_with_brute_force(problem: &Problem) {
    let solutions = brute_force(problem);
    let symmetries = Symmetry::of(problem);
    let least_image = |queens: &Vec<Square>| {
        let image =
            |symmetry: &Symmetry| queens.iter().map(|&queen| symmetry.apply(queen, problem.n())).collect();
        symmetries.iter().map(image).min()
    };
    let orbits: BTreeSet<Option<BTreeSet<Square>>> = solutions.iter().map(least_image).collect();
    for (unique, expected) in [(false, solutions.len() as u128), (true, orbits.len() as u128)] {
        assert_eq!(total(problem, unique, [Run::default()]), expected, "{problem:?}");
        assert_eq!(total(problem, unique, shards(3)), expected, "{problem:?}");
    }
    if let Ok(board) = Reduced::new(problem).unwrap()
        && board.rows.len() >= 4
    {
        assert_count_by_halves(&board, solutions.len() as u128);
    }
}

/// `count` keeps this method for boards that are too large for brute force, so it is called directly.
fn assert_count_by_halves(board: &Reduced, expected: u128) {
    let halves = Halves::new(board).unwrap();
    let count = |isa, run: Run| halves.count(isa, &run).unwrap();
    assert_eq!(count(Isa::Portable, Run::default()), expected, "{board:?}");
    assert_eq!(shards(3).map(|run| count(Isa::best(), run)).sum::<u128>(), expected, "{board:?}");
}

#[test]
fn halves_agree_with_backtracking() {
    // Pins leave gaps among the open rows and columns.
    let pinned = |n, pins: &[(u32, u32)]| Problem::new(n)?.with_pins(pins.iter().copied());
    for problem in [
        pinned(13, &[(7, 7)]),
        pinned(14, &[(1, 2), (2, 9), (3, 5)]),
        pinned(18, &[(2, 3), (5, 11), (9, 1), (10, 14), (14, 8), (17, 16)]),
        generate::diagonals(12, 3, 0),
    ] {
        let board = Reduced::new(&problem.unwrap()).unwrap().unwrap();
        assert_count_by_halves(&board, Backtrack::for_board(&board).unwrap().count(&Run::default()).unwrap());
    }
}

#[test]
fn empty_boards_have_the_published_counts() {
    // OEIS A000170 and A002562.
    let all = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712, 365_596];
    let unique = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45_752];
    for (n, (all, unique)) in (1..).zip(all.into_iter().zip(unique)) {
        let problem = Problem::new(n).unwrap();
        assert_eq!(total(&problem, false, [Run { threads: 2, ..Run::default() }]), all);
        assert_eq!(total(&problem, true, [Run::default()]), unique);
        assert_eq!(total(&problem, true, shards(4)), unique);
    }
}

#[test]
fn random_boards_agree_with_brute_force() {
    for seed in 0..100 {
        assert_agrees_with_brute_force(&random_board(1 + seed as u32 % 10, seed));
    }
}

#[test]
fn boards_with_every_group_of_symmetries_agree_with_brute_force() {
    let random = &mut seeded(0);
    let mut groups = BTreeSet::new();
    for (a, b) in itertools::iproduct!(Symmetry::all(), Symmetry::all()) {
        for n in [8, 9] {
            let mut blocked: BTreeSet<_> = squares(n).filter(|_| random.random_ratio(1, 24)).collect();
            for symmetry in [a, b].repeat(4) {
                blocked.extend(blocked.clone().into_iter().map(|square| symmetry.apply(square, n)));
            }
            let centre = (n == 9 && random.random()).then_some((5, 5));
            let problem = Problem::new(n).unwrap().with_blocked(blocked).unwrap().with_pins(centre).unwrap();
            groups.insert(format!("{:?}", Symmetry::of(&problem)));
            assert_agrees_with_brute_force(&problem);
        }
    }
    assert_eq!(groups.len(), 10);
}

#[test]
fn pins_keep_a_rotation_and_idle_blocks_break_it() {
    let turning = Problem::new(12).unwrap().with_pins([(1, 5), (5, 12), (12, 8), (8, 1)]).unwrap();
    assert_eq!(Symmetry::of(&turning).len(), 4);
    assert_agrees_with_brute_force(&turning);
    assert_agrees_with_brute_force(&turning.with_blocked([(1, 1)]).unwrap());
}

#[test]
fn more_shards_than_pieces_still_add_up() {
    assert_eq!(total(&Problem::new(6).unwrap(), false, shards(50)), 4);
    assert_eq!(total(&Problem::new(1).unwrap(), true, shards(5)), 1);
}

#[test]
fn progress_reaches_the_end_and_can_cancel() {
    let last = Arc::new(Mutex::new((0, 0)));
    let noted = Arc::clone(&last);
    let control = Control::new().with_listener(move |event| {
        if let crate::control::Event::Progress { done, total, .. } = event {
            *noted.lock().unwrap() = (done, total);
        }
    });
    total(&Problem::new(12).unwrap(), false, [Run { control, ..Run::default() }]);
    let (done, pieces) = *last.lock().unwrap();
    assert!(done == pieces && done > 1);

    let control = Control::new();
    let canceller = control.clone();
    let run = Run { control: control.with_listener(move |_| canceller.cancel()), ..Run::default() };
    assert!(count(&Problem::new(15).unwrap(), false, &run).unwrap_err().is_stop());
}
