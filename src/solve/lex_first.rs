//! The lexicographically first solution: settle each variable in turn, asking only where the
//! solution at hand does not already have the best value.

use itertools::Itertools;

use super::engine::{self, Engine};
use super::method::Method;
use super::{Options, Solver, dispatch, formula, most_queens, unknown_if_stopped};
use crate::backend::Reply;
use crate::board::{Line, Problem, Square};
use crate::check::{Answer, Outcome, Solution};
use crate::compile::{Compiled, Recipe, Subject};
use crate::error::Result;
use crate::model::{Assignment, Constraint, Lit, Operand, Relation};
use crate::queens::Frame;
use crate::simplify::Keep;

/// A search that is cut short gives the earliest solution so far, as no more than the best that is known.
pub(super) fn solve(subject: Subject<'_>, options: &Options) -> Result<Answer> {
    let mut best = None;
    match unknown_if_stopped(search(subject, options, &mut best), options)? {
        unfinished @ Answer { outcome: Outcome::Unknown(None), .. } => {
            Ok(Answer { outcome: Outcome::Unknown(best), ..unfinished })
        }
        answer => Ok(answer),
    }
}

fn search(subject: Subject<'_>, options: &Options, best: &mut Option<Solution>) -> Result<Answer> {
    let is_incremental = matches!(options.method, Method::Sat(_) | Method::Lcg);
    let first = match subject {
        Subject::Board(problem) if !is_incremental && !problem.is_maximizing() => {
            return pin_row_by_row(problem, options, best);
        }
        _ if subject.has_objective() => Some(dispatch(subject, options)?),
        _ => None,
    };
    let options = &Options { on_improvement: None, ..options.clone() };
    let optimum = match first {
        Some(Answer { outcome: Outcome::Optimal(optimal), .. }) => best.insert(optimal).objective(),
        Some(unsolved) => return Ok(unsolved),
        None => None,
    };
    if let (Subject::Board(problem), Some(queens), Method::Backtrack) = (subject, optimum, &options.method) {
        return least_of_all(problem, queens as usize, options);
    }
    let options = &if let Method::Auto = options.method {
        options.clone().solver(Solver::SAT)
    } else {
        options.clone()
    };
    // The order is that of the declared variables, so they must all be there.
    let compiled =
        Compiled::new(subject, Recipe { keep: Keep::Declared, ..options.recipe() }, &options.control)?;
    if compiled.contradiction.is_some() {
        return formula::solve(&compiled, options);
    }
    let mut engine = engine::start(&compiled, options)?;
    engine.hold(compiled.model().objective().zip(optimum))?;
    let mut latest = None;
    let reply = settle_variables(&compiled, &mut *engine, options, &mut latest);
    if let Some(latest) = latest {
        *best = Some(compiled.check(&latest)?);
    }
    formula::judge(&compiled, reply?, options)
}

/// For solvers that start afresh anyway, each question is a smaller board, which presolve shrinks.
fn pin_row_by_row(problem: &Problem, options: &Options, best: &mut Option<Solution>) -> Result<Answer> {
    let mut answer = dispatch(problem.into(), options)?;
    let Ok(frame) = Frame::new(problem) else { return Ok(answer) };
    let (rows, columns) = (frame.open_rows().collect_vec(), frame.open_columns().collect_vec());
    let mut settled: Vec<Square> = Vec::new();
    for &row in &rows {
        *best = answer.solution().cloned().or(best.take());
        options.control.proceed()?;
        options.control.report("fixing rows", settled.len() as u64, rows.len() as u64);
        let queen_in_row = |answer: &Answer| answer.solution()?.queens().nth(row as usize - 1);
        let Some(queen) = queen_in_row(&answer) else { break };
        let earlier = columns.iter().map(|&col| Square::new(row, col)).take_while(|&square| square < queen);
        let is_open = |square: &Square| {
            frame.is_open(*square) && settled.iter().all(|&other| Line::shared_by(other, *square).is_none())
        };
        for square in earlier.filter(is_open) {
            let pinned = problem.clone().with_pins(settled.iter().copied().chain([square]))?;
            let trial = dispatch((&pinned).into(), options)?;
            if !matches!(trial.outcome, Outcome::Infeasible) {
                answer = trial;
                break;
            }
        }
        settled.extend(queen_in_row(&answer));
    }
    if let (Outcome::Solved(_), Method::Auto) = (&answer.outcome, &options.method) {
        // Local search may have found the board, but it took backtracking to rule out the earlier ones.
        answer = options.clone().solver(Solver::Backtrack).says(answer.outcome);
    }
    Ok(answer)
}

fn least_of_all(problem: &Problem, queens: usize, options: &Options) -> Result<Answer> {
    let mut least: Result<Option<Solution>> = Ok(None);
    most_queens::for_each(problem, queens, options, &mut |solution| {
        match (solution, &least) {
            (Ok(solution), Ok(Some(least))) if least.queens().lt(solution.queens()) => {}
            (solution, Ok(_)) => least = solution.map(Some),
            (_, Err(_)) => return std::ops::ControlFlow::Break(()),
        }
        std::ops::ControlFlow::Continue(())
    })?;
    Ok(options.says(least?.map_or(Outcome::Infeasible, Outcome::Optimal)))
}

fn settle_variables(
    compiled: &Compiled<'_>,
    engine: &mut dyn Engine,
    options: &Options,
    latest: &mut Option<Assignment>,
) -> Result<Reply> {
    let current = match engine.solve(&[])? {
        Reply::Solved(assignment) => latest.insert(assignment),
        unsolved => return Ok(unsolved),
    };
    let shown = compiled.shown();
    for (done, &variable) in (0..).zip(&shown) {
        options.control.proceed()?;
        options.control.report("fixing variables", done, shown.len() as u64);
        while let Some(better) = earlier_value(compiled, engine, variable, current)? {
            match engine.solve(&[better])? {
                Reply::Solved(assignment) => *current = assignment,
                Reply::Infeasible => break,
                Reply::GaveUp(why, _) => return Ok(Reply::GaveUp(why, None)),
            }
        }
        let bound = current.value(variable);
        match variable {
            Operand::Lit(lit) => engine.require(lit.signed(bound == 1))?,
            int => engine.add(Constraint::Linear {
                terms: &[(1, int)],
                relation: Relation::Exactly,
                bound,
                when: None,
            })?,
        }
    }
    Ok(Reply::Solved(current.clone()))
}

/// A literal that gives `variable` an earlier value than it has now, if there is one.
fn earlier_value(
    compiled: &Compiled<'_>,
    engine: &mut dyn Engine,
    variable: Operand,
    current: &Assignment,
) -> Result<Option<Lit>> {
    let value = current.value(variable);
    match variable {
        Operand::Lit(lit) => Ok((value == 0).then_some(lit)),
        _ if value == compiled.model().variables.bounds(variable).0 => Ok(None),
        int => {
            let when = Some(engine.fresh()?);
            engine.add(Constraint::Linear {
                terms: &[(1, int)],
                relation: Relation::AtMost,
                bound: value - 1,
                when,
            })?;
            Ok(when)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::{Control, Event};
    use crate::lang::{Data, Instance, Program};

    #[test]
    fn a_search_that_is_stopped_keeps_its_best_solution() {
        let source = "var x[1..6]: 1..9 constraint apart: all_different(x) minimize x[1] + x[6]";
        let instance = Instance::new(Program::parse("test.qc", source).unwrap(), Data::new()).unwrap();
        let board = Problem::new(12).unwrap();
        for subject in [Subject::from(&instance), Subject::from(&board)] {
            let control = Control::new();
            let own = control.clone();
            let control = control.with_listener(move |event| {
                if matches!(event, Event::Progress { step: "fixing variables" | "fixing rows", .. }) {
                    own.cancel();
                }
            });
            let answer = crate::solve(subject, &Options::new().lex_first(true).control(control)).unwrap();
            assert!(matches!(answer.outcome, Outcome::Unknown(Some(_))), "{:?}", answer.outcome);
        }
    }
}
