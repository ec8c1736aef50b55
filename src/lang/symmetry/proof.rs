//! Shows that a permutation maps a model's inequalities onto themselves.
//!
//! A model says only how the facts of a solution move. Colour refinement, as in graph isomorphism,
//! finds where the helpers must go. That is a guess; the proof is the comparison that follows it.

use std::collections::HashSet;

use itertools::Itertools;

use super::facts::{Claim, Permutation};
use super::inequalities::{Inequalities, Inequality, Purpose};
use crate::control::Control;
use crate::error::Result;

/// A colour for each claim. Claims that the permutation could exchange have the same.
struct Colouring {
    colours: Vec<u64>,
    /// The claims before this one have known images, and keep their colours.
    first_helper: usize,
}

pub(super) enum Verdict {
    /// It is a symmetry, and this is how it moves all facts, the helpers' too.
    Kept(Permutation),
    /// What it is not shown to keep, in words.
    Upset(String),
}

pub(super) fn examine(model: &Inequalities, permutation: &Permutation, control: &Control) -> Result<Verdict> {
    let mut before = Colouring::new(model, permutation.facts(), |claim| claim);
    let mut after = Colouring::new(model, permutation.facts(), |claim| permutation.apply(claim));
    let mut classes = 0;
    loop {
        control.proceed()?;
        let (old, new) = (before.refine(model), after.refine(model));
        let images: HashSet<u64> = new.into_iter().collect();
        let unmatched = model.named.keys().zip(old).filter(|(_, colour)| !images.contains(colour));
        if let Some(upset) = describe(model, unmatched.map(|(inequality, _)| inequality)) {
            return Ok(Verdict::Upset(upset));
        }
        let (sources, targets) = (before.sorted(), after.sorted());
        let refined = sources.iter().map(|&claim| before.colours[claim]).dedup().count();
        if refined > classes {
            classes = refined;
            continue;
        }

        let mut images = vec![Claim(0); sources.len()];
        for (&source, &target) in sources.iter().zip(&targets) {
            images[source] = Claim(target as u32);
        }
        let Some(upset) = describe(model, lost(model, &images)) else {
            return Ok(Verdict::Kept(Permutation(images.into_iter().step_by(2).collect())));
        };
        let tie = sources.windows(2).position(|pair| before.colours[pair[0]] == before.colours[pair[1]]);
        let Some(tie) = tie else { return Ok(Verdict::Upset(upset)) };
        // Some helpers look alike. Settling one of them settles those that depend on it.
        let mark = mix(before.colours[sources[tie]], classes as u64);
        (before.colours[sources[tie]], after.colours[targets[tie]]) = (mark, mark);
    }
}

/// The inequalities whose images are not in the model, given the image of each claim.
fn lost<'m>(model: &'m Inequalities, images: &[Claim]) -> impl Iterator<Item = &'m Inequality> {
    model.named.keys().filter(move |inequality| {
        let terms = inequality.terms.iter().map(|&(claim, weight)| (images[claim.0 as usize], weight));
        !model.named.contains_key(&Inequality { terms: terms.sorted_unstable().collect(), ..**inequality })
    })
}

/// Names one of `upset`, if there is any.
fn describe<'m>(model: &'m Inequalities, upset: impl Iterator<Item = &'m Inequality>) -> Option<String> {
    let is_nameless = |inequality: &&Inequality| model.named[inequality].is_empty();
    let inequality =
        upset.min_by_key(|inequality| inequality.purpose != Purpose::Objective && is_nameless(inequality))?;
    Some(match &*model.named[inequality] {
        _ if inequality.purpose == Purpose::Objective => "the objective".to_owned(),
        "" => "a part of a constraint, or the values that a variable can take".to_owned(),
        name => format!("the constraint `{name}`"),
    })
}

impl Colouring {
    /// Gives the image of each of the `known` facts colours of its own, and the helpers all one.
    fn new(model: &Inequalities, known: usize, image: impl Fn(Claim) -> Claim) -> Self {
        let mut colours = vec![u64::MAX; 2 * model.facts];
        for claim in (0..2 * known as u32).map(Claim) {
            colours[image(claim).0 as usize] = claim.0.into();
        }
        Self { colours, first_helper: 2 * known }
    }

    /// Colours each inequality by its claims, and then each helper by its inequalities. Returns
    /// the colours of the inequalities.
    fn refine(&mut self, model: &Inequalities) -> Vec<u64> {
        let colour_of = |inequality: &Inequality| {
            let terms = inequality
                .terms
                .iter()
                .map(|&(claim, weight)| mix(self.colours[claim.0 as usize], weight as u64));
            mix(terms.fold(inequality.purpose as u64, u64::wrapping_add), inequality.bound as u64)
        };
        let colours = model.named.keys().map(colour_of).collect_vec();
        self.colours[self.first_helper..].iter_mut().for_each(|colour| *colour = mix(*colour, 0));
        for (inequality, &colour) in model.named.keys().zip(&colours) {
            for &(claim, weight) in
                inequality.terms.iter().filter(|(claim, _)| claim.0 as usize >= self.first_helper)
            {
                let own = &mut self.colours[claim.0 as usize];
                *own = own.wrapping_add(mix(colour, weight as u64));
            }
        }
        colours
    }

    /// The claims with known images, then the helpers, each by colour.
    fn sorted(&self) -> Vec<usize> {
        (0..self.colours.len())
            .sorted_by_key(|&claim| (claim >= self.first_helper, self.colours[claim]))
            .collect()
    }
}

/// A hash of two numbers, with the finaliser of SplitMix64.
fn mix(a: u64, b: u64) -> u64 {
    let scramble = |x: u64| {
        let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    };
    scramble(scramble(a.wrapping_add(0x9e37_79b9_7f4a_7c15)).wrapping_add(b))
}
