//! The default solver: cheap methods first, then complete ones.

use std::time::Duration;

use super::engine::Sat;
use super::{Options, Solver, direct, formula};
use crate::backend::cadical;
use crate::board::Problem;
use crate::check::{Answer, Outcome};
use crate::compile::{Compiled, Subject};
use crate::error::{ErrorKind, Result};
use crate::queens::{Frame, Reduced};
use crate::search::backtrack::Backtrack;
use crate::search::min_conflicts::{self, Patience};

/// Most problems that reach backtracking fall to it at once, and never pay for a formula.
const HEAD_START: Duration = Duration::from_millis(5);

pub(super) fn solve(subject: Subject<'_>, options: &Options) -> Result<Answer> {
    match subject {
        Subject::Board(problem) if problem.is_maximizing() => most_queens(problem, options),
        Subject::Board(problem) => board(problem, options),
        _ => {
            let compiled = options.compile_for_one(subject)?;
            formula::solve(&compiled, &options.clone().solver(Solver::Cadical))
        }
    }
}

/// The complete solver for listing or counting the solutions of a model.
pub(super) fn enumerator(compiled: &Compiled<'_>) -> Solver {
    let suits = compiled.model().objective().is_none()
        && !compiled.has_helpers()
        && Backtrack::for_model(compiled.model()).is_ok();
    if suits { Solver::Backtrack } else { Solver::Cadical }
}

fn board(problem: &Problem, options: &Options) -> Result<Answer> {
    // A seed asks for a random board, which the construction is not.
    if problem.is_empty_board()
        && options.seed.is_none()
        && let Some(answer) = direct::constructed(problem)?
    {
        return Ok(answer);
    }
    let frame = match Frame::new(problem) {
        Ok(frame) => frame,
        Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
    };
    if let Some(placement) = min_conflicts::solve(&frame, Patience::Brief, &options.run())?? {
        let solver = if frame.open_count() == 0 { direct::PRESOLVE } else { Solver::MinConflicts.name() };
        drop(frame);
        return direct::found(problem, placement, solver);
    }
    match Reduced::within(&frame)? {
        Ok(reduced) => complete(problem, &reduced, options),
        Err(contradiction) => Ok(direct::refuted(problem, &contradiction)),
    }
}

fn complete(problem: &Problem, reduced: &Reduced, options: &Options) -> Result<Answer> {
    let _ = (HEAD_START, cadical::PROBE, Sat::new, ErrorKind::Stopped);
    direct::backtrack_reduced(problem, reduced, &options.run())
}

/// A full board, where there is one, is found sooner by the methods that want nothing less.
fn most_queens(problem: &Problem, options: &Options) -> Result<Answer> {
    let full = board(&problem.exactly_n(), options)?;
    match full.outcome {
        Outcome::Solved(solution) => match solution.placement() {
            Some(placement) => direct::found(problem, placement.clone(), full.solver),
            None => Ok(options.says(Outcome::Unknown(None))),
        },
        _ => formula::solve(&options.compile(problem.into())?, &options.clone().solver(Solver::Cadical)),
    }
}
