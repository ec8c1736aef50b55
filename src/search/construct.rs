//! The constructions of Hoffman, Loessi and Moore (Mathematics Magazine 42(2), 1969).
//!
//! Each is at most five chains of knight's moves, so it is turned, tested and streamed without an
//! array of its queens.

use crate::board::{ColumnSource, Diagonal, Placement, Problem, Square, Symmetry};
use crate::error::Result;
use crate::{check, limits};

/// The rows in a batch of columns, which stays in the first-level cache.
const BATCH: u32 = 4096;

/// The first symmetric image of the construction that fits `problem`, and the construction's name.
pub(crate) fn construct(problem: &Problem) -> Result<Option<(Placement, &'static str)>> {
    let n = problem.n();
    let Some((construction, name)) = Construction::for_size(n) else {
        return Ok(None);
    };
    let mut images = Symmetry::all().map(|symmetry| construction.image(symmetry));
    let Some(image) = images.find(|image| image.fits(problem)) else {
        return Ok(None);
    };
    limits::require_memory(check::bytes_to_verify(n), format_args!("checking a board of {n}"))?;
    Ok(Some((Placement::streamed(n, image), name)))
}

#[derive(Debug)]
struct Construction {
    n: u32,
    chains: Vec<Chain>,
}

/// Queens a knight's move apart, going down the board.
#[derive(Debug, Clone, Copy)]
struct Chain {
    top: Square,
    down: u32,
    right: i32,
    /// At least 1.
    length: u32,
}

impl Construction {
    fn for_size(n: u32) -> Option<(Self, &'static str)> {
        let (even, half) = (n - n % 2, n / 2);
        // The upper half, as the first row, first column and length of each chain.
        let (upper, name) = match even {
            2 => return None,
            _ if even % 6 != 2 => (vec![(1, 2, half)], "A"),
            _ => {
                let unwrapped = half / 2 + 1;
                (vec![(1, half, unwrapped), (unwrapped + 1, 2 * unwrapped - half, half - unwrapped)], "B")
            }
        };
        let chain = |(row, col, length)| Chain { top: Square::new(row, col), down: 1, right: 2, length };
        let half_turn = Symmetry { transpose: false, flip_rows: true, flip_columns: true };
        let upper = upper.into_iter().map(chain).filter(|chain| chain.length > 0);
        let mut chains: Vec<_> = upper.flat_map(|chain| [chain, chain.image(half_turn, even)]).collect();
        if n == even {
            return Some((Self { n, chains }, name));
        }
        // Neither A nor B uses the main diagonal, so its last square is free.
        chains.push(chain((n, n, 1)));
        Some((Self { n, chains }, "C"))
    }

    fn image(&self, symmetry: Symmetry) -> Self {
        Self { n: self.n, chains: self.chains.iter().map(|chain| chain.image(symmetry, self.n)).collect() }
    }

    fn fits(&self, problem: &Problem) -> bool {
        let holds = |&square: &Square| self.chains.iter().any(|chain| chain.holds(square));
        let meets = |&diagonal: &Diagonal| self.chains.iter().any(|chain| chain.meets(diagonal));
        problem.pins().iter().all(holds)
            && !problem.blocked().iter().any(holds)
            && !problem.excluded_diagonals().iter().any(meets)
    }
}

impl ColumnSource for Construction {
    fn batches(&self) -> Box<dyn Iterator<Item = Vec<u32>> + Send + '_> {
        Box::new((1..=self.n).step_by(BATCH as usize).map(|first_row| {
            let mut columns = vec![0; BATCH.min(self.n + 1 - first_row) as usize];
            self.chains.iter().for_each(|chain| chain.fill(first_row, &mut columns));
            columns
        }))
    }
}

impl Chain {
    fn queen(self, index: u32) -> Square {
        let col = self.top.col.wrapping_add_signed(self.right.wrapping_mul(index as i32));
        Square::new(self.top.row + self.down * index, col)
    }

    fn image(self, symmetry: Symmetry, n: u32) -> Self {
        let [a, b] = [0, self.length - 1].map(|index| symmetry.apply(self.queen(index), n));
        let (top, bottom) = (a.min(b), a.max(b));
        let across = self.right.unsigned_abs();
        let (down, across) = if symmetry.transpose { (across, self.down) } else { (self.down, across) };
        let right = if bottom.col < top.col { -(across as i32) } else { across as i32 };
        Self { top, down, right, length: self.length }
    }

    /// The index of the queen at which a quantity that grows by `step` has grown by `distance`.
    fn index_at(self, distance: i64, step: i64) -> Option<u32> {
        u32::try_from(distance / step).ok().filter(|&index| distance % step == 0 && index < self.length)
    }

    fn holds(self, square: Square) -> bool {
        let index = self.index_at(i64::from(square.row) - i64::from(self.top.row), self.down.into());
        index.is_some_and(|index| self.queen(index) == square)
    }

    fn meets(self, diagonal: Diagonal) -> bool {
        let (row, col) = (i64::from(self.top.row), i64::from(self.top.col));
        let (down, right) = (i64::from(self.down), i64::from(self.right));
        match diagonal {
            Diagonal::Sum(k) => self.index_at(k - (row + col), down + right).is_some(),
            Diagonal::Difference(k) => self.index_at(k - (row - col), down - right).is_some(),
        }
    }

    /// Writes its share of `columns`, which are those of the rows from `first_row` on.
    fn fill(self, first_row: u32, columns: &mut [u32]) {
        let queens_above = |row: u32| row.saturating_sub(self.top.row).div_ceil(self.down).min(self.length);
        let indices = queens_above(first_row)..queens_above(first_row + columns.len() as u32);
        if indices.is_empty() {
            return;
        }
        let entries = &mut columns[(self.queen(indices.start).row - first_row) as usize..];
        let write = |(entry, index): (&mut u32, u32)| *entry = self.queen(index).col;
        // A step that is known to be 1 lets the loop be vectorised.
        match self.down {
            1 => entries.iter_mut().zip(indices).for_each(write),
            down => entries.iter_mut().step_by(down as usize).zip(indices).for_each(write),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::verify;

    fn columns(n: u32) -> (Vec<u32>, &'static str) {
        let (placement, name) = construct(&Problem::new(n).unwrap()).unwrap().unwrap();
        (placement.queens().map(|queen| queen.col).collect(), name)
    }

    #[test]
    fn gives_the_published_boards() {
        assert_eq!(columns(12), (vec![2, 4, 6, 8, 10, 12, 1, 3, 5, 7, 9, 11], "A"));
        assert_eq!(columns(14), (vec![7, 9, 11, 13, 1, 3, 5, 10, 12, 14, 2, 4, 6, 8], "B"));
        assert_eq!(columns(15), (vec![7, 9, 11, 13, 1, 3, 5, 10, 12, 14, 2, 4, 6, 8, 15], "C"));
    }

    #[test]
    fn every_image_solves_every_size_but_two_and_three() {
        for n in (1..200).chain(2 * BATCH - 3..2 * BATCH + 9) {
            let problem = Problem::new(n).unwrap();
            assert_eq!(construct(&problem).unwrap().is_none(), n == 2 || n == 3);
            let Some((construction, _)) = Construction::for_size(n) else { continue };
            for symmetry in Symmetry::all() {
                let placement = Placement::streamed(n, construction.image(symmetry));
                assert!(verify(&problem, placement).is_ok(), "{n} {symmetry:?}");
            }
        }
    }

    #[test]
    fn answers_exactly_when_an_image_fits() {
        for n in 4..=21 {
            let empty = || Problem::new(n).unwrap();
            let (plain, _) = construct(&empty()).unwrap().unwrap();
            let image = |s: Symmetry| Placement::new(n, plain.queens().map(|q| s.apply(q, n))).unwrap();
            for square in itertools::iproduct!(1..=n, 1..=n).map(Square::from) {
                let problems = [
                    empty().with_pins([square]),
                    empty().with_blocked([square, Square::new(1, 2)]),
                    empty().with_excluded_diagonals(Diagonal::through(square)),
                ];
                for problem in problems.map(Result::unwrap) {
                    let fits = Symmetry::all().any(|symmetry| verify(&problem, image(symmetry)).is_ok());
                    let answer = construct(&problem).unwrap();
                    assert_eq!(answer.is_some(), fits, "{problem:?}");
                    assert!(answer.is_none_or(|(placement, _)| verify(&problem, placement).is_ok()));
                }
            }
        }
    }
}
