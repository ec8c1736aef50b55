//! The paths of the default solver that only large boards and long searches reach.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::{Itertools, iproduct};
use queenc::control::Event;
use queenc::{Answer, Control, Data, Instance, Options, Outcome, Problem, Program, Square};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

/// A board whose first rows are open only in the columns listed for them.
fn confined(n: u32, open: &[Vec<u32>]) -> Problem {
    let blocked = iproduct!((1..).zip(open), 1..=n).filter(|((_, open), col)| !open.contains(col));
    Problem::new(n).unwrap().with_blocked(blocked.map(|((row, _), col)| Square::new(row, col))).unwrap()
}

fn solve_with_notes(problem: &Problem) -> (Answer, String) {
    let notes = Arc::new(Mutex::new(String::new()));
    let heard = Arc::clone(&notes);
    let control = Control::new().with_listener(move |event| {
        if let Event::Note(note) = event {
            heard.lock().unwrap().push_str(note);
        }
    });
    let answer = queenc::solve(problem, &Options::new().threads(2).control(control)).unwrap();
    (answer, notes.lock().unwrap().clone())
}

#[test]
fn a_large_board_is_solvable_exactly_when_its_tight_rows_can_be_filled() {
    let is_peaceful = |columns: &Vec<&u32>| {
        let mut pairs = columns.iter().enumerate().array_combinations();
        pairs.all(|[(r, a), (s, b)]| a != b && a.abs_diff(**b) as usize != s - r)
    };
    let mut verdicts = [0, 0];
    for seed in 0..80 {
        let mut rng = Rng::seed_from_u64(seed);
        let rows = rng.random_range(4..=7);
        let columns = 60..60 + rows + rng.random_range(0..=1);
        let open = (0..rows).map(|_| columns.clone().sample(&mut rng, 3)).collect_vec();
        let is_solvable = open.iter().multi_cartesian_product().any(|columns| is_peaceful(&columns));
        let (answer, notes) = solve_with_notes(&confined(130, &open));
        assert!(notes.contains("tight lines"), "seed {seed}: {notes}");
        assert_eq!(answer.outcome().name(), if is_solvable { "solved" } else { "infeasible" }, "seed {seed}");
        verdicts[usize::from(is_solvable)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 10), "{verdicts:?}");
}

#[test]
fn a_stopped_optimisation_has_its_optimum_between_the_bound_and_the_best() {
    let ruler = "var x[1..13]: 0..200  minimize x[13]
        constraint order: x[1] == 0 and forall(i in 1..12) x[i] < x[i + 1]
        constraint distinct: all_different(i, j in 1..13 where i < j) x[j] - x[i]";
    let instance = Instance::new(Program::parse("ruler.qc", ruler).unwrap(), Data::new()).unwrap();
    let answer = queenc::solve(&instance, &Options::new().time_limit(Duration::from_secs(1))).unwrap();
    let Outcome::Unknown(best) = answer.outcome() else { panic!("{answer:?}") };
    // The shortest Golomb ruler of 13 marks has length 106 (OEIS A003022).
    assert!((12..=106).contains(&answer.bound().unwrap()), "{answer:?}");
    assert!(best.iter().all(|best| best.objective() >= Some(106)), "{answer:?}");
}

/// Eight rows that cannot be filled, behind many shorter ones that draw a search away from them.
fn decoyed(seed: u64) -> Problem {
    let mut rng = Rng::seed_from_u64(seed);
    let mut open = vec![(1..=8).collect_vec(); 8];
    while let Some(board) = queenc::solve(&confined(8, &open), &Options::new().threads(1)).unwrap().solution()
    {
        let queen = board.queens().choose(&mut rng).unwrap();
        open[queen.row as usize - 1].retain(|&col| col != queen.col);
    }
    open.extend((0..46).map(|_| (9..=100).sample(&mut rng, 4)));
    confined(100, &open)
}

#[test]
fn cadical_wins_where_a_small_part_of_the_board_holds_the_contradiction() {
    let (answer, _) = solve_with_notes(&decoyed(27));
    assert_eq!((answer.outcome().name(), answer.solver()), ("infeasible", "cadical"));
}
