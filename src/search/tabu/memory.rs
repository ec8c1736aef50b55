//! What the search remembers of its swaps: how recently each was made, and how often.

use rustc_hash::FxHashMap;

use super::Settings;
use super::position::Swap;

/// A swap as the memory sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Move {
    pub swap: Swap,
    /// The change in cost.
    pub value: i64,
    pub penalty: i64,
    pub status: Status,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Free,
    Tabu,
    /// Tabu, but admissible since it beats the best cost so far.
    Aspiring,
}

impl Move {
    pub fn score(&self) -> i64 {
        self.value + self.penalty
    }

    /// Less is better. Ties go to the smallest pair.
    pub fn rank(&self) -> (i64, Swap) {
        (self.score(), self.swap)
    }
}

/// A line of the tabu table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub swap: Swap,
    /// The iterations for which it is still tabu, this one included.
    pub tabu_for: u64,
    pub times_made: u32,
}

#[derive(Default)]
struct History {
    free_from: u64,
    times_made: u32,
}

pub(super) struct Memory<'s> {
    settings: &'s Settings,
    /// Only the swaps that were made, since a table of all would take n² entries.
    swaps: FxHashMap<Swap, History>,
    iteration: u64,
    best_cost: u64,
}

impl<'s> Memory<'s> {
    pub fn new(settings: &'s Settings, cost: u64) -> Self {
        Self { settings, swaps: FxHashMap::default(), iteration: 1, best_cost: cost }
    }

    /// A random start takes about a swap for every four rows.
    pub fn bytes(n: u32) -> u64 {
        24 * u64::from(n)
    }

    /// The number of the current iteration, from 1.
    pub fn iteration(&self) -> u64 {
        self.iteration
    }

    pub fn best_cost(&self) -> u64 {
        self.best_cost
    }

    /// Judges a swap that would change `cost` by `value`.
    pub fn judge(&self, swap: Swap, value: i64, cost: u64) -> Move {
        let Some(history) = self.swaps.get(&swap) else {
            return Move { swap, value, penalty: 0, status: Status::Free };
        };
        let status = if history.free_from <= self.iteration {
            Status::Free
        } else if self.settings.aspiration && cost.saturating_add_signed(value) < self.best_cost {
            Status::Aspiring
        } else {
            Status::Tabu
        };
        let penalty =
            if value < 0 { 0 } else { history.times_made.saturating_mul(self.settings.frequency_penalty) };
        Move { swap, value, penalty: penalty.into(), status }
    }

    /// Ends an iteration, which made `swap` and arrived at `cost`.
    pub fn record(&mut self, swap: Option<Swap>, cost: u64) {
        self.iteration += 1;
        self.best_cost = self.best_cost.min(cost);
        if let Some(swap) = swap {
            let history = self.swaps.entry(swap).or_default();
            history.free_from = self.iteration + u64::from(self.settings.tenure);
            history.times_made = history.times_made.saturating_add(1);
        }
    }

    /// The swaps that are tabu now, the most recent first.
    pub fn table(&self) -> Vec<Entry> {
        let tabu = self.swaps.iter().filter(|(_, history)| history.free_from > self.iteration);
        let entry = |(&swap, history): (&Swap, &History)| Entry {
            swap,
            tabu_for: history.free_from - self.iteration,
            times_made: history.times_made,
        };
        let mut table: Vec<_> = tabu.map(entry).collect();
        table.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.tabu_for));
        table
    }
}
