//! Checks queens on a board.

mod fault;
mod inspection;
mod marks;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use itertools::Either;

pub use fault::{Fault, Faults};
use inspection::Inspection;
use marks::Bitmap;

use super::Solution;
use crate::board::{Placement, Problem};

/// With more rows than this to a queen, a hash set of lines is smaller than a bit for each.
const ROWS_PER_SPARSE_QUEEN: usize = 128;

/// Holds `placement` against `problem`. Fewer than n queens will do if the problem maximises.
///
/// ```
/// use queenc::board::Placement;
/// use queenc::{Problem, verify};
///
/// let problem = Problem::new(4)?;
/// assert!(verify(&problem, Placement::new(4, [(1, 2), (2, 4), (3, 1), (4, 3)])?).is_ok());
/// assert!(verify(&problem, Placement::new(4, [(1, 1), (2, 2), (3, 4), (4, 3)])?).is_err());
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn verify(problem: &Problem, placement: Placement) -> Result<Solution, Faults> {
    let queens = inspect(problem, &placement, !problem.is_maximizing())?;
    Ok(Solution {
        placement: Some(placement),
        objective: problem.is_maximizing().then_some(queens as i64),
        ..Solution::EMPTY
    })
}

/// Like [`verify`], but allows fewer than n queens, and returns their number.
pub(crate) fn verify_partial(problem: &Problem, placement: &Placement) -> Result<u64, Faults> {
    inspect(problem, placement, false)
}

/// The memory that checking a full board of `n` takes.
pub(crate) fn bytes_to_verify(n: u32) -> u64 {
    Bitmap::bytes(n)
}

fn inspect(problem: &Problem, placement: &Placement, must_be_full: bool) -> Result<u64, Faults> {
    let n = problem.n();
    if placement.n() != n {
        let mut faults = Faults::default();
        faults.record(Fault::WrongSize(placement.n()));
        return Err(faults);
    }
    let mut findings = match placement.contents() {
        Either::Left(batches) => Inspection::new(problem, Bitmap::new(n)).of_columns(batches),
        Either::Right(squares) if squares.len() < n as usize / ROWS_PER_SPARSE_QUEEN => {
            Inspection::new(problem, HashSet::new()).of_squares(squares)
        }
        Either::Right(squares) => Inspection::new(problem, Bitmap::new(n)).of_squares(squares),
    };
    let queens = findings.queens;
    if must_be_full && queens < n.into() {
        findings.faults.record(Fault::TooFew(queens));
    }
    if findings.faults.total == 0 { Ok(queens) } else { Err(findings.with_attackers_from(placement)) }
}
