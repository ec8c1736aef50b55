//! Queens on a board, not yet checked.

use std::sync::Arc;

use itertools::Either;

use super::Square;
use crate::error::{Error, Result};

/// Queens on a board, which may attack each other. It is iterated, never lent as a slice.
#[derive(Debug, Clone)]
pub struct Placement {
    n: u32,
    queens: Arc<Queens>,
}

#[derive(Debug)]
enum Queens {
    /// Each row's column, or 0 for an empty row.
    Columns(Vec<u32>),
    /// Sorted, without repeats.
    Squares(Vec<Square>),
}

impl Placement {
    /// Queens on the given squares of a board of `n`. Repeats are dropped.
    pub fn new(n: u32, queens: impl IntoIterator<Item = impl Into<Square>>) -> Result<Self> {
        let mut squares: Vec<Square> = queens.into_iter().map(Into::into).collect();
        if let Some(stray) = squares.iter().find(|square| !square.is_on(n)) {
            return Err(Error::input(format!("the queen on {stray} is off the board of {n}")));
        }
        squares.sort_unstable();
        squares.dedup();
        let queens = Arc::new(Queens::Squares(squares));
        Ok(Self { n, queens })
    }

    /// From each row's column, with 0 for an empty row. The checker catches a column past the edge.
    pub(crate) fn from_columns(columns: Vec<u32>) -> Self {
        let n = columns.len() as u32;
        let queens = Arc::new(Queens::Columns(columns));
        Self { n, queens }
    }

    /// The size of the board.
    pub fn n(&self) -> u32 {
        self.n
    }

    /// The queens, row by row.
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        match &*self.queens {
            Queens::Columns(columns) => {
                let squares = (1..).zip(columns).map(|(row, &col)| Square::new(row, col));
                Either::Left(squares.filter(|square| square.col != 0))
            }
            Queens::Squares(squares) => Either::Right(squares.iter().copied()),
        }
    }
}
