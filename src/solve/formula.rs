//! Solves or optimises a compiled model.

use super::lazy::Lazy;
use super::method::Method;
use super::sat::Sat;
use super::scoreboard::Scoreboard;
use super::{Options, auto, direct, engine, optimize};
use crate::backend::Reply;
use crate::check::{Answer, Outcome, Solution};
use crate::compile::{Compiled, Subject};
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::Format;
use crate::solve::engine::Engine;

pub(super) fn solve(compiled: &Compiled<'_>, options: &Options) -> Result<Answer> {
    if let (Subject::Board(problem), Some(contradiction)) = (compiled.subject, &compiled.contradiction) {
        return Ok(direct::refuted(problem, contradiction));
    }
    let scoreboard = Scoreboard::new(compiled, options)?;
    match run(&scoreboard, options) {
        // Memory that runs out late costs the proof, but not the best solution.
        Err(error) if error.kind() == ErrorKind::TooLarge && scoreboard.best().is_some() => {
            scoreboard.give_up(error.to_string())
        }
        Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
        _ => {}
    }
    Ok(scoreboard.into_answer())
}

/// Works until the scoreboard is closed, or the solver gives up.
pub(super) fn run(scoreboard: &Scoreboard<'_>, options: &Options) -> Result<()> {
    let (compiled, model) = (scoreboard.compiled, scoreboard.model());
    let reply = match (&options.method, model.objective()) {
        (Method::Auto, _) => return auto::portfolio(scoreboard, options),
        (Method::Sat(backend), Some(_)) if backend.keeps_budgets => {
            return optimize::sat(scoreboard, backend, options);
        }
        (Method::Lcg, Some(_)) => return optimize::lcg(scoreboard, options),
        (Method::Lcg, None) => Lazy::new(model, options)?.solve(&[])?,
        (Method::Sat(_), Some(_)) => {
            return optimize::descend(scoreboard, &mut *engine::start(compiled, options)?, options);
        }
        (Method::Outside(program), Some(_)) if program.format == Format::Dimacs => {
            return optimize::descend(scoreboard, &mut *engine::start(compiled, options)?, options);
        }
        (Method::Backtrack, Some(_)) => {
            return Err(Error::input("`backtrack` cannot optimise a model; use a SAT solver or microlp"));
        }
        (Method::Sat(backend), None) => Sat::for_one(backend, compiled, options)?.solve(&[])?,
        (
            Method::Backtrack | Method::Ilp(_) | Method::Outside(_) | Method::Direct(_) | Method::Missing(_),
            _,
        ) => engine::solve_once(compiled, model, options)?,
    };
    record(scoreboard, reply, &options.method)
}

/// For the reply to the whole question, objective included.
pub(super) fn record(scoreboard: &Scoreboard<'_>, reply: Reply, author: &Method) -> Result<()> {
    match reply {
        Reply::Infeasible if scoreboard.best().is_some() => {
            return Err(Error::solver(format!("{} found no solution, and there is one", author.name())));
        }
        Reply::Infeasible => scoreboard.exhaust(author),
        Reply::Solved(best) => scoreboard.offer(best, author).map(|_| scoreboard.exhaust(author))?,
        Reply::GaveUp(why, values) => {
            // A solver that was stopped may leave values that are no solution.
            values.into_iter().for_each(|values| drop(scoreboard.offer(values, author)));
            scoreboard.give_up(why);
        }
    }
    Ok(())
}

/// The answer for a reply whose solution needs no improving.
pub(super) fn judge(compiled: &Compiled<'_>, reply: Reply, options: &Options) -> Result<Answer> {
    Ok(match reply {
        Reply::Infeasible => options.says(Outcome::Infeasible),
        Reply::Solved(assignment) => options.says(finished(compiled.check(&assignment)?)),
        Reply::GaveUp(why, _) => options.says(Outcome::Unknown(None)).because(why),
    })
}

/// The outcome for a solution that needs no improving.
pub(super) fn finished(solution: Solution) -> Outcome {
    if solution.objective().is_some() { Outcome::Optimal(solution) } else { Outcome::Solved(solution) }
}
