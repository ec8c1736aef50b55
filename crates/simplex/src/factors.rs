//! The basis as a product of triangles, which Forrest and Tomlin's update keeps up to date.
//!
//! A basic variable has the position of the row in which it pivots, so rows and positions share their numbers.

use crate::vector::{Entries, Scattered, TINY, reset_lists, take_entry};

/// A place in the order whose pivot has moved to the end.
const VACANT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(crate) struct Factors {
    pub lower: Triangle,
    pub upper: Triangle,
    /// Each update's row operation: its position, and where its entries end.
    updates: Vec<(u32, usize)>,
    operations: Entries,
    /// The entering column before the upper triangle is applied, and the leaving row after.
    spike: Entries,
    leaving: Entries,
    /// The entries that the updates have added.
    pub fill: u64,
    pub ticks: u64,
}

/// A matrix that is triangular when its pivots are taken in `order`.
#[derive(Clone, Default)]
pub(crate) struct Triangle {
    /// Both leave out the diagonal.
    pub columns: Vec<Entries>,
    rows: Vec<Entries>,
    reciprocals: Vec<f64>,
    order: Vec<u32>,
    ranks: Vec<u32>,
    /// A bit for each rank that a solve has yet to visit.
    waiting: Vec<u64>,
}

impl Triangle {
    fn reset(&mut self, size: usize) {
        reset_lists(&mut self.columns, size);
        reset_lists(&mut self.rows, size);
        self.reciprocals.resize(size, 1.0);
        self.ranks.resize(size, 0);
        self.order.clear();
    }

    pub fn push_pivot(&mut self, position: u32, pivot: f64) {
        self.reciprocals[position as usize] = pivot.recip();
        self.ranks[position as usize] = self.order.len() as u32;
        self.order.push(position);
    }

    /// Copies a column to the rows.
    pub fn mirror(&mut self, position: u32) {
        for &(row, value) in &self.columns[position as usize] {
            self.rows[row as usize].push((position, value));
        }
    }

    /// Substitutes, and gives the ticks. It visits only nonzeros until that costs more than a sweep of what is left.
    fn solve<const FORWARD: bool>(&mut self, is_transposed: bool, vector: &mut Scattered) -> u64 {
        let lists = if is_transposed { &self.rows[..] } else { &self.columns[..] };
        let (values, indices) = (&mut vector.values[..], &mut vector.indices);
        let (order, ranks, reciprocals) = (&self.order[..], &self.ranks[..], &self.reciprocals[..]);
        let size = order.len();
        self.waiting.clear();
        self.waiting.resize(size.div_ceil(64), 0);
        let waiting = &mut self.waiting[..];
        let turned = |rank: usize| if FORWARD { rank } else { size - 1 - rank };
        let wait = |waiting: &mut [u64], index: u32| {
            let step = turned(ranks[index as usize] as usize);
            waiting[step / 64] |= 1 << (step % 64);
        };
        let (mut ticks, mut word, mut step) = (2 * indices.len(), 0, 0);
        indices.drain(..).for_each(|index| wait(waiting, index));
        let mut settle = |values: &mut [f64], index: u32| {
            let value = std::mem::take(&mut values[index as usize]);
            (value.abs() > TINY).then(|| {
                indices.push(index);
                values[index as usize] = value * reciprocals[index as usize];
                (values[index as usize], &lists[index as usize])
            })
        };
        while ticks < size - step {
            while waiting.get(word) == Some(&0) {
                word += 1;
            }
            let Some(bits) = waiting.get_mut(word) else { return (20 + 2 * ticks + word) as u64 };
            step = 64 * word + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            if let Some((value, list)) = settle(values, order[turned(step)]) {
                for &(index, factor) in list {
                    values[index as usize] -= factor * value;
                    wait(waiting, index);
                }
                ticks += 3 + list.len();
            }
            step += 1;
        }
        ticks = 2 * ticks + size - step;
        for index in (step..size).map(|step| order[turned(step)]).filter(|&index| index != VACANT) {
            if let Some((value, list)) = settle(values, index) {
                list.iter().for_each(|&(index, factor)| values[index as usize] -= factor * value);
                ticks += 6 + list.len();
            }
        }
        20 + ticks as u64
    }
}

impl Factors {
    pub fn reset(&mut self, size: usize) {
        self.lower.reset(size);
        self.upper.reset(size);
        self.updates.clear();
        self.operations.clear();
        self.fill = 0;
        self.ticks += 12 * size as u64;
    }

    pub fn updates(&self) -> usize {
        self.updates.len()
    }

    /// Multiplies a column by the inverse of the basis.
    pub fn solve(&mut self, vector: &mut Scattered, is_entering: bool) {
        self.ticks += self.lower.solve::<true>(false, vector);
        let mut start = 0;
        for &(position, end) in &self.updates {
            let products =
                self.operations[start..end].iter().map(|&(index, by)| by * vector.values[index as usize]);
            let sum: f64 = products.sum();
            if sum != 0.0 {
                vector.add(position, sum);
            }
            start = end;
        }
        if is_entering {
            // An index may be listed twice, so each value is taken out before all are put back.
            self.spike.clear();
            let taken =
                vector.indices.iter().map(|&at| (at, std::mem::take(&mut vector.values[at as usize])));
            self.spike.extend(taken.filter(|entry| entry.1.abs() > TINY));
            self.spike.iter().for_each(|&(index, value)| vector.values[index as usize] = value);
        }
        self.ticks += (start + 3 * self.updates.len()) as u64 + self.upper.solve::<false>(false, vector);
    }

    /// Multiplies a row by the inverse of the basis.
    pub fn solve_transposed(&mut self, vector: &mut Scattered, is_leaving: bool) {
        self.ticks += self.upper.solve::<true>(true, vector) + 2 * self.updates.len() as u64;
        if is_leaving {
            self.leaving.clear();
            self.leaving.extend(vector.entries());
        }
        for (number, &(position, end)) in self.updates.iter().enumerate().rev() {
            let value = vector.values[position as usize];
            if value != 0.0 {
                let start = number.checked_sub(1).map_or(0, |before| self.updates[before].1);
                vector.add_multiple(value, &self.operations[start..end]);
                self.ticks += 2 * (end - start) as u64;
            }
        }
        self.ticks += self.lower.solve::<false>(true, vector);
    }

    /// Puts the last entering column at the position of the last leaving row, where they meet in `pivot`.
    pub fn update(&mut self, position: u32, pivot: f64) {
        let (upper, at) = (&mut self.upper, position as usize);
        for (row, _) in upper.columns[at].drain(..) {
            self.ticks += 4 + upper.rows[row as usize].len() as u64 / 2;
            take_entry(&mut upper.rows[row as usize], position);
        }
        for (column, _) in upper.rows[at].drain(..) {
            self.ticks += 4 + upper.columns[column as usize].len() as u64 / 2;
            take_entry(&mut upper.columns[column as usize], position);
        }
        let diagonal = upper.reciprocals[at].recip();
        let others = self.leaving.iter().filter(|entry| entry.0 != position);
        self.operations.extend(others.map(|&(index, value)| (index, value * diagonal)));
        self.updates.push((position, self.operations.len()));
        upper.columns[at].extend(self.spike.iter().filter(|entry| entry.0 != position));
        upper.mirror(position);
        upper.order[upper.ranks[at] as usize] = VACANT;
        upper.push_pivot(position, diagonal * pivot);
        self.fill += (self.spike.len() + self.leaving.len()) as u64;
        self.ticks += 5 * (self.spike.len() + self.leaving.len()) as u64;
    }
}
