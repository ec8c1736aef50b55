//! Seeded random tests: what is written reads back, and no text makes a reader panic.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::{Context, Purpose, Reading, Role};
use crate::board::{Diagonal, Mark, Notation, Picture, Placement, Problem, Square};
use crate::error::Result;
use crate::format::draw::{self, BoardFormat};
use crate::read::{Input, Source, answer, data};
use crate::text::decode;

const PINS: Purpose = Purpose::Squares(Role::Pins);

fn read(text: &str, purpose: Purpose, size: Option<u32>, reading: &Reading) -> Result<Result<Problem>> {
    let read = |source: &Source| super::read(Context { source, purpose, size, reading });
    Ok(Source::read(Input::text("", text), &mut Vec::new(), read)?.into_problem())
}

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
            for (purpose, size) in [(Purpose::Board, None), (Purpose::Problem, None), (PINS, Some(n))] {
                let found = read(&text, purpose, size, &Reading::default()).flatten().expect(&text);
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

#[test]
fn no_damaged_file_makes_a_reader_panic() {
    let splinters = "[ ] [[ ( ) { } | \" ' , ; : = # / /* // - . 0 1 -1 Q X ♛ é a1 n row,col \\ \u{1b} \u{feff} \
                     4294967296 9223372036854775807 -9223372036854775808 letting [[diagonals]] array1d(";
    let splinters: Vec<&str> = splinters.split(' ').chain([" ", "\n", "\t", "\r", "\0", "; int("]).collect();
    let random = &mut Random::seed_from_u64(4);
    let mut samples = Vec::new();
    for folder in ["problems", "pins", "refused"] {
        let folder = format!("{}/tests/data/forms/{folder}", env!("CARGO_MANIFEST_DIR"));
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted();
        samples.extend(paths.map(|path| std::fs::read(path).unwrap()));
    }
    let others = [
        "q = array2d(0..1, 1..2, [0, 1, 1, 0]); t = [| 1: 2: | 1: 5, 6 |];",
        "t = ['''a''', \"\\u0041\"]\n[s]\nfrom = 1",
        "#const n = 2.\nboard(1..2). q(1,2).",
        "c\np edge 3 2\ne 1 2\ne 2 3",
        "s SATISFIABLE\nv 1 -2 -3 4 0",
        "DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0\n2 1.5 2",
        ",a,l\nx,1,\"2,5\"\ny,3,4",
        "x[a, 1..2] = 3 b\ny = {(1, c)}\noptimal: objective 2",
        "2 2\n0 1 1 2\n1 3 0 4",
        "Title\n3 2\n0 1\n1 2",
        "|a|b|\n|-|-|\n|1|2|\n|3| |",
    ];
    samples.extend(others.map(|text| text.as_bytes().to_vec()));
    for n in [1, 2, 3, 4] {
        let (placement, problem) = (placement(random, n), problem(random, n).unwrap());
        let texts = every_form(random, &placement).into_iter().chain([problem.to_toml(), problem.to_json()]);
        samples.extend(texts.map(String::into_bytes));
    }
    let model = "param t: table  param l: table  param r: ragged  param s: set  param g: grid  param h: sheet
                 var x: bool  constraint c: forall(i, j in 1..2) t[i, j] > l[i]";
    let model = crate::syntax::parse(model).unwrap();
    for _ in 0..40_000 {
        let mut bytes = samples.choose(random).unwrap().clone();
        for _ in 0..random.random_range(1..5) {
            let start = random.random_range(0..=bytes.len());
            let end = bytes.len().min(start + *[0, 0, 1, 3, 20, 1000].choose(random).unwrap());
            bytes.splice(start..end, splinters.choose(random).unwrap().bytes());
        }
        let reading =
            Reading { from_zero: random.random(), by_column: random.random(), ..Reading::default() };
        let uses = [(Purpose::Board, None), (Purpose::Problem, None), (PINS, Some(8)), (PINS, Some(2))];
        let (purpose, size) = *uses.choose(random).unwrap();
        let Ok(text) = decode(bytes) else { continue };
        let _ = Source::read(Input::text("", &text), &mut Vec::new(), |source| {
            let name = ["t", "l", "r", "s", "g", "h"].choose(random).unwrap();
            data::all(source, &model).and(data::one(source, &model, name, None)).and(answer::read(source))
        });
        if let Ok(problem) = read(&text, purpose, size, &reading) {
            problem.expect("a reader leaves nothing off the board");
        }
    }
}
