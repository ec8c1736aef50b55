//! The step of the packed search in plain Rust.

use std::array;

use super::layout::{Lanes, Node, OPEN, URGENCY};

#[inline]
#[cfg_attr(target_feature = "simd128", expect(dead_code))]
pub(super) fn step<const K: usize>(
    node: &Node<K>,
    losses: &Node<K>,
    ranks: &Node<K>,
    child: &mut Node<K>,
) -> u16 {
    *child = array::from_fn(|k| Lanes(array::from_fn(|lane| node[k].0[lane] & !losses[k].0[lane])));
    least_key(child, ranks)
}

#[inline]
pub(super) fn least_key<const K: usize>(node: &Node<K>, ranks: &Node<K>) -> u16 {
    let mut least = u16::MAX;
    for (lanes, ranks) in node.iter().zip(ranks) {
        // Kept apart from the table lookups, this part compiles to whatever vectors the target has.
        let sizes =
            lanes.0.map(|lane| if lane & OPEN == 0 { 15 } else { (lane & !OPEN).count_ones() as u16 });
        for (size, rank) in sizes.into_iter().zip(ranks.0) {
            least = least.min(rank - (u16::from(URGENCY[usize::from(size) % 16]) << 8));
        }
    }
    least
}
