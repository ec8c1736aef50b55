//! The default solver: cheap methods first, then complete ones.

use super::{Options, Solver, direct, formula, race};
use crate::board::Problem;
use crate::check::{Answer, Outcome};
use crate::compile::{Compiled, Subject};
use crate::error::Result;
use crate::queens::{Contradiction, Frame, Reduced, TightLines};
use crate::search::backtrack::Backtrack;
use crate::search::min_conflicts::{self, Patience};

/// From this many open rows, local search takes long to give up, and a formula is large.
pub(super) const LARGE: u32 = 128;
/// Beyond this many, looking at every line costs more than local search does.
const VAST: u32 = 100_000;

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
    let frame = match Frame::within_memory(problem)? {
        Ok(frame) => frame,
        Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
    };
    if (LARGE..=VAST).contains(&frame.open_count())
        && !problem.is_empty_board()
        && let Some(answer) = tight_lines_first(&frame, options)?
    {
        return Ok(answer);
    }
    if let Some(placement) = min_conflicts::solve(&frame, Patience::Brief, &options.run())?? {
        let solver = if frame.open_count() == 0 { direct::PRESOLVE } else { Solver::MinConflicts.name() };
        drop(frame);
        return direct::found(problem, placement, solver);
    }
    match Reduced::within(&frame)? {
        Ok(reduced) => race::backtrack_and_cadical(problem, &reduced, options),
        Err(contradiction) => Ok(direct::refuted(problem, &contradiction)),
    }
}

/// Refutes the tight lines, or fills them and leaves the rest to local search, if either works.
fn tight_lines_first(frame: &Frame<'_>, options: &Options) -> Result<Option<Answer>> {
    let (problem, run) = (frame.problem(), options.run());
    let Some(tight) = TightLines::of(frame) else { return Ok(None) };
    if let Some(line) = tight.empty_line() {
        return Ok(Some(direct::refuted(problem, &Contradiction::NoFreeSquare(line, Vec::new()))));
    }
    let Some(chosen) = Backtrack::for_model(&tight.model()?)?.find(&run)? else {
        return Ok(Some(options.clone().solver(Solver::Backtrack).says(Outcome::Infeasible)));
    };
    let filled =
        problem.clone().with_pins(chosen.iter().map(|&position| tight.squares[position as usize]))?;
    let Ok(frame) = Frame::new(&filled) else { return Ok(None) };
    brief_search(&frame, options)
}

/// A solution, if local search finds one in less time than a formula would take.
pub(super) fn brief_search(frame: &Frame<'_>, options: &Options) -> Result<Option<Answer>> {
    let placement = min_conflicts::solve(frame, Patience::Brief, &options.run())??;
    placement.map(|placement| direct::found(frame.problem(), placement, Solver::MinConflicts)).transpose()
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
