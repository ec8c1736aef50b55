//! The default solver: cheap methods first, then complete ones.

use std::ops::ControlFlow::{self, Break, Continue};

use super::portfolio::{self, Member, Share};
use super::scoreboard::Scoreboard;
use super::tuning::{
    COMPACT_HANDICAP, LARGE, LOCAL_SEARCH_HANDICAP, LOCAL_SEARCH_WORK, SECOND_FORMULA_MENTIONS, VAST,
};
use super::{Options, Solver, direct, formula, most_queens};
use crate::board::Problem;
use crate::check::{Answer, Outcome, Solution};
use crate::compile::{Compiled, Subject};
use crate::control::Control;
use crate::encode::Tuning;
use crate::error::{Error, Result};
use crate::queens::{Contradiction, Frame, Reduced, TightLines};
use crate::search::backtrack::Backtrack;
use crate::search::min_conflicts::{self, Patience};
use crate::search::{Run, breakout};

pub(super) fn solve(subject: Subject<'_>, options: &Options) -> Result<Answer> {
    match subject {
        Subject::Board(problem) if problem.is_maximizing() => most_queens(problem, options),
        Subject::Board(problem) => board(problem, options),
        _ => formula::solve(&options.compile_for_one(subject)?, options),
    }
}

/// CaDiCaL, lazy clause generation, local search, and CaDiCaL on another encoding, all with one scoreboard.
pub(super) fn portfolio(scoreboard: &Scoreboard<'_>, options: &Options) -> Result<()> {
    let on = |solver, control| options.clone().solver(solver).control(control);
    let cadical = |tuning| {
        Box::new(move |control| {
            let mut options = on(Solver::SAT, control);
            options.encoding.tuning = tuning;
            formula::run(scoreboard, &options)
        })
    };
    let cores = options.run().threads;
    let turns = |name, handicap, run| Member { name, share: Share::Turns { handicap }, run };
    // With a second core, the first solver never gives up its own.
    let mut members = vec![turns("cadical", u64::from(cores == 1), cadical(Tuning::Cadical) as _)];
    // Among Booleans alone, it would only be a slower SAT solver.
    if !scoreboard.model().is_propositional() {
        let lcg = Box::new(|control| formula::run(scoreboard, &on(Solver::Lcg, control)));
        members.push(turns("lcg", 1, lcg as _));
    }
    if scoreboard.model().objective().is_none() {
        let search = Box::new(|control| local_search(scoreboard, &on(Solver::MinConflicts, control)));
        members.push(turns("min-conflicts", LOCAL_SEARCH_HANDICAP, search as _));
    }
    // On one core, a second SAT solver would cost the first more than it is likely to gain. A large model of
    // Booleans has only one formula, which would then be in memory twice.
    let model = scoreboard.model();
    let is_worth_it =
        cores > 1 && (!model.is_propositional() || model.mentions()? <= SECOND_FORMULA_MENTIONS);
    members.extend(
        is_worth_it.then(|| {
            turns("cadical on the compact encoding", COMPACT_HANDICAP, cadical(Tuning::Compact) as _)
        }),
    );
    portfolio::run(members, cores, &options.control)
}

fn local_search(scoreboard: &Scoreboard<'_>, options: &Options) -> Result<()> {
    let model = scoreboard.model();
    options.control.pace(model.mentions()?);
    options.control.proceed()?;
    let found = breakout::solve(model, LOCAL_SEARCH_WORK, options.run().seed, &options.control)?;
    scoreboard.offer(found.ok_or_else(Error::stopped)?, &options.method).map(drop)
}

/// Backtracking wins on nearly every tight board. CaDiCaL wins where a small part of the board holds the
/// contradiction, and then it wins early.
fn backtrack_and_cadical(problem: &Problem, reduced: &Reduced, options: &Options) -> Result<Answer> {
    let backtrack = |control| direct::backtrack_reduced(problem, reduced, &Run { control, ..options.run() });
    let cadical = |control: Control| {
        let options = options.clone().solver(Solver::SAT).control(control);
        let answer = formula::solve(&Compiled::presolved(problem, reduced.clone())?, &options)?;
        options.control.proceed()?;
        Ok(answer)
    };
    let members = vec![
        Member { name: "backtrack", share: Share::Turns { handicap: 1 }, run: Box::new(backtrack) },
        Member { name: "cadical", share: Share::Background, run: Box::new(cadical) },
    ];
    portfolio::run(members, options.run().threads, &options.control)
}

/// The complete solver for listing or counting the solutions of a model.
pub(super) fn enumerator(compiled: &Compiled<'_>) -> Solver {
    let suits = compiled.model().objective().is_none()
        && !compiled.has_helpers()
        && Backtrack::for_model(compiled.model()).is_ok();
    if suits { Solver::Backtrack } else { Solver::SAT }
}

fn board(problem: &Problem, options: &Options) -> Result<Answer> {
    let frame = match cheap_methods(problem, options)? {
        Break(answer) => return Ok(answer),
        Continue(frame) => frame,
    };
    match Reduced::within(&frame)? {
        Ok(reduced) => backtrack_and_cadical(problem, &reduced, options),
        Err(contradiction) => Ok(direct::refuted(problem, &contradiction)),
    }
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
        let solver = if frame.open_count() == 0 { direct::PRESOLVE } else { Solver::MinConflicts.name() };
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
