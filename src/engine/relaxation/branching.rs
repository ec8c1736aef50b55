//! Which fractional variable to split, and which side to try first.

use itertools::Itertools;
use lcg::{Bound, Signed, Trail};

use super::propagator::Relaxation;

/// A variable's pseudo-costs are believed after this many samples on each side.
const RELIABLE: f64 = 2.0;
/// The most variables that are probed at one node, and how many in a row may fail to be the best.
const PROBES: (usize, usize) = (12, 5);

/// How a search picks its decisions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// To raise the bound on both sides, by reliable pseudo-costs (Achterberg, Koch and Martin, 2005).
    Prove,
    /// The others dive: by rounding up what is nearest above,
    Up,
    /// towards the best solution, or else the nearest whole number,
    Near,
    /// or to the side that is much the cheaper.
    Cheap,
}

/// A variable between two whole numbers.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub variable: usize,
    /// Down, and up.
    pub sides: [Bound; 2],
    pub distances: [f64; 2],
}

/// The mean rise of the objective for each unit that a variable is moved, down and up.
#[derive(Clone)]
pub(super) struct PseudoCosts {
    pub by_variable: Vec<[Mean; 2]>,
    pub overall: [Mean; 2],
    /// The work that probes have taken.
    pub probing: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mean {
    value: f64,
    samples: f64,
}

impl Split {
    /// Wide integers mostly follow from the Booleans, so they wait for them.
    pub fn all(relaxation: &Relaxation, trail: &Trail) -> Vec<Self> {
        let split = |variable: usize| {
            let (value, of) = (relaxation.program.values[variable], Signed::positive(variable));
            let (floor, down) = (value.floor(), of.at_most(value.floor() as i64));
            trail.is_open(down).then_some(Self {
                variable,
                sides: [down, !down],
                distances: [value - floor, floor + 1.0 - value],
            })
        };
        let mut splits = relaxation.program.fractional().filter_map(split).collect_vec();
        let is_narrow = |split: &Self| trail.width(split.sides[0].of) <= 32;
        if splits.iter().any(is_narrow) {
            splits.retain(is_narrow);
        }
        splits
    }
}

impl PseudoCosts {
    pub fn new(variables: usize) -> Self {
        Self { by_variable: vec![Default::default(); variables], overall: Default::default(), probing: 0 }
    }

    pub fn record(&mut self, split: &Split, side: usize, gain: f64) {
        for mean in [&mut self.by_variable[split.variable][side], &mut self.overall[side]] {
            mean.samples += 1.0;
            mean.value += (gain.max(0.0) / split.distances[side].max(1e-3) - mean.value) / mean.samples;
        }
    }

    fn gains(&self, split: &Split) -> [f64; 2] {
        [0, 1].map(|side| {
            let own = self.by_variable[split.variable][side];
            split.distances[side]
                * (if own.samples > 0.0 { own.value } else { self.overall[side].value } + 1e-9)
        })
    }

    /// The split and its side by a rule that dives. `best` has the values of the best solution.
    pub fn dive(&self, rule: Rule, splits: &[Split], best: &[i64]) -> Option<(Split, usize)> {
        let rated = splits.iter().map(|split| {
            let (gains, nearer) = (self.gains(split), usize::from(split.distances[1] < 0.5));
            let side = match rule {
                Rule::Up => 1,
                Rule::Near => best
                    .get(split.variable)
                    .map_or(nearer, |&value| usize::from(value >= split.sides[1].least)),
                _ if split.distances[nearer] < 0.3 => nearer,
                _ => usize::from(gains[1] < gains[0]),
            };
            let badness =
                if rule == Rule::Cheap { gains[side] / gains[1 - side] } else { split.distances[side] };
            // Rounding a small value down changes little, and takes many steps.
            (badness * if side == 0 && split.distances[0] < 0.5 { 20.0 } else { 1.0 }, *split, side)
        });
        rated.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, split, side)| (split, side))
    }

    /// The same to prove. Each split comes with its activity in conflicts. `probe` is the budget for probing one side.
    pub fn choose(
        &mut self,
        splits: &[(Split, f64)],
        probe: Option<u64>,
        relaxation: &mut Relaxation,
        trail: &Trail,
    ) -> Option<(Split, usize)> {
        let usual = (self.overall[0].value + self.overall[1].value) / 4.0 + 1e-9;
        let busiest = splits.iter().map(|split| split.1).fold(1e-9, f64::max);
        let score = |gains: [f64; 2], activity: f64| {
            gains.map(|gain| gain / usual + 1e-3).iter().product::<f64>() + 1e-3 * activity / busiest
        };
        let rated =
            splits.iter().map(|&(split, activity)| (score(self.gains(&split), activity), split, activity));
        let candidates =
            rated.k_largest_by(if probe.is_some() { PROBES.0 } else { 1 }, |a, b| a.0.total_cmp(&b.0));
        let (start, mut best, mut misses) = (relaxation.program.work(), None::<(f64, Split, usize)>, 0);
        for (_, split, activity) in candidates {
            let mut gains = self.gains(&split);
            if let Some(budget) =
                probe.filter(|_| self.by_variable[split.variable].iter().any(|mean| mean.samples < RELIABLE))
            {
                gains = relaxation.probe(split.sides, budget, trail);
                (0..2)
                    .for_each(|side| self.record(&split, side, gains[side].min(relaxation.headroom(trail))));
            }
            // A dead side is taken, so that its conflict is learned from.
            let side = gains
                .iter()
                .position(|gain| gain.is_infinite())
                .unwrap_or(usize::from(gains[1] < 2.0 * gains[0] || split.distances[1] < 0.5));
            let own = score(gains, activity);
            misses += 1;
            if best.is_none_or(|best| own > best.0) {
                (best, misses) = (Some((own, split, side)), 0);
            }
            if own.is_infinite() || misses == PROBES.1 {
                break;
            }
        }
        self.probing += relaxation.program.work() - start;
        best.map(|(_, split, side)| (split, side))
    }
}
