//! Shares one solver's work among the strategies, in favour of those that gain by it.

use crate::solve;
use crate::solve::scheduler::Account;
use crate::solve::tuning::MOST_HANDICAP;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Strategy {
    /// Any better solution. It alone is sure to finish, so it never loses its share.
    Descent,
    /// A better solution near the best one.
    Neighbourhood,
    /// A higher bound, from unsatisfiable cores,
    Cores,
    /// or from probes just above the bound.
    Ascent,
}

pub(super) struct Schedule {
    /// Each with the least by which its work is multiplied. The strategy whose account is least goes next.
    accounts: [(Strategy, u64, Account); 3],
    only: Option<Strategy>,
}

impl Schedule {
    /// A solver that `is_second` in a portfolio leaves most of the descent to the first.
    pub fn new(has_cores: bool, is_second: bool, only: Option<solve::Strategy>) -> Self {
        let from_below = if has_cores { (Strategy::Cores, 1) } else { (Strategy::Ascent, 4) };
        let strategies =
            [(Strategy::Descent, if is_second { 4 } else { 1 }), from_below, (Strategy::Neighbourhood, 1)];
        let only = only.map(|only| match only {
            solve::Strategy::Descent => Strategy::Descent,
            solve::Strategy::Ascent => Strategy::Ascent,
            solve::Strategy::Cores => Strategy::Cores,
        });
        Self {
            accounts: strategies.map(|(strategy, handicap)| (strategy, handicap, Account::default())),
            only,
        }
    }

    pub fn next(&mut self, needs_neighbourhoods: bool) -> Strategy {
        if !needs_neighbourhoods {
            self.accounts[2].2.clock = self.accounts[0].2.clock;
        }
        let least = self.accounts.iter().min_by_key(|(.., account)| account.clock);
        self.only.or(least.map(|least| least.0)).unwrap_or(Strategy::Descent)
    }

    /// If `cores_lead`, they have closed most of the gap, and are the likeliest to close the rest.
    pub fn charge(&mut self, strategy: Strategy, work: u64, has_gained: bool, cores_lead: bool) {
        for (_, least, account) in self.accounts.iter_mut().filter(|account| account.0 == strategy) {
            let handicap = match (strategy, cores_lead) {
                (Strategy::Descent, true) => (2, 2),
                (Strategy::Descent, false) | (Strategy::Cores, true) => (1, 1),
                _ => (1, MOST_HANDICAP),
            };
            account.charge(work, has_gained, (*least * handicap.0, *least * handicap.1));
        }
    }
}
