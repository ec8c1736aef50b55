//! Seeded random tests that what is written reads back.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::Reader;
use crate::board::{Diagonal, Mark, Notation, Picture, Placement, Problem, Square};
use crate::error::Result;
use crate::format::draw::{self, BoardFormat};
use crate::read::Input;

fn size(random: &mut Random) -> u32 {
    *[1, 1, 2, 2, 2, 3, 3, 4, 5, 8, 10, 11, 12, 27].choose(random).unwrap()
}

fn squares(random: &mut Random, n: u32) -> Vec<Square> {
    let count = random.random_range(0..=n);
    (0..count).map(|_| Square::new(random.random_range(1..=n), random.random_range(1..=n))).collect()
}

fn problem(random: &mut Random, n: u32) -> Result<Problem> {
    let diagonals = squares(random, n).into_iter().flat_map(Diagonal::through).step_by(5);
    let problem = Problem::new(n)?
        .with_pins(squares(random, n))?
        .with_blocked(squares(random, n))?
        .with_excluded_diagonals(diagonals)?;
    Ok(if random.random() { problem.maximizing() } else { problem })
}

/// Half are any squares at all, and half have at most one queen a row.
fn placement(random: &mut Random, n: u32) -> Placement {
    if random.random() {
        return Placement::new(n, squares(random, n)).unwrap();
    }
    let least = random.random_range(0..=1);
    Placement::from_columns((0..n).map(|_| random.random_range(least..=n)).collect())
}

/// `placement` as the program prints it, with every kind of decoration.
fn printed(random: &mut Random, placement: &Placement) -> String {
    let n = placement.n();
    let mut picture = Picture::blank(n, n);
    let regions = random.random_range(0..40u32).saturating_sub(20);
    for cell in &mut picture.cells {
        cell.mark = *[Mark::Empty, Mark::Empty, Mark::Blocked, Mark::Possible].choose(random).unwrap();
        cell.region = (regions > 0).then(|| random.random_range(0..regions));
    }
    for queen in placement.queens() {
        let cell = &mut picture[queen];
        cell.mark = *[Mark::Queen, Mark::Rival].choose(random).unwrap();
        (cell.pinned, cell.at_fault) = (random.random(), random.random());
    }
    picture.title = ["layer 2", "k = 1", "q", "a", "x[1, _, _]"]
        .get(random.random_range(0..20))
        .map(|&title| title.into());
    let notation = *[Notation::Pair, Notation::PairFromZero, Notation::Chess].choose(random).unwrap();
    let legend = draw::legend(&picture).map(|legend| legend + "\n").unwrap_or_default();
    let status = ["", "solved by cadical, checked\n", "optimal: 7 queens, by cadical, checked\n"];
    draw::text(&picture, notation, random.random()) + &legend + status.choose(random).unwrap()
}

fn every_form(random: &mut Random, placement: &Placement) -> Vec<String> {
    let mut texts = vec![placement.to_string(), printed(random, placement)];
    for &format in BoardFormat::ALL {
        let mut bytes = Vec::new();
        match draw::board(placement, format, &mut bytes) {
            Ok(()) => texts.push(String::from_utf8(bytes).unwrap()),
            Err(_) => assert!(bytes.is_empty() && !placement.queens().map(|queen| queen.row).all_unique()),
        }
    }
    texts
}

#[test]
fn every_board_reads_back_as_a_board_a_problem_and_pins() {
    let random = &mut Random::seed_from_u64(1);
    let sizes: Vec<u32> = (0..1500).map(|_| size(random)).chain([101, 111, 400, 703]).collect();
    for n in sizes {
        let placement = placement(random, n);
        let expected = (n, placement.queens().collect());
        for text in every_form(random, &placement) {
            let (mut reader, input) = (Reader::new(), || Input::text("", &text));
            let board =
                reader.board(input(), None).and_then(|(queens, board)| board.with_pins(queens.queens()));
            for found in [board, reader.problem(input()), reader.pins(Problem::new(n).unwrap(), input())] {
                let found = found.expect(&text);
                assert_eq!((found.n(), found.pins().to_vec()), expected, "\n{text}");
            }
        }
    }
}

#[test]
fn a_board_too_large_for_a_grid_reads_back() {
    let placement = placement(&mut Random::seed_from_u64(2), 1001);
    assert!(placement.queens().eq(placement.to_string().parse::<Problem>().unwrap().pins().iter().copied()));
}

#[test]
fn every_problem_reads_back_and_is_valid_toml_and_json() {
    let random = &mut Random::seed_from_u64(3);
    for _ in 0..500 {
        let n = size(random);
        let problem = problem(random, n).unwrap();
        let (toml, json) = (problem.to_toml(), problem.to_json());
        assert_eq!((&problem, &problem), (&toml.parse().unwrap(), &json.parse().unwrap()));
        let tree: serde_json::Value = ::toml::from_str(&toml).unwrap();
        assert_eq!(tree, json.parse::<serde_json::Value>().unwrap());
    }
}
