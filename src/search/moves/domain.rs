//! The values of a variable, in a form that is quick to search and to draw from.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Rng;
use crate::model::IntSet;

/// Its runs, of which there is at least one.
#[derive(Debug, Clone)]
pub(super) struct Domain(Box<[(i64, i64)]>);

impl Domain {
    pub fn of(values: &IntSet) -> Self {
        Self(values.runs().map(|run| run.into_inner()).collect())
    }

    pub fn bounds(&self) -> (i64, i64) {
        (self.0[0].0, self.0[self.0.len() - 1].1)
    }

    pub fn span(&self) -> u64 {
        self.bounds().1.abs_diff(self.bounds().0)
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn contains(&self, value: i64) -> bool {
        self.reaching(value, true) == value
    }

    /// The first value from `target` on, going up or down, or else the last that there is.
    pub fn reaching(&self, target: i64, is_upward: bool) -> i64 {
        let run = match is_upward {
            true => self.0.partition_point(|run| run.1 < target).min(self.0.len() - 1),
            false => self.0.partition_point(|run| run.0 <= target).saturating_sub(1),
        };
        target.clamp(self.0[run].0, self.0[run].1)
    }

    pub fn nearest(&self, target: i64) -> i64 {
        let [below, above] = [false, true].map(|is_upward| self.reaching(target, is_upward));
        if below.abs_diff(target) <= above.abs_diff(target) { below } else { above }
    }

    /// Any of its values, about evenly.
    pub fn draw(&self, rng: &mut Rng) -> i64 {
        let (min, max) = self.bounds();
        let value = rng.random_range(min..=max);
        if self.contains(value) {
            return value;
        }
        self.0.choose(rng).map_or(min, |&(first, last)| rng.random_range(first..=last))
    }
}
