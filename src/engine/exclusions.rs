//! Terms of the cost of which no two can be least. Such a clique is a core that pays for all its members but one.

use std::cmp::Reverse;

use itertools::Itertools;
use lcg::{Signed, Solver};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most work of probing the terms, and of one probe.
const PROBING: (u64, u64) = (200_000, 5_000);
/// The most pairs that are kept, and that are looked at.
const PAIRS: (usize, usize) = (1_000_000, 20_000_000);
/// Of two terms, a core is as good.
const FEWEST_MEMBERS: usize = 3;

/// Each clique with its weight, which is taken off its members.
pub(super) fn extract_cliques(
    terms: &mut Vec<(i64, Signed)>,
    solver: &mut Solver,
) -> Vec<(i64, Vec<Signed>)> {
    terms.sort_by_key(|term| Reverse(term.0));
    let (rivals, mut cliques, mut pairs) = (rivals(terms, solver), Vec::new(), 0);
    for seed in 0..terms.len() {
        while terms[seed].0 > 0 && pairs < PAIRS.1 {
            let candidates = rivals[seed].iter().copied().filter(|&rival| terms[rival].0 > 0);
            let mut candidates =
                candidates.sorted_by_key(|&rival| (terms[rival].0, rivals[rival].len(), rival)).collect_vec();
            let mut clique = vec![seed];
            while let Some(member) = candidates.pop() {
                pairs += candidates.len();
                candidates.retain(|other| rivals[member].contains(other));
                clique.push(member);
            }
            if clique.len() < FEWEST_MEMBERS {
                break;
            }
            let weight = clique.iter().map(|&member| terms[member].0).min().unwrap_or_default();
            clique.iter().for_each(|&member| terms[member].0 -= weight);
            cliques.push((weight, clique.into_iter().map(|member| terms[member].1).collect()));
        }
    }
    terms.retain(|term| term.0 > 0);
    cliques
}

/// For each term, the places of those that cannot be least while it is.
fn rivals(terms: &[(i64, Signed)], solver: &mut Solver) -> Vec<FxHashSet<usize>> {
    let places: FxHashMap<Signed, usize> = terms.iter().map(|term| term.1).zip(0..).collect();
    let least = terms.iter().map(|term| solver.trail().root(term.1)).collect_vec();
    let (mut pairs, end) = (Vec::new(), solver.work() + PROBING.0);
    for (place, &(_, of)) in terms.iter().enumerate() {
        let narrowed = solver.consequences(of.at_most(least[place]), PROBING.1).into_iter().flatten();
        pairs.extend(narrowed.filter_map(|bound| Some([place, *places.get(&bound.of)?])));
        if solver.work() > end || pairs.len() > PAIRS.0 {
            break;
        }
    }
    // A probe that fails raises terms, and what was found of their old least values says nothing of the new.
    let stands = |&place: &usize| solver.trail().root(terms[place].1) == least[place];
    let mut rivals = vec![FxHashSet::default(); terms.len()];
    for [one, other] in pairs.into_iter().filter(|pair| pair.iter().all(stands)) {
        rivals[one].insert(other);
        rivals[other].insert(one);
    }
    rivals
}
