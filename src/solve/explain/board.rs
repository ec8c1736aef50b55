//! Questions about a board. Each is a problem of its own, so presolve keeps it as small as its open rows, where
//! one formula for all questions would need a variable for every square.

use super::cover::sufficient_pins;
use crate::board::{Part, Problem};
use crate::check::Answer;
use crate::error::Result;
use crate::queens::{Contradiction, Frame, Reduced};
use crate::solve::board::{brief_search, direct};
use crate::solve::{Method, Options, Solver, dispatch, tuning};

/// There is no answer where it is plain that the pins are a solution.
pub(super) fn decide(board: &Problem, options: &Options) -> Result<Option<Answer>> {
    if board.is_maximizing() {
        // Where any number of queens will do, only the pins themselves can clash.
        return Ok(Frame::new(board).err().map(|clash| direct::refuted(board, &clash)));
    }
    // With many pins gone, the formula of a chosen solver would be too large to build.
    let is_large = board.n().saturating_sub(board.pins().len() as u32) >= tuning::LARGE;
    if is_large || matches!(options.method, Method::Auto) {
        return dispatch(board.into(), &options.clone().solver(Solver::Auto)).map(Some);
    }
    // A solution is checked whoever finds it, so only a "no" has to come from the chosen solver.
    match Frame::new(board).map_or(Ok(None), |frame| brief_search(&frame, options))? {
        None => dispatch(board.into(), options).map(Some),
        found => Ok(found),
    }
}

/// Parts of an unsolvable `board` that are plainly enough to keep it so.
pub(super) fn plain_core(board: &Problem) -> Option<Vec<Part>> {
    Some(match Frame::new(board) {
        Ok(_) => {
            let pins = sufficient_pins(board)?.into_iter().map(|position| Part::Pin(board.pins()[position]));
            pins.chain(board.parts().skip(board.pins().len())).collect()
        }
        Err(Contradiction::PinsAttack(a, b, _)) => vec![Part::Pin(a.min(b)), Part::Pin(a.max(b))],
        Err(Contradiction::PinBlocked(pin)) => vec![Part::Pin(pin), Part::Blocked(pin)],
        Err(Contradiction::PinExcluded(pin, diagonal)) => vec![Part::Pin(pin), Part::Diagonal(diagonal)],
        Err(Contradiction::NoFreeSquare(..)) => return None,
    })
}

pub(super) fn plain_reason(board: &Problem) -> Option<String> {
    // Presolve is quadratic in the open rows, and with many of them it finds no more than this.
    let contradiction = match Frame::new(board) {
        Err(contradiction) => contradiction,
        Ok(frame) if frame.open_count() <= 3000 => Reduced::within(&frame).ok()?.err()?,
        Ok(_) => return None,
    };
    Some(contradiction.describe(board))
}
