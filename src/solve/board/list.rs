//! All the solutions of a board.

use std::collections::HashSet;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::{direct, most_queens};
use crate::board::{Problem, Square};
use crate::check::{Answer, Outcome};
use crate::error::Result;
use crate::queens::{Frame, Reduced};
use crate::search::backtrack::Backtrack;
use crate::search::min_conflicts::{self, Patience};
use crate::search::{self, Run};
use crate::solve::enumerate::Listing;
use crate::solve::tuning::SAMPLED_ROWS;
use crate::solve::{Count, Method, Options, Solver};

/// Of a problem that asks for all n queens.
pub(in crate::solve) fn count(problem: &Problem, options: &Options) -> Result<Count> {
    let options = options.clone().solver(Solver::Backtrack);
    let tally = match search::count::count(problem, options.up_to_symmetry, &options.run()) {
        Err(error) if error.is_stop() => return Ok(Count::abandoned(&options)),
        tally => tally?,
    };
    let (weight, divisor) = match options.shard {
        Some(_) => (tally.weight, tally.divisor),
        None => (tally.weight / u128::from(tally.divisor), 1),
    };
    let ending = Answer { sharding: options.sharding(), ..options.says(Outcome::Exhausted) };
    Ok(Count { weight, divisor, is_complete: true, ending })
}

/// Offers `listing` every solution, or every one with the `optimum`.
pub(in crate::solve) fn list(
    problem: &Problem,
    optimum: Option<i64>,
    listing: &mut Listing<'_>,
) -> Result<Answer> {
    let may_sample = matches!(listing.options.method, Method::Auto);
    if let Some(queens) = optimum {
        listing.options.method = Method::Backtrack;
        most_queens::for_each(problem, queens as usize, &listing.options.clone(), &mut |solution| {
            listing.offer(solution)
        })?;
        return Ok(listing.options.says(Outcome::Exhausted));
    }
    let frame = match Frame::within_memory(problem)? {
        Ok(frame) => frame,
        Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
    };
    let run = listing.options.run();
    let mut seen: HashSet<Vec<Square>> = HashSet::new();
    listing.options.method = Solver::MinConflicts.into();
    while may_sample && frame.open_count() > SAMPLED_ROWS {
        let run = Run { seed: run.seed.wrapping_add(seen.len() as u64), ..run.clone() };
        let sample = min_conflicts::solve(&frame, Patience::Brief, &run)?;
        let Some(placement) = sample.filter(|placement| seen.insert(placement.queens().collect())) else {
            break;
        };
        if listing.offer(direct::checked(problem, placement)).is_break() {
            return Ok(listing.options.says(Outcome::Exhausted));
        }
    }
    let reduced = match Reduced::within(&frame)? {
        Ok(reduced) => reduced,
        Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
    };
    listing.options.method = Method::Backtrack;
    let mut offer = |on: &[u32]| match reduced.placement(on.iter().map(|&square| square as usize)) {
        Ok(placement) if !seen.is_empty() && seen.contains(&placement.queens().collect_vec()) => {
            ControlFlow::Continue(())
        }
        placement => listing.offer(placement.and_then(|placement| direct::checked(problem, placement))),
    };
    Backtrack::for_board(&reduced)?.for_each(&run, &mut offer)?;
    Ok(listing.options.says(Outcome::Exhausted))
}
