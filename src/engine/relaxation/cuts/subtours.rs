//! Some arc must leave every set of nodes that a tour visits only in part (Dantzig, Fulkerson and Johnson, 1954).

use itertools::Itertools;
use lcg::Bound;
use rustc_hash::FxHashMap;

use super::super::program::{Program, WHOLE};
use super::super::row::{Row, indicator};

/// It stops once its cuts have this many terms.
const TERMS: usize = 200_000;

/// Arcs that make one cycle, or several through the depot. Every other node has one arc out and one in, which is a loop if
/// it is not visited.
pub(in super::super) struct Tour {
    /// By node, the head of each arc and that it is taken.
    pub arcs: Vec<Vec<(usize, Bound)>>,
    /// Whether node 0 is a depot.
    pub has_depot: bool,
}

impl Tour {
    /// Tries the sets that arise as Stoer and Wagner's method for the least cut merges nodes.
    pub fn separate(&self, program: &mut Program, cuts: &mut Vec<Row>) {
        let count = self.arcs.len();
        let (mut links, mut visits) = (vec![FxHashMap::<usize, f64>::default(); count], vec![1.0; count]);
        for (from, arcs) in self.arcs.iter().enumerate() {
            program.ticks += 50 + 2 * arcs.len() as u64;
            for &(to, taken) in arcs {
                let value = program.value_of(taken);
                if from == to {
                    visits[from] -= value;
                } else if value > WHOLE {
                    *links[from].entry(to).or_default() += value;
                    *links[to].entry(from).or_default() += value;
                }
            }
        }
        let root = (0..count)
            .filter(|_| !self.has_depot)
            .max_by(|&a, &b| visits[a].total_cmp(&visits[b]))
            .unwrap_or(0);
        let (mut sets, mut alive) =
            ((0..count).map(|node| vec![node]).collect_vec(), (0..count).collect_vec());
        let (mut pulls, mut room) = (vec![0.0f64; count], TERMS);
        while alive.len() > 1 && room > 0 {
            // Merging along an arc that is taken whole loses no cut, and needs no search.
            let whole = alive.iter().filter(|&&node| node != root).find_map(|&node| {
                let heavy = links[node].iter().filter(|link| *link.0 != root && *link.1 > 1.0 - WHOLE);
                heavy.map(|link| (node, *link.0)).min()
            });
            program.ticks += 5 * alive.len() as u64;
            let (kept, merged) = whole.unwrap_or_else(|| {
                program.ticks += (alive.len() as u64).pow(2);
                last_two(&alive, root, &links, &mut pulls)
            });
            let mut check = |node: usize| {
                let most = sets[node]
                    .iter()
                    .copied()
                    .max_by(|&a, &b| visits[a].total_cmp(&visits[b]))
                    .unwrap_or(node);
                let needed = visits[most] + if self.has_depot { 0.0 } else { visits[root] - 1.0 };
                if node != root && room > 0 && links[node].values().sum::<f64>() < 2.0 * needed - 0.02 {
                    let cut = self.cut(&sets[node], most, root, program);
                    room -= cut.as_ref().map_or(0, |cut| cut.terms.len().min(room));
                    cuts.extend(cut);
                }
            };
            check(merged);
            whole.into_iter().for_each(|_| check(kept));
            for (other, weight) in std::mem::take(&mut links[merged]) {
                links[other].remove(&merged);
                if other != kept {
                    *links[other].entry(kept).or_default() += weight;
                    *links[kept].entry(other).or_default() += weight;
                }
            }
            let moved = std::mem::take(&mut sets[merged]);
            sets[kept].extend(moved);
            alive.retain(|&node| node != merged);
        }
    }

    /// An arc leaves `set` if both `inside` and `outside` are visited. It counts the arcs within the smaller side, which
    /// are fewer than those that cross.
    fn cut(&self, set: &[usize], inside: usize, outside: usize, program: &mut Program) -> Option<Row> {
        let is_turned = !self.has_depot && 2 * set.len() > self.arcs.len();
        let mut is_in = vec![is_turned; self.arcs.len()];
        set.iter().for_each(|&node| is_in[node] = !is_turned);
        let (inside, outside) = if is_turned { (outside, inside) } else { (inside, outside) };
        let (mut side, mut terms) = (-1, Vec::new());
        for (from, arcs) in self.arcs.iter().enumerate().filter(|&(from, _)| is_in[from]) {
            let within = arcs.iter().filter(|&&(to, _)| is_in[to] && (from, to) != (inside, inside));
            terms.extend(within.map(|arc| (1, arc.1)));
            side += 1;
            program.ticks += 4 * arcs.len() as u64;
        }
        terms.extend(
            self.arcs[outside]
                .iter()
                .filter(|arc| arc.0 == outside && !self.has_depot)
                .map(|arc| (-1, arc.1)),
        );
        for (weight, taken) in terms {
            let (variable, coefficient, constant) = indicator(taken);
            program.combination.add_term(variable, (weight * coefficient).into());
            side -= i128::from(weight * constant);
        }
        Row::new(program.combination.drain().collect(), [None, Some(side)], &program.ranges)
    }
}

/// Of the nodes in the order in which each has the most weight to those before it, from `root` on.
fn last_two(
    alive: &[usize],
    root: usize,
    links: &[FxHashMap<usize, f64>],
    pulls: &mut [f64],
) -> (usize, usize) {
    alive.iter().for_each(|&node| pulls[node] = 0.0);
    let (mut waiting, mut last) =
        (alive.iter().copied().filter(|&node| node != root).collect_vec(), (root, root));
    loop {
        links[last.1].iter().for_each(|(&other, weight)| pulls[other] += weight);
        let Some(at) = waiting.iter().position_max_by(|&&a, &&b| pulls[a].total_cmp(&pulls[b])) else {
            return last;
        };
        last = (last.1, waiting.swap_remove(at));
    }
}
