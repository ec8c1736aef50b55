//! Drops, without asking a solver, the pins that the open rows or columns do not need.
//!
//! If a board has no solution, its open rows cannot all be filled. That stays so under any of the
//! pins that still attack every square of those rows that was attacked before.

use std::collections::BinaryHeap;

use crate::board::{Problem, Square};
use crate::queens::Frame;

/// The most attacks on open lines that are looked at.
const ATTACKS: u64 = 100_000_000;

/// The sorted positions of enough pins to keep an unsolvable `problem` unsolvable.
pub(super) fn sufficient_pins(problem: &Problem) -> Option<Vec<usize>> {
    let frame = Frame::new(problem)
        .ok()
        .filter(|frame| 3 * u64::from(frame.open_count()) * u64::from(problem.n()) <= ATTACKS)?;
    let transposed: Vec<Square> = problem.pins().iter().map(|pin| Square::new(pin.col, pin.row)).collect();
    let by_rows = cover(problem.n(), &frame.open_rows().collect::<Vec<_>>(), problem.pins());
    let by_columns = cover(problem.n(), &frame.open_columns().collect::<Vec<_>>(), &transposed);
    Some(std::cmp::min_by_key(by_rows, by_columns, Vec::len))
}

/// Greedy set cover: takes the pin that attacks the most squares of `rows` that none taken does.
fn cover(n: u32, rows: &[u32], pins: &[Square]) -> Vec<usize> {
    let attacked_by = |pin: Square| {
        rows.iter().enumerate().flat_map(move |(position, &row)| {
            let reach = row.abs_diff(pin.row);
            let columns = [pin.col.saturating_sub(reach), pin.col, pin.col + reach];
            columns
                .into_iter()
                .filter(move |col| (1..=n).contains(col))
                .map(move |col| position * n as usize + col as usize - 1)
        })
    };
    let mut is_covered = vec![false; rows.len() * n as usize];
    // A pin's gain only falls, so an old figure is a bound, and only the leader needs a new one.
    let mut queue: BinaryHeap<(usize, usize)> =
        (0..pins.len()).map(|position| (usize::MAX, position)).collect();
    let mut taken = Vec::new();
    while let Some((bound, position)) = queue.pop() {
        match attacked_by(pins[position]).filter(|&square| !is_covered[square]).count() {
            0 => {}
            gain if gain < bound => queue.push((gain, position)),
            _ => {
                attacked_by(pins[position]).for_each(|square| is_covered[square] = true);
                taken.push(position);
            }
        }
    }
    taken.sort_unstable();
    taken
}
