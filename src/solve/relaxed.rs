//! Branch and cut as a worker, which gives way where the linear relaxation does not pay.

use super::Options;
use super::portfolio::Entry;
use super::scheduler::{Share, Turn, Worker};
use super::scoreboard::Scoreboard;
use crate::engine::TAKES;
use crate::engine::relaxation::{BranchAndCut, Progress};
use crate::error::{Error, Result};

/// A model with more mentions of variables than this takes too long to relax.
const MENTIONS: u64 = 3_000_000;

pub(super) const ENTRY: Entry = Entry { name: "lp", share: Share::Complete((1, 8)), takes: TAKES, start };

fn start<'c>(scoreboard: Scoreboard<'c>, options: Options) -> Result<Box<dyn Worker + 'c>> {
    if scoreboard.model().mentions()? > MENTIONS {
        return Err(Error::too_large("the linear program is too large to be quick"));
    }
    let Some(mut search) = BranchAndCut::new(scoreboard.model(), options.run().seed, &options.control)?
    else {
        return Ok(Box::new(|_| Ok(Turn::Left)));
    };
    let (mut known, mut reported) = (None, 0);
    Ok(Box::new(move |budget| {
        if scoreboard.best_cost() != known
            && let Some((cost, best)) = scoreboard.best()
        {
            search.improve_on(&best, cost);
            known = Some(cost);
        }
        match search.step(budget) {
            Progress::Found(solution) => _ = scoreboard.offer(solution)?,
            Progress::Exhausted => _ = scoreboard.exhaust(),
            Progress::Paused => {}
            Progress::Overwhelmed => return Ok(Turn::Left),
        }
        scoreboard.raise(search.bound());
        Ok(Turn::Worked(search.work() - std::mem::replace(&mut reported, search.work())))
    }))
}
