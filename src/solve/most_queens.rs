//! As many queens as fit: local search raises the best placement, and bounds come down to meet it.

use std::ops::ControlFlow;

use super::method::Method;
use super::portfolio::{self, Member, Share};
use super::scoreboard::Scoreboard;
use super::tuning::{PACKING_STAGES, SWAP_PATIENCE, TURN};
use super::{Options, Solver, direct, formula};
use crate::board::Problem;
use crate::check::{Answer, Solution};
use crate::compile::Compiled;
use crate::control::Control;
use crate::error::{ErrorKind, Result};
use crate::model::Assignment;
use crate::queens::Reduced;
use crate::search::Run;
use crate::search::packing::{Packing, Swaps};

/// `most` queens, pins included, are known to be the most that could fit.
pub(super) fn solve(problem: &Problem, most: u32, options: &Options) -> Result<Answer> {
    let reduced = match Reduced::new(problem)? {
        Ok(reduced) => reduced,
        Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
    };
    let (packing, pins) = (Packing::new(&reduced)?, reduced.fixed.len());
    let compiled = Compiled::presolved(problem, reduced)?;
    let score = Score { scoreboard: Scoreboard::new(&compiled, options)?, pins };
    score.limit(most as usize - pins);
    match close_the_gap(&packing, &score, options) {
        Err(error) if error.kind() != ErrorKind::Stopped => Err(error),
        _ => Ok(score.scoreboard.into_answer()),
    }
}

/// The scoreboard, in queens on the open squares.
struct Score<'c> {
    scoreboard: Scoreboard<'c>,
    pins: usize,
}

impl Score<'_> {
    fn bound(&self) -> usize {
        self.scoreboard.bound().unsigned_abs() as usize - self.pins
    }

    fn limit(&self, queens: usize) {
        self.scoreboard.raise(-((self.pins + queens) as i64), &Method::Backtrack);
    }

    fn offer(&self, squares: &[u32]) -> Result<()> {
        self.scoreboard
            .offer(Assignment::with_only(self.scoreboard.model(), squares), &Method::Backtrack)
            .map(drop)
    }

    /// What the swaps have found counts even if they were stopped.
    fn improve(&self, swaps: &mut Swaps<'_>, patience: u64, control: &Control) -> Result<()> {
        let improved = swaps.improve(self.bound(), patience, control);
        self.offer(swaps.best())?;
        improved
    }
}

fn close_the_gap(packing: &Packing, score: &Score<'_>, options: &Options) -> Result<()> {
    let (run, scoreboard) = (options.run(), &score.scoreboard);
    let matching = packing.matching_bound(&run.control)?;
    run.control.note(|| format!("a matching allows {} queens", score.pins + matching));
    score.limit(matching);
    let mut swaps = Swaps::new(packing, run.seed);
    for (passes, sweeps) in PACKING_STAGES {
        if sweeps > 0 {
            let mut bound = score.bound();
            let relaxed = packing.relax(swaps.best().len(), &mut bound, sweeps, &run.control);
            score.limit(bound);
            relaxed?.inspect(|chances| swaps.guide(chances));
            run.control.note(|| format!("the relaxation allows {} queens", score.pins + bound));
        }
        score.improve(&mut swaps, SWAP_PATIENCE.min(passes * packing.square_count() as u64), &run.control)?;
        if scoreboard.is_closed() {
            return Ok(());
        }
    }

    // From above, so that no search is for a number of queens that the swaps have reached meanwhile.
    let backtrack = |control| {
        let run = Run { control, ..run.clone() };
        while !scoreboard.is_closed() {
            let queens = score.bound();
            match packing.at_least(queens).find(&run)? {
                Some(squares) => score.offer(&squares)?,
                None => score.limit(queens - 1),
            }
        }
        Ok(())
    };
    let swap = |control: Control| {
        while !scoreboard.is_closed() {
            score.improve(&mut swaps, SWAP_PATIENCE / 64, &control)?;
            control.pace(*TURN.end());
        }
        Ok(())
    };
    let cadical = |control| formula::run(scoreboard, &options.clone().solver(Solver::SAT).control(control));
    let mut members = vec![
        Member { name: "backtrack", share: Share::Turns { handicap: 1 }, run: Box::new(backtrack) },
        Member { name: "swaps", share: Share::Background, run: Box::new(swap) },
    ];
    if matches!(options.method, Method::Auto) {
        members.push(Member { name: "cadical", share: Share::Background, run: Box::new(cadical) });
    }
    portfolio::run(members, run.threads, &run.control)
}

/// Calls `each` with every placement of `queens`, which must be the most that fit.
pub(super) fn for_each(
    problem: &Problem,
    queens: usize,
    options: &Options,
    each: &mut dyn FnMut(Result<Solution>) -> ControlFlow<()>,
) -> Result<()> {
    let Ok(reduced) = Reduced::new(problem)? else { return Ok(()) };
    let solution = |squares: &[u32]| {
        direct::checked(problem, reduced.placement(squares.iter().map(|&square| square as usize))?)
    };
    let search = Packing::new(&reduced)?.at_least(queens - reduced.fixed.len());
    search.for_each(&options.run(), &mut |squares| each(solution(squares)))
}
