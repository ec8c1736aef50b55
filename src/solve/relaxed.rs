//! Branch and cut as a worker, which gives way where the linear relaxation does not pay.

use super::Options;
use super::portfolio::{Entry, until_long_run};
use super::scheduler::{Share, Turn, Worker};
use super::scoreboard::Scoreboard;
use crate::engine::TAKES;
use crate::engine::relaxation::{BranchAndCut, Progress};
use crate::error::{Error, Result};
use crate::model::{Constraint, Model};

/// A model that mentions variables more often than this takes too long to relax.
const MENTIONS: u64 = 1_500_000;
/// For each mention: the work of loading, and the memory of the rows with their copies.
const PRICE: (u64, u64) = (1, 400);
/// The work in which it must raise the bound at all, and that after which a wide gap counts against it.
const TRIAL: (u64, u64) = (150_000, 1_500_000);
/// Work then counts up to this many times.
const PENALTY: f64 = 8.0;

pub(super) const ENTRY: Entry =
    Entry { name: "lp", share: Share::Complete((1, 3)), takes: TAKES, wait: until_long_run, start };

struct Relaxed<'c> {
    scoreboard: Scoreboard<'c>,
    options: Options,
    /// The work of loading, until it is paid.
    price: Option<u64>,
    /// After its bound by propagation alone.
    search: Option<(i64, BranchAndCut)>,
    /// The cost of the best solution that it knows, and of the best that it has found.
    known: Option<i64>,
    own: Option<i64>,
}

fn start<'c>(scoreboard: Scoreboard<'c>, options: Options) -> Result<Box<dyn Worker + 'c>> {
    let mentions = scoreboard.model().mentions()?;
    if mentions > MENTIONS {
        return Err(Error::too_large("the linear program is too large to be quick"));
    }
    if !can_pay(scoreboard.model())? {
        return Ok(Box::new(|_| Ok(Turn::Left)));
    }
    options.control.require_memory(PRICE.1 * mentions, "the linear program")?;
    let price = Some(PRICE.0 * mentions);
    Ok(Box::new(Relaxed { scoreboard, options, price, search: None, known: None, own: None }))
}

/// With no objective, only long sums that must hold give it anything that propagation lacks.
fn can_pay(model: &Model) -> Result<bool> {
    let mut can_pay = model.objective().is_some();
    model.replay(&mut |_, constraint| {
        can_pay |= matches!(constraint, Constraint::Linear { terms: [_, _, _, _, ..], when: None, .. });
        Ok(())
    })?;
    Ok(can_pay)
}

impl Worker for Relaxed<'_> {
    fn step(&mut self, budget: u64) -> Result<Turn> {
        let Self { scoreboard, options, price, search, known, own } = self;
        // Loading cannot be cut short, so the others go first.
        if let Some(price) = price.take() {
            return Ok(Turn::Worked(price));
        } else if search.is_none() {
            let loaded = BranchAndCut::new(scoreboard.model(), options.run().seed, &options.control)?;
            *search = loaded.map(|loaded| (loaded.bound(), loaded));
        }
        let Some((first_bound, search)) = search else { return Ok(Turn::Left) };
        let start = search.work();
        if scoreboard.best_cost() != *known
            && let Some((cost, best)) = scoreboard.best()
        {
            search.improve_on(&best, cost);
            *known = Some(cost);
        }
        scoreboard.share_units(|units| search.exchange(units));
        match search.step(budget) {
            Progress::Found(solution) => {
                if scoreboard.offer(solution)? {
                    *own = scoreboard.best_cost();
                }
            }
            Progress::Exhausted => scoreboard.exhaust(),
            Progress::Paused => {}
            Progress::Overwhelmed => return Ok(Turn::Left),
        }
        scoreboard.raise(search.bound());
        let is_useless = search.work() >= TRIAL.1 && search.bound() == *first_bound && own.is_none();
        Ok(if is_useless { Turn::Left } else { Turn::Worked(search.work() - start) })
    }

    fn weight(&self) -> f64 {
        let Some((first_bound, search)) = &self.search else { return 1.0 };
        let (work, bound) = (search.work(), search.bound());
        let is_new = work < TRIAL.0 && self.scoreboard.model().objective().is_some();
        if is_new || self.own.is_some() && self.own == self.scoreboard.best_cost() {
            return 1.0;
        } else if bound == *first_bound {
            return PENALTY / 2.0;
        }
        let gap = self
            .known
            .map_or(1.0, |best| best.abs_diff(bound) as f64 / best.abs().max(bound.abs()).max(1) as f64);
        let is_on_trial = work < TRIAL.1 && bound >= self.scoreboard.bound();
        if is_on_trial { 1.0 } else { (1.0 + 10.0 * gap).floor().min(PENALTY) }
    }
}
