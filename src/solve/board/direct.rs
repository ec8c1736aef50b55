//! Runs the methods that work on the board itself, and checks what they find.

use crate::board::{Placement, Problem};
use crate::check::{Answer, Evidence, Outcome, Solution, verify};
use crate::error::{Error, Result};
use crate::queens::{Contradiction, Frame, Reduced};
use crate::search::backtrack::Backtrack;
use crate::search::min_conflicts::{self, Patience};
use crate::search::{Run, construct, tabu};
use crate::solve::method::Direct;
use crate::solve::{Options, Solver};

/// Runs an incomplete method, which gives up where there is no solution, unless pins clash outright.
pub(super) fn search(problem: &Problem, method: Direct, options: &Options) -> Result<Answer> {
    let gave_up = |why: &str| Ok(options.says(Outcome::Unknown(None)).because(why));
    if method == Direct::Construct
        && let Some(answer) = constructed(problem)?
    {
        return Ok(answer);
    }
    let frame = match Frame::within_memory(problem)? {
        Ok(frame) => frame,
        Err(contradiction) => return Ok(refuted(problem, &contradiction)),
    };
    let placement = match method {
        Direct::Construct => return gave_up("no construction fits this board"),
        Direct::Tabu => {
            let mut trace = options
                .on_tabu_move
                .as_ref()
                .map(|listener| |step: &tabu::Iteration| listener.0(&step.to_string()));
            tabu::solve(&frame, &options.tabu, &options.run(), trace.as_mut().map(|trace| trace as _))?
        }
        Direct::MinConflicts => min_conflicts::solve(&frame, Patience::Full, &options.run())?,
    };
    drop(frame);
    match placement {
        Some(placement) => found(problem, placement, options.method.name()),
        None => gave_up("the search gave up; a complete solver can tell whether there is a solution"),
    }
}

pub(super) fn constructed(problem: &Problem) -> Result<Option<Answer>> {
    let Some((placement, name)) = construct::construct(problem)? else { return Ok(None) };
    Ok(Some(found(problem, placement, Solver::Construct)?.because(name)))
}

pub(super) fn backtrack(problem: &Problem, reduced: &Reduced, run: &Run) -> Result<Answer> {
    match Backtrack::for_board(reduced)?.find(run)? {
        Some(chosen) => found(
            problem,
            reduced.placement(chosen.iter().map(|&square| square as usize))?,
            Solver::Backtrack,
        ),
        None => Ok(Answer::new(Outcome::Infeasible, Solver::Backtrack, Evidence::Solver)),
    }
}

pub(in crate::solve) fn refuted(problem: &Problem, contradiction: &Contradiction) -> Answer {
    Answer::refuted(contradiction.describe(problem))
}

pub(super) fn found(
    problem: &Problem,
    placement: Placement,
    solver: impl std::fmt::Display,
) -> Result<Answer> {
    Ok(Answer::found(checked(problem, placement)?, solver, Evidence::Solver))
}

pub(super) fn checked(problem: &Problem, placement: Placement) -> Result<Solution> {
    verify(problem, placement).map_err(|faults| {
        Error::solver(format!("the solver's answer failed its check: {}", faults.describe(problem)))
    })
}
