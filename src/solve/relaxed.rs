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
const PENALTY: u64 = 8;

pub(super) const ENTRY: Entry =
    Entry { name: "lp", share: Share::Complete((1, 3)), takes: TAKES, wait: until_long_run, start };

struct Relaxed<'c> {
    scoreboard: Scoreboard<'c>,
    search: BranchAndCut,
    /// The bound by propagation alone.
    first_bound: i64,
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
    let (mut has_paid, mut worker) = (false, None::<Relaxed<'c>>);
    Ok(Box::new(move |budget| {
        // Loading cannot be cut short, so the others go first.
        if !std::mem::replace(&mut has_paid, true) {
            return Ok(Turn::Worked(PRICE.0 * mentions));
        } else if worker.is_none() {
            let search = BranchAndCut::new(scoreboard.model(), options.run().seed, &options.control)?;
            let scoreboard = scoreboard.clone();
            worker = search.map(|search| Relaxed {
                scoreboard,
                first_bound: search.bound(),
                search,
                known: None,
                own: None,
            });
        }
        worker.as_mut().map_or(Ok(Turn::Left), |worker| worker.step(budget))
    }))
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
        let start = self.search.work();
        if self.scoreboard.best_cost() != self.known
            && let Some((cost, best)) = self.scoreboard.best()
        {
            self.search.improve_on(&best, cost);
            self.known = Some(cost);
        }
        self.scoreboard.share_units(|units| self.search.exchange(units));
        match self.search.step(budget) {
            Progress::Found(solution) => {
                if self.scoreboard.offer(solution)? {
                    self.own = self.scoreboard.best_cost();
                }
            }
            Progress::Exhausted => self.scoreboard.exhaust(),
            Progress::Paused => {}
            Progress::Overwhelmed => return Ok(Turn::Left),
        }
        self.scoreboard.raise(self.search.bound());
        Ok(self.penalty().map_or(Turn::Left, |penalty| Turn::Worked(penalty * (self.search.work() - start))))
    }
}

impl Relaxed<'_> {
    /// How many times its work counts. `None` if it is of no use.
    fn penalty(&self) -> Option<u64> {
        let (work, bound) = (self.search.work(), self.search.bound());
        let is_new = work < TRIAL.0 && self.scoreboard.model().objective().is_some();
        if is_new || self.own.is_some() && self.own == self.scoreboard.best_cost() {
            return Some(1);
        } else if bound == self.first_bound {
            return (work < TRIAL.1 || self.own.is_some()).then_some(PENALTY / 2);
        }
        let gap = self
            .known
            .map_or(1.0, |best| best.abs_diff(bound) as f64 / best.abs().max(bound.abs()).max(1) as f64);
        let is_on_trial = work < TRIAL.1 && bound >= self.scoreboard.bound();
        Some(if is_on_trial { 1 } else { (1 + (10.0 * gap) as u64).min(PENALTY) })
    }
}
