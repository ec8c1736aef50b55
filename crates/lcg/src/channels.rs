//! Booleans that say which value an integer has (Feydy and Stuckey, 2009). A false one is a hole in its domain.

use crate::bound::{Bound, Lit, Signed};
use crate::trail::{Conflict, Past, Reason, Trail};

/// A variable has a case's value exactly when one of the cases with that value is true.
#[derive(Clone)]
pub(crate) struct Channel {
    /// Positive.
    pub of: Signed,
    /// By ascending value.
    pub cases: Vec<(i64, Lit)>,
    /// Whether the variable can have no other value.
    pub is_total: bool,
}

impl Channel {
    /// The cases as one sign of the variable sees them.
    #[inline]
    fn case(&self, of: Signed, place: usize) -> Option<(i64, Lit)> {
        if of.is_positive() {
            self.cases.get(place).copied()
        } else {
            self.cases.iter().nth_back(place).map(|&(value, lit)| (-value, lit))
        }
    }

    /// How many cases are below `value`.
    #[inline]
    fn below(&self, of: Signed, value: i64) -> usize {
        // Most channels have one case for each value of a range.
        let guess = self.case(of, 0).map_or(0, |first| (value - first.0).max(0) as usize);
        let is_below = |place: usize| self.case(of, place).is_some_and(|case| case.0 < value);
        if guess == 0 || is_below(guess - 1) && !is_below(guess) {
            guess
        } else if of.is_positive() {
            self.cases.partition_point(|case| case.0 < value)
        } else {
            self.cases.len() - self.cases.partition_point(|case| case.0 <= -value)
        }
    }

    /// The cases from `least` on.
    pub fn from(&self, of: Signed, least: i64) -> impl Iterator<Item = (i64, Lit)> {
        (self.below(of, least)..).map_while(move |place| self.case(of, place))
    }

    /// The lower bound of `of` has risen from `previous`.
    pub fn pass(&self, number: u32, of: Signed, previous: i64, trail: &mut Trail) -> Result<(), Conflict> {
        let (mut place, lower) = (self.below(of, previous), trail.lower(of));
        while let Some((_, lit)) = self.case(of, place).filter(|case| case.0 < lower) {
            if !trail.is_true(-lit) {
                trail.push((-lit).is_true(), Reason::Passed(number, place as u32, of.is_positive()))?;
            }
            trail.spend(3);
            place += 1;
        }
        self.skip(number, of, trail)
    }

    /// Raises the lower bound of `of` to a value that is left, and takes the last case if there is one.
    pub fn skip(&self, number: u32, of: Signed, trail: &mut Trail) -> Result<(), Conflict> {
        let (mut least, most) = (trail.lower(of), trail.upper(of));
        let mut place = self.below(of, least);
        trail.spend(50);
        while least <= most {
            trail.spend(3);
            match self.case(of, place) {
                Some((value, _)) if value > least && self.is_total => least = value,
                Some((value, lit)) if value == least && trail.is_true(-lit) => {
                    place += 1;
                    least += i64::from(self.case(of, place).is_none_or(|next| next.0 > value));
                }
                None if self.is_total => least = most + 1,
                _ => break,
            }
        }
        trail.push(Bound { of, least }, Reason::Skipped(number))?;
        if least == most
            && let Some((_, lit)) = self.case(of, place).filter(|case| case.0 == least)
            && !trail.is_true(lit)
            && (place + 1..)
                .map_while(|place| self.case(of, place).filter(|case| case.0 == least))
                .all(|case| trail.is_true(-case.1))
        {
            let place = if of.is_positive() { place } else { self.cases.len() - 1 - place };
            trail.push(lit.is_true(), Reason::Remaining(number, place as u32))?;
        }
        Ok(())
    }

    pub fn explain_passed(&self, place: u32, is_positive: bool) -> Bound {
        let of = if is_positive { self.of } else { -self.of };
        of.at_least(self.case(of, place as usize).expect("it was passed").0 + 1)
    }

    pub fn explain_skipped(&self, bound: Bound, past: Past<'_>, reason: &mut Vec<Bound>) {
        let (of, lower) = (bound.of, past.lower(bound.of));
        match self.below(of, lower).checked_sub(1).and_then(|place| self.case(of, place)) {
            _ if !self.is_total => reason.push(of.at_least(lower)),
            passed => reason.extend(passed.map(|case| of.at_least(case.0 + 1))),
        }
        let skipped = self.from(of, lower).take_while(|case| case.0 < bound.least);
        reason.extend(skipped.map(|case| (-case.1).is_true()));
    }

    pub fn explain_remaining(&self, place: u32, reason: &mut Vec<Bound>) {
        let (value, lit) = self.cases[place as usize];
        let others =
            self.from(self.of, value).take_while(|case| case.0 == value).filter(|case| case.1 != lit);
        reason.extend(others.map(|case| (-case.1).is_true()));
        reason.extend([self.of.at_least(value), self.of.at_most(value)]);
    }
}
