//! Backtracking on every core, with CaDiCaL beside it on a small share of the time.
//!
//! Backtracking wins on nearly every tight board. CaDiCaL wins where a small part of the board holds
//! the contradiction, and then it wins early.

use std::thread;
use std::time::{Duration, Instant};

use super::engine::Sat;
use super::{Options, Solver, direct, formula};
use crate::backend::cadical;
use crate::board::Problem;
use crate::check::Answer;
use crate::compile::Compiled;
use crate::control::Stopped;
use crate::error::{ErrorKind, Result};
use crate::queens::Reduced;
use crate::search::Run;

/// Most problems fall to backtracking sooner than this, and never pay for a formula.
const HEAD_START: Duration = Duration::from_millis(100);
/// CaDiCaL rests this many times as long as it works.
const REST: u32 = 15;
const CONFLICTS_AT_A_TIME: i32 = 300;

pub(super) fn backtrack_and_cadical(
    problem: &Problem,
    reduced: &Reduced,
    options: &Options,
) -> Result<Answer> {
    let run = options.run();
    // Which of two searches ends first is not repeatable, and one thread promises to be.
    if run.threads == 1 {
        return direct::backtrack_reduced(problem, reduced, &run);
    }
    let control = run.control.child();
    let rival_options = options.clone().solver(Solver::Cadical).control(control.clone());
    thread::scope(|scope| {
        let rival =
            scope.spawn(|| cadical_in_slices(problem, reduced, &rival_options).inspect(|_| control.cancel()));
        let answer =
            direct::backtrack_reduced(problem, reduced, &Run { control: control.clone(), ..run.clone() });
        control.cancel();
        rival.thread().unpark();
        match (answer, rival.join().unwrap_or(Err(Stopped.into()))) {
            (Err(_), Ok(answer)) => Ok(answer),
            (answer, _) => answer,
        }
    })
}

fn cadical_in_slices(problem: &Problem, reduced: &Reduced, options: &Options) -> Result<Answer> {
    thread::park_timeout(HEAD_START);
    options.control.proceed()?;
    let compiled = Compiled::presolved(problem, reduced.clone())?;
    let mut sat = Sat::new(cadical::BACKEND, &compiled, options)?;
    loop {
        let slice = Instant::now();
        match sat.solve_for(CONFLICTS_AT_A_TIME) {
            Err(error) if error.kind() == ErrorKind::Stopped => options.control.proceed()?,
            reply => return formula::judge(&compiled, reply?, options),
        }
        thread::park_timeout(slice.elapsed() * REST);
    }
}
