//! Which squares hold a queen in every solution, in some, and in none.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use itertools::iproduct;

use super::Freedom;
use super::oracle::decided;
use crate::board::{Problem, Square};
use crate::check::Solution;
use crate::compile::Subject;
use crate::error::{Error, Result};
use crate::queens::Frame;
use crate::solve::{Options, dispatch, for_each_solution};

/// The most open rows whose squares are all tried.
const MAPPED_ROWS: u32 = 100;

/// Fills in `freedom` as far as it gets.
pub(super) fn explore(subject: Subject<'_>, options: &Options, freedom: &mut Freedom) -> Result<()> {
    let mut solutions = Vec::new();
    let count = for_each_solution(subject, options, |answer| {
        solutions.extend(answer.solution().cloned());
        if solutions.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    let is_unique = if solutions.len() == 2 { false } else { count.exact().ok_or_else(Error::stopped)? == 1 };
    freedom.is_unique = Some(is_unique);

    let Some(board) = subject.front_end().board() else { return Ok(()) };
    let mut seen =
        Seen { always: freedom.solution.queens().collect(), ever: freedom.solution.queens().collect() };
    solutions.iter().for_each(|solution| seen.add(solution));
    if !is_unique {
        let Some(squares) = open_squares(subject, board.n()) else { return Ok(()) };
        for (done, &square) in (0..).zip(&squares) {
            options.control.report("trying each square", done, squares.len() as u64);
            let wants_queen = !seen.ever.contains(&square);
            if wants_queen || seen.always.contains(&square) {
                let add = if wants_queen { Problem::with_pins } else { Problem::with_blocked };
                let other =
                    decided(dispatch(subject.on_board(add(board.clone(), [square])?).subject(), options)?)?;
                other
                    .iter()
                    .filter(|other| other.objective() == freedom.solution.objective())
                    .for_each(|other| seen.add(other));
            }
        }
    }
    freedom.sometimes = Some(seen.ever.difference(&seen.always).copied().collect());
    freedom.always = Some(seen.always.into_iter().collect());
    Ok(())
}

struct Seen {
    always: BTreeSet<Square>,
    ever: BTreeSet<Square>,
}

impl Seen {
    fn add(&mut self, solution: &Solution) {
        let queens: BTreeSet<Square> = solution.queens().collect();
        self.always.retain(|square| queens.contains(square));
        self.ever.extend(queens);
    }
}

/// The squares that may go either way, unless they are too many to try.
fn open_squares(subject: Subject<'_>, n: u32) -> Option<Vec<Square>> {
    let Some(problem) = subject.queens() else {
        return (n <= MAPPED_ROWS).then(|| iproduct!(1..=n, 1..=n).map(Square::from).collect());
    };
    let frame = Frame::new(problem).ok().filter(|frame| frame.open_count() <= MAPPED_ROWS)?;
    let crossings = iproduct!(frame.open_rows(), frame.open_columns().collect::<Vec<_>>());
    Some(crossings.map(Square::from).filter(|&square| frame.is_open(square)).collect())
}
