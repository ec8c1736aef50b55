//! Cutting a complete search into pieces for several machines.

/// Piece `index` of `count`, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// How many pieces to cut before dealing. Their sizes are only estimates, and the errors even out
    /// over many. The cap bounds the work that every shard repeats.
    pub(super) fn pieces_wanted(self) -> usize {
        const PER_SHARD: usize = 256;
        const MOST: usize = 1 << 20;
        (self.count as usize).saturating_mul(PER_SHARD).min(MOST)
    }

    /// This shard's share of pieces that every shard lists alike, the largest first.
    ///
    /// They are dealt back and forth, so that no shard gets the largest of every round.
    pub(super) fn deal<T>(self, pieces: Vec<T>) -> Vec<T> {
        let (index, count) = (u64::from(self.index), u64::from(self.count));
        let is_own = |position: u64| {
            let turn = position % (2 * count);
            turn + 1 == index || turn + index == 2 * count
        };
        (0..).zip(pieces).filter_map(|(position, piece)| is_own(position).then_some(piece)).collect()
    }
}
