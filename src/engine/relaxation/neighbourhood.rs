//! Small problems around the linear program's solution: RINS (Danna, Rothberg and Le Pape, 2005) and RENS (Berthold, 2014).

use std::collections::VecDeque;

use itertools::Itertools;
use lcg::{Bound, Signed};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::propagator::Relaxation;

/// Which variables stay free, and at what values the others are fixed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Those on which the program and the best solution differ, and then those with small reduced costs.
    Induced,
    /// The same, with the program's values rounded in place of a solution.
    Rounded,
    /// Those that share rows, from a random one on.
    Connected,
}

/// The bounds that fix all but a `part` of the variables, the surest first. `point` is a solution of the program.
pub(super) fn fixings(
    kind: Kind,
    part: f64,
    point: &[f64],
    best: &[i64],
    relaxation: &Relaxation,
    random: &mut Random,
) -> Vec<Bound> {
    let program = &relaxation.program;
    let width = |variable: usize| program.ranges[variable].1 - program.ranges[variable].0;
    let mut variables =
        program.variables.iter().copied().filter(|&variable| width(variable) > 0).collect_vec();
    // Where Booleans make the choices, the quantities must be free to follow.
    if 4 * variables.iter().filter(|&&variable| width(variable) == 1).count() >= variables.len() {
        variables.retain(|&variable| width(variable) == 1);
    }
    let value = |variable: usize| {
        let wanted = if kind == Kind::Rounded { point[variable].round() as i64 } else { best[variable] };
        wanted.clamp(program.ranges[variable].0, program.ranges[variable].1)
    };
    variables.shuffle(random);
    if kind == Kind::Connected {
        let ranks =
            spread(relaxation, variables.iter().copied().find(|&variable| value(variable) != 0), random);
        variables.sort_by_key(|&variable| ranks[variable]);
    } else {
        let noise = [0.3, 1.0, 3.0].choose(random).copied().unwrap_or(1.0);
        variables.sort_by_cached_key(|&variable| {
            let difference = (point[variable] - value(variable) as f64).abs().min(1.0) as f32;
            let luck = (noise * random.random::<f32>()).exp();
            // The bits of positive numbers are in their order.
            if difference > 0.01 {
                (false, (luck / difference).to_bits())
            } else {
                (true, (luck * relaxation.penalties[variable]).to_bits())
            }
        });
    }
    let fixed = variables[(part * variables.len() as f64) as usize..].iter().rev();
    fixed
        .flat_map(|&variable| {
            [
                Signed::positive(variable).at_least(value(variable)),
                Signed::positive(variable).at_most(value(variable)),
            ]
        })
        .collect()
}

/// By variable, when a walk from `start` reaches it. It takes each row whole, and one row of each variable.
fn spread(relaxation: &Relaxation, start: Option<usize>, random: &mut Random) -> Vec<usize> {
    let program = &relaxation.program;
    let mut rows_of = vec![Vec::new(); program.ranges.len()];
    for row in program.rows.iter().chain(&program.pool).filter(|row| !row.is_cut) {
        row.terms.iter().for_each(|term| rows_of[term.0].push(row));
    }
    let (mut ranks, mut queue, mut count) = (vec![usize::MAX; rows_of.len()], VecDeque::from_iter(start), 0);
    while let Some(variable) = if random.random_bool(0.5) {
        queue.pop_front()
    } else {
        queue.swap_remove_back(random.random_range(0..queue.len().max(1)))
    } {
        for &(other, _) in rows_of[variable].choose(random).into_iter().flat_map(|row| &row.terms) {
            if ranks[other] == usize::MAX {
                (ranks[other], count) = (count, count + 1);
                queue.push_back(other);
            }
        }
    }
    ranks
}
