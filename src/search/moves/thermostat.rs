//! Simulated annealing that needs no scale: the temperature is steered so that a given share of the moves uphill is
//! taken. That share falls through each round, and each round is longer than the last.

use rand::RngExt;

use super::{NOISE, Rng};

/// How far down the rounds start, in turn. A cool start keeps more of the best solution.
const STARTS: [f64; 3] = [0.5, 0.25, 0.0];
/// By how much one move that is taken cools it.
const GAIN: f64 = 0.03;

pub(super) struct Thermostat {
    temperature: f64,
    /// At the start of a round, and at its end.
    shares: (f64, f64),
    share: f64,
    length: u64,
    done: u64,
    rounds: usize,
}

impl Thermostat {
    pub fn new(shares: (f64, f64), length: u64) -> Self {
        Self { temperature: 0.0, shares, share: shares.0, length, done: 0, rounds: 0 }
    }

    /// Counts a move, and tells whether that has ended a round.
    pub fn tick(&mut self) -> bool {
        self.done += 1;
        let is_over = self.done >= self.length;
        if is_over {
            (self.done, self.length, self.rounds) = (0, self.length + self.length / 3, self.rounds + 1);
        }
        if self.done.is_multiple_of(16) {
            let progress = self.done as f64 / self.length as f64;
            let start = STARTS[self.rounds % STARTS.len()];
            let progress = start + (1.0 - start) * progress;
            self.share = self.shares.0 * (self.shares.1 / self.shares.0).powf(progress);
        }
        is_over
    }

    pub fn allows(&mut self, rise: f64, rng: &mut Rng) -> bool {
        if rise <= NOISE {
            return true;
        }
        if self.temperature == 0.0 {
            self.temperature = rise / 10.0;
        }
        let is_taken =
            rise < 20.0 * self.temperature && rng.random::<f64>() < (-rise / self.temperature).exp();
        self.temperature *= 1.0 + GAIN * (self.share - f64::from(is_taken));
        is_taken
    }

    /// Faults come before the cost. More of them are taken only now and then, while there are some anyway.
    pub fn prefers(&mut self, faults: f64, rise: f64, is_feasible: bool, rng: &mut Rng) -> bool {
        if faults.abs() < NOISE {
            !is_feasible || self.allows(rise, rng)
        } else {
            faults < 0.0 || !is_feasible && rng.random_ratio(1, 200)
        }
    }
}
