//! Shares one solver's work among the strategies, in favour of those that gain by it.

use crate::solve::Strategy;
use crate::solve::scheduler::Account;
use crate::solve::tuning::MOST_HANDICAP;

/// Each strategy with the weight of its work. The one whose account is least goes next.
pub(super) struct Schedule(Vec<(Strategy, f64, Account)>);

impl Schedule {
    /// A solver that `is_second` in a portfolio leaves most of the descent to the first.
    pub fn new(has_cores: bool, is_second: bool, only: Option<Strategy>) -> Self {
        let from_below = if has_cores { (Strategy::Cores, 1.0) } else { (Strategy::Ascent, 4.0) };
        let both = vec![(Strategy::Descent, if is_second { 4.0 } else { 1.0 }), from_below];
        let strategies = only.map_or(both, |only| vec![(only, 1.0)]);
        Self(
            strategies.into_iter().map(|(strategy, weight)| (strategy, weight, Account::default())).collect(),
        )
    }

    pub fn next(&self) -> Strategy {
        self.0.iter().min_by_key(|(.., account)| account.clock).map_or(Strategy::Descent, |least| least.0)
    }

    /// If `cores_lead`, they have closed most of the gap, and are the likeliest to close the rest.
    pub fn charge(&mut self, strategy: Strategy, work: u64, has_gained: bool, cores_lead: bool) {
        for (_, weight, account) in self.0.iter_mut().filter(|account| account.0 == strategy) {
            // Descent never loses its share, since it finds solutions and is the likeliest to finish.
            let handicap = match (strategy, cores_lead) {
                (Strategy::Descent, true) => (2, 2),
                (Strategy::Descent, false) | (Strategy::Cores, true) => (1, 1),
                _ => (1, MOST_HANDICAP),
            };
            account.charge(work, *weight, has_gained, handicap);
        }
    }
}
