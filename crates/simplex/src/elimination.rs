//! Gaussian elimination, with pivots that keep the factors sparse (Markowitz, 1957).

use crate::factors::Factors;
use crate::vector::{Entries, TINY, reset_lists, take_entry};

/// A pivot is at least this part of the largest entry in its column,
const THRESHOLD: f64 = 0.1;
/// and a column with no entry above this depends on the others.
const SINGULAR: f64 = 1e-10;
/// How many of the shortest columns are searched for a pivot.
const SEARCHED: usize = 3;
const NONE: u32 = u32::MAX;

/// The part of the basis that is still to be eliminated. It is kept only for its memory.
#[derive(Clone, Default)]
pub(crate) struct Elimination {
    /// By column: its entries in rows with no pivot yet, and those in the others.
    open: Vec<Entries>,
    closed: Vec<Entries>,
    /// By row: the columns that have had an entry there, and how many still do.
    patterns: Vec<Vec<u32>>,
    counts: Vec<u32>,
    /// The columns by their length, and the rows with one entry. Both may hold some that have changed since.
    by_length: Vec<Vec<u32>>,
    single_rows: Vec<u32>,
    /// By row: its multiplier in the current step, and the last column that was seen to have an entry there.
    multipliers: Vec<(f64, u32)>,
}

impl Elimination {
    /// Factorises the basis, and puts each variable at its position. Slacks take the places of dependent columns.
    pub fn factorise(
        &mut self,
        basic: &mut Vec<u32>,
        columns: &[Entries],
        size: usize,
        factors: &mut Factors,
    ) {
        let first_slack = columns.len() as u32;
        let mut placed = vec![NONE; size];
        factors.reset(size);
        let place_slack = |row: u32, placed: &mut [u32], factors: &mut Factors| {
            placed[row as usize] = first_slack + row;
            factors.lower.push_pivot(row, 1.0);
            factors.upper.push_pivot(row, 1.0);
        };
        for slack in basic.extract_if(.., |variable| *variable >= first_slack) {
            place_slack(slack - first_slack, &mut placed, factors);
        }
        self.load(basic.iter().map(|&variable| &columns[variable as usize]), &placed, &mut factors.ticks);
        while let Some((row, column)) = self.choose(&mut factors.ticks) {
            placed[row as usize] = basic[column as usize];
            self.eliminate(row, column, factors);
        }
        for row in 0..size as u32 {
            if placed[row as usize] == NONE {
                place_slack(row, &mut placed, factors);
            }
            factors.lower.mirror(row);
            factors.upper.mirror(row);
        }
        *basic = placed;
    }

    fn load<'c>(
        &mut self,
        columns: impl ExactSizeIterator<Item = &'c Entries>,
        placed: &[u32],
        ticks: &mut u64,
    ) {
        reset_lists(&mut self.open, columns.len());
        reset_lists(&mut self.closed, columns.len());
        reset_lists(&mut self.by_length, columns.len() + 2);
        reset_lists(&mut self.patterns, placed.len());
        for (column, entries) in columns.enumerate() {
            for &(row, value) in entries {
                if placed[row as usize] == NONE {
                    self.open[column].push((row, value));
                    self.patterns[row as usize].push(column as u32);
                } else {
                    self.closed[column].push((row, value));
                }
            }
            self.by_length[self.open[column].len()].push(column as u32);
            *ticks += 60 + 8 * entries.len() as u64;
        }
        self.counts.clear();
        self.counts.extend(self.patterns.iter().map(|pattern| pattern.len() as u32));
        self.single_rows.extend((0..placed.len() as u32).filter(|&row| self.counts[row as usize] == 1));
        self.multipliers.resize(placed.len(), (0.0, NONE));
    }

    fn choose(&mut self, ticks: &mut u64) -> Option<(u32, u32)> {
        while let Some(column) = self.by_length[1].pop() {
            if let [(row, value)] = self.open[column as usize][..]
                && value.abs() > SINGULAR
            {
                return Some((row, column));
            }
        }
        while let Some(row) = self.single_rows.pop() {
            let is_stable = |&&column: &&u32| stable(&self.open[column as usize]).any(|own| own == row);
            if let Some(&column) = self.patterns[row as usize].iter().find(is_stable) {
                return Some((row, column));
            }
        }
        let (mut best, mut searched) = (None::<(usize, u32, u32)>, 0);
        for (length, columns) in self.by_length.iter_mut().enumerate().skip(2) {
            for at in (0..columns.len()).rev() {
                let (column, entries) = (columns[at], &self.open[columns[at] as usize]);
                let rows = (entries.len() == length).then(|| stable(entries));
                let Some(row) = rows.and_then(|rows| rows.min_by_key(|&row| self.counts[row as usize]))
                else {
                    columns.swap_remove(at);
                    continue;
                };
                let found = ((length - 1) * (self.counts[row as usize] as usize - 1), row, column);
                best = Some(best.map_or(found, |best| best.min(found)));
                *ticks += 10 + 3 * length as u64;
                searched += 1;
                if searched == SEARCHED {
                    return best.map(|(_, row, column)| (row, column));
                }
            }
        }
        best.map(|(_, row, column)| (row, column))
    }

    fn eliminate(&mut self, row: u32, column: u32, factors: &mut Factors) {
        let pivot = take_entry(&mut self.open[column as usize], row);
        factors.lower.push_pivot(row, 1.0);
        factors.upper.push_pivot(row, pivot);
        factors.upper.columns[row as usize].append(&mut self.closed[column as usize]);
        let below = &mut factors.lower.columns[row as usize];
        for (other, value) in self.open[column as usize].drain(..) {
            self.counts[other as usize] -= 1;
            if value.abs() > TINY {
                below.push((other, value / pivot));
                self.multipliers[other as usize] = (value / pivot, NONE);
            }
        }
        while let Some(column) = self.patterns[row as usize].pop() {
            let entries = &mut self.open[column as usize];
            if entries.is_empty() {
                continue;
            }
            factors.ticks += 12 + 2 * (entries.len() + below.len()) as u64;
            let value = take_entry(entries, row);
            if value.abs() > TINY {
                self.closed[column as usize].push((row, value));
                for (other, own) in entries.iter_mut().filter(|_| !below.is_empty()) {
                    let (multiplier, seen) = &mut self.multipliers[*other as usize];
                    (*own, *seen) = (*own - *multiplier * value, column);
                }
                for &(other, multiplier) in below.iter() {
                    if self.multipliers[other as usize].1 != column {
                        entries.push((other, -multiplier * value));
                        self.patterns[other as usize].push(column);
                        self.counts[other as usize] += 1;
                    }
                }
            }
            self.by_length[entries.len()].push(column);
        }
        for &(other, _) in below.iter() {
            self.multipliers[other as usize].0 = 0.0;
            self.single_rows.extend((self.counts[other as usize] == 1).then_some(other));
        }
    }
}

/// The rows of a column whose entries are large enough to be its pivot.
fn stable(entries: &Entries) -> impl Iterator<Item = u32> {
    let least = entries.iter().fold(SINGULAR, |least, entry| least.max(THRESHOLD * entry.1.abs()));
    entries.iter().filter(move |entry| entry.1.abs() >= least).map(|entry| entry.0)
}
