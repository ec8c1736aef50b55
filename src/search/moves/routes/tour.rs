//! A tour under repair, as a linked list with the earliest and latest value of each dimension at each stop.
//!
//! Routes from a depot are one tour, with a stop at the depot for each vehicle. Those stops come after the nodes.

use rand::RngExt;

use super::super::Rng;
use super::network::{Dimension, NO_LAG, Network};

/// The successor of a stop that is not on the tour.
const ABSENT: i64 = -1;

pub(super) struct Tour {
    pub network: Network,
    pub stops: usize,
    /// For each stop its successor, its predecessor, and its two values in each dimension.
    cells: Vec<i64>,
    stride: usize,
    trail: Vec<(usize, i64)>,
    pub score: Score,
    committed: Score,
    pub visits: u64,
}

/// Faults are arcs that cannot be taken, stops that are missed though they must be made, and values that are too late.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Score {
    pub faults: i64,
    pub cost: f64,
}

impl Score {
    #[inline]
    fn plus(self, sign: i64, cost: f64) -> Self {
        if cost.is_finite() {
            Self { cost: self.cost + sign as f64 * cost, ..self }
        } else {
            Self { faults: self.faults + sign, ..self }
        }
    }
}

impl Tour {
    /// With no stop on it.
    pub fn new(network: Network, stops: usize) -> Self {
        let (stride, score) = (2 + 2 * network.dimensions.len(), Score::default());
        let mut tour = Self {
            network,
            stops,
            cells: Vec::new(),
            stride,
            trail: Vec::new(),
            score,
            committed: score,
            visits: 0,
        };
        tour.clear();
        tour
    }

    pub fn clear(&mut self) {
        self.cells = vec![ABSENT; self.stops * self.stride];
        self.score =
            (0..self.stops).fold(Score::default(), |score, stop| score.plus(1, self.cost(stop, stop)));
        for (stop, dimension) in itertools::iproduct!(0..self.stops, 0..self.network.dimensions.len()) {
            self.cells[stop * self.stride + 2 + 2 * dimension] = self.window(dimension, stop).0;
        }
        self.commit();
    }

    #[inline]
    pub fn node(&self, stop: usize) -> usize {
        if stop < self.network.nodes { stop } else { 0 }
    }

    /// From a stop to itself, it is that of leaving the stop out.
    #[inline]
    pub fn cost(&self, from: usize, to: usize) -> f64 {
        self.network.costs[self.node(from) * self.network.nodes + self.node(to)]
    }

    #[inline]
    fn lag(&self, dimension: usize, from: usize, to: usize) -> i64 {
        self.network.dimensions[dimension].lags[self.node(from) * self.network.nodes + self.node(to)]
    }

    #[inline]
    fn window(&self, dimension: usize, stop: usize) -> (i64, i64) {
        self.network.dimensions[dimension].windows[self.node(stop)]
    }

    #[inline]
    pub fn has(&self, stop: usize) -> bool {
        self.cells[stop * self.stride] != ABSENT
    }

    /// A stop that is left out is its own successor.
    #[inline]
    pub fn next(&self, stop: usize) -> usize {
        if self.has(stop) { self.cells[stop * self.stride] as usize } else { stop }
    }

    #[inline]
    pub fn previous(&self, stop: usize) -> usize {
        self.cells[stop * self.stride + 1] as usize
    }

    #[inline]
    fn earliest(&self, dimension: usize, stop: usize) -> i64 {
        self.cells[stop * self.stride + 2 + 2 * dimension].min(self.window(dimension, stop).1)
    }

    #[inline]
    fn latest(&self, dimension: usize, stop: usize) -> i64 {
        self.cells[stop * self.stride + 3 + 2 * dimension]
    }

    /// The value of a dimension's variable at a stop.
    pub fn value(&self, dimension: usize, stop: usize) -> i64 {
        let Dimension { sign, is_pulled, .. } = self.network.dimensions[dimension];
        sign * if is_pulled && self.has(stop) {
            self.latest(dimension, stop)
        } else {
            self.earliest(dimension, stop)
        }
    }

    /// Gives the old value.
    fn write(&mut self, stop: usize, field: usize, value: i64) -> i64 {
        let cell = stop * self.stride + field;
        self.trail.push((cell, self.cells[cell]));
        self.visits += 2;
        std::mem::replace(&mut self.cells[cell], value)
    }

    /// The change in score if the arcs through `stop` replace the one from `from` to `to`, but for lateness.
    #[inline]
    pub fn detour(&self, from: usize, stop: usize, to: usize) -> Score {
        Score::default()
            .plus(1, self.cost(from, stop))
            .plus(1, self.cost(stop, to))
            .plus(-1, self.cost(from, to))
            .plus(-1, self.cost(stop, stop))
    }

    /// Whether `stop` fits between the two without making any value late.
    #[inline]
    pub fn fits(&self, from: usize, stop: usize, to: usize) -> bool {
        (0..self.network.dimensions.len()).all(|dimension| {
            let (min, max) = self.window(dimension, stop);
            let value = min.max(self.earliest(dimension, from) + self.lag(dimension, from, stop));
            let onward = self.lag(dimension, stop, to);
            value <= max && (onward == NO_LAG || value + onward <= self.latest(dimension, to))
        })
    }

    /// The best place for `stop` beside one of `others`. Now and then it overlooks one.
    pub fn cheapest(
        &mut self,
        stop: usize,
        others: impl Iterator<Item = usize>,
        rng: &mut Rng,
    ) -> Option<(Score, usize)> {
        let (mut best, mut visits) = (None, 0);
        for other in others.filter(|&other| self.has(other)) {
            for (from, to) in [(other, self.next(other)), (self.previous(other), other)] {
                let rise = self.detour(from, stop, to);
                if best.is_none_or(|(least, _)| rise < least)
                    && self.fits(from, stop, to)
                    && !rng.random_ratio(1, 50)
                {
                    best = Some((rise, from));
                }
            }
            visits += 2;
        }
        self.visits += visits;
        best
    }

    /// The first stop is inserted after itself.
    pub fn insert(&mut self, stop: usize, from: usize) {
        let to = self.next(from);
        let change = self.detour(from, stop, to);
        self.score = Score { faults: self.score.faults + change.faults, cost: self.score.cost + change.cost };
        self.join(from, stop);
        self.join(stop, to);
        self.spread(stop, stop, 2);
    }

    pub fn remove(&mut self, stop: usize) {
        let (from, to) = (self.previous(stop), self.next(stop));
        let change = self.detour(from, stop, to);
        self.score = Score { faults: self.score.faults - change.faults, cost: self.score.cost - change.cost };
        self.join(from, to);
        self.write(stop, 0, ABSENT);
        (0..self.network.dimensions.len()).for_each(|dimension| _ = self.arrive(dimension, stop, i64::MIN));
        self.spread(to, from, 1);
    }

    fn join(&mut self, from: usize, to: usize) {
        self.write(from, 0, to as i64);
        self.write(to, 1, from as i64);
    }

    /// Tells whether that changes anything.
    fn arrive(&mut self, dimension: usize, stop: usize, value: i64) -> bool {
        let (min, max) = self.window(dimension, stop);
        let (value, old) = (value.max(min), self.write(stop, 2 + 2 * dimension, value.max(min)));
        self.score.faults += i64::from(value > max) - i64::from(old > max);
        value.min(max) != old.min(max)
    }

    /// Brings the values up to date from `ahead` onward and from `behind` back, for at least `stale` stops.
    fn spread(&mut self, ahead: usize, behind: usize, stale: usize) {
        for dimension in 0..self.network.dimensions.len() {
            let mut stop = ahead;
            for step in 1..=self.stops {
                let from = self.previous(stop);
                if !self.arrive(
                    dimension,
                    stop,
                    self.earliest(dimension, from) + self.lag(dimension, from, stop),
                ) && step >= stale
                {
                    break;
                }
                stop = self.next(stop);
            }
            stop = behind;
            for step in 1..=self.stops {
                let ((min, max), to) = (self.window(dimension, stop), self.next(stop));
                let latest =
                    self.latest(dimension, to).saturating_sub(self.lag(dimension, stop, to)).clamp(min, max);
                if self.write(stop, 3 + 2 * dimension, latest) == latest && step >= stale {
                    break;
                }
                stop = self.previous(stop);
            }
        }
    }

    pub fn rise(&self) -> Score {
        Score {
            faults: self.score.faults - self.committed.faults,
            cost: self.score.cost - self.committed.cost,
        }
    }

    pub fn commit(&mut self) {
        self.trail.clear();
        self.committed = self.score;
    }

    pub fn undo(&mut self) {
        self.trail.drain(..).rev().for_each(|(cell, value)| self.cells[cell] = value);
        self.score = self.committed;
    }
}
