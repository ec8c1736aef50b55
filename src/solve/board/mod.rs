//! The methods that know the rules of N-queens. `auto` tries the cheap ones first, and then complete ones.

pub(super) mod direct;
mod first;
mod list;
mod most_queens;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::OnceLock;

pub(super) use first::first;
pub(super) use list::{count, list};

use super::method::Method;
use super::scheduler::{self, Member, Share, Turn};
use super::scoreboard::Scoreboard;
use super::tuning::{LARGE, VAST};
use super::{Options, Solver, formula, optimize};
use crate::board::Problem;
use crate::check::{Answer, Outcome, Solution};
use crate::compile::Compiled;
use crate::error::{Error, Result};
use crate::queens::{Contradiction, Frame, Reduced, TightLines};
use crate::search::backtrack::Backtrack;
use crate::search::min_conflicts::{self, Patience};

pub(super) fn solve(problem: &Problem, options: &Options) -> Result<Answer> {
    match (&options.method, problem.is_maximizing()) {
        (&Method::Direct(method), _) => direct::search(problem, method, options),
        (Method::Auto, true) => most_queens(problem, options),
        (Method::Auto, false) => match cheap_methods(problem, options)? {
            Break(answer) => Ok(answer),
            Continue(frame) => match Reduced::within(&frame)? {
                Ok(reduced) => backtrack_and_sat(problem, &reduced, options),
                Err(contradiction) => Ok(direct::refuted(problem, &contradiction)),
            },
        },
        (_, true) => most_queens::solve(problem, problem.n(), options),
        (_, false) if !options.presolve => formula::solve(&options.compile_for_one(problem.into())?, options),
        (_, false) => match Reduced::new(problem)? {
            Ok(reduced) => direct::backtrack(problem, &reduced, &options.run()),
            Err(contradiction) => Ok(direct::refuted(problem, &contradiction)),
        },
    }
}

/// Backtracking wins on nearly every tight board. A SAT solver wins where a small part of the board holds the
/// contradiction, and then it wins early.
fn backtrack_and_sat(problem: &Problem, reduced: &Reduced, options: &Options) -> Result<Answer> {
    let (first, compiled) = (OnceLock::new(), OnceLock::new());
    let options = &options.clone().solver(Solver::SAT).control(options.control.child());
    let backtrack = |_| {
        _ = first.set(direct::backtrack(problem, reduced, &options.run())?);
        Ok(Turn::Decided)
    };
    let mut started = None;
    let sat = |budget| {
        let (scoreboard, worker) = match &mut started {
            Some(started) => started,
            empty => {
                let presolved = Compiled::plain(problem.into(), reduced.clone().ground()?);
                let scoreboard = Scoreboard::new(compiled.get_or_init(|| presolved), options)?;
                empty.insert((scoreboard.clone(), optimize::sat(scoreboard, options.clone())?))
            }
        };
        let turn = scoreboard.judge(|| worker.step(budget))?;
        if turn == Turn::Decided {
            _ = first.set(scoreboard.answer(Ok(()))?);
        }
        Ok(turn)
    };
    let members = vec![
        Member { name: "backtrack", share: Share::Complete((1, 1)), worker: Box::new(backtrack) },
        Member { name: Solver::SAT.name(), share: Share::Background, worker: Box::new(sat) },
    ];
    scheduler::run(members, options.run().threads, &options.control)?;
    first.into_inner().ok_or_else(Error::stopped)
}

fn cheap_methods<'p>(problem: &'p Problem, options: &Options) -> Result<ControlFlow<Answer, Frame<'p>>> {
    // A seed asks for a random board, which the construction is not.
    if problem.is_empty_board()
        && options.seed.is_none()
        && let Some(answer) = direct::constructed(problem)?
    {
        return Ok(Break(answer));
    }
    let frame = match Frame::within_memory(problem)? {
        Ok(frame) => frame,
        Err(contradiction) => return Ok(Break(direct::refuted(problem, &contradiction))),
    };
    if (LARGE..=VAST).contains(&frame.open_count())
        && !problem.is_empty_board()
        && let Some(answer) = tight_lines_first(&frame, options)?
    {
        return Ok(Break(answer));
    }
    options.control.note(|| format!("trying min-conflicts on {} open rows", frame.open_count()));
    if let Some(placement) = min_conflicts::solve(&frame, Patience::Brief, &options.run())? {
        let solver = if frame.open_count() == 0 { Answer::PRESOLVE } else { Solver::MinConflicts.name() };
        drop(frame);
        return direct::found(problem, placement, solver).map(Break);
    }
    Ok(Continue(frame))
}

/// Refutes the tight lines, or fills them and leaves the rest to local search, if either works.
fn tight_lines_first(frame: &Frame<'_>, options: &Options) -> Result<Option<Answer>> {
    let (problem, run) = (frame.problem(), options.run());
    let Some(tight) = TightLines::of(frame) else { return Ok(None) };
    options
        .control
        .note(|| format!("trying backtrack on the {} squares of the tight lines", tight.squares.len()));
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
    let placement = min_conflicts::solve(frame, Patience::Brief, &options.run())?;
    placement.map(|placement| direct::found(frame.problem(), placement, Solver::MinConflicts)).transpose()
}

/// A full board, where there is one, is found sooner by the methods that want nothing less.
fn most_queens(problem: &Problem, options: &Options) -> Result<Answer> {
    let is_refuted = match cheap_methods(&problem.exactly_n(), options)? {
        Break(full) => match full.solution().and_then(Solution::placement) {
            Some(placement) => return direct::found(problem, placement.clone(), &full.solver),
            None => matches!(full.outcome, Outcome::Infeasible),
        },
        Continue(_) => false,
    };
    most_queens::solve(problem, problem.n() - u32::from(is_refuted), options)
}
