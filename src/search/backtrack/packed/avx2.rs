//! The step of the packed search in AVX2, sixteen lines to an instruction.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::Stack;
use super::layout::{Lanes, Layout, Node, URGENCY};
use crate::search::backtrack::isa::HasAvx2;

/// The set bits of a low nibble.
const LOW_SIZES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// Likewise for a high nibble, whose top bit says that the line is open. The two bytes of a filled
/// line add up to 128 or more, which a byte shuffle turns into an urgency of 0.
const HIGH_SIZES: [u8; 16] = [64, 64, 64, 64, 64, 64, 64, 64, 0, 1, 1, 2, 1, 2, 2, 3];

pub(super) fn advance<const K: usize>(_: HasAvx2, stack: &mut Stack<K>, layout: &Layout<'_, K>, until: u64) {
    #[target_feature(enable = "avx2,bmi1,popcnt")]
    fn advance<const K: usize>(stack: &mut Stack<K>, layout: &Layout<'_, K>, until: u64) {
        stack.advance(layout, until, |node, losses, ranks, child| step(node, losses, ranks, child));
    }
    // SAFETY: a `HasAvx2` exists only where the processor has these features.
    unsafe { advance(stack, layout, until) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn step<const K: usize>(node: &Node<K>, losses: &Node<K>, ranks: &Node<K>, child: &mut Node<K>) -> u16 {
    let look_up = |table: [u8; 16], indices| _mm256_shuffle_epi8(cast([table; 2]), indices);
    let low_nibbles = |bytes| _mm256_and_si256(bytes, _mm256_set1_epi8(0xf));
    let mut least = _mm256_set1_epi8(-1);
    for k in 0..K {
        let lanes = _mm256_andnot_si256(cast(losses[k].0), cast(node[k].0));
        child[k] = Lanes(cast(lanes));
        let low = look_up(LOW_SIZES, low_nibbles(lanes));
        let high = look_up(HIGH_SIZES, low_nibbles(_mm256_srli_epi16::<4>(lanes)));
        let sizes = _mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(1));
        let urgencies = _mm256_slli_epi16::<8>(look_up(URGENCY, sizes));
        least = _mm256_min_epu16(least, _mm256_sub_epi16(cast(ranks[k].0), urgencies));
    }
    let least = _mm_min_epu16(_mm256_castsi256_si128(least), _mm256_extracti128_si256::<1>(least));
    _mm_cvtsi128_si32(_mm_minpos_epu16(least)) as u16
}
