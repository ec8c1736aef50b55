//! Solves or optimises a compiled model with one solver.

use super::engine::{self, Engine};
use super::{Options, Solver, direct, most_queens};
use crate::backend::Reply;
use crate::check::{Answer, Outcome, Solution};
use crate::compile::{Compiled, Subject};
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::Format;
use crate::model::{Lit, Objective};

/// While the optimum may be further away than this, each question aims halfway there.
const NEAR: i64 = 16;

pub(super) fn solve(compiled: &Compiled<'_>, options: &Options) -> Result<Answer> {
    if let (Subject::Board(problem), Some(contradiction)) = (compiled.subject, &compiled.contradiction) {
        return Ok(direct::refuted(problem, contradiction));
    }
    let is_sat = options
        .outside
        .as_ref()
        .map_or(engine::sat_backend(options).is_some(), |outside| outside.format == Format::Dimacs);
    let is_backtrack = options.outside.is_none() && options.solver == Solver::Backtrack;
    match (compiled.model().objective(), compiled.subject) {
        (Some(objective), _) if is_sat => {
            optimize(compiled, objective, &mut *engine::start(compiled, options)?, options)
        }
        (Some(_), Subject::Board(problem)) if is_backtrack => most_queens::backtrack(problem, options),
        (Some(_), _) if is_backtrack => {
            Err(Error::input("`backtrack` cannot optimise a model; use a SAT solver or microlp"))
        }
        (None, _) if is_sat => judge(compiled, engine::start(compiled, options)?.solve(&[])?, options),
        _ => judge(compiled, engine::solve_once(compiled, compiled.model(), options)?, options),
    }
}

pub(super) fn judge(compiled: &Compiled<'_>, reply: Reply, options: &Options) -> Result<Answer> {
    Ok(match reply {
        Reply::Infeasible => options.says(Outcome::Infeasible),
        Reply::Solved(assignment) => options.says(finished(compiled.check(&assignment)?)),
        // A solver that was stopped may leave values that are no solution.
        Reply::GaveUp(why, values) => match values.and_then(|values| compiled.check(&values).ok()) {
            Some(found) if found.objective().is_none() || found.fills_its_board() => {
                options.says(finished(found))
            }
            best => options.says(Outcome::Unknown(best)).because(why),
        },
    })
}

/// The outcome for a solution that needs no improving.
pub(super) fn finished(solution: Solution) -> Outcome {
    if solution.objective().is_some() { Outcome::Optimal(solution) } else { Outcome::Solved(solution) }
}

/// Asks for ever better solutions until there is none.
fn optimize(
    compiled: &Compiled<'_>,
    objective: &Objective,
    engine: &mut dyn Engine,
    options: &Options,
) -> Result<Answer> {
    let mut best = None;
    match descend(compiled, objective, engine, options, &mut best) {
        Ok(None) => Ok(options.says(best.map_or(Outcome::Infeasible, Outcome::Optimal))),
        Ok(Some(why)) => Ok(options.says(Outcome::Unknown(best)).because(why)),
        Err(error) if error.kind() == ErrorKind::Stopped => Ok(options.stopped(Outcome::Unknown(best))),
        Err(error) => Err(error),
    }
}

/// Keeps the best solution in `best`, and returns the solver's reason if it gives up.
fn descend(
    compiled: &Compiled<'_>,
    objective: &Objective,
    engine: &mut dyn Engine,
    options: &Options,
    best: &mut Option<Solution>,
) -> Result<Option<String>> {
    let mut ideal = engine.ideal(objective)?;
    let mut gamble: Option<(Lit, i64)> = None;
    loop {
        match (engine.solve(gamble.map(|(lit, _)| lit).as_slice())?, gamble) {
            (Reply::GaveUp(why, _), _) => return Ok(Some(why)),
            (Reply::Infeasible, None) => return Ok(None),
            (Reply::Infeasible, Some((lit, target))) => {
                engine.require(!lit)?;
                ideal = objective.improved(target, -1);
            }
            (Reply::Solved(assignment), _) => {
                let solution = compiled.check(&assignment)?;
                let promised = i128::from(objective.constant) + assignment.sum(&objective.terms);
                if solution.objective().map(i128::from) != Some(promised) {
                    return Err(Error::solver(
                        "the solver's objective is not the one that the checker finds",
                    ));
                }
                options.on_improvement.iter().for_each(|listener| listener.0(&solution));
                *best = Some(solution);
                if promised == ideal.into() {
                    return Ok(None);
                }
                // As a fact, rather than an assumption, the bound lets the solver simplify.
                engine.hold(Some((objective, objective.improved(promised as i64, 1))))?;
            }
        }
        let reached = best.as_ref().and_then(Solution::objective).unwrap_or(ideal);
        let gap = (reached - ideal).abs();
        gamble = None;
        if gap > NEAR {
            let target = objective.improved(reached, gap / 2);
            gamble = Some((engine.as_good_as(objective, target)?, target));
        }
    }
}
