//! Remembers which columns and diagonals hold a queen.

use std::collections::HashSet;

use crate::board::{Diagonal, Square};
use crate::pages;

/// The column, the sum and the difference of a square on a board of `n`, as numbers below 5n.
#[inline]
pub(super) fn lines_of(square: Square, n: u32) -> [u64; 3] {
    let [sum, difference] = Diagonal::through(square);
    [square.col.into(), number_of(sum, n), number_of(difference, n)]
}

#[inline]
pub(super) fn number_of(diagonal: Diagonal, n: u32) -> u64 {
    let n = i64::from(n);
    (match diagonal {
        Diagonal::Sum(k) => n + k,
        Diagonal::Difference(k) => 4 * n + k,
    }) as u64
}

/// A set of numbered lines.
pub(super) trait Marks {
    /// Marks `line`, and tells whether it was marked before.
    fn mark(&mut self, line: u64) -> bool;
}

impl Marks for HashSet<u64> {
    fn mark(&mut self, line: u64) -> bool {
        !self.insert(line)
    }
}

/// A bit for each line.
pub(super) struct Bitmap(Vec<u64>);

/// The lines `first + i`, for each bit `i` of `teeth`.
#[derive(Clone, Copy)]
pub(super) struct Comb {
    pub first: u64,
    pub teeth: u64,
}

impl Bitmap {
    pub fn new(n: u32) -> Self {
        Self(pages::zeroed((Self::bytes(n) / 8) as usize))
    }

    /// With a spare word, since a comb always touches two.
    pub fn bytes(n: u32) -> u64 {
        (5 * u64::from(n) / 64 + 2) * 8
    }

    /// Marks the lines of the queens from `row` down, until one is off the board or on a marked line.
    /// Returns how many it marked.
    // Inlined, it would take registers from the loop over chains.
    #[inline(never)]
    pub fn mark_while_clear(&mut self, row: u32, columns: &[u32], n: u32) -> usize {
        let words = self.0.as_mut_slice();
        for (done, &col) in columns.iter().enumerate() {
            if !(1..=n).contains(&col) {
                return done;
            }
            let lines = lines_of(Square::new(row + done as u32, col), n);
            if lines.iter().any(|line| words[(line / 64) as usize] >> (line % 64) & 1 == 1) {
                return done;
            }
            lines.iter().for_each(|line| words[(line / 64) as usize] |= 1 << (line % 64));
        }
        columns.len()
    }

    /// Marks all the lines if none is marked yet, and tells whether it did. The combs are disjoint.
    #[inline]
    pub fn mark_if_clear(&mut self, combs: [Comb; 3]) -> bool {
        let spread = combs.map(|Comb { first, teeth }| {
            let bits = u128::from(teeth) << (first % 64);
            ((first / 64) as usize, bits as u64, (bits >> 64) as u64)
        });
        if spread.iter().any(|&(word, low, high)| self.0[word] & low | self.0[word + 1] & high != 0) {
            return false;
        }
        for (word, low, high) in spread {
            self.0[word] |= low;
            self.0[word + 1] |= high;
        }
        true
    }
}

impl Marks for Bitmap {
    #[inline]
    fn mark(&mut self, line: u64) -> bool {
        let (word, bit) = (&mut self.0[(line / 64) as usize], 1 << (line % 64));
        let was_marked = *word & bit != 0;
        *word |= bit;
        was_marked
    }
}
