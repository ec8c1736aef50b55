//! Search that follows a plan: the modeller's, or a greedy one.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::bound::{Bound, Signed};
use crate::branching::Cursor;
use crate::solver::Solver;

/// A choice looks at so many open variables at most.
const WINDOW: usize = 1000;

/// A plan that takes turns with search by activity.
#[derive(Debug, Clone)]
pub struct Dive {
    /// What they leave open is decided by activity.
    pub phases: Vec<Phase>,
    /// How much work it gets, where search by activity gets 1.
    pub share: f64,
    /// Whether activity then tries the [costs](Solver::hope_for) at their least, and not at their aims.
    pub is_hopeful: bool,
}

/// Variables to fix before those of the next phase, and how.
#[derive(Debug, Clone)]
pub struct Phase {
    /// Ties go to the first.
    pub variables: Vec<Signed>,
    /// Which is next.
    pub variable: VariableChoice,
    /// What is tried first.
    pub value: ValueChoice,
}

/// Which open variable of a phase is next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VariableChoice {
    /// The first.
    InOrder,
    /// The one with the fewest values.
    FirstFail,
    /// The one with the most values.
    AntiFirstFail,
    /// The one with the least lower bound, as a schedule is built.
    Smallest,
    /// The one with the greatest upper bound.
    Largest,
    /// The first, in an order that is new after each restart.
    Shuffled,
    /// The one with the fewest values for its activity.
    Weighted,
}

/// What is tried first for a variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueChoice {
    /// Its least value.
    Least,
    /// Its greatest value.
    Greatest,
    /// The middle one of its values.
    Median,
    /// Any value.
    Random,
    /// The lower half of its range.
    LowerHalf,
    /// The upper half of its range.
    UpperHalf,
}

impl Solver {
    /// From now on, search by activity takes turns with these dives.
    pub fn follow(&mut self, dives: Vec<Dive>) {
        self.backjump(0);
        self.search.share_among(dives.len());
        self.branching.dives = dives;
        self.begin_dive(None);
    }

    pub(crate) fn begin_dive(&mut self, dive: Option<usize>) {
        (self.branching.dive, self.branching.cursor) = (dive, Cursor::default());
        let phases = dive.map_or(&mut [][..], |dive| &mut self.branching.dives[dive].phases);
        for phase in phases.iter_mut().filter(|phase| phase.variable == VariableChoice::Shuffled) {
            phase.variables.shuffle(&mut self.branching.random);
            self.trail.spend(5 * phase.variables.len());
        }
    }

    pub(crate) fn next_in_dive(&mut self) -> Option<Bound> {
        let dive = self.branching.dive?;
        if let Some(rest) = self.branching.cursor.unfinished.take().filter(|&rest| self.trail.is_open(rest)) {
            return Some(rest);
        }
        let (cursor, trail) = (&mut self.branching.cursor, &mut self.trail);
        let phase = loop {
            let phase = self.branching.dives[dive].phases.get(cursor.phase)?;
            match phase.variables.get(cursor.in_phase) {
                None => (cursor.phase, cursor.in_phase) = (cursor.phase + 1, 0),
                Some(&of) if trail.width(of) == 0 => cursor.in_phase += 1,
                Some(_) => break phase,
            }
            trail.spend(3);
        };
        let (variables, value) = (&phase.variables[cursor.in_phase..], phase.value);
        let (mut read, mut best) = (0, (f64::INFINITY, variables[0]));
        if !matches!(phase.variable, VariableChoice::InOrder | VariableChoice::Shuffled) {
            let open = variables.iter().inspect(|_| read += 1).filter(|&&of| self.trail.width(of) > 0);
            let mut values = 0;
            for &of in open.take(WINDOW) {
                let rank = match phase.variable {
                    VariableChoice::InOrder | VariableChoice::Shuffled => 0.0,
                    VariableChoice::FirstFail => self.size(of, &mut values),
                    VariableChoice::AntiFirstFail => -self.size(of, &mut values),
                    VariableChoice::Smallest => self.trail.lower(of) as f64,
                    VariableChoice::Largest => self.trail.lower(-of) as f64,

                    VariableChoice::Weighted => self.size(of, &mut values) / self.weight(of, &mut values),
                };
                if rank < best.0 {
                    best = (rank, of);
                }
            }
            read += values;
        }
        self.trail.spend(4 * read);
        Some(self.first_try(best.1, value))
    }

    fn first_try(&mut self, of: Signed, choice: ValueChoice) -> Bound {
        let (lower, upper) = (self.trail.lower(of), self.trail.upper(of));
        let middle = lower + (upper - lower) / 2;
        let value = match choice {
            ValueChoice::Least => return self.least(of),
            ValueChoice::Greatest => return self.least(-of),
            ValueChoice::LowerHalf => return of.at_most(middle),
            ValueChoice::UpperHalf => return of.at_least(middle + 1),
            ValueChoice::Median => {
                let left: Vec<_> = self.cases(of).filter(|case| !self.trail.is_true(-case.1)).collect();
                let is_listed =
                    left.first().is_some_and(|case| case.0 == lower) && left[left.len() - 1].0 == upper;
                if is_listed { left[(left.len() - 1) / 2].0 } else { middle }
            }
            ValueChoice::Random => self.branching.random.random_range(lower..=upper),
        };
        self.branching.cursor.unfinished = Some(of.at_most(value));
        self.towards(of, value)
    }

    /// Where several cases give the least value, it takes one, so that a cheapest choice is made whole.
    fn least(&self, of: Signed) -> Bound {
        let cheapest = self.cases(of).take_while(|case| case.0 == self.trail.lower(of));
        let open = cheapest.map(|case| case.1.is_true()).find(|&case| self.trail.is_open(case));
        open.unwrap_or(of.at_most(self.trail.lower(of)))
    }

    /// Those within its bounds.
    fn cases(&self, of: Signed) -> impl Iterator<Item = (i64, Signed)> {
        let (lower, upper) = (self.trail.lower(of), self.trail.upper(of));
        let channel = self.channel(of).filter(|_| upper - lower > 0);
        channel
            .into_iter()
            .flat_map(move |channel| channel.from(of, lower))
            .take_while(move |case| case.0 <= upper)
    }

    fn size(&self, of: Signed, read: &mut usize) -> f64 {
        let width = self.trail.width(of);
        let Some(channel) = (width > 1).then(|| self.channel(of)).flatten() else {
            return width as f64 + 1.0;
        };
        let (cases, holes) = (self.cases(of)).fold((0, 0), |(cases, holes), case| {
            (cases + 1, holes + usize::from(self.trail.is_true(-case.1)))
        });
        *read += 8 + cases / 2;
        if channel.is_total { (cases - holes) as f64 } else { (width + 1 - holes as i64) as f64 }
    }

    fn weight(&self, of: Signed, read: &mut usize) -> f64 {
        let cases = self.cases(of).inspect(|_| *read += 1);
        1.0 + self.activity(of) + cases.map(|case| self.activity(case.1)).sum::<f64>()
    }
}
