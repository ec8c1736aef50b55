//! Sparse vectors, packed and scattered.

/// Smaller numbers are rounding errors.
pub(crate) const TINY: f64 = 1e-13;

pub(crate) type Entries = Vec<(u32, f64)>;

/// A value at every index, and a list that has each index of a nonzero. A triangular solve leaves each there once.
#[derive(Clone, Default)]
pub(crate) struct Scattered {
    pub values: Vec<f64>,
    pub indices: Vec<u32>,
}

impl Scattered {
    /// Makes it zero, and this long.
    pub fn reset(&mut self, length: usize) {
        self.indices.drain(..).for_each(|index| self.values[index as usize] = 0.0);
        self.values.resize(length, 0.0);
    }

    #[inline]
    pub fn add(&mut self, index: u32, value: f64) {
        let own = &mut self.values[index as usize];
        if *own == 0.0 {
            self.indices.push(index);
        }
        *own += value;
    }

    pub fn add_multiple(&mut self, factor: f64, entries: &[(u32, f64)]) {
        entries.iter().for_each(|&(index, value)| self.add(index, factor * value));
    }

    pub fn entries(&self) -> impl Iterator<Item = (u32, f64)> {
        self.indices.iter().map(|&index| (index, self.values[index as usize]))
    }
}

/// Leaves `count` empty lists, and keeps their memory.
pub(crate) fn reset_lists<T>(lists: &mut Vec<Vec<T>>, count: usize) {
    lists.resize_with(count, Vec::new);
    lists.iter_mut().for_each(Vec::clear);
}

/// Takes the entry at `index` out of a list whose order is free.
pub(crate) fn take_entry(entries: &mut Entries, index: u32) -> f64 {
    entries.iter().position(|entry| entry.0 == index).map_or(0.0, |at| entries.swap_remove(at).1)
}
