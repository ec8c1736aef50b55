//! Min-conflicts with a row queue (Van Humbeck, "Infinite N-Queens"), transposed to a queue of
//! columns: a greedy start, a bounded repair, and restarts.

mod board;
mod greedy;
mod repair;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rand::SeedableRng;

use super::local::{Effort, Rng, open_stretches};
use super::{Run, Search};
use crate::board::Placement;
use crate::error::Result;
use crate::queens::Frame;
use crate::{check, limits};
use board::Board;
use greedy::Order;

/// How long to go on before giving up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    /// For a fraction of the time that a complete solver would need.
    Brief,
    /// For about a second at least.
    Full,
}

impl Patience {
    /// The squares that repairs may look at. It grows as steeply as a complete solver's work does.
    fn allowance(self, open_rows: u32) -> u64 {
        let open = u64::from(open_rows);
        let brief = (open * open).saturating_mul(open + 32) / 4;
        match self {
            Self::Brief => brief,
            Self::Full => brief.saturating_add(100_000_000),
        }
    }
}

/// A queen for every row, or `None` if the search gave up.
pub(crate) fn solve(frame: &Frame<'_>, patience: Patience, run: &Run) -> Result<Search<Option<Placement>>> {
    require_memory(frame.problem().n())?;
    let mut rng = Rng::seed_from_u64(run.seed);
    let mut effort = Effort::new(&run.control, patience.allowance(frame.open_count()));
    let columns = fill(frame, open_stretches(frame.problem()), Order::Queue, &mut rng, &mut effort);
    Ok(columns.map(|columns| columns.map(Placement::from_columns)))
}

/// Each row's column, with queens at random in the given unpinned `rows`, or `None` on giving up.
pub(super) fn scatter(
    frame: &Frame<'_>,
    rows: impl Iterator<Item = Range<u32>> + Clone,
    rng: &mut Rng,
) -> Result<Option<Vec<u32>>> {
    require_memory(frame.problem().n())?;
    let control = Run::default().control;
    let mut effort = Effort::new(&control, Patience::Full.allowance(frame.open_count()));
    Ok(fill(frame, rows, Order::Random, rng, &mut effort)?)
}

fn require_memory(n: u32) -> Result<()> {
    // The search drops its tables before the checker makes its own.
    let bytes = 4 * u64::from(n) + Board::table_bytes(n).max(check::bytes_to_verify(n));
    limits::require_memory(bytes, format_args!("min-conflicts on a board of {n}"))
}

fn fill(
    frame: &Frame<'_>,
    rows: impl Iterator<Item = Range<u32>> + Clone,
    mut order: Order,
    rng: &mut Rng,
    effort: &mut Effort<'_>,
) -> Search<Option<Vec<u32>>> {
    let mut rounds = repair::FIRST_ROUNDS;
    loop {
        let mut board = Board::new(frame, effort)?;
        let waiting = greedy::start(&mut board, rows.clone(), order, rng, effort)?;
        match repair::run(&mut board, waiting, rounds, rng, effort)? {
            repair::Ending::Solved => return Ok(Some(board.into_columns())),
            repair::Ending::GaveUp => return Ok(None),
            repair::Ending::Stalled => (order, rounds) = (Order::Random, rounds + 1),
        }
    }
}
