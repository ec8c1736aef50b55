//! The eight symmetries of a square board.

use super::{Diagonal, Problem, Square};

/// A rotation or reflection: an optional transposition, then optional flips.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub transpose: bool,
    pub flip_rows: bool,
    pub flip_columns: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(|bits| Self {
            transpose: bits & 4 != 0,
            flip_rows: bits & 2 != 0,
            flip_columns: bits & 1 != 0,
        })
    }

    /// Those that map the pins, blocked squares and excluded diagonals onto themselves.
    pub fn of(problem: &Problem) -> Vec<Self> {
        let n = problem.n();
        let keeps = |symmetry: &Self| {
            let closed = |squares: &[Square]| {
                let has_image = |&square| squares.binary_search(&symmetry.apply(square, n)).is_ok();
                squares.iter().all(has_image)
            };
            let diagonals = problem.excluded_diagonals();
            let has_image =
                |&diagonal| diagonals.binary_search(&symmetry.apply_to_diagonal(diagonal, n)).is_ok();
            closed(problem.pins()) && closed(problem.blocked()) && diagonals.iter().all(has_image)
        };
        Self::all().filter(keeps).collect()
    }

    pub fn apply(self, square: Square, n: u32) -> Square {
        let Square { row, col } = square;
        let (row, col) = if self.transpose { (col, row) } else { (row, col) };
        let flip = |flipped: bool, at: u32| if flipped { n + 1 - at } else { at };
        Square::new(flip(self.flip_rows, row), flip(self.flip_columns, col))
    }

    fn apply_to_diagonal(self, diagonal: Diagonal, n: u32) -> Diagonal {
        let turns = self.flip_rows != self.flip_columns;
        let is_difference = matches!(diagonal, Diagonal::Difference(_)) != turns;
        let through_image = |square| Diagonal::through(self.apply(square, n))[usize::from(is_difference)];
        diagonal.squares(n).next().map_or(diagonal, through_image)
    }
}
