//! As many queens as fit: local search raises the best placement, and bounds come down to meet it.

use std::ops::ControlFlow;

use super::direct;
use crate::board::Problem;
use crate::check::{Answer, Solution};
use crate::compile::Compiled;
use crate::control::Control;
use crate::error::Result;
use crate::model::Assignment;
use crate::queens::Reduced;
use crate::search::Run;
use crate::search::packing::{Packing, Swaps};
use crate::solve::method::Method;
use crate::solve::scheduler::{self, Member, Share, Turn};
use crate::solve::scoreboard::Scoreboard;
use crate::solve::tuning::{PACKING_STAGES, SWAP_PATIENCE};
use crate::solve::{Options, Solver, optimize};

/// `most` queens, pins included, are known to be the most that could fit.
pub(super) fn solve(problem: &Problem, most: u32, options: &Options) -> Result<Answer> {
    let reduced = match Reduced::new(problem)? {
        Ok(reduced) => reduced,
        Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
    };
    let (packing, pins) = (Packing::new(&reduced)?, reduced.fixed.len());
    let compiled = Compiled::plain(problem.into(), reduced.ground()?);
    let score = Score { scoreboard: Scoreboard::new(&compiled, options)?.by(Solver::Backtrack.name()), pins };
    score.limit(most as usize - pins);
    score.scoreboard.answer(close_the_gap(&packing, &score, options))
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
        self.scoreboard.raise(-((self.pins + queens) as i64));
    }

    fn offer(&self, squares: &[u32]) -> Result<()> {
        self.scoreboard.offer(Assignment::with_only(self.scoreboard.model(), squares)).map(drop)
    }

    /// What the swaps have found counts even if they were stopped.
    fn improve(&self, swaps: &mut Swaps<'_>, patience: u64, control: &Control) -> Result<()> {
        let improved = swaps.improve(self.bound(), patience, control);
        let swapped = Assignment::with_only(self.scoreboard.model(), swaps.best());
        self.scoreboard.by("swaps").offer(swapped)?;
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

    let run = Run { control: run.control.child(), ..run };
    // From above, so that no search is for a number of queens that the swaps have reached meanwhile.
    let backtrack = |_| {
        scoreboard.judge(|| {
            let queens = score.bound();
            match packing.at_least(queens).find(&run)? {
                Some(squares) => score.offer(&squares)?,
                None => score.limit(queens - 1),
            }
            Ok(Turn::Worked(0))
        })
    };
    let swap = |_| {
        scoreboard
            .judge(|| score.improve(&mut swaps, SWAP_PATIENCE / 64, &run.control).map(|()| Turn::Worked(0)))
    };
    let mut members = vec![
        Member { name: "backtrack", share: Share::Complete((1, 1)), worker: Box::new(backtrack) },
        Member { name: "swaps", share: Share::Background, worker: Box::new(swap) },
    ];
    if matches!(options.method, Method::Auto) && run.threads > 1 {
        let scoreboard = scoreboard.by(Solver::SAT.name());
        let mut sat = optimize::sat(
            scoreboard.clone(),
            options.clone().solver(Solver::SAT).control(run.control.clone()),
        )?;
        let worker = Box::new(move |budget| scoreboard.judge(|| sat.step(budget)));
        members.push(Member { name: Solver::SAT.name(), share: Share::Background, worker });
    }
    scheduler::run(members, run.threads, &run.control)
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
