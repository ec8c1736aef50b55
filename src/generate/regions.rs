//! The coloured Queens puzzle: one queen in each row, column and region, and no two touching.
//!
//! Each region starts as one queen of a planted solution, and grows by a square at a time unless that
//! would allow a second solution. A square that no neighbour can take is forced on one, as is a square on a
//! lone queen, and each solution that this allows is broken by taking another of its squares away again.

use itertools::Itertools;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::search::any_solution;
use crate::board::Problem;
use crate::built::{Expr, Lit, Model};
use crate::error::{Error, Result};

/// The work grows about tenfold with every four rows. There must also be a letter for each region.
const LARGEST: u32 = 20;

/// How many squares may be forced, for each row, before starting afresh.
const FORCED_PER_ROW: usize = 10;

/// A grid of `n` connected regions, numbered from 1, for which the model `regions` has one solution.
/// No region is a single square, which would give its queen away.
///
/// ```
/// use queenc::{Data, Instance, Options, Program};
///
/// let mut data = Data::new();
/// data.set_table("region", queenc::generate::regions(6, 1)?);
/// let puzzle = Instance::new(Program::builtin("regions").expect("it is built in"), data)?;
/// assert_eq!(queenc::count(&puzzle, &Options::new())?.exact(), Some(1));
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn regions(n: u32, seed: u64) -> Result<Vec<Vec<i64>>> {
    match Problem::new(n)?.n() {
        1 => return Ok(vec![vec![1]]),
        2 | 3 => return Err(Error::input(format!("on a board of {n} two queens always touch"))),
        ..=LARGEST => {}
        _ => return Err(Error::too_large(format!("a puzzle of regions has a size of up to {LARGEST}"))),
    }
    let rng = &mut Rng::seed_from_u64(seed);
    loop {
        let mut map = Map::planted(n as usize, rng);
        if map.fill(rng)? {
            return Ok(map.numbered());
        }
    }
}

/// Regions that allow only the planted solution. Squares are numbered row by row.
struct Map {
    n: usize,
    /// The planted queen of each region.
    queens: Vec<usize>,
    region_of: Vec<Option<usize>>,
}

impl Map {
    fn planted(n: usize, rng: &mut Rng) -> Self {
        let mut columns = (0..n).collect_vec();
        columns.shuffle(rng);
        while columns.windows(2).any(|pair| pair[0].abs_diff(pair[1]) == 1) {
            columns.shuffle(rng);
        }
        let queens = columns.iter().enumerate().map(|(row, col)| row * n + col).collect_vec();
        let region_of = (0..n * n).map(|square| queens.iter().position(|&queen| queen == square)).collect();
        Self { n, queens, region_of }
    }

    /// Whether every square found a region, and every region a second square.
    fn fill(&mut self, rng: &mut Rng) -> Result<bool> {
        for _ in 0..FORCED_PER_ROW * self.n {
            self.grow(rng)?;
            let lone = self.sizes().into_iter().positions(|size| size == 1);
            let wanted =
                lone.flat_map(|region| self.neighbours(self.queens[region]).map(move |next| (next, region)));
            let Some((square, region)) = wanted.chain(self.frontier()).choose(rng) else { return Ok(true) };
            self.take_away(square);

            self.region_of[square] = Some(region);
            while let Some(rivals) = self.rivals_of(square)? {
                let is_spare = |other: &usize| *other != square && !self.queens.contains(other);
                // A second solution has the same rows and columns, so it differs in a second square.
                let spare = rivals.into_iter().filter(is_spare).choose(rng).expect("it has a second square");
                // Without some room around it, the next forced square would only undo this one.
                let around =
                    self.neighbours(spare).filter(|next| is_spare(next) && rng.random()).collect_vec();
                around.into_iter().chain([spare]).for_each(|square| self.take_away(square));
            }
        }
        Ok(false)
    }

    /// Adds squares to regions until each that is left would allow a second solution.
    fn grow(&mut self, rng: &mut Rng) -> Result<()> {
        // Growth only adds solutions, so what is refused once stays refused.
        let mut refused = vec![false; self.n.pow(3)];
        loop {
            let sizes = self.sizes();
            let open =
                self.frontier().into_iter().filter(|&(square, region)| !refused[square * self.n + region]);
            // Lone queens go first, while there is still room around them.
            let Some((square, region)) =
                open.min_by_key(|&(_, region)| (sizes[region] > 1, rng.random::<u32>()))
            else {
                return Ok(());
            };
            self.region_of[square] = Some(region);
            if self.rivals_of(square)?.is_some() {
                (self.region_of[square], refused[square * self.n + region]) = (None, true);
            }
        }
    }

    /// Takes `square` from its region, along with all that it joined to the queen.
    fn take_away(&mut self, square: usize) {
        self.region_of[square] = None;
        let mut joined = vec![None; self.n * self.n];
        let mut stack = self.queens.clone();
        while let Some(square) = stack.pop() {
            joined[square] = self.region_of[square];
            let is_next = |&next: &usize| joined[next].is_none() && self.region_of[next] == joined[square];
            stack.extend(self.neighbours(square).filter(is_next));
        }
        self.region_of = joined;
    }

    /// The queens of a solution that has one on `square`, within the regions as they stand.
    fn rivals_of(&self, square: usize) -> Result<Option<Vec<usize>>> {
        let n = self.n;
        let touch = |a: usize, b: usize| (a / n).abs_diff(b / n) == 1 && (a % n).abs_diff(b % n) == 1;
        let Some(region) = self.region_of[square] else { return Ok(None) };
        let is_open = |&other: &usize| {
            let is_apart = other / n != square / n && other % n != square % n && !touch(other, square);
            other == square || (is_apart && self.region_of[other].is_some_and(|own| own != region))
        };
        let squares = (0..n * n).filter(is_open).collect_vec();
        let mut model = Model::new();
        let queens = squares.iter().copied().zip(model.booleans("q", squares.len() as u32)?).collect_vec();
        let mut groups: Vec<Vec<Lit>> = vec![Vec::new(); 3 * n];
        for &(square, queen) in &queens {
            let region = self.region_of[square].unwrap_or(region);
            [square / n, n + square % n, 2 * n + region]
                .into_iter()
                .for_each(|group| groups[group].push(queen));
        }
        if groups.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        groups.iter().try_for_each(|group| model.require("one", group.iter().sum::<Expr>().equals(1)))?;
        for [(_, a), (_, b)] in queens.iter().array_combinations().filter(|[a, b]| touch(a.0, b.0)) {
            model.require("apart", (a + b).at_most(1))?;
        }
        Ok(any_solution(&model)?.map(|solution| {
            queens
                .iter()
                .filter(|&&(_, queen)| solution.value(queen) == Some(1))
                .map(|&(square, _)| square)
                .collect()
        }))
    }

    /// Each square without a region, with each region beside it.
    fn frontier(&self) -> Vec<(usize, usize)> {
        let bare = self.region_of.iter().positions(Option::is_none);
        let beside =
            |square| self.neighbours(square).filter_map(move |next| Some((square, self.region_of[next]?)));
        bare.flat_map(beside).collect()
    }

    fn neighbours(&self, square: usize) -> impl Iterator<Item = usize> + use<> {
        let n = self.n;
        let (row, col) = (square / n, square % n);
        let steps = [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
        steps.into_iter().filter(move |&(row, col)| row < n && col < n).map(move |(row, col)| row * n + col)
    }

    fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.n];
        self.region_of.iter().flatten().for_each(|&region| sizes[region] += 1);
        sizes
    }

    /// Regions are numbered as they are met. Their own order would tell each queen's row.
    fn numbered(&self) -> Vec<Vec<i64>> {
        let met = self.region_of.iter().unique().collect_vec();
        let number = |region| 1 + met.iter().take_while(|&&earlier| earlier != region).count() as i64;
        self.region_of.chunks(self.n).map(|row| row.iter().map(number).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use itertools::iproduct;

    use super::*;

    /// The ways to go on from queens in `columns`, one in each of the first rows.
    fn completions(grid: &[Vec<i64>], columns: &mut Vec<usize>) -> usize {
        let row = columns.len();
        let mut count = usize::from(row == grid.len());
        for col in (0..grid.len()).filter(|_| row < grid.len()) {
            let clashes = |(r, &c): (usize, &usize)| {
                c == col || grid[r][c] == grid[row][col] || (r + 1 == row && c.abs_diff(col) == 1)
            };
            if !columns.iter().enumerate().any(clashes) {
                columns.push(col);
                count += completions(grid, columns);
                columns.pop();
            }
        }
        count
    }

    fn is_connected(squares: &[(usize, usize)]) -> bool {
        let mut reached = HashSet::from([squares[0]]);
        for (_, &(row, col)) in iproduct!(squares, squares) {
            if reached.iter().any(|&(r, c)| r.abs_diff(row) + c.abs_diff(col) == 1) {
                reached.insert((row, col));
            }
        }
        reached.len() == squares.len()
    }

    #[test]
    fn regions_are_connected_and_allow_one_solution() {
        for (n, seed) in iproduct!([1, 4, 5, 6, 7, 8], 0..4).chain([(10, 0)]) {
            let grid = regions(n as u32, seed).unwrap();
            let squares = iproduct!(0..n, 0..n).into_group_map_by(|&(row, col)| grid[row][col]);
            assert!(squares.keys().copied().sorted().eq(1..=n as i64), "{grid:?}");
            assert!(
                squares.values().all(|region| is_connected(region) && (n == 1 || region.len() > 1)),
                "{grid:?}"
            );
            assert_eq!(completions(&grid, &mut Vec::new()), 1, "{grid:?}");
        }
    }

    #[test]
    fn the_seed_alone_decides_and_impossible_sizes_are_refused() {
        assert_eq!(regions(7, 1).unwrap(), regions(7, 1).unwrap());
        assert_ne!(regions(7, 1).unwrap(), regions(7, 2).unwrap());
        assert!([0, 2, 3, LARGEST + 1].iter().all(|&n| regions(n, 0).is_err()));
    }
}
