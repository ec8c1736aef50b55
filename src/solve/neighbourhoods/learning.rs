//! What the search learns as it goes: which choices pay, and how much can be freed.

use itertools::Itertools;

/// Shares work among some choices by what each has gained lately (Ropke and Pisinger, 2006).
pub(super) struct Bandit<T>(Vec<Arm<T>>);

struct Arm<T> {
    choice: T,
    /// Its gains and its work, both fading.
    gain: f64,
    work: f64,
    /// Its work, which counts the more the less it gains. The least goes next.
    clock: f64,
}

impl<T: Copy + PartialEq> Bandit<T> {
    /// There is at least one choice.
    pub fn new(choices: impl IntoIterator<Item = T>) -> Self {
        Self(choices.into_iter().map(|choice| Arm { choice, gain: 0.0, work: 1.0, clock: 0.0 }).collect())
    }

    pub fn next(&self) -> T {
        self.0[self.0.iter().position_min_by(|a, b| a.clock.total_cmp(&b.clock)).unwrap_or(0)].choice
    }

    pub fn reward(&mut self, choice: T, gain: f64, work: f64) {
        let Some(chosen) = self.0.iter().position(|arm| arm.choice == choice) else { return };
        let arm = &mut self.0[chosen];
        (arm.gain, arm.work) = (0.95 * arm.gain + gain, 0.95 * arm.work + work);
        let best_rate = self.0.iter().map(|arm| arm.gain / arm.work).fold(f64::MIN_POSITIVE, f64::max);
        let arm = &mut self.0[chosen];
        arm.clock += work / (0.15 + arm.gain / arm.work / best_rate);
    }
}

/// The part of the decisions that a kind of neighbourhood frees. It seeks the size that can just be searched.
#[derive(Clone, Copy)]
pub(super) struct Size {
    /// Of being free, since the last few that are kept matter as much as the first that are freed.
    odds: f64,
    tries: f64,
}

impl Size {
    pub fn first(decisions: usize) -> Self {
        Self { odds: (60.0 / decisions as f64).clamp(0.05, 0.4), tries: 0.0 }
    }

    pub fn share(self) -> f64 {
        self.odds / (1.0 + self.odds)
    }

    /// `needed` is the part of its work that a neighbourhood took, if it was searched to its end. The less a kind
    /// has been tried, the more it learns from those that are not its `own`.
    pub fn learn(&mut self, needed: Option<f64>, is_own: bool) {
        let step = 1.0 + (0.8 / (1.0 + self.tries).sqrt()).max(0.12);
        let factor = match needed {
            Some(..0.05) => step.max(1.3),
            Some(_) => step,
            None => step.recip(),
        };
        self.odds = (self.odds * factor.powf(if is_own { 1.0 } else { 0.7 / (1.0 + self.tries).powi(2) }))
            .clamp(1e-4, 50.0);
        self.tries += f64::from(is_own);
    }
}
