//! When the guided search gives way to the priced one.
//!
//! The guided search is far the better at finding solutions, and either may be a hundred times the
//! faster at refuting. So it goes first, for a part of the time that the other is likely to need.
//! Meanwhile the other's policy is fitted to the problem, which can make it ten times as fast.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use rand::SeedableRng;

use super::cover::Cover;
use super::isa::Isa;
use super::priced::{self, Estimate, Policy};
use crate::search::Run;
use crate::search::local::Rng;

/// The steps, some tens of milliseconds' worth, within which most problems end and need no estimate,
const HEAD_START: u64 = 1 << 24;
/// and those between two looks at the estimate.
const STEPS_PER_LOOK: u64 = 1 << 21;

/// The guided search gets one part in so many of the estimate.
const PARTS: u64 = 8;

/// The guided steps for each policy that is tried. An estimate takes about as long.
const STEPS_PER_TRIAL: u64 = 1 << 22;

/// A problem that ends within these would only pay for trials.
const STEPS_BEFORE_TRIALS: u64 = 1 << 27;

const MOST_TRIALS: u64 = 400;

/// Estimates scatter, so the least of many is mostly luck. The policy moves to the mean of the best few of each so many trials.
const GENERATION: (usize, u64) = (3, 12);

/// While the estimate is over so many times the steps so far, no policy is likely to matter.
const OUT_OF_REACH: u64 = 2048;

pub(super) struct Contest<'a> {
    cover: &'a Cover,
    isa: Isa,
    spent: AtomicU64,
    /// The steps that are known to be allowed.
    allowed: AtomicU64,
    rival: Mutex<Option<Rival<'a>>>,
}

/// The policy so far.
struct Rival<'a> {
    policy: Policy,
    estimate: Estimate<'a>,
    trials: u64,
    /// The trials of this generation that were not far worse, after their estimates.
    offspring: Vec<(u64, Policy)>,
}

impl<'a> Contest<'a> {
    pub fn new(cover: &'a Cover, isa: Isa, run: &Run) -> Self {
        // Shards are cut from the guided search's tree.
        let allowed = if run.shard.is_none() && priced::fits(cover) { HEAD_START } else { u64::MAX };
        Self { cover, isa, spent: AtomicU64::new(0), allowed: allowed.into(), rival: Mutex::new(None) }
    }

    pub fn guided_goes_on(&self, steps: u64) -> bool {
        let spent = self.spent.fetch_add(steps, Ordering::Relaxed);
        if spent <= self.allowed.load(Ordering::Relaxed) {
            return true;
        }
        // While one thread estimates, the others search on.
        let Ok(mut rival) = self.rival.try_lock() else { return true };
        let rival = rival.get_or_insert_with(|| self.rival(Policy::USUAL, 0));
        if rival.trials < MOST_TRIALS.min(spent.saturating_sub(STEPS_BEFORE_TRIALS) / STEPS_PER_TRIAL)
            && let Some(least) = rival.estimate.up_to(spent.saturating_mul(OUT_OF_REACH))
        {
            rival.trials += 1;
            let policy = rival.policy.varied(&mut Rng::seed_from_u64(rival.trials));
            let estimate = Estimate::new(self.cover, self.isa, policy).up_to(2 * least);
            rival.offspring.extend(estimate.map(|estimate| (estimate, policy)));
            if rival.trials.is_multiple_of(GENERATION.1) && !rival.offspring.is_empty() {
                let best = rival.offspring.iter().k_smallest_by_key(GENERATION.0, |trial| trial.0);
                *rival = self.rival(Policy::mean(&best.map(|trial| trial.1).collect_vec()), rival.trials);
            }
        }
        let allowed = spent + STEPS_PER_LOOK;
        let goes_on = rival.estimate.up_to(allowed.saturating_mul(PARTS)).is_none();
        if goes_on {
            self.allowed.store(allowed, Ordering::Relaxed);
        }
        goes_on
    }

    pub fn best_policy(self) -> Policy {
        let rival = self.rival.into_inner().unwrap_or_else(PoisonError::into_inner);
        rival.map_or(Policy::USUAL, |rival| rival.policy)
    }

    fn rival(&self, policy: Policy, trials: u64) -> Rival<'a> {
        Rival { policy, estimate: Estimate::new(self.cover, self.isa, policy), trials, offspring: Vec::new() }
    }
}
