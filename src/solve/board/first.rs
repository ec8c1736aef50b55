//! The lexicographically first solution of a board, for solvers that start afresh for each question.

use itertools::Itertools;

use super::most_queens;
use crate::board::{Line, Problem, Square};
use crate::check::{Answer, Outcome, Solution};
use crate::error::Result;
use crate::queens::Frame;
use crate::solve::{Method, Options, Solver, dispatch};

/// `None` if the solver is better asked about one formula. `best` is kept at the earliest solution so far.
pub(in crate::solve) fn first(
    problem: &Problem,
    optimum: Option<i64>,
    options: &Options,
    best: &mut Option<Solution>,
) -> Option<Result<Answer>> {
    match (optimum, &options.method) {
        (_, Method::Sat(_) | Method::Lcg) => None,
        (None, _) => Some(pin_row_by_row(problem, options, best)),
        (Some(queens), Method::Backtrack) => Some(least_of_all(problem, queens as usize, options)),
        (Some(_), _) => None,
    }
}

/// Each question is a smaller board, which presolve shrinks.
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
