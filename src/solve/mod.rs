//! Dispatch: which method gets a problem, and what is built on single answers.

mod abandoned;
mod assumed;
mod board;
mod engine;
mod enumerate;
pub(crate) mod explain;
mod formula;
mod greedy;
mod lazy;
mod lex_first;
mod local;
#[cfg(feature = "compare")]
pub(crate) mod measure;
mod method;
mod neighbourhoods;
mod optimize;
mod options;
mod pending;
mod plan;
mod portfolio;
mod proof;
mod relaxed;
mod sat;
mod scheduler;
mod scoreboard;
mod search_proof;
#[cfg(test)]
mod tests;
mod tuning;

pub use enumerate::{Count, count, for_each_solution};
pub(crate) use explain::broken_constraints;
pub use explain::explain;
pub use options::{Options, Solver, Strategy};
pub use proof::*;

use method::Method;
use plan::Task;

use crate::check::{Answer, Outcome};
use crate::compile::Subject;
use crate::error::Result;

/// Finds one solution, or the best one, or that there is none. Every solution is checked.
///
/// ```
/// use queenc::{Options, Outcome, Problem};
///
/// let nauck = Problem::new(8)?.with_pins([(5, 2), (4, 4)])?;
/// let answer = queenc::solve(&nauck, &Options::new().lex_first(true))?;
/// let Outcome::Solved(solution) = answer.outcome() else { panic!("it has two solutions") };
/// let columns: Vec<u32> = solution.queens().map(|queen| queen.col).collect();
/// assert_eq!(columns, [5, 1, 8, 4, 2, 7, 3, 6]);
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn solve<'s>(subject: impl Into<Subject<'s>>, options: &Options) -> Result<Answer> {
    let subject = subject.into();
    let options = &options.started(subject, if options.lex_first { Task::First } else { Task::Solve })?;
    let answer =
        if options.lex_first { lex_first::solve(subject, options) } else { dispatch(subject, options) };
    let further = |rest: Subject<'_>, options: &Options| unknown_if_stopped(dispatch(rest, options), options);
    let mut answer = assumed::settled(subject, unknown_if_stopped(answer, options)?, options, further)?;
    if let (Outcome::Infeasible, None) = (&answer.outcome, &answer.reason) {
        // Without presolve, nothing has yet named pins that clash.
        answer.reason = subject.front_end().clash();
    }
    if options.shard.is_some() && matches!(answer.outcome, Outcome::Infeasible) {
        answer.outcome = Outcome::Exhausted;
    }
    Ok(Answer { sharding: options.sharding(), ..answer })
}

/// Being stopped is an error here, so that callers can use `?`.
fn dispatch(subject: Subject<'_>, options: &Options) -> Result<Answer> {
    options.control.proceed()?;
    match (options.on_the_board(subject), &options.method) {
        (Some(problem), _) => board::solve(problem, options),
        (None, Method::Auto) => portfolio::solve(subject, options),
        (None, _) => formula::solve(&options.compile_for_one(subject)?, options),
    }
}

fn unknown_if_stopped(answer: Result<Answer>, options: &Options) -> Result<Answer> {
    match answer {
        Err(error) if error.is_stop() => Ok(options.stopped(Outcome::Unknown(None))),
        answer => answer,
    }
}
