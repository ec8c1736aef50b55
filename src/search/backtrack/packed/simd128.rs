//! The step of the packed search in WebAssembly's vectors, eight lines to an instruction.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::layout::{Lanes, Node, URGENCY};

#[inline(always)]
pub(super) fn step<const K: usize>(
    node: &Node<K>,
    losses: &Node<K>,
    ranks: &Node<K>,
    child: &mut Node<K>,
) -> u16 {
    let halves = |lanes: Lanes| cast::<_, [v128; 2]>(lanes.0);
    let bits = |lanes| u16x8_extadd_pairwise_u8x16(u8x16_popcnt(lanes));
    let (zero, mut least) = (u8x16_splat(0), u16x8_splat(u16::MAX));
    for k in 0..K {
        let (node, losses, ranks) = (halves(node[k]), halves(losses[k]), halves(ranks[k]));
        let lanes = [v128_andnot(node[0], losses[0]), v128_andnot(node[1], losses[1])];
        child[k] = Lanes(cast(lanes));
        // Less the two bits of `OPEN`. A filled line falls below 0, which a swizzle turns into an urgency of 0.
        let sizes = u8x16_sub(u8x16_narrow_i16x8(bits(lanes[0]), bits(lanes[1])), u8x16_splat(2));
        let urgencies = u8x16_swizzle(cast(URGENCY), sizes);
        let first = u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(zero, urgencies);
        let second =
            u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(zero, urgencies);
        least = u16x8_min(least, u16x8_min(u16x8_sub(ranks[0], first), u16x8_sub(ranks[1], second)));
    }
    least = u16x8_min(least, u64x2_shuffle::<1, 0>(least, least));
    least = u16x8_min(least, u32x4_shuffle::<1, 0, 3, 2>(least, least));
    u16x8_extract_lane::<0>(least).min(u16x8_extract_lane::<1>(least))
}
