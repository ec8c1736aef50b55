use std::ops::ControlFlow::{Break, Continue};

use rand::RngExt;

use super::{assert_solutions, brute_force, by_cadical, random_board, seeded, shards, squares, visited};
use crate::board::Numbering;
use crate::board::{Diagonal, Line, Problem, Square};
use crate::queens::{self, Reduced};
use crate::search::backtrack::Backtrack;
use crate::search::{Run, generate};

fn presolved(problem: &Problem) -> (Reduced, Backtrack) {
    let board = Reduced::new(problem).unwrap().unwrap();
    let search = Backtrack::for_board(&board).unwrap();
    (board, search)
}

fn empty(n: u32) -> (Reduced, Backtrack) {
    presolved(&Problem::new(n).unwrap())
}

fn assert_is_solution(board: &Reduced, chosen: &[u32]) {
    assert_eq!(chosen.len(), board.rows.len());
    let lines = chosen.iter().flat_map(|&position| Line::through(board.squares[position as usize]));
    assert_eq!(lines.collect::<std::collections::HashSet<_>>().len(), 4 * chosen.len());
}

#[test]
fn small_boards_agree_with_brute_force() {
    for seed in 0..120 {
        let n = 1 + seed as u32 % 10;
        let problem = random_board(n, seed);
        let expected = brute_force(&problem);
        let numbered = |number: &dyn Fn(&Square) -> Option<u32>| -> Vec<Vec<u32>> {
            expected.iter().map(|queens| queens.iter().filter_map(number).collect()).collect()
        };

        let whole = Backtrack::for_model(&queens::whole_model(&problem, Numbering::Row).unwrap()).unwrap();
        assert_solutions(&whole, &numbered(&|queen| Some((queen.row - 1) * n + queen.col - 1)));

        let Ok(board) = Reduced::new(&problem).unwrap() else {
            assert!(expected.is_empty());
            continue;
        };
        let expected = numbered(&|queen| board.squares.binary_search(queen).ok().map(|at| at as u32));
        assert_solutions(&Backtrack::for_board(&board).unwrap(), &expected);
        assert_solutions(&Backtrack::for_model(&board.ground().unwrap().model).unwrap(), &expected);
    }
}

/// A board on which every row and column is open, with a hidden solution or a near miss.
fn sparse_board(n: u32, seed: u64) -> Reduced {
    let random = &mut seeded(seed);
    let hidden = generate::completion(n, n, seed).unwrap();
    let mut open = hidden.pins()[seed as usize % 2..].to_vec();
    for line in 1..=n {
        // Three squares in every line, so that presolve has nothing to do.
        while open.iter().filter(|square| square.row == line).count() < 3 {
            open.push(Square::new(line, random.random_range(1..=n)));
            open.sort();
            open.dedup();
        }
    }
    for line in 1..=n {
        while open.iter().filter(|square| square.col == line).count() < 3 {
            open.push(Square::new(random.random_range(1..=n), line));
            open.sort();
            open.dedup();
        }
    }
    let blocked = squares(n).filter(|square| open.binary_search(square).is_err());
    presolved(&Problem::new(n).unwrap().with_blocked(blocked).unwrap()).0
}

#[test]
fn sparse_boards_agree_with_cadical_across_word_boundaries() {
    let mut solvable = [0, 0];
    for n in [15, 16, 17, 31, 32, 33, 40, 48, 63, 64, 65, 96, 127, 128, 129, 140] {
        for seed in 0..2 {
            let board = sparse_board(n, seed);
            assert_eq!(board.rows.len(), n as usize);
            let expected = by_cadical(&board.squares);
            solvable[usize::from(!expected.is_empty())] += 1;
            let search = Backtrack::for_board(&board).unwrap();
            assert_solutions(&search, &expected);
            assert_eq!(super::packed_from_the_root(&search), (n <= 128).then_some(expected));
        }
    }
    assert!(solvable.iter().all(|&count| count >= 8), "{solvable:?}");
}

#[test]
fn excluded_diagonals_agree_with_cadical() {
    for seed in 0..6 {
        if let Ok(board) = Reduced::new(&generate::diagonals(14, 12, seed).unwrap()).unwrap() {
            assert_solutions(&Backtrack::for_board(&board).unwrap(), &by_cadical(&board.squares));
        }
    }
}

#[test]
fn a_large_board_with_scattered_open_rows_agrees_with_cadical() {
    for seed in 0..3 {
        let (board, search) = presolved(&generate::completion(3000, 2974, seed).unwrap());
        assert!(search.cover.members.len() <= 4 * board.squares.len());
        assert_solutions(&search, &by_cadical(&board.squares));
    }
}

#[test]
fn roomy_boards_are_solved_in_every_way() {
    for n in [14, 15, 33, 65, 129] {
        let (board, search) = empty(n);
        assert_is_solution(&board, &search.find(&Run::default()).unwrap().unwrap());
        let mut visits = 0;
        let mut visit = |solution: &[u32]| {
            assert_is_solution(&board, solution);
            visits += 1;
            if visits < 3 { Continue(()) } else { Break(()) }
        };
        search.for_each(&Run { threads: 1 + n as usize % 2, ..Run::default() }, &mut visit).unwrap();
        assert_eq!(visits, 3);
    }
}

#[test]
fn a_board_too_large_to_guide_is_enumerated() {
    let (board, search) = empty(210);
    let mut first = Vec::new();
    let mut keep = |solution: &[u32]| {
        first.extend(solution);
        Break(())
    };
    search.for_each(&Run::default(), &mut keep).unwrap();
    assert_is_solution(&board, &first);
}

#[test]
fn a_seed_fixes_the_answer() {
    let (_, search) = empty(30);
    let found = |seed| search.find(&Run { seed, ..Run::default() }).unwrap();
    assert_eq!(found(1), found(1));
    assert_ne!(found(1), found(2));
}

#[test]
fn shards_are_balanced_and_ignore_threads_and_seed() {
    let (_, search) = empty(12);
    for run in shards(5) {
        let other = Run { threads: 3, seed: 99, ..run.clone() };
        let [mut own, mut again] = [run, other].map(|run| visited(&search, &run));
        own.sort();
        again.sort();
        assert_eq!(own, again);
        assert!(own.len().abs_diff(14_200 / 5) < 14_200 / 50, "{}", own.len());
    }
}

#[test]
fn cancelling_stops_an_endless_search() {
    let (_, search) = empty(40);
    for threads in [1, 2] {
        let run = Run { threads, ..Run::default() };
        let mut cancel = |_: &[u32]| {
            run.control.cancel();
            Continue(())
        };
        assert!(search.for_each(&run, &mut cancel).unwrap_err().is_stop());
        assert!(search.count(&run).unwrap_err().is_stop());
        assert!(search.find(&run).unwrap_err().is_stop());
    }
}

#[test]
fn a_shortage_of_columns_is_refuted_without_search() {
    // Thirty rows share 29 columns, which branching alone would take for ever to see.
    let blocked = squares(60).filter(|square| square.row <= 30 && square.col > 29);
    let (_, search) = presolved(&Problem::new(60).unwrap().with_blocked(blocked).unwrap());
    assert_eq!(search.find(&Run::default()).unwrap(), None);
}

#[test]
fn a_shortage_of_central_diagonals_is_refuted_without_search() {
    // The queens' squared distances from the two main diagonals have a fixed sum. With three of every
    // ten diagonals gone, the nearest 60 in each direction already exceed it.
    let gone = (-57..=57).filter(|k: &i64| matches!(k.rem_euclid(10), 0 | 3 | 7));
    let diagonals = gone.flat_map(|k| [Diagonal::Sum(61 + k), Diagonal::Difference(k)]);
    let (_, search) = presolved(&Problem::new(60).unwrap().with_excluded_diagonals(diagonals).unwrap());
    assert_eq!(search.find(&Run::default()).unwrap(), None);
}

#[test]
fn maximising_is_refused() {
    let board = Reduced::new(&Problem::new(3).unwrap().maximizing()).unwrap().unwrap();
    assert!(Backtrack::for_board(&board).is_err());
}
