//! OEIS A374013: the most queens that can be completed to a solution wherever they are placed without an attack.
//!
//! `cargo run --release --example completion_threshold -- FIRST LAST [FOLDER]` gives the terms for those sizes. Each
//! comes with a placement of one queen more that cannot be completed, whose formula and proof go to the folder.
//!
//! One solution completes thousands of placements, so the solver is asked only about those that no earlier one does.

use std::error::Error;
use std::path::Path;

use queenc::{Evidence, Options, Outcome, Problem, Square};

/// The published terms, from n = 4.
const KNOWN: [usize; 17] = [0, 1, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4];
const LARGEST: u32 = 24;

/// A set of squares, by their places in [`Search::squares`].
#[derive(Clone, Copy, Default)]
struct Set([u64; (LARGEST * LARGEST).div_ceil(64) as usize]);

impl Set {
    fn has(&self, place: usize) -> bool {
        self.0[place / 64] >> (place % 64) & 1 == 1
    }

    fn of(places: impl Iterator<Item = usize>) -> Self {
        let mut set = Self::default();
        places.for_each(|place| set.0[place / 64] |= 1 << (place % 64));
        set
    }

    fn union(self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

struct Search {
    n: u32,
    /// From the centre outwards, since central queens attack the most. Mirror images are neighbours.
    squares: Vec<Square>,
    /// Where each square is among them, row by row.
    places: Vec<usize>,
    /// Every solution so far, with its mirror images.
    solutions: Vec<Set>,
}

impl Search {
    fn new(n: u32) -> Self {
        let mut squares: Vec<Square> = (0..n * n).map(|at| Square::new(at / n + 1, at % n + 1)).collect();
        squares.sort_by_key(|&square| orbit(square, n));
        let mut places = Vec::from_iter(0..squares.len());
        places.sort_by_key(|&place| squares[place]);
        Self { n, squares, places, solutions: Vec::new() }
    }

    /// Adds `more` queens to `queens`, from the `open` places, so that they cannot be completed. The `known`
    /// solutions are those that hold `queens`.
    fn spoil(
        &mut self,
        queens: &mut Vec<usize>,
        more: usize,
        open: &[usize],
        mut known: Vec<Set>,
    ) -> queenc::Result<bool> {
        let mut covered =
            if more == 1 { known.iter().fold(Set::default(), Set::union) } else { Set::default() };
        for (position, &place) in open.iter().enumerate() {
            // Any placement can be mirrored so that its outermost queen is the last of her mirror images.
            let orbit_at = |place: usize| self.squares.get(place).map(|&square| orbit(square, self.n));
            if covered.has(place) || queens.is_empty() && orbit_at(place) == orbit_at(place + 1) {
                continue;
            }
            let found_before = self.solutions.len();
            queens.push(place);
            let is_spoiled = if more == 1 {
                !self.complete(queens)?
            } else {
                let is_safe = |other: &usize| !attacks(self.squares[place], self.squares[*other]);
                let left: Vec<usize> = open[..position].iter().copied().filter(is_safe).collect();
                self.spoil(
                    queens,
                    more - 1,
                    &left,
                    known.iter().filter(|known| known.has(place)).copied().collect(),
                )?
            };
            if is_spoiled {
                return Ok(true);
            }
            queens.pop();
            for found in self.solutions[found_before..]
                .iter()
                .filter(|found| queens.iter().all(|&queen| found.has(queen)))
            {
                known.push(*found);
                covered = if more == 1 { covered.union(found) } else { covered };
            }
        }
        Ok(false)
    }

    fn complete(&mut self, queens: &[usize]) -> queenc::Result<bool> {
        // Solutions that differ much cover more.
        let options = Options::new().threads(1).seed(self.solutions.len() as u64);
        let answer = queenc::solve(&self.problem(queens)?, &options)?;
        let (n, Some(solution)) = (self.n, answer.solution()) else { return Ok(false) };
        for mirror in 0..8 {
            let image = solution.queens().map(|Square { row, col }| {
                let (row, col) = if mirror & 4 == 0 { (row, col) } else { (col, row) };
                let flipped = |index: u32, bit: u32| if mirror & bit == 0 { index - 1 } else { n - index };
                self.places[(flipped(row, 1) * n + flipped(col, 2)) as usize]
            });
            self.solutions.push(Set::of(image));
        }
        Ok(true)
    }

    fn problem(&self, queens: &[usize]) -> queenc::Result<Problem> {
        Problem::new(self.n)?.with_pins(queens.iter().map(|&place| self.squares[place]))
    }
}

/// The same for a square and its mirror images, and more the further they are from the centre.
fn orbit(square: Square, n: u32) -> (i64, i64) {
    let [a, b] = [square.row, square.col].map(|index| i64::from((2 * index).abs_diff(n + 1)));
    (a * a + b * b, a.min(b))
}

fn attacks(a: Square, b: Square) -> bool {
    a.row == b.row || a.col == b.col || a.row.abs_diff(b.row) == a.col.abs_diff(b.col)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let size = |position: usize, usual: u32| arguments.get(position).map_or(Ok(usual), |size| size.parse());
    let (first, last) = (size(0, 4)?, size(1, 14)?);
    if first < 4 || last > LARGEST {
        return Err(format!("the sizes run from 4 to {LARGEST}").into());
    }
    for n in first..=last {
        let (mut search, mut queens, mut term) = (Search::new(n), Vec::new(), 0);
        let all = Vec::from_iter(0..search.squares.len());
        while !search.spoil(&mut queens, term + 1, &all, search.solutions.clone())? {
            term += 1;
        }
        let (problem, mut formula, mut proof) = (search.problem(&queens)?, Vec::new(), Vec::new());
        let answer = queenc::solve_with_proof(&problem, &Options::new(), &mut formula, &mut proof)?;
        assert!(matches!(answer.outcome(), Outcome::Infeasible) && answer.evidence() == Evidence::Proof);
        assert!(
            KNOWN.get(n as usize - 4).is_none_or(|&known| known == term),
            "a({n}) = {term} is not the published term"
        );
        if let Some(folder) = arguments.get(2).map(Path::new) {
            std::fs::create_dir_all(folder)?;
            std::fs::write(folder.join(format!("{n}.cnf")), formula)?;
            std::fs::write(folder.join(format!("{n}.drat")), proof)?;
        }
        let pins: Vec<String> = problem.pins().iter().map(Square::to_string).collect();
        println!(
            "a({n}) = {term}, from {} solutions; proved impossible: {}",
            search.solutions.len() / 8,
            pins.join(" ")
        );
    }
    Ok(())
}
