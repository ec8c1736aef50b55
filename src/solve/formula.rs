//! Solves or optimises a compiled model.

use super::method::Method;
use super::sat::Counted;
use super::scheduler::{Turn, Worker};
use super::scoreboard::Scoreboard;
use super::tuning::TURN;
use super::{Options, engine, lazy, optimize};
use crate::backend::Reply;
use crate::check::Answer;
use crate::compile::Compiled;
use crate::error::{Error, Result};
use crate::format::export::Format;
use crate::solve::engine::Engine;

pub(super) fn solve(compiled: &Compiled<'_>, options: &Options) -> Result<Answer> {
    if let Some(contradiction) = &compiled.ground.contradiction {
        return Ok(Answer::refuted(contradiction));
    }
    let scoreboard = Scoreboard::new(compiled, options)?;
    scoreboard.answer(run(&scoreboard, options))
}

/// Works until the scoreboard is closed, or the solver gives up.
fn run(scoreboard: &Scoreboard<'_>, options: &Options) -> Result<()> {
    let (compiled, model) = (scoreboard.compiled, scoreboard.model());
    let alone = |mut worker: Box<dyn Worker + '_>| {
        while !matches!(scoreboard.judge(|| worker.step(*TURN.end()))?, Turn::Decided | Turn::Left) {
            options.control.proceed()?;
        }
        Ok(())
    };
    let descend = || optimize::descend(scoreboard, &mut *engine::start(compiled, options)?, options);
    let reply = match (&options.method, model.objective()) {
        (Method::Lcg, _) => return alone(lazy::start(scoreboard.clone(), options.clone())?),
        (Method::Sat(backend), Some(_)) if backend.start_resumable.is_some() => {
            return alone(optimize::sat(scoreboard.clone(), options.clone())?);
        }
        (Method::Sat(_), Some(_)) => return descend(),
        (Method::Outside(program), Some(_)) if program.format == Format::Dimacs => return descend(),
        (Method::Backtrack, Some(_)) => {
            return Err(Error::input("`backtrack` cannot optimise a model; use a SAT solver or microlp"));
        }
        (Method::Sat(backend), None) => {
            let counted = Counted::new(backend, compiled, model, options)?;
            counted.load_for_one(backend.start, options)?.solve(&[])?
        }
        _ => engine::solve_once(compiled, model, options)?,
    };
    record(scoreboard, reply)
}

/// For the reply to the whole question, objective included.
pub(super) fn record(scoreboard: &Scoreboard<'_>, reply: Reply) -> Result<()> {
    match reply {
        Reply::Infeasible if scoreboard.best_cost().is_some() => {
            return Err(Error::solver(format!(
                "{} found no solution, and there is one",
                scoreboard.author()
            )));
        }
        Reply::Infeasible => scoreboard.exhaust(),
        Reply::Solved(best) => scoreboard.offer(best).map(|_| scoreboard.exhaust())?,
        Reply::GaveUp(why, values) => {
            // A solver that was stopped may leave values that are no solution.
            values.into_iter().for_each(|values| drop(scoreboard.offer(values)));
            scoreboard.give_up(why);
        }
    }
    Ok(())
}
