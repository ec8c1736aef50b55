//! Local search, as workers of the portfolio.

use super::Options;
use super::portfolio::Entry;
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
        let share = Share::Heuristic(handicap);
        entries.push(Entry { name: moves.name(), share, takes: Takes::EVERYTHING, start });
    }
    Ok(entries)
}

fn start<'c>(scoreboard: Scoreboard<'c>, options: Options) -> Result<Box<dyn Worker + 'c>> {
    let moves = Moves::ALL.into_iter().find(|moves| moves.name() == scoreboard.author());
    let (moves, run) = (moves.expect("an entry is named after its moves"), options.run());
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
