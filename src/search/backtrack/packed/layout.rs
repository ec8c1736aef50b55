//! Where each variable's bits lie in a node, and the keys that pick the line to branch on.
//!
//! A lane's key has the line's number in its low byte. Its high byte is the line's rank less the
//! [`URGENCY`] of its size, so one minimum tells whether the node failed or is solved, and else
//! where to branch.

use crate::search::backtrack::cover::Cover;

pub(super) const LANES: usize = 16;

/// The bits of a lane that are set until its line is filled. There is one in each byte so that the
/// table lookup that counts the other bits can see them.
pub(super) const OPEN: u16 = 0x8080;

/// The most variables on a required line.
pub(super) const MEMBERS: usize = 14;

/// Ranks run from `LEAST_RANK` to `LEAST_RANK + RANK_SPREAD`.
const LEAST_RANK: u16 = 208;
const RANK_SPREAD: u16 = 39;

/// By the size of an open line. From 2 on it falls by 24 for each doubling, so a rank can outweigh a
/// longer line, but never an empty or a forced one. A filled line has no urgency.
pub(super) const URGENCY: [u8; 16] = [208, 168, 128, 114, 104, 96, 90, 85, 80, 76, 72, 69, 66, 63, 61, 0];

/// Keys below this are those of empty lines.
pub(super) const FAILED_BELOW: u16 = (RANK_SPREAD + 1) << 8;

/// Keys from this on are those of filled lines.
pub(super) const SOLVED_FROM: u16 = LEAST_RANK << 8;

#[derive(Debug, Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Lanes(pub [u16; LANES]);

/// A lane for each required line. A filled line keeps the bit of its chosen variable.
pub(super) type Node<const K: usize> = [Lanes; K];

#[inline(always)]
pub(super) fn lane<const K: usize>(node: &Node<K>, line: usize) -> u16 {
    node[line / LANES].0[line % LANES]
}

fn lane_mut<const K: usize>(node: &mut Node<K>, line: usize) -> &mut u16 {
    &mut node[line / LANES].0[line % LANES]
}

fn combine<const K: usize>(into: &mut Node<K>, other: &Node<K>, operation: impl Fn(u16, u16) -> u16) {
    for (into, other) in into.iter_mut().zip(other) {
        into.0 = std::array::from_fn(|lane| operation(into.0[lane], other.0[lane]));
    }
}

pub(super) struct Layout<'a, const K: usize> {
    cover: &'a Cover,
    pub root: Node<K>,
    /// The key of each line when it is filled.
    pub ranks: Node<K>,
    /// The variable at each bit of each line.
    variables: Vec<[u16; 16]>,
    /// For each variable, the bits that choosing it clears.
    losses: Vec<Node<K>>,
}

impl<'a, const K: usize> Layout<'a, K> {
    pub fn new(cover: &'a Cover) -> Self {
        let blank = [Lanes::default(); K];
        let mut root = blank;
        let mut variables = vec![[0; 16]; cover.required];
        let mut own_bits = vec![blank; cover.variable_count()];
        for (line, members) in cover.members.iter().enumerate().take(cover.required) {
            *lane_mut(&mut root, line) = OPEN;
            for (bit, &variable) in (0..7).chain(8..15).zip(members) {
                *lane_mut(&mut root, line) |= 1 << bit;
                *lane_mut(&mut own_bits[variable as usize], line) = 1 << bit;
                variables[line][bit] = variable as u16;
            }
        }

        let mut losses = vec![blank; cover.variable_count()];
        for (line, members) in cover.members.iter().enumerate() {
            let mut line_bits = blank;
            if line < cover.required {
                *lane_mut(&mut line_bits, line) = OPEN;
            }
            for &variable in members {
                combine(&mut line_bits, &own_bits[variable as usize], |a, b| a | b);
            }
            for &variable in members {
                combine(&mut losses[variable as usize], &line_bits, |a, b| a | b);
            }
        }
        for (losses, own_bits) in losses.iter_mut().zip(&own_bits) {
            combine(losses, own_bits, |a, b| a & !b);
        }
        Self { cover, root, ranks: ranks(cover), variables, losses }
    }

    #[inline(always)]
    pub fn losses(&self, line: u16, bit: u32) -> &Node<K> {
        &self.losses[usize::from(self.variables[usize::from(line)][bit as usize % 16])]
    }

    /// The chosen variables of a solved node, each once.
    pub fn variables_of(&self, node: &Node<K>) -> impl Iterator<Item = u32> {
        self.variables.iter().enumerate().filter_map(|(line, variables)| {
            let variable = variables[lane(node, line).trailing_zeros() as usize];
            (self.cover.lines.get(variable.into())[0] as usize == line).then_some(variable.into())
        })
    }
}

/// Ranks first the lines whose variables take the most from other lines, since their subtrees fail
/// soonest. Losing a variable counts for more the shorter its required lines are.
fn ranks<const K: usize>(cover: &Cover) -> Node<K> {
    const RANKS_PER_LINE_LOST: f32 = 10.0;
    let required = || cover.members.iter().take(cover.required);
    let total = |list: &[u32], values: &[f32]| list.iter().map(|&item| values[item as usize]).sum::<f32>();

    let mut worth = vec![0.0; cover.variable_count()];
    for members in required() {
        let share = 1.0 / members.len() as f32;
        members.iter().for_each(|&variable| worth[variable as usize] += share);
    }
    let line_worth: Vec<f32> = cover.members.iter().map(|members| total(members, &worth)).collect();
    let harm = |(lines, own): (&[u32], &f32)| total(lines, &line_worth) - lines.len() as f32 * own;
    let harm: Vec<f32> = cover.lines.iter().zip(&worth).map(harm).collect();
    let mean_harm: Vec<f32> =
        required().map(|members| total(members, &harm) / members.len() as f32).collect();
    let most = mean_harm.iter().copied().fold(0.0, f32::max);

    // Unused lanes look filled, and rank after every line.
    let mut ranks = [Lanes([0xff00; LANES]); K];
    for (line, harm) in mean_harm.into_iter().enumerate() {
        let rank = LEAST_RANK + RANK_SPREAD.min(((most - harm) * RANKS_PER_LINE_LOST) as u16);
        *lane_mut(&mut ranks, line) = rank << 8 | line as u16;
    }
    ranks
}
