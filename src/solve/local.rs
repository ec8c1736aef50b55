//! Local search, as workers of the portfolio.

use super::Options;
use super::portfolio::{Entry, Start};
use super::scheduler::{Share, Turn, Worker};
use super::scoreboard::Scoreboard;
use crate::error::Result;
use crate::model::{Model, Takes};
use crate::search::moves::{LocalSearch, Moves};

/// Those that may suit `model`. They should have the first turns, since they answer before anything large is built.
pub(super) fn entries(model: &Model) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for moves in Moves::suiting(model)? {
        // Where there is a structure, moves that know nothing of it seldom keep up.
        let handicap = if moves == Moves::Violation && !entries.is_empty() { (2, 24) } else { (1, 10) };
        let start: Start = match moves {
            Moves::Routes => |scoreboard, options| start(Moves::Routes, scoreboard, options),
            Moves::Schedule => |scoreboard, options| start(Moves::Schedule, scoreboard, options),
            Moves::Shop => |scoreboard, options| start(Moves::Shop, scoreboard, options),
            Moves::Violation => |scoreboard, options| start(Moves::Violation, scoreboard, options),
        };
        let share = Share::Heuristic(handicap);
        entries.push(Entry { name: moves.name(), share, takes: Takes::EVERYTHING, wait: |_, _| 0, start });
    }
    Ok(entries)
}

fn start<'c>(moves: Moves, scoreboard: Scoreboard<'c>, options: Options) -> Result<Box<dyn Worker + 'c>> {
    let run = options.run();
    let Some(mut search) = LocalSearch::new(moves, scoreboard.model(), run.seed, &run.control)? else {
        return Ok(Box::new(|_| Ok(Turn::Left)));
    };
    search.hint(scoreboard.hint());
    Ok(Box::new(move |budget| {
        if scoreboard.best_cost().is_some_and(|cost| search.would_learn(cost))
            && let Some((cost, solution)) = scoreboard.best()
        {
            search.learn(cost, &solution);
        }
        let (work, found) = search.run(budget, &run.control);
        found.map(|solution| scoreboard.offer(solution)).transpose()?;
        Ok(if search.is_spent() { Turn::Left } else { Turn::Worked(work) })
    }))
}
