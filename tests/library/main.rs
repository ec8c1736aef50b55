//! The library, as another crate sees it.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use queenc::control::Event;
use queenc::error::Hint;
use queenc::present::Drawing;
use queenc::search::Shard;
use queenc::{
    Amo, AmoClauses, Control, Encoding, Error, ErrorKind, Export, Format, Options, Problem, Solver, Square,
};

fn pairwise(lits: &[i32], clauses: &mut AmoClauses) {
    lits.iter().array_combinations().for_each(|[a, b]| clauses.add([-a, -b]));
}

#[test]
fn clauses_in_memory_are_those_of_the_file() {
    let board = Problem::new(7).unwrap().with_pins([(1, 2)]).unwrap();
    let export =
        Export::new(Format::Dimacs).encoding(Encoding::new().amo(Amo::Commander)).presolve(true).seed(3);
    let mut file = Vec::new();
    export.write(&board, &mut file).unwrap();
    let file = String::from_utf8(file).unwrap();
    let clauses = export.clauses(&board).unwrap();
    let lines = clauses.iter().map(|clause| clause.iter().chain(&[0]).join(" ")).collect_vec();
    assert_eq!(lines, file.lines().filter(|line| !line.starts_with(['c', 'p'])).collect_vec());

    let mut solver: cadical::Solver = cadical::Solver::new();
    clauses.into_iter().for_each(|clause| solver.add_clause(clause));
    assert_eq!(solver.solve(), Some(true));
    let model = (1..=solver.max_variable()).filter(|&lit| solver.value(lit) == Some(true)).collect_vec();
    assert_eq!(export.solution(&board, &model).unwrap().queens().next(), Some(Square::new(1, 2)));
    assert_eq!(export.solution(&board, &[]).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(export.solution(&board, &[0]).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn a_sinks_error_ends_the_export() {
    let mut calls = 0;
    let ended = Export::new(Format::Dimacs).for_each_clause(&Problem::new(8).unwrap(), |_| {
        calls += 1;
        Err(Error::new(ErrorKind::TooLarge, "full"))
    });
    assert!(ended.unwrap_err().to_string().ends_with("full") && calls == 1);
}

#[test]
fn a_custom_encoding_is_used_and_held_to_its_own_literals() {
    let board = Problem::new(6).unwrap();
    let clauses = |encoding| Export::new(Format::Dimacs).encoding(encoding).clauses(&board);
    let own = Encoding::new().custom_amo("own", pairwise);
    assert_eq!(clauses(own).unwrap(), clauses(Encoding::new().amo(Amo::Pairwise)).unwrap());

    let stray = Encoding::new().custom_amo("stray", |lits, clauses| clauses.add([lits.len() as i32 + 1]));
    assert!(clauses(stray).unwrap_err().to_string().contains("neither given nor fresh"));
    let too_weak = Options::new().encoding(Encoding::new().custom_amo("nothing", |_, _| {}));
    assert_eq!(
        queenc::solve(&Problem::new(3).unwrap(), &too_weak.presolve(false)).unwrap_err().kind(),
        ErrorKind::Solver
    );
}

#[test]
fn a_shard_of_a_count_up_to_symmetry_has_no_number_of_its_own() {
    let options = Options::new().up_to_symmetry(true).shard(Shard::new(1, 2).unwrap());
    let count = queenc::count(&Problem::new(8).unwrap(), &options).unwrap();
    assert!(count.is_complete() && count.exact().is_none());
    assert!(Shard::new(0, 2).is_err() && Shard::new(3, 2).is_err() && queenc::present::merge([]).is_err());
}

#[test]
fn messages_name_no_flags() {
    let errors =
        [Square::parse("0,3", 8).unwrap_err(), "n = 8\npins = [[0, 3]]".parse::<Problem>().unwrap_err()];
    for error in errors {
        assert!(error.hint() == Some(&Hint::CountFromZero) && !error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn a_solution_of_another_board_is_not_drawn() {
    let answer = queenc::solve(&Problem::new(8).unwrap(), &Options::new()).unwrap();
    assert!(Drawing::of_solution(&Problem::new(4).unwrap(), answer.solution().unwrap()).is_err());
}

#[test]
fn a_listener_hears_of_the_search() {
    let conflicts = Arc::new(Mutex::new(0));
    let heard = Arc::clone(&conflicts);
    let control = Control::new().with_listener(move |event| {
        if let Event::Stats(stats) = event {
            *heard.lock().unwrap() += stats.conflicts.unwrap();
        }
    });
    let corner = Problem::new(6).unwrap().with_pins([(1, 1)]).unwrap();
    queenc::solve(&corner, &Options::new().solver(Solver::Cadical).presolve(false).control(control)).unwrap();
    assert!(*conflicts.lock().unwrap() > 0);
}
